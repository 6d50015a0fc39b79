"""Checks that the verbs share."""

from collections.abc import Collection
from numbers import Integral

from lexrel.errors import LexrelError


def check_count(name: str, value: object, least: int = 1, most: int | None = None) -> None:
    if not isinstance(value, Integral) or not least <= int(value) <= (most or int(value)):
        wanted = f"from {least:,} to {most:,}" if most else f"of at least {least:,}"
        raise LexrelError(f"{name} must be a whole number {wanted}, not {value!r}.")


def check_choice(name: str, value: str, choices: Collection[str]) -> None:
    if value not in choices:
        raise LexrelError(f"There is no {name} {value!r}. Choose from {', '.join(choices)}.")
