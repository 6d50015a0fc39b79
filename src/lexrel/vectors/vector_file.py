"""Tells from a file's first bytes which format it is in, and parses it."""

import codecs
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO

from lexrel.arrays import Floats
from lexrel.errors import LexrelError
from lexrel.progress import bar
from lexrel.unpacking import DAMAGE, damaged
from lexrel.vectors.archives import Location
from lexrel.vectors.bare_matrices import aligned, read_npy_rows, read_parquet_rows
from lexrel.vectors.binary_format import read_binary_rows
from lexrel.vectors.fasttext_model import FastTextReader, is_fasttext
from lexrel.vectors.table import MAX_DIMENSIONS, write_table
from lexrel.vectors.text_format import MAX_LINE_BYTES, read_text_rows, trailing_numbers

_HEADER = re.compile(rb"\s*(\d{1,18})[ \t]+(\d{1,18})\s*")
_CONTROL_BYTE = re.compile(rb"[\x00-\x08\x0e-\x1f]")
_OTHER_KINDS = {
    rb"\x80[\x02-\x05]": (
        "a Python pickle, such as gensim's .model, which lexrel never opens since it can run code. "
        "Export it in gensim with model.wv.save_word2vec_format('vectors.bin', binary=True)"
    ),
    rb"(?i)\s*<(!doctype|html|\?xml)": "a web page. Download the vectors from their direct link",
    rb"version https://git-lfs": "a Git LFS pointer. Fetch the real file with `git lfs pull`",
    rb"(?s).{257}ustar|7z\xbc\xaf|Rar!\x1a|PK\x03\x04|\x89LEXREL": (
        "packed in a way that lexrel does not open. Unpack it first"
    ),
    rb"\x89HDF": "an HDF5 file. Save its matrix as .npy, with its words beside it in a text file",
    rb"\xff\xfe|\xfe\xff": "UTF-16 text. Save it as UTF-8",
    rb"\d+ \d+\s+\S+ \d+:[-\d]": "a sparse matrix (index:value). Use dense vectors",
}


def convert_file(location: Location, folder: Path) -> None:
    """Parse the file into a word table in `folder`."""
    words: list[str] = []
    about: dict[str, Any] = {}
    size = location.path.stat().st_size
    with location.open() as (file, raw), bar(f"Reading {location.filename}", size, "B") as progress:
        fasttext = FastTextReader(file, location.name)

        def counted() -> Iterator[Floats]:
            try:
                for block in _rows(file, location, fasttext, words, about):
                    progress.update(raw.tell() - progress.n)
                    yield block
            except DAMAGE as error:
                raise damaged(location.name, error) from error
            if not words:
                raise LexrelError(f"{location.name} holds no word vectors. Is it the right file?")

        write_table(folder, counted(), words, about)
        if fasttext.settings:
            fasttext.finish(folder)


def _rows(
    file: BinaryIO,
    location: Location,
    fasttext: FastTextReader,
    words: list[str],
    about: dict[str, Any],
) -> Iterator[Floats]:
    name, opening = location.name, file.read(512)
    for signature, kind in _OTHER_KINDS.items():
        if re.match(signature, opening):
            raise LexrelError(f"{name} is {kind}.")
    file.seek(len(codecs.BOM_UTF8) if opening.startswith(codecs.BOM_UTF8) else 0)
    if opening.startswith(b"\x93NUMPY"):
        about["format"] = "npy with a word list"
        yield from aligned(read_npy_rows(file, name), location, words)
    elif opening.startswith(b"PAR1") and b"\0" in opening:
        about["format"] = "Parquet"
        yield from read_parquet_rows(file, name, words)
    elif is_fasttext(opening):
        yield from fasttext.rows(words)
        about |= {"format": "fastText model", "subwords": fasttext.settings}
    else:
        yield from _line_rows(file, location, words, about)


def _line_rows(
    file: BinaryIO, location: Location, words: list[str], about: dict[str, Any]
) -> Iterator[Floats]:
    name, start = location.name, file.tell()
    first = _next_filled_line(file)
    body, row = file.tell(), _next_filled_line(file)
    file.seek(start)
    if _is_bare(first, location) and _is_bare(row, location):
        about["format"] = "TensorFlow projector"
        rows = read_text_rows(file, name, _checked(len(first.split()), name), 1, None)
        yield from aligned(rows, location, words)
        return
    if not (header := _HEADER.fullmatch(first)):
        about["format"] = "GloVe text"
        # The first word may itself end in a number, as "Apollo 11" does.
        counts = [trailing_numbers(line) for line in (first, row) if line]
        is_phrase = (
            len(counts) == 2 and counts[0] == counts[1] + 1 and first.split()[-counts[0]].isdigit()
        )
        dimensions = _checked(counts[is_phrase and b"." in first] if counts else 0, name)
        yield from read_text_rows(file, name, dimensions, 1, words)
        return

    about["header"], dimensions = int(header[1]), _checked(int(header[2]), name)
    file.seek(body)
    sample = file.read(4096)
    file.seek(body)
    if trailing_numbers(row) >= dimensions or (
        sample.isascii() and not _CONTROL_BYTE.search(sample)
    ):
        about["format"] = "word2vec text"
        yield from read_text_rows(file, name, dimensions, 2, words)
    else:
        about["format"] = "word2vec binary"
        yield from read_binary_rows(file, name, dimensions, words)
    # Real writers miscount by one: GloVe's header leaves out its final <unk> row.
    if len(words) < max(about["header"] - 1, 1):
        raise LexrelError(
            f"{name}: the header promises {about['header']:,} words, but the file holds "
            f"{len(words):,}. It is cut off: get it again, or correct the header if you cut it."
        )


def _is_bare(line: bytes, location: Location) -> bool:
    """Numbers between tabs, with no word: a fraction comes first, or a word list lies beside."""
    if b"\t" not in line or trailing_numbers(b"word " + line) < len(line.split()):
        return False
    return not line.split()[0].isdigit() or bool(location.word_lists())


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
