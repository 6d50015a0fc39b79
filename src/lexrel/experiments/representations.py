"""Jadhav et al. §6.1: five representations of a pair, clustered. Tables 1 and 5 to 7, Figure 1."""

from typing import Any

import numpy as np

import lexrel
from lexrel.arrays import Floats, unit
from lexrel.experiments.materials import Labelled, Materials, relation_of
from lexrel.experiments.resuming import resumable
from lexrel.experiments.table import Table
from lexrel.pairs.table import Pair
from lexrel.report.ends import word_ends
from lexrel.report.scene import Origin

SETS = ("Google", "DiffVec")
SCORES = {"H": "homogeneity", "C": "completeness", "V": "v_measure", "S": "silhouette"}
SCORES_NOTE = "H is homogeneity, C completeness, V the V-measure and S the silhouette."
_METHODS = {"k-means": "kmeans", "spectral": "spectral", "HAC": "hac"}
_ON_TEXT = {
    "Table 1": ("RelPair", "BERT-C", "BERT-D"),
    "Table 5": ("BERT-C", "BERT-D"),
    "Table 6": ("RelPair",),
}
_BERT_LARGE = "google-bert/bert-large-uncased"
_QUICK_PAIRS = 25


def pairs_of(given: Materials, name: str) -> list[Labelled]:
    rows = given.pairs(name)
    if given.quick:
        given.used[name] += f"; at most {_QUICK_PAIRS} pairs of each relation"
        return given.sample(rows, _QUICK_PAIRS, relation_of)
    return rows


@resumable
def cluster_scores(pairs: list[Labelled], vectors: Any, **options: Any) -> Any:
    return lexrel.cluster(pairs, vectors, **options).metrics


@resumable
def _common(pairs: list[Labelled], vectors: Any, **options: Any) -> tuple[int, int]:
    """How many pairs every representation knows, and how many relations those have."""
    rows = [row for row in lexrel.cluster(pairs, vectors, k=1, **options) if row["relation"]]
    return len(rows), len({row["gold"] for row in rows})


def comparison(group: str, given: Materials, table: Table) -> None:
    table.start(("Set", "Clustering", "Pairs as"), list(SCORES))
    _compare(given, table, [(label, group, method) for label, method in _METHODS.items()])


def cosine_linkage(given: Materials, table: Table) -> None:
    table.start(("Set", "Pairs of", "Pairs as"), list(SCORES))
    _compare(
        given, table, [(name, name, "hac-cosine") for name in ("Table 5", "Table 6", "Table 1")]
    )


def _compare(given: Materials, table: Table, parts: list[tuple[str, str, str]]) -> None:
    table.notes.append(f"{SCORES_NOTE} The default is the method auto, on the same pairs and k.")
    for name in SETS:
        pairs = pairs_of(given, name)
        for label, group, method in parts:
            vectors, options = _encoders(given, _ON_TEXT[group])
            size, k = _common(given, pairs, vectors, **options)
            runs = [
                cluster_scores(given, pairs, vectors, k=k, method=chosen, **options)
                for chosen in (method, "auto")
            ]
            for encoder, *sides in zip(
                ("FastText", "Word2Vec", *_ON_TEXT[group]), *runs, strict=True
            ):
                table.add((name, label, encoder), *(map(s.get, SCORES.values()) for s in sides))
            about = f"{name}, {group}: {size:,} pairs of {k} relations are known to all."
            table.notes += [about] * (about not in table.notes)


def _encoders(given: Materials, names: tuple[str, ...]) -> tuple[list[Any], dict[str, Any]]:
    """fastText comes first, since RelPair takes the first word vectors."""
    vectors = [given.vectors("fasttext"), given.vectors("word2vec")]
    options: dict[str, Any] = {"encoder": ["offset", *map(str.lower, names)], "seed": given.seed}
    if "RelPair" in names:
        given.used["relpair"] = "relative-init, from the text and the fastText vectors"
        vectors += [given.vectors("relpair")] if "relpair" in given.sources else []
    if "BERT-C" in names:
        options |= given.bert(_BERT_LARGE, given.sentences)
    return vectors, options | {"corpus": given.corpus()}


def offset_map(given: Materials, table: Table) -> None:
    table.start(("Relation", "Its neighbour in the paper"), ["Rank"])
    table.notes.append(
        "Rank 1 means that no other relation's mean offset is nearer. The default is the offsets "
        "between whitened words, which lexrel's own maps show."
    )
    vectors, pairs = given.vectors("google-news"), given.pairs("Google")
    heads, tails, labels = zip(*pairs, strict=True)
    relations, columns = sorted(set(labels)), {"head": heads, "tail": tails, "relation": labels}

    def plain_ends(asked: list[Pair]) -> tuple[Floats, Floats]:
        first, second = (vectors.lookup(side) for side in zip(*asked, strict=True))
        known = (first.known & second.known)[:, None]
        return unit(first.matrix) * known, unit(second.matrix) * known

    ranks = []
    for side, ends in (("The paper's method", plain_ends), ("The default", word_ends([vectors]))):
        result = lexrel.Result(columns, origin=Origin(ends=ends))
        table.plots[side] = result.plot("map")
        starts, stops = ends(result.pairs)
        means = unit(np.equal.outer(relations, labels) @ unit(stops - starts))
        ranks.append(np.argsort(np.argsort(-means @ means.T)))
    for couple in table.published:
        if set(couple) <= set(relations):
            table.add(couple, *([int(rank[*map(relations.index, couple)])] for rank in ranks))
