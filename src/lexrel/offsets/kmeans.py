"""k-means over the unit offsets of all ordered pairs, which are never built.

With P = VCᵀ, pair (a, b) scores (P_b − P_a)/‖b − a‖ − ‖C‖²/2 for each centre. Adding ±1/‖b − a‖
into a clusters × words matrix W makes WV the clusters' sums. A pair costs k operations, not k·d.
"""

from dataclasses import dataclass

import numpy as np

from lexrel.arrays import Bools, Floats, Ints, best_first, row_dots, unit
from lexrel.native import kernel
from lexrel.offsets.neighbours import keep_best
from lexrel.parallel import blocks, in_parallel

_STRIP = 128
_RUN = 512
"""Columns at a time, few enough to stay in the first cache."""
_KEPT_BYTES = 1 << 28
"""Inverse lengths stay in memory up to this size, and are otherwise computed again in each step."""
_COPY = 1e-5
"""Below this squared distance two words count as one, and their pair is left out."""


@dataclass(frozen=True)
class Step:
    sums: Floats
    sizes: Ints
    objective: float
    """The mean squared distance from a unit offset to its nearest centre."""
    best_pairs: Ints
    """clusters × top: head · words + tail for the pairs nearest each centre, or -1."""
    best_cosines: Floats

    def means(self, centres: Floats) -> Floats:
        """The next centres. One that got no pair stays where it is."""
        sizes = self.sizes[:, None]
        return np.where(sizes > 0, self.sums / np.maximum(sizes, 1), centres)


class AllOffsets:
    """The ordered pairs of unit `words`; of those, only the ones that `allowed` marks, if given."""

    def __init__(self, words: Floats, allowed: Bools | None = None) -> None:
        self.words, self.allowed = words, allowed
        self._strips = blocks(len(words), _STRIP)
        keep = 2 * len(words) ** 2 <= _KEPT_BYTES
        self._kept = list(in_parallel(self._inverse_lengths, self._strips)) if keep else None
        if allowed is not None:
            self._allowed_before = np.cumsum(allowed.sum(axis=1))

    def __len__(self) -> int:
        return len(self.words) ** 2 if self.allowed is None else int(self._allowed_before[-1])

    def sample(self, count: int, random: np.random.Generator) -> tuple[Ints, Ints]:
        """Up to `count` of the pairs at random, each at most once."""
        size, total = len(self.words), len(self)
        picks = np.sort(random.choice(total, min(count, total), replace=False, shuffle=False))
        if self.allowed is None:
            heads, tails = np.divmod(picks, size)
        else:
            heads, tails = np.searchsorted(self._allowed_before, picks, "right"), picks.copy()
            for head, start, many in zip(*np.unique(heads, True, False, True), strict=True):
                row, part = np.flatnonzero(self.allowed[head]), slice(start, start + many)
                tails[part] = row[picks[part] - self._allowed_before[head]]
        kept = self.holds(heads, tails)
        return heads[kept], tails[kept]

    def holds(self, heads: Ints, tails: Ints) -> Bools:
        apart: Bools = 2 - 2 * row_dots(self.words[heads], self.words[tails]) > _COPY
        return apart if self.allowed is None else apart & self.allowed[heads, tails]

    def offsets(self, heads: Ints, tails: Ints) -> Floats:
        return unit(self.words[tails] - self.words[heads])

    def step(self, centres: Floats, top: int = 0, share: tuple[int, int] = (0, 1)) -> Step:
        """Assign every pair to its nearest centre, or only share i of n even shares of them."""
        centres = centres.astype(np.float32)
        projections, halves = centres @ self.words.T, row_dots(centres, centres) / 2

        def assign(index: int) -> Step:
            rows = self._strips[index]
            scales = self._kept[index] if self._kept else self._inverse_lengths(rows)
            masks = np.ones((2, 0, 0), bool)
            if self.allowed is not None:
                later = slice(rows.start, None)
                masks = np.array(
                    [self.allowed[rows, later], self.allowed[later, rows].T], order="C"
                )
            weights = np.zeros((len(centres), scales.shape[1]), np.float32)
            sizes = np.zeros(len(centres), np.int64)
            best, ids = np.full((len(centres), top), -np.inf), np.full((len(centres), top), -1)
            total = _assign(
                scales, masks, share, rows.start, projections, halves, weights, sizes, best, ids
            )
            return Step(weights @ self.words[rows.start :], sizes, total, ids, best)

        sums, sizes, total = np.zeros(centres.shape), np.zeros(len(centres), np.int64), 0.0
        best, ids = np.zeros((len(centres), 0)), np.zeros((len(centres), 0), np.int64)
        for part in in_parallel(assign, range(len(self._strips))):
            sums, sizes, total = sums + part.sums, sizes + part.sizes, total + part.objective
            if top:
                best, ids = np.hstack([best, part.best_cosines]), np.hstack([ids, part.best_pairs])
                order = np.array([best_first(row, top) for row in best])
                best, ids = np.take_along_axis(best, order, 1), np.take_along_axis(ids, order, 1)
        cosines = (best + halves[:, None]) / np.maximum(np.sqrt(2 * halves), 1e-9)[:, None]
        return Step(sums, sizes, 1 - 2 * total / max(sizes.sum(), 1), ids, cosines)

    def _inverse_lengths(self, rows: slice) -> Floats:
        squared = 2 - 2 * (self.words[rows] @ self.words[rows.start :].T)
        return np.where(squared > _COPY, 1 / np.sqrt(np.maximum(squared, _COPY)), 0)


