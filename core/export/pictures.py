"""Render charts and drawings as SVG and PNG files, locally and without network access."""

from collections.abc import Callable
from dataclasses import replace

import vl_convert

from phrasescope.analysis import Analysis
from phrasescope.display import mining_charts as charts
from phrasescope.display.drawing import legends
from phrasescope.display.drawing.svg import Drawing
from phrasescope.display.mining_charts import Chart
from phrasescope.errors import SettingError, require_choice
from phrasescope.runtime.memory import get_address_space_limit

FORMATS = ("svg", "png")
CHART_WIDTH = 560


def _build_acceptance_chart(analysis: Analysis) -> Chart:
    near_misses = analysis.findings.function_words.find_near_misses()
    return charts.plot_acceptance_region(analysis.function_words, near_misses, analysis.selection)


def _build_phrase_length_chart(analysis: Analysis) -> Chart:
    phrases = analysis.findings.phrases
    return charts.plot_phrases_by_length(
        phrases.source.count_by_length(), phrases.source.length_unit
    )


CHART_BUILDERS: dict[str, Callable[[Analysis], Chart]] = {
    "convergence": lambda analysis: charts.convergence(
        analysis.convergence, len(analysis.convergence)
    ),
    "function_words": _build_acceptance_chart,
    "phrases": _build_phrase_length_chart,
    "schemes": lambda analysis: charts.plot_ranking(
        analysis.findings.schemes.query(limit=15).frame, "count", "Schemes"
    ),
    "islands": lambda analysis: charts.plot_new_text_share(
        analysis.findings.islands.source.compute_share_by_part()
    ),
}
"""The function that builds each table's chart, by table name."""


def render_svg(figure: Chart | Drawing) -> str:
    if isinstance(figure, Drawing):
        return str(legends.add_heading_and_legend(figure).svg)
    if (
        get_address_space_limit()
    ):  # the renderer aborts unless it can reserve gigabytes of address space
        raise SettingError(
            "Charts cannot be rendered to a file under `ulimit -v`. Remove that limit."
        )
    return vl_convert.vegalite_to_svg(figure.properties(width=CHART_WIDTH).to_dict())


def add_title(figure: Chart | Drawing, *subtitles: str) -> Chart | Drawing:
    """Return a copy of `figure` with its description as a title, followed by `subtitles` such as
    the corpus name.
    """
    if isinstance(figure, Drawing):
        return replace(figure, heading=(*(figure.heading or [figure.description]), *subtitles))
    title = {
        "text": figure.description,
        "subtitle": list(subtitles),
        "anchor": "start",
        "offset": 10,
    }
    return figure.properties(title=title)


def render_image_bytes(figure: Chart | Drawing, format: str = "svg") -> bytes:
    require_choice("The format", format, FORMATS)
    if format == "svg":
        return render_svg(figure).encode()
    white_background = '><rect x="-2" y="-2" width="101%" height="101%" fill="#fff"/>'
    return vl_convert.svg_to_png(render_svg(figure).replace(">", white_background, 1), scale=2.5)
