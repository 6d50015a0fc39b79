"""From rows of cells to a pair table: the title, the header and the checks."""

from collections.abc import Sequence
from typing import Any

from lexrel.errors import LexrelError
from lexrel.pairs.columns import guessed_columns, is_plain_pair, named_columns
from lexrel.pairs.delimited import Row
from lexrel.pairs.table import PairTable
from lexrel.progress import note

ROWS_ABOVE_HEADER = 20


def from_rows(rows: list[Row], name: str) -> PairTable:
    """Find the header, if there is one, below any title, and the pairs below that."""
    names, start = find_header(rows)
    if skipped := rows[: start - bool(names)]:
        note(f"{name}: the text up to line {skipped[-1][0]} is read as a title, not as pairs.")
    header, body = rows[start - 1][1] if names else None, rows[start:]
    if (
        names is None
        and body
        and "relation" in (first := {c.lower() for c in body[0][1]})
        and first & {"head", "tail"}
    ):
        raise LexrelError(f"{name}, line {body[0][0]}: the header needs both head and tail.")
    if names:
        body = [row for row in body if row[1] != header]  # files joined with cat
    elif not body:
        raise LexrelError(f"{name} holds no pairs. Each line needs a head and a tail.")
    else:
        body = _without_empty_margin(body)
    width = len(names) if names else max(_filled(body[0][1]), 2)
    table = [cells for _, cells in body]
    for index, (number, cells) in enumerate(body):
        if len(cells) != width:
            if _filled(cells) > width:
                raise LexrelError(
                    f"{name}, line {number:,}: {_filled(cells)} fields, where line "
                    f"{rows[start - bool(names)][0]} has {width}. "
                    "Quote a word that holds the separator."
                )
            table[index] = (*cells[:width], *[""] * (width - len(cells)))
    names = names or guessed_columns([set(c) for c in zip(*table, strict=True)], name)
    columns = {key: [cells[index] for cells in table] for index, key in enumerate(names)}
    columns = {key: c for key, c in columns.items() if not key.startswith("column ") or any(c)}
    return checked(columns, name, "line", [number for number, _ in body])


def find_header(rows: Sequence[Row]) -> tuple[list[str] | None, int]:
    """The column names, if given, and where the pairs start."""
    top = [cells for _, cells in rows[:ROWS_ABOVE_HEADER]]
    pairs_above = 0
    for index, cells in enumerate(top):
        names = named_columns(cells) if pairs_above < 2 and not is_plain_pair(cells) else None
        # Below a row as full as the table, "source target" is a pair and no header.
        if names and (not pairs_above or {"head", "tail"} <= {cell.lower() for cell in cells}):
            return names, index + 1
        pairs_above += _count(cells) >= max(_count(top[-1]), 2)
    return None, next((index for index, cells in enumerate(top) if _count(cells) > 1), len(rows))


def _count(cells: Sequence[str]) -> int:
    return len(cells) - cells.count("")


def _filled(cells: Sequence[str]) -> int:
    """How many cells there are up to the last one that holds something."""
    return max((index + 1 for index, cell in enumerate(cells) if cell), default=0)


def _without_empty_margin(rows: list[Row]) -> list[Row]:
    while not any(cells[0] for _, cells in rows):
        rows = [(number, cells[1:]) for number, cells in rows]
    return rows


def checked(columns: dict[str, Any], name: str, unit: str, numbers: Sequence[int]) -> PairTable:
    if isinstance(columns.get("score"), list):
        scores = []
        for number, text in zip(numbers, columns["score"], strict=True):
            try:
                scores.append(float(text.replace(",", ".")) if text else None)
            except ValueError:
                raise LexrelError(
                    f"{name}, {unit} {number:,}: the score {text!r} is not a number."
                ) from None
        columns["score"] = scores
    table = PairTable(columns)
    for side in ("head", "tail"):
        if (row := table.to_arrow()[side].index("").as_py()) >= 0:
            raise LexrelError(
                f"{name}, {unit} {numbers[row]:,}: the {side} is missing. "
                f"Give both words, or remove the {unit}."
            )
    return table
