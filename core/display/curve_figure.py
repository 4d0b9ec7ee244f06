"""Boundary curves over a sentence, and optionally its tree and phrases, on one axis of tokens."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise, repeat
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from markupsafe import Markup

from phrasescope.analysis import Analysis
from phrasescope.compare.agreement import Agreement
from phrasescope.corpus.model import validate_line
from phrasescope.corpus.segmentation import Segmentation
from phrasescope.display import palette
from phrasescope.display.drawing import svg
from phrasescope.display.drawing.typesetting import TextLine
from phrasescope.display.markup import join_markup
from phrasescope.display.sentence_figure import assign_lanes, get_piece_style
from phrasescope.display.text import detect_direction, format_number
from phrasescope.formatting import format_count, format_list
from phrasescope.mining.decomposition_graph import Piece
from phrasescope.runtime.jit import Array
from phrasescope.segmenters import PHRASE_SEGMENTER, get_segmenter
from phrasescope.units.lexical_units import LexicalUnits, get_token_layer

_FONT_SIZE, _GAP_WIDTH, _LABEL_MARGIN = 16, 16, 88
_PLOT_HEIGHT, _ROW_HEIGHT = 78, 26
_MARKER_PATHS = {
    "": "m-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0 -7 0",
    "level": "m-6 -4.5h12l-6 10.5z",
    "law": "m0 -6l6 6l-6 6l-6 -6z",
    "unseen": "m-4 -4l8 8m0 -8l-8 8",
}
_CAUSE_LABELS = {
    "": "joined",
    "level": "cut by the level",
    "law": "cut by the law",
    "unseen": "pair never seen",
}
_AGREED_STYLE: dict[str, Any] = {"colour": palette.FUNCTION_WORD, "opacity": 0.17, "rx": 4}
_DISPUTED_STYLE: dict[str, Any] = {
    "colour": palette.ISLAND,
    "opacity": 0.04,
    "stroke": palette.ISLAND,
    "stroke_dasharray": "2 3",
    "stroke_opacity": 0.8,
    "rx": 4,
}


def _draw_marker(cause: str, x: float, y: float, colour: str) -> Markup:
    path_data, opacity = f"M{x:.1f} {y:.1f}{_MARKER_PATHS[cause]}", 0.1 if cause == "law" else 1
    return svg.render_filled_path(path_data, colour, opacity, stroke=colour, stroke_width=1.6)


class _TokenAxis:
    """The horizontal layout of one line of tokens, with a wide space at every gap."""

    def __init__(self, tokens: list[str], token_range: range, rtl: bool) -> None:
        self.token_range = token_range
        self.line = TextLine(
            f" {' '.join(tokens[token_range.start : token_range.stop])} ",
            _FONT_SIZE,
            rtl,
            _GAP_WIDTH,
        )
        self._space_offsets = np.cumsum([0, *(len(tokens[index]) + 1 for index in token_range)])
        self.gaps = range(max(token_range.start - 1, 0), min(token_range.stop, len(tokens) - 1))

    def get_space_offset(self, token_index: int) -> int:
        """Return the offset in `line` of the space before the token at `token_index`."""
        return int(
            self._space_offsets[
                np.clip(token_index - self.token_range.start, 0, len(self.token_range))
            ]
        )

    def get_gap_x(self, gap: int) -> float:
        return self.line.get_x(self.get_space_offset(gap + 1) + 0.5)


def draw_curves(
    sentence: str, methods: Sequence[LexicalUnits], selected: int | None = None, width: float = 920
) -> svg.Drawing:
    """Draw the score curve of each of the `methods` over `sentence`, with its units below."""
    return _CurveRenderer(sentence, methods, selected).draw(width)


def draw_methods(
    agreement: Agreement, sentence: str, width: float = 920, gold: Segmentation | None = None
) -> svg.Drawing:
    """Draw the tree, the phrases, each measure's curve, and a row for each other segmenter and for
    `gold`. Bands mark the gaps that all of `agreement.segmenters` cut, or only some.
    """
    renderer = _CurveRenderer(sentence, list(agreement.units.values()), None)
    gaps, segmenters = agreement.gaps(sentence), agreement.segmenters
    other_segmenters = [
        segmenter for segmenter in segmenters.values() if segmenter is not PHRASE_SEGMENTER
    ]
    span_rows = [
        _SpanRow(
            segmenter.label,
            segmenter.colour,
            segmenter.segment_sentence(agreement.context, sentence),
        )
        for segmenter in other_segmenters
        if segmenter.name not in agreement.units
    ]
    if gold:
        span_rows.append(_SpanRow("Gold", palette.GOLD, gold))
    cuts = gaps[[f"{name}_boundary" for name in segmenters]].to_numpy()
    drawing = renderer.draw(
        width,
        _MethodComparison(
            gaps, cuts, _collect_tree_levels(agreement.analysis, sentence), span_rows
        ),
    )
    title = format_list(["Mined phrases", *(segmenter.label for segmenter in other_segmenters)])
    subtitle = f"Disputed: {gaps['disputed'].sum()} of {format_count(len(gaps), 'gap')}"
    return replace(drawing, heading=(title, subtitle))


def format_all_methods(method_count: int) -> str:
    """Return "all three" for the built-in segmenters, and "all 4" and so on for more."""
    return f"all {'three' if method_count == 3 else method_count}"


class _SpanRow(NamedTuple):
    """A segmentation that has no score curve, and whose cuts may fall inside tokens."""

    label: str
    colour: str
    segmentation: Segmentation


class _MethodComparison(NamedTuple):
    """The data that `draw_methods` shows in addition to the score curves."""

    gaps: pd.DataFrame
    cuts: Array
    """bool (gap_count, segmenter_count): whether each segmenter cuts each gap."""
    levels: list[list[Piece]]
    """The sentence's phrases, then each deeper level of its tree."""
    span_rows: list[_SpanRow]

    @property
    def is_single_phrase(self) -> bool:
        return len(self.levels[0]) == 1


