"""What every verb returns."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from lexrel import files
from lexrel.errors import LexrelError, printable
from lexrel.pairs.table import PairTable
from lexrel.pairs.writing import save_table

if TYPE_CHECKING:
    import pandas as pd

_ROWS_SHOWN = 20


class Result(PairTable):
    """A pair table. Iterating gives a dict for each row, and `result["head"]` a column."""

    def save(self, path: files.PathLike) -> None:
        """Write .tsv, .csv, .json or .parquet, whole or not at all, and never over an input."""
        files.check_output(path, self.inputs)
        save_table(self.to_arrow(), path)

    def to_pandas(self) -> "pd.DataFrame":
        try:
            return self.to_arrow().to_pandas()
        except ImportError as error:
            raise LexrelError("to_pandas needs pandas: pip install pandas") from error

    def __repr__(self) -> str:
        rows = [self.columns, *(map(cell_text, row.values()) for row in self._first_rows())]
        cells = [list(row) for row in rows]
        widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
        lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in cells]
        return "\n".join([*lines, f"[{len(self):,} pairs]"])

    def _first_rows(self) -> list[Mapping[str, Any]]:
        return list(self.to_arrow().slice(0, _ROWS_SHOWN).to_pylist())


def cell_text(value: object) -> str:
    """A value for display, with nothing that a terminal would act on."""
    text = "" if value is None else f"{value:.3f}" if isinstance(value, float) else str(value)
    return printable(text)
