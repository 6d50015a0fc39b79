"""`lexrel.thesaurus` and `lexrel.ready_model`"""

import os
from collections.abc import Iterable
from numbers import Real
from typing import Any

import numpy as np

from lexrel import files
from lexrel.api.arguments import Renaming, renamer
from lexrel.api.model import Model, known_pairs, load_model
from lexrel.api.result import Result
from lexrel.api.sources import Sources
from lexrel.errors import LexrelError, check_count, listed
from lexrel.lexicon import ready
from lexrel.lexicon.building import Row, candidates, consistent, decisions, typed
from lexrel.lexicon.choosing import Judge
from lexrel.mining.pool import Pool
from lexrel.pairs.links import REVERSES
from lexrel.pairs.reading import read_pairs
from lexrel.progress import note
from lexrel.report.ends import word_ends
from lexrel.report.scene import Origin
from lexrel.vectors.vectors import Words, load, words_in

READY_THRESHOLD = 0.25
"""WordNet lacks most true relations, so the ready classifier's probabilities are low."""


def ready_model(vectors: Any = None, *, wordnet: files.PathLike | None = None) -> Model:
    """The English classifier for these vectors, trained from WordNet on first use and cached."""
    source = load(vectors)
    stored = ready.ready_model(source, wordnet)
    return Model(stored.method, stored.labels, stored.arrays, [source])


def thesaurus(
    heads: Iterable[str] | os.PathLike[str] | None = None,
    vectors: Any = None,
    *,
    model: Model | files.PathLike | None = None,
    rerank: Model | files.PathLike | bool = False,
    rename: Renaming = (),
    wordnet: files.PathLike | None = None,
    top: int = 10,
    threshold: float | None = None,
    reviewed: Any = (),
    corpus: Any = None,
    evidence: int = 0,
    words: Words = None,
) -> Result:
    """Type the neighbours of some words, or of all: synonym, antonym, hypernym and so on.

    A word gets up to `top` pairs that have a probability of `threshold`. `model` replaces the ready
    English classifier, and `rename` gives its labels lexrel's names. `rerank` adds a transformer's
    opinion: a model, or True for one tuned on WordNet. The decisions in `reviewed` are kept.
    """
    check_count("top", top)
    if threshold is not None and not (isinstance(threshold, Real) and 0 <= threshold <= 1):
        raise LexrelError(f"The threshold is a probability from 0 to 1, not {threshold!r}.")
    earlier, (asked, head_files) = read_pairs(reviewed), words_in(heads)
    if len(earlier) and "review" not in earlier.columns:
        raise LexrelError("The reviewed table has no column review. Download it from the page.")
    own = None if model is None else _opened(model)
    if own and own.vectors and vectors is None and corpus is None:
        vectors = own.vectors[0]
    sources = Sources(vectors, words, corpus, evidence)
    pool = Pool(sources.vectors, asked)
    if heads is not None and not pool.found.known.any():
        unknown = sources.vectors.with_near_spellings(asked)
        raise LexrelError(
            f"{sources.vectors.name} lacks {unknown}." if asked else "No word is given."
        )
    sources.vectors.note_lookup(pool.named, pool.found, "are not found")

    models = [own or ready_model(sources.vectors, wordnet=wordnet)]
    if rerank is True:
        stored = ready.ready_model(sources.vectors, wordnet, rerank=True)
        models.append(Model(stored.method, stored.labels, stored.arrays, []))
    elif rerank:
        models.append(_opened(rerank))

    numbers = {number: word for word, number in reversed(pool.number.items()) if number >= 0}
    spelled = {pool.words[number]: word for number, word in numbers.items()}
    pairs = candidates(pool, None if heads is None else np.array(list(numbers)))[:]
    for one in models if own or rerank else ():
        pairs = pairs[known_pairs(pairs, one.vectors, "are not judged")[0]]
    least = (0.5 if own else READY_THRESHOLD) if threshold is None else threshold
    found = typed(pairs, least, *_judges(models, rename)) if len(pairs) else []
    rows = consistent(found, decisions(earlier), None if heads is None else set(spelled), top)
    answered = {word for row in rows for word in (row.head, row.tail)}
    if lonely := listed(word for key, word in spelled.items() if key not in answered):
        note(f"Nothing reaches a probability of {least} for: {lonely}. Try a lower --threshold.")

    inputs = earlier.inputs + head_files + sources.vectors.inputs
    origin = Origin("thesaurus", word_ends([sources.vectors]))
    result = Result(_columns(rows, spelled, bool(len(earlier))), inputs, origin=origin)
    return sources.with_evidence(result.marking(pool.composed_words))


def _opened(model: Model | files.PathLike) -> Model:
    return model if isinstance(model, Model) else load_model(model)


def _judges(models: list[Model], rename: Renaming) -> list[Judge]:
    name_of = renamer(rename, {label for model in models for label in model.labels})
    return [Judge([*map(name_of, model.labels)], model.probabilities) for model in models]


def _columns(rows: list[Row], spelled: dict[str, str], reviewed: bool) -> dict[str, Any]:
    """By relation and then by score, with the asked words as the user spelled them."""
    order = {name: place for place, name in enumerate(REVERSES)}
    rows = sorted(
        rows, key=lambda r: (order.get(r.relation, len(order)), r.relation, -(r.score or 1))
    )
    columns: dict[str, Any] = {
        "head": [spelled.get(row.head, row.head) for row in rows],
        "tail": [spelled.get(row.tail, row.tail) for row in rows],
        "relation": [row.relation for row in rows],
        "score": [row.score for row in rows],
    }
    return columns | {"review": [row.review for row in rows]} if reviewed else columns
