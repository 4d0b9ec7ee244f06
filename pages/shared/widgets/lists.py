"""The search box and the inventory table that all pages use."""

import re
from collections.abc import Callable, Mapping

import numpy as np
import pandas as pd
import streamlit as st
from numpy.typing import NDArray

import phrasescope as ps
from pages.shared.screen import downloads, view
from pages.shared.state import navigation, url_params
from pages.shared.widgets.row_selection import RowSelection
from phrasescope.display import html, palette
from phrasescope.display.text import restore_spaces
from phrasescope.formatting import format_count, format_match_position

TABLE_HEIGHT = 430
PAGE_SIZE = 100
MAX_ROWS = 2000

ROW_LIMIT_PARAM = url_params.ROW_COUNT.with_range(PAGE_SIZE, PAGE_SIZE, MAX_ROWS)

_TAB_BY_COLUMN = {
    **dict.fromkeys(
        ("frequency", "per_million", "occurrences", "uses", "overlaps", "count"), "lines"
    ),
    **dict.fromkeys(("range", "dp"), "spread"),
    **dict.fromkeys(("variants", "variety", "phrases"), "phrases"),
    **dict.fromkeys(("strength", "score"), "why"),
    **dict.fromkeys(("slots", "fillers", "entropy"), "fillers"),
}


def reset_list_state() -> None:
    for param in (url_params.SELECTED_TEXT, url_params.COUNT_KIND, ROW_LIMIT_PARAM):
        param.set(None)


def reset_list_and_sort() -> None:
    reset_list_state()
    url_params.SORT_COLUMN.set(None)


def render_search_box(
    placeholder: str = "Search",
    on_change: Callable[[], object] = lambda: None,
    default_position: str = "contains",
) -> ps.Search:
    """Render the search box and its options, and return the search. Call in a
    `view.create_row()`.
    """

    def handle_change() -> None:
        reset_list_state()
        on_change()

    st.text_input(
        "Search",
        placeholder=placeholder,
        icon=":material/search:",
        label_visibility="collapsed",
        **url_params.QUERY.bind_widget(on_change=handle_change),
    )
    position_param = url_params.MATCH_POSITION.with_options(
        [default_position, *ps.options.MATCH_POSITIONS]
    )
    st.selectbox(
        "Where",
        ps.options.MATCH_POSITIONS,
        label_visibility="collapsed",
        format_func=format_match_position,
        width=135,
        filter_mode=None,
        **position_param.bind_widget(on_change=reset_list_state),
    )
    match_case, ignore_marks = render_folding_options()
    return ps.Search(
        restore_spaces(url_params.QUERY.get()),
        position_param.get(),
        not match_case,
        True,
        ignore_marks,
    )


def render_folding_options() -> tuple[bool, bool]:
    """Render the case and accent checkboxes, and return `(match_case, ignore_marks)`."""
    st.checkbox("Match case", **url_params.MATCH_CASE.bind_widget(on_change=reset_list_state))
    st.checkbox(
        "Ignore accents",
        help="Arabic and Hebrew vowel marks too. In the box, `*` stands for any letters within a"
        " word, and `?` for one; `\\?` is a question mark. `{take}` and `take|took` work too.",
        **url_params.IGNORE_MARKS.bind_widget(on_change=reset_list_state),
    )
    return url_params.MATCH_CASE.get(), url_params.IGNORE_MARKS.get()


def get_search_params() -> dict[str, object]:
    """Return the URL parameters that repeat the search box's text and options in a link."""
    options = {
        param.name: param.get() or None
        for param in (url_params.MATCH_CASE, url_params.IGNORE_MARKS)
    }
    return {url_params.QUERY.name: url_params.QUERY.get(), **options}


