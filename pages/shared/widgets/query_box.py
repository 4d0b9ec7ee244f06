"""The widgets that build a query, and its representation in the URL."""

import json
from functools import partial
from typing import Any

import streamlit as st

import phrasescope as ps
from pages.shared.screen import view
from pages.shared.state import url_params
from pages.shared.state.query_string import UrlParam
from pages.shared.widgets import controls, documents, lists

_GAP_PARAM = url_params.GAP.with_range(ps.options.DEFAULT_GAP, 0, ps.options.MAX_GAP)
_SYNTAX_HELP = """
| type | to find |
|---|---|
| `wom?n`, `take*` | one character; any characters within a word |
| `in the * of` | any one word |
| `take\\|took`, `(in spite of\\|despite)` | either |
| `take ... into account` | a gap of a few words, or none |
| `{take}` | any form of a lemma |
| `light_ADJ`, `_NOUN` | a tag, where the files have tags |
| `\\?`, `\\(`, `\\...` | the sign itself |
"""


def render_query_box(corpus: ps.Corpus, example: str) -> ps.Query:
    """Render the search box and its options, and return the query. It defaults to `example`."""
    filter_param, pattern = (
        _bind_document_filter(corpus),
        url_params.QUERY.get() or ps.escape_pattern(example),
    )
    with view.create_row():
        st.text_input(
            "Search",
            placeholder="Type a word, a phrase or a pattern",
            icon=":material/search:",
            label_visibility="collapsed",
            **url_params.QUERY.bind_widget(pattern, lists.reset_list_state),
        )
        match_case, ignore_marks = lists.render_folding_options()
        with st.popover("Patterns", type="tertiary", icon=":material/help:"):
            st.markdown(_SYNTAX_HELP)
        active_limits = ["part of the corpus"] * bool(filter_param.get())
        active_limits += [f"gap {_GAP_PARAM.get()}"] * (_GAP_PARAM.get() != ps.options.DEFAULT_GAP)
        is_panel_open = controls.render_panel_button(
            "Limits", "filter_list", ", ".join(active_limits)
        )
    if is_panel_open:
        with view.create_row(border=True, gap="medium"):
            _render_document_filter(corpus, filter_param)
            help_text = "The most words that `...` stands for."
            st.number_input(
                "Gap", 0, ps.options.MAX_GAP, width=120, help=help_text, **_GAP_PARAM.bind_widget()
            )
    return ps.Query(pattern, match_case, ignore_marks, True, _GAP_PARAM.get(), filter_param.get())


def build_query(pattern: str, base: ps.Query | None = None) -> ps.Query:
    """Return a query for `pattern` with the options that are set on the page or in `base`."""
    base = base or ps.Query("")
    return ps.Query(
        pattern,
        match_case=base.match_case or url_params.MATCH_CASE.get(),
        ignore_marks=base.ignore_marks or url_params.IGNORE_MARKS.get(),
        gap=base.gap,
    )


def build_query_params(query: ps.Query, corpus: ps.Corpus) -> dict[str, Any]:
    """Return the URL parameters with which the Search page runs `query`."""
    pattern = query.pattern if query.wildcards else ps.escape_pattern(query.pattern)
    document_filter = _bind_document_filter(corpus).serialize(query.where) if query.where else None
    return {
        url_params.QUERY.name: pattern.strip(),
        url_params.MATCH_CASE.name: query.match_case or None,
        url_params.IGNORE_MARKS.name: query.ignore_marks or None,
        url_params.GAP.name: None if query.gap == ps.options.DEFAULT_GAP else query.gap,
        url_params.DOCUMENT_FILTER.name: document_filter,
    }


def set_pattern(pattern: str) -> None:
    """Replace the Search page's pattern with `pattern`, and keep its options."""
    url_params.QUERY.set(pattern)
    lists.reset_list_state()


def _bind_document_filter(corpus: ps.Corpus) -> UrlParam[ps.options.DocumentFilter]:
    def serialize_filter(where: ps.options.DocumentFilter) -> str:
        encoded_filter = {
            column: documents.encode_selection(values, corpus.list_values(column))
            for column, values in where
        }
        return json.dumps(encoded_filter, ensure_ascii=False)

    def parse_filter(text: str) -> ps.options.DocumentFilter:
        try:
            items = json.loads(text).items()
            return ps.Query.normalize_filter(
                {
                    column: documents.decode_selection(encoded_values, corpus.list_values(column))
                    for column, encoded_values in items
                }
            )
        except (AttributeError, TypeError, RecursionError) as error:
            raise ValueError(f"Invalid document filter {text!r}.") from error

    return url_params.DOCUMENT_FILTER.with_codec((), parse_filter, serialize_filter)


def _render_document_filter(
    corpus: ps.Corpus, filter_param: UrlParam[ps.options.DocumentFilter]
) -> None:
    if not (columns := documents.list_varying_columns(corpus)):
        st.caption("This corpus is one document, so there is no part of it to choose.")
        return
    values_by_column = dict(filter_param.get())
    column_param = url_params.PART.with_options(columns)
    help_text = "Each column keeps its own choice."
    st.selectbox(
        "Only documents whose", columns, width=180, help=help_text, **column_param.bind_widget()
    )
    column, all_values = (
        column_param.get(),
        corpus.list_values(column_param.get()),
    )

    def store_selection(values: list[str]) -> None:
        other_filters = {
            name: column_values
            for name, column_values in values_by_column.items()
            if name != column
        }
        filter_param.set(
            ps.Query.normalize_filter(
                other_filters | ({column: values} if 0 < len(values) < len(all_values) else {})
            )
        )
        lists.reset_list_state()

    values = all_values.select(values_by_column.get(column, ()))
    documents.render_value_selector("is", all_values, values, f"part_{column}", store_selection)
    st.button(
        "Whole corpus", disabled=not values_by_column, on_click=partial(filter_param.set, None)
    )
