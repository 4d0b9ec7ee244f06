"""The Methods side by side page: agreement between the methods, and with a gold standard."""

from functools import partial
from typing import Any

import streamlit as st

import phrasescope as ps
from pages.shared.screen import charts, downloads, view
from pages.shared.state import current, prerequisites, url_params
from pages.shared.views import gold_view
from pages.shared.widgets import controls, inspector, lists
from pages.shared.widgets.switch import render_switch
from phrasescope.display import corpus_charts, curve_figure, html
from phrasescope.display.drawing import legends
from phrasescope.formatting import format_count, format_list
from phrasescope.runtime.caching import cache_in_process


@cache_in_process(4)
def get_agreement(
    analysis: ps.Analysis, registry: tuple[ps.Segmenter, ...], *units: ps.LexicalUnits
) -> ps.Agreement:
    """Return the methods' agreement. `registry` is in the cache key to detect new segmenters."""
    return ps.Agreement(
        analysis, **{measure_units.measure: measure_units for measure_units in units}
    )


MODE_LABELS = {"methods": "Against each other", "gold": "Against my annotation"}

view.render_heading(
    "Methods side by side",
    "Every method is scored against your own answer, beside baselines that take no thought."
    if url_params.AGAINST.get() == "gold"
    else "One sentence under every method, on one axis. A low point is a strong boundary. A green"
    " band marks a gap that the phrases, Dice and Gravity all cut; a dotted one, a disputed gap.",
)
analysis = prerequisites.require_analysis()
with (toolbar := st.container(horizontal=True, vertical_alignment="center")):
    mode = render_switch(url_params.AGAINST, MODE_LABELS, on_change=lists.reset_list_and_sort)
    is_panel_open = controls.render_unit_settings_button()
if is_panel_open:
    with view.create_row(gap="medium", border=True):
        controls.render_unit_settings()
if mode == "gold":
    gold_view.render_view(analysis, toolbar)
    st.stop()
registry = tuple(ps.list_segmenters().values())
agreement = get_agreement(analysis, registry, *current.get_units(analysis.corpus).values())
labels = {name: segmenter.label for name, segmenter in agreement.segmenters.items()}
sentence = controls.render_sentence_input(analysis.corpus)
with st.spinner("Counting pairs of words…"):
    drawing = curve_figure.draw_methods(
        agreement, sentence, gold=gold_view.find_gold_segmentation(analysis, sentence)
    )
with toolbar:
    downloads.render_picture_menu("methods", lambda: drawing, subject=sentence)
    st.caption(drawing.heading[-1], width="content")
controls.render_dictionary_toggle(analysis.corpus)
view.render_interactive(legends.render_figure(drawing), "methods")


def render_agreement() -> None:
    matrix = agreement.matrix()
    left, right = st.columns(2, gap="medium")
    with left:
        view.render_interactive(html.render_agreement_matrix(matrix), "matrix")
        st.caption(
            "Over all the gaps between tokens. The phrases also make"
            f" {format_count(agreement.cuts_inside_words, 'cut')} inside words, which are"
            " counted apart."
        )
        downloads.render_table_menu("agreement", lambda: matrix, len(matrix))
    with right:
        levels = {measure: units.level for measure, units in agreement.units.items()}
        charts.render_chart(
            "by_level",
            agreement,
            lambda: corpus_charts.plot_agreement_by_level(agreement.by_level(), levels),
        )


def render_shared_units() -> None:
    inventory, multiword_param = agreement.inventory(), url_params.MULTIWORD_ONLY.with_default(True)
    group_sizes = inventory.overlap(2 * multiword_param.get()).set_index(list(labels))["units"]
    groups = {
        "+".join(
            method for method, is_included in zip(labels, flags, strict=True) if is_included
        ): flags
        for flags in group_sizes.index[::-1]
    }
    group_param = url_params.METHOD_COMBINATION.with_options(list(groups))

    def format_group(name: str) -> str:
        if all(groups[name]):
            methods = curve_figure.format_all_methods(len(labels)).capitalize()
        else:
            methods = f"{format_list(labels[method] for method in name.split('+'))} only"
        return f"{methods}: {group_sizes[groups[name]]:,}"

    with view.create_row():
        st.selectbox(
            "Found by",
            list(groups),
            format_func=format_group,
            label_visibility="collapsed",
            width=270,
            **group_param.bind_widget(on_change=lists.reset_list_state),
        )
        search = lists.render_search_box()
        st.toggle(
            "Several words only", **multiword_param.bind_widget(on_change=lists.reset_list_state)
        )
    ranges: dict[str, Any] = {
        method: (1, None) if is_included else (0, 0)
        for method, is_included in zip(labels, groups[group_param.get()], strict=True)
    }
    left, right = st.columns([5, 6], gap="medium")
    with left:
        columns = {"text": "Unit", **{name: labels[name] for name in group_param.get().split("+")}}
        text = lists.render_inventory_table(
            "shared_units",
            inventory,
            inventory.matching(search, words=(2 * multiword_param.get(), None), **ranges),
            columns,
            "unit",
        )
    with right:
        if text is not None and (row := inventory.find(text)) is not None:
            span_counts = {method: int(inventory.columns[method][row]) for method in labels}
            count_options = {
                method: inspector.CountOption(
                    span_count,
                    f"{labels[method]}: {span_count:,}",
                    partial(inventory.spans, row, method),
                )
                for method, span_count in span_counts.items()
            }
            inspector.render_inspector(inventory.query_for(row), text, count_options)


def select_sentence(pick: view.PickEvent) -> None:
    controls.set_sentence_number(pick["row"])
    view.scroll_into_view("methods")


def render_differences() -> None:
    table = agreement.differing(40).set_index("sentence")[["text", "disputed", "gaps"]]
    st.caption("The sentences with the largest share of disputed gaps. Click one to draw it above.")
    markup = html.render_table(
        table, {"text": "Sentence"}, clickable=True, selected=sentence, height=300
    )
    view.render_interactive(
        markup,
        "differing",
        select_sentence,
    )


st.header("Across the corpus", anchor=False)
VIEW_RENDERERS = {
    "overall": render_agreement,
    "units": render_shared_units,
    "differences": render_differences,
}
view_labels = {
    "overall": "Agreement",
    "units": "Units found by all, or by one",
    "differences": "Where they differ most",
}
active_view = render_switch(url_params.PART, view_labels, on_change=lists.reset_list_and_sort)
with st.spinner("Comparing the methods over the whole corpus…"):
    VIEW_RENDERERS[active_view]()
