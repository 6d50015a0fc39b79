"""What the default classifier knows of each word in one embedding, and of two words together."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from lexrel.arrays import Bools, Floats, Ints, row_dots, unit
from lexrel.classifiers.protocol import Arrays
from lexrel.offsets.edges import SAME_WORD
from lexrel.offsets.whitening import STRENGTH, fit_whitening
from lexrel.parallel import blocks, in_parallel
from lexrel.vectors.vectors import Vectors

AXES = 300
"""Only the leading principal axes are read one by one. Cosines use them all."""
_LANDMARKS = 512
_SHARPNESS = 20
_studies: WeakKeyDictionary[Vectors, Arrays] = WeakKeyDictionary()


@dataclass(frozen=True)
class Words:
    known: Bools
    points: Floats
    """Whitened unit rows, on the principal axes, the strongest first."""
    contexts: Floats
    """The unit mean of the frequent words near each word."""
    facts: Floats
    """Length, frequency rank, hubness and the like."""
    metrics: Floats
    """axes × metrics: weights that turn a product of points into a cosine at another whitening."""
    rescaled: Floats
    """What scales each word to unit length in each of those metrics."""

    def own(self) -> list[Floats]:
        """For each word: a few summary numbers, then one for each axis."""
        return [self.facts, self.points[:, :AXES]]

    def shared(self, heads: Ints, tails: Ints) -> list[Floats]:
        """For each pair: a few measures of similarity, then the product and gap on each axis."""
        first, second = self.points[heads], self.points[tails]
        near_first, near_second = self.contexts[heads], self.contexts[tails]
        product = first * second
        first, second = first[:, :AXES], second[:, :AXES]
        measures = [
            product @ self.metrics * self.rescaled[heads] * self.rescaled[tails],
            row_dots(near_first, near_second),
            row_dots(near_first, second),
            row_dots(first, near_second),
        ]
        gaps = np.abs(np.subtract(first, second, out=near_first), out=near_first)
        return [np.column_stack(measures), product[:, :AXES], gaps]


def studied(source: Vectors) -> Arrays:
    """The source's principal axes, and the frequent words that other words are compared with."""
    if source not in _studies:
        _studies[source] = _study(source)
    return _studies[source]


def _study(source: Vectors) -> Arrays:
    matrix = source.matrix
    whiten = fit_whitening(matrix)
    sample = whiten(matrix[:: len(matrix) // 50_000 + 1])
    variances, axes = np.linalg.eigh(sample.T @ sample)
    relative = np.maximum(variances[::-1], 0) / max(variances.mean(), 1e-12) + 0.05
    # Undoing the whitening, keeping it, and completing it.
    powers = np.array([STRENGTH / (1 - STRENGTH), 0, -1])
    return {
        "mean": whiten.mean,
        "rotation": whiten.matrix @ axes[:, ::-1],
        "metrics": (relative[:, None] ** powers).astype(np.float32),
        "landmarks": source.positions[:_LANDMARKS],
    }


class Describer:
    def __init__(self, source: Vectors, study: Arrays) -> None:
        self._source, self._studied = source, study
        table = source.table
        self._landmarks = self._points(table.matrix[table.rows[study["landmarks"]]])
        self._leading = np.ascontiguousarray(self._landmarks[:, :AXES])

    def __call__(self, words: list[str]) -> Words:
        found, metrics = self._source.lookup(words), self._studied["metrics"]
        points = np.empty_like(found.matrix)
        contexts, hubness = np.empty_like(points[:, :AXES]), np.empty((len(words), 2), np.float32)

        def describe(part: slice) -> None:
            points[part] = self._points(found.matrix[part])
            cosines = points[part] @ self._landmarks.T
            cosines[cosines > SAME_WORD] = 0
            hubness[part, 0] = np.sqrt(row_dots(cosines, cosines) / cosines.shape[1])
            weights = np.exp(np.multiply(cosines, _SHARPNESS, out=cosines), out=cosines)
            hubness[part, 1] = np.log(weights.sum(axis=1)) / _SHARPNESS
            contexts[part] = unit(weights @ self._leading)

        for _ in in_parallel(describe, blocks(len(words), 256)):
            pass
        lengths = np.sqrt(row_dots(found.matrix, found.matrix)) + 1e-6
        ranks = np.where(found.positions < 0, len(self._source.table.words), found.positions)
        commonness = found.matrix @ self._studied["mean"] / lengths
        facts = np.column_stack(
            [np.log(lengths), np.log(ranks + 100), commonness, hubness, found.composed]
        )
        rescaled = 1 / np.sqrt(points**2 @ metrics + 1e-9)
        return Words(found.known, points, contexts, facts.astype(np.float32), metrics, rescaled)

    def _points(self, rows: Floats) -> Floats:
        return unit((unit(rows) - self._studied["mean"]) @ self._studied["rotation"])
