"""The How it works page: a tutorial that runs each step of both methods on a few sentences."""

import math
from typing import get_args

import streamlit as st

import phrasescope as ps
from pages.shared.screen import charts, downloads, view
from pages.shared.state import navigation, url_params
from pages.shared.widgets import boundary_curves, lists
from pages.shared.widgets.switch import render_switch
from phrasescope.display import (
    arithmetic,
    glossary,
    html,
    mining_charts,
    palette,
    sentence_figure,
    tree_figure,
)
from phrasescope.display.drawing import legends
from phrasescope.display.text import EMPTY_SYMBOL, format_number, format_visible, restore_spaces
from phrasescope.formatting import format_count
from phrasescope.runtime.caching import cache_in_process
from phrasescope.teaching.lesson import MAX_CHARACTERS, Lesson

FIGURE_WIDTH = 680
ALPHABETS = get_args(ps.options.Alphabet)


@cache_in_process(40)
def build_lesson(sentences: tuple[str, ...], alphabet: str) -> Lesson:
    return Lesson(sentences, alphabet)


text_param = url_params.LESSON_TEXT
alphabet_param = url_params.LESSON_SYMBOLS


def reset_lesson() -> None:
    text_param.set(None)
    alphabet_param.set(None)
    lists.reset_list_state()


# The heading is in the left column, so that the step can use the full height of a projector.
control_column, step_column = st.columns([2, 5], gap="medium")
with control_column:
    view.render_heading(
        "How it works", "Six steps, computed by the real engine on any few sentences."
    )
    st.text_area(
        "The corpus, one sentence a line",
        height=140,
        max_chars=MAX_CHARACTERS,
        **text_param.bind_widget(on_change=lists.reset_list_state),
    )
    if text_param.get() != text_param.default:
        st.button("Back to the example", type="tertiary", on_click=reset_lesson)
with step_column:
    lesson = build_lesson(
        tuple(line.strip() for line in text_param.get().splitlines()), alphabet_param.get()
    )
analysis = lesson.analysis
downloads.set_corpus_name(analysis.corpus.name)
sentences = list(dict.fromkeys(analysis.corpus.sentences))
control_column.radio(
    "Symbols",
    ALPHABETS,
    horizontal=True,
    help=glossary.get_definition("symbols"),
    **alphabet_param.bind_widget(analysis.alphabet, lists.reset_list_state),
)


