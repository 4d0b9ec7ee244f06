"""The trends view: rising and falling strings, and a chart of query frequencies over time."""

from contextlib import suppress
from functools import partial

import streamlit as st

import phrasescope as ps
from pages.shared.screen import charts, downloads, view
from pages.shared.state import current, url_params
from pages.shared.views import keyness_view
from pages.shared.widgets import concordance, inspector, lists, query_box
from pages.shared.widgets.switch import render_switch
from phrasescope.display import corpus_charts, html, palette
from phrasescope.export.report import report
from phrasescope.formatting import format_count
from phrasescope.runtime.caching import cache_in_process

_COLUMNS = {"text": "String", "count": "Frequency", "change": "", "slope": "", "q": ""}
_SIGNIFICANT_ROWS_NOTE = (
    " Listed: those with q up to 0.05, the steepest and steadiest first. The test takes periods as"
    " independent, so one speaker or topic over several can look like a trend."
)


def select_timeline(corpus: ps.Corpus) -> ps.Timeline | None:
    """Render the column and step selectors, and return the timeline, or None if `corpus` has no
    time column. Call in a `view.create_row()`.
    """
    if not (columns := ps.Timeline.find_columns(corpus)):
        return None
    column_param = url_params.BY_COLUMN.with_options(columns)
    st.selectbox(
        "Over", columns, width=150, **column_param.bind_widget(on_change=lists.reset_list_state)
    )
    timelines = _get_timelines(corpus, column_param.get())
    step_param = url_params.TREND_STEP.with_options(list(timelines))
    is_temporal = timelines[step_param.default].has_dates or "year" in column_param.get().lower()
    step_labels = {} if is_temporal else {"year": "each value", "decade": "tens"}
    st.selectbox(
        "Chart by",
        list(timelines),
        width=130,
        format_func=lambda name: step_labels.get(name, name),
        filter_mode=None,
        **step_param.bind_widget(),
    )
    return timelines[step_param.get()]


def render_view(source: ps.DataSource, chart_timeline: ps.Timeline) -> None:
    """Render the table of trends, and the chart over `chart_timeline`.

    The trend test always uses the default step, because a few decades are too small a sample.
    """
    test_timeline = next(iter(_get_timelines(chart_timeline.corpus, chart_timeline.by).values()))
    left, right = st.columns([5, 6], gap="medium")
    with left:
        with st.container(horizontal=True, vertical_alignment="center"):
            table_name = keyness_view.select_table(source)
            direction_labels = {"rising": "Rising", "falling": "Falling"}
            direction = render_switch(
                url_params.SEGMENTATION_OR_DIRECTION,
                direction_labels,
                "Way",
                on_change=lists.reset_list_state,
            )
            is_best_only = keyness_view.render_best_only_toggle(table_name)
        with st.spinner("Testing every string…"):
            trends = _get_trends(source, test_timeline, table_name)
        candidate_mask, text = trends.best | (not is_best_only), None
        if not (has_significant := (trends.moving(direction) & candidate_mask).any()):
            view.render_notice(
                f"No {direction} trend is significant (q ≤ 0.05) over these"
                f" {len(test_timeline.periods):,}"
                " periods, so any row here may be chance."
            )
        if (mask := trends.moving(direction, has_significant) & candidate_mask).any():
            text = lists.render_inventory_table(
                "trends", trends, mask, _COLUMNS, "trend", height=340, subject=direction
            )
        undated_note = (
            f" Left out for want of a date: {format_count(test_timeline.undated, 'document')}."
        )
        st.caption(
            f"Tested: {len(trends):,} strings that occur {trends.min_count} times or more, and in a"
            f" seventh of the {len(test_timeline.periods):,} periods."
            + (_SIGNIFICANT_ROWS_NOTE if has_significant else "")
            + undated_note * bool(test_timeline.undated)
        )
    with right:
        queries = _select_queries(chart_timeline.corpus, table_name, text)
    if isinstance(analysis := source, ps.Analysis):
        shortlist, units = (
            current.get_decisions().shortlist,
            current.get_units(test_timeline.corpus),
        )
        with left:
            downloads.render_button(
                "Report with these trends",
                downloads.build_file_name("html", "report", "trends"),
                lambda: report(
                    analysis,
                    shortlist,
                    units=units,
                    trends=trends,
                    plotted=queries.values(),
                    timeline=chart_timeline,
                ),
                icon=":material/description:",
            )
    if queries:
        with right:
            _render_chart_and_concordance(chart_timeline, text, queries)


def _select_queries(corpus: ps.Corpus, table_name: str, text: str | None) -> dict[str, ps.Query]:
    """Return the queries to plot, by name: the selected row's `text`, then each valid search."""
    patterns = list(url_params.FOLLOWED_PATTERNS.get())[: len(palette.SERIES) - 1]
    st.multiselect(
        "Searches to set beside it", patterns, accept_new_options=True, select_all=False,
        max_selections=len(palette.SERIES) - 1, label_visibility="collapsed",
        placeholder="Add a search to the chart, such as war or {job}",
        **url_params.FOLLOWED_PATTERNS.bind_widget(patterns),
    )  # fmt: skip
    if patterns:
        with view.create_row():
            lists.render_folding_options()
    spec = ps.list_tables()[table_name].comparison
    assert spec is not None  # `select_table` offers only comparable lists
    queries = {} if text is None else {text: spec.counter.make_query(text)}
    for pattern in patterns:
        with view.display_errors():
            query = query_box.build_query(pattern)
            inspector.get_hits(corpus, query)
            queries.setdefault(pattern, query)
    return queries


def _render_chart_and_concordance(
    timeline: ps.Timeline, text: str | None, queries: dict[str, ps.Query]
) -> None:
    def select_point(pick: view.PickEvent) -> None:
        url_params.TREND_POINT.set((str(text), pick["text"], pick["key"]))

    compute_rates = partial(timeline.rates, queries.values())
    charts.render_chart(
        "courses",
        timeline,
        lambda: corpus_charts.plot_rates_over_time(compute_rates(), timeline.by),
        *queries.values(),
        on_pick=select_point,
        subject=", ".join(queries),
    )
    queries_by_name = {name.strip(): query for name, query in queries.items()}
    query, period = next(iter(queries.values())), None
    match url_params.TREND_POINT.get():
        case (row_text, name, selected_period) if (
            row_text == str(text).strip() and name in queries_by_name
        ):
            if selected_period in set(timeline.periods["period"]):
                query, period = queries_by_name[name], selected_period
    with st.container(horizontal=True, vertical_alignment="center"):
        view.render_html(
            html.render_labeled_rows(
                [(period or "Click a point for one period", html.render_title(query.pattern))]
            )
        )
        downloads.render_table_menu(
            "rates", compute_rates, None, "Save the rates", ", ".join(queries)
        )
    concordance.render_concordance(
        _get_period_spans(timeline, query, period), query.pattern, query=query, height=200
    )


@cache_in_process(4)
def _get_timelines(corpus: ps.Corpus, column: str) -> dict[str, ps.Timeline]:
    """Return a timeline for each step that gives enough periods, with the default step first."""
    timelines: dict[str, ps.Timeline] = {}
    for step in ps.options.PERIOD_STEPS:
        with suppress(ps.SettingError):
            timeline = ps.Timeline(corpus, column, step)
            timelines.setdefault(timeline.step, timeline)
    return timelines


@cache_in_process(4)
def _get_trends(source: ps.DataSource, timeline: ps.Timeline, table_name: str) -> ps.Trends:
    return ps.Trends(source, timeline, table_name)


_get_period_spans = cache_in_process(8)(ps.Timeline.spans)
