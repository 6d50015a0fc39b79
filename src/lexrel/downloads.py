"""Public files that are pinned by their checksum."""

from collections.abc import Sequence
from pathlib import Path

from lexrel.errors import LexrelError
from lexrel.progress import bar, status

_RETRIES = 2


def download(urls: Sequence[str], sha256: str, target: Path, remedy: str) -> None:
    """Write the files at `urls` one after another into `target`, if together they have `sha256`."""
    import pooch

    def fetch(_: str, scratch: str, pool: pooch.Pooch) -> None:
        with Path(scratch).open("wb") as file, bar("Downloading", len(urls), "files") as progress:
            for url in urls:
                pooch.HTTPDownloader(chunk_size=1 << 16)(url, file, pool)
                progress.update()

    status(f"Fetching {urls[0]}{' and others' * (len(urls) > 1)}. This happens once.")
    pooch.get_logger().setLevel("WARNING")
    source = pooch.Pooch(
        target.parent, "", {target.name: sha256}, {target.name: urls[0]}, retry_if_failed=_RETRIES
    )
    try:
        source.fetch(target.name, downloader=fetch)
    except (OSError, ValueError) as error:
        cause = type(error).__name__ if isinstance(error, OSError) else "its checksum is wrong"
        raise LexrelError(f"Cannot download {urls[0]} ({cause}). {remedy}") from error
