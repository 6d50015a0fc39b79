"""Fits, on held-out pairs, how sure to be and when to call a pair related."""

import numpy as np

from lexrel.arrays import Floats, Ints
from lexrel.classifiers.protocol import Arrays, softmax
from lexrel.evaluation.labels import numbered_f1

_TEMPERATURES = np.geomspace(0.3, 30, 95)
_UNRELATED_WEIGHTS = (1.15, 1, 0.85, 0.7, 0.55, 0.45, 0.35)


def fit_temperature(scores: Floats, labels: Ints) -> float:
    """As in Platt scaling, the targets stop short of certainty by one imagined error."""
    doubt = 1 / (len(labels) + 1)
    targets = (1 - doubt) * np.eye(scores.shape[1])[labels] + doubt / scores.shape[1]
    losses = [-(targets * np.log(softmax(scores / t) + 1e-300)).sum() for t in _TEMPERATURES]
    return float(_TEMPERATURES[np.argmin(losses)])


def fit_calibration(scores: Floats, labels: Ints, groups: Ints) -> Arrays:
    """For training that saw labels in other proportions: also an offset for each group of them."""
    counts = np.bincount(groups[labels], minlength=groups.max() + 1) + 0.5
    fitted: Arrays = {"offsets": np.zeros(len(groups), np.float32)}
    for _ in range(4):
        temperature = fit_temperature(scores + fitted["offsets"], labels)
        fitted["temperature"] = np.array([temperature], np.float32)
        for _ in range(10):
            expected = np.bincount(groups, calibrated(scores, fitted).sum(axis=0)) + 0.5
            fitted["offsets"] += temperature * np.log(counts / expected)[groups]
    return fitted


def calibrated(scores: Floats, arrays: Arrays) -> Floats:
    return softmax((scores + arrays.get("offsets", 0)) / arrays["temperature"])


def fit_label_weights(probabilities: Floats, labels: Ints, unrelated: int | None) -> Floats:
    """Related pairs are few, so their F1 gains if `unrelated` must be clearly the likeliest."""
    options = np.ones((len(_UNRELATED_WEIGHTS), probabilities.shape[1]), np.float32)
    if unrelated is not None:
        options[:, unrelated] = _UNRELATED_WEIGHTS
    f1 = [numbered_f1(labels, (probabilities * w).argmax(axis=1), unrelated) for w in options]
    weights: Floats = options[1 + np.convolve(f1, np.ones(3), "valid").argmax()]
    return weights
