"""The sections of a report that count whole words: expressions, searches, groups and trends."""

from collections.abc import Iterator, Sequence
from itertools import batched

import pandas as pd
from markupsafe import Markup

from phrasescope.analysis import Analysis
from phrasescope.compare.comparison import Comparison
from phrasescope.compare.timeline import Timeline
from phrasescope.compare.trend_table import Trends
from phrasescope.corpus.lemmas import describe_lemmas
from phrasescope.corpus.model import Corpus
from phrasescope.display import corpus_charts, html, palette
from phrasescope.display.collocate_graph import draw_collocates
from phrasescope.display.drawing import legends
from phrasescope.export.methods_paragraph import describe_side
from phrasescope.export.report_components import (
    MAX_TABLE_ROWS,
    render_chart_block,
    render_columns,
    render_section,
    render_top_rows,
)
from phrasescope.formatting import format_count
from phrasescope.lexical.bundles import build_bundle_inventory
from phrasescope.lexical.frames import build_frame_inventory
from phrasescope.options import DEFAULT_WINDOW_SIZE
from phrasescope.profiles import Profile
from phrasescope.query.list_search import Search
from phrasescope.query.search import Query
from phrasescope.table_spec import get_spec, get_specs
from phrasescope.units.lexical_units import UnitsByMeasure


def render_expressions_section(analysis: Analysis) -> Markup:
    tables = [
        html.render_table(
            inventory.query(limit=MAX_TABLE_ROWS).frame[
                ["text", "count", "per_million", "range", "dp"]
            ],
            {"text": heading, "count": "Frequency"},
            bar_column="count",
        )
        for name, heading in (("expressions", "Expression"), ("names", "Name or address"))
        if len(inventory := analysis.inventory(name))
    ]
    return render_section("Expressions", "score", render_columns(*tables)) if tables else Markup()


def render_bundles_section(corpus: Corpus) -> Markup:
    bundles, frames = (
        build_inventory(corpus, 4).query(limit=MAX_TABLE_ROWS).frame
        for build_inventory in (build_bundle_inventory, build_frame_inventory)
    )
    if not len(frames):
        return Markup()
    tables = (
        render_top_rows(bundles, "count", "per_million", "range", text_header="Bundle"),
        render_top_rows(frames, "count", "fillers", "entropy", text_header="Frame"),
    )
    return render_section("Bundles and frames of four words", "frame", render_columns(*tables))


def render_list_sections(analysis: Analysis, units: UnitsByMeasure | None) -> Iterator[Markup]:
    """Yield the top rows of each list that sets `has_report_section`."""
    for spec in get_specs().values():
        if spec.is_list and spec.has_report_section and spec.is_available(analysis):
            rows = spec.build_inventory(analysis, units=units).query(limit=MAX_TABLE_ROWS).frame
            yield render_section(spec.label, "", html.render_table(rows, {"text": "String"}))


def _render_text_counts(rows: pd.DataFrame, label: str) -> Markup:
    """Render `text` with `count`, which a registered list may lack."""
    if "count" in rows:
        return render_top_rows(rows, "count", text_header=label)
    return html.render_table(rows[["text"]], {"text": label})


