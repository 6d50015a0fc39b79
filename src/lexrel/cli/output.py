"""Sends a result to a file, a pipe or a terminal."""

import io
import shutil
import sys
import textwrap
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

import click

from lexrel import files
from lexrel.errors import printable

if TYPE_CHECKING:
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
    from lexrel.api.result import table_text

    click.echo(table_text(result.to_arrow().slice(0, _ROWS)))
    if len(result) > _ROWS:
        click.secho(f"{len(result) - _ROWS:,} more rows. {_MORE}", dim=True)


def show_relations(result: "Result", pairs_each: int | None = None) -> None:
    """A heading for each relation, then one line of its best pairs, or `pairs_each` of them."""
    relations = defaultdict(list)
    for row in result:
        relations[row["relation"]].append(row)
    width = shutil.get_terminal_size().columns
    for name, rows in relations.items():
        about = f"{rows[0].get('size') or len(rows):,} pairs"
        if "strength" in rows[0]:
            about += f", strength {rows[0]['strength']:.2f}"
        click.echo(f"{click.style(printable(name or '(no answer)'), bold=True)}  {about}")
        pairs = " ".join(printable(f"{r['head']}:{r['tail']}") for r in rows[: pairs_each or 20])
        lines = textwrap.wrap(pairs, max(width - 5, 20), break_on_hyphens=False)
        for line in lines if pairs_each else lines[:1]:
            click.echo(f"    {line}")
    if relations:
        click.secho(_MORE, dim=True)
