"""The default classifier: a few small networks over one or several embeddings, calibrated."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice

import numpy as np

from lexrel.arrays import Bools, Floats, Ints
from lexrel.classifiers.calibration import calibrated, fit_label_weights, fit_temperature
from lexrel.classifiers.protocol import Arrays, Pairs, Task, Trained, choose
from lexrel.classifiers.static.inputs import Described, Inputs, fit_scaling
from lexrel.classifiers.static.network import Network, side_by_side
from lexrel.classifiers.static.spelling import Spelling
from lexrel.classifiers.static.words import Describer, studied
from lexrel.evaluation.folds import fair_folds
from lexrel.parallel import blocks, in_parallel
from lexrel.progress import bar
from lexrel.vectors.vectors import Vectors

Describe = Callable[[list[str]], Described]
Features = Callable[[Ints, Bools], Floats]
_NETWORKS = 4
_EPOCHS = 20
_STEPS = (600, 8000)
_HELD_OUT = 3000
"""Folds are held out until there are this many pairs to calibrate on."""
_AXES, _SPELLED_AXES = 0.4, 0.12
"""The most weight for single axes. With less, a model relies less on which words it has seen."""
_SOURCE_DROPOUT = 0.05
_VALUES_KEPT = 32_000_000
_VALUES_AT_ONCE = 32_000_000
"""Words times their inputs: about 100,000 words of one embedding."""


def train(task: Task, sources: list[Vectors], spelling: bool = False) -> Trained:
    arrays = {
        f"{n}.{key}": value for n, s in enumerate(sources) for key, value in studied(s).items()
    }
    if spelling:
        arrays["spelling"] = np.ones(1, np.uint8)
    describers = _describers(arrays, sources)
    words, pairs = [describe(task.pairs.words) for describe in describers], task.pairs.numbers
    arrays |= fit_scaling(words, pairs, _SPELLED_AXES if spelling else _AXES)
    inputs = Inputs(words, arrays)

    folds = fair_folds(pairs[:, 0], task.labels, _NETWORKS, task.seed)
    held = [] if task.dev else [np.flatnonzero(folds == fold) for fold in range(_NETWORKS)]
    held = held[: -(-_HELD_OUT * _NETWORKS // len(task))]
    everything: Ints = np.arange(len(task))
    subsets: list[Ints] = [everything] * _NETWORKS + [np.delete(everything, rows) for rows in held]
    networks = _train_networks(task, inputs, subsets)
    network = side_by_side(networks[:_NETWORKS])

    if task.dev:
        scores, gold = _scores(network, describers, arrays, task.dev.pairs), task.dev.labels
    else:
        judges = zip(networks[_NETWORKS:], held, strict=True)
        scores = np.vstack(
            [_described_scores(judge, inputs, pairs[rows]) for judge, rows in judges]
        )
        gold = task.labels[np.concatenate(held)]
    arrays |= vars(network)
    arrays["temperature"] = np.array([fit_temperature(scores, gold)], np.float32)
    shares = calibrated(scores, arrays)
    arrays["label_weights"] = fit_label_weights(shares, gold, task.unrelated)
    return Trained(arrays, (np.concatenate(held), choose(shares, arrays)) if held else None)


def predictor(arrays: Arrays, sources: list[Vectors]) -> Callable[[Pairs], Floats]:
    network = Network(arrays["first"], arrays["bias"], arrays["second"])
    describers = _describers(arrays, sources)
    return lambda pairs: calibrated(_scores(network, describers, arrays, pairs), arrays)


class Spelled:
    """The same, and it also reads the words' letters."""

    train = staticmethod(partial(train, spelling=True))
    predictor = staticmethod(predictor)


def _describers(arrays: Arrays, sources: list[Vectors]) -> list[Describe]:
    def own(prefix: str) -> Arrays:
        return {k.removeprefix(prefix): v for k, v in arrays.items() if k.startswith(prefix)}

    describers: list[Describe] = [
        Describer(s, own(f"{number}.")) for number, s in enumerate(sources)
    ]
    return [*describers, Spelling] if "spelling" in arrays else describers


