"""`lexrel.cluster(all_pairs=True)`"""

from collections.abc import Iterator
from itertools import compress
from typing import TYPE_CHECKING, Any

import numpy as np

from lexrel.api.labelling import in_one_spelling
from lexrel.api.result import Metrics, Result
from lexrel.arrays import Bools, Floats, Ints, best_first, unit
from lexrel.clustering.all_pairs import exact_centres, mini_batch_centres
from lexrel.clustering.centres import nearest_centres
from lexrel.clustering.listed import ListedPairs
from lexrel.encoders.encoder import Encoder, Streaming
from lexrel.encoders.offset import OffsetEncoder
from lexrel.errors import LexrelError
from lexrel.evaluation.clusters import SILHOUETTE_SAMPLE, best_by_silhouette, silhouette, v_measure
from lexrel.mining.labels import distinct_labels, label
from lexrel.offsets.kmeans import AllOffsets, Step
from lexrel.pairs.reading import read_pairs
from lexrel.pairs.table import Pair, PairTable
from lexrel.report.ends import point_ends, word_ends
from lexrel.report.scene import Ends, Origin

if TYPE_CHECKING:
    from lexrel.corpus.corpus import Text

MAX_WORDS = 50_000
MAX_K = 10_000


def cluster_all_pairs(
    table: PairTable,
    encoders: list[Encoder],
    text: "Text | None",
    ks: list[int],
    allowed: Any,
    mini_batch: bool,
    top: int,
    seed: int,
) -> Result:
    """The rows are those of the first encoder; `metrics` covers all."""
    labels = in_one_spelling(table.labels)
    relations = sorted(set(labels) - {""})
    if not (ks or relations):
        raise LexrelError("The pairs have no labels to count, so give k, the number of clusters.")
    ks = ks or [2 * len(relations) + 1]
    named = sorted(table.words)
    if len(named) > MAX_WORDS or max(ks) > MAX_K:
        raise LexrelError(f"All pairs takes at most {MAX_WORDS:,} words and {MAX_K:,} clusters.")
    sources = [encoder.vectors for encoder in encoders if isinstance(encoder, OffsetEncoder)]
    known = np.ones(len(named), bool)
    for source in sources:
        source.note_lookup(named, found := source.lookup(named), "are left out")
        known &= found.known
    if len(words := list(compress(named, known))) < 2:
        raise LexrelError("Fewer than two of the words are known. Give other pairs or vectors.")
    number = {word: index for index, word in enumerate(words)}
    permitted = None if allowed is None else read_pairs(allowed)
    mask = None if permitted is None else _mask(permitted, number)
    if text:
        mask = _sharing_a_sentence(text, words) & (True if mask is None else mask)
    gold = _gold(table.pairs, labels, relations, number)
    covered = np.mean([head in number and tail in number for head, tail in table.pairs])

    columns: dict[str, Any] = {}
    metrics: list[Metrics] = []
    for encoder, pairs in zip(encoders, _pair_sets(encoders, words, mask), strict=True):
        steps, about = [], []
        for k in ks:
            if isinstance(pairs, AllOffsets) and not mini_batch:
                centres = exact_centres(pairs, k, seed)
            else:
                centres = mini_batch_centres(pairs, k, seed)
            steps.append(pairs.step(centres, top))
            scores = _scores(pairs, centres, steps[-1], gold, seed)
            about.append({"vectors": encoder.name, "k": k, "covered": float(covered), **scores})
        if not columns:
            best = steps[best_by_silhouette(about)]
            columns, ends = _rows(best, words, table), _ends(encoder, pairs, best, words)
        metrics += about
    result = Result(
        columns, permitted.inputs if permitted else (), metrics, Origin("cluster", ends)
    )
    return result.marking([word for source in sources for word in source.composed_among(words)])


def _ends(encoder: Encoder, pairs: AllOffsets | ListedPairs, step: Step, words: list[str]) -> Ends:
    if isinstance(encoder, OffsetEncoder):
        return word_ends([encoder.vectors])
    heads, tails = np.divmod(step.best_pairs[step.best_pairs >= 0], len(words))
    named = [(words[head], words[tail]) for head, tail in zip(heads, tails, strict=True)]
    return point_ends(named, pairs.offsets(heads, tails))


def _pair_sets(
    encoders: list[Encoder], words: list[str], mask: Bools | None
) -> Iterator[AllOffsets | ListedPairs]:
    """For each encoder, the pairs that all of them know."""
    if not all(isinstance(encoder, OffsetEncoder | Streaming) for encoder in encoders):
        raise LexrelError("All pairs can be clustered only with lexrel's own encoders.")
    size, prepared = len(words), []
    if streaming := [encoder for encoder in encoders if isinstance(encoder, Streaming)]:
        mask = ~np.eye(size, dtype=bool) & (True if mask is None else mask)
        listed = np.argwhere(mask)
        prepared = [encoder.prepare(words, listed) for encoder in streaming]
        known = np.all([one.known for one in prepared], axis=0)
        mask[*listed[~known].T] = False
    for encoder in encoders:
        if isinstance(encoder, OffsetEncoder):
            yield AllOffsets(unit(encoder.vectors.lookup(words).matrix), mask)
        else:
            yield ListedPairs(listed, known, size, prepared.pop(0).rows)


def _sharing_a_sentence(text: "Text", words: list[str]) -> Bools:
    from lexrel.corpus.mentions import terms_for
    from lexrel.corpus.scanning import scan

    terms, term_of = terms_for(words, text.corpus.keep_case)
    first, second = np.divmod(scan(text, terms, None, 0, 0).keys, terms.count)
    shared = np.zeros((terms.count, terms.count), bool)
    shared[first, second] = shared[second, first] = True
    by_word: Bools = shared[np.ix_(term_of, term_of)]
    return by_word


def _mask(permitted: PairTable, number: dict[str, int]) -> Bools:
    """A pair is allowed both ways round."""
    heads, tails = (
        np.array([number.get(w, -1) for w in permitted[s]], int) for s in ("head", "tail")
    )
    mask, known = np.zeros((len(number), len(number)), bool), (heads >= 0) & (tails >= 0)
    mask[heads[known], tails[known]] = mask[tails[known], heads[known]] = True
    return mask


def _gold(
    pairs: list[Pair], names: list[str], relations: list[str], number: dict[str, int]
) -> Ints:
    """Rows of head, tail and label: 1 to n for the relations, n + 1 to 2n for their reverses."""
    labels: dict[tuple[int, int], int] = {}
    for backwards in (False, True):
        for (head, tail), name in zip(pairs, names, strict=True):
            if name and head in number and tail in number:
                pair = (number[tail], number[head]) if backwards else (number[head], number[tail])
                labels.setdefault(pair, 1 + relations.index(name) + backwards * len(relations))
    return np.array([(*pair, label) for pair, label in labels.items()], int).reshape(-1, 3)


def _scores(
    pairs: AllOffsets | ListedPairs, centres: Floats, step: Step, gold: Ints, seed: int
) -> Metrics:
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
