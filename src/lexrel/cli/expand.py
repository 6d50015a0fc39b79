"""`lexrel expand`"""

from functools import partial
from typing import Any

import click

from lexrel.cli import options
from lexrel.cli.output import check, deliver
from lexrel.cli.views import show_relations, show_rows


@click.command()
@click.argument("examples", nargs=-1, metavar="[HEAD:TAIL]...")
@click.option("--pairs", multiple=True, metavar="FILE", help="Examples, grouped by relation.")
@click.option("--not", "counter", multiple=True, metavar="A:B|FILE", help="A counter-example.")
@click.option(
    "--top",
    type=int,
    metavar="N",
    help="Pairs for each relation [default: 50], or tails for each head [10].",
)
@click.option(
    "--method",
    type=click.Choice(["auto", "offset", "hypercone"]),
    default="auto",
    show_default=True,
    help="offset is the exact search by cosine to the mean offset; hypercone clusters its result.",
)
@click.option("--heads", multiple=True, metavar="A,B|FILE", help="Rank tails for these words.")
@click.option("--score", multiple=True, metavar="A:B|FILE", help="Rate these pairs.")
@options.vectors
@options.corpus
@options.evidence
@options.words
@options.output
@options.seed
def expand(
    examples: tuple[str, ...],
    pairs: tuple[str, ...],
    counter: tuple[str, ...],
    top: int | None,
    method: str,
    heads: tuple[str, ...],
    score: tuple[str, ...],
    vectors: str | None,
    output: str | None,
    seed: int,
    **settings: Any,
) -> None:
    r"""Find the other pairs that are related like the examples.

    For example: lexrel expand king:queen man:woman. Write \: for a colon inside a word.
    """
    from lexrel.api.expand import expand
    from lexrel.pairs.reading import read_arguments

    check(output, vectors, *examples, *pairs, *counter, *heads, *score)
    result = expand(
        read_arguments(examples, pairs),
        vectors,
        top=top,
        method=method,
        counter_examples=read_arguments(counter),
        heads=options.words_of(heads),
        score=read_arguments(score) if score else None,
        **settings,
    )
    many = not (heads or score) and len(set(result["relation"])) > 1
    deliver(result, output, partial(show_relations, pairs_each=top) if many else show_rows)
