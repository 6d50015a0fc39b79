"""The options that commands share."""

import os
from collections.abc import Callable
from functools import partial, wraps
from pathlib import Path
from typing import Any

import click


def number_or_text(
    context: click.Context, parameter: click.Parameter, text: str | None
) -> int | str | None:
    digits = (text or "").replace(",", "").replace("_", "").removeprefix("-")
    return int(str(text).replace(",", "")) if digits.isdecimal() else text


def couples(context: click.Context, parameter: click.Parameter, given: tuple[str, ...]) -> Any:
    if any("=" not in text for text in given):
        raise click.BadParameter("give two labels, as in hypernym=hyponym.")
    return [tuple(text.rsplit("=", 1)) for text in given]


def words_of(arguments: tuple[str, ...]) -> list[str] | None:
    return [word for argument in arguments for word in _words(argument)] if arguments else None


def _words(argument: str) -> list[str]:
    """A file of words, or words between commas."""
    from lexrel.vectors.vectors import read_words

    if argument == "-" or os.path.isfile(argument) or Path(argument).suffix == ".txt":  # noqa: PTH113
        return read_words(argument)
    return [word for part in argument.split(",") if (word := part.strip())]


def _keep_plot(context: click.Context, parameter: click.Parameter, kind: str | None) -> None:
    context.meta["lexrel.plot"] = kind


def chosen_plot() -> str | None:
    kind: str | None = click.get_current_context().meta.get("lexrel.plot")
    return kind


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
plot = click.option(
    "--plot",
    type=click.Choice(["map", "arrows", "silhouette", "confusion"]),
    callback=_keep_plot,
    expose_value=False,
    help="Which figure -o draws.  [default: the one that suits the result]",
)
_output = click.option(
    "-o",
    "--output",
    metavar="FILE",
    help="A table (.tsv .csv .json .parquet), the explorer (.html) or a figure (.png .svg .pdf).",
)
seed = click.option(
    "--seed", type=int, default=0, show_default=True, help="The same seed gives the same result."
)
device = click.option(
    "--device", default="auto", show_default=True, help="For a transformer: cpu, cuda or mps."
)
evidence = click.option(
    "--evidence", type=int, default=0, metavar="N", help="Add N sentences of --corpus to each pair."
)
wordnet = click.option(
    "--wordnet", metavar="DIR", help="WordNet's folder.  [default: the system's, or a download]"
)
rename = click.option(
    "--as",
    "rename",
    multiple=True,
    metavar="OLD=NEW",
    callback=couples,
    help="Rename a relation, as in SIMILAR=synonym.",
)
workers = click.option(
    "--workers", type=int, metavar="N", help="For text.  [default: one for each core]"
)
_READING = (
    click.option("--field", metavar="NAME", help="The text in JSON Lines.  [default: text]"),
    click.option("--keep-case", is_flag=True, help="Words that differ in case are different."),
    workers,
    click.option("--scheduler", metavar="ADDRESS", help="Scan and encode on this Dask cluster."),
)
Command = Callable[..., None]


def output(command: Command) -> Command:
    return _output(plot(command))


def reading(command: Command) -> Command:
    """The options on how to read text. The command gets them as one dict, `reading`."""

    @wraps(command)
    def gathered(**given: Any) -> None:
        names = ("field", "keep_case", "workers", "scheduler")
        settings = {name: given.pop(name) for name in names}
        command(
            reading={k: v for k, v in settings.items() if v is not None and v is not False}, **given
        )

    for option in reversed(_READING):
        option(gathered)
    return gathered


def corpus(command: Command) -> Command:
    """--corpus with the options on reading it. The command gets a Corpus or None."""

    @wraps(command)
    def gathered(corpus: tuple[str, ...], reading: dict[str, Any], **given: Any) -> None:
        if corpus:
            from lexrel.corpus.corpus import Corpus

            command(corpus=Corpus(corpus, **reading), **given)
        elif reading:
            raise click.UsageError(f"--{next(iter(reading)).replace('_', '-')} needs --corpus.")
        else:
            command(corpus=None, **given)

    about = "A text file, a folder or a quoted glob. Without --vectors, they are trained on it."
    return click.option("--corpus", multiple=True, metavar="TEXT", help=about)(reading(gathered))
