"""Finds relations with no examples. Nothing here reads spelling."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from lexrel.arrays import Bools, Floats, Ints, best_first
from lexrel.mining.contest import Candidates, Contest, run_out, scores, winners
from lexrel.mining.groups import CORE, Group, absorb, grow, spread
from lexrel.mining.relation import Examples, learn
from lexrel.mining.significance import Significance, significance_in
from lexrel.mining.space import Space
from lexrel.offsets.edges import Edges, neighbour_edges, pair_keys
from lexrel.offsets.modes import climb, distinct
from lexrel.offsets.parallelograms import find_parallelograms
from lexrel.parallel import blocks, in_parallel
from lexrel.progress import bar

LEAST_PAIRS = 10
_ROUNDS = 3
_POOL = 4000
_STARTS = 320
_STEPS = 3
_PART = 3
"""A relation may be a part of another that is this many times larger."""
_WEAK_CLOSENESS, _WEAK_RARITY = 0.5, 0.1
"""Where offsets are noisy, the words' cosine and their frequencies have more say."""
LEADING = 20
"""A relation is judged, and compared with others, by this many of its best pairs."""


@dataclass(frozen=True)
class Found:
    """One relation, with its pairs best first."""

    direction: Floats
    strength: float
    heads: Ints
    tails: Ints
    confidences: Floats
    parallel: Floats
    """The cosine of each pair's offset to the direction."""

    def __len__(self) -> int:
        return len(self.heads)

    @cached_property
    def keys(self) -> Ints:
        return pair_keys(self.heads, self.tails)

    @property
    def scores(self) -> Floats:
        return scores(self.confidences, *run_out(self.confidences))

    def only(self, kept: Bools) -> "Found":
        pairs = self.heads[kept], self.tails[kept], self.confidences[kept], self.parallel[kept]
        return Found(self.direction, self.strength, *pairs)

    def trimmed(self) -> "Found":
        """Without the pairs past the point where the relation runs out."""
        return self.only(self.confidences >= run_out(self.confidences)[0])


def discover_relations(space: Space, seed: int, weak: bool = False) -> list[Found]:
    """The relations that beat chance, strongest first, each from its earlier words to its later."""
    edges = neighbour_edges(space.neighbours, 12)
    if len(space.points) < 2 * LEAST_PAIRS or len(edges) < LEAST_PAIRS:
        return []
    significance = significance_in(space, edges, CORE, seed, weak)
    groups = _find_groups(space, edges, significance)
    found = []
    for relation in filled(space, [(group.heads, group.tails) for group in groups]):
        strength = significance.strength(relation.heads[:LEADING], relation.tails[:LEADING])
        if strength and len(relation) >= LEAST_PAIRS:
            found.append(replace(relation, strength=strength))
    found = _without_repeats([r for r in shared_out(found) if len(r) >= LEAST_PAIRS])
    if weak:  # a core is a poor guide there, so a relation is learned again from all its pairs
        again = filled(space, [(relation.heads, relation.tails) for relation in found], weak)
        found = [
            replace(new, strength=old.strength) if len(new) >= LEAST_PAIRS else old
            for old, new in zip(found, again, strict=True)
        ]
    return [_earlier_word_first(relation) for relation in sorted(found, key=lambda r: -r.strength)]


def _find_groups(space: Space, edges: Edges, significance: Significance) -> list[Group]:
    """Each round starts from the best parallelograms among the edges that are still unexplained."""
    points = space.points
    shapes = find_parallelograms(points, space.neighbours, neighbour_edges(space.neighbours, 6))
    untried, unexplained = np.ones(len(shapes.edges), bool), edges
    groups: list[Group] = []
    with bar("Searching for relations", _ROUNDS) as progress:
        for _ in range(_ROUNDS):
            pool = np.flatnonzero(untried)
            pool = pool[best_first(shapes.support[pool], _POOL)]
            directions = shapes.directions(points, pool)
            starts = directions[distinct(directions, 0.45)[:_STARTS]]
            untried[pool[np.abs(directions @ starts.T).max(axis=1, initial=0) > 0.7]] = False

            modes = climb(points, unexplained, starts, CORE, _STEPS)
            strengths = np.array([significance.strength(mode.heads, mode.tails) for mode in modes])
            order = best_first(strengths)[: np.count_nonzero(strengths)]
            peaks = np.array([modes[index].direction for index in order])
            for group in grow(space, edges, peaks, strengths[order].tolist()):
                if len(group) >= LEAST_PAIRS:
                    absorb(space, edges, groups, group)
            if not groups:
                break
            explained = np.concatenate([pair_keys(group.heads, group.tails) for group in groups])
            unexplained = edges[edges.without(explained)]
            untried &= shapes.edges.without(explained)
            progress.update()
    return [group for group in groups if len(group)]


