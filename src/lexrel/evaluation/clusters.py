"""Scores of a clustering."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from lexrel.arrays import Floats, Ints, row_dots
from lexrel.parallel import blocks, in_parallel

SILHOUETTE_SAMPLE = 4000
_STRIP = 192


def contingency(gold: Sequence[object] | Ints, found: Sequence[object] | Ints) -> Ints:
    """labels × clusters: how many pairs have both."""
    rows, columns = (np.unique(np.asarray(side), return_inverse=True)[1] for side in (gold, found))
    counts = np.zeros((rows.max(initial=0) + 1, columns.max(initial=0) + 1), np.int64)
    np.add.at(counts, (rows, columns), 1)
    return counts


def v_measure(counts: Ints) -> dict[str, float]:
    """Rosenberg and Hirschberg's scores, from counts, since there may be 10⁸ pairs."""
    labels, clusters, both = map(_entropy, (counts.sum(axis=1), counts.sum(axis=0), counts))
    shared = max(labels + clusters - both, 0)
    return {
        "homogeneity": shared / labels if labels else 1.0,
        "completeness": shared / clusters if clusters else 1.0,
        "v_measure": 2 * shared / (labels + clusters) if labels + clusters else 1.0,
    }


def silhouette(points: Floats, labels: Ints, seed: int) -> dict[str, float | None]:
    """The mean silhouette, or None where it is not defined, and how many pairs it is taken on."""
    chosen = np.random.default_rng(seed).permutation(len(points))[:SILHOUETTE_SAMPLE]
    defined = 1 < len(np.unique(labels[chosen])) < len(chosen)
    score = _mean_silhouette(points[chosen], labels[chosen]) if defined else None
    return {"silhouette": score, "silhouette_sample": len(chosen)}


def _mean_silhouette(points: Floats, labels: Ints) -> float:
    """scikit-learn's, without its float64, or the second that importing it takes."""
    order = np.argsort(labels, kind="stable")
    _, own, sizes = np.unique(labels[order], return_inverse=True, return_counts=True)
    points = points[order] - points.mean(axis=0)
    means, rows = _distance_sums(points, own) / sizes, np.arange(len(own))
    inside = means[rows, own] * sizes[own] / np.maximum(sizes[own] - 1, 1)
    means[rows, own] = np.inf
    outside = means.min(axis=1)
    scores = (outside - inside) / np.maximum(np.maximum(inside, outside), 1e-30)
    return float(np.mean(scores * (sizes[own] > 1)))


def _distance_sums(points: Floats, clusters: Ints) -> Floats:
    """points × clusters, for points in the order of their clusters. Each distance serves twice."""
    lengths, ones = row_dots(points, points), np.ones(len(points), points.dtype)
    left = np.column_stack([-2 * points, lengths, ones])
    right = np.column_stack([points, ones, lengths])

    def both_ways(rows: slice) -> tuple[Floats, Floats]:
        distances = left[rows] @ right[rows.start :].T
        np.sqrt(np.maximum(distances, 0, out=distances), out=distances)
        np.fill_diagonal(distances, 0)
        starts = np.flatnonzero(np.diff(clusters[rows.start :], prepend=-1))
        groups = np.split(distances[:, len(distances) :], starts[starts < len(distances)][1:])
        down = np.column_stack([group.sum(axis=0) for group in groups])
        return np.add.reduceat(distances, starts, axis=1), down

    sums, strips = np.zeros((len(points), clusters[-1] + 1)), blocks(len(points), _STRIP)
    for rows, (across, down) in zip(strips, in_parallel(both_ways, strips), strict=True):
        first = clusters[rows.start]
        sums[rows, first:] += across
        sums[rows.stop :, first : first + down.shape[1]] += down
    return sums


def _entropy(counts: Ints) -> float:
    shares = counts[counts > 0] / counts.sum()
    return float(-(shares * np.log(shares)).sum())


def best_by_silhouette(runs: Sequence[dict[str, Any]]) -> int:
    return int(np.argmax([-2 if run["silhouette"] is None else run["silhouette"] for run in runs]))
