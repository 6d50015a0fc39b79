import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexrel.offsets.edges import neighbour_edges
from lexrel.offsets.neighbours import nearest_neighbours
from lexrel.offsets.search import nearest_offsets


def unit_rows(seed, count, dimensions):
    rows = np.random.default_rng(seed).standard_normal((count, dimensions))
    return (rows / np.linalg.norm(rows, axis=1, keepdims=True)).astype(np.float32)


def offset_cosines(words, direction):
    offsets = words[None].astype(np.float64) - words[:, None]
    lengths = np.linalg.norm(offsets, axis=2)
    return np.where(lengths > 1e-6, offsets @ direction / np.maximum(lengths, 1e-6), -np.inf)


def check_neighbours(words, count):
    gram = words @ words.T
    np.fill_diagonal(gram, -np.inf)
    expected = -np.sort(-gram, axis=1)[:, : min(count, len(words) - 1)]
    found = nearest_neighbours(words, count)
    np.testing.assert_allclose(found.cosines, expected, atol=1e-5)
    np.testing.assert_allclose(np.take_along_axis(gram, found.indices, 1), expected, atol=1e-5)


def check_search(words, directions, count):
    found = nearest_offsets(words, directions, count)
    for direction, (heads, tails, cosines) in zip(directions, found, strict=True):
        every = offset_cosines(words, direction.astype(np.float64))
        expected = -np.sort(-every[np.isfinite(every)])[:count]
        np.testing.assert_allclose(cosines, expected, atol=1e-9)
        np.testing.assert_allclose(every[heads, tails], expected, atol=1e-9)
        assert len(set(zip(heads, tails, strict=True))) == len(heads)


@given(st.integers(0, 999), st.integers(2, 70), st.integers(2, 20), st.integers(1, 80))
def test_neighbours_equal_brute_force(seed, words, dimensions, count):
    check_neighbours(unit_rows(seed, words, dimensions), count)


@pytest.mark.parametrize("words", [769, 1536, 3100])
def test_neighbours_across_tiles(words):
    check_neighbours(unit_rows(1, words, 16), 10)


@given(st.integers(0, 999), st.integers(2, 40), st.integers(2, 20), st.integers(1, 2000))
def test_offset_search_equals_brute_force(seed, words, dimensions, count):
    check_search(unit_rows(seed, words, dimensions), unit_rows(seed + 1, 3, dimensions), count)


def test_offset_search_across_tiles_with_copies_and_near_copies():
    words, directions = unit_rows(2, 1300, 12), unit_rows(3, 2, 12)
    words[900:950] = words[:50]
    words[1000:1100] = words[100:200] + np.float32(1e-4) * directions[0]
    words /= np.linalg.norm(words, axis=1, keepdims=True)
    check_search(words, directions, 300)


@given(st.integers(0, 999), st.integers(3, 60), st.integers(1, 8))
def test_edges_hold_each_pair_of_neighbours_once(seed, words, count):
    graph = nearest_neighbours(unit_rows(seed, words, 16), 8)
    edges = neighbour_edges(graph, count)
    expected = {frozenset((a, b)) for a, near in enumerate(graph.indices) for b in near[:count]}
    found = [frozenset(pair) for pair in zip(edges.first, edges.second, strict=True)]
    assert set(found) == expected
    assert len(found) == len(expected)
