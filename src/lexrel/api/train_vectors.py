"""`lexrel.train_vectors`"""

from typing import Any

import numpy as np

from lexrel.api.arguments import check_seed
from lexrel.corpus.corpus import Text, open_text
from lexrel.corpus.training import METHODS, Training, trained_table
from lexrel.errors import LexrelError, check_choice, check_count
from lexrel.vectors.table import MAX_DIMENSIONS, table_in_memory
from lexrel.vectors.vectors import JOINER, Vectors, Words, searched


def train_vectors(
    corpus: Any,
    *,
    method: str = "word2vec",
    dimensions: int | None = None,
    epochs: int | None = None,
    window: int = 5,
    min_count: int = 5,
    phrases: bool = False,
    seed: int = 0,
) -> Vectors:
    """Train skip-gram vectors on text, or fetch those that the cache has for it.

    `dimensions` and `epochs` follow the size of the corpus unless given. The method "relpair" gives
    a vector for each pair that it selects, named word1__word2.
    """
    check_choice("method", method, (*METHODS, "relpair"))
    check_count("dimensions", 1 if dimensions is None else dimensions, most=MAX_DIMENSIONS)
    check_count("epochs", 1 if epochs is None else epochs)
    check_count("window", window, most=10_000)
    check_count("min_count", min_count)
    check_seed(seed)
    text, kind = open_text(corpus), "fasttext" if method == "relpair" else method
    settings = Training(kind, dimensions, epochs, window, min_count, phrases, seed)
    vectors = vectors_of(text, settings=settings)
    return _pair_vectors(text, vectors) if method == "relpair" else vectors


def vectors_of(text: Text, words: Words = None, settings: Training | None = None) -> Vectors:
    chosen = settings or Training()
    return searched(f"{chosen.method} of {text.corpus.name}", trained_table(text, chosen), words)


def _pair_vectors(text: Text, vectors: Vectors) -> Vectors:
    from lexrel.corpus.between import select_pairs
    from lexrel.encoders.encoder import number_words
    from lexrel.encoders.relpair import RelPairEncoder

    pairs = select_pairs(text)
    if len(pairs) < 2:
        raise LexrelError(f"{text.corpus.name} is too small: no pairs occur together 20 times.")
    prepared = RelPairEncoder(text, vectors).prepare(*number_words(pairs))
    known = np.flatnonzero(prepared.known)
    table = table_in_memory((JOINER.join(pairs[place]) for place in known), prepared.rows(known))
    return Vectors(
        f"relpair of {text.corpus.name}", table, np.arange(len(table.words)), text.inputs
    )
