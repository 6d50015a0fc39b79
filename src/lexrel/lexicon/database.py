"""Where WordNet's files are."""

import os
import tarfile
from pathlib import Path

from lexrel import cache, files
from lexrel.downloads import download
from lexrel.errors import LexrelError

URL = "https://wordnetcode.princeton.edu/3.0/WordNet-3.0.tar.gz"
SHA256 = "640db279c949a88f61f851dd54ebbb22d003f8b90b85267042ef85a3781d3a52"
INSTALLED = Path("/usr/share/wordnet")
_INDEX = "index.noun"


def wordnet_folder(given: files.PathLike | None) -> Path:
    """The given folder, else WordNet's own WNSEARCHDIR, else the system's, else a download."""
    if chosen := given or os.environ.get("WNSEARCHDIR"):
        folder = Path(chosen).expanduser().resolve()
        if found := next((f for f in (folder, folder / "dict") if (f / _INDEX).is_file()), None):
            return found
        raise LexrelError(f"{chosen} holds no WordNet. Give the folder that has {_INDEX}.")
    if (INSTALLED / _INDEX).is_file():
        return INSTALLED
    return cache.cached("wordnet", URL, _download, _with_index)


def _download(folder: Path) -> None:
    remedy = "Give WordNet's folder with --wordnet, or install it: apt install wordnet-base."
    download([URL], SHA256, folder / "wordnet.tar.gz", remedy)
    with tarfile.open(folder / "wordnet.tar.gz") as archive:
        for member in archive:
            if Path(member.name).match("dict/*") and (content := archive.extractfile(member)):
                (folder / Path(member.name).name).write_bytes(content.read())
    (folder / "wordnet.tar.gz").unlink()


def _with_index(folder: Path) -> Path:
    (folder / _INDEX).stat()
    return folder
