"""Sends a result to a file, a pipe or a terminal."""

import io
import shutil
import sys
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import islice
from typing import TYPE_CHECKING, Any, TypeVar

import click

from lexrel import files
from lexrel.errors import printable

if TYPE_CHECKING:
    from rich.table import Table

    from lexrel.api.result import Output, Result

Shown = TypeVar("Shown", bound="Output")
_ROWS = 60
_MORE = "Add -o FILE, or pipe the output, for every row."


def check(path: str | None, *inputs: str | None) -> None:
    """Refuse a bad output before the work starts."""
    from lexrel.pairs.writing import check_format

    if path not in (None, "-"):
        check_format(path)
        files.check_output(path, filter(None, inputs))


def deliver(result: Shown, path: str | None, view: Callable[[Shown], None]) -> None:
    """The result goes to `path` or standard output, and its figures to standard error."""
    from lexrel.pairs.writing import write_tsv

    if path not in (None, "-"):
        result.save(path)
        click.echo(f"Wrote {result.to_arrow().num_rows:,} rows to {path}.", err=True)
    elif path is None and sys.stdout.isatty():
        view(result)
    else:
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8", newline="")
        write_tsv(result.to_arrow(), sys.stdout)
        sys.stdout.flush()
    if result.metrics:
        show_metrics(result.metrics)


def show_metrics(metrics: Sequence[dict[str, Any]]) -> None:
    import pyarrow as pa

    from lexrel.api.result import table_text

    click.echo(table_text(pa.Table.from_pylist(list(metrics))), err=True)


def show_rows(result: "Result") -> None:
    from lexrel.api.result import cell_text

    table = new_table(*result.columns)
    for row in islice(result, _ROWS):
        table.add_row(*map(cell_text, row.values()))
    show(table, f"{len(result) - _ROWS:,} more rows. {_MORE}" if len(result) > _ROWS else "")


def show_relations(result: "Result", pairs_each: int | None = None) -> None:
    """One line for each relation, or as many as `pairs_each` pairs need."""
    from lexrel.api.result import cell_text

    has_strength = "strength" in result.columns
    table = new_table("relation", *["strength"] * has_strength, "pairs", "best pairs")
    # A narrow terminal wraps a few pairs, and a wide one fills its line.
    pairs_each = pairs_each or (4 if shutil.get_terminal_size().columns < 100 else None)
    table.columns[0].max_width = 36
    table.columns[-1].ratio, table.columns[-1].no_wrap = 1, pairs_each is None
    table.expand = True
    relations = defaultdict(list)
    for row in result:
        relations[row["relation"]].append(row)
    for name, rows in relations.items():
        pairs = (f"{row['head']}:{row['tail']}" for row in rows[: pairs_each or 20])
        table.add_row(
            printable(name or "(no answer)"),
            *[cell_text(rows[0].get("strength"))] * has_strength,
            f"{rows[0].get('size') or len(rows):,}",
            " ".join(printable(pair) for pair in pairs if pairs_each or pair not in name.split()),
        )
    if len(result):
        show(table, _MORE)


def new_table(*headers: str) -> "Table":
    from rich.table import Table

    table = Table(box=None, pad_edge=False, header_style="bold")
    for header in headers:
        is_text = header in {"head", "tail", "relation", "gold", "best pairs", ""}
        table.add_column(printable(header), justify="left" if is_text else "right")
    return table


def show(table: "Table", footer: str = "") -> None:
    from rich.console import Console

    console = Console(markup=False, emoji=False, highlight=False)
    console.print(table)
    if footer:
        console.print(footer, style="dim")
