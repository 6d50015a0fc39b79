"""`lexrel.train`"""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import compress
from typing import Any

import numpy as np

from lexrel.api.arguments import check_seed, matching_label
from lexrel.api.evaluate import Evaluation, label_rows
from lexrel.api.labelling import check_labels, reverse_labels, training_labels
from lexrel.api.model import Model, known_pairs
from lexrel.arrays import Ints
from lexrel.classifiers.methods import METHODS, classifier_named
from lexrel.classifiers.protocol import Pairs, Task
from lexrel.classifiers.validation import answers, balanced_limit, cross_validate, limited
from lexrel.errors import LexrelError, check_choice, check_count
from lexrel.evaluation import folds as splits
from lexrel.pairs.reading import read_pairs
from lexrel.pairs.table import Pair, PairTable
from lexrel.progress import note
from lexrel.vectors.vectors import Vectors, Words, load_several


def train(
    pairs: Any,
    vectors: Any = None,
    *,
    method: str = "static",
    base: Any = None,
    epochs: int | None = None,
    device: str = "auto",
    dev: Any = None,
    unrelated: str | None = None,
    symmetric: str | Iterable[str] = (),
    inverse: Mapping[str, str] | Iterable[Pair] = (),
    limit: int | str | None = None,
    folds: int | None = None,
    plain_folds: bool = False,
    words: Words = None,
    seed: int = 0,
) -> Model:
    """Learn the labels of pairs from one embedding or a list of them.

    The method "transformer" takes no vectors. It tunes `base`, a hub model or a folder.

    `model.evaluation` scores it by cross-validation if `folds` is given, else on `dev`, else on
    pairs that training held out. `limit` caps the unrelated pairs of each head; "auto" chooses it.
    """
    check_choice("method", method, METHODS)
    check_seed(seed)
    if limit not in (None, "auto"):
        check_count("limit", limit)
    if plain_folds and folds is None:
        raise LexrelError("Plain folds need a number of folds.")
    check_count("epochs", 1 if epochs is None else epochs)
    if method == "transformer" and not (vectors is None and words is None):
        raise LexrelError("The method transformer reads no vectors. Name its encoder with --base.")
    classifier = classifier_named(method, device, None if base is None else str(base), epochs)
    table = read_pairs(pairs)
    if not any(table.labels):
        raise LexrelError("The pairs have no labels. Put them in a third column, relation.")
    given, unrelated = training_labels(table, unrelated)
    if limit is not None and unrelated is None:
        raise LexrelError("A limit needs a label for unrelated pairs. Name it with --unrelated.")
    sources = [] if method == "transformer" else load_several(vectors, words)
    usable, given = _usable(Pairs(*table.numbered()), given, sources)
    check_labels([(usable.words[a], usable.words[b]) for a, b in usable.numbers.tolist()], given)
    labels = sorted(set(given))
    reverses = reverse_labels(
        labels, [symmetric] if isinstance(symmetric, str) else symmetric, inverse
    )
    unrelated_number = labels.index(unrelated) if unrelated in labels else None
    task = Task(
        usable, _numbers(given, labels), len(labels), unrelated_number, reverses, None, seed
    )
    if dev is not None:
        task = replace(task, dev=_dev_task(dev, task, labels, sources))
    assigned = None if folds is None else _folds(task, folds, plain_folds)

    cap = limit if isinstance(limit, int | None) else balanced_limit(classifier, task, sources)
    if limit == "auto":
        note(f"The limit on unrelated pairs for each head is {cap or 'none'}.")
    trained = classifier.train(limited(task, cap), sources)
    model = Model(method, labels, trained.arrays, sources, device)

    if assigned is not None:
        if plain_folds and trained.tuned:  # Attia et al. tune once, before the folds
            classifier = trained.tuned
        judged, found = task, cross_validate(classifier, task, sources, assigned, cap)
        model.evaluated_on = f"{folds} {'plain folds' if plain_folds else 'folds grouped by head'}"
    elif task.dev:
        judged, found = task.dev, answers(classifier, trained, task.dev.pairs, sources)
        model.evaluated_on = f"the {len(judged):,} development pairs"
    else:
        if trained.held_out and cap is None:
            rows, found = trained.held_out
        else:
            held = splits.fair_folds(task.pairs.numbers[:, 0], task.labels, 5, seed) == 0
            rows = np.flatnonzero(held)
            found = cross_validate(classifier, task, sources, held - 1, cap)[rows]
        judged, model.evaluated_on = task[rows], f"{len(rows):,} held-out pairs"
    true, predicted = (
        [labels[number] for number in side.tolist()] for side in (judged.labels, found)
    )
    ignored = {label for label in labels if label == unrelated}
    heads, tails = np.array(judged.pairs.words, object)[judged.pairs.numbers.T]
    columns = {"head": heads, "tail": tails, "relation": predicted, "gold": true}
    model.evaluation = Evaluation(
        label_rows(true, predicted, ignored), PairTable(columns, table.inputs)
    )
    return model


def _usable(pairs: Pairs, labels: list[str], sources: list[Vectors]) -> tuple[Pairs, list[str]]:
    labelled = np.array([bool(label) for label in labels], bool)
    if not labelled.all():
        note(f"{np.count_nonzero(~labelled):,} pairs have no label, and are not used.")
    kept = labelled & known_pairs(pairs, sources, "are not used")[0]
    return pairs[kept], list(compress(labels, kept))


def _numbers(given: list[str], labels: list[str]) -> Ints:
    number = {label: labels.index(matching_label(label, labels)) for label in set(given)}
    return np.array([number[label] for label in given], np.int64)


def _dev_task(dev: Any, task: Task, labels: list[str], sources: list[Vectors]) -> Task:
    table = read_pairs(dev)
    pairs, given = _usable(Pairs(*table.numbered()), table.labels, sources)
    if not given:
        raise LexrelError("No development pair has a label and two known words.")
    return replace(task, pairs=pairs, labels=_numbers(given, labels))


def _folds(task: Task, count: int, plain: bool) -> Ints:
    heads = task.pairs.numbers[:, 0]
    check_count("folds", count, 2, max(len(task) if plain else len(np.unique(heads)), 1))
    if plain:
        return splits.plain_folds(task.labels, count, task.seed)
    return splits.grouped_folds(heads, count, task.seed)
