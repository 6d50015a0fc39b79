"""The open-world search of Jadhav et al.: plain cosine to the mean unit offset."""

import numpy as np

from lexrel.arrays import Floats, Ints, best_first, unit
from lexrel.mining.pool import Pool
from lexrel.offsets.search import nearest_offsets


class OffsetRelation:
    """One relation as a direction among the source's own vectors, scaled to unit length."""

    def __init__(self, pool: Pool, rows: Floats, examples: Ints, counter: Ints) -> None:
        self._pool, self._rows, self.examples, self._counter = pool, rows, examples, counter
        self.direction = unit(self._offsets(*examples.T).sum(axis=0))
        self.odd = np.zeros(len(examples), bool)
        self.cone: tuple[Ints, Ints, Floats]
        """The best of all pairs, examples included."""

    def best(self, top: int) -> tuple[Ints, Ints, Floats]:
        heads, tails, cosines = self.cone
        new = np.flatnonzero(
            ~self._pool.among(heads, tails, np.vstack([self.examples, self._counter]))
        )
        return heads[new[:top]], tails[new[:top]], cosines[new[:top]]

    def tails_for(self, head: int, top: int) -> tuple[Ints, Floats]:
        tails = np.flatnonzero(
            self._pool.variants[: len(self._pool.vectors)] != self._pool.variants[head]
        )
        heads = np.full(len(tails), head)
        tails = tails[~self._pool.among(heads, tails, self._counter)]
        along, cosines = (
            np.stack([self.direction, self._rows[head]], dtype=np.float32) @ self._rows.T
        )
        lengths = np.sqrt(np.maximum(2 - 2 * cosines[tails], 1e-6))
        tails = tails[best_first((along[tails] - along[head]) / lengths, top)]
        return tails, self.rate(heads[: len(tails)], tails)

    def rate(self, heads: Ints, tails: Ints) -> Floats:
        return self._offsets(heads, tails) @ self.direction

    def _offsets(self, heads: Ints, tails: Ints) -> Floats:
        return unit(self._rows[tails].astype(np.float64) - self._rows[heads])


def offset_relations(
    pool: Pool, lessons: list[tuple[Ints, Ints]], top: int | None
) -> list[OffsetRelation]:
    """A relation for each set of examples and counter-examples, all searched in one pass."""
    rows = unit(np.vstack([pool.vectors.matrix, pool.extra]))
    relations = [OffsetRelation(pool, rows, *lesson) for lesson in lessons]
    if top:
        count = top + max(len(examples) + len(counter) for examples, counter in lessons)
        directions = np.array([relation.direction for relation in relations])
        cones = nearest_offsets(rows[: len(pool.vectors)], directions, count)
        for relation, cone in zip(relations, cones, strict=True):
            relation.cone = cone
    return relations
