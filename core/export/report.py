"""A summary of an analysis as one HTML file, with no scripts and no external resources."""

from collections.abc import Iterable, Iterator

from markupsafe import Markup

from phrasescope.analysis import Analysis
from phrasescope.compare.agreement import Agreement
from phrasescope.compare.comparison import Comparison
from phrasescope.compare.timeline import Timeline
from phrasescope.compare.trend_table import Trends
from phrasescope.display import glossary, html, palette
from phrasescope.display.drawing import legends
from phrasescope.display.markup import render_macro
from phrasescope.display.sentence_figure import draw_decomposition
from phrasescope.display.summaries import get_sizes
from phrasescope.display.tree_figure import draw_tree
from phrasescope.export.methods_paragraph import CITATIONS, format_methods_paragraph
from phrasescope.export.pictures import CHART_BUILDERS
from phrasescope.export.report_components import (
    MAX_TABLE_ROWS,
    render_chart_block,
    render_columns,
    render_section,
    render_top_rows,
)
from phrasescope.export.usage_sections import (
    render_bundles_section,
    render_comparison_section,
    render_expressions_section,
    render_list_sections,
    render_profile_section,
    render_trends_section,
)
from phrasescope.profiles import Profile
from phrasescope.query.list_search import Search
from phrasescope.query.search import Query, to_query
from phrasescope.storage.shortlists import Shortlist
from phrasescope.teaching.examples import select_example_phrase, select_example_sentence
from phrasescope.units.lexical_units import UnitsByMeasure


def report(
    analysis: Analysis,
    shortlist: Shortlist | None = None,
    comparison: Comparison | None = None,
    units: UnitsByMeasure | None = None,
    search: Search | str = "",
    words: int | None = None,
    best: bool = False,
    searches: Iterable[str | Query] = (),
    trends: Trends | None = None,
    plotted: Iterable[str | Query] | None = None,
    timeline: Timeline | None = None,
) -> str:
    """Render an HTML report of an analysis: its main tables and charts, and a methods paragraph.

    Args:
        analysis: The analysis to report on.
        shortlist: A shortlist to include, with its notes and examples.
        comparison: A comparison to include.
        units: Lexical units under "dice" and "gravity", in place of those of the paper's settings.
        search, words, best: Filters for the rows of `comparison`, as in `Comparison.typical`.
        searches: Patterns or queries, each of which gets its profile.
        trends: The trends to include. By default, those of expressions, if the corpus has dates.
        plotted: Patterns or queries to chart together under Trends. By default, if `trends` is
            given, the `searches`.
        timeline: The periods of the charts over time. By default, those of `trends`.

    Returns:
        One HTML page.

    Example:
        >>> from pathlib import Path
        >>> size = Path("report.html").write_text(report(analysis), encoding="utf-8")
    """
    agreement = Agreement(analysis, **units or {})
    queries = _parse_queries(searches)
    if plotted is None:
        plotted = () if trends is None else queries
    plotted_queries = _parse_queries(plotted)
    if trends is None and (timeline or plotted_queries or Timeline.find_columns(analysis.corpus)):
        trends = Trends(analysis, timeline or Timeline(analysis.corpus))
    trend_sections = []
    if trends is not None:
        timeline = timeline or trends.timeline
        trend_sections.append(render_trends_section(trends, plotted_queries, timeline))
    parts = [
        html.render_counts(get_sizes(analysis)),
        *map(html.render_notice, analysis.caveats()),
        *(render_profile_section(Profile(analysis, query, units), timeline) for query in queries),
        render_expressions_section(analysis),
        render_bundles_section(analysis.corpus),
        *render_list_sections(analysis, units),
        *_render_mining_sections(analysis),
        *_render_unit_sections(agreement),
        *(
            [render_comparison_section(comparison, search, words, best)]
            if comparison is not None
            else []
        ),
        *trend_sections,
        _render_shortlist_section(analysis, shortlist or Shortlist()),
        render_section(
            "Methods",
            "",
            render_macro(
                "report",
                "render_methods",
                format_methods_paragraph(agreement, comparison),
                CITATIONS,
            ),
        ),
    ]
    return str(
        render_macro("report", "render_page", analysis.corpus.name, html.build_stylesheet(), parts)
    )


