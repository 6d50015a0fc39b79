"""Jadhav et al. §6.2: new pairs among all offsets of 10,000 words. Tables 3 and 4."""

import random
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import lexrel
from lexrel.errors import LexrelError, listed
from lexrel.experiments.materials import Labelled, Materials, relation_of
from lexrel.experiments.resuming import resumable
from lexrel.experiments.table import Table
from lexrel.pairs.table import Pair

_FREQUENT_WORDS = 10_000
_EXAMPLES, _TOP, _SHOWN = 5, 50, 5


@resumable
def _expanded(examples: list[Labelled], vectors: lexrel.Vectors, **options: Any) -> Any:
    result = lexrel.expand(examples, vectors, **options)
    return [(row["head"], row["tail"], row["relation"]) for row in result], result.metrics


def _world(given: Materials) -> tuple[list[Labelled], lexrel.Vectors]:
    pairs, source = given.pairs("Google"), given.vectors("google-news")
    frequent = lexrel.load(source, given.words or _FREQUENT_WORDS).words
    # One spelling of each word, or He:She would be a new pair beside he:she.
    words = {word.lower(): word for word in [*frequent, *(w for *pair, _ in pairs for w in pair)]}
    vectors = lexrel.load(source, words.values())
    given.used["Searched"] = f"{len(vectors):,} words, with the Google set's"
    return pairs, vectors


def _by_relation(rows: Iterable[Labelled]) -> dict[str, list[Pair]]:
    relations = defaultdict(list)
    for head, tail, relation in rows:
        relations[relation].append((head, tail))
    return relations


def _among(pairs: Iterable[Pair], right: Iterable[Pair]) -> int:
    key = {(head.lower(), tail.lower()) for head, tail in right}
    return sum((head.lower(), tail.lower()) in key for head, tail in pairs)


def recall(given: Materials, table: Table) -> None:
    table.start(["Relation"], ("Pairs", "Known", "Recall"))
    table.notes.append(
        f"The paper's method is given every known pair. The default is given {_EXAMPLES}, returns "
        f"{_TOP} others, and its recall is of the known pairs that it was not given."
    )
    pairs, vectors = _world(given)
    known, examples = _by_relation(pairs), given.sample(pairs, _EXAMPLES, relation_of)
    found = _by_relation(_expanded(given, examples, vectors, top=_TOP)[0])
    for cone in _expanded(given, pairs, vectors, method="hypercone")[1]:
        name = cone["relation"]
        hits, wanted = _among(found[name], known[name]), max(len(known[name]) - _EXAMPLES, 1)
        ours = cone["size"], cone["known"], cone["known"] / len(known[name])
        table.add([name], ours, (len(found[name]), hits, hits / wanted))


def precision(given: Materials, table: Table) -> None:
    table.start(["Relation"], ("New pairs", "Precision"))
    (pairs, vectors), key = _world(given), _by_relation(given.key() or ())
    relations = list(_by_relation(pairs))
    if key and (lacking := listed(name for name in relations if name not in key)):
        raise LexrelError(f"The key has no pair of {lacking}. Name its relations as Google's are.")
    table.notes.append(
        "The paper's authors labelled their pairs. Ours count as right only if the key has them, "
        "so our precision is a lower bound. The default returns as many as the cluster has."
        if key
        else "Precision needs a table of right pairs. Give one with --key."
    )
    cones = _by_relation(_expanded(given, pairs, vectors, method="hypercone")[0])
    top = max(map(len, cones.values()), default=1)
    found = _by_relation(_expanded(given, pairs, vectors, top=top)[0])
    for name in relations:
        sides = cones[name], found[name][: len(cones[name])]
        shares = (_among(s, key[name]) / len(s) if key and s else None for s in sides)
        table.add([name], *zip(map(len, sides), shares, strict=True))
        drawn = random.Random(given.seed).sample(cones[name], min(_SHOWN, len(cones[name])))
        table.notes.append(f"From {name}: {', '.join(map(':'.join, drawn)) or 'no new pair'}.")
