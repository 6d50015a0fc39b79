import numpy as np
from worlds import tsv_rows, write_text_vectors

import lexrel


def rows_of(result, pairs):
    return [row for row in result if (row["head"], row["tail"]) in set(pairs)]


def test_a_rotation_is_no_difference(world, vectors):
    rotation = np.linalg.qr(np.random.default_rng(0).standard_normal((96, 96)))[0]
    result = lexrel.compare(vectors, (world.words, world.matrix @ rotation))
    assert set(result["held"]) == {"both"}
    assert set(result["change"]) == {"kept"}
    assert np.allclose(result["strength_a"], result["strength_b"], atol=1e-3)
    assert len(rows_of(result, world.relations["plural"])) > 200


def test_shuffled_tails_are_named_as_the_difference(world, vector_file, tmp_path, run):
    tails = [world.words.index(tail) for _, tail in world.relations["plural"]]
    matrix = world.matrix.copy()
    matrix[tails] = matrix[np.roll(tails, 1)]
    other = write_text_vectors(tmp_path / "other.txt", world.words, matrix, header=False)
    rows = tsv_rows(run("compare", vector_file, other).stdout)
    lost = {(row["head"], row["tail"]) for row in rows if row["held"] == "only A"}
    assert len(lost) > 200
    assert lost <= set(world.relations["plural"])
    assert {row["change"] for row in rows if row["held"] == "only A"} == {"lost"}
    assert {row["held"] for row in rows_of(rows, world.relations["past"])} == {"both"}
    assert rows[0]["held"] != "both"


def test_single_pairs_are_gained_and_lost(world):
    new, broken = world.relations["past"][:5], world.relations["past"][5:10]
    before = dict(zip(world.words, world.matrix, strict=True))
    after = dict(reversed(before.items()))
    for _, tail in new:
        del before[tail]
    for seed, (_, tail) in enumerate(broken):
        after[tail] = np.random.default_rng(seed).standard_normal(96)
    result = lexrel.compare(before, after)
    assert [(row["change"], row["fit_a"]) for row in rows_of(result, new)] == [("gained", None)] * 5
    assert [row["change"] for row in rows_of(result, broken)] == ["lost"] * 5
    assert {row["change"] for row in rows_of(result, world.relations["past"][10:])} == {"kept"}
