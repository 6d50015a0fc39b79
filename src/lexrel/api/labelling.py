"""Checks a user's labelled pairs, and works out what the labels mean."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from lexrel.api.arguments import folded, matching_label
from lexrel.errors import LexrelError, listed
from lexrel.pairs.links import UNRELATED_NAMES
from lexrel.pairs.table import Pair, PairTable
from lexrel.progress import note

MAX_LABELS = 200


def in_one_spelling(labels: list[str]) -> list[str]:
    """Of the spellings of a label, the commonest stands for all."""
    spellings: dict[str, str] = {}
    read_as = {x: spellings.setdefault(folded(x), x) for x, _ in Counter(labels).most_common()}
    for label, spelling in read_as.items():
        if spelling != label:
            note(f"The label {label} is read as {spelling}.")
    return [read_as[label] for label in labels]


def training_labels(table: PairTable, unrelated: str | None) -> tuple[list[str], str | None]:
    """Each row's label, and the one for no relation. Rejected rows are unrelated."""
    given, rejected = in_one_spelling(table.labels), table.rejected
    spellings = {folded(label): label for label in set(given)}
    if unrelated is None:
        usual = (spellings[name] for name in UNRELATED_NAMES if name in spellings)
        unrelated = next(usual, UNRELATED_NAMES[0] if any(rejected) else None)
    elif folded(unrelated) in spellings or not any(rejected):
        unrelated = matching_label(unrelated, set(spellings.values()) - {""})
    rows = zip(given, rejected, strict=True)
    return [str(unrelated) if no else label for label, no in rows], unrelated


def check_labels(pairs: list[Pair], labels: list[str]) -> None:
    """Refuse what cannot be learned from, and name what is doubtful."""
    labels_of = defaultdict(set)
    for pair, label in zip(pairs, labels, strict=True):
        labels_of[pair].add(label)
    sizes = Counter(label for found in labels_of.values() for label in found)
    if len(sizes) < 2:
        cause = f"Every usable pair has the label {listed(sizes)}" if sizes else "No pair is usable"
        raise LexrelError(f"{cause}. Training needs known words, and at least two labels.")
    if len(sizes) > MAX_LABELS:
        raise LexrelError(
            f"There are {len(sizes):,} labels, and {MAX_LABELS} is the most. "
            "Is the right column the relation?"
        )
    torn = [f"{':'.join(p)} ({'/'.join(sorted(x))})" for p, x in labels_of.items() if len(x) > 1]
    if 2 * len(torn) >= len(labels_of):
        raise LexrelError(
            f"The labels contradict each other: {listed(torn, 3)}. Give each pair one."
        )
    if sum(size > 1 for size in sizes.values()) < 2:
        raise LexrelError(
            f"{len(labels_of)} pairs are too few to learn from. Give at least two pairs for each "
            "label, and dozens for a good model."
        )
    if torn:
        note(f"{len(torn):,} pairs have contradictory labels, and all are used: {listed(torn, 3)}.")
    if rare := listed(label for label, size in sizes.items() if size == 1):
        note(f"These labels have a single pair, and will hardly be learned: {rare}.")


def reverse_labels(
    labels: list[str], symmetric: Iterable[str], inverse: Mapping[str, str] | Iterable[Pair]
) -> dict[int, int]:
    """For each label that the user described, the label of the reversed pair."""
    couples = [(label, label) for label in symmetric]
    couples += inverse.items() if isinstance(inverse, Mapping) else inverse
    reverses: dict[int, int] = {}
    for couple in couples:
        first, second = (labels.index(matching_label(label, labels)) for label in couple)
        for one, other in ((first, second), (second, first)):
            if reverses.setdefault(one, other) != other:
                raise LexrelError(
                    f"The reverse of {labels[one]} cannot be both {labels[reverses[one]]} and "
                    f"{labels[other]}. Describe each label once."
                )
    return reverses
