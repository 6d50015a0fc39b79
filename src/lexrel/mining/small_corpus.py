"""Discovery in vectors from a small corpus, whose rare words are mostly noise."""

import numpy as np

from lexrel.arrays import row_dots, unit
from lexrel.mining.discovery import Found, discover_relations
from lexrel.mining.space import build_space
from lexrel.progress import note
from lexrel.vectors.table import WordTable
from lexrel.vectors.vectors import DEFAULT_WORDS, Vectors
from lexrel.vectors.vocabulary import UNORDERED, order_of

_BAND, _FREQUENT_BANDS, _SAMPLE_STEP = 1000, 4, 2
_WEAK, _NOISE = 0.03, 0.08
"""How much more alike than the frequent words rare ones are if they are weak, and if noise."""
_AXES = 150


def trained_words(table: WordTable) -> int | None:
    """How many leading words are well trained, or None if the vectors show no lack of text.

    This needs no counts. A word that was seldom seen has moved only along what all words share, so
    rare words grow alike. With enough text they do not, and mostly grow less alike.
    """
    bands = min(len(table.words), DEFAULT_WORDS) // _BAND
    if bands <= _FREQUENT_BANDS or order_of(table) in UNORDERED:
        return None
    rows = unit(table.matrix[table.rows[: bands * _BAND : _SAMPLE_STEP]])
    means = rows.reshape(bands, -1, rows.shape[1]).mean(axis=1)
    likeness = row_dots(means, means)
    rise = likeness - likeness[:_FREQUENT_BANDS].mean()
    if np.median(rise[-bands // 3 :]) < _WEAK:
        return None
    trained = max(int(np.flatnonzero(rise < _NOISE)[-1]) + 1, _FREQUENT_BANDS)
    return trained * _BAND if trained < bands else len(table.words)


def discover_in_weak(vectors: Vectors, trained: int, seed: int) -> list[Found]:
    """Words past the first `trained` are left out, unless asked for. So are the weakest axes."""
    if 1 < (count := int(np.searchsorted(vectors.positions, trained))) < len(vectors):
        remedy = "--words {:,} may find more" if vectors.chosen else "The first {:,} are searched"
        note(
            f"{vectors.name} seems to come from little text, and its rare words are mostly noise. "
            f"{remedy.format(count)}."
        )
        vectors = vectors if vectors.chosen else vectors.leading(count)
    rows = unit(vectors.matrix)
    rows -= rows.mean(axis=0)
    strong = rows @ np.linalg.eigh(rows.T @ rows)[1][:, -_AXES:]
    return discover_relations(build_space(strong), seed, weak=True)
