"""The Boundary curves page: where Dice and Gravity segment one sentence."""

from functools import partial

import streamlit as st

from pages.shared.screen import charts, view
from pages.shared.state import current, navigation
from pages.shared.widgets import boundary_curves, controls
from phrasescope.display import corpus_charts

view.render_heading(
    "Boundary curves",
    "Each point is the gap between two words: the higher, the more they belong together. The"
    " sentence is cut at the level and in the dips. Move a level, or click a gap to see its"
    " arithmetic.",
)
corpus = current.get_project().corpus
sentence = controls.render_sentence_input(corpus)
with view.create_row(gap="medium"):
    controls.render_unit_settings()
units_by_measure = current.get_units(corpus)
controls.render_dictionary_toggle(corpus)
with st.spinner("Counting pairs of words…"):
    boundary_curves.render_curves(sentence, units_by_measure)

if not units_by_measure["dice"].histogram()["gaps"].any():
    view.render_notice("No sentence of this corpus has two words, so there are no pairs to count.")
    st.stop()
st.subheader("Choosing a level", anchor=False)
st.caption("All the gaps of the corpus, by score. The solid bars are cut by the level alone.")
for column, (measure, units) in zip(
    st.columns(len(units_by_measure), gap="medium"), units_by_measure.items(), strict=True
):
    with column:
        charts.render_chart(
            f"{measure}_scores",
            units,
            partial(corpus_charts.plot_score_histogram, units.histogram(), measure, units.level),
        )
with view.create_row():
    navigation.render_link("units", "The dictionary of units", "dictionary")
    navigation.render_link("methods", "Against the mined phrases", "join_inner")
