"""Pairs in an Excel workbook."""

import datetime
import io
import warnings

from lexrel.errors import LexrelError, listed
from lexrel.pairs.delimited import Row


def sheet_rows(data: bytes, name: str) -> list[Row]:
    """The rows of the one sheet that holds a table."""
    from openpyxl import load_workbook

    try:
        with warnings.catch_warnings(action="ignore"):
            sheets = {}
            for sheet in load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets:
                sheet.reset_dimensions()
                rows = enumerate(sheet.iter_rows(values_only=True), 1)
                sheets[sheet.title] = [
                    (n, [*map(_text, cells)]) for n, cells in rows if any(map(_text, cells))
                ]
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise
        raise LexrelError(
            f"{name} is no readable .xlsx workbook ({error}). Save it as CSV."
        ) from error
    tables = [
        title for title, rows in sheets.items() if any(sum(map(bool, c)) > 1 for _, c in rows)
    ]
    if len(tables) > 1:
        raise LexrelError(
            f"{name} has several tables ({listed(tables)}). Save the one that you mean alone."
        )
    return [*sheets[tables[0]]] if tables else []


def _text(value: object) -> str:
    """What the cell shows. Excel turns the word TRUE into a truth value."""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()
    return "" if value is None else str(value).strip()
