"""Rendering of the engine's HTML and drawings.

Corpus text never passes through Streamlit's Markdown, which would alter it. A plain `str` is
escaped.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import streamlit as st

import phrasescope as ps
from pages.shared.screen.session import get_session, get_widget_value
from phrasescope.display import html
from phrasescope.display.markup import join_markup
from phrasescope.runtime.caching import cache_in_process

type PickEvent = dict[str, Any]
"""The `data-pick` value of a clicked element, a chart's clicked point, or a row selection."""
type PickCallback = Callable[[PickEvent], object]

USER_ERRORS = (ps.PhrasescopeError, MemoryError)

_SCRIPT = Path(__file__).with_name("view.js").read_text("utf-8")


def render_interactive(markup: str, key: str, on_pick: PickCallback | None = None) -> None:
    """Render `markup` in a component that passes clicks to `on_pick`, before the next script run.

    When a table's checkboxes change, `on_pick` receives `{"checked": texts of the checked rows,
    "displayed": texts of all rows}`.
    """

    def handle_pick() -> None:
        if on_pick and (pick := get_widget_value(key).get("pick")):
            on_pick(pick)

    def handle_selection() -> None:
        if selection := get_widget_value(key).get("selection"):
            get_session().selection_timestamps[key] = selection["time"]
            if on_pick:
                on_pick({"checked": selection["checked"], "displayed": selection["displayed"]})

    data = {
        "markup": str(join_markup(markup)),
        "scrollRequestCount": get_session().scroll_request_counts[key],
        "processedSelectionTime": get_session().selection_timestamps.get(key),
    }
    _get_component()(
        data=data, key=key, on_pick_change=handle_pick, on_selection_change=handle_selection
    )


def scroll_into_view(key: str) -> None:
    """Scroll to the `render_interactive` component with `key`, if it is outside the viewport."""
    get_session().scroll_request_counts[key] += 1


@cache_in_process(1)
def _get_component() -> Callable[..., Any]:
    root_html = '<div class="ps"></div>'
    return st.components.v2.component(
        "phrasescope", html=root_html, js=_SCRIPT, isolate_styles=False
    )


def render_heading(title: str, description: str) -> None:
    st.title(title, anchor=False)
    st.markdown(description)


def render_html(markup: str, width: Any = "stretch") -> None:
    """Render `markup` that has no clickable element and no drawing."""
    st.html(str(html.render_block("ps", markup)), width=width)


def render_notice(message: str, kind: str = "note") -> None:
    render_html(html.render_notice(message, kind))


@contextmanager
def display_errors() -> Iterator[None]:
    """Catch `USER_ERRORS` and render their message. The script continues after the block."""
    try:
        yield
    except USER_ERRORS as error:
        render_notice(describe_error(error), "problem")


def describe_error(error: Exception) -> str:
    """Return the message to show for one of `USER_ERRORS`."""
    if isinstance(error, MemoryError):
        return "This computer ran out of memory. Close other programs, or use a smaller corpus."
    return str(error)


def create_row(**options: Any) -> Any:
    """Return a horizontal container for widgets, which wraps on a narrow screen."""
    return st.container(horizontal=True, vertical_alignment="bottom", **options)
