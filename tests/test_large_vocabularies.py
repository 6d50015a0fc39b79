import numpy as np
import pytest
from worlds import by_relation

import lexrel
from lexrel.offsets.approximate import approximate_neighbours
from lexrel.offsets.neighbours import nearest_neighbours


def spelled(count):
    """Distinct words, the short ones first."""
    letters = str.maketrans("0123456789", "aeioubdgkm")
    return [str(number)[::-1].translate(letters) for number in range(count)]


@pytest.mark.parametrize(
    ("count", "order", "searched", "told"),
    [
        (45_000, list, 45_000, False),
        (70_000, list, 30_000, False),
        (70_000, sorted, 70_000, False),
        (70_000, np.random.default_rng(0).permutation, 70_000, False),
        (260_000, sorted, 30_000, True),
    ],
)
def test_only_a_frequency_order_is_cut_without_a_word(caplog, count, order, searched, told):
    assert len(lexrel.load((order(spelled(count)), np.ones((count, 2))))) == searched
    assert ("--words all" in caplog.text) == told


def test_the_index_finds_nearly_all_exact_neighbours():
    random = np.random.default_rng(0)
    rows = random.standard_normal((60, 33)).repeat(100, axis=0) + 0.7 * random.standard_normal(
        (6000, 33)
    )
    rows = (rows / np.linalg.norm(rows, axis=1, keepdims=True)).astype(np.float32)
    exact, found = nearest_neighbours(rows, 24), approximate_neighbours(rows, 24)
    assert (
        np.mean([np.isin(a, b) for a, b in zip(exact.indices, found.indices, strict=True)]) > 0.97
    )
    np.testing.assert_allclose(
        found.cosines, np.einsum("ij,ikj->ik", rows, rows[found.indices]), atol=1e-5
    )


def test_the_whole_vocabulary_adds_pairs_and_relations(world, monkeypatch):
    plural, gender = world.relations["plural"], world.relations["gender"]
    rare = [word for pair in plural[100:] + gender for word in pair]
    words = [*(word for word in world.words if word not in set(rare)), *rare]
    rows = dict(zip(world.words, world.matrix, strict=True))
    monkeypatch.setattr("lexrel.mining.space.EXACT_WORDS", len(words) - 1)
    monkeypatch.setattr("lexrel.mining.whole_vocabulary.LARGE", 0)
    monkeypatch.setattr("lexrel.mining.whole_vocabulary.DEFAULT_WORDS", len(words) - len(rare))
    found = list(by_relation(lexrel.discover({word: rows[word] for word in words})).values())
    [plurals] = [pairs for pairs in found if set(pairs) & set(plural)]
    assert set(plurals[:20]) < set(plural[:100])
    assert len(set(plurals) & set(plural)) >= 0.95 * max(len(plural), len(plurals))
    assert set(found[-1]) == set(gender)
