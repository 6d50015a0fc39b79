"""How right discover and expand are."""

import gzip
import random
from collections import defaultdict
from functools import cache

import numpy as np

import lexrel
from benchmarks.common import by_relation, data, diffvec, google, related_pairs, report, vectors

SOURCES = ("glove", "explosion", "gpt2")
WHOLE = ("gram8-plural", "gram7-past-tense", "gram5-present-participle")
DRAWS = range(200, 210)


def lowered(pairs):
    return [(head.lower(), tail.lower()) for head, tail in pairs]


@cache
def answer_key():
    key = defaultdict(set)
    with gzip.open(data("answer-key/answer-key.tsv.gz"), "rt", encoding="utf-8") as file:
        for name, *pair in (line.rstrip("\n").split("\t") for line in file):
            key[name].add(tuple(pair))
    return key


def right_among(pairs, right):
    """How many of the pairs are right, read the better way round."""
    return max(len(set(pairs) & right), len({pair[::-1] for pair in pairs} & right))


def recovered_and_repeats(found):
    key = answer_key()
    best = [max((right_among(pairs[:20], key[name]), name) for name in key) for pairs in found]
    matches = [name for right, name in best if right >= 16]
    return {name for right, name in best[:60] if right >= 16}, len(matches) - len(set(matches))


def discover_quality():
    key = answer_key()
    report("vectors", "relations", "recovered", "repeats", "missed", *WHOLE, "same as IDs")
    for name in SOURCES:
        source = vectors(name)
        result = lexrel.discover(source)
        found = [lowered(pairs) for pairs in by_relation(result).values()]
        recovered, repeats = recovered_and_repeats(found)
        searched, whole = {word.lower() for word in source.words}, []
        for relation in WHOLE:
            possible = sum(a != b and {a, b} <= searched for a, b in key[relation])
            right, size = max((right_among(pairs, key[relation]), len(pairs)) for pairs in found)
            whole.append(f"P {right / size:.2f} R {right / possible:.2f}")
        renamed = lexrel.discover((range(len(source)), source.matrix))
        same = [tuple(source.words[int(n)] for n in pair) for pair in renamed.pairs] == result.pairs
        missed = " ".join(sorted(set(key) - recovered))
        report(name, len(found), len(recovered), repeats, missed, *whole, same)
    noise = np.random.default_rng(0).standard_normal((30_000, 300))
    report("pairs found in Gaussian noise", len(lexrel.discover((range(len(noise)), noise))))


def precisions(source, relations, key, method, draws):
    """For each relation, the mean precision at 20 and at 50 from five examples."""
    results = defaultdict(list)
    for draw in draws:
        examples = [
            (*pair, name)
            for name, pairs in relations.items()
            for pair in random.Random(f"{draw}/{name}").sample(pairs, 5)
        ]
        found = by_relation(lexrel.expand(examples, source, method=method))
        for name in relations:
            new = key[name] - set(lowered(row[:2] for row in examples if row[2] == name))
            results[name].append([len(set(lowered(found[name][:n])) & new) / n for n in (20, 50)])
    return {name: np.mean(values, axis=0) for name, values in results.items()}


def expand_quality():
    report("vectors", "method", "P@20", "P@50", "weakest at 20")
    for name in SOURCES:
        for method in ("auto", "offset"):
            scores = precisions(vectors(name), by_relation(google()), answer_key(), method, DRAWS)
            weakest = sorted(scores, key=lambda relation: scores[relation][0])[:3]
            listed = ", ".join(f"{relation} {scores[relation][0]:.2f}" for relation in weakest)
            report(name, method, *np.mean(list(scores.values()), axis=0), listed)


def expand_held_out():
    """Each set is its own key, and only its own words are searched."""
    report("set", "vectors", "auto P@20", "P@50", "offset P@20", "P@50")
    for title, table in (
        *((name, related_pairs(name)) for name in ("BLESS", "EVALution")),
        ("DiffVec", diffvec()),
    ):
        relations = {name: pairs for name, pairs in by_relation(table).items() if len(pairs) >= 55}
        key = {name: set(lowered(pairs)) for name, pairs in relations.items()}
        for name in SOURCES:
            source = lexrel.load(vectors(name), [word for pair in table.pairs for word in pair])
            runs = (precisions(source, relations, key, m, range(5)) for m in ("auto", "offset"))
            report(title, name, *(p for run in runs for p in np.mean(list(run.values()), axis=0)))


BENCHMARKS = (discover_quality, expand_quality, expand_held_out)
