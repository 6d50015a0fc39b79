"""`lexrel.discover`"""

from typing import Any

import numpy as np

from lexrel.api.arguments import check_seed
from lexrel.api.result import Result
from lexrel.api.sources import Sources
from lexrel.errors import check_count
from lexrel.mining.discovery import LEAST_PAIRS
from lexrel.mining.labels import distinct_labels, label
from lexrel.mining.whole_vocabulary import discover_in
from lexrel.progress import note
from lexrel.report.ends import word_ends
from lexrel.report.scene import Origin
from lexrel.vectors.vectors import Words


def discover(
    vectors: Any = None,
    *,
    corpus: Any = None,
    evidence: int = 0,
    words: Words = None,
    top: int | None = None,
    seed: int = 0,
) -> Result:
    """Find the relations that the vectors hold, with no examples.

    Relations come strongest first, each with all its pairs, best first, or with the best `top`.
    Beyond the usual columns, `strength` and `size` describe the row's relation. With a `corpus`
    and no vectors, they are trained on it. `evidence` adds that many of its sentences to a pair.
    """
    check_count("top", 1 if top is None else top)
    check_seed(seed)
    sources = Sources(vectors, words, corpus, evidence)
    source = sources.vectors
    relations = discover_in(source, seed)
    if not relations:
        note(
            f"No relation of {LEAST_PAIRS} or more pairs is stronger than chance in {source.name}."
        )
    names = source.words
    pairs = [
        [(names[head], names[tail]) for head, tail in zip(found.heads, found.tails, strict=True)]
        for found in relations
    ]
    counts = np.array([len(group[:top]) for group in pairs], int)
    columns = {
        "head": [head for group in pairs for head, _ in group[:top]],
        "tail": [tail for group in pairs for _, tail in group[:top]],
        "relation": np.repeat(distinct_labels(map(label, pairs)), counts).tolist(),
        "score": np.concatenate([[], *(found.scores[:top] for found in relations)]),
        "strength": np.repeat([found.strength for found in relations], counts),
        "size": np.repeat([len(found.heads) for found in relations], counts).astype(np.int64),
    }
    result = Result(columns, source.inputs, origin=Origin("discover", word_ends([source])))
    return sources.with_evidence(result, seed)
