"""From whatever a user has to a pair table."""

import io
import json
import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa

from lexrel import files
from lexrel.errors import LexrelError
from lexrel.pairs.analogies import analogy_rows, is_analogies
from lexrel.pairs.columns import named_columns
from lexrel.pairs.delimited import split_pair
from lexrel.pairs.folders import read_folder
from lexrel.pairs.plain import text_table
from lexrel.pairs.rows import checked, from_rows
from lexrel.pairs.table import COLUMNS, PairTable, joined
from lexrel.pairs.workbooks import sheet_rows
from lexrel.pairs.writing import FORMAT_KEY, FORMAT_VERSION
from lexrel.unpacking import DAMAGE, damaged, unpacked

MAX_BYTES = 2_000_000_000
_GIVEN = "the given pairs"
_PAIR_FORM = r"Write head:tail, with \: for a colon inside a word."


def read_pairs(source: Any) -> PairTable:
    """Read a path, `-`, `a:b`, tuples, dicts, a DataFrame, an Arrow table or an earlier result."""
    if isinstance(source, PairTable):
        return source
    if isinstance(source, str | os.PathLike):
        name = os.fspath(source)
        if not isinstance(source, str) or _is_path(name):
            return _from_file(name)
        if len(words := split_pair(name)) != 2 or not all(words):
            raise LexrelError(f"{name} is neither a file nor a pair. {_PAIR_FORM}")
        return _from_items([words], _GIVEN)
    if isinstance(source, pa.Table):
        return _from_arrow(source, _GIVEN)
    if hasattr(source, "columns") and hasattr(source, "__arrow_c_stream__"):
        return _from_frame(source)
    if isinstance(source, Iterable):
        return _from_items(source, _GIVEN)
    raise LexrelError(f"Cannot read pairs from {source!r}. Give a path or a list of tuples.")


def read_arguments(arguments: Sequence[str], paths: Sequence[str] = ()) -> PairTable:
    """One table from a command's arguments, each a pair or a file, and from further files."""
    return joined([*map(read_pairs, arguments), *map(_from_file, paths)] or [read_pairs(())])


def _is_path(name: str) -> bool:
    endings = {".tsv", ".csv", ".txt", ".json", ".parquet", ".xlsx", ".gz"}
    return (
        name == files.STANDARD_INPUT
        or os.path.lexists(name)
        or Path(name).suffix.lower() in endings
    )


def _from_file(path: str) -> PairTable:
    if Path(path).expanduser().is_dir():
        return read_folder(Path(path).expanduser())
    name = "standard input" if path == files.STANDARD_INPUT else path
    try:
        data = unpacked(io.BytesIO(files.read_bytes(path))).read(MAX_BYTES + 1)
    except DAMAGE as error:
        raise damaged(name, error) from error
    if len(data) > MAX_BYTES:
        raise LexrelError(f"{name} holds over {MAX_BYTES / 1e9:g} GB. Split it into several files.")
    if data.startswith(b"PAR1") and b"\0" in data:
        table = _from_arrow(_parquet(data, name), name)
    elif data.startswith(b"PK\x03\x04"):
        table = from_rows(sheet_rows(data, name), name)
    else:
        text = files.decode(data, name)
        if path.lower().endswith(".json") or text.lstrip()[:2] in {"[{", "[[", "[\n", "[]"}:
            table = _from_items(_json(text, name), name)
        elif is_analogies(text):
            table = from_rows(analogy_rows(text, name), name)
        else:
            table = text_table(text, name)
    table.inputs = (path,)
    return table


def _parquet(data: bytes, name: str) -> pa.Table:
    import pyarrow.parquet as pq

    try:
        table = pq.read_table(pa.BufferReader(data))
    except (pa.ArrowException, OSError) as error:
        raise LexrelError(f"{name}: the Parquet file is cut off or damaged ({error}).") from error
    if (table.schema.metadata or {}).get(FORMAT_KEY, FORMAT_VERSION) != FORMAT_VERSION:
        raise LexrelError(f"{name} was written by a newer lexrel. Upgrade lexrel to read it.")
    return table


def _json(text: str, name: str) -> Any:
    try:
        items = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise LexrelError(f"{name}: this is not valid JSON: {error}.") from error
    if not isinstance(items, list | dict):
        raise LexrelError(f'{name}: expected a list such as [{{"head": "a", "tail": "b"}}].')
    return items


def _from_frame(frame: Any) -> PairTable:
    try:
        table = pa.table(frame)
    except (pa.ArrowException, ValueError) as error:
        raise LexrelError(
            f"Cannot read the DataFrame: {error}. Give each column one type."
        ) from error
    return _from_arrow(table.select(range(len(frame.columns))), _GIVEN)


def _from_arrow(table: pa.Table, name: str) -> PairTable:
    if table.num_columns < 2:
        raise LexrelError(f"{name}: a table of pairs needs two columns, head and tail.")
    names = named_columns(table.column_names)
    if names is None:
        names = [*COLUMNS.names[: min(table.num_columns, 3)], *table.column_names[3:]]
    columns = dict(zip(names, table.columns, strict=True))
    try:
        for field in COLUMNS:
            if field.name in columns:
                column = columns[field.name].cast(field.type)
                columns[field.name] = column if field.name == "score" else column.fill_null("")
    except pa.ArrowException as error:
        raise LexrelError(f"{name}: the column {field.name} cannot be read: {error}.") from error
    return checked(columns, name, "row", range(1, table.num_rows + 1))


def _from_items(items: Iterable[Any], name: str) -> PairTable:
    if isinstance(items, Mapping):
        items = _mapping_items(items)
    listed = list(items)
    if len(listed) == 2 and all(isinstance(item, str) and ":" not in item for item in listed):
        listed = [listed]
    if listed and all(isinstance(item, Mapping) for item in listed):
        keys = dict.fromkeys(key for item in listed for key in item)
        try:
            table = pa.table({str(key): [item.get(key) for item in listed] for key in keys})
        except (pa.ArrowException, OverflowError) as error:
            raise LexrelError(f"{name}: a field holds values of several types: {error}.") from error
        return _from_arrow(table, name)
    rows = []
    for number, item in enumerate(listed, 1):
        cells = split_pair(item) if isinstance(item, str) else item
        size = len(cells) if hasattr(cells, "__len__") and not isinstance(cells, Mapping) else 0
        if size not in ((2,) if isinstance(item, str) else (2, 3, 4)):
            raise LexrelError(f"{name}, row {number:,}: {item!r} is not a pair. {_PAIR_FORM}")
        rows.append(["" if cell is None else str(cell) for cell in cells] + [""] * (4 - size))
    columns = {key: [row[index] for row in rows] for index, key in enumerate(COLUMNS.names)}
    return checked(columns, name, "row", range(1, len(rows) + 1))


def _mapping_items(mapping: Mapping[Any, Any]) -> Iterable[Any]:
    """A dict of head to tail, of relation to pairs, or of column name to values."""
    if not all(isinstance(value, list | tuple) for value in mapping.values()):
        return mapping.items()
    if named_columns([str(key) for key in mapping]) and len(set(map(len, mapping.values()))) == 1:
        return [dict(zip(mapping, row, strict=True)) for row in zip(*mapping.values(), strict=True)]
    return [
        (*pair, relation) if isinstance(pair, list | tuple) else (relation, pair)
        for relation, pairs in mapping.items()
        for pair in pairs
    ]
