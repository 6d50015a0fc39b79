"""Matches the relations of two sets of vectors by their pairs, so the spaces need no alignment."""

from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np

from lexrel.arrays import Bools, Floats, best_first, row_dots, unit
from lexrel.mining.significance import coherence, pairing
from lexrel.mining.whole_vocabulary import discover_in
from lexrel.offsets.edges import SAME_WORD
from lexrel.offsets.whitening import fit_whitening
from lexrel.pairs.table import Pair
from lexrel.vectors.vectors import Vectors

_JUDGED = 40
"""A relation's strength is taken on this many of its best pairs."""
_LEAST_JUDGED = 5
_HOLDS, _SURELY_HOLDS = 0.25, 0.05
"""The other side holds a relation if it gives its pairs this share of their strength, or this."""
_KEEPS = 0.35
"""And it keeps a pair that fits this well, as a share of the pair's fit where it was found."""
_OVERLAP = 0.3


@dataclass(frozen=True)
class Compared:
    """One relation. Each array has a row for A and a row for B."""

    pairs: list[Pair]
    strengths: Floats
    held: Bools
    fits: Floats
    """NaN where a side lacks a word."""
    kept: Bools


@dataclass(frozen=True)
class _Side:
    vectors: Vectors

    def relations(self, seed: int) -> list[list[Pair]]:
        words = self.vectors.words
        return [
            [(words[a], words[b]) for a, b in zip(found.heads, found.tails, strict=True)]
            for found in discover_in(self.vectors, seed)
        ]

    def points(self, words: list[str]) -> tuple[Floats, Bools]:
        """A word that is only composed from pieces counts as lacking."""
        found = self.vectors.lookup(words)
        return fit_whitening(self.vectors.matrix)(found.matrix), found.positions >= 0


def compare_relations(first: Vectors, second: Vectors, seed: int) -> list[Compared]:
    """Each side's relations are judged in the other's space too, so a near miss is no difference.

    Those that one side lacks come first, and the strongest first within each kind.
    """
    sides = _Side(first), _Side(second)
    matched = _matched(*(side.relations(seed) for side in sides))
    words = sorted(
        {word for lists in matched for pairs in lists for pair in pairs for word in pair}
    )
    number, points = {word: n for n, word in enumerate(words)}, [s.points(words) for s in sides]
    compared = [_judged(lists, number, points) for lists in matched]
    return sorted(compared, key=lambda one: (one.held.all(), -one.strengths.max()))


def _key(pair: Pair) -> Pair:
    return pair[0].lower(), pair[1].lower()


def _matched(
    first: list[list[Pair]], second: list[list[Pair]]
) -> list[tuple[list[Pair], list[Pair]]]:
    """Relations that share pairs, either way round, one to one and the largest overlap first."""
    homes = defaultdict(list)
    for index, pairs in enumerate(first):
        for pair in pairs:
            homes[_key(pair)].append(index)
    shared = Counter(
        (home, index, step)
        for index, pairs in enumerate(second)
        for pair in pairs
        for step, key in ((1, _key(pair)), (-1, _key((pair[1], pair[0]))))
        for home in homes.get(key, ())
    )
    partners: dict[int, list[Pair]] = {}
    alone = dict(enumerate(second))
    for (home, index, step), count in shared.most_common():
        enough = count >= _OVERLAP * min(len(first[home]), len(second[index]))
        if enough and home not in partners and index in alone:
            partners[home] = [(a, b) if step == 1 else (b, a) for a, b in alone.pop(index)]
    matched = [(pairs, partners.get(index, [])) for index, pairs in enumerate(first)]
    return matched + [([], pairs) for pairs in alone.values()]


def _judged(
    lists: tuple[list[Pair], list[Pair]], number: dict[str, int], spaces: list[tuple[Floats, Bools]]
) -> Compared:
    ranks = np.array([{_key(p): n for n, p in enumerate(pairs)} for pairs in lists])
    spelled = {_key(pair): pair for pair in lists[1] + lists[0]}
    order = sorted(spelled, key=lambda key: sum(own.get(key, len(own)) for own in ranks))
    pairs, listed = (
        [spelled[key] for key in order],
        np.array([[k in r for k in order] for r in ranks]),
    )
    heads, tails = np.array([[number[word] for word in pair] for pair in pairs]).T
    known = np.array(
        [has[heads] & has[tails] & (row_dots(p[heads], p[tails]) < SAME_WORD) for p, has in spaces]
    )
    comparable = np.count_nonzero(known.all(axis=0)) >= _LEAST_JUDGED

    strengths, fits = np.zeros(2), np.full(known.shape, np.nan)
    for side, (points, _) in enumerate(spaces):
        judged = np.flatnonzero(known.all(axis=0) if comparable else known[side])[:_JUDGED]
        if len(judged) >= _LEAST_JUDGED:
            ends = points[heads[judged]], points[tails[judged]]
            strengths[side] = max(coherence(*ends), 0) * max(pairing(*ends)[0], 0)
            fits[side, known[side]] = _fits(points[heads], points[tails], judged)[known[side]]
    held = listed.any(axis=1) | (
        comparable & (strengths >= min(_HOLDS * strengths.max(), _SURELY_HOLDS))
    )
    kept = listed | (held[:, None] & (fits >= _KEEPS * fits[::-1]))
    order = best_first(np.nan_to_num(fits).max(axis=0)).tolist()
    return Compared([pairs[n] for n in order], strengths, held, fits[:, order], kept[:, order])


def _fits(heads: Floats, tails: Floats, judged: np.ndarray) -> Floats:
    """How parallel each pair is to the others, times how close its words are once centred."""
    offsets = unit(tails - heads)
    others = np.tile(offsets[judged].sum(axis=0), (len(offsets), 1))
    others[judged] -= offsets[judged]
    close = row_dots(*(unit(ends - ends[judged].mean(axis=0)) for ends in (heads, tails)))
    fits: Floats = np.maximum(row_dots(offsets, unit(others)), 0) * np.maximum(close, 0)
    return fits