@kernel
def _assign(
    scales: Floats,
    masks: Bools,
    share: tuple[int, int],
    first: int,
    projections: Floats,
    halves: Floats,
    weights: Floats,
    sizes: Ints,
    best: Floats,
    ids: Ints,
) -> float:
    """Pair this strip's rows with all later words, both ways round. Returns the total score."""
    word_count, total = projections.shape[1], 0.0
    scores, labels = np.empty((2, _RUN), np.float32), np.empty((2, _RUN), np.int32)
    for run in range(0, scales.shape[1], _RUN):
        for row in range(len(scales)):
            if (row + run // _RUN) % share[1] != share[0]:
                continue
            a, start = first + row, max(run, row + 1)
            scale = scales[row, start : run + _RUN]
            _nearest(projections, halves, a, first + start, scale, scores, labels)
            for way in range(2):
                sign = np.float32(1 - 2 * way)
                for index in range(len(scale)):
                    column, centre, score = start + index, labels[way, index], scores[way, index]
                    if scale[index] == 0 or (masks.size and not masks[way, row, column]):
                        continue
                    weights[centre, column] += sign * scale[index]
                    weights[centre, row] -= sign * scale[index]
                    sizes[centre] += 1
                    total += score
                    if best.size and score > best[centre, 0]:
                        b = first + column
                        pair = b * word_count + a if way else a * word_count + b
                        keep_best(best[centre], ids[centre], np.float64(score), pair)
    return total


@kernel
def _nearest(
    projections: Floats,
    halves: Floats,
    a: int,
    start: int,
    scales: Floats,
    scores: Floats,
    labels: Ints,
) -> None:
    """The best centre from word `a` to each word of a run, and back. Branch-free, to vectorise."""
    scores[:], labels[:] = -np.inf, 0
    forward, backward, forward_labels, backward_labels = scores[0], scores[1], labels[0], labels[1]
    for centre in range(len(halves)):
        own, others = projections[centre, a], projections[centre, start:]
        half, label = halves[centre], np.int32(centre)
        for b in range(len(scales)):
            along = (others[b] - own) * scales[b]
            ahead, behind, old_ahead, old_behind = (
                along - half,
                -along - half,
                forward[b],
                backward[b],
            )
            forward_labels[b] = max(
                forward_labels[b], np.int32(label & -np.int32(ahead > old_ahead))
            )
            backward_labels[b] = max(
                backward_labels[b], np.int32(label & -np.int32(behind > old_behind))
            )
            forward[b] = ahead if ahead > old_ahead else old_ahead
            backward[b] = behind if behind > old_behind else old_behind
