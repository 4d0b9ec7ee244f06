"""The entries of a shortlist, and readers for the file formats that can contain them."""

import io
import json
import re
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, combinations
from pathlib import Path
from typing import Any, Self

from phrasescope.corpus.folding import Folding
from phrasescope.corpus.model import normalize_line
from phrasescope.errors import CorpusError, StorageError
from phrasescope.options import ANALYSIS_EXTENSION, DEFAULT_GAP, DocumentFilter
from phrasescope.query.patterns.syntax import has_gap, is_literal, looks_like_pattern
from phrasescope.query.search import Query
from phrasescope.readers.content import ChoiceError, ReadSelection
from phrasescope.readers.formats.dispatch import detect_format
from phrasescope.readers.normalization import normalize_characters
from phrasescope.readers.sources import Upload, get_source_name, translate_read_errors
from phrasescope.storage import format as saved
from phrasescope.storage import migrations
from phrasescope.storage.files import PathLike, describe_error

VERSION = 2

_OPTIONS = ("match_case", "ignore_marks", "wildcards")
_TEXT_COLUMNS = ("text", "phrase", "expression", "word")
_CSV_FORMULA_ESCAPE = re.compile(r"^'(?=\s*[=+\-@＝＋－＠]|[\t\r'])")


@dataclass
class Entry:
    """One phrase or pattern on a shortlist.

    Attributes:
        text, match_case, ignore_marks, wildcards, gap, where: The fields of its `query`.
        note: The user's note.
        examples: Dictionaries with the keys `sentence` and `document`.

    Example:
        >>> shortlist = ps.Shortlist()
        >>> shortlist.add("wom?n")
        >>> shortlist.get("wom?n").query == ps.Query("wom?n")
        True
    """

    text: str
    note: str = ""
    examples: list[dict[str, str]] = field(default_factory=list)
    match_case: bool = False
    ignore_marks: bool = False
    wildcards: bool = False
    gap: int = DEFAULT_GAP
    where: DocumentFilter = ()

    def __post_init__(self) -> None:
        self.where = self.query.where

    @classmethod
    def of(cls, name: str | Query) -> Self:
        """Create an entry from `name`, which is a query or a text."""
        if not isinstance(name, Query):
            return cls(text := normalize_line(name), wildcards=looks_like_pattern(text))
        text = normalize_line(name.pattern)
        wildcards = name.wildcards and not is_literal(text)
        gap = name.gap if wildcards and has_gap(text) else DEFAULT_GAP
        return cls(text, "", [], name.match_case, name.ignore_marks, wildcards, gap, name.where)

    @property
    def query(self) -> Query:
        """The query whose hits are counted for this entry."""
        options = self.match_case, self.ignore_marks, self.wildcards
        return Query(self.text, *options, self.gap, self.where)

    @property
    def identity(self) -> tuple[object, ...]:
        """A key that is equal for entries that differ only in what their queries ignore."""
        # A shortlist has no language, and Turkish case folding differs for I and İ.
        foldings = (Folding(language, self.match_case) for language in ("", "tr"))
        texts = (folding(self.text.strip()) for folding in foldings)
        return *texts, self.match_case, self.ignore_marks, self.wildcards, self.gap, self.where

    def counts_as(self, query: Query) -> bool:
        """Return whether `query` has the same hits as this entry."""
        return self.identity == Entry.of(query).identity

    def insert(self, place: int, example: dict[str, str]) -> None:
        """Insert `example` at index `place`, unless the entry already has its sentence."""
        if all(existing["sentence"] != example["sentence"] for existing in self.examples):
            self.examples.insert(place, example)

    def take_in(self, other: Entry) -> None:
        """Merge the note and examples of `other` into this entry."""
        self.note = merge_notes(self.note, other.note)
        for example in other.examples:
            self.insert(len(self.examples), example)

    def options_and_examples(self) -> dict[str, Any]:
        """Return the query options and examples as table columns that `Shortlist.merge`
        can read.
        """
        stored = encode_entry(self)
        columns = {option: stored[option] for option in _OPTIONS}
        if self.gap != DEFAULT_GAP:
            columns["gap"] = str(self.gap)
        if self.where:
            columns["where"] = json.dumps(dict(self.where), ensure_ascii=False)
        for number, example in enumerate(self.examples, 1):
            columns[f"example_{number}"] = example["sentence"]
            columns[f"source_{number}"] = example["document"]
        return columns


def encode_entry(entry: Entry) -> dict[str, Any]:
    """Return the JSON object that a shortlist file stores for `entry`."""
    return {
        "text": entry.text,
        "note": entry.note,
        "examples": entry.examples,
        "match_case": entry.match_case,
        "ignore_marks": entry.ignore_marks,
        "wildcards": entry.wildcards,
        "gap": entry.gap,
        "where": entry.where,
    }


