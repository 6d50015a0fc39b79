"""Splits of labelled pairs for cross-validation."""

import numpy as np

from lexrel.arrays import Ints


def grouped_folds(groups: Ints, count: int, seed: int) -> Ints:
    """Each row's fold. Rows of one group stay together, and folds are about the same size."""
    _, which, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    folds, totals = np.empty(len(sizes), np.int64), np.zeros(count, np.int64)
    for group in np.random.default_rng(seed).permutation(len(sizes)).tolist():
        folds[group] = totals.argmin()
        totals[folds[group]] += sizes[group]
    return folds[which]


def plain_folds(labels: Ints, count: int, seed: int) -> Ints:
    """Shuffled and stratified, as Weka's."""
    order = np.lexsort((np.random.default_rng(seed).random(len(labels)), labels))
    folds = np.empty(len(labels), np.int64)
    folds[order] = np.arange(len(labels)) % count
    return folds


def fair_folds(heads: Ints, labels: Ints, count: int, seed: int) -> Ints:
    """By head word where every fold can then learn every label, and otherwise plain."""
    folds = grouped_folds(heads, count, seed)
    spread = min(len(np.unique(folds[labels == label])) for label in np.unique(labels))
    return (
        folds if spread > 1 and len(np.unique(folds)) == count else plain_folds(labels, count, seed)
    )
