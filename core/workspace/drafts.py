"""The state of an import in progress: its files, and the options for reading and mining them."""

import re
import secrets
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath
from typing import Any

from phrasescope.corpus.model import Corpus
from phrasescope.mining.alphabets import resolve_alphabet
from phrasescope.mining.iteration import MAX_ITERATIONS
from phrasescope.mining.limits import CostEstimate, estimate_cost
from phrasescope.options import ANALYSIS_EXTENSION
from phrasescope.readers.sources import Upload

ALL_FILES = "All files"
UPLOAD_SOURCE = "files"
"""The key in `ImportForms` of the form that holds the uploaded files."""


@dataclass(eq=False)
class ImportForm:
    files: dict[str, Upload] = field(default_factory=dict)
    text: str = ""
    """The pasted text, or the typed path."""
    corrections: dict[str, dict[str, Any]] = field(default_factory=dict)
    """Read options, keyed by the file's name in the import report, or by `ALL_FILES`."""
    correction_target: str = ALL_FILES
    """The key of `corrections` that is being edited."""
    name_parts: str = ""
    use_lemmas: bool = False
    subcorpus_column: str | None = None
    subcorpus: dict[str, list[str]] = field(default_factory=dict)
    """The values to keep, by metadata column."""
    drop_repeats: bool = False
    name: str = ""
    symbols: str = "auto"
    word_source: str = "auto"
    max_iterations: int = MAX_ITERATIONS
    id: str = field(default_factory=lambda: secrets.token_hex(4))

    def build_read_options(self) -> dict[str, Any]:
        """Return the keyword arguments for `import_corpus`."""
        overrides = dict(self.corrections)
        return {
            **overrides.pop(ALL_FILES, {}),
            "overrides": overrides,
            "name_parts": self.name_parts,
        }

    def get_selected_values(self, column: str, all_values: list[str]) -> list[str]:
        """Return those of `all_values` that `subcorpus` selects for the metadata `column`."""
        selected = set(self.subcorpus.get(column, ()))
        if column == "folder":  # relative to the common path prefix, which a new file may change
            for stale_value in selected - set(all_values):
                selected |= {
                    candidate
                    for candidate in all_values
                    if candidate.endswith(f"/{stale_value}")
                    or stale_value.endswith(f"/{candidate}")
                }
        return [value for value in all_values if value in selected]

    def add_files(self, uploads: Iterable[Upload]) -> None:
        """Add `uploads`, skipping duplicates. A different file with a name that is already in use
        gets a numbered suffix.
        """
        archive = self._find_sole_archive()
        for upload in uploads:
            path, name, copy_number = PurePosixPath(upload.name), upload.name, 1
            while name in self.files and self.files[name].data != upload.data:
                copy_number += 1
                name = str(path.with_stem(f"{path.stem} ({copy_number})"))
            self.files[name] = replace(upload, name=name)
        if archive and not self._find_sole_archive():
            self._rename_members(lambda member: f"{archive}/{member}")

    def remove_file(self, name: str) -> None:
        if self.files.pop(name, None) and (archive := self._find_sole_archive()):
            self._rename_members(lambda member: member.removeprefix(f"{archive}/"))

    def resolve_alphabet(self, corpus: Corpus) -> str:
        """Return the alphabet that `symbols` stands for in `corpus`."""
        return resolve_alphabet(corpus, self.symbols)

    def estimate_cost(self, corpus: Corpus) -> CostEstimate:
        """Estimate the time and memory that mining `corpus` on `symbols` needs."""
        is_on_characters = self.resolve_alphabet(corpus) == "characters"
        return estimate_cost(corpus, "characters" if is_on_characters else "words")

    def _find_sole_archive(self) -> str | None:
        """Return the name of the only corpus file if it is an archive, otherwise None.

        An archive's member names have its name as a prefix only while there are other files.
        """
        corpus_files = [name for name in self.files if not is_analysis_file(name)]
        return (
            corpus_files[0]
            if len(corpus_files) == 1
            and re.search(r"(?i)\.(zip|tgz|tar(\.\w+)?)$", corpus_files[0])
            else None
        )

    def _rename_members(self, rename: Callable[[str], str]) -> None:
        self.corrections = {
            file_name if file_name == ALL_FILES else rename(file_name): options
            for file_name, options in self.corrections.items()
        }
        self.subcorpus["document"] = list(map(rename, self.subcorpus.get("document", [])))


def is_analysis_file(file_name: str) -> bool:
    return file_name.lower().endswith(ANALYSIS_EXTENSION)


class ImportForms:
    """The draft form of each corpus source, held in memory and shared by all tabs."""

    def __init__(self) -> None:
        self._drafts: dict[str, ImportForm] = {}
        self.previous_upload: ImportForm | None = None

    def get(self, source: str) -> ImportForm:
        return self._drafts.setdefault(source, ImportForm())

    def finish_upload(self, draft: ImportForm) -> None:
        """Make `draft` the `previous_upload`, so that the next files begin another corpus."""
        if self._drafts.get(UPLOAD_SOURCE) is draft:
            self.previous_upload = self._drafts.pop(UPLOAD_SOURCE)

    def restore_upload(self, draft: ImportForm) -> None:
        """Reverse `finish_upload`, unless other files have been uploaded since."""
        if self.previous_upload is draft and not self.get(UPLOAD_SOURCE).files:
            self._drafts[UPLOAD_SOURCE], self.previous_upload = draft, None
