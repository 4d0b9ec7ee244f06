"""Atomic writes and file locks. A crash or a full disk leaves the previous version intact."""

import os
import secrets
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from filelock import FileLock

from phrasescope.errors import StorageError

type PathLike = str | os.PathLike[str]

_TEMP_FILE_PATTERN = f".*.{'[0-9a-f]' * 8}.partial"
_STALE_SECONDS = 24 * 60 * 60
_RETRY_DELAYS_SECONDS = (0.01, 0.05, 0.2, 0.5, 1, 1, 2)


def resolve_output_path(path: PathLike, create_directory: bool = False) -> Path:
    """Return the resolved `path` of an output file, creating its directory if `create_directory`.
    Raises `StorageError` if it cannot be a regular file.
    """
    try:
        target = Path(path).expanduser().resolve()
        if create_directory:
            target.parent.mkdir(parents=True, exist_ok=True)
        if target.parent.is_dir() and (target.is_file() or not target.exists()):
            return target
        reason = "it must be a regular file, in a directory that exists"
    except (OSError, RuntimeError, ValueError) as error:
        reason = describe_error(error)
    raise _create_write_error(path, reason)


@contextmanager
def write_atomically(path: PathLike, create_directory: bool = False) -> Iterator[BinaryIO]:
    """Write to a temporary file in the directory of `path`, fsync it, and rename it atomically.
    Raises `StorageError`.
    """
    target = resolve_output_path(path, create_directory)
    delete_stale_temp_files(target.parent)
    temp_path = target.parent / f".{target.name[:40]}.{secrets.token_hex(4)}.partial"
    try:
        with temp_path.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            temp_path.chmod(target.stat().st_mode)
        _replace_with_retries(temp_path, target)
    except OSError as error:
        raise _create_write_error(path, describe_error(error)) from error
    finally:
        with suppress(OSError):
            temp_path.unlink()


@contextmanager
def lock_file(path: PathLike) -> Iterator[None]:
    """Hold an exclusive lock for `path`, across threads and processes."""
    with ExitStack() as stack:
        try:
            stack.enter_context(
                FileLock(resolve_output_path(f"{path}.lock", create_directory=True))
            )
        except OSError as error:
            raise _create_write_error(path, describe_error(error)) from error
        yield


def delete_stale_temp_files(directory: Path, pattern: str = _TEMP_FILE_PATTERN) -> None:
    """Delete the files in `directory` that match `pattern` and are over a day old. Interrupted
    writes leave such files.
    """
    with suppress(OSError):
        for path in directory.glob(pattern):
            with suppress(OSError):
                if path.stat().st_mtime < time.time() - _STALE_SECONDS:
                    path.unlink()


def describe_error(error: Exception) -> str:
    """Return the operating system's message for `error`, or else `str(error)`. `error.strerror` is
    not used, because Arrow adds its own text to it.
    """
    return os.strerror(error.errno) if isinstance(error, OSError) and error.errno else str(error)


def _replace_with_retries(temp_path: Path, target: Path) -> None:
    """Rename `temp_path` to `target`, retrying on `PermissionError`. Windows raises it while a
    reader has `target` open, which is usually brief.
    """
    for delay in _RETRY_DELAYS_SECONDS:
        with suppress(PermissionError):
            temp_path.replace(target)
            return
        time.sleep(delay)
    raise _create_write_error(
        target, "it is protected, or open in another program. Close it and try again"
    )


def _create_write_error(path: PathLike, reason: str) -> StorageError:
    return StorageError(f"“{path}” cannot be written: {reason}.")
