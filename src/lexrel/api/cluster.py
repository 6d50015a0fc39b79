"""`lexrel.cluster`"""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from lexrel.api.all_pairs import cluster_all_pairs
from lexrel.api.arguments import check_seed
from lexrel.api.encoders import Materials, make_encoders
from lexrel.api.labelling import in_one_spelling
from lexrel.api.result import Metrics, Result
from lexrel.api.sources import text_of
from lexrel.arrays import Bools, Floats, Ints, best_first, ranks_within, row_dots, unit
from lexrel.clustering.centres import members
from lexrel.clustering.methods import METHODS, assign
from lexrel.encoders.encoder import Encoded, Encoder
from lexrel.encoders.offset import OffsetEncoder
from lexrel.errors import LexrelError, check_choice, check_count, listed
from lexrel.evaluation.clusters import best_by_silhouette, contingency, silhouette, v_measure
from lexrel.mining.labels import distinct_labels, label
from lexrel.pairs.reading import read_pairs
from lexrel.pairs.table import Pair, PairTable
from lexrel.progress import note
from lexrel.report.ends import point_ends, word_ends
from lexrel.report.scene import Ends, Origin
from lexrel.vectors.vectors import Words

SAME_WORD = "(same word)"


def cluster(
    pairs: Any,
    vectors: Any = None,
    *,
    k: int | Iterable[int] | None = None,
    method: str = "auto",
    encoder: str | Encoder | Sequence[str | Encoder] = "offset",
    corpus: Any = None,
    base: Any = None,
    device: str = "auto",
    sentences: int | str = 16,
    all_pairs: bool = False,
    allowed: Any = None,
    mini_batch: bool = False,
    top: int | None = None,
    words: Words = None,
    seed: int = 0,
) -> Result:
    """Sort pairs into `k` relations, or into as many as there seem to be.

    Rows come by cluster, largest first and most typical pair first, and `metrics` has the scores.
    Of several values of `k`, the best silhouette wins. A list of `vectors` or encoders is compared
    on the pairs that all of them know. With `all_pairs`, every ordered pair of the input's words is
    clustered, or only those in the table `allowed`, and each cluster's `top` pairs come back.

    Encoders other than "offset" read a `corpus`, which also limits `all_pairs` to those that share
    a sentence. "bert-d" and "bert-c" give `base` up to `sentences` (or "all") for each pair.
    """
    check_choice("method", method, METHODS)
    check_seed(seed)
    ks = list(dict.fromkeys(k)) if isinstance(k, Iterable) else [] if k is None else [k]
    for value in ks:
        check_count("k", value)
    check_count("top", 1 if top is None else top)
    table = read_pairs(pairs)
    if not len(table):
        raise LexrelError("There are no pairs to cluster.")
    choices: list[Any] = list(encoder) if isinstance(encoder, list | tuple) else [encoder]
    if all_pairs and method not in ("auto", "kmeans"):
        raise LexrelError("All pairs are clustered by k-means. Leave the method out.")
    if not all_pairs and (allowed is not None or mini_batch):
        raise LexrelError("Allowed pairs and mini-batches apply only to clustering all pairs.")
    text = text_of(corpus)
    given = Materials(vectors, words, text, base, device, sentences, seed)
    encoders, sources = make_encoders(choices, given)
    inputs = table.inputs + tuple(name for source in sources for name in source.inputs)
    inputs += text.inputs if text else ()
    if all_pairs:
        result = cluster_all_pairs(table, encoders, text, ks, allowed, mini_batch, top or 20, seed)
        result.inputs += inputs
        return result
    columns, metrics, ends = _cluster_table(table, encoders, method, ks, top, seed)
    composed = [word for source in sources for word in source.composed_among(table.words)]
    return Result(columns, inputs, metrics, Origin("cluster", ends)).marking(composed)


