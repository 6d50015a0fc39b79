"""Writes a pair table as TSV, CSV, JSON or Parquet."""

import csv
import io
import json
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any, TextIO

import pyarrow as pa
import pyarrow.compute as pc

from lexrel import files
from lexrel.pairs.delimited import FORMULA

FORMAT_KEY, FORMAT_VERSION = b"lexrel.format", b"1"
DECIMALS = 6
_BATCH = 10_000


def write_tsv(table: pa.Table, file: TextIO) -> None:
    rows = _rows(table)
    while batch := list(islice(rows, _BATCH)):
        text = io.StringIO()
        csv.writer(text, delimiter="\t", lineterminator="\n").writerows(batch)
        file.write(text.getvalue())


def save_table(table: pa.Table, path: files.PathLike) -> None:
    with files.replacing(path) as scratch:
        TABLES[Path(path).suffix.lower()](table, scratch)


def _rows(table: pa.Table) -> Iterator[tuple[Any, ...]]:
    yield tuple(table.column_names)
    for batch in table.to_batches(_BATCH):
        columns = (pc.round(c, DECIMALS) if pa.types.is_floating(c.type) else c for c in batch)
        yield from zip(*(column.to_pylist() for column in columns), strict=True)


def _save_tsv(table: pa.Table, path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        write_tsv(table, file)


def _save_csv(table: pa.Table, path: Path) -> None:
    rows = [
        [f"'{cell}" if isinstance(cell, str) and FORMULA.match(cell) else cell for cell in row]
        for row in _rows(table)
    ]
    # Excel reads UTF-8 only after a byte-order mark.
    plain = all(cell.isascii() for row in rows for cell in row if isinstance(cell, str))
    with path.open("w", encoding="utf-8" if plain else "utf-8-sig", newline="") as file:
        csv.writer(file).writerows(rows)


def _save_json(table: pa.Table, path: Path) -> None:
    rows = _rows(table)
    names = next(rows)
    records = (dict(zip(names, row, strict=True)) for row in rows)
    lines = (json.dumps(record, ensure_ascii=False, default=str) for record in records)
    path.write_text("[\n" + ",\n".join(lines) + "\n]\n", encoding="utf-8")


def _save_parquet(table: pa.Table, path: Path) -> None:
    import pyarrow.parquet as pq

    pq.write_table(table.replace_schema_metadata({FORMAT_KEY: FORMAT_VERSION}), path)


TABLES: dict[str, Callable[[pa.Table, Path], None]] = {
    ".tsv": _save_tsv,
    ".csv": _save_csv,
    ".json": _save_json,
    ".parquet": _save_parquet,
}
