"""The open-world search of Jadhav et al.: plain cosine to the mean unit offset."""

import numpy as np

from lexrel.arrays import Floats, Ints, best_first, unit
from lexrel.mining.pool import Pool
from lexrel.offsets.search import nearest_offsets


class OffsetRelation:
    """One relation as a direction among the source's own vectors, scaled to unit length."""

    cone: tuple[Ints, Ints, Floats]
    """Heads, tails and cosines of the best of all pairs, examples included, once searched."""

    def __init__(self, pool: Pool, examples: Ints, counter: Ints) -> None:
        self._pool, self.examples, self.counter = pool, examples, counter
        self.direction = unit(self._offsets(*examples.T).sum(axis=0))

    def best(self, top: int) -> tuple[Ints, Ints, Floats]:
        heads, tails, cosines = self.cone
        given = self._pool.among(heads, tails, np.vstack([self.examples, self.counter]))
        new = np.flatnonzero(~given)[:top]
        return heads[new], tails[new], cosines[new]

    def tails_for(self, head: int, top: int) -> tuple[Ints, Floats]:
        pool, rows = self._pool, self._pool.unit_rows
        tails = np.flatnonzero(pool.variants[: len(pool.vectors)] != pool.variants[head])
        tails = tails[~pool.among(np.array([head]), tails, self.counter)]
        along, cosines = np.stack([self.direction, rows[head]], dtype=np.float32) @ rows.T
        lengths = np.sqrt(np.maximum(2 - 2 * cosines[tails], 1e-6))
        tails = tails[best_first((along[tails] - along[head]) / lengths, top)]
        return tails, self.rate(np.full(len(tails), head), tails)

    def rate(self, heads: Ints, tails: Ints) -> Floats:
        return self._offsets(heads, tails) @ self.direction

    def narrow_to_cluster(self) -> dict[str, float]:
        """Keep only the cone's cluster with most examples, and describe it."""
        from lexrel.mining.hypercone import richest_cluster

        heads, tails, cosines = self.cone
        is_known = self._pool.among(heads, tails, self.examples)
        found = richest_cluster(self._offsets(heads, tails).astype(np.float32), is_known)
        self.cone = heads[found.members], tails[found.members], cosines[found.members]
        return {
            "clusters": found.clusters,
            "size": int(found.members.sum()),
            "known": found.known,
            "recall": found.known / len(self.examples),
        }

    def _offsets(self, heads: Ints, tails: Ints) -> Floats:
        rows = self._pool.unit_rows
        return unit(rows[tails].astype(np.float64) - rows[heads])


def search_cones(pool: Pool, relations: list[OffsetRelation], count: int, named: Ints) -> None:
    """Find every relation's cone in one pass, over the searched words and the `named` ones."""
    words = np.flatnonzero(pool.searched_and(named))
    directions = np.array([relation.direction for relation in relations])
    cones = nearest_offsets(pool.unit_rows[words], directions, count)
    for relation, (heads, tails, cosines) in zip(relations, cones, strict=True):
        relation.cone = words[heads], words[tails], cosines
