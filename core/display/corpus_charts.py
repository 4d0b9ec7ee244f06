"""Altair charts of lexical units, dispersion and comparisons, as pure functions of tables."""

from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from phrasescope.corpus.metadata import parse_numbers
from phrasescope.display import glossary, palette
from phrasescope.display.mining_charts import Chart, add_label_column
from phrasescope.formatting import format_count, format_value
from phrasescope.units.combinability import MEASURES

_MAX_BARS = 300


def _build_measure_color_encoding() -> alt.Color:
    scale = alt.Scale(
        domain=[measure.label for measure in MEASURES.values()],
        range=[measure.colour for measure in MEASURES.values()],
    )
    return alt.Color("measure:N", scale=scale, legend=alt.Legend(orient="top", title=None))


def _label_measures(table: pd.DataFrame) -> pd.DataFrame:
    return table.assign(measure=table["measure"].map(lambda name: MEASURES[name].label))


def plot_score_histogram(bins: pd.DataFrame, measure: str, level: float) -> Chart:
    """Plot a histogram of gap scores under `measure`. Bars at or below `level` are opaque."""
    label, colour = MEASURES[measure].label, MEASURES[measure].colour
    bars = bins.assign(opacity=np.where((bins["low"] + bins["high"]) / 2 <= level, 1, 0.35))
    x = alt.X("low:Q", title=f"{label} score", bin="binned", axis=alt.Axis(tickCount=8))
    return alt.layer(
        alt.Chart(bars)
        .mark_bar(color=colour, binSpacing=0.5)
        .encode(
            x,
            alt.X2("high:Q"),
            alt.Y("gaps:Q", title="gaps", axis=alt.Axis(format="~s", tickCount=3)),
            alt.Opacity("opacity:Q", scale=None),
            tooltip=[alt.Tooltip("low:Q", title="from", format=".1f"), "gaps:Q"],
        ),
        alt.Chart(pd.DataFrame({"low": [level]}))
        .mark_rule(color=colour, strokeDash=[4, 3])
        .encode(x),
    ).properties(height=170, description=f"Gaps by {label} score, cut at {level:g}")


def plot_size_study(study: pd.DataFrame, column: str) -> Chart:
    """Plot `column` of a `SizeStudy` table, "units", "top_kept" or "moved", against corpus size."""
    title, number_format = {
        "units": ("units in the dictionary", "~s"),
        "top_kept": ("of the top 20 kept", "d"),
        "moved": ("gaps cut differently", "%"),
    }[column]
    return (
        alt.Chart(_label_measures(study), height=240, description="Lexical units by size of corpus")
        .mark_line(point=True)
        .encode(
            alt.X("share:O", title="share of the corpus", axis=alt.Axis(format="~%", labelAngle=0)),
            alt.Y(f"{column}:Q", title=title, axis=alt.Axis(format=number_format)),
            _build_measure_color_encoding(),
            tooltip=[
                "measure:N",
                "tokens:Q",
                "units:Q",
                "top_kept:Q",
                alt.Tooltip("moved:Q", format=".1%"),
            ],
        )
    )


def plot_agreement_by_level(table: pd.DataFrame, levels: dict[str, float]) -> Chart:
    """Plot agreement by level: κ with the mined phrases if `table` has a kappa column, otherwise F1
    against a gold standard. `levels` has each measure's current level.
    """
    metric, reference = ("kappa", "the mined phrases") if "kappa" in table else ("f1", "the gold")
    current_levels = pd.DataFrame({"measure": list(levels), "level": list(levels.values())})
    x = alt.X("level:Q", title="level (dashed: the one in use)")
    return alt.layer(
        alt.Chart(_label_measures(table))
        .mark_line(point=True)
        .encode(
            x,
            alt.Y(
                f"{metric}:Q", title=f"{glossary.get_label(metric).split()[0]} against {reference}"
            ),
            _build_measure_color_encoding(),
            tooltip=[alt.Tooltip(f"{name}:Q", format=".2f") for name in ("level", metric)],
        ),
        alt.Chart(_label_measures(current_levels))
        .mark_rule(strokeDash=[4, 3])
        .encode(x, _build_measure_color_encoding()),
    ).properties(height=280, description=f"Agreement with {reference}, by level")


