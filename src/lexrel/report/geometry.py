"""Where pairs and relations lie, for the page and the figures alike."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from lexrel.arrays import Floats, Ints, best_first, ranks_within, unit
from lexrel.parallel import blocks
from lexrel.report.scene import Ends, Scene
from lexrel.report.tsne import tsne

MAP_PAIRS = 10_000
PALETTE = (
    *("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00"),
    *("#999933", "#aa4499", "#44aa99"),
)
"""Six colours of Okabe and Ito's and three of Paul Tol's, made for colour-blind readers."""
GREY = "#8a8f98"
_AXES = 6
_NO_MAP = np.zeros((0, 2))
_ARROW_CANDIDATES, _ARROW_ROWS = 40, 20


@dataclass(frozen=True)
class Map:
    rows: Ints
    places: Floats
    """n × 2, from 0 to 1."""
    sampled: bool
    anchors: Floats
    """For each relation a place amid its pairs, or NaN."""


@dataclass(frozen=True)
class Arrows:
    direction: Floats
    rows: Ints
    places: Floats
    """n × 4: the head's x and y, and the tail's."""


def map_of(scene: Scene, ends: Ends) -> Map:
    """Of too many pairs, each relation has an equal share, or all of its own if that is less."""
    ties = np.random.default_rng(0).random(len(scene.numbers))
    ranks = ranks_within(scene.numbers, np.lexsort((ties, scene.numbers)))
    rows = np.sort(np.lexsort((ties, ranks))[:MAP_PAIRS])
    heads, tails = ends([scene.pairs[row] for row in rows])
    offsets = unit(tails - heads)
    rows, offsets = rows[offsets.any(axis=1)], offsets[offsets.any(axis=1)]
    places: Floats = np.zeros((0, 2))
    anchors = np.full((len(scene.names), 2), np.nan)
    if len(rows):
        places = tsne(offsets)
        least, span = places.min(axis=0), np.ptp(places, axis=0)
        places = np.where(span > 0, (places - least) / np.maximum(span, 1e-30), 0.5)
    for relation in np.unique(scene.numbers[rows]):
        own = places[scene.numbers[rows] == relation][:300]
        anchors[relation] = own[np.sqrt(np.linalg.norm(own - own[:, None], axis=2)).sum(0).argmin()]
    return Map(rows, places, len(scene.numbers) > MAP_PAIRS, anchors)


def colours_of(scene: Scene, anchors: Floats = _NO_MAP) -> list[str]:
    """With more relations than colours, each takes the colour that is farthest away on the map."""
    chosen = np.arange(len(scene.names)) % len(PALETTE)
    for index in range(len(PALETTE), len(anchors)):
        gaps = np.nan_to_num(np.square(anchors[:index] - anchors[index]).sum(axis=1), nan=9)
        chosen[index] = np.bincount(chosen[:index], 1 / (gaps + 1e-4)).argmin()
    return [PALETTE[c] if name else GREY for c, name in zip(chosen, scene.names, strict=True)]


def arrows_of(scene: Scene, ends: Ends, relations: Sequence[int]) -> Iterator[Arrows]:
    for part in blocks(len(relations), 100):
        groups = [scene.members[relation][:_ARROW_CANDIDATES] for relation in relations[part]]
        both = np.stack(ends([scene.pairs[row] for row in np.concatenate(groups)]))
        cuts = np.cumsum([len(rows) for rows in groups])[:-1]
        yield from map(_arrows, groups, np.split(both, cuts, axis=1))


def _arrows(rows: Ints, ends: Floats) -> Arrows:
    """x is the relation's direction, and y an axis across it that sets the pairs apart.

    The best pairs come first, and one is passed over if its words would lie on another's.
    """
    placed = (ends[0] != ends[1]).any(axis=1)
    rows, ends = rows[placed], ends[:, placed]
    direction = unit(unit(ends[1] - ends[0]).sum(axis=0))
    if not len(rows):
        return Arrows(direction, rows, np.zeros((0, 4)))
    middles = ends.mean(axis=0) - ends.mean(axis=(0, 1))
    middles -= np.outer(middles @ direction, direction)
    axes = unit(np.linalg.eigh(middles @ middles.T)[1][:, -_AXES:].T @ middles)
    apart, astray = middles @ axes.T, (ends[1] - ends[0]) @ axes.T
    across = np.linalg.eigh(apart.T @ apart - astray.T @ astray)[1][:, -1] @ axes
    places = np.hstack(list(ends @ np.column_stack([direction, across])))
    heights, shown = places[:, 1::2], [0]
    gap = np.ptp(heights) / _ARROW_ROWS
    for index in range(1, len(rows)):
        if np.abs(heights[shown] - heights[index]).min() > gap:
            shown.append(index)
    return Arrows(direction, rows[shown], places[shown])


def nearest_relations(directions: Floats, count: int = 5) -> list[list[tuple[int, float]]]:
    """By the size of the cosine: a negative one is much the same relation, reversed."""
    nearest = []
    for index, direction in enumerate(directions):
        cosines = directions @ direction
        cosines[index] = 0
        best = best_first(np.abs(cosines), count).tolist()
        nearest.append([(n, round(float(cosines[n]), 2)) for n in best if cosines[n]])
    return nearest
