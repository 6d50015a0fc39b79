"""The peer's side of each job: it sets up, and returns the call that is timed.

A call that is timed on a sample returns how many times larger the whole job is.
"""

import os
from functools import partial

import numpy as np

K = 10
SAMPLE = 100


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


def convert_in_gensim():
    load = load_in_gensim()
    return lambda: load().save_word2vec_format("out.txt")


def load_in_gensim():
    from gensim.models import KeyedVectors

    return partial(KeyedVectors.load_word2vec_format, "vectors.bin", binary=True)


def word2vec():
    from gensim.models import Word2Vec
    from gensim.models.word2vec import LineSentence

    settings = {"sg": 1, "epochs": 2, "sample": 1e-4, "workers": os.cpu_count()}
    return lambda: Word2Vec(LineSentence("text.txt"), vector_size=100, **settings)
