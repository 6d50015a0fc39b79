"""RelPair: a pair as the words between its two words (Camacho-Collados et al. 2019)."""

from dataclasses import dataclass

import numpy as np

from lexrel.arrays import Floats, Ints
from lexrel.corpus.between import middle_words
from lexrel.corpus.corpus import Text
from lexrel.corpus.mentions import terms_for
from lexrel.encoders.encoder import Prepared, Streaming
from lexrel.vectors.vectors import JOINER, Vectors


@dataclass
class RelPairEncoder(Streaming):
    """The authors' relative-init, for the given pairs."""

    text: Text
    vectors: Vectors
    name = "relpair"
    lacks = "the tail never follows the head within ten tokens, with a known word between them"

    def prepare(self, words: list[str], pairs: Ints) -> Prepared:
        terms, term_of = terms_for(words, self.text.corpus.keep_case)
        keys, which = np.unique(
            term_of[pairs[:, 0]] * terms.count + term_of[pairs[:, 1]], return_inverse=True
        )
        middles, counts = middle_words(self.text, terms, keys)
        found = self.vectors.lookup(middles)
        counts = counts[:, np.flatnonzero(found.known)].astype(np.float32)
        matrix, distinct = found.matrix[found.known], np.diff(counts.indptr)[which]

        def rows(places: Ints) -> Floats:
            means: Floats = counts[which[places]] @ matrix / distinct[places, None].astype("f")
            return means

        return Prepared(distinct > 0, rows)


class StoredPairEncoder(Streaming):
    def __init__(self, vectors: Vectors) -> None:
        self.name, self.lacks, self._table = (
            vectors.name,
            f"{vectors.name} lacks them",
            vectors.table,
        )

    def prepare(self, words: list[str], pairs: Ints) -> Prepared:
        table = self._table
        positions = table.find([f"{words[a]}{JOINER}{words[b]}" for a, b in pairs.tolist()])
        return Prepared(positions >= 0, lambda places: table.matrix[table.rows[positions[places]]])
