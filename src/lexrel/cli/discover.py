"""`lexrel discover`"""

from functools import partial

import click

from lexrel.cli import options
from lexrel.cli.output import check, deliver, show_relations


@click.command()
@options.vectors
@options.words
@click.option("--top", type=int, metavar="N", help="Give only the best N pairs of each relation.")
@options.output
@options.seed
def discover(
    vectors: str | None, words: int | str | None, top: int | None, output: str | None, seed: int
) -> None:
    """Find the relations that the vectors hold, with no examples."""
    from lexrel.api.discover import discover

    check(output, vectors)
    result = discover(vectors, words=words, top=top, seed=seed)
    deliver(result, output, partial(show_relations, pairs_each=top))
