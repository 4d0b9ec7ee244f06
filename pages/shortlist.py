"""The Shortlist page: the user's collected phrases, with their notes and examples."""

from functools import partial

import streamlit as st

import phrasescope as ps
from pages.shared.screen import actions, downloads, view
from pages.shared.state import current, navigation, prerequisites, url_params, workspaces
from pages.shared.widgets import decision_controls, inspector, lists, shortlist_import
from phrasescope.display import html

MAX_NOTE_PREVIEW_LENGTH = 40

view.render_heading(
    "Shortlist",
    "Your own collection, with notes and examples. "
    + (
        "Only this browser sees it. It ends when you quit the browser or the host stops the app,"
        " so save it as a table."
        if workspaces.is_shared()
        else "It belongs to the corpus, so it outlasts new thresholds, new mining and a restart."
    ),
)
prerequisites.render_background_mining()
source = current.get_data_source()
corpus = ps.get_corpus(source)
decisions = current.get_decisions()
shortlist = decisions.shortlist
table = shortlist.table(source)

if table.empty:
    decision_controls.render_undo(decisions, "shortlist")
    view.render_notice(
        "Nothing is here yet. Press “Shortlist” beside any phrase, or open a concordance line and"
        " press “Keep as example”."
    )
    with view.create_row():
        navigation.render_link("search", "Search for phrases", "search")
        navigation.render_link("phrases", "Browse the phrases", "format_quote")
    shortlist_import.render_import_menu(decisions)
    st.stop()

entries, entry_index_param = (
    shortlist.entries(),
    url_params.SHORTLIST_ENTRY.with_range(0, 0, len(table) - 1),
)
# Two entries may share their text, and differ in case or accents.
matching_entries = (
    candidate
    for candidate in (entries[entry_index_param.get()], *entries)
    if candidate.text == url_params.SELECTED_TEXT.get()
)
entry = next(matching_entries, entries[-1])


def select_entry(pick: view.PickEvent) -> None:
    lists.select_row(pick)
    entry_index_param.set(pick["row"])


def save_note(note: str) -> None:
    with decisions.edit_shortlist(
        f"Changed the note on “{entry.text.strip()}”"
    ) as edited_shortlist:
        if edited_shortlist.revise_note(entry.query, entry.note, note) == note:
            st.toast("The note is saved.", icon=":material/check:")
        else:
            st.toast("The note was changed elsewhere too. Both are kept.", icon=":material/merge:")


def remove_example(pick: view.PickEvent) -> None:
    with decisions.edit_shortlist(
        f"Removed an example of “{entry.text.strip()}”"
    ) as edited_shortlist:
        edited_shortlist.remove_example(entry.query, pick["sentence"])


def remove_entry() -> None:
    with decisions.edit_shortlist(f"Removed the phrase “{entry.text.strip()}”") as edited_shortlist:
        edited_shortlist.remove(entry.query)


def describe_query_options(entry: ps.Entry) -> str:
    return ", ".join(entry.query.describe_options(corpus))


def truncate_note(note: str) -> str:
    line = " ".join(note.split())
    return line if len(line) <= MAX_NOTE_PREVIEW_LENGTH else f"{line[:MAX_NOTE_PREVIEW_LENGTH]}…"


option_labels = [describe_query_options(candidate) for candidate in entries]
left, right = st.columns([7 if any(option_labels) else 5, 6], gap="medium")
with left:
    display_table = table[
        ["text", "note", "frequency", "range", *table.columns.intersection(["uses"])]
    ]
    if any(option_labels):
        display_table = display_table.assign(options=option_labels)
    display_table = display_table.assign(note=display_table["note"].map(truncate_note))
    view.render_interactive(
        html.render_table(
            display_table, {"text": "Phrase"}, clickable=True, selected=entry.text, height=300
        ),
        "shortlist",
        select_entry,
    )
    with st.container(horizontal=True):
        downloads.render_table_menu("shortlist", lambda: table, len(table), "Save the shortlist")
        shortlist_import.render_import_menu(decisions)

    st.text_area(
        "Your note on the selected phrase",
        max_chars=max(10_000, len(entry.note)),  # a merged note can exceed the limit
        **decision_controls.bind_widget(decisions, f"note_{entry.query}", entry.note, save_note),
    )
    st.button("Save the note")  # needs no callback: the text area saves when it loses focus
    decision_controls.render_undo(decisions, "shortlist")
    if entry.examples:
        on_pick = partial(actions.run_guarded, remove_example)
        view.render_interactive(html.render_examples(entry.examples), "examples", on_pick)
    else:
        st.caption("No examples yet. Open a line on the right and press “Keep as example”.")
    with st.popover(
        "Remove the phrase", icon=":material/delete:", type="tertiary", key=f"remove_{entry.query}"
    ):
        view.render_html(html.render_title(entry.text))
        actions.render_button(
            "Remove it, with its note and examples", entry.query, remove_entry, type="primary"
        )
with right:
    if isinstance(source, ps.Analysis) and not entry.wildcards:
        related_tab = inspector.build_related_tab(source, entry.text)
        inspector.render_inspector(entry.query, entry.text, {}, entry.text, related=related_tab)
    else:
        inspector.render_inspector(entry.query, entry.text, {})
