"""Jadhav et al. §6.1.1: every pair of a data set's words. Table 2, and Figures 2 and 3."""

from typing import Any

import lexrel
from lexrel.api.encoders import DEFAULT_BERT
from lexrel.evaluation.clusters import best_by_silhouette
from lexrel.experiments.materials import Materials, relation_of
from lexrel.experiments.representations import SCORES, SCORES_NOTE, SETS, cluster_scores, pairs_of
from lexrel.experiments.table import Table

_GRIDS = {
    "Google": (10, 20, 27, 30, 40, 50, 100, 250, 500, 1000, 2000),
    "DiffVec": (10, 20, 30, 40, 50, 73, 100, 250, 500, 1000, 2000, 3000, 4000, 5000, 8000),
}
_MOST_QUICK_K, _MOST_EXACT_K = 100, 500
_SAMPLE, _QUICK_SAMPLE = 100, 40
"""Labelled pairs. The 200 words of 100 make at most 19,900 sentences for BERT to read."""


def _all_pairs(given: Materials) -> dict[str, Any]:
    return {"all_pairs": True, "corpus": given.corpus(), "seed": given.seed}


def noisy_pairs(given: Materials, table: Table) -> None:
    table.start(("Set", "Pairs", "Pairs as"), list(SCORES))
    table.notes.append(
        f"{SCORES_NOTE} The default is exact k-means in place of mini-batches, for offsets. "
        "BERT reads a sample, whose scores compare with each other, but not with the paper's."
    )
    vectors, names = (
        [given.vectors("fasttext"), given.vectors("word2vec")],
        ["FastText", "Word2Vec"],
    )
    bert = {"encoder": ["offset", "bert-c", "bert-d"], **given.bert(DEFAULT_BERT, 1)}
    for name in SETS:
        pairs = pairs_of(given, name)
        each = (_QUICK_SAMPLE if given.quick else _SAMPLE) // len({*map(relation_of, pairs)})
        parts: dict[str, Any] = {
            "all": (pairs, {}),
            "sample": (given.sample(pairs, each, relation_of), bert),
        }
        for part, (rows, options) in parts.items():
            ours = cluster_scores(
                given, rows, vectors, mini_batch=True, **_all_pairs(given), **options
            )
            default: list[Any] = [
                *cluster_scores(given, rows, vectors, **_all_pairs(given)),
                {},
                {},
            ]
            for encoder, *sides in zip([*names, "BERT-C", "BERT-D"], ours, default, strict=False):
                table.add((name, part, encoder), *(map(s.get, SCORES.values()) for s in sides))
            drawn = f" (at most {each} of each relation, seed {given.seed})" * (part == "sample")
            table.notes.append(
                f"{name}, {part}: the words of {len(rows):,} pairs{drawn} make "
                f"{ours[0]['pairs']:,} ordered pairs that share a sentence. k = {ours[0]['k']}."
            )


def search_for_k(name: str, given: Materials, table: Table) -> None:
    table.start(["Run"], ("k", "S", "V"))
    table.notes.append(
        "S is the silhouette and V the V-measure. The paper gives only its best k in words. "
        f"The default is exact k-means in place of mini-batches, up to k = {_MOST_EXACT_K}."
    )
    pairs, vectors = pairs_of(given, name), given.vectors("word2vec")
    ks = [k for k in _GRIDS[name] if k <= _MOST_QUICK_K or not given.quick]
    sides = {"mini-batch": ks, "exact": [k for k in ks if k <= _MOST_EXACT_K]}
    curves = [
        [
            cluster_scores(
                given, pairs, vectors, k=k, mini_batch=side != "exact", **_all_pairs(given)
            )[0]
            | {"vectors": side}
            for k in own
        ]
        for side, own in sides.items()
    ]
    for k in ks:
        table.add([f"k = {k:,}"], *(_figures(run for run in c if run["k"] == k) for c in curves))
    table.add(["best silhouette"], *(_figures([c[best_by_silhouette(c)]]) for c in curves))
    table.add(["first peak"], *(_figures(_peaks(curve)) for curve in curves))
    drawn = lexrel.Result({"head": [], "tail": []}, metrics=curves[0] + curves[1])
    table.plots[table.title] = drawn.plot("silhouette")


def _peaks(curve: list[dict[str, Any]]) -> list[dict[str, Any]]:
    heights = [run["silhouette"] or 0 for run in curve]
    return [
        curve[place]
        for place in range(1, len(curve) - 1)
        if heights[place - 1] < heights[place] > heights[place + 1]
    ]


def _figures(runs: Any) -> list[float | None]:
    """Those of the first run, if there is one."""
    first: dict[str, Any] = next(iter(runs), {})
    return [first.get(name) for name in ("k", "silhouette", "v_measure")]
