"""The learners that scikit-learn has, set up as Weka's defaults."""

import warnings

import numpy as np

from lexrel.arrays import Floats, Ints
from lexrel.classifiers.protocol import Arrays, softmax

_WEKA_RIDGE = 1e-8
_IMPOSSIBLE = -1e30


def fit_logistic(features: Floats, labels: Ints, label_count: int) -> Arrays:
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.linear_model import LogisticRegression

    mean, spread = features.mean(axis=0), features.std(axis=0) + 1e-12
    model = LogisticRegression(C=0.5 / _WEKA_RIDGE, tol=1e-8, max_iter=1000)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        model.fit((features - mean) / spread, labels)
    weights, intercepts = np.zeros((label_count, len(mean))), np.full(label_count, _IMPOSSIBLE)
    intercepts[model.classes_] = 0
    fitted = model.classes_[-len(model.coef_) :]  # of two labels, only the second has a line
    weights[fitted] = model.coef_ / spread
    intercepts[fitted] = model.intercept_ - weights[fitted] @ mean
    return {"weights": weights, "intercepts": intercepts}


def predict_linear(arrays: Arrays, features: Floats) -> Floats:
    return softmax(features @ arrays["weights"].T + arrays["intercepts"])


def fit_naive_bayes(features: Floats, labels: Ints, label_count: int) -> Arrays:
    from sklearn.naive_bayes import GaussianNB

    model = GaussianNB().fit(features, labels)
    means, variances = np.zeros((2, label_count, features.shape[1]))
    means[model.classes_], variances[model.classes_] = model.theta_, model.var_
    priors = np.full(label_count, _IMPOSSIBLE)
    priors[model.classes_] = np.log(model.class_count_ + 1)
    return {"means": means, "variances": np.maximum(variances, 1e-12), "log_priors": priors}


def predict_naive_bayes(arrays: Arrays, features: Floats) -> Floats:
    variances = arrays["variances"]
    surprise = (features[:, None] - arrays["means"]) ** 2 / variances + np.log(variances)
    return softmax(arrays["log_priors"] - surprise.sum(axis=2) / 2)


def remember(features: Floats, labels: Ints, label_count: int) -> Arrays:
    """The lazy learners keep their training data."""
    return {"features": features, "labels": labels, "label_count": np.array([label_count])}


def predict_nearest(arrays: Arrays, features: Floats) -> Floats:
    """Pairs with equal features vote together, and each label starts with 1/N of a vote."""
    from sklearn.neighbors import KDTree

    points, which = np.unique(arrays["features"], axis=0, return_inverse=True)
    votes = np.full((len(points), arrays["label_count"][0]), 1 / len(which))
    np.add.at(votes, (which, arrays["labels"]), 1)
    ranges = np.ptp(points, axis=0) + 1e-12
    nearest = KDTree(points / ranges).query(features / ranges, return_distance=False)[:, 0]
    shares: Floats = (votes / votes.sum(axis=1, keepdims=True))[nearest]
    return shares
