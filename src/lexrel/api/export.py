"""`lexrel.export`"""

import re
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from lexrel import files
from lexrel.api.arguments import Renaming, renamer
from lexrel.api.result import Result
from lexrel.errors import LexrelError
from lexrel.pairs.links import turned_down
from lexrel.pairs.reading import read_pairs
from lexrel.pairs.table import PairTable
from lexrel.report.saving import FIGURES, PAGE, check_format
from lexrel.report.scene import Origin


def export(
    pairs: Any,
    path: files.PathLike,
    *,
    rename: Renaming = (),
    vectors: Any = None,
    language: str | None = None,
    plot: str | None = None,
) -> Result:
    """Write any pair table, without its rejected rows, in the format that `path` ends in.

    `rename` gives relations other names, such as "synonym". A page or a figure places the pairs by
    `vectors`, and `language` tags the labels of SKOS. Returns the rows that were kept.
    """
    extension, table = check_format(path, plot=plot), read_pairs(pairs)
    if language is not None and not re.fullmatch(r"[a-zA-Z]+(-[a-zA-Z0-9]+)*", language):
        raise LexrelError(f"{language!r} is not a language tag such as en or de-CH.")
    name_of = renamer(rename, set(table["relation"]))
    renamed = PairTable(table.by_name() | {"relation": [*map(name_of, table["relation"])]})
    kept = pa.array(np.logical_not(turned_down(renamed)), pa.bool_())
    columns = {name: column.filter(kept) for name, column in renamed.by_name().items()}
    result = Result(columns, table.inputs, origin=getattr(table, "origin", Origin()))
    drawn = extension in (PAGE, *FIGURES) and plot != "confusion"
    if drawn and not (vectors is None and result.origin.ends):
        from lexrel.report.ends import word_ends
        from lexrel.vectors.vectors import load_several

        sources = load_several(vectors)
        result.origin = replace(result.origin, ends=word_ends(sources))
        result.inputs += tuple(name for source in sources for name in source.inputs)
    result.save(path, plot=plot, language=language)
    return result
