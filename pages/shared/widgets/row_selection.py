"""A table's checked rows, to add to the shortlist. They persist across searches and sorting."""

from collections.abc import Collection
from functools import partial

import pandas as pd
import streamlit as st

import phrasescope as ps
from pages.shared.screen import actions, view
from pages.shared.screen.session import get_session
from pages.shared.state import current, url_params
from phrasescope.formatting import format_count
from phrasescope.workspace import Decisions


class RowSelection:
    def __init__(self, name: str, inventory: ps.Inventory, frame: pd.DataFrame) -> None:
        self._name, self._inventory = name, inventory
        self._row_by_text = dict(zip(frame["text"], frame.index, strict=True))
        self._queries = get_session().selected_rows.setdefault(
            (name, url_params.PROJECT_KEY.get()), {}
        )
        # The query for a text depends on options such as Match case, so rebuild it.
        for text in self._queries.keys() & self._row_by_text.keys():
            self._queries[text] = inventory.query_for(self._row_by_text[text])

    @property
    def texts(self) -> Collection[str]:
        return self._queries.keys()

    def update(self, pick: view.PickEvent) -> None:
        checked_texts = set(pick["checked"])
        for text in pick["displayed"]:
            if text not in checked_texts:
                self._queries.pop(text, None)
            elif text in self._row_by_text and text not in self._queries:
                self._queries[text] = self._inventory.query_for(self._row_by_text[text])

    def render_add_button(self) -> None:
        if self._queries:
            label = f"Add {len(self._queries):,} to the shortlist"
            callback = partial(self._add_to_shortlist, current.get_decisions())
            actions.render_button(label, self._name, callback, type="primary")

    def _add_to_shortlist(self, decisions: Decisions) -> None:
        queries = [query for query in self._queries.values() if query.pattern.strip()]
        with decisions.edit_shortlist(
            f"Added {format_count(len(queries), 'ticked row')}"
        ) as shortlist:
            added_count = shortlist.add_all(queries)
            duplicates_note = (
                f" {len(queries) - added_count:,} counted the same as an entry."
                if added_count < len(queries)
                else ""
            )
            st.toast(
                f"Added {added_count:,} to the shortlist.{duplicates_note}",
                icon=":material/bookmark:",
            )
            self._queries.clear()
