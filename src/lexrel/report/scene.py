"""What a page or a figure is drawn from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any

import numpy as np

from lexrel.arrays import Floats, Ints, row_dots
from lexrel.encoders.encoder import number_words
from lexrel.offsets.whitening import Whitening, fit_whitening
from lexrel.pairs.table import Pair, PairTable
from lexrel.vectors.vectors import Vectors

Ends = Callable[[list[Pair]], tuple[Floats, Floats]]
"""A row for each head and each tail. They are equal for a pair that has no place."""
NO_ANSWER = "(no answer)"


@dataclass(frozen=True)
class Origin:
    """What a result knows besides its rows."""

    verb: str = "pairs"
    ends: Ends | None = None
    examples: PairTable | None = None
    """The pairs that it was expanded from, each with its review."""


@dataclass(frozen=True)
class Scene:
    table: PairTable
    origin: Origin
    metrics: Sequence[dict[str, Any]] = field(default_factory=list)

    @cached_property
    def pairs(self) -> list[Pair]:
        return self.table.pairs

    @cached_property
    def names(self) -> list[str]:
        """The relations in order of appearance, with that of unanswered pairs last."""
        return sorted(dict.fromkeys(self.table["relation"]), key=lambda name: not name)

    @cached_property
    def numbers(self) -> Ints:
        """Each row's relation."""
        number = {name: index for index, name in enumerate(self.names)}
        return np.array([number[name] for name in self.table["relation"]], np.int64)

    @cached_property
    def members(self) -> Sequence[Ints]:
        """Each relation's rows, the highest score first."""
        scores = np.nan_to_num(np.array(self.table["score"], float), nan=np.inf)
        sizes = np.bincount(self.numbers, minlength=len(self.names))
        return np.split(np.lexsort((-scores, self.numbers)), np.cumsum(sizes))[:-1]

    @property
    def is_judged(self) -> bool:
        return "gold" in self.table.columns and any(self.table.labels)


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
