"""The clustering methods by name, with their limits."""

from collections.abc import Callable

import numpy as np

from lexrel.arrays import Floats, Ints
from lexrel.clustering.auto import auto
from lexrel.clustering.classic import complete_linkage, kmeans, spectral
from lexrel.clustering.self_tuning import self_tuning
from lexrel.errors import LexrelError
from lexrel.progress import note

_WITH_K: dict[str, Callable[[Floats, int, int], Ints]] = {
    "auto": auto,
    "kmeans": kmeans,
    "spectral": spectral,
    "self-tuning": lambda points, k, _: self_tuning(points, [k]),
    "hac": lambda points, k, _: complete_linkage(points, k, "euclidean"),
    "hac-cosine": lambda points, k, _: complete_linkage(points, k, "cosine"),
}
METHODS = tuple(_WITH_K)
_MOST_PAIRS = {"spectral": 30_000, "self-tuning": 10_000, "hac": 20_000, "hac-cosine": 20_000}
_MOST_K = {"auto": 500, "spectral": 1000, "self-tuning": 1000}
_SELF_TUNING_KS = (*range(2, 21), 25, 30, 40, 50)


def assign(method: str, points: Floats, k: int | None, seed: int) -> Ints:
    """A cluster number for each point."""
    if len(points) > _MOST_PAIRS.get(method, len(points)):
        raise LexrelError(
            f"{method} needs memory that grows with the square of the pairs, and takes at most "
            f"{_MOST_PAIRS[method]:,}, not {len(points):,}. Use the method auto or kmeans."
        )
    if k and k > len(points):
        raise LexrelError(
            f"k is {k:,}, but only {len(points):,} distinct pairs can be clustered. "
            "Choose a smaller k, or leave it out."
        )
    if k and k > _MOST_K.get(method, k):
        raise LexrelError(f"{method} makes at most {_MOST_K[method]:,} clusters. Use kmeans.")
    if k == 1 or len(points) < 2:
        return np.zeros(len(points), np.int64)
    if k == len(points):
        return np.arange(k)
    if k:
        return _WITH_K[method](points, k, seed)
    if method == "self-tuning":
        return self_tuning(points, [k for k in _SELF_TUNING_KS if k <= max(len(points) // 4, 2)])
    labels = auto(points, None, seed)
    if method == "auto":
        return labels
    k = len(np.unique(labels))
    note(f"{method} needs k, and takes the {k} that the method auto finds.")
    return assign(method, points, k, seed)
