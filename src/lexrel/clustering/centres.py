"""The parts of k-means. Importing scikit-learn for them would take longer than most jobs."""

import numpy as np
from scipy import sparse

from lexrel.arrays import Floats, Ints, row_dots
from lexrel.parallel import blocks

_MOST_STEPS = 300
_SETTLED = 1e-4
"""A share of the points' variance. Centres that move less than this have settled."""
_SCORES_AT_ONCE = 1 << 20


def members(labels: Ints) -> sparse.csr_array:
    """points × clusters, with a 1 at each point's cluster."""
    return sparse.csr_array((np.ones(len(labels), np.float32), labels, np.arange(len(labels) + 1)))


def means_of(points: Floats, labels: Ints) -> Floats:
    """A row for each cluster up to the last. That of an empty one is zeros."""
    sizes = np.maximum(np.bincount(labels), 1).astype(points.dtype)
    means: Floats = (members(labels).T @ points) / sizes[:, None]
    return means


def nearest_centres(points: Floats, centres: Floats) -> Ints:
    labels, halves = np.empty(len(points), np.int64), row_dots(centres, centres) / 2
    for part in blocks(len(points), _SCORES_AT_ONCE // len(centres)):
        scores = points[part] @ centres.T
        labels[part] = np.subtract(scores, halves, out=scores).argmax(axis=1)
    return labels


def spread_out(points: Floats, k: int, seed: int, trials: int = 1) -> Floats:
    """k-means++. Of several trials for a centre, the one that leaves the least distance wins."""
    random, lengths = np.random.RandomState(seed), row_dots(points, points)
    chosen: list[int] = []
    weights = np.ones(len(points))
    for _ in range(k):
        draws = random.uniform(size=trials if chosen else 1) * weights.sum()
        tried = np.searchsorted(weights.cumsum(), draws).clip(max=len(points) - 1)
        squared = -2 * points[tried] @ points.T + lengths + lengths[tried, None]
        left = squared.astype(float).clip(0, weights if chosen else None)
        best = left.sum(axis=1).argmin()
        chosen.append(tried[best])
        weights = left[best]
    return points[chosen]


def kmeans_once(points: Floats, k: int, seed: int) -> Ints:
    """Lloyd's steps from one start, with the defaults of scikit-learn."""
    centres = spread_out(points, k, seed, 2 + int(np.log(k)))
    settled = _SETTLED * points.var(axis=0).mean()
    for _ in range(_MOST_STEPS):
        labels, before = nearest_centres(points, centres), centres.copy()
        filled = np.flatnonzero(np.bincount(labels))
        centres[filled] = means_of(points, labels)[filled]
        if np.square(centres - before).sum() <= settled:
            break
    return nearest_centres(points, centres)
