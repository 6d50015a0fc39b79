"""Identifies vectors by their content, wherever and in whatever format they are stored."""

import hashlib
from pathlib import Path

import numpy as np
import pyarrow.compute as pc

from lexrel import cache
from lexrel.vectors.table import WordTable


def fingerprint(table: WordTable) -> str:
    """SHA-256 of the words and their float32 values, in order."""
    if table.stamp is None:
        return _digest(table)

    def write(folder: Path) -> None:
        (folder / "sha256").write_bytes(bytes.fromhex(_digest(table)))

    def read(folder: Path) -> str:
        if len(digest := (folder / "sha256").read_bytes()) != 32:
            raise ValueError("cut off")
        return digest.hex()

    source, _, state = table.stamp.partition("/")
    return cache.cached("fingerprints", source, write, read, state)


def _digest(table: WordTable) -> str:
    values = hashlib.sha256()
    digest = hashlib.sha256(pc.binary_length(table.words).to_numpy().astype("<i8").data)
    for words, rows in table.in_blocks(np.arange(len(table.words))):
        digest.update("".join(words.to_pylist()).encode())
        values.update(rows.astype("<f4", copy=False).data)
    digest.update(values.digest())
    return digest.hexdigest()
