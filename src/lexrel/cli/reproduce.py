"""`lexrel reproduce`"""

import textwrap
from typing import Any

import click

from lexrel import files
from lexrel.cli import options
from lexrel.cli.output import deliver

_NEEDS = """Google, DiffVec and the text (a sample of Wikipedia) are downloaded. CogALex-V is
fetched by hand into --data, and a key of right pairs is given with --key. For google-news,
glove-6b and glove-840b, tables from the hub stand in; word2vec, fasttext and relpair are made from
the text. Give the papers' own with --vectors ROLE=SOURCE. [torch] and [plots] are extras."""


def _roles(context: click.Context, parameter: click.Parameter, given: tuple[str, ...]) -> Any:
    """A role alone is its own short name."""
    return {text.partition("=")[0]: text.split("=", 1)[-1] for text in given}


@click.command()
@click.argument("experiments", nargs=-1, metavar="[EXPERIMENT|jadhav|attia|all]...")
@click.option("--data", metavar="DIR", help="A folder with the data sets.  [default: download]")
@click.option("--quick", is_flag=True, help="Samples and small models, for a check in minutes.")
@click.option(
    "--vectors",
    multiple=True,
    metavar="ROLE=SOURCE",
    callback=_roles,
    help="The papers' own vectors, as in google-news=GoogleNews.bin.",
)
@click.option("--corpus", multiple=True, metavar="TEXT", help="[default: a sample of Wikipedia]")
@click.option("--key", metavar="PAIRS", help="Right pairs of the Google relations, for Table 4.")
@click.option(
    "--words",
    metavar="N|FILE",
    callback=options.number_or_text,
    help="The open world's frequent words.  [default: the first 10000]",
)
@click.option("--base", metavar="MODEL", help="[default: bert-large; bert-base for Table 2]")
@click.option(
    "--sentences",
    metavar="N|all",
    callback=options.number_or_text,
    help="The most that --base reads for one pair.  [default: 4]",
)
@options.device
@options.workers
@click.option("--fresh", is_flag=True, help="Do not resume: compute every figure again.")
@click.option("-o", "--output", metavar="FILE", help="A page (.html), .md, a table or a figure.")
@options.seed
def reproduce(
    experiments: tuple[str, ...], corpus: tuple[str, ...], output: str | None, **settings: Any
) -> None:
    """Compute the papers' tables, beside their figures and lexrel's default.

    With no name, list the experiments and what each needs. A run that is stopped resumes.
    """
    from lexrel.api.result import aligned
    from lexrel.experiments.catalogue import EXPERIMENTS, chosen
    from lexrel.experiments.reproduce import reproduce
    from lexrel.experiments.reproduction import check_output

    if not experiments:
        rows = [[name, known.title, known.needs] for name, known in EXPERIMENTS.items()]
        click.echo(aligned([["Experiment", "Title", "Needs"], *rows]))
        click.echo(f"\n{textwrap.fill(_NEEDS, 100)}")
        return
    if output not in (None, "-"):
        check_output(output, chosen(experiments))
        inputs = [*corpus, settings["key"], *settings["vectors"].values()]
        files.check_output(output, filter(None, inputs))
    result = reproduce(experiments, corpus=corpus or None, **settings)
    deliver(result, output, click.echo)
    if result.failures:
        raise click.ClickException(f"These did not run: {', '.join(result.failures)}.")
