"""A folder with one file for each relation, as BATS has."""

from pathlib import Path

from lexrel import files
from lexrel.errors import LexrelError
from lexrel.pairs.plain import text_table
from lexrel.pairs.table import PairTable


def read_folder(folder: Path) -> PairTable:
    """A file's name is its relation, and `a/b` in a tail gives a pair for each alternative."""
    paths = [
        path
        for path in sorted(folder.rglob("*"))
        if path.suffix.lower() in (".txt", ".tsv", ".csv")
        and not path.name.lower().startswith((".", "readme", "license", "licence"))
    ]
    if not paths:
        raise LexrelError(f"{folder} holds no .txt, .tsv or .csv file of pairs.")
    rows = []
    for path in paths:
        text = files.decode(files.read_bytes(path), path)
        for row in text_table(text, str(path)):
            tails = [tail for part in row["tail"].split("/") if (tail := part.strip())]
            rows += [(row["head"], tail, row["relation"] or path.stem) for tail in tails or ["/"]]
    columns = {
        name: [row[i] for row in rows] for i, name in enumerate(("head", "tail", "relation"))
    }
    return PairTable(columns, tuple(map(str, paths)))
