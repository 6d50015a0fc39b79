"""How right and how fast cluster is."""

import tempfile
from itertools import pairwise
from pathlib import Path

import faiss
import numpy as np
from sklearn.cluster import MiniBatchKMeans

import lexrel
from benchmarks.common import (
    by_relation,
    command,
    diffvec,
    google,
    related_pairs,
    report,
    source,
    timed,
    vectors,
)
from lexrel.arrays import unit
from lexrel.offsets.kmeans import AllOffsets

SOURCES = ("glove", "explosion", "google-news.txt")
SEEDS = range(5)


def mean_v_measure(table, name, method):
    k = len(set(table["relation"]))
    runs = (lexrel.cluster(table, vectors(name), k=k, method=method, seed=seed) for seed in SEEDS)
    return float(np.mean([run.metrics[0]["v_measure"] for run in runs]))


def cluster_quality():
    report("set", "method", *SOURCES)
    for title, table in (("Google", google()), ("DiffVec", diffvec())):
        others = ("kmeans", "spectral", "self-tuning", "hac", "hac-cosine") * (title == "Google")
        for method in ("auto", *others):
            report(title, method, *(mean_v_measure(table, name, method) for name in SOURCES))


def cluster_held_out():
    report("set", "method", *SOURCES)
    for title in ("BLESS", "EVALution"):
        table = related_pairs(title)
        for method in ("auto", "kmeans"):
            report(title, method, *(mean_v_measure(table, name, method) for name in SOURCES))


def cluster_count():
    relations = by_relation(google())
    report("vectors", "k found on all 13", "errors on 40 subsets of 3 to 10")
    for name in SOURCES:
        whole, errors = [], []
        for seed in SEEDS:
            random = np.random.default_rng(100 + seed)
            whole.append(lexrel.cluster(google(), vectors(name), seed=seed).metrics[0]["k"])
            for k in range(3, 11):
                subset = {r: relations[r] for r in random.choice(list(relations), k, replace=False)}
                errors.append(lexrel.cluster(subset, vectors(name), seed=seed).metrics[0]["k"] - k)
        report(name, whole, f"{min(errors)} to {max(errors)}, {errors.count(0)} exact")


def chained(words):
    """Pairs that mention each word."""
    return list(pairwise(words))


def built_offsets(rows):
    offsets = np.empty((len(rows), len(rows) - 1, rows.shape[1]), np.float32)
    for index, row in enumerate(rows):
        offsets[index] = unit(np.delete(rows, index, axis=0) - row)
    return offsets.reshape(-1, rows.shape[1])


def all_pairs_speed():
    glove, k = vectors("glove"), 73
    known = lexrel.load(glove, diffvec().words).words
    words = np.random.default_rng(0).choice(known, 3020, replace=False).tolist()
    lexrel.cluster(chained(words[:200]), glove, k=3, all_pairs=True)
    ours, result = timed(lexrel.cluster, chained(words), glove, k=k, all_pairs=True)
    report("program", "seconds", "ratio", "objective")
    report("lexrel", ours, 1.0, f"{result.metrics[0]['objective']:.5f}")

    rows = unit(glove.lookup(words).matrix)
    building, offsets = timed(built_offsets, rows)
    peer = faiss.Kmeans(rows.shape[1], k, seed=1)
    seconds = building + timed(peer.train, offsets)[0] + timed(peer.assign, offsets)[0]
    report(
        "faiss", seconds, seconds / ours, f"{AllOffsets(rows).step(peer.centroids).objective:.5f}"
    )
    model = MiniBatchKMeans(k, batch_size=10_000, random_state=0)
    seconds = building + timed(model.fit, offsets)[0]
    objective = AllOffsets(rows).step(model.cluster_centers_).objective
    report("scikit-learn", seconds, seconds / ours, f"{objective:.5f}")
    report("building the offsets, part of both", building)


def all_pairs_memory():
    report("words", "k", "command s", "peak MB")
    for count, k in ((100, 27), (3020, 73), (10_354, 27)):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "pairs.tsv")
            heads, tails = zip(*chained(vectors("explosion").words[:count]), strict=True)
            lexrel.Result({"head": heads, "tail": tails}).save(path)
            seconds, peak = command(
                "cluster", path, "--all-pairs", "--k", k, "--vectors", source("explosion")
            )
        report(count, k, seconds, round(peak))


BENCHMARKS = (cluster_quality, cluster_held_out, cluster_count, all_pairs_speed, all_pairs_memory)
