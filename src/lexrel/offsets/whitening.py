"""The map from a source's vectors to the space in which relations are mined."""

from dataclasses import dataclass

import numpy as np

from lexrel.arrays import Floats, unit
from lexrel.parallel import blocks

STRENGTH = 0.35
"""0 only centres, and 1 would give every axis the same variance."""
_SAMPLE = 50_000


@dataclass(frozen=True)
class Whitening:
    """Centres words and damps the few axes, such as frequency, that dominate all cosines."""

    mean: Floats
    matrix: Floats

    def __call__(self, rows: Floats) -> Floats:
        mapped = np.empty(rows.shape, np.float32)
        for block in blocks(len(rows), 4096):
            mapped[block] = unit((unit(rows[block]) - self.mean) @ self.matrix)
        return mapped


def fit_whitening(rows: Floats, strength: float = STRENGTH) -> Whitening:
    sample = unit(rows[:: -(-len(rows) // _SAMPLE)])
    count, dimensions = sample.shape
    # Few words say little about the mean and the covariance, so both shrink towards no change.
    mean = sample.sum(axis=0) / (count + 10)
    sample -= mean
    variances, axes = np.linalg.eigh(sample.T @ sample)
    relative = np.maximum(variances, 0) / variances.mean() + 0.02 + dimensions / count
    return Whitening(mean, ((axes * relative ** (-strength / 2)) @ axes.T).astype(np.float32))
