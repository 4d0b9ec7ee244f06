"""A user's list of phrases, with notes and examples. It is stored per corpus, not per analysis."""

import json
import re
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Protocol

import pandas as pd

from phrasescope.corpus.folding import unify_apostrophes
from phrasescope.corpus.model import Corpus, require_corpus
from phrasescope.errors import SettingError, StorageError
from phrasescope.phrases.findings import Findings
from phrasescope.query.dispersion import dispersion
from phrasescope.query.search import Query
from phrasescope.readers.sources import Upload
from phrasescope.runtime.caching import cache_on_instance
from phrasescope.storage.entries import (
    VERSION,
    Entry,
    decode_shortlist,
    encode_entry,
    merge_notes,
    read_entries,
)
from phrasescope.storage.files import PathLike, lock_file, write_atomically
from phrasescope.storage.library import get_data_directory

type UndoCallback = Callable[[], None]
"""Restores what was removed, and preserves any later edits."""

_BASE_COLUMNS = ("text", "note", "frequency", "per_million", "range", "dp")
_INTEGER_COLUMNS = ["frequency", "range", "uses"]
_memory_lock = threading.Lock()


class HasFindings(Protocol):
    @property
    def findings(self) -> Findings: ...


class Shortlist:
    """A list of phrases and patterns, each with a note and examples.

    An entry is identified by a `Query` or by its text, which is a pattern if it has pattern syntax.

    Args:
        path: The file that stores it. If None, the list is kept in memory only.
        capacity: The maximum size in bytes. An edit that exceeds it raises `StorageError`.
        corpus_name: The name shown when it is offered for merging into another corpus's shortlist.

    Example:
        >>> shortlist = ps.Shortlist()
        >>> shortlist.add("at the * of", note="a frame")
        >>> shortlist.table(corpus)[["text", "frequency"]].to_dict("records")
        [{'text': 'at the * of', 'frequency': 122}]
    """

    def __init__(
        self, path: PathLike | None = None, capacity: int | None = None, corpus_name: str = ""
    ) -> None:
        self.path = None if path is None else Path(path).expanduser()
        self.capacity, self._corpus_name = capacity, corpus_name
        self._memory_data = self._encode_entries([])

    @classmethod
    def of(cls, corpus: Corpus) -> Shortlist:
        """Return the app's shortlist for `corpus`, which is stored in the user's data directory."""
        require_corpus(corpus)
        return cls(get_shortlist_path(corpus.checksum), corpus_name=corpus.name)

    def others(self) -> list[Shortlist]:
        """Return the shortlists of other corpora in the user's data directory, newest first."""
        paths = sorted(
            _get_shortlists_directory().glob("*.json"), key=lambda path: -path.stat().st_mtime
        )
        return [Shortlist(path) for path in paths if path != self.path]

    @property
    def corpus_name(self) -> str:
        """The name of the corpus, or "" if it was never recorded."""
        return self._corpus_name or self._read()["corpus"]

    def entries(self) -> list[Entry]:
        """Return the entries, in insertion order."""
        return self._read()["entries"]

    def get(self, name: str | Query) -> Entry | None:
        """Return the entry that matches `name` exactly, or None."""
        return _find_entry(self.entries(), name)

    def covering(self, query: Query) -> Entry | None:
        """Return an entry with the same hits as `query`, or None. It may differ in case or in
        leading and trailing spaces.
        """
        return next((entry for entry in self.entries() if entry.counts_as(query)), None)

    def add(self, name: str | Query, note: str | None = None) -> None:
        """Add an entry for `name` if there is none. If `note` is given, it replaces the note."""
        with self._edit_entry(name) as entry:
            entry.note = entry.note if note is None else note

    def add_all(self, queries: Iterable[Query]) -> int:
        """Add the `queries` that no entry covers yet, and return the number added."""
        entries_by_identity = {entry.identity: entry for entry in map(Entry.of, queries)}
        return self.merge_entries(list(entries_by_identity.values()))

    def merge(self, source: Shortlist | PathLike | Upload) -> int:
        """Merge `source` into this list, keeping all notes and examples of both. Return the number
        of new entries.

        Args:
            source: A shortlist or a file: a saved shortlist, an analysis with one attached, a table
                with a column `text`, as `table` returns, or plain text with one phrase per line.

        Example:
            >>> ps.Shortlist().merge(ps.Upload("list.txt", b"of course"))
            1
        """
        return self.merge_entries(
            source.entries() if isinstance(source, Shortlist) else read_entries(source)
        )

    def revise_note(self, name: str | Query, seen: str, note: str) -> str:
        """Set the note of the entry `name` to `note`, and return the stored note. `seen` is the
        note that the caller last read: if it has changed since, as in another tab, both are kept.
        """
        with self._edit_entry(name) as entry:
            is_unchanged = entry.note == seen or re.match(rf"{re.escape(entry.note)}\W", note)
            entry.note = note if is_unchanged else merge_notes(entry.note, note)
        return entry.note

    def add_example(self, name: str | Query, sentence: str, document: str) -> None:
        """Add `sentence` and its `document` to the entry `name`, creating the entry if needed."""
        with self._edit_entry(name) as entry:
            entry.insert(len(entry.examples), {"sentence": sentence, "document": document})

    def remove_example(self, name: str | Query, sentence: str) -> UndoCallback | None:
        """Remove the example `sentence` from the entry `name`. Return an undo callback, or None if
        there is no such example.
        """
        with self.edit_entries() as entries:
            examples = (_find_entry(entries, name) or Entry.of(name)).examples
            sentences = [item["sentence"] for item in examples]
            if sentence not in sentences:
                return None
            example = examples.pop(index := sentences.index(sentence))

        def undo() -> None:
            with self._edit_entry(name) as entry:
                entry.insert(index, example)

        return undo

    def remove(self, name: str | Query) -> UndoCallback | None:
        """Remove the entry `name`, with its note and examples. Return an undo callback, or None if
        there is no such entry.
        """
        with self.edit_entries() as entries:
            if (removed := _find_entry(entries, name)) is None:
                return None
            del entries[index := entries.index(removed)]

        def undo() -> None:
            with self.edit_entries() as entries:
                if new_entry := _find_entry(entries, name):
                    removed.take_in(new_entry)
                    entries.remove(new_entry)
                entries.insert(index, removed)

        return undo

    def table(self, studied: Corpus | HasFindings) -> pd.DataFrame:
        """Return one row per entry, counted in `studied`, a corpus or an analysis: text, note,
        frequency, per_million, range, dp, uses (for an analysis), query options and examples.
        """
        findings = None if isinstance(studied, Corpus) else studied.findings
        corpus = studied if isinstance(studied, Corpus) else studied.findings.mining.corpus
        rows = []
        for entry in self.entries():
            row = {
                "text": entry.text,
                "note": entry.note,
                **_compute_statistics(corpus, entry.query),
            }
            if findings:
                row["uses"] = None if entry.wildcards or entry.where else findings.uses(entry.text)
            rows.append(row | entry.options_and_examples())
        table = pd.DataFrame(rows) if rows else pd.DataFrame(columns=_BASE_COLUMNS)
        nullable_columns = ["uses", *table.columns[table.isna().any()]]
        integer_columns = [
            name for name in _INTEGER_COLUMNS if name in table and name in nullable_columns
        ]
        return table.astype(dict.fromkeys(integer_columns, "Int64"))

    def as_bytes(self) -> bytes:
        """Return the shortlist serialised in its JSON file format."""
        return self._encode_entries(self.entries())

    def merge_entries(self, new_entries: list[Entry]) -> int:
        """Merge `new_entries` as `merge` does, and return the number of entries added."""
        with self.edit_entries() as entries:
            initial_count = len(entries)
            by_identity = {entry.identity: entry for entry in reversed(entries)}
            by_query = {entry.query: entry for entry in entries}
            for new_entry in new_entries:
                if entry := by_query.get(new_entry.query) or by_identity.get(new_entry.identity):
                    entry.take_in(new_entry)
                else:
                    entries.append(by_query.setdefault(new_entry.query, new_entry))
        return len(entries) - initial_count

    @contextmanager
    def _edit_entry(self, name: str | Query) -> Iterator[Entry]:
        with self.edit_entries() as entries:
            if (entry := _find_entry(entries, name)) is None:
                entries.append(entry := Entry.of(name))
            yield entry

    @contextmanager
    def edit_entries(self) -> Iterator[list[Entry]]:
        """Yield the entries to be changed in place, and store them on exit. They are read anew
        under a lock, so concurrent edits from tabs and notebooks are all kept.
        """
        with _memory_lock if self.path is None else lock_file(self.path):
            entries = self.entries()
            yield entries
            self._write(self._encode_entries(entries))

    def _read(self) -> dict[str, Any]:
        try:
            file_exists = self.path is not None and self.path.exists()
            return decode_shortlist(
                self.path.read_bytes() if self.path and file_exists else self._memory_data
            )
        except (OSError, ValueError) as error:
            raise StorageError(
                f"The shortlist in “{self.path}” cannot be read ({error}). It has been left as it "
                "is: repair it, or move it away to start a new one."
            ) from error

    def _encode_entries(self, entries: list[Entry]) -> bytes:
        stored = {
            "version": VERSION,
            "corpus": self._corpus_name,
            "entries": list(map(encode_entry, entries)),
        }
        return json.dumps(stored, ensure_ascii=False, indent=1).encode()

    def _write(self, data: bytes) -> None:
        if self.capacity is not None and len(data) > self.capacity:
            raise StorageError(
                "The shortlist is full. Save it as a table, then remove some phrases or examples."
            )
        if self.path is None:
            self._memory_data = data
        else:
            with write_atomically(self.path) as file:
                file.write(data)


def get_shortlist_path(checksum: str) -> Path:
    return _get_shortlists_directory() / f"{checksum}.json"


def _get_shortlists_directory() -> Path:
    return get_data_directory() / "shortlists"


def _find_entry(entries: list[Entry], name: str | Query) -> Entry | None:
    target = Entry.of(name)
    text = unify_apostrophes(target.text)
    text_matches = (entry for entry in entries if unify_apostrophes(entry.text) == text)
    return next(
        (
            entry
            for entry in text_matches
            if isinstance(name, str) or entry.identity == target.identity
        ),
        None,
    )


@cache_on_instance(10_000)
def _compute_statistics(corpus: Corpus, query: Query) -> dict[str, float]:
    """Return the frequency, per_million, range and dp of `query` in `corpus`. They are NaN if it
    needs tags or metadata that `corpus` lacks, as an entry merged from another corpus may.
    """
    try:
        hits = query.hits(corpus)
    except SettingError:
        return dict.fromkeys(_BASE_COLUMNS[2:], float("nan"))
    dp = dispersion(hits).dp
    return {"frequency": len(hits), "per_million": hits.per_million, "range": hits.range, "dp": dp}
