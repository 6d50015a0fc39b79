"""Whole files and byte ranges from the Hugging Face hub."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import httpx2
import huggingface_hub
from huggingface_hub import constants, errors, utils

from lexrel.errors import LexrelError

_RANGE_BYTES = 16 << 20


class Repository:
    """One hub repository, pinned to the commit that its first file came from."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._commit: str | None = None

    def file(self, filename: str) -> Path | None:
        """Download a whole file, or return None if the repository has none of that name."""
        with self._explained():
            try:
                found = huggingface_hub.hf_hub_download(self.name, filename, revision=self._commit)
            except errors.RemoteEntryNotFoundError:
                return None
        self._commit = Path(found).parent.name
        return Path(found)

    def stream(self, filename: str, start: int, stop: int) -> Iterator[bytes]:
        """Yield bytes `start` to `stop` of a file. A failed request repeats only its own range."""
        url = huggingface_hub.hf_hub_url(self.name, filename, revision=self._commit)
        for begin in range(start, stop, _RANGE_BYTES):
            end = min(begin + _RANGE_BYTES, stop)
            headers = {**utils.build_hf_headers(), "Range": f"bytes={begin}-{end - 1}"}
            with self._explained():
                response = utils.http_backoff(
                    "GET", url, headers=headers, timeout=constants.HF_HUB_DOWNLOAD_TIMEOUT
                )
                if response.status_code == 404:
                    raise FileNotFoundError(filename)
                utils.hf_raise_for_status(response)
            if response.status_code != 206:  # the server ignored the range and sent it all
                yield response.content[begin:stop]
                return
            yield response.content

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except errors.GatedRepoError as error:
            raise LexrelError(
                f"{self.name} is gated. Accept its terms on huggingface.co, then set HF_TOKEN."
            ) from error
        except (errors.RepositoryNotFoundError, errors.HFValidationError) as error:
            raise LexrelError(
                f"{self.name}: there is no such file, folder or hub model. "
                "Check the name; a private model needs HF_TOKEN."
            ) from error
        except (
            httpx2.HTTPError,
            errors.LocalEntryNotFoundError,
            errors.OfflineModeIsEnabled,
        ) as error:
            cause = str(error.__cause__ or error).strip().partition("\n")[0].rstrip(".")
            raise LexrelError(
                f"{self.name} is not on this machine and cannot be downloaded ({cause}). "
                "Check the name and the connection, or give a local file or folder."
            ) from error