def filled(space: Space, groups: list[tuple[Ints, Ints]], weak: bool = False) -> list[Found]:
    """For each group of heads and tails, the pairs that win both their words until it runs out."""
    batches = in_parallel(lambda part: _fill(space, groups[part], weak), blocks(len(groups), 8))
    return [relation for batch in batches for relation in batch]


def _fill(space: Space, groups: list[tuple[Ints, Ints]], weak: bool) -> list[Found]:
    points = space.points
    samples = (spread(*group) for group in groups)
    relations = [learn(Examples.plain(points[heads], points[tails])) for heads, tails in samples]
    axes = np.concatenate([relation.axes for relation in relations])
    found = []
    projections = np.split(axes @ points.T, len(groups))
    for group, relation, products in zip(groups, relations, projections, strict=True):
        heads, tails, cosines, parallel = space.edges.along(products[0], 0.12)
        fits = relation.fit(products.take(heads, 1), products.take(tails, 1), cosines)
        if weak:
            gaps = _rarity_gaps(heads, tails) - np.median(_rarity_gaps(*group))
            fits += _WEAK_CLOSENESS * (cosines - relation.closeness) - _WEAK_RARITY * np.abs(gaps)
        confidences = Contest(space.crowding).among(Candidates(heads, tails, cosines, fits))
        won = winners(heads, confidences)
        won = won[np.isin(won, winners(tails, confidences))]
        pairs = heads[won], tails[won], confidences[won], parallel[won]
        found.append(Found(relation.axes[0], 0, *pairs).trimmed())
    return found


def _rarity_gaps(heads: Ints, tails: Ints) -> Floats:
    """Within a relation, a tail is rarer than its head by about the same factor."""
    gaps: Floats = np.log((tails + 100) / (heads + 100))
    return gaps


def _without_repeats(found: list[Found]) -> list[Found]:
    """Drop a relation whose best pairs belong to a stronger twin or to a far larger relation."""

    def repeats(relation: Found, other: Found) -> bool:
        cosine = abs(relation.direction @ other.direction)
        size, strength = len(other) / len(relation), other.strength / relation.strength
        is_twin = cosine > 0.7 and ((size > 0.5 and strength > 1) or (size > 2 and strength > 0.6))
        is_part = cosine > 0.35 and size > _PART and strength > 0.8
        if not (is_twin or is_part):
            return False
        return bool(np.isin(relation.keys[:LEADING], other.keys).mean() >= 0.6)

    kept = sorted(found, key=lambda relation: relation.strength)
    for relation in list(kept):
        if any(repeats(relation, other) for other in kept):
            kept = [other for other in kept if other is not relation]
    return kept


def shared_out(found: list[Found]) -> list[Found]:
    """Take from each relation the pairs that are clearly more parallel to another, and cut again.

    A far smaller relation takes nothing, since it may be only a part of the larger one.
    One that loses half of its best pairs loses all.
    """
    keys = np.unique(np.concatenate([np.zeros(0, np.int64), *(r.keys for r in found)]))
    best = np.zeros(len(keys), np.float32)
    rivals = sorted(found, key=len)
    shared = list(found)
    for index in sorted(range(len(found)), key=lambda index: -len(found[index])):
        relation = found[index]
        while rivals and _PART * len(rivals[-1]) > len(relation):
            rival = rivals.pop()
            np.maximum.at(best, np.searchsorted(keys, rival.keys), rival.parallel)
        own = 1.2 * relation.parallel >= best[np.searchsorted(keys, relation.keys)]
        keeps_its_best = 2 * own[:LEADING].sum() > len(own[:LEADING])
        shared[index] = relation.only(own & keeps_its_best).trimmed()
    return shared


def _earlier_word_first(relation: Found) -> Found:
    """Sources list frequent words first, and the frequent word is mostly the plain one."""
    if np.mean(relation.heads < relation.tails) >= 0.5:
        return relation
    return replace(
        relation, heads=relation.tails, tails=relation.heads, direction=-relation.direction
    )
