"""From the names that `cluster` takes to encoders."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from lexrel.encoders.encoder import Encoder
from lexrel.encoders.offset import OffsetEncoder
from lexrel.errors import LexrelError, check_choice, needing
from lexrel.vectors.vectors import Vectors, Words, load_several

if TYPE_CHECKING:
    from lexrel.corpus.corpus import Text

ENCODERS = ("offset", "word2vec", "fasttext", "bert-d", "bert-c", "relpair")
DEFAULT_BERT = "google-bert/bert-base-uncased"


@dataclass(frozen=True)
class Materials:
    """What the user gave for encoders to work with."""

    vectors: Any
    words: Words
    text: "Text | None"
    base: Any
    device: str
    sentences: int | str
    seed: int


def make_encoders(
    choices: Sequence[str | Encoder], given: Materials
) -> tuple[list[Encoder], list[Vectors]]:
    """The encoders, and the vectors that they read."""
    names = [choice for choice in choices if isinstance(choice, str)]
    for name in names:
        check_choice("encoder", name, ENCODERS)
    if given.base is not None and not {"bert-d", "bert-c"} & {*names}:
        raise LexrelError("A base is for the encoders bert-d and bert-c. Name one with --encoder.")
    reads_vectors = {"offset", "relpair"} & {*names}
    if names and given.vectors is not None and not reads_vectors:
        raise LexrelError(
            f"{names[0]} reads no vectors. Leave them out, or add the encoder offset."
        )
    has_vectors = given.vectors is not None or (given.text is None and "offset" in names)
    sources = load_several(given.vectors, given.words) if reads_vectors and has_vectors else []
    encoders = [
        encoder
        for choice in choices
        for encoder in (_named(choice, sources, given) if isinstance(choice, str) else [choice])
    ]
    trained = [
        e.vectors for e in encoders if isinstance(e, OffsetEncoder) and e.vectors not in sources
    ]
    return encoders, sources + trained


def _named(name: str, sources: list[Vectors], given: Materials) -> Sequence[Encoder]:
    of_words = [source for source in sources if not source.holds_pairs]
    if name == "offset" and sources:
        return [OffsetEncoder(source) for source in of_words or sources]
    if name == "relpair" and len(of_words) < len(sources):
        from lexrel.encoders.relpair import StoredPairEncoder

        return [StoredPairEncoder(source) for source in sources if source.holds_pairs]
    if given.text is None:
        other = ", or a file of word1__word2 vectors with --vectors" * (name == "relpair")
        raise LexrelError(f"The encoder {name} needs text. Give it with --corpus{other}.")
    return [_on_text(name, of_words, given.text, given)]


def _on_text(name: str, sources: list[Vectors], text: "Text", given: Materials) -> Encoder:
    from lexrel.api.scan import sentence_limit
    from lexrel.api.train_vectors import vectors_of
    from lexrel.corpus.training import Training
    from lexrel.encoders.relpair import RelPairEncoder

    if name.startswith("bert"):
        with needing("torch", f"The encoder {name}"):
            from lexrel.encoders.bert import BertEncoder
            from lexrel.neural.bases import find_base
        limit, base = sentence_limit(given.sentences), find_base(given.base or DEFAULT_BERT)
        return BertEncoder(name, text, base, given.device, limit, given.seed)
    settings = Training("fasttext" if name in ("fasttext", "relpair") else "word2vec")
    if name == "relpair":
        return RelPairEncoder(text, sources[0] if sources else vectors_of(text, None, settings))
    return OffsetEncoder(vectors_of(text, given.words, settings))
