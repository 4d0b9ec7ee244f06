"""Named byte strings, in the data directory or in memory."""

import threading
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import Protocol

from phrasescope.errors import StorageError
from phrasescope.storage.files import describe_error, lock_file, write_atomically


class Store(Protocol):
    def read(self, name: str) -> bytes | None:
        """Return None if `name` is absent."""

    def write(self, name: str, data: bytes | None) -> None:
        """Replace `name` atomically, or delete it if `data` is None."""

    def lock(self, name: str) -> AbstractContextManager[object]:
        """Exclude other threads and processes that lock `name`. It is not reentrant."""


class DirectoryStore:
    """Names are paths relative to `directory`."""

    def __init__(self, directory: Path) -> None:
        self._directory = directory

    def read(self, name: str) -> bytes | None:
        try:
            return (self._directory / name).read_bytes()
        except FileNotFoundError, NotADirectoryError:
            return None
        except OSError as error:
            path = self._directory / name
            raise StorageError(f"“{path}” cannot be read: {describe_error(error)}.") from error

    def write(self, name: str, data: bytes | None) -> None:
        if data is None:
            with suppress(FileNotFoundError):
                (self._directory / name).unlink()
        else:
            with write_atomically(self._directory / name, create_directory=True) as file:
                file.write(data)

    def lock(self, name: str) -> AbstractContextManager[object]:
        return lock_file(self._directory / name)


class MemoryStore:
    """A copy-on-write overlay: names that were never written are read from `base`, if any."""

    def __init__(self, base: Store | None = None) -> None:
        self._base, self._lock = base, threading.Lock()
        self._data: dict[str, bytes | None] = {}

    def read(self, name: str) -> bytes | None:
        if name not in self._data and self._base is not None:
            return self._base.read(name)
        return self._data.get(name)

    def write(self, name: str, data: bytes | None) -> None:
        self._data[name] = data
        if data is None and (self._base is None or self._base.read(name) is None):  # masks nothing
            del self._data[name]

    def lock(self, name: str) -> AbstractContextManager[object]:
        return self._lock
