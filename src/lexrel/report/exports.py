"""The links that every export holds, and a search engine's synonyms."""

import re
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lexrel.errors import LexrelError, listed, printable
from lexrel.pairs.links import REVERSES, kind_of, turned_down
from lexrel.pairs.table import PairTable
from lexrel.progress import note


class Link(NamedTuple):
    head: str
    tail: str
    relation: str
    score: float | None

    @property
    def kind(self) -> str:
        return kind_of(self.relation)

    @property
    def terms(self) -> tuple[str, str]:
        head, tail = (
            printable(" ".join(w.replace("_", " ").split())) or w for w in (self.head, self.tail)
        )
        return head, tail


def links_of(table: PairTable) -> list[Link]:
    """Without rejected and unrelated rows. Accepted ones come first, and then the best."""
    links = list(map(Link, table["head"], table["tail"], table["relation"], table["score"]))
    scores = np.nan_to_num(np.array(table["score"], float), nan=np.inf)
    order, rejected = np.lexsort((-scores, np.logical_not(table.accepted))), turned_down(table)
    kept = [links[row] for row in order if not rejected[row] and links[row].kind != "unrelated"]
    if any(link.relation for link in links) and not all(link.relation for link in kept):
        note(
            f"{sum(not link.relation for link in kept):,} pairs have no relation, and are left out."
        )
        return [link for link in kept if link.relation]
    return kept


def write_synonyms(table: PairTable, path: Path) -> None:
    """One rule for each word, `a => a, b`, so that synonyms of synonyms are not drawn in."""
    links, names = links_of(table), sorted(set(table["relation"]))
    if any(names) and all(kind_of(name) != "synonym" for name in names):
        if all(kind_of(name) in REVERSES for name in names):
            raise LexrelError(
                "No pair is a synonym, so there is nothing to write. Give thesaurus a lower "
                "--threshold, or ready --vectors: those from little text hold few synonyms."
            )
        raise LexrelError(
            f"No relation is named synonym. Choose among {listed(filter(None, names))} with "
            "lexrel export --as NAME=synonym."
        )
    if other := listed(name for name in names if name and kind_of(name) not in REVERSES):
        note(f"These relations are not taken as synonyms: {other}.")
    rules: dict[str, dict[str, None]] = defaultdict(dict)
    unsearchable: dict[str, None] = {}
    for link in links:
        head, tail = link.terms
        if link.kind not in ("synonym", "") or head == tail:
            continue
        if all(re.search(r"[^\W_]", term) for term in (head, tail)):
            rules[head][tail] = rules[tail][head] = None
        else:
            unsearchable[f"{head}:{tail}"] = None
    if unsearchable:
        note(f"Left out, as a term with no letter or digit fails the file: {listed(unsearchable)}.")
    lines = (
        f"{_escaped(term)} => {', '.join(map(_escaped, [term, *others]))}\n"
        for term, others in sorted(rules.items())
    )
    path.write_text("".join(lines), encoding="utf-8", newline="")


def _escaped(term: str) -> str:
    return re.sub(r"[\\,=#]", r"\\\g<0>", term)
