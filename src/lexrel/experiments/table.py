"""One table of a paper: its figures, ours by its method, and ours by lexrel's default."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files as package_files
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from lexrel.report.figures import Plot

SIDES = ("paper", "ours", "default")
Figures = Sequence[float | None]


@dataclass(frozen=True)
class Row:
    labels: tuple[str, ...]
    sides: tuple[Figures, ...]
    """For each of `SIDES`, a figure for each measure."""


@dataclass
class Table:
    name: str
    title: str
    keys: Sequence[str] = ()
    """What the labels of a row stand for."""
    measures: Sequence[str] = ()
    decimals: int = 3
    rows: list[Row] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    used: dict[str, str] = field(default_factory=dict)
    plots: "dict[str, Plot]" = field(default_factory=dict)
    failure: str = ""
    """Why it was not run."""

    def start(self, keys: Sequence[str], measures: Sequence[str], decimals: int = 3) -> None:
        self.keys, self.measures, self.decimals = keys, measures, decimals

    @property
    def published(self) -> dict[tuple[str, ...], Figures]:
        return _published().get(self.name, {})

    def add(
        self,
        labels: Iterable[str],
        ours: Iterable[float | None] = (),
        default: Iterable[float | None] = (),
    ) -> None:
        names, count = tuple(labels), len(self.measures)
        sides = (self.published.get(names, ()), ours, default)
        self.rows.append(Row(names, tuple([*side, *[None] * count][:count] for side in sides)))

    def grid(self) -> list[list[str]]:
        """Two rows of headings, then the rows. A column with no figure is left out."""
        shown = [
            (measure, side)
            for measure in range(len(self.measures))
            for side in range(len(SIDES))
            if any(row.sides[side][measure] is not None for row in self.rows)
        ]
        firsts = dict(reversed(shown))
        return [
            [""] * len(self.keys) + [self.measures[m] * (firsts[m] == s) for m, s in shown],
            [*self.keys, *(SIDES[side] for _, side in shown)],
            *([*row.labels, *(self._text(row.sides[s][m]) for m, s in shown)] for row in self.rows),
        ]

    @property
    def sources(self) -> list[str]:
        return [f"{what}: {source}." for what, source in self.used.items()]

    @property
    def remarks(self) -> list[str]:
        return [f"Not run. {self.failure}"] if self.failure else self.notes + self.sources

    def _text(self, value: float | None) -> str:
        if value is None or isinstance(value, int):
            return "–" if value is None else f"{value:,}"
        if 0 < abs(value) < 0.01:
            return np.format_float_positional(value, precision=2, fractional=False)
        return f"{value:.{self.decimals}f}"


@cache
def _published() -> dict[str, dict[tuple[str, ...], Figures]]:
    tables: dict[str, dict[tuple[str, ...], Figures]] = {}
    for line in (package_files(__package__) / "published.tsv").read_text().splitlines()[1:]:
        name, labels, figures = line.split("\t")
        rows = tables.setdefault(name, {})
        rows[tuple(labels.split(" | "))] = [*map(json.loads, figures.split())]
    return tables
