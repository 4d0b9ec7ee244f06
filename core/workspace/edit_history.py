"""The log of edits to an analysis's decisions, from which each can be undone."""

import hashlib
import json
import secrets
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from phrasescope.workspace.sections import Items, Section
from phrasescope.workspace.stores import Store

MAX_EDITS = 200


class Edit(NamedTuple):
    id: str
    description: str
    section_names: list[str]
    byte_count: int
    is_merge: bool
    is_undone: bool = False

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Edit:
        return cls(
            id=stored["id"],
            description=stored["description"],
            section_names=stored["section_names"],
            byte_count=stored["byte_count"],
            is_merge=stored["is_merge"],
            is_undone=stored["is_undone"],
        )

    def to_json(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "description": self.description,
            "section_names": self.section_names,
            "byte_count": self.byte_count,
            "is_merge": self.is_merge,
            "is_undone": self.is_undone,
        }


class Change(NamedTuple):
    """An item's value before an edit (None if absent), and a digest of its value afterwards."""

    key: str
    index_before: int
    value_before: Any
    digest_after: str

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Change:
        return cls(
            key=stored["key"],
            index_before=stored["index_before"],
            value_before=stored["value_before"],
            digest_after=stored["digest_after"],
        )

    def to_json(self) -> dict[str, Any]:
        return {
            "key": self.key,
            "index_before": self.index_before,
            "value_before": self.value_before,
            "digest_after": self.digest_after,
        }


type Changes = Mapping[str, list[Change]]
"""The changes of one edit, keyed by section name."""


def diff_items(before: Items, after: Items) -> list[Change]:
    return [
        Change(key, index, before.get(key), _compute_digest(after.get(key)))
        for index, key in enumerate(before | after)
        if before.get(key) != after.get(key)
    ]


def revert_changes(items: Items, changes: Iterable[Change]) -> None:
    """Undo `changes` in place, except to items that have been changed again since."""
    applicable = [
        change
        for change in changes
        if _compute_digest(items.get(change.key)) == change.digest_after
    ]
    keys = list(items)
    for key, index, value, _ in applicable:
        if key not in items:
            keys.insert(index, key)
        items[key] = value
    reordered = {key: items[key] for key in keys if items[key] is not None}
    items.clear()
    items.update(reordered)


def _compute_digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:16]


class EditHistory:
    """An index of the latest edits, and a file of changes for each. The caller holds the lock.

    Args:
        store, key: Where it is stored, and the key of its analysis.
        max_bytes: Older edits are dropped beyond this total size. The latest is always kept.
    """

    def __init__(self, store: Store, key: str, max_bytes: int) -> None:
        self._store, self._prefix, self._max_bytes = store, f"history/{key}", max_bytes

    def list_edits(self, section: Section | None = None) -> list[Edit]:
        """Return the edits, oldest first: all of them, or those that changed `section`."""
        edits = []
        # A damaged index loses only the ability to undo.
        with suppress(ValueError, TypeError, KeyError):
            edits = [Edit.from_json(row) for row in json.loads(self._read_file("index") or b"[]")]
        return [edit for edit in edits if section is None or section.name in edit.section_names]

    def read_changes(self, edit: Edit) -> Changes:
        stored = json.loads(self._read_file(edit.id) or b"{}")
        return {name: [Change.from_json(row) for row in rows] for name, rows in stored.items()}

    def iter_edited_keys(self, section: Section) -> Iterator[str]:
        """Yield the items that the user has edited directly, even if that was undone."""
        for edit in self.list_edits(section):
            if not edit.is_merge:
                yield from (change.key for change in self.read_changes(edit).get(section.name, ()))

    def append(self, description: str, changes: Changes, is_merge: bool) -> None:
        stored = {name: [change.to_json() for change in rows] for name, rows in changes.items()}
        data = json.dumps(stored).encode()
        edit = Edit(secrets.token_hex(8), description, list(changes), len(data), is_merge)
        self._write_file(edit.id, data)
        edits, dropped = [*self.list_edits(), edit], []
        while edits[1:] and (
            len(edits) > MAX_EDITS or sum(edit.byte_count for edit in edits) > self._max_bytes
        ):
            dropped.append(edits.pop(0))
        self._replace_index(edits, dropped)

    def mark_undone(self, edit: Edit) -> None:
        undone = edit._replace(is_undone=True)
        self._replace_index([undone if other == edit else other for other in self.list_edits()], [])

    def clear(self) -> None:
        self._replace_index([], self.list_edits())

    def _replace_index(self, edits: list[Edit], dropped: list[Edit]) -> None:
        stored = [edit.to_json() for edit in edits]
        self._write_file("index", json.dumps(stored).encode() if edits else None)
        for edit in dropped:
            self._write_file(edit.id, None)

    def _read_file(self, stem: str) -> bytes | None:
        return self._store.read(f"{self._prefix}-{stem}.json")

    def _write_file(self, stem: str, data: bytes | None) -> None:
        self._store.write(f"{self._prefix}-{stem}.json", data)
