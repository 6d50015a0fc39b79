"""Jadhav et al. §6.2: the part of a relation's hypercone where its known pairs gather."""

from dataclasses import dataclass

import numpy as np

from lexrel.arrays import Bools, Floats
from lexrel.clustering.self_tuning import self_tuning

_KS = (2, 5, 10, 20, 30, 40, 50, 60, 70, 80, 90, 100)


@dataclass(frozen=True)
class ConeCluster:
    members: Bools
    clusters: int
    known: int


def richest_cluster(offsets: Floats, is_known: Bools) -> ConeCluster:
    """Offsets come nearest first. A tie, also at no known pair, goes to the nearest cluster."""
    ks = [k for k in _KS if k <= len(offsets) // 2]
    labels = self_tuning(offsets, ks) if ks else np.zeros(len(offsets), np.int64)
    counts = np.bincount(labels, is_known)
    chosen = labels[counts[labels].argmax()]
    return ConeCluster(labels == chosen, len(np.unique(labels)), int(counts[chosen]))
