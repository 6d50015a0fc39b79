"""From files, folders and globs to blocks of plain text, in bounded memory."""

import codecs
import glob
import json
import mimetypes
import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO

from lexrel.errors import LexrelError, listed
from lexrel.files import explained
from lexrel.progress import note
from lexrel.unpacking import DAMAGE, damaged, unpacked

BLOCK = 4_000_000
"""Bytes of text in one block."""
MAX_JSON_LINE = 256_000_000
_READ = 1 << 20
_DOC_TAG = re.compile(rb"\n(?:<doc [^\n]*>|</doc>)\r?(?=\n)")
_LONGEST_TAG = 10_000
_MODEL_FILES = ("vocab/vectors", "*/vocab/vectors", "*.safetensors", "*.npy")
_VECTORS = re.compile(
    rb"\0|\A(\xef\xbb\xbf)?\s*(\d+ \d+\s*\n|(?=.*\d\.\d)\S+([ \t][-+.e\d]+){2}\s)"
)


def find_files(sources: Iterable[str]) -> list[Path]:
    """Each file once. Those of a folder or glob come in order of name, without hidden ones."""
    found: dict[Path, Path] = {}
    for source in sources:
        path = Path(source).expanduser()
        with explained(source):
            matches = [path] if path.exists() else map(Path, sorted(_matches(path)))
            files = [file for match in matches for file in _files_in(match)]
        if not files:
            cause = "the folder is empty" if path.is_dir() else "there is no such file or folder"
            raise LexrelError(f"{source}: {cause}. Give text files, a folder of them or a glob.")
        found |= {file.resolve(): file for file in files}
    return list(found.values())


def without_media(paths: list[Path]) -> list[Path]:
    """Pictures, sound and video hold no text. A PDF does, and so stops the command instead."""
    kinds = {path: (mimetypes.guess_type(path.name)[0] or "").split("/")[0] for path in paths}
    texts = [path for path in paths if kinds[path] not in ("image", "audio", "video", "font")]
    if texts and (media := listed(sorted(set(paths) - set(texts)), 3)):
        note(f"Not read, since they are no text: {media}.")
    return texts or paths


def is_text(source: object) -> bool:
    """Whether a path or glob names running text, as against vectors."""
    if not isinstance(source, str | os.PathLike):
        return False
    path = Path(source).expanduser()
    if not path.exists():
        return bool(_matches(path))
    if path.is_dir() and any(any(path.glob(mark)) for mark in _MODEL_FILES):
        return False
    with explained(source):
        if not (path.is_dir() or path.is_file()):
            return False
        if (first := next(_files_in(path), None)) is None:
            return True
        with first.open("rb") as raw, suppress(*DAMAGE):
            opening = unpacked(raw).read(_LONGEST_TAG)
            return not (first.suffix == ".tsv" or _VECTORS.search(opening))
    return False


def text_blocks(
    files: list[Path], field: str | None, advance: Callable[[int], object]
) -> Iterator[bytes]:
    """UTF-8 text, cut between lines where it can be. `advance` is told of bytes read from disk."""
    pending = bytearray()
    for path in files:
        for text in _file_text(path, field, advance):
            pending += text
            while len(pending) > BLOCK:
                end = _cut(pending)
                yield bytes(pending[:end])
                del pending[:end]
        pending += b"\n"
    yield bytes(pending)


def _matches(pattern: Path) -> list[str]:
    return glob.glob(os.fspath(pattern), recursive=True)  # noqa: PTH207


def _files_in(path: Path, above: frozenset[Path] = frozenset()) -> Iterator[Path]:
    if path.is_file():
        yield path
    elif not path.is_dir():
        raise LexrelError(f"{path} is a pipe, a device or a broken link. Save the text as a file.")
    elif path.resolve() not in above:
        for child in sorted(path.iterdir()):
            if not child.name.startswith(".") and child.name not in ("Thumbs.db", "desktop.ini"):
                yield from _files_in(child, above | {path.resolve()})


