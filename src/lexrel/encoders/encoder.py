"""What `cluster` asks of an encoder."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from lexrel.arrays import Bools, Floats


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
