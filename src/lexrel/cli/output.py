"""Sends a result to a file, a pipe or a terminal."""

import io
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import click

from lexrel import files
from lexrel.cli.options import chosen_plot
from lexrel.cli.views import show_metrics

if TYPE_CHECKING:
    from lexrel.api.result import Output

Shown = TypeVar("Shown", bound="Output")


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
