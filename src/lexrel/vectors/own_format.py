"""lexrel's own vector file, which opens at once because it is mapped and not parsed.

Little-endian: 64 bytes of header (the signature, then version, words, dimensions and bytes of text
as int64), the float32 rows padded to 8 bytes, words + 1 int64 offsets, and the words' UTF-8 text.
"""

import struct
from pathlib import Path
from typing import BinaryIO

import numpy as np
import pyarrow as pa

from lexrel import cache
from lexrel.arrays import Ints
from lexrel.errors import LexrelError
from lexrel.vectors.table import WordTable

SIGNATURE, VERSION = b"\x89LEXREL\n", 1
_HEADER = struct.Struct("<8s4q24x")


def write_own(file: BinaryIO, table: WordTable, positions: Ints) -> None:
    _, offsets, text = table.words.take(positions).buffers()
    bounds = np.frombuffer(offsets, np.int64, len(positions) + 1).astype("<i8")
    file.write(_HEADER.pack(SIGNATURE, VERSION, len(positions), table.matrix.shape[1], bounds[-1]))
    for _, rows in table.in_blocks(positions):
        file.write(rows.astype("<f4", copy=False).data)
    file.write(bytes(-file.tell() % 8) + bounds.tobytes() + text[: bounds[-1]].to_pybytes())


def open_own(path: Path, name: str) -> WordTable:
    data = pa.memory_map(str(path)).read_buffer()
    try:
        _, version, count, dimensions, text_bytes = _HEADER.unpack_from(data)
        if version != VERSION:
            raise LexrelError(f"{name} has format version {version}. Upgrade lexrel to read it.")
        offsets = _HEADER.size + (4 * count * dimensions + 7) // 8 * 8
        text = offsets + 8 * (count + 1)
        if min(count, dimensions) < 1 or data.size != text + text_bytes:
            raise ValueError("its size does not fit its header")
        words = pa.Array.from_buffers(
            pa.large_string(), count, [None, data[offsets:text], data[text:]]
        )
        words.validate(full=True)
    except (struct.error, ValueError) as error:
        raise LexrelError(f"{name} is cut off or damaged ({error}). Get it again.") from error
    matrix = np.frombuffer(data, "<f4", count * dimensions, _HEADER.size).reshape(count, dimensions)
    stamp = f"{cache.digest(str(path.resolve()))}/{cache.stamp([path])}"
    return WordTable(words, np.arange(count), matrix, {"format": f"lexrel {VERSION}"}, stamp=stamp)
