"""`lexrel cluster`"""

from functools import partial
from typing import Any

import click

from lexrel.cli import options
from lexrel.cli.output import check, deliver
from lexrel.cli.views import show_relations


def _counts(
    context: click.Context, parameter: click.Parameter, text: str | None
) -> list[int] | None:
    try:
        return None if text is None else [int(part) for part in text.split(",")]
    except ValueError:
        raise click.BadParameter("give a whole number, or several such as 10,20,50.") from None


@click.command()
@click.argument("pairs", nargs=-1, required=True)
@click.option(
    "--k",
    callback=_counts,
    metavar="N[,N...]",
    help="How many clusters. Of several, the best silhouette wins.",
)
@click.option(
    "--method",
    type=click.Choice(["auto", "kmeans", "spectral", "self-tuning", "hac", "hac-cosine"]),
    default="auto",
    show_default=True,
)
@click.option(
    "--encoder",
    type=click.Choice(["offset", "word2vec", "fasttext", "bert-d", "bert-c", "relpair"]),
    multiple=True,
    default=["offset"],
    show_default=True,
    help="How a pair becomes a vector. All but offset read --corpus.",
)
@click.option(
    "--base", metavar="MODEL", help="For bert-d and bert-c.  [default: bert-base-uncased]"
)
@click.option(
    "--sentences",
    default="16",
    show_default=True,
    metavar="N|all",
    callback=options.number_or_text,
    help="The most sentences that --base reads for one pair.",
)
@options.device
@click.option("--all-pairs", is_flag=True, help="Cluster every ordered pair of the input's words.")
@click.option("--allowed", metavar="PAIRS", help="With --all-pairs: only these, either way round.")
@click.option("--mini-batch", is_flag=True, help="With --all-pairs: batches of 10,000 pairs.")
@click.option(
    "--top",
    type=int,
    metavar="N",
    help="Pairs for each cluster.  [default: all; 20 with --all-pairs]",
)
@options.several_vectors
@options.corpus
@options.words
@options.output
@options.seed
def cluster(
    pairs: tuple[str, ...], vectors: tuple[str, ...], output: str | None, **settings: Any
) -> None:
    """Sort pairs into relations.

    Scores go to standard error. Repeat --vectors to compare several on the pairs that all know.
    """
    from lexrel.api.cluster import cluster
    from lexrel.pairs.reading import read_arguments

    check(output, *pairs, *vectors, settings["allowed"])
    result = cluster(read_arguments(pairs), list(vectors) or None, **settings)
    deliver(result, output, partial(show_relations, pairs_each=settings["top"]))
