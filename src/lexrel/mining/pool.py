"""The searched words, together with the words that a user named."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from lexrel.arrays import Bools, Floats, Ints, unit
from lexrel.mining.relation import Examples
from lexrel.mining.space import Space, space_of
from lexrel.vectors.vectors import Vectors

_COMPOSED_WEIGHT = 0.3


class Pool:
    """Numbers the searched words from 0, and named words from outside them after those."""

    def __init__(self, vectors: Vectors, named: Iterable[str]) -> None:
        self.vectors = vectors
        names = list(dict.fromkeys(named))
        found = vectors.lookup(names)
        self.named, self.found = names, found
        row_numbers = np.full(len(vectors.table.matrix), -1, np.int32)
        row_numbers[vectors.table.rows[vectors.positions]] = np.arange(len(vectors))
        numbers = np.where(
            found.positions < 0, -1, row_numbers[vectors.table.rows[found.positions]]
        )
        outside = np.flatnonzero(found.known & (numbers < 0))
        numbers[outside] = len(vectors) + np.arange(len(outside))

        self.words = vectors.words + [names[index] for index in outside]
        self.number: dict[str, int] = dict(zip(names, numbers.tolist(), strict=True))
        """For each named word, its number, or -1 if it is unknown."""
        self.extra = found.matrix[outside]
        self.composed = np.concatenate([np.zeros(len(vectors), bool), found.composed[outside]])
        self.composed_words = [names[index] for index in np.flatnonzero(found.composed)]
        self.variants: Ints = np.arange(len(self.words))
        """For each word, the searched word that differs from it only in case, or else itself."""
        if len(outside):
            searched = {word.lower(): number for number, word in enumerate(vectors.words)}
            for number in range(len(vectors), len(self.words)):
                self.variants[number] = searched.setdefault(self.words[number].lower(), number)

    def __len__(self) -> int:
        return len(self.words)

    @cached_property
    def space(self) -> Space:
        return space_of(self.vectors)

    @cached_property
    def crowding(self) -> Floats:
        usual = np.full(len(self.extra), self.space.crowding.mean())
        return np.concatenate([self.space.crowding, usual], dtype=np.float32)

    @cached_property
    def unit_rows(self) -> Floats:
        """The source's own vectors at unit length, not whitened."""
        return unit(np.vstack([self.vectors.matrix, self.extra]))

    @cached_property
    def _extra_points(self) -> Floats:
        return self.space.whiten(self.extra)

    def prepare(self) -> None:
        """Build what is otherwise built on first use, before threads share the pool."""
        _ = self.space.edges, self.crowding, self._extra_points

    def searched_and(self, named: Ints) -> Bools:
        """Marks the searched words and these, each of which replaces its case variant."""
        marked = np.arange(len(self)) < len(self.vectors)
        marked[self.variants[named]] = False
        marked[named] = True
        return marked

    def among(self, heads: Ints, tails: Ints, pairs: Ints) -> Bools:
        """Which heads and tails make one of `pairs`, in any letter case."""
        keys = self.variants[heads] * len(self) + self.variants[tails]
        return np.isin(keys, self.variants[pairs] @ [len(self), 1])

    def points(self, words: Ints) -> Floats:
        searched = len(self.vectors)
        rows = self.space.points[np.minimum(words, searched - 1)]
        rows[words >= searched] = self._extra_points[words[words >= searched] - searched]
        return rows

    def products(self, rows: Floats) -> Floats:
        """Each row's dot product with every word."""
        return np.hstack([rows @ self.space.points.T, rows @ self._extra_points.T])

    def examples(self, pairs: Ints) -> Examples:
        trust = np.where(self.composed[pairs], _COMPOSED_WEIGHT, 1).astype(np.float32)
        return Examples(self.points(pairs[:, 0]), self.points(pairs[:, 1]), *trust.T)
