"""The searched words, whitened, with their neighbour graph."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from weakref import WeakKeyDictionary

import numpy as np

from lexrel import cache
from lexrel.arrays import Floats
from lexrel.offsets.edges import Edges, neighbour_edges
from lexrel.offsets.neighbours import Neighbours, nearest_neighbours
from lexrel.offsets.whitening import STRENGTH, Whitening, fit_whitening
from lexrel.vectors.vectors import Vectors

NEIGHBOURS = 24
EXACT_WORDS = 80_000
"""Past this many words an index is quicker than the exact search."""
_CROWD = 10
_ARRAYS = ("points", "mean", "whitening", "indices", "cosines")
_spaces: WeakKeyDictionary[Vectors, "Space"] = WeakKeyDictionary()


@dataclass(frozen=True)
class Space:
    points: Floats
    """One unit row for each searched word."""
    whiten: Whitening
    neighbours: Neighbours

    @cached_property
    def edges(self) -> Edges:
        return neighbour_edges(self.neighbours, NEIGHBOURS)

    @cached_property
    def crowding(self) -> Floats:
        """Each word's mean cosine to its nearest neighbours."""
        means: Floats = self.neighbours.cosines[:, :_CROWD].mean(axis=1)
        return means


def space_of(vectors: Vectors) -> Space:
    """Built once for each object, and cached on disk unless the vectors live only in memory."""
    if vectors not in _spaces:
        in_memory = vectors.table.stamp is None
        _spaces[vectors] = build_space(vectors.matrix) if in_memory else _cached_space(vectors)
    return _spaces[vectors]


def build_space(matrix: Floats) -> Space:
    whiten = fit_whitening(matrix)
    points = whiten(matrix)
    if len(points) <= EXACT_WORDS:
        return Space(points, whiten, nearest_neighbours(points, NEIGHBOURS))
    from lexrel.offsets.approximate import approximate_neighbours

    return Space(points, whiten, approximate_neighbours(points, NEIGHBOURS))


def _cached_space(vectors: Vectors) -> Space:
    def write(folder: Path) -> None:
        space = build_space(vectors.matrix)
        whiten, graph = space.whiten, space.neighbours
        arrays = (space.points, whiten.mean, whiten.matrix, graph.indices, graph.cosines)
        for name, array in zip(_ARRAYS, arrays, strict=True):
            np.save(folder / name, array)

    def read(folder: Path) -> Space:
        # Copy-on-write arrays count as writable, so kernels are compiled for one type only.
        points, mean, matrix, indices, cosines = (
            np.asarray(np.load(folder / f"{name}.npy", mmap_mode="c")) for name in _ARRAYS
        )
        return Space(points, Whitening(mean, matrix), Neighbours(indices, cosines))

    source, _, state = str(vectors.table.stamp).partition("/")
    selection = hashlib.sha256(vectors.positions.astype(np.int64).data).hexdigest()
    settings = f"{state} {NEIGHBOURS} {STRENGTH}"
    return cache.cached("graphs", f"{source} {selection}", write, read, settings)
