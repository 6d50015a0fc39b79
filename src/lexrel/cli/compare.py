"""`lexrel compare`"""

from typing import Any

import click

from lexrel.cli import options
from lexrel.cli.output import check, deliver
from lexrel.cli.views import show_comparison


@click.command()
@click.argument("a")
@click.argument("b")
@click.option("--corpus", is_flag=True, help="A and B are text, whatever they look like.")
@options.reading
@options.words
@options.output
@options.seed
def compare(
    a: str, b: str, corpus: bool, reading: dict[str, Any], output: str | None, **settings: Any
) -> None:
    """Show how the relations of two sets of vectors, or two corpora, differ."""
    from lexrel.api.compare import compare
    from lexrel.corpus.corpus import Corpus
    from lexrel.corpus.reading import is_text

    check(output, a, b)
    sides = [Corpus(side, **reading) if corpus or is_text(side) else side for side in (a, b)]
    deliver(compare(*sides, **settings), output, show_comparison)
