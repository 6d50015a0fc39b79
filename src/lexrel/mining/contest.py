"""Scores pairs by their fit and by how clearly they beat the rivals for their two words.

A near-synonym of the right tail fits almost as well as the right one, and a typical tail fits
every head a little. Both lose here, since each word's pairs share one unit of belief.
"""

from dataclasses import dataclass

import numpy as np

from lexrel.arrays import Floats, Ints, best_first, first_occurrences
from lexrel.native import kernel

TEMPERATURE = 0.06
_LEAST_TOP = 0.8
_NEGLIGIBLE = 12 * TEMPERATURE


@dataclass(frozen=True)
class Candidates:
    heads: Ints
    tails: Ints
    cosines: Floats
    fits: Floats

    def __getitem__(self, which: object) -> "Candidates":
        return Candidates(*(column[which] for column in vars(self).values()))

    def __add__(self, other: "Candidates") -> "Candidates":
        columns = zip(vars(self).values(), vars(other).values(), strict=True)
        return Candidates(*map(np.concatenate, columns))


@dataclass(frozen=True)
class Contest:
    crowding: Floats
    """Each word's mean cosine to its nearest neighbours."""
    head_rigour: float = 1
    """From 1 where a head has one right tail, down to 0 where it has many."""
    tail_rigour: float = 1

    @property
    def is_loose(self) -> bool:
        return max(self.head_rigour, self.tail_rigour) < 0.5

    def among(self, pairs: Candidates) -> Floats:
        """Each candidate's confidence, with the other candidates as its rivals."""
        head_totals = soft_maxima(pairs.heads, pairs.fits, len(self.crowding))[pairs.heads]
        tail_totals = soft_maxima(pairs.tails, pairs.fits, len(self.crowding))[pairs.tails]
        return self.against(pairs, head_totals, tail_totals)

    def against(self, pairs: Candidates, head_totals: Floats, tail_totals: Floats) -> Floats:
        """The totals are the soft maximum of the fits of all pairs with the same head, or tail.

        Closeness mostly settles who wins a word, and says less about whether the relation holds,
        so part of it is taken out again. So is crowding, which makes any pair of a head look close.
        """
        head_loss = 2.5 * self.head_rigour * (head_totals - pairs.fits)
        tail_loss = 1.75 * self.tail_rigour * (tail_totals - pairs.fits)
        closeness = self.head_rigour * (0.75 * pairs.cosines + self.crowding[pairs.heads])
        confidences: Floats = pairs.fits - head_loss - tail_loss - closeness
        return confidences


def winners(words: Ints, values: Floats) -> Ints:
    """The best-scored candidate of each word, best first."""
    best = np.full(words.max(initial=0) + 1, -np.inf, values.dtype)
    np.maximum.at(best, words, values)
    tied = np.flatnonzero(values == best[words])
    won = tied[first_occurrences(words[tied])]
    return won[best_first(values[won])]


def run_out(ranked: Floats) -> tuple[float, float]:
    """The confidence at which a relation's pairs, given best first, give way to chance matches.

    The cut is a share of the best pairs' confidence. The share falls as the relation grows, since
    a weak pair is likelier to belong to a large relation than to a small one. Returns the cut and
    the best pairs' confidence.
    """
    top = max(float(ranked[:5].mean()) if len(ranked) else 0, _LEAST_TOP)
    cuts = top * (0.8 - 0.075 * np.log(np.maximum(np.arange(len(ranked) + 1), 30)))
    return float(cuts[np.argmax(np.append(ranked, -np.inf) < cuts)]), top


def scores(confidences: Floats, cut: float, top: float) -> Floats:
    """Confidence on a scale from 0 to 1, where 0.5 is the cut."""
    return 0.5 + 0.5 * np.tanh(2 * (confidences.astype(np.float64) - cut) / top)


@kernel
def soft_maxima(groups: Ints, fits: Floats, group_count: int) -> Floats:
    """For each group, T·log Σ exp(fit / T)."""
    peaks = np.full(group_count, -np.inf, np.float32)
    for index, group in enumerate(groups):
        peaks[group] = max(peaks[group], fits[index])
    sums = np.zeros(group_count, np.float32)
    for index, group in enumerate(groups):
        gap = peaks[group] - fits[index]
        if gap < _NEGLIGIBLE:
            sums[group] += np.exp(np.float32(-gap / TEMPERATURE))
    for group in range(group_count):
        if sums[group] > 1:
            peaks[group] += TEMPERATURE * np.log(sums[group])
    return peaks


def soft_maximum(fits: Floats) -> Floats:
    """The same for each row of a matrix."""
    rows, columns = np.nonzero(fits > fits.max(axis=1, keepdims=True) - _NEGLIGIBLE)
    return soft_maxima(rows, fits[rows, columns], len(fits))