def render_sentence_selector() -> str:
    """Render a select box of the lesson's sentences, and return the selected one."""
    sentence_param = url_params.LESSON_EXAMPLE.with_options(
        [sentences[len(sentences) // 2], *sentences]
    )
    st.selectbox("Sentence", sentences, width=320, **sentence_param.bind_widget())
    return sentence_param.get()


def render_string_selector(options: list[str], default: str) -> str:
    """Render a text box and a chip for each of `options`, and return the selected string."""
    requested_text = url_params.SELECTED_TEXT.get()
    text = default if requested_text is None else restore_spaces(requested_text)
    if text == EMPTY_SYMBOL and text not in options:
        text = ""
    st.text_input(
        "Click a candidate, or type any string",
        width=320,
        **url_params.SELECTED_TEXT.bind_widget(format_visible(text)),
    )
    view.render_interactive(
        html.render_chips(options, clickable=True, selected=text), "candidates", lists.select_row
    )
    return text


def render_candidates() -> None:
    candidate_texts = list(analysis.candidates["text"])
    st.markdown(
        f"{glossary.get_definition('candidate')} These sentences have {len(candidate_texts)}."
    )
    text = render_string_selector(
        candidate_texts, max(candidate_texts, key=len, default=sentences[0])
    )
    if not text:
        view.render_notice(
            f"The empty string {EMPTY_SYMBOL} may be an overlap, but is never a phrase."
        )
        return
    lines = analysis.concordance(text)
    left_contexts, right_contexts = (
        html.render_chips(contexts, palette.MUTED) for contexts in lesson.find_context_symbols(text)
    )
    if lesson.is_candidate(text):
        message = "It is a candidate."
    elif len(lines) < 2:
        message = f"It is no candidate: as whole {analysis.alphabet}, it occurs less than twice."
    else:
        message = "It is no candidate: the same symbol always stands on one side of it."
    evidence_blocks = [
        html.render_concordance(lines, height=130),
        html.render_labeled_rows([("Before it", left_contexts), ("After it", right_contexts)]),
    ]
    view.render_interactive(
        html.render_stack(*evidence_blocks if len(lines) else [], html.render_notice(message)),
        "why",
    )


def render_counts() -> None:
    st.markdown(
        "At first, every occurrence of a candidate counts as a phrase. A string is a good joint if"
        " it begins (**pref**) and ends (**suff**) the phrases that it is in (**inf**), or joins"
        " two shorter ones inside them (**ov**). Phrases that only meet have the joint"
        f" {EMPTY_SYMBOL}."
    )
    default = "" if lesson.get_initial_scores(" ") is None else " "
    text = render_string_selector(["", *analysis.candidates["text"]], default)
    table, scores = lesson.compute_count_contributions(text), lesson.get_initial_scores(text)
    if scores is not None:
        calculation = arithmetic.render_function_word_formulas(scores.to_dict())
    elif text and not lesson.is_candidate(text):
        calculation = html.render_notice(
            "It is no candidate, so it has no score and is never an overlap."
        )
    else:
        calculation = html.render_notice(
            "It does not both begin and end candidates, so its p_function is 0."
        )
    table_markup = html.render_table(
        table, {"text": f"It stands in {format_count(len(table), 'candidate')}"}, height=195
    )
    totals = html.render_statistics(
        {f"{name} in all": int(table[name].sum()) for name in ps.options.COUNT_FIELDS}
    )
    view.render_interactive(
        html.render_stack(*[table_markup, totals] if len(table) else [], calculation), "counts"
    )


def render_decompositions() -> None:
    st.markdown(
        "Candidates can cover a sentence in several ways. Multiply the p_function that step 2 gave"
        " each overlap: the likeliest way wins. A cut beside text seen only once is no overlap."
    )
    decompositions = lesson.find_top_decompositions(render_sentence_selector())
    drawings = [
        sentence_figure.draw_decomposition(decomposition, FIGURE_WIDTH)
        for decomposition in decompositions
    ]
    figures = (
        drawing.figure(
            f"{describe_rank(decomposition, decompositions[0])}:"
            f" {format_probability_product(decomposition)}"
        )
        for decomposition, drawing in zip(decompositions, drawings, strict=True)
    )
    view.render_interactive(
        html.render_figure_row(*figures) + legends.render_legend(*drawings), "rivals"
    )


def describe_rank(decomposition: ps.Decomposition, best: ps.Decomposition) -> str:
    """Return the label that ranks `decomposition` relative to `best`."""
    if decomposition is best:
        return "The best" if decomposition.alternatives else "Left whole"
    is_tie = decomposition.probability > 0 and math.isclose(
        decomposition.probability, best.probability
    )
    return "A tie" if is_tie else "A rival"


def format_probability_product(decomposition: ps.Decomposition) -> str:
    # The bidi isolates U+2068 and U+2069 stop a right-to-left overlap from reordering the numbers.
    factors = [
        f"{format_number(probability)}"
        f" (\u2068{format_visible(decomposition.text[start:stop])}\u2069)"
        for start, stop, probability in decomposition.overlaps
    ]
    return (
        f"{' × '.join(factors)} = {format_number(decomposition.probability)}"
        if factors
        else "no overlap"
    )


def render_iterations() -> None:
    st.markdown(
        "Only the winning pieces count as phrases now. That changes the scores, which changes the"
        " winners, until nothing moves. ρ is the share of uses that changed."
    )
    convergence_table = analysis.convergence
    with view.create_row(gap="medium"):
        iteration = st.slider(
            "Iteration",
            0,
            max(len(convergence_table) - 1, 1),
            disabled=len(convergence_table) < 2,
            width=320,
        )
        view.render_html(
            html.render_statistics({"ρ": float(convergence_table["rho"][iteration])}), "content"
        )
    drawings = [
        sentence_figure.draw_decomposition(
            analysis.decompose(sentence, iteration=iteration), FIGURE_WIDTH
        )
        for sentence in sentences
    ]
    figures = html.render_figure_row(*(drawing.figure() for drawing in drawings))
    view.render_interactive(
        html.render_scroll_container(figures, 250) + legends.render_legend(*drawings), "covers"
    )
    charts.render_chart(
        "lesson",
        analysis,
        lambda: mining_charts.convergence(convergence_table, iteration, 200),
        iteration,
        is_downloadable=False,
    )


def render_tree() -> None:
    st.markdown(
        "The best joints of the last iteration are the function words. Phrases split at them again"
        " and again; what is left between them are the kernels."
    )
    if not len(analysis.findings.function_words):
        view.render_notice(
            "These sentences have no function words. Add some that share more words."
        )
        return
    with view.create_row():
        tree = analysis.tree(render_sentence_selector(), sentence=True)
        kind = render_switch(
            url_params.LESSON_TREE, {"parts": "Decomposition tree", "kernels": "Kernel tree"}
        )
    drawing = tree_figure.draw_tree(tree, kind == "kernels", width=FIGURE_WIDTH)
    function_word_chips = html.render_chips(analysis.function_words["text"], palette.FUNCTION_WORD)
    details = html.render_labeled_rows(
        [
            ("Function words", function_word_chips),
            ("Scheme", html.render_title(tree.scheme, is_scheme=True)),
        ]
    )
    view.render_interactive(html.render_stack(legends.render_figure(drawing), details), "tree")
    st.caption("So few sentences cannot tell a frequent noun from an article. A real corpus can.")


def render_boundary_curves() -> None:
    st.markdown(
        "The second method counts only pairs of neighbouring words, scores each gap, and cuts in"
        " the dips. Click a gap."
    )
    boundary_curves.render_curves(
        render_sentence_selector(),
        {measure: ps.lexical_units(analysis.corpus, measure) for measure in ("dice", "gravity")},
    )


def advance_step() -> None:
    step_param.set(step_param.get() + 1)
    lists.reset_list_state()


STEP_RENDERERS = {
    "Candidates": render_candidates,
    "Four counts": render_counts,
    "The best cut": render_decompositions,
    "Iterating": render_iterations,
    "A tree": render_tree,
    "Dice and Gravity": render_boundary_curves,
}
step_param = url_params.LESSON_STEP.with_range(1, 1, len(STEP_RENDERERS))
step_names = list(STEP_RENDERERS)
control_column.radio(
    "Step",
    range(1, len(STEP_RENDERERS) + 1),
    format_func=lambda step_number: f"Step {step_number}: {step_names[step_number - 1]}",
    label_visibility="collapsed",
    **step_param.bind_widget(on_change=lists.reset_list_state),
)
with control_column, st.container(horizontal=True, vertical_alignment="center"):
    if step_param.get() < len(STEP_RENDERERS):
        st.button(
            "Next step",
            type="primary",
            icon=":material/arrow_forward:",
            on_click=advance_step,
        )
    else:
        navigation.render_link("convergence", "Now on a real corpus", "timeline")
    with st.popover("Glossary", type="tertiary"):
        st.markdown(glossary.format_markdown().removeprefix("# Glossary"))
with step_column:
    st.subheader(step_names[step_param.get() - 1], anchor=False)
    STEP_RENDERERS[step_names[step_param.get() - 1]]()
