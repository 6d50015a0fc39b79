"""Keeps the figures of each step in the cache, so that a stopped run goes on where it was."""

import json
from collections.abc import Callable
from functools import wraps
from typing import Any, Concatenate, ParamSpec

import lexrel
from lexrel import cache, files
from lexrel.corpus.reading import find_files
from lexrel.experiments.materials import Materials
from lexrel.vectors.fingerprint import fingerprint

Arguments = ParamSpec("Arguments")


def resumable(step: Callable[Arguments, Any]) -> Callable[Concatenate[Materials, Arguments], Any]:
    """A step takes plain values, vectors and corpora, and returns what JSON can hold."""

    @wraps(step)
    def run(given: Materials, /, *arguments: Arguments.args, **options: Arguments.kwargs) -> Any:
        asked = json.dumps([arguments, options], sort_keys=True, default=_identity)
        name = f"{step.__name__} {cache.digest(asked)}"
        if name not in given.done:
            with cache.workspace("experiments", name, lexrel.__version__) as folder:
                saved = folder / "figures.json"
                if given.fresh or not saved.exists():
                    figures = json.dumps(step(*arguments, **options))
                    with files.replacing(saved) as scratch:
                        scratch.write_text(figures)
                given.done[name] = json.loads(saved.read_text())
        return given.done[name]

    return run


def _identity(value: lexrel.Vectors | lexrel.Corpus) -> object:
    if isinstance(value, lexrel.Vectors):
        return fingerprint(value.table), cache.digest(str(value.positions.tolist()))
    return cache.stamp(find_files(value.sources)), value.field, value.keep_case
