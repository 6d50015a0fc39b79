"""Whole files and byte ranges from the Hugging Face hub, or from its cache on this machine."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import httpx2
import huggingface_hub
from huggingface_hub import constants, errors, utils

from lexrel import files
from lexrel.errors import LexrelError

_RANGE_BYTES = 16 << 20


class Repository:
    """One hub repository, pinned to the commit that its first file came from."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._commit: str | None = None

    def file(self, filename: str) -> Path | None:
        """Download a whole file, or return None if the repository has none of that name."""
        try:
            if known := self._cached(filename):
                return known
            with self._explained():
                found = huggingface_hub.hf_hub_download(self.name, filename, revision=self._commit)
        except FileNotFoundError:
            return None
        self._commit = Path(found).parent.name
        return Path(found)

    def stream(self, filename: str, start: int, stop: int) -> Iterator[bytes]:
        """Yield bytes `start` to `stop` of a file. A failed request repeats only its own range."""
        if known := self._cached(filename):
            yield files.read_range(known, start, stop)
            return
        url = huggingface_hub.hf_hub_url(self.name, filename, revision=self._commit)
        while start < stop:
            span = f"bytes={start}-{min(start + _RANGE_BYTES, stop) - 1}"
            # A range counts bytes as they are sent, so they must not be compressed.
            headers = {**utils.build_hf_headers(), "Range": span, "Accept-Encoding": "identity"}
            with self._explained():
                response = utils.http_backoff(
                    "GET", url, headers=headers, timeout=constants.HF_HUB_DOWNLOAD_TIMEOUT
                )
                if response.status_code == 404:
                    raise FileNotFoundError(filename)
                utils.hf_raise_for_status(response)
            if response.status_code != 206 or not response.content:  # the range was ignored
                yield response.content[start:stop]
                return
            yield response.content
            start += len(response.content)  # a server may send less than it was asked for

    def _cached(self, filename: str) -> Path | None:
        """Offline, only the cache can say that the pinned commit has no such file."""
        if self._commit is None:
            return None
        found = huggingface_hub.try_to_load_from_cache(self.name, filename, revision=self._commit)
        if found is huggingface_hub._CACHED_NO_EXIST:
            raise FileNotFoundError(filename)
        return Path(found) if found else None

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except errors.RemoteEntryNotFoundError as error:
            raise FileNotFoundError(self.name) from error
        except errors.GatedRepoError as error:
            raise LexrelError(
                f"{self.name} is gated. Accept its terms on huggingface.co, then set HF_TOKEN."
            ) from error
        except (errors.RepositoryNotFoundError, errors.HFValidationError) as error:
            raise LexrelError(
                f"{self.name}: there is no such file, folder or hub model. "
                "Check the name; a private model needs HF_TOKEN."
            ) from error
        except (httpx2.HTTPError, OSError) as error:
            if type(error) is FileNotFoundError:
                raise
            if isinstance(error, errors.HfHubHTTPError) and error.response.status_code == 401:
                raise LexrelError(
                    f"The hub refuses your token for {self.name}. Renew or unset HF_TOKEN."
                ) from error
            cause = str(error.__cause__ or error).strip().partition("\n")[0].rstrip(".")
            raise LexrelError(
                f"{self.name} is not on this machine and cannot be downloaded ({cause}). "
                "Check the name, the connection and the disk, or give a local file or folder."
            ) from error
