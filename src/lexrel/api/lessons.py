"""Sorts a user's examples and counter-examples into relations, and says what it cannot use."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from lexrel.arrays import Ints
from lexrel.errors import LexrelError, listed
from lexrel.mining.labels import label
from lexrel.mining.pool import Pool
from lexrel.pairs.table import Pair, PairTable
from lexrel.progress import note


@dataclass(frozen=True)
class Lesson:
    name: str
    pairs: list[Pair]
    examples: Ints
    """The same pairs, as n × 2 numbers of the pool."""
    counter: Ints


def lessons_from(given: PairTable, refused: PairTable, pool: Pool) -> list[Lesson]:
    """A counter-example bears on the relation that it names, or on all if it names none of them."""
    examples: dict[str, dict[Pair, None]] = defaultdict(dict)
    counter = list(zip(refused.pairs, refused["relation"], strict=True))
    rows = list(zip(given.pairs, given["relation"], given.accepted, given.rejected, strict=True))
    reviewed, unreviewed = {name for _, name, accepted, _ in rows if accepted}, 0
    for pair, name, accepted, rejected in rows:
        if rejected:
            counter.append((pair, name))
        elif accepted or name not in reviewed:
            examples[name][pair] = None
        else:
            unreviewed += 1
    if unreviewed:
        note(f"{unreviewed:,} pairs have no review, and are not used: the accepted ones teach.")
    if not examples:
        raise LexrelError("Every example is rejected. Accept at least one.")
    if len(examples) > 1 and (loose := examples.pop("", None)):
        note(f"Not used, since they name no relation and other rows do: {_listed(loose)}.")
    if same := [pair for pairs in examples.values() for pair in pairs if _is_one_word(pair, pool)]:
        note(f"Not used, since head and tail have the same vector: {_listed(same)}.")

    lessons, lost = [], []
    for name, pairs in examples.items():
        against = [pair for pair, target in counter if target == name or target not in examples]
        usable = [pair for pair in _usable(pairs, pool) if pair not in against]
        if usable:
            numbers = (_numbers(group, pool) for group in (usable, _usable(against, pool)))
            lessons.append(Lesson(name or label(usable), usable, *numbers))
        else:
            lost.append(name)
    vectors = pool.vectors
    if not lessons:
        unknown = vectors.with_near_spellings(w for w, number in pool.number.items() if number < 0)
        cause = f"{vectors.name} lacks {unknown}" if unknown else "none is a pair of two words"
        raise LexrelError(f"No example can be used: {cause}. Give other examples or vectors.")
    vectors.note_lookup(pool.named, pool.found, "are not used")
    if lost:
        note(f"No example can be used, so these relations are left out: {listed(lost)}.")
    return lessons


def as_reviewed(lessons: list[Lesson], pool: Pool) -> PairTable:
    """A table from which `lessons_from` would learn the same."""
    rows = [
        (pool.words[head], pool.words[tail], lesson.name, review)
        for lesson in lessons
        for pairs, review in ((lesson.examples, "accepted"), (lesson.counter, "rejected"))
        for head, tail in pairs.tolist()
    ]
    names = ("head", "tail", "relation", "review")
    return PairTable({name: [row[index] for row in rows] for index, name in enumerate(names)})


def _is_one_word(pair: Pair, pool: Pool) -> bool:
    return pool.number[pair[0]] == pool.number[pair[1]] >= 0


def _usable(pairs: Iterable[Pair], pool: Pool) -> list[Pair]:
    known = (pair for pair in pairs if min(pool.number[word] for word in pair) >= 0)
    return [pair for pair in known if not _is_one_word(pair, pool)]


def _numbers(pairs: list[Pair], pool: Pool) -> Ints:
    return np.array([[pool.number[word] for word in pair] for pair in pairs], int).reshape(-1, 2)


def _listed(pairs: Iterable[Pair]) -> str:
    return listed(map(":".join, pairs))
