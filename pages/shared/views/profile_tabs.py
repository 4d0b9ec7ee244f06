"""The Search page's tabs: concordance, collocates, dispersion and lists that contain the query."""

from functools import partial

import streamlit as st

import phrasescope as ps
from pages.shared.screen import downloads, view
from pages.shared.state import url_params
from pages.shared.widgets import concordance, inspector, lists, query_box
from phrasescope.display import html
from phrasescope.display.collocate_graph import draw_collocates
from phrasescope.display.drawing import legends
from phrasescope.display.summaries import get_short_label
from phrasescope.runtime.caching import cache_in_process

TAB_HEIGHT = 380
_MAX_GRAPH_ROWS = 400


def build_tabs(profile: ps.Profile) -> dict[str, inspector.Tab]:
    hits = profile.hits
    return {
        "lines": ("Concordance", partial(_render_concordance_tab, profile)),
        "collocates": ("Collocates", partial(_render_collocates, profile)),
        "spread": (
            "Time and groups",
            partial(inspector.render_dispersion, hits, hits.query.pattern),
        ),
        **{
            name: (get_short_label(name), partial(_render_containing_rows, profile, name))
            for name in profile.holder_names
        },
    }


def _render_concordance_tab(profile: ps.Profile) -> None:
    hits, query = profile.hits, profile.hits.query
    if not (slot_patterns := hits.slots):
        concordance.render_concordance(hits, query.pattern, query=query, height=TAB_HEIGHT)
        return
    left, right = st.columns([4, 9], gap="medium")
    with left:
        slot_labels = {
            str(index + 1): f"Slot {index + 1}: {name}" for index, name in enumerate(slot_patterns)
        }
        slot_param = url_params.SLOT.with_options(["", *slot_labels])
        if has_selector := slot_patterns != [query.pattern.strip()]:
            st.selectbox(
                "Table",
                ["", *slot_labels],
                format_func=lambda key: slot_labels.get(key, "Forms that matched"),
                label_visibility="collapsed",
                filter_mode=None,
                **slot_param.bind_widget(on_change=lists.reset_list_and_sort),
            )
        forms = profile.forms(int(slot_param.get()) - 1 if slot_param.get() else None)
        columns = {
            "text": "Filler" if slot_param.get() else "Form",
            "count": "Hits",
            "range": "",
            "dp": "",
        }
        text = lists.render_inventory_table(
            "forms", forms, forms.matching(), columns, columns["text"].lower(),
            height=TAB_HEIGHT - 50 * has_selector, default_pattern=None,
        )  # fmt: skip
    with right:
        if text is None or (row := forms.find(text)) is None:
            concordance.render_concordance(hits, query.pattern, query=query, height=TAB_HEIGHT)
            return
        with st.container(horizontal=True, vertical_alignment="center"):
            view.render_html(html.render_title(text))
            st.button(
                "All lines",
                icon=":material/arrow_back:",
                type="tertiary",
                on_click=lists.reset_list_state,
            )
        spans = inspector.get_row_spans(forms, row)
        if url_params.COUNT_KIND.get() in ("range", "dp"):
            inspector.render_dispersion(spans, text)
        else:
            concordance.render_concordance(spans, text, query=query, height=TAB_HEIGHT - 50)