def render_profile_section(profile: Profile, timeline: Timeline | None) -> Markup:
    hits, query = profile.hits, profile.hits.query
    statistics = {"frequency": len(hits), "per million": hits.per_million, "range": hits.range}
    parts = [
        html.render_statistics(statistics),
        html.render_small_text(", ".join(query.describe_options(hits.corpus))),
    ]
    if "{" in query.pattern:
        parts.append(html.render_small_text(describe_lemmas(hits.corpus)))
    if len(hits):
        form_table = render_top_rows(
            profile.forms().query(limit=MAX_TABLE_ROWS).frame, "count", "range", text_header="Form"
        )
        parts += [
            html.render_concordance(hits.sample(MAX_TABLE_ROWS).lines("right")),
            render_columns(form_table),
        ]
    if len(collocates := profile.collocates().query(limit=5 * MAX_TABLE_ROWS).frame):
        table = render_top_rows(
            collocates,
            "log_dice",
            "count",
            "mi",
            text_header=f"Collocate within {DEFAULT_WINDOW_SIZE} words",
        )
        parts.append(
            render_columns(table, legends.render_figure(draw_collocates(query.pattern, collocates)))
        )
    containing_lists = {name: profile.holders(name) for name in profile.holder_names}
    tables = (
        _render_text_counts(inventory.query(limit=MAX_TABLE_ROWS // 2).frame, get_spec(name).label)
        for name, inventory in containing_lists.items()
        if len(inventory)
    )
    parts.append(render_columns(*tables))
    if len(hits) and timeline:
        parts.append(
            render_chart_block(
                corpus_charts.plot_rates_over_time(timeline.rates([query]), timeline.by)
            )
        )
    return render_section(f"Search: {query.pattern}", "", *parts)


def render_trends_section(
    trends: Trends, plotted_queries: Sequence[Query], chart_timeline: Timeline
) -> Markup:
    """Render the `plotted_queries`, then the top rows of `trends`. Charts use `chart_timeline`."""
    timeline = trends.timeline
    rows_by_direction = {
        direction.capitalize(): trends.listing(
            trends.moving(direction) & trends.best, limit=MAX_TABLE_ROWS
        ).frame
        for direction in ("rising", "falling")
    }
    method_note = (
        f"{len(trends):,} {get_spec(trends.table).label.lower()} that occur {trends.min_count}"
        f" times or more, and in a seventh of the {len(timeline.periods):,} periods of"
        f" {timeline.by}, were tested by the two-sided Mann-Kendall test (Mann 1945), at a false"
        " discovery rate of 5% (Benjamini-Hochberg). Slopes are by least squares, with each period"
        " weighted by its words."
        + " Shown are those among the best-scoring."
        * (not trends.best.all())
    )
    parts = [
        *_render_plotted_searches(plotted_queries, chart_timeline),
        html.render_small_text(method_note),
    ]
    if top_queries := [
        trends.query_for(row) for rows in rows_by_direction.values() for row in rows.index[:2]
    ]:
        tables = (
            render_top_rows(rows, "count", "slope", "change", "q", text_header=direction)
            for direction, rows in rows_by_direction.items()
        )
        chart = corpus_charts.plot_rates_over_time(
            chart_timeline.rates(top_queries), chart_timeline.by
        )
        parts += [render_chart_block(chart), render_columns(*tables)]
    else:
        parts.append(html.render_small_text("None rises or falls significantly."))
    return render_section("Trends", "change", *parts)


def _render_plotted_searches(queries: Sequence[Query], timeline: Timeline) -> Iterator[Markup]:
    """Yield a chart and a table of totals for each batch of `queries`, one query per colour."""
    for batch in batched(queries, len(palette.SERIES), strict=False):
        labels = [_format_query_label(query, timeline.corpus) for query in batch]
        rates = [
            timeline.rates([query]).assign(text=label)
            for query, label in zip(batch, labels, strict=True)
        ]
        totals = pd.DataFrame([table[["count", "words"]].sum() for table in rates])
        totals = totals.assign(text=labels, per_million=totals["count"] / totals["words"] * 1e6)
        yield render_chart_block(
            corpus_charts.plot_rates_over_time(pd.concat(rates, ignore_index=True), timeline.by)
        )
        yield render_columns(
            render_top_rows(totals, "count", "per_million", text_header="Plotted search")
        )


def _format_query_label(query: Query, corpus: Corpus) -> str:
    options = ", ".join(query.describe_options(corpus))
    return f"{query.pattern} ({options})" if options else query.pattern


def render_comparison_section(
    comparison: Comparison, search: Search | str, words: int | None, best: bool
) -> Markup:
    search, words = (
        Search(search) if isinstance(search, str) else search,
        words or comparison.usual_words,
    )
    side_names = comparison.a.name, comparison.b.name
    row_filter = f"the top {MAX_TABLE_ROWS} for each side,"
    row_filter += f" of those with {format_count(words, 'word')} or more"
    row_filter += ", among the best-scoring" * (best and not comparison.best.all())
    summary = {
        "A": describe_side(comparison.a),
        "B": describe_side(comparison.b),
        "List compared": get_spec(comparison.table).label,
        "Rows shown": f"{row_filter} that match {search}" if search.text else row_filter,
    }
    return render_section(
        "Comparison",
        "keyness",
        html.render_labeled_rows(summary.items()),
        render_chart_block(
            corpus_charts.plot_keyness(comparison.typical(10, search, words, best), side_names)
        ),
        html.render_table(
            comparison.typical(MAX_TABLE_ROWS, search, words, best).drop(
                columns=["words", "left_out"]
            ),
            {"text": "String"},
        ),
    )
