"""The exact top K of all ordered pairs, by the cosine of their offset to a direction."""

import numpy as np

from lexrel.arrays import Floats, Ints, best_first
from lexrel.native import kernel
from lexrel.offsets.neighbours import TILE, keep_best
from lexrel.parallel import blocks, in_parallel
from lexrel.progress import bar

_ROUNDING = np.float32(1e-5)
"""More than the error of a float32 product of unit vectors."""


def nearest_offsets(
    words: Floats, directions: Floats, count: int
) -> list[tuple[Ints, Ints, Floats]]:
    """For each unit direction, the heads, tails and cosines of the best pairs of unit `words`.

    cos(b − a, c) = (b·c − a·c) / √(2 − 2a·b), so one pass over half of the Gram matrix serves every
    direction. A pair that may be among the best is computed again in float64.
    """
    count = min(count, len(words) * (len(words) - 1))
    directions = np.ascontiguousarray(directions, np.float64)
    projections = directions.astype(np.float32) @ words.T
    cosines = np.full((len(directions), count), -2.0)
    pairs = np.full(cosines.shape, -1, np.int64)
    floors = cosines[:, -1].copy()

    def search(rows: slice) -> tuple[Floats, Ints]:
        best = np.repeat(floors[:, None], count, axis=1)
        ids = np.full(best.shape, -1, np.int64)
        for start in range(rows.start, len(words), TILE):
            gram = words[rows] @ words[start : start + TILE].T
            _offer_tile(gram, rows.start, start, words, directions, projections, best, ids)
        return np.where(ids >= 0, best, -2.0), ids

    strips = blocks(len(words), TILE // 2)
    with bar("Searching all pairs", len(strips)) as progress:
        for found, ids in in_parallel(search, strips):
            merged, merged_ids = np.hstack([cosines, found]), np.hstack([pairs, ids])
            for row, values in enumerate(merged):
                order = best_first(values, count)
                cosines[row], pairs[row] = values[order], merged_ids[row, order]
            floors[:] = cosines[:, -1]
            progress.update()
    return [
        (*np.divmod(ids[ids >= 0], len(words)), values[ids >= 0])
        for ids, values in zip(pairs, cosines, strict=True)
    ]


@kernel
def _offer_tile(
    gram: Floats,
    first_row: int,
    first_column: int,
    words: Floats,
    directions: Floats,
    projections: Floats,
    best: Floats,
    ids: Ints,
) -> None:
    for row in range(len(gram)):
        a = first_row + row
        start = max(a + 1, first_column)
        lengths = gram[row, start - first_column :]
        for column in range(len(lengths)):
            squared = np.float32(2) - np.float32(2) * lengths[column] - _ROUNDING
            lengths[column] = np.sqrt(max(squared, np.float32(0)))
        for which in range(len(directions)):
            own, others = projections[which, a], projections[which, start : start + len(lengths)]
            floor, hits = np.float32(best[which, 0]), np.int32(0)
            for column in range(len(lengths)):
                hits |= np.int32(abs(others[column] - own) + _ROUNDING > floor * lengths[column])
            for column in range(len(lengths) if hits else 0):
                if abs(others[column] - own) + _ROUNDING <= best[which, 0] * lengths[column]:
                    continue
                b, along, length = start + column, 0.0, 0.0
                for axis in range(words.shape[1]):
                    step = np.float64(words[b, axis]) - np.float64(words[a, axis])
                    along += step * directions[which, axis]
                    length += step * step
                if length > 1e-12:
                    cosine = along / np.sqrt(length)
                    if cosine > best[which, 0]:
                        keep_best(best[which], ids[which], cosine, a * len(words) + b)
                    if -cosine > best[which, 0]:
                        keep_best(best[which], ids[which], -cosine, b * len(words) + a)
