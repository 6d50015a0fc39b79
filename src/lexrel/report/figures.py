"""Figures for a paper, through matplotlib."""

import io
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from lexrel.errors import LexrelError, printable
from lexrel.progress import note
from lexrel.report.geometry import PALETTE, arrows_of, colours_of, map_of
from lexrel.report.scene import NO_ANSWER, Ends, Scene

_MAP_LABELS, _PANELS, _MATRIX = 60, 6, 30
_LONGEST_LABEL = 32
_MARKERS = "osD^vP"
_SPOTS = [(x, y) for x in (0, 30, -30) for y in (17, -17, 8, -8, 27, -27)]
_WIDE_FONTS = (
    "Noto Sans CJK JP",
    "PingFang SC",
    "Microsoft YaHei",
    "Arial Unicode MS",
    "Nirmala UI",
)
_STYLE = {
    "font.size": 8,
    "text.parse_math": False,
    "text.usetex": False,
    "pdf.fonttype": 42,
    "svg.hashsalt": "lexrel",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "savefig.dpi": 300,
}


class Plot(Figure):
    """A matplotlib figure that shows in a notebook without pyplot."""

    def _repr_png_(self) -> bytes:
        self.savefig(picture := io.BytesIO(), format="png", dpi=110)
        return picture.getvalue()


def draw(scene: Scene, kind: str, relations: Sequence[int] | None = None) -> Plot:
    figure = Plot(layout="constrained")
    FigureCanvasAgg(figure)
    with _styled():
        if kind == "silhouette":
            _silhouette(figure, scene.metrics)
        elif kind == "confusion":
            _confusion(figure, scene)
        elif scene.origin.ends is None or not len(scene.table):
            raise LexrelError(f"There is no {kind} to draw: this result has no pairs with vectors.")
        elif kind == "map":
            _map(figure, scene, scene.origin.ends)
        else:
            named = [number for number, name in enumerate(scene.names) if name] or [0]
            _arrows(figure, scene, scene.origin.ends, relations or named[:_PANELS])
    return figure


def save_figure(figure: Plot, path: Path, extension: str) -> None:
    with _styled():
        figure.savefig(path, format=extension.removeprefix("."))


@contextmanager
def _styled() -> Iterator[None]:
    """Scripts that the first font lacks come from the others that are installed."""
    installed = {font.name for font in font_manager.fontManager.ttflist}
    fonts = ["DejaVu Sans", *(name for name in _WIDE_FONTS if name in installed)]
    style: Any = _STYLE | {"font.family": fonts}
    with matplotlib.rc_context(style):
        yield


def _short(text: str) -> str:
    text = printable(text or NO_ANSWER)
    return text if len(text) <= _LONGEST_LABEL else text[: _LONGEST_LABEL - 1] + "…"


def _map(figure: Plot, scene: Scene, ends: Ends) -> None:
    chart = map_of(scene, ends)
    colours, owners = colours_of(scene, chart.anchors), scene.numbers[chart.rows]
    figure.set_size_inches(7, 5.5)
    axes = figure.add_subplot(xlim=(-0.08, 1.08), ylim=(-0.05, 1.07))
    axes.set_axis_off()
    shapes = np.arange(len(colours)) // len(PALETTE) % len(_MARKERS)
    size = float(np.clip(12_000 / max(len(owners), 1), 2.5, 14))
    for shape in np.unique(shapes[owners]):
        own = shapes[owners] == shape
        style = {"c": np.array(colours)[owners[own]], "marker": _MARKERS[shape], "linewidths": 0}
        axes.scatter(chart.places[own, 0], chart.places[own, 1], s=size, alpha=0.85, **style)
    if chart.sampled:
        axes.set_title(f"A sample of {len(owners):,} of {len(scene.table):,} pairs", loc="left")
    figure.draw_without_rendering()
    figure.set_layout_engine("none")
    taken: list[Bbox] = []
    placed = np.unique(owners)
    for relation in placed[:_MAP_LABELS]:
        _label(
            axes, _short(scene.names[relation]), chart.anchors[relation], colours[relation], taken
        )
    if len(taken) < len(placed):
        note(f"The map has room to name {len(taken)} of {len(placed):,} relations.")


def _label(axes: Axes, text: str, anchor: Any, colour: str, taken: list[Bbox]) -> None:
    """At the first spot that is free, if there is one."""
    box = {"boxstyle": "round,pad=0.15", "fc": "#ffffffd9", "ec": colour, "lw": 0.7}
    label = axes.annotate(
        text, anchor, (0, 0), textcoords="offset points", ha="center", va="center", size=7, bbox=box
    )
    for spot in _SPOTS:
        label.set_position(spot)
        extent = label.get_window_extent().padded(2)
        inside = axes.figure.bbox.count_contains(extent.corners()) == 4
        if inside and not extent.count_overlaps(taken):
            taken.append(extent)
            return
    label.remove()


