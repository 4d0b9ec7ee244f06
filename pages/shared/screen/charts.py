"""Rendering of Altair charts, with cached Vega-Lite specifications."""

from collections.abc import Callable, Hashable
from typing import Any

import streamlit as st

from pages.shared.screen import downloads
from pages.shared.screen.session import get_widget_value
from pages.shared.screen.view import PickCallback
from phrasescope.display.mining_charts import Chart
from phrasescope.runtime.caching import cache_in_process

_CHART_CONFIG = {
    "axis": {"titlePadding": 8, "labelPadding": 4, "titleFontSize": 13, "labelFontSize": 13},
    "axisBand": {"labelFlush": False},
    "legend": {"offset": 2, "padding": 2},
    "padding": {"bottom": 2},
}


def render_chart(
    name: str,
    owner: object,
    build_chart: Callable[[], Chart],
    *dependencies: Hashable,
    on_pick: PickCallback | None = None,
    is_downloadable: bool = True,
    subject: str = "",
) -> None:
    """Render the chart that `build_chart` returns, with a download menu if `is_downloadable`.

    Building a chart takes longer than the rest of a page, so its specification is cached by `name`,
    `owner` and `dependencies`. `on_pick` receives the clicked data point. `subject` appears in the
    downloaded picture's title and file name.
    """
    specification = _build_specification(owner, name, dependencies, build_chart)
    key = f"chart_{name}"

    def handle_selection() -> None:
        if on_pick and (points := get_widget_value(key)["selection"].get("picked")):
            on_pick(points[0])

    with st.container(key=f"picture_{name}"):
        st.vega_lite_chart(
            dict(specification),
            key=key,
            width="stretch",
            on_select=handle_selection if on_pick else "ignore",
        )
        if is_downloadable:
            downloads.render_picture_menu(name, build_chart, "Save", subject)


@cache_in_process(512, ignore=("build_chart",))
def _build_specification(
    owner: object, name: str, dependencies: Hashable, build_chart: Callable[[], Chart]
) -> dict[str, Any]:
    """The first three parameters are the cache key."""
    return build_chart().to_dict(validate=False) | {"config": _CHART_CONFIG}
