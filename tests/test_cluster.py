from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster import hierarchy
from sklearn import metrics
from sklearn.cluster import KMeans
from worlds import by_relation, tsv_rows

import lexrel
from lexrel.clustering.centres import kmeans_once
from lexrel.clustering.self_tuning import self_tuning
from lexrel.evaluation.clusters import silhouette
from lexrel.offsets.kmeans import AllOffsets

METHODS = ["auto", "kmeans", "spectral", "self-tuning", "hac", "hac-cosine"]


@pytest.fixture(scope="module")
def labelled(world):
    return [(*pair, name) for name, pairs in world.relations.items() for pair in pairs]


def unit(rows):
    return rows / np.linalg.norm(rows, axis=-1, keepdims=True)


def offsets_of(result, world):
    rows = dict(zip(world.words, unit(world.matrix), strict=True))
    return unit(np.array([rows[tail] - rows[head] for head, tail in result.pairs]))


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("k", [5, None])
def test_planted_relations_are_recovered(labelled, vectors, method, k):
    result = lexrel.cluster(labelled, vectors, k=k, method=method)
    assert sorted((r["head"], r["tail"], r["gold"]) for r in result) == sorted(labelled)
    assert metrics.v_measure_score(result["gold"], result["relation"]) > 0.99


def test_scores_equal_scikit_learn(labelled, vectors, world):
    result = lexrel.cluster([*labelled, ("qqq", "xxx", "past")], vectors, k=3, method="kmeans")
    [scores], known = result.metrics, lexrel.Result({c: result[c][:-1] for c in result.columns})
    expected = metrics.homogeneity_completeness_v_measure(known["gold"], known["relation"])
    names = ("homogeneity", "completeness", "v_measure")
    assert [scores[name] for name in names] == pytest.approx(expected)
    assert [lexrel.evaluate(result, clusters=True)[name] for name in names] == pytest.approx(
        expected
    )
    mean = metrics.silhouette_score(offsets_of(known, world), known["relation"])
    assert scores["silhouette"] == pytest.approx(mean, abs=1e-5)
    assert scores["covered"] == len(labelled) / (len(labelled) + 1)
    assert list(result)[-1] == {
        "head": "qqq",
        "tail": "xxx",
        "relation": "",
        "score": None,
        "gold": "past",
    }


def test_hac_is_complete_linkage(labelled, vectors, world):
    result = lexrel.cluster(labelled, vectors, k=12, method="hac")
    expected = hierarchy.cut_tree(hierarchy.complete(offsets_of(result, world)), 12).ravel()
    assert metrics.adjusted_rand_score(expected, result["relation"]) == 1


def test_labels_and_row_order_have_no_say(labelled, vectors):
    plain = [row[:2] for row in reversed(labelled)]
    first, second = (lexrel.cluster(rows, vectors, k=9) for rows in (labelled, plain))
    assert by_relation(first) == by_relation(second)
    assert len(by_relation(first)) == 9


def test_rows_are_ranked_and_top_cuts_them(labelled, vectors):
    whole = lexrel.cluster(labelled, vectors)
    sizes = [len(pairs) for pairs in by_relation(whole).values()]
    assert sizes == sorted(sizes, reverse=True)
    assert whole["score"][: sizes[0]] == sorted(whole["score"][: sizes[0]], reverse=True)
    assert whole["relation"][0].endswith("(…s)")
    cut = by_relation(lexrel.cluster(labelled, vectors, top=2))
    assert cut == {name: pairs[:2] for name, pairs in by_relation(whole).items()}


@pytest.mark.parametrize(("method", "each"), [("auto", 2), *product(METHODS, [1, 4])])
def test_a_handful_of_pairs(world, vectors, method, each):
    rows = [
        (*p, name)
        for name in ("plural", "past", "state")
        for p in world.relations[name][: 3 * each : 3]
    ]
    assert lexrel.cluster(rows, vectors, k=3, method=method).metrics[0][
        "v_measure"
    ] == pytest.approx(1)
    assert all(lexrel.cluster(rows, vectors, method=method)["relation"])


