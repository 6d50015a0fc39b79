import json
import shutil
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics
from worlds import tsv_rows, write_text_vectors

import lexrel
from lexrel.evaluation.folds import grouped_folds

COSINE_METHODS = ["logistic", "simple-logistic", "j48", "naive-bayes", "nearest", "kstar"]
METHODS = ["static", "analogy", *COSINE_METHODS, "cnn", "cnn-single"]


@pytest.fixture(scope="module")
def split(world):
    """Training and test rows with different heads. Each head also has two unrelated tails."""
    random, halves = np.random.default_rng(0), ([], [])
    heads = dict.fromkeys(head for pairs in world.relations.values() for head, _ in pairs)
    for number, head in enumerate(heads):
        rows = halves[number % 3 == 0]
        for name in ("plural", "past", "participle"):
            rows += [(head, tail, name) for h, tail in world.relations[name] if h == head]
        rows += [(head, str(word), "Random") for word in random.choice(world.words, 2)]
    return halves


@pytest.fixture(scope="module")
def model(split, vectors):
    return lexrel.train(split[0], vectors)


def save_rows(path, rows):
    path.write_text("".join("\t".join(row) + "\n" for row in rows))
    return path


def test_the_default_learns_and_says_how_well(model, split):
    assert lexrel.evaluate(model.classify(split[1]), ignore="random")["f1"] > 0.97
    assert model.evaluation["f1"] > 0.95
    assert model.evaluation["label"] == "weighted mean without Random"


@pytest.mark.parametrize("method", METHODS)
def test_every_method_learns_and_survives_saving(split, vector_file, tmp_path, method):
    if method.startswith("cnn"):
        pytest.importorskip("torch")
    training, test = split
    model = lexrel.train(training[:500], vector_file, method=method)
    result = model.classify(test, probabilities=True)
    related = [[label != "Random" for label in result[column]] for column in ("gold", "relation")]
    assert metrics.f1_score(*related) > (0.6 if method.startswith(("cnn", "analogy")) else 0.95)
    np.testing.assert_allclose(sum(np.array(result[f"p({x})"]) for x in model.labels), 1, atol=1e-5)
    model.save(tmp_path / "model")
    again = lexrel.load_model(tmp_path / "model").classify(test, probabilities=True)
    assert list(again) == list(result)


def test_scores_fall_to_about_the_accuracy_when_labels_are_noisy(model, split, vectors):
    random, labels = np.random.default_rng(1), ["plural", "past", "participle", "Random"]
    training, test = (
        [(h, t, str(random.choice(labels)) if random.random() < 0.4 else x) for h, t, x in rows]
        for rows in split
    )
    result = lexrel.train(training, vectors).classify(test)
    right = np.mean([row["relation"] == row["gold"] for row in result])
    assert np.mean(result["score"]) == pytest.approx(right, abs=0.12)
    assert np.mean(model.classify(test)["score"]) > 0.97


def test_rows_order_and_columns_are_kept_and_unknown_words_get_no_answer(model, split, caplog):
    (head, tail, label), other = split[1][0], split[1][1]
    rows = [(head, tail), ("qqq", tail), other[:2], (head.upper(), tail)]
    result = model.classify([{"head": h, "tail": t, "id": n} for n, (h, t) in enumerate(rows)])
    assert (result.pairs, result["id"]) == (rows, [0, 1, 2, 3])
    assert result["relation"] == [label, "", other[2], label]
    assert result["score"][1] is None
    assert "qqq" in caplog.text
    assert len(model.classify([])) == 0


def test_an_answer_does_not_depend_on_the_other_rows(model, split):
    whole, alone = model.classify(split[1]), model.classify(split[1][5:6])
    assert alone["score"][0] == pytest.approx(whole["score"][5], abs=1e-5)


@pytest.mark.parametrize("method", ["static", "logistic"])
def test_a_word_that_one_embedding_lacks_is_answered_from_the_other(world, split, method):
    partial = (world.words[:-600], world.matrix[:-600])
    model = lexrel.train(split[0], [partial, (world.words, world.matrix)], method=method)
    lacking = [row for row in split[1] if row[1] in world.words[-600:] and row[2] != "Random"]
    assert np.mean([x not in ("", "Random") for x in model.classify(lacking)["relation"]]) > 0.9


def test_symmetric_and_inverse_labels_are_learned_both_ways(world, split, vectors):
    backwards = [(tail, head, "singular") for head, tail in world.relations["plural"][1:8:3]]
    model = lexrel.train(
        split[0] + backwards, vectors, symmetric="past", inverse={"plural": "singular"}
    )
    for label, expected in (("past", "past"), ("plural", "singular")):
        found = model.classify([(t, h) for h, t, x in split[1] if x == label])["relation"]
        assert found.count(expected) > 0.9 * len(found)


