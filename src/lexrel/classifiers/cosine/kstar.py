"""K* (Cleary and Trigg 1995) with a blend of 20%, for numeric features."""

import numpy as np

from lexrel.arrays import Floats
from lexrel.classifiers.protocol import Arrays
from lexrel.parallel import blocks, in_parallel
from lexrel.progress import bar

_BLEND = 0.2
_TIE = 1e-5
_LEAST_SCALE = 0.005
_TOLERANCE = 0.01
_MOST_STEPS = 40
_BLOCK_VALUES = 1 << 17


def predict(arrays: Arrays, features: Floats) -> Floats:
    known = arrays["features"]
    own = np.eye(arrays["label_count"][0])[arrays["labels"]]

    def vote(part: slice) -> Floats:
        costs = np.zeros((part.stop - part.start, len(known)))
        for asked, values in zip(features[part].T, known.T, strict=True):
            distances = np.abs(asked[:, None] - values)
            distances -= distances.min(axis=1, keepdims=True)
            costs += 2 * _scales(distances.astype(np.float32))[:, None] * distances
        votes: Floats = np.exp(costs.min(axis=1, keepdims=True) - costs) @ own
        votes /= votes.sum(axis=1, keepdims=True)
        return votes

    parts, shares = blocks(len(features), _BLOCK_VALUES // len(known) + 1), []
    with bar("K*", len(parts)) as progress:
        for found in in_parallel(vote, parts):
            shares.append(found)
            progress.update()
    return np.vstack(shares)


def _scales(distances: Floats) -> Floats:
    """For each row, the s at which exp(−2sd) spreads over the tied nearest and a fifth of the rest.

    Distances count from the nearest. The spread falls as s grows, so this bisects, on log s.
    """
    tied = distances < _TIE
    target = _BLEND * distances.shape[1] + (1 - _BLEND) * tied.sum(axis=1)
    gaps = np.where(tied, np.inf, distances).min(axis=1)
    low, high = np.full(len(gaps), _LEAST_SCALE), np.maximum(16 / gaps, _LEAST_SCALE)
    for _ in range(_MOST_STEPS):
        scales: Floats = np.sqrt(low * high)
        weights = np.exp(np.maximum(distances * (-2 * scales[:, None]).astype(np.float32), -30))
        excess = weights.sum(axis=1) ** 2 / np.einsum("ij,ij->i", weights, weights) - target
        settled = np.abs(excess) <= _TOLERANCE
        if settled.all():
            break
        low, high = (
            np.where(settled | (excess > 0), scales, low),
            np.where(settled | (excess < 0), scales, high),
        )
    return scales
