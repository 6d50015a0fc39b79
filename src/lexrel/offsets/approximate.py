"""Nearest neighbours for vocabularies too large to compare all words with all."""

from typing import Any

import faiss
import numpy as np

from lexrel.arrays import Floats, Ints
from lexrel.native import kernel
from lexrel.offsets.neighbours import Neighbours
from lexrel.parallel import blocks, in_parallel
from lexrel.progress import bar, status

_PROBES = 128
_CANDIDATES_EACH = 3
_TRAINING_EACH = 40
_BLOCK = 8192


def approximate_neighbours(words: Floats, count: int) -> Neighbours:
    """faiss proposes candidates from 4-bit codes in the nearest cells, and exact cosines choose."""
    status(f"Indexing {len(words):,} words. This happens once.")
    width, cells = words.shape[1] + words.shape[1] % 2, int(2 * len(words) ** 0.5)

    def padded(rows: Floats) -> Floats:
        return np.pad(rows, ((0, 0), (0, width - rows.shape[1])))

    index: Any = faiss.index_factory(
        width, f"IVF{cells},PQ{width // 2}x4fs", faiss.METRIC_INNER_PRODUCT
    )
    index.cp.niter, index.cp.spherical, index.nprobe = 6, True, _PROBES
    index.pq.cp.niter = 8
    index.train(padded(words[:: max(len(words) // (_TRAINING_EACH * cells), 1)]))
    for part in blocks(len(words), 16 * _BLOCK):
        index.add(padded(words[part]))
    indices = np.empty((len(words), count), np.int32)
    cosines = np.empty(indices.shape, np.float32)
    with bar("Finding neighbours", len(words), "words") as progress:
        for part in blocks(len(words), _BLOCK):
            proposed = index.search(padded(words[part]), _CANDIDATES_EACH * count)[1]
            indices[part], cosines[part] = _best(words, part.start, proposed, count)
            progress.update(len(proposed))
    return Neighbours(indices, cosines)


def _best(words: Floats, first: int, proposed: Ints, count: int) -> tuple[Ints, Floats]:
    exact = np.empty(proposed.shape, np.float32)
    parts = blocks(len(proposed), 1024)
    list(in_parallel(lambda p: _rescore(words, first + p.start, proposed[p], exact[p]), parts))
    order = np.argsort(-exact, axis=1, kind="stable")[:, :count]
    return np.take_along_axis(proposed, order, 1), np.take_along_axis(exact, order, 1)


@kernel
def _rescore(words: Floats, first: int, proposed: Ints, exact: Floats) -> None:
    """The word itself, or a place left empty, gives way to a filler that ranks last."""
    for row in range(len(proposed)):
        word = first + row
        for rank in range(proposed.shape[1]):
            is_gap = proposed[row, rank] < 0 or proposed[row, rank] == word
            if is_gap:
                proposed[row, rank] = (word + 1 + rank) % len(words)
            total, other = np.float32(0), words[proposed[row, rank]]
            for axis in range(len(other)):
                total += words[word, axis] * other[axis]
            exact[row, rank] = -1 if is_gap else total
