"""What every verb returns."""

import html
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from lexrel import files
from lexrel.api.arguments import matching_label
from lexrel.errors import needing, printable
from lexrel.pairs.table import PairTable
from lexrel.pairs.writing import TABLES, save_table
from lexrel.report.saving import check_format, figure_of, save_report
from lexrel.report.scene import NO_ANSWER, Origin, Scene

if TYPE_CHECKING:
    import pandas as pd

    from lexrel.report.figures import Plot

_ROWS_SHOWN = 20
Metrics = dict[str, Any]


class Output(ABC):
    """A table that lexrel made."""

    inputs: tuple[str, ...]
    metrics: Sequence[Metrics] = ()
    """Figures about the table as a whole, one dict for each run or relation."""

    @abstractmethod
    def to_arrow(self) -> pa.Table: ...

    @abstractmethod
    def _scene(self) -> Scene: ...

    def save(
        self, path: files.PathLike, *, plot: str | None = None, language: str | None = None
    ) -> None:
        """Write the format that `path` ends in, whole or not at all, and never over an input.

        Tables are .tsv, .csv, .json and .parquet, the explorer is .html, and a `plot` is .png, .svg
        or .pdf. Exports are .txt for synonyms, .graphml, and .ttl for SKOS in a `language`.
        """
        files.check_output(path, self.inputs)
        if check_format(path, plot=plot) in TABLES:
            save_table(self.to_arrow(), path)
        else:
            save_report(self._scene(), path, plot, language)

    def plot(self, kind: str | None = None, *, relations: str | Iterable[str] = ()) -> "Plot":
        """Draw the "map", the "arrows" of some `relations`, the "silhouette" or the "confusion"."""
        scene, asked = self._scene(), [relations] if isinstance(relations, str) else relations
        numbers = [scene.names.index(matching_label(name, scene.names)) for name in asked]
        return figure_of(scene, kind, numbers)

    def _repr_html_(self) -> str:
        return _html_table(self.to_arrow(), _ROWS_SHOWN, "rows")

    def to_pandas(self) -> "pd.DataFrame":
        with needing("pandas", "to_pandas"):
            return self.to_arrow().to_pandas()


class Result(PairTable, Output):
    """A pair table. Iterating gives a dict for each row, and `result["head"]` a column."""

    def __init__(
        self,
        columns: Mapping[str, Any],
        inputs: tuple[str, ...] = (),
        metrics: Sequence[Metrics] = (),
        origin: Origin | None = None,
    ) -> None:
        super().__init__(columns, inputs)
        self.metrics, self.origin = list(metrics), origin or Origin()

    def _scene(self) -> Scene:
        return Scene(self, self.origin, self.metrics)

    def _repr_html_(self) -> str:
        """The first rows of a mined result would all be of its first relation."""
        if self.origin.verb not in ("discover", "cluster", "compare") or not len(self):
            return super()._repr_html_()
        scene = self._scene()
        best = [[":".join(scene.pairs[row]) for row in rows[:6]] for rows in scene.members]
        overview = {
            "relation": [name or NO_ANSWER for name in scene.names],
            "rows": [len(rows) for rows in scene.members],
            "best pairs": [", ".join(pairs) for pairs in best],
        }
        return _html_table(pa.table(overview), 5 * _ROWS_SHOWN, "relations")

    def __repr__(self) -> str:
        return f"{table_text(self.to_arrow().slice(0, _ROWS_SHOWN))}\n[{len(self):,} pairs]"


def table_text(table: pa.Table) -> str:
    return aligned([table.column_names, *(row.values() for row in table.to_pylist())])


def aligned(rows: Iterable[Iterable[object]]) -> str:
    cells = [[cell_text(value) for value in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)


def _html_table(table: pa.Table, most: int, what: str) -> str:
    rows = table.slice(0, most).to_pylist()
    lines = [_html_row("th", table.column_names), *(_html_row("td", r.values()) for r in rows)]
    # The classes keep a notebook from reading $a$ as mathematics.
    return (
        f'<table class="tex2jax_ignore mathjax_ignore">{"".join(lines)}</table>'
        f"<p>{len(rows):,} of {len(table):,} {what}</p>"
    )


def _html_row(tag: str, values: Iterable[object]) -> str:
    return f"<tr>{''.join(f'<{tag}>{html.escape(cell_text(v))}</{tag}>' for v in values)}</tr>"


def cell_text(value: object) -> str:
    """A value for display, with nothing that a terminal would act on."""
    text = "" if value is None else f"{value:.3f}" if isinstance(value, float) else str(value)
    return printable(text)