def _train_networks(task: Task, inputs: Inputs, subsets: list[Ints]) -> list[Network]:
    import scipy.linalg  # noqa: F401  (the kernel uses its BLAS, which in_parallel must see)

    size = 64 if len(task) < 10_000 else 128
    steps = int(np.clip(_EPOCHS * len(task) // size, *_STEPS))
    features, counts = _features(task, inputs), np.bincount(task.labels, minlength=task.label_count)
    randoms = np.random.default_rng(task.seed).spawn(len(subsets))
    networks = [Network.untrained(len(inputs.column_sources()), counts, r) for r in randoms]
    runs = [
        network.learn(_batches(task, inputs, features, rows, size, random), steps, random)
        for network, rows, random in zip(networks, subsets, randoms, strict=True)
    ]
    with bar("Training", steps) as progress:
        for part in blocks(steps, 100):  # short turns, so that Ctrl-C is heard
            list(in_parallel(lambda run: list(islice(run, 100)), runs))
            progress.update(part.stop - part.start)
    return networks


def _features(task: Task, inputs: Inputs) -> Features:
    """From rows, and whether each is reversed, to their inputs. Few are computed only once."""
    own, pairs = inputs.own(), task.pairs.numbers
    both = np.vstack([pairs, pairs[:, ::-1]]) if task.reverses else pairs

    def computed(some: Ints) -> Floats:
        return np.hstack([own[some[:, 0]], own[some[:, 1]], inputs.shared(some)], dtype=np.float32)

    if len(both) * len(inputs.column_sources()) > _VALUES_KEPT:
        return lambda rows, turned: computed(both[rows + turned * len(pairs)])
    kept = computed(both)
    return lambda rows, turned: kept[rows + turned * len(pairs)]


def _batches(
    task: Task,
    inputs: Inputs,
    features_of: Features,
    rows: Ints,
    size: int,
    random: np.random.Generator,
) -> Iterator[tuple[Floats, Ints]]:
    """A pair with a known reverse comes in either order. Now and then a source is hidden."""
    reverses = np.array([task.reverses.get(label, -1) for label in range(task.label_count)])
    origins, source_count = inputs.column_sources(), len(inputs.sources)
    while True:
        for batch in np.array_split(random.permutation(rows), -(-len(rows) // size)):
            labels = task.labels[batch]
            turned = (reverses[labels] >= 0) & (random.random(len(batch)) < 0.5)
            features, labels = (
                features_of(batch, turned),
                np.where(turned, reverses[labels], labels),
            )
            if source_count > 1:
                for row in np.flatnonzero(random.random(len(batch)) < _SOURCE_DROPOUT):
                    features[row, origins == random.integers(source_count)] = 0
            yield features, labels


def _scores(network: Network, describers: list[Describe], scaling: Arrays, pairs: Pairs) -> Floats:
    """Words are split into groups, and only the two groups of a tile are described at once."""
    dimensions = len(scaling["own_mean"])
    group_size = max(_VALUES_AT_ONCE // dimensions // 2, 1)
    groups = np.sort(pairs.numbers // group_size, axis=1) * (len(pairs.words) > 2 * group_size)
    tiles = groups @ [len(pairs.words), 1]
    scores = np.empty((len(pairs), network.second.shape[1]), np.float32)
    with bar("Classifying", len(pairs)) as progress:
        for tile in np.unique(tiles):
            part = pairs if not tiles.any() else pairs[tiles == tile]
            inputs = Inputs([describe(part.words) for describe in describers], scaling)
            scores[tiles == tile] = _described_scores(
                network, inputs, part.numbers, progress.update
            )
            del inputs
    return scores


def _described_scores(
    network: Network, inputs: Inputs, pairs: Ints, done: Callable[[int], object] = int
) -> Floats:
    """The first layer's work on a word's own row is done once, however many pairs it is in."""
    own, hidden = inputs.own(), len(network.second)
    for_heads, for_tails, for_shared = np.split(network.first, [own.shape[1], 2 * own.shape[1]])
    as_head, as_tail = own @ for_heads + network.bias, own @ for_tails

    def score(part: slice) -> Floats:
        sums = inputs.shared(pairs[part]) @ for_shared
        sums += as_head[pairs[part, 0]]
        sums += as_tail[pairs[part, 1]]
        scores: Floats = np.maximum(sums[:, :hidden], 0) @ network.second + sums[:, hidden:]
        return scores

    found = [np.zeros((0, network.second.shape[1]), np.float32)]
    for scores in in_parallel(score, blocks(len(pairs), 512)):
        found.append(scores)
        done(len(scores))
    return np.vstack(found)
