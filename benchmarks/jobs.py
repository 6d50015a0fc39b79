"""Each command three ways: its command line, its call in Python, and a peer's way to the same end.

A side sets up, and returns the call that is timed. It imports only what it needs, so that its
process's memory is its own. `python jobs.py JOB SIDE` runs one on the current folder's files.
A peer that is timed on a sample returns how many times larger the whole job is.
"""

import logging
import os
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from itertools import count
from pathlib import Path

import numpy as np

K = 10
SAMPLE = 100
QUICK_SECONDS = 3
MOST_CALLS = 5


@dataclass(frozen=True)
class Job:
    unit: str
    """What its sizes count."""
    sizes: tuple[int, int, int]
    growth: int
    """How many times the cost ten times the input should be."""
    line: str
    api: Callable
    peer_name: str
    peer: Callable
    needs: str = "vectors"


def call(name, *arguments, **options):
    """A call of lexrel, in which "vectors.bin" is opened beforehand."""

    def set_up():
        import lexrel

        given = [lexrel.load(x, "all") if str(x).endswith(".bin") else x for x in arguments]
        return partial(getattr(lexrel, name), *given, **options)

    return set_up


def keyed():
    vectors = load_in_gensim()()
    vectors.unit_normalize_all()
    return vectors


def frame(name="pairs.tsv"):
    import pandas as pd

    return pd.read_csv(name, sep="\t", keep_default_na=False)


def ends(vectors, pairs):
    return (vectors.vectors[pairs[side].map(vectors.key_to_index)] for side in ("head", "tail"))


def offsets(vectors, pairs):
    from sklearn.preprocessing import normalize

    heads, tails = ends(vectors, pairs)
    return normalize(tails - heads)


def bare_product(times=1):
    matrix = keyed().vectors

    def run():
        np.matmul(matrix[:2000], matrix.T)
        return times * len(matrix) / len(matrix[:2000])

    return run


