"""`lexrel train`"""

from typing import Any

import click

from lexrel.cli import options
from lexrel.cli.output import deliver

_METHODS = """static spelled transformer analogy logistic simple-logistic j48 naive-bayes nearest
kstar cnn cnn-single"""


@click.command()
@click.argument("pairs", nargs=-1, required=True)
@click.option("-o", "--output", metavar="MODEL", help="The folder to save the model in.")
@click.option("--method", type=click.Choice(_METHODS.split()), default="static", show_default=True)
@click.option("--base", metavar="MODEL", help="The encoder to tune.  [default: roberta-base]")
@click.option("--epochs", type=int, help="For a transformer.  [default: by the number of pairs]")
@options.device
@click.option("--dev", metavar="PAIRS", help="Labelled pairs to tune and calibrate on.")
@click.option("--unrelated", metavar="LABEL", help="The label for no relation, if it is unusual.")
@click.option("--symmetric", multiple=True, metavar="LABEL", help="A label that holds both ways.")
@click.option(
    "--inverse", multiple=True, metavar="A=B", callback=options.couples, help="A reversed is B."
)
@click.option(
    "--limit",
    metavar="N|auto",
    callback=options.number_or_text,
    help="Most unrelated pairs for each head.",
)
@click.option("--folds", type=int, metavar="N", help="Cross-validate, grouped by head word.")
@click.option("--plain-folds", is_flag=True, help="Do not group the folds, as in Attia et al.")
@options.several_vectors
@options.words
@options.seed
def train(
    pairs: tuple[str, ...], output: str | None, vectors: tuple[str, ...], **settings: Any
) -> None:
    """Learn to label pairs, and show how well it works.

    PAIRS holds head, tail and label. Repeat --vectors to combine several embeddings.
    """
    from lexrel.api.train import train
    from lexrel.classifiers.storage import check_target
    from lexrel.pairs.reading import read_arguments

    if output is not None:
        check_target(output)
    elif settings["folds"] is None:
        raise click.UsageError("Give -o MODEL to save the model, or --folds N only to judge it.")
    model = train(read_arguments(pairs), list(vectors) or None, **settings)
    if output is not None:
        model.save(output)
        click.echo(f"Saved the model in {output}.", err=True)
    if model.evaluation is not None:
        click.echo(f"Scores on {model.evaluated_on}:", err=True)
        deliver(model.evaluation, None, click.echo)
