"""Chooses by a file's extension what is written."""

from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from lexrel import files
from lexrel.errors import LexrelError, check_choice, needing
from lexrel.pairs.writing import TABLES
from lexrel.report.exports import write_synonyms
from lexrel.report.graphml import write_graphml
from lexrel.report.scene import Scene

if TYPE_CHECKING:
    from lexrel.report.figures import Plot

PAGE, FIGURES, EXPORTS = ".html", (".png", ".svg", ".pdf"), (".txt", ".ttl", ".graphml")
PLOTS = ("map", "arrows", "silhouette", "confusion")
_LIBRARIES = dict.fromkeys(FIGURES, ("plots", "matplotlib")) | {".ttl": ("export", "rdflib")}


def check_format(path: files.PathLike, exports: bool = True, plot: str | None = None) -> str:
    """The extension, if it is known and the library that writes it is there."""
    known = (*TABLES, PAGE, *FIGURES, *EXPORTS * exports)
    if (extension := Path(path).suffix.lower()) not in known:
        raise LexrelError(f"{path}: the extension chooses the format. Use {', '.join(known)}.")
    if plot is not None and extension not in FIGURES:
        raise LexrelError(f"A plot needs an output that ends in {', '.join(FIGURES)}.")
    if extension in _LIBRARIES:
        extra, library = _LIBRARIES[extension]
        with needing(extra, f"Writing {extension}"):
            import_module(library)
    return extension


def figure_of(scene: Scene, kind: str | None, relations: Sequence[int] | None = None) -> "Plot":
    with needing("plots", "A figure"):
        from lexrel.report.figures import draw
    check_choice("plot", kind := kind or ("arrows" if relations else _usual_plot(scene)), PLOTS)
    return draw(scene, kind, relations)


def save_report(
    scene: Scene, path: files.PathLike, plot: str | None = None, language: str | None = None
) -> None:
    extension = check_format(path, plot=plot)
    with files.replacing(path) as scratch:
        if extension == PAGE:
            from lexrel.report.page import write_page

            write_page(scene, scratch)
        elif extension in FIGURES:
            from lexrel.report.figures import save_figure

            save_figure(figure_of(scene, plot), scratch, extension)
        elif extension == ".ttl":
            from lexrel.report.skos import write_skos

            write_skos(scene.table, scratch, language)
        else:
            (write_synonyms if extension == ".txt" else write_graphml)(scene.table, scratch)


def _usual_plot(scene: Scene) -> str:
    if len({run.get("k") for run in scene.metrics}) > 1:
        return "silhouette"
    if scene.is_judged and scene.origin.verb in ("classify", "evaluate"):
        return "confusion"
    return "arrows" if len(scene.names) == 1 else "map"