def analogy_loop():
    vectors, relations = keyed(), frame("examples.tsv").groupby("relation")
    means = [offsets(vectors, pairs).mean(axis=0) for _, pairs in relations]

    def run():
        for offset in means:
            for word in vectors.index_to_key[: SAMPLE // 5]:
                vectors.most_similar([word, offset], topn=1)
        return len(vectors) / (SAMPLE // 5)

    return run


def neighbour_loop():
    import pandas as pd

    vectors, model = trained_networks()

    def run():
        words = vectors.index_to_key[:SAMPLE]
        near = [(word, other) for word in words for other, _ in vectors.most_similar(word, topn=24)]
        model.predict_proba(features(vectors, pd.DataFrame(near, columns=["head", "tail"])))
        return len(vectors) / SAMPLE

    return run


def clusterer(name, **options):
    """With the scores that lexrel gives too."""

    def set_up():
        from sklearn import cluster, metrics

        vectors = keyed()

        def run():
            points = offsets(vectors, pairs := frame())
            labels = getattr(cluster, name)(K, **options).fit_predict(points)
            metrics.homogeneity_completeness_v_measure(pairs["relation"], labels)
            metrics.silhouette_score(points, labels, sample_size=4000)

        return run

    return set_up


def faiss_kmeans():
    import faiss

    rows = keyed().vectors

    def run():
        built = (rows[None] - rows[:, None]).reshape(-1, rows.shape[1])
        faiss.normalize_L2(built)
        model = faiss.Kmeans(rows.shape[1], 27, seed=1)
        model.train(built)
        model.assign(built)

    return run


def features(vectors, pairs):
    heads, tails = ends(vectors, pairs)
    return np.hstack([heads, tails, heads * tails, np.abs(heads - tails)])


def networks():
    """Four networks of 64 units with calibration, as lexrel's default has."""
    from sklearn.calibration import CalibratedClassifierCV
    from sklearn.neural_network import MLPClassifier

    return CalibratedClassifierCV(MLPClassifier((64,), random_state=0), cv=4)


def train_networks():
    vectors, model = keyed(), networks()
    return lambda: model.fit(features(vectors, pairs := frame()), pairs["relation"])


def trained_networks():
    vectors, model, labelled = keyed(), networks(), frame("examples.tsv")
    model.set_params(estimator__max_iter=2).fit(features(vectors, labelled), labelled["relation"])
    return vectors, model


def classify_with_networks():
    vectors, model = trained_networks()

    def run():
        pairs = frame()
        for start in range(0, len(pairs), 50_000):
            model.predict_proba(features(vectors, pairs[start : start + 50_000]))

    return run


def classify():
    import lexrel

    return partial(lexrel.load_model("model").classify, "pairs.tsv")


def thesaurus():
    import lexrel

    model = lexrel.load_model("model")
    return partial(lexrel.thesaurus, model=model, words="all")


def report_of_scores():
    from sklearn.metrics import classification_report, confusion_matrix

    def run():
        gold, given = (frame(name)["relation"] for name in ("pairs.tsv", "answers.tsv"))
        classification_report(gold, given), confusion_matrix(gold, given)

    return run


def tsne():
    from sklearn.manifold import TSNE

    vectors = keyed()
    return lambda: TSNE(perplexity=20, max_iter=450).fit(offsets(vectors, frame()))


def graphml():
    import networkx

    def run():
        graph = networkx.from_pandas_edgelist(frame(), "head", "tail", True, networkx.MultiDiGraph)
        networkx.write_graphml(graph, "out.graphml")

    return run


def convert():
    import lexrel

    return lambda: lexrel.load("vectors.bin", "all").save("out.txt")


def convert_in_gensim():
    load = load_in_gensim()
    return lambda: load().save_word2vec_format("out.txt")


def info():
    import lexrel

    return lambda: lexrel.load("vectors.bin").info()


def load_in_gensim():
    from gensim.models import KeyedVectors

    return partial(KeyedVectors.load_word2vec_format, "vectors.bin", binary=True)


def train_vectors():
    """Never from the cache."""
    import lexrel

    seeds = count(1)
    return lambda: lexrel.train_vectors("text.txt", dimensions=100, epochs=2, seed=next(seeds))


def word2vec():
    from gensim.models import Word2Vec
    from gensim.models.word2vec import LineSentence

    settings = {"sg": 1, "epochs": 2, "sample": 1e-4, "workers": os.cpu_count()}
    return lambda: Word2Vec(LineSentence("text.txt"), vector_size=100, **settings)


def wrapped(method, sizes, growth, name, **options):
    line = f"cluster pairs.tsv --vectors vectors.bin --k {K} --method {method}"

    def api():
        import_module("sklearn.cluster")  # as the peer does before its call
        return call("cluster", "pairs.tsv", "vectors.bin", k=K, method=method)()

    return Job("pairs", sizes, growth, line, api, name, clusterer(name, **options), "pairs")


ALL = "--vectors vectors.bin --words all"
WORDS, PAIRS = (2000, 20_000, 200_000), (1000, 10_000, 100_000)
FEW, MANY = (100, 1000, 10_000), (10_000, 100_000, 1_000_000)
JOBS = {
    "discover": Job(
        "words",
        WORDS,
        100,
        f"discover {ALL}",
        call("discover", "vectors.bin"),
        "VVᵀ alone",
        bare_product,
    ),
    "expand": Job(
        "words",
        WORDS,
        100,
        f"expand --pairs examples.tsv {ALL}",
        call("expand", "examples.tsv", "vectors.bin"),
        "gensim",
        analogy_loop,
    ),
    "compare": Job(
        "words",
        (600, 6000, 60_000),
        100,
        "compare vectors.bin other.bin --words all",
        call("compare", "vectors.bin", "other.bin"),
        "VVᵀ twice",
        partial(bare_product, 2),
        "other",
    ),
    "cluster": wrapped("auto", PAIRS, 10, "KMeans", n_init=10),
    "cluster kmeans": wrapped("kmeans", (300, 3000, 30_000), 10, "KMeans", n_init=10),
    "cluster spectral": wrapped(
        "spectral", FEW, 100, "SpectralClustering", affinity="nearest_neighbors"
    ),
    "cluster hac": wrapped("hac", FEW, 100, "AgglomerativeClustering", linkage="complete"),
    "cluster all pairs": Job(
        "words",
        (30, 300, 3000),
        100,
        "cluster chain.tsv --vectors vectors.bin --all-pairs --k 27",
        call("cluster", "chain.tsv", "vectors.bin", all_pairs=True, k=27),
        "faiss",
        faiss_kmeans,
        "chain",
    ),
    "train": Job(
        "pairs",
        (200, 2000, 20_000),
        10,
        "train pairs.tsv --vectors vectors.bin -o trained",
        call("train", "pairs.tsv", "vectors.bin"),
        "MLPClassifier",
        train_networks,
        "pairs",
    ),
    "classify": Job(
        "pairs",
        MANY,
        10,
        "classify pairs.tsv --model model",
        classify,
        "MLPClassifier",
        classify_with_networks,
        "pairs model",
    ),
    "evaluate": Job(
        "pairs",
        MANY,
        10,
        "evaluate pairs.tsv answers.tsv",
        call("evaluate", "pairs.tsv", "answers.tsv"),
        "scikit-learn",
        report_of_scores,
        "pairs",
    ),
    "thesaurus": Job(
        "words",
        (600, 6000, 60_000),
        100,
        "thesaurus --model model --words all",
        thesaurus,
        "gensim, MLPClassifier",
        neighbour_loop,
        "model",
    ),
    "export page": Job(
        "pairs",
        FEW,
        10,
        "export pairs.tsv --vectors vectors.bin -o out.html",
        call("export", "pairs.tsv", "out.html", vectors="vectors.bin"),
        "TSNE",
        tsne,
        "pairs",
    ),
    "export graph": Job(
        "pairs",
        PAIRS,
        10,
        "export pairs.tsv -o out.graphml",
        call("export", "pairs.tsv", "out.graphml"),
        "networkx",
        graphml,
        "pairs",
    ),
    "vectors info": Job(
        "words", WORDS, 10, "vectors info vectors.bin", info, "gensim", load_in_gensim
    ),
    "vectors convert": Job(
        "words",
        (600, 6000, 60_000),
        10,
        "vectors convert vectors.bin -o out.txt",
        convert,
        "gensim",
        convert_in_gensim,
    ),
    "vectors train": Job(
        "tokens",
        (30_000, 300_000, 3_000_000),
        10,
        "vectors train text.txt --dimensions 100 --epochs 2 -o out.bin",
        train_vectors,
        "gensim",
        word2vec,
        "text",
    ),
}


def measure(set_up):
    """The call's seconds, and what to add to its process's so that it holds one whole call.

    Of a quick call the best of several counts, and so not what it imports on first use.
    """
    run, times = set_up(), []
    while len(times) < MOST_CALLS and sum(times) < QUICK_SECONDS:
        start, returned = time.perf_counter(), run()
        times.append(time.perf_counter() - start)
    whole = min(times) * (returned if isinstance(returned, float) else 1)
    return whole, whole - min(times) - sum(times[1:])


if __name__ == "__main__":
    logging.getLogger("lexrel").setLevel(logging.ERROR)
    seconds = measure(getattr(JOBS[sys.argv[1]], sys.argv[2]))
    Path("seconds").write_text(" ".join(map(str, seconds)))
