"""The networks' input: a row for the head, a row for the tail, and a row that they share."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from lexrel.arrays import Bools, Floats, Ints
from lexrel.classifiers.protocol import Arrays

_SAMPLE = 4000


class Described(Protocol):
    """Some words as one source sees them. Of each list, the first block holds summary numbers."""

    @property
    def known(self) -> Bools: ...

    def own(self) -> list[Floats]: ...

    def shared(self, heads: Ints, tails: Ints) -> list[Floats]: ...


@dataclass(frozen=True)
class Inputs:
    """Standardised rows. What a source does not know is 0, the mean."""

    sources: list[Described]
    scaling: Arrays

    def own(self) -> Floats:
        return self._joined("own", [(words.own(), words.known) for words in self.sources])

    def shared(self, pairs: Ints) -> Floats:
        heads, tails = pairs.T
        parts = [(w.shared(heads, tails), w.known[heads] & w.known[tails]) for w in self.sources]
        return self._joined("shared", parts)

    def column_sources(self) -> Ints:
        """Which source each column of the whole input comes from."""
        return np.concatenate([self.scaling[f"{row}_source"] for row in ("own", "own", "shared")])

    def _joined(self, row: str, parts: list[tuple[list[Floats], Bools]]) -> Floats:
        joined = np.hstack([block for blocks, _ in parts for block in blocks])
        joined -= self.scaling[f"{row}_mean"]
        joined *= self.scaling[f"{row}_scale"]
        for source, (_, known) in enumerate(parts):
            joined[np.ix_(~known, self.scaling[f"{row}_source"] == source)] = 0
        return joined


def fit_scaling(sources: list[Described], pairs: Ints, most_share: float) -> Arrays:
    """Summary numbers get unit variance. Single axes get less, and so are learned more slowly.

    They are many and easy to overfit, so their share grows with the number of training pairs.
    """
    own_share = np.clip(len(pairs) / 50_000, 0.06, most_share)
    sample, scaling = pairs[:: len(pairs) // _SAMPLE + 1], {}
    for row, share in (("own", own_share), ("shared", max(own_share / 2, 0.06))):
        means, scales, origins = [], [], []
        for number, words in enumerate(sources):
            known = words.known if row == "own" else words.known[sample].all(axis=1)
            blocks = words.own() if row == "own" else words.shared(*sample.T)
            for index, block in enumerate(blocks):
                values = block[known] if known.any() else np.zeros_like(block)
                variances = values.var(axis=0, dtype=np.float64)
                spreads = np.sqrt(np.full_like(variances, variances.mean()) if index else variances)
                means.append(values.mean(axis=0))
                scales.append((spreads > 1e-5) * (share if index else 1) / (spreads + 1e-5))
                origins.append(np.full(len(spreads), number))
        scaling[f"{row}_mean"] = np.concatenate(means, dtype=np.float32)
        scaling[f"{row}_scale"] = np.concatenate(scales, dtype=np.float32)
        scaling[f"{row}_source"] = np.concatenate(origins)
    return scaling
