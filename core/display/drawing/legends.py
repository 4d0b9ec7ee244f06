"""Render a drawing's legend as HTML that reflows with the page, or as SVG for export."""

from collections.abc import Iterable

from markupsafe import Markup

from phrasescope.display.drawing import svg
from phrasescope.display.drawing.typesetting import TextLine
from phrasescope.display.markup import join_markup, render_macro
from phrasescope.display.text import detect_direction, restore_spaces

_FONT_SIZE, _ROW_HEIGHT = 12, 18
_NAME_INDENT = svg.SWATCH_WIDTH + 6
_ENTRY_SPACING = 16
_MIN_WIDTH = 360  # pixels; keeps a small drawing's legend from wrapping at every entry


def render_legend(*drawings: svg.Drawing) -> Markup:
    """Render one HTML legend for all `drawings`. A swatch that recurs keeps its first name."""
    name_by_swatch: dict[Markup, str] = {}
    for drawing in drawings:
        for name, swatch in drawing.legend.items():
            name_by_swatch.setdefault(swatch, name)
    return render_macro(
        "drawing", "render_legend", name_by_swatch, svg.SWATCH_WIDTH + 2, svg.SWATCH_HEIGHT + 2
    )


def render_figure(drawing: svg.Drawing) -> Markup:
    """Render `drawing` as HTML, followed by its legend."""
    return drawing.figure() + render_legend(drawing)


def add_heading_and_legend(drawing: svg.Drawing) -> svg.Drawing:
    """Return `drawing` with its heading above and its legend below, for export."""
    width = max(drawing.width, _MIN_WIDTH)
    parts = [_draw_heading(drawing.heading, width), drawing, _draw_entries(drawing.legend, width)]
    return svg.stack_drawings([part for part in parts if part.body], 12, drawing.description)


def _draw_heading(paragraphs: Iterable[str], width: float) -> svg.Drawing:
    rows = []
    for text in paragraphs:
        rtl = detect_direction(text) == "rtl"
        for offsets in TextLine(text, _FONT_SIZE, rtl).wrap_lines(width):
            # Leading and trailing spaces are drawn as paths: the font may lack the ␣ glyph.
            line_text = restore_spaces(text[offsets.start : offsets.stop].strip())
            line = TextLine(line_text, _FONT_SIZE, rtl, show_edge_spaces=True)
            rows.append(svg.Drawing(line.draw(_FONT_SIZE), line.width, _ROW_HEIGHT, ""))
    return svg.stack_drawings(rows, 0, "")


def _draw_entries(legend: svg.Legend, max_width: float) -> svg.Drawing:
    parts, x, y, content_width = [], 0.0, 0.0, 0.0
    for name, swatch in legend.items():
        entry_width = _NAME_INDENT + TextLine(name, _FONT_SIZE, rtl=False).width
        if x and x + entry_width > max_width:
            x, y = 0, y + _ROW_HEIGHT
        parts.append(
            svg.render_group(swatch, svg.render_caption(name, _NAME_INDENT, 10.5), x=x, y=y)
        )
        content_width = max(content_width, x + entry_width)
        x += entry_width + _ENTRY_SPACING
    return svg.Drawing(join_markup(*parts), content_width, y + _ROW_HEIGHT, "")
