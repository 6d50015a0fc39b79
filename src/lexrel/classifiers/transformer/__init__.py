"""A fine-tuned encoder, which needs no word vectors."""

import shutil
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import torch

from lexrel import cache
from lexrel.arrays import Floats
from lexrel.classifiers.calibration import calibrated, fit_calibration
from lexrel.classifiers.protocol import Arrays, Pairs, Task, Trained, choose
from lexrel.classifiers.transformer.answering import int8_peaks, opened, scores_of
from lexrel.classifiers.transformer.checkpoints import Checkpoints
from lexrel.classifiers.transformer.reader import Reader
from lexrel.classifiers.transformer.tuning import Tuner
from lexrel.evaluation.folds import fair_folds
from lexrel.evaluation.labels import numbered_f1
from lexrel.neural.bases import Base, find_base
from lexrel.neural.devices import check_memory, choose_device, explained_memory
from lexrel.progress import bar, note, status
from lexrel.vectors.vectors import Vectors

DEFAULT_BASE = "FacebookAI/roberta-base"
_RECIPE = 1
"""Changes when a checkpoint of the earlier recipe must not be resumed."""
_HELD_SHARE, _HELD_PAIRS = 1 / 16, (150, 1000)
_BYTES_A_WEIGHT = 16


@dataclass(frozen=True)
class Transformer:
    base: str | None = None
    device: str = "auto"
    epochs: int | None = None

    def train(self, task: Task, sources: list[Vectors]) -> Trained:
        """Without development pairs, some head words are held out to calibrate on."""
        device, base = choose_device(self.device), find_base(self.base or DEFAULT_BASE)
        check_memory(_BYTES_A_WEIGHT * base.parameter_count(), device, f"Tuning {base.name}")
        folds = max(round(len(task) / np.clip(len(task) * _HELD_SHARE, *_HELD_PAIRS)), 5)
        held = fair_folds(task.pairs.numbers[:, 0], task.labels, folds, task.seed) == 0
        tuning, checking = (task, task.dev) if task.dev else (task[~held], task[held])
        with explained_memory(device), torch.random.fork_rng(devices=[]):
            arrays = self._tuned(base, tuning, device).to_arrays()
            arrays |= int8_peaks(arrays, checking.pairs, device)
            scores = self._scorer(arrays)(checking.pairs)
        is_unrelated = np.arange(task.label_count) == task.unrelated
        arrays |= fit_calibration(scores, checking.labels, is_unrelated.astype(int))
        shares = calibrated(scores, arrays)
        # An answer raises an F1 of f if it is right with a probability above f / 2.
        f1 = max(numbered_f1(checking.labels, shares.argmax(axis=1), task.unrelated), 0.5)
        arrays["label_weights"] = np.where(is_unrelated, f1 / (2 - f1), 1).astype(np.float32)
        return Trained(arrays, None if task.dev else (np.flatnonzero(held), choose(shares, arrays)))

    def predictor(self, arrays: Arrays, sources: list[Vectors]) -> Callable[[Pairs], Floats]:
        score = self._scorer(arrays)
        return lambda pairs: calibrated(score(pairs), arrays)

    def _scorer(self, arrays: Arrays) -> Callable[[Pairs], Floats]:
        device = choose_device(self.device)
        with explained_memory(device):
            reader = opened(arrays, device)
        return lambda pairs: scores_of(reader, pairs)

    def _tuned(self, base: Base, task: Task, device: torch.device) -> Reader:
        reader = Reader.pretrained(base, task.label_count).to(device)
        tuner = Tuner(reader, task, self.epochs)
        name = f"{base.name} {_digest(task)} {task.dev and _digest(task.dev)} {tuner.epochs}"
        with cache.workspace("checkpoints", name, f"{base.stamp} {_RECIPE}") as folder:
            checkpoints = Checkpoints(folder, tuner)
            if checkpoints.resume():
                note(f"Resuming at step {tuner.progress.step[0]:,} of {tuner.steps:,}.")
            else:
                tuner.start()
            status(f"Tuning {base.name} on the {device.type}: {tuner.epochs} epochs.")
            with bar("Tuning", tuner.steps, "steps", int(tuner.progress.step[0])) as progress:
                for done in tuner.run():
                    if task.dev and done % tuner.epoch_steps == 0 and 2 * done >= tuner.steps:
                        _keep_if_best(checkpoints, reader, task.dev, done // tuner.epoch_steps)
                    checkpoints.save_if_due()
                    progress.update()
            reader.load_state_dict(checkpoints.best, strict=False)
            shutil.rmtree(folder.parent)
        return reader


def _digest(task: Task) -> str:
    rows = task.pairs.words, task.pairs.numbers.tolist(), task.labels.tolist()
    return cache.digest(ascii((*rows, task.label_count, task.unrelated, task.seed)))


def _keep_if_best(checkpoints: Checkpoints, reader: Reader, dev: Task, epoch: int) -> None:
    """Later epochs are mostly better, so an earlier one must lead by over a standard error."""
    f1 = numbered_f1(dev.labels, scores_of(reader, dev.pairs).argmax(axis=1), dev.unrelated)
    status(f"Epoch {epoch}: F1 {f1:.3f} on the development pairs.")
    best = float(checkpoints.best.get("f1", 0))
    if f1 + (f1 * (1 - f1) / len(dev)) ** 0.5 >= best - 1e-6:
        weights = {k: v.to("cpu", copy=True) for k, v in checkpoints.tuned_weights().items()}
        checkpoints.best = {"f1": torch.tensor(max(f1, best), dtype=torch.float32), **weights}
