"""The table that every command reads and writes."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexrel.arrays import Ints

COLUMNS = pa.schema(
    {"head": pa.string(), "tail": pa.string(), "relation": pa.string(), "score": pa.float64()}
)
Pair = tuple[str, str]


class PairTable:
    """`head`, `tail`, `relation` and `score`, then any further columns.

    A pair with no relation has an empty string there, and a missing score is null.
    """

    def __init__(self, columns: Mapping[str, Any], inputs: tuple[str, ...] = ()) -> None:
        rows = len(columns["head"])
        blank = {"relation": pa.repeat("", rows), "score": pa.nulls(rows)}
        given = {**blank, **columns}
        first = pa.table({name: given.pop(name) for name in COLUMNS.names}).cast(COLUMNS)
        self._table = pa.table({**dict(zip(COLUMNS.names, first.columns, strict=True)), **given})
        self.inputs = inputs
        """The files that the table came from, which saving it never overwrites."""

    def __len__(self) -> int:
        return int(self._table.num_rows)

    def __iter__(self) -> Iterator[dict[str, Any]]:
        for batch in self._table.to_batches(10_000):
            yield from batch.to_pylist()

    def __getitem__(self, column: str) -> list[Any]:
        values: list[Any] = self._table[column].to_pylist()
        return values

    @property
    def columns(self) -> list[str]:
        return list(self._table.column_names)

    @property
    def pairs(self) -> list[Pair]:
        return list(zip(self["head"], self["tail"], strict=True))

    @property
    def words(self) -> list[str]:
        """Each head and tail once."""
        both = pa.chunked_array(
            self._table["head"].chunks + self._table["tail"].chunks, pa.string()
        )
        words: list[str] = both.unique().to_pylist()
        return words

    def numbered(self) -> tuple[list[str], Ints]:
        """The distinct words, and each row's head and tail as positions among those."""
        words = self.words
        known = pa.array(words, pa.string())
        sides = [pc.index_in(self._table[side], known).to_numpy() for side in ("head", "tail")]
        return words, np.stack(sides, axis=1).astype(np.int64)

    @property
    def labels(self) -> list[str]:
        """The true labels: the column `gold` of an earlier result, or else `relation`."""
        given = self["gold" if "gold" in self.columns else "relation"]
        return ["" if label is None else str(label) for label in given]

    @property
    def rejected(self) -> list[bool]:
        """Which rows a person has turned down, in the column `review`."""
        return self._reviewed("reject")

    @property
    def accepted(self) -> list[bool]:
        return self._reviewed("accept")

    def _reviewed(self, verdict: str) -> list[bool]:
        if "review" not in self.columns:
            return [False] * len(self)
        return [str(review).lstrip().lower().startswith(verdict) for review in self["review"]]

    def marking(self, composed: Sequence[str]) -> Self:
        """Add the column `composed` if a row holds one of these words."""
        words = pa.array(composed, pa.string())
        marks = pc.or_(*(pc.is_in(self._table[side], words) for side in ("head", "tail")))
        if pc.any(marks).as_py():
            self.add({"composed": marks})
        return self

    def add(self, columns: Mapping[str, Any]) -> None:
        """Add columns, in place of any that have their names."""
        self._table = pa.table({**self.by_name(), **columns})

    def by_name(self) -> dict[str, Any]:
        return dict(zip(self.columns, self._table.columns, strict=True))

    def to_arrow(self) -> pa.Table:
        return self._table

    def answered(self, answers: Mapping[str, Any]) -> dict[str, Any]:
        """These rows with new answers. A label that came in is kept as `gold`."""
        columns = self.by_name()
        labels = columns.pop("relation")
        stale = ("p(", "relation by ")
        columns = {k: v for k, v in columns.items() if k != "composed" and not k.startswith(stale)}
        if "gold" not in columns and any(labels.unique().to_pylist()):
            columns["gold"] = labels
        return {**columns, **answers}


def joined(tables: Sequence[PairTable]) -> PairTable:
    whole = pa.concat_tables([table.to_arrow() for table in tables], promote_options="permissive")
    inputs = tuple(name for table in tables for name in table.inputs)
    return PairTable(dict(zip(whole.column_names, whole.columns, strict=True)), inputs)
