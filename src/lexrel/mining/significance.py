"""Whether some pairs are more of a relation than chance would give."""

from dataclasses import dataclass
from statistics import median

import numpy as np

from lexrel.arrays import Floats, Ints, unit
from lexrel.mining.space import Space
from lexrel.offsets.edges import Edges
from lexrel.offsets.modes import climb

_TRIALS = 64
_STEPS = 5
_SAMPLE = 8000
_CLEARANCE = 0.15
"""How far, on the way from chance to perfectly parallel, a relation must get."""
_WEAK_CLEARANCE = 0.1
_LEAST_LEAD = 1.1


@dataclass(frozen=True)
class Significance:
    points: Floats
    least_coherence: float

    def strength(self, heads: Ints, tails: Ints) -> float:
        """How parallel the offsets are times how well the words are paired, or 0 for chance."""
        if len(heads) < 3:
            return 0
        head_rows, tail_rows = self.points[heads], self.points[tails]
        parallel = coherence(head_rows, tail_rows)
        if parallel <= self.least_coherence:
            return 0
        paired, lead = pairing(head_rows, tail_rows)
        return parallel * paired if lead > _LEAST_LEAD else 0


def coherence(heads: Floats, tails: Floats) -> float:
    """The mean cosine between the offsets of different pairs (Fournier et al. 2020)."""
    count, total = len(heads), unit(tails - heads).sum(axis=0)
    return float(total @ total - count) / max(count * (count - 1), 1)


def pairing(heads: Floats, tails: Floats) -> tuple[float, float]:
    """How much it matters which head has which tail, once each side is centred.

    Returns the mean cosine of the pairs, and their lead over the best other pairing of their words
    in standard deviations of the other pairings. Two clouds paired at random have no lead.
    """
    cosines = unit(heads - heads.mean(axis=0)) @ unit(tails - tails.mean(axis=0)).T
    own = cosines.diagonal().copy()
    spread = cosines[~np.eye(len(own), dtype=bool)].std()
    np.fill_diagonal(cosines, -1)
    lead = own - np.maximum(cosines.max(axis=0), cosines.max(axis=1))
    return float(own.mean()), float(lead.mean() / max(spread, 1e-6))


def significance_in(space: Space, edges: Edges, size: int, seed: int, weak: bool) -> Significance:
    """Run the search on noise, to see how parallel `size` of these many edges get by chance.

    The edges are kept. The words become Gaussian, with the spectrum of the offsets between far
    neighbours, which are seldom related. In `weak` vectors true relations are less parallel, and
    a few knots of rare words would set the highest trial, so the bar is lower.
    """
    random = np.random.default_rng(seed)
    points = space.points
    sample = slice(None, None, len(points) // _SAMPLE + 1)
    offsets = unit(points[space.neighbours.indices[sample, -1]] - points[sample])
    noise = random.standard_normal(points.shape, np.float32)
    noise *= np.sqrt(np.maximum(np.linalg.eigvalsh(offsets.T @ offsets), 0))
    noise = unit(noise)
    flat = np.zeros(len(edges), np.float32)
    starts = random.integers(len(edges), size=_TRIALS)
    directions = unit(noise[edges.second[starts]] - noise[edges.first[starts]])
    modes = climb(noise, Edges(edges.first, edges.second, flat, flat + 1), directions, size, _STEPS)
    trials = [coherence(noise[mode.heads], noise[mode.tails]) for mode in modes]
    chance, clearance = (median(trials), _WEAK_CLEARANCE) if weak else (max(trials), _CLEARANCE)
    return Significance(points, chance + clearance * (1 - chance))
