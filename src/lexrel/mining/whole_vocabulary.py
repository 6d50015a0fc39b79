"""Discovery in a large vocabulary, whose many rare words would drown out the frequent ones."""

from dataclasses import dataclass

import numpy as np

from lexrel.arrays import Floats, Ints, best_first
from lexrel.mining.discovery import LEADING, Found, discover_relations, filled, shared_out
from lexrel.mining.small_corpus import discover_in_weak, trained_words
from lexrel.mining.space import space_of
from lexrel.offsets.modes import disjoint
from lexrel.vectors.vectors import DEFAULT_WORDS, Vectors

LARGE = 2 * DEFAULT_WORDS


@dataclass(frozen=True)
class Discovered:
    strength: float
    heads: Ints
    tails: Ints
    scores: Floats


def discover_in(vectors: Vectors, seed: int) -> list[Discovered]:
    """In a large vocabulary, the leading words' relations come first and take in the other words.

    Relations that only show among all words follow those.
    """
    if (trained := trained_words(vectors.table)) is not None:
        return [_as_it_is(relation) for relation in discover_in_weak(vectors, trained, seed)]
    space = space_of(vectors)
    found = discover_relations(space, seed)
    if len(vectors) <= LARGE:
        return [_as_it_is(relation) for relation in found]
    core = discover_relations(space_of(vectors.leading(DEFAULT_WORDS)), seed)
    wide = shared_out(filled(space, [(relation.heads, relation.tails) for relation in core]))
    known = np.concatenate([np.zeros(0, np.int64), *(relation.keys for relation in core + wide)])
    new = (relation for relation in found if np.isin(relation.keys[:LEADING], known).mean() < 0.5)
    widened = (_widened(*both, len(vectors)) for both in zip(core, wide, strict=True))
    return [*widened, *map(_as_it_is, new)]


def _as_it_is(relation: Found) -> Discovered:
    return Discovered(relation.strength, relation.heads, relation.tails, relation.scores)


def _widened(core: Found, wide: Found, word_count: int) -> Discovered:
    """A rare word's vector is less sure, so its pair scores below the relation's leading pairs."""
    rare = np.maximum(wide.heads, wide.tails) >= DEFAULT_WORDS
    ceiling = core.scores[:LEADING][-1]
    scores = np.append(core.scores, 0.5 + (wide.scores[rare] - 0.5) * 2 * (ceiling - 0.5))
    heads, tails = np.append(core.heads, wide.heads[rare]), np.append(core.tails, wide.tails[rare])
    kept = np.union1d(np.arange(len(core)), disjoint(heads, tails, word_count))
    kept = kept[best_first(scores[kept])]
    return Discovered(core.strength, heads[kept], tails[kept], scores[kept])
