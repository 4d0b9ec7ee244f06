"""The Units page: the dictionary of lexical units, and how it depends on corpus size."""

from functools import partial

import streamlit as st

import phrasescope as ps
from pages.shared.screen import charts, downloads, view
from pages.shared.state import current, navigation, url_params
from pages.shared.widgets import controls, inspector, lists
from pages.shared.widgets.switch import render_switch
from phrasescope.display import corpus_charts, glossary, html
from phrasescope.formatting import format_count
from phrasescope.runtime.caching import cache_in_process

MIN_STUDY_SENTENCES = 500

view.render_heading(
    "Units",
    "Cut every sentence by its boundary curve, and the pieces make a dictionary of single words "
    "and of words that tend to stand together.",
)
corpus = current.get_project().corpus
with (toolbar := view.create_row()):
    view_labels = {"dictionary": "Dictionary", "word": "Around a word", "size": "Corpus size"}
    active_view = render_switch(url_params.VIEW, view_labels, on_change=lists.reset_list_and_sort)
    is_panel_open = controls.render_unit_settings_button()
if is_panel_open:
    with view.create_row(gap="medium", border=True):
        controls.render_unit_settings()
units_by_measure = current.get_units(corpus)
controls.render_dictionary_toggle(corpus)


def render_dictionary() -> None:
    multiword_param = url_params.MULTIWORD_ONLY.with_default(True)
    min_count_param = url_params.MIN_COUNT.with_range(None, 1, 10**6)
    with view.create_row():
        measure = render_switch(
            url_params.MEASURE,
            {name: glossary.get_label(name) for name in units_by_measure},
            "Measure",
            on_change=lists.reset_list_state,
        )
        search = lists.render_search_box("Search the units")
        st.toggle(
            "Several words only", **multiword_param.bind_widget(on_change=lists.reset_list_state)
        )
    with st.spinner("Cutting the corpus…"):
        inventory = units_by_measure[measure].inventory()
    min_count = min_count_param.get() or (1 if search.text else inventory.strong_count())
    with toolbar:
        help_text = "Association measures favour what is rare. A search starts from 1."
        st.number_input(
            "As a unit, at least",
            1,
            10**6,
            width=150,
            help=help_text,
            **min_count_param.bind_widget(min_count, lists.reset_list_state),
        )
    left, right = st.columns([8, 7], gap="medium")
    with left:
        mask = inventory.matching(search, count=(min_count, None))
        mask &= inventory.word_counts() >= 2 * multiword_param.get()
        columns = {"text": "Unit", "count": "As a unit"} | dict.fromkeys(
            ps.options.ASSOCIATION_COLUMNS, ""
        )
        sort_column, color = (
            "log_dice" if multiword_param.get() else "count",
            ps.get_segmenter(measure).colour,
        )
        text = lists.render_inventory_table(
            f"{measure}_units",
            inventory,
            mask,
            columns,
            "unit",
            default_sort=sort_column,
            color=color,
        )
    with right:
        if text is not None:
            inspector.render_entry(inventory, text, "cut as a unit")


def render_word_view() -> None:
    word_param, measure_param = (
        url_params.WORD,
        url_params.MEASURE.with_options(list(units_by_measure)),
    )
    word = word_param.get() or units_by_measure["dice"].inventory().example_word()
    with view.create_row():
        st.text_input(
            "All the units that hold this word",
            width=320,
            **word_param.bind_widget(word, lists.reset_list_state),
        )
        match_case, ignore_marks = lists.render_folding_options()
    search = ps.Search(word, "words", ignore_case=not match_case, ignore_marks=ignore_marks)

    def select_unit(measure: str, pick: view.PickEvent) -> None:
        measure_param.set(measure)
        lists.select_row(pick)

    for column, (measure, measure_units) in zip(
        st.columns(len(units_by_measure), gap="medium"), units_by_measure.items(), strict=True
    ):
        with column, st.spinner("Cutting the corpus…"):
            listing = measure_units.inventory().query(search, limit=200)
            heading = f"{glossary.get_label(measure)}: {format_count(listing.total, 'unit')}"
            table_markup = html.render_table(
                measure_units.inventory().with_frequency(listing.frame)[
                    ["text", "frequency", "count"]
                ],
                {"text": heading, "count": "As a unit"},
                bar_column="count",
                colour=ps.get_segmenter(measure).colour,
                clickable=True,
                height=300,
            )
            view.render_interactive(
                table_markup,
                f"holding_{measure}",
                partial(select_unit, measure),
            )
            downloads.render_table_menu(
                f"{measure}_units",
                partial(
                    lambda inventory, row_count: inventory.with_frequency(
                        inventory.query(search, limit=row_count).frame
                    ),
                    measure_units.inventory(),
                    listing.total,
                ),
                listing.total,
                subject=word,
            )
    if (text := url_params.SELECTED_TEXT.get()) is not None:
        inspector.render_entry(
            units_by_measure[measure_param.get()].inventory(), text, "cut as a unit"
        )


def render_size_study() -> None:
    if len(corpus.sentences) < MIN_STUDY_SENTENCES:
        view.render_notice(
            f"This study cuts a sample of 1%, so it needs {MIN_STUDY_SENTENCES} sentences or more."
        )
        navigation.render_link("corpus", "Open a larger corpus", "library_books")
        return
    seed_param = url_params.SEED
    with st.spinner("Cutting samples of 1% and 10%…"):
        study = get_size_study(
            units_by_measure["dice"], units_by_measure["gravity"], seed_param.get()
        )
    moved_shares = study.table.groupby("measure")["moved"].first()
    st.markdown(
        f"With 1% of this corpus, Dice cuts **{moved_shares['dice']:.0%}** of the gaps differently"
        " than"
        f" with all of it, and Gravity **{moved_shares['gravity']:.0%}**. The paper found Dice the"
        " stabler."
    )
    for column, metric in zip(st.columns(3), ("units", "top_kept", "moved"), strict=True):
        with column:
            charts.render_chart(
                f"size_{metric}", study, partial(corpus_charts.plot_size_study, study.table, metric)
            )

    st.subheader("One sentence at each size", anchor=False)
    with view.create_row():
        sentence_index = st.selectbox(
            "A sentence that every sample holds",
            study.sentences[:200],
            format_func=lambda index: corpus.sentences[index][:130],
        )
        st.number_input("Seed of the samples", 0, 10**6, width=160, **seed_param.bind_widget())
    segments = study.segments(corpus.sentences[sentence_index])
    top_units = {key: group["text"] for key, group in study.top.groupby(["measure", "share"])}
    for name, rows in (("segments", segments), ("tops", top_units)):
        if name == "tops":
            st.subheader("The top 20 units at each size", anchor=False)
        cells = (
            (
                f"{glossary.get_label(measure)} {share:.0%}",
                html.render_chips(texts, ps.get_segmenter(measure).colour),
            )
            for (measure, share), texts in rows.items()
        )
        view.render_interactive(html.render_labeled_rows(cells), name)
    downloads.render_table_menu("size_study", lambda: study.table, len(study.table))


@cache_in_process(2)
def get_size_study(dice: ps.LexicalUnits, gravity: ps.LexicalUnits, seed: int) -> ps.SizeStudy:
    return ps.SizeStudy(dice, gravity, seed=seed)


{"dictionary": render_dictionary, "word": render_word_view, "size": render_size_study}[
    active_view
]()
