"""The Corpus page: a summary of the open corpus, and the forms that open another."""

from functools import partial

import streamlit as st

import phrasescope as ps
from pages.shared.corpus_import import saved_analyses, sources
from pages.shared.screen import actions, charts, view
from pages.shared.screen.session import get_widget_value
from pages.shared.state import (
    current,
    navigation,
    prerequisites,
    project_switching,
    url_params,
    workspaces,
)
from pages.shared.widgets import controls, inspector
from pages.shared.widgets.switch import render_switch
from phrasescope.display import html, mining_charts, palette, sentence_figure
from phrasescope.display.drawing import legends
from phrasescope.display.summaries import get_sizes
from phrasescope.teaching.examples import select_example_sentence

IMPORT_SOURCES = {
    "samples": ("A sample", sources.render_sample_form),
    "files": ("Your files", sources.render_upload_form),
    "path": ("A path on this computer", sources.render_path_form),
    "paste": ("Pasted text", sources.render_paste_form),
    "kept": ("Kept analyses", saved_analyses.render_analysis_list),
}


def open_text_on_page(page: str, pick: view.PickEvent) -> None:
    navigation.request_page(page, text=pick["text"])


def remine_project() -> None:
    project_switching.switch_project(workspaces.get_local_workspace().mine_again(project).key)


def render_overview(analysis: ps.Analysis) -> None:
    left, right = st.columns([3, 2], gap="medium")
    with left:
        decomposition = analysis.decompose(
            corpus.sentences[select_example_sentence(corpus, project.analysis)]
        )
        drawing = sentence_figure.draw_decomposition(decomposition, 680)
        figure = drawing.figure("A sentence, as the phrases that cover it")
        view.render_interactive(
            figure + legends.render_legend(drawing), "cover", inspector.open_phrase_page
        )
        function_words = analysis.inventory("function_words").query(limit=10).frame["text"]
        with st.spinner("Ranking the expressions…"):
            expressions = analysis.inventory("expressions").query(limit=10).frame["text"]
        for page, label, chips in (
            (
                "function_words",
                "Its function words (␣ is a space)",
                html.render_chips(function_words, palette.FUNCTION_WORD, True),
            ),
            (
                "expressions",
                "Its expressions",
                html.render_chips(expressions[expressions.str.len() < 30], clickable=True),
            ),
        ):
            view.render_interactive(
                html.render_with_caption(label, chips),
                page,
                partial(open_text_on_page, page),
            )
    with right:
        convergence_table = analysis.convergence
        charts.render_chart(
            "settled",
            analysis,
            lambda: mining_charts.convergence(convergence_table, len(convergence_table), 255),
            is_downloadable=False,
        )
        navigation.render_link("convergence", "Replay how it settled", "play_arrow")
        st.caption("“The paper” is Gerdjikov and Schulz (2016).")


def render_summary() -> None:
    with st.spinner("Counting the words and phrases…"):
        counts = get_sizes(current.get_data_source())
    visible_counts = {name: count for name, count in counts.items() if count or name == "phrases"}
    view.render_interactive(html.render_counts(visible_counts), "summary")
    word_info = ps.WordInfo(corpus)
    if word_info.uses_dictionary or word_info.source == "induced":
        usage_note = (
            "The mining used them too."
            if project.alphabet == ps.options.KNOWN_WORDS
            else "Mining does not use them."
        )
        word_origin = (
            "induced from the text"
            if word_info.source == "induced"
            else "cut by ICU's dictionaries"
        )
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption(f"Words were {word_origin}. {usage_note}", width="content")
            navigation.render_link("schemes", "The induced words", "list", view="induced_words")
            if ps.Evaluation.find_builtin_gold(corpus):
                navigation.render_link(
                    "methods", "See the spaces put back", "spellcheck", against="gold"
                )
    if (analysis := current.get_analysis(project)) is None:
        prerequisites.render_mining_status(project)
    else:
        controls.render_caveats(analysis)
        if project.is_outdated and not workspaces.is_shared():
            help_text = (
                "Your decisions go along. This analysis stays as it is, under Kept analyses."
            )
            actions.render_button(
                "Mine it again", project.key, remine_project, type="primary", help=help_text
            )
        if project.error:
            view.render_notice(project.error, "problem")
        if len(analysis.findings.phrases):
            render_overview(analysis)


project = current.get_project()
corpus = project.corpus
view.render_heading(
    "Phrases, found from nothing but the text",
    "No dictionary, no grammar, any language: Phrasescope finds the function words of a corpus, "
    "the phrases that they join, and how those phrases are built.",
)
with st.container(border=True), view.display_errors():
    view.render_html(html.render_title(corpus.name))
    if project.are_words_ready or prerequisites.run_word_induction(project):
        render_summary()

if not workspaces.is_shared():
    st.header("Open another corpus", anchor=False)
    import_source = render_switch(
        url_params.IMPORT_SOURCE,
        {name: label for name, (label, _) in IMPORT_SOURCES.items()},
        "Source",
    )
    IMPORT_SOURCES[import_source][1]()
elif len(shared_projects := workspaces.get_workspace().describe_projects()) > 1:
    st.selectbox(
        "Shared corpora",
        list(shared_projects),
        format_func=shared_projects.__getitem__,
        index=list(shared_projects).index(project.key),
        key=f"shared_{project.key}",
        on_change=lambda: project_switching.switch_project(
            get_widget_value(f"shared_{project.key}")
        ),
    )
