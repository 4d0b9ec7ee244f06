"""Selection of documents by their metadata."""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

import phrasescope as ps
from pages.shared.screen.session import get_widget_value, set_widget_value

MAX_OPTIONS = 5000


def render_value_selector(
    label: str,
    all_values: ps.ColumnValues,
    selected_values: list[str],
    key: str,
    on_change: Callable[[list[str]], None],
) -> None:
    """Render a range slider for numeric values such as years, and otherwise a multiselect."""
    if is_range(all_values) and _is_contiguous(selected_values, all_values):
        set_widget_value(
            key, ((selected_values or all_values)[0], (selected_values or all_values)[-1])
        )

        def get_slider_values() -> list[str]:
            first_index, last_index = sorted(map(all_values.index, get_widget_value(key)))
            return all_values[first_index : last_index + 1]

        st.select_slider(
            label,
            all_values,
            (all_values[0], all_values[-1]),
            key=key,
            on_change=lambda: on_change(get_slider_values()),
        )
    else:
        set_widget_value(key, selected_values)
        st.multiselect(
            label,
            all_values[:MAX_OPTIONS],
            key=key,
            on_change=lambda: on_change(get_widget_value(key)),
        )


def _is_contiguous(selected_values: list[str], all_values: ps.ColumnValues) -> bool:
    """Return whether `selected_values` are consecutive in `all_values`.

    A file that is added later can introduce a value between two selected ones.
    """
    selected_set = set(selected_values)
    indices = [index for index, value in enumerate(all_values) if value in selected_set]
    return not indices or indices[-1] - indices[0] < len(indices)


def is_range(all_values: ps.ColumnValues) -> bool:
    """Return whether `all_values` are numeric, and their count suits a range slider."""
    return 4 < len(all_values) <= MAX_OPTIONS and all_values.is_numeric


def list_varying_columns(corpus: ps.Corpus) -> list[str]:
    """Return the metadata columns with several values, by ascending count, with "document" last."""
    distinct_counts = corpus.documents.nunique()
    return sorted(
        distinct_counts.index[distinct_counts > 1],
        key=lambda name: (name == "document", distinct_counts[name]),
    )


def encode_selection(
    selected_values: Sequence[str], all_values: ps.ColumnValues
) -> list[str] | dict[str, str]:
    """Return `selected_values` as a JSON value for the URL. A range is reduced to its endpoints."""
    known_values = all_values.select(selected_values)
    if is_range(all_values) and len(known_values) > 2 and _is_contiguous(known_values, all_values):
        return {"from": known_values[0], "to": known_values[-1]}
    return list(selected_values)


def decode_selection(encoded: Any, all_values: ps.ColumnValues) -> list[str]:
    """Return the values that `encode_selection` encoded."""
    if isinstance(encoded, dict):
        return all_values[all_values.index(encoded["from"]) : all_values.index(encoded["to"]) + 1]
    return list(map(str, encoded))
