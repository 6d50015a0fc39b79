"""What a page or a figure is drawn from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from lexrel.arrays import Floats, Ints
from lexrel.pairs.table import Pair, PairTable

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
