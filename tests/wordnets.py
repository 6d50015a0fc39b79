"""A made-up WordNet, and vectors that agree with it."""

from itertools import islice

import numpy as np
from worlds import made_up_words

NAMES = made_up_words(np.random.default_rng(1))
FAMILIES = [list(islice(NAMES, 5)) for _ in range(150)]
"""A word, its synonym, its antonym, its hypernym and a part of it."""
KNOWN, UNKNOWN = FAMILIES[:120], FAMILIES[120:]


def write_wordnet(folder):
    """A database in WordNet's own format, where a synset's number is its place in the file."""
    folder.mkdir(parents=True)
    for pos in ("noun", "verb", "adj", "adv"):
        for name in (f"data.{pos}", f"index.{pos}", f"{pos}.exc"):
            (folder / name).touch()
    lines, index = [], []
    for word, synonym, *others in KNOWN:
        own, opposite, parent, part = (f"{200 * (len(lines) + n):08}" for n in range(4))
        links = f"003 ! {opposite} n 0101 @ {parent} n 0000 %p {part} n 0000"
        lines.append(f"{own} 03 n 02 {word} 0 {synonym} 0 {links} | x")
        places = {word: own, synonym: own} | dict(
            zip(others, (opposite, parent, part), strict=True)
        )
        lines += [f"{places[other]} 03 n 01 {other} 0 000 | x" for other in others]
        index += [f"{lemma} n 1 0 1 0 {place}\n" for lemma, place in places.items()]
    (folder / "data.noun").write_text("".join(f"{line:199}\n" for line in lines), newline="")
    (folder / "index.noun").write_text("".join(sorted(index)))
    return folder


def family_rows(dimensions):
    random, rows = np.random.default_rng(0), {}
    scales = np.array([[0], [0], [0.7], [0.7], [0.7], [0.5]])
    moves = random.standard_normal((6, dimensions)) * scales
    for family in FAMILIES:
        own = random.standard_normal(dimensions) + moves
        own += 0.15 * random.standard_normal((6, dimensions))
        rows |= zip([*family, family[0] + "s"], own, strict=True)
    return rows
