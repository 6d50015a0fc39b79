"""A pair as the unit offset from its head to its tail."""

from collections.abc import Sequence

import numpy as np

from lexrel.arrays import Floats, Ints, row_dots, unit
from lexrel.encoders.encoder import Encoded, number_words
from lexrel.offsets.whitening import fit_whitening
from lexrel.parallel import blocks
from lexrel.vectors.vectors import Vectors

_CLOSENESS_WEIGHT = 0.7


class OffsetEncoder:
    def __init__(self, vectors: Vectors) -> None:
        self.name, self.vectors = vectors.name, vectors

    def encode(self, pairs: Sequence[tuple[str, str]], refine: bool) -> Encoded:
        """The refined rows are offsets between whitened words, followed by the words' cosine."""
        words, numbers = number_words(pairs)
        found = self.vectors.lookup(words)
        self.vectors.note_lookup(words, found, "get no answer")
        known = found.known[numbers[:, 0]] & found.known[numbers[:, 1]]
        points = _rows(unit(found.matrix), numbers)[:, :-1]
        if not (refine and known.any()):
            return Encoded(points, known)
        refined = _rows(fit_whitening(self.vectors.matrix)(found.matrix), numbers)
        refined[:, -1] = _CLOSENESS_WEIGHT * (refined[:, -1] - refined[known, -1].mean())
        return Encoded(points, known, refined)


def _rows(words: Floats, pairs: Ints) -> Floats:
    rows = np.empty((len(pairs), words.shape[1] + 1), np.float32)
    for part in blocks(len(pairs), 4096):
        heads, tails = words[pairs[part, 0]], words[pairs[part, 1]]
        rows[part, :-1], rows[part, -1] = unit(tails - heads), row_dots(heads, tails)
    return rows