def _render_collocates(profile: ps.Profile) -> None:
    window_params = {
        window_param.name: window_param.with_range(
            ps.options.DEFAULT_WINDOW_SIZE, 0, ps.options.MAX_WINDOW_SIZE
        )
        for window_param in url_params.COLLOCATE_WINDOW
    }
    min_count_param = url_params.MIN_COUNT.with_range(3 if len(profile.hits) >= 50 else 1, 1, 10**6)
    collocates = profile.collocates(
        *(window_param.get() for window_param in window_params.values())
    )
    mask, pattern = (
        collocates.matching(count=(min_count_param.get(), None)),
        profile.hits.query.pattern,
    )
    left, right = st.columns([4, 3], gap="medium")
    with left:
        with view.create_row():
            for name, window_param in zip(("before", "after"), window_params.values(), strict=True):
                st.number_input(
                    f"Words {name}", 0, ps.options.MAX_WINDOW_SIZE, **window_param.bind_widget()
                )
            st.number_input("Together at least", 1, 10**6, **min_count_param.bind_widget())
        columns = {"text": "Collocate", "count": "Together", "left": "", "right": ""}
        columns |= dict.fromkeys(ps.options.COLLOCATION_MEASURES, "") | {"log_likelihood": "LL"}
        text = lists.render_inventory_table(
            "collocates", collocates, mask, columns, "collocate",
            default_sort="log_dice", height=TAB_HEIGHT - 75, default_pattern=None,
        )  # fmt: skip
    with right:
        if text is not None and (row := collocates.find(text)) is not None:
            with st.container(horizontal=True, vertical_alignment="center"):
                view.render_html(html.render_title(text))
                search_collocate = partial(query_box.set_pattern, ps.escape_pattern(text))
                st.button(
                    "Its own collocates",
                    icon=":material/search:",
                    type="tertiary",
                    on_click=search_collocate,
                )
                st.button(
                    "Graph", icon=":material/hub:", type="tertiary", on_click=lists.reset_list_state
                )
            kind = url_params.COUNT_KIND.get() or ""
            spans = _get_collocate_spans(
                collocates, row, kind if kind in window_params else "count"
            )
            concordance.render_concordance(
                spans, f"{pattern} {text}", query=profile.hits.query, height=TAB_HEIGHT - 50
            )
        elif mask.any():
            measure = (
                sort_column
                if (sort_column := url_params.SORT_COLUMN.get())
                in (*ps.options.COLLOCATION_MEASURES, "count")
                else "log_dice"
            )
            graph = draw_collocates(
                pattern, collocates.listing(mask, measure, _MAX_GRAPH_ROWS).frame, measure
            )
            view.render_interactive(
                legends.render_figure(graph),
                "graph",
                lambda pick: query_box.set_pattern(ps.escape_pattern(pick["text"])),
            )
            with st.container(horizontal=True, vertical_alignment="center"):
                st.caption("Click a word to put it in the middle.", width="content")
                downloads.render_picture_menu("collocate_graph", lambda: graph, subject=pattern)


def _render_containing_rows(profile: ps.Profile, table_name: str) -> None:
    table_spec = ps.list_tables()[table_name]
    spec = table_spec.profile
    assert spec is not None  # only lists with a profile get a tab
    length_param = url_params.WORD_COUNT.with_range(4, 3, ps.options.MAX_BUNDLE_LENGTH)
    with st.spinner("Building the list, this first time…"):
        inventory = profile.holders(table_name, length_param.get())
    has_corpus_counts = "range" in inventory.columns
    label = lists.get_count_label(inventory) if has_corpus_counts else spec.count_label
    left, right = st.columns([5, 6], gap="medium")
    with left:
        with st.container(horizontal=True, vertical_alignment="center"):
            has_document_filter = has_corpus_counts and profile.hits.query.where
            note = " They are counted in the whole corpus." if has_document_filter else ""
            st.caption(spec.description + note)
            if "words" in table_spec.options:
                st.selectbox(
                    "Length",
                    range(3, ps.options.MAX_BUNDLE_LENGTH + 1),
                    format_func="{} words".format,
                    width=120,
                    label_visibility="collapsed",
                    filter_mode=None,
                    **length_param.bind_widget(on_change=lists.reset_list_state),
                )
        if not len(inventory):
            view.render_notice("None holds it.")
            return
        columns = {
            column: title
            for column, title in (("count", label), ("range", ""))
            if column in inventory.columns
        }
        text = lists.render_inventory_table(
            table_name, inventory, inventory.matching(),
            {"text": get_short_label(table_name), **columns},
            "row", color=ps.get_segmenter(spec.method).colour, height=TAB_HEIGHT - 45,
        )  # fmt: skip
    with right:
        if text is not None:
            count_label = None if inventory.counts_frequency else label.lower()
            inspector.render_entry(inventory, text, count_label, height=TAB_HEIGHT - 130)


@cache_in_process(16)
def _get_collocate_spans(collocates: ps.Collocates, row: int, side: str) -> ps.Spans:
    return collocates.spans(row, side)
