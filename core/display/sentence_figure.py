"""Draw a sentence above the overlapping phrases of its decomposition."""

from collections.abc import Sequence
from typing import Any

from phrasescope.display import palette
from phrasescope.display.drawing import svg
from phrasescope.display.drawing.typesetting import TextLine
from phrasescope.display.markup import join_markup
from phrasescope.display.text import detect_direction, format_visible
from phrasescope.mining.decomposition_graph import Decomposition

_FONT_SIZE = 17
_LANE_HEIGHT = 29

OVERLAP_STYLE: dict[str, Any] = {"colour": palette.OVERLAP, "opacity": 0.45}


def assign_lanes(spans: Sequence[tuple[float, float]]) -> list[int]:
    """Return a lane (row) index for each of `spans`, which must be sorted by start.

    Spans that overlap or are adjacent get different lanes.
    """
    lane_stops: list[float] = []
    lane_indices = []
    for start, stop in spans:
        lane = next(
            (i for i, lane_stop in enumerate(lane_stops) if lane_stop < start), len(lane_stops)
        )
        lane_stops[lane : lane + 1] = [stop]
        lane_indices.append(lane)
    return lane_indices


def get_piece_style(is_phrase: bool) -> dict[str, Any]:
    if is_phrase:
        return {"colour": palette.PHRASES, "opacity": 0.14, "stroke": palette.PHRASES, "rx": 5}
    return {
        "colour": svg.FOREGROUND_COLOR,
        "opacity": 0.0,
        "stroke": palette.MUTED,
        "stroke_dasharray": "3 2",
        "rx": 5,
    }


def draw_decomposition(decomposition: Decomposition, width: float = 900) -> svg.Drawing:
    text, rtl = decomposition.text, detect_direction(decomposition.text) == "rtl"
    space_width = 0.55 * _FONT_SIZE
    rows = []
    for offsets in TextLine(text, _FONT_SIZE, rtl, space_width).wrap_lines(width):
        line_start = offsets.start
        line = TextLine(text[line_start : offsets.stop], _FONT_SIZE, rtl, space_width)
        pieces = [p for p in decomposition.pieces if p.start < offsets.stop and p.stop > line_start]
        lane_indices = assign_lanes([piece[:2] for piece in pieces])
        height = 28 + _LANE_HEIGHT * (max(lane_indices) + 1)

        parts = []
        for start, stop, p in decomposition.overlaps:
            if start < offsets.stop and (stop > line_start or start == stop == line_start):
                left, span_width = line.measure_span(start - line_start, stop - line_start)
                overlap_box = svg.render_box(
                    left if span_width else left - 1.5, 0, span_width or 3, height, **OVERLAP_STYLE
                )
                tooltip = f"overlap {format_visible(text[start:stop])}: p_function {p:.3g}"
                parts.append(svg.render_group(overlap_box, tooltip=tooltip))
        parts.append(line.draw(18))
        for (start, stop, candidate), lane in zip(pieces, lane_indices, strict=True):
            left, span_width = line.measure_span(start - line_start, stop - line_start)
            top = 28 + _LANE_HEIGHT * lane
            parts.append(
                svg.render_group(
                    svg.render_box(
                        left,
                        top,
                        span_width,
                        _LANE_HEIGHT - 4,
                        **get_piece_style(candidate is not None),
                    ),
                    line.draw(top + 18, start - line_start, stop - line_start, fill_opacity=0.8),
                    tooltip=format_visible(text[start:stop]),
                    pick_payload={"text": text[start:stop]},
                )
            )
        rows.append(svg.Drawing(join_markup(*parts), line.width, height, ""))
    legend = {
        "phrase": svg.render_swatch(**get_piece_style(True)),
        "overlap": svg.render_swatch(**OVERLAP_STYLE),
        "seen only once, or never": svg.render_swatch(**get_piece_style(False)),
    }
    return svg.stack_drawings(rows, 16, "A sentence and its overlapping phrases", rtl, legend)
