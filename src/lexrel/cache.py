"""Folders of derived data that are built once and appear whole or not at all."""

import hashlib
import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from platformdirs import user_cache_path

from lexrel.errors import LexrelError

VERSION = 1
_NAME = "name"
_KINDS = (
    "vectors",
    "graphs",
    "fingerprints",
    "checkpoints",
    "corpora",
    "encodings",
    "models",
    "wordnet",
    "datasets",
    "experiments",
)
Content = TypeVar("Content")


def root() -> Path:
    chosen = os.environ.get("LEXREL_CACHE")
    return (Path(chosen).expanduser() if chosen else user_cache_path("lexrel")) / f"v{VERSION}"


def stamp(files: Iterable[Path]) -> str:
    """A value that changes whenever one of the files is written or replaced."""
    stats = (file.stat() for file in files)
    return repr([(s.st_size, s.st_mtime_ns, s.st_ctime_ns, s.st_ino) for s in stats])


def cached(
    kind: str,
    name: str,
    build: Callable[[Path], None],
    read: Callable[[Path], Content],
    state: str = "",
) -> Content:
    """Read the entry for `name`, first building it if it is absent, damaged or in an old state."""
    entry = root() / kind / digest(name) / digest(state)
    try:
        return read(entry)
    except (OSError, ValueError, EOFError):
        pass
    with _locked(entry.parent):
        try:
            return read(entry)  # another process built it while this one waited
        except (OSError, ValueError, EOFError):
            scratch = _emptied(entry.with_name("building"), name)
        try:
            build(scratch)
            scratch.rename(entry)
        finally:
            shutil.rmtree(scratch, ignore_errors=True)
        return read(entry)


@contextmanager
def workspace(kind: str, name: str, state: str) -> Iterator[Path]:
    """A folder for work that resumes. It is as the last run left it, unless the state changed."""
    entry = root() / kind / digest(name) / digest(state)
    with _locked(entry.parent):
        yield entry if entry.is_dir() else _emptied(entry, name)


def _emptied(entry: Path, name: str) -> Path:
    shutil.rmtree(entry.parent, ignore_errors=True)
    entry.mkdir(parents=True, exist_ok=True)
    (entry / _NAME).write_bytes(os.fsencode(name))
    return entry


@contextmanager
def _locked(family: Path) -> Iterator[None]:
    from filelock import FileLock

    try:
        family.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        with FileLock(family.with_suffix(".lock")):
            yield
    except OSError as error:
        raise LexrelError(
            f"Cannot write the cache in {root()}: {error.strerror or error}. "
            "Set LEXREL_CACHE to a folder that you can write and that has room."
        ) from error


def entries() -> list[tuple[str, str, int]]:
    """The kind, name and bytes of each entry."""
    names = {f.parent: os.fsdecode(f.read_bytes()) for f in sorted(root().glob(f"*/*/*/{_NAME}"))}
    sources = {entry.parent.name: name for entry, name in names.items()}
    return [
        (
            entry.parts[-3],
            sources.get(name[:24], name),
            sum(f.stat().st_size for f in entry.rglob("*")),
        )
        for entry, name in names.items()
    ]


def clear() -> None:
    """Remove every entry, and nothing else that the cache's folder may hold."""
    for kind in _KINDS:
        for family in (root() / kind).glob("[0-9a-f]" * 24):
            shutil.rmtree(family, ignore_errors=True)


def digest(text: str) -> str:
    return hashlib.sha256(os.fsencode(text)).hexdigest()[:24]
