"""word2vec binary: each word, a space, and its numbers as little-endian float32."""

from collections.abc import Iterator
from typing import BinaryIO

import numpy as np

from lexrel.arrays import Floats
from lexrel.errors import LexrelError

_BLOCK_BYTES = 4 << 20
_MAX_WORD_BYTES = 1 << 16


def read_binary_rows(
    file: BinaryIO, name: str, dimensions: int, words: list[str]
) -> Iterator[Floats]:
    """Yield blocks of vectors, appending their words to `words`."""
    width, rest = 4 * dimensions, b""
    while more := file.read(_BLOCK_BYTES):
        data, start, rows = rest + more, 0, []
        view, last_space = memoryview(data), max(len(data) - width, 0)
        while (space := data.find(b" ", start, last_space)) >= 0:
            # The C writer ends each row with a newline, and may cut a word inside a character.
            words.append(data[start:space].removeprefix(b"\n").decode(errors="replace"))
            start = space + 1 + width
            rows.append(view[space + 1 : start])
        rest = data[start:]
        if len(rest) > width + _MAX_WORD_BYTES:
            break
        yield np.frombuffer(b"".join(rows), "<f4").reshape(-1, dimensions)
    if rest.strip():
        raise LexrelError(
            f"{name}: row {len(words) + 1:,} is incomplete. "
            "The file is cut off or damaged: get it again."
        )
