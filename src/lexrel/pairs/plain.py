"""A table in plain text. A large, regular one is read through Arrow, and others row by row."""

import re

import pyarrow as pa
import pyarrow.compute as pc

from lexrel.pairs.columns import guessed_columns
from lexrel.pairs.delimited import separator_of, text_rows
from lexrel.pairs.rows import ROWS_ABOVE_HEADER, find_header, from_rows
from lexrel.pairs.table import PairTable

LEAST_CHARACTERS = 100_000
_NEEDS_CARE = r"^[\pZ\pC]|[\pZ\pC]$|^'+[=+\-@]|^```"
"""Space to trim, a guard against formulas, or a Markdown fence."""
_NUMBER = r"^(-?\d+\.?\d*(e[-+]?\d+)?)?$"


def text_table(text: str, name: str) -> PairTable:
    return _through_arrow(text, name) or from_rows(text_rows(text, name), name)


def _through_arrow(text: str, name: str) -> PairTable | None:
    """None for anything irregular, which the reader by rows then handles or explains."""
    from pyarrow import csv

    if len(text) < LEAST_CHARACTERS or '"' in text or text.startswith("sep="):
        return None
    separator, first_line = separator_of(text), re.split(r"[\r\n]", text, maxsplit=1)[0]
    places = [str(place) for place in range(first_line.count(separator) + 1)]
    if separator in " :" or len(places) < 2:
        return None
    try:
        cells = csv.read_csv(
            pa.BufferReader(text.encode()),
            csv.ReadOptions(column_names=places),
            csv.ParseOptions(delimiter=separator),
            csv.ConvertOptions(column_types=dict.fromkeys(places, pa.string())),
        )
    except pa.ArrowInvalid:
        return None
    top = [(0, tuple(row.values())) for row in cells.slice(0, ROWS_ABOVE_HEADER).to_pylist()]
    (names, start), first = find_header(top), top[0][1]
    columns = cells.slice(start).columns
    distinct = [column.unique() for column in columns]
    if (
        start != bool(names)
        or not all(first)
        or any(_holds(column, _NEEDS_CARE) for column in (pa.array(first), *distinct))
        or (names and all(pc.any(pc.equal(*x)).as_py() for x in zip(distinct, first, strict=True)))
        or (not names and "relation" in map(str.lower, first))
        or any(column.startswith("column ") for column in names or ())
        or (not names and any(_holds(column, "^$") for column in distinct))
    ):
        return None
    names = names or guessed_columns([x.to_pylist() for x in distinct], name)
    table = dict(zip(names, columns, strict=True))
    if any(table[side].index("").as_py() >= 0 for side in ("head", "tail")):
        return None
    if (scores := table.get("score")) is not None:
        if not pc.all(pc.match_substring_regex(scores, _NUMBER)).as_py():
            return None
        table["score"] = pc.if_else(pc.equal(scores, ""), None, scores).cast(pa.float64())
    return PairTable(table)


def _holds(cells: pa.Array, pattern: str) -> bool:
    return bool(pc.any(pc.match_substring_regex(cells, pattern)).as_py())
