"""The stored form of each kind of decision. docs/saving.md describes the files.

Every section presents its file as an ordered mapping of independent JSON items, so that one
implementation of diff and undo serves them all.
"""

import base64
import json
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from typing import Any, Protocol

from phrasescope.errors import StorageError
from phrasescope.phrases.selection import Selection
from phrasescope.readers.sources import Upload
from phrasescope.storage.entries import Entry, decode_entry, encode_entry
from phrasescope.storage.selections import decode_selection, encode_selection
from phrasescope.storage.shortlists import Shortlist
from phrasescope.workspace.stores import Store

type Items = dict[str, Any]

SELECTION_FIELDS = ("kind", "min_sum", "max_ratio", "min_count")
WORD_LISTS = ("added", "struck")
_QUERY_KEYS = ("text", "match_case", "ignore_marks", "wildcards", "gap", "where")


class Section(Protocol):
    name: str

    def read_items(self) -> Items: ...

    def edit_items(self) -> AbstractContextManager[Items]:
        """Yield the current items, and store them on exit."""


class _StoredSection(ABC):
    """One file of a `Store`. The caller of `edit_items` holds the lock."""

    def __init__(self, store: Store, file_name: str) -> None:
        self._store, self.file_name = store, file_name

    def read_items(self) -> Items:
        data = self._store.read(self.file_name)
        try:
            return self._decode(data)
        except (ValueError, TypeError) as error:
            raise StorageError(
                f"“{self.file_name}” in the data folder is damaged ({error}). It has been left as"
                " it is: repair it, or move it away to start a new one."
            ) from error

    @contextmanager
    def edit_items(self) -> Iterator[Items]:
        items = dict(before := self.read_items())
        yield items
        if items != before:
            self._store.write(self.file_name, self._encode(items))

    @abstractmethod
    def _decode(self, data: bytes | None) -> Items: ...

    @abstractmethod
    def _encode(self, items: Items) -> bytes | None: ...


class SelectionSection(_StoredSection):
    """An item for each of `SELECTION_FIELDS`, and one such as "struck:our" for each word."""

    name = "selection"

    def __init__(self, store: Store, key: str, default: Selection) -> None:
        super().__init__(store, f"thresholds/{key}.json")
        self.default = default

    def read(self) -> Selection:
        return decode_selection(_items_to_fields(self.read_items()))

    def _decode(self, data: bytes | None) -> Items:
        selection = self.default if data is None else decode_selection(json.loads(data))
        return selection_to_items(selection)

    def _encode(self, items: Items) -> bytes:
        decode_selection(fields := _items_to_fields(items))  # raises SettingError if one is invalid
        return json.dumps(fields).encode()


def format_word_key(word_list: str, word: str) -> str:
    return f"{word_list}:{word}"


def selection_to_items(selection: Selection) -> Items:
    stored = encode_selection(selection)
    return {name: stored[name] for name in SELECTION_FIELDS} | {
        format_word_key(word_list, word): word
        for word_list in WORD_LISTS
        for word in stored[word_list]
    }


def _items_to_fields(items: Items) -> dict[str, Any]:
    return {name: items.get(name) for name in SELECTION_FIELDS} | {
        word_list: [word for key, word in items.items() if key == format_word_key(word_list, word)]
        for word_list in WORD_LISTS
    }


class StopListSection(_StoredSection):
    """One item, "text", unless the list is empty."""

    name = "stop_list"

    def __init__(self, store: Store, checksum: str) -> None:
        super().__init__(store, f"stop-lists/{checksum}.txt")

    def read(self) -> str:
        return self.read_items().get("text", "")

    def _decode(self, data: bytes | None) -> Items:
        return {"text": data.decode()} if data else {}

    def _encode(self, items: Items) -> bytes | None:
        return items.get("text", "").encode() or None


@dataclass(frozen=True)
class Gold:
    """A gold standard: its `file`, and the `kind` to read it as (see `evaluate`)."""

    file: Upload
    kind: str = "auto"


class GoldSection(_StoredSection):
    """One item, "gold", if there is one. The file's first line holds its name, and after a NUL
    its kind, unless that is "auto". The rest is the gold file's data.
    """

    name = "gold"

    def __init__(self, store: Store, checksum: str) -> None:
        super().__init__(store, f"gold/{checksum}")

    def read(self) -> Gold | None:
        data = self._store.read(self.file_name)
        if data is None:
            return None
        header, _, contents = data.partition(b"\n")
        name, _, kind = header.decode(errors="replace").partition("\0")
        return Gold(Upload(name, contents), kind or "auto")

    @staticmethod
    def to_item(gold: Gold) -> str:
        name = " ".join(gold.file.name.replace("\0", "").splitlines())
        header = name if gold.kind == "auto" else f"{name}\0{gold.kind}"
        return base64.b64encode(header.encode() + b"\n" + gold.file.data).decode()

    def _decode(self, data: bytes | None) -> Items:
        return {} if data is None else {"gold": base64.b64encode(data).decode()}

    def _encode(self, items: Items) -> bytes | None:
        return base64.b64decode(items["gold"]) if items else None


class ShortlistSection:
    """An item for each entry, keyed by its query. The shortlist has a lock of its own, which it
    shares with notebooks.
    """

    name = "shortlist"

    def __init__(self, shortlist: Shortlist) -> None:
        self.shortlist = shortlist

    def read_items(self) -> Items:
        return _entries_to_items(self.shortlist.entries())

    @contextmanager
    def edit_items(self) -> Iterator[Items]:
        with self.shortlist.edit_entries() as entries:
            yield (items := _entries_to_items(entries))
            entries[:] = map(decode_entry, items.values())


def _entries_to_items(entries: list[Entry]) -> Items:
    return {
        json.dumps([stored[key] for key in _QUERY_KEYS]): stored
        for stored in map(encode_entry, entries)
    }


class Sections:
    """All the decisions about the analysis `key`, and about its corpus, which has `checksum`."""

    def __init__(
        self, store: Store, key: str, checksum: str, shortlist: Shortlist, default: Selection
    ) -> None:
        self.selection = SelectionSection(store, key, default)
        self.stop_list = StopListSection(store, checksum)
        self.gold = GoldSection(store, checksum)
        self.shortlist = ShortlistSection(shortlist)

    def __iter__(self) -> Iterator[Section]:
        return iter((self.selection, self.stop_list, self.gold, self.shortlist))