def _parse_queries(patterns: Iterable[str | Query]) -> list[Query]:
    """Return the distinct queries of `patterns`, which may also be a single pattern."""
    patterns = [patterns] if isinstance(patterns, str | Query) else patterns
    return list(dict.fromkeys(map(to_query, patterns)))


def _render_mining_sections(analysis: Analysis) -> Iterator[Markup]:
    charts = {
        name: render_chart_block(build_chart(analysis))
        for name, build_chart in CHART_BUILDERS.items()
        if name != "schemes"
    }
    yield render_section("Convergence", "rho", charts["convergence"])
    function_word_table = render_top_rows(
        analysis.function_words,
        "occurrences",
        "overlaps",
        "p_function",
        colour=palette.FUNCTION_WORD,
    )
    yield render_section(
        "Function words",
        "function_word",
        render_columns(function_word_table, charts["function_words"]),
    )

    sentence = analysis.corpus.sentences[select_example_sentence(analysis.corpus, analysis)]
    kernel_inventory = analysis.findings.phrases.source.kernels
    top_kernels = kernel_inventory.with_frequency(
        kernel_inventory.query(limit=MAX_TABLE_ROWS, words=(1, None)).frame
    )
    kernel_table = render_top_rows(
        top_kernels.rename(columns={"count": "uses"}), "frequency", "uses", text_header="Kernel"
    )
    decomposition_figure = legends.render_figure(draw_decomposition(analysis.decompose(sentence)))
    yield render_section(
        "Phrases", "phrase", decomposition_figure, render_columns(kernel_table, charts["phrases"])
    )

    if len(analysis.findings.function_words):
        tree = analysis.tree(select_example_phrase(analysis))
        drawings = [draw_tree(tree, show_kernels) for show_kernels in (False, True)]
        tree_figures = html.render_figure_row(
            *(drawing.figure(drawing.description) for drawing in drawings)
        )
        scheme_table = render_top_rows(
            analysis.findings.schemes.query(limit=MAX_TABLE_ROWS).frame,
            "count",
            "variety",
            text_header="Scheme",
        )
        lexicon_table = render_top_rows(
            analysis.findings.lexicon.query(limit=MAX_TABLE_ROWS, words=(1, None)).frame,
            "count",
            text_header="Lexicon",
        )
        yield render_section(
            "Structure",
            "scheme",
            tree_figures,
            legends.render_legend(*drawings),
            render_columns(scheme_table, lexicon_table),
        )
    yield render_section("Islands", "island", charts["islands"])


def _render_unit_sections(agreement: Agreement) -> Iterator[Markup]:
    tables = (
        render_top_rows(
            units.inventory().strongest(MAX_TABLE_ROWS),
            "log_dice",
            "count",
            text_header=f"{glossary.get_label(measure)}: units of several words",
            colour=agreement.segmenters[measure].colour,
        )
        for measure, units in agreement.units.items()
    )
    yield render_section("Lexical units", "lexical_unit", render_columns(*tables))
    yield render_section(
        "Agreement between the methods", "kappa", html.render_agreement_matrix(agreement.matrix())
    )


def _render_shortlist_section(analysis: Analysis, shortlist: Shortlist) -> Markup:
    if not (entries := shortlist.entries()):
        return Markup()
    table = shortlist.table(analysis)[["text", "note", "frequency", "per_million", "range", "dp"]]
    if any(
        options := [", ".join(entry.query.describe_options(analysis.corpus)) for entry in entries]
    ):
        table = table.assign(options=options)
    examples = [
        " ".join(f"“{example['sentence']}” ({example['document']})" for example in entry.examples)
        for entry in entries
    ]
    return render_section(
        "Shortlist", "", html.render_table(table.assign(examples=examples), {"text": "Phrase"})
    )
