"""Time and peak memory of every command, on inputs that no setting was chosen on."""

import contextlib
import os
import re
import tempfile
from functools import cache
from itertools import pairwise
from pathlib import Path
from unittest.mock import patch

import numpy as np

import lexrel
from benchmarks import jobs, peers
from benchmarks.common import by_relation, command, empty_cache, program, report, timed, vectors

VOCABULARY = 20_000
"""For the jobs whose size counts pairs."""
SHORT_SECONDS = 5
TURNS = 7
WRAPPERS = ("cluster kmeans", "cluster spectral", "cluster hac", "vectors train")
VARIANTS = ("50 dimensions", "1,024 dimensions", "IDs")
NO_VARIANTS = (
    "cluster kmeans",
    "cluster spectral",
    "cluster hac",
    "evaluate",
    "export graph",
    "vectors train",
)


@cache
def relations():
    """For ten relations that the German vectors hold, pairs of word numbers, the best first."""
    german = vectors("german", VOCABULARY)
    examples = dict(list(by_relation(lexrel.discover(german, top=5)).items())[: peers.K])
    found = by_relation(lexrel.expand(examples, german, top=10_000, method="offset"))
    number = {word: index for index, word in enumerate(german.words)}
    return [np.array([[number[word] for word in pair] for pair in own]) for own in found.values()]


def save_pairs(name, words, groups):
    heads, tails = np.array(words, object)[np.vstack(groups).T]
    labels = np.repeat([f"r{n}" for n in range(len(groups))], list(map(len, groups)))
    lexrel.Result(
        {"head": heads, "tail": tails, "relation": labels, "score": np.ones(len(labels))}
    ).save(name)


def write_inputs(job, size, variant):
    random, count = np.random.default_rng(0), size if job.unit == "words" else VOCABULARY
    german = vectors("german", count)
    words, matrix = [word.replace(" ", "_") for word in german.words], german.matrix
    if variant == "IDs":
        words = [f"SKU-{number:07}" for number in random.permutation(len(words))]
    elif variant in VARIANTS:
        shape = matrix.shape[1], int(re.sub(r"\D", "", variant))
        matrix = matrix @ random.standard_normal(shape, np.float32)
        matrix += 0.1 * matrix.std() * random.standard_normal(matrix.shape, np.float32)
    lexrel.load((words, matrix), "all").save("vectors.bin")

    inside = [own[own.max(axis=1) < count] for own in relations()]
    save_pairs("examples.tsv", words, [own[:5] for own in inside if len(own) >= 5] or [[[0, 1]]])
    if "pairs" in job.needs:
        each = size // peers.K
        groups = [np.vstack([own, random.integers(count, size=(each, 2))])[:each] for own in inside]
        save_pairs("pairs.tsv", words, groups)
        save_pairs("answers.tsv", words, np.array_split(np.vstack(groups), peers.K - 1))
    if "model" in job.needs:
        lexrel.train("examples.tsv", "vectors.bin").save("model")
    if "other" in job.needs:
        noise = 0.2 * matrix.std() * random.standard_normal(matrix.shape, np.float32)
        lexrel.load((words, matrix + noise), "all").save("other.bin")
    if "chain" in job.needs:
        save_pairs("chain.tsv", words, [list(pairwise(range(count)))])
    if "text" in job.needs:
        tokens = np.array(words)[(count ** random.random((size // 20, 20))).astype(int) - 1]
        Path("text.txt").write_text("\n".join(map(" ".join, tokens)).lower())


def side(name, which):
    """Seconds of the call, seconds of a whole process, and that process's megabytes."""
    with patch.dict(os.environ, PYTHONPATH=str(Path(__file__).parents[1])):
        process, peak = program("-m", "benchmarks.one_side", name, which)
    seconds, correction = map(float, Path("seconds").read_text().split())
    return seconds, process + correction, peak


def best(run):
    """Of two runs if they are short, figure by figure."""
    seconds, first = timed(run)
    return np.minimum(first, run()) if seconds < SHORT_SECONDS else first


def measured(name, size, variant):
    job = jobs.JOBS[name]
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        relations(), vectors("german", size if job.unit == "words" else VOCABULARY)
        with empty_cache():
            write_inputs(job, size, variant)
        with empty_cache():
            cold, peak = command(*job.line.split())
            warm, _ = best(lambda: command(*job.line.split()))
            api, _, _ = side(name, "api")
        peer, peer_process, peer_peak = best(lambda: side(name, "peer"))
    cells = (cold, warm, round(peak), api, job.peer_name, peer_process, round(peer_peak), peer)
    report(name, f"{size:,} {job.unit}", variant, *cells)
    return np.array([cold, api, peak])


def every_command():
    """LEXREL_JOBS names some of the jobs, with commas between."""
    report(
        "job",
        "size",
        "vectors",
        "cold s",
        "warm s",
        "MB",
        "API s",
        "peer",
        "process s",
        "MB",
        "call s",
    )
    for name in os.environ.get("LEXREL_JOBS", ",".join(jobs.JOBS)).split(","):
        job = jobs.JOBS[name]
        _, usual, large = (measured(name, size, "German") for size in job.sizes)
        for variant in VARIANTS if name not in NO_VARIANTS else ():
            measured(name, job.sizes[1], variant)
        report(name, "growth of cold, API and memory", *large / usual, "predicted", job.growth)


def wrapper_cost():
    """The two calls take turns in one process, since a machine drifts by more than they differ."""
    report("job", "size", "best s", "the library's", "ratio")
    for name in WRAPPERS:
        job = jobs.JOBS[name]
        for size in job.sizes:
            with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder), empty_cache():
                write_inputs(job, size, "German")
                calls = job.api(), job.peer()
                ours, theirs = np.min([[timed(c)[0] for c in calls] for _ in range(TURNS)], axis=0)
            report(name, f"{size:,} {job.unit}", ours, theirs, ours / theirs)


BENCHMARKS = (every_command, wrapper_cost)
