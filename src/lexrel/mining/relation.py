"""What some pairs say about their relation, and how well other pairs fit it."""

from dataclasses import dataclass

import numpy as np

from lexrel.arrays import Bools, Floats, row_dots, unit
from lexrel.offsets.edges import inverse_lengths

_USUAL_LIKENESS = 0.25
"""Stands in for how alike the heads, or the tails, are when there is only one."""
_COUNTER_PUSH = 0.1


@dataclass(frozen=True)
class Examples:
    """Pairs as unit rows. A weight below 1 marks a word that is less to be trusted."""

    heads: Floats
    tails: Floats
    head_weights: Floats
    tail_weights: Floats

    @staticmethod
    def plain(heads: Floats, tails: Floats, weight: float = 1) -> "Examples":
        weights = np.full(len(heads), weight, np.float32)
        return Examples(heads, tails, weights, weights)

    def __len__(self) -> int:
        return len(self.heads)

    def __add__(self, other: "Examples") -> "Examples":
        return Examples(
            *map(np.concatenate, zip(vars(self).values(), vars(other).values(), strict=True))
        )

    @property
    def weights(self) -> Floats:
        return self.head_weights * self.tail_weights

    @property
    def offsets(self) -> Floats:
        return unit(self.tails - self.heads)

    def scaled(self, factors: Floats | Bools) -> "Examples":
        head_weights, tail_weights = self.head_weights * factors, self.tail_weights * factors
        return Examples(self.heads, self.tails, head_weights, tail_weights)


@dataclass(frozen=True)
class Relation:
    axes: Floats
    """Three rows: the unit direction, then the head and the tail class, longer if tighter."""
    closeness: float
    """The usual cosine between a head and its tail."""

    def fit(self, heads: Floats, tails: Floats, cosines: Floats) -> Floats:
        """How well pairs fit, from their words' products with `axes` and with each other.

        Closeness and the two classes each count as much as the examples agree on them, so an
        inflection is judged by closeness, and a relation of distant words by its classes.
        """
        parallel = (tails[0] - heads[0]) * inverse_lengths(cosines)
        classes = heads[1] + tails[2]
        close = (0.25 + 1.5 * max(self.closeness, 0)) * cosines
        too_far = np.maximum(self.closeness - cosines, 0)
        fits: Floats = 1.25 * parallel + classes + close - 0.5 * too_far
        return fits


def learn(examples: Examples, counter: Examples | None = None) -> Relation:
    direction = unit(examples.weights @ examples.offsets)
    head_class = _word_class(examples.heads, examples.head_weights)
    tail_class = _word_class(examples.tails, examples.tail_weights)
    if counter:
        direction = _turned_from(direction, counter.offsets)
        head_class = _turned_from(head_class, counter.heads)
        tail_class = _turned_from(tail_class, counter.tails)
    closeness = np.average(row_dots(examples.heads, examples.tails), weights=examples.weights)
    return Relation(np.stack([direction, head_class, tail_class]), float(closeness))


def agreement(rows: Floats, weights: Floats) -> Floats:
    """Each unit row's cosine to the mean of the others."""
    return row_dots(rows, unit(weights @ rows - weights[:, None] * rows))


def _word_class(rows: Floats, weights: Floats) -> Floats:
    alone = len(rows) == 1
    likeness = _USUAL_LIKENESS if alone else np.average(agreement(rows, weights), weights=weights)
    return unit(weights @ rows) * max(float(likeness), 0)


def _turned_from(axis: Floats, rows: Floats) -> Floats:
    """Turn an axis away from what the rows hold besides it, keeping its length."""
    along, mean = unit(axis), rows.mean(axis=0)
    shared = float(mean @ along)
    push = _COUNTER_PUSH * len(rows) / (len(rows) + 2) / max(shared, 0.2)
    return unit(along - push * (mean - shared * along)) * float(np.linalg.norm(axis))