def _collect_tree_levels(analysis: Analysis, sentence: str) -> list[list[Piece]]:
    levels = [analysis.decompose(sentence).pieces]
    if len(analysis.findings.function_words):
        for level in analysis.tree(sentence, sentence=True).levels()[1:]:
            levels.append(list(map(Piece, level.starts, level.stops, repeat(None))))
    return levels


class _CurveRenderer:
    def __init__(
        self, sentence: str, methods: Sequence[LexicalUnits], selected_gap: int | None
    ) -> None:
        self._text, self._selected_gap = validate_line(sentence), selected_gap
        _, self._starts, self._stops = get_token_layer(methods[0]).encode(self._text)
        self._tokens = [
            self._text[start:stop] for start, stop in zip(self._starts, self._stops, strict=True)
        ]
        self._curves = [(units, units.curve(sentence)) for units in methods]
        self._segmentations = [units.segmentation(sentence) for units in methods]
        self._rtl = detect_direction(self._text) == "rtl"

    def draw(self, width: float, comparison: _MethodComparison | None = None) -> svg.Drawing:
        lines = [
            self._draw_line(axis, comparison)
            for axis in self._wrap_into_axes(width - _LABEL_MARGIN)
        ]
        center = svg.SWATCH_WIDTH / 2, svg.SWATCH_HEIGHT / 2
        legend = {
            name: _draw_marker(cause, *center, svg.FOREGROUND_COLOR)
            for cause, name in _CAUSE_LABELS.items()
        }
        if comparison:
            legend |= {
                f"cut by {format_all_methods(comparison.cuts.shape[1])}": svg.render_swatch(
                    **_AGREED_STYLE
                ),
                "disputed": svg.render_swatch(**_DISPUTED_STYLE),
            }
        return svg.stack_drawings(lines, 30, "Boundary curves of a sentence", self._rtl, legend)

    def _wrap_into_axes(self, width: float) -> list[_TokenAxis]:
        """Wrap the tokens into lines that fit `width`, balanced so that the last is not short."""
        cumulative_widths = np.cumsum(
            [TextLine(token, _FONT_SIZE, False).width + _GAP_WIDTH for token in self._tokens]
        )
        total_width = cumulative_widths.max(initial=0)
        line_count = 1 if total_width <= width else int(total_width // (width - 70)) + 1
        breaks = np.unique(
            [
                0,
                *cumulative_widths.searchsorted(np.linspace(0, total_width, line_count + 1)[1:-1]),
                len(cumulative_widths),
            ]
        )
        return [
            _TokenAxis(self._tokens, range(start, stop), self._rtl)
            for start, stop in pairwise(breaks.tolist())
        ]

    def _draw_line(self, axis: _TokenAxis, comparison: _MethodComparison | None) -> svg.Drawing:
        """Draw all panels for one line of tokens, with a highlight and a tooltip for its gaps."""
        panels = []
        if comparison and comparison.is_single_phrase:
            single_span = Segmentation("phrases", self._starts[:1], self._stops[-1:])
            panels.append(self._draw_units(axis, single_span, "Left whole"))
        elif comparison:
            panels += [
                self._draw_tree_depths(axis, comparison.gaps),
                self._draw_phrases(axis, comparison.levels),
            ]
        for (units, curve), segmentation in zip(self._curves, self._segmentations, strict=True):
            panels += [
                self._draw_curve(axis, units, curve),
                self._draw_units(axis, segmentation),
            ]
        if comparison:
            panels += [self._draw_spans(axis, row) for row in comparison.span_rows]
        body = svg.stack_drawings(panels, 5, "")

        highlights, pointer_targets = [], []
        for gap in axis.gaps:
            x = axis.get_gap_x(gap)
            if comparison and comparison.cuts[gap].all():
                highlights.append(svg.render_box(x - 7, 0, 14, body.height, **_AGREED_STYLE))
            elif comparison and comparison.gaps["disputed"][gap]:
                highlights.append(svg.render_box(x - 5, 0, 10, body.height, **_DISPUTED_STYLE))
            if gap == self._selected_gap:
                highlights.append(
                    svg.render_box(x - 8, 0, 16, body.height, palette.OVERLAP, 0.4, rx=4)
                )
            target = svg.render_box(x - 10, 0, 20, body.height, svg.FOREGROUND_COLOR, 0.0, rx=4)
            pointer_targets.append(
                svg.render_group(
                    target,
                    tooltip=self._format_tooltip(gap),
                    pick_payload=None if comparison else {"gap": gap},
                )
            )
        content = svg.render_group(
            *highlights, body.body, *pointer_targets, x=0 if self._rtl else _LABEL_MARGIN
        )
        return svg.Drawing(content, axis.line.width + _LABEL_MARGIN, body.height, "")

    def _format_tooltip(self, gap: int) -> str:
        lines = [f"{self._tokens[gap]} + {self._tokens[gap + 1]}"]
        for units, curve in self._curves:
            cause_label = _CAUSE_LABELS[curve["cause"][gap]]
            lines.append(
                f"{get_segmenter(units.measure).label} {format_number(curve['score'][gap])}:"
                f" {cause_label}"
            )
        return "\n".join(lines)

    def _draw_margin_label(
        self, axis: _TokenAxis, text: str, y: float, colour: str, is_title: bool = True
    ) -> Markup:
        """Draw a panel title at the outer edge of the margin, or a tick label next to the plot."""
        distance = _LABEL_MARGIN if is_title else 4
        x = axis.line.width + distance if self._rtl else -distance
        anchor = "start" if is_title != self._rtl else "end"
        return svg.render_caption(text, x, y, colour, anchor, font_weight=700 if is_title else 400)

    def _draw_curve(
        self, axis: _TokenAxis, units: LexicalUnits, curve: pd.DataFrame
    ) -> svg.Drawing:
        colour, scores = get_segmenter(units.measure).colour, curve["score"].to_numpy()
        low, high = np.nanmin([*scores, units.level - 1]), np.nanmax([*scores, units.level + 1])

        def score_to_y(score: float) -> float:
            return float(_PLOT_HEIGHT - 9 - (score - low) / (high - low) * (_PLOT_HEIGHT - 16))

        level_y = score_to_y(units.level)
        parts = [
            self._draw_margin_label(
                axis, get_segmenter(units.measure).label, _PLOT_HEIGHT / 2 + 4, colour
            ),
            svg.render_box(0, level_y, axis.line.width, _PLOT_HEIGHT - level_y, colour, 0.08),
            svg.render_path(
                f"M0 {level_y:.1f}H{axis.line.width:.1f}", colour, 1, stroke_dasharray="4 3"
            ),
            self._draw_margin_label(
                axis, f"{units.level:g}".replace("-", "−"), level_y + 4, colour, False
            ),
        ]
        for tick in (np.ceil(low), np.floor(high)):
            if abs(score_to_y(tick) - level_y) > 13:
                parts.append(
                    self._draw_margin_label(
                        axis, format_number(int(tick)), score_to_y(tick) + 4, palette.MUTED, False
                    )
                )
        for left, right in pairwise(axis.gaps):
            if not np.isnan(scores[[left, right]]).any():
                endpoints = (
                    f"{axis.get_gap_x(gap):.1f} {score_to_y(scores[gap]):.1f}"
                    for gap in (left, right)
                )
                parts.append(
                    svg.render_path("M" + "L".join(endpoints), colour, 1.6, stroke_opacity=0.65)
                )
        for gap in axis.gaps:
            cause = curve["cause"][gap]
            marker_y = _PLOT_HEIGHT - 6 if cause == "unseen" else score_to_y(scores[gap])
            parts.append(_draw_marker(cause, axis.get_gap_x(gap), marker_y, colour))
        return svg.Drawing(join_markup(*parts), axis.line.width, _PLOT_HEIGHT, "")

    def _draw_units(
        self, axis: _TokenAxis, segmentation: Segmentation, label: str = ""
    ) -> svg.Drawing:
        colour = get_segmenter(segmentation.name).colour
        token_bounds = [*self._starts.searchsorted(segmentation.starts).tolist(), len(self._tokens)]
        parts = [self._draw_margin_label(axis, label, 18, colour)] if label else []
        for token_start, token_stop in pairwise(token_bounds):
            if token_start < axis.token_range.stop and token_stop > axis.token_range.start:
                # A unit that continues on another line extends to the edge of this one.
                start = axis.get_space_offset(token_start) + 0.68 * (
                    token_start in axis.token_range
                )
                stop = axis.get_space_offset(token_stop) + (
                    0.32 if token_stop - 1 in axis.token_range else 1
                )
                left, span_width = axis.line.measure_span(start, stop)
                parts.append(
                    svg.render_box(
                        left, 0, span_width, _ROW_HEIGHT, colour, 0.17, stroke=colour, rx=5
                    )
                )
        return svg.Drawing(
            join_markup(*parts, axis.line.draw(18)), axis.line.width, _ROW_HEIGHT + 4, ""
        )

    def _draw_tree_depths(self, axis: _TokenAxis, gaps: pd.DataFrame) -> svg.Drawing:
        """Draw the tree as a curve of split depths: the nearer the root, the lower the point."""
        depths = gaps["depth"].fillna(gaps["depth"].fillna(0).max() + 1).to_numpy()
        max_depth = depths.max(initial=2)
        points = [
            (axis.get_gap_x(gap), 50 - (depths[gap] - 1) / (max_depth - 1) * 38, gap)
            for gap in axis.gaps
        ]
        path_data = "M" + "L".join(f"{x:.1f} {y:.1f}" for x, y, _ in points) if points else ""
        parts = [
            self._draw_margin_label(axis, "Tree depth", 34, palette.PHRASES),
            svg.render_path(path_data, palette.PHRASES, 1.6, stroke_opacity=0.5),
        ]
        for x, y, gap in points:
            is_split = not np.isnan(gaps["depth"][gap])
            parts.append(
                svg.render_element(
                    "circle", cx=x, cy=y, r=8 if is_split else 3, fill=palette.PHRASES
                )
            )
            if is_split:
                parts.append(svg.render_caption(f"{depths[gap]:.0f}", x, y + 4.2, "#fff", "middle"))
        return svg.Drawing(join_markup(*parts), axis.line.width, 60, "")

    def _to_line_offset(self, axis: _TokenAxis, sentence_offset: int) -> float:
        """Convert `sentence_offset` to an offset in `axis.line`, which has a space at every gap."""
        token_index = int(self._starts.searchsorted(sentence_offset, "right")) - 1
        if token_index not in axis.token_range:
            return 0 if token_index < axis.token_range.start else len(axis.line.text)
        offset_in_token = min(sentence_offset, self._stops[token_index]) - self._starts[token_index]
        adjoins_previous = (
            token_index > 0
            and sentence_offset == self._starts[token_index] == self._stops[token_index - 1]
        )
        return float(
            axis.get_space_offset(token_index) + 1 + offset_in_token - 0.5 * adjoins_previous
        )

    def _draw_spans(self, axis: _TokenAxis, row: _SpanRow) -> svg.Drawing:
        label, colour, spans = row
        parts = [self._draw_margin_label(axis, label, 18, colour)]
        for start, stop in zip(spans.starts.tolist(), spans.stops.tolist(), strict=True):
            left, span_width = axis.line.measure_span(
                self._to_line_offset(axis, start), self._to_line_offset(axis, stop)
            )
            if (
                span_width > _GAP_WIDTH / 2 + 1
                or self._starts.searchsorted(start, "right") - 1 in axis.token_range
            ):
                parts.append(
                    svg.render_box(
                        left + 0.5, 0, span_width - 1, _ROW_HEIGHT, colour, 0.2, stroke=colour, rx=5
                    )
                )
        return svg.Drawing(
            join_markup(*parts, axis.line.draw(18)), axis.line.width, _ROW_HEIGHT + 4, ""
        )

    def _draw_phrases(self, axis: _TokenAxis, levels: list[list[Piece]]) -> svg.Drawing:
        to_line_offset = partial(self._to_line_offset, axis)
        parts, top = [self._draw_margin_label(axis, "Phrases", 18, palette.PHRASES)], 0.0
        for depth, pieces in enumerate(levels):
            spans = [
                (to_line_offset(piece.start), to_line_offset(piece.stop), piece) for piece in pieces
            ]
            spans = [span for span in spans if span[1] > 1 and span[0] < len(axis.line.text) - 1]
            lane_indices, lane_height = (
                assign_lanes([span[:2] for span in spans]),
                5 if depth else _ROW_HEIGHT + 2,
            )
            if depth == 1:
                parts.append(
                    self._draw_margin_label(axis, "Their parts", top + 12, palette.PHRASES)
                )
            for (start, stop, piece), lane in zip(spans, lane_indices, strict=True):
                (left, span_width), y = (
                    axis.line.measure_span(start, stop),
                    top + lane * lane_height,
                )
                if depth:
                    parts.append(
                        svg.render_box(
                            left,
                            y,
                            span_width,
                            3,
                            palette.PHRASES,
                            0.75 - 0.25 * (depth % 2 == 0),
                            rx=1.5,
                        )
                    )
                else:
                    parts.append(
                        svg.render_box(
                            left,
                            y,
                            span_width,
                            _ROW_HEIGHT - 1,
                            **get_piece_style(piece.candidate is not None),
                        )
                    )
                    parts.append(axis.line.draw(y + 18, int(start), int(np.ceil(stop))))
            top += (max(lane_indices, default=-1) + 1) * lane_height + 5
        return svg.Drawing(join_markup(*parts), axis.line.width, top, "")
