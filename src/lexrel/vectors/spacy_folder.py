"""The vectors in a spaCy model folder, read without spaCy."""

import json
from collections.abc import Sequence
from pathlib import Path

import msgpack
import numpy as np
from numpy.typing import NDArray

from lexrel.errors import LexrelError
from lexrel.native import kernel
from lexrel.parallel import blocks
from lexrel.vectors.table import strings, write_table

# spaCy keys the names of its own symbols by number, not by hash. Some are everyday words.
_SYMBOL_RUNS = {
    64: "ID ORTH LOWER NORM SHAPE PREFIX SUFFIX LENGTH CLUSTER LEMMA POS TAG DEP ENT_IOB ENT_TYPE "
    "HEAD SENT_START SPACY PROB LANG ADJ ADP ADV AUX CONJ CCONJ DET INTJ NOUN NUM PART PRON PROPN "
    "PUNCT SCONJ SYM VERB X EOL SPACE",
    380: "PERSON NORP FACILITY ORG GPE LOC PRODUCT EVENT WORK_OF_ART LANGUAGE LAW DATE TIME "
    "PERCENT MONEY QUANTITY ORDINAL CARDINAL acomp advcl advmod agent amod appos attr aux auxpass "
    "cc ccomp complm conj cop csubj csubjpass dep det dobj expl hmod hyph infmod intj iobj mark "
    "meta neg nmod nn npadvmod nsubj nsubjpass num number oprd obj obl parataxis partmod pcomp "
    "pobj poss possessive preconj prep prt punct quantmod relcl rcmod root xcomp acl ENT_KB_ID "
    "MORPH ENT_ID IDX _",
}
_FILES = ("vectors", "key2row", "strings.json")


def spacy_files(folder: Path) -> list[Path] | None:
    """The files that hold the vectors, given a model, its vocab folder or its package."""
    for vocab in (folder / "vocab", folder, *sorted(folder.glob("*/vocab"))):
        if all((vocab / name).is_file() for name in _FILES):
            return [vocab / name for name in _FILES]
    return None


def convert_spacy(files: list[Path], name: str, folder: Path) -> None:
    vectors, key2row, known_strings = files
    try:
        matrix = np.load(vectors, mmap_mode="r", allow_pickle=False)
        row_of_key = dict(msgpack.unpackb(key2row.read_bytes(), strict_map_key=False))
        texts = json.loads(known_strings.read_bytes())
        word_of_key = dict(zip(spacy_keys(texts).tolist(), texts, strict=True))
    except (ValueError, TypeError, EOFError) as error:
        raise LexrelError(f"{name}: a file in vocab/ is cut off or damaged ({error}).") from error
    for first, run in _SYMBOL_RUNS.items():
        word_of_key.update(enumerate(run.split(), first))
    # The order of key2row, not of the rows, is the order of frequency.
    keys = [key for key in row_of_key if key in word_of_key]
    if not keys or not matrix.size:
        raise LexrelError(
            f"{name}: this spaCy model has no table of word vectors (small and floret models "
            "have none). Use a model whose name ends in _md or _lg."
        )
    rows = np.array([row_of_key[key] for key in keys])
    if matrix.ndim != 2 or rows.min() < 0 or rows.max() >= len(matrix):
        raise LexrelError(f"{name}: vocab/key2row does not fit vocab/vectors. Get the model again.")
    parts = (matrix[block] for block in blocks(len(matrix), 8192))
    write_table(folder, parts, [word_of_key[key] for key in keys], {"format": "spaCy"}, rows)


def spacy_keys(texts: Sequence[str]) -> NDArray[np.uint64]:
    _, bounds, data = strings(texts).buffers()
    return _murmur64a(
        np.frombuffer(data, np.uint8), np.frombuffer(bounds, np.int64, len(texts) + 1)
    )


@kernel
def _murmur64a(data: NDArray[np.uint8], bounds: NDArray[np.int64]) -> NDArray[np.uint64]:
    """MurmurHash64A with seed 1 of each data[bounds[i]:bounds[i + 1]]."""
    factor, shift = np.uint64(0xC6A4A7935BD1E995), np.uint64(47)
    hashes = np.empty(len(bounds) - 1, np.uint64)
    for index in range(len(hashes)):
        start, stop = bounds[index], bounds[index + 1]
        state = np.uint64(1) ^ (np.uint64(stop - start) * factor)
        for offset in range(start, stop, 8):
            chunk = np.uint64(0)
            for byte in range(min(8, stop - offset)):
                chunk |= np.uint64(data[offset + byte]) << np.uint64(8 * byte)
            if stop - offset >= 8:
                chunk *= factor
                chunk = (chunk ^ (chunk >> shift)) * factor
            state = (state ^ chunk) * factor
        state = (state ^ (state >> shift)) * factor
        hashes[index] = state ^ (state >> shift)
    return hashes