def test_one_pair_repeated_rows_and_identical_words(world, vectors):
    pair, word = world.relations["past"][0], world.words[0]
    result = lexrel.cluster([pair, (word, word), pair], vectors)
    assert result["relation"] == [":".join(pair), ":".join(pair), "(same word)"]
    with pytest.raises(lexrel.LexrelError, match="only 1 distinct"):
        lexrel.cluster([pair, pair], vectors, k=2)


def test_many_pairs_go_through_a_sample_and_not_through_hac(world, vectors):
    cities, states = (dict.fromkeys(side) for side in zip(*world.relations["state"], strict=True))
    others = world.words[:400]
    rows = [(w, city, "to") for w in others for city in list(cities)[:30]]
    rows += [(state, w, "from") for w in others for state in states]
    assert lexrel.cluster(rows, vectors, k=2).metrics[0]["v_measure"] > 0.99
    with pytest.raises(lexrel.LexrelError, match="Use the method auto"):
        lexrel.cluster(rows, vectors, k=2, method="hac")


def test_several_vectors_are_compared_on_common_pairs(labelled, world):
    full, partial = (world.words, world.matrix), (world.words[1:], world.matrix[1:])
    result = lexrel.cluster(labelled, [full, partial], k=5)
    assert [run["covered"] for run in result.metrics] == [1 - 1 / len(labelled)] * 2
    assert [r["head"] for r in result if not r["relation"]] == world.words[:1]


def test_a_range_of_k_keeps_the_best_silhouette(run, labelled, vector_file):
    text = "".join("\t".join(row) + "\n" for row in labelled)
    result = run("cluster", "-", "--k", "2,5,20", "--vectors", vector_file, stdin=text)
    assert len(by_relation(tsv_rows(result.stdout))) == 5
    assert result.stderr.count(str(vector_file)) == 3


def test_self_tuning_separates_rings_of_unlike_density():
    random = np.random.default_rng(0)
    angles, radii = np.linspace(0, 6 * np.pi, 450), np.repeat([1, 4, 12], 150)
    points = radii[:, None] * (
        np.c_[np.cos(angles), np.sin(angles)] + random.normal(0, 0.01, (450, 2))
    )
    assert metrics.adjusted_rand_score(radii, self_tuning(points, range(2, 7))) == 1


@given(st.integers(0, 999), st.sampled_from([2, 9, 130, 270]), st.integers(1, 9), st.booleans())
def test_a_lloyd_step_equals_one_on_built_offsets(seed, count, k, masked):
    random = np.random.default_rng(seed)
    words = unit(random.standard_normal((count, 12))).astype(np.float32)
    centres = 0.3 * unit(random.standard_normal((k, 12))) * random.uniform(0.5, 1.5, (k, 1))
    allowed = random.random((count, count)) < 0.6 if masked else np.ones((count, count), bool)
    allowed[0, 1] = True
    heads, tails = np.nonzero(allowed & ~np.eye(count, dtype=bool))
    offsets = unit(words[tails].astype(float) - words[heads])
    labels, distances = metrics.pairwise_distances_argmin_min(offsets, centres)

    pairs = AllOffsets(words, allowed if masked else None)
    step = pairs.step(centres, top=1)
    np.testing.assert_allclose(step.sizes, np.bincount(labels, minlength=k), atol=1)
    np.testing.assert_allclose(
        step.sums, np.eye(k)[labels].T @ offsets, atol=1 if count > 9 else 1e-4
    )
    assert step.objective == pytest.approx(np.mean(distances**2), abs=1e-5)
    best = np.flatnonzero(labels == labels[0])[distances[labels == labels[0]].argmin()]
    assert step.best_pairs[labels[0], 0] == heads[best] * count + tails[best]
    sample = pairs.sample(count * count, random)
    assert sorted(zip(*sample, strict=True)) == list(zip(heads, tails, strict=True))


