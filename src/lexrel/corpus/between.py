"""The words between two terms, and the choice of pairs, after Camacho-Collados et al. 2019."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from lexrel.arrays import Ints, positions_in, ranks_within, runs
from lexrel.corpus.corpus import Text
from lexrel.corpus.mentions import Mentions, Terms, terms_for
from lexrel.corpus.merging import merged
from lexrel.corpus.scanning import couples, summed
from lexrel.corpus.shards import tokens_of
from lexrel.corpus.tokens import folded

WINDOW = 10
PAIR_WORDS = 100_000
_STOP_WORDS = 235
_LEAST_WORD_COUNT, _LEAST_PAIR_COUNT = 5, 20
_PAIRS = 3_000_000


def select_pairs(text: Text) -> list[tuple[str, str]]:
    """For each frequent word, the later words of highest mutual information with it."""
    words = text.word_counts()
    words = words.filter(pc.greater_equal(words["count"], _LEAST_WORD_COUNT))
    words = words.slice(min(_STOP_WORDS * len(words) // PAIR_WORDS, _STOP_WORDS))
    usable = pc.invert(pc.match_substring_regex(words["key"], r"^\pN+$|__"))
    spellings = words.filter(usable)["spelling"][:PAIR_WORDS].to_pylist()
    terms, numbers = terms_for(spellings, text.corpus.keep_case)
    names = dict(zip(numbers[::-1].tolist(), spellings[::-1], strict=True))

    parts = text.map("Choosing pairs", _count_near, terms)
    keys, weights, counts = merged(parts, _added, lambda part: len(part[0]))
    heads, tails = np.divmod(keys, max(terms.count, 1))
    left, right = np.bincount(heads, weights), np.bincount(tails, weights)
    heads, tails, weights = (x[counts >= _LEAST_PAIR_COUNT] for x in (heads, tails, weights))
    order = np.lexsort((-weights / left[heads] / right[tails], heads))
    kept = order[ranks_within(heads, order)[order] < _PAIRS // max(terms.count, 1)]
    return [(names[a], names[b]) for a, b in zip(heads[kept], tails[kept], strict=True)]


def middle_words(text: Text, terms: Terms, keys: Ints) -> tuple[list[str], sparse.csr_array]:
    """Words, and how often each is between the terms of each key, head · terms.count + tail.

    The keys must be in order, each once.
    """
    vocabulary = pa.array([], pa.string())
    total = sparse.csr_array((len(keys), 0))
    for words, counts in text.map("Reading between words", _count_middles, terms, keys):
        vocabulary = pa.concat_arrays([vocabulary, words]).unique()
        columns = pc.index_in(words, vocabulary).to_numpy()[counts.col]
        total.resize((len(keys), len(vocabulary)))
        total += sparse.csr_array((counts.data, (counts.row, columns)), total.shape)
    return vocabulary.to_pylist(), total


def _near(found: Mentions) -> Iterator[tuple[Ints, Ints]]:
    """Mentions of different terms in one sentence, with 1 to WINDOW − 1 tokens between them."""
    first = np.searchsorted(found.starts, found.stops + 1)
    last = np.minimum(
        np.searchsorted(found.starts, found.stops + WINDOW),
        np.searchsorted(found.sentences, found.sentences, "right"),
    )
    for heads, tails in couples(first, np.maximum(last - first, 0)):
        differ = found.terms[heads] != found.terms[tails]
        yield heads[differ], tails[differ]


def _count_near(shard: bytes, number: int, terms: Terms) -> list[np.ndarray]:
    found = terms.find(tokens_of(shard))
    parts = []
    for heads, tails in _near(found):
        distances = found.starts[tails] - found.stops[heads] + 1
        keys = found.terms[heads] * terms.count + found.terms[tails]
        parts.append([keys, 1 / distances, np.ones_like(keys)])
    return _added(parts)


def _added(parts: list[list[np.ndarray]]) -> list[np.ndarray]:
    return list(summed(*map(np.concatenate, zip(*parts, strict=True))))


def _count_middles(
    shard: bytes, number: int, terms: Terms, keys: Ints
) -> tuple[pa.Array, sparse.coo_array]:
    tokens = tokens_of(shard)
    found, words = (
        terms.find(tokens),
        folded(tokens.vocabulary, terms.keep_case).dictionary_encode(),
    )
    total = sparse.csr_array((len(keys), len(words.dictionary)))
    for heads, tails in _near(found):
        rows = positions_in(keys, found.terms[heads] * terms.count + found.terms[tails])
        starts, stops = found.stops[heads[rows >= 0]], found.starts[tails[rows >= 0]]
        rows, gaps = rows[rows >= 0], stops - starts
        columns = words.indices.to_numpy()[tokens.numbers[runs(starts, gaps)]]
        total += sparse.csr_array(
            (np.ones(len(columns)), (rows.repeat(gaps), columns)), total.shape
        )
    used = np.unique(total.indices)
    return words.dictionary.take(used), total[:, used].tocoo()
