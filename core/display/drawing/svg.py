"""SVG primitives. They use only presentation attributes, so editors and slides render
them alike.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from markupsafe import Markup

from phrasescope.display.markup import join_markup, render_macro

FONT_FAMILY = "Arial, 'Liberation Sans', Helvetica, sans-serif"
FOREGROUND_COLOR = "currentColor"
MIN_SCALE = 0.75  # a drawing that does not fit at this scale scrolls, to stay legible
SWATCH_WIDTH, SWATCH_HEIGHT = 18, 12

type Legend = Mapping[str, Markup]
"""Maps each label to the SVG of its sample mark, of size `SWATCH_WIDTH` by `SWATCH_HEIGHT`."""


def render_element(tag: str, content: str = "", /, **attributes: Any) -> Markup:
    """Render an SVG element. Underscores in the names of `attributes` become hyphens."""
    return render_macro("drawing", "render_element", tag, content, _render_attributes(**attributes))


def _render_attributes(**values: Any) -> Markup:
    return render_macro("drawing", "render_attributes", values)


_render_style_attributes = cache(_render_attributes)
"""Cached, because all shapes share a few combinations of fill and stroke attributes."""


def render_group(
    *parts: str, x: float = 0, y: float = 0, tooltip: str = "", pick_payload: object = None
) -> Markup:
    """Render `parts` in a `<g>` element translated by (`x`, `y`).

    `tooltip` is shown on hover. `pick_payload` is sent to the app as JSON on a click.
    """
    return render_macro("drawing", "render_group", parts, x, y, tooltip, pick_payload)


def render_box(
    x: float, y: float, width: float, height: float, colour: str, opacity: float, **attributes: Any
) -> Markup:
    style = _render_style_attributes(fill=colour, fill_opacity=opacity, **attributes)
    return render_macro("drawing", "render_box", x, y, width, height, style)


def render_filled_path(path_data: str, colour: str, opacity: float, **attributes: Any) -> Markup:
    """Render a filled `<path>` whose `d` attribute is `path_data`."""
    return render_macro(
        "drawing",
        "render_path",
        path_data,
        _render_style_attributes(fill=colour, fill_opacity=opacity, **attributes),
    )


def render_swatch(colour: str, opacity: float, **attributes: Any) -> Markup:
    """Render a legend's sample box. It takes the same style arguments as `render_box`."""
    return render_box(0, 0, SWATCH_WIDTH, SWATCH_HEIGHT, colour, opacity, **attributes)


def render_path(path_data: str, colour: str, width: float = 1.2, **attributes: Any) -> Markup:
    """Render an unfilled `<path>` whose `d` attribute is `path_data`, with stroke `width`."""
    return render_macro(
        "drawing",
        "render_path",
        path_data,
        _render_style_attributes(fill="none", stroke=colour, stroke_width=width, **attributes),
    )


def render_caption(
    text: str,
    x: float,
    y: float,
    colour: str = FOREGROUND_COLOR,
    anchor: str = "start",
    **attributes: Any,
) -> Markup:
    return render_element(
        "text", text, x=x, y=y, fill=colour, font_size=12, text_anchor=anchor, **attributes
    )


@dataclass(frozen=True)
class Drawing:
    """An SVG drawing, as returned by `draw_tree`. A notebook displays it inline.

    Attributes:
        body, width, height: Its SVG elements, and their size in pixels.
        description: The accessible name, for screen readers.
        legend: The SVG of a sample mark for each legend label.
        heading: Title lines for an exported image. Pages omit them and show their controls.

    Example:
        >>> from phrasescope.display.tree_figure import draw_tree
        >>> draw_tree(analysis.tree(" the state of the Union ")).svg.startswith("<svg")
        True
    """

    body: Markup
    width: float
    height: float
    description: str
    legend: Legend = field(default_factory=dict)
    heading: tuple[str, ...] = ()

    @property
    def svg(self) -> Markup:
        """The drawing as the text of an SVG file."""
        width, height = round(self.width) + 4, round(self.height) + 4
        return render_element(
            "svg",
            self.body,
            xmlns="http://www.w3.org/2000/svg",
            width=width,
            height=height,
            viewBox=f"-2 -2 {width} {height}",
            font_family=FONT_FAMILY,
            aria_label=self.description,
            direction="ltr",
            style=f"min-width:{width * MIN_SCALE:.0f}px",
            **{"class": "drawing"},
        )

    def figure(self, title: str = "") -> Markup:
        """Render the drawing as an HTML `<figure>`, with `title` as its caption."""
        return render_macro("drawing", "render_figure", title, self.svg)

    def _repr_svg_(self) -> str:
        return str(self.svg)


def stack_drawings(
    rows: list[Drawing],
    spacing: float,
    description: str,
    align_right: bool = False,
    legend: Legend | None = None,
) -> Drawing:
    """Stack `rows` vertically, `spacing` pixels apart, into one drawing."""
    width, parts, y = max((row.width for row in rows), default=0), [], 0.0
    for row in rows:
        parts.append(render_group(row.body, x=width - row.width if align_right else 0, y=y))
        y += row.height + spacing
    return Drawing(join_markup(*parts), width, max(y - spacing, 0), description, legend or {})
