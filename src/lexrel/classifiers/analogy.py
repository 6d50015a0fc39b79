"""The word-analogy baseline of Attia et al. §4.1.

A head's candidates are the tails that it has among the pairs to be classified. Each training pair
votes for the candidate nearest to the head plus its own offset. A candidate's score for a label is
its share of the votes of that label's pairs.
"""

from collections.abc import Callable

import numpy as np

from lexrel.arrays import Floats, unit
from lexrel.classifiers.protocol import Arrays, Pairs, Task, Trained, joined_rows
from lexrel.progress import note
from lexrel.vectors.vectors import Vectors


def train(task: Task, sources: list[Vectors]) -> Trained:
    counts = np.bincount(task.labels, minlength=task.label_count)
    # A candidate with no vote is unrelated, or else has the commonest label.
    prior = counts / counts.sum() + (np.arange(len(counts)) == task.unrelated)
    rows = joined_rows(task.pairs.words, sources)
    return Trained(
        {"rows": rows, "pairs": task.pairs.numbers, "labels": task.labels, "prior": prior}
    )


def predictor(arrays: Arrays, sources: list[Vectors]) -> Callable[[Pairs], Floats]:
    own = np.eye(len(arrays["prior"]))[arrays["labels"]]
    ballots = own / np.maximum(own.sum(axis=0), 1)

    def predict(pairs: Pairs) -> Floats:
        rows = joined_rows(pairs.words, sources)
        distinct, back = np.unique(pairs.numbers, axis=0, return_inverse=True)
        votes = np.zeros((len(distinct), own.shape[1]))
        heads, starts, counts = np.unique(distinct[:, 0], return_index=True, return_counts=True)
        if alone := np.count_nonzero(counts == 1):
            note(f"{alone:,} heads have one candidate, so analogy has no choice to make for them.")
        for head, start, count in zip(heads, starts, counts, strict=True):
            candidates = unit(rows[distinct[start : start + count, 1]])
            products = arrays["rows"] @ candidates.T
            examples_heads, examples_tails = products[arrays["pairs"].T]
            nearest = (examples_tails - examples_heads + candidates @ rows[head]).argmax(axis=1)
            np.add.at(votes, start + nearest, ballots)
        votes += 1e-6 * arrays["prior"]
        shares: Floats = (votes / votes.sum(axis=1, keepdims=True))[back]
        return shares

    return predict