def decode_entry(stored: dict[str, Any]) -> Entry:
    """Invert `encode_entry`, with defaults for missing keys other than "text", as in version 1.

    Raises `KeyError` for an unknown key, whose value would be lost on the next write.
    """
    entry = Entry(
        text=stored["text"],
        note=stored.get("note", ""),
        examples=stored.get("examples", []),
        match_case=stored.get("match_case", False),
        ignore_marks=stored.get("ignore_marks", False),
        wildcards=stored.get("wildcards", False),
        gap=stored.get("gap", DEFAULT_GAP),
        where=stored.get("where", ()),
    )
    if unknown_keys := stored.keys() - encode_entry(entry).keys():
        raise KeyError(*sorted(unknown_keys))
    return entry


def merge_notes(earlier: str, later: str) -> str:
    """Concatenate two notes, unless `earlier` already contains `later` as whole paragraphs."""
    paragraphs, words = [paragraph.split() for paragraph in earlier.split("\n\n")], later.split()
    paragraph_ranges = combinations(range(len(paragraphs) + 1), 2)
    if not words or any(
        list(chain(*paragraphs[start:stop])) == words for start, stop in paragraph_ranges
    ):
        return earlier
    return f"{earlier}\n\n{later}" if earlier.strip() else later


def decode_shortlist(data: bytes) -> dict[str, Any]:
    """Parse a shortlist file into a dictionary with the keys "corpus" and "entries". Raises
    `ValueError` if `data` is invalid or has a newer version.
    """
    try:
        stored = json.loads(data)
        if stored["version"] > VERSION:
            raise ValueError("it was saved by a newer Phrasescope")
        if stored["version"] == 1:
            stored = migrations.migrate_version_1_shortlist(stored)
        entries = list(map(decode_entry, stored["entries"]))
        if not all(isinstance(entry.text + entry.note, str) for entry in entries):
            raise TypeError("the text and note of an entry must be strings")
        return {"corpus": stored["corpus"], "entries": entries}
    except (KeyError, TypeError, AttributeError) as error:
        raise ValueError(f"it is damaged: {error!r}") from error


def read_attached_entries(source: saved.Source) -> list[Entry]:
    """Return the shortlist inside a saved analysis, which is empty if it has none."""
    attachment = saved.read_attachment(source, saved.SHORTLIST_MEMBER)
    return read_entries(Upload(saved.SHORTLIST_MEMBER, attachment)) if attachment else []


def read_entries(source: PathLike | Upload, action: str = "merged") -> list[Entry]:
    """Read the entries of a shortlist file, a saved analysis, a table or a plain list.

    Raises `StorageError`, whose message says that `source` cannot be `action`, such as "merged".
    """
    name = get_source_name(source)
    try:
        data = source.data if isinstance(source, Upload) else Path(source).expanduser().read_bytes()
        extension = Path(name).suffix.lower()
        if extension == ANALYSIS_EXTENSION:
            attachment = saved.read_attachment(io.BytesIO(data), saved.SHORTLIST_MEMBER)
            if attachment is None:
                raise ValueError("that analysis was saved without a shortlist")
            return decode_shortlist(attachment)["entries"]
        if extension == ".json" and data.lstrip().startswith(b"{"):
            return decode_shortlist(data)["entries"]
        if not (entries := _parse_list_file(data, extension)):
            raise ValueError("it contains no phrases")
        return entries
    except (OSError, ValueError) as error:
        cause = describe_error(error).rstrip(".")
        raise StorageError(
            f"“{name}” cannot be {action}: {cause[:1].lower()}{cause[1:]}."
        ) from error


def _parse_list_file(data: bytes, extension: str) -> list[Entry]:
    """Parse `data` as a table or a plain list, with the corpus reader for `extension`."""
    file_format = detect_format(extension)
    with translate_read_errors(file_format.name):
        for column in (*_TEXT_COLUMNS, None):
            with suppress(ChoiceError):
                content, _ = file_format.read_content(data, None, ReadSelection(column))
                break
    if column is None and len(content.columns) > 1:
        raise CorpusError("It has several columns. Name the column of phrases “text”.")
    if not content.text_column:
        lines = (
            line.strip()
            for text in content.texts
            for line in normalize_characters(text.text).split("\n")
        )
        return [Entry.of(line) for line in lines if line]
    rows = ({**text.metadata, "text": normalize_characters(text.text)} for text in content.texts)
    unescape = partial(_CSV_FORMULA_ESCAPE.sub, "") if file_format.name == "CSV" else str
    return [
        _parse_row({name.lower(): unescape(cell) for name, cell in row.items()}) for row in rows
    ]


def _parse_row(row: dict[str, str]) -> Entry:
    options: dict[str, Any] = {
        name: row[name].lower() in ("true", "1") for name in _OPTIONS if row.get(name)
    }
    if "wildcards" in row:  # "gap" and "where" are options only in Phrasescope's own exports
        options |= {name: json.loads(row[name]) for name in ("gap", "where") if row.get(name)}
    examples = [
        {"sentence": sentence, "document": row.get(name.replace("example", "source"), "")}
        for name, sentence in row.items()
        if name.startswith("example") and sentence
    ]
    note = row.get("note") or row.get("notes", "")
    defaults = encode_entry(Entry.of(row["text"]))
    return decode_entry(defaults | options | {"note": note, "examples": examples})
