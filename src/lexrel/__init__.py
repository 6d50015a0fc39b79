"""Find the relations between words that word embeddings hold."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from lexrel.api.cluster import cluster
    from lexrel.api.compare import compare
    from lexrel.api.discover import discover
    from lexrel.api.evaluate import Evaluation, evaluate
    from lexrel.api.expand import expand
    from lexrel.api.export import export
    from lexrel.api.model import Model, load_model
    from lexrel.api.result import Result
    from lexrel.api.scan import scan
    from lexrel.api.thesaurus import ready_model, thesaurus
    from lexrel.api.train import train
    from lexrel.api.train_vectors import train_vectors
    from lexrel.corpus.corpus import Corpus
    from lexrel.errors import LexrelError
    from lexrel.experiments.reproduce import reproduce
    from lexrel.vectors.vectors import Vectors, load

__all__ = [
    "Corpus",
    "Evaluation",
    "LexrelError",
    "Model",
    "Result",
    "Vectors",
    "cluster",
    "compare",
    "discover",
    "evaluate",
    "expand",
    "export",
    "load",
    "load_model",
    "ready_model",
    "reproduce",
    "scan",
    "thesaurus",
    "train",
    "train_vectors",
]

# Names load on first use, so that `lexrel --help` does not wait for numpy.
_HOMES = {
    "Evaluation": "api.evaluate",
    "LexrelError": "errors",
    "Model": "api.model",
    "Result": "api.result",
    "Vectors": "vectors.vectors",
    "cluster": "api.cluster",
    "discover": "api.discover",
    "evaluate": "api.evaluate",
    "expand": "api.expand",
    "load": "vectors.vectors",
    "load_model": "api.model",
    "train": "api.train",
    "ready_model": "api.thesaurus",
    "export": "api.export",
    "thesaurus": "api.thesaurus",
    "Corpus": "corpus.corpus",
    "scan": "api.scan",
    "train_vectors": "api.train_vectors",
    "compare": "api.compare",
    "reproduce": "experiments.reproduce",
}


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return import_module("importlib.metadata").version("lexrel")
    if name not in _HOMES:
        raise AttributeError(f"module 'lexrel' has no attribute {name!r}")
    return getattr(import_module(f"lexrel.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
