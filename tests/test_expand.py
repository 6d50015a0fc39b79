import numpy as np
import pytest
from gensim.models import KeyedVectors
from worlds import by_relation

import lexrel


def precision(pairs, right):
    return len(set(pairs) & set(right)) / len(pairs)


@pytest.mark.parametrize("name", ["plural", "past", "participle", "gender"])
@pytest.mark.parametrize("count", [1, 5])
def test_finds_the_rest_of_a_relation(world, vectors, name, count):
    pairs = world.relations[name]
    assert precision(lexrel.expand(pairs[:count], vectors, top=20).pairs, pairs[count:]) == 1


def test_many_to_one_between_words_that_are_no_neighbours(world, vectors):
    pairs = world.relations["state"]
    found = lexrel.expand(pairs[:15:3], vectors, top=70).pairs
    assert precision(found, pairs) >= 0.95
    assert 25 <= len({tail for _, tail in found}) < len(found)


def test_one_to_many_when_the_examples_repeat_a_head(world, vectors):
    pairs = [(state, city) for city, state in world.relations["state"]]
    assert precision(lexrel.expand(pairs[:9], vectors, top=60).pairs, pairs[9:]) >= 0.95


def test_score_shows_where_the_relation_runs_out(world, vectors):
    pairs = world.relations["gender"]
    result = lexrel.expand(pairs[:5], vectors, top=60)
    assert len(result) == 60
    assert result["score"] == sorted(result["score"], reverse=True)
    assert {(r["head"], r["tail"]) for r in result if r["score"] >= 0.5} == set(pairs[5:])


def test_one_wrong_example_is_named_and_outweighed(world, vectors, caplog):
    pairs, wrong = world.relations["gender"], world.relations["plural"][0]
    assert precision(lexrel.expand([*pairs[:4], wrong], vectors, top=20).pairs, pairs) == 1
    assert ":".join(wrong) in caplog.text


def test_counter_examples_steer_away_from_their_relation(world, vectors):
    past, plural = world.relations["past"], world.relations["plural"]
    mixed = past[:2] + plural[:2]
    for wanted, unwanted in ((past, plural), (plural, past)):
        found = lexrel.expand(mixed, vectors, counter_examples=unwanted[2:6], top=40).pairs
        assert precision(found, wanted) >= 0.95


@pytest.mark.parametrize("method", ["auto", "offset"])
def test_rejected_rows_never_come_back(world, vectors, method):
    examples = world.relations["gender"][:3]
    first = lexrel.expand(examples, vectors, top=3, method=method).pairs
    rows = [{"head": h, "tail": t, "review": "accepted"} for h, t in examples]
    rows += [{"head": h, "tail": t, "review": "rejected"} for h, t in first]
    again = lexrel.expand(rows, vectors, method=method).pairs
    assert len(again) == 50
    assert not set(again) & set(first + examples)


def test_several_relations_with_unknown_words(world, vectors, caplog):
    rows = [(*pair, name) for name in ("past", "gender") for pair in world.relations[name][:3]]
    typo = world.words[0] + "x"
    rows += [(typo, world.words[1], "past"), ("qqq", "xxx", "lost")]
    found = by_relation(lexrel.expand(rows, vectors, top=10))
    assert list(found) == ["past", "gender"]
    assert all(precision(pairs, world.relations[name]) == 1 for name, pairs in found.items())
    assert f"{typo} (did you mean {world.words[0]}" in caplog.text
    assert "left out: lost" in caplog.text


@pytest.mark.parametrize("method", ["auto", "offset"])
def test_heads_and_score(world, vectors, method):
    pairs = world.relations["past"]
    (head, tail), (_, other) = pairs[10:12]
    ranked = lexrel.expand(pairs[:5], vectors, heads=[head.upper()], top=3, method=method)
    assert ranked.pairs[0] == (head.upper(), tail)
    assert len(ranked) == 3

    asked = [(head, other, "no"), (head, tail, "yes"), ("qqq", tail, "no"), (tail, head, "no")]
    rated = lexrel.expand(pairs[:5], vectors, score=asked, method=method)
    assert rated.pairs == [row[:2] for row in asked]
    assert rated["gold"] == ["no", "yes", "no", "no"]
    wrong, right, unknown, backwards = rated["score"]
    assert right == pytest.approx(ranked["score"][0], abs=1e-5)
    assert right > 0.5 > max(wrong, backwards)
    assert (unknown, rated["relation"][2]) == (None, "")


def test_named_words_are_looked_up_outside_the_searched_ones(world):
    pairs = world.relations["gender"]
    searched = [word for word in world.words if word not in {*pairs[0], *pairs[1]}]
    found = lexrel.expand(pairs[:2], (world.words, world.matrix), words=searched, top=23)
    assert set(found.pairs) == set(pairs[2:])


def test_an_example_does_not_come_back_in_another_case(world):
    head, tail = world.relations["gender"][0]
    rows = world.matrix[[world.words.index(head), world.words.index(tail)]] + 0.01
    source = ([*world.words, head.title(), tail.title()], np.vstack([world.matrix, rows]))
    for method in ("auto", "offset"):
        found = lexrel.expand([(head.title(), tail.title())], source, method=method)
        assert (head, tail) not in found.pairs


def test_offset_method_is_the_exact_search(world):
    keyed = KeyedVectors(world.matrix.shape[1])
    keyed.add_vectors(world.words[:200], world.matrix[:200])
    rows = keyed.get_normed_vectors().astype(np.float64)
    offsets = rows[None] - rows[:, None]
    offsets /= np.maximum(np.linalg.norm(offsets, axis=2, keepdims=True), 1e-9)
    direction = offsets[0, 1] + offsets[2, 3]
    cosines = offsets @ direction / np.linalg.norm(direction)
    cosines[0, 1] = cosines[2, 3] = -1
    heads, tails = np.divmod(np.argsort(-cosines.ravel())[:100], 200)

    words = world.words
    found = lexrel.expand([words[:2], words[2:4]], keyed, method="offset", top=100)
    assert found.pairs == [(words[h], words[t]) for h, t in zip(heads, tails, strict=True)]
    np.testing.assert_allclose(found["score"], cosines[heads, tails], atol=1e-6)


@pytest.mark.parametrize("method", ["auto", "offset"])
def test_tiny_vocabulary(method):
    source = {"man": [1, 0, 0.1], "woman": [1, 1, 0], "king": [0, 0, 1], "queen": [0, 1, 1]}
    assert lexrel.expand("man:woman", source, method=method).pairs[0] == ("king", "queen")


@pytest.mark.parametrize(
    ("pairs", "options", "message"),
    [
        ([], {}, "no example"),
        ([("qqq", "xxx")], {}, "lacks qqq, xxx"),
        ([("a", "b")], {"top": 0}, "top must be"),
        ([("a", "b")], {"method": "magic"}, "Choose from auto"),
        ([("a",)], {}, "is not a pair"),
    ],
)
def test_bad_arguments(vectors, pairs, options, message):
    with pytest.raises(lexrel.LexrelError, match=message):
        lexrel.expand(pairs, vectors, **options)
