"""The explorer: one HTML file that holds its data, its script and Bokeh."""

import hashlib
import json
import re
from dataclasses import replace
from importlib.metadata import distribution
from importlib.resources import files as package_files
from pathlib import Path
from string import Template
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexrel.errors import LexrelError
from lexrel.pairs.delimited import FORMULA
from lexrel.pairs.table import PairTable, joined
from lexrel.pairs.writing import DECIMALS
from lexrel.report.geometry import arrows_of, colours_of, map_of, nearest_relations
from lexrel.report.scene import NO_ANSWER, Scene

MAX_ROWS = 1_000_000
_SCRIPTS = ("dom", "review", "plots", "pairs", "views", "main")
_BOKEH = ("bokeh.min.js", "bokeh-api.min.js")


def write_page(scene: Scene, path: Path) -> None:
    if len(scene.table) > MAX_ROWS:
        raise LexrelError(f"A page holds at most {MAX_ROWS:,} pairs. Write a table, or use --top.")
    own, bokeh = package_files(__package__) / "explorer", distribution("bokeh")
    library = (Path(str(bokeh.locate_file(f"bokeh/server/static/js/{name}"))) for name in _BOKEH)
    page = Template((own / "page.html").read_text("utf-8")).substitute(
        verb=scene.origin.verb,
        style=(own / "style.css").read_text("utf-8"),
        # With no "<" in it, no word can end the element that holds the data.
        data=json.dumps(_data(scene), separators=(",", ":"), default=str).replace("<", r"\u003c"),
        library=re.sub(
            r"(?i)<(/script|!--)", r"\\x3c\1", "\n".join(f.read_text("utf-8") for f in library)
        ),
        script="\n".join((own / f"{name}.js").read_text("utf-8") for name in _SCRIPTS),
    )
    path.write_text(page, encoding="utf-8")


def _data(scene: Scene) -> dict[str, Any]:
    examples = scene.origin.examples or PairTable({"head": [], "tail": []})
    scene = replace(scene, table=joined([examples, scene.table]) if len(examples) else scene.table)
    columns = {name: _values(column) for name, column in scene.table.by_name().items()}
    columns["relation"] = scene.numbers.tolist()
    if "review" in columns:
        verdicts = zip(scene.table.accepted, scene.table.rejected, columns["review"], strict=True)
        columns["review"] = ["accepted" if a else "rejected" if r else x for a, r, x in verdicts]
    data: dict[str, Any] = {
        "verb": scene.origin.verb,
        "key": hashlib.sha256(json.dumps([scene.names, columns], default=str).encode()).hexdigest(),
        "names": scene.names,
        "noAnswer": NO_ANSWER,
        "columns": columns,
        "examples": len(examples),
        "judged": scene.is_judged,
        "metrics": list(scene.metrics),
        "formula": FORMULA.pattern,
        "colours": colours_of(scene),
    }
    if (
        (ends := scene.origin.ends)
        and len(scene.table)
        and len((chart := map_of(scene, ends)).rows)
    ):
        arrows = list(arrows_of(scene, ends, range(len(scene.names))))
        data |= {
            "colours": colours_of(scene, chart.anchors),
            "map": {
                "rows": chart.rows.tolist(),
                "x": _rounded(chart.places[:, 0]),
                "y": _rounded(chart.places[:, 1]),
                "anchors": [None if np.isnan(a[0]) else _rounded(a) for a in chart.anchors],
                "sampled": chart.sampled,
            },
            "arrows": [{"rows": a.rows.tolist(), "places": _rounded(a.places)} for a in arrows],
            "nearest": nearest_relations(np.array([a.direction for a in arrows])),
        }
    return data


def _values(column: pa.ChunkedArray) -> Any:
    if pa.types.is_floating(column.type):
        rounded = pc.round(column.cast(pa.float64()), DECIMALS)
        return pc.if_else(pc.is_finite(rounded), rounded, None).to_pylist()
    return column.to_pylist()


def _rounded(values: np.ndarray) -> Any:
    return values.astype(float).round(4).tolist()
