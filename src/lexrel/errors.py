"""The one exception that lexrel raises for input it cannot use, and the common checks."""

import re
import shlex
import sys
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from numbers import Integral


class LexrelError(Exception):
    """Bad input. The message names the place, the cause and the remedy."""


def check_count(name: str, value: object, least: int = 1, most: int | None = None) -> None:
    if not isinstance(value, Integral) or not least <= int(value) <= (most or int(value)):
        wanted = f"from {least:,} to {most:,}" if most else f"of at least {least:,}"
        raise LexrelError(f"{name} must be a whole number {wanted}, not {value!r}.")


def check_choice(name: str, value: str, choices: Collection[str]) -> None:
    if value not in choices:
        raise LexrelError(f"There is no {name} {value!r}. Choose from {', '.join(choices)}.")


def listed(items: Iterable[object], limit: int = 8) -> str:
    """Join items for a message, cutting a long list short."""
    names = [str(item) for item in items]
    rest = f" and {len(names) - limit:,} more" if len(names) > limit else ""
    return ", ".join(names[:limit]) + rest


def printable(text: str) -> str:
    """Spell out control characters, so that a word cannot steer the terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", lambda match: ascii(match[0])[1:-1], text)


@contextmanager
def needing(extra: str, feature: str) -> Iterator[None]:
    """Turn a failed import into the command that installs the extra."""
    try:
        yield
    except ModuleNotFoundError as error:
        # pip reads the extra from the installed lexrel, wherever that came from.
        command = f'{shlex.quote(sys.executable)} -m pip install "lexrel[{extra}]"'
        raise LexrelError(f"{feature} needs {error.name}. Run: {command}") from error
