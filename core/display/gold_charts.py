"""Charts of each method's scores against a gold standard."""

import altair as alt
import pandas as pd

from phrasescope.display import glossary, palette
from phrasescope.display.mining_charts import Chart
from phrasescope.segmenters import list_segmenters

_RANKING_COLORS = {
    "expressions": palette.FUNCTION_WORD,
    "names": palette.ISLAND,
    "strength": palette.FUNCTION_WORD,
    "overlaps": palette.PHRASES,
}
_RANKING_LABELS = {
    "strength": "By strength",
    "overlaps": "By overlaps",
    "frequency": "Plain frequency",
}
_UNIT_INTERVAL_SCALE = alt.Scale(domain=[0, 1])


def get_method_label(method: str) -> str:
    if segmenter := list_segmenters().get(method):
        return segmenter.label
    return _RANKING_LABELS.get(method) or glossary.get_label(method)


def _get_method_color(method: str) -> str:
    segmenter = list_segmenters().get(method)
    return segmenter.colour if segmenter else _RANKING_COLORS.get(method, palette.MUTED)


def _encode_method_colors(
    table: pd.DataFrame, legend: alt.Legend | None
) -> tuple[pd.DataFrame, alt.Color]:
    """Return `table` with a `name` column of method labels, and its color encoding."""
    methods = list(table["method"].unique())
    scale = alt.Scale(
        domain=list(map(get_method_label, methods)),
        range=list(map(_get_method_color, methods)),
    )
    return table.assign(name=table["method"].map(get_method_label)), alt.Color(
        "name:N", scale=scale, legend=legend
    )


def plot_f1_by_method(table: pd.DataFrame) -> Chart:
    """Plot F1 and its confidence interval for each row of `evaluate`. Baselines are gray."""
    table, color_encoding = _encode_method_colors(table, None)
    base = alt.Chart(table).encode(
        alt.Y("name:N", sort=None, title=None, axis=alt.Axis(labelLimit=200))
    )
    title = "F1, with its 95% interval"
    return alt.layer(
        base.mark_bar().encode(
            alt.X("f1:Q", title=title, scale=_UNIT_INTERVAL_SCALE),
            color_encoding,
            tooltip=[
                alt.Tooltip(f"{name}:Q", format=".3f") for name in ("f1", "f1_low", "f1_high")
            ],
        ),
        base.mark_errorbar(ticks=True, color=palette.MUTED).encode(
            alt.X("f1_low:Q", title=title), alt.X2("f1_high:Q")
        ),
    ).properties(height=29 * len(table) + 60, description="F1 against the gold standard")


def plot_precision_by_rank(table: pd.DataFrame) -> Chart:
    table, color_encoding = _encode_method_colors(
        table[(table["rank"] <= 100) | (table["rank"] % 10 == 0)],
        alt.Legend(orient="top", title=None, columns=3),
    )
    return (
        alt.Chart(table, height=260, description="Precision by rank")
        .mark_line()
        .encode(
            alt.X("rank:Q", title="rank", scale=alt.Scale(type="log", nice=False)).axis(grid=False),
            alt.Y("precision:Q", title="precision", scale=_UNIT_INTERVAL_SCALE),
            color_encoding,
            tooltip=["name:N", "rank:Q", alt.Tooltip("precision:Q", format=".2f")],
        )
    )
