"""The ready English classifiers, which learn from WordNet for the user's own vectors."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from lexrel import cache, files
from lexrel.arrays import Bools, Ints, best_first
from lexrel.classifiers.calibration import calibrated, fit_calibration, fit_label_weights
from lexrel.classifiers.methods import classifier_named
from lexrel.classifiers.protocol import Arrays, Pairs, Task
from lexrel.classifiers.storage import Stored, read_model, write_model
from lexrel.errors import LexrelError
from lexrel.lexicon.choosing import Judge, promise
from lexrel.lexicon.database import wordnet_folder
from lexrel.mining.space import space_of
from lexrel.pairs.links import REVERSES
from lexrel.progress import note
from lexrel.vectors.fingerprint import fingerprint
from lexrel.vectors.vectors import DEFAULT_WORDS, Vectors
from lexrel.vectors.vocabulary import usable_words

LABELS = list(REVERSES)
UNRELATED = LABELS.index("unrelated")
_RECIPE = 2
_LEAST_RELATED = 200
_UNRELATED_KEPT = 0.25
_ANTONYM_COPIES = 3
_DEV_SHARE, _DEV_PAIRS = 0.08, 30_000
_RERANKED_SHARE, _RERANKER_PAIRS = 0.05, 5500


def ready_model(vectors: Vectors, wordnet: files.PathLike | None, rerank: bool = False) -> Stored:
    """Trained on first use, and then cached. The searched words have no say in it."""
    folder = wordnet_folder(wordnet)

    def build(entry: Path) -> None:
        first = ready_model(vectors, folder).arrays if rerank else None
        cost = "about five minutes on two cores" if rerank else "about a minute"
        note(f"Learning relations from WordNet for {vectors.name}. This takes {cost}, once.")
        leading = Vectors(
            vectors.name, vectors.table, usable_words(vectors.table, DEFAULT_WORDS), ()
        )
        if first is None:
            stored = Stored("spelled", LABELS, [], train_first(leading, folder))
        else:
            stored = Stored("transformer", LABELS, [], train_reranker(leading, folder, first))
        write_model(entry / "model", stored)

    def read(entry: Path) -> Stored:
        try:
            return read_model(entry / "model")
        except LexrelError as error:
            raise ValueError(error) from error

    name = f"{'reranker' if rerank else 'classifier'} {fingerprint(vectors.table)} {folder}"
    return cache.cached(
        "models", name, build, read, f"{_RECIPE} {cache.stamp(sorted(folder.glob('data.*')))}"
    )


def train_first(vectors: Vectors, folder: Path, taught: Bools | None = None) -> Arrays:
    """Learn from neighbours, and from hypernyms, parts and random pairs that are far apart.

    Only pairs of `taught` words are used. Calibration is on neighbours in their true proportions.
    """
    near, far = _examples(vectors, folder, taught)
    random = np.random.default_rng(0)
    checked = random.random(len(near)) < min(_DEV_SHARE, _DEV_PAIRS / len(near))
    kept = ~checked & ((near.labels != UNRELATED) | (random.random(len(near)) < _UNRELATED_KEPT))
    copies = np.where(near.labels == LABELS.index("antonym"), _ANTONYM_COPIES, 1)
    rows = np.arange(len(near)).repeat(copies * kept)
    task = _task(
        vectors.words,
        np.vstack([near.pairs.numbers[rows], far.pairs.numbers]),
        np.append(near.labels[rows], far.labels),
    )
    classifier, dev = classifier_named("spelled"), near[checked]
    arrays = classifier.train(replace(task, dev=dev), [vectors]).arrays
    arrays["temperature"] = np.ones(1, np.float32)
    scores = np.log(classifier.predictor(arrays, [vectors])(dev.pairs) + 1e-12)
    arrays |= fit_calibration(scores, dev.labels, np.arange(len(LABELS)))
    arrays["label_weights"] = fit_label_weights(calibrated(scores, arrays), dev.labels, UNRELATED)
    return arrays


def train_reranker(
    vectors: Vectors, folder: Path, first: Arrays, taught: Bools | None = None
) -> Arrays:
    """Learn from the neighbours that the first classifier rates highest, as those are reranked."""
    near, _ = _examples(vectors, folder, taught)
    shares = Judge(LABELS, classifier_named("spelled").predictor(first, [vectors]))(near.pairs)
    best = best_first(promise(shares), max(int(_RERANKED_SHARE * len(near)), _RERANKER_PAIRS))
    chosen = np.random.default_rng(0).permutation(best)[:_RERANKER_PAIRS]
    return classifier_named("transformer", epochs=1).train(near[chosen], []).arrays


def _examples(vectors: Vectors, folder: Path, taught: Bools | None) -> tuple[Task, Task]:
    """Neighbours, each pair in a random order, and other pairs."""
    from lexrel.lexicon.wordnet import Lexicon

    lexicon, random = Lexicon(folder, vectors.words), np.random.default_rng(0)
    usable = lexicon.known if taught is None else lexicon.known & taught
    edges = space_of(vectors).edges
    near = random.permuted(np.column_stack([edges.first, edges.second]).astype(np.int64), axis=1)
    near = near[usable[near].all(axis=1)]
    labels = lexicon.labels(near)
    if (related := np.count_nonzero(labels != UNRELATED)) < _LEAST_RELATED:
        raise LexrelError(
            f"WordNet relates only {related} neighbours in {vectors.name}, too few to learn from. "
            "The ready classifier needs English words. For others, train a model and give --model."
        )
    far = lexicon.linked_pairs(usable, int(related) // 12, random)
    far = np.vstack([far, random.choice(np.flatnonzero(usable), (len(far), 2))])
    size = len(vectors)
    far = far[
        ~np.isin(np.sort(far) @ [size, 1], np.sort(near) @ [size, 1]) & (far[:, 0] != far[:, 1])
    ]
    return _task(vectors.words, near, labels), _task(vectors.words, far, lexicon.labels(far))


def _task(words: list[str], pairs: Ints, labels: Ints) -> Task:
    reverses = {LABELS.index(one): LABELS.index(other) for one, other in REVERSES.items()}
    return Task(Pairs(words, pairs), labels, len(LABELS), UNRELATED, reverses)
