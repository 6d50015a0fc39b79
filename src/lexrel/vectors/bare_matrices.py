"""Formats that keep words apart from numbers: npy, the TensorFlow projector's TSV, and Parquet."""

from collections.abc import Iterator
from itertools import chain
from typing import BinaryIO

import numpy as np
import pyarrow as pa

from lexrel import files
from lexrel.arrays import Floats
from lexrel.errors import LexrelError, listed
from lexrel.parallel import blocks
from lexrel.vectors.archives import Location

_BLOCK_VALUES = 1 << 20
_WORD_COLUMNS = ("word", "token", "term", "key", "label", "text", "id")


def listed_words(location: Location) -> list[str]:
    """One word on each line. As in the projector, a first line with a tab is a header."""
    lists = location.word_lists()
    if len(lists) != 1:
        found = f"{listed(x.filename for x in lists)} could each list" if lists else "no file lists"
        raise LexrelError(
            f"{location.name} holds only numbers, and {found} its words. Put them beside it, "
            f"one on each line, in {location.filename.split('.')[0]}.words.txt."
        )
    with lists[0].open() as (file, _):
        text = files.decode(file.read(), lists[0].name)
    lines = text.replace("\r\n", "\n").removesuffix("\n").split("\n")
    if "\t" not in lines[0]:
        return lines
    header = [cell.lower() for cell in lines[0].split("\t")]
    column = next((header.index(name) for name in _WORD_COLUMNS if name in header), 0)
    has_header = not header[-1].isdecimal()  # a word and its count is no header
    return [[*line.split("\t"), *[""] * column][column] for line in lines[has_header:]]


def aligned(rows: Iterator[Floats], location: Location, words: list[str]) -> Iterator[Floats]:
    """Pass the rows on, and append their words to `words`."""
    names, count = listed_words(location), 0
    for block in rows:
        count += len(block)
        yield block
    words += names if len(names) == count else filter(None, names)
    if len(words) != count:
        raise LexrelError(
            f"{location.name} has {count:,} rows, but its word list has {len(words):,} words. "
            "Make them agree, line by line."
        )


def read_npy_rows(file: BinaryIO, name: str) -> Iterator[Floats]:
    try:
        is_old = np.lib.format.read_magic(file) == (1, 0)
        read = (
            np.lib.format.read_array_header_1_0 if is_old else np.lib.format.read_array_header_2_0
        )
        shape, by_columns, kind = read(file)
        if len(shape) != 2 or kind.kind not in "fiu" or not all(shape):
            raise ValueError(f"it holds {kind} of shape {shape}, and no matrix of numbers")
        for part in blocks(shape[0], shape[0] if by_columns else _BLOCK_VALUES // shape[1] + 1):
            size = part.stop - part.start, shape[1]
            values = np.frombuffer(file.read(size[0] * size[1] * kind.itemsize), kind)
            yield values.reshape(size, order="F" if by_columns else "C")
    except ValueError as error:
        raise LexrelError(f"{name} is cut off, or is no table of vectors: {error}.") from error


def read_parquet_rows(file: BinaryIO, name: str, words: list[str]) -> Iterator[Floats]:
    """A column of words, with a column of lists or with one column for each dimension."""
    import pyarrow.parquet as pq

    try:
        source = pq.ParquetFile(file)
        fields = {field.name: field.type for field in source.schema_arrow}
        texts = [
            n for n, kind in fields.items() if pa.types.is_string(kind) or kind == pa.large_string()
        ]
        named = (n for wanted in _WORD_COLUMNS[:-1] for n in fields if n.lower() == wanted)
        word = next(chain(named, texts, (n for n in fields if n.lower() == "id")), None)
        lists = [
            n for n, kind in fields.items() if "list<" in str(kind) and _is_real(kind.value_type)
        ]
        numbers = lists or [n for n, kind in fields.items() if _is_real(kind)]
        if word is None or len(lists) > 1 or not numbers:
            raise ValueError("it needs a column of words, and one of vectors")
        width = None
        for batch in source.iter_batches(4096, columns=[word, *numbers]):
            words += batch[word].cast(pa.string()).fill_null("").to_pylist()
            columns = [batch[n].to_numpy(zero_copy_only=False) for n in numbers]
            rows = np.stack(columns[0]) if lists else np.column_stack(columns)
            if rows.shape[1] != (width := width or rows.shape[1]):
                raise ValueError("its vectors differ in length")
            yield rows
    except (pa.ArrowException, ValueError) as error:
        raise LexrelError(f"{name} is cut off, or is no table of vectors: {error}.") from error


def _is_real(kind: pa.DataType) -> bool:
    return bool(pa.types.is_floating(kind))
