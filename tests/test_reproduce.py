"""The experiments, on made-up data in the layout of the real sets."""

import hashlib
import re
import threading
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from importlib.util import find_spec
from itertools import pairwise

import numpy as np
import pytest
from encoders import tiny_encoder
from sklearn.cluster import AgglomerativeClustering
from sklearn.metrics import f1_score, homogeneity_completeness_v_measure, silhouette_score
from worlds import tsv_rows

import lexrel
from lexrel.arrays import unit
from lexrel.experiments import datasets
from lexrel.experiments.catalogue import EXPERIMENTS

GOOGLE = {"gram8-plural": "plural", "gram9-plural-verbs": "past", "family": "gender"}
COGALEX = {"SYN": "plural", "ANT": "past", "HYPER": "participle", "PART_OF": "state"}
ROLES = ("google-news", "glove-6b", "glove-840b", "word2vec", "fasttext")


def write(path, rows, separator="\t"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(separator.join(row) + "\n" for row in rows))


@pytest.fixture(scope="module")
def folder(world, tmp_path_factory):
    folder, random, known = (
        tmp_path_factory.mktemp("data"),
        np.random.default_rng(0),
        world.relations,
    )
    questions = [
        row
        for name, own in GOOGLE.items()
        for row in [(":", name), *((*a, *b) for a, b in pairwise(known[own][:12]))]
    ]
    write(folder / "google/questions-words.txt", questions, " ")
    diffvec = [(name, *pair) for name, pairs in known.items() for pair in pairs[12:22]]
    write(folder / "diffvec/word_pairs_final.SEMBLESS.csv", diffvec, ",")
    write(folder / "key.tsv", [(*p, name) for name, own in GOOGLE.items() for p in known[own]])
    for split, part in (("train", slice(50)), ("test", slice(50, 70))):
        rows = [(*pair, label) for label, own in COGALEX.items() for pair in known[own][part]]
        rows += [(head, random.choice(world.words), "RANDOM") for head, _, _ in rows * 2]
        write(folder / f"cogalex-v/{split}/gold_task2.txt", rows)
        binary = [(*pair, str(label != "RANDOM").upper()) for *pair, label in rows]
        write(folder / f"cogalex-v/{split}/gold_task1.txt", binary)
    pairs = [pair for pairs in known.values() for pair in pairs[:22]]
    sentences = [(a, *random.choice(np.ravel(pairs), 6), b) for a, b in pairs]
    write(folder / "wikipedia/text.txt", sentences, " ")
    return folder


@pytest.fixture
def reproduce(folder, vectors):
    return partial(lexrel.reproduce, data=folder, vectors=dict.fromkeys(ROLES, vectors), workers=1)


def figures(result, side):
    return {(row["row"], row["measure"]): row[side] for row in result.to_arrow().to_pylist()}


