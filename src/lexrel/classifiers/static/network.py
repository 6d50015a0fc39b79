"""A small network with one hidden layer and a linear path beside it, trained by AdamW."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from lexrel.arrays import Floats, Ints
from lexrel.classifiers.protocol import softmax
from lexrel.native import kernel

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
        moments = [np.zeros((2, values.size), np.float32) for values in weights]
        for step, (rows, labels) in zip(range(steps), batches, strict=False):
            rate = _RATE * min((step + 1) / _WARM_UP, 1) * (1 - step / steps)
            gradients = self._gradients(rows, labels, random)
            for values, gradient, moment in zip(weights, gradients, moments, strict=True):
                kept = 1 if values is self.bias else 1 - rate * _DECAY
                _adam(values.ravel(), gradient.ravel(), moment, np.float32(rate), np.float32(kept))
            yield

    def _gradients(self, rows: Floats, labels: Ints, random: np.random.Generator) -> list[Floats]:
        rows *= _dropout(rows.shape, _INPUT_DROPOUT, random)
        sums = rows @ self.first + self.bias
        gates = _dropout((len(rows), HIDDEN), _HIDDEN_DROPOUT, random) * (sums[:, :HIDDEN] > 0)
        hidden = sums[:, :HIDDEN] * gates
        errors = softmax(hidden @ self.second + sums[:, HIDDEN:])
        errors[np.arange(len(rows)), labels] -= 1
        back = np.hstack([errors @ self.second.T * gates, errors])
        return [rows.T @ back, back.sum(axis=0), hidden.T @ errors]


def side_by_side(networks: list[Network]) -> Network:
    """One wide network whose scores are the mean of theirs."""

    def joined(layers: list[Floats]) -> Floats:
        linear = np.mean([layer[..., HIDDEN:] for layer in layers], axis=0)
        return np.hstack([*(layer[..., :HIDDEN] for layer in layers), linear])

    second = np.vstack([network.second for network in networks]) / len(networks)
    return Network(joined([n.first for n in networks]), joined([n.bias for n in networks]), second)


def _dropout(shape: tuple[int, ...], share: float, random: np.random.Generator) -> Floats:
    draws = np.frombuffer(random.bytes(int(np.prod(shape))), np.uint8).reshape(shape)
    return (draws >= round(256 * share)) * np.float32(1 / (1 - share))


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
