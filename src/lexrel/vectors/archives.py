"""A vector file on disk, which may be compressed or lie in a zip archive."""

import re
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import IO, BinaryIO, cast

from lexrel.errors import LexrelError, listed
from lexrel.unpacking import DAMAGE, damaged, unpacked

_NOT_VECTORS = re.compile(r"(?i)(^|/)(\.|__MACOSX|readme|licen[sc]e)|/$|\.(json|md)$")
_WORD_LIST = re.compile(r"(?i)(meta(data)?|vocab(ulary)?|words|labels|tokens)")
_MATRIX = re.compile(r"(?i)(tensors?|vec(tor)?s|embeddings?|matrix|emb)")


@dataclass(frozen=True)
class Location:
    name: str
    path: Path
    member: str | None = None

    @property
    def filename(self) -> str:
        return PurePosixPath(self.member).name if self.member else self.path.name

    @contextmanager
    def open(self) -> Iterator[tuple[BinaryIO, BinaryIO]]:
        """The unpacked content, and the file on disk."""
        with ExitStack() as stack:
            try:
                stream: IO[bytes] = stack.enter_context(self.path.open("rb"))
                raw = stream
                if self.member:
                    archive = stack.enter_context(zipfile.ZipFile(raw))
                    stream = stack.enter_context(archive.open(self.member))
                stream = stack.enter_context(unpacked(stream))
            except (*DAMAGE, RuntimeError) as error:
                raise damaged(self.name, error) from error
            yield cast(BinaryIO, stream), cast(BinaryIO, raw)

    def word_lists(self) -> list["Location"]:
        """The files beside this one that may name its rows, if its name suggests bare numbers."""
        if not re.search(r"(?i)\.(npy|tsv)(\.\w+)?$", self.filename):
            return []
        if self.member:
            beside = [replace(self, name=m, member=m) for m in _members(self.path, self.name)]
        else:
            beside = [
                Location(str(p), p) for p in sorted(self.path.parent.iterdir()) if p.is_file()
            ]
        stem = self.filename.split(".")[0]
        lists = [
            x for x in beside if x.filename != self.filename and _may_list_words(x.filename, stem)
        ]
        wanted = _bare(_MATRIX, stem)
        return [
            x for x in lists if _bare(_WORD_LIST, x.filename.split(".")[0]) in (wanted, stem)
        ] or lists


def locate(name: str, path: Path, member: str | None = None) -> Location:
    """Choose the member, if the file is a zip archive."""
    with path.open("rb") as file:
        if file.read(4) != b"PK\x03\x04":
            return Location(name, path)
    members = _members(path, name)
    if any(entry.endswith("data.pkl") for entry in members):
        raise LexrelError(
            f"{name} is a PyTorch pickle, which can run code. Save it as safetensors."
        )
    choices = [m for m in members if not _NOT_VECTORS.search(m)]
    choices = [m for m in choices if not _may_list_words(m, "")] or choices
    if member in members or (member is None and len(choices) == 1):
        return Location(name, path, member or choices[0])
    raise LexrelError(
        f"{path.name} holds {listed(choices, 20) or 'no vector file'}. "
        f"Choose one after a slash, as in {path}/{(choices or ['NAME'])[-1]}."
    )


def only_vector_file(folder: Path) -> Path | None:
    """The matrix in a folder that holds one beside its word list."""
    found = [
        p
        for p in folder.iterdir()
        if p.suffix in (".npy", ".tsv") and not _may_list_words(p.name, "")
    ]
    return found[0] if len(found) == 1 else None


def _members(path: Path, name: str) -> list[str]:
    try:
        with zipfile.ZipFile(path) as archive:
            return archive.namelist()
    except DAMAGE as error:
        raise damaged(name, error) from error


def _may_list_words(filename: str, stem: str) -> bool:
    is_text = re.search(r"(?i)\.(txt|tsv|vocab|words)$", filename) is not None
    return is_text and (filename.split(".")[0] == stem or _WORD_LIST.search(filename) is not None)


def _bare(kind: re.Pattern[str], stem: str) -> str:
    return kind.sub("", stem).strip("-_")
