import tarfile
import threading
from functools import partial
from hashlib import sha256
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from itertools import pairwise

import networkx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from wordnets import KNOWN, UNKNOWN, family_rows, write_wordnet
from worlds import tsv_rows, write_text_vectors

import lexrel
from lexrel.lexicon import database
from lexrel.pairs.links import REVERSES


@pytest.fixture(scope="module")
def place(tmp_path_factory):
    folder, rows = tmp_path_factory.mktemp("thesaurus"), family_rows(48)
    write_text_vectors(folder / "vectors.txt", list(rows), np.array(list(rows.values())))
    write_wordnet(folder / "WordNet/dict")
    return folder


@pytest.fixture(autouse=True)
def trained_once(place, cache_folder, monkeypatch):
    monkeypatch.setenv("LEXREL_CACHE", str(place / "cache"))
    monkeypatch.setenv("WNSEARCHDIR", str(place / "WordNet"))


def triples(rows):
    return {(row["head"], row["tail"], row["relation"]) for row in rows}


def test_words_that_wordnet_lacks_get_their_relations(place, run):
    heads = [family[0] for family in UNKNOWN]
    rows = tsv_rows(run("thesaurus", *heads, "--vectors", place / "vectors.txt").stdout)
    kinds = ("synonym", "antonym", "hypernym", "part", "inflection")
    right = {
        (word, tail, kind)
        for word, *tails in UNKNOWN
        for tail, kind in zip([*tails, word + "s"], kinds, strict=True)
    }
    assert len(triples(rows) & right) > 0.9 * len(right)
    assert len(rows) < 1.1 * len(right)


def test_classify_needs_no_model_and_it_is_cached(place, run):
    word, _, _, hypernym, _ = UNKNOWN[0]
    pairs = (f"{word}:{hypernym}", f"{hypernym}:{word}", f"{word}:{UNKNOWN[1][0]}")
    line = ("classify", *pairs, "--vectors", place / "vectors.txt", "--wordnet", place / "WordNet")
    labels = [row["relation"] for row in tsv_rows(run(*line).stdout)]
    assert labels == ["hypernym", "hyponym", "unrelated"]
    assert run(*line).stderr == ""


class Dice(lexrel.Model):
    """Answers at random, and so inconsistently."""

    def __init__(self, seed, labels=tuple(REVERSES)):
        super().__init__("dice", list(labels), {}, [])
        random = np.random.default_rng(seed)
        self.probabilities = lambda pairs: random.dirichlet([0.1] * len(labels), len(pairs))


@given(st.integers(0, 999), st.integers(1, 30), st.booleans())
def test_the_result_is_consistent_whatever_the_model_says(seed, top, reranked):
    vectors = ([f"w{n}" for n in range(20)], np.random.default_rng(seed).standard_normal((20, 9)))
    rerank = reranked and Dice(seed + 1)
    result = lexrel.thesaurus(
        None, vectors, model=Dice(seed), rerank=rerank, threshold=0.2, top=top
    )
    found = triples(result)
    assert len(set(result.pairs)) == len(result) > 0
    assert found == {(tail, head, REVERSES[kind]) for head, tail, kind in found}
    assert max(map(result["head"].count, vectors[0])) <= top
    hypernyms = networkx.DiGraph([(a, b) for a, b, kind in found if kind == "hypernym"])
    assert networkx.is_directed_acyclic_graph(hypernyms)


def test_a_model_with_other_labels_replaces_the_ready_one(place, monkeypatch):
    monkeypatch.setenv("WNSEARCHDIR", "nowhere")
    rows = [
        row
        for (word, same, _, above, _), other in pairwise(KNOWN)
        for row in [
            (word, same, "gleich"),
            (word, above, "über"),
            (above, word, "RANDOM"),
            (word, other[0], "RANDOM"),
        ]
    ]
    model = lexrel.train(rows, place / "vectors.txt")
    word, same, _, above, _ = UNKNOWN[0]
    found = triples(lexrel.thesaurus([word, same], model=model, rename={"gleich": "synonym"}))
    assert found >= {(word, same, "synonym"), (same, word, "synonym"), (word, above, "über")}
    assert {kind for *_, kind in found} == {"synonym", "über"}


