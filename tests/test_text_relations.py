"""Vectors, evidence and pair encoders from a made-up language with known relations."""

from collections import Counter, defaultdict
from itertools import islice, permutations

import numpy as np
import pytest
from encoders import tiny_encoder
from worlds import by_relation, made_up_words, tsv_rows, write_text_vectors

import lexrel
from lexrel.arrays import unit
from lexrel.corpus.corpus import open_text
from lexrel.corpus.scanning import EVERY

NAMES = made_up_words(np.random.default_rng(0))
NOUNS, CITIES, LANDS, TOPICS = (list(islice(NAMES, size)) for size in (60, 12, 12, 400))
PLURALS, CAPITALS = [(n, n + "s") for n in NOUNS], list(zip(CITIES, LANDS, strict=True))
LABELLED = [(*p, "plural") for p in PLURALS[:12]] + [(*p, "capital") for p in CAPITALS]


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    random, lines = np.random.default_rng(0), []
    topics = {word: random.choice(TOPICS, 6) for word in NOUNS + CITIES}
    for noun, plural in PLURALS:
        for word, marks in [(noun, ["one", "this", "is"]), (plural, ["many", "these", "are"])] * 60:
            around = random.choice(topics[noun], 3)
            lines.append(f"{random.choice(marks)} {word} {random.choice(marks)} {' '.join(around)}")
        lines += [f"One {noun} and then many {plural}."] * 2
    for city, land in CAPITALS:
        lines += [
            f"{city.title()} is the capital of {land.title()}, {x}." for x in topics[city]
        ] * 4
    lines += [f"{word} North Korea {other}" for word, other in random.choice(TOPICS, (60, 2))]
    path = tmp_path_factory.mktemp("corpus") / "text.txt"
    path.write_text("\n".join(random.permutation(lines)))
    return path


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    return tiny_encoder(tmp_path_factory.mktemp("base"), NOUNS[:6] + CITIES, positions=48)


