"""Keeps a run's state in the cache, so that the same command goes on where it was stopped."""

import time
from pathlib import Path

import safetensors.torch
import torch
from torch import Tensor

from lexrel import files
from lexrel.classifiers.transformer.tuning import Tuner

INTERVAL, WORK_FOR_EACH_WRITE = 30, 50
"""Between checkpoints lie these seconds, or this many times as long as writing one took."""


class Checkpoints:
    def __init__(self, folder: Path, tuner: Tuner) -> None:
        self._path, self._tuner = folder / "state.safetensors", tuner
        self._due = time.monotonic() + INTERVAL
        self.best: dict[str, Tensor] = {}
        """The best epoch's `f1` and tuned weights, where development pairs choose."""

    def tuned_weights(self) -> dict[str, Tensor]:
        reader = self._tuner.reader
        frozen = {name for name, values in reader.named_parameters() if not values.requires_grad}
        return {name: values for name, values in reader.state_dict().items() if name not in frozen}

    def save_if_due(self) -> None:
        if (start := time.monotonic()) < self._due:
            return
        parts = {
            "weights": self.tuned_weights(),
            "best": self.best,
            "progress": {k: torch.from_numpy(v) for k, v in vars(self._tuner.progress).items()},
            **self._tuner.optimiser.state_dict()["state"],
        }
        flat = {f"{part}/{k}": v for part, tensors in parts.items() for k, v in tensors.items()}
        with files.replacing(self._path) as scratch:
            safetensors.torch.save_file(flat, scratch)
        now = time.monotonic()
        self._due = now + max(INTERVAL, WORK_FOR_EACH_WRITE * (now - start))

    def resume(self) -> bool:
        try:
            flat = safetensors.torch.load_file(self._path)
        except (OSError, safetensors.SafetensorError):
            return False
        parts: dict[str, dict[str, Tensor]] = {}
        for key, values in flat.items():
            part, _, name = key.partition("/")
            parts.setdefault(part, {})[name] = values.clone()
        tuner, self.best = self._tuner, parts.pop("best", {})
        tuner.reader.load_state_dict(parts.pop("weights"), strict=False)
        for name, values in parts.pop("progress").items():
            vars(tuner.progress)[name][:] = values.numpy()
        state = {int(number): moments for number, moments in parts.items()}
        tuner.optimiser.load_state_dict(tuner.optimiser.state_dict() | {"state": state})
        return True