def test_every_experiment_has_all_three_sides(reproduce, folder, tmp_path, monkeypatch):
    monkeypatch.setattr("lexrel.classifiers.static._STEPS", (50, 50))
    monkeypatch.setattr("lexrel.mining.hypercone._KS", (5, 20))
    base = str(tiny_encoder(tmp_path / "base")) if find_spec("transformers") else None
    result = reproduce("all", quick=True, base=base, key=folder / "key.tsv")
    lacking = {name for name, known in EXPERIMENTS.items() if not base and "torch" in known.needs}
    assert set(result.failures) == lacking
    rows = result.to_pandas()
    counts = rows.groupby("experiment")[["paper", "ours", "default"]].count()
    assert set(counts.index) == set(EXPERIMENTS) - lacking
    assert counts.to_numpy().all()
    assert rows["used"].str.contains("the given vectors").all()
    for table in result.tables:
        if not table.failure and table.name not in (
            "jadhav-table-3",
            "jadhav-table-4",
            "jadhav-figure-1",
        ):
            assert set(table.published) <= {row.labels for row in table.rows}

    result.save(tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text("utf-8")
    assert re.findall('<h2 id="(.*?)"', page) == list(EXPERIMENTS)
    assert page.count("data:image/png") == 4
    if base:
        matrix = rows[rows["experiment"] == "attia-table-8"]
        assert matrix[["paper", "ours", "default"]].sum().tolist() == [4260, 240, 240]


def test_clustering_agrees_with_scikit_learn(reproduce, world):
    result, rows = (
        reproduce("jadhav-table-6"),
        dict(zip(world.words, unit(world.matrix), strict=True)),
    )
    pairs = sorted((*p, name) for name, pairs in world.relations.items() for p in pairs[12:22])
    offsets = unit(np.array([rows[tail] - rows[head] for head, tail, _ in pairs]))
    found = AgglomerativeClustering(5, linkage="complete").fit_predict(offsets)
    expected = homogeneity_completeness_v_measure([name for *_, name in pairs], found)
    ours = [figures(result, "ours")["DiffVec, HAC, Word2Vec", measure] for measure in "HCVS"]
    assert ours == pytest.approx([*expected, silhouette_score(offsets, found)], abs=1e-5)
    assert figures(result, "paper")["DiffVec, HAC, Word2Vec", "V"] == 0.3278


def test_folds_agree_with_scikit_learn(reproduce, folder, vectors, monkeypatch):
    monkeypatch.setattr("lexrel.classifiers.static._STEPS", (20, 20))
    training = folder / "cogalex-v/train/gold_task2.txt"
    judged = lexrel.train(training, vectors, method="analogy", folds=10).evaluation.pairs
    expected = 100 * f1_score(judged["gold"], judged["relation"], average="weighted")
    assert figures(reproduce("attia-table-2"), "ours")["Task 2", "F1"] == pytest.approx(expected)


def test_precision_comes_from_the_key(reproduce, folder, world, monkeypatch):
    monkeypatch.setattr("lexrel.mining.hypercone._KS", (5, 20))
    place = ("gram8-plural", "Precision")
    without = reproduce("jadhav-table-4")
    assert figures(without, "ours")[place] is None
    assert "--key" in str(without)
    right = reproduce("jadhav-table-4", key=folder / "key.tsv")
    assert figures(right, "default")[place] > 0.9
    assert "lower bound" in " ".join(str(right).split())
    wrong = [("a", "b", name) for name in GOOGLE]
    assert figures(reproduce("jadhav-table-4", key=wrong), "default")[place] == 0
    with pytest.raises(lexrel.LexrelError, match="no pair of"):
        reproduce("jadhav-table-4", key=wrong[:1])


def test_a_stopped_run_resumes_and_other_vectors_do_not(reproduce, world, monkeypatch):
    plain, calls = lexrel.cluster, []

    def counted(*arguments, **options):
        calls.append(options)
        if len(calls) == 4:
            raise KeyboardInterrupt
        return plain(*arguments, **options)

    monkeypatch.setattr(lexrel, "cluster", counted, raising=False)
    with pytest.raises(KeyboardInterrupt):
        reproduce("jadhav-table-6")
    resumed = reproduce("jadhav-table-6").to_arrow()
    assert len(calls) == 1 + 10
    assert reproduce("jadhav-table-6", fresh=True).to_arrow() == resumed
    assert len(calls) == 1 + 20
    other = lexrel.load((world.words, world.matrix[::-1]))
    assert reproduce("jadhav-table-6", vectors=dict.fromkeys(ROLES, other)).to_arrow() != resumed


def test_the_command_goes_on_without_a_missing_set(run, folder, vector_file, tmp_path):
    assert all(name in run("reproduce").stdout for name in EXPERIMENTS)
    (tmp_path / "google").symlink_to(folder / "google")
    options = ("--data", tmp_path, "--vectors", f"google-news={vector_file}")
    rows = tsv_rows(run("reproduce", "jadhav-figure-1", *options).stdout)
    assert (rows[0]["paper"], "differs from the published" in rows[0]["used"]) == ("1.0", True)
    assert "gold_task1.txt" in run("reproduce", "attia-table-2", *options, fails=True).stderr

    both = ("jadhav-figure-1", "attia-table-2", *options, "-o", tmp_path / "tables.md")
    assert "did not run: attia-table-2" in run("reproduce", *both, fails=True).stderr
    text = (tmp_path / "tables.md").read_text("utf-8")
    assert "| gram8-plural | gram9-plural-verbs | 1 |" in text
    assert "Not run. CogALex-V" in text
    run("reproduce", "jadhav-figure-1", *options, "-o", tmp_path / "map.png")
    assert (tmp_path / "map.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["jadhav-table-9"], "no experiment"),
        (["all", "--data", "nowhere"], "no such folder"),
        (["all", "--vectors", "glove.txt"], "no role"),
        (["all", "-o", "all.png"], "one figure"),
        (["all", "-o", "all.docx"], "extension"),
        (["all", "--sentences", "0"], "at least 1"),
    ],
)
def test_bad_input_gets_one_message(run, arguments, message):
    assert message in run("reproduce", *arguments, fails=True).stderr


def test_data_is_downloaded_in_parts_and_checked(folder, vectors, tmp_path, monkeypatch):
    content = (folder / "google/questions-words.txt").read_bytes()
    (tmp_path / "a").write_bytes(content[:100])
    (tmp_path / "b").write_bytes(content[100:])
    monkeypatch.setattr("lexrel.downloads._RETRIES", 0)
    figure = partial(lexrel.reproduce, "jadhav-figure-1", vectors={"google-news": vectors})
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        urls = tuple(f"http://127.0.0.1:{server.server_port}/{part}" for part in "ab")
        served = replace(datasets.DATASETS["Google"], urls=urls)
        try:
            monkeypatch.setitem(datasets.DATASETS, "Google", served)
            with pytest.raises(lexrel.LexrelError, match=r"checksum is wrong.*DIR/google/"):
                figure()
            pinned = replace(served, sha256=hashlib.sha256(content).hexdigest())
            monkeypatch.setitem(datasets.DATASETS, "Google", pinned)
            first = figure().to_arrow()
        finally:
            server.shutdown()
    assert figure().to_arrow() == first


def test_the_checksums_are_those_of_the_real_sets(data):
    for name, known in datasets.DATASETS.items():
        if name != "Wikipedia":
            assert hashlib.sha256((data / known.path).read_bytes()).hexdigest() == known.sha256


def test_a_known_pair_in_capitals_is_not_found_again(folder, world, monkeypatch):
    monkeypatch.setattr("lexrel.mining.hypercone._KS", (5, 20))
    words = [*map(str.title, world.words), *world.words]
    matrix = np.vstack([world.matrix + 0.01, world.matrix])
    vectors = {"google-news": lexrel.load((words, matrix))}
    default = figures(lexrel.reproduce("jadhav-table-3", data=folder, vectors=vectors), "default")
    assert default["family", "Known"] == 12 - 5


def test_the_users_text_is_never_overwritten(reproduce, folder, tmp_path):
    (texts := tmp_path / "texts").mkdir()
    (texts / "notes.md").write_bytes((folder / "wikipedia/text.txt").read_bytes())
    with pytest.raises(lexrel.LexrelError, match="is an input"):
        reproduce("jadhav-table-6", corpus=texts).save(texts / "notes.md")
