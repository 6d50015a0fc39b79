"""Inputs and measuring, for all benchmarks."""

import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from unittest.mock import patch

import lexrel
from lexrel.pairs.reading import read_pairs

# Runs a command from a small process, because a child's peak memory starts at its parent's.
_MEASURE = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
"""


def folder(variable):
    if variable not in os.environ:
        sys.exit(f"Set {variable}: see docs/benchmarks.md.")
    return Path(os.environ[variable])


def data(name):
    return folder("LEXREL_DATA") / name


def source(name):
    return "openai-community/gpt2" if name == "gpt2" else str(folder("LEXREL_VECTORS") / name)


@cache
def vectors(name, words=None):
    return lexrel.load(source(name), words)


def by_relation(table):
    relations = defaultdict(list)
    for pair, name in zip(table.pairs, table["relation"], strict=True):
        relations[name].append(pair)
    return relations


@cache
def google():
    return read_pairs(data("google/questions-words.txt"))


@cache
def diffvec():
    return read_pairs(data("diffvec/word_pairs_final.SEMBLESS.csv"))


def related_pairs(name):
    """All splits of a LexNET data set, without its unrelated pairs."""
    tables = (read_pairs(path) for path in sorted(data(f"lexnet/{name}").glob("*.tsv")))
    rows = ((row["head"], row["tail"], row["relation"]) for table in tables for row in table)
    return read_pairs([row for row in rows if row[2] != "random"])


def open_world(name, size=10_354):
    """The paper's vocabulary: Google's words, and the most frequent others."""
    frequent = vectors(name)
    found = frequent.lookup([word for pair in google().pairs for word in pair]).positions
    by_row = {}
    for position in [*found[found >= 0], *frequent.positions]:
        by_row.setdefault(frequent.table.rows[position], position)
    return lexrel.load(
        frequent, frequent.table.words.take(list(by_row.values())[:size]).to_pylist()
    )


def timed(function, *arguments, **options):
    start = time.perf_counter()
    result = function(*arguments, **options)
    return time.perf_counter() - start, result


def command(*arguments):
    return program("-m", "lexrel", *arguments)


def program(*arguments):
    """Seconds of one run of Python, start-up included, and its largest process's megabytes."""
    line = [sys.executable, "-c", _MEASURE, sys.executable, *map(str, arguments)]
    seconds, megabytes = subprocess.check_output(line).split()
    return float(seconds), float(megabytes)


@contextmanager
def empty_cache():
    with tempfile.TemporaryDirectory() as place, patch.dict(os.environ, LEXREL_CACHE=place):
        yield Path(place)


def report(*cells):
    print(*(f"{c:.3f}" if isinstance(c, float) else c for c in cells), sep=" | ", flush=True)
