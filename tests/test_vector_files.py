import json
import os
import pickle
import subprocess
import sys
from itertools import islice

import msgpack
import numpy as np
import pytest
from gensim.models import KeyedVectors
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from worlds import made_up_words, write_text_vectors

import lexrel
from lexrel.vectors.spacy_folder import spacy_keys

WORD = st.text(st.characters(codec="utf-8", exclude_characters=" \t\r\n\ufeff"), min_size=1)
ROWS = np.array([[1, 2, 3], [4, 5, 6], [7, 8, 9.5]], np.float32)


def everything(path, words):
    vectors = lexrel.load(path, words)
    assert vectors.words == words
    return vectors.matrix


@given(st.lists(WORD, min_size=2, max_size=8, unique=True), st.booleans(), st.data())
def test_reads_what_gensim_writes(tmp_path, words, binary, data):
    numbers = st.floats(-1e6, 1e6, width=32).filter(lambda value: abs(value) > 1e-6)
    matrix = data.draw(arrays(np.float32, (len(words), 5), elements=numbers))
    keyed = KeyedVectors(5)
    keyed.add_vectors(words, matrix)
    keyed.save_word2vec_format(str(tmp_path / "vectors"), binary=binary)
    np.testing.assert_array_equal(everything(tmp_path / "vectors", words), matrix)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"a 1 2 3\nb 4 5 6\nc 7 8 9.5", "a|b|c"),
        (b"3 3\r\na 1 2 3 \r\nb 4 5 6 \r\n\r\nc 7 8 9.5 \r\n", "a|b|c"),
        (b"\xef\xbb\xbfa\t1\t2\t3\nb\t4\t5\t6\nc\t7\t8\t95e-1\n", "a|b|c"),
        (b"2 3\na 1 2 3\nb 4 5 6\n<unk> 7 8 9.5\n", "a|b|<unk>"),
        (b"4 3\na 1 2 3\nb 4 5 6\nc 7 8 9.5\n", "a|b|c"),
        (b"1984 1 2 3\n. . . 4 5 6\nApollo 11 7 8 9.5\n", "1984|. . .|Apollo 11"),
        (b"Apollo 11 1.0 2 3\n  4 5 6\nc 7 8 9.5\n", "Apollo 11| |c"),
        ("a\xa0b 1 2 3\n\x85 4 5 6\nc 7 8 9.5\n".encode(), "a\xa0b|\x85|c"),
        (b"a 1 2 3\nb 4 5 6\na 0 1 0\nc 7 8 9.5\n", "a|b|c"),
        (b"a 1 2 3\nz 0 0 0\nb 4 5 6\nn nan 1 1\nc 7 8 9.5\n", "a|b|c"),
        (b"3 3\na %b\nb\xc3 %b\nc %b\n" % tuple(map(bytes, ROWS)), "a|b\ufffd|c"),
    ],
)
def test_files_as_they_come(tmp_path, content, words):
    (tmp_path / "vectors").write_bytes(content)
    np.testing.assert_array_equal(everything(tmp_path / "vectors", words.split("|")), ROWS)


def test_useless_rows_are_counted_and_never_searched(caplog):
    vectors = lexrel.load({"a": [1, 0], "zero": [0, 0], "nan": [np.nan, 1], "b": [0, 1]})
    assert vectors.words == ["a", "b"]
    assert "left out 2 words" in caplog.text


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "not a file of word vectors"),
        (b"Dear reader,\nthis is a letter.\n", "not a file of word vectors"),
        (b"<!DOCTYPE html><html>", "web page"),
        (pickle.dumps({"a": 1}), "pickle"),
        (b"a 1 2 3\nb 4 5 6\nc 7 8", "line 3: expected a word and 3 numbers"),
        (b"a 1 2 3\nb 4.5 5 6 7\n", "line 2: expected a word and 3 numbers"),
        (b"a 1 2 3\nb 4 five 6\n", "line 2"),
        (b"2 3\na 1 2\nb 4 5\n", "line 2"),
        (b"9000000000 3\na 1 2 3\nb 4 5 6\n", "promises 9,000,000,000 words"),
        (b"2 3\na %bb %b" % (bytes(ROWS[0]), bytes(ROWS[1])[:7]), "row 2 is incomplete"),
        (b"2 3\na 0:0.5 2:0.1\nb 1:0.5\n", "sparse"),
        (b"0.5\t1.5\n2.5\t3.5\n", "only numbers"),
        (b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        (b"2 999999999\n", "not a file of word vectors"),
    ],
)
def test_bad_files_get_one_message(run, tmp_path, content, message):
    (tmp_path / "bad").write_bytes(content)
    assert message in run("discover", "--vectors", tmp_path / "bad", fails=True).stderr


