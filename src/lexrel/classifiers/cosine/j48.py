"""J48, which is Quinlan's C4.5 with pruning at 25% confidence, for numeric features."""

from collections.abc import Generator
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from lexrel.arrays import Floats, Ints
from lexrel.classifiers.protocol import Arrays

_CONFIDENCE, _DEVIATE = 0.25, 0.6745
_LEAST_LEAF, _MOST_LEAF = 2, 25
_LEAST_GAP = 1e-5
_SLACK = 0.1
Value = TypeVar("Value")
Nested = Generator[Any, Any, Value]


@dataclass
class _Node:
    rows: Ints
    feature: int = -1
    threshold: float = 0
    children: tuple["_Node", ...] = ()


def fit(features: Floats, labels: Ints, label_count: int) -> Arrays:
    tree = _Tree(features, np.eye(label_count)[labels])
    root = _Node(np.arange(len(labels)))
    _unwound(tree.grow(root))
    _unwound(tree.prune(root))
    nodes, left = [root], []
    for node in nodes:
        left.append(len(nodes) if node.children else -1)
        nodes += node.children
    counts = np.array([tree.counts(node.rows) for node in nodes]) + 1e-9
    return {
        "left": np.array(left),
        "feature": np.array([node.feature for node in nodes]),
        "threshold": np.array([node.threshold for node in nodes], float),
        "shares": counts / counts.sum(axis=1, keepdims=True),
    }


def predict(arrays: Arrays, features: Floats) -> Floats:
    nodes = np.zeros(len(features), np.int64)
    for _ in arrays["left"]:
        if not len(moving := np.flatnonzero(arrays["left"][nodes] >= 0)):
            break
        at = nodes[moving]
        goes_right = features[moving, arrays["feature"][at]] > arrays["threshold"][at]
        nodes[moving] = arrays["left"][at] + goes_right
    shares: Floats = arrays["shares"][nodes]
    return shares


def _unwound(call: Nested[Value]) -> Any:
    """Run a recursion written with `yield`, since a tree can be deeper than Python's stack."""
    stack, value = [call], None
    while stack:
        try:
            stack.append(stack[-1].send(value))
            value = None
        except StopIteration as stop:
            stack.pop()
            value = stop.value
    return value


class _Tree:
    def __init__(self, features: Floats, own: Floats) -> None:
        self._features, self._own = features, own
        self._sorted = np.sort(features, axis=0)

    def counts(self, rows: Ints) -> Floats:
        counts: Floats = self._own[rows].sum(axis=0)
        return counts

    def grow(self, node: _Node) -> Nested[float]:
        """Split while it pays, undo splits that mend no error, and return the training errors."""
        errors = len(node.rows) - float(self.counts(node.rows).max())
        if not errors or not self._choose_split(node):
            return errors
        node.children = tuple(map(_Node, self._sides(node, node.rows)))
        below = (yield self.grow(node.children[0])) + (yield self.grow(node.children[1]))
        if below >= errors - 1e-3:
            node.children = ()
        return float(min(below, errors))

    def prune(self, node: _Node) -> Nested[float]:
        """Replace a subtree by a leaf or by its larger branch, and return its estimated errors."""
        as_leaf = self._estimate(node.rows)
        if not node.children:
            return as_leaf
        as_tree = 0.0
        for child, rows in zip(node.children, self._sides(node, node.rows), strict=True):
            child.rows = rows
            as_tree += yield self.prune(child)
        larger = max(node.children, key=lambda child: len(child.rows))
        as_branch = yield self._estimate_with(larger, node.rows)
        if as_leaf <= min(as_tree, as_branch) + _SLACK:
            node.children = ()
            return as_leaf
        if as_branch <= as_tree + _SLACK:
            node.feature, node.threshold = larger.feature, larger.threshold
            node.children = larger.children
            return float((yield self.prune(node)))
        return as_tree

    def _estimate_with(self, node: _Node, rows: Ints) -> Nested[float]:
        if not node.children:
            return self._estimate(rows)
        total = 0.0
        for child, side in zip(node.children, self._sides(node, rows), strict=True):
            total += yield self._estimate_with(child, side)
        return total

    def _estimate(self, rows: Ints) -> float:
        """The upper confidence limit of a leaf's errors."""
        size, errors = len(rows), len(rows) - float(self.counts(rows).max())
        if not errors:
            return float(size * (1 - _CONFIDENCE ** (1 / max(size, 1))))
        rate, z = (errors + 0.5) / size, _DEVIATE
        root = np.sqrt(rate / size - rate**2 / size + z**2 / (4 * size**2))
        return float(size * (rate + z**2 / (2 * size) + z * root) / (1 + z**2 / size))

    def _sides(self, node: _Node, rows: Ints) -> tuple[Ints, Ints]:
        left = self._features[rows, node.feature] <= node.threshold
        return rows[left], rows[~left]

    def _choose_split(self, node: _Node) -> bool:
        cuts = {f: cut for f in range(self._features.shape[1]) if (cut := self._cut(node.rows, f))}
        if not cuts:
            return False
        enough = np.mean([gain for gain, _, _ in cuts.values()]) - 1e-3
        node.feature = max((f for f in cuts if cuts[f][0] >= enough), key=lambda f: cuts[f][1])
        values = self._sorted[:, node.feature]
        node.threshold = float(values[np.searchsorted(values, cuts[node.feature][2], "right") - 1])
        return True

    def _cut(self, rows: Ints, feature: int) -> tuple[float, float, float] | None:
        """The gain, gain ratio and midpoint of a feature's best cut."""
        order = rows[np.argsort(self._features[rows, feature], kind="stable")]
        values, size = self._features[order, feature], len(rows)
        least = np.clip(0.1 * size / self._own.shape[1], _LEAST_LEAF, _MOST_LEAF)
        before = np.arange(1, size)
        is_cut = (np.diff(values) > _LEAST_GAP) & (np.minimum(before, size - before) >= least)
        if not len(cuts := np.flatnonzero(is_cut)):
            return None
        running = self._own[order].cumsum(axis=0)
        gains = _bits(running[-1]) - _bits(running[cuts]) - _bits(running[-1] - running[cuts])
        best = cuts[gains.argmax()]
        gain = float(gains.max() - np.log2(len(cuts))) / size
        if gain <= 1e-6:
            return None
        split_bits = float(_bits(np.array([best + 1.0, size - best - 1]))) / size
        return gain, gain / split_bits, float(values[best : best + 2].mean())


def _bits(counts: Floats) -> Floats:
    """Entropy times size, for each row of counts."""
    sizes = counts.sum(axis=-1)
    bits: Floats = (counts * np.log2(sizes[..., None] / np.maximum(counts, 1))).sum(axis=-1)
    return bits
