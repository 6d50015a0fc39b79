import bz2
import gzip
import json
import lzma
import os
import re
import signal
import subprocess
import sys
import threading
import time
import tracemalloc
from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lexrel
from lexrel.corpus import reading, scanning
from lexrel.corpus.workers import Workers
from lexrel.unpacking import zstd

LINES = [
    "Paris is the capital of France. Tokyo is far from it!",
    "Dr. Smith left France's capital for North Korea.",
    "東京は日本の首都です。Ein Käfer mag PARIS, well-known in Tokyo.",
]
TEXT = "\n".join(LINES) + "\n"
WORDS = ["Paris", "France", "Tokyo", "Smith", "North_Korea", "東京", "日本", "Käfer", "known"]
SHARED = {
    ("Paris", "France"): 1,
    ("France", "Smith"): 1,
    ("France", "North_Korea"): 1,
    ("Smith", "North_Korea"): 1,
    ("東京", "日本"): 1,
    ("Paris", "Tokyo"): 1,
    ("Paris", "Käfer"): 1,
    ("Tokyo", "Käfer"): 1,
}


def json_lines(field="text"):
    return "".join(json.dumps({"id": "Tokyo Smith", field: line}) + "\n\n" for line in LINES)


def counts(corpus, words=WORDS):
    return {(r["head"], r["tail"]): r["score"] for r in lexrel.scan(corpus, words=words)}


def written(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


@pytest.mark.parametrize(
    "content",
    [
        TEXT.encode(),
        TEXT.encode("utf-8-sig"),
        TEXT.replace("\n", "\r\n").encode(),
        TEXT.replace("\n", "\r").encode(),
        TEXT.replace("ä", "a\u0308").replace("'", "’").replace(" ", "\u00a0 ").rstrip().encode(),
        *(pack.compress(TEXT.encode()) for pack in (gzip, bz2, lzma, zstd)),
        json_lines().encode("utf-8-sig"),
        gzip.compress(json_lines().encode()),
        "".join(f'<doc id="1" title="Smith Tokyo">\n{x}\n</doc>\n' for x in LINES).encode(),
    ],
    ids=range(12),
)
def test_every_form_of_a_text_scans_alike(tmp_path, content):
    assert counts(written(tmp_path / "text", content)) == SHARED


def test_folders_globs_and_fields(tmp_path):
    for name, line in zip(("a.txt", "b/c.txt", "b/d/e.txt"), LINES, strict=True):
        written(tmp_path / "texts" / name, line)
    written(tmp_path / "texts/.DS_Store", b"\0\1")
    (tmp_path / "texts/b/loop").symlink_to(tmp_path / "texts")
    assert counts(tmp_path / "texts") == SHARED
    (tmp_path / "texts/b/loop").unlink()
    assert counts([f"{tmp_path}/texts/**/*.txt", tmp_path / "texts/a.txt"]) == SHARED
    path = written(tmp_path / "posts.jsonl", json_lines("body"))
    assert counts(lexrel.Corpus(path, field="body")) == SHARED
    assert counts(lexrel.Corpus(path, field="id")) == {("Tokyo", "Smith"): 3}
    assert ("Paris", "Käfer") not in counts(lexrel.Corpus(tmp_path / "texts", keep_case=True))


def test_sentences_and_the_words_between(tmp_path):
    pairs = [("France", "paris"), ("dog", "cat"), ("north korea", "Smith")]
    rows = list(lexrel.scan(written(tmp_path / "text", TEXT), pairs, sentences="all"))
    assert [(row["head"], row["score"], row["sentence"], row["between"]) for row in rows] == [
        ("France", 1, "Paris is the capital of France.", "is the capital of"),
        ("dog", 0, None, None),
        ("north korea", 1, LINES[1], "left France ' s capital for"),
    ]


@settings(max_examples=25)
@given(
    st.lists(
        st.lists(st.sampled_from(["ab", "cd", "ef", "gh", "ij"]), max_size=7),
        min_size=1,
        max_size=30,
    ),
    st.integers(1, 4),
)
def test_the_scan_agrees_with_brute_force(tmp_path, monkeypatch, sentences, limit):
    monkeypatch.setattr(reading, "BLOCK", 60)
    monkeypatch.setattr(scanning, "_COUPLES_AT_ONCE", 5)
    monkeypatch.setattr("lexrel.corpus.merging._LEAST_MERGED", 5)
    monkeypatch.setattr(scanning, "_MOST_SENT", 3 * limit)
    lines = [" ".join(words) for words in sentences] + ["zz"]
    corpus = lexrel.Corpus(written(tmp_path / "text", "\n".join(lines)), workers=1)
    words = ["ab", "cd", "ef gh", "ef gh ab", "ij"]
    holding = {
        pair: [line for line in lines if all(word in line for word in pair)]
        for pair in combinations(words, 2)
    }
    assert counts(corpus, words) == {pair: len(found) for pair, found in holding.items() if found}
    rows = list(lexrel.scan(corpus, list(holding), sentences=limit))
    for pair, found in holding.items():
        kept = [r["sentence"] for r in rows if (r["head"], r["tail"]) == pair and r["sentence"]]
        assert len(kept) == min(limit, len(found))
        assert Counter(kept) <= Counter(found)


@given(st.text(max_size=60))
def test_tokens_lose_nothing_but_white_space(text):
    from lexrel.corpus.tokens import split_sentences, tokenise

    tokens = tokenise(split_sentences(text))
    joined = "".join(token for n in range(len(tokens)) for token in tokens.spelled(n))
    assert "".join(joined.split()) == "".join(text.split())


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "holds no words"),
        (b" \n...\n", "holds no words"),
        (b"\x89PNG\r\n\x1a\n\0\0", "text, line 1: this is not UTF-8"),
        (TEXT.encode("utf-16"), "text, line 1: this is not UTF-8"),
        (b"fine\n" * 300_000 + "Käfer\n".encode("latin-1"), "text, line 300,001: this is not"),
        (b"fine\n" * 3000 + b"a\0b", "text, line 3,001: this is not UTF-8"),
        (b'{"text": "a"}\n{"text": "b\n', "text, line 2: this is not valid JSON"),
        (b'{"text": "a"}\n' + b"[" * 100_000, "text, line 2: this is not valid JSON"),
        (b'{"body": "a", "n": 1}\n', "line 1 has no text in a field 'text'.*--field: body"),
        (gzip.compress(TEXT.encode())[:-20], "cut off or damaged"),
    ],
    ids=range(10),
)
def test_bad_text_is_named(tmp_path, run, content, message):
    path = written(tmp_path / "text", content)
    assert re.search(message, run("discover", "--corpus", path, fails=True).stderr)


