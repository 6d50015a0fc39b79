"""Writes vectors as word2vec text, word2vec binary, or lexrel's own format."""

from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexrel import files
from lexrel.arrays import Floats, Ints
from lexrel.errors import LexrelError
from lexrel.parallel import in_parallel
from lexrel.progress import bar, note
from lexrel.vectors.own_format import write_own
from lexrel.vectors.table import WordTable

EXTENSIONS = (".txt", ".vec", ".bin", ".lexrel")
_SEPARATORS = r"[ \t\r\n]|^$"


def check_extension(path: files.PathLike) -> str:
    if (extension := Path(path).suffix.lower()) not in EXTENSIONS:
        raise LexrelError(f"{path}: the extension chooses the format. Use {', '.join(EXTENSIONS)}.")
    return extension


def save_vectors(path: files.PathLike, table: WordTable, positions: Ints) -> None:
    extension = check_extension(path)
    with files.replacing(path) as scratch, scratch.open("wb") as file:
        if extension == ".lexrel":
            write_own(file, table, positions)
        else:
            _write_word2vec(file, table, positions, _binary if extension == ".bin" else _text)


def _write_word2vec(
    file: BinaryIO, table: WordTable, positions: Ints, encode: Callable[[Floats], list[bytes]]
) -> None:
    def lines(block: tuple[pa.Array, Floats]) -> list[bytes]:
        words = pc.replace_substring_regex(block[0], _SEPARATORS, "_").cast(pa.large_binary())
        return [b"%b %b\n" % row for row in zip(words.to_pylist(), encode(block[1]), strict=True)]

    if spaced := pc.sum(pc.match_substring_regex(table.words.take(positions), _SEPARATORS)).as_py():
        note(f"This format has no room for white space, so {spaced:,} words get _ in its place.")
    file.write(b"%d %d\n" % (len(positions), table.matrix.shape[1]))
    with bar("Writing", len(positions), "words") as progress:
        for block in in_parallel(lines, table.in_blocks(positions)):
            file.write(b"".join(block))
            progress.update(len(block))


def _binary(rows: Floats) -> list[bytes]:
    return [row.tobytes() for row in rows.astype("<f4", copy=False)]


def _text(rows: Floats) -> list[bytes]:
    """The shortest digits that read back as the same float32."""
    bounds = np.arange(0, rows.size + 1, rows.shape[1], dtype=np.int32)
    numbers = pa.ListArray.from_arrays(bounds, pa.array(rows.ravel()).cast(pa.string()))
    lines: list[bytes] = pc.binary_join(numbers, " ").cast(pa.binary()).to_pylist()
    return lines
