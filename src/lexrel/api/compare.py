"""`lexrel.compare`"""

from typing import Any

import numpy as np
import pyarrow as pa

from lexrel.api.arguments import check_seed
from lexrel.api.result import Result
from lexrel.api.sources import Sources
from lexrel.corpus.corpus import Corpus
from lexrel.corpus.reading import is_text
from lexrel.mining.comparison import compare_relations
from lexrel.mining.labels import distinct_labels, label
from lexrel.progress import note
from lexrel.report.ends import word_ends
from lexrel.report.scene import Origin
from lexrel.vectors.vectors import Vectors, Words, load

_HELD = np.array(["", "only A", "only B", "both"])
_CHANGES = np.array(["", "lost", "gained", "kept"])


def compare(a: Any, b: Any, *, words: Words = None, seed: int = 0) -> Result:
    """Find how the relations of two sets of vectors, or of two corpora, differ.

    `held` says whether the row's relation is in "only A", "only B" or "both", and `strength_a` and
    `strength_b` how strongly. `change` says whether its pair is "lost" from A to B, "gained" or
    "kept", and `fit_a` and `fit_b` how well it fits. Relations that one side lacks come first.
    """
    check_seed(seed)
    sides = [_vectors(source, words) for source in (a, b)]
    relations = compare_relations(sides[0], sides[1], seed)
    if not relations:
        note("Neither side holds a relation that is stronger than chance.")
    pairs, sizes = [p for one in relations for p in one.pairs], [len(x.pairs) for x in relations]
    fits = np.hstack([np.zeros((2, 0)), *(one.fits for one in relations)])
    kept = np.hstack([np.zeros((2, 0), bool), *(one.kept for one in relations)])
    strengths = np.repeat(np.reshape([one.strengths for one in relations], (-1, 2)), sizes, axis=0)
    columns = {
        "head": [head for head, _ in pairs],
        "tail": [tail for _, tail in pairs],
        "relation": np.repeat(distinct_labels(label(x.pairs) for x in relations), sizes).tolist(),
        "score": np.nan_to_num(fits).max(axis=0),
        "held": np.repeat([_HELD[one.held @ [1, 2]] for one in relations], sizes).astype(str),
        "change": _CHANGES[kept.T @ [1, 2]],
        "strength_a": strengths[:, 0].copy(),
        "strength_b": strengths[:, 1].copy(),
        "fit_a": pa.array(fits[0], from_pandas=True),
        "fit_b": pa.array(fits[1], from_pandas=True),
    }
    return Result(
        columns, sides[0].inputs + sides[1].inputs, origin=Origin("compare", word_ends(sides))
    )


def _vectors(source: Any, words: Words) -> Vectors:
    if isinstance(source, Corpus) or is_text(source):
        return Sources(None, words, source, 0).vectors
    return load(source, words)
