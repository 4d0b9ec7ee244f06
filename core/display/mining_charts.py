"""Pure functions that build Altair charts from the tables of a mining result."""

from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from phrasescope.display import palette
from phrasescope.display.text import format_chart_labels
from phrasescope.mining.iteration import RHO_PLATEAU
from phrasescope.phrases.selection import Selection

type Chart = Any
"""Any Altair chart. Altair has no common class for simple and layered charts."""

_LEGEND_ON_TOP = alt.Legend(orient="top", title=None, labelLimit=260)


def add_label_column(table: pd.DataFrame, max_length: int = 28) -> pd.DataFrame:
    return table.assign(label=format_chart_labels(table["text"], max_length))


def _build_iteration_axis(last_iteration: int) -> alt.X:
    scale = alt.Scale(domain=[0, max(last_iteration, 1)], nice=False, padding=10)
    axis = alt.Axis(
        values=list(range(0, last_iteration + 1, last_iteration // 16 + 1)), format="d", grid=False
    )
    return alt.X("iteration:Q", title="iteration", scale=scale, axis=axis)


def convergence(table: pd.DataFrame, upto: int | None = None, height: int = 300) -> Chart:
    """Plot the convergence of mining: ρ and |δ| at each iteration, on a log scale.

    Args:
        table: An analysis's `convergence`.
        upto: The last iteration to show. The axes stay those of the whole table.
        height: In pixels.

    Returns:
        An Altair chart, which a notebook displays inline.

    Example:
        >>> convergence(analysis.convergence).save("convergence.html")
    """
    series = ["ρ: all changes", "|δ|: loss", "|δ|: gain"]
    rho = table.assign(curve="ρ", value=table["rho"], series=series[0])
    delta = table.assign(
        curve="δ", value=table["delta"].abs(), series=np.where(table["delta"] < 0, *series[:0:-1])
    )
    points = pd.concat([rho, delta])
    min_value = points["value"][points["value"] > 0].to_numpy(float).min(initial=1e-4)
    decades = 10.0 ** np.arange(np.floor(np.log10(min_value)), 1)
    points = points[points["iteration"] <= (np.inf if upto is None else upto)]
    # A log scale cannot represent 0, so zeros are clipped to the axis minimum and labeled "0".
    points = points.assign(plotted=points["value"].clip(lower=decades[0]))

    last_iteration = max(len(table) - 1, 8 if upto is None and not table["paper_stop"].any() else 1)
    x = _build_iteration_axis(last_iteration)
    y = alt.Y(
        "plotted:Q",
        title="share of uses changed",
        scale=alt.Scale(type="log", domain=[decades[0], 1], nice=False),
        axis=alt.Axis(values=decades.tolist(), format="~r"),
    )
    colours = alt.Scale(
        domain=series, range=[palette.PHRASES, palette.MUTED, palette.FUNCTION_WORD]
    )
    shapes = alt.Scale(domain=series, range=["circle", "triangle-down", "triangle-up"])
    base = alt.Chart(points).encode(x, y)
    plateau_band = alt.Chart(pd.DataFrame({"plotted": [RHO_PLATEAU[0]], "high": [RHO_PLATEAU[1]]}))
    stop_marker = alt.Chart(points[points["paper_stop"] & (points["curve"] == "ρ")]).encode(x)
    text_style: dict[str, Any] = {"color": palette.MUTED, "fontSize": 12}
    return alt.layer(
        plateau_band.mark_rect(color=palette.PHRASES, opacity=0.1).encode(y, y2="high:Q"),
        plateau_band.mark_text(
            text="the paper's plateau", align="left", dx=6, dy=-8, x=0, **text_style
        ).encode(y),
        stop_marker.mark_rule(color=palette.MUTED, strokeDash=[4, 3]),
        stop_marker.mark_text(
            text="the paper stops here", align="right", dx=-6, y=10, **text_style
        ),
        base.transform_filter("datum.curve == 'δ'").mark_line(color=palette.MUTED, strokeWidth=1),
        base.transform_filter("datum.curve == 'ρ'").mark_line(
            color=palette.PHRASES, strokeWidth=2.5
        ),
        base.transform_filter("datum.value == 0").mark_text(text="0", dy=-12, **text_style),
        base.mark_point(filled=True, size=70, opacity=1).encode(
            alt.Color("series:N", scale=colours, legend=_LEGEND_ON_TOP),
            alt.Shape("series:N", scale=shapes, legend=_LEGEND_ON_TOP),
            tooltip=[
                "iteration:Q",
                alt.Tooltip("rho:Q", format=".3g"),
                alt.Tooltip("delta:Q", format=".3g"),
            ],
        ),
    ).properties(height=height, description="Convergence of the mining")


def plot_changes_of_one(table: pd.DataFrame, max_iteration: int | None = None) -> Chart:
    """Plot the share of ρ due to changes of one, per iteration up to `max_iteration`."""
    visible_rows = table[table["iteration"] <= (np.inf if max_iteration is None else max_iteration)]
    y = alt.Y(
        "share_of_ones:Q",
        title="share of ρ",
        scale=alt.Scale(domain=[0, 1]),
        axis=alt.Axis(format="%"),
    )
    return (
        alt.Chart(visible_rows, height=170, description="The share of ρ due to changes of one")
        .mark_bar(color=palette.PHRASES, size=12)
        .encode(
            _build_iteration_axis(len(table) - 1),
            y,
            tooltip=[alt.Tooltip("share_of_ones:Q", format=".1%")],
        )
    )


def plot_rank_changes(history: pd.DataFrame, max_iteration: int, height: int = 300) -> Chart:
    """Plot each function word's rank per iteration, up to and labeled at `max_iteration`."""
    visible_rows = add_label_column(history[history["iteration"] <= max_iteration], 12)
    y = alt.Y("rank:O", title="rank", scale=alt.Scale(domain=sorted(set(history["rank"].tolist()))))
    base = alt.Chart(visible_rows).encode(
        _build_iteration_axis(max(history["iteration"], default=0)),
        y,
        detail="text:N",
        order="iteration:Q",
    )
    color = palette.FUNCTION_WORD
    return alt.layer(
        base.mark_line(color=color, opacity=0.55),
        base.mark_circle(color=color, size=32, opacity=1).encode(
            tooltip=[alt.Tooltip("label:N", title="string"), "rank:O"]
        ),
        base.transform_filter(f"datum.iteration == {max_iteration}")
        .mark_text(align="left", dx=8, fontSize=13, color=color, fontWeight=600)
        .encode(text="label:N"),
    ).properties(
        description="Ranks of the leading function words",
        height=height,
        padding={"right": 50, "top": 5, "left": 5, "bottom": 5},
    )


def plot_acceptance_region(
    function_words: pd.DataFrame, near_misses: pd.DataFrame, selection: Selection
) -> Chart:
    """Plot p_prefix against p_suffix, with the region that the thresholds of `selection` accept."""
    kinds = ["function word", "near miss"]
    points = pd.concat(
        [near_misses.assign(kind=kinds[1]), function_words.assign(kind=kinds[0], reason="")]
    )
    # A word that the user added may have a count of 0, which is invalid on the log size scale.
    points = add_label_column(points).assign(
        count=points[["pref", "suff"]].min(axis=1).clip(lower=1)
    )
    points = points[["text", "label", "p_prefix", "p_suffix", "count", "kind", "reason"]]
    min_share = 1 / (1 + selection.max_ratio)
    corners = [
        (selection.min_sum, min_share),
        (1, min_share),
        (1, 1 - min_share),
        (selection.min_sum, 1 - min_share),
    ]
    region = pd.DataFrame(
        {"p_prefix": total * share, "p_suffix": total * (1 - share), "order": order}
        for order, (total, share) in enumerate(corners)
    )
    scale = alt.Scale(domain=[0, max(0.82, 1 - min_share)], nice=False)
    axis = alt.Axis(tickCount=5)
    x = alt.X("p_prefix:Q", scale=scale, axis=axis, title="p_prefix: begins phrases")
    y = alt.Y("p_suffix:Q", scale=scale, axis=axis, title="p_suffix: ends them")
    color = palette.FUNCTION_WORD
    return alt.layer(
        alt.Chart(region)
        .mark_line(
            interpolate="linear-closed", fill=color, fillOpacity=0.08, stroke=color, strokeWidth=1
        )
        .encode(x, y, order="order:Q"),
        alt.Chart(points)
        .mark_point(filled=True, opacity=0.65, clip=True, cursor="pointer")
        .encode(
            x,
            y,
            alt.Color(
                "kind:N",
                scale=alt.Scale(domain=kinds, range=[color, palette.MUTED]),
                legend=_LEGEND_ON_TOP,
            ),
            alt.Shape(
                "kind:N",
                scale=alt.Scale(domain=kinds, range=["circle", "diamond"]),
                legend=_LEGEND_ON_TOP,
            ),
            alt.Size("count:Q", scale=alt.Scale(type="log", range=[14, 170]), legend=None),
            tooltip=[
                alt.Tooltip("label:N", title="string"),
                alt.Tooltip("p_prefix:Q", format=".3f"),
                alt.Tooltip("p_suffix:Q", format=".3f"),
                alt.Tooltip("reason:N", title="fails as"),
            ],
        )
        .add_params(alt.selection_point("picked", fields=["text"])),
    ).properties(height=270, description="Function words and near misses")


def plot_ranking(
    table: pd.DataFrame, value_column: str, list_name: str, colour: str = palette.PHRASES
) -> Chart:
    """Plot `value_column` as one bar per row of `table`, in order, labeled by the column `text`."""
    return (
        alt.Chart(
            add_label_column(table[["text", value_column]].dropna()),
            height=270,
            description=f"{list_name} by {value_column}",
        )
        .mark_bar(color=colour, cursor="pointer")
        .encode(
            alt.X(
                f"{value_column}:Q", title=value_column, axis=alt.Axis(format=",~f", tickCount=5)
            ),
            alt.Y(
                "label:N", sort=None, title=None, axis=alt.Axis(labelOverlap=False, labelLimit=200)
            ),
            tooltip=[
                alt.Tooltip("label:N", title="string"),
                alt.Tooltip(f"{value_column}:Q", format=",.0f"),
            ],
        )
        .add_params(alt.selection_point("picked", fields=["text"]))
    )


def plot_word_history(history: pd.DataFrame) -> Chart:
    measures = ["p_prefix", "p_suffix", "p_function"]
    colours = alt.Scale(domain=measures, range=[*palette.SIDES, palette.FUNCTION_WORD])
    return (
        alt.Chart(
            history.melt("iteration", measures, "measure"),
            height=220,
            description="Scores at each iteration",
        )
        .mark_line(point=True)
        .encode(
            _build_iteration_axis(max(history["iteration"], default=0)),
            alt.Y("value:Q", title=None),
            alt.Color("measure:N", scale=colours, legend=_LEGEND_ON_TOP),
            tooltip=["iteration:Q", "measure:N", alt.Tooltip("value:Q", format=".4f")],
        )
    )


def plot_phrases_by_length(table: pd.DataFrame, unit: str, share_used: bool = False) -> Chart:
    """Plot phrase counts by length (the paper's Figure 2), or with `share_used` its Figure 3."""
    base = alt.Chart(
        table[table["length"] <= 30], height=280, description="Phrases by length"
    ).encode(
        alt.X(
            "length:Q",
            title=f"length in {unit}",
            scale=alt.Scale(nice=False),
            axis=alt.Axis(format="d", grid=False),
        ),
        tooltip=["length:Q", "phrases:Q", "uses:Q", "occurrences:Q"],
    )
    if share_used:
        y = alt.Y("share_used:Q", title="uses / occurrences", axis=alt.Axis(format="%"))
        return base.mark_line(
            point=alt.OverlayMarkDef(color=palette.PHRASES), color=palette.PHRASES
        ).encode(y)
    return base.mark_bar(color=palette.PHRASES, size=9).encode(
        alt.Y("phrases:Q", title="different phrases")
    )


def plot_new_text_share(shares: pd.DataFrame) -> Chart:
    return (
        alt.Chart(shares, height=260, description="New text along the corpus")
        .mark_area(color=palette.ISLAND, opacity=0.3, line={"color": palette.ISLAND})
        .encode(
            alt.X(
                "last:Q",
                title="sentences read",
                scale=alt.Scale(nice=False),
                axis=alt.Axis(grid=False),
            ),
            alt.Y("share:Q", title="share of the text that is new", axis=alt.Axis(format="%")),
            tooltip=["first:Q", "last:Q", alt.Tooltip("share:Q", format=".1%")],
        )
    )
