"""The methods of Jadhav et al. §6.1 that scikit-learn and SciPy have."""

import warnings

from lexrel.arrays import Floats, Ints

_GRAPH_NEIGHBOURS = 10


def kmeans(points: Floats, k: int, seed: int) -> Ints:
    from sklearn.cluster import KMeans
    from sklearn.exceptions import ConvergenceWarning

    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        labels: Ints = KMeans(k, n_init=10, random_state=seed).fit_predict(points)
    return labels


def spectral(points: Floats, k: int, seed: int) -> Ints:
    from sklearn.cluster import SpectralClustering

    near = min(_GRAPH_NEIGHBOURS, len(points) // 2 + 1)
    model = SpectralClustering(k, affinity="nearest_neighbors", n_neighbors=near, random_state=seed)
    # Clean relations give a graph in several parts, which scikit-learn warns of.
    with warnings.catch_warnings(action="ignore"):
        labels: Ints = model.fit_predict(points)
    return labels


def complete_linkage(points: Floats, k: int, metric: str) -> Ints:
    from sklearn.cluster import AgglomerativeClustering

    labels: Ints = AgglomerativeClustering(k, metric=metric, linkage="complete").fit_predict(points)
    return labels
