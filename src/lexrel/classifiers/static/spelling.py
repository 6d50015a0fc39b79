"""What the letters of two words say, in the form that an embedding's `Words` has."""

import zlib

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cpdist

from lexrel.arrays import Floats, Ints

_LETTERS = 16
_BUCKETS = 48


class Spelling:
    def __init__(self, words: list[str]) -> None:
        lower = [word.lower() for word in words]
        self.known = np.ones(len(words), bool)
        self._words, self._lengths = np.array(lower, object), np.array(list(map(len, lower)))
        self._capitals = np.array(words, object) != self._words
        self._starts, self._ends = (
            np.array([word[::step] for word in lower], f"U{_LETTERS}")
            .view(np.uint32)
            .reshape(-1, _LETTERS)
            for step in (1, -1)
        )

    def own(self) -> list[Floats]:
        """The word's length and case, then its first two and last two letters, hashed."""
        marks = np.zeros((len(self._words), 3 * _BUCKETS), np.float32)
        for row, word in zip(marks, self._words, strict=True):
            start, end = (zlib.crc32(part.encode()) for part in (word[:2], word[-2:]))
            row[start % _BUCKETS] = row[_BUCKETS + end % (2 * _BUCKETS)] = 1
        return [np.column_stack([np.log(self._lengths), self._capitals]).astype(np.float32), marks]

    def shared(self, heads: Ints, tails: Ints) -> list[Floats]:
        first, second = self._lengths[heads], self._lengths[tails]
        shorter = np.minimum(np.minimum(first, second), _LETTERS)
        start, end = (
            np.minimum(np.cumprod(letters[heads] == letters[tails], axis=1).sum(axis=1), shorter)
            for letters in (self._starts, self._ends)
        )
        edits = cpdist(self._words[heads], self._words[tails], scorer=Levenshtein.distance)
        added = second - first
        measures = [start / shorter, end / shorter, np.minimum(start, 5), np.minimum(end, 4)]
        measures += [edits == 1, edits / np.maximum(first, second)]
        for whole in (start == shorter, end == shorter):
            measures += [whole, whole * np.sign(added), whole & (np.abs(added) <= 3)]
        return [np.column_stack(measures).astype(np.float32)]
