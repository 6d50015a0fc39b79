"""Fine-tuning on both orders of each pair and the harder unrelated ones."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import torch
from torch.nn.functional import cross_entropy

from lexrel.arrays import Floats, Ints
from lexrel.classifiers.protocol import Task
from lexrel.classifiers.transformer.reader import Reader

BATCH = 16
RATE = 4e-5
"""For a width of 768. Wider encoders get less, and narrower ones more."""
_LABEL_RATE = 3e-4
_WARM_UP = 0.08
_SMOOTHING = 0.05
_EPOCHS = (2, 3)
_INPUTS_TO_SEE = 20_000
_LEAST_STEPS = 200
_SAMPLE = 300
_COSINE_WEIGHT = 6
_LEAST_DIFFICULTY = 0.05


@dataclass
class Progress:
    """With the weights and the optimiser's moments, all that a run needs to go on exactly."""

    step: Ints
    difficulty: Floats
    """For each pair, how far from `unrelated` its last answer was."""
    drawn_by: Floats
    """`difficulty` as it was when the epoch began."""

    @staticmethod
    def at_start(pair_count: int) -> "Progress":
        return Progress(np.zeros(1, np.int64), np.ones(pair_count), np.ones(pair_count))


class Tuner:
    def __init__(self, reader: Reader, task: Task, epochs: int | None) -> None:
        self.reader, self._task, self._inputs = reader, task, reader.inputs(task.pairs)
        self._lengths, self.progress = self._inputs.lengths, Progress.at_start(len(task))
        unrelated = np.tile(task.labels == task.unrelated, 2)
        self._related, self._unrelated = np.flatnonzero(~unrelated), np.flatnonzero(unrelated)
        self._drawn = min(len(self._unrelated), max(len(self._related), 8 * BATCH))
        size = len(self._related) + self._drawn
        self.epoch_steps = math.ceil(size / BATCH)
        usual = int(np.clip(round(_INPUTS_TO_SEE / size), *_EPOCHS))
        self.epochs = epochs or max(usual, math.ceil(_LEAST_STEPS / self.epoch_steps))
        self.steps = self.epochs * self.epoch_steps
        narrowness = 768 / reader.encoder.config.hidden_size
        self._rates = [RATE * narrowness ** (2 if narrowness < 1 else 1), _LABEL_RATE * narrowness]
        groups = [[p for p in part.parameters() if p.requires_grad] for part in reader.children()]
        self.optimiser = torch.optim.AdamW(
            [{"params": group} for group in groups], betas=(0.9, 0.98), fused=True
        )

    def start(self) -> None:
        """Standardise what the label layer reads: a few axes of an encoder dwarf the others."""
        reader, random = self.reader, np.random.default_rng(self._task.seed)
        states = reader.all_states(self._inputs, random.permutation(len(self._lengths))[:_SAMPLE])
        reader.mean, reader.spread = states.mean(dim=0), states.std(dim=0) + 1e-3
        reader.spread[-1] /= _COSINE_WEIGHT
        for values in reader.labels.parameters():
            values.data.zero_()

    def run(self) -> Iterator[int]:
        """Take the remaining steps, and yield after each how many are done."""
        progress = self.progress
        while (step := int(progress.step[0])) < self.steps:
            epoch, done = divmod(step, self.epoch_steps)
            if not done:
                progress.drawn_by[:] = progress.difficulty
            for rows in self._batches(epoch)[done:]:
                self._step(rows, int(progress.step[0]))
                progress.step += 1
                yield int(progress.step[0])

    def _batches(self, epoch: int) -> list[Ints]:
        random = np.random.default_rng([self._task.seed, epoch])
        odds = self.progress.drawn_by[self._unrelated % len(self._task)] + _LEAST_DIFFICULTY
        drawn = self._unrelated[np.argsort(random.exponential(1 / odds))[: self._drawn]]
        rows = random.permutation(np.append(self._related, drawn))
        batches = np.array_split(
            rows[np.argsort(self._lengths[rows], kind="stable")], self.epoch_steps
        )
        return [batches[number] for number in random.permutation(len(batches))]

    def _step(self, rows: Ints, step: int) -> None:
        reader, task = self.reader.train(), self._task
        torch.manual_seed(hash((task.seed, step)) % 2**32)
        share = min((step + 1) / _WARM_UP, (self.steps - step) / (1 - _WARM_UP)) / self.steps
        for group, rate in zip(self.optimiser.param_groups, self._rates, strict=True):
            group["lr"] = rate * min(share, 1)
        scores = reader.scores(self._inputs, rows, reader.states(self._inputs, rows))
        labels = torch.tensor(task.labels[rows % len(task)], device=scores.device)
        self.optimiser.zero_grad()
        torch.autograd.backward(cross_entropy(scores, labels, label_smoothing=_SMOOTHING))
        self.optimiser.step()
        if task.unrelated is not None:
            sure = scores.detach().softmax(dim=1)[:, task.unrelated].cpu().numpy()
            self.progress.difficulty[rows % len(task)] = 1 - sure
