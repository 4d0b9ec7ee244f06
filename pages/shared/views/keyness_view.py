"""The keyness view: the strings that distinguish two sides of a comparison."""

import streamlit as st

import phrasescope as ps
from pages.shared.screen import charts, downloads, view
from pages.shared.state import current, url_params
from pages.shared.widgets import concordance, lists
from phrasescope.display import corpus_charts, glossary, html
from phrasescope.display.summaries import get_short_label
from phrasescope.export.report import report
from phrasescope.formatting import format_count
from phrasescope.runtime.caching import cache_in_process

_NUMERIC_COLUMNS = (
    "keyness", "log_likelihood", "log_ratio", "occurrences_a", "occurrences_b",
    "per_million_a", "per_million_b", "range_a", "range_b",
)  # fmt: skip


def select_table(source: ps.DataSource) -> str:
    """Render the table selector, and return the table's name. Call in a `view.create_row()`."""
    table_names = ps.Comparison.list_tables(source)
    table_param = url_params.TABLE.with_options(table_names)
    st.selectbox(
        "List",
        table_names,
        format_func=get_short_label,
        width=160,
        filter_mode=None,
        label_visibility="collapsed",
        **table_param.bind_widget(on_change=lists.reset_list_and_sort),
    )
    return table_param.get()


def render_best_only_toggle(table_name: str) -> bool:
    spec = ps.list_tables()[table_name].comparison
    help_text = spec.best_description if spec else ""
    return bool(help_text) and st.toggle(
        "Best only",
        help=help_text,
        **url_params.BEST_ONLY.bind_widget(on_change=lists.reset_list_state),
    )


def render_view(side_a: ps.Side, side_b: ps.Side) -> None:
    with view.create_row():
        table_name = select_table(side_a.analysis)
        search = lists.render_search_box(default_position="words")
        spec = ps.list_tables()[table_name].comparison
        assert spec is not None  # `select_table` offers only comparable lists
        is_best_only, multiword_param = (
            render_best_only_toggle(table_name),
            url_params.MULTIWORD_ONLY.with_default(spec.min_words > 1),
        )
        if allows_single_words := not spec.is_case_folded:
            st.toggle(
                "Several words", **multiword_param.bind_widget(on_change=lists.reset_list_state)
            )
    with st.spinner("Counting every string on both sides…"):
        comparison = _get_comparison(side_a, side_b, table_name)
    filter_arguments = (
        search,
        1 + (allows_single_words and multiword_param.get()),
        is_best_only and not search.text,
    )
    subject = f"{get_short_label(table_name)}: {side_a.name} against {side_b.name}"
    if len(top_rows := comparison.typical(7, *filter_arguments)):
        charts.render_chart(
            "typical",
            comparison,
            lambda: corpus_charts.plot_keyness(top_rows, (side_a.name, side_b.name)),
            filter_arguments,
            on_pick=_select_bar,
            subject=f"{subject}, matching {search}" if search.text else subject,
        )

    word_counts = {
        f"words in {letter}: {side.name}, {format_count(side.document_count, 'document')}": (
            side.words
        )
        for letter, side in zip("AB", (side_a, side_b), strict=True)
    }
    view.render_interactive(html.render_statistics(word_counts), "sizes")
    text = lists.render_inventory_table(
        "comparison",
        comparison,
        comparison.shown(*filter_arguments),
        {"text": "String", **dict.fromkeys(_NUMERIC_COLUMNS, "")},
        "string",
        height=260,
        subject=subject,
    )
    st.caption(
        " ".join(
            f"**{glossary.get_label(column)}:** {glossary.get_definition(column)}"
            for column in _NUMERIC_COLUMNS[:3]
        )
    )
    if text is not None:
        _render_side_concordances(comparison, text)
    view.render_interactive("\N{NO-BREAK SPACE}", "both")  # scroll target of `_select_bar`

    if isinstance(analysis := side_a.analysis, ps.Analysis):
        shortlist, units = current.get_decisions().shortlist, current.get_units(side_a.corpus)
        downloads.render_button(
            "Report with this comparison",
            downloads.build_file_name("html", "report", subject),
            lambda: report(analysis, shortlist, comparison, units, *filter_arguments),
            icon=":material/description:",
        )


def _render_side_concordances(comparison: ps.Comparison, text: str) -> None:
    row = comparison.find(text)
    if row is not None and (excluded_source := comparison.columns["left_out"].iloc[row]):
        view.render_html(
            html.render_small_text(
                f"The keyness of “{text.strip()}” leaves out its heaviest source,"
                f" {excluded_source}."
            )
        )
    panels = zip(st.columns(2, gap="medium"), "ab", _get_side_spans(comparison, text), strict=True)
    for column, letter, spans in panels:
        with column:
            view.render_html(
                html.render_labeled_rows([(f"In {letter.upper()}", html.render_title(text))])
            )
            is_current_corpus = spans.corpus is comparison.corpus
            concordance.render_concordance(
                spans, text, f"lines_{letter}", height=260, is_current_corpus=is_current_corpus
            )


def _select_bar(pick: view.PickEvent) -> None:
    lists.select_row(pick)
    view.scroll_into_view("both")


@cache_in_process(2)
def _get_comparison(side_a: ps.Side, side_b: ps.Side, table_name: str) -> ps.Comparison:
    return ps.Comparison(side_a, side_b, table_name)


_get_side_spans = cache_in_process(4)(ps.Comparison.both_spans)
