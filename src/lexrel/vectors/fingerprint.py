"""Identifies vectors by their content, wherever and in whatever format they are stored."""

import hashlib
from pathlib import Path

import numpy as np
import pyarrow.compute as pc

from lexrel import cache
from lexrel.native import blocks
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
    digest = hashlib.sha256(pc.binary_length(table.words).to_numpy().astype("<i8").data)
    for part in blocks(len(table.words), 4096):
        digest.update("".join(table.words[part].to_pylist()).encode())
        digest.update(np.ascontiguousarray(table.matrix[table.rows[part]], "<f4").data)
    return digest.hexdigest()
