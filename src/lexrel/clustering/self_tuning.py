"""Self-tuning spectral clustering (Zelnik-Manor and Perona 2005), which finds its own k."""

from collections.abc import Sequence

import numpy as np
from scipy import linalg

from lexrel.arrays import Floats, Ints, row_dots

_SCALE_NEIGHBOUR = 7
_LEAST_SCALE = 0.004
_TOLERANCE = 0.001
_MOST_STEPS = 200


def self_tuning(points: Floats, ks: Sequence[int]) -> Ints:
    """Rotate the leading eigenvectors towards one axis for each point, for each k of `ks`.

    The largest k whose quality is within 0.001 of the best wins.
    """
    ks = sorted(ks)
    eigenvectors = _leading_eigenvectors(points, ks[-1])
    rotated, tried = eigenvectors[:, :0], []
    for k in ks:
        # The paper's start suits consecutive k. Pivoted QR copes with jumps and local minima.
        continued = np.hstack([rotated, eigenvectors[:, rotated.shape[1] : k]])
        rotated = _descend(min(continued, _pivoted(continued), key=_cost))
        tried.append((1 - (_cost(rotated) - 1) / k, np.abs(rotated).argmax(axis=1)))
    best = max(quality for quality, _ in tried)
    labels: Ints = [labels for quality, labels in tried if quality >= best - _TOLERANCE][-1]
    return labels


def _leading_eigenvectors(points: Floats, count: int) -> Floats:
    lengths = row_dots(points, points)
    squared = np.maximum(lengths[:, None] + lengths - 2 * (points @ points.T), 0)
    rank = min(_SCALE_NEIGHBOUR, len(points) - 1)
    scales = np.sqrt(np.partition(squared, rank, axis=1)[:, rank])
    affinity = np.exp(-squared / np.maximum(np.outer(scales, scales), _LEAST_SCALE))
    np.fill_diagonal(affinity, 0)
    degrees = np.sqrt(np.maximum(affinity.sum(axis=1), 1e-20))
    affinity /= np.outer(degrees, degrees)
    last = len(points) - 1
    eigenvectors: Floats = linalg.eigh(affinity, subset_by_index=(last - count + 1, last))[1]
    return eigenvectors[:, ::-1].astype(np.float64)


def _cost(rows: Floats) -> float:
    """J/n: 1 when each row has a single entry that is not zero."""
    squares = rows * rows
    return float(np.mean((squares.sum(axis=1) + 1e-30) / (squares.max(axis=1) + 1e-30)))


def _pivoted(rows: Floats) -> Floats:
    """The rotation that puts the most distinct rows nearest to the axes (Damle et al. 2019)."""
    pivots = linalg.qr(rows.T, mode="r", pivoting=True)[1][: rows.shape[1]]
    rotated: Floats = rows @ linalg.polar(rows[pivots].T)[0]
    return rotated


def _descend(rows: Floats) -> Floats:
    count, k = rows.shape
    cost, rate = _cost(rows), 1.0
    for _ in range(_MOST_STEPS):
        largest = np.arange(count), np.abs(rows).argmax(axis=1)
        peaks = np.where(np.abs(rows[largest]) > 1e-15, rows[largest], np.inf)
        ratios = rows / peaks[:, None]
        gradient = 2 * ratios
        gradient[largest] = -2 * (row_dots(ratios, ratios) - 1)
        turn = ratios.T @ gradient / count
        while rate > 1e-4:
            moved = rows @ linalg.expm(rate * (turn.T - turn))
            if (new_cost := _cost(moved)) < cost:
                break
            rate /= 2
        else:
            break
        rows, gain, cost, rate = moved, cost - new_cost, new_cost, 1.5 * rate
        if gain / k < _TOLERANCE / 100:
            break
    return rows
