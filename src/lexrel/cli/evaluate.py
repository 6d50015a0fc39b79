"""`lexrel evaluate`"""

import click

from lexrel.cli import options
from lexrel.cli.output import check, deliver


@click.command()
@click.argument("gold")
@click.argument("predicted", required=False)
@click.option(
    "--ignore", multiple=True, metavar="LABEL", help="Give a label no weight in the mean."
)
@click.option("--clusters", is_flag=True, help="Score a clustering, whose names need not match.")
@options.output
def evaluate(
    gold: str, predicted: str | None, ignore: tuple[str, ...], clusters: bool, output: str | None
) -> None:
    """Score predictions against the true labels.

    The output of classify or cluster, which has a column gold, can be given alone.
    """
    from lexrel.api.evaluate import evaluate

    check(output, gold, predicted)
    deliver(evaluate(gold, predicted, ignore=ignore, clusters=clusters), output, click.echo)
