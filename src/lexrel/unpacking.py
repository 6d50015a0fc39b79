"""Compressed files, which are known by their first bytes."""

import bz2
import gzip
import lzma
import re
import sys
import zipfile
import zlib
from collections.abc import Callable
from typing import IO, Any

from lexrel.errors import LexrelError

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

DAMAGE = (EOFError, OSError, lzma.LZMAError, zipfile.BadZipFile, zlib.error, zstd.ZstdError)
_UNPACKERS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh\d1AY": bz2.open,
    rb"\xfd7zXZ": lzma.open,
    rb"\x28\xb5\x2f\xfd": zstd.open,
}


def unpacked(stream: IO[bytes]) -> IO[bytes]:
    opening = stream.read(8)
    stream.seek(0)
    unpack = next((f for signature, f in _UNPACKERS.items() if re.match(signature, opening)), None)
    return unpack(stream) if unpack else stream


def damaged(name: str, error: Exception) -> LexrelError:
    return LexrelError(f"{name} is cut off or damaged ({error}). Get it again.")
