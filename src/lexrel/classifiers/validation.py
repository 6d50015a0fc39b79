"""Judging a classifier on pairs that it has not seen, and the paper's limit on unrelated pairs."""

from dataclasses import replace

import numpy as np

from lexrel.arrays import Ints, ranks_within
from lexrel.classifiers.protocol import Classifier, Pairs, Task, Trained, choose
from lexrel.evaluation.folds import plain_folds
from lexrel.evaluation.labels import numbered_f1
from lexrel.progress import bar, status
from lexrel.vectors.vectors import Vectors

_LIMITS = (1, 2, 3, 4, 5, None)


def answers(classifier: Classifier, trained: Trained, pairs: Pairs, sources: list[Vectors]) -> Ints:
    return choose(classifier.predictor(trained.arrays, sources)(pairs), trained.arrays)


def cross_validate(
    classifier: Classifier,
    task: Task,
    sources: list[Vectors],
    folds: Ints,
    limit: int | None = None,
) -> Ints:
    """Each row's label from a model trained on the other folds. Rows of fold −1 are not judged."""
    found, numbers = np.full(len(task), -1), np.unique(folds[folds >= 0])
    with bar("Cross-validating", len(numbers)) as progress:
        for fold in numbers:
            rest = limited(task[folds != fold], limit)
            if len(np.unique(rest.labels)) == 1:
                found[folds == fold] = rest.labels[0]
            else:
                trained = classifier.train(rest, sources)
                found[folds == fold] = answers(
                    classifier, trained, task.pairs[folds == fold], sources
                )
            progress.update()
    return found


def limited(task: Task, limit: int | None) -> Task:
    """Keep, at random, at most `limit` unrelated pairs for each head."""
    if limit is None:
        return task
    rows = np.flatnonzero(task.labels == task.unrelated)
    heads = task.pairs.numbers[rows, 0]
    shuffled = np.lexsort((np.random.default_rng(task.seed).random(len(rows)), heads))
    kept = np.ones(len(task), bool)
    kept[rows] = ranks_within(heads, shuffled) < limit
    return task[kept]


def balanced_limit(classifier: Classifier, task: Task, sources: list[Vectors]) -> int | None:
    """Attia et al.'s Table 5: the limit at which related and unrelated pairs get the closest F1."""
    gaps = []
    for limit in _LIMITS:
        part = replace(limited(task, limit), dev=None)
        found = cross_validate(classifier, part, sources, plain_folds(part.labels, 10, task.seed))
        gold, given = ((labels == task.unrelated).astype(int) for labels in (part.labels, found))
        related, unrelated = numbered_f1(gold, given, ignore=1), numbered_f1(gold, given, ignore=0)
        status(f"Limit {limit}: F1 {related:.3f} on related pairs, {unrelated:.3f} on unrelated.")
        gaps.append(abs(related - unrelated))
    return _LIMITS[int(np.argmin(gaps))]
