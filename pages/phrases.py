"""The Phrases page: the mined phrases as a list, in a sentence and by length."""

from functools import partial

import streamlit as st

from pages.shared.screen import charts, downloads, view
from pages.shared.state import navigation, prerequisites, url_params
from pages.shared.widgets import controls, inspector, lists
from pages.shared.widgets.switch import render_switch
from phrasescope.display import glossary, mining_charts, sentence_figure
from phrasescope.display.drawing import legends
from phrasescope.formatting import format_count

LENGTH_LIMIT = 30

view.render_heading(
    "Phrases",
    "**Frequency** is the number to quote. **Uses** are the places where the method chose it as a "
    "phrase; the order is uses × log₂ words.",
)
analysis = prerequisites.require_analysis()
with st.spinner("Listing the phrases…"):
    phrases = analysis.findings.phrases
if not len(phrases):
    controls.require_function_words(analysis)


MIN_LENGTH_PARAM = url_params.MIN_LENGTH.with_range(0, 0, LENGTH_LIMIT)
MAX_LENGTH_PARAM = url_params.MAX_LENGTH.with_range(LENGTH_LIMIT, 0, LENGTH_LIMIT)
MIN_USES_PARAM = url_params.MIN_COUNT.with_range(1, 1, 10**6)


def describe_active_filters() -> str:
    unit = phrases.source.length_unit
    descriptions = {
        MIN_LENGTH_PARAM: f"{MIN_LENGTH_PARAM.get()} {unit} or more",
        MAX_LENGTH_PARAM: f"up to {MAX_LENGTH_PARAM.get()} {unit}",
        MIN_USES_PARAM: f"{MIN_USES_PARAM.get():,} uses or more",
    }
    return ", ".join(text for param, text in descriptions.items() if param.get() != param.default)


def clear_filters() -> None:
    for param in (MIN_LENGTH_PARAM, MAX_LENGTH_PARAM, MIN_USES_PARAM):
        param.set(None)


def render_filters() -> None:
    unit, on_change = phrases.source.length_unit, lists.reset_list_state
    st.slider(
        f"At least this many {unit}",
        0,
        LENGTH_LIMIT,
        **MIN_LENGTH_PARAM.bind_widget(on_change=on_change),
    )
    help_text = f"{LENGTH_LIMIT} sets no limit."
    st.slider(
        f"At most this many {unit}",
        0,
        LENGTH_LIMIT,
        help=help_text,
        **MAX_LENGTH_PARAM.bind_widget(on_change=on_change),
    )
    st.number_input(
        "Used at least this often", 1, 10**6, **MIN_USES_PARAM.bind_widget(on_change=on_change)
    )
    st.button("Clear", on_click=clear_filters)


def render_phrase_list() -> None:
    with view.create_row():
        search = lists.render_search_box("Search the phrases")
        help_text = glossary.get_definition("variants")
        st.toggle(
            "Every variant",
            help=help_text,
            **url_params.EXACT.bind_widget(on_change=lists.reset_list_and_sort),
        )
        is_panel_open = controls.render_panel_button(
            "Filters", "filter_list", describe_active_filters()
        )
    if is_panel_open:
        with view.create_row(gap="medium", border=True):
            render_filters()
    length_range = (
        MIN_LENGTH_PARAM.get() or None,
        MAX_LENGTH_PARAM.get() if MAX_LENGTH_PARAM.get() < LENGTH_LIMIT else None,
    )
    uses_range = MIN_USES_PARAM.get(), None

    left, right = st.columns([5, 6], gap="medium")
    with left:
        if url_params.EXACT.get():
            columns = {"text": "Phrase", "uses": "", "length": ""}
            mask = phrases.matching(search, length=length_range, uses=uses_range)
            text = lists.render_inventory_table("phrases", phrases, mask, columns, "phrase")
        else:
            columns = {
                "text": "Kernel",
                "count": "Uses",
                "phrases": "Variants",
                "words": phrases.source.length_unit.capitalize(),
            }
            mask = phrases.source.kernels.matching(
                search, words=(length_range[0] or 1, length_range[1]), count=uses_range
            )
            text = lists.render_inventory_table(
                "kernels", phrases.source.kernels, mask, columns, "kernel"
            )
            if text is None and search.text and (match_count := phrases.matching(search).sum()):
                label = (
                    f"With their function words, {format_count(match_count, 'phrase')} would match"
                )
                navigation.render_link(
                    "phrases", label, "search", q=search.text, place=search.place, exact=True
                )
    with right:
        if text is not None and url_params.EXACT.get():
            inspector.render_string(analysis, text)
        elif text is not None:
            inspector.render_kernel(analysis, phrases.source.kernels, text)


def render_sentence_view() -> None:
    sentence = controls.render_sentence_input(analysis.corpus)
    figure_container = st.container()
    with view.create_row():
        alternative_index = controls.render_alternative_stepper(
            analysis.decompose(sentence).alternatives, "best way", sentence
        )
        decomposition = analysis.decompose(sentence, alternative_index)
        drawing = sentence_figure.draw_decomposition(decomposition)
        with st.container(horizontal=True, vertical_alignment="center"):
            navigation.render_link("trees", "Its tree", "account_tree", view="sentence")
            navigation.render_link("methods", "Against Dice and Gravity", "join_inner")
            downloads.render_picture_menu("decomposition", lambda: drawing, subject=sentence)
    with figure_container:
        view.render_interactive(legends.render_figure(drawing), "cover", inspector.open_phrase_page)
        if not decomposition.alternatives:
            view.render_notice(
                "This sentence is left whole: no two repeated strings of the corpus cover it, or"
                " it holds a long run of one pattern."
            )


def render_length_charts() -> None:
    build_chart = partial(
        mining_charts.plot_phrases_by_length,
        phrases.source.count_by_length(),
        phrases.source.length_unit,
    )
    left, right = st.columns(2, gap="medium")
    with left:
        st.caption("How many different phrases have each length.")
        charts.render_chart("lengths", analysis, build_chart)
    with right:
        st.caption(
            "The share of their occurrences that were used. In the paper it rises with length."
        )
        charts.render_chart("share_used", analysis, partial(build_chart, share_used=True))


VIEW_RENDERERS = {
    "list": render_phrase_list,
    "sentence": render_sentence_view,
    "lengths": render_length_charts,
}
VIEW_RENDERERS[
    render_switch(
        url_params.VIEW, {"list": "The list", "sentence": "In a sentence", "lengths": "By length"}
    )
]()
