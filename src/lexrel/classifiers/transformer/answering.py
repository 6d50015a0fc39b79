"""Quick answers from a tuned model."""

from collections.abc import Callable

import numpy as np
import torch

from lexrel.arrays import Floats, positions_in
from lexrel.classifiers.protocol import Arrays, Pairs
from lexrel.classifiers.transformer.reader import Reader
from lexrel.neural import int8
from lexrel.neural.devices import explained_memory
from lexrel.parallel import blocks
from lexrel.progress import bar, status

_SURE = 0.85
"""A pair that gets this probability in its own order is not also read reversed."""
_PAIRS_AT_ONCE = 50_000
_INT8_SAMPLE = 256
_INT8_CHANGE = 0.02
"""The most that int8 may move a pair's probabilities, on average."""


def opened(arrays: Arrays, device: torch.device) -> Reader:
    reader = Reader.from_arrays(arrays).to(device)
    peaks = {k.removeprefix("peaks."): torch.tensor(v) for k, v in arrays.items() if "peaks." in k}
    if peaks and int8.is_available(device):
        int8.quantise(reader.encoder, peaks)
        reader.mixed = False
    return reader


def int8_peaks(arrays: Arrays, pairs: Pairs, device: torch.device) -> Arrays:
    """What int8 needs, or nothing if it would change this model's answers."""
    if not int8.is_available(cpu := torch.device("cpu")):
        return {}
    reader = opened(arrays, device)
    inputs = reader.inputs(pairs[:_INT8_SAMPLE])
    rows = np.arange(inputs.pair_count)
    with int8.measured_peaks(reader.encoder) as peaks:
        exact = reader.log_shares(inputs, rows, reader.all_states(inputs, rows))
    found = {f"peaks.{name}": sizes.numpy() for name, sizes in peaks.items()}
    reader = opened(arrays | found, cpu)
    rough = reader.log_shares(inputs, rows, reader.all_states(inputs, rows))
    change = np.abs(np.exp(exact) - np.exp(rough)).sum(axis=1).mean() / 2
    if change > _INT8_CHANGE:
        status(f"int8 would move probabilities by {change:.3f}, so this model does not use it.")
        return {}
    return found


def scores_of(reader: Reader, pairs: Pairs) -> Floats:
    """Log probabilities. A pair that repeats is read once."""
    distinct, which = np.unique(pairs.numbers, axis=0, return_inverse=True)
    found = []
    with (
        bar("Classifying", len(distinct), "pairs") as progress,
        explained_memory(reader.mean.device),
    ):
        for part in blocks(len(distinct), _PAIRS_AT_ONCE):
            found.append(_block_scores(reader, Pairs(pairs.words, distinct)[part], progress.update))
            progress.update(part.stop - progress.n)
    return np.vstack(found)[which.ravel()]


def _block_scores(reader: Reader, pairs: Pairs, advance: Callable[[float], object]) -> Floats:
    """The pairs are in order. One whose reverse is among them needs no second reading."""
    inputs, rows = reader.inputs(pairs), np.arange(len(pairs))
    states = reader.all_states(inputs, rows, lambda count: advance(0.7 * count))
    scores = reader.log_shares(inputs, rows, states)
    unsure = rows[scores.max(axis=1) < np.log(_SURE)]
    heads, tails = pairs.numbers.T
    mirrors = positions_in(
        heads * len(pairs.words) + tails, (tails * len(pairs.words) + heads)[unsure]
    )
    turned = states[torch.tensor(mirrors)]
    turned[torch.tensor(mirrors < 0)] = reader.all_states(inputs, unsure[mirrors < 0] + len(rows))
    scores[unsure] = (scores[unsure] + reader.log_shares(inputs, unsure + len(rows), turned)) / 2
    return scores
