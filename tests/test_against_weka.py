import os

import numpy as np
import pytest
from weka import CLASSES, JAR, weka_labels

import lexrel

pytestmark = pytest.mark.skipif(not JAR.exists() and "CI" not in os.environ, reason="needs Weka")


def overlapping_labels(seed, label_count, source_count, count=2400):
    """Pairs whose cosines tell their labels apart only in part, as real ones do."""
    random = np.random.default_rng(seed)
    labels = random.choice(
        label_count, count, p=[0.6, *[0.4 / (label_count - 1)] * (label_count - 1)]
    )
    words, shared = [f"w{number}" for number in range(2 * count)], random.normal(0, 0.1, count)
    sources = []
    for _ in range(source_count):
        means = np.append(0.1, random.uniform(0.25, 0.6, label_count - 1))
        cosines = np.clip(means[labels] + shared + random.normal(0, 0.07, count), -0.99, 0.99)
        rows = np.vstack([np.tile([1.0, 0.0], (count, 1)), np.c_[cosines, np.sqrt(1 - cosines**2)]])
        sources.append(lexrel.load((words, rows)))
    rows = [(words[n], words[count + n], f"L{label}") for n, label in enumerate(labels)]
    return rows[: count // 2], rows[count // 2 :], sources


@pytest.mark.parametrize("method", CLASSES)
@pytest.mark.parametrize(("label_count", "source_count"), [(2, 1), (2, 2), (5, 1), (5, 3)])
def test_cosine_classifiers_agree_with_weka(tmp_path, method, label_count, source_count):
    training, test, sources = overlapping_labels(0, label_count, source_count)
    ours = lexrel.train(training, sources, method=method).classify(test)["relation"]
    theirs = weka_labels(method, training, test, sources, tmp_path)
    assert np.mean([a == b for a, b in zip(ours, theirs, strict=True)]) >= 0.98