def test_a_transformer_reranks(place, monkeypatch, tmp_path):
    from encoders import tiny_encoder

    base = tiny_encoder(tmp_path / "base")
    monkeypatch.setattr("lexrel.classifiers.transformer.DEFAULT_BASE", base)
    monkeypatch.setattr("lexrel.lexicon.ready._RERANKER_PAIRS", 300)
    first, second = (
        {(row["head"], row["tail"]): row["score"] for row in result}
        for rerank in (False, True)
        for result in [lexrel.thesaurus(UNKNOWN[0][0], place / "vectors.txt", rerank=rerank)]
    )
    pair = tuple(UNKNOWN[0][:2])
    assert 0.25 < second[pair] < first[pair] - 0.001  # an untrained encoder can only add doubt


def test_decisions_last_through_rebuilds(place, run, tmp_path):
    word, synonym, antonym, *_ = UNKNOWN[0]
    (tmp_path / "0.csv").write_text(
        "head,tail,relation,review\n"
        f"{synonym},{word},synonym,rejected\n{word},{synonym},synonym,accepted\n"
        f"{word},{antonym},synonym,accepted\nnot,known,hypernym,accepted\nnot,reviewed,part,\n"
    )
    for number in (0, 1):
        tables = ("--reviewed", tmp_path / f"{number}.csv", "-o", tmp_path / f"{number + 1}.csv")
        run("thesaurus", "--vectors", place / "vectors.txt", *tables)
    assert (tmp_path / "1.csv").read_bytes() == (tmp_path / "2.csv").read_bytes()
    found = triples(lexrel.export(tmp_path / "2.csv", tmp_path / "synonyms.txt"))
    assert found >= {(antonym, word, "synonym"), ("known", "not", "hyponym")}
    assert not found & {
        (word, synonym, "synonym"),
        (word, antonym, "antonym"),
        ("not", "reviewed", "part"),
    }
    assert f"\n{word} => {word}, {antonym}\n" in (tmp_path / "synonyms.txt").read_text()


def test_wordnet_is_downloaded_and_checked(place, tmp_path, monkeypatch):
    with tarfile.open(tmp_path / "wn.tar.gz", "w:gz") as archive:
        archive.add(place / "WordNet", "WordNet-3.0")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        monkeypatch.delenv("WNSEARCHDIR")
        monkeypatch.setattr("lexrel.downloads._RETRIES", 0)
        monkeypatch.setattr(database, "INSTALLED", tmp_path)
        monkeypatch.setattr(database, "URL", f"http://127.0.0.1:{server.server_port}/wn.tar.gz")
        try:
            with pytest.raises(lexrel.LexrelError, match=r"checksum is wrong.*--wordnet"):
                database.wordnet_folder(None)
            digest = sha256((tmp_path / "wn.tar.gz").read_bytes()).hexdigest()
            monkeypatch.setattr(database, "SHA256", digest)
            folder = database.wordnet_folder(None)
        finally:
            server.shutdown()
    assert (folder / "data.noun").read_bytes() == (place / "WordNet/dict/data.noun").read_bytes()


@pytest.mark.skipif(not database.INSTALLED.exists(), reason="needs Debian's wordnet-base")
def test_the_real_wordnet_gives_the_labels():
    from lexrel.lexicon.wordnet import Lexicon

    right = {
        "cars:automobiles": "synonym",
        "cars:automobile": "unrelated",
        "cheap:expensive": "antonym",
        "dog:animal": "hypernym",
        "animal:dog": "hyponym",
        "hand:finger": "part",
        "finger:hand": "whole",
        "violin:cello": "sibling",
        "goose:geese": "inflection",
    }
    words = [word for pair in right for word in pair.split(":")]
    labels = Lexicon(database.INSTALLED, words).labels(np.arange(len(words)).reshape(-1, 2))
    assert [list(REVERSES)[label] for label in labels] == list(right.values())


def test_what_cannot_work_gets_one_message(place, run, vector_file, tmp_path):
    own = ("--vectors", place / "vectors.txt")
    (tmp_path / "plain.tsv").write_text("a\tb\tsynonym\n")
    for arguments, message in (
        (("--vectors", vector_file), "needs English words"),
        (("xyzzy", *own), "lacks xyzzy"),
        ((*own, "--wordnet", tmp_path), "holds no WordNet"),
        ((*own, "--threshold", 25), "from 0 to 1"),
        ((*own, "--reviewed", tmp_path / "plain.tsv"), "no column review"),
    ):
        assert message in run("thesaurus", *arguments, fails=True).stderr
