"""One pass that finds which terms share a sentence, how often, and in which sentences."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from lexrel.arrays import Ints, positions_in, ranks_within, runs
from lexrel.corpus.corpus import SHARD_SHIFT, Text
from lexrel.corpus.mentions import Terms
from lexrel.corpus.merging import merged
from lexrel.corpus.shards import tokens_of

EVERY = 2**62
"""A limit on sentences that is never reached."""
_COUPLES_AT_ONCE = 4_000_000
_MOST_SENT = 500_000
"""A longer list of pairs is not sent to the workers. What they find is filtered instead."""
_SIEVE = 4_194_301


@dataclass(frozen=True)
class Shared:
    """Pairs of terms that share a sentence, as `couple_keys`."""

    keys: Ints
    """In order, each once."""
    counts: Ints
    hit_keys: Ints
    """With `hit_sentences`: the sentences that were kept, in order of key."""
    hit_sentences: Ints

    def count_of(self, keys: Ints) -> Ints:
        counts: Ints = np.append(self.counts, 0)[positions_in(self.keys, keys)]
        return counts

    def sentences_of(self, keys: Ints) -> tuple[Ints, Ints]:
        """How many sentences were kept for each key, and those, one key after another."""
        starts = np.searchsorted(self.hit_keys, keys)
        sizes = np.searchsorted(self.hit_keys, keys, "right") - starts
        return sizes, self.hit_sentences[runs(starts, sizes)]

    def only(self, wanted: Ints) -> "Shared":
        kept, hits = (positions_in(wanted, keys) >= 0 for keys in (self.keys, self.hit_keys))
        return Shared(
            self.keys[kept], self.counts[kept], self.hit_keys[hits], self.hit_sentences[hits]
        )


def couple_keys(first: Ints, second: Ints, term_count: int) -> Ints:
    """One number for two terms, whichever comes first."""
    keys: Ints = np.minimum(first, second) * term_count + np.maximum(first, second)
    return keys


def scan(text: Text, terms: Terms, pairs: Ints | None, limit: int, seed: int) -> Shared:
    """Find `pairs`, which are keys, or with None any two terms. Keep `limit` sentences of each.

    All pairs rank the sentences in one seeded order, so they keep the same ones where they can, and
    the result does not depend on how the work is divided.
    """
    wanted = None if pairs is None else np.sort(pairs)
    sent = wanted if wanted is not None and len(wanted) <= _MOST_SENT else None
    parts = text.map("Scanning", _scan_shard, terms, sent, limit, seed)
    if wanted is not None and sent is None:
        parts = (part.only(wanted) for part in parts)
    return _merged(parts, limit, seed)


def _scan_shard(
    shard: bytes, number: int, terms: Terms, wanted: Ints | None, limit: int, seed: int
) -> Shared:
    found = terms.find(tokens_of(shard))
    present = np.sort(found.sentences * terms.count + found.terms)
    sentences, held = np.divmod(present[np.diff(present, prepend=-1) > 0], terms.count)
    sieve = np.zeros(_SIEVE, bool)
    sieve[[] if wanted is None else wanted % _SIEVE] = True

    def parts() -> Iterator[Shared]:
        later = np.searchsorted(sentences, sentences, "right") - np.arange(len(held)) - 1
        for first, second in couples(np.arange(len(held)) + 1, later):
            keys = held[first] * terms.count + held[second]
            if wanted is not None:
                kept = np.flatnonzero(sieve[keys % _SIEVE])
                kept = kept[positions_in(wanted, keys[kept]) >= 0]
                keys, first = keys[kept], first[kept]
            hits = slice(None if limit else 0)
            homes = sentences[first[hits]] + (number << SHARD_SHIFT)
            distinct, counts = np.unique(keys, return_counts=True)
            yield Shared(distinct, counts, keys[hits], homes)

    return _merged(parts(), limit, seed)


def couples(starts: Ints, counts: Ints) -> Iterator[tuple[Ints, Ints]]:
    """Item i with each of the `counts[i]` items from `starts[i]`, a few million at a time."""
    cuts = np.flatnonzero(np.diff(np.cumsum(counts) // _COUPLES_AT_ONCE)) + 1
    for part in np.split(np.arange(len(counts)), cuts):
        yield np.repeat(part, counts[part]), runs(starts[part], counts[part])


def summed(keys: Ints, *values: np.ndarray) -> tuple[np.ndarray, ...]:
    """The distinct keys in order, and for each array of values their sums."""
    order = np.argsort(keys, kind="stable")
    starts = np.flatnonzero(np.diff(keys[order], prepend=-1))
    return keys[order[starts]], *(np.add.reduceat(column[order], starts) for column in values)


def _merged(parts: Iterable[Shared], limit: int, seed: int) -> Shared:
    join = partial(_joined, limit=limit, seed=seed)
    return merged(parts, join, lambda part: len(part.keys) + len(part.hit_keys))


def _joined(parts: list[Shared], limit: int, seed: int) -> Shared:
    keys, counts, hit_keys, sentences = (
        np.concatenate(column) for column in zip(*(vars(p).values() for p in parts), strict=True)
    )
    order = np.lexsort((_scrambled(sentences, seed), hit_keys))
    order = order[ranks_within(hit_keys, order)[order] < limit]
    keys, counts = summed(keys, counts)
    return Shared(keys, counts, hit_keys[order], sentences[order])


def _scrambled(numbers: Ints, seed: int) -> Ints:
    """The mixing step of SplitMix64."""
    mixed = numbers.astype(np.uint64) + np.uint64((seed + 1) * 0x9E3779B97F4A7C15 % 2**64)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
        mixed = (mixed ^ (mixed >> np.uint64(shift))) * np.uint64(factor)
    return mixed
