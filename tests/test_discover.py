import numpy as np
import pytest
from worlds import by_relation

import lexrel
from lexrel.mining.labels import label


@pytest.fixture(scope="module")
def found(vectors):
    return lexrel.discover(vectors)


def ids(count):
    return [f"sku_{number}" for number in range(count)]


@pytest.mark.parametrize("name", ["plural", "past", "participle", "gender"])
def test_each_planted_relation_is_found_once_and_whole(world, found, name):
    right = set(world.relations[name])
    matches = [set(pairs) for pairs in by_relation(found).values() if right & set(pairs)]
    assert len(matches) == 1
    assert len(matches[0] & right) >= 0.95 * max(len(right), len(matches[0]))


def test_nothing_else_is_found(world, found):
    known = {frozenset(pair) for pairs in world.relations.values() for pair in pairs}
    both_forms = zip(world.relations["past"], world.relations["participle"], strict=True)
    known |= {frozenset((past, ing)) for (_, past), (_, ing) in both_forms}
    assert np.mean([frozenset(pair) in known for pair in found.pairs]) > 0.97


def test_rows_are_in_rank_order_and_describe_their_relation(found):
    assert found["strength"] == sorted(found["strength"], reverse=True)
    for name, pairs in by_relation(found).items():
        rows = [row for row in found if row["relation"] == name]
        scores = [row["score"] for row in rows]
        assert scores == sorted(scores, reverse=True)
        assert {row["size"] for row in rows} == {len(pairs)}


def test_top_limits_what_is_shown(vectors, found):
    expected = {name: pairs[:3] for name, pairs in by_relation(found).items()}
    assert by_relation(lexrel.discover(vectors, top=3)) == expected


def test_spelling_plays_no_part(world, found):
    numbers = [str(1000 + index) for index in range(len(world.words))]
    word_of = dict(zip(numbers, world.words, strict=True))
    renamed = lexrel.discover((numbers, world.matrix))
    assert [(word_of[head], word_of[tail]) for head, tail in renamed.pairs] == found.pairs


@pytest.mark.parametrize(
    ("count", "dimensions"), [(3, 4), (25, 300), (200, 8), (3000, 50), (2000, 300)]
)
@pytest.mark.parametrize("decay", [0, 0.5])
def test_noise_holds_no_relation(count, dimensions, decay, caplog):
    noise = np.random.default_rng(0).standard_normal((count, dimensions))
    result = lexrel.discover((ids(count), noise / np.arange(1, dimensions + 1) ** decay))
    assert len(result) == 0
    assert "stronger than chance" in caplog.text


@pytest.mark.parametrize("size", [12, 20, 60, 400])
@pytest.mark.parametrize(("dimensions", "gap"), [(50, 0.6), (100, 0.4), (100, 1), (300, 0.5)])
def test_two_clouds_are_no_relation(size, dimensions, gap):
    random = np.random.default_rng(size)
    rows = random.standard_normal((1500, dimensions))
    centre, offset = random.standard_normal((2, dimensions))
    rows[: 2 * size] = 0.5 * rows[: 2 * size] + centre
    rows[:size] += gap * offset
    assert len(lexrel.discover((ids(len(rows)), rows))) == 0


def test_identical_vectors_hold_no_relation():
    assert len(lexrel.discover((ids(100), np.ones((100, 8))))) == 0


@pytest.mark.parametrize(
    ("pairs", "expected"),
    [
        ("mouse:mice cat:cats dog:dogs", "cat:cats (…s)"),
        ("able:unable usual:unusual", "able:unable (un…)"),
        ("walking:walked talking:talked", "walking:walked (…ing → …ed)"),
        ("realise:realize organised:organized", "realise:realize (…s… → …z…)"),
        ("king:queen man:woman boy:girl", "king:queen"),
        ("sku_11:sku_12 sku_21:sku_22", "sku_11:sku_12"),
    ],
)
def test_labels(pairs, expected):
    assert label([tuple(pair.split(":")) for pair in pairs.split()]) == expected


def test_rare_words_from_a_small_corpus_do_not_hide_relations(world, caplog):
    """They lie near one direction, in knots, as skip-gram leaves words that it seldom saw."""
    random = np.random.default_rng(0)
    frequent = np.vstack([world.matrix, random.standard_normal((3300, 96)) / 8])
    knots = random.standard_normal((60, 96)) / 14 + 0.2
    rare = knots.repeat(100, axis=0) + random.standard_normal((6000, 6)) @ frequent[:6] / 20
    matrix = np.vstack([frequent, rare])
    result = lexrel.discover(([*world.words, *range(len(matrix) - len(world.words))], matrix))
    assert "little text" in caplog.text
    assert set(result.words) <= set(world.words)
    for name in ("plural", "past", "participle"):
        assert len(set(result.pairs) & set(world.relations[name])) > 0.8 * len(
            world.relations[name]
        )