@given(st.binary(max_size=200), st.sampled_from([b"", b"2 3\n", b"a 1 2\n"]))
def test_no_bytes_cause_a_traceback(tmp_path, content, start):
    (tmp_path / "junk").write_bytes(start + content)
    try:
        assert len(lexrel.load(tmp_path / "junk")) >= 2
    except lexrel.LexrelError as error:
        message = str(error)
        assert "junk" in message


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("euclidean_vectors.bin", {"binary": True}),
        ("poincare_vectors.bin", {"binary": True}),
        ("high_precision.kv.bin", {"binary": True}),
        ("word2vec_pre_kv_c", {}),
        ("lee_fasttext.vec", {}),
        ("test_glove.txt", {"no_header": True}),
    ],
)
def test_real_files_equal_gensim(data, name, options):
    path = data / "vector-files" / name
    keyed = KeyedVectors.load_word2vec_format(str(path), **options)
    np.testing.assert_allclose(everything(path, keyed.index_to_key), keyed.vectors, rtol=1e-6)


def test_spacy_folder(tmp_path):
    assert spacy_keys(["coffee"])[0] == 3197928453018144401
    texts = ["Apple", "apple", "überraschungsei"]
    title, lower, long = spacy_keys(texts).tolist()
    vocab = tmp_path / "model" / "vocab"
    vocab.mkdir(parents=True)
    with (vocab / "vectors").open("wb") as file:
        np.save(file, ROWS)
    (vocab / "strings.json").write_text(json.dumps(texts))
    (vocab / "key2row").write_bytes(msgpack.packb({long: 2, 432: 0, lower: 1, title: 1}))
    vectors = lexrel.load(tmp_path / "model")
    assert vectors.words == ["überraschungsei", "number", "apple"]
    np.testing.assert_array_equal(vectors.matrix, ROWS[[2, 0, 1]])

    (vocab / "key2row").write_bytes(b"\x84\xcf")
    with pytest.raises(lexrel.LexrelError, match="cut off"):
        lexrel.load(tmp_path / "model")


def searched(words, limit=None):
    return lexrel.load((words, np.ones((len(words), 2))), limit).words


def test_vocabulary_of_a_language():
    words = "the cat dog don't New_York naïve 東京 किताब well-known mp3 U.S. big red old".split()  # noqa: SIM905
    junk = [",", "</s>", "1984", "##ing", "The", "CAT", "?!"]
    assert searched([*words[:2], *junk, *words[2:]]) == words
    assert searched([*words[:2], *junk, *words[2:]], 3) == words[:3]


@pytest.mark.parametrize("form", ["sku_{}", "{}", "aB{}", "x/{}#"])
def test_vocabulary_of_ids(form):
    ids = [form.format(number) for number in range(20)] + ["Ab1", "1377"]
    assert searched(["</s>", *ids]) == ids


def test_words_are_found_in_other_forms():
    vectors = lexrel.load((["Paris", "paris", "New_York", "café"], np.eye(4)))
    found = vectors.lookup(["paris", "PARIS", "new york", "cafe\u0301", "Rome"])
    assert found.positions.tolist() == [1, 0, 2, 3, -1]


def test_cache_is_used_until_the_file_changes(tmp_path, cache_folder):
    path = write_text_vectors(tmp_path / "v.txt", ["a", "b", "c"], ROWS)
    lexrel.load(path)
    [stored] = cache_folder.glob("v1/vectors/*/*/matrix.f32")
    written, times = stored.stat().st_mtime_ns, path.stat()
    lexrel.load(path)
    assert stored.stat().st_mtime_ns == written

    write_text_vectors(path, ["a", "b", "c"], ROWS[::-1])
    os.utime(path, ns=(times.st_atime_ns, times.st_mtime_ns))
    np.testing.assert_array_equal(lexrel.load(path).matrix, ROWS[::-1])
    assert len(list(cache_folder.glob("v1/vectors/*/*/matrix.f32"))) == 1


def test_damaged_and_half_built_entries_are_built_again(world, vector_file, cache_folder):
    examples = world.relations["past"][:3]
    expected = lexrel.expand(examples, vector_file).pairs
    for pattern in ("matrix.f32", "words.arrow", "indices.npy"):
        [stored] = cache_folder.glob(f"v1/*/*/*/{pattern}")
        stored.with_name("part").write_bytes(stored.read_bytes()[:100])
        stored.with_name("part").replace(stored)
        (stored.parent.parent / "building").mkdir()
        assert lexrel.expand(examples, vector_file).pairs == expected


def test_processes_share_an_empty_cache(world, vector_file):
    example = ":".join(world.relations["past"][0])
    command = [sys.executable, "-m", "lexrel", "expand", example, "--vectors", vector_file]
    processes = [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(3)]
    outputs = {process.communicate()[0] for process in processes}
    assert [process.returncode for process in processes] == [0, 0, 0]
    assert [output.count(b"\n") for output in outputs] == [51]


def test_rare_words_in_alphabetical_order_are_still_by_frequency():
    names = list(islice(made_up_words(np.random.default_rng(0)), 20_000))
    words = (
        [name[:4] for name in names[:1000]] + sorted(names[1000:10_000]) + sorted(names[10_000:])
    )
    assert lexrel.load((words, np.ones((len(words), 2)))).info()["order"] == "by frequency"
