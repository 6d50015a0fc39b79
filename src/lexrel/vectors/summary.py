"""What `lexrel vectors info` says about a source."""

import numpy as np
import pyarrow.compute as pc

from lexrel.arrays import row_dots
from lexrel.vectors.table import WordTable
from lexrel.vectors.vocabulary import order_of

_SAMPLE = 2000


def summarise(table: WordTable) -> dict[str, object]:
    """Counts of oddities appear only where there are any."""
    words, about = table.words, table.about
    rows = table.matrix[table.rows[:: len(words) // _SAMPLE + 1]]
    lengths = np.sqrt(row_dots(rows, rows))
    odd = {
        "left out as zero or not finite": table.left_out,
        "repeated, so the first counts": len(words) - pc.count_distinct(words).as_py(),
        "sharing a vector with an earlier word": len(words) - len(np.unique(table.rows)),
        "holding white space": pc.sum(pc.match_substring_regex(words, r"[\s\pZ\x85]")).as_py(),
        "not valid UTF-8": pc.sum(pc.match_substring(words, "\ufffd")).as_py(),
        "more than the header says": len(words) + table.left_out - about["header"]
        if "header" in about
        else 0,
    }
    return {
        "format": about.get("format", "in memory"),
        "words": len(words),
        "dimensions": table.matrix.shape[1],
        "order": order_of(table),
        "lengths": f"{lengths.min():.3g} to {lengths.max():.3g}",
        "other words": "composed from pieces" if table.pieces else "unknown",
        **({"key prefix": table.prefix} if table.prefix else {}),
        **{f"words {name}": count for name, count in odd.items() if count},
    }
