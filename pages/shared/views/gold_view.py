"""The evaluation of every method against the user's gold standard."""

from contextlib import suppress

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

import phrasescope as ps
from pages.shared.screen import charts, downloads, view
from pages.shared.state import current, prerequisites, url_params
from pages.shared.views.gold_choice import GoldChoice
from pages.shared.widgets import concordance, controls, decision_controls, inspector, lists
from pages.shared.widgets.switch import render_switch
from phrasescope.display import corpus_charts, glossary, gold_charts, html
from phrasescope.display.gold_charts import get_method_label
from phrasescope.formatting import format_list
from phrasescope.runtime.caching import cache_in_process
from phrasescope.workspace import Gold

_UNIT_PARAM = url_params.EVALUATION_UNIT.with_options(ps.options.SCORING_UNITS)
_CUTOFF_PARAM = url_params.EVALUATION_CUTOFF.with_range(None, 1, ps.options.RANKING_DEPTH)
_MAX_SENTENCES = 12


def render_view(analysis: ps.Analysis, toolbar: DeltaGenerator) -> None:
    """Render the scores and errors of each method, and add the gold file menu to `toolbar`."""
    corpus, decisions = analysis.corpus, current.get_decisions()
    choice = GoldChoice(decisions)
    if (gold := choice.gold or ps.Evaluation.find_builtin_gold(corpus)) is None:
        decision_controls.render_undo(decisions, "gold")
        choice.render_uploader()
        return
    with toolbar:
        choice.render_menu()
        name = gold.file.name if isinstance(gold, Gold) else "The corpus's own tokens"
        view.render_html(html.render_small_text(name), "content")
    try:
        with st.spinner("Reading the gold standard…"):
            evaluation = _get_evaluation(analysis, gold)
        with view.display_errors():
            choice.accept_pending()
    finally:  # Undo must be available even if a carried-over gold file is invalid
        with toolbar:
            decision_controls.render_undo(decisions, "gold")
    if "induced" in evaluation.methods and not prerequisites.run_word_induction(
        current.get_project()
    ):
        return
    with st.spinner("Scoring every method…"):
        _render_scores(evaluation)
    view_labels = {"text": "The text"} if isinstance(evaluation, ps.SegmentationEvaluation) else {}
    view_labels |= {
        error_kind: glossary.get_label(error_kind) for error_kind in ps.options.ERROR_TYPES
    }
    if measures := [
        measure.label for name, measure in ps.MEASURES.items() if name in evaluation.methods
    ]:
        view_labels["levels"] = f"Levels of {format_list(measures)}"
    with st.container(horizontal=True, vertical_alignment="center"):
        active_view = render_switch(
            url_params.ERRORS, view_labels, on_change=lists.reset_list_and_sort
        )
        method_names = [*evaluation.methods, *evaluation.baselines]
        method_param = url_params.METHOD.with_options(method_names)
        if active_view != "levels":
            st.selectbox(
                "Method", method_names, format_func=get_method_label, width=220, filter_mode=None,
                label_visibility="collapsed",
                **method_param.bind_widget(on_change=lists.reset_list_state),
            )  # fmt: skip
    if active_view == "levels":
        levels = {measure: units.level for measure, units in current.get_units(corpus).items()}
        with st.spinner("Trying every level…"):
            charts.render_chart(
                "gold_levels",
                evaluation,
                lambda: corpus_charts.plot_agreement_by_level(evaluation.by_level(), levels),
            )
        downloads.render_table_menu("levels", evaluation.by_level, None)
    elif isinstance(evaluation, ps.SegmentationEvaluation) and active_view == "text":
        _render_marked_sentences(evaluation, corpus, method_param.get())
    else:
        _render_errors(evaluation, method_param.get(), active_view)


def find_gold_segmentation(analysis: ps.Analysis, sentence: str) -> ps.Segmentation | None:
    """Return the gold segmentation of `sentence`, or None if no gold standard covers it."""
    with suppress(ps.PhrasescopeError):  # `render_view` reports the error
        gold = current.get_decisions().gold or ps.Evaluation.find_builtin_gold(analysis.corpus)
        if gold and isinstance(
            evaluation := _get_evaluation(analysis, gold), ps.SegmentationEvaluation
        ):
            return evaluation.get_gold_segmentation(sentence)
    return None


