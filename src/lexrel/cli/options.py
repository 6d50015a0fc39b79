"""The options that commands share."""

from functools import partial

import click


def number_or_text(
    context: click.Context, parameter: click.Parameter, text: str | None
) -> int | str | None:
    digits = (text or "").replace(",", "").replace("_", "").removeprefix("-")
    return int(str(text).replace(",", "")) if digits.isdecimal() else text


def _only_one(
    context: click.Context, parameter: click.Parameter, given: tuple[str, ...]
) -> str | None:
    if len(given) > 1:
        raise click.BadParameter("this command takes one set of vectors.")
    return given[0] if given else None


_vectors = partial(
    click.option,
    "--vectors",
    multiple=True,
    metavar="SOURCE",
    help="A vector file, a model folder, a hub model or a short name.  [default: GPT-2's table]",
)
vectors = _vectors(callback=_only_one)
several_vectors = _vectors()
words = click.option(
    "--words",
    metavar="N|all|FILE",
    callback=number_or_text,
    help="Search the first N usable words, all of them, or those in a file.  [default: 30000]",
)
output = click.option(
    "-o",
    "--output",
    metavar="FILE",
    help="Write .tsv, .csv, .json or .parquet. Without it a pipe gets TSV.",
)
seed = click.option(
    "--seed", type=int, default=0, show_default=True, help="The same seed gives the same result."
)
