"""Joins the partial counts of many shards."""

from collections.abc import Callable, Iterable
from typing import TypeVar

Part = TypeVar("Part")
_LEAST_MERGED = 500_000


def merged(
    parts: Iterable[Part], join: Callable[[list[Part]], Part], size: Callable[[Part], int]
) -> Part:
    """Parts wait until they outweigh what is merged, so that each is sorted only a few times."""
    waiting: list[Part] = []
    added, settled = 0, 0
    for part in parts:
        waiting.append(part)
        if (added := added + size(part)) > max(settled, _LEAST_MERGED):
            waiting = [join(waiting)]
            added, settled = 0, size(waiting[0])
    return join(waiting)
