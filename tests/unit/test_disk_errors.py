"""Full disks, stale temporary files and files that another process has open."""

import errno
import os
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import filelock
import numpy as np
import pandas as pd
import pytest

import phrasescope as ps
from phrasescope.export.tables import FORMATS, table_bytes, write_table
from phrasescope.storage import files, library

TABLE = pd.DataFrame({"number": np.random.default_rng(0).random(5000)})


@contextmanager
def limit_file_size(max_bytes):
    """Make writes past `max_bytes` fail as on a full disk, but with “File too large”."""
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (max_bytes, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@pytest.mark.parametrize("format", FORMATS)
def test_a_full_disk_raises_storage_error_and_preserves_the_existing_file(
    tmp_path, monkeypatch, format
):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    (existing_path := tmp_path / "table").write_text("Earlier")
    with (
        pytest.raises(ps.StorageError, match=r": File too large\."),
        limit_file_size(10_000),
        files.write_atomically(existing_path) as file,
    ):
        write_table(TABLE, file, format)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"table": "Earlier"}


def test_table_bytes_reports_a_full_temporary_directory():
    with pytest.raises(ps.StorageError, match="temporary files"), limit_file_size(1000):
        table_bytes(TABLE.head(1))


def test_a_failed_lock_acquisition_raises_storage_error(tmp_path, monkeypatch):
    def raise_no_space(*_, **__):
        raise OSError(errno.ENOSPC, "Full")

    monkeypatch.setattr(filelock.FileLock, "acquire", raise_no_space)
    with pytest.raises(ps.StorageError, match="No space"), files.lock_file(tmp_path / "list.json"):
        pass


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_cli_reports_stdout_redirected_to_a_full_disk(tmp_path):
    (tmp_path / "text.txt").write_text("One sentence. Another sentence.")
    with Path("/dev/full").open("w") as full_device:
        command = [sys.executable, "-m", "phrasescope", "mine", tmp_path / "text.txt"]
        result = subprocess.run(command, stdout=full_device, stderr=subprocess.PIPE, text=True)
    assert result.returncode == 1
    assert result.stderr.endswith("phrasescope: No space left on device.\n")


def create_file_with_age(path, age_days):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch()
    os.utime(path, (time.time() - age_days * 86_400,) * 2)
    return path


def test_a_write_deletes_only_stale_phrasescope_temp_files(tmp_path):
    create_file_with_age(tmp_path / ".old.csv.0123abcd.partial", 2)
    retained_paths = {
        create_file_with_age(tmp_path / ".new.csv.0123abcd.partial", 0),
        create_file_with_age(tmp_path / ".my.partial", 2),
    }
    with files.write_atomically(tmp_path / "table.csv"):
        pass
    assert set(tmp_path.iterdir()) == {tmp_path / "table.csv", *retained_paths}


def test_listing_analyses_deletes_stale_temp_files_throughout_the_data_directory():
    for subdirectory in ("", "analyses", "shortlists", "exports"):
        create_file_with_age(
            library.get_data_directory() / subdirectory / ".old.0123abcd.partial", 2
        )
    library.list_saved_analyses()
    assert not list(library.get_data_directory().rglob("*.partial"))


@pytest.mark.slow
@pytest.mark.parametrize(("reading_seconds", "outcome"), [(2, "New"), (60, "Earlier")])
def test_atomic_replace_retries_until_timeout_while_the_target_is_open(
    tmp_path, monkeypatch, reading_seconds, outcome
):
    sleep_durations, original_replace, error_message = [], Path.replace, ""

    def replace_as_on_windows(path, target):
        if sum(sleep_durations) < reading_seconds:
            raise PermissionError(errno.EACCES, "Access is denied")
        return original_replace(path, target)

    monkeypatch.setattr(time, "sleep", sleep_durations.append)
    monkeypatch.setattr(Path, "replace", replace_as_on_windows)
    (target := tmp_path / "table").write_text("Earlier")
    try:
        with files.write_atomically(target) as file:
            file.write(b"New")
    except ps.StorageError as error:
        error_message = str(error)
    assert [path.read_text() for path in tmp_path.iterdir()] == [outcome]
    assert ("open in another program" in error_message) == (outcome == "Earlier")
