"""Candidates from the neighbours, typed, made consistent, and merged with earlier reviews."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from lexrel.arrays import Floats, Ints, best_first
from lexrel.classifiers.protocol import Pairs
from lexrel.lexicon.choosing import Judge, Reading, best_readings, blended, promise
from lexrel.mining.pool import Pool
from lexrel.mining.space import NEIGHBOURS
from lexrel.offsets.edges import SAME_WORD
from lexrel.pairs.links import REVERSES, Hierarchy, kind_of, turned_down
from lexrel.pairs.table import PairTable
from lexrel.parallel import blocks
from lexrel.progress import note

RERANKED = 20_000
_SECOND_CHANCE = 0.5
"""A candidate is reranked if it has this share of the threshold."""


@dataclass(frozen=True)
class Row:
    head: str
    tail: str
    relation: str
    score: float | None
    review: str = ""

    @property
    def couple(self) -> frozenset[str]:
        return frozenset((self.head.lower(), self.tail.lower()))

    def both_ways(self) -> Iterator["Row"]:
        yield self
        if reverse := REVERSES.get(self.relation):
            yield Row(self.tail, self.head, reverse, self.score, self.review)


def candidates(pool: Pool, heads: Ints | None) -> Pairs:
    """Each head, or every searched word, with its nearest neighbours. A pair comes once."""
    if heads is None:
        edges = pool.space.edges
        return Pairs(pool.words, np.column_stack([edges.first, edges.second]).astype(np.int64))
    found = [np.zeros((0, 2), np.int64)]
    for part in blocks(len(heads), 256):
        cosines = pool.points(heads[part]) @ pool.space.points.T
        cosines[cosines > SAME_WORD] = -np.inf
        for head, row in zip(heads[part], cosines, strict=True):
            near = best_first(row, NEIGHBOURS)
            near = near[(near != pool.variants[head]) & np.isfinite(row[near])]
            found.append(np.column_stack([np.full(len(near), head), near]))
    return Pairs(pool.words, np.unique(np.sort(np.vstack(found)), axis=0))


def typed(pairs: Pairs, threshold: float, judge: Judge, reranker: Judge | None = None) -> list[Row]:
    """The pairs whose best relation has at least that probability, the best first."""
    shares = judge(pairs)
    if reranker:
        shares = _reranked(pairs, shares, reranker, threshold)
    (best, scores), readings, rows = best_readings(shares), list(shares), []
    for index in best_first(scores)[: np.count_nonzero(scores >= max(threshold, 1e-9))].tolist():
        reading = readings[best[index]]
        head, tail = (
            pairs.words[word] for word in pairs.numbers[index, :: -1 if reading.turned else 1]
        )
        rows.append(Row(head, tail, reading.label, float(scores[index])))
    return rows


def _reranked(
    pairs: Pairs, shares: dict[Reading, Floats], reranker: Judge, threshold: float
) -> dict[Reading, Floats]:
    worth = promise(shares)
    count = np.count_nonzero(worth >= _SECOND_CHANCE * threshold)
    if count > RERANKED:
        note(f"The best {RERANKED:,} of {count:,} candidates are reranked.")
    rows = best_first(worth)[: min(count, RERANKED)]
    return blended(shares, reranker(pairs[rows]), rows) if len(rows) else shares


def decisions(reviewed: PairTable) -> list[Row]:
    """One for each pair of words. Where rows disagree, a rejection wins, and then the first."""
    standing, rejected = [], []
    verdicts = zip(reviewed.accepted, reviewed.rejected, turned_down(reviewed), strict=True)
    for given, (yes, no, overruled) in zip(reviewed, verdicts, strict=True):
        link = given["head"], given["tail"], kind_of(given["relation"]), given["score"]
        if no:
            rejected.append(Row(*link, "rejected"))
        elif yes and not overruled:
            standing.append(Row(*link, "accepted"))
    chosen: dict[frozenset[str], Row] = {}
    for row in standing + rejected:
        first = chosen.setdefault(row.couple, row)
        if row.review == "accepted" and row.relation not in {x.relation for x in first.both_ways()}:
            note(f"{row.head}:{row.tail} is accepted twice, and is kept as {first.relation}.")
    return list(chosen.values())


def consistent(rows: list[Row], decided: list[Row], asked: set[str] | None, top: int) -> list[Row]:
    """Decisions first. Then the best rows that make no cycle, up to `top` for each asked word."""
    hierarchy, counts, kept = Hierarchy[str](), Counter[str](), []
    settled = {row.couple for row in decided}
    for row in decided + [row for row in rows if row.couple not in settled]:
        words = [word for word in (row.head, row.tail) if asked is None or word in asked]
        if not row.review and any(counts[word] >= top for word in words):
            continue
        if row.review != "rejected":
            link = (row.head.lower(), row.tail.lower())[:: -1 if row.relation == "hyponym" else 1]
            if row.relation in ("hypernym", "hyponym") and not hierarchy.add(*link):
                if not row.review:
                    continue
                note(f"The accepted pair {row.head}:{row.tail} closes a cycle of hypernyms.")
            counts.update(words)
        ways = list(row.both_ways())
        kept += [x for x in ways if asked is None or x.head in asked] or ways[:1]
    return kept
