"""Every word of a source with its vector, and how that is kept on disk."""

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexrel.arrays import Bools, Floats, Ints, row_dots
from lexrel.errors import LexrelError

MAX_DIMENSIONS = 65_536
_WORDS, _MATRIX = "words.arrow", "matrix.f32"


@dataclass(frozen=True)
class WordTable:
    """Words in the source's order. Several words may share a row of the matrix."""

    words: pa.Array
    rows: Ints
    matrix: Floats
    about: dict[str, Any]
    """The format, and whatever else its reader learned."""
    pieces: Callable[[str], list[tuple[int, int]]] | None = None
    """The row and the length of each piece of a word, where the source has a tokenizer."""
    stamp: str | None = None
    """Names this content in the cache; None where the vectors live in memory."""

    files: tuple[str, ...] = ()
    """The user's files that it was read from."""

    @property
    def left_out(self) -> int:
        """How many words were dropped because their vector is all zeros or not finite."""
        return int(self.about.get("left_out", 0))

    @cached_property
    def prefix(self) -> str:
        """The commonest start such as /c/en/, if most keys have one."""
        sample = self.sample(500).to_pylist()
        starts = Counter(
            found[0] for word in sample if (found := re.match(r"(/\w{1,8}){1,2}/", word))
        )
        return starts.most_common(1)[0][0] if 2 * starts.total() > len(sample) else ""

    def sample(self, most: int) -> pa.Array:
        """Up to `most` words, evenly spaced through the source."""
        return self.words.take(np.arange(0, len(self.words), len(self.words) // most + 1))

    def in_blocks(self, positions: Ints) -> Iterator[tuple[pa.Array, Floats]]:
        """These words and their vectors, a few megabytes at a time."""
        step = (1 << 19) // self.matrix.shape[1] + 1
        for start in range(0, len(positions), step):
            part = positions[start : start + step]
            yield self.words.take(part), self.matrix[self.rows[part]]

    def find(self, words: Sequence[str]) -> Ints:
        """Each word's position, or -1. An exact match wins over the first in another form."""
        asked = strings(words)
        positions = _positions(asked, self.words)
        missing = np.flatnonzero(positions < 0)
        if len(missing):
            loose = strings(
                [unicodedata.normalize("NFC", words[index]) for index in missing.tolist()]
            )
            joined = pc.replace_substring(pc.utf8_trim_whitespace(loose), " ", "_")
            if self.prefix:
                joined = strings([self.prefix + word for word in joined.to_pylist()])
            folded = pc.utf8_lower(self.words)
            for forms, known in (
                (loose, self.words),
                (strings([unicodedata.normalize("NFD", w) for w in loose.to_pylist()]), self.words),
                (joined, self.words),
                (pc.utf8_lower(loose), folded),
                (pc.utf8_lower(joined), folded),
            ):
                found = positions[missing]
                positions[missing] = np.where(found < 0, _positions(forms, known), found)
        return positions


def strings(words: Iterable[str]) -> pa.Array:
    return pa.array(words, pa.large_string())


def _positions(asked: pa.Array, known: pa.Array) -> Ints:
    # Hashing the few words asked for is far cheaper than hashing millions of known ones.
    hits = np.flatnonzero(pc.is_in(known, asked).to_numpy(zero_copy_only=False))
    among_hits = pc.index_in(asked, known.take(hits)).fill_null(-1).to_numpy()
    positions: Ints = np.append(hits, -1)[among_hits]
    return positions


def usable_rows(matrix: Floats) -> Bools:
    with np.errstate(over="ignore", invalid="ignore"):
        lengths = row_dots(matrix, matrix)
    return np.isfinite(lengths) & (lengths > 0)


def table_in_memory(words: Iterable[object], matrix: Any) -> WordTable:
    names = strings([str(word) for word in words])
    try:
        values = np.asarray(matrix, np.float32)
    except (TypeError, ValueError) as error:
        raise LexrelError(f"The vectors are not an array of numbers: {error}") from error
    if values.ndim != 2 or len(values) != len(names):
        raise LexrelError(
            f"{len(names):,} words need an array with {len(names):,} rows, "
            f"but its shape is {values.shape}."
        )
    kept = np.flatnonzero(usable_rows(values))
    return WordTable(names.take(kept), kept, values, {"left_out": len(names) - len(kept)})


def write_table(
    folder: Path,
    matrix: Iterable[Floats],
    words: list[str],
    about: dict[str, Any],
    rows: Ints | None = None,
) -> None:
    """Store blocks of rows as they come. `words` and `about` may fill up meanwhile."""
    usable, dimensions = [np.zeros(0, bool)], 0
    with (folder / _MATRIX).open("wb") as file, np.errstate(over="ignore"):
        for block in matrix:
            values = np.ascontiguousarray(block, "<f4")
            usable.append(usable_rows(values))
            dimensions = values.shape[1]
            file.write(values.data)
    keep = np.concatenate(usable)
    rows = np.arange(len(words)) if rows is None else rows
    sizes = {"shape": (len(keep), dimensions), "left_out": int((~keep[rows]).sum())}
    metadata = {"about": json.dumps(about | sizes)}
    table = pa.table({"word": strings(words), "row": rows}, metadata=metadata)
    with pa.ipc.new_file(folder / _WORDS, table.schema) as writer:
        writer.write_table(table.filter(keep[rows]).combine_chunks())


def open_table(folder: Path, writable: bool = False) -> WordTable:
    table = pa.ipc.open_file(pa.memory_map(str(folder / _WORDS))).read_all()
    about = json.loads(table.schema.metadata.get(b"about", b""))
    matrix = np.memmap(
        folder / _MATRIX, "<f4", "r+" if writable else "r", shape=tuple(about["shape"])
    )
    stamp = f"{folder.parent.name}/{folder.name}/{(folder / _WORDS).stat().st_mtime_ns}"
    words, rows = table["word"].combine_chunks(), table["row"].to_numpy()
    return WordTable(words, rows, np.asarray(matrix), about, stamp=stamp)
