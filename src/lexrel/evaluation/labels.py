"""Scores of predicted labels."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from lexrel.arrays import Floats, Ints


@dataclass(frozen=True)
class LabelScores:
    labels: list[str]
    confusion: Ints
    """true × predicted, with a last column for the pairs that got no answer."""
    precision: Floats
    recall: Floats
    f1: Floats

    @property
    def support(self) -> Ints:
        counts: Ints = self.confusion.sum(axis=1)
        return counts

    def weights(self, ignore: Collection[str] = ()) -> Ints:
        return self.support * [label not in ignore for label in self.labels]

    def weighted(self, ignore: Collection[str] = ()) -> tuple[float, float, float]:
        """Means by support. An ignored label has no weight, but its pairs can still be errors."""
        weights = self.weights(ignore) / max(self.weights(ignore).sum(), 1)
        return (
            float(weights @ self.precision),
            float(weights @ self.recall),
            float(weights @ self.f1),
        )


def score_labels(gold: Sequence[str], predicted: Sequence[str]) -> LabelScores:
    labels = sorted({*gold, *predicted} - {""})
    number = {label: index for index, label in enumerate([*labels, ""])}
    confusion = np.zeros((len(labels), len(number)), np.int64)
    np.add.at(confusion, ([number[label] for label in gold], [number[p] for p in predicted]), 1)
    right, true, given = confusion.diagonal(), confusion.sum(axis=1), confusion.sum(axis=0)[:-1]
    precision, recall = right / np.maximum(given, 1), right / np.maximum(true, 1)
    return LabelScores(
        labels, confusion, precision, recall, 2 * right / np.maximum(true + given, 1)
    )


def numbered_f1(gold: Ints, predicted: Ints, ignore: int | None = None) -> float:
    """The weighted mean F1 of numbered labels."""
    names = (np.asarray(labels).astype(str).tolist() for labels in (gold, predicted))
    return score_labels(*names).weighted([str(ignore)])[2]
