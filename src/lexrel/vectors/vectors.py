"""Word vectors as the rest of lexrel sees them."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from numbers import Integral
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow.compute as pc

from lexrel import files
from lexrel.arrays import Bools, Floats, Ints, first_occurrences
from lexrel.errors import LexrelError, listed
from lexrel.progress import note, status
from lexrel.vectors.sources import is_words_and_array, open_source
from lexrel.vectors.table import WordTable
from lexrel.vectors.vocabulary import UNORDERED, order_of, usable_words

DEFAULT_WORDS = 30_000
JOINER = "__"
"""Joins two words in the key of a pair's vector."""
_ALWAYS_WHOLE = 50_000
_WHOLE_IF_UNORDERED = 250_000
Words = int | files.PathLike | Iterable[str] | None


@dataclass(frozen=True)
class Lookup:
    """The vectors of some words. The row of an unknown word is zeros."""

    matrix: Floats
    positions: Ints
    """Where each word is in the source, or -1."""
    composed: Bools
    """The source lacks the word, and its vector is the mean of its pieces, weighted by length."""

    @property
    def known(self) -> Bools:
        return (self.positions >= 0) | self.composed


class Vectors:
    """A whole source of word vectors, and the part of it that is searched."""

    def __init__(
        self,
        name: str,
        table: WordTable,
        positions: Ints,
        inputs: tuple[str, ...],
        chosen: bool = True,
    ) -> None:
        self.name = name
        self.table = table
        self.positions = positions
        self.chosen = chosen
        """Whether the searched words were asked for, and are not merely the default ones."""
        self.inputs = inputs
        """The files behind these vectors, which no output may overwrite."""

    def __len__(self) -> int:
        return len(self.positions)

    def __repr__(self) -> str:
        return f"<Vectors {self.name}: {len(self):,} words, {self.dimensions} dimensions>"

    @property
    def dimensions(self) -> int:
        return int(self.table.matrix.shape[1])

    @cached_property
    def words(self) -> list[str]:
        """The searched words, in the source's order."""
        words: list[str] = self.table.words.take(self.positions).to_pylist()
        return words

    @property
    def matrix(self) -> Floats:
        """A copy of the searched words' vectors."""
        return self.table.matrix[self.table.rows[self.positions]]

    @property
    def holds_pairs(self) -> bool:
        return bool(pc.mean(pc.match_substring(self.table.sample(500), JOINER)).as_py() > 0.5)

    def info(self) -> dict[str, object]:
        """The source's format, size and order, and anything odd about it."""
        from lexrel.vectors.summary import summarise

        return {"source": self.name, **summarise(self.table), "searched": len(self)}

    def save(self, path: files.PathLike, *, searched_only: bool = False) -> None:
        """Write word2vec text (.txt, .vec), word2vec binary (.bin) or lexrel's format (.lexrel)."""
        from lexrel.vectors.converting import save_vectors

        files.check_output(path, self.inputs)
        everything = np.arange(len(self.table.words))
        save_vectors(path, self.table, self.positions if searched_only else everything)

    def leading(self, count: int) -> "Vectors":
        return Vectors(self.name, self.table, self.positions[:count], self.inputs)

    def lookup(self, words: Sequence[str]) -> Lookup:
        """Find words anywhere in the source, in any letter case."""
        table = self.table
        positions = table.find(words)
        matrix = table.matrix[table.rows[positions]]
        matrix[positions < 0] = 0
        composed = np.zeros(len(words), bool)
        if table.pieces:
            for index in np.flatnonzero(positions < 0).tolist():
                if pieces := table.pieces(words[index]):
                    rows, lengths = np.transpose(pieces)
                    matrix[index] = np.average(table.matrix[rows], axis=0, weights=lengths)
                    composed[index] = True
        return Lookup(matrix, positions, composed)

    def composed_among(self, words: Sequence[str]) -> list[str]:
        return list(compress(words, self.lookup(words).composed)) if self.table.pieces else []

    def note_lookup(self, words: Sequence[str], found: Lookup, fate: str) -> None:
        """Name the unknown words, with the `fate` of their pairs, and the composed ones."""
        if unknown := self.with_near_spellings(compress(words, ~found.known)):
            note(f"Pairs with these words {fate}, since {self.name} lacks them: {unknown}.")
        if composed := self.with_near_spellings(compress(words, found.composed), edits=1):
            note(f"Composed from word pieces, and so less reliable: {composed}.")

    def with_near_spellings(self, words: Iterable[str], edits: int = 2) -> str:
        """List words for a message, the first few with near spellings."""
        if not (names := list(dict.fromkeys(words))):
            return ""
        from rapidfuzz import process
        from rapidfuzz.distance import OSA

        for index, word in enumerate(names[:8]):
            near = process.extract(
                word,
                self.words,
                scorer=OSA.distance,
                processor=str.lower,
                limit=3,
                score_cutoff=min(edits, len(word) // 3),
            )
            if near:
                names[index] += f" (did you mean {' or '.join(match[0] for match in near)}?)"
        return listed(names)


def load(source: Any = None, words: Words = None) -> Vectors:
    """Open word vectors and choose the vocabulary to search.

    `source` is a file, a folder, a hub model, gensim `KeyedVectors`, a spaCy pipeline, a dict, or
    a tuple of words and an array; None gives the default vectors. `words` is a number of leading
    words (about 30,000 if None), "all", a list of words, or a file with one word on each line.
    """
    if isinstance(source, Vectors):
        return source if words is None else searched(source.name, source.table, words)
    name, table = open_source(source)
    if table.left_out:
        note(f"{name}: left out {table.left_out:,} words whose vector is zero or not finite.")
    return searched(name, table, words)


def searched(name: str, table: WordTable, words: Words) -> Vectors:
    positions = _default_words(name, table) if words is None else _choose(name, table, words)
    if len(positions) < 2:
        raise LexrelError(f"{name}: fewer than two words are usable, so there is no pair.")
    status(f"{name}: {len(positions):,} of {len(table.words):,} words are searched.")
    word_files = (str(words),) if isinstance(words, str | Path) else ()
    return Vectors(name, table, positions, (name, *table.files, *word_files), words is not None)


def load_several(sources: Any, words: Words = None) -> list[Vectors]:
    """One source, or a list of them."""
    is_list = isinstance(sources, list | tuple) and not is_words_and_array(sources)
    return [load(source, words) for source in ((sources or [None]) if is_list else [sources])]


def read_words(path: files.PathLike) -> list[str]:
    """The words of a file that has one on each line."""
    lines = files.decode(files.read_bytes(path), path).replace("\r", "\n").split("\n")
    return [word for line in lines if (word := line.strip(" \t"))]


def words_in(given: Iterable[str] | os.PathLike[str] | None) -> tuple[list[str], tuple[str, ...]]:
    """One word, several, or those of a file, and then also that file's name."""
    if isinstance(given, os.PathLike):
        return read_words(given), (os.fspath(given),)
    return [given] if isinstance(given, str) else [*map(str, () if given is None else given)], ()


def _default_words(name: str, table: WordTable) -> Ints:
    """The leading words, unless those would be an arbitrary part of the source."""
    if len(table.words) <= _ALWAYS_WHOLE:
        return usable_words(table, None)
    order = order_of(table)
    if order in UNORDERED and len(table.words) <= _WHOLE_IF_UNORDERED:
        return usable_words(table, None)
    if order != "by frequency":
        note(
            f"{name}: the first {DEFAULT_WORDS:,} of {len(table.words):,} words are searched, but "
            f"their order is {order}. If they are not the frequent ones, use --words all or a list."
        )
    return usable_words(table, DEFAULT_WORDS)


def _choose(name: str, table: WordTable, words: Any) -> Ints:
    if isinstance(words, Integral):
        if int(words) < 2:
            raise LexrelError(f"The number of words must be at least 2, not {words}.")
        return usable_words(table, int(words))
    if isinstance(words, str) and words == "all":
        return usable_words(table, None)
    wanted = read_words(words) if isinstance(words, str | Path) else [str(word) for word in words]
    positions = table.find(wanted)
    if missing := [wanted[index] for index in np.flatnonzero(positions < 0)]:
        note(f"Not searched, since {name} lacks them: {listed(missing)}.")
    positions = np.unique(positions[positions >= 0])
    return positions[first_occurrences(table.rows[positions])]
