"""Notes and progress bars, both on standard error."""

import logging
import sys
from typing import NoReturn

from tqdm import tqdm

from lexrel.errors import printable

logger = logging.getLogger("lexrel")


def note(message: str) -> None:
    """Tell the user something that bears on the result."""
    logger.warning("%s", printable(message))


def status(message: str) -> None:
    """Say what is happening. The command line shows this; the API is quiet by default."""
    logger.info("%s", printable(message))


def bar(description: str, total: int, unit: str = "it", done: int = 0) -> "tqdm[NoReturn]":
    """A bar that appears on a terminal or in a notebook, once work has taken a second."""
    watched = (sys.stderr and sys.stderr.isatty()) or "ipykernel" in sys.modules
    return tqdm(
        desc=description,
        total=total,
        initial=done,
        unit=unit,
        unit_scale=total > 1000,
        delay=1,
        leave=False,
        disable=not (watched and logger.isEnabledFor(logging.WARNING)),
    )
