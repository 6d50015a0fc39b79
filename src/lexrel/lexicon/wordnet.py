"""Labels pairs of words from Princeton's WordNet, which NLTK reads."""

import io
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import nltk
import numpy as np
from nltk.corpus.reader import wordnet

from lexrel.arrays import Bools, Ints
from lexrel.errors import LexrelError
from lexrel.pairs.links import REVERSES
from lexrel.progress import bar

_FORMS = {"n": ("s",), "v": ("ing", "s", "ed"), "a": ("st", "er"), "r": ("st", "er")}
"""The endings of inflected forms. The last also stands for irregular ones."""
_ANCESTOR_STEPS = 3
Sense = tuple[str, str]
"""A synset's name, and the word's inflection."""


class _Reader(wordnet.WordNetCorpusReader):  # type: ignore[misc]
    """For a bare database folder. Debian's has no lexnames, and those are not needed."""

    def open(self, file: str) -> Any:
        if file == "lexnames":
            return io.StringIO("".join(f"{number} {number} 0\n" for number in range(100)))
        return super().open(file)

    def map_wn(self, version: str = "wordnet") -> None:
        """NLTK would open its own copy, to map other languages."""


@dataclass
class Entry:
    """What WordNet says of a word. `cars` has the senses of `car`, marked as plural."""

    lemmas: set[str] = field(default_factory=set)
    senses: set[Sense] = field(default_factory=set)
    opposites: set[Sense] = field(default_factory=set)
    ancestors: set[Sense] = field(default_factory=set)
    parents: set[Sense] = field(default_factory=set)
    parts: set[Sense] = field(default_factory=set)


class Lexicon:
    """The entries of some words. Pairs are n × 2 numbers of those."""

    def __init__(self, folder: Path, words: list[str]) -> None:
        self.entries: list[Entry] = []
        with _opened(folder) as reader, bar("Reading WordNet", len(words), "words") as progress:
            links = cache(lambda *place: _links(reader.synset_from_pos_and_offset(*place)))
            for word in words:
                self.entries.append(_entry(reader, links, word))
                progress.update()
        self.known = np.array([bool(entry.lemmas) for entry in self.entries])

    def labels(self, pairs: Ints) -> Ints:
        """What each tail is to its head, as a place in REVERSES."""
        numbers = {label: number for number, label in enumerate(REVERSES)}
        found = (_relation(self.entries[a], self.entries[b]) for a, b in pairs.tolist())
        return np.array([numbers[label] for label in found], np.int64)

    def linked_pairs(self, usable: Bools, most: int, random: np.random.Generator) -> Ints:
        """Up to `most` hypernyms and `most` parts, however far apart their vectors are.

        Not antonyms: distant ones teach a classifier that close ones are synonyms.
        """
        words, holders = np.flatnonzero(usable).tolist(), defaultdict(list)
        for word in words:
            for sense in self.entries[word].senses:
                holders[sense].append(word)
        found = []
        for kind in ("ancestors", "parts"):
            senses = (
                (word, sense) for word in words for sense in getattr(self.entries[word], kind)
            )
            pairs = {(word, other) for word, sense in senses for other in holders.get(sense, ())}
            found.append(
                random.permutation(np.array(sorted(pairs), np.int64).reshape(-1, 2))[:most]
            )
        return np.vstack(found)


@contextmanager
def _opened(folder: Path) -> Iterator[Any]:
    nltk.data.path.append(str(folder))  # NLTK reads only from the folders that are named there
    try:
        with warnings.catch_warnings(action="ignore"):
            yield _Reader(str(folder), None)
    except (OSError, ValueError, LookupError, wordnet.WordNetError) as error:
        raise LexrelError(f"{folder} is not a whole WordNet database: {error}.") from error
    finally:
        nltk.data.path.remove(str(folder))


def _entry(reader: Any, links: Callable[..., dict[str, list[str]]], word: str) -> Entry:
    entry, word = Entry(), word.lower().replace(" ", "_")
    for pos, endings in _FORMS.items():
        for lemma in reader._morphy(word, pos):
            form = "" if lemma == word else next(filter(word.endswith, endings), endings[-1])
            entry.lemmas.add(lemma)
            for offset in reader._lemma_pos_offset_map[lemma][pos]:
                for name, synsets in links(pos, offset).items():
                    getattr(entry, name).update((synset, form) for synset in synsets)
    return entry


def _links(synset: Any) -> dict[str, list[str]]:
    """An adjective's satellites count as its siblings, and share its antonyms."""
    centres = synset.similar_tos() if synset.pos() == "s" else [synset]
    opposites = [
        antonym.synset()
        for one in {synset, *centres}
        for x in one.lemmas()
        for antonym in x.antonyms()
    ]
    parents = level = synset.hypernyms() + synset.instance_hypernyms()
    ancestors = list(parents)
    for _ in range(_ANCESTOR_STEPS - 1):
        ancestors += (level := [above for one in level for above in one.hypernyms()])
    found = {
        "senses": [synset],
        "opposites": opposites
        + [x for one in opposites if one.pos() == "a" for x in one.similar_tos()],
        "ancestors": ancestors,
        "parents": centres if synset.pos() in "as" else parents,
        "parts": synset.part_meronyms() + synset.member_meronyms() + synset.substance_meronyms(),
    }
    return {name: [one.name() for one in synsets] for name, synsets in found.items()}


def _relation(head: Entry, tail: Entry) -> str:
    for label, own, other in (
        ("inflection", head.lemmas, tail.lemmas),
        ("synonym", head.senses, tail.senses),
        ("antonym", head.opposites, tail.senses),
        ("antonym", head.senses, tail.opposites),
        ("hypernym", head.ancestors, tail.senses),
        ("hyponym", head.senses, tail.ancestors),
        ("part", head.parts, tail.senses),
        ("whole", head.senses, tail.parts),
        ("sibling", head.parents, tail.parents),
    ):
        if not own.isdisjoint(other):
            return label
    return "unrelated"
