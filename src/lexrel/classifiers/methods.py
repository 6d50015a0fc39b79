"""The classifiers by name."""

from lexrel.classifiers import analogy, static
from lexrel.classifiers.cosine import j48, kstar, simple_logistic, standard
from lexrel.classifiers.cosine.features import OnCosines
from lexrel.classifiers.protocol import Classifier
from lexrel.errors import LexrelError

_WITHOUT_TORCH: dict[str, Classifier] = {
    "static": static,
    "analogy": analogy,
    "logistic": OnCosines(standard.fit_logistic, standard.predict_linear),
    "simple-logistic": OnCosines(simple_logistic.fit, standard.predict_linear),
    "j48": OnCosines(j48.fit, j48.predict),
    "naive-bayes": OnCosines(standard.fit_naive_bayes, standard.predict_naive_bayes),
    "nearest": OnCosines(standard.remember, standard.predict_nearest),
    "kstar": OnCosines(standard.remember, kstar.predict),
}
METHODS = (*_WITHOUT_TORCH, "cnn", "cnn-single")


def classifier_named(method: str) -> Classifier:
    if method in _WITHOUT_TORCH:
        return _WITHOUT_TORCH[method]
    try:
        from lexrel.classifiers.cnn import Cnn
    except ModuleNotFoundError as error:
        raise LexrelError(f"The method {method} needs PyTorch: pip install torch") from error
    return Cnn(multi_task=method == "cnn")
