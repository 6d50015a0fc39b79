"""The convolutional network of Attia et al. §4.3, with one task or two."""

from collections.abc import Callable, Iterator
from copy import deepcopy
from dataclasses import dataclass, replace
from itertools import islice, product

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from lexrel.arrays import Floats, Ints
from lexrel.classifiers.protocol import Arrays, Pairs, Task, Trained, joined_rows
from lexrel.evaluation.folds import fair_folds
from lexrel.evaluation.labels import numbered_f1
from lexrel.parallel import blocks
from lexrel.progress import bar, note, status
from lexrel.vectors.vectors import Vectors

_DENSE = 32
_BATCH = 64
_MOST_EPOCHS = 40
_PATIENCE = 8


@dataclass(frozen=True)
class _Settings:
    dropout: float
    rate: float
    filters: int = 500
    widths: tuple[int, ...] = (1, 2)


_GRID = (
    *(_Settings(dropout, rate) for dropout, rate in product((0.2, 0.35), (1e-3, 2e-3))),
    _Settings(0.35, 2e-3, filters=200),
    _Settings(0.35, 2e-3, widths=(2,)),
)


class _Network(nn.Module):
    def __init__(self, dimensions: int, label_count: int, settings: _Settings) -> None:
        super().__init__()
        self.dropout = nn.Dropout(settings.dropout)
        self.filters = nn.ModuleDict(
            {
                str(width): nn.Linear(width * dimensions, settings.filters)
                for width in settings.widths
            }
        )
        self.dense = nn.Linear(len(settings.widths) * settings.filters, _DENSE)
        self.which, self.whether = nn.Linear(_DENSE, label_count), nn.Linear(_DENSE, 2)

    def forward(self, pairs: Tensor) -> tuple[Tensor, Tensor]:
        """Over two words, a filter of width w is a dense layer on each of 2/w windows."""
        pairs = self.dropout(pairs)
        pooled = [
            layer(pairs.reshape(len(pairs), 2 // int(width), -1)).relu().amax(dim=1)
            for width, layer in self.filters.items()
        ]
        hidden = self.dropout(self.dense(self.dropout(torch.cat(pooled, dim=1))).relu())
        return self.which(hidden), self.whether(hidden)


@dataclass(frozen=True)
class Cnn:
    multi_task: bool
    chosen: tuple[_Settings, int] | None = None
    """The settings and the number of epochs, if they need no search."""

    def train(self, task: Task, sources: list[Vectors]) -> Trained:
        """Choose the settings and the epoch on a fifth of the pairs, then train on all."""
        if self.chosen:
            settings, epochs = self.chosen
            *_, network = islice(self._epochs(task, sources, settings), epochs)
            return Trained({name: value.numpy() for name, value in network.state_dict().items()})
        if self.multi_task and task.unrelated is None:
            note("No label means unrelated, so the network has one task. Name it with --unrelated.")
        held = fair_folds(task.pairs.numbers[:, 0], task.labels, 5, task.seed) == 0
        tuning, checking = (task, task.dev) if task.dev else (task[~held], task[held])
        trials = []
        with bar("Tuning the network", len(_GRID) + 1) as progress:
            for settings in _GRID:
                trials.append(self._best_epoch(tuning, checking, sources, settings))
                progress.update()
            best = int(np.argmax([f1 for f1, _, _ in trials]))
            (_, epochs, answers), settings = trials[best], _GRID[best]
            status(f"Chose {epochs} epochs, with {str(settings).partition('(')[2][:-1]}.")
            tuned = replace(self, chosen=(settings, epochs))
            arrays = tuned.train(task, sources).arrays
        return Trained(arrays, None if task.dev else (np.flatnonzero(held), answers), tuned)

    def predictor(self, arrays: Arrays, sources: list[Vectors]) -> Callable[[Pairs], Floats]:
        widths = tuple(width for width in (1, 2) if f"filters.{width}.bias" in arrays)
        settings = _Settings(0, 0, len(arrays[f"filters.{widths[0]}.bias"]), widths)
        with torch.random.fork_rng(devices=[]):
            network = _Network(
                sum(s.dimensions for s in sources), len(arrays["which.bias"]), settings
            )
        network.load_state_dict({name: torch.tensor(value) for name, value in arrays.items()})
        return lambda pairs: _probabilities(network, _rows(pairs, sources), pairs.numbers)

    def _best_epoch(
        self, task: Task, checking: Task, sources: list[Vectors], settings: _Settings
    ) -> tuple[float, int, Ints]:
        rows, best = _rows(checking.pairs, sources), (-1.0, 0, checking.labels)
        for epoch, network in enumerate(
            islice(self._epochs(task, sources, settings), _MOST_EPOCHS), 1
        ):
            answers = _probabilities(network, rows, checking.pairs.numbers).argmax(axis=1)
            f1 = numbered_f1(checking.labels, answers, task.unrelated)
            if f1 > best[0] or (f1 == best[0] and f1 in (0, 1)):
                best = f1, epoch, answers
            if epoch - best[1] >= _PATIENCE:
                break
        return best

    def _epochs(
        self, task: Task, sources: list[Vectors], settings: _Settings
    ) -> Iterator[_Network]:
        """After each epoch, the mean weights of about the last two. The embeddings stay fixed."""
        rows, pairs = _rows(task.pairs, sources), torch.tensor(task.pairs.numbers)
        labels = torch.tensor(task.labels, dtype=torch.int64)
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(task.seed)
            network = _Network(rows.shape[1], task.label_count, settings)
            optimiser = torch.optim.Adam(network.parameters(), settings.rate, fused=True)
            mean, share = deepcopy(network), min(_BATCH / len(labels) / 2, 1)
            while True:
                for batch in torch.split(torch.randperm(len(labels)), _BATCH):
                    which, whether = network(rows[pairs[batch]])
                    loss = cross_entropy(which, labels[batch])
                    if self.multi_task and task.unrelated is not None:
                        loss = loss + cross_entropy(
                            whether, (labels[batch] != task.unrelated).long()
                        )
                    optimiser.zero_grad()
                    torch.autograd.backward(loss)
                    optimiser.step()
                    for slow, fast in zip(mean.parameters(), network.parameters(), strict=True):
                        slow.data.lerp_(fast.data, share)
                yield mean


def _rows(pairs: Pairs, sources: list[Vectors]) -> Tensor:
    """Scaled so that a value is about 0.3, whatever scale the source has."""
    rows = joined_rows(pairs.words, sources)
    return torch.tensor(rows * 0.3 * (rows.shape[1] / len(sources)) ** 0.5)


@torch.no_grad()
def _probabilities(network: _Network, rows: Tensor, pairs: Ints) -> Floats:
    network.eval()
    parts = (network(rows[torch.tensor(pairs[part])])[0] for part in blocks(len(pairs), 2048))
    shares: Floats = torch.cat(list(parts)).softmax(dim=1).numpy()
    return shares
