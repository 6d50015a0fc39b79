"""Exact nearest neighbours by cosine, from half of the Gram matrix."""

from dataclasses import dataclass

import numpy as np

from lexrel.arrays import Floats, Ints
from lexrel.native import kernel
from lexrel.parallel import blocks, in_parallel
from lexrel.progress import bar

TILE = 768


@dataclass(frozen=True)
class Neighbours:
    """For each word, its nearest other words and their cosines, nearest first."""

    indices: Ints
    cosines: Floats


def nearest_neighbours(words: Floats, count: int) -> Neighbours:
    """`words` holds unit rows. Each tile of the Gram matrix serves its rows and its columns."""
    count = max(min(count, len(words) - 1), 0)
    cosines = np.full((len(words), count), -np.inf, np.float32)
    indices = np.zeros((len(words), count), np.int32)
    floors = np.full(len(words), -np.inf, np.float32)
    parts = blocks(len(words), TILE) if count else []

    def offer(tile: tuple[int, int]) -> None:
        rows, columns = parts[tile[0]], parts[tile[1]]
        gram = words[rows] @ words[columns].T
        _offer_tile(gram, rows.start, columns.start, cosines, indices, floors)

    with bar("Finding neighbours", len(parts) * (len(parts) + 1) // 2) as progress:
        # Tiles whose block numbers have the same sum share no words, so they can run together.
        for total in range(len(parts)):
            tiles = [(row, (total - row) % len(parts)) for row in range(len(parts))]
            for _ in in_parallel(offer, [tile for tile in tiles if tile[0] <= tile[1]]):
                progress.update()
    order = np.argsort(-cosines, axis=1, kind="stable")
    return Neighbours(np.take_along_axis(indices, order, 1), np.take_along_axis(cosines, order, 1))


@kernel
def keep_best(scores: Floats, ids: Ints, score: float, new_id: int | np.int32) -> None:
    """Replace the root of a min-heap."""
    parent = 0
    while 2 * parent + 1 < len(scores):
        child = 2 * parent + 1
        if child + 1 < len(scores) and scores[child + 1] < scores[child]:
            child += 1
        if scores[child] >= score:
            break
        scores[parent], ids[parent] = scores[child], ids[child]
        parent = child
    scores[parent], ids[parent] = score, new_id


@kernel
def _offer_tile(
    gram: Floats, first_row: int, first_column: int, cosines: Floats, indices: Ints, floors: Floats
) -> None:
    width = gram.shape[1]
    column_floors = floors[first_column : first_column + width]
    for row in range(len(gram)):
        word, values = first_row + row, gram[row]
        for start in range(row + 1 if first_row == first_column else 0, width, 32):
            run, run_floors = values[start : start + 32], column_floors[start : start + 32]
            floor, hits = floors[word], np.int32(0)
            for column in range(len(run)):
                hits |= np.int32((run[column] > floor) | (run[column] > run_floors[column]))
            if not hits:
                continue
            for column in range(len(run)):
                other, cosine = first_column + start + column, run[column]
                if cosine > floors[word]:
                    keep_best(cosines[word], indices[word], cosine, other)
                    floors[word] = cosines[word, 0]
                if cosine > floors[other]:
                    keep_best(cosines[other], indices[other], cosine, word)
                    floors[other] = cosines[other, 0]
