"""k-means on the extended sets of Jadhav et al.: every ordered pair of a vocabulary."""

from typing import Protocol

import numpy as np

from lexrel.arrays import Floats, Ints
from lexrel.clustering.centres import spread_out
from lexrel.errors import LexrelError
from lexrel.offsets.kmeans import AllOffsets
from lexrel.progress import bar

BATCH = 10_000
_MOST_STEPS = 100
_ROUGH_STEPS = 20
_MOST_SHARES = 16
_PAIRS_A_CENTRE = 10_000
_SETTLED = 1e-4
"""Stop once a step lowers the mean squared distance, which is at most 1, by less than this."""
_BATCHES_WITHOUT_GAIN = 10


class Sampled(Protocol):
    def sample(self, count: int, random: np.random.Generator) -> tuple[Ints, Ints]: ...

    def offsets(self, heads: Ints, tails: Ints) -> Floats: ...


def exact_centres(pairs: AllOffsets, k: int, seed: int) -> Floats:
    """Lloyd steps over all pairs, from k-means++ on a sample and rough steps on shares of them."""
    centres = spread_out(_first_sample(pairs, k, np.random.default_rng(seed)), k, seed)
    shares = min(int(len(pairs) / (_PAIRS_A_CENTRE * k)), _MOST_SHARES)
    objective = np.inf
    with bar(f"k-means, k = {k}", _MOST_STEPS) as progress:
        for number in range(_ROUGH_STEPS if shares > 1 else 0):
            centres = pairs.step(centres, share=(number % shares, shares)).means(centres)
            progress.update()
        for _ in range(_MOST_STEPS - _ROUGH_STEPS):
            step = pairs.step(centres)
            centres = step.means(centres)
            if objective - step.objective < _SETTLED:
                break
            objective = step.objective
            progress.update()
    return centres


def mini_batch_centres(pairs: Sampled, k: int, seed: int) -> Floats:
    """The paper's mini-batch k-means. Only one batch of offsets exists at a time."""
    from sklearn.cluster import MiniBatchKMeans

    random = np.random.default_rng(seed)
    model = MiniBatchKMeans(k, batch_size=BATCH, random_state=seed)
    model.partial_fit(_first_sample(pairs, k, random))
    least, stalled = np.inf, 0
    with bar(f"Mini-batch k-means, k = {k}", 10 * _MOST_STEPS) as progress:
        for _ in range(10 * _MOST_STEPS):
            batch = pairs.offsets(*pairs.sample(BATCH, random))
            objective = model.partial_fit(batch).inertia_ / len(batch)
            least, stalled = (
                (objective, 0) if objective < least - _SETTLED else (least, stalled + 1)
            )
            if stalled == _BATCHES_WITHOUT_GAIN:
                break
            progress.update()
    centres: Floats = model.cluster_centers_
    return centres


def _first_sample(pairs: Sampled, k: int, random: np.random.Generator) -> Floats:
    heads, tails = pairs.sample(max(BATCH // 2, 3 * k), random)
    if len(heads) < k:
        raise LexrelError(
            f"k is {k:,}, but there are only {len(heads):,} pairs. Choose a smaller k."
        )
    return pairs.offsets(heads, tails)
