"""A user's decisions about a project, and the edits that change them."""

from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

from phrasescope.errors import SettingError, StorageError
from phrasescope.formatting import format_count
from phrasescope.lexical.stop_list import split_stop_list
from phrasescope.phrases import overrides
from phrasescope.phrases.selection import Selection
from phrasescope.storage import format as saved
from phrasescope.storage.entries import Entry, read_attached_entries
from phrasescope.storage.shortlists import Shortlist
from phrasescope.workspace.edit_history import Edit, EditHistory, diff_items, revert_changes
from phrasescope.workspace.project import Project
from phrasescope.workspace.sections import (
    SELECTION_FIELDS,
    WORD_LISTS,
    Gold,
    Items,
    Section,
    Sections,
    format_word_key,
    selection_to_items,
)
from phrasescope.workspace.stores import Store

THRESHOLDS = SELECTION_FIELDS[1:]
MAX_STOP_LIST_LENGTH = 50_000


@dataclass(frozen=True)
class Snapshot:
    """Decisions from elsewhere, to be merged: those of a saved file, or of another project."""

    selection: Selection = field(default_factory=Selection)
    stop_list: str = ""
    gold: Gold | None = None
    entries: list[Entry] = field(default_factory=list)

    @classmethod
    def read(cls, sections: Sections) -> Snapshot:
        entries = sections.shortlist.shortlist.entries()
        return cls(
            sections.selection.read(), sections.stop_list.read(), sections.gold.read(), entries
        )

    @classmethod
    def read_file(cls, source: saved.Source) -> Snapshot:
        """Return the decisions that a saved analysis or corpus carries."""
        stop_list = saved.read_attachment(source, saved.STOP_LIST_MEMBER) or b""
        entries = read_attached_entries(source)
        return cls(saved.read_selection(source), stop_list.decode(errors="replace"), None, entries)

    def summarize(self) -> list[str]:
        """Return a noun phrase for each kind of decision that it holds."""
        selection = self.selection
        counts = {
            "shortlisted phrase": len(self.entries),
            "struck word": len(selection.struck),
            "added word": len(selection.added),
        }
        others = {
            "own thresholds": replace(selection, added=(), struck=()) != Selection(),
            "a stop list": self.stop_list,
            "a gold file": self.gold,
        }
        return [format_count(count, noun) for noun, count in counts.items() if count] + [
            phrase for phrase, is_present in others.items() if is_present
        ]


