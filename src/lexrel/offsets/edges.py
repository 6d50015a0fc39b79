"""Pairs of neighbouring words, and the cosines of their offsets to a direction."""

from dataclasses import dataclass

import numpy as np

from lexrel.arrays import Bools, Floats, Ints
from lexrel.native import kernel
from lexrel.offsets.neighbours import Neighbours

SAME_WORD = 0.999
"""Two rows with a higher cosine are copies, and their offset is rounding noise."""


@dataclass(frozen=True)
class Edges:
    """Unordered pairs of unit vectors."""

    first: Ints
    second: Ints
    cosines: Floats
    inverse_lengths: Floats

    def __len__(self) -> int:
        return len(self.first)

    def __getitem__(self, which: Bools) -> "Edges":
        return Edges(*(column[which] for column in vars(self).values()))

    def without(self, keys: Ints) -> Bools:
        """Which edges are not among these `pair_keys`."""
        return ~np.isin(pair_keys(self.first, self.second), keys)

    def along(self, projections: Floats, floor: float) -> tuple[Ints, Ints, Floats, Floats]:
        """The edges whose offset has a cosine above `floor` to a direction, turned its way.

        `projections` holds each word's dot product with the unit direction. Returns heads, tails,
        the cosines between the two words, and the offsets' cosines to the direction.
        """
        kept, signed = _along(projections, self.first, self.second, self.inverse_lengths, floor)
        first, second, forward = self.first[kept], self.second[kept], signed > 0
        heads, tails = np.where(forward, first, second), np.where(forward, second, first)
        return heads, tails, self.cosines[kept], np.abs(signed)


def pair_keys(first: Ints, second: Ints) -> Ints:
    """One number for each unordered pair."""
    keys: Ints = np.minimum(first, second).astype(np.int64) << 32 | np.maximum(first, second)
    return keys


def inverse_lengths(cosines: Floats) -> Floats:
    """1/‖b − a‖ for unit vectors with these cosines."""
    inverses: Floats = 1 / np.sqrt(2 - 2 * np.minimum(cosines, SAME_WORD))
    return inverses


def neighbour_edges(neighbours: Neighbours, count: int) -> Edges:
    """Each word with its `count` nearest neighbours, every pair once."""
    indices, cosines = neighbours.indices[:, :count], neighbours.cosines[:, :count]
    first = np.broadcast_to(np.arange(len(indices), dtype=np.int32)[:, None], indices.shape)
    kept = ~_listed_earlier(np.ascontiguousarray(indices)) & (cosines < SAME_WORD)
    return Edges(first[kept], indices[kept], cosines[kept], inverse_lengths(cosines[kept]))


@kernel
def _listed_earlier(indices: Ints) -> Bools:
    listed = np.zeros(indices.shape, np.bool_)
    for word in range(len(indices)):
        for rank, other in enumerate(indices[word]):
            if other < word:
                for back in indices[other]:
                    listed[word, rank] |= back == word
    return listed


@kernel
def _along(
    projections: Floats, first: Ints, second: Ints, scales: Floats, floor: float
) -> tuple[Ints, Floats]:
    kept, signed, count = (
        np.empty(len(first), np.int64),
        np.empty(len(first), np.float32),
        np.uint64(0),
    )
    for edge in range(len(first)):
        kept[count] = edge
        start, end = projections[np.uint32(first[edge])], projections[np.uint32(second[edge])]
        signed[count] = cosine = (end - start) * scales[edge]
        count += np.uint64(abs(cosine) > floor)
    return kept[:count], signed[:count]
