"""Skip-gram word2vec and fastText through gensim, cached."""

import threading
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow.compute as pc

from lexrel import cache, files
from lexrel.corpus.corpus import Text
from lexrel.corpus.shards import tokens_of
from lexrel.corpus.tokens import folded
from lexrel.errors import LexrelError
from lexrel.progress import bar, note, status
from lexrel.vectors.table import WordTable, open_table, write_table

METHODS = ("word2vec", "fasttext")
_RECIPE = 1
"""Changes with the settings that are chosen here."""
LEAST_TOKENS = 10_000
_LEAST_WORDS = 20
_FEW_TOKENS = 1_000_000
_TOKENS_TO_SEE = {"word2vec": 200_000_000, "fasttext": 80_000_000}
_DIMENSIONS = {100_000_000: 300, 5_000_000: 150, 0: 100}
"""By the least number of tokens."""
_PHRASE_SCORE = 0.5
"""The least normalised mutual information between the two words of a phrase."""
_PHRASE_COUNT = 10


@dataclass(frozen=True)
class Training:
    method: str = "word2vec"
    dimensions: int | None = None
    epochs: int | None = None
    window: int = 5
    min_count: int = 5
    phrases: bool = False
    seed: int = 0


def trained_table(text: Text, settings: Training) -> WordTable:
    exact = text.corpus.workers.count == 1
    name = f"{text.key} {settings}{' cased' * text.corpus.keep_case}{' one thread' * exact}"
    table = cache.cached(
        "vectors",
        name,
        lambda folder: _train(text, settings, folder),
        open_table,
        f"{text.state} {_RECIPE}",
    )
    if (size := table.about["tokens"]) < _FEW_TOKENS:
        note(
            f"{text.corpus.name} has only {size:,} words of text. Vectors need millions to hold "
            "more than a few relations."
        )
    return replace(table, files=text.inputs)


class _Sentences:
    """Lists of folded tokens. gensim reads them on a thread of its own, once for each epoch."""

    def __init__(self, text: Text) -> None:
        self.text, self.stopped = text, threading.Event()
        self.join: Callable[[list[str]], list[str]] = list
        self.advance: Callable[[float], object] = int
        self.failure: Exception | None = None

    def __iter__(self) -> Iterator[list[str]]:
        try:
            for path in self.text.shards:
                tokens = tokens_of(files.read_bytes(path))
                keys = folded(tokens.vocabulary, self.text.corpus.keep_case).to_pylist()
                words = np.array(keys, object)[tokens.numbers].tolist()
                for start, stop in pairwise(tokens.bounds.tolist()):
                    if self.stopped.is_set():
                        return
                    yield self.join(words[start:stop])
                self.advance(1)
        except Exception as error:  # gensim would wait for ever if its thread died
            self.failure = error


def _train(text: Text, settings: Training, folder: Path) -> None:
    from gensim.models import FastText, Word2Vec

    words = text.word_counts()
    size = int(pc.sum(words["count"]).as_py())
    words = words.filter(pc.greater_equal(words["count"], settings.min_count))
    if size < LEAST_TOKENS or len(words) < _LEAST_WORDS:
        raise LexrelError(
            f"{text.corpus.name} is too small to train vectors on: it has {size:,} words of text, "
            f"and {len(words):,} distinct ones that occur {settings.min_count} times or more. "
            "Give more text (millions of words is good), or ready vectors with --vectors."
        )
    keys = words["key"].to_pylist()
    spellings = dict(zip(keys, words["spelling"].to_pylist(), strict=True))
    counts = dict(zip(keys, words["count"].to_pylist(), strict=True))
    sentences = _Sentences(text)
    if settings.phrases:
        counts = _join_phrases(sentences, spellings)

    dimensions = settings.dimensions or next(d for least, d in _DIMENSIONS.items() if size >= least)
    epochs = settings.epochs or int(np.clip(round(_TOKENS_TO_SEE[settings.method] / size), 5, 30))
    status(f"Training {settings.method}: {size:,} words, {dimensions} dimensions, {epochs} epochs.")
    options: dict[str, Any] = {
        "sg": 1,
        "vector_size": dimensions,
        "window": settings.window,
        "min_count": settings.min_count,
        "epochs": epochs,
        "sample": max(1e-4, 1 / len(counts)),  # in a small vocabulary every word is frequent
        "seed": settings.seed,
        "workers": text.corpus.workers.count,
    }
    if settings.method == "fasttext":
        model = FastText(bucket=min(2_000_000, 10 * len(counts)), **options)
    else:
        model = Word2Vec(**options)
    model.build_vocab_from_freq(counts)
    with bar(f"Training {settings.method}", epochs * len(text.shards), "shards") as progress:
        sentences.advance = progress.update
        try:
            model.train(sentences, total_examples=_sentence_count(text), epochs=epochs)
        finally:
            sentences.stopped.set()
    if sentences.failure:
        raise sentences.failure
    names = [spellings[key] for key in model.wv.index_to_key]
    about = {"format": f"{settings.method}, {epochs} epochs", "tokens": size}
    write_table(folder, [model.wv.vectors], names, about)


def _sentence_count(text: Text) -> int:
    return sum(len(tokens_of(files.read_bytes(path))) for path in text.shards)


def _join_phrases(sentences: _Sentences, spellings: dict[str, str]) -> dict[str, int]:
    """Make `sentences` join phrases, add their spellings, and count again."""
    from gensim.models.phrases import Phrases

    with bar("Finding phrases", 2 * len(sentences.text.shards), "shards") as progress:
        sentences.advance = progress.update
        # No token holds a space, so a phrase can be split again.
        found = Phrases(sentences, _PHRASE_COUNT, _PHRASE_SCORE, delimiter=" ", scoring="npmi")
        phrases = found.freeze()
        for phrase in list(phrases.phrasegrams):
            if all(word in spellings for word in phrase.split(" ")):
                spellings[phrase] = "_".join(spellings[word] for word in phrase.split(" "))
            else:
                del phrases.phrasegrams[phrase]
        sentences.join = phrases.__getitem__
        return Counter(word for sentence in sentences for word in sentence if word in spellings)
