"""Scores of a clustering."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from lexrel.arrays import Floats, Ints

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
    from sklearn.metrics import silhouette_score

    chosen = np.random.default_rng(seed).permutation(len(points))[:SILHOUETTE_SAMPLE]
    defined = 1 < len(np.unique(labels[chosen])) < len(chosen)
    score = float(silhouette_score(points[chosen], labels[chosen])) if defined else None
    return {"silhouette": score, "silhouette_sample": len(chosen)}


def _entropy(counts: Ints) -> float:
    shares = counts[counts > 0] / counts.sum()
    return float(-(shares * np.log(shares)).sum())


def best_by_silhouette(runs: Sequence[dict[str, Any]]) -> int:
    return int(np.argmax([-2 if run["silhouette"] is None else run["silhouette"] for run in runs]))
