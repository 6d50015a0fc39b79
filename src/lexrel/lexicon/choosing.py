"""From probabilities to one relation for each pair of words, whichever comes first."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from lexrel.arrays import Floats, Ints
from lexrel.classifiers.protocol import Pairs
from lexrel.pairs.links import REVERSES, kind_of

_WEIGHTS = {"synonym": 1.5, "sibling": 0.4}
"""WordNet files many near synonyms as siblings, and that label says least."""
_ANTONYM_ODDS = 10
"""A synonym must be this many times likelier than an antonym: that mistake is the worst."""


@dataclass(frozen=True)
class Reading:
    label: str
    """What the second word is to the first, or with `turned` the first to the second."""
    turned: bool = False


@dataclass(frozen=True)
class Judge:
    labels: list[str]
    predict: Callable[[Pairs], Floats]

    def __call__(self, pairs: Pairs) -> dict[Reading, Floats]:
        """Each reading's probability, from both orders where a label's reverse is known."""
        both = Pairs(pairs.words, np.vstack([pairs.numbers, pairs.numbers[:, ::-1]]))[:]
        forward, backward = np.split(self.predict(both), 2)
        kinds = [kind_of(label) for label in self.labels]
        found: dict[Reading, Floats] = {}
        for number, kind in enumerate(kinds):
            if REVERSES.get(kind) in kinds:
                mean = (forward[:, number] + backward[:, kinds.index(REVERSES[kind])]) / 2
                found[Reading(kind)] = mean
            elif kind in REVERSES:
                found[Reading(kind)] = forward[:, number]
                found[Reading(REVERSES[kind])] = backward[:, number]
            else:
                found[Reading(kind)] = forward[:, number]
                found[Reading(kind, turned=True)] = backward[:, number]
        found.pop(Reading("unrelated"), None)
        return found


def promise(shares: dict[Reading, Floats]) -> Floats:
    """How much a second opinion is worth. Spelling settles inflections. Siblings matter less."""
    weights = {"inflection": 0, "sibling": 0.3}
    best: Floats = np.max([weights.get(r.label, 1) * share for r, share in shares.items()], axis=0)
    return best


def blended(
    first: dict[Reading, Floats], second: dict[Reading, Floats], rows: Ints
) -> dict[Reading, Floats]:
    """The mean of two judges' log odds for `rows`, where both have the reading."""
    shares = {reading: share.copy() for reading, share in first.items()}
    for reading in first.keys() & second.keys():
        both = np.clip([first[reading][rows], second[reading]], 1e-6, 1 - 1e-6)
        shares[reading][rows] = 1 / (1 + np.sqrt(np.prod(1 / both - 1, axis=0)))
    return shares


def best_readings(shares: dict[Reading, Floats]) -> tuple[Ints, Floats]:
    """For each pair the number of its likeliest reading, and that one's probability."""
    table, readings = np.array(list(shares.values())), list(shares)
    best = (table * [[_WEIGHTS.get(reading.label, 1)] for reading in readings]).argmax(axis=0)
    scores = table[best, np.arange(len(best))]
    if (synonym := Reading("synonym")) in shares and (antonym := Reading("antonym")) in shares:
        doubtful = shares[synonym] < _ANTONYM_ODDS * shares[antonym]
        scores[doubtful & (best == readings.index(synonym))] = 0
    return best, scores
