import csv
import gzip

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

import lexrel
from lexrel.pairs.reading import read_pairs

ROWS = [("France", "Paris", "capital"), ("null", "NA", "odd"), ("007", "São Paulo", "odd")]
WORD = st.one_of(
    st.text(st.characters(codec="utf-8", exclude_categories=["Cc", "Cf"]), min_size=1),
    st.text("\"',;=+-@|: a\t\n", min_size=1),
).filter(lambda word: word == word.strip())


def triples(table):
    return [(row["head"], row["tail"], row["relation"]) for row in table]


def lines(separator, end="\n", rows=ROWS):
    return "".join(separator.join(row) + end for row in rows)


@pytest.mark.parametrize("extension", ["tsv", "csv", "json", "parquet"])
@given(st.lists(st.tuples(WORD, WORD, WORD), max_size=5))
def test_what_is_written_reads_back(tmp_path, extension, rows):
    columns = {
        name: [row[i] for row in rows] for i, name in enumerate(["head", "tail", "relation"])
    }
    lexrel.Result({**columns, "score": [0.25] * len(rows)}).save(tmp_path / f"t.{extension}")
    table = read_pairs(tmp_path / f"t.{extension}")
    assert triples(table) == rows
    assert table["score"] == [0.25] * len(rows)


@pytest.mark.parametrize(
    "content",
    [
        lines("\t").encode(),
        gzip.compress(lines("\t").encode(), mtime=0),
        lines(",", "\r\n").encode("cp1252"),
        lines(";", "\r").encode("utf-8-sig"),
        lines("\t", "\t\r\n\r\n").encode("utf-16"),
        lines(" | ").encode(),
        ("```csv\n" + lines(",") + "```\n").encode(),
        ("sep=;\n" + lines(";")).encode(),
        ("My pairs\n\n" + lines("\t")).encode(),
        ("Pairs, by me,\n,,\nWord 1,Word 2,LABEL\n" + lines(", ")).encode(),
        ("Label;Target;Source\n" + lines(";", rows=[row[::-1] for row in ROWS])).encode(),
        ("country,city,relation\n" + lines(",")).encode(),
        b'France  Paris capital\nnull NA odd\n007 "S\xc3\xa3o Paulo" odd\n',
    ],
)
def test_files_as_people_save_them(tmp_path, content):
    (tmp_path / "pairs.txt").write_bytes(content)
    assert triples(read_pairs(tmp_path / "pairs.txt")) == ROWS


@pytest.mark.parametrize(
    ("text", "pairs"),
    [
        ("New York:USA\n10\\:30:time\n", [("New York", "USA"), ("10:30", "time")]),
        ('"\tquote\nup\tdown\n"\tmark\n', [('"', "quote"), ("up", "down"), ('"', "mark")]),
        ("up\tdown\nleft\tright\n", [("up", "down"), ("left", "right")]),
        ("left\tright\nup\tdown\n", [("left", "right"), ("up", "down")]),
        ("a,b\tc,d\n", [("a,b", "c,d")]),
    ],
)
def test_rows_that_could_be_misread(tmp_path, text, pairs):
    (tmp_path / "pairs.txt").write_text(text)
    assert read_pairs(tmp_path / "pairs.txt").pairs == pairs


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "holds no pairs"),
        (b"a,b\nc\nd,e\n", "line 2: the tail is missing"),
        (b"tail,relation\na,b\n", "both head and tail"),
        (b"a,b\nc,d,e\n", "line 2: 3 fields"),
        (b'a,b\n"c,d\n', "line 2"),
        (b"head,tail,score\na,b,high\n", "line 2: the score"),
        (b"x,a,b\nx,c,d\nx,e,f\n", "Add a header"),
        (b"\x00\x01\x02\xff" * 9, "not a text file"),
        (b"PAR1\x00", "Parquet"),
        (b'[{"head": "a"', "not valid JSON"),
    ],
)
def test_bad_files_name_the_cause(tmp_path, content, message):
    (tmp_path / "pairs").write_bytes(content)
    with pytest.raises(lexrel.LexrelError, match=message):
        read_pairs(tmp_path / "pairs")


@given(st.text('ab1.,;:|\t\r\n "[]{}', max_size=40))
def test_no_text_causes_a_traceback(tmp_path, text):
    (tmp_path / "junk").write_bytes(text.encode())
    try:
        assert all(head and tail for head, tail in read_pairs(tmp_path / "junk").pairs)
    except lexrel.LexrelError as error:
        message = str(error)
        assert "junk" in message


def test_python_objects():
    frame = pd.DataFrame(ROWS, columns=["word1", "word2", "label"], index=[5, 3, 9])
    grouped = {"capital": [ROWS[0][:2]], "odd": [row[:2] for row in ROWS[1:]]}
    for source in (ROWS, iter(ROWS), frame, pd.DataFrame(ROWS), pa.table(frame), grouped):
        assert triples(read_pairs(source)) == ROWS
    assert read_pairs([(1377, 12)]).pairs == [("1377", "12")]
    assert triples(
        lexrel.Result({"head": ["a"], "tail": ["b"]}).to_pandas().to_dict("records")
    ) == [("a", "b", "")]


