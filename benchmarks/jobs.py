"""Each command three ways: its command line, its call in Python, and a peer's way to the same end.

A side imports only what it needs, so that its process's memory is its own.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib import import_module

from benchmarks import calls, peers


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


def wrapped(method, sizes, growth, name, **options):
    line = f"cluster pairs.tsv --vectors vectors.bin --k {peers.K} --method {method}"

    def api():
        import_module("sklearn.cluster")  # as the peer does before its call
        return calls.call("cluster", "pairs.tsv", "vectors.bin", k=peers.K, method=method)()

    return Job("pairs", sizes, growth, line, api, name, peers.clusterer(name, **options), "pairs")


ALL = "--vectors vectors.bin --words all"
WORDS, PAIRS = (2000, 20_000, 200_000), (1000, 10_000, 100_000)
FEW, MANY = (100, 1000, 10_000), (10_000, 100_000, 1_000_000)
JOBS = {
    "discover": Job(
        "words",
        WORDS,
        100,
        f"discover {ALL}",
        calls.call("discover", "vectors.bin"),
        "VVᵀ alone",
        peers.bare_product,
    ),
    "expand": Job(
        "words",
        WORDS,
        100,
        f"expand --pairs examples.tsv {ALL}",
        calls.call("expand", "examples.tsv", "vectors.bin"),
        "gensim",
        peers.analogy_loop,
    ),
    "compare": Job(
        "words",
        (600, 6000, 60_000),
        100,
        "compare vectors.bin other.bin --words all",
        calls.call("compare", "vectors.bin", "other.bin"),
        "VVᵀ twice",
        partial(peers.bare_product, 2),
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
        calls.call("cluster", "chain.tsv", "vectors.bin", all_pairs=True, k=27),
        "faiss",
        peers.faiss_kmeans,
        "chain",
    ),
    "train": Job(
        "pairs",
        (200, 2000, 20_000),
        10,
        "train pairs.tsv --vectors vectors.bin -o trained",
        calls.call("train", "pairs.tsv", "vectors.bin"),
        "MLPClassifier",
        peers.train_networks,
        "pairs",
    ),
    "classify": Job(
        "pairs",
        MANY,
        10,
        "classify pairs.tsv --model model",
        calls.classify,
        "MLPClassifier",
        peers.classify_with_networks,
        "pairs model",
    ),
    "evaluate": Job(
        "pairs",
        MANY,
        10,
        "evaluate pairs.tsv answers.tsv",
        calls.call("evaluate", "pairs.tsv", "answers.tsv"),
        "scikit-learn",
        peers.report_of_scores,
        "pairs",
    ),
    "thesaurus": Job(
        "words",
        (600, 6000, 60_000),
        100,
        "thesaurus --model model --words all",
        calls.thesaurus,
        "gensim, MLPClassifier",
        peers.neighbour_loop,
        "model",
    ),
    "export page": Job(
        "pairs",
        FEW,
        10,
        "export pairs.tsv --vectors vectors.bin -o out.html",
        calls.call("export", "pairs.tsv", "out.html", vectors="vectors.bin"),
        "TSNE",
        peers.tsne,
        "pairs",
    ),
    "export graph": Job(
        "pairs",
        PAIRS,
        10,
        "export pairs.tsv -o out.graphml",
        calls.call("export", "pairs.tsv", "out.graphml"),
        "networkx",
        peers.graphml,
        "pairs",
    ),
    "vectors info": Job(
        "words", WORDS, 10, "vectors info vectors.bin", calls.info, "gensim", peers.load_in_gensim
    ),
    "vectors convert": Job(
        "words",
        (600, 6000, 60_000),
        10,
        "vectors convert vectors.bin -o out.txt",
        calls.convert,
        "gensim",
        peers.convert_in_gensim,
    ),
    "vectors train": Job(
        "tokens",
        (30_000, 300_000, 3_000_000),
        10,
        "vectors train text.txt --dimensions 100 --epochs 2 -o out.bin",
        calls.train_vectors,
        "gensim",
        peers.word2vec,
        "text",
    ),
}
