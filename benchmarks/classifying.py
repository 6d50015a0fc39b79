"""How right and how fast the classifiers are."""

import tempfile
from pathlib import Path

import numpy as np

import lexrel
from benchmarks.common import data, report, source, timed, vectors
from lexrel.classifiers.methods import METHODS
from lexrel.pairs.reading import read_pairs
from tests.weka import CLASSES, weka_labels

SOURCES = ("glove", "explosion", "gpt2")
UNRELATED = {1: "FALSE", 2: "RANDOM"}
BEST_STATIC = {"BLESS": 0.938, "EVALution": 0.620, "ROOT09": 0.861, "K&H+N": 0.990}


def cogalex(split, task):
    return data(f"cogalex-v/{split}/gold_task{task}.txt")


def cogalex_run(task, names, **options):
    """Training seconds, the official score, and the result."""
    sources = [lexrel.load(source(name)) for name in names]
    seconds, model = timed(lexrel.train, cogalex("train", task), sources, **options)
    result = model.classify(cogalex("test", task))
    return seconds, lexrel.evaluate(result, ignore=UNRELATED[task])["f1"], result


def calibration_error(result):
    """The mean gap between score and accuracy, in ten bins of score."""
    scores = np.array([score or 0 for score in result["score"]])
    right = np.array(result["relation"]) == np.array(result["gold"])
    gaps = np.bincount(np.minimum(scores * 10, 9).astype(int), scores - right)
    return float(np.abs(gaps).sum() / len(scores))


def static_cogalex():
    report("task", "options", "F1 by seed", "mean", "training s", "calibration error")
    for task, options in ((1, {}), (2, {}), (2, {"symmetric": ["SYN", "ANT"]})):
        runs = (cogalex_run(task, SOURCES, seed=seed, **options) for seed in range(3))
        seconds, scores, results = zip(*runs, strict=True)
        error = float(np.mean([calibration_error(result) for result in results]))
        report(task, options, np.round(scores, 3), float(np.mean(scores)), max(seconds), error)


def static_lexnet():
    report("set", "F1", "best static", "training s", "calibration error")
    for name, best in BEST_STATIC.items():
        training, dev, test = (data(f"lexnet/{name}/{x}.tsv") for x in ("train", "val", "test"))
        seconds, model = timed(lexrel.train, training, list(map(vectors, SOURCES)), dev=dev)
        result = model.classify(test)
        report(name, lexrel.evaluate(result)["f1"], best, seconds, calibration_error(result))


def paper_classifiers():
    report("method, on glove", "task 1", "task 2", "training s for task 2")
    for method in METHODS:
        (_, first, _), (seconds, second, _) = (
            cogalex_run(task, ["glove"], method=method)
            if task == 2 or method != "cnn"
            else (0, "-", 0)
            for task in (1, 2)
        )
        report(method, first, second, seconds)
    for names in (["glove"], ["explosion"], SOURCES):
        runs = (cogalex_run(1, names, method="simple-logistic", limit=n)[1] for n in (None, 3))
        report(f"simple-logistic on {', '.join(names)}: task 1, then with limit 3", *runs)


def weka_agreement():
    """On CogALex-V's pairs that both embeddings know, the training set and the test set."""
    sources = [vectors("glove"), vectors("explosion")]
    report("method", "task", "agreement", "lexrel s", "Weka s")
    for task in (1, 2):
        splits = []
        for table in (read_pairs(cogalex(split, task)) for split in ("train", "test")):
            known = np.all([s.lookup(table[x]).known for s in sources for x in ("head", "tail")], 0)
            rows = zip(table["head"], table["tail"], table["relation"], strict=True)
            splits.append([row for row, kept in zip(rows, known, strict=True) if kept])
        for method in CLASSES:
            training, model = timed(lexrel.train, splits[0], sources, method=method)
            classifying, result = timed(model.classify, splits[1])
            with tempfile.TemporaryDirectory() as folder:
                peer, theirs = timed(weka_labels, method, *splits, sources, Path(folder))
            same = float(np.mean(np.array(result["relation"]) == theirs))
            report(method, task, same, training + classifying, peer)


def classify_speed():
    model = lexrel.train(cogalex("train", 2), vectors("glove"))
    report("pairs", "distinct words", "pairs/s")
    for count, size in ((100_000, 30_000), (1_000_000, 30_000), (1_000_000, 200_000)):
        words = np.array(vectors("glove", size).words)
        heads, tails = np.random.default_rng(0).choice(words, (2, count)).tolist()
        seconds, _ = timed(model.classify, lexrel.Result({"head": heads, "tail": tails}))
        report(count, size, round(count / seconds))


BENCHMARKS = (static_cogalex, static_lexnet, paper_classifiers, weka_agreement, classify_speed)
