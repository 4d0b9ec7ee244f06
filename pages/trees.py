"""The Trees page: the decomposition tree and the kernel tree of a phrase or sentence."""

from dataclasses import replace
from functools import partial

import streamlit as st

import phrasescope as ps
from pages.shared.screen import downloads, view
from pages.shared.state import navigation, prerequisites, url_params
from pages.shared.widgets import controls, inspector, lists
from pages.shared.widgets.switch import render_switch
from phrasescope.display import html, tree_figure
from phrasescope.display.drawing import legends
from phrasescope.display.text import format_visible, make_file_stem, restore_spaces
from phrasescope.display.tree_view import TreeView
from phrasescope.export import notations
from phrasescope.teaching.examples import select_example_phrase


def build_download_files(tree_view: TreeView) -> downloads.DownloadFiles:
    stem, text = tree_view.file_stem, tree_view.tree.text
    tree_arguments = (tree_view.tree, tree_view.kernels, tree_view.depth)
    latex_file_name, brackets_file_name = (
        downloads.build_file_name(extension, stem, text) for extension in ("tex", "txt")
    )
    return {
        **downloads.build_picture_files(
            stem, partial(tree_figure.draw_tree, *tree_arguments, words=words), text
        ),
        "LaTeX (forest)": (latex_file_name, partial(notations.format_forest, *tree_arguments)),
        "Labelled brackets": (
            brackets_file_name,
            partial(notations.format_brackets, *tree_arguments),
        ),
    }


view.render_heading(
    "Trees",
    "A phrase splits at function words into overlapping parts, which split again. Hover over a box "
    "for its probability; click it for its lines.",
)
analysis = prerequisites.require_analysis()
controls.require_function_words(analysis)

phrase_param = url_params.TREE_PHRASE
with view.create_row():
    is_sentence_view = (
        render_switch(url_params.VIEW, {"phrase": "A phrase", "sentence": "A sentence"})
        == "sentence"
    )
    if is_sentence_view:
        text = controls.render_sentence_input(analysis.corpus)
    else:
        with st.spinner("Choosing an example…"):
            requested_text = restore_spaces(phrase_param.get() or "")
            text = (
                analysis.findings.as_phrase(requested_text)
                if requested_text
                else select_example_phrase(analysis)
            )
        help_text = "Spaces at the ends count, and are shown as ␣."
        st.text_input(
            "Type a phrase, or click one anywhere in the app",
            help=help_text,
            **phrase_param.bind_widget(format_visible(text)),
        )

with view.create_row(gap="medium"):
    tree = analysis.tree(text, sentence=is_sentence_view or None)
    if alternative_index := controls.render_alternative_stepper(
        tree.alternatives, "best tree", text
    ):
        tree = analysis.tree(text, alternative_index, tree.is_sentence)
    node_param = url_params.TREE_NODE.with_scope(
        f"{alternative_index} {text}", None, 0, len(tree.graph) - 1
    )
    # Tied trees differ in height, so the depth in the URL can exceed `tree.height`.
    depth_param = url_params.TREE_DEPTH.with_scope(text, None, 0, ps.options.MAX_TREE_DEPTH)
    tree_view = TreeView(tree, depth=depth_param.get())
    if tree.height > 1 or tree_view.level < tree.height:
        st.slider(
            "Levels unfolded", 0, tree.height, width=220, **depth_param.bind_widget(tree_view.level)
        )
    words = (
        analysis.words_in(tree.text) if ps.WordInfo(analysis.corpus).has_unspaced_words else None
    )
    selected_node = (
        node_param.get() if tree_view.is_visible(node_param.get() or ps.Tree.ROOT) else None
    )
    for export_view in (tree_view, replace(tree_view, kernels=True)):
        downloads.render_menu(
            export_view.name, make_file_stem(export_view.name), build_download_files(export_view)
        )


def open_phrase(pick: view.PickEvent) -> None:
    navigation.request_page("trees", phrase=pick["text"], kind=pick.get("column"))


def select_node(pick: view.PickEvent) -> None:
    node_param.set(pick["node"])
    view.scroll_into_view("lines")


drawings = [
    tree_figure.draw_tree(tree, kernels, tree_view.depth, selected_node, words=words)
    for kernels in (False, True)
]
figures = html.render_figure_row(*(drawing.figure(drawing.description) for drawing in drawings))
view.render_interactive(figures + legends.render_legend(*drawings), "trees", select_node)
if not tree.height:
    view.render_notice("This text does not split at any function word: it is an atom.")
with st.container(horizontal=True, vertical_alignment="center"):
    view.render_html(
        html.render_labeled_rows([("Scheme", html.render_title(tree.scheme, is_scheme=True))]),
        "content",
    )
    if not tree.is_sentence:
        navigation.render_link("schemes", "Other phrases like it", "view_week", text=tree.scheme)

node_text = tree.graph.nodes[selected_node or ps.Tree.ROOT]["text"]
left, right = st.columns([6, 5], gap="medium")
with left:
    inspector.render_string(analysis, node_text, with_tree=selected_node is not None)
with right:
    phrases = analysis.findings.phrases
    containing_phrases = analysis.findings.list_superphrases(node_text)
    st.subheader(f"Phrases that contain it: {containing_phrases.total:,}", anchor=False)
    if containing_phrases.total:
        table_markup = html.render_table(
            phrases.with_frequency(containing_phrases.frame)[["text", "frequency", "uses"]],
            {"text": "Phrase"},
            bar_column="uses",
            clickable=True,
            height=lists.TABLE_HEIGHT,
        )
        view.render_interactive(table_markup, "holding", open_phrase)
