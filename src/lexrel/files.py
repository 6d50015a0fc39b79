"""Reading users' text files and writing outputs without risk to either."""

import os
import secrets
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from lexrel.errors import LexrelError

PathLike = str | os.PathLike[str]
STANDARD_INPUT = "-"


@contextmanager
def explained(path: PathLike, action: str = "read") -> Iterator[None]:
    """Turn the operating system's refusal into a message about `path`."""
    try:
        yield
    except OSError as error:
        raise LexrelError(f"{path}: cannot {action} it: {error.strerror or error}.") from error


def read_bytes(path: PathLike) -> bytes:
    with explained(path):
        if path == STANDARD_INPUT:
            return sys.stdin.buffer.read()
        return Path(path).expanduser().read_bytes()


def read_range(path: Path, start: int, stop: int) -> bytes:
    with path.open("rb") as file:
        end = min(stop, file.seek(0, os.SEEK_END))
        return file.read(max(end - file.seek(start), 0))


def decode(data: bytes, name: PathLike) -> str:
    from bs4.dammit import UnicodeDammit

    text = (
        UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup if data else ""
    )
    if text is None or "\0" in text:
        raise LexrelError(f"{name}: this is not a text file. Save it as UTF-8 text.")
    return text


def check_output(path: PathLike, inputs: Iterable[PathLike]) -> None:
    """Refuse an output that has no folder to go in, or that would replace an input."""
    target = Path(path).expanduser()
    if not target.parent.is_dir():
        raise LexrelError(f"{path}: the folder {target.parent} does not exist. Create it first.")
    for source in inputs:
        given = Path(source).expanduser()
        if os.path.exists(given) and target.exists() and target.samefile(given):  # noqa: PTH110
            raise LexrelError(f"{path} is an input, and is never overwritten. Choose another name.")


@contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` only once it is complete."""
    target = Path(path).expanduser().resolve()
    scratch = target.with_name(f".lexrel-{secrets.token_hex(6)}.part")
    try:
        with explained(path, "write"):
            if target.is_file():
                scratch.touch(mode=target.stat().st_mode & 0o777)
            yield scratch
            scratch.replace(target)
    finally:
        scratch.unlink(missing_ok=True)
