"""Sentences and tokens, by Unicode's rules as ICU has them, with its dictionaries for Asia."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from icu4py.breakers import SentenceBreaker, WordBreaker

from lexrel.arrays import Bools, Ints, runs

LONGEST_SENTENCE = 2000
"""Characters. A longer one counts as several."""
_PIECE = re.compile(rf"(?s).{{1,{LONGEST_SENTENCE}}}(?:\s|$)|.{{{LONGEST_SENTENCE}}}")
_ENDS_IN_INITIAL = re.compile(r"(?:^|[\s.(])[^\W\d_]\w?\. $")
# ICU splits at hyphens and not at apostrophes. Stand-ins make it do the opposite.
_INNER_HYPHEN, _JOINER = re.compile(r"-(?<=\w-)(?=\w)"), "\ufe4f"
_APOSTROPHES = {"'": "\ue000", "’": "\ue001"}


@dataclass(frozen=True)
class Tokens:
    """The tokens of some sentences, each a number in `vocabulary`."""

    vocabulary: pa.Array
    numbers: Ints
    bounds: Ints
    """Sentence i is numbers[bounds[i] : bounds[i + 1]]."""

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def sentence_of(self, positions: Ints) -> Ints:
        return np.repeat(np.arange(len(self)), np.diff(self.bounds))[positions]

    def spelled(self, sentence: int) -> list[str]:
        numbers = self.numbers[self.bounds[sentence] : self.bounds[sentence + 1]]
        tokens: list[str] = self.vocabulary.take(numbers).to_pylist()
        return tokens


def split_sentences(text: str) -> pa.Array:
    """A line break ends a sentence, and an initial or a title such as Dr. does not."""
    sentences: list[str] = []
    goes_on = False
    for sentence in SentenceBreaker(text, "und"):
        if goes_on and len(sentences[-1]) < LONGEST_SENTENCE:
            sentences[-1] += sentence
        else:
            sentences.append(sentence)
        goes_on = not sentence[-5:].islower() and _ends_in_initial(sentence[-5:])
    pieces = [
        piece
        for sentence in sentences
        for piece in (_PIECE.findall(sentence) if len(sentence) > LONGEST_SENTENCE else [sentence])
    ]
    trimmed = pc.utf8_trim_whitespace(pa.array(pieces, pa.string()))
    return trimmed.filter(pc.not_equal(trimmed, ""))


def tokenise(sentences: pa.Array) -> Tokens:
    """No token spans white space, so ICU need see each distinct chunk between spaces only once."""
    split = pc.ascii_split_whitespace(sentences)
    chunks = split.flatten().dictionary_encode()
    text = _INNER_HYPHEN.sub(_JOINER, "\n".join([*chunks.dictionary.to_pylist(), ""]))
    for mark, stand_in in (
        *_APOSTROPHES.items(),
        ("\u202f", " "),
    ):  # a space that ICU would join at
        text = text.replace(mark, stand_in)
    segments = pa.array(list(WordBreaker(text, "und")), pa.string())
    is_end = pc.equal(segments, "\n").to_numpy(zero_copy_only=False)
    is_token = ~pc.utf8_is_space(segments).to_numpy(zero_copy_only=False)
    sizes = np.diff(np.cumsum(is_token)[is_end], prepend=0)
    tokens = segments.filter(is_token).dictionary_encode()
    vocabulary = pc.replace_substring(tokens.dictionary, _JOINER, "-")
    for mark, stand_in in _APOSTROPHES.items():
        vocabulary = pc.replace_substring(vocabulary, stand_in, mark)

    which = chunks.indices.to_numpy()
    counts = sizes[which]
    numbers = tokens.indices.to_numpy()[runs((np.cumsum(sizes) - sizes)[which], counts)]
    return Tokens(vocabulary, numbers, np.append(0, np.cumsum(counts))[split.offsets.to_numpy()])


def folded(words: pa.Array, keep_case: bool) -> pa.Array:
    """The form in which two spellings count as one word."""
    normal = pc.replace_substring(pc.utf8_normalize(words, "NFC"), "’", "'")
    return normal if keep_case else pc.utf8_lower(normal)


def are_words(tokens: pa.Array) -> Bools:
    """Tokens other than punctuation."""
    found: Bools = pc.match_substring_regex(tokens, r"[\pL\pN]").to_numpy(zero_copy_only=False)
    return found


def _ends_in_initial(end: str) -> bool:
    found = _ENDS_IN_INITIAL.search(end)
    return found is not None and found[0].istitle()
