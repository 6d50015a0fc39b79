"""The vectors that a verb mines: those given, else those of the corpus, else the default ones."""

from typing import TYPE_CHECKING, Any

from lexrel.api.result import Result
from lexrel.errors import LexrelError, check_count
from lexrel.vectors.vectors import Vectors, Words, load

if TYPE_CHECKING:
    from lexrel.corpus.corpus import Text

MAX_EVIDENCE = 100


def text_of(corpus: Any) -> "Text | None":
    if corpus is None:
        return None
    from lexrel.corpus.corpus import open_text

    return open_text(corpus)


class Sources:
    def __init__(self, vectors: Any, words: Words, corpus: Any, evidence: int) -> None:
        check_count("evidence", evidence, 0, MAX_EVIDENCE)
        if evidence and corpus is None:
            raise LexrelError("Evidence comes from a corpus. Give one with --corpus.")
        if not (evidence or corpus is None or vectors is None):
            raise LexrelError(
                "With vectors, a corpus only gives evidence. Add --evidence N, or leave one out."
            )
        self._text, self._evidence = text_of(corpus), evidence
        self.vectors: Vectors
        if self._text and vectors is None:
            from lexrel.api.train_vectors import vectors_of

            self.vectors = vectors_of(self._text, words)
        else:
            self.vectors = load(vectors, words)

    def with_evidence(self, result: Result, seed: int = 0) -> Result:
        if self._text and self._evidence:
            from lexrel.api.scan import evidence_columns

            result.add(evidence_columns(result, self._text, self._evidence, seed))
            result.inputs += self._text.inputs
        return result
