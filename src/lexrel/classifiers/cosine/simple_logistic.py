"""SimpleLogistic (Landwehr et al. 2005): LogitBoost on lines, stopped by cross-validation."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from lexrel.arrays import Floats, Ints
from lexrel.classifiers.cosine.standard import predict_linear
from lexrel.classifiers.protocol import Arrays

_FOLDS = 5
_MOST_ROUNDS = 500
_PATIENCE = 50
_MOST_RESPONSE = 3


def fit(features: Floats, labels: Ints, label_count: int) -> Arrays:
    rounds = _best_round(features, labels, label_count)
    return next(islice(_boosted(features, labels, label_count), rounds, None))


def _best_round(features: Floats, labels: Ints, label_count: int) -> int:
    folds = np.empty(len(labels), int)
    folds[_grouped_by_label(labels)] = np.arange(len(labels)) % _FOLDS
    errors, limit = np.zeros(_MOST_ROUNDS + 1), _MOST_ROUNDS + 1
    for fold in range(min(_FOLDS, len(labels))):
        held, least, stalled = folds == fold, np.inf, 0
        models = _boosted(features[~held], labels[~held], label_count)
        for number, model in enumerate(islice(models, limit)):
            error = np.mean(predict_linear(model, features[held]).argmax(axis=1) != labels[held])
            errors[number] += error
            least, stalled = (error, 0) if error < least else (least, stalled + 1)
            if stalled > _PATIENCE:
                limit = number + 1
                break
    return int(errors[:limit].argmin())


def _grouped_by_label(labels: Ints) -> list[int]:
    """Gather each label by swapping, which decides who shares a fold in Weka."""
    order, values, end = list(range(len(labels))), labels.tolist(), 0
    while end < len(order):
        label = values[order[end]]
        for index in range(end, len(order)):
            if values[order[index]] == label:
                order[end], order[index] = order[index], order[end]
                end += 1
    return order


def _boosted(features: Floats, labels: Ints, label_count: int) -> Iterator[Arrays]:
    """The linear model after 0, 1, 2… rounds."""
    own, every = np.eye(label_count)[labels], np.arange(label_count)
    model: Arrays = {
        "weights": np.zeros((label_count, features.shape[1])),
        "intercepts": np.zeros(label_count),
    }
    while True:
        yield model
        shares = predict_linear(model, features)
        # An example's own label answers 1/p, and the others −1/(1 − p).
        responses = 1 / np.maximum(np.where(own, shares, 1 - shares), 1 / _MOST_RESPONSE)
        responses *= 2 * own - 1
        weights = (own - shares) / responses + 1e-300
        weights /= weights.sum(axis=0)
        feature_means, response_means = weights.T @ features, (weights * responses).sum(axis=0)
        variances = weights.T @ features**2 - feature_means**2
        covariances = (weights * responses).T @ features - response_means[:, None] * feature_means
        slopes = np.where(variances > 1e-12, covariances / np.maximum(variances, 1e-12), 0)
        best = (slopes * covariances).argmax(axis=1)
        lines = np.zeros_like(slopes)
        lines[every, best] = slopes[every, best]
        step = {
            "weights": lines,
            "intercepts": response_means - (lines * feature_means).sum(axis=1),
        }
        damping = (label_count - 1) / label_count
        model = {k: model[k] + damping * (step[k] - step[k].mean(axis=0)) for k in model}