def test_a_moved_model_in_a_new_process(run, world, split, tmp_path):
    vectors = write_text_vectors(tmp_path / "v.txt", world.words, world.matrix)
    training, test = (
        save_rows(tmp_path / "a.tsv", split[0]),
        save_rows(tmp_path / "b.tsv", split[1]),
    )
    trained = run("train", training, "-o", tmp_path / "model", "--vectors", vectors)
    assert float(tsv_rows(trained.stdout)[-1]["f1"]) > 0.95
    expected = run("classify", test, "--model", tmp_path / "model").stdout

    moved = shutil.move(tmp_path / "model", tmp_path / "moved")
    write_text_vectors(vectors, world.words, world.matrix + 1e-3)
    assert "has changed" in run("classify", test, "--model", moved, fails=True).stderr
    refused = run("classify", test, "--model", moved, "--vectors", vectors, fails=True)
    assert "was not trained on" in refused.stderr
    vectors.unlink()
    assert "--vectors" in run("classify", "a:b", "--model", moved, fails=True).stderr

    same = write_text_vectors(tmp_path / "same.txt", world.words, world.matrix, header=False)
    command = [
        sys.executable,
        "-m",
        "lexrel",
        "classify",
        test,
        "--model",
        moved,
        "--vectors",
        same,
    ]
    assert subprocess.check_output(command, text=True) == expected


def test_saving_replaces_only_a_model(model, split, vectors, tmp_path):
    (tmp_path / "notes").mkdir()
    (tmp_path / "notes" / "mine.txt").write_text("keep")
    with pytest.raises(lexrel.LexrelError, match="not a lexrel model"):
        model.save(tmp_path / "notes")
    model.save(tmp_path / "model")
    (tmp_path / "model" / "mine.txt").write_text("keep")
    lexrel.train(split[0], vectors, method="j48").save(tmp_path / "model")
    assert sorted(p.suffix for p in (tmp_path / "model").iterdir()) == [
        ".json",
        ".safetensors",
        ".txt",
    ]
    assert lexrel.load_model(tmp_path / "model", vectors).method == "j48"
    with pytest.raises(lexrel.LexrelError, match="in memory"):
        lexrel.load_model(tmp_path / "model")


def test_damaged_and_newer_models_are_refused(model, vectors, tmp_path):
    model.save(tmp_path / "model")
    [weights] = (tmp_path / "model").glob("*.safetensors")
    weights.write_bytes(weights.read_bytes()[:-1] + b"!")
    with pytest.raises(lexrel.LexrelError, match="damaged"):
        lexrel.load_model(tmp_path / "model", vectors)
    description = tmp_path / "model" / "model.json"
    description.write_text(json.dumps({**json.loads(description.read_text()), "version": 99}))
    with pytest.raises(lexrel.LexrelError, match="Upgrade"):
        lexrel.load_model(tmp_path / "model", vectors)


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        ([(0, 1, "a"), (2, 3, "a"), (4, 5, "a")], {}, "at least two labels"),
        ([(0, 1, "a"), (2, 3, "b")], {}, "too few"),
        ([(0, 1, "a"), (0, 1, "b"), (2, 3, "a"), (2, 3, "b")], {}, "contradict"),
        ([(0, 1, ""), (2, 3, "")], {}, "no labels"),
        (None, {"unrelated": "nil"}, "no label 'nil'"),
        (None, {"symmetric": "a", "inverse": {"a": "b"}}, "cannot be both"),
        (None, {"limit": 2}, "needs a label for unrelated"),
        (None, {"folds": 9}, "from 2 to 4"),
    ],
)
def test_bad_training_data(world, vectors, rows, options, message):
    rows = rows or [(0, 1, "a"), (2, 3, "a"), (4, 5, "b"), (6, 7, "b")]
    with pytest.raises(lexrel.LexrelError, match=message):
        lexrel.train([(world.words[h], world.words[t], x) for h, t, x in rows], vectors, **options)


@pytest.mark.parametrize("method", METHODS[:-2])
def test_four_rows_are_enough_to_run(world, vectors, method):
    rows = [(*pair, name) for name in ("plural", "state") for pair in world.relations[name][:4:3]]
    assert set(lexrel.train(rows, vectors, method=method).classify(rows)["relation"]) <= {
        "plural",
        "state",
    }


def test_grouped_folds_hide_what_plain_folds_leak(world, vectors):
    random = np.random.default_rng(0)
    rows = [
        (head, str(tail), "ab"[number % 2])
        for number, head in enumerate(world.words[400:460])
        for tail in random.choice(world.words, 10)
    ]
    grouped, plain = (lexrel.train(rows, vectors, folds=3, plain_folds=p) for p in (False, True))
    assert grouped.evaluation["support"] == len(rows)
    assert grouped.evaluation["f1"] < 0.7 < 0.9 < plain.evaluation["f1"]


