"""Pairs whose rows are fetched a batch at a time, for the k-means that `AllOffsets` serves."""

from collections.abc import Callable

import numpy as np

from lexrel.arrays import Bools, Floats, Ints, positions_in, ranks_within, row_dots, unit
from lexrel.clustering.all_pairs import BATCH
from lexrel.clustering.centres import members, nearest_centres
from lexrel.offsets.kmeans import Step
from lexrel.parallel import blocks
from lexrel.progress import bar


class ListedPairs:
    def __init__(
        self, pairs: Ints, used: Bools, word_count: int, rows: Callable[[Ints], Floats]
    ) -> None:
        """`pairs` is n × 2 numbers of words, in order, and `rows` takes places in it."""
        places = np.flatnonzero(used)
        self._keys, self._word_count = pairs[places] @ np.array([word_count, 1]), word_count
        self._rows: Callable[[Ints], Floats] = lambda which: rows(places[which])

    def __len__(self) -> int:
        return len(self._keys)

    def sample(self, count: int, random: np.random.Generator) -> tuple[Ints, Ints]:
        picks = random.choice(self._keys, min(count, len(self)), replace=False, shuffle=False)
        return np.divmod(np.sort(picks), self._word_count)

    def holds(self, heads: Ints, tails: Ints) -> Bools:
        return positions_in(self._keys, heads * self._word_count + tails) >= 0

    def offsets(self, heads: Ints, tails: Ints) -> Floats:
        return self._rows(np.searchsorted(self._keys, heads * self._word_count + tails))

    def step(self, centres: Floats, top: int) -> Step:
        """Assign every pair to its nearest centre. `sums` are of the rows at unit length."""
        labels, cosines = np.empty(len(self), np.int64), np.empty(len(self), np.float32)
        sums, total = np.zeros(centres.shape), 0.0
        with bar("Assigning pairs", len(self), "pairs") as progress:
            for part in blocks(len(self), BATCH):
                rows = self._rows(np.arange(part.start, part.stop))
                labels[part] = near = nearest_centres(rows, centres)
                total += float(np.square(rows - centres[near]).sum())
                cosines[part] = row_dots(unit(rows), unit(centres)[near])
                sums[: near.max() + 1] += members(near).T @ unit(rows)
                progress.update(len(rows))
        ranks = ranks_within(labels, np.lexsort((-cosines, labels)))
        best_pairs, best = np.full((len(centres), top), -1), np.zeros((len(centres), top))
        places = labels[ranks < top], ranks[ranks < top]
        best_pairs[places], best[places] = self._keys[ranks < top], cosines[ranks < top]
        sizes = np.bincount(labels, minlength=len(centres))
        return Step(sums, sizes, total / len(self), best_pairs, best)
