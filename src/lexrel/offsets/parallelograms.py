"""Finds the edges that sit in parallelograms, a : b :: x : y, with their neighbours."""

from dataclasses import dataclass

import numpy as np

from lexrel.arrays import Floats, Ints, unit
from lexrel.native import kernel
from lexrel.offsets.edges import Edges
from lexrel.offsets.neighbours import Neighbours
from lexrel.parallel import blocks, in_parallel

_MATES = 3
_PARTNERS = 6


@dataclass(frozen=True)
class Parallelograms:
    edges: Edges
    support: Floats
    """For each edge, how true its best parallelograms are, from 0 to 1."""
    mates: Ints
    """edges × mates × 2: the opposite sides of those. A missing one joins word 0 to itself."""

    def directions(self, points: Floats, which: Ints) -> Floats:
        """The mean direction of each chosen edge and its mates."""
        total = unit(points[self.edges.second[which]] - points[self.edges.first[which]])
        for heads, tails in self.mates[which].transpose(1, 2, 0):
            total += unit(points[tails] - points[heads])
        return unit(total)


def find_parallelograms(points: Floats, neighbours: Neighbours, edges: Edges) -> Parallelograms:
    scores = np.zeros((len(edges), _MATES), np.float32)
    mates = np.zeros((len(edges), _MATES, 2), np.int32)

    def search(part: slice) -> None:
        sides = edges.first[part], edges.second[part], edges.cosines[part]
        _search(points, neighbours.indices, neighbours.cosines, *sides, scores[part], mates[part])

    for _ in in_parallel(search, blocks(len(edges), 8192)):
        pass
    return Parallelograms(edges, scores.mean(axis=1), mates)


@kernel
def _search(
    points: Floats,
    near: Ints,
    near_cosines: Floats,
    first: Ints,
    second: Ints,
    cosines: Floats,
    scores: Floats,
    mates: Ints,
) -> None:
    """Both pairs of opposite sides must be parallel: two clouds of words satisfy only one."""
    cosine_to_b = np.zeros(len(points), np.float32)
    for edge in range(len(first)):
        a, b, ab = first[edge], second[edge], cosines[edge]
        for rank in range(near.shape[1]):
            cosine_to_b[near[b, rank]] = near_cosines[b, rank]
        for rank in range(near.shape[1]):
            x, ax = near[a, rank], near_cosines[a, rank]
            best, best_y = 0.0, x
            for partner in range(min(_PARTNERS, near.shape[1])):
                y, xy = near[x, partner], near_cosines[x, partner]
                by = cosine_to_b[y]
                if x == b or y == a or by == 0:
                    continue
                diagonals = np.float32(0)
                for axis in range(points.shape[1]):
                    diagonals += (
                        points[a, axis] * points[y, axis] + points[b, axis] * points[x, axis]
                    )
                along = (ax + by - diagonals) / np.sqrt(max(4 * (1 - ab) * (1 - xy), 1e-6))
                across = (ab + xy - diagonals) / np.sqrt(max(4 * (1 - ax) * (1 - by), 1e-6))
                if min(along, across) > best:
                    best, best_y = min(along, across), y
            weakest = 0
            for mate in range(1, _MATES):
                if scores[edge, mate] < scores[edge, weakest]:
                    weakest = mate
            if best > scores[edge, weakest]:
                scores[edge, weakest] = best
                mates[edge, weakest, 0], mates[edge, weakest, 1] = x, best_y
        for rank in range(near.shape[1]):
            cosine_to_b[near[b, rank]] = 0
