"""Batches of inputs of about one length, so that little is spent on padding."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch

from lexrel.arrays import Ints


def by_length(lengths: Ints, device: torch.device) -> Iterator[Ints]:
    """On a CPU a batch is small enough for its activations to stay in the cache."""
    tokens = 1024 if device.type == "cpu" else 16_384
    order = np.argsort(-lengths, kind="stable")
    while len(order):
        size = max(tokens // int(lengths[order[0]]), 1)
        yield order[:size]
        order = order[size:]


def padded(inputs: Sequence[Sequence[int]], model: Any) -> dict[str, torch.Tensor]:
    lengths = np.array([len(ids) for ids in inputs])
    real = np.arange(lengths.max()) < lengths[:, None]
    ids = np.full(real.shape, model.config.pad_token_id or 0)
    ids[real] = np.concatenate(inputs)
    return {
        "input_ids": torch.tensor(ids, device=model.device),
        "attention_mask": torch.tensor(real, dtype=torch.int64, device=model.device),
    }