def render_inventory_table(
    name: str,
    inventory: ps.Inventory,
    mask: NDArray[np.bool_],
    columns: Mapping[str, str],
    noun: str,
    *,
    default_sort: str | None = None,
    color: str = palette.PHRASES,
    height: int = TABLE_HEIGHT,
    default_pattern: str | None = "",
    subject: str = "",
) -> str | None:
    """Render the rows of `inventory` in `mask` as a sortable, selectable, downloadable table.

    Args:
        columns: The heading of each visible column, or "" for the glossary's. The first column
            after the text is drawn as a bar, and the frequency is inserted before it.
        default_pattern: Until the user selects a row, select the first that matches this regular
            expression, or else the first row. None selects no row.

    Returns:
        The text of the selected row, or None.
    """
    visible_columns = list(columns)
    if inventory.has_frequency and not inventory.counts_frequency:
        visible_columns.insert(1, "frequency")
    sort_column = (
        url_params.SORT_COLUMN.get()
        if url_params.SORT_COLUMN.get() in visible_columns
        else default_sort
    )

    def build_frame(limit: int) -> pd.DataFrame:
        frame = inventory.with_frequency(inventory.listing(mask, sort_column, limit).frame)
        return (
            inventory.with_association(frame)
            if set(ps.options.ASSOCIATION_COLUMNS) & set(visible_columns)
            else frame
        )

    if not (row_count := int(mask.sum())):
        _render_empty_state(noun)
        return None
    with st.spinner("Counting frequencies…"):
        frame = build_frame(ROW_LIMIT_PARAM.get())
    if (selected_text := url_params.SELECTED_TEXT.get()) is None and default_pattern is not None:
        selected_text = next(
            (text for text in frame["text"] if re.search(default_pattern, text)),
            frame["text"].iloc[0],
        )
    selection = RowSelection(name, inventory, frame)

    def handle_pick(pick: view.PickEvent) -> None:
        if "sort" in pick:
            url_params.SORT_COLUMN.set(None if pick["sort"] == sort_column else pick["sort"])
        elif "checked" in pick:
            selection.update(pick)
        else:
            select_row(pick)

    markup = html.render_table(
        frame[visible_columns],
        {column: label for column, label in columns.items() if label},
        bar_column=sort_column
        if sort_column and sort_column != "text"
        else [*columns, "frequency"][1],
        colour=color,
        selected=selected_text,
        is_scheme=inventory.has_slots,
        clickable=True,
        sortable=visible_columns,
        sorted_by=sort_column,
        height=height,
        checked=selection.texts if inventory.has_query else None,
    )
    view.render_interactive(markup, f"list_{name}", handle_pick)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(
            (f"{len(frame):,} of " if len(frame) < row_count else "")
            + format_count(row_count, noun),
            width="content",
        )
        if len(frame) < min(row_count, MAX_ROWS):
            next_limit = min(3 * len(frame), MAX_ROWS)
            st.button("More", type="tertiary", on_click=ROW_LIMIT_PARAM.set, args=(next_limit,))
        downloads.render_table_menu(
            name,
            lambda: build_frame(row_count),
            row_count,
            subject=f"{subject} {url_params.QUERY.get()}",
        )
        selection.render_add_button()
    return selected_text


def _render_empty_state(noun: str) -> None:
    view.render_notice(f"There is no {noun} to show. Try another search, or wider filters.")
    if url_params.QUERY.get():
        navigation.render_link(
            "search", "Look for it in the running text", "search", **get_search_params()
        )


def get_count_label(inventory: ps.Inventory) -> str:
    """Return the `count` heading of an n-gram list: the frequency, unless words were segmented."""
    return "Frequency" if inventory.counts_frequency else "As these words"


def select_row(pick: view.PickEvent) -> None:
    """Select the clicked row. A click on a number also opens the tab for its column."""
    url_params.SELECTED_TEXT.set(pick["text"])
    url_params.COUNT_KIND.set(column := pick.get("column"))
    if column in _TAB_BY_COLUMN:
        url_params.TAB.set(_TAB_BY_COLUMN[column])
