"""The Function words page: their ranking, the thresholds, and why a string is or is not one."""

from functools import partial
from typing import Any

import streamlit as st

from pages.shared.screen import actions, charts, view
from pages.shared.state import current, prerequisites, url_params
from pages.shared.widgets import controls, decision_controls, inspector, lists
from phrasescope.display import arithmetic, glossary, html, mining_charts, palette
from phrasescope.formatting import format_count

MAX_COUNT = 10**9

view.render_heading(
    "Function words",
    "They begin and end phrases: frequent strings in the green region qualify. Click a bar or a "
    "point to see why, or type any word in the box below them. There you can strike it, or add it.",
)
analysis, decisions = prerequisites.require_analysis(), current.get_decisions()
selection, words = analysis.selection, analysis.findings.function_words
with st.spinner("Ranking the function words…"):
    inventory = words.get_inventory()
measure = "overlaps" if selection.kind == "overlap" else "strength"


def show_explanation(pick: view.PickEvent) -> None:
    lists.select_row(pick)
    url_params.TAB.set("why")


def bind_threshold(name: str, value: float) -> dict[str, Any]:
    on_change = partial(decisions.set_threshold, name)
    return decision_controls.bind_widget(decisions, name, value, on_change)


def render_thresholds() -> None:
    min_count = min(selection.count_needed(analysis.mining.sentence_count), MAX_COUNT)
    st.slider(
        "Begins or ends its phrase", 0.0, 1.0, step=0.01,
        help="p_prefix + p_suffix must be above this. Every page follows, with no new mining.",
        **bind_threshold("min_sum", float(selection.min_sum)),
    )  # fmt: skip
    st.slider(
        "May be one-sided", 1.0, 10.0, step=0.1,
        help="The larger of p_prefix and p_suffix, divided by the smaller, must be below this.",
        **bind_threshold("max_ratio", min(float(selection.max_ratio), 10.0)),
    )  # fmt: skip
    position_label = "shared by two phrases" if measure == "overlaps" else "at each end of a phrase"
    st.number_input(
        f"Times {position_label}, at least", 1, MAX_COUNT, **bind_threshold("min_count", min_count)
    )
    help_text = "These three only. Struck and added words stay."
    actions.render_button(
        "Reset", decisions.project.key, decisions.reset_thresholds, help=help_text
    )


def render_word_choices() -> None:
    def withdraw_word(word_list: str, pick: view.PickEvent) -> None:
        decisions.withdraw_words(**{word_list: [pick["name"]]})

    stored_selection = decisions.selection
    for word_list, edited_words in (
        ("struck", stored_selection.struck),
        ("added", stored_selection.added),
    ):
        if edited_words:
            label = word_list.capitalize()
            markup = html.render_labeled_rows([(label, html.render_removable_chips(edited_words))])
            view.render_interactive(
                markup, label, partial(actions.run_guarded, withdraw_word, word_list)
            )


def render_edit_button(text: str) -> None:
    """Render the one button that applies to `text`: restore, withdraw, strike or add it."""
    word = text.strip()
    if struck_words := words.find_struck_words(text):
        label, edit = "Restore it", partial(decisions.withdraw_words, struck=struck_words)
    elif word in selection.added:
        label, edit = "Take it out again", partial(decisions.withdraw_words, added=[word])
    elif words.is_function_word(text):
        label, edit = "Strike this word", partial(decisions.strike_word, word)
    else:
        label, edit = "Add this word", partial(decisions.add_word, word)

    def apply_edit() -> None:
        edit()
        url_params.SELECTED_TEXT.set(text)

    help_text = (
        "Trees, kernels and schemes follow. Striking takes out every function word that holds it."
    )
    actions.render_button(label, word, apply_edit, help=help_text, icon=":material/edit:")


