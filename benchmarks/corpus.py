"""Scanning and encoding text, and the relations that come of it."""

import lzma
import re

import numpy as np

import lexrel
from benchmarks.common import (
    by_relation,
    data,
    diffvec,
    empty_cache,
    program,
    report,
    timed,
    vectors,
)
from benchmarks.mining_quality import answer_key, lowered, recovered_and_repeats
from lexrel.arrays import row_dots, unit
from lexrel.corpus.corpus import open_text
from lexrel.corpus.shards import tokens_of

BERT = "google-bert/bert-base-uncased"
_SCAN = """
import sys, numpy as np, pyarrow as pa, lexrel
corpus, kind = lexrel.Corpus(sys.argv[1], workers=int(sys.argv[4])), sys.argv[3]
words = pa.array(open(sys.argv[2]).read().split())
if kind == "words":
    lexrel.scan(corpus, words=words.to_pylist())
else:
    heads, tails = np.divmod(np.linspace(0, len(words) ** 2 - 1, int(kind)).astype(int), len(words))
    lexrel.scan(corpus, pa.table({"head": words.take(heads), "tail": words.take(tails)}))
"""


def scan_speed():
    """Whole processes on one uncompressed file, from an empty cache and then again."""
    text = b"".join(
        lzma.decompress(path.read_bytes()) for path in sorted(data("wikipedia").iterdir())
    )
    tokens = sum(
        len(tokens_of(p.read_bytes()).numbers) for p in open_text(data("wikipedia")).shards
    )
    report("copies", "workers", "pairs", "s", "tokens/s/core", "peak MB", "cached s")
    for copies, workers, kind in (
        (1, 1, 500),
        (1, 1, "words"),
        (1, 1, 3000**2),
        (1, 2, 500),
        (1, 2, "words"),
        (10, 2, "words"),
    ):
        with empty_cache() as folder:
            (folder / "text").write_bytes(text * copies)
            (folder / "words").write_text("\n".join(sorted(diffvec().words)[::2][:3000]))
            line = ("-c", _SCAN, folder / "text", folder / "words", kind, workers)
            (seconds, peak), (again, _) = program(*line), program(*line)
        report(
            copies, workers, kind, seconds, round(tokens * copies / seconds / workers), peak, again
        )


def corpus_discover():
    seconds, result = timed(lexrel.discover, corpus=data("wikipedia"))
    recovered, repeats = recovered_and_repeats([lowered(x) for x in by_relation(result).values()])
    report("s", seconds, "recovered", len(recovered), "repeats", repeats, *sorted(recovered))


def bert_speed(count=1500, limit=16):
    """On the first pairs by head. The plain loop, one padded batch a pair, is timed on a sample."""
    import torch
    from transformers import AutoModel, AutoTokenizer

    from lexrel.encoders.bert import BertEncoder
    from lexrel.neural.bases import find_base

    pairs, base = sorted(set(diffvec().pairs))[:count], find_base(BERT)
    with empty_cache():
        text = open_text(data("wikipedia"))
        seconds, both = timed(
            BertEncoder("bert-c", text, base, "cpu", limit, 0).encode, pairs, False
        )
        offsets = BertEncoder("bert-d", text, base, "cpu", limit, 0).encode(pairs, False).points
        sentences = {pair: [] for pair in pairs}
        for row in lexrel.scan(data("wikipedia"), pairs, sentences=limit):
            sentences[row["head"], row["tail"]] += [row["sentence"]] if row["sentence"] else []
    model, tokenizer = AutoModel.from_pretrained(BERT), AutoTokenizer.from_pretrained(BERT)

    def plain(pair):
        texts = sentences[pair]
        batch = tokenizer(texts, padding=True, return_offsets_mapping=True, return_tensors="pt")
        spans = batch.pop("offset_mapping")
        with torch.inference_mode():
            states = torch.stack(model(**batch, output_hidden_states=True).hidden_states[-4:]).mean(
                0
            )
        ends = []
        for word in pair:
            whole = re.compile(rf"(?i)(?<!\w)(?<!\w-){re.escape(word)}(?!-?\w)")
            means = [
                torch.stack(
                    [
                        row[(at[:, 0] < m.end()) & (at[:, 1] > m.start())].mean(0)
                        for m in whole.finditer(text)
                    ]
                ).mean(0)
                for text, at, row in zip(texts, spans, states, strict=True)
            ]
            ends.append(torch.stack(means).mean(0).numpy())
        return ends

    known = np.flatnonzero(both.known)
    sample = np.random.default_rng(0).choice(known, 50, replace=False)
    looped, ends = timed(lambda: np.array([plain(pairs[index]) for index in sample]))
    share = sum(len(sentences[pairs[n]]) for n in sample) / sum(map(len, sentences.values()))
    report("pairs", len(known), "s", seconds, "plain loop s", looped / share)
    for name, ours, theirs in (
        ("bert-c", both.points, ends.reshape(len(sample), -1)),
        ("bert-d", offsets, ends[:, 0] - ends[:, 1]),
    ):
        report(name, "least cosine", f"{row_dots(unit(ours[sample]), unit(theirs)).min():.6f}")


def compare_quality():
    glove = vectors("glove")
    words, matrix, random = glove.words, glove.matrix, np.random.default_rng(0)
    rotation = np.linalg.qr(random.standard_normal((glove.dimensions,) * 2))[0]
    others = {"rotation": (words, matrix @ rotation), "explosion": vectors("explosion")}
    for name in ("gram3-comparative", "gram7-past-tense"):
        heads = {word.lower() for word in words}
        tails = {tail for head, tail in answer_key()[name] if head in heads and head != tail}
        rows, shuffled = np.flatnonzero([word.lower() in tails for word in words]), matrix.copy()
        shuffled[rows] = matrix[random.permutation(rows)]
        others[f"{name} shuffled"] = (words, shuffled)
    for name, other in others.items():
        seconds, result = timed(lexrel.compare, glove, other)
        held = dict(zip(result["relation"], result["held"], strict=True))
        changes = (f"{result['change'].count(x):,} {x}" for x in ("kept", "lost", "gained"))
        report(name, seconds, f"{list(held.values()).count('both')} in both", *changes)
        for side in ("only A", "only B"):
            report(f"  {side}", *(relation for relation in held if held[relation] == side))


BENCHMARKS = (scan_speed, corpus_discover, bert_speed, compare_quality)