def _render_scores(evaluation: ps.Evaluation) -> None:
    table = evaluation.table
    left, right = st.columns([3, 2], gap="medium")
    with left:
        display_table = table[["precision", "recall", "f1"]].assign(
            interval=[
                f"{low:.3f}–{high:.3f}"
                for low, high in zip(table["f1_low"], table["f1_high"], strict=True)
            ],
            misses=table["wanted"] - table["right"],
            false_hits=table["found"] - table["right"],
        )
        if getattr(evaluation, "unit", "") == "boundaries":  # the error lists count words
            display_table = display_table.drop(columns=list(ps.options.ERROR_TYPES))
        display_table.insert(0, "text", table["method"].map(get_method_label))

        def select_method(pick: view.PickEvent) -> None:
            url_params.METHOD.set(table["method"][pick["row"]])
            if pick.get("column") in ps.options.ERROR_TYPES:
                url_params.ERRORS.set(pick["column"])
            lists.reset_list_state()

        labels = {"text": "Method", "interval": "95% interval"}
        view.render_interactive(
            html.render_table(display_table, labels, bar_column="f1", clickable=True),
            "scores",
            select_method,
        )
    with right:
        if isinstance(evaluation, ps.RankingEvaluation):
            charts.render_chart(
                "by_rank",
                evaluation,
                lambda: gold_charts.plot_precision_by_rank(evaluation.by_rank()),
            )
        else:
            charts.render_chart("f1", evaluation, lambda: gold_charts.plot_f1_by_method(table))
    with st.container(horizontal=True, vertical_alignment="center"):
        if isinstance(evaluation, ps.RankingEvaluation):
            st.number_input(
                "Top",
                1,
                ps.options.RANKING_DEPTH,
                step=10,
                width=130,
                label_visibility="collapsed",
                **_CUTOFF_PARAM.bind_widget(evaluation.top),
            )
        else:
            render_switch(
                url_params.EVALUATION_UNIT,
                {unit: unit.capitalize() for unit in ps.options.SCORING_UNITS},
                "Count",
            )
        st.caption(evaluation.about)
        downloads.render_table_menu("evaluation", lambda: table, len(table))


def _render_marked_sentences(
    evaluation: ps.SegmentationEvaluation, corpus: ps.Corpus, method: str
) -> None:
    left, right = st.columns([4, 1], gap="medium")
    with right:
        start_index = evaluation.covered_sentences.searchsorted(
            controls.render_sentence_stepper(corpus, int(evaluation.covered_sentences[0]))
        )
    with left:
        sentence_indices = evaluation.covered_sentences[
            min(start_index, len(evaluation.covered_sentences) - 1) :
        ][:_MAX_SENTENCES]
        legend = html.render_legend(
            {"a cut that the gold lacks": "cut-false", "a cut that was missed": "cut-missed"}
        )
        view.render_interactive(
            html.render_stack(
                legend,
                html.render_segmented_sentences(
                    evaluation.classify_cuts(method, index) for index in sentence_indices
                ),
            ),
            "restored",
        )


def _render_errors(evaluation: ps.Evaluation, method: str, error_kind: str) -> None:
    inventory = evaluation.errors(method, error_kind)
    if not len(inventory):
        view.render_notice(f"This method has no {glossary.get_label(error_kind).lower()}.")
        return
    left, right = st.columns([4, 7], gap="medium")
    with left:
        columns = {
            "text": glossary.get_label(error_kind),
            "count": "Frequency" if inventory.counts_frequency else "Times",
        }
        text = lists.render_inventory_table(
            error_kind, inventory, inventory.matching(), columns, "row", height=300, subject=method
        )
    with right:
        if text is None or (row := inventory.find(text)) is None:
            return
        spans = inspector.get_row_spans(inventory, row)
        if isinstance(evaluation, ps.SegmentationEvaluation):
            segmentations = [
                segmentation
                for segmentation, _ in evaluation.count_alternative_splits(
                    method, error_kind, spans
                ).most_common(5)
            ]
            label = "The method has" if error_kind == "misses" else "The gold has"
            view.render_html(html.render_labeled_rows([(label, html.render_chips(segmentations))]))
        concordance.render_concordance(spans, text, height=260)


def _get_evaluation(analysis: ps.Analysis, gold: Gold | ps.Corpus) -> ps.Evaluation:
    registry = tuple(ps.list_segmenters().values())
    return _compute_evaluation(
        analysis,
        gold,
        _UNIT_PARAM.get(),
        _CUTOFF_PARAM.get(),
        registry,
        *current.get_units(analysis.corpus).values(),
    )


@cache_in_process(4)
def _compute_evaluation(
    analysis: ps.Analysis,
    gold: Gold | ps.Corpus,
    unit: str,
    cutoff: int | None,
    registry: tuple[ps.Segmenter, ...],
    *units: ps.LexicalUnits,
) -> ps.Evaluation:
    """Evaluate `analysis` against `gold`. `registry` is in the cache key to detect new
    segmenters.
    """
    source, kind = (gold.file, gold.kind) if isinstance(gold, Gold) else (gold, "auto")
    return ps.evaluation(
        analysis,
        source,
        kind,
        unit,
        cutoff,
        {measure_units.measure: measure_units for measure_units in units},
    )
