"""The result of `reproduce`, as text, a page, Markdown or a table."""

import base64
import html
import re
import textwrap
from collections.abc import Sequence
from importlib.resources import files as package_files
from pathlib import Path
from string import Template

import pyarrow as pa

from lexrel import files
from lexrel.api.result import Output, aligned
from lexrel.errors import LexrelError, printable
from lexrel.experiments.table import SIDES, Table
from lexrel.pairs.writing import TABLES, save_table
from lexrel.report.saving import FIGURES, PAGE
from lexrel.report.scene import Scene

LEGEND = (
    "paper: the published figure. ours: the paper's method, on what the table used. "
    "default: lexrel's default method, on the same."
)
_FORMATS = (PAGE, ".md", *TABLES, *FIGURES)
_COLUMNS = pa.schema(
    dict.fromkeys(("experiment", "row", "measure"), pa.string())
    | dict.fromkeys(SIDES, pa.float64())
    | {"used": pa.string()}
)


def check_output(path: files.PathLike, names: Sequence[str]) -> str:
    if (extension := Path(path).suffix.lower()) not in _FORMATS:
        raise LexrelError(f"{path}: the extension chooses the format. Use {', '.join(_FORMATS)}.")
    if extension in FIGURES and not (len(names) == 1 and "figure" in names[0]):
        raise LexrelError(f"{extension} holds one figure. Name that alone, or write {PAGE}.")
    return extension


class Reproduction(Output):
    def __init__(self, tables: list[Table], inputs: tuple[str, ...]) -> None:
        self.tables, self.inputs = tables, inputs
        self.failures = {table.name: table.failure for table in tables if table.failure}
        """Why each experiment that is missing did not run."""

    def to_arrow(self) -> pa.Table:
        """A row for each figure, with what its table used."""
        rows = [
            (table.name, ", ".join(row.labels), measure, *figures, " ".join(table.sources))
            for table in self.tables
            for row in table.rows
            for measure, *figures in zip(table.measures, *row.sides, strict=True)
        ]
        records = [dict(zip(_COLUMNS.names, row, strict=True)) for row in rows]
        return pa.Table.from_pylist(records, _COLUMNS)

    def save(
        self, path: files.PathLike, *, plot: str | None = None, language: str | None = None
    ) -> None:
        """Write one page (.html), Markdown (.md), a table, or the picture of a single figure."""
        files.check_output(path, self.inputs)
        extension = check_output(path, [table.name for table in self.tables])
        if extension in TABLES:
            save_table(self.to_arrow(), path)
            return
        with files.replacing(path) as scratch:
            if extension in FIGURES:
                from lexrel.report.figures import save_figure

                save_figure(next(iter(self.tables[0].plots.values())), scratch, extension)
            elif extension == PAGE:
                page = Template((package_files(__package__) / "page.html").read_text("utf-8"))
                scratch.write_text(page.substitute(body=self._repr_html_()), "utf-8")
            else:
                parts = ["# The papers' tables", LEGEND, *map(_markdown, self.tables)]
                scratch.write_text("\n\n".join(parts) + "\n", "utf-8")

    def _scene(self) -> Scene:
        raise LexrelError("Each figure is in the `plots` of its table, among `tables`.")

    def __repr__(self) -> str:
        return "\n\n".join([*map(_text, self.tables), textwrap.fill(LEGEND, 100)])

    def _repr_html_(self) -> str:
        links = " ".join(f'<a href="#{table.name}">{table.name}</a>' for table in self.tables)
        return f"<p>{LEGEND}</p><nav>{links}</nav>{''.join(map(_html, self.tables))}"


def _text(table: Table) -> str:
    remarks = [textwrap.fill(printable(line), 100) for line in table.remarks]
    remarks += ["Add -o FILE.html or FILE.png for the picture."] * bool(table.plots)
    grid = [aligned(table.grid())] * bool(table.rows)
    return "\n".join([f"{table.name}: {table.title}", *grid, *remarks])


def _markdown(table: Table) -> str:
    def line(cells: Sequence[str]) -> str:
        return f"| {' | '.join(map(_escaped, cells))} |"

    above, heads, *rows = table.grid()
    headings = [
        f"{measure}: {side}" if measure else side
        for measure, side in zip(above, heads, strict=True)
    ]
    rule = "|" + "---|" * len(table.keys) + "--:|" * (len(heads) - len(table.keys))
    grid = ["\n".join([line(headings), rule, *map(line, rows)])] * bool(rows)
    remarks = "\n".join(f"- {_escaped(remark)}" for remark in table.remarks)
    return "\n\n".join([f"## {table.name}: {table.title}", *grid, remarks])


def _escaped(text: str) -> str:
    return re.sub(r"([\\`*\[\]<>|&$]|(?<!\w)_|_(?!\w))", r"\\\1", printable(text))


def _html(table: Table) -> str:
    above, heads, *rows = table.grid()
    kinds = [
        "label" if place < len(table.keys) else f"{side} first" if measure else side
        for place, (measure, side) in enumerate(zip(above, heads, strict=True))
    ]

    def line(tag: str, cells: Sequence[str]) -> str:
        texts = zip(kinds, map(html.escape, cells), strict=True)
        return "<tr>" + "".join(f'<{tag} class="{kind}">{text}</{tag}>' for kind, text in texts)

    parts = [f'<h2 id="{table.name}">{table.name}: {html.escape(table.title)}</h2>']
    for caption, plot in table.plots.items():
        picture = f"data:image/png;base64,{base64.b64encode(plot._repr_png_()).decode()}"
        parts.append(
            f'<figure><img src="{picture}" alt=""><figcaption>{caption}</figcaption></figure>'
        )
    if rows:
        lines = [line("th", above), line("th", heads), *(line("td", row) for row in rows)]
        parts.append(f"<div><table>{''.join(lines)}</table></div>")
    remarks = "".join(f"<li>{html.escape(remark)}</li>" for remark in table.remarks)
    parts.append(f"<ul>{remarks}</ul>")
    return f'<section class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</section>'
