"""`lexrel.cluster(all_pairs=True)`"""

from typing import Any

import numpy as np

from lexrel.api.result import Metrics, Result
from lexrel.arrays import Bools, Floats, Ints, best_first, unit
from lexrel.clustering.all_pairs import exact_centres, mini_batch_centres, nearest_centres
from lexrel.errors import LexrelError
from lexrel.evaluation.clusters import SILHOUETTE_SAMPLE, best_by_silhouette, silhouette, v_measure
from lexrel.mining.labels import distinct_labels, label
from lexrel.offsets.kmeans import AllOffsets, Step
from lexrel.pairs.reading import read_pairs
from lexrel.pairs.table import Pair, PairTable
from lexrel.vectors.vectors import Vectors

MAX_WORDS = 50_000
MAX_K = 10_000


def cluster_all_pairs(
    table: PairTable,
    sources: list[Vectors],
    ks: list[int],
    allowed: Any,
    mini_batch: bool,
    top: int,
    seed: int,
) -> Result:
    """The rows are those of the first source; `metrics` covers all."""
    relations = sorted(set(table.labels) - {""})
    if not (ks or relations):
        raise LexrelError("The pairs have no labels to count, so give k, the number of clusters.")
    ks = ks or [2 * len(relations) + 1]
    named = sorted(table.words)
    if len(named) > MAX_WORDS or max(ks) > MAX_K:
        raise LexrelError(f"All pairs takes at most {MAX_WORDS:,} words and {MAX_K:,} clusters.")
    lookups = [source.lookup(named) for source in sources]
    for source, found in zip(sources, lookups, strict=True):
        source.note_lookup(named, found, "are left out")
    known = np.all([found.known for found in lookups], axis=0)
    words = [word for word, is_known in zip(named, known, strict=True) if is_known]
    if len(words) < 2:
        raise LexrelError("Fewer than two of the words are known. Give other pairs or vectors.")
    number = {word: index for index, word in enumerate(words)}
    permitted = None if allowed is None else read_pairs(allowed)
    mask = None if permitted is None else _mask(permitted, number)
    gold = _gold(table, relations, number)
    covered = np.mean([head in number and tail in number for head, tail in table.pairs])

    columns: dict[str, Any] = {}
    metrics: list[Metrics] = []
    for source, found in zip(sources, lookups, strict=True):
        pairs = AllOffsets(unit(found.matrix[known]), mask)
        steps, about = [], []
        for k in ks:
            centres = (mini_batch_centres if mini_batch else exact_centres)(pairs, k, seed)
            steps.append(pairs.step(centres, top))
            scores = _scores(pairs, centres, steps[-1], gold, seed)
            about.append({"vectors": source.name, "k": k, "covered": float(covered), **scores})
        columns = columns or _rows(steps[best_by_silhouette(about)], words, table)
        metrics += about
    inputs = [*table.inputs, *(permitted.inputs if permitted else ())]
    inputs += [name for source in sources for name in source.inputs]
    return Result(columns, tuple(inputs), metrics).marking(sources[0].composed_among(words))


def _mask(permitted: PairTable, number: dict[str, int]) -> Bools:
    """A pair is allowed both ways round."""
    heads, tails = (
        np.array([number.get(w, -1) for w in permitted[s]], int) for s in ("head", "tail")
    )
    mask, known = np.zeros((len(number), len(number)), bool), (heads >= 0) & (tails >= 0)
    mask[heads[known], tails[known]] = mask[tails[known], heads[known]] = True
    return mask


def _gold(table: PairTable, relations: list[str], number: dict[str, int]) -> Ints:
    """Rows of head, tail and label: 1 to n for the relations, n + 1 to 2n for their reverses."""
    labels: dict[tuple[int, int], int] = {}
    for backwards in (False, True):
        for (head, tail), name in zip(table.pairs, table.labels, strict=True):
            if name and head in number and tail in number:
                pair = (number[tail], number[head]) if backwards else (number[head], number[tail])
                labels.setdefault(pair, 1 + relations.index(name) + backwards * len(relations))
    return np.array([(*pair, label) for pair, label in labels.items()], int).reshape(-1, 3)


def _scores(pairs: AllOffsets, centres: Floats, step: Step, gold: Ints, seed: int) -> Metrics:
    scores: Metrics = {"pairs": int(step.sizes.sum()), "objective": float(step.objective)}
    heads, tails, labels = gold[pairs.holds(gold[:, 0], gold[:, 1])].T
    if len(labels):
        counts = np.zeros((labels.max() + 1, len(centres)), np.int64)
        np.add.at(counts, (labels, nearest_centres(pairs.offsets(heads, tails), centres)), 1)
        counts[0] = np.maximum(step.sizes - counts.sum(axis=0), 0)  # label 0 is every other pair
        scores |= v_measure(counts)
    sample = pairs.offsets(*pairs.sample(SILHOUETTE_SAMPLE, np.random.default_rng([seed, 1])))
    return scores | silhouette(sample, nearest_centres(sample, centres), seed)


def _rows(step: Step, words: list[str], table: PairTable) -> dict[str, Any]:
    """The tightest cluster comes first."""
    tightness = np.linalg.norm(step.sums, axis=1) / np.maximum(step.sizes, 1)
    order = [cluster for cluster in best_first(tightness) if step.sizes[cluster]]
    groups: list[list[Pair]] = [
        [(words[n // len(words)], words[n % len(words)]) for n in ids[ids >= 0].tolist()]
        for ids in step.best_pairs[order]
    ]
    counts, pairs = [len(group) for group in groups], [pair for group in groups for pair in group]
    columns = {
        "head": [head for head, _ in pairs],
        "tail": [tail for _, tail in pairs],
        "relation": np.repeat(distinct_labels(map(label, groups)), counts).tolist(),
        "score": step.best_cosines[order][step.best_pairs[order] >= 0],
        "size": np.repeat(step.sizes[order], counts),
    }
    if any(table.labels):
        given = dict(zip(table.pairs, table.labels, strict=True))
        columns["gold"] = [given.get(pair, "") for pair in pairs]
    return columns
