"""Scores of a clustering."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from lexrel.arrays import Floats, Ints, row_dots

SILHOUETTE_SAMPLE = 4000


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
    lengths, starts = row_dots(points, points), np.cumsum(sizes) - sizes
    distances = points @ points.T
    distances *= -2
    distances += lengths
    distances += lengths[:, None]
    np.sqrt(np.maximum(distances, 0, out=distances), out=distances)
    np.fill_diagonal(distances, 0)
    means, rows = np.add.reduceat(distances, starts, axis=1) / sizes, np.arange(len(own))
    inside = means[rows, own] * sizes[own] / np.maximum(sizes[own] - 1, 1)
    means[rows, own] = np.inf
    outside = means.min(axis=1)
    scores = (outside - inside) / np.maximum(np.maximum(inside, outside), 1e-30)
    return float(np.mean(scores * (sizes[own] > 1)))


def _entropy(counts: Ints) -> float:
    shares = counts[counts > 0] / counts.sum()
    return float(-(shares * np.log(shares)).sum())


def best_by_silhouette(runs: Sequence[dict[str, Any]]) -> int:
    return int(np.argmax([-2 if run["silhouette"] is None else run["silhouette"] for run in runs]))
