"""Opening large files, and searching a whole vocabulary."""

import os
import tempfile
from pathlib import Path
from unittest import mock

import faiss
import numpy as np
from gensim.models import KeyedVectors

import lexrel
from benchmarks.common import by_relation, command, google, report, source, timed, vectors
from benchmarks.mining_quality import answer_key, lowered, precisions, recovered_and_repeats
from benchmarks.mining_speed import forget_graphs
from lexrel.arrays import unit
from lexrel.pairs.reading import read_pairs

FAISS_SAMPLE = 8192


def loading():
    explosion = vectors("explosion").table
    words = [word.replace(" ", "_") for word in explosion.words[:400_000].to_pylist()]
    first = lexrel.load((words, explosion.matrix[explosion.rows[:400_000]]))
    report("400,000 × 300", "gensim s", "first s", "ratio", "again s")
    with tempfile.TemporaryDirectory() as folder, mock.patch.dict(os.environ, LEXREL_CACHE=folder):
        for name in ("v.txt", "v.bin"):
            first.save(path := Path(folder, name))
            peer, _ = timed(KeyedVectors.load_word2vec_format, str(path), binary=name == "v.bin")
            cold, warm = (timed(lexrel.load, path)[0] for _ in range(2))
            report(name, peer, cold, peer / cold, warm)
            path.unlink()

        with Path(folder, "large.bin").open("wb") as file:
            file.write(b"3000000 300\n")
            for number in range(3_000_000):
                copy, index = divmod(number, len(words))
                row = explosion.matrix[explosion.rows[index]]
                file.write(f"{words[index]}{'_x' * copy} ".encode() + row.tobytes())
        for run in ("first", "again"):
            seconds, peak = command("expand", "king:queen", "--vectors", file.name)
            report(f"expand on 3,000,000 × 300, {run}", seconds, f"{peak:.0f} MB")


def whole_vocabulary():
    """faiss's time is that of 8,192 queries, scaled to all words."""
    everything = vectors("explosion", "all")
    rows = unit(everything.table.matrix)
    peer = timed(faiss.knn, rows[:FAISS_SAMPLE], rows, 24, faiss.METRIC_INNER_PRODUCT)[0]
    peer *= len(rows) / FAISS_SAMPLE
    del rows
    forget_graphs()
    options = ("--vectors", source("explosion"), "--words", "all")
    (cold, peak), (warm, _) = (command("expand", "king:queen", *options) for _ in range(2))
    report("words searched", "faiss s", "first expand s", "ratio", "peak MB", "again s")
    report(len(everything), peer, cold, peer / cold, round(peak), warm)
    with tempfile.TemporaryDirectory() as folder:
        seconds, peak = command("discover", *options, "-o", Path(folder, "found.tsv"))
        found = by_relation(read_pairs(Path(folder, "found.tsv"))).values()
    recovered, repeats = recovered_and_repeats([lowered(pairs) for pairs in found])
    report("discover s", "peak MB", "relations", "pairs", "recovered", "repeats")
    report(seconds, round(peak), len(found), sum(map(len, found)), len(recovered), repeats)
    scores = precisions(everything, by_relation(google()), answer_key(), "auto", range(100, 103))
    report(
        "expand P@20, P@50",
        *np.mean(list(scores.values()), axis=0),
        "currency",
        *scores["currency"],
    )


def index_agreement():
    everything = vectors("explosion", "all")
    examples = {name: pairs[:5] for name, pairs in by_relation(google()).items()}
    indexed = by_relation(lexrel.expand(examples, everything))
    with (
        tempfile.TemporaryDirectory() as folder,
        mock.patch.dict(os.environ, LEXREL_CACHE=folder),
        mock.patch("lexrel.mining.space.EXACT_WORDS", len(everything)),
    ):
        exact = by_relation(lexrel.expand(examples, lexrel.load(everything, "all")))
    shares = [len(set(indexed[name]) & set(exact[name])) / 50 for name in examples]
    report("top 50 shared with the exact graph: mean, least", float(np.mean(shares)), min(shares))


BENCHMARKS = (loading, whole_vocabulary, index_agreement)
