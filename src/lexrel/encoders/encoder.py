"""What `cluster` asks of an encoder."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Protocol

import numpy as np

from lexrel.arrays import Bools, Floats, Ints, unit
from lexrel.errors import listed
from lexrel.pairs.table import PairTable
from lexrel.progress import note


@dataclass(frozen=True)
class Encoded:
    points: Floats
    """One row for each pair, as the paper defines it. Zeros if the two words do not differ."""
    known: Bools
    """The pairs that could be encoded. The rows of the others mean nothing."""
    refined: Floats | None = None
    """Other rows, which `auto` prefers if there are any."""


class Encoder(Protocol):
    name: str

    def encode(self, pairs: Sequence[tuple[str, str]], refine: bool) -> Encoded:
        """Say on standard error why any pair is not known."""


@dataclass(frozen=True)
class Prepared:
    known: Bools
    rows: Callable[[Ints], Floats]
    """The rows of some known pairs, by their place in the list."""


class Streaming(ABC):
    """An encoder whose rows need not all be in memory at once."""

    name: str
    lacks: str
    """Why a pair is not known."""

    @abstractmethod
    def prepare(self, words: list[str], pairs: Ints) -> Prepared:
        """`pairs` is n × 2 numbers of `words`."""

    def encode(self, pairs: Sequence[tuple[str, str]], refine: bool) -> Encoded:
        prepared = self.prepare(*number_words(pairs))
        if unknown := [":".join(pair) for pair in compress(pairs, ~prepared.known)]:
            note(f"{len(unknown):,} pairs get no answer, since {self.lacks}: {listed(unknown)}.")
        rows = prepared.rows(np.flatnonzero(prepared.known))
        points = np.zeros((len(pairs), rows.shape[1]), np.float32)
        points[prepared.known] = rows
        mean = rows.sum(axis=0) / (len(rows) + 1)
        return Encoded(points, prepared.known, unit(points - mean) if refine else None)


def number_words(pairs: Sequence[tuple[str, str]]) -> tuple[list[str], Ints]:
    """The distinct words, and the pairs as n × 2 numbers of those."""
    return PairTable({"head": [a for a, _ in pairs], "tail": [b for _, b in pairs]}).numbered()
