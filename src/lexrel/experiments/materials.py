"""What the experiments work with. Each thing that one of them takes is noted, for its table."""

import random
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import lexrel
from lexrel.corpus.reading import find_files
from lexrel.errors import LexrelError
from lexrel.experiments.datasets import locate
from lexrel.pairs.reading import read_pairs

Labelled = tuple[str, str, str]
STAND_INS = {
    "google-news": "openai-community/gpt2",
    "glove-6b": "sentence-transformers/all-MiniLM-L6-v2",
    "glove-840b": "FacebookAI/roberta-base",
}
ROLES = (*STAND_INS, "word2vec", "fasttext", "relpair")
_KEY = "answer-key/answer-key.tsv.gz"
_QUICK_TRAINING: dict[str, Any] = {"dimensions": 50, "epochs": 1}
_QUICK_BERT = "distilbert/distilbert-base-uncased"


@dataclass
class Materials:
    data: Path | None
    quick: bool
    sources: Mapping[str, Any]
    """The user's vectors, by role."""
    own_corpus: Any
    workers: int | None
    own_key: Any
    words: Any
    base: str | None
    sentences: int | str
    device: str
    seed: int
    fresh: bool
    used: dict[str, str] = field(default_factory=dict)
    done: dict[str, Any] = field(default_factory=dict)
    """The steps that this run has already taken."""
    inputs: set[str] = field(default_factory=set)
    _tables: dict[Path, list[Labelled]] = field(default_factory=dict)

    def pairs(self, name: str) -> list[Labelled]:
        path, credit = locate(name, self.data)
        self.used[name.split()[0]] = credit
        self.inputs.add(str(path))
        if path not in self._tables:
            self._tables[path] = _rows(path)
        return self._tables[path]

    def corpus(self) -> lexrel.Corpus:
        if self.own_corpus is None:
            path, self.used["Text"] = locate("Wikipedia", self.data)
            return lexrel.Corpus(path, workers=self.workers)
        own = self.own_corpus
        corpus = own if isinstance(own, lexrel.Corpus) else lexrel.Corpus(own, workers=self.workers)
        self.used["Text"] = corpus.name
        self.inputs.update(map(str, find_files(corpus.sources)))
        return corpus

    def vectors(self, role: str) -> lexrel.Vectors:
        """The user's, or else a stand-in from the hub, or else those trained on the corpus."""
        if role in self.sources:
            vectors = lexrel.load(self.sources[role])
            origin = Path(vectors.name).name if Path(vectors.name).exists() else vectors.name
        elif role in STAND_INS:
            vectors = lexrel.load(STAND_INS[role])
            origin = f"as a stand-in, the embedding table of {vectors.name}"
        else:
            settings = _QUICK_TRAINING if self.quick else {}
            vectors = lexrel.train_vectors(self.corpus(), method=role, seed=self.seed, **settings)
            origin = f"trained on the text{' for one epoch' * self.quick}"
        size = f"{len(vectors.table.words):,} rows, {vectors.dimensions} dimensions"
        self.used[role] = f"{origin} ({size})"
        self.inputs.update(vectors.inputs)
        return vectors

    def bert(self, usual: str, sentences: int | str) -> dict[str, Any]:
        base = self.base or (_QUICK_BERT if self.quick else usual)
        self.used["BERT"] = f"{base}; sentences for each pair, at most: {sentences}"
        return {"base": base, "sentences": sentences, "device": self.device}

    def key(self) -> list[Labelled] | None:
        """The pairs that count as right, if the user has such a table."""
        source = self.own_key
        if source is None and self.data and (self.data / _KEY).is_file():
            source = self.data / _KEY
        if source is None:
            return None
        rows = _rows(source)
        self.used["Key"] = f"{len(rows):,} right pairs"
        return rows

    def sample(
        self, rows: list[Labelled], most: int, by: Callable[[Labelled], object]
    ) -> list[Labelled]:
        """At most `most` rows of each group, drawn by the seed, in their order."""
        groups = defaultdict(list)
        for place, row in enumerate(rows):
            groups[by(row)].append(place)
        draw = random.Random(self.seed).sample
        places = (place for own in groups.values() for place in draw(own, min(most, len(own))))
        return [rows[place] for place in sorted(places)]


def relation_of(row: Labelled) -> str:
    return row[2]


def _rows(source: Any) -> list[Labelled]:
    table = read_pairs(source)
    if not len(table) or not all(table.labels):
        raise LexrelError(f"{', '.join(table.inputs) or 'The key'} needs a relation in every row.")
    return list(zip(table["head"], table["tail"], table.labels, strict=True))
