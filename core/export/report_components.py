"""HTML components shared by the sections of a report."""

import pandas as pd
from markupsafe import Markup

from phrasescope.display import glossary, html, palette
from phrasescope.display.markup import render_macro
from phrasescope.display.mining_charts import Chart
from phrasescope.export.pictures import render_svg

MAX_TABLE_ROWS = 20


def render_section(title: str, term: str, *parts: Markup) -> Markup:
    """Render a section of `parts`, introduced by the glossary definition of `term`, if any."""
    return render_macro(
        "report", "render_section", title, glossary.get_definition(term) if term else "", parts
    )


def render_columns(*parts: Markup) -> Markup:
    return html.render_block("columns", *parts)


def render_chart_block(chart: Chart) -> Markup:
    return html.render_block("chart", Markup(render_svg(chart)))  # Vega has escaped its labels


def render_top_rows(
    table: pd.DataFrame, *columns: str, text_header: str = "String", colour: str = palette.PHRASES
) -> Markup:
    """Render the first `MAX_TABLE_ROWS` rows of `table`, with bars for the first of `columns`."""
    return html.render_table(
        table.head(MAX_TABLE_ROWS)[["text", *columns]],
        {"text": text_header},
        bar_column=columns[0],
        colour=colour,
        is_scheme=text_header.startswith("Scheme"),
    )
