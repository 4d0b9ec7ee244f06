"""Range filters on the columns of a list, edited one column at a time."""

from collections.abc import Mapping

import streamlit as st

import phrasescope as ps
from pages.shared.state import url_params
from pages.shared.state.query_string import UrlParam
from pages.shared.widgets import lists

_MAX_BOUND = 1e12


def _bind_range_params(column: str) -> list[UrlParam[float | None]]:
    params = url_params.RangeParams(column)
    return [
        param.with_range(None, -_MAX_BOUND, _MAX_BOUND)
        for param in (params.minimum, params.maximum)
    ]


class RangeFilters:
    def __init__(self, labels: Mapping[str, str]) -> None:
        """`labels` maps each filterable column to its label."""
        self._labels = labels
        self._params = {column: _bind_range_params(column) for column in labels}

    def get_ranges(self) -> dict[str, ps.options.ValueRange]:
        all_ranges = {
            column: (min_param.get(), max_param.get())
            for column, (min_param, max_param) in self._params.items()
        }
        return {column: bounds for column, bounds in all_ranges.items() if bounds != (None, None)}

    def describe_active(self) -> list[str]:
        return [
            f"{self._labels[column]} {operator} {value:,.10g}"
            for column, bounds in self.get_ranges().items()
            for operator, value in zip("≥≤", bounds, strict=True)
            if value is not None
        ]

    def render_widgets(self) -> None:
        """Render the column selector and its two bounds. Call in a `view.create_row()`."""
        column_param = url_params.FILTER_COLUMN.with_options(list(self._labels))
        st.selectbox(
            "Limit a column",
            list(self._labels),
            format_func=self._labels.__getitem__,
            width=170,
            filter_mode=None,
            help="Each column keeps its own limits.",
            **column_param.bind_widget(),
        )
        for label, bound_param in zip(
            ("At least", "At most"), self._params[column_param.get()], strict=True
        ):
            st.number_input(
                label, -_MAX_BOUND, _MAX_BOUND, None, 1.0, "%g", width=130, placeholder="any",
                **bound_param.bind_widget(on_change=lists.reset_list_state),
            )  # fmt: skip

    def clear(self) -> None:
        for min_param, max_param in self._params.values():
            min_param.set(None)
            max_param.set(None)
