"""Checks that the verbs share."""

from collections.abc import Collection
from numbers import Integral

from lexrel.errors import LexrelError, listed


def check_count(name: str, value: object, least: int = 1, most: int | None = None) -> None:
    if not isinstance(value, Integral) or not least <= int(value) <= (most or int(value)):
        wanted = f"from {least:,} to {most:,}" if most else f"of at least {least:,}"
        raise LexrelError(f"{name} must be a whole number {wanted}, not {value!r}.")


def check_choice(name: str, value: str, choices: Collection[str]) -> None:
    if value not in choices:
        raise LexrelError(f"There is no {name} {value!r}. Choose from {', '.join(choices)}.")


def check_seed(seed: object) -> None:
    check_count("seed", seed, 0, 2**32 - 1)


def matching_label(name: str, labels: Collection[str]) -> str:
    """The label that a user means, in whatever letter case."""
    found = (
        [name] if name in labels else [x for x in labels if x.casefold() == str(name).casefold()]
    )
    if not found:
        raise LexrelError(f"There is no label {name!r}. The labels are {listed(sorted(labels))}.")
    return found[0]
