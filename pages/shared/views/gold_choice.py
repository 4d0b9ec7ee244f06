"""Selection of the gold standard. An upload replaces the stored file only if it is valid."""

from dataclasses import replace
from functools import partial

import streamlit as st

import phrasescope as ps
from pages.shared.screen import actions, view
from pages.shared.screen.session import get_session, get_widget_value
from pages.shared.state import workspaces
from pages.shared.widgets import decision_controls, lists
from phrasescope.workspace import Decisions, Gold

_KIND_LABELS = dict(
    zip(
        ps.options.GOLD_KINDS,
        (
            "Tell by its looks",
            "A segmented text",
            "A list of expressions",
            "A list of function words",
        ),
        strict=True,
    )
)
_INSTRUCTIONS = """
Bring one of these, and each method gets its precision, recall and F1:

- **This corpus, or some of its sentences,** with a space or `|` between the words or units,
  or `_` joining them.
- **A CoNLL-U file** of the same text.
- **A list** of expressions or of function words, one a line.
"""


class GoldChoice:
    """The stored gold standard, and this session's `pending` one, which is not yet accepted."""

    def __init__(self, decisions: Decisions) -> None:
        self._decisions = decisions
        self._checksum = decisions.project.corpus.checksum
        self.pending = get_session().pending_golds.get(self._checksum)
        self.gold = self.pending or decisions.gold

    def accept_pending(self) -> None:
        if self.pending:
            self._decisions.set_gold(self.pending)
            get_session().pending_golds[self._checksum] = None

    def render_menu(self) -> None:
        key = f"gold_{get_session().gold_upload_count}_{hash(self.gold)}"
        with st.popover("Gold file", icon=":material/upload_file:", key=key):
            self.render_uploader()
            if gold := self.gold:
                st.selectbox(
                    "It is", ps.options.GOLD_KINDS, format_func=_KIND_LABELS.__getitem__,
                    **decision_controls.bind_widget(
                        self._decisions, "gold_kind", gold.kind,
                        lambda kind: self._set_pending(replace(gold, kind=kind)),
                    ),
                )  # fmt: skip
                actions.render_button(
                    "Put this file away", hash(gold), partial(self._remove_gold, gold)
                )

    def render_uploader(self) -> None:
        if workspaces.is_shared():
            view.render_notice("This app is shared read-only, so it takes no gold file.")
            return
        st.markdown(_INSTRUCTIONS)
        upload_count = get_session().gold_upload_count
        key = f"gold_file_{upload_count}"

        def handle_upload() -> None:
            if file := get_widget_value(key):
                get_session().gold_upload_count = upload_count + 1
                self._set_pending(Gold(ps.Upload(file.name, file.getvalue())))

        st.file_uploader(
            "A gold file", key=key, on_change=handle_upload, label_visibility="collapsed"
        )

    def _set_pending(self, gold: Gold | None) -> None:
        get_session().pending_golds[self._checksum] = gold
        lists.reset_list_state()

    def _remove_gold(self, gold: Gold) -> None:
        self._set_pending(None)
        self._decisions.remove_gold(gold)