def _arrows(figure: Plot, scene: Scene, ends: Ends, relations: Sequence[int]) -> None:
    columns = min(len(relations), 2)
    rows, colours = -(-len(relations) // columns), colours_of(scene)
    figure.set_size_inches(3.5 * columns + (columns == 1), 3.4 * rows)
    for panel, arrows in enumerate(arrows_of(scene, ends, relations)):
        axes, relation = figure.add_subplot(rows, columns, panel + 1), relations[panel]
        axes.set_axis_off()
        axes.set_title(_short(scene.names[relation]), weight="bold", size=9)
        axes.scatter(arrows.places[:, 0], arrows.places[:, 1], s=6, c=colours[relation])
        axes.update_datalim(arrows.places[:, 2:])
        axes.margins(0.4, 0.05)
        style = {"arrowstyle": "-|>", "color": colours[relation], "shrinkA": 0, "shrinkB": 0}
        for row, (x0, y0, x1, y1) in zip(arrows.rows, arrows.places, strict=True):
            axes.annotate("", (x1, y1), (x0, y0), arrowprops=style)
            sides = zip(scene.pairs[row], [(x0, y0), (x1, y1)], [x0 > x1, x0 <= x1], strict=True)
            for word, place, after in sides:
                spot: Any = {"xytext": (3 if after else -3, 0), "ha": "left" if after else "right"}
                axes.annotate(
                    _short(word), place, textcoords="offset points", va="center", size=7, **spot
                )


def _silhouette(figure: Plot, metrics: Sequence[dict[str, Any]]) -> None:
    runs = defaultdict(list)
    for run in sorted((run for run in metrics if "k" in run), key=lambda run: run["k"]):
        runs[run.get("vectors", "")].append(run)
    if max(map(len, runs.values()), default=0) < 2:
        raise LexrelError("A silhouette search needs cluster with several k, as in --k 10,20,50.")
    measures = {"silhouette": "Silhouette", "v_measure": "V-measure"}
    measures = {key: name for key, name in measures.items() if key in metrics[0]}
    figure.set_size_inches(3.5 * len(measures), 2.7)
    ks = sorted({run["k"] for run in metrics})
    for panel, (key, name) in enumerate(measures.items(), 1):
        axes = figure.add_subplot(1, len(measures), panel, xlabel="Number of clusters", ylabel=name)
        for number, (source, own) in enumerate(runs.items()):
            style: Any = {
                "c": PALETTE[number % len(PALETTE)],
                "marker": _MARKERS[number % len(_MARKERS)],
            }
            values = np.array([run.get(key) for run in own], float)
            axes.plot(
                [run["k"] for run in own],
                values,
                ms=3.5,
                lw=1.2,
                label=_short(source[-_LONGEST_LABEL:]),
                **style,
            )
        if ks[-1] > 20 * ks[0]:
            axes.set_xscale("log")
            axes.minorticks_off()
        else:
            axes.locator_params("x", integer=True)
        axes.xaxis.set_major_formatter("{x:,.0f}")
        axes.grid(color="0.9")
    if len(runs) > 1:
        figure.legend(
            *axes.get_legend_handles_labels(), loc="outside upper center", ncols=2, frameon=False
        )


def _confusion(figure: Plot, scene: Scene) -> None:
    if not scene.is_judged:
        raise LexrelError("A confusion matrix needs pairs with gold labels.")
    counts = Counter(
        row for row in zip(scene.table.labels, scene.table["relation"], strict=True) if row[0]
    )
    sizes = Counter(filter(None, scene.table.labels))
    golds = [label for label, _ in sizes.most_common()]
    others = [name for name in scene.names if name not in sizes]
    answers = others if len(others) == len(scene.names) else golds + others
    if max(len(golds), len(answers)) > _MATRIX:
        note(f"The confusion matrix shows only {_MATRIX} labels on each side.")
    golds, answers = golds[:_MATRIX], answers[:_MATRIX]
    cells = np.array([[counts[gold, answer] for answer in answers] for gold in golds])
    shares = cells / np.array([sizes[gold] for gold in golds])[:, None]
    figure.set_size_inches(2.4 + 0.45 * len(answers), 1.4 + 0.4 * len(golds))
    axes = figure.add_subplot(xlabel="Answer", ylabel="Gold label")
    image = axes.imshow(shares, cmap="Blues", vmin=0, vmax=1, aspect="auto")
    axes.set_xticks(
        range(len(answers)), map(_short, answers), rotation=40, ha="right", rotation_mode="anchor"
    )
    axes.set_yticks(range(len(golds)), map(_short, golds))
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)
    for (row, column), count in np.ndenumerate(cells):
        colour = "white" if shares[row, column] > 0.55 else "black" if count else "0.6"
        axes.text(column, row, f"{count:,}", ha="center", va="center", color=colour)
    figure.colorbar(image, label="Share of the row").ax.spines[:].set_visible(False)
