"""Makes a classifier of pairs from a learner on numbers."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from lexrel.arrays import Floats, Ints, row_dots, unit
from lexrel.classifiers.protocol import Arrays, Pairs, Task, Trained
from lexrel.parallel import blocks
from lexrel.vectors.vectors import Vectors


@dataclass(frozen=True)
class OnCosines:
    fit: Callable[[Floats, Ints, int], Arrays]
    predict: Callable[[Arrays, Floats], Floats]

    def train(self, task: Task, sources: list[Vectors]) -> Trained:
        """As in Weka, a missing cosine becomes the mean of the training pairs."""
        features = cosines(task.pairs, sources)
        means = np.nansum(features, axis=0) / np.maximum((~np.isnan(features)).sum(axis=0), 1)
        filled = np.where(np.isnan(features), means, features)
        return Trained({**self.fit(filled, task.labels, task.label_count), "filling": means})

    def predictor(self, arrays: Arrays, sources: list[Vectors]) -> Callable[[Pairs], Floats]:
        def predict(pairs: Pairs) -> Floats:
            features = cosines(pairs, sources)
            return self.predict(arrays, np.where(np.isnan(features), arrays["filling"], features))

        return predict


def cosines(pairs: Pairs, sources: list[Vectors]) -> Floats:
    """pairs × sources, with NaN where a source lacks a word."""
    features = np.empty((len(pairs), len(sources)))
    for column, source in enumerate(sources):
        found = source.lookup(pairs.words)
        rows = np.where(found.known[:, None], unit(found.matrix), np.nan)
        for part in blocks(len(pairs), 4096):
            features[part, column] = row_dots(*rows[pairs.numbers[part].T])
    return features
