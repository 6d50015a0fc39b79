"""What every verb returns."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from lexrel import files
from lexrel.errors import LexrelError, printable
from lexrel.pairs.table import PairTable
from lexrel.pairs.writing import save_table

if TYPE_CHECKING:
    import pandas as pd

_ROWS_SHOWN = 20
Metrics = dict[str, Any]


class Output(ABC):
    """A table that lexrel made."""

    inputs: tuple[str, ...]
    metrics: Sequence[Metrics] = ()
    """Figures about the table as a whole, one dict for each run or relation."""

    @abstractmethod
    def to_arrow(self) -> pa.Table: ...

    def save(self, path: files.PathLike) -> None:
        """Write .tsv, .csv, .json or .parquet, whole or not at all, and never over an input."""
        files.check_output(path, self.inputs)
        save_table(self.to_arrow(), path)

    def to_pandas(self) -> "pd.DataFrame":
        try:
            return self.to_arrow().to_pandas()
        except ImportError as error:
            raise LexrelError("to_pandas needs pandas: pip install pandas") from error


class Result(PairTable, Output):
    """A pair table. Iterating gives a dict for each row, and `result["head"]` a column."""

    def __init__(
        self,
        columns: Mapping[str, Any],
        inputs: tuple[str, ...] = (),
        metrics: Sequence[Metrics] = (),
    ) -> None:
        super().__init__(columns, inputs)
        self.metrics = list(metrics)

    def __repr__(self) -> str:
        return f"{table_text(self.to_arrow().slice(0, _ROWS_SHOWN))}\n[{len(self):,} pairs]"


def table_text(table: pa.Table) -> str:
    rows = [table.column_names, *(row.values() for row in table.to_pylist())]
    cells = [[cell_text(value) for value in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)


def cell_text(value: object) -> str:
    """A value for display, with nothing that a terminal would act on."""
    text = "" if value is None else f"{value:.3f}" if isinstance(value, float) else str(value)
    return printable(text)
