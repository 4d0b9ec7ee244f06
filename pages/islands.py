"""The Islands page: text that no earlier phrase covers, in a sentence, ranked and as schemes."""

from functools import partial
from typing import Any

import streamlit as st

import phrasescope as ps
from pages.shared.screen import charts, downloads, view
from pages.shared.state import prerequisites, url_params
from pages.shared.widgets import concordance, controls, inspector, lists
from pages.shared.widgets.switch import render_switch
from phrasescope.display import glossary, html, mining_charts, palette
from phrasescope.formatting import UNK

view.render_heading(
    "Islands",
    "Read the corpus in order. An island is text that no phrase from the earlier sentences covers: "
    "what is new at that point, and often a phrase too rare to be mined.",
)
analysis = prerequisites.require_analysis()
controls.require_function_words(analysis)


def find_islands() -> ps.Inventory[Any]:
    with st.spinner("Reading the corpus in order…"):
        return analysis.findings.islands


def render_sentence_view() -> None:
    islands = find_islands()
    with view.create_row():
        sentence_index = controls.render_sentence_stepper(
            analysis.corpus, islands.source.find_example_sentence()
        )
    sentence_islands = islands.source.get_sentence_islands(sentence_index)
    extended_spans = [
        (start, stop, "function-word")
        for start, stop in zip(
            sentence_islands["extended_start"], sentence_islands["extended_stop"], strict=True
        )
    ]
    island_spans = [
        (start, stop, "island")
        for start, stop in zip(sentence_islands["start"], sentence_islands["stop"], strict=True)
    ]
    unk_stops = (
        sentence_islands["stop"]
        - (sentence_islands["stop"] - sentence_islands["start"] - len(UNK)).cumsum()
    )
    left, right = st.columns(2, gap="medium", border=True)
    with left:
        sentence = html.render_marked_text(
            analysis.corpus.sentences[sentence_index], extended_spans + island_spans
        )
        view.render_interactive(
            sentence
            + html.render_legend(
                {"island": "island", "function word that extends it": "function-word"}
            ),
            "islands",
        )
    with right:
        unk_form = html.render_marked_text(
            islands.source.format_with_unk(sentence_index),
            [(stop - len(UNK), stop, "island") for stop in unk_stops],
        )
        view.render_interactive(
            unk_form + html.render_legend({"the same, with UNK for each island": "island"}), "unk"
        )
    st.subheader("New text along the corpus", anchor=False)
    st.caption(
        "The more has been read, the less is new. A rise marks a new topic, speaker or style."
    )
    charts.render_chart(
        "new_text",
        analysis,
        lambda: mining_charts.plot_new_text_share(islands.source.compute_share_by_part()),
    )


def render_island_list() -> None:
    islands = find_islands()
    with view.create_row():
        search = lists.render_search_box("Search the islands")
    left, right = st.columns([5, 6], gap="medium")
    with left:
        columns = {"text": "Extended island", "count": "Times new", "new_words": ""}
        text = lists.render_inventory_table(
            "islands",
            islands,
            islands.matching(search, new_words=(1, None)),
            columns,
            "island",
            color=palette.ISLAND,
        )
    with right:
        if text is not None:
            inspector.render_entry(islands, text, "where it was new", get_tree_phrase=islands.text)


def render_instances(island_schemes: ps.Inventory[Any], scheme_row: int) -> None:
    """Render the instances of the scheme at `scheme_row`, and the concordance of the selected one.

    An instance counts only its occurrences as this scheme, so a text search would give other lines.
    """
    instance_param = url_params.INSTANCE
    instances = island_schemes.source.list_instances(scheme_row)
    row = instances.find(instance_param.get() or "") or 0
    table = instances.query(limit=lists.MAX_ROWS).frame
    markup = html.render_table(
        table,
        {"text": "Instance"},
        bar_column="count",
        selected=instances.text(row),
        clickable=True,
        height=190,
    )
    view.render_interactive(markup, "instances", lambda pick: instance_param.set(pick["text"]))
    downloads.render_table_menu(
        "instances", instances.frame, len(instances), subject=island_schemes.text(scheme_row)
    )
    concordance.render_concordance(instances.spans(row), instances.text(row), height=150)


def render_scheme_list() -> None:
    if (island_schemes := prerequisites.run_island_scheme_mining()) is None:
        st.caption("The corpus is mined again, with UNK for each island.")
        return
    with view.create_row():
        search = lists.render_search_box("Search the island schemes")
    left, right = st.columns([5, 6], gap="medium")
    with left:
        columns = {"text": "Island scheme", "count": "", "slots": ""}
        text = lists.render_inventory_table(
            "island_schemes",
            island_schemes,
            island_schemes.matching(search),
            columns,
            "island scheme",
            color=palette.ISLAND,
        )
        st.caption(glossary.get_definition("island_scheme"))
    with right:
        if text is not None:
            inspector.render_entry(
                island_schemes,
                text,
                "uses",
                lambda row: {
                    "instances": ("Instances", partial(render_instances, island_schemes, row))
                },
            )


VIEW_RENDERERS = {
    "sentence": render_sentence_view,
    "islands": render_island_list,
    "schemes": render_scheme_list,
}
view_labels = {
    "sentence": "In a sentence",
    "islands": "Ranked islands",
    "schemes": "Island schemes",
}
VIEW_RENDERERS[render_switch(url_params.VIEW, view_labels, on_change=lists.reset_list_and_sort)]()
