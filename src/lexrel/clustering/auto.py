"""lexrel's own method: cut the neighbour graph into small pieces, then join them into relations.

k-means wants clusters of one size, and relations differ in size a hundredfold. Joining pieces
keeps a large relation whole and a small one apart.
"""

import numpy as np
from scipy import sparse

from lexrel.arrays import Floats, Ints, row_dots, unit
from lexrel.clustering.centres import kmeans_once, means_of, members, nearest_centres
from lexrel.offsets.neighbours import nearest_neighbours

_SAMPLE = 20_000
"""More points than this are clustered through a sample."""
_NEIGHBOURS = 12
_PIECES_EACH = 4
_MOST_PIECES = 64
_AXES = 40
_LEAST_LINK = 0.75
"""Without k, pieces are joined until no two are linked as strongly as this."""
_HEAP = 0.5
"""A weak link may not gather more than this share of the points."""


def auto(points: Floats, k: int | None, seed: int) -> Ints:
    chosen = np.random.default_rng(seed).permutation(len(points))[: max(_SAMPLE, 8 * (k or 0))]
    sample = points[chosen]
    graph = _graph(sample, min(_NEIGHBOURS, max(len(sample) // (k or 5) - 1, 2)))
    count = _PIECES_EACH * k if k else int(np.clip(len(sample) // 10, 16, _MOST_PIECES))
    pieces = _pieces(sample, graph, count, seed)
    joined = _join(sample, graph, pieces, k)
    labels = np.empty(len(points), np.int64)
    if len(sample) < len(points):
        labels[:] = joined[nearest_centres(points, means_of(sample, pieces))]
    labels[chosen] = _follow_neighbours(graph, joined[pieces])
    return labels


def _graph(points: Floats, count: int) -> sparse.csr_array:
    near = nearest_neighbours(unit(points), count)
    size, count = near.indices.shape
    weights = np.maximum(near.cosines, 1e-3) * np.linspace(1, 0, count, False, dtype=np.float32)
    rows = np.arange(size + 1) * count
    graph = sparse.csr_array((weights.ravel(), near.indices.ravel(), rows), shape=(size, size))
    return graph + graph.T


def _pieces(points: Floats, graph: sparse.csr_array, count: int, seed: int) -> Ints:
    """k-means on points averaged with their neighbours, which removes their noise."""
    if count >= len(points):
        return np.arange(len(points))
    for _ in range(3):
        points = unit(graph @ points + 0.1 * points)
    points = points - points.mean(axis=0)
    leading = points @ np.linalg.eigh(points.T @ points)[1][:, -_AXES:]
    return np.unique(kmeans_once(leading, count, seed), return_inverse=True)[1]


def _join(points: Floats, graph: sparse.csr_array, pieces: Ints, k: int | None) -> Ints:
    """Each piece's cluster, after joining the most strongly linked two again and again.

    A link is the cosine of the two means, corrected for their noise, plus the root of the share of
    the smaller one's edges that lead to the other.
    """
    inside = members(pieces)
    edges = (inside.T @ graph @ inside).toarray().astype(np.float64)
    sums = (inside.T @ points).astype(np.float64)
    products, clusters = sums @ sums.T, np.arange(len(sums))
    own: Floats = inside.T @ row_dots(points, points).astype(np.float64)
    sizes: Floats = np.bincount(pieces).astype(np.float64)
    while len(sizes) > (k or 1):
        # The mean product of two different members, drawn to 0.3 where there are few.
        likeness = (products.diagonal() - own + 0.6) / (sizes * (sizes - 1) + 2)
        lengths = np.sqrt(np.maximum(likeness, 0.01)) * sizes
        degrees = edges.sum(axis=1) + 1e-9
        links = products / np.outer(lengths, lengths) + np.sqrt(
            edges / np.minimum.outer(degrees, degrees)
        )
        np.fill_diagonal(links, -np.inf)
        kept, gone = sorted(divmod(int(links.argmax()), len(sizes)))
        if links[kept, gone] < _LEAST_LINK:
            if k is None:
                break
            if sizes[kept] + sizes[gone] > _HEAP * len(points):
                kept, gone = _least_spreading(products, sizes)
        edges, products = (_folded(_folded(m, kept, gone).T, kept, gone) for m in (edges, products))
        sizes, own = _folded(sizes, kept, gone), _folded(own, kept, gone)
        clusters[clusters == gone] = kept
        clusters[clusters > gone] -= 1
    return clusters


def _least_spreading(products: Floats, sizes: Floats) -> tuple[int, int]:
    """Ward's choice, for when k forces unlike clusters together: links would heap them into one."""
    means = products / np.outer(sizes, sizes)
    distances = means.diagonal()[:, None] + means.diagonal() - 2 * means
    costs = distances / np.add.outer(1 / sizes, 1 / sizes)
    np.fill_diagonal(costs, np.inf)
    first, second = sorted(divmod(int(costs.argmin()), len(sizes)))
    return first, second


def _folded(rows: Floats, kept: int, gone: int) -> Floats:
    rows[kept] += rows[gone]
    return np.delete(rows, gone, axis=0)


def _follow_neighbours(graph: sparse.csr_array, labels: Ints) -> Ints:
    """Move each point to where most of its neighbours are, but never empty a cluster."""
    for _ in range(2):
        moved = (graph @ members(labels) + 0.1 * members(labels)).toarray().argmax(axis=1)
        while len(emptied := np.setdiff1d(labels, moved)):
            moved = np.where(np.isin(labels, emptied), labels, moved)
        labels = moved
    return labels
