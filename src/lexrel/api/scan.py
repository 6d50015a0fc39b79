"""`lexrel.scan`, and the evidence that it adds to other results."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexrel.api.arguments import check_seed
from lexrel.api.result import Result
from lexrel.arrays import Ints, ranks_within
from lexrel.corpus import scanning
from lexrel.corpus.corpus import Text, open_text
from lexrel.corpus.mentions import terms_for, words_between
from lexrel.errors import LexrelError, check_count
from lexrel.pairs.reading import read_pairs
from lexrel.pairs.table import PairTable

_DRAWN_FOR_EACH = 4


def scan(
    corpus: Any,
    pairs: Any = None,
    *,
    words: Iterable[str] | None = None,
    sentences: int | str = 0,
    seed: int = 0,
) -> Result:
    """Count the sentences that hold both words of each of `pairs`, or any two of `words`.

    The count is the `score`. With `sentences`, a number or "all", each pair has a row for each of
    that many of them, with the columns `sentence` and `between`.
    """
    if (pairs is None) == (words is None):
        raise LexrelError("Give either pairs or words to scan for.")
    limit = sentence_limit(sentences, least=0)
    check_seed(seed)
    table = read_pairs(() if pairs is None else pairs)
    names, numbers = table.numbered()
    if words is not None:
        names = list(dict.fromkeys([words] if isinstance(words, str) else map(str, words)))
    text = open_text(corpus)
    terms, term_of = terms_for(names, text.corpus.keep_case)
    keys = scanning.couple_keys(term_of[numbers[:, 0]], term_of[numbers[:, 1]], terms.count)
    shared = scanning.scan(text, terms, keys if words is None else None, limit, seed)
    columns = table.by_name()
    if words is not None:
        keys, first = shared.keys, np.unique(term_of, return_index=True)[1]
        numbers = first[np.stack(np.divmod(keys, max(terms.count, 1)), axis=1)]
        heads, tails = (pa.array(names, pa.string()).take(side) for side in numbers.T)
        columns = {"head": heads, "tail": tails}
    columns["score"] = pa.array(shared.count_of(keys))
    if limit:
        sizes, hits = shared.sentences_of(keys)
        found = _fetched(text, hits)
        between = words_between(found, term_of[numbers].repeat(sizes, axis=0), terms)
        # A pair with no sentence keeps one row.
        owners = np.arange(len(keys)).repeat(np.maximum(sizes, 1))
        places = pa.array(np.cumsum(sizes[owners] > 0) - 1, mask=sizes[owners] == 0)
        columns = {name: column.take(owners) for name, column in columns.items()}
        columns |= {"sentence": found.take(places), "between": between.take(places)}
    return Result(columns, table.inputs + text.inputs)


def sentence_limit(sentences: object, least: int = 1) -> int:
    if sentences == "all":
        return scanning.EVERY
    check_count("sentences", sentences, least)
    return min(int(str(sentences)), scanning.EVERY)


def evidence_columns(table: PairTable, text: Text, count: int, seed: int) -> dict[str, Any]:
    """How many sentences hold each pair, and the shortest of a sample of those, none twice."""
    words, numbers = table.numbered()
    terms, term_of = terms_for(words, text.corpus.keep_case)
    keys = scanning.couple_keys(term_of[numbers[:, 0]], term_of[numbers[:, 1]], terms.count)
    shared = scanning.scan(text, terms, keys, _DRAWN_FOR_EACH * count, seed)
    sizes, hits = shared.sentences_of(keys)
    found = _fetched(text, hits).dictionary_encode()
    sentences = pc.replace_substring_regex(found.dictionary, r"\s+", " ").cast(pa.string())
    drawn = np.arange(len(keys)).repeat(sizes) * len(hits) + found.indices.to_numpy()
    owners, which = np.divmod(np.unique(drawn), max(len(hits), 1))
    ranks = ranks_within(owners, np.lexsort((pc.utf8_length(sentences).to_numpy()[which], owners)))
    places = np.full((count, len(keys)), len(sentences))
    places[ranks[ranks < count], owners[ranks < count]] = which[ranks < count]
    sentences = pa.concat_arrays([sentences, pa.array([""])])
    quotes = {f"evidence_{rank}": sentences.take(row) for rank, row in enumerate(places, 1)}
    return {"sentences": shared.count_of(keys), **quotes}


def _fetched(text: Text, numbers: Ints) -> pa.Array:
    distinct, which = np.unique(numbers, return_inverse=True)
    return text.sentences(distinct).take(which)
