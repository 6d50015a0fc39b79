"""`lexrel.evaluate`"""

from collections import defaultdict, deque
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from lexrel.api.arguments import folded, matching_label
from lexrel.api.labelling import in_one_spelling
from lexrel.api.result import Output, table_text
from lexrel.errors import LexrelError
from lexrel.evaluation.clusters import contingency, v_measure
from lexrel.evaluation.labels import score_labels
from lexrel.pairs.reading import read_pairs
from lexrel.pairs.table import Pair, PairTable
from lexrel.progress import note
from lexrel.report.scene import Origin, Scene

MEAN = "weighted mean"
MAX_LABELS = 1000


class Evaluation(Output):
    """A table of scores. Its last row, the summary, is also read by name: `evaluation["f1"]`."""

    def __init__(self, rows: list[dict[str, Any]], pairs: PairTable) -> None:
        self.rows, self.inputs = rows, pairs.inputs
        self.pairs = pairs
        """The pairs that were scored, with `gold` and the answer as `relation`."""

    def _scene(self) -> Scene:
        scores = [{k: v for k, v in row.items() if not k.startswith("as ")} for row in self.rows]
        return Scene(self.pairs, Origin("evaluate"), scores)

    def __getitem__(self, name: str) -> Any:
        return self.rows[-1][name]

    def to_arrow(self) -> pa.Table:
        return pa.Table.from_pylist(self.rows)

    def __repr__(self) -> str:
        return table_text(self.to_arrow())


def evaluate(
    gold: Any, predicted: Any = None, *, ignore: str | Iterable[str] = (), clusters: bool = False
) -> Evaluation:
    """Score predicted labels, or with `clusters` any clustering, against the true labels.

    Rows are matched by their pair. A result that has a column `gold` can be given alone. The labels
    in `ignore` have no weight in the mean, or with `clusters` their pairs are left out.
    """
    truth = read_pairs(gold)
    if predicted is None and "gold" not in truth.columns:
        raise LexrelError(
            "Give the predictions too: this table has no column gold to compare with."
        )
    answers = truth if predicted is None else read_pairs(predicted)
    true_labels = in_one_spelling(truth.labels)
    labelled = pa.array(list(map(bool, true_labels)), pa.bool_())
    answered = answers.to_arrow().take(_aligned(truth, answers))
    columns = {side: truth.to_arrow()[side] for side in ("head", "tail")}
    columns |= {"relation": answered["relation"].fill_null(""), "score": answered["score"]}
    columns |= {"gold": pa.array(true_labels, pa.string())}
    scored = PairTable(
        {k: v.filter(labelled) for k, v in columns.items()}, truth.inputs + answers.inputs
    )
    rows = list(zip(scored.labels, scored["relation"], strict=True))
    if not rows:
        raise LexrelError("The gold pairs have no labels. Put them in a third column, relation.")
    if unlabelled := len(truth) - len(rows):
        note(f"{unlabelled:,} gold pairs have no label, and are not scored.")
    labels = {label for label, _ in rows}
    ignored = {matching_label(x, labels) for x in ([ignore] if isinstance(ignore, str) else ignore)}
    if ignored == labels:
        raise LexrelError("Every label is ignored, so nothing is left to score.")
    if clusters:
        return Evaluation([_cluster_row([row for row in rows if row[0] not in ignored])], scored)
    true, given = zip(*rows, strict=True)
    spelled = {folded(label): label for label in labels}
    read_as = {label: spelled.get(folded(label), label) for label in set(given)}
    respelled = [read_as[label] for label in given]
    if labels.isdisjoint(respelled):
        raise LexrelError(
            "No predicted label is a gold label. To score a clustering, add --clusters."
        )
    scored.add({"relation": respelled})
    return Evaluation(label_rows(true, respelled, ignored), scored)


def label_rows(
    gold: Sequence[str], predicted: Sequence[str], ignored: set[str]
) -> list[dict[str, Any]]:
    """A row for each label, with its row of the confusion matrix, and then the mean."""
    if len({*gold, *predicted}) > MAX_LABELS:
        raise LexrelError(
            f"There are over {MAX_LABELS:,} labels. Is the right column the relation?"
        )
    scores = score_labels(gold, predicted)
    columns = [f"as {label}" for label in scores.labels] + ["no answer"] * ("" in predicted)
    rows: list[dict[str, Any]] = [
        {
            "label": label,
            "precision": float(scores.precision[index]),
            "recall": float(scores.recall[index]),
            "f1": float(scores.f1[index]),
            "support": int(scores.support[index]),
            **dict(zip(columns, scores.confusion[index].tolist(), strict=False)),
        }
        for index, label in enumerate(scores.labels)
    ]
    name = f"{MEAN} without {', '.join(sorted(ignored))}" if ignored else MEAN
    means = dict(zip(("precision", "recall", "f1"), scores.weighted(ignored), strict=True))
    return [*rows, {"label": name, **means, "support": int(scores.weights(ignored).sum())}]


def _cluster_row(rows: list[tuple[str, str]]) -> dict[str, Any]:
    if not (answered := [row for row in rows if row[1]]):
        raise LexrelError("No gold pair is in a cluster, so there is nothing to score.")
    counts = contingency(*zip(*answered, strict=True))
    sizes = {"labels": counts.shape[0], "k": counts.shape[1], "covered": len(answered) / len(rows)}
    return sizes | v_measure(counts)


def _aligned(truth: PairTable, answers: PairTable) -> pa.Array:
    """The row that answers each gold row, or null. A repeated pair takes its answers in turn."""
    if truth.to_arrow().select([0, 1]) == answers.to_arrow().select([0, 1]):
        return pa.array(np.arange(len(truth)))
    given: dict[Pair, deque[int | None]] = defaultdict(deque)
    for row, pair in enumerate(answers.pairs):
        given[pair].append(row)
    missing = sum(pair not in given for pair in truth.pairs)
    if missing == len(truth):
        raise LexrelError(
            "The two tables have no pair in common. Check their columns and spelling."
        )
    if missing:
        note(f"{missing:,} gold pairs are not among the predictions, and count as unanswered.")
    if extra := len(given.keys() - set(truth.pairs)):
        note(f"{extra:,} predicted pairs are not among the gold pairs, and are not scored.")
    queues = (given.get(pair) or deque([None]) for pair in truth.pairs)
    return pa.array([q.popleft() if len(q) > 1 else q[0] for q in queues], pa.int64())