@pytest.mark.parametrize("mini_batch", [False, True])
def test_all_pairs_scores_use_2n_plus_1_labels(world, vectors, mini_batch):
    rows = [(*pair, name) for name in ("past", "state") for pair in world.relations[name][:30:3]]
    result = lexrel.cluster(rows, vectors, all_pairs=True, top=2000, mini_batch=mini_batch)
    [scores] = result.metrics
    assert (scores["k"], scores["pairs"], len(set(result.pairs))) == (5, 40 * 39, 40 * 39)
    gold = {row[:2]: row[2] for row in rows} | {row[1::-1]: f"reversed {row[2]}" for row in rows}
    truth = [gold.get(pair, "noise") for pair in result.pairs]
    assert scores["v_measure"] == pytest.approx(metrics.v_measure_score(truth, result["relation"]))
    assert len(lexrel.cluster(rows, vectors, all_pairs=True, top=3)) == 15


def test_all_pairs_with_a_mask_and_without_labels(world, vectors):
    pairs = world.relations["past"][:20] + world.relations["gender"][:20]
    with pytest.raises(lexrel.LexrelError, match="give k"):
        lexrel.cluster(pairs, vectors, all_pairs=True)
    result = lexrel.cluster(pairs, vectors, all_pairs=True, allowed=pairs, k=4, top=99)
    assert set(result.pairs) == {*pairs, *(pair[::-1] for pair in pairs)}


def test_hypercone_keeps_the_cluster_of_the_known_pairs(world, vectors):
    pairs = world.relations["gender"]
    result = lexrel.expand(pairs[:10], vectors, method="hypercone")
    [about] = result.metrics
    assert about["size"] == about["known"] + len(result) < 200
    assert about["recall"] == about["known"] / 10 >= 0.5
    assert len(set(result.pairs) & set(pairs[10:])) >= 8


def test_ids_with_two_underscores_are_words(world):
    ids = ([f"item__{word}" for word in world.words], world.matrix)
    names = ("plural", "past")
    pairs = [(f"item__{a}", f"item__{b}", x) for x in names for a, b in world.relations[x][:20]]
    assert lexrel.cluster(pairs, ids, k=2).metrics[0]["v_measure"] == pytest.approx(1)


@given(st.integers(0, 1000), st.integers(3, 40) | st.integers(150, 700), st.integers(2, 250))
def test_any_silhouette_equals_scikit_learns(seed, size, k):
    random = np.random.default_rng(seed)
    points = (5 + random.standard_normal((size, 8))).astype(np.float32)
    labels = 3 * random.integers(k, size=size)
    defined = 1 < len(set(labels)) < size
    expected = metrics.silhouette_score(points, labels) if defined else None
    assert silhouette(points, labels, 0)["silhouette"] == pytest.approx(expected, abs=1e-5)


@given(st.integers(0, 1000), st.integers(100, 400), st.integers(2, 8))
def test_one_start_of_kmeans_equals_scikit_learns(seed, size, k):
    points = np.random.default_rng(seed).standard_normal((size, 5))
    expected = KMeans(k, n_init=1, random_state=seed).fit_predict(points)
    assert kmeans_once(points, k, seed).tolist() == expected.tolist()


@pytest.mark.parametrize("all_pairs", [False, True])
def test_the_case_of_labels_changes_no_score(world, vectors, all_pairs):
    clean = [(*pair, name) for name in ("plural", "past") for pair in world.relations[name][:20]]
    mixed = [(a, b, x.upper() if n % 5 == 0 else x) for n, (a, b, x) in enumerate(clean)]
    first, second = (lexrel.cluster(rows, vectors, all_pairs=all_pairs) for rows in (clean, mixed))
    assert first.metrics == second.metrics
