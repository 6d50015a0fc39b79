"""Mean shift on the sphere of offsets: directions climb to where many edges are parallel."""

from dataclasses import dataclass

import numpy as np

from lexrel.arrays import Floats, Ints, unit
from lexrel.native import kernel
from lexrel.offsets.edges import Edges
from lexrel.offsets.neighbours import keep_best
from lexrel.parallel import blocks, in_parallel

CLOSENESS_BONUS = 0.3
"""Of two equally parallel edges, the one whose words are closer is likelier a true pair."""
_SAME_DIRECTION = 0.85
_SHORTLIST = 6
_BATCH = 64


@dataclass(frozen=True)
class Mode:
    direction: Floats
    heads: Ints
    tails: Ints


def climb(points: Floats, edges: Edges, directions: Floats, size: int, steps: int) -> list[Mode]:
    """Move each direction to the mean of its `size` best edges that share no word.

    Directions that meet are kept once.
    """

    def step(batch: Floats) -> list[Mode]:
        scores = np.full((len(batch), _SHORTLIST * size), -np.inf, np.float32)
        best = np.zeros(scores.shape, np.int32)
        projections = points @ batch.T
        sides = edges.first, edges.second, edges.inverse_lengths, edges.cosines
        _best_edges(projections, *sides, scores, best)
        modes = []
        for column, order in enumerate(np.argsort(-scores, axis=1)[:, : len(edges)]):
            first, second = edges.first[best[column, order]], edges.second[best[column, order]]
            kept = disjoint(first, second, len(points))[:size]
            first, second = first[kept], second[kept]
            forward = projections[second, column] > projections[first, column]
            heads, tails = np.where(forward, first, second), np.where(forward, second, first)
            modes.append(Mode(mean_direction(points, heads, tails), heads, tails))
        return modes

    modes: list[Mode] = []
    for _ in range(steps if len(edges) and len(directions) else 0):
        batches = [directions[part] for part in blocks(len(directions), _BATCH)]
        modes = [mode for found in in_parallel(step, batches) for mode in found]
        directions = np.array([mode.direction for mode in modes])
        kept = distinct(directions, _SAME_DIRECTION)
        modes, directions = [modes[index] for index in kept], directions[kept]
    return modes


def mean_direction(points: Floats, heads: Ints, tails: Ints) -> Floats:
    return unit(unit(points[tails] - points[heads]).sum(axis=0))


def distinct(directions: Floats, limit: float) -> Ints:
    """The directions that are no closer than `limit`, either way round, to an earlier kept one."""
    kept = np.zeros(0, np.int64)
    for part in blocks(len(directions), 256):
        nearest = np.abs(directions[part] @ directions[kept].T).max(axis=1, initial=0)
        fresh = part.start + np.flatnonzero(nearest < limit)
        clashes = np.triu(np.abs(directions[fresh] @ directions[fresh].T) >= limit, 1)
        alive = np.ones(len(fresh), bool)
        for index in np.flatnonzero(clashes.any(axis=1)):
            if alive[index]:
                alive &= ~clashes[index]
        kept = np.concatenate([kept, fresh[alive]])
    return kept


@kernel
def disjoint(first: Ints, second: Ints, word_count: int) -> Ints:
    """The pairs that share no word with an earlier kept pair."""
    used = np.zeros(word_count, np.bool_)
    kept, count = np.empty(len(first), np.int64), 0
    for index in range(len(first)):
        if not (used[first[index]] or used[second[index]]):
            used[first[index]] = used[second[index]] = True
            kept[count] = index
            count += 1
    return kept[:count]


@kernel
def _best_edges(
    projections: Floats,
    first: Ints,
    second: Ints,
    scales: Floats,
    cosines: Floats,
    scores: Floats,
    best: Ints,
) -> None:
    floors = scores[:, 0].copy()
    for edge in range(len(first)):
        start, end = projections[first[edge]], projections[second[edge]]
        scale, bonus = scales[edge], np.float32(CLOSENESS_BONUS) * cosines[edge]
        hits = np.int32(0)
        for column in range(len(floors)):
            hits |= np.int32(abs(end[column] - start[column]) * scale + bonus > floors[column])
        for column in range(len(floors) if hits else 0):
            score = abs(end[column] - start[column]) * scale + bonus
            if score > floors[column]:
                keep_best(scores[column], best[column], score, np.int32(edge))
                floors[column] = scores[column, 0]
