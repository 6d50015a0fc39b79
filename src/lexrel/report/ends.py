"""Where the pairs of a result start and end."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from lexrel.arrays import Floats, row_dots
from lexrel.encoders.encoder import number_words
from lexrel.offsets.whitening import Whitening, fit_whitening
from lexrel.pairs.table import Pair
from lexrel.report.scene import Ends
from lexrel.vectors.vectors import Vectors


def word_ends(sources: Sequence[Vectors]) -> Ends:
    """Words as mining sees them, several sources side by side."""

    @cache
    def whitenings() -> list[Whitening]:
        return [fit_whitening(source.matrix) for source in sources]

    def ends(pairs: list[Pair]) -> tuple[Floats, Floats]:
        (words, numbers), parts = number_words(pairs), []
        for source, whiten in zip(sources, whitenings(), strict=True):
            found = source.lookup(words)
            parts.append(
                whiten(found.matrix)[numbers.T] * found.known[numbers].min(axis=1)[:, None]
            )
        heads, tails = np.concatenate(parts, axis=2)
        return heads, tails

    return ends


def point_ends(pairs: list[Pair], points: Floats) -> Ends:
    """Pairs that are points, and no offsets between words, are arrows from the points' mean."""
    placed = row_dots(points, points) > 0
    mean = points.sum(axis=0) / (np.count_nonzero(placed) + 1)

    def ends(asked: list[Pair]) -> tuple[Floats, Floats]:
        place = {pair: index for index, pair in enumerate(pairs)}
        rows = [place[pair] for pair in asked]
        tails = ((points[rows] - mean) * placed[rows, None]).astype(np.float32)
        return np.zeros_like(tails), tails

    return ends
