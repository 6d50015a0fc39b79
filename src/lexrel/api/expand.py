"""`lexrel.expand`"""

import os
from collections.abc import Iterable, Sequence
from itertools import compress
from typing import Any, Protocol

import numpy as np
import pyarrow as pa

from lexrel.api.lessons import Lesson, as_reviewed, lessons_from
from lexrel.api.result import Metrics, Result
from lexrel.api.sources import Sources
from lexrel.arrays import Floats, Ints
from lexrel.errors import LexrelError, check_choice, check_count, listed
from lexrel.mining.expansion import Expansion
from lexrel.mining.offset_method import OffsetRelation, search_cones
from lexrel.mining.pool import Pool
from lexrel.pairs.reading import read_pairs
from lexrel.pairs.table import PairTable
from lexrel.parallel import in_parallel
from lexrel.progress import bar, note
from lexrel.report.ends import word_ends
from lexrel.report.scene import Origin
from lexrel.vectors.vectors import Words, words_in

METHODS = ("auto", "offset", "hypercone")
CONE = 2000
MAX_TOP = 1_000_000


class Learned(Protocol):
    """A relation as a method has learned it. Words are numbers of the pool."""

    def best(self, top: int) -> tuple[Ints, Ints, Floats]: ...

    def tails_for(self, head: int, top: int) -> tuple[Ints, Floats]: ...

    def rate(self, heads: Ints, tails: Ints) -> Floats: ...


def expand(
    pairs: Any,
    vectors: Any = None,
    *,
    top: int | None = None,
    method: str = "auto",
    counter_examples: Any = (),
    heads: Iterable[str] | os.PathLike[str] | None = None,
    score: Any = None,
    corpus: Any = None,
    evidence: int = 0,
    words: Words = None,
) -> Result:
    """Find the `top` (50) other pairs that are related like `pairs`, for each relation among them.

    With `heads`, rank the `top` (10) tails for each of those words instead. With `score`, rate
    those pairs instead: one row for each, in their order, under the relation that it fits best.
    `corpus` and `evidence` are as in `discover`.
    """
    check_choice("method", method, METHODS)
    if top is None:
        top = CONE if method == "hypercone" else 50 if heads is None else 10
    check_count("top", top, most=MAX_TOP)
    if heads is not None and score is not None:
        raise LexrelError("Give either heads or pairs to score, not both.")
    is_search = heads is None and score is None
    if method == "hypercone" and not is_search:
        raise LexrelError("The method hypercone only searches. Use auto or offset for this.")
    given, refused = read_pairs(pairs), read_pairs(counter_examples)
    if not len(given):
        raise LexrelError("There is no example to expand. Give at least one, such as king:queen.")
    rated = read_pairs(() if score is None else score)
    asked, head_files = words_in(heads)
    sources = Sources(vectors, words, corpus, evidence)
    source = sources.vectors
    named = (word for table in (given, refused, rated) for pair in table.pairs for word in pair)
    pool = Pool(source, [*named, *asked])
    lessons = lessons_from(given, refused, pool)
    metrics: list[Metrics] = []
    if method == "hypercone":
        relations, metrics = _hypercones(pool, lessons)
    elif method == "offset":
        relations = _directions(pool, lessons, top if is_search else None)
    else:
        relations = _expansions(pool, lessons, top)

    if score is not None:
        columns = _rated(pool, lessons, relations, rated)
    elif heads is not None:
        columns = _answers(pool, lessons, relations, asked, top)
    else:
        columns = _best(pool, lessons, relations, top)
    inputs = given.inputs + refused.inputs + rated.inputs + head_files + source.inputs
    origin = Origin("expand", word_ends([source]), as_reviewed(lessons, pool))
    result = Result(columns, inputs, metrics, origin).marking(pool.composed_words)
    return sources.with_evidence(result)


def _expansions(pool: Pool, lessons: list[Lesson], top: int) -> Sequence[Learned]:
    pool.prepare()
    relations = []
    with bar("Expanding", len(lessons)) as progress:
        learned = in_parallel(lambda one: Expansion(pool, one.examples, one.counter, top), lessons)
        for lesson, relation in zip(lessons, learned, strict=True):
            if odd := listed(map(":".join, compress(lesson.pairs, relation.odd))):
                note(f"Given little weight, as unlike the rest of {lesson.name}: {odd}.")
            relations.append(relation)
            progress.update()
    return relations


def _directions(pool: Pool, lessons: list[Lesson], top: int | None) -> Sequence[Learned]:
    relations = [OffsetRelation(pool, lesson.examples, lesson.counter) for lesson in lessons]
    if top:
        given = max(len(lesson.examples) + len(lesson.counter) for lesson in lessons)
        search_cones(pool, relations, top + given, named=np.zeros(0, int))
    return relations


def _hypercones(pool: Pool, lessons: list[Lesson]) -> tuple[Sequence[Learned], list[Metrics]]:
    """As in the paper, the examples' words join the vocabulary."""
    relations = [OffsetRelation(pool, lesson.examples, lesson.counter) for lesson in lessons]
    search_cones(pool, relations, CONE, np.vstack([lesson.examples for lesson in lessons]).ravel())
    metrics: list[Metrics] = []
    with bar("Clustering hypercones", len(lessons)) as progress:
        clusters = in_parallel(OffsetRelation.narrow_to_cluster, relations)
        for lesson, about in zip(lessons, clusters, strict=True):
            metrics.append({"relation": lesson.name, **about})
            progress.update()
    return relations, metrics


def _best(
    pool: Pool, lessons: list[Lesson], relations: Sequence[Learned], top: int
) -> dict[str, Any]:
    heads, tails, scores = zip(*(relation.best(top) for relation in relations), strict=True)
    names = [lesson.name for lesson, found in zip(lessons, scores, strict=True) for _ in found]
    return {
        "head": [pool.words[word] for word in np.concatenate(heads).tolist()],
        "tail": [pool.words[word] for word in np.concatenate(tails).tolist()],
        "relation": names,
        "score": np.concatenate(scores),
    }


def _answers(
    pool: Pool, lessons: list[Lesson], relations: Sequence[Learned], heads: list[str], top: int
) -> dict[str, Any]:
    known = [head for head in dict.fromkeys(heads) if pool.number[head] >= 0]
    if not known:
        raise LexrelError(
            f"{pool.vectors.name} has none of the heads. Give other words or vectors."
        )
    rows = []
    with bar("Ranking tails", len(lessons) * len(known)) as progress:
        for lesson, relation in zip(lessons, relations, strict=True):
            for head in known:
                ranked = zip(*relation.tails_for(pool.number[head], top), strict=True)
                rows += [(head, pool.words[tail], lesson.name, float(s)) for tail, s in ranked]
                progress.update()
    return {
        name: [row[i] for row in rows]
        for i, name in enumerate(("head", "tail", "relation", "score"))
    }


def _rated(
    pool: Pool, lessons: list[Lesson], relations: Sequence[Learned], table: PairTable
) -> dict[str, Any]:
    heads, tails = (
        np.array([pool.number[w] for w in table[side]], int) for side in ("head", "tail")
    )
    known = (heads >= 0) & (tails >= 0)
    scores = np.zeros((len(relations), len(table)))
    for row, relation in zip(scores, relations, strict=True):
        row[known] = relation.rate(heads[known], tails[known])
    names = np.array([lesson.name for lesson in lessons], object)[scores.argmax(axis=0)]
    best = pa.array(scores.max(axis=0), mask=~known)
    return table.answered({"relation": np.where(known, names, ""), "score": best})