def _cut(text: bytearray) -> int:
    for mark in (b"\n", b"\r", b". ", b" "):
        if (place := text.rfind(mark, BLOCK // 2, BLOCK)) >= 0:
            return place + len(mark)
    return next(end for end in range(BLOCK, 0, -1) if text[end] & 0xC0 != 0x80)


def _file_text(path: Path, field: str | None, advance: Callable[[int], object]) -> Iterator[bytes]:
    with explained(path), path.open("rb") as raw:
        try:
            with unpacked(raw) as stream:
                opening = stream.read(_LONGEST_TAG)
                start = len(codecs.BOM_UTF8) if opening.startswith(codecs.BOM_UTF8) else 0
                stream.seek(start)
                opening, done = opening[start:].lstrip(), 0
                if b"\0" in opening:
                    raise _not_text(path, 1)
                if field or re.match(rb'(\[\s*)?\{\s*"', opening) or ".jsonl" in path.suffixes:
                    parts = _json_text(stream, path, field or "text")
                elif opening.startswith(b"<doc "):
                    parts = _without_tags(_plain_text(stream, path))
                else:
                    parts = _plain_text(stream, path)
                for part in parts:
                    advance(raw.tell() - done)
                    done = raw.tell()
                    yield part
        except DAMAGE as error:
            raise damaged(str(path), error) from error


def _plain_text(stream: IO[bytes], path: Path) -> Iterator[bytes]:
    decoder, line = codecs.getincrementaldecoder("utf-8")(), 1
    while True:
        data = stream.read(_READ)
        try:
            decoder.decode(data, final=not data)
        except UnicodeDecodeError as error:
            raise _not_text(path, line + error.object.count(b"\n", 0, error.start)) from error
        if b"\0" in data:
            raise _not_text(path, line + data.count(b"\n", 0, data.index(b"\0")))
        if not data:
            return
        line += data.count(b"\n")
        yield data


def _without_tags(parts: Iterator[bytes]) -> Iterator[bytes]:
    """WikiExtractor's <doc> lines. A part's last line waits for its end, if it may be one."""
    rest = b"\n"
    for part in parts:
        text = _DOC_TAG.sub(b"", rest + part)
        last = text.rfind(b"\n", -_LONGEST_TAG)
        text, rest = (text[:last], text[last:]) if last >= 0 else (text, b"")
        yield text
    yield _DOC_TAG.sub(b"", rest + b"\n")


def _json_text(stream: IO[bytes], path: Path, field: str) -> Iterator[bytes]:
    for number, line in enumerate(iter(lambda: stream.readline(MAX_JSON_LINE), b""), 1):
        place = f"{path}, line {number:,}"
        if len(line) == MAX_JSON_LINE:
            raise LexrelError(f"{place} has over {MAX_JSON_LINE:,} bytes. Split the document.")
        if line.isspace():
            continue
        try:
            record = json.loads(line.decode())
        except UnicodeDecodeError as error:
            raise _not_text(path, number) from error
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", "too deep or too long")
            raise LexrelError(
                f"{place}: this is not valid JSON ({cause}). Each line must be one whole object."
            ) from error
        if not isinstance(record, dict):
            raise LexrelError(f"{place}: this is not a JSON object. Each line must be one.")
        if field not in record or not isinstance(record[field], str | None):
            texts = listed(key for key, value in record.items() if isinstance(value, str))
            raise LexrelError(
                f"{place} has no text in a field {field!r}. "
                f"Name the field with --field: {texts or 'this line has none'}."
            )
        # JSON can spell half of a surrogate pair, which UTF-8 cannot.
        yield (record[field] or "").encode(errors="replace") + b"\n"


def _not_text(path: Path, line: int) -> LexrelError:
    return LexrelError(
        f"{path}, line {line:,}: this is not UTF-8 text. Save it as UTF-8, or if it is no text "
        "file leave it out, as with the glob 'texts/**/*.txt'."
    )
