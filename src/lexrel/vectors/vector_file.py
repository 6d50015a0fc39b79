"""Tells from a file's first bytes which format it is in, and parses it."""

import codecs
import re
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from lexrel.arrays import Floats
from lexrel.errors import LexrelError
from lexrel.progress import bar
from lexrel.vectors.binary_format import read_binary_rows
from lexrel.vectors.table import MAX_DIMENSIONS, write_table
from lexrel.vectors.text_format import MAX_LINE_BYTES, read_text_rows, trailing_numbers

_HEADER = re.compile(rb"\s*(\d{1,18})[ \t]+(\d{1,18})\s*")
_CONTROL_BYTE = re.compile(rb"[\x00-\x08\x0e-\x1f]")
_OTHER_KINDS = {
    rb"\x80[\x02-\x05]": (
        "a Python pickle, such as gensim's .model, which lexrel never opens since it can run code. "
        "Export it in gensim with model.wv.save_word2vec_format('vectors.bin', binary=True)"
    ),
    rb"(?i)\s*<(!doctype|html)": "a web page. Download the vectors again from their direct link",
    rb"version https://git-lfs": "a Git LFS pointer. Fetch the real file with `git lfs pull`",
    rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|PK\x03\x04": "an archive. Unpack it first",
    rb"\xba\x16\x4f\x2f": "a fastText model. Use the .vec file that comes with it",
}


def convert_file(path: Path, name: str, folder: Path) -> None:
    """Parse the file into a word table in `folder`."""
    words: list[str] = []
    with path.open("rb") as file, bar(f"Reading {path.name}", path.stat().st_size, "B") as progress:

        def counted() -> Iterator[Floats]:
            for block in _rows(file, name, words):
                progress.update(file.tell() - progress.n)
                yield block

        write_table(folder, counted(), words)


def _rows(file: BinaryIO, name: str, words: list[str]) -> Iterator[Floats]:
    opening = file.read(64)
    for signature, kind in _OTHER_KINDS.items():
        if re.match(signature, opening):
            raise LexrelError(f"{name} is {kind}.")
    start = file.seek(len(codecs.BOM_UTF8) if opening.startswith(codecs.BOM_UTF8) else 0)
    first = _next_filled_line(file)
    if not (header := _HEADER.fullmatch(first)):
        dimensions = _checked(trailing_numbers(first), name)
        file.seek(start)
        yield from read_text_rows(file, name, dimensions, 1, words)
        return

    count, dimensions = int(header[1]), _checked(int(header[2]), name)
    body = file.tell()
    row = _next_filled_line(file)
    file.seek(body)
    sample = file.read(4096)
    file.seek(body)
    if trailing_numbers(row) >= dimensions or (
        sample.isascii() and not _CONTROL_BYTE.search(sample)
    ):
        yield from read_text_rows(file, name, dimensions, 2, words)
    else:
        yield from read_binary_rows(file, name, dimensions, words)
    # Real writers miscount by one: GloVe's header leaves out its final <unk> row.
    if len(words) < max(count - 1, 1):
        raise LexrelError(
            f"{name}: the header promises {count:,} words, but the file holds {len(words):,}. "
            "It is cut off: get it again, or correct the header if you shortened it yourself."
        )


def _next_filled_line(file: BinaryIO) -> bytes:
    while (line := file.readline(MAX_LINE_BYTES)) and not line.strip():
        pass
    return line


def _checked(dimensions: int, name: str) -> int:
    if not 2 <= dimensions <= MAX_DIMENSIONS:
        raise LexrelError(
            f"{name}, line 1: this is not a file of word vectors. Expected `count dimensions`, "
            f"or a word followed by 2 to {MAX_DIMENSIONS:,} numbers (word2vec or GloVe format)."
        )
    return dimensions
