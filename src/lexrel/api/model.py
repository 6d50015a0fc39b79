"""A trained classifier of pairs."""

import os
from collections.abc import Callable
from functools import cached_property
from itertools import compress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from lexrel import files
from lexrel.api.result import Result
from lexrel.arrays import Bools, Floats
from lexrel.classifiers.methods import METHODS, classifier_named
from lexrel.classifiers.protocol import Arrays, Pairs, choose
from lexrel.classifiers.storage import SourceRecord, Stored, read_model, write_model
from lexrel.errors import LexrelError, check_choice, listed
from lexrel.pairs.reading import read_pairs
from lexrel.parallel import blocks
from lexrel.progress import note
from lexrel.report.ends import word_ends
from lexrel.report.scene import Origin
from lexrel.vectors.fingerprint import fingerprint
from lexrel.vectors.vectors import Vectors, load, load_several

if TYPE_CHECKING:
    from lexrel.api.evaluate import Evaluation


class Model:
    evaluation: "Evaluation | None" = None
    """Just after training: the scores on pairs that were held out."""
    evaluated_on = ""
    """Which pairs those were."""

    def __init__(
        self,
        method: str,
        labels: list[str],
        arrays: Arrays,
        sources: list[Vectors],
        device: str = "auto",
    ) -> None:
        self._device = device
        self.method, self.labels, self.vectors, self._arrays = method, labels, sources, arrays

    def __repr__(self) -> str:
        return f"<Model {self.method}: {listed(self.labels)}>"

    def classify(self, pairs: Any, *, probabilities: bool = False) -> Result:
        """One row for each pair, in their order, with the label's probability as the score.

        A pair with a word that no embedding has gets an empty `relation`. `probabilities` adds a
        column `p(label)` for each label.
        """
        table = read_pairs(pairs)
        asked = Pairs(*table.numbered())
        known, composed = known_pairs(asked, self.vectors, "get no answer")
        shares = np.zeros((len(asked), len(self.labels)), np.float32)
        if known.any():
            shares[known] = self.probabilities(asked if known.all() else asked[known])
        chosen = choose(shares, self._arrays)
        answers = {
            "relation": pa.array([*self.labels, ""]).take(
                np.where(known, chosen, len(self.labels))
            ),
            "score": pa.array(shares[np.arange(len(chosen)), chosen], mask=~known),
        }
        columns = table.answered(answers)
        for index, label in enumerate(self.labels if probabilities else ()):
            columns[f"p({label})"] = pa.array(shares[:, index].astype(float), mask=~known)
        inputs = table.inputs + tuple(name for source in self.vectors for name in source.inputs)
        origin = Origin("classify", word_ends(self.vectors) if self.vectors else None)
        return Result(columns, inputs, origin=origin).marking(composed)

    def save(self, path: files.PathLike) -> None:
        """Write the model as a folder, whole or not at all. The vectors are named, not copied."""
        records = [SourceRecord(_location(s), fingerprint(s.table)) for s in self.vectors]
        write_model(path, Stored(self.method, self.labels, records, self._arrays))

    @cached_property
    def probabilities(self) -> Callable[[Pairs], Floats]:
        return classifier_named(self.method, self._device).predictor(self._arrays, self.vectors)


def load_model(path: files.PathLike, vectors: Any = None, *, device: str = "auto") -> Model:
    """Open a saved model. `vectors` says where those of its vectors are that have moved."""
    stored = read_model(path)
    check_choice("method", stored.method, METHODS)
    if vectors is not None and not stored.sources:
        raise LexrelError(f"{path} reads no vectors. Leave them out.")
    given = {fingerprint(s.table): s for s in ([] if vectors is None else load_several(vectors))}
    needed = {record.fingerprint for record in stored.sources}
    if wrong := listed(source.name for key, source in given.items() if key not in needed):
        raise LexrelError(f"{path} was not trained on {wrong}. {_wanted(stored)}")
    sources = [given.get(r.fingerprint) or _find(r, stored, path) for r in stored.sources]
    return Model(stored.method, stored.labels, stored.arrays, sources, device)


def known_pairs(pairs: Pairs, sources: list[Vectors], fate: str) -> tuple[Bools, list[str]]:
    """The pairs whose two words some embedding has, and the words that are only composed."""
    if not sources:
        return np.ones(len(pairs), bool), []
    known, whole = np.zeros((2, len(pairs.words)), bool)
    for source in sources:
        whole |= source.table.find(pairs.words) >= 0
    rest = np.flatnonzero(~whole)
    for source in sources:
        for part in blocks(len(rest), 20_000):
            known[rest[part]] |= source.lookup([pairs.words[i] for i in rest[part].tolist()]).known
    composed, known = list(compress(pairs.words, known)), known | whole
    if unknown := sources[0].with_near_spellings(compress(pairs.words, ~known)):
        note(f"Pairs with these words {fate}, since no embedding has them: {unknown}.")
    if composed:
        note(f"Composed from word pieces, and so less reliable: {listed(composed)}.")
    return known[pairs.numbers[:, 0]] & known[pairs.numbers[:, 1]], composed


def _location(source: Vectors) -> str | None:
    if source.table.stamp is None:
        return None
    path = Path(source.name).expanduser()
    return os.fspath(path.resolve()) if path.exists() else source.name


def _find(record: SourceRecord, stored: Stored, path: files.PathLike) -> Vectors:
    if record.location is None:
        raise LexrelError(f"{path} was trained on vectors in memory. Give them again as vectors.")
    try:
        source = load(str(record.location))
    except LexrelError as error:
        raise LexrelError(f"{path} cannot open its vectors. {error} {_wanted(stored)}") from error
    if fingerprint(source.table) != record.fingerprint:
        raise LexrelError(
            f"{record.location} has changed since {path} was trained. {_wanted(stored)}"
        )
    return source


def _wanted(stored: Stored) -> str:
    names = listed(record.location or "vectors in memory" for record in stored.sources)
    return f"Say with --vectors where the vectors are now that it was trained on ({names})."
