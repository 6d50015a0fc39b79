"""Checks that the verbs share."""

import unicodedata
from collections.abc import Callable, Collection, Iterable, Mapping

from lexrel.errors import LexrelError, check_count, listed


def check_seed(seed: object) -> None:
    check_count("seed", seed, 0, 2**32 - 1)


Renaming = Mapping[str, str] | Iterable[tuple[str, str]]


def renamer(rename: Renaming, labels: Collection[str]) -> Callable[[str], str]:
    names = {matching_label(old, labels): new for old, new in dict(rename).items()}
    return lambda label: names.get(label, label)


def folded(label: str) -> str:
    """The same for any letter case, and for both ways in which Unicode writes an accent."""
    return unicodedata.normalize("NFD", label).casefold()


def matching_label(name: str, labels: Collection[str]) -> str:
    """The label that a user means, in whatever letter case."""
    found = [name] if name in labels else [x for x in labels if folded(x) == folded(str(name))]
    if not found:
        raise LexrelError(f"There is no label {name!r}. The labels are {listed(sorted(labels))}.")
    return found[0]
