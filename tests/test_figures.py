import sys
from itertools import combinations

import numpy as np
import pytest
from matplotlib.text import Text
from sklearn.datasets import load_digits
from sklearn.manifold import TSNE, trustworthiness

import lexrel
from lexrel.arrays import unit
from lexrel.progress import bar
from lexrel.report import tsne


@pytest.fixture(scope="module")
def labelled(world):
    return [(*pair, name) for name, pairs in world.relations.items() for pair in pairs[:40]]


def test_the_map_keeps_neighbours_as_well_as_scikit_learn(monkeypatch):
    monkeypatch.setattr(tsne, "_SAMPLE", 128)
    points = unit(load_digits().data[:600].astype(np.float32))
    theirs = trustworthiness(points, TSNE(random_state=0).fit_transform(points))
    assert trustworthiness(points, tsne.tsne(points)) > theirs - 0.01


@pytest.mark.parametrize("count", [1, 2, 5, 70])
def test_few_or_equal_points_have_places(count):
    places = tsne.tsne(np.eye(3, dtype=np.float32)[np.arange(count) % 3])
    assert places.shape == (count, 2)
    assert np.isfinite(places).all()


@pytest.mark.parametrize("kind", ["map", "arrows"])
def test_labels_do_not_overlap(vectors, labelled, kind):
    figure = lexrel.cluster(labelled, vectors, k=25).plot(kind)
    figure.draw_without_rendering()
    boxes = [Text.get_window_extent(t) for axes in figure.axes for t in axes.texts if t.get_text()]
    assert len(boxes) > 15
    assert not any(one.padded(-1).overlaps(other) for one, other in combinations(boxes, 2))


def test_parallel_offsets_look_parallel(world, vectors):
    (axes,) = lexrel.expand(world.relations["past"][:4], vectors).plot().axes
    moves = np.array([np.subtract(t.xy, t.xyann) for t in axes.texts if not t.get_text()])
    assert len(moves) > 5
    assert unit(moves)[:, 0].min() > 0.95


def test_the_figure_follows_the_result(vectors, labelled):
    result = lexrel.cluster(labelled, vectors, k=[3, 5, 9])
    silhouettes = [[run["k"], run["silhouette"]] for run in result.metrics]
    assert result.plot().axes[0].lines[0].get_xydata().tolist() == silhouettes
    gold = [("a", "b", "$x^$"), ("c", "d", "$x^$"), ("e", "f", "y")]
    figure = lexrel.evaluate(gold, [(*row[:2], "y") for row in gold]).plot()
    assert [text.get_text() for text in figure.axes[0].texts] == ["0", "2", "0", "1"]
    assert figure._repr_png_().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("name", "start"), [("a.png", b"\x89PNG"), ("a.svg", b"<?xml"), ("a.PDF", b"%PDF")]
)
def test_the_command_writes_figures(run, vector_file, tmp_path, name, start):
    run("discover", "--vectors", vector_file, "-o", tmp_path / name, "--plot", "arrows")
    assert (tmp_path / name).read_bytes().startswith(start)


def test_a_figure_that_cannot_be_drawn_is_refused(run, vector_file, tmp_path):
    for options, message in (
        (["--plot", "map"], "needs -o"),
        (["--plot", "map", "-o", tmp_path / "a.tsv"], "ends in .png"),
        (["--plot", "silhouette", "-o", tmp_path / "a.png"], "several k"),
        (["--plot", "confusion", "-o", tmp_path / "a.png"], "gold labels"),
    ):
        assert message in run("discover", "--vectors", vector_file, *options, fails=True).stderr
    assert not (tmp_path / "a.png").exists()


def test_a_notebook_shows_words_as_text():
    shown = lexrel.Result({"head": ["<b>"], "tail": ["&"]})._repr_html_()
    assert "<td>&lt;b&gt;</td><td>&amp;</td>" in shown


def test_a_notebook_shows_every_discovered_relation(vectors):
    found = lexrel.discover(vectors)
    shown = found._repr_html_()
    for name in set(found["relation"]):
        assert f"<td>{name}</td><td>{found['relation'].count(name)}</td>" in shown


def test_a_notebook_gets_progress_and_a_pipe_does_not(monkeypatch, capsys):
    monkeypatch.delitem(sys.modules, "ipykernel", raising=False)
    assert bar("Working", 1).disable
    monkeypatch.setitem(sys.modules, "ipykernel", sys)
    with bar("Working", 1) as progress:
        assert not progress.disable
