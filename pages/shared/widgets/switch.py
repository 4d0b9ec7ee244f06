"""A segmented control that is bound to a URL parameter."""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from pages.shared.state.query_string import ChoiceParam


def render_switch(
    param: ChoiceParam,
    options: Mapping[str, str],
    label: str = "View",
    on_change: Callable[[], object] | None = None,
    default: str | None = None,
    **widget_options: Any,
) -> str:
    """Render a button for each value and label in `options`, and return the selected value.

    `default` defaults to the first option. With `st.tabs`, every view would have to be computed.
    """
    bound_param = param.with_options(sorted(options, key=lambda option: option != default))
    st.segmented_control(
        label, list(options), required=True, format_func=options.__getitem__,
        label_visibility="collapsed", **widget_options,
        **bound_param.bind_widget(on_change=on_change),
    )  # fmt: skip
    return bound_param.get()
