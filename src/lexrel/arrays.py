"""Array types, and the few array operations that every package needs."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]


def row_dots(left: Floats, right: Floats) -> Floats:
    dots: Floats = np.einsum("...j,...j->...", left, right)
    return dots


def unit(rows: Floats) -> Floats:
    """Scale each row to length 1. A row of zeros stays as it is."""
    lengths = np.sqrt(row_dots(rows, rows))[..., None]
    return rows / np.where(lengths > 0, lengths, 1)


def best_first(scores: Floats, count: int | None = None) -> Ints:
    """Indices of the `count` highest scores, highest first, with ties in index order."""
    if count is None or count >= len(scores):
        return np.argsort(-scores, kind="stable")
    contenders = np.flatnonzero(scores >= np.partition(scores, -count)[-count])
    return contenders[best_first(scores[contenders])[:count]]


def first_occurrences(values: Ints) -> Ints:
    """Where each distinct value first appears, in order."""
    return np.sort(np.unique(values, return_index=True)[1])


def ranks_within(groups: Ints, order: Ints) -> Ints:
    """Each item's rank in its group, from 0, given an `order` that sorts by group first."""
    ranks = np.empty(len(groups), np.int64)
    ranks[order] = np.arange(len(groups)) - np.searchsorted(groups[order], groups[order])
    return ranks


def runs(starts: Ints, lengths: Ints) -> Ints:
    """The ranges from each start, one after another."""
    ends = np.cumsum(lengths)
    joined: Ints = np.repeat(starts - ends + lengths, lengths) + np.arange(lengths.sum())
    return joined


def positions_in(ordered: Ints, values: Ints) -> Ints:
    """Where each value is in a sorted array, or -1."""
    if not len(ordered):
        return np.full(values.shape, -1)
    places = np.minimum(np.searchsorted(ordered, values), len(ordered) - 1)
    return np.where(ordered[places] == values, places, -1)
