"""Mikolov et al.'s analogy questions: `: relation` headings over lines of four words."""

import re

from lexrel.errors import LexrelError
from lexrel.pairs.delimited import Row
from lexrel.progress import note


def is_analogies(text: str) -> bool:
    return re.match(r"\s*: \S[^\r\n]*\s+\S+([ \t]+\S+){3}[ \t]*(\r|\n|$)", text) is not None


def analogy_rows(text: str, source: str) -> list[Row]:
    """Each distinct pair of each section. A section that another one contains is left out."""
    sections: dict[str, dict[tuple[str, str], int]] = {}
    for number, line in enumerate(text.split("\n"), 1):
        words = line.split()
        if words[:1] == [":"]:
            pairs = sections.setdefault(" ".join(words[1:]), {})
        elif len(words) == 4:
            pairs.setdefault((words[0], words[1]), number)
            pairs.setdefault((words[2], words[3]), number)
        elif words:
            raise LexrelError(
                f"{source}, line {number:,}: an analogy has 4 words, not {len(words)}."
            )
    rows: list[Row] = [(0, ["head", "tail", "relation"])]
    for name, pairs in sections.items():
        if wider := [other for other in sections if pairs.keys() < sections[other].keys()]:
            note(f"{source}: every pair of {name} is also in {wider[0]}, and is read as that.")
        else:
            rows += [(number, [*pair, name]) for pair, number in pairs.items()]
    return rows
