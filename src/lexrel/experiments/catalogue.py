"""The experiments by name, and what each needs."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial

from lexrel.errors import LexrelError
from lexrel.experiments import cogalex, extended_sets, open_world, representations
from lexrel.experiments.materials import Materials
from lexrel.experiments.table import Table


@dataclass(frozen=True)
class Experiment:
    title: str
    fill: Callable[[Materials, Table], None]
    needs: str
    """Data sets, roles of vectors and extras, with commas between."""


_TEXT = "Google, DiffVec, text, word2vec, fasttext"
_ALL_THREE = "google-news, glove-6b, glove-840b"
EXPERIMENTS = {
    "jadhav-table-1": Experiment(
        "Five representations of a pair, clustered",
        partial(representations.comparison, "Table 1"),
        f"{_TEXT}, relpair, [torch]",
    ),
    "jadhav-table-2": Experiment(
        "Clustering among unrelated pairs", extended_sets.noisy_pairs, f"{_TEXT}, [torch]"
    ),
    "jadhav-table-3": Experiment(
        "Known pairs in the open world's clusters", open_world.recall, "Google, google-news"
    ),
    "jadhav-table-4": Experiment(
        "New pairs in the open world's clusters", open_world.precision, "Google, google-news, a key"
    ),
    "jadhav-table-5": Experiment(
        "Offsets against BERT", partial(representations.comparison, "Table 5"), f"{_TEXT}, [torch]"
    ),
    "jadhav-table-6": Experiment(
        "Offsets against RelPair",
        partial(representations.comparison, "Table 6"),
        f"{_TEXT}, relpair",
    ),
    "jadhav-table-7": Experiment(
        "Complete linkage by cosine", representations.cosine_linkage, f"{_TEXT}, relpair, [torch]"
    ),
    "jadhav-figure-1": Experiment(
        "A map of the Google offsets", representations.offset_map, "Google, google-news, [plots]"
    ),
    "jadhav-figure-2": Experiment(
        "Choosing k on the extended Google set",
        partial(extended_sets.search_for_k, "Google"),
        "Google, text, word2vec, [plots]",
    ),
    "jadhav-figure-3": Experiment(
        "Choosing k on the extended DiffVec set",
        partial(extended_sets.search_for_k, "DiffVec"),
        "DiffVec, text, word2vec, [plots]",
    ),
    "attia-table-2": Experiment("Word analogy", cogalex.analogy, "CogALex-V, google-news"),
    "attia-table-3": Experiment(
        "Classifiers compared", cogalex.classifiers, "CogALex-V, google-news, [torch]"
    ),
    "attia-table-4": Experiment(
        "Word vectors compared", cogalex.embeddings, f"CogALex-V, {_ALL_THREE}, [torch]"
    ),
    "attia-table-5": Experiment(
        "Limits on unrelated pairs", cogalex.limits, "CogALex-V, google-news, glove-6b"
    ),
    "attia-table-6": Experiment(
        "Final scores", cogalex.final_scores, f"CogALex-V, {_ALL_THREE}, [torch]"
    ),
    "attia-table-7": Experiment(
        "Task 2 by label", cogalex.by_label, "CogALex-V, glove-840b, [torch]"
    ),
    "attia-table-8": Experiment(
        "Task 2's confusion matrix", cogalex.confusion, "CogALex-V, glove-840b, [torch]"
    ),
}


def chosen(names: str | Iterable[str]) -> list[str]:
    """Each of `names` is an experiment, a paper's first author, or "all"."""
    found: list[str] = []
    for name in [names] if isinstance(names, str) else names:
        start = "" if name.lower() == "all" else f"{name.lower()}-"
        if not (matches := [known for known in EXPERIMENTS if f"{known}-".startswith(start)]):
            raise LexrelError(
                f"There is no experiment {name!r}. Give all, jadhav, attia or one of "
                f"{', '.join(EXPERIMENTS)}."
            )
        found += matches
    return list(dict.fromkeys(found))
