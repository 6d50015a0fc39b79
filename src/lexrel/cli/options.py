"""The options that commands share."""

import click


def _words(
    context: click.Context, parameter: click.Parameter, text: str | None
) -> int | str | None:
    digits = (text or "").replace(",", "").replace("_", "").removeprefix("-")
    return int(str(text).replace(",", "")) if digits.isdecimal() else text


vectors = click.option(
    "--vectors",
    metavar="SOURCE",
    help="A vector file, a spaCy or transformer folder, or a hub model.  [default: GPT-2's table]",
)
words = click.option(
    "--words",
    metavar="N|all|FILE",
    callback=_words,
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
