"""Which words of a source are searched."""

from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexrel.arrays import Bools, Ints, first_occurrences
from lexrel.vectors.table import WordTable

Order = Literal["by frequency", "alphabetical", "not by frequency", "unknown"]
UNORDERED = ("alphabetical", "not by frequency")

_SPELLED = r"^\pL[\pL\pM\p{Cf}]*([-_'’. ]+[\pL\pM]+)*\.?$"
_WORD = r"^(\pN+[-_]?)?\pL[\pL\pM\pN\p{Cf}]*([-_'’.·&: ]+[\pL\pM\pN]+)*\.?$"
_NOT_PUNCTUATION = r"[\pL\pN]"
_PLACEHOLDER = r"^(|</?\w+>|\[(PAD|UNK|CLS|SEP|MASK|unused\d+)\])$"
_SAMPLE = 10_000
_SPELLED_SHARE_OF_A_LANGUAGE = 0.7
_LEADING = 1000


def usable_words(table: WordTable, limit: int | None) -> Ints:
    """Positions of the first `limit` words worth searching, or of all such words.

    In a language that leaves out punctuation, numbers, marked word pieces and all case variants
    but one. In a vocabulary of IDs, digits and letter case are part of the name.
    """
    is_language = _is_language(table)
    prefer_lower = order_of(table) in UNORDERED
    window = len(table.words) if limit is None else 2 * limit
    while True:
        positions = _usable(table, window, is_language, prefer_lower)
        if window >= len(table.words) or len(positions) >= (limit or 0):
            return positions[:limit]
        window *= 4


def order_of(table: WordTable) -> Order:
    """In any language frequent words are short, so a source that starts with them shows it."""
    words = table.words
    if len(words) < 5 * _LEADING or not _is_language(table):
        return "unknown"
    sample, start = _bare(table.sample(_SAMPLE), table), _bare(words[:_LEADING], table)
    # The start counts too, since the many rare words of equal count may be in alphabetical order.
    if _ascends(sample) > 0.9 and _ascends(start) > 0.7:
        return "alphabetical"
    leading, usual = (pc.utf8_length(x).to_numpy() for x in (start, sample))
    if not usual.std():
        return "unknown"
    lead = (usual.mean() - leading.mean()) / usual.std() * _LEADING**0.5
    return "by frequency" if lead > 4 else "not by frequency"


def _ascends(words: pa.Array) -> float:
    """The share of words that sort before the next, with or without regard to case."""
    forms = (words, pc.utf8_lower(words))
    return float(max(pc.mean(pc.less_equal(x[:-1], x[1:])).as_py() for x in forms))


def _is_language(table: WordTable) -> bool:
    """Judged on the start and on the whole, since a sorted source starts with numbers."""
    for sample in (table.words[:_SAMPLE], table.sample(2000)):
        bare = _bare(sample, table)
        names = bare.filter(_matches(bare, _NOT_PUNCTUATION) & ~_matches(bare, "^##|@@$"))
        if _matches(names, _SPELLED).sum() >= _SPELLED_SHARE_OF_A_LANGUAGE * len(names) > 0:
            return True
    return False


def _usable(table: WordTable, window: int, is_language: bool, prefer_lower: bool) -> Ints:
    names = words = table.words[:window]
    if is_language:
        positions, names = (
            np.flatnonzero(_matches(_bare(words, table), _WORD)),
            pc.utf8_lower(words),
        )
    else:
        positions = np.flatnonzero(~_matches(words, _PLACEHOLDER))
    if prefer_lower:
        has_capital = pc.not_equal(words, names).to_numpy(zero_copy_only=False)
        positions = positions[np.argsort(has_capital[positions], kind="stable")]
    name_ids = pc.dictionary_encode(names.take(positions)).indices.to_numpy()
    positions = np.sort(positions[first_occurrences(name_ids)])
    return positions[first_occurrences(table.rows[positions])]


def _bare(words: pa.Array, table: WordTable) -> pa.Array:
    return (
        pc.replace_substring(words, table.prefix, "", max_replacements=1) if table.prefix else words
    )


def _matches(words: pa.Array, pattern: str) -> Bools:
    found: Bools = pc.match_substring_regex(words, pattern).to_numpy(zero_copy_only=False)
    return found
