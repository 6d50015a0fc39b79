"""`lexrel.reproduce`"""

import logging
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any

from lexrel import files
from lexrel.api.arguments import check_seed
from lexrel.api.scan import sentence_limit
from lexrel.errors import LexrelError, check_choice, needing
from lexrel.experiments.catalogue import EXPERIMENTS, chosen
from lexrel.experiments.datasets import DATASETS, locate
from lexrel.experiments.materials import ROLES, Materials
from lexrel.experiments.reproduction import Reproduction
from lexrel.experiments.table import Table
from lexrel.progress import bar, logger, note, status

_EXTRAS = {"torch": "transformers", "plots": "matplotlib"}
_SENTENCES = 4


def reproduce(
    experiments: str | Iterable[str] = "all",
    *,
    data: files.PathLike | None = None,
    quick: bool = False,
    vectors: Mapping[str, Any] | None = None,
    corpus: Any = None,
    key: Any = None,
    words: Any = None,
    base: str | None = None,
    sentences: int | str | None = None,
    device: str = "auto",
    workers: int | None = None,
    fresh: bool = False,
    seed: int = 0,
) -> Reproduction:
    """Compute tables and figures of Jadhav et al. 2020 and Attia et al. 2016.

    `vectors` gives the papers' own by role, as in {"google-news": path}. Finished steps are kept
    in the cache, unless `fresh`. An experiment that cannot run is named in `failures`.
    """
    names, folder = chosen(experiments), None if data is None else Path(data).expanduser()
    if folder and not folder.is_dir():
        raise LexrelError(f"{data}: there is no such folder.")
    if not isinstance(sources := vectors or {}, Mapping):
        raise LexrelError(f"Give vectors as a dict by role. The roles are {', '.join(ROLES)}.")
    for role in sources:
        check_choice("role of vectors", role, ROLES)
    sentences = sentences if sentences is not None else 1 if quick else _SENTENCES
    sentence_limit(sentences)
    check_seed(seed)
    given = Materials(
        folder, quick, sources, corpus, workers, key, words, base, sentences, device, seed, fresh
    )
    tables = [Table(name, EXPERIMENTS[name].title) for name in names]
    with _each_note_once(), bar("Experiments", len(tables)) as progress:
        for table in tables:
            with _excused(table):
                _check_needs(EXPERIMENTS[table.name].needs.split(", "), folder)
        if len(tables) > 1:
            for table in filter(lambda table: table.failure, tables):
                note(f"Some experiments will not run. {table.failure}")
        for table in filter(lambda table: not table.failure, tables):
            status(f"{table.name}: {table.title}.")
            given.used = table.used
            with _excused(table):
                EXPERIMENTS[table.name].fill(given, table)
            progress.update()
    if tables and all(table.failure for table in tables):
        raise LexrelError(tables[0].failure)
    paths = [os.fspath(x) for x in (key, words) if isinstance(x, str | os.PathLike)]
    return Reproduction(tables, (*given.inputs, *paths))


def _check_needs(needs: list[str], folder: Path | None) -> None:
    """What is missing shows at the start, and not after an hour."""
    for extra, module in _EXTRAS.items():
        if f"[{extra}]" in needs:
            with needing(extra, "This experiment"):
                import_module(module)
    for name in DATASETS:
        if name.startswith("CogALex-V") and "CogALex-V" in needs:
            locate(name, folder)


@contextmanager
def _excused(table: Table) -> Iterator[None]:
    try:
        yield
    except LexrelError as error:
        table.failure, table.rows, table.plots = str(error), [], {}


@contextmanager
def _each_note_once() -> Iterator[None]:
    said: set[str] = set()

    def is_new(record: logging.LogRecord) -> bool:
        count = len(said)
        said.add(record.getMessage())
        return len(said) > count

    logger.addFilter(is_new)
    try:
        yield
    finally:
        logger.removeFilter(is_new)
