"""t-SNE (van der Maaten and Hinton 2008), with repulsion from a rotating sample of the points."""

from functools import partial

import numpy as np
from scipy import sparse

from lexrel.arrays import Floats, Ints
from lexrel.native import kernel
from lexrel.offsets.neighbours import nearest_neighbours
from lexrel.parallel import blocks, cores, in_parallel
from lexrel.progress import bar

_PERPLEXITY = 20
_STEPS, _EXAGGERATED, _EXACT = 450, 150, 25
_EXAGGERATION = 12
_SAMPLE = 1024


def tsne(points: Floats) -> Floats:
    """Unit rows to n × 2. It starts from their principal axes, so maps of like data look alike."""
    count, random = len(points), np.random.default_rng(0)
    order = random.permutation(count)
    centred = points[order] - points.mean(axis=0)
    axes = random.standard_normal((points.shape[1], 2)).astype(np.float32)
    for _ in range(8 * (points.shape[1] > 1)):
        axes = np.linalg.qr(centred.T @ (centred @ axes))[0]
    places = np.ascontiguousarray((centred @ axes).T, np.float32)
    if count > 4:
        places *= 1e-2 / (places.std() + 1e-9)
        places += 1e-4 * random.standard_normal(places.shape, np.float32)
        _descend(places, _affinities(points[order]))
    return places.T[np.argsort(order)]


def _affinities(points: Floats) -> sparse.csr_array:
    near = nearest_neighbours(np.ascontiguousarray(points, np.float32), 3 * _PERPLEXITY)
    gaps, wanted = near.cosines[:, :1] - near.cosines, np.log(min(_PERPLEXITY, len(points) / 4))
    sharpness = np.zeros((len(points), 1), np.float32) + 3
    for step in 8 / 2 ** np.arange(1, 14):
        shares = np.exp(-np.exp(sharpness) * gaps) + 1e-12
        shares /= shares.sum(axis=1, keepdims=True)
        sharpness += step * np.sign(-(shares * np.log(shares)).sum(axis=1, keepdims=True) - wanted)
    bounds = np.arange(0, shares.size + 1, shares.shape[1])
    one_way = sparse.csr_array((shares.ravel(), near.indices.ravel(), bounds), (len(points),) * 2)
    return ((one_way + one_way.T) / (2 * len(points))).astype(np.float32).tocsr()


def _descend(places: Floats, affinities: sparse.csr_array) -> None:
    count = places.shape[1]
    pulls, pushes, moves = np.zeros((3, 2, count), np.float32)
    gains, graph = (
        np.ones_like(places),
        (affinities.indptr.astype(np.int64), affinities.indices.astype(np.int32), affinities.data),
    )
    parts = blocks(count, max(-(-count // cores()), _SAMPLE))
    with bar("Drawing the map", _STEPS) as progress:
        for step in range(_STEPS):
            size = count if step >= _STEPS - _EXACT else min(_SAMPLE, count)
            twice, closeness = np.tile(places, 2), np.empty(count, np.float32)
            task = partial(_forces, twice, *graph, step * _SAMPLE, size, pulls, pushes, closeness)
            list(in_parallel(task, [(part.start, part.stop) for part in parts]))
            early = step < _EXAGGERATED
            weight = _EXAGGERATION if early else 1
            slopes = weight * pulls - pushes / max(closeness.sum() - size, 1e-9)
            gains = np.clip(np.where(slopes * moves < 0, gains + 0.2, gains * 0.8), 0.01, None)
            moves = (0.5 if early else 0.8) * moves - count / weight * gains * slopes
            places += np.clip(moves, -5, 5, out=moves)
            progress.update()


@kernel
def _forces(
    twice: Floats,
    bounds: Ints,
    others: Ints,
    shares: Floats,
    turn: int,
    size: int,
    pulls: Floats,
    pushes: Floats,
    closeness: Floats,
    part: tuple[int, int],
) -> None:
    """`twice` holds the places twice over, so that any sample is one run of it."""
    xs, ys, one, zero = twice[0], twice[1], np.float32(1), np.float32(0)
    for point in range(part[0], part[1]):
        x, y, pull_x, pull_y = xs[point], ys[point], zero, zero
        for edge in range(bounds[point], bounds[point + 1]):
            dx, dy = x - xs[others[edge]], y - ys[others[edge]]
            share = shares[edge] / (one + dx * dx + dy * dy)
            pull_x, pull_y = pull_x + share * dx, pull_y + share * dy
        start = turn % len(closeness)
        run_x, run_y = xs[start : start + size], ys[start : start + size]
        total, push_x, push_y = zero, zero, zero
        for other in range(size):
            dx, dy = x - run_x[other], y - run_y[other]
            near = one / (one + dx * dx + dy * dy)
            total += near
            push_x += near * near * dx
            push_y += near * near * dy
        pulls[0, point], pulls[1, point], closeness[point] = pull_x, pull_y, total
        pushes[0, point], pushes[1, point] = push_x, push_y