def plot_dispersion(table: pd.DataFrame, title: str) -> Chart:
    """Plot the rate per million for each value of `Dispersion.by`.

    Numeric values, such as years, get a quantitative axis, whose title reports how many hits are
    omitted for having a non-numeric value.
    """
    labels = table["value"].map(format_value)
    table = table.assign(number=parse_numbers(table["value"]), key=table["value"], value=labels)
    is_number = table["number"].notna()
    has_numeric_axis = is_number.sum() > max(12, len(table) / 2)
    if has_numeric_axis and not is_number.all():
        omitted = format_count(table["count"][~is_number].sum(), "line")
        table, title = table[is_number], f"{title} (not shown: {omitted} where it is no number)"
    if are_merged := len(table) > _MAX_BARS:
        bin_indices = np.arange(len(table)) * _MAX_BARS // len(table)
        first_aggregations = dict.fromkeys(("value", "number"), "first")
        table = table.groupby(bin_indices).agg(
            first_aggregations | {"count": "sum", "words": "sum"}
        )
        table = table.assign(per_million=table["count"] / table["words"] * 1e6)
    mark_options: dict[str, Any] = {}
    if has_numeric_axis:
        scale = alt.Scale(zero=False, nice=False, padding=6)
        x = alt.X("number:Q", title=title, scale=scale, axis=alt.Axis(format="~f", grid=False))
        mark_options["size"] = float(np.clip(380 / (np.ptp(table["number"]) + 1), 1.5, 12))
    else:
        x = alt.X("value:N", sort=None, title=title, axis=alt.Axis(labelAngle=-40, labelLimit=110))
    chart = (
        alt.Chart(table, height=260, description="Spread over the corpus")
        .mark_bar(color=palette.PHRASES, cursor="auto" if are_merged else "pointer", **mark_options)
        .encode(
            x,
            alt.Y("per_million:Q", title="per million words"),
            tooltip=["value:N", "count:Q", "words:Q", alt.Tooltip("per_million:Q", format=".1f")],
        )
    )
    return chart.add_params(
        alt.selection_point("picked", fields=["value" if are_merged else "key"])
    )


def plot_rates_over_time(rates: pd.DataFrame, title: str) -> Chart:
    """Plot a line for each search in `Timeline.rates`, distinguished by both shape and color."""
    table = add_label_column(rates, 28)
    if table["label"].nunique() < table["text"].nunique():  # Truncation made two labels equal.
        series_numbers = pd.Series(pd.factorize(table["text"])[0] + 1, table.index)
        table["label"] = series_numbers.astype(str) + ". " + table["label"]
    labels, legend = list(table["label"].unique()), alt.Legend(orient="top", title=None)
    is_dated = table["period"].str.fullmatch(r"\d{4}-\d\d(-\d\d)?").all()
    x = (
        alt.X("period:T", title=title, scale=alt.Scale(type="utc", padding=8))
        if is_dated
        else alt.X("time:Q", title=title, scale=alt.Scale(zero=False, nice=False, padding=8))
    )
    base = alt.Chart(table.assign(key=table["period"])).encode(
        x.axis(grid=False, tickCount=7, format=alt.Undefined if is_dated else "~f"),
        alt.Y("per_million:Q", title="per million words"),
        alt.Color("label:N", scale=alt.Scale(domain=labels, range=palette.SERIES), legend=legend),
    )
    points = base.mark_point(filled=True, size=42, opacity=1, cursor="pointer").encode(
        alt.Shape("label:N", scale=alt.Scale(domain=labels), legend=legend),
        tooltip=[
            alt.Tooltip("label:N", title="search"),
            alt.Tooltip("key:N", title="period"),
            "count:Q",
            alt.Tooltip("per_million:Q", title="per million", format=".1f"),
        ],
    )
    return alt.layer(
        base.mark_line(strokeWidth=1.5, opacity=0.75),
        points.add_params(alt.selection_point("picked", fields=["text", "key"])),
    ).properties(height=260, description=f"Frequency by {title}")


def plot_keyness(table: pd.DataFrame, side_names: tuple[str, str]) -> Chart:
    """Plot the keyness of the rows of `Comparison.typical`, with the sides in opposite
    directions.
    """
    rows = add_label_column(table, 34)
    side_labels = [f"A: {side_names[0]}", f"B: {side_names[1]}"]
    rows = rows.assign(side=np.where(rows["log_ratio"] > 0, *side_labels))
    rows["evidence"] = rows["keyness"] * np.sign(rows["log_ratio"])
    legend = alt.Legend(orient="top", title=None, labelLimit=320)
    return (
        alt.Chart(
            rows.sort_values("evidence", ascending=False),
            height=19 * len(rows) + 105,
            description="What is typical of each side",
        )
        .mark_bar(cursor="pointer")
        .encode(
            alt.X(
                "evidence:Q",
                title=["keyness: log-likelihood", "without the heaviest source"],
                axis=alt.Axis(labelExpr="format(abs(datum.value), ',')", tickCount=6),
            ),
            alt.Y(
                "label:N", sort=None, title=None, axis=alt.Axis(labelOverlap=False, labelLimit=220)
            ),
            alt.Color(
                "side:N",
                scale=alt.Scale(domain=side_labels, range=list(palette.SIDES)),
                legend=legend,
            ),
            tooltip=[
                alt.Tooltip("label:N", title="string"),
                "occurrences_a:Q",
                "occurrences_b:Q",
                "range_a:Q",
                "range_b:Q",
                alt.Tooltip("log_ratio:Q", format=".2f"),
            ],
        )
        .add_params(alt.selection_point("picked", fields=["text"]))
    )
