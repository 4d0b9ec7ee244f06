"""Merging a file, or another corpus's shortlist, into the shortlist."""

from contextlib import suppress
from typing import Any

import streamlit as st

import phrasescope as ps
from pages.shared.screen import view
from pages.shared.screen.session import get_session, get_widget_value
from pages.shared.state import workspaces
from phrasescope.formatting import format_count
from phrasescope.workspace import Decisions

MAX_OTHER_SHORTLISTS = 20


def render_import_menu(decisions: Decisions) -> None:
    if workspaces.is_shared():
        return
    with st.popover("Import a list", icon=":material/upload:", type="tertiary"):
        st.caption("It is merged into this one: no entry, note or example is replaced.")
        key = f"list_file_{get_session().shortlist_upload_count}"
        st.file_uploader(
            "A saved shortlist or analysis, a table with a column “text”, or a phrase a line",
            key=key,
            on_change=lambda: _merge_shortlist(decisions, _consume_upload(get_widget_value(key))),
        )
        if shortlists_by_label := _list_other_shortlists(decisions.shortlist):
            selected_label = st.selectbox(
                "Or the list of another corpus", list(shortlists_by_label)
            )
            st.button(
                "Merge it",
                on_click=_merge_shortlist,
                args=(decisions, shortlists_by_label[selected_label]),
            )


def _consume_upload(file: Any) -> ps.Upload:
    """Return the content of `file`, and reset the uploader by changing its key."""
    get_session().shortlist_upload_count += 1
    return ps.Upload(file.name, file.getvalue())


def _list_other_shortlists(shortlist: ps.Shortlist) -> dict[str, ps.Shortlist]:
    shortlists_by_label = {}
    for number, other in enumerate(shortlist.others()[:MAX_OTHER_SHORTLISTS], 1):
        with suppress(ps.StorageError):  # its own corpus's page reports a corrupt shortlist
            if entries := other.entries():
                preview = ", ".join(entry.text.strip() for entry in entries[:3])
                name = other.corpus_name or "An earlier corpus"
                shortlists_by_label[
                    f"{number}. {name}: {format_count(len(entries), 'phrase')} ({preview})"
                ] = other
    return shortlists_by_label


def _merge_shortlist(decisions: Decisions, source: ps.Shortlist | ps.Upload) -> None:
    with view.display_errors(), decisions.edit_shortlist("Imported a list") as shortlist:
        added_count = shortlist.merge(source)
        st.toast(
            f"Merged, with {format_count(added_count, 'new phrase')}.", icon=":material/merge:"
        )
