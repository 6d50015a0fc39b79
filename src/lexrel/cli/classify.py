"""`lexrel classify`"""

import click

from lexrel.cli import options
from lexrel.cli.output import check, deliver
from lexrel.cli.views import show_rows


@click.command()
@click.argument("pairs", nargs=-1, required=True, metavar="FILE|HEAD:TAIL...")
@click.option(
    "--model", metavar="MODEL", help="From lexrel train.  [default: the ready English one]"
)
@click.option(
    "--vectors",
    multiple=True,
    metavar="SOURCE",
    help="The ready model's vectors, or where those of --model are if they moved.",
)
@click.option("--probabilities", is_flag=True, help="Add a column for each label.")
@options.wordnet
@options.device
@options.output
@options.seed
def classify(
    pairs: tuple[str, ...],
    model: str | None,
    wordnet: str | None,
    vectors: tuple[str, ...],
    probabilities: bool,
    device: str,
    output: str | None,
    seed: int,
) -> None:
    """Label pairs: synonym, antonym, hypernym and so on, or as --model learned.

    Rows keep their order.
    """
    from lexrel.api.model import load_model
    from lexrel.pairs.reading import read_arguments

    check(output, *pairs, *vectors, f"{model}/model.json")
    table = read_arguments(pairs)
    if model is not None:
        classifier = load_model(model, list(vectors) or None, device=device)
    elif len(vectors) > 1:
        raise click.UsageError("The ready model takes one set of vectors.")
    else:
        from lexrel.api.thesaurus import ready_model

        classifier = ready_model(*vectors, wordnet=wordnet)
    deliver(classifier.classify(table, probabilities=probabilities), output, show_rows)
