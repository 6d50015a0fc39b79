"""What a classifier is given, and what it must do."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from lexrel.arrays import Bools, Floats, Ints, unit
from lexrel.vectors.vectors import Vectors

Arrays = dict[str, NDArray[Any]]


@dataclass(frozen=True)
class Pairs:
    words: list[str]
    numbers: Ints
    """n × 2: each pair's head and tail, as positions in `words`."""

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, rows: Ints | Bools | slice) -> "Pairs":
        """These rows, with only the words that they use."""
        used, numbers = np.unique(self.numbers[rows], return_inverse=True)
        return Pairs([self.words[word] for word in used.tolist()], numbers.reshape(-1, 2))


@dataclass(frozen=True)
class Task:
    """Labelled pairs. Labels are numbers from 0, and every word is known to some embedding."""

    pairs: Pairs
    labels: Ints
    label_count: int
    unrelated: int | None = None
    reverses: dict[int, int] = field(default_factory=dict)
    """For some labels, the label that the reversed pair has."""
    dev: "Task | None" = None
    seed: int = 0

    def __len__(self) -> int:
        return len(self.labels)

    def __getitem__(self, rows: Ints | Bools) -> "Task":
        return replace(self, pairs=self.pairs[rows], labels=self.labels[rows])


@dataclass(frozen=True)
class Trained:
    arrays: Arrays
    """All that the classifier learned. This is what is saved."""
    held_out: tuple[Ints, Ints] | None = None
    """If training held rows of the task out: those rows, and the labels that they were given."""
    tuned: "Classifier | None" = None
    """If training searched for settings: the classifier with those that it chose."""


class Classifier(Protocol):
    """A module or an object."""

    def train(self, task: Task, sources: list[Vectors]) -> Trained: ...

    def predictor(self, arrays: Arrays, sources: list[Vectors]) -> Callable[[Pairs], Floats]:
        """A function from pairs to the probability of each label."""


def choose(probabilities: Floats, arrays: Arrays) -> Ints:
    """The likeliest label, unless the classifier learned `label_weights` to choose by."""
    chosen: Ints = (probabilities * arrays.get("label_weights", 1)).argmax(axis=1)
    return chosen


def softmax(scores: Floats) -> Floats:
    powers = np.exp(scores - scores.max(axis=-1, keepdims=True))
    shares: Floats = powers / powers.sum(axis=-1, keepdims=True)
    return shares


def joined_rows(words: list[str], sources: list[Vectors]) -> Floats:
    """Each word's unit vectors side by side, with zeros where a source lacks it."""
    return np.hstack([unit(source.lookup(words).matrix) for source in sources])
