"""Pairs as typed links between words."""

from collections import defaultdict
from collections.abc import Hashable
from functools import lru_cache
from itertools import compress
from typing import Generic, TypeVar

from lexrel.pairs.table import PairTable

REVERSES = {
    "synonym": "synonym",
    "antonym": "antonym",
    "hypernym": "hyponym",
    "hyponym": "hypernym",
    "part": "whole",
    "whole": "part",
    "sibling": "sibling",
    "inflection": "inflection",
    "unrelated": "unrelated",
}
"""A label says what the tail is to the head: dog:animal is a hypernym, and car:wheel a part."""
UNRELATED_NAMES = ("unrelated", "random", "false", "none")
_OTHER_NAMES = dict.fromkeys(UNRELATED_NAMES, "unrelated") | {
    "syn": "synonym",
    "ant": "antonym",
    "hyper": "hypernym",
    "hypo": "hyponym",
}
Node = TypeVar("Node", bound=Hashable)


@lru_cache(1024)
def kind_of(label: str) -> str:
    """lexrel's name for a label in another letter case, in the plural or cut short."""
    name = label.lower().removesuffix("s")
    return name if name in REVERSES else _OTHER_NAMES.get(name, label)


def turned_down(table: PairTable) -> list[bool]:
    """The rejected rows, and those that say the same from the other word's side."""
    if not any(marked := table.rejected):
        return marked
    rows = list(zip(table["head"], table["tail"], map(kind_of, table["relation"]), strict=True))
    rejected = set(compress(rows, marked))
    rejected |= {(tail, head, REVERSES[kind]) for head, tail, kind in rejected if kind in REVERSES}
    return [row in rejected for row in rows]


class Hierarchy(Generic[Node]):
    """Links to more general nodes. Added best first, each cycle loses its weakest link."""

    def __init__(self) -> None:
        self.parents: dict[Node, list[Node]] = defaultdict(list)

    def add(self, narrow: Node, broad: Node) -> bool:
        if fits := not self.reaches(broad, narrow):
            self.parents[narrow].append(broad)
        return fits

    def reaches(self, start: Node, goal: Node) -> bool:
        seen, waiting = {start}, [start]
        while waiting and goal not in seen:
            new = [node for node in self.parents.get(waiting.pop(), ()) if node not in seen]
            seen.update(new)
            waiting += new
        return goal in seen
