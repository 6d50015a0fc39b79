"""Sends a result to a file, a pipe or a terminal."""

import io
import shutil
import sys
import textwrap
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from lexrel import files
from lexrel.cli.options import chosen_plot
from lexrel.errors import printable

if TYPE_CHECKING:
    from lexrel.api.result import Output, Result

Shown = TypeVar("Shown", bound="Output")
_ROWS = 60
_MORE = "Add -o FILE, or pipe the output, for every row."


def check(path: str | None, *inputs: str | None, exports: bool = False) -> None:
    """Refuse a bad output before the work starts."""
    from lexrel.report.saving import check_format

    if path in (None, "-") and chosen_plot():
        raise click.UsageError("--plot needs -o FILE, such as figure.png.")
    if path not in (None, "-"):
        check_format(path, exports, chosen_plot())
        files.check_output(path, filter(None, inputs))


def deliver(result: Shown, path: str | None, view: Callable[[Shown], None]) -> None:
    """The result goes to `path` or standard output, and its figures to standard error."""
    from lexrel.pairs.writing import TABLES, write_tsv

    if path not in (None, "-"):
        result.save(path, plot=chosen_plot())
        rows = f"{result.to_arrow().num_rows:,} rows to " * (Path(path).suffix.lower() in TABLES)
        click.echo(f"Wrote {rows}{path}.", err=True)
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
    for name, rows in _by_relation(result).items():
        about = f"{rows[0].get('size') or len(rows):,} pairs"
        if "strength" in rows[0]:
            about += f", strength {rows[0]['strength']:.2f}"
        _show_heading(name, about)
        _show_pairs(rows[: pairs_each or 20], whole=bool(pairs_each))
        if quote := next((row["evidence_1"] for row in rows if row.get("evidence_1")), None):
            click.secho(f"    {textwrap.shorten(printable(quote), 2 * _width())}", dim=True)
    if len(result):
        click.secho(_MORE, dim=True)


def show_comparison(result: "Result") -> None:
    for name, rows in _by_relation(result).items():
        first = rows[0]
        strengths = f"{first['strength_a']:.2f} in A, {first['strength_b']:.2f} in B"
        _show_heading(name, f"{first['held']}, strength {strengths}")
        for change in ("kept", "lost", "gained"):
            if some := [row for row in rows if row["change"] == change]:
                _show_pairs(some[:20], lead=f"{change} {len(some):,}: ")
    if len(result):
        click.secho(_MORE, dim=True)


def show_thesaurus(result: "Result") -> None:
    entries: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for row in result:
        if row.get("review") != "rejected":
            score = "" if row["score"] is None else f" {row['score']:.2f}"
            entries[row["head"]][row["relation"]].append(row["tail"] + score)
    for head, relations in entries.items():
        click.secho(printable(head), bold=True)
        for name, tails in relations.items():
            line = printable(f"{name:11} {', '.join(tails)}")
            click.echo(
                textwrap.fill(line, _width(), initial_indent=" " * 4, subsequent_indent=" " * 16)
            )


def _by_relation(result: "Result") -> dict[str, list[dict[str, Any]]]:
    relations = defaultdict(list)
    for row in result:
        relations[row["relation"]].append(row)
    return relations


def _show_heading(name: str, about: str) -> None:
    click.echo(f"{click.style(printable(name or '(no answer)'), bold=True)}  {about}")


def _show_pairs(rows: list[dict[str, Any]], whole: bool = False, lead: str = "") -> None:
    pairs = " ".join(printable(f"{row['head']}:{row['tail']}") for row in rows)
    for line in textwrap.wrap(lead + pairs, _width(), break_on_hyphens=False)[
        : None if whole else 1
    ]:
        click.echo(f"    {line}")


def _width() -> int:
    return max(shutil.get_terminal_size().columns - 5, 20)
