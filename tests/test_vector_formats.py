import bz2
import gzip
import json
import lzma
import zipfile

import msgpack
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from gensim.models import KeyedVectors
from gensim.models.fasttext import load_facebook_vectors
from hypothesis import given
from hypothesis import strategies as st
from worlds import write_text_vectors

import lexrel
import lexrel.cache
from lexrel.vectors.spacy_folder import spacy_keys

WORDS = ["null", "Köln", "New York"]
ROWS = np.array([[1, 2, 3], [4, 5, 6], [7, 8, 9.1]], np.float32)
PACKERS = [gzip.compress, bz2.compress, lzma.compress]


def check(source):
    vectors = lexrel.load(source, "all")
    assert vectors.words == WORDS
    np.testing.assert_array_equal(vectors.matrix, ROWS)


def zipped(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


@pytest.fixture
def text(tmp_path):
    return write_text_vectors(tmp_path / "plain", WORDS, ROWS).read_bytes()


@pytest.mark.parametrize("pack", PACKERS)
def test_compressed_files_whole_and_cut_off(tmp_path, text, pack):
    (tmp_path / "packed").write_bytes(pack(text))
    check(tmp_path / "packed")
    (tmp_path / "packed").write_bytes(pack(text)[:-9])
    with pytest.raises(lexrel.LexrelError, match="cut off"):
        lexrel.load(tmp_path / "packed")


def test_zip_archives(tmp_path, text):
    check(zipped(tmp_path / "one.zip", {"README.txt": "hello", "__MACOSX/._v": "", "v.txt": text}))
    several = zipped(tmp_path / "two.zip", {"a.txt": "x 1 2\ny 2 1", "in/b.txt": text})
    with pytest.raises(lexrel.LexrelError, match=r"holds a.txt, in/b.txt.*two.zip/in/b.txt"):
        lexrel.load(several)
    check(several / "in/b.txt")
    assert lexrel.load(several / "a.txt").words == ["x", "y"]


@pytest.mark.parametrize(
    "metadata", ["{}\n{}\n{}\n", "n\tWord\r\n1\t{}\r\n2\t{}\r\n3\t{}", "{}\t9\n{}\t8\n{}\t7\n"]
)
def test_projector_pairs(tmp_path, metadata):
    members = {"vecs.tsv": "1\t2\t3\n4\t5\t6\n7\t8\t9.1\n", "meta.tsv": metadata.format(*WORDS)}
    for name, content in members.items():
        (tmp_path / name).write_bytes(content.encode())
    check(tmp_path / "vecs.tsv")
    check(tmp_path)
    check(zipped(tmp_path / "both.zip", members))


@pytest.mark.parametrize("matrix", [ROWS, np.asfortranarray(ROWS), ROWS.astype(">f8")])
def test_npy_with_a_word_list_that_may_change(tmp_path, matrix):
    np.save(tmp_path / "v.npy", matrix)
    with pytest.raises(lexrel.LexrelError, match="no file lists its words"):
        lexrel.load(tmp_path / "v.npy")
    (tmp_path / "other_vocab.txt").write_text("x\ny\nz")
    (tmp_path / "v.words.txt").write_bytes("\n".join(WORDS).encode())
    check(tmp_path / "v.npy")
    with pytest.raises(lexrel.LexrelError, match="is an input"):
        lexrel.load(tmp_path / "v.npy").save(tmp_path / "v.words.txt")
    (tmp_path / "v.words.txt").write_text("a\nb")
    with pytest.raises(lexrel.LexrelError, match=r"3 rows.*2 words"):
        lexrel.load(tmp_path / "v.npy")


def test_pickled_npy_is_refused(tmp_path):
    np.save(tmp_path / "v.npy", np.array([[{}]]), allow_pickle=True)
    (tmp_path / "v.txt").write_text("a")
    with pytest.raises(lexrel.LexrelError, match="no matrix of numbers"):
        lexrel.load(tmp_path / "v.npy")


@pytest.mark.parametrize("numbers", [{"vector": list(ROWS)}, dict(zip("xyz", ROWS.T, strict=True))])
def test_parquet(tmp_path, numbers):
    pq.write_table(pa.table({"count": [3, 2, 1], **numbers, "word": WORDS}), tmp_path / "v.parquet")
    check(tmp_path / "v.parquet")


def test_an_installed_spacy_pipeline_is_read_but_not_run(tmp_path, monkeypatch):
    vocab = tmp_path / "xx_demo_md" / "xx_demo_md-1.0" / "vocab"
    vocab.mkdir(parents=True)
    (tmp_path / "xx_demo_md" / "__init__.py").write_text("raise SystemExit")
    with (vocab / "vectors").open("wb") as file:
        np.save(file, ROWS)
    (vocab / "strings.json").write_text(json.dumps(WORDS))
    (vocab / "key2row").write_bytes(
        msgpack.packb({int(k): n for n, k in enumerate(spacy_keys(WORDS))})
    )
    monkeypatch.syspath_prepend(tmp_path)
    check("xx_demo_md")


FASTTEXT = [
    "crime-and-punishment",
    "lee_fasttext",
    "lee_fasttext_new",
    "non_ascii_fasttext",
    "toy-model",
]


@pytest.mark.parametrize("name", FASTTEXT)
def test_fasttext_models_equal_gensim(data, name):
    path = data / f"vector-files/{name}.bin"
    keyed, vectors = load_facebook_vectors(str(path)), lexrel.load(path)
    words = [
        *(word for word in keyed.index_to_key if word != "</s>"),
        "unseenword",
        "žluťoučký",
        "день_ночь",
    ]
    found = vectors.lookup(words)
    np.testing.assert_allclose(found.matrix, keyed[words], atol=1e-5)
    assert found.composed.tolist() == [False] * (len(words) - 3) + [True] * 3


def test_supervised_fasttext_equals_its_vec_file(data):
    model, text = (
        lexrel.load(data / f"vector-files/pang_lee_polarity_fasttext.{x}") for x in ("bin", "vec")
    )
    assert model.words == text.words
    np.testing.assert_allclose(model.matrix, text.matrix, atol=1e-4)


def test_every_other_sample_equals_gensim_or_is_rightly_refused(data):
    refused = {
        "LICENSE.gensim": "not a file of word vectors",
        "LICENSE.torchtext": "not a file of word vectors",
        "glove.6B.zip": "Choose one",
        "pretrained.vec": "promises 3 words",
        "w2v_keyedvectors_load_test.vocab": "not a file of word vectors",
        "wiki.en.vec": "promises 2,519,370 words",
    }
    for path in sorted((data / "vector-files").iterdir()):
        if path.name in refused:
            with pytest.raises(lexrel.LexrelError, match=refused[path.name]):
                lexrel.load(path)
            continue
        table = lexrel.load(path).table
        if table.about["format"] != "fastText model":
            keyed = KeyedVectors.load_word2vec_format(
                f"{path}"
                if path.suffix != ".zip"
                else zipfile.ZipFile(path).extract(path.stem + ".txt", lexrel.cache.root()),
                binary=table.about["format"] == "word2vec binary",
                no_header=table.about["format"] == "GloVe text",
                unicode_errors="replace",
            )
            words = [word for word in keyed.index_to_key if word is not None]
            found = table.matrix[table.rows[table.find(words)]]
            np.testing.assert_allclose(found, keyed[words], rtol=1e-6, err_msg=path.name)


@given(draw=st.data())
def test_a_damaged_fasttext_model_causes_no_traceback(tmp_path, data, draw):
    content = (data / "vector-files/toy-model.bin").read_bytes()
    (tmp_path / "cut.bin").write_bytes(content[: draw.draw(st.integers(4, len(content) // 2))])
    with pytest.raises(lexrel.LexrelError, match="cut off"):
        lexrel.load(tmp_path / "cut.bin")


@pytest.mark.parametrize("extension", ["txt", "bin", "lexrel"])
def test_convert_keeps_every_word_and_value(run, world, vector_file, tmp_path, extension):
    path = tmp_path / f"out.{extension}"
    run("vectors", "convert", vector_file, "-o", path)
    vectors = lexrel.load(path)
    assert vectors.words == world.words
    np.testing.assert_array_equal(vectors.matrix, world.matrix)
    if extension != "lexrel":
        keyed = KeyedVectors.load_word2vec_format(str(path), binary=extension == "bin")
        np.testing.assert_array_equal(keyed[world.words], world.matrix)
    assert "is an input" in run("vectors", "convert", path, "-o", path, fails=True).stderr


def test_own_format_has_a_fixed_layout_and_a_version(tmp_path):
    path, sizes = tmp_path / "v.lexrel", np.array([1, 3, 3, 17, 0, 0, 0], "<i8")
    offsets = np.array([0, 4, 9, 17], "<i8").tobytes()
    content = (
        b"\x89LEXREL\n"
        + sizes.tobytes()
        + ROWS.tobytes()
        + bytes(4)
        + offsets
        + "".join(WORDS).encode()
    )
    lexrel.load((WORDS, ROWS)).save(path)
    assert path.read_bytes() == content
    check(path)
    for name, changed, message in (
        ("cut", content[:-1], "cut off"),
        ("new", content[:8] + b"\2" + content[9:], "Upgrade"),
    ):
        (tmp_path / name).write_bytes(changed)
        with pytest.raises(lexrel.LexrelError, match=message):
            lexrel.load(tmp_path / name)


def test_keys_with_a_prefix():
    keys = ["/c/de/hund", "/c/en/dog", "/c/en/hund", "/c/en/ice_cream", "/c/en/###"]
    vectors = lexrel.load((keys, np.eye(5)))
    assert vectors.words == keys[1:4]
    assert vectors.lookup(["Dog", "hund", "ice cream", "/c/de/hund"]).positions.tolist() == [
        1,
        2,
        3,
        0,
    ]


def test_info_list_and_cache(run, tmp_path):
    (tmp_path / "v.txt").write_text("3 2\na 1 2\na 3 4\nb c 1 0\nz 0 0\n")
    shown = run("vectors", "info", tmp_path / "v.txt").stdout.splitlines()
    assert {"format: word2vec text", "words: 3", "dimensions: 2"} < set(shown)
    assert len([line for line in shown if line.startswith("words ") and line.endswith(": 1")]) == 4
    assert "glove-840b" in run("vectors", "list").stdout
    assert str(tmp_path / "v.txt") in run("vectors", "cache").stdout
    run("vectors", "cache", "--clear")
    assert "v.txt" not in run("vectors", "cache").stdout
