"""`lexrel classify`"""

import click

from lexrel.cli import options
from lexrel.cli.output import check, deliver, show_rows


@click.command()
@click.argument("pairs", nargs=-1, required=True, metavar="FILE|HEAD:TAIL...")
@click.option("--model", required=True, metavar="MODEL", help="A folder that lexrel train saved.")
@click.option(
    "--vectors", multiple=True, metavar="SOURCE", help="Where its vectors are, if they moved."
)
@click.option("--probabilities", is_flag=True, help="Add a column for each label.")
@options.output
@options.seed
def classify(
    pairs: tuple[str, ...],
    model: str,
    vectors: tuple[str, ...],
    probabilities: bool,
    output: str | None,
    seed: int,
) -> None:
    """Label pairs with a trained model. Rows keep their order."""
    from lexrel.api.model import load_model
    from lexrel.pairs.reading import read_arguments

    check(output, *pairs, *vectors, f"{model}/model.json")
    table = read_arguments(pairs)
    result = load_model(model, list(vectors) or None).classify(table, probabilities=probabilities)
    deliver(result, output, show_rows)
