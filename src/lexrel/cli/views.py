"""Short views of results, for a terminal."""

import shutil
import textwrap
from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import click

from lexrel.errors import printable

if TYPE_CHECKING:
    from lexrel.api.result import Result

_ROWS = 60
_MORE = "Add -o FILE, or pipe the output, for every row."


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
    relations = _by_relation(result)
    for name, rows in relations.items():
        first = rows[0]
        strengths = f"{first['strength_a']:.2f} in A, {first['strength_b']:.2f} in B"
        _show_heading(name, f"{first['held']}, strength {strengths}")
        for change in ("kept", "lost", "gained"):
            if some := [row for row in rows if row["change"] == change]:
                _show_pairs(some[:20], lead=f"{change} {len(some):,}: ")
    if len(result):
        held = [rows[0]["held"] for rows in relations.values()]
        counts = (f"{held.count(kind):,} in {kind}" for kind in ("both", "only A", "only B"))
        click.secho(f"Relations: {', '.join(counts)}.", bold=True)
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