def _cluster_table(
    table: PairTable,
    encoders: list[Encoder],
    method: str,
    ks: list[int],
    top: int | None,
    seed: int,
) -> tuple[dict[str, Any], list[Metrics], Ends]:
    # In sorted order, so that the order of the rows has no say in the result.
    pairs = sorted(set(table.pairs))
    number = {pair: index for index, pair in enumerate(pairs)}
    rows = np.array([number[pair] for pair in table.pairs])
    encodings = [encoder.encode(pairs, refine=method == "auto") for encoder in encoders]
    known = np.all([encoded.known for encoded in encodings], axis=0)
    if not known.any():
        raise LexrelError(
            "No pair has two known words. Check the columns, or give other vectors or text."
        )
    usable = known & np.all([encoded.points.any(axis=1) for encoded in encodings], axis=0)
    if same := listed(":".join(pairs[index]) for index in np.flatnonzero(known & ~usable)):
        note(f"Set apart as {SAME_WORD}, since head and tail have the same vector: {same}.")

    counts: list[int | None] = [*ks] or [None]
    gold = np.array(in_one_spelling(table.labels), object)
    answers: dict[str, Any] = {}
    metrics: list[Metrics] = []
    for encoder, encoded in zip(encoders, encodings, strict=True):
        runs = [_run(encoded, usable, method, k, seed) for k in counts]
        about = [
            {"vectors": encoder.name, **_scores(encoded, labels, rows, gold, seed)}
            for labels, _ in runs
        ]
        labels, typicality = runs[best_by_silhouette(about)]
        names = np.where(known & ~usable, SAME_WORD, _names(pairs, labels, typicality))[rows]
        if not answers:
            answers = {"relation": names, "score": pa.array(typicality[rows], mask=~usable[rows])}
            order = _rank_order(
                np.where(known & ~usable, len(pairs), labels)[rows], typicality[rows], rows, top
            )
        else:
            answers[f"relation by {encoder.name}"] = names
        metrics += about
    ordered = pa.table(table.answered(answers)).take(order)
    if isinstance(first := encoders[0], OffsetEncoder):
        ends = word_ends([first.vectors])
    else:
        ends = point_ends(pairs, encodings[0].points * known[:, None])
    return dict(zip(ordered.column_names, ordered.columns, strict=True)), metrics, ends


def _run(
    encoded: Encoded, usable: Bools, method: str, k: int | None, seed: int
) -> tuple[Ints, Floats]:
    """Each pair's cluster, largest first or -1, and its cosine to the rest of that cluster."""
    labels, typicality = np.full(len(usable), -1), np.zeros(len(usable))
    points = (encoded.points if encoded.refined is None else encoded.refined)[usable]
    if len(points):
        found = assign(method, points, k, seed)
        labels[usable] = found = np.argsort(best_first(np.bincount(found).astype(float)))[found]
        others = (members(found).T @ points)[found]
        others -= points
        typicality[usable] = row_dots(unit(points), unit(others))
    return labels, typicality


def _scores(encoded: Encoded, labels: Ints, rows: Ints, gold: Any, seed: int) -> Metrics:
    found = labels[rows]
    scores: Metrics = {"k": int(labels.max()) + 1, "covered": float(np.mean(found >= 0))}
    if (judged := (found >= 0) & (gold != "")).any():
        scores |= v_measure(contingency(gold[judged], found[judged]))
    return scores | silhouette(encoded.points[labels >= 0], labels[labels >= 0], seed)


def _names(pairs: list[Pair], labels: Ints, typicality: Floats) -> Any:
    clusters: list[list[Pair]] = [[] for _ in range(labels.max() + 1)]
    order = best_first(typicality)
    for index, number in zip(order.tolist(), labels[order].tolist(), strict=True):
        if number >= 0:
            clusters[number].append(pairs[index])
    return np.array([*distinct_labels(map(label, clusters)), ""], object)[labels]


def _rank_order(labels: Ints, typicality: Floats, ties: Ints, top: int | None) -> Ints:
    """Pairs with no answer come last, and `top` never cuts them."""
    groups = np.where(labels < 0, labels.max() + 1, labels)
    order = np.lexsort((ties, -typicality, groups))
    ranks = ranks_within(groups, order)[order]
    return order[(ranks < (top or len(order))) | (labels[order] < 0)]
