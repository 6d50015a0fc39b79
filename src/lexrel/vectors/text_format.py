"""word2vec text, GloVe and fastText `.vec`: a word and its numbers on each line."""

import re
from collections.abc import Iterator
from typing import BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexrel.arrays import Floats
from lexrel.errors import LexrelError
from lexrel.parallel import in_parallel

_BLOCK_BYTES = 2 << 20
MAX_LINE_BYTES = 4 << 20
# "Apollo 11" can be a word, but "word 0.25" is a row with a number too many.
_ENDS_IN_DECIMAL = re.compile(rb" [-+]?\d*\.\d+([eE][-+]?\d+)?$")


def trailing_numbers(line: bytes) -> int:
    """How many numbers end the line, leaving its first field to be the word."""
    fields = line.replace(b"\t", b" ").rstrip(b" \r\n").split(b" ")[1:]
    for count, field in enumerate(reversed(fields)):
        try:
            float(field)
        except ValueError:
            return count
    return len(fields)


def read_text_rows(
    file: BinaryIO, name: str, dimensions: int, first_line: int, words: list[str] | None
) -> Iterator[Floats]:
    """Yield blocks of vectors, appending their words to `words`. With None, rows have no word."""

    def parse(block: tuple[int, list[bytes]]) -> tuple[list[str], Floats]:
        start, lines = block
        if words is None:
            lines = [b"- " + line if line.strip() else line for line in lines]
        try:
            return _parse(lines, dimensions)
        except ValueError:
            for number, line in enumerate(lines, start):
                _check_line(line, dimensions, f"{name}, line {number:,}")
            raise

    for block_words, values in in_parallel(parse, _line_blocks(file, name, first_line)):
        if words is not None:
            words.extend(block_words)
        yield values


def _line_blocks(file: BinaryIO, name: str, number: int) -> Iterator[tuple[int, list[bytes]]]:
    while data := file.read(_BLOCK_BYTES):
        rest = file.readline(MAX_LINE_BYTES)
        lines = (data + rest).removesuffix(b"\n").split(b"\n")
        if len(rest) == MAX_LINE_BYTES:
            raise LexrelError(
                f"{name}, line {number + len(lines) - 1:,}: the line is longer than "
                f"{MAX_LINE_BYTES >> 20} MB, so this is not a file of word vectors."
            )
        yield number, lines
        number += len(lines)


def _parse(lines: list[bytes], dimensions: int) -> tuple[list[str], Floats]:
    """The last `dimensions` fields are the vector; a word may hold spaces."""
    trimmed = (line.rstrip(b" \t\r").replace(b"\t", b" ") for line in lines)
    fields = pc.split_pattern(pa.array([line for line in trimmed if line], pa.binary()), b" ")
    bounds, flat = fields.offsets.to_numpy(), fields.values
    starts, word_ends = bounds[:-1], bounds[1:] - dimensions
    if (word_ends <= starts).any():
        raise ValueError("too few numbers")
    words = flat.take(starts).to_pylist()
    is_number = np.ones(len(flat), bool)
    is_number[starts] = False
    for row in np.flatnonzero(word_ends - starts > 1):
        words[row] = b" ".join(flat[starts[row] : word_ends[row]].to_pylist())
        is_number[starts[row] : word_ends[row]] = False
        if _ENDS_IN_DECIMAL.search(words[row]):
            raise ValueError("too many numbers")
    numbers = flat.filter(is_number).view(pa.string()).cast(pa.float32()).to_numpy()
    return [word.decode(errors="replace") for word in words], numbers.reshape(-1, dimensions)


def _check_line(line: bytes, dimensions: int, place: str) -> None:
    try:
        _parse([line], dimensions)
    except ValueError:
        raise LexrelError(
            f"{place}: expected a word and {dimensions} numbers, but the line ends in "
            f"{trailing_numbers(line)} numbers. The file is cut off or damaged: get it again."
        ) from None
