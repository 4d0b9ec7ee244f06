"""Download a sample's file once, verify its checksum, and store it in the user's cache."""

import os
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from phrasescope.errors import CorpusError
from phrasescope.runtime.progress import FractionCallback, ProgressCallback, start_stage

_TIMEOUT_SECONDS = 15
_CHUNK_BYTES = 1 << 16


@dataclass(frozen=True)
class Download:
    file: str
    url: str
    sha256: str

    @property
    def path(self) -> Path:
        data_directory = os.environ.get("PHRASESCOPE_DATA")
        cache_directory = data_directory or platformdirs.user_cache_dir(
            "phrasescope", appauthor=False
        )
        return Path(cache_directory).expanduser() / "downloads" / self.file

    def fetch_file(self, on_progress: ProgressCallback) -> Path:
        """Return `path`, after downloading the file if it is missing or has the wrong checksum."""
        import pooch  # Slow to import, and seldom needed.

        progress_bar = _ProgressBar(start_stage(on_progress, "Downloading"))
        downloader = pooch.HTTPDownloader(
            progressbar=progress_bar, chunk_size=_CHUNK_BYTES, timeout=_TIMEOUT_SECONDS
        )
        pooch.get_logger().setLevel("WARNING")
        try:
            pooch.retrieve(
                self.url, f"sha256:{self.sha256}", self.file, self.path.parent, None, downloader
            )
        except OSError as error:
            checksum_note = "has the wrong checksum, and " if self.path.is_file() else ""
            raise CorpusError(
                f"{self.file} {checksum_note}could not be downloaded: {_describe_error(error)}. "
                f"Try again, or fetch {self.url} yourself and save it as {self.path}"
            ) from error
        except ValueError as error:
            raise CorpusError(
                f"The download of {self.file} has the wrong checksum, so it was discarded. Try "
                f"again, or fetch {self.url} yourself and read it as a corpus of your own."
            ) from error
        return self.path


def _describe_error(error: OSError) -> str:
    if (response := getattr(error, "response", None)) is not None:
        return f"the server answered with error {response.status_code}"
    if isinstance(error, PermissionError):  # The one that pooch raises has no strerror.
        return "it cannot be saved (permission denied)"
    if error.strerror:
        return f"it cannot be saved ({error.strerror.lower()})"
    return "this computer seems to be offline"


@dataclass
class _ProgressBar:
    """Adapts `on_progress` to the progress bar interface of pooch, which sets `total`."""

    on_progress: FractionCallback
    total: int = 0
    downloaded_bytes: int = 0

    def update(self, byte_count: int) -> None:
        self.downloaded_bytes += byte_count
        self.on_progress(min(self.downloaded_bytes / self.total, 1) if self.total else 0)

    def reset(self) -> None:
        self.downloaded_bytes = 0

    def close(self) -> None:
        pass
