"""From what a user names or passes to a word table."""

import os
import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from lexrel import cache
from lexrel.errors import LexrelError
from lexrel.files import explained
from lexrel.progress import status
from lexrel.vectors.archives import Location, locate, only_vector_file
from lexrel.vectors.own_format import SIGNATURE, open_own
from lexrel.vectors.table import WordTable, open_table, table_in_memory
from lexrel.vectors.well_known import Published, published

DEFAULT_SOURCE = "openai-community/gpt2"
_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*")
_FILE_ENDINGS = {".txt", ".bin", ".vec", ".gz", ".zip", ".tsv", ".csv", ".model", ".kv", ".npy"}


def open_source(source: Any) -> tuple[str, WordTable]:
    """The source's name for messages, and its table."""
    if source is None:
        return DEFAULT_SOURCE, _hub_table(DEFAULT_SOURCE)
    if isinstance(source, str | os.PathLike):
        name = os.fspath(source)
        with explained(name):
            return name, _named_table(name)
    return "the given vectors", table_in_memory(*_words_and_array(source))


def _named_table(name: str) -> WordTable:
    path = Path(name).expanduser()
    if path.is_dir():
        return _folder_table(path, name)
    if path.is_file():
        return _file_table(path, name)
    if path.exists():
        raise LexrelError(f"{name} is a pipe or a device. Save the vectors to a file first.")
    if archive := next((parent for parent in path.parents if parent.is_file()), None):
        return _file_table(archive, name, path.relative_to(archive).as_posix())
    if known := published(name):
        return _published_table(name, known)
    # Finding a package's folder does not run it.
    package = find_spec(name) if name.isidentifier() and name[0] != "_" else None
    if package and package.origin and any(Path(package.origin).parent.glob("*/vocab")):
        return _folder_table(Path(package.origin).parent, name)
    if _HUB_NAME.fullmatch(name) and path.suffix not in _FILE_ENDINGS:
        return _hub_table(name)
    raise LexrelError(
        f"{name}: there is no such file or folder. A hub model is named with its owner, like "
        f"{DEFAULT_SOURCE}, and `lexrel vectors list` has the short names."
    )


def _file_table(path: Path, name: str, member: str | None = None) -> WordTable:
    location = locate(name, path, member)
    if member and not location.member:
        raise LexrelError(f"{name}: there is no such file, as {path} is not a folder or a zip.")
    with path.open("rb") as file:
        opening = file.read(10)
    if opening.startswith(SIGNATURE):
        return open_own(path, name)
    if opening[4:] == b'\0\0\0\0{"':
        return _transformer_table(path, name)
    files = [path, *(beside.path for beside in location.word_lists())]
    key = path.resolve() / (location.member or "")
    return _local_table(key, files, partial(_convert_file, location), _open_parsed)


def _convert_file(location: Location, folder: Path) -> None:
    from lexrel.vectors.vector_file import convert_file

    convert_file(location, folder)


def _open_parsed(folder: Path) -> WordTable:
    if "subwords" not in (table := open_table(folder)).about:
        return table
    from lexrel.vectors.fasttext_model import with_subwords

    return with_subwords(table)


def _transformer_table(path: Path, name: str) -> WordTable:
    """`path` is a model's folder, or the safetensors file in it."""
    from lexrel.vectors import transformer

    folder = path if path.is_dir() else path.parent
    model = transformer.ModelFolder(folder, name, *([] if path.is_dir() else [path.name]))
    files = sorted(
        {path, *folder.glob(transformer.TOKENIZER), *folder.glob("*.safetensors*")} - {folder}
    )
    convert = partial(transformer.convert_transformer, model)
    return _local_table(path, files, convert, transformer.open_transformer)


def _published_table(name: str, known: Published) -> WordTable:
    def download(folder: Path) -> None:
        from lexrel.hub import Repository

        status(f"Fetching {known.filename} from {known.repository}. This happens once.")
        if (path := Repository(known.repository).file(known.filename)) is None:
            raise LexrelError(f"{known.repository} has no {known.filename}. Give a local file.")
        _convert_file(locate(name, path, known.member), folder)

    return cache.cached("vectors", name.lower(), download, _open_parsed)


def _folder_table(path: Path, name: str) -> WordTable:
    from lexrel.vectors import spacy_folder, transformer

    if files := spacy_folder.spacy_files(path):
        return _local_table(
            path, files, partial(spacy_folder.convert_spacy, files, name), open_table
        )
    if (path / transformer.TOKENIZER).is_file():
        return _transformer_table(path, name)
    if matrix := only_vector_file(path):
        return _file_table(matrix, name)
    raise LexrelError(
        f"{name}: this folder is neither a spaCy model (vocab/vectors) nor a transformer "
        "(tokenizer.json and model.safetensors). Name the vector file itself."
    )


def _local_table(
    path: Path,
    files: list[Path],
    convert: Callable[[Path], None],
    read: Callable[[Path], WordTable],
) -> WordTable:
    table = cache.cached("vectors", str(path.resolve()), convert, read, cache.stamp(files))
    return replace(table, files=tuple(map(str, files)))


def _hub_table(name: str) -> WordTable:
    from lexrel.vectors.transformer import convert_transformer, open_transformer

    def download(folder: Path) -> None:
        from lexrel.hub import Repository

        status(f"Fetching the embedding table of {name}. This happens once.")
        convert_transformer(Repository(name), folder)

    return cache.cached("vectors", name, download, open_transformer)


def is_words_and_array(source: Any) -> bool:
    if not isinstance(source, tuple | list) or len(source) != 2:
        return False
    rows = source[1]
    is_rows = isinstance(rows, list) and not is_words_and_array(rows)
    return is_rows or hasattr(rows, "shape")


def _words_and_array(source: Any) -> tuple[Any, Any]:
    source = getattr(source, "wv", source)
    if hasattr(source, "index_to_key"):  # gensim
        return source.index_to_key, source.vectors[: len(source.index_to_key)]
    if hasattr(source, "vocab") and hasattr(source.vocab, "vectors"):  # spaCy
        rows = source.vocab.vectors.key2row
        keys = [key for key in rows if key in source.vocab.strings]
        matrix = np.asarray(source.vocab.vectors.data)[[rows[key] for key in keys]]
        return [source.vocab.strings[key] for key in keys], matrix
    if isinstance(source, Mapping):
        return source.keys(), list(source.values())
    if is_words_and_array(source):
        return source[0], source[1]
    raise LexrelError(
        f"Cannot use a {type(source).__name__} as vectors. Give a path, a hub model, gensim "
        "KeyedVectors, a spaCy pipeline, a dict, or a tuple of words and an array."
    )