def test_other_mistakes_are_named(tmp_path, run, vector_file):
    path = written(tmp_path / "text.txt", TEXT)
    for arguments, message in (
        (["discover", "--corpus", path], "too small"),
        (["discover", "--corpus", tmp_path / "*.md"], "no such file"),
        (["discover", "--evidence", 2], "Give one with --corpus"),
        (["discover", "--workers", 2], "needs --corpus"),
        (["discover", "--corpus", path, "--vectors", vector_file], "only gives evidence"),
        (["cluster", "a:b", "--encoder", "bert-d"], "needs text"),
        (["vectors", "train", path, "-o", path], "never overwritten"),
    ):
        assert message in run(*arguments, fails=True).stderr


@pytest.mark.parametrize("unit", ["Paris France ", "é"])
def test_a_huge_line_is_read_in_blocks(tmp_path, monkeypatch, unit):
    monkeypatch.setattr(reading, "BLOCK", 100_001)
    path = written(tmp_path / "text", unit * (20_000_000 // len(unit.encode())))
    tracemalloc.start()
    sizes = [len(block.decode().encode()) for block in reading.text_blocks([path], None, int)]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert sum(sizes) == path.stat().st_size + 1
    assert peak < 6_000_000


def test_a_changed_file_is_read_again(tmp_path):
    path = written(tmp_path / "texts/a.txt", "Paris Tokyo")
    corpus, before = lexrel.Corpus(path.parent), path.stat()
    assert counts(corpus) == {("Paris", "Tokyo"): 1}
    time.sleep(0.02)
    written(path, "Paris Smith")
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert counts(corpus) == {("Paris", "Smith"): 1}
    written(tmp_path / "texts/b.txt", "Paris Smith")
    assert counts(corpus) == {("Paris", "Smith"): 2}


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    random = np.random.default_rng(0)
    lines = map(" ".join, random.choice([f"w{n}" for n in range(300)], (30_000, 8)).tolist())
    return written(tmp_path_factory.mktemp("large") / "text", "\n".join(lines))


def scanned(path, monkeypatch, cache, **options):
    monkeypatch.setenv("LEXREL_CACHE", str(cache))
    monkeypatch.setattr(reading, "BLOCK", 50_000)
    corpus = lexrel.Corpus(path, **options)
    return list(lexrel.scan(corpus, words=[f"w{n}" for n in range(20)], sentences=3))


def test_processes_and_a_killed_run_give_the_same(large, tmp_path, monkeypatch):
    alone = scanned(large, monkeypatch, tmp_path / "a", workers=1)
    assert len(alone) == 3 * 190
    assert scanned(large, monkeypatch, tmp_path / "b", workers=2) == alone

    dying = f"""
import os, lexrel
from lexrel.corpus import reading, shards
reading.BLOCK, make, calls = 50_000, shards.make_shard, iter(range(99))
shards.make_shard = lambda text: make(text) if next(calls) < 9 else os.kill(os.getpid(), 9)
lexrel.scan(lexrel.Corpus({str(large)!r}, workers=1), words=["w1", "w2"])
"""
    monkeypatch.setenv("LEXREL_CACHE", str(tmp_path / "c"))
    assert subprocess.run([sys.executable, "-c", dying]).returncode == -signal.SIGKILL
    kept = {path: path.stat().st_mtime_ns for path in (tmp_path / "c").rglob("*.arrow")}
    assert len(kept) == 9
    assert scanned(large, monkeypatch, tmp_path / "c", workers=1) == alone
    assert kept == {path: path.stat().st_mtime_ns for path in kept}


def dying_once(monkeypatch, mark):
    """Makes the worker that gets the sixth task of a map kill itself."""
    plain = Workers.map

    def mapped(self, function, tasks):
        def deadly(number, *task):
            if number == 5 and not mark.exists():
                mark.touch()
                os.kill(os.getpid(), signal.SIGKILL)
            return function(*task)

        return plain(self, deadly, ((number, *task) for number, task in enumerate(tasks)))

    monkeypatch.setattr(Workers, "map", mapped)


def test_a_killed_local_worker_changes_nothing(large, tmp_path, monkeypatch):
    alone = scanned(large, monkeypatch, tmp_path / "a", workers=1)
    dying_once(monkeypatch, tmp_path / "died")
    assert scanned(large, monkeypatch, tmp_path / "b", workers=2) == alone
    assert (tmp_path / "died").exists()


def test_dask_gives_the_same_even_if_a_worker_is_killed(large, tmp_path, monkeypatch, scheduler):
    alone = scanned(large, monkeypatch, tmp_path / "a", workers=1)
    assert scanned(large, monkeypatch, tmp_path / "b", scheduler=scheduler) == alone
    dying_once(monkeypatch, tmp_path / "died")
    assert scanned(large, monkeypatch, tmp_path / "c", scheduler=scheduler) == alone
    assert (tmp_path / "died").exists()


def test_a_lost_scheduler_gets_a_message():
    distributed = pytest.importorskip("distributed")
    dask = pytest.importorskip("dask")
    settings = {"n_workers": 0, "host": "127.0.0.1", "dashboard_address": None}
    with distributed.LocalCluster(**settings) as cluster:
        threading.Timer(2, cluster.close).start()
        with (
            dask.config.set({"distributed.comm.timeouts.connect": "1s"}),
            pytest.raises(lexrel.LexrelError, match="is gone"),
        ):
            list(Workers(1, cluster.scheduler_address).map(abs, [(1,), (2,)]))


def test_pictures_in_a_folder_are_named_and_passed_over(tmp_path, caplog):
    (folder := tmp_path / "texts").mkdir()
    (folder / "a.txt").write_text("The cat sat.")
    (folder / "logo.PNG").write_bytes(b"\x89PNG\r\n\x1a\n\0\0")
    assert lexrel.scan(folder, [("cat", "sat")])["score"] == [1]
    assert "logo.PNG" in caplog.text
    (folder / "b.pdf").write_bytes(b"%PDF-1.4\n\xe2\xe3\0")
    with pytest.raises(lexrel.LexrelError, match=r"b\.pdf"):
        lexrel.scan(folder, [("cat", "sat")])
