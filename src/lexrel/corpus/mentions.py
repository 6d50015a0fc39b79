"""Finds words and phrases among tokens, in time that does not grow with how many are sought."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexrel.arrays import Ints, positions_in
from lexrel.corpus.tokens import Tokens, folded, tokenise


@dataclass(frozen=True)
class Mentions:
    """In order of position."""

    terms: Ints
    sentences: Ints
    starts: Ints
    stops: Ints


@dataclass(frozen=True)
class Terms:
    """What is sought, as a trie over tokens. `North_Korea` also matches `North Korea`."""

    count: int
    keep_case: bool
    tokens: pa.Array
    """Token i leads from the root to state i."""
    steps: Ints
    """Sorted values of state · len(tokens) + token, and `targets` where each leads."""
    targets: Ints
    ends: Ints
    """For each state the term that ends there, or -1."""

    def find(self, text: Tokens) -> Mentions:
        known = pc.index_in(folded(text.vocabulary, self.keep_case), self.tokens)
        numbers = known.fill_null(-1).to_numpy()[text.numbers]
        starts = np.flatnonzero(numbers >= 0)
        sentences, states = text.sentence_of(starts), numbers[starts].astype(np.int64)
        stops, found = starts + 1, []
        while True:
            done = self.ends[states] >= 0
            found.append((self.ends[states[done]], sentences[done], starts[done], stops[done]))
            going = np.flatnonzero(stops < text.bounds[sentences + 1])
            going = going[numbers[stops[going]] >= 0]
            step = positions_in(
                self.steps, states[going] * len(self.tokens) + numbers[stops[going]]
            )
            going, states = going[step >= 0], self.targets[step[step >= 0]]
            sentences, starts, stops = sentences[going], starts[going], stops[going] + 1
            if not len(going):
                break
        columns = [np.concatenate(column) for column in zip(*found, strict=True)]
        order = np.argsort(columns[2], kind="stable")
        return Mentions(*(column[order] for column in columns))


def terms_for(words: Sequence[str], keep_case: bool) -> tuple[Terms, Ints]:
    """The terms, and each word's. Words that match the same text share one."""
    spaced = (" ".join(word.replace("_", " ").split()) or word.strip() for word in words)
    forms = folded(pa.array(spaced, pa.string()), keep_case).dictionary_encode()
    count = len(forms.dictionary)
    literal = folded(pa.array([word.strip() for word in words], pa.string()), keep_case)
    joined = pc.replace_substring(forms.dictionary, " ", "_")
    spellings = tokenise(pa.concat_arrays([forms.dictionary, joined, literal]))
    term_of = forms.indices.to_numpy().astype(np.int64)
    owners = [*range(count), *range(count), *term_of.tolist()]

    width, numbers = len(spellings.vocabulary), spellings.numbers.tolist()
    ends, steps = [-1] * width, dict[int, int]()
    for term, start, stop in zip(owners, spellings.bounds, spellings.bounds[1:], strict=False):
        if start < stop:
            state = numbers[start]
            for token in numbers[start + 1 : stop]:
                state = steps.setdefault(state * width + token, len(ends))
                ends += [-1] * (state == len(ends))
            ends[state] = term
    keys, targets = np.array(sorted(steps.items()), np.int64).reshape(-1, 2).T.copy()
    return Terms(
        count, keep_case, spellings.vocabulary, keys, targets, np.array(ends, int)
    ), term_of


def character_spans(sentence: str, tokens: list[str]) -> list[tuple[int, int]]:
    """Where each of a sentence's tokens is in it."""
    spans, place = [], 0
    for token in tokens:
        start = max(sentence.find(token, place), place)
        spans.append((start, place := start + len(token)))
    return spans


def words_between(sentences: pa.Array, pairs: Ints, terms: Terms) -> pa.Array:
    """For each sentence, the tokens between the nearest mentions of its pair of terms."""
    between = []
    for start in range(0, len(sentences), 10_000):
        tokens = tokenise(sentences[start : start + 10_000])
        found = terms.find(tokens)
        bounds = np.searchsorted(found.sentences, np.arange(len(tokens) + 1))
        for row, (first, last) in enumerate(pairwise(bounds)):
            own = first + np.flatnonzero(np.isin(found.terms[first:last], pairs[start + row]))
            turns = np.flatnonzero(np.diff(found.terms[own]))
            opens, closes = found.stops[own[turns]], found.starts[own[turns + 1]]
            best = np.argmin(closes - opens)
            middle = tokens.vocabulary.take(tokens.numbers[opens[best] : closes[best]])
            between.append(" ".join(middle.to_pylist()))
    return pa.array(between, pa.string())