with st.container(horizontal=True, vertical_alignment="center"):
    kind_labels = {"boundary": "By strength", "overlap": "By overlaps, as in the paper"}
    st.segmented_control(
        "Selection",
        list(kind_labels),
        required=True,
        format_func=kind_labels.__getitem__,
        label_visibility="collapsed",
        **decision_controls.bind_widget(
            decisions, "kind", selection.kind, decisions.set_selection_kind
        ),
    )
    threshold_summary = "your own" if decisions.has_own_thresholds else ""
    is_panel_open = controls.render_panel_button("Thresholds", "tune", threshold_summary)
    uses_unspaced_strength = measure == "strength" and not analysis.corpus.is_spaced
    measure_description = (
        "Without spaces, it is the smaller of pref and suff."
        if uses_unspaced_strength
        else glossary.get_definition(measure)
    )
    st.caption(f"**{glossary.get_label(measure)}:** {measure_description}", width=560)
if is_panel_open:
    with view.create_row(gap="medium", border=True):
        render_thresholds()
with st.container(horizontal=True, vertical_alignment="center"):
    render_word_choices()
    decision_controls.render_undo(decisions, "selection")
controls.render_caveats(analysis)
if not len(analysis.mining.pieces):
    st.stop()

left, right = st.columns([5, 6], gap="medium")
with left:
    top_rows = inventory.query(limit=16).frame
    top_rows = top_rows[top_rows["text"].str.strip() != ""].head(
        14
    )  # a lone space would dominate the axis
    if top_rows.empty:
        view.render_notice("There are no function words to rank, beyond a bare space.")
    else:
        build_ranking_chart = partial(
            mining_charts.plot_ranking, top_rows, measure, "Function words", palette.FUNCTION_WORD
        )
        charts.render_chart("ranking", analysis, build_ranking_chart, on_pick=show_explanation)
with right:
    charts.render_chart(
        "acceptance",
        analysis,
        lambda: mining_charts.plot_acceptance_region(
            inventory.query(limit=2000).frame, words.find_near_misses(), selection
        ),
        on_pick=show_explanation,
    )


def render_explanation(text: str) -> None:
    tests = words.evaluate_criteria(text)
    if tests.empty:
        occurrence_label = format_count(analysis.counts(text)["occurrences"], "time")
        view.render_notice(
            f"Not a function word, because it is no candidate. It occurs {occurrence_label}, and a"
            " candidate "
            "must occur at least twice, with different symbols before it and after it."
        )
        return
    rejection_reason = " and ".join(words.why_not(text))
    acceptance_reason = "it passes every test" if tests["passes"].all() else "you added it"
    with st.container(horizontal=True, vertical_alignment="center"):
        view.render_notice(
            f"Not a function word: {rejection_reason}."
            if rejection_reason
            else f"A function word: {acceptance_reason}."
        )
        if text.strip():
            render_edit_button(text)
    scores = words.get_scores(text).to_frame().iloc[0]
    calculation = arithmetic.render_function_word_formulas(
        scores, None if rejection_reason else words.get_strength_factors(text)
    )
    view.render_interactive(
        html.render_stack(arithmetic.render_threshold_tests(tests), calculation), "arithmetic"
    )
    if len(history := analysis.history(text)):
        build_chart = partial(mining_charts.plot_word_history, history)
        charts.render_chart("history", analysis, build_chart, text, subject=text)


with view.create_row():
    search = lists.render_search_box(
        "Type any word, to see why it is one or not", on_change=partial(url_params.TAB.set, "why")
    )
left, right = st.columns([5, 6], gap="medium")
with left:
    table_selection = lists.render_inventory_table(
        "function_words",
        inventory,
        inventory.matching(search),
        {"text": "Function word", measure: "", "overlaps": ""},
        "function word",
        color=palette.FUNCTION_WORD,
        default_pattern=r"\w",
    )
with right:
    selected_text = url_params.SELECTED_TEXT.get()
    if selected_text is None:
        is_word = search.text and not set(search.text) & set("*?{|")
        selected_text = words.resolve_typed_word(search.text) if is_word else table_selection
    if selected_text is not None:
        inspector.render_string(
            analysis,
            selected_text,
            why=("Why, and its history", partial(render_explanation, selected_text)),
        )
