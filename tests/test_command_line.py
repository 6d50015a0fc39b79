import subprocess
import sys

import pytest
from worlds import by_relation, tsv_rows

import lexrel
from lexrel.cli.views import show_relations, show_rows


def test_output_feeds_the_next_command(run, world, vector_file):
    found = run("discover", "--vectors", vector_file, "--top", 3).stdout
    more = run("expand", "--pairs", "-", "--vectors", vector_file, "--top", 5, stdin=found).stdout
    before, after = by_relation(tsv_rows(found)), by_relation(tsv_rows(more))
    assert list(before) == list(after)
    [name] = [name for name, pairs in before.items() if pairs[0] in world.relations["plural"]]
    assert set(after[name]) < set(world.relations["plural"]) - set(before[name])


def test_options_reach_the_api(run, world, vector_file, tmp_path):
    pairs = world.relations["past"]
    example, refused = (":".join(pair) for pair in pairs[:2])
    (tmp_path / "words.txt").write_text("\n".join(word for pair in pairs[:30] for word in pair))
    common = ["expand", example, "--vectors", vector_file, "--words", tmp_path / "words.txt"]
    rows = tsv_rows(run(*common, "--not", refused, "--top", 28).stdout)
    assert {(row["head"], row["tail"]) for row in rows} == set(pairs[2:30])
    rows = tsv_rows(run(*common, "--heads", f"{pairs[5][0]},{pairs[6][0]}", "--top", 1).stdout)
    assert [(row["head"], row["tail"]) for row in rows] == pairs[5:7]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["discover", "--vectors", "missing.txt"], "no such file"),
        (["discover", "-o", "out.docx"], "extension chooses the format"),
        (["discover", "-o", "missing/out.tsv"], "does not exist"),
        (["expand", "king"], "neither a file nor a pair"),
        (["expand", "--pairs", "missing.tsv"], "cannot read it"),
        (["expand"], "no example"),
    ],
)
def test_bad_input_gets_one_message(run, arguments, message):
    assert message in run(*arguments, fails=True).stderr


def test_an_input_is_never_overwritten(run, world, vector_file, tmp_path):
    path = tmp_path / "pairs.tsv"
    path.write_text(text := "\t".join(world.relations["past"][0]))
    (tmp_path / "link.tsv").symlink_to(path)
    options = ["--pairs", path, "--vectors", vector_file, "-o", tmp_path / "link.tsv"]
    assert "is an input" in run("expand", *options, fails=True).stderr
    with pytest.raises(lexrel.LexrelError, match="is an input"):
        lexrel.expand(path, vector_file).save(path)
    assert path.read_text() == text


def test_a_failed_write_leaves_the_old_file(tmp_path, monkeypatch):
    def fail(table, file):
        file.write("half")
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("lexrel.pairs.writing.write_tsv", fail)
    (tmp_path / "out.tsv").write_text("old")
    with pytest.raises(lexrel.LexrelError, match="No space left"):
        lexrel.Result({"head": ["a"], "tail": ["b"]}).save(tmp_path / "out.tsv")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize("view", [show_rows, show_relations])
def test_words_stay_text_in_a_terminal(view, capsys):
    view(lexrel.Result({"head": ["[bold]a"], "tail": ["\x1b[2J"], "relation": [":smile:"]}))
    shown = capsys.readouterr().out
    assert all(text in shown for text in ("[bold]a", r"\x1b[2J", ":smile:"))


def test_help_loads_no_numeric_library():
    code = "import sys, lexrel.cli; print({'numpy', 'pyarrow', 'numba'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_an_interrupt_in_a_finaliser_still_stops_the_command():
    code = """
import time, lexrel.cli, lexrel.api.discover
class Interrupted:
    def __del__(self):
        raise KeyboardInterrupt
lexrel.api.discover.discover = lambda *_, **__: [bool(Interrupted()), time.sleep(60)]
lexrel.cli.main(["discover"])
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (130, "Stopped.\n")


@pytest.mark.parametrize(
    ("line", "needless"),
    [
        ("cluster --help", {"numpy"}),
        ("cluster {pairs} --vectors {vectors}", {"pandas", "sklearn"}),
        ("cluster {pairs} --vectors {vectors} --k 2 --method kmeans", {"numba"}),
        ("export {pairs} -o {pairs}.graphml", {"pandas", "numba", "scipy"}),
    ],
)
def test_a_command_imports_no_slow_library_in_vain(world, vector_file, tmp_path, line, needless):
    pairs = tmp_path / "pairs.tsv"
    pairs.write_text("\n".join(map("\t".join, world.relations["past"])))
    arguments = [part.format(pairs=pairs, vectors=vector_file) for part in line.split()]
    command = [sys.executable, "-X", "importtime", "-m", "lexrel", *arguments]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stderr.splitlines()
    packages = {line.split()[-1].partition(".")[0] for line in lines if "." in line.split("|")[-1]}
    assert "click" in packages
    assert not needless & packages
