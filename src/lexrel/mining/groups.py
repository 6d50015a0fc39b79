"""Grows modes into groups of parallel pairs, and joins the groups of one relation."""

from dataclasses import dataclass

import numpy as np

from lexrel.arrays import Floats, Ints, best_first
from lexrel.mining.space import Space
from lexrel.offsets.edges import Edges, inverse_lengths
from lexrel.offsets.modes import CLOSENESS_BONUS, disjoint, mean_direction
from lexrel.parallel import blocks, in_parallel

CORE = 12
"""How many pairs make a mode."""
_SAMPLE = 200
_SHARE_OF_BEST = 0.6
"""A member's offset is at least this parallel, next to the group's best."""


@dataclass(frozen=True)
class Group:
    direction: Floats
    projections: Floats
    """Every word's product with the direction."""
    heads: Ints
    tails: Ints
    strength: float
    weight: float
    """Its say in the direction of a group that it joins."""

    def __len__(self) -> int:
        return len(self.heads)


def grow(space: Space, edges: Edges, directions: Floats, strengths: list[float]) -> list[Group]:
    """Widen each mode from its core, which is often about one topic, to all that is parallel."""

    def grow_batch(part: slice) -> list[Group]:
        batch = directions[part]
        for _ in range(2):
            members = [_parallel_pairs(edges, row) for row in batch @ space.points.T]
            batch = np.array([mean_direction(space.points, *spread(*pairs)) for pairs in members])
        grown = zip(batch, batch @ space.points.T, members, strengths[part], strict=True)
        return [
            Group(direction, projections, heads, tails, strength, strength**2 * len(heads) ** 0.5)
            for direction, projections, (heads, tails), strength in grown
        ]

    batches = in_parallel(grow_batch, blocks(len(directions), 32))
    return [group for batch in batches for group in batch]


def spread(heads: Ints, tails: Ints) -> tuple[Ints, Ints]:
    """Enough pairs, from all ranks, to stand for a large group."""
    step = len(heads) // _SAMPLE + 1
    return heads[::step], tails[::step]


def absorb(space: Space, edges: Edges, groups: list[Group], new: Group) -> None:
    """Add a group to the list, joined with every group that is the same relation."""
    while groups:
        cosines = np.array([group.direction for group in groups]) @ new.direction
        nearest = best_first(np.abs(cosines), 4)
        same = next((i for i in nearest if _same_relation(space, groups[i], new, cosines[i])), None)
        if same is None:
            break
        new = _joined(edges, groups.pop(same), new, np.sign(cosines[same]))
    groups.append(new)


def _parallel_pairs(edges: Edges, projections: Floats) -> tuple[Ints, Ints]:
    heads, tails, cosines, parallel = edges.along(projections, 0.25)
    best = np.sort(parallel)[-CORE:]
    kept = np.flatnonzero(parallel > _SHARE_OF_BEST * best.sum() / CORE)
    kept = kept[best_first(parallel[kept] + CLOSENESS_BONUS * cosines[kept])]
    kept = kept[disjoint(heads[kept], tails[kept], len(projections))]
    return heads[kept], tails[kept]


def _same_relation(space: Space, one: Group, other: Group, cosine: float) -> bool:
    """Close directions are not enough: walk→walked is at about 60° to walk→walking.

    Those two give a word different partners, while plurals of people and plurals of things agree.
    """
    small, large = sorted((one, other), key=len)
    is_part = len(large) > 4 * len(small) and large.strength > small.strength
    if abs(cosine) < (0.25 if is_part else 0.5):
        return False
    projections = large.projections * np.sign(cosine)
    return abs(cosine) > 0.85 or _agreement(space, projections, small) >= 0.65


def _agreement(space: Space, projections: Floats, group: Group) -> float:
    """The share of a group's best pairs that another direction would also make."""

    def partners(words: Ints, sign: int) -> Ints:
        near, cosines = space.neighbours.indices[words], space.neighbours.cosines[words]
        parallel = sign * (projections[near] - projections[words, None]) * inverse_lengths(cosines)
        chosen: Ints = near[np.arange(len(words)), (parallel + CLOSENESS_BONUS * cosines).argmax(1)]
        return chosen

    heads, tails = group.heads[:30], group.tails[:30]
    return float(np.mean((partners(heads, 1) == tails) & (partners(tails, -1) == heads)))


def _joined(edges: Edges, one: Group, other: Group, sign: float) -> Group:
    shares = np.array([one.weight, sign * other.weight], np.float32)
    shares /= np.linalg.norm(shares @ [one.direction, other.direction])
    projections = shares @ [one.projections, other.projections]
    return Group(
        shares @ [one.direction, other.direction],
        projections,
        *_parallel_pairs(edges, projections),
        max(one.strength, other.strength),
        one.weight + other.weight,
    )
