"""The list of expressions or of names, with its filters."""

from functools import partial
from typing import cast

import numpy as np
import streamlit as st
from numpy.typing import NDArray
from streamlit.delta_generator import DeltaGenerator

import phrasescope as ps
from pages.shared.screen import view
from pages.shared.state import current, navigation, prerequisites, url_params
from pages.shared.views import expression_tabs
from pages.shared.widgets import controls, decision_controls, inspector, lists
from pages.shared.widgets.filters import RangeFilters
from phrasescope.display import glossary, html
from phrasescope.workspace import Decisions

LIST_LABELS = {"expressions": "Expressions", "names": "Names and address"}
COUNT_COLUMNS = ("per_million", "range", "dp", "words")
COLUMN_LABELS = {"count": "Frequency"} | {
    name: glossary.get_label(name)
    for name in (*COUNT_COLUMNS, *ps.options.ASSOCIATION_COLUMNS, "score")
}
STOP_POSITION_LABELS = dict(
    zip(
        ps.options.STOP_WORD_POSITIONS,
        ("holds one", "begins or ends with one", "has no other word"),
        strict=True,
    )
)


def render_view(name: str, toolbar: DeltaGenerator) -> None:
    """Render the list `name`, "expressions" or "names", and add its controls to `toolbar`."""
    analysis, decisions = prerequisites.require_analysis(), current.get_decisions()
    with st.spinner("Ranking the expressions…"):
        inventories = {key: cast(ps.Expressions, analysis.inventory(key)) for key in LIST_LABELS}
    if not len(ungrouped := inventories[name]):
        _render_empty_state(ungrouped, name == "names" and len(inventories["expressions"]) > 0)
        return
    lemma_param, association_param = url_params.BY_LEMMA, url_params.ASSOCIATION
    is_grouped = lemma_param.get() and ps.WordInfo(analysis.corpus).has_lemmas
    measures = (
        ps.options.ASSOCIATION_COLUMNS
        if association_param.get() and not is_grouped
        else COUNT_COLUMNS
    )
    labels = {
        key: label
        for key, label in COLUMN_LABELS.items()
        if not (is_grouped and key in ps.options.ASSOCIATION_COLUMNS)
    }
    range_filters = RangeFilters(labels)
    with toolbar:
        if ps.WordInfo(analysis.corpus).has_lemmas:
            help_text = "One row for take place, took place and all other forms."
            st.toggle(
                "By lemma",
                help=help_text,
                **lemma_param.bind_widget(on_change=lists.reset_list_state),
            )
        help_text = "Show logDice, MI and log-likelihood."
        st.toggle(
            "Association measures",
            help=help_text,
            disabled=is_grouped,
            **association_param.bind_widget(),
        )
        active_filters = range_filters.describe_active() + ["stop list"] * bool(decisions.stop_list)
        is_panel_open = controls.render_panel_button(
            "Filters", "filter_list", ", ".join(active_filters)
        )
    if is_panel_open:
        with view.create_row(border=True):
            _render_filters(range_filters, decisions)
    with view.create_row():
        search = lists.render_search_box("A word that it holds", default_position="words")
    with st.spinner("Grouping by lemma…"):
        inventory = ungrouped.by_lemma() if is_grouped else ungrouped
    mask = _match_rows(inventory, search) & inventory.matching("", **range_filters.get_ranges())

    left, right = st.columns([8, 7], gap="medium")
    with left:
        columns = {"text": "Name" if name == "names" else "Expression"} | {
            key: label
            for key, label in labels.items()
            if key in ("count", *measures, "score", url_params.SORT_COLUMN.get())
        }
        # Grouped rows have different queries, so a separate name keeps a separate row selection.
        list_name = f"{name}_by_lemma" if is_grouped else name
        text = lists.render_inventory_table(
            list_name, inventory, mask, columns, name[:-1], default_sort="score"
        )
        if is_grouped:
            view.render_html(html.render_small_text(ps.WordInfo(analysis.corpus).describe_lemmas()))
        (other_name,) = set(LIST_LABELS) - {name}
        if search.text and (match_count := _match_rows(inventories[other_name], search).sum()):
            label, params = (
                f"{match_count:,} under {LIST_LABELS[other_name]}",
                lists.get_search_params(),
            )
            navigation.render_link(
                "expressions", label, "search", list=other_name, place=search.place, **params
            )
    with right:
        if text is not None and is_grouped:
            inspector.render_entry(
                inventory, text, None, partial(expression_tabs.build_lemma_tabs, inventory)
            )
        elif text is not None:
            build_tabs = partial(expression_tabs.build_tabs, inventories, name)
            inspector.render_entry(
                inventory,
                text,
                None,
                build_tabs,
                lambda row: analysis.findings.as_phrase(inventory.text(row)),
            )


def _match_rows(inventory: ps.Expressions | ps.LemmaGroups, search: ps.Search) -> NDArray[np.bool_]:
    """Return True for each row that matches `search` and passes the stop list."""
    mask = inventory.matching(search)
    if stop_words := current.get_decisions().stop_list:
        options = not search.ignore_case, search.ignore_marks
        mask &= ~inventory.stopped(stop_words, url_params.STOP_POSITION.get(), *options)
    return mask


def _render_empty_state(inventory: ps.Expressions, are_only_names_missing: bool) -> None:
    if are_only_names_missing:
        view.render_notice(
            "Names are told by their capitals, and none were found. In a script without capitals,"
            " they stay among the expressions."
        )
    else:
        view.render_notice(
            f"No row of words occurs {inventory.min_frequency} times in this corpus."
        )
        navigation.render_link("corpus", "Open a larger corpus", "library_books")


def _render_filters(range_filters: RangeFilters, decisions: Decisions) -> None:
    stop_list, reset_list = decisions.stop_list, lists.reset_list_state

    def update_stop_list(text: str) -> None:
        decisions.revise_stop_list(stop_list, text)
        reset_list()

    range_filters.render_widgets()
    st.button("Clear limits", on_click=range_filters.clear)
    st.text_area(
        "Your stop list", height=68, placeholder="Type or paste words or patterns",
        **decision_controls.bind_widget(decisions, "stop_list", stop_list, update_stop_list),
    )  # fmt: skip
    st.selectbox(
        "Hide a row that",
        ps.options.STOP_WORD_POSITIONS,
        format_func=STOP_POSITION_LABELS.__getitem__,
        width=210,
        filter_mode=None,
        **url_params.STOP_POSITION.bind_widget(on_change=reset_list),
    )
    decision_controls.render_undo(decisions, "stop_list")
