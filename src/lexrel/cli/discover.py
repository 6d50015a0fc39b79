"""`lexrel discover`"""

from functools import partial
from typing import Any

import click

from lexrel.cli import options
from lexrel.cli.output import check, deliver
from lexrel.cli.views import show_relations


@click.command()
@options.vectors
@options.corpus
@options.evidence
@options.words
@click.option("--top", type=int, metavar="N", help="Give only the best N pairs of each relation.")
@options.output
@options.seed
def discover(vectors: str | None, top: int | None, output: str | None, **settings: Any) -> None:
    """Find the relations that the vectors hold, with no examples."""
    from lexrel.api.discover import discover

    check(output, vectors)
    result = discover(vectors, top=top, **settings)
    deliver(result, output, partial(show_relations, pairs_each=top))