class Decisions:
    """One user's decisions about one project.

    Every read goes to the store, so all tabs see the same. Every edit names the items that it
    changes, is applied to the stored ones under a lock, and is logged so that it can be undone.
    Repeating an edit changes nothing.
    """

    def __init__(
        self, project: Project, store: Store, sections: Sections, history: EditHistory
    ) -> None:
        self.project, self._store, self._sections, self._history = project, store, sections, history

    # Function words

    @property
    def selection(self) -> Selection:
        return self._sections.selection.read()

    @property
    def has_own_thresholds(self) -> bool:
        section = self._sections.selection
        items, defaults = section.read_items(), selection_to_items(section.default)
        return any(items[name] != defaults[name] for name in THRESHOLDS)

    def set_selection_kind(self, kind: str) -> None:
        """Also reset `min_count`, which counts something else under the other `kind`."""
        with self._edit(f"Changed the selection to “{kind}”", self._sections.selection) as items:
            if items["kind"] != kind:
                items.update(kind=kind, min_count=None)

    def set_threshold(self, name: str, value: float) -> None:
        with self._edit(f"Set a threshold to {value:,g}", self._sections.selection) as items:
            items[name] = value

    def reset_thresholds(self) -> None:
        """Return to the defaults, which for a visitor are the host's. No word is affected."""
        section = self._sections.selection
        with self._edit("Reset the thresholds", section) as items:
            defaults = selection_to_items(section.default)
            items.update({name: defaults[name] for name in THRESHOLDS})

    def strike_word(self, word: str) -> None:
        """Strike `word`, and withdraw the added words that contain it."""
        struck = Selection(struck=(word,))
        with self._edit(f"Struck “{word}”", self._sections.selection) as items:
            items.update({format_word_key("struck", word): word for word in struck.struck})
            for added in self.selection.added:
                if overrides.find_struck_words(self.project.mining, struck, added):
                    del items[format_word_key("added", added)]

    def add_word(self, word: str) -> None:
        """Raise `SettingError` if `word` is no candidate, or contains a struck word."""
        with self._edit(f"Added “{word}”", self._sections.selection) as items:
            selection = replace(self.selection, added=(word,))
            overrides.validate_overrides(self.project.mining, selection)
            items.update({format_word_key("added", word): word for word in selection.added})

    def withdraw_words(self, struck: Iterable[str] = (), added: Iterable[str] = ()) -> None:
        """Restore the words in `struck`, and remove those in `added`."""
        words = {format_word_key("struck", word): word for word in struck}
        words |= {format_word_key("added", word): word for word in added}
        subject = f"“{next(iter(words.values()))}”" if len(words) == 1 else f"{len(words)} words"
        with self._edit(f"Withdrew your choice about {subject}", self._sections.selection) as items:
            for key in words:
                items.pop(key, None)

    # Stop list

    @property
    def stop_list(self) -> str:
        return self._sections.stop_list.read()

    def revise_stop_list(self, base_text: str, text: str) -> None:
        """Replace `base_text` with `text`, preserving entries added since `base_text` was read."""
        if len(text) > max(MAX_STOP_LIST_LENGTH, len(base_text)):
            raise SettingError(
                f"The stop list has {len(text):,} characters, and may have"
                f" {MAX_STOP_LIST_LENGTH:,}. Shorten it."
            )
        description = f"{'Changed' if text.strip() else 'Cleared'} the stop list"
        with self._edit(description, self._sections.stop_list) as items:
            items["text"] = _merge_stop_lists(text, items.get("text", ""), base_text)

    # Gold standard

    @property
    def gold(self) -> Gold | None:
        return self._sections.gold.read()

    def set_gold(self, gold: Gold) -> None:
        section = self._sections.gold
        with self._edit(f"Set the gold file “{gold.file.name}”", section) as items:
            items["gold"] = section.to_item(gold)

    def remove_gold(self, gold: Gold) -> None:
        """Do nothing if another file has replaced `gold`."""
        section = self._sections.gold
        with self._edit(f"Put away the gold file “{gold.file.name}”", section) as items:
            if items.get("gold") == section.to_item(gold):
                del items["gold"]

    # Shortlist

    @property
    def shortlist(self) -> Shortlist:
        """For reading. Changes go through `edit_shortlist`."""
        return self._sections.shortlist.shortlist

    @contextmanager
    def edit_shortlist(self, description: str) -> Iterator[Shortlist]:
        """Yield the shortlist, and log what is done to it as one edit."""
        with self._record(description, [self._sections.shortlist]):
            yield self.shortlist

    # All sections

    def merge(self, snapshot: Snapshot, description: str, overwrite: bool = False) -> None:
        """Add the decisions of `snapshot`, as one edit that removes nothing.

        A threshold or a word that has been decided here, even back to its default, stays as it is
        unless `overwrite` is set.
        """
        sections = self._sections
        with self._record(description, sections, is_merge=True):
            edited_keys = set(self._history.iter_edited_keys(sections.selection))
            with sections.selection.edit_items() as items:
                _merge_selection(items, snapshot.selection, None if overwrite else edited_keys)
            with sections.stop_list.edit_items() as items:
                if snapshot.stop_list:
                    items["text"] = _merge_stop_lists(self.stop_list, snapshot.stop_list)
            with sections.gold.edit_items() as items:
                if snapshot.gold:
                    items.setdefault("gold", sections.gold.to_item(snapshot.gold))
            if snapshot.entries:
                self.shortlist.merge_entries(snapshot.entries)

    def take_snapshot(self) -> Snapshot:
        return Snapshot.read(self._sections)

    def get_last_edit(self, section_name: str) -> Edit | None:
        """Return the latest edit of "selection", "stop_list", "gold" or "shortlist"."""
        sections = {section.name: section for section in self._sections}
        edits = self._history.list_edits(sections[section_name])
        return next((edit for edit in reversed(edits) if not edit.is_undone), None)

    def undo(self, edit: Edit) -> None:
        """Revert `edit`. Do nothing if it has been undone already."""
        with self._lock():
            if edit not in self._history.list_edits():
                return
            changes = self._history.read_changes(edit)
            for section in self._sections:
                if section.name in changes:
                    with section.edit_items() as items:
                        revert_changes(items, changes[section.name])
            self._history.mark_undone(edit)

    @contextmanager
    def _edit(self, description: str, section: Section) -> Iterator[Items]:
        if section is self._sections.selection and self.project.is_deleted:
            raise StorageError("That analysis has been deleted, so the change was not made.")
        with self._record(description, [section]), section.edit_items() as items:
            yield items

    @contextmanager
    def _record(
        self, description: str, sections: Iterable[Section], is_merge: bool = False
    ) -> Iterator[None]:
        """Hold the lock, and log whatever the block changes in `sections`."""
        with self._lock():
            before = {section: section.read_items() for section in sections}
            yield
            changes = {
                section.name: section_changes
                for section, items in before.items()
                if (section_changes := diff_items(items, section.read_items()))
            }
            if changes:
                self._history.append(description, changes, is_merge)

    def _lock(self) -> AbstractContextManager[Any]:
        """One lock for each corpus, since its analyses share all sections but the selection."""
        return self._store.lock(f"history/{self.project.corpus.checksum}")


def _merge_selection(items: Items, selection: Selection, edited_keys: set[str] | None) -> None:
    """Copy the non-default values of `selection` into `items`, except where `items` has a
    non-default value or the key is in `edited_keys`. If `edited_keys` is None, always overwrite.
    """
    defaults, incoming = selection_to_items(Selection()), selection_to_items(selection)
    # The keys of a group are one decision: `min_count` counts something else under each kind.
    groups = [["kind", "min_count"], ["min_sum"], ["max_ratio"]] + [
        [format_word_key(word_list, word) for word_list in WORD_LISTS]
        for word in (*selection.added, *selection.struck)
    ]

    def is_default(values: Items, keys: list[str]) -> bool:
        return all(values.get(key) == defaults.get(key) for key in keys)

    for keys in groups:
        can_overwrite = edited_keys is None or (
            is_default(items, keys) and edited_keys.isdisjoint(keys)
        )
        if can_overwrite and not is_default(incoming, keys):
            for key in keys:
                items.pop(key, None)
            items.update({key: incoming[key] for key in keys if key in incoming})


def _merge_stop_lists(text: str, other: str, ancestor: str = "") -> str:
    """Append to `text` the entries of `other` that neither it nor their common `ancestor` has."""
    known = {*split_stop_list(text), *split_stop_list(ancestor)}
    new_entries = " ".join(entry for entry in split_stop_list(other) if entry not in known)
    return f"{text.strip()}\n{new_entries}".strip()
