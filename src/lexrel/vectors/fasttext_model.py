"""fastText's `.bin`: a row for each word and each bucket of character n-grams."""

import struct
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from lexrel.arrays import Floats, Ints
from lexrel.errors import LexrelError
from lexrel.native import kernel
from lexrel.parallel import blocks
from lexrel.vectors.table import MAX_DIMENSIONS, WordTable, open_table

_MAGIC = b"\xba\x16\x4f\x2f"
_SUPERVISED = 3
_END_OF_SENTENCE = b"</s>"
_MOST_WORD_BYTES = 1 << 16


def is_fasttext(opening: bytes) -> bool:
    """Old models have no signature, and start with their settings."""
    if opening.startswith(_MAGIC) or len(opening) < 32:
        return opening.startswith(_MAGIC)
    dimensions, *_, loss, model = struct.unpack_from("<8i", opening)
    return bool(0 < dimensions <= MAX_DIMENSIONS and 0 < loss < 5 and 0 < model < 4)


class FastTextReader:
    def __init__(self, file: BinaryIO, name: str) -> None:
        self._file, self._name = file, name
        self._words: list[bytes] = []
        self.settings: dict[str, int] = {}

    def rows(self, words: list[str]) -> Iterator[Floats]:
        """Yield the stored rows. `finish` then turns the first of them into word vectors."""
        is_new = self._file.read(4) == _MAGIC
        version = self._unpack("<i")[0] if is_new else self._file.seek(0)
        dimensions, *_, model, buckets, shortest, longest, _, _ = self._unpack("<12id")
        entries, count, _, _ = self._unpack("<3iq")
        pruned = self._unpack("<q")[0] if is_new else 0
        self._words = self._entries(entries)[:count]
        if pruned > 0 or (is_new and self._unpack("<?")[0]):
            raise LexrelError(f"{self._name} is a quantised fastText model. Use its .bin or .vec.")
        if (
            self._unpack("<2q") != (count + buckets, dimensions)
            or not 1 < dimensions <= MAX_DIMENSIONS
        ):
            raise EOFError("the matrix does not fit the vocabulary")
        if not buckets or (version == 11 and model == _SUPERVISED):
            longest = 0
        self.settings = {
            "first": count,
            "buckets": buckets,
            "shortest": shortest,
            "longest": longest,
        }
        words += [word.decode(errors="replace") for word in self._words]
        step = (1 << 20) // dimensions
        for start in range(0, count + buckets, step):
            size = min(step, count + buckets - start)
            yield np.frombuffer(self._read(4 * size * dimensions), "<f4").reshape(size, dimensions)

    def finish(self, folder: Path) -> None:
        """A word's vector is the mean of its own row and those of its n-grams."""
        matrix = open_table(folder, writable=True).matrix
        for part in blocks(len(self._words), 4096):
            rows, ends = _subwords(self._words[part], self.settings)
            _average(matrix, part.start, rows, ends)

    def _entries(self, count: int) -> list[bytes]:
        """Each is a word, a zero byte, and nine bytes of count and kind."""
        words: list[bytes] = []
        data, start, base = b"", 0, self._file.tell()
        while len(words) < count:
            end = data.find(b"\0", start)
            if 0 <= end <= len(data) - 10:
                words.append(data[start:end])
                start = end + 10
            elif len(data) - start < _MOST_WORD_BYTES and (more := self._file.read(1 << 20)):
                data, base, start = data[start:] + more, base + start, 0
            else:
                raise EOFError("the vocabulary is incomplete")
        self._file.seek(base + start)
        return words

    def _read(self, size: int) -> bytes:
        if len(data := self._file.read(size)) < size:
            raise EOFError("the model is incomplete")
        return data

    def _unpack(self, layout: str) -> tuple[Any, ...]:
        return struct.unpack(layout, self._read(struct.calcsize(layout)))


def with_subwords(table: WordTable) -> WordTable:
    def pieces(word: str) -> list[tuple[int, int]]:
        return [(row, 1) for row in _subwords([word.encode()], table.about["subwords"])[0].tolist()]

    return replace(table, pieces=pieces)


def _subwords(words: list[bytes], settings: dict[str, int]) -> tuple[Ints, Ints]:
    """The rows of the words' n-grams, and where each word's end among them."""
    wrapped = [b"" if word == _END_OF_SENTENCE else b"<%b>" % word for word in words]
    data, ends = np.frombuffer(b"".join(wrapped), np.int8), np.cumsum([len(w) for w in wrapped])
    hashes, hash_ends = _hashes(data, ends, settings["shortest"], settings["longest"])
    return settings["first"] + hashes % max(settings["buckets"], 1), hash_ends


@kernel
def _hashes(data: NDArray[np.int8], ends: Ints, shortest: int, longest: int) -> tuple[Ints, Ints]:
    """FNV-1a of each run of characters. As in fastText, bytes are signed."""
    hashes, hash_ends, begin = [np.int64(0)], np.empty(len(ends), np.int64), 0
    for word, end in enumerate(ends):
        for start in range(begin, end):
            state, characters = np.int64(2166136261), 0
            for stop in range(start, start if data[start] & 0xC0 == 0x80 else end):
                state = ((state ^ data[stop]) & 0xFFFFFFFF) * 16777619 & 0xFFFFFFFF
                if stop + 1 < end and data[stop + 1] & 0xC0 == 0x80:
                    continue
                characters += 1
                if characters > longest:
                    break
                is_bracket = characters == 1 and (start == begin or stop + 1 == end)
                if characters >= shortest and not is_bracket:
                    hashes.append(state)
        hash_ends[word], begin = len(hashes) - 1, end
    return np.array(hashes)[1:], hash_ends


@kernel
def _average(matrix: Floats, first: int, rows: Ints, ends: Ints) -> None:
    start = 0
    for word, end in enumerate(ends):
        total, share = matrix[first + word], np.float32(1 / (1 + end - start))
        for row in rows[start:end]:
            for axis in range(len(total)):
                total[axis] += matrix[row, axis]
        for axis in range(len(total)):
            total[axis] *= share
        start = end
