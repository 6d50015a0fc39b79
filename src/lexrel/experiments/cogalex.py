"""Attia et al.: classifiers on CogALex-V. Tables 2 to 8."""

from collections.abc import Iterator
from typing import Any

import lexrel
from lexrel.experiments.materials import Labelled, Materials
from lexrel.experiments.resuming import resumable
from lexrel.experiments.table import Table

_VECTORS = {"G": "google-news", "WG": "glove-6b", "CC": "glove-840b"}
_UNRELATED = {1: "FALSE", 2: "RANDOM"}
_TASKS, _MEASURES = ("Task 1", "Task 2"), ("precision", "recall", "f1")
_DEFAULT = "static"
_PAPER_LIMIT, _FOLDS = 3, 10
_QUICK_SHARE = 5
Scores = dict[str, dict[str, Any]]
"""The rows of an evaluation by label, with their mean as "all"."""


@resumable
def _answers(
    pairs: list[Labelled], vectors: Any, test: list[Labelled] | None, **options: Any
) -> list[tuple[str, str, str, str]]:
    """Head, tail, gold and answer: for the `test` pairs, or else by cross-validation."""
    model = lexrel.train(pairs, vectors, **options)
    assert model.evaluation is not None
    judged = model.evaluation.pairs if test is None else model.classify(test)
    return [(row["head"], row["tail"], row["gold"], row["relation"]) for row in judged]


def _scores(
    given: Materials,
    method: str,
    names: str,
    task: int,
    *,
    on_test: bool = False,
    official: bool = False,
    thinned: int | None = None,
    plain_folds: bool = True,
    **options: Any,
) -> Scores:
    """The multi-task network learns both tasks from the labels of the second."""
    learned = 2 if method == "cnn" else task
    pairs = _training_pairs(given, learned, thinned)
    vectors = [given.vectors(_VECTORS[name]) for name in names.split("+")]
    test = given.pairs(f"CogALex-V test {learned}") if on_test else None
    if given.quick:
        heads = sorted({head for head, _, _ in pairs})
        own = set(heads[::_QUICK_SHARE])
        test = test or [row for row in pairs if row[0] not in own]
        pairs = [row for row in pairs if row[0] in own]
        rest = ", and scored on the others in place of folds" * (not on_test)
        given.used["Trained on"] = f"one head word in {_QUICK_SHARE}{rest}"
    elif not on_test:
        options |= {"folds": _FOLDS, "plain_folds": plain_folds}
        given.used["Folds"] = f"{_FOLDS}, with the mean weighted over all labels"
    rows = _answers(given, pairs, vectors, test, method=method, seed=given.seed, **options)
    if learned != task:
        binary = {"": "", _UNRELATED[2]: _UNRELATED[1]}
        rows = [(*row[:2], *(binary.get(label, "TRUE") for label in row[2:])) for row in rows]
    gold, answers = ([(*row[:2], row[column]) for row in rows] for column in (2, 3))
    *labels, mean = lexrel.evaluate(gold, answers, ignore=[_UNRELATED[task]] * official).rows
    return {row["label"]: row for row in labels} | {"all": mean}


def _training_pairs(given: Materials, task: int, thinned: int | None) -> list[Labelled]:
    pairs = given.pairs(f"CogALex-V train {task}")
    if thinned is None:
        return pairs
    return given.sample(pairs, thinned, lambda row: row[0] if row[2] == _UNRELATED[task] else row)


def _percent(row: dict[str, Any]) -> list[float]:
    return [100 * row[measure] for measure in _MEASURES]


def _both_tasks(given: Materials, method: str, names: str, **options: Any) -> Iterator[float]:
    return (100 * _scores(given, method, names, task, **options)["all"]["f1"] for task in (1, 2))


def _start(table: Table, keys: list[str], measures: Any, *notes: str) -> None:
    table.start(keys, measures, decimals=1)
    table.notes += [*notes, f"The default is the method {_DEFAULT}, on the same pairs and vectors."]


def analogy(given: Materials, table: Table) -> None:
    note = "Folds are grouped by head word, since analogy chooses among all tails of a head."
    _start(table, ["Task"], ("Precision", "Recall", "F1"), note)
    for task, label in enumerate(_TASKS, 1):
        sides = (_scores(given, m, "G", task, plain_folds=False) for m in ("analogy", _DEFAULT))
        table.add([label], *(_percent(scores["all"]) for scores in sides))


def classifiers(given: Materials, table: Table) -> None:
    _start(table, ["Classifier"], _TASKS, "Scores are F1.")
    for (method,) in table.published:
        table.add([method], *(_both_tasks(given, m, "G") for m in (method, _DEFAULT)))


def embeddings(given: Materials, table: Table) -> None:
    names = ", ".join(f"{short} is {role}" for short, role in _VECTORS.items())
    _start(table, ["Classifier", "Vectors"], _TASKS, f"Scores are F1. {names}.")
    for method, names in table.published:
        table.add((method, names), *(_both_tasks(given, m, names) for m in (method, _DEFAULT)))


def limits(given: Materials, table: Table) -> None:
    note = "F1 on task 1 of simple-logistic. As in the paper, the limit also thins what is scored."
    _start(table, ["Limit"], ("TRUE", "FALSE", "Mean", "Gap"), note)
    for (limit,) in table.published:
        sides, thinned = [], int(limit) if limit.isdecimal() else None
        for method in ("simple-logistic", _DEFAULT):
            scores = _scores(given, method, "G+WG", 1, thinned=thinned)
            true, false, mean = (100 * scores[label]["f1"] for label in ("TRUE", "FALSE", "all"))
            sides.append([true, false, mean, abs(true - false)])
        table.add([limit], *sides)


def final_scores(given: Materials, table: Table) -> None:
    note = (
        "The official F1 on the test set, without FALSE and RANDOM. "
        f"On task 1, simple-logistic has the paper's limit of {_PAPER_LIMIT}."
    )
    _start(table, ["Classifier", "Vectors"], _TASKS, note)
    official: dict[str, Any] = {"on_test": True, "official": True}
    for method, names in table.published:
        limit: dict[str, Any] = {} if method == "cnn" else {"limit": _PAPER_LIMIT}
        first = _scores(given, method, names, 1, **official, **limit)
        second = _scores(given, method, names, 2, **official)
        ours = (100 * scores["all"]["f1"] for scores in (first, second))
        table.add((method, names), ours, _both_tasks(given, _DEFAULT, names, **official))


def _on_test(given: Materials) -> list[Scores]:
    return [_scores(given, method, "CC", 2, on_test=True) for method in ("cnn", _DEFAULT)]


def by_label(given: Materials, table: Table) -> None:
    _start(
        table, ["Label"], ("Precision", "Recall", "F1"), "The multi-task network, on the test set."
    )
    sides = _on_test(given)
    for (label,) in table.published:
        table.add([label], *(_percent(scores[label]) for scores in sides))


def confusion(given: Materials, table: Table) -> None:
    answers = [f"as {label}" for (label,) in table.published]
    _start(table, ["True label"], answers, "The multi-task network, on the test set.")
    sides = _on_test(given)
    for (label,) in table.published:
        table.add([label], *(map(scores[label].get, answers) for scores in sides))