@pytest.fixture(scope="module")
def cache_of_module(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture
def trained_once(cache_of_module, monkeypatch):
    monkeypatch.setenv("LEXREL_CACHE", str(cache_of_module))


def test_from_text_to_relations_with_evidence(corpus, run, trained_once):
    result = run("discover", "--corpus", corpus, "--workers", 1, "--evidence", 2)
    assert "only" in result.stderr
    rows = tsv_rows(result.stdout)
    right = [r for r in rows if {(r["head"], r["tail"]), (r["tail"], r["head"])} & set(PLURALS)]
    assert len(right) > 50
    for row in right:
        one, many = sorted([row["head"], row["tail"]])
        assert (row["sentences"], row["evidence_2"]) == ("2", "")
        assert row["evidence_1"] == f"One {one} and then many {many}."
    found = lexrel.expand(PLURALS[:3], corpus=lexrel.Corpus(corpus, workers=1), top=20)
    assert set(found.pairs) <= set(PLURALS)


def test_two_corpora_compare(corpus, run, trained_once):
    rows = tsv_rows(run("compare", corpus, corpus, "--workers", 1).stdout)
    assert {row["held"] for row in rows} == {"both"}


def test_one_worker_repeats_and_phrases_are_joined(corpus, run, tmp_path, monkeypatch):
    for name in "ab":
        monkeypatch.setenv("LEXREL_CACHE", str(tmp_path / name))
        options = ["--workers", 1, "--phrases", "--epochs", 1, "--dimensions", 8]
        run("vectors", "train", corpus, "-o", tmp_path / f"{name}.txt", *options)
    assert (tmp_path / "a.txt").read_bytes() == (tmp_path / "b.txt").read_bytes()
    vectors = lexrel.load(tmp_path / "a.txt", "all")
    assert vectors.dimensions == 8
    assert {"North_Korea", "one", CITIES[0].title()} <= set(vectors.table.words.to_pylist())
    assert not {"One", ".", "Korea"} & set(vectors.table.words.to_pylist())


@pytest.mark.parametrize("encoder", ["word2vec", "fasttext", "relpair", "bert-d", "bert-c"])
def test_each_encoder_clusters(corpus, encoder, request, trained_once):
    base = request.getfixturevalue("base") if "bert" in encoder else None
    pairs = [*LABELLED, (NOUNS[0], "unheard", "plural")]
    text = lexrel.Corpus(corpus, workers=1)
    result = lexrel.cluster(pairs, encoder=encoder, corpus=text, base=base, k=2)
    assert list(result)[-1]["relation"] == ""
    assert result.metrics[0]["v_measure"] > 0.5


def plain_loop(base, sentences, pair):
    import torch
    from transformers import AutoModel, AutoTokenizer

    model, tokenizer = AutoModel.from_pretrained(base), AutoTokenizer.from_pretrained(base)
    found = []
    for words in (s.replace(",", " ,").replace(".", " .").lower().split() for s in sentences):
        if set(pair) <= set(words):
            inputs = tokenizer(words, is_split_into_words=True, return_tensors="pt")
            with torch.no_grad():
                states = torch.stack(model(**inputs, output_hidden_states=True).hidden_states[-4:])
            owners = np.array([None if n is None else words[n] for n in inputs.word_ids()])
            found.append([states.mean(0)[0, owners == word].mean(0).numpy() for word in pair])
    return np.mean(found, axis=0)


def bert_rows(name, corpus, base, pairs, limit=EVERY):
    from lexrel.encoders.bert import BertEncoder
    from lexrel.neural.bases import find_base

    encoder = BertEncoder(name, open_text(corpus), find_base(base), "cpu", limit, 0)
    return encoder.encode(pairs, refine=False).points


@pytest.mark.parametrize(("bfloat16", "error"), [(False, 1e-4), (True, 0.05)])
def test_bert_follows_the_equations(base, tmp_path, monkeypatch, bfloat16, error):
    monkeypatch.setattr("lexrel.neural.devices.has_bfloat16", lambda device: bfloat16)
    sentences = ["Cats see a cat, and the cat sees dogs.", "dogs, cats", "A cat met two cats."]
    (tmp_path / "text").write_text("\n".join(sentences))
    pairs = [("cat", "cats"), ("dogs", "cats"), ("cats", "cat")]
    ends = np.array([plain_loop(base, sentences, pair) for pair in pairs])
    rows = {name: bert_rows(name, tmp_path / "text", base, pairs) for name in ("bert-d", "bert-c")}
    assert np.allclose(rows["bert-d"], ends[:, 0] - ends[:, 1], atol=error)
    assert np.allclose(rows["bert-c"], ends.reshape(3, -1), atol=error)
    capped = bert_rows("bert-c", tmp_path / "text", base, pairs[:1], limit=1)
    singles = [plain_loop(base, [sentences[n]], pairs[0]).ravel() for n in (0, 2)]
    assert sum(np.allclose(capped[0], single, atol=error) for single in singles) == 1


def test_a_word_past_the_length_limit_is_encoded(base, tmp_path):
    (tmp_path / "text").write_text("cat " + "and so on " * 40 + "dog")
    (row,) = bert_rows("bert-c", tmp_path / "text", base, [("cat", "dog")])
    head, tail = np.linalg.norm(row.reshape(2, -1), axis=1)
    assert 0.7 < tail / head < 1.4


def test_encoding_resumes_and_never_uses_an_old_model(corpus, tmp_path, monkeypatch, cache_folder):
    base = tiny_encoder(tmp_path / "base")
    from lexrel.encoders import bert

    text, encode, calls = lexrel.Corpus(corpus, workers=1), bert.word_vectors, []
    monkeypatch.setattr(bert, "_SENTENCES_A_TASK", 20)

    def failing_once(*task):
        calls.append(task[0])
        if len(calls) == 3:
            raise KeyboardInterrupt
        return encode(*task)

    monkeypatch.setattr(bert, "word_vectors", failing_once)
    with pytest.raises(KeyboardInterrupt):
        bert_rows("bert-d", text, base, CAPITALS, 10)
    resumed = bert_rows("bert-d", text, base, CAPITALS, 10)
    assert len(calls) == 1 + 120 // 20
    tiny_encoder(base)
    assert np.array_equal(resumed, bert_rows("bert-d", text, base, CAPITALS, 10))
    assert len(calls) == 1 + 2 * 120 // 20


def test_dask_encodes_the_same(corpus, base, scheduler, tmp_path, monkeypatch):
    alone = bert_rows("bert-d", lexrel.Corpus(corpus, workers=1), base, CAPITALS)
    monkeypatch.setenv("LEXREL_CACHE", str(tmp_path / "other"))
    remote = bert_rows("bert-d", lexrel.Corpus(corpus, scheduler=scheduler), base, CAPITALS)
    assert np.allclose(alone, remote, atol=0.01)


@pytest.mark.parametrize("encoder", ["offset", "bert-c", "relpair"])
def test_all_pairs_keeps_those_that_share_a_sentence(corpus, encoder, request, trained_once):
    base = request.getfixturevalue("base") if "bert" in encoder else None
    text = lexrel.Corpus(corpus, workers=1)
    result = lexrel.cluster(
        LABELLED, encoder=encoder, corpus=text, base=base, all_pairs=True, k=2, top=99
    )
    forward = {(head, tail) for head, tail, _ in LABELLED}
    assert set(result.pairs) == forward | {p[::-1] for p in forward if encoder != "relpair"}
    assert result.metrics[0]["pairs"] == len(result)


def test_relpair_agrees_with_brute_force(tmp_path):
    from lexrel.corpus.between import select_pairs
    from lexrel.encoders.relpair import RelPairEncoder

    random, words = np.random.default_rng(0), TOPICS[:9]
    lines = [random.choice(words, n, p=np.arange(1, 10) / 45).tolist() for n in [3, 25] * 15]
    (tmp_path / "text").write_text("\n".join(map(" ".join, lines)))
    middles, seen = defaultdict(Counter), Counter()
    for line in lines:
        for i, j in permutations(range(len(line)), 2):
            if 2 <= j - i <= 10 and line[i] != line[j]:
                middles[line[i], line[j]].update(w for w in line[i + 1 : j] if w != words[8])
                seen[line[i], line[j]] += 1
    table = dict(zip(words[:8], random.standard_normal((8, 5)), strict=True))
    pairs, text = [pair for pair in middles if middles[pair]], open_text(tmp_path / "text")
    rows = RelPairEncoder(text, lexrel.load(table)).encode(pairs, refine=False).points
    right = [sum(n * table[w] for w, n in middles[p].items()) / len(middles[p]) for p in pairs]
    assert np.allclose(rows, right, atol=1e-3)
    assert set(select_pairs(text)) == {pair for pair in seen if seen[pair] >= 20}


def test_pair_vectors_are_built_and_loaded(corpus, run, tmp_path, trained_once):
    run("vectors", "train", corpus, "--method", "relpair", "--workers", 1, "-o", tmp_path / "p.txt")
    built = lexrel.load(tmp_path / "p.txt", "all").lookup([f"{a}__{b}" for a, b in CAPITALS])
    assert built.known.all()
    assert (unit(built.matrix) @ unit(built.matrix).T).min() > 0.99

    keys = [f"{head}__{tail}" for head, tail, _ in LABELLED]
    rows = np.repeat(np.eye(2), 12, axis=0) + np.random.default_rng(0).random((24, 2)) / 9
    published = write_text_vectors(tmp_path / "relative.txt", keys, rows)
    pairs = [(head.title(), tail, name) for head, tail, name in LABELLED]
    result = lexrel.cluster(pairs, published, encoder="relpair", k=2)
    assert list(map(len, by_relation(result).values())) == [12, 12]
    assert result.metrics[0]["v_measure"] == pytest.approx(1)
