"""Vectors with planted relations, so that the right answer is known."""

import csv
import io
from dataclasses import dataclass
from itertools import product

import numpy as np

DIMENSIONS = 96


@dataclass
class World:
    words: list[str]
    matrix: np.ndarray
    relations: dict[str, list[tuple[str, str]]]


def made_up_words(random):
    syllables = [c + v for c in "bdfgklmnprtvz" for v in "aeiou"]
    words = ["".join(parts) for parts in product(syllables, repeat=3)]
    return (words[index] for index in random.permutation(len(words)))


def planted_world(seed=0):
    random = np.random.default_rng(seed)
    names, rows, relations = made_up_words(random), {}, {}

    def noise(scale=1.0):
        return scale * random.standard_normal(DIMENSIONS) / DIMENSIONS**0.5

    topics = [noise(0.8) for _ in range(30)]

    def word():
        name = next(names)
        rows[name] = topics[random.integers(len(topics))] + noise()
        return name

    nouns, verbs, males = ([word() for _ in range(count)] for count in (250, 90, 25))
    for _ in range(900):
        word()
    for name, heads, spell in (
        ("plural", nouns, lambda head: head + "s"),
        ("past", verbs, lambda head: head + "ed"),
        ("participle", verbs, lambda head: head + "ing"),
        ("gender", males, lambda head: next(names)),
    ):
        offset = noise(0.75)
        relations[name] = [(head, spell(head)) for head in heads]
        for head, tail in relations[name]:
            rows[tail] = rows[head] + offset + noise(0.3)

    # Many heads for each tail, and each word's neighbours are all of its own kind.
    city, state, relations["state"] = noise(1.6), noise(1.6), []
    for _ in range(30):
        tail, place = next(names), noise(0.7)
        rows[tail] = state + place + noise(0.2)
        for _ in range(3):
            head = next(names)
            rows[head] = city + place + noise(0.5)
            relations["state"].append((head, tail))
    return World(list(rows), np.array(list(rows.values()), np.float32), relations)


def write_text_vectors(path, words, matrix, header=True):
    lines = [f"{len(words)} {matrix.shape[1]}"] if header else []
    lines += [" ".join([word, *map(str, row)]) for word, row in zip(words, matrix, strict=True)]
    path.write_bytes(("\n".join(lines) + "\n").encode())
    return path


def by_relation(result):
    relations = {}
    for row in result:
        relations.setdefault(row["relation"], []).append((row["head"], row["tail"]))
    return relations


def tsv_rows(text):
    return list(csv.DictReader(io.StringIO(text), delimiter="\t"))