@given(st.lists(st.integers(0, 12), min_size=1), st.integers(2, 6), st.integers(0, 99))
def test_a_group_stays_in_one_fold(groups, count, seed):
    folds = grouped_folds(np.array(groups), count, seed)
    assert len(set(zip(groups, folds, strict=True))) == len(set(groups))
    assert len(set(folds)) == min(count, len(set(groups)))


def test_the_limit_changes_the_prior(world, vectors, caplog):
    heads, tails = world.words[400:440], world.words[500:510]
    rows = [(head, tail, "none" if n else "yes") for head in heads for n, tail in enumerate(tails)]
    for limit, prior in ((None, 0.1), (1, 0.5), (3, 0.25)):
        model = lexrel.train(rows, vectors, method="logistic", limit=limit)
        shares = model.classify(rows, probabilities=True)["p(yes)"]
        assert np.mean(shares) == pytest.approx(prior, abs=0.04)
    lexrel.train(rows, vectors, method="logistic", limit="auto")
    assert "for each head is 1." in caplog.text


def test_analogy_gives_a_label_to_the_candidate_with_its_votes(world, split, vectors):
    (head, past), (_, participle) = world.relations["past"][0], world.relations["participle"][0]
    rows = [row for row in split[0] if row[2] != "Random"]
    result = lexrel.train(rows, vectors, method="analogy").classify(
        [(head, participle), (head, past)]
    )
    assert result["relation"] == ["participle", "past"]


LABELS = st.sampled_from(["SYN", "ANT", "RANDOM"])


@given(st.lists(st.tuples(LABELS, st.one_of(LABELS, st.just("")))), st.randoms())
def test_evaluate_equals_scikit_learn(rows, random):
    gold, given = zip(*rows, ("SYN", "SYN"), ("ANT", "SYN"), ("RANDOM", "ANT"), strict=True)
    truth, answers = ([(f"w{n}", "x", x) for n, x in enumerate(side)] for side in (gold, given))
    random.shuffle(answers)
    found = lexrel.evaluate(truth, answers, ignore="RANDOM")
    expected = metrics.precision_recall_fscore_support(
        gold, given, labels=["ANT", "SYN"], average="weighted", zero_division=0
    )
    assert [found[name] for name in ("precision", "recall", "f1")] == pytest.approx(expected[:3])
    labels = ["ANT", "RANDOM", "SYN"]
    confusion = [[row[f"as {label}"] for label in labels] for row in found.rows[:3]]
    assert confusion == metrics.confusion_matrix(gold, given, labels=labels).tolist()


@pytest.mark.parametrize(("task", "ignored", "f1"), [(1, "FALSE", 0.3624), (2, "RANDOM", 0.1060)])
def test_official_scores_of_the_random_baseline(run, data, task, ignored, f1):
    gold, given = (data / f"cogalex-v/test/{name}_task{task}.txt" for name in ("gold", "random"))
    rows = tsv_rows(run("evaluate", gold, given, "--ignore", ignored).stdout)
    assert float(rows[-1]["f1"]) == pytest.approx(f1, abs=5e-5)


def test_keeping_the_features_does_not_change_the_model(world, vectors, monkeypatch):
    pairs = {name: world.relations[name][:30] for name in ("plural", "past", "participle")}
    monkeypatch.setattr("lexrel.classifiers.static._STEPS", (100, 100))
    scores = []
    for most in (0, 10**9):
        monkeypatch.setattr("lexrel.classifiers.static._VALUES_KEPT", most)
        model = lexrel.train(pairs, vectors, inverse={"past": "participle"})
        scores.append(model.classify(world.relations["state"])["score"])
    assert scores[0] == pytest.approx(scores[1], abs=1e-3)


def test_plain_folds_tune_the_network_once(world, vectors, monkeypatch):
    pytest.importorskip("torch")
    from lexrel.classifiers import cnn

    plain, searches = cnn.Cnn._best_epoch, []
    monkeypatch.setattr(cnn, "_GRID", cnn._GRID[:1])
    monkeypatch.setattr(cnn.Cnn, "_best_epoch", lambda *x: searches.append(x) or plain(*x))
    pairs = {name: world.relations[name][:20] for name in ("plural", "past")}
    for is_plain, expected in ((True, 1), (False, 1 + 3)):
        searches.clear()
        lexrel.train(pairs, vectors, method="cnn", folds=3, plain_folds=is_plain)
        assert len(searches) == expected


def test_spellings_of_a_label_are_scored_as_one():
    gold = [
        ("a", "b", "caf\u00e9"),
        ("c", "d", "CAF\u00c9"),
        ("e", "f", "caf\u00e9"),
        ("g", "h", "x"),
    ]
    predicted = [(head, tail, "cafe\u0301") for head, tail, _ in gold]
    scores = lexrel.evaluate(gold, predicted, ignore="X")
    assert [row["label"] for row in scores.rows[:-1]] == ["caf\u00e9", "x"]
    assert (scores["precision"], scores["recall"]) == (0.75, 1)
