"""The output file of a command, and the rules for overwriting an existing file.

A source file of the corpus is never overwritten. A file whose name the user did not type in full is
overwritten only if it is an unedited Phrasescope export. An analysis may overwrite only an
analysis, and only an analysis may overwrite one.
"""

import hashlib
import os
import re
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, Self

from phrasescope.corpus.model import Corpus
from phrasescope.errors import StorageError, require_choice
from phrasescope.options import ANALYSIS_EXTENSION
from phrasescope.readers.sources import get_source_name
from phrasescope.storage.files import describe_error, resolve_output_path, write_atomically
from phrasescope.storage.format import read_header
from phrasescope.storage.library import get_data_directory


@dataclass
class OutputFile:
    path: Path
    conflict_reason: str = ""
    """If not empty, why an existing file may be overwritten only if it is an unedited export."""

    @classmethod
    def for_analysis(cls, path: Path) -> Self:
        output = cls(path)
        if output._has_content() and not _is_analysis(output._target):
            raise output._create_overwrite_error("is not a saved analysis")
        return output

    @classmethod
    def for_export(cls, path: Path, extensions: Sequence[str]) -> Self:
        """Return the output for an export to `path`, adding `extensions[0]` if it has no suffix."""
        resolve_output_path(path)
        output = cls(path)
        if not path.suffix:
            conflict_reason = "already exists (its extension was added to the name that you typed)"
            output = cls(Path(f"{path}.{extensions[0]}"), conflict_reason)
        require_choice("The file extension", output.format, extensions)
        if output._has_content() and _is_analysis(output._target):
            raise output._create_overwrite_error("is a saved analysis")
        return output

    @property
    def format(self) -> str:
        return self.path.suffix[1:].lower()

    def protect_source_files(self, corpus: Corpus) -> None:
        """Raise `StorageError` if the target has the checksum of a source file of `corpus`.

        If a source was edited since, or the analysis has no checksums, only the name can match. An
        export may have that name too, so such a match only sets `conflict_reason`.
        """
        if not self._target.exists():
            return
        if _compute_checksum(self._target) in corpus.source_checksums:
            raise self._create_overwrite_error("is one of the corpus's source files")
        if any(_matches_document_name(path, corpus) for path in (self.path, self._target)):
            self.conflict_reason = "has the name of one of the corpus's source files"

    @contextmanager
    def open_for_writing(self) -> Iterator[BinaryIO]:
        with write_atomically(self.path) as file:
            yield file
            file.flush()
            if (
                self.conflict_reason
                and self._target.exists()
                and not self._is_unedited_export(Path(file.name))
            ):
                raise self._create_overwrite_error(self.conflict_reason)
        # If the checksum cannot be stored, an identical export can still overwrite the file.
        with (
            suppress(StorageError),
            write_atomically(self._checksum_path, create_directory=True) as checksum_file,
        ):
            checksum_file.write(_compute_checksum(self._target).encode())

    @property
    def _target(self) -> Path:
        return resolve_output_path(self.path)

    @property
    def _checksum_path(self) -> Path:
        """The file that stores the checksum of the last export to this path."""
        return (
            get_data_directory() / "exports" / hashlib.sha256(os.fsencode(self._target)).hexdigest()
        )

    def _is_unedited_export(self, new_export: Path) -> bool:
        with suppress(OSError):
            if self._checksum_path.read_bytes() == _compute_checksum(self._target).encode():
                return True
        return _compute_fingerprint(self._target) == _compute_fingerprint(new_export)

    def _has_content(self) -> bool:
        return self._target.exists() and self._target.stat().st_size > 0

    def _create_overwrite_error(self, reason: str) -> StorageError:
        return StorageError(f"“{self.path}” {reason}, and would be lost. Choose another name.")


def _is_analysis(path: Path) -> bool:
    try:
        return bool(path.suffix == ANALYSIS_EXTENSION or read_header(path))
    except StorageError:
        return False


def _matches_document_name(path: Path, corpus: Corpus) -> bool:
    """Return whether a document of `corpus` is named after the file at `path`. Document names have
    the forms "a.txt", "directory/a.txt", "a (2).txt" and "a.csv, row 7".
    """
    stem, extension = map(re.escape, os.path.splitext(get_source_name(path)))  # noqa: PTH122
    pattern = re.compile(rf"(^|/){stem}( \(\d+\))?{extension}(, |$)", re.IGNORECASE)
    return any(map(pattern.search, corpus.documents["document"]))


def _compute_checksum(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise StorageError(
            f"“{path}” cannot be checked before it is replaced: {describe_error(error)}."
        ) from error


def _compute_fingerprint(path: Path) -> object:
    """Return a value that is equal for exports with equal content. A workbook's creation time is
    ignored.
    """
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(path) as workbook:
        members = workbook.infolist()
        return {
            member.filename: member.CRC
            for member in members
            if member.filename != "docProps/core.xml"
        }
    return _compute_checksum(path)
