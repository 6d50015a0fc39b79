"""Where WordNet's files are."""

import os
import shutil
from pathlib import Path

from lexrel import cache, files
from lexrel.errors import LexrelError
from lexrel.progress import status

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
    import pooch

    status(f"Fetching {URL}. This happens once.")
    pooch.get_logger().setLevel("WARNING")
    try:
        pooch.retrieve(URL, SHA256, "wordnet.tar.gz", folder, pooch.Untar(extract_dir="unpacked"))
    except (OSError, ValueError) as error:
        raise LexrelError(
            f"Cannot download WordNet from {URL} ({type(error).__name__}). Give its folder with "
            "--wordnet, or install it: apt install wordnet-base."
        ) from error
    for path in folder.glob("unpacked/*/dict/*"):
        path.rename(folder / path.name)
    shutil.rmtree(folder / "unpacked")
    (folder / "wordnet.tar.gz").unlink()


def _with_index(folder: Path) -> Path:
    (folder / _INDEX).stat()
    return folder
