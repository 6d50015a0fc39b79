"""A small network with one hidden layer and a linear path beside it, trained by AdamW."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from lexrel.arrays import Floats, Ints
from lexrel.native import kernel

Layers = tuple[Floats, Floats, Floats]
HIDDEN = 64
_RATE = 1e-3
_DECAY = 0.3
_WARM_UP = 20
_INPUT_DROPOUT = 0.15
_HIDDEN_DROPOUT = 0.3


@dataclass(frozen=True)
class Network:
    """The first layer's outputs are the hidden units, then one for each label."""

    first: Floats
    bias: Floats
    second: Floats

    @staticmethod
    def untrained(inputs: int, label_counts: Ints, random: np.random.Generator) -> "Network":
        labels = len(label_counts)
        first = np.hstack([random.normal(0, 0.02, (inputs, HIDDEN)), np.zeros((inputs, labels))])
        bias = np.append(np.zeros(HIDDEN), np.log(label_counts / label_counts.sum() + 0.01))
        second = random.normal(0, HIDDEN**-0.5, (HIDDEN, labels))
        return Network(*(values.astype(np.float32) for values in (first, bias, second)))

    def learn(
        self, batches: Iterator[tuple[Floats, Ints]], steps: int, random: np.random.Generator
    ) -> Iterator[None]:
        """Take one step each time the caller asks, with a rate that falls to zero."""
        weights = self.first, self.bias, self.second
        first, bias, second = (np.zeros((2, values.size), np.float32) for values in weights)
        for step, (rows, labels) in zip(range(steps), batches, strict=False):
            rate = _RATE * min((step + 1) / _WARM_UP, 1) * (1 - step / steps)
            draws = _draws(rows.shape, random), _draws((len(rows), HIDDEN), random)
            _step(weights, (first, bias, second), rows, labels, draws, rate)
            yield


def side_by_side(networks: list[Network]) -> Network:
    """One wide network whose scores are the mean of theirs."""

    def joined(layers: list[Floats]) -> Floats:
        linear = np.mean([layer[..., HIDDEN:] for layer in layers], axis=0)
        return np.hstack([*(layer[..., :HIDDEN] for layer in layers), linear])

    second = np.vstack([network.second for network in networks]) / len(networks)
    return Network(joined([n.first for n in networks]), joined([n.bias for n in networks]), second)


def _draws(shape: tuple[int, ...], random: np.random.Generator) -> Ints:
    return np.frombuffer(random.bytes(shape[0] * shape[1]), np.uint8).reshape(shape)


@kernel
def _step(
    weights: Layers,
    moments: Layers,
    rows: Floats,
    labels: Ints,
    draws: tuple[Ints, Ints],
    rate: float,
) -> None:
    """One kernel, since threads that make many small calls of numpy mostly wait for each other."""
    first, bias, second = weights
    _drop(rows, draws[0], _INPUT_DROPOUT)
    sums = rows @ first
    hidden = np.empty((len(rows), HIDDEN), np.float32)
    gates = np.empty_like(hidden)
    for row in range(len(rows)):
        for unit in range(len(bias)):
            sums[row, unit] += bias[unit]
        for unit in range(HIDDEN):
            hidden[row, unit] = max(sums[row, unit], np.float32(0))
            gates[row, unit] = sums[row, unit] > 0
    _drop(hidden, draws[1], _HIDDEN_DROPOUT)
    _drop(gates, draws[1], _HIDDEN_DROPOUT)
    errors = hidden @ second
    for row in range(len(rows)):
        _softmax_error(errors[row], sums[row, HIDDEN:], labels[row])
    back, bias_slopes = errors @ second.T, np.zeros(len(bias), np.float32)
    for row in range(len(rows)):
        for unit in range(len(bias)):
            slope = (
                back[row, unit] * gates[row, unit] if unit < HIDDEN else errors[row, unit - HIDDEN]
            )
            sums[row, unit] = slope
            bias_slopes[unit] += slope
    step, kept = np.float32(rate), np.float32(1 - rate * _DECAY)
    _adam(first.ravel(), (rows.T @ sums).ravel(), moments[0], step, kept)
    _adam(bias, bias_slopes, moments[1], step, np.float32(1))
    _adam(second.ravel(), (hidden.T @ errors).ravel(), moments[2], step, kept)


@kernel
def _drop(values: Floats, draws: Ints, share: float) -> None:
    least, scale = np.uint8(round(256 * share)), np.float32(1 / (1 - share))
    for row in range(len(values)):
        for column in range(values.shape[1]):
            values[row, column] *= scale if draws[row, column] >= least else np.float32(0)


@kernel
def _softmax_error(scores: Floats, linear: Floats, label: int) -> None:
    """Turn the sum of both scores into probabilities, less 1 at the right label."""
    highest, total = np.float32(-np.inf), np.float32(0)
    for index in range(len(scores)):
        scores[index] += linear[index]
        highest = max(highest, scores[index])
    for index in range(len(scores)):
        scores[index] = np.exp(scores[index] - highest)
        total += scores[index]
    for index in range(len(scores)):
        scores[index] = scores[index] / total - (index == label)


@kernel
def _adam(
    values: Floats, gradient: Floats, moments: Floats, rate: np.float32, kept: np.float32
) -> None:
    means, squares = moments[0], moments[1]
    for index in range(len(values)):
        # The small constant keeps both moments clear of subnormal numbers, which are slow.
        slope = gradient[index] + np.float32(1e-15)
        means[index] += np.float32(0.1) * (slope - means[index])
        squares[index] += np.float32(0.01) * (slope * slope - squares[index])
        change = rate * means[index] / (np.sqrt(squares[index]) + np.float32(1e-8))
        values[index] = values[index] * kept - change
