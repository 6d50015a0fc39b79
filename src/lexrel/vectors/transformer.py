"""A transformer's input embedding table as word vectors, from a folder or the hub."""

import json
import re
import shutil
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from tokenizers import Tokenizer

from lexrel.arrays import Floats
from lexrel.errors import LexrelError
from lexrel.files import read_range
from lexrel.progress import bar
from lexrel.vectors.table import WordTable, open_table, write_table

TOKENIZER, _WEIGHTS = "tokenizer.json", "model.safetensors"
_TABLE_NAME = re.compile(
    r"(^|\.)(wte|word_embeddings|embed_tokens|embed_in|tok_embeddings|token_embedding|shared"
    r"|word_embedding|embeddings?)(\.weight)?$"
)
_STORED_AS = {"F64": "<f8", "F32": "<f4", "F16": "<f2", "BF16": "<u2"}
_MAX_HEADER_BYTES = 100_000_000
_EARLIER_WORD = "a"


class ModelFiles(Protocol):
    name: str

    def file(self, filename: str) -> Path | None: ...

    def stream(self, filename: str, start: int, stop: int) -> Iterator[bytes]: ...


class ModelFolder:
    def __init__(self, folder: Path, name: str, weights: str = _WEIGHTS) -> None:
        self.name, self._folder, self._weights = name, folder, weights

    def file(self, filename: str) -> Path | None:
        path = self._folder / filename
        return path if path.is_file() else None

    def stream(self, filename: str, start: int, stop: int) -> Iterator[bytes]:
        path = self._folder / (self._weights if filename == _WEIGHTS else filename)
        yield read_range(path, start, stop)


def convert_transformer(model: ModelFiles, folder: Path) -> None:
    """Store the whole table less the mean of its words, and the tokenizer for other words."""
    tokenizer_file = model.file(TOKENIZER)
    if tokenizer_file is None:
        raise LexrelError(f"{model.name} has no {TOKENIZER}, which says what word each row is.")
    try:
        tokenizer = _tokenizer(tokenizer_file.read_bytes())
    except Exception as error:  # tokenizers raises nothing narrower
        raise LexrelError(f"{model.name}: {TOKENIZER} cannot be read ({error}).") from error
    try:
        matrix = _embedding_table(model)
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise LexrelError(
            f"{model.name}: the weights are cut off or damaged ({error}). Get them again."
        ) from error
    if tokenizer.get_vocab_size(with_added_tokens=False) > len(matrix):
        raise LexrelError(f"{model.name}: {TOKENIZER} has more tokens than the table has rows.")
    words = _whole_words(tokenizer)
    if not words:
        raise LexrelError(f"{model.name}: none of its tokens is a whole word.")
    rows = np.array(list(words))
    write_table(
        folder,
        [matrix - matrix[rows].mean(axis=0)],
        list(words.values()),
        {"format": "transformer table"},
        rows,
    )
    shutil.copyfile(tokenizer_file, folder / TOKENIZER)


def open_transformer(folder: Path) -> WordTable:
    table = open_table(folder)
    description = (folder / TOKENIZER).read_bytes()
    tokenizer = cache(lambda: _tokenizer(description))

    def pieces(word: str) -> list[tuple[int, int]]:
        encoding = tokenizer().encode(
            f"{_EARLIER_WORD} {word.replace('_', ' ')}", add_special_tokens=False
        )
        first = len(_EARLIER_WORD) + 1
        spans = zip(encoding.ids, encoding.offsets, strict=True)
        found = [(row, end - max(start, first)) for row, (start, end) in spans if end > first]
        # An added token, such as [UNK], stands for text that the tokenizer does not know.
        added = tokenizer().get_added_tokens_decoder()
        known = all(row not in added and row < len(table.matrix) and size for row, size in found)
        return found if known else []

    return replace(table, pieces=pieces)


def _tokenizer(description: bytes) -> Tokenizer:
    tokenizer = Tokenizer.from_buffer(description)
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer


def _whole_words(tokenizer: Tokenizer) -> dict[int, str]:
    """The rows whose own text, after another word, is that one token."""
    rows = range(tokenizer.get_vocab_size(with_added_tokens=False))
    texts = [text.strip() for text in tokenizer.decode_batch([[row] for row in rows])]
    sentences = [_EARLIER_WORD, *(f"{_EARLIER_WORD} {text}" for text in texts)]
    earlier, *encoded = tokenizer.encode_batch_fast(sentences, add_special_tokens=False)
    return {
        row: texts[row] for row in rows if texts[row] and encoded[row].ids == [*earlier.ids, row]
    }


def _embedding_table(model: ModelFiles) -> Floats:
    filename = _WEIGHTS
    try:
        try:
            start, tensors = _header(model, filename)
        except FileNotFoundError:
            if (index := model.file(f"{_WEIGHTS}.index.json")) is None:
                raise
            shards = json.loads(index.read_bytes())["weight_map"]
            filename = Path(shards[_table_name(model, shards)]).name
            start, tensors = _header(model, filename)
    except FileNotFoundError:
        raise LexrelError(
            f"{model.name} has no {filename}. lexrel reads only safetensors weights, since other "
            "formats can run code: save the model again with transformers' save_pretrained."
        ) from None
    tensor = tensors[_table_name(model, tensors)]
    if tensor["dtype"] not in _STORED_AS:
        raise LexrelError(f"{model.name} is quantised ({tensor['dtype']}). Use the original model.")
    begin, end = tensor["data_offsets"]
    data = bytearray()
    with bar(f"Fetching {model.name}", end - begin, "B") as progress:
        for chunk in model.stream(filename, start + begin, start + end):
            data += chunk
            progress.update(len(chunk))
    rows, dimensions = tensor["shape"]
    values = np.frombuffer(data, _STORED_AS[tensor["dtype"]]).reshape(rows, dimensions)
    if tensor["dtype"] == "BF16":
        return (values.astype(np.uint32) << 16).view(np.float32)
    return values.astype(np.float32, copy=False)


def _header(model: ModelFiles, filename: str) -> tuple[int, dict[str, Any]]:
    """Where a safetensors file's data starts, and its tensors by name."""
    size = int.from_bytes(b"".join(model.stream(filename, 0, 8)), "little")
    if size > _MAX_HEADER_BYTES:
        raise ValueError(f"{filename} is not in safetensors format")
    return 8 + size, json.loads(b"".join(model.stream(filename, 8, 8 + size)))


def _table_name(model: ModelFiles, tensors: dict[str, Any]) -> str:
    names = [name for name in tensors if _TABLE_NAME.search(name)]
    if not names:
        raise LexrelError(f"{model.name} has no table of token embeddings. Use a text model.")
    return min(names, key=len)
