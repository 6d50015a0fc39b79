"""The classifiers by name."""

from lexrel.classifiers import analogy, static
from lexrel.classifiers.cosine import j48, kstar, simple_logistic, standard
from lexrel.classifiers.cosine.features import OnCosines
from lexrel.classifiers.protocol import Classifier
from lexrel.errors import LexrelError, needing

_WITHOUT_TORCH: dict[str, Classifier] = {
    "static": static,
    "spelled": static.Spelled(),
    "analogy": analogy,
    "logistic": OnCosines(standard.fit_logistic, standard.predict_linear),
    "simple-logistic": OnCosines(simple_logistic.fit, standard.predict_linear),
    "j48": OnCosines(j48.fit, j48.predict),
    "naive-bayes": OnCosines(standard.fit_naive_bayes, standard.predict_naive_bayes),
    "nearest": OnCosines(standard.remember, standard.predict_nearest),
    "kstar": OnCosines(standard.remember, kstar.predict),
}
METHODS = (*_WITHOUT_TORCH, "cnn", "cnn-single", "transformer")


def classifier_named(
    method: str, device: str = "auto", base: str | None = None, epochs: int | None = None
) -> Classifier:
    if method != "transformer" and not (base is None and epochs is None):
        raise LexrelError("A base and epochs are for the method transformer. Give that --method.")
    if method in _WITHOUT_TORCH:
        return _WITHOUT_TORCH[method]
    with needing("torch", f"The method {method}"):
        if method == "transformer":
            from lexrel.classifiers.transformer import Transformer

            return Transformer(base, device, epochs)
        from lexrel.classifiers.cnn import Cnn
    return Cnn(multi_task=method == "cnn")
