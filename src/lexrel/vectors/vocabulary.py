"""Which words of a source are searched."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexrel.arrays import Bools, Ints, first_occurrences
from lexrel.vectors.table import WordTable

_SPELLED = r"^\pL[\pL\pM\p{Cf}]*([-_'’. ]+[\pL\pM]+)*\.?$"
_WORD = r"^(\pN+[-_]?)?\pL[\pL\pM\pN\p{Cf}]*([-_'’.·&: ]+[\pL\pM\pN]+)*\.?$"
_NOT_PUNCTUATION = r"[\pL\pN]"
_PLACEHOLDER = r"^(</?\w+>|\[(PAD|UNK|CLS|SEP|MASK|unused\d+)\])$"
_SAMPLE = 20_000
_SPELLED_SHARE_OF_A_LANGUAGE = 0.7


def usable_words(table: WordTable, limit: int | None) -> Ints:
    """Positions of the first `limit` words worth searching, or of all such words.

    In a language that leaves out punctuation, numbers, marked word pieces and all case variants
    but the first. In a vocabulary of IDs, digits and letter case are part of the name.
    """
    is_language = _is_language(table.words[:_SAMPLE])
    window = len(table.words) if limit is None else 2 * limit
    while True:
        positions = _usable(table.words[:window], table.rows[:window], is_language)
        if window >= len(table.words) or len(positions) >= (limit or 0):
            return positions[:limit]
        window *= 4


def _is_language(sample: pa.Array) -> bool:
    names = sample.filter(_matches(sample, _NOT_PUNCTUATION) & ~_matches(sample, "^##|@@$"))
    return bool(_matches(names, _SPELLED).sum() >= _SPELLED_SHARE_OF_A_LANGUAGE * len(names) > 0)


def _usable(words: pa.Array, rows: Ints, is_language: bool) -> Ints:
    if is_language:
        positions, names = np.flatnonzero(_matches(words, _WORD)), pc.utf8_lower(words)
    else:
        positions, names = np.flatnonzero(~_matches(words, _PLACEHOLDER)), words
    name_ids = pc.dictionary_encode(names.take(positions)).indices.to_numpy()
    positions = positions[first_occurrences(name_ids)]
    return positions[first_occurrences(rows[positions])]


def _matches(words: pa.Array, pattern: str) -> Bools:
    found: Bools = pc.match_substring_regex(words, pattern).to_numpy(zero_copy_only=False)
    return found