def test_csv_runs_no_formula(tmp_path):
    lexrel.Result({"head": ["=1+1", "@x"], "tail": ["-ing", "+1"]}).save(tmp_path / "t.csv")
    rows = list(csv.reader((tmp_path / "t.csv").read_text().splitlines()))
    assert [row[:2] for row in rows[1:]] == [["'=1+1", "'-ing"], ["'@x", "'+1"]]


def test_parquet_from_a_newer_release_is_refused(tmp_path):
    table = pa.table({"head": ["a"], "tail": ["b"]}, metadata={"lexrel.format": "2"})
    pq.write_table(table, tmp_path / "t.parquet")
    with pytest.raises(lexrel.LexrelError, match="newer lexrel"):
        read_pairs(tmp_path / "t.parquet")


def test_public_data_sets(data):
    google = read_pairs(data / "google/questions-words.txt")
    assert (len(google), len(set(google["relation"]))) == (550, 13)
    diffvec = read_pairs(data / "diffvec/word_pairs_final.SEMBLESS.csv")
    assert (len(diffvec), len(set(diffvec["relation"]))) == (12_458, 36)
    assert diffvec.pairs[0] == ("apple", "picker")


def test_workbooks(tmp_path):
    book = Workbook()
    for row in (["My pairs"], [], [None, "Label", "Word 1", "Word 2"], [None, "x", True, 7]):
        book.active.append(row)
    book.create_sheet("notes").append(["Made on Monday"])
    book.save(tmp_path / "pairs.xlsx")
    assert triples(read_pairs(tmp_path / "pairs.xlsx")) == [("TRUE", "7", "x")]
    book.create_sheet("more").append(["a", "b"])
    book.save(tmp_path / "pairs.xlsx")
    with pytest.raises(lexrel.LexrelError, match="several tables"):
        read_pairs(tmp_path / "pairs.xlsx")


def test_a_folder_in_the_layout_of_bats(tmp_path):
    (tmp_path / "1_Inflection").mkdir()
    (tmp_path / "1_Inflection" / "I01 [plural].txt").write_text("cat\tcats\nfish\tfish/fishes\n")
    (tmp_path / "gender.txt").write_text("king\tqueen\n")
    (tmp_path / "README.txt").write_text("About these files")
    plurals = [
        (*pair, "I01 [plural]") for pair in (("cat", "cats"), ("fish", "fish"), ("fish", "fishes"))
    ]
    assert triples(read_pairs(tmp_path)) == [*plurals, ("king", "queen", "gender")]


def test_a_packed_file_is_refused_if_damaged_or_too_large(tmp_path, monkeypatch):
    (path := tmp_path / "pairs.tsv.gz").write_bytes(gzip.compress(lines("\t").encode())[:-12])
    with pytest.raises(lexrel.LexrelError, match="cut off"):
        read_pairs(path)
    path.write_bytes(gzip.compress(b"a\tb\n" * 1000))
    monkeypatch.setattr("lexrel.pairs.reading.MAX_BYTES", 100)
    with pytest.raises(lexrel.LexrelError, match="Split it"):
        read_pairs(path)


CELL = st.sampled_from(
    ["a", "b c", "é", "007", "null", "1.5", "-2e3", "head", "tail"] * 4
    + ["", " a", "a\xa0", "'=a", "'a", "1,5", "relation", "```", '"', "\x0c", "\ufeffa"]
)
HEADER = ("head", "tail", "relation", "score", "note")


@settings(max_examples=400)
@given(
    st.integers(2, 5).flatmap(
        lambda n: st.lists(st.lists(CELL, min_size=n, max_size=n), min_size=1)
    ),
    st.sampled_from("\t,;|"),
    st.sampled_from(["\n", "\r\n", "\r", "\n\n"]),
    st.sampled_from([None, HEADER, ("Word 2", "word1", "Label", "", "x")]),
)
@example([["a", "b"], ["head", "tail"]], "\t", "\n", HEADER)
def test_large_files_read_as_small_ones_do(tmp_path, monkeypatch, rows, separator, end, header):
    rows = [header[: len(rows[0])], *rows] if header else rows
    (tmp_path / "pairs.txt").write_bytes(lines(separator, end, rows).encode())
    outcomes = []
    for least in (0, 10**9):
        monkeypatch.setattr("lexrel.pairs.plain.LEAST_CHARACTERS", least)
        try:
            outcomes.append(list(read_pairs(tmp_path / "pairs.txt")))
        except lexrel.LexrelError as error:
            outcomes.append(str(error))
    assert outcomes[0] == outcomes[1]
