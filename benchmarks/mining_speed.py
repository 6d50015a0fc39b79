"""How fast discover and expand are."""

import shutil

import faiss
import numpy as np
from gensim.models import KeyedVectors

import lexrel
from benchmarks.common import (
    by_relation,
    command,
    google,
    open_world,
    report,
    source,
    timed,
    vectors,
)
from lexrel import cache
from lexrel.arrays import unit
from lexrel.parallel import blocks

GENSIM_SAMPLE = 200


def forget_graphs():
    shutil.rmtree(cache.root() / "graphs", ignore_errors=True)


def bare_product(matrix):
    gram = np.empty((2000, len(matrix)), np.float32)
    for part in blocks(len(matrix), len(gram)):
        np.matmul(matrix[part], matrix.T, out=gram[: part.stop - part.start])


def discover_speed():
    command("discover", "--words", 3000)
    report("vectors", "words", "bare product s", "command s", "ratio", "peak MB", "cached graph s")
    sizes = [("glove", 30_000), ("explosion", 30_000), ("gpt2", 30_000), ("glove", 3000)]
    for name, words in sizes:
        matrix = vectors(name, words).matrix
        bare, _ = timed(bare_product, matrix)
        forget_graphs()
        line = ("discover", "--vectors", source(name), "--words", words)
        (seconds, megabytes), (again, _) = command(*line), command(*line)
        report(name, len(matrix), bare, seconds, seconds / bare, round(megabytes), again)


def expand_speed():
    """gensim's time is that of the first 200 words of each relation, scaled to all words."""
    examples = {name: pairs[:5] for name, pairs in by_relation(google()).items()}
    lexrel.expand(examples, vectors("glove", 3000))
    report("vectors", "gensim s", "no graph s", "ratio", "cached graph s", "ratio")
    for name in ("glove", "explosion", "gpt2"):
        searched = vectors(name)
        keyed = KeyedVectors(searched.dimensions)
        keyed.add_vectors(searched.words, searched.matrix)
        keyed.fill_norms()
        peer = 0
        for pairs in examples.values():
            rows = unit(searched.lookup([word for pair in pairs for word in pair]).matrix)
            offset = (rows[1::2] - rows[::2]).mean(axis=0)
            for word in searched.words[:GENSIM_SAMPLE]:
                peer += timed(keyed.most_similar, [word, offset], topn=1)[0]
        peer *= len(searched) / GENSIM_SAMPLE
        forget_graphs()
        cold, warm = (timed(lexrel.expand, examples, source(name))[0] for _ in range(2))
        report(name, peer, cold, peer / cold, warm, peer / warm)


def faiss_search(rows, directions, count):
    heap = faiss.ResultHeap(len(directions), count, keep_max=True)
    for part in blocks(len(rows), 8):
        offsets = (rows[None] - rows[part, None]).reshape(-1, rows.shape[1])
        faiss.normalize_L2(offsets)
        index = faiss.IndexFlatIP(rows.shape[1])
        index.add(offsets)
        cosines, ids = index.search(directions, count)
        heap.add_result(cosines, ids + part.start * len(rows))
    heap.finalize()
    return heap.I


def offset_speed():
    searched, examples = open_world("glove"), by_relation(google())
    lexrel.expand(examples, vectors("glove", 100), method="offset")
    seconds, result = timed(lexrel.expand, examples, searched, method="offset", top=2000)
    directions, given = [], []
    for pairs in examples.values():
        known = [pair for pair in pairs if searched.lookup(pair).known.all()]
        rows = unit(searched.lookup([word for pair in known for word in pair]).matrix)
        directions.append(unit(unit(rows[1::2] - rows[::2]).sum(axis=0)))
        given.append({(head.lower(), tail.lower()) for head, tail in pairs})
    peer, ids = timed(faiss_search, unit(searched.matrix), np.array(directions), 2200)
    shared, words = 0, searched.words
    for ours, theirs, known in zip(by_relation(result).values(), ids, given, strict=True):
        pairs = ((words[n // len(words)], words[n % len(words)]) for n in theirs)
        new = [(head, tail) for head, tail in pairs if (head.lower(), tail.lower()) not in known]
        shared += len(set(ours) & set(new[:2000]))
    report("words", "faiss s", "lexrel s", "ratio", "same pairs")
    report(len(words), peer, seconds, peer / seconds, f"{shared} of {len(result)}")


def start_up():
    for line in (["--help"], ["expand", "king:queen"]):
        command(*line)
        report(" ".join(line), float(np.median([command(*line)[0] for _ in range(5)])))


BENCHMARKS = (discover_speed, expand_speed, offset_speed, start_up)
