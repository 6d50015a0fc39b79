"""Pair files of plain text, as people and spreadsheets save them."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from lexrel.errors import LexrelError
from lexrel.pairs.columns import named_columns

Row = tuple[int, Sequence[str]]
"""A line number and that line's cells."""

FORMULA = re.compile(r"'*[=+\-@\t\r]")
"""A spreadsheet runs a cell that starts like this, unless an apostrophe comes first."""
_SEPARATORS = ("\t", ",", ";", "|", " ", ":")
_SAMPLE_LINES, _SAMPLE_CHARACTERS = 200, 1_000_000


def split_pair(text: str) -> list[str]:
    r"""Split at colons; `\:` is a colon inside a word."""
    return [part.replace("\\:", ":").strip() for part in re.split(r"(?<!\\):", text)]


def text_rows(text: str, source: str) -> list[Row]:
    """The rows that hold anything, split by the separator that suits most lines."""
    text = re.sub(r"(?m)^```\w*[ \t]*(?=\r?$)", "", text)  # a Markdown fence around the table
    if declared := re.match(r'"?sep=(.)"?[\r\n]', text):  # Excel's own hint
        text, separator = text[declared.end() - 1 :], declared[1]
    else:
        separator = separator_of(text)
    try:
        rows = list(_rows(text, separator, csv.QUOTE_MINIMAL))
        # In a file that nobody quoted, two words that are quotation marks swallow the rows between.
        is_quoted = separator != "\t" or text.startswith("head\ttail\trelation\tscore")
        if is_quoted or '"' not in text or not any("\n" in c for _, row in rows for c in row):
            return rows
    except csv.Error as error:
        if separator != "\t":
            raise LexrelError(f'{source}, {error}. Write a " inside quotes as "".') from error
    try:
        return list(_rows(text, separator, csv.QUOTE_NONE))
    except csv.Error as error:
        raise LexrelError(f"{source}, {error}. Is this a table of pairs?") from error


def separator_of(text: str) -> str:
    lines = io.StringIO(text[:_SAMPLE_CHARACTERS], newline="")
    sample = "".join(islice(filter(str.strip, lines), _SAMPLE_LINES))
    return max(_SEPARATORS, key=lambda candidate: _suitability(sample, candidate))


def _suitability(sample: str, separator: str) -> tuple[bool, float]:
    try:
        rows = [cells for _, cells in _rows(sample, separator, csv.QUOTE_MINIMAL, strict=False)]
    except csv.Error:
        return False, 0
    widths = Counter(len(cells) for cells in rows)
    split_share = 1 - widths[1] / max(len(rows), 1)
    # A tab is never part of a word, and a space or a colon often is.
    preference = {"\t": 0.5, " ": -0.2, ":": -0.1}.get(separator, 0) if split_share else -1
    even = max(widths.values(), default=0) / max(len(rows), 1)
    has_header = any(len(cells) > 1 and named_columns(cells) for cells in rows[:20])
    return has_header, split_share + 0.05 * even + preference


def _rows(text: str, separator: str, quoting: int, strict: bool = True) -> Iterator[Row]:
    lines = io.StringIO(text, newline="")
    if separator == ":":
        yield from ((n, split_pair(line)) for n, line in enumerate(lines, 1) if line.strip())
        return
    reader = csv.reader(
        (line.strip() for line in lines) if separator == " " else lines,
        delimiter=separator,
        quoting=quoting,  # type: ignore[arg-type]
        skipinitialspace=True,
        strict=strict,
    )
    is_tidy = not re.search(rf"[^\S\r\n{re.escape(separator)}]|\"", text)
    guarded = separator in ",;" and "'" in text
    try:
        for cells in reader:
            row = cells if is_tidy else [cell.strip() or cell.strip(" \t") for cell in cells]
            if guarded:
                row = [
                    cell[1:] if cell[:1] == "'" and FORMULA.match(cell) else cell for cell in row
                ]
            if any(row):
                yield reader.line_num, tuple(row)  # the garbage collector rescans lists
    except csv.Error as error:
        raise csv.Error(f"line {reader.line_num:,}: {error}") from error
