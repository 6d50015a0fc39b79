"""The one exception that lexrel raises for input it cannot use."""

import re
from collections.abc import Iterable


class LexrelError(Exception):
    """Bad input. The message names the place, the cause and the remedy."""


def listed(items: Iterable[object], limit: int = 8) -> str:
    """Join items for a message, cutting a long list short."""
    names = [str(item) for item in items]
    rest = f" and {len(names) - limit:,} more" if len(names) > limit else ""
    return ", ".join(names[:limit]) + rest


def printable(text: str) -> str:
    """Spell out control characters, so that a word cannot steer the terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", lambda match: ascii(match[0])[1:-1], text)
