"""The Search page: the concordance and profile of a word or pattern."""

from functools import partial

import streamlit as st

import phrasescope as ps
from pages.shared.screen import downloads, view
from pages.shared.state import current, navigation, prerequisites, url_params
from pages.shared.views import profile_tabs
from pages.shared.widgets import inspector, lists, query_box
from pages.shared.widgets.switch import render_switch
from phrasescope.display import html
from phrasescope.display.text import detect_direction
from phrasescope.export.report import report
from phrasescope.runtime.caching import cache_in_process
from phrasescope.teaching.examples import select_example_word


@cache_in_process(8)
def get_profile(source: ps.DataSource, query: ps.Query, *all_units: ps.LexicalUnits) -> ps.Profile:
    return ps.Profile(source, query, {units.measure: units for units in all_units})


view.render_heading(
    "Search",
    "Type whole words, or a pattern such as `in the * of`, `take|took` or "
    "`{take} ... into account`. Click any number for its lines.",
)
prerequisites.render_background_mining()
source = current.get_data_source()
corpus = ps.get_corpus(source)
units, shortlist = current.get_units(corpus), current.get_decisions().shortlist
with st.spinner("Finding the words, this first time…"):
    query = query_box.render_query_box(corpus, select_example_word(corpus))
    profile = get_profile(source, query, *units.values())
hits = profile.hits

with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
    view.render_html(
        html.render_title(query.pattern, text_direction=detect_direction(query.pattern)), "content"
    )
    inspector.render_frequency(hits, "profile_frequency")
    with st.spinner("Finding the lemmas…"):
        lemma_query = profile.lemma_query()
    if lemma_query and (lemma_hit_count := len(inspector.get_hits(corpus, lemma_query))) > len(
        hits
    ):
        st.button(
            f"All forms: {lemma_hit_count:,}",
            type="tertiary",
            icon=":material/unfold_more:",
            help="Search for its lemmas.",
            on_click=query_box.set_pattern,
            args=(lemma_query.pattern,),
        )
    inspector.render_shortlist_button(query)
    if isinstance(source, ps.Analysis) and len(hits):
        downloads.render_button(
            "Report",
            downloads.build_file_name("html", "report", query.pattern),
            partial(report, source, shortlist, units=units, searches=[query]),
            type="tertiary",
            icon=":material/description:",
        )

if query.has_scheme_slot and not len(hits):
    view.render_notice(
        "A lone | is the slot of a scheme. In running text, * stands for any one word."
    )
    with view.create_row():
        navigation.render_link(
            "schemes", "Look among the schemes", "schema", q=query.pattern, slots="any"
        )
        navigation.render_link(
            "search", "Search with *", "search", q=ps.Query.from_scheme(query.pattern).pattern
        )
elif not len(hits):
    view.render_notice(
        "It does not occur. Words match whole: take* finds those that begin so. A ? stands for one"
        " letter, and \\? is a question mark. Type ( | ) * as in English, not at full width."
    )
else:
    tabs = profile_tabs.build_tabs(profile)
    tab_labels = {name: label for name, (label, _) in tabs.items()}
    tabs[render_switch(url_params.VIEW, tab_labels, on_change=lists.reset_list_and_sort)][1]()
if "{" in query.pattern:
    view.render_html(html.render_small_text(ps.WordInfo(corpus).describe_lemmas()))
