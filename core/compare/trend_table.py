"""The strings whose frequency rises or falls most over the periods of a corpus."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from phrasescope.analysis import Analysis, DataSource, get_corpus
from phrasescope.compare.strings import build_strings
from phrasescope.compare.timeline import Timeline
from phrasescope.errors import require_choice, require_int_in_range
from phrasescope.measures.slopes import adjust_p_values, fit_slopes, run_mann_kendall
from phrasescope.query.inventory import Inventory, RowKind
from phrasescope.query.row_sources import TextTableRows
from phrasescope.query.sparse_counts import SparseCounts
from phrasescope.runtime.jit import Array
from phrasescope.runtime.threads import map_parallel
from phrasescope.table_spec import get_comparison_spec

MAX_FALSE_DISCOVERY_RATE = 0.05
MIN_COUNT = 10
MIN_PERIOD_COVERAGE = 1 / 7
"""The fraction of periods in which a string must occur. A spike in the last period or two is not a
trend, however steep.
"""
_CELLS_PER_BATCH = 1 << 17


class Trends(Inventory):
    """The table of `trends` as an `Inventory`.

    Args:
        analysis, table, min_count, options: As for `trends`.
        timeline: The periods of its corpus.

    Attributes:
        best: A Boolean row mask that is False only for expressions outside the top 5% by score.

    Example:
        >>> inventory = ps.Trends(analysis, ps.Timeline(corpus), "words")
        >>> len(inventory.spans(0)) == int(inventory.columns["count"][0])
        True
    """

    def __init__(
        self,
        analysis: DataSource,
        timeline: Timeline,
        table: str | None = None,
        min_count: int = MIN_COUNT,
        options: Mapping[str, Any] | None = None,
    ) -> None:
        require_int_in_range("min_count", min_count, 1, 10**9)
        self.timeline, self.min_count = timeline, min_count
        self.table = table or ("expressions" if isinstance(analysis, Analysis) else "words")
        counter = get_comparison_spec(self.table).counter
        corpus = timeline.corpus
        strings = build_strings(analysis, self.table, options).drop_duplicates("key")
        strings = strings[counter.count_totals(corpus, strings["text"].tolist()) >= min_count]
        period_counts = counter.count_by_part(corpus, strings["text"].tolist()).group_parts(
            timeline.period_of
        )
        periods, counts = timeline.periods, period_counts.compute_totals()
        slope, tau, p = _measure_trends(period_counts, periods)
        rate = counts / periods["words"].sum() * 1e6
        rows = pd.DataFrame(
            {
                "text": strings["text"].array,
                "is_best": strings["is_best"].array,
                "count": counts,
                "slope": slope,
                "change": slope * np.ptp(periods["time"].to_numpy()) / np.maximum(rate, 1e-9),
                "tau": tau,
                "p": p,
                "q": 1.0,
                "per_million": rate,
            }
        )[
            (counts >= min_count)
            & (period_counts.compute_ranges() >= MIN_PERIOD_COVERAGE * len(periods))
        ]
        rows["q"] = adjust_p_values(rows["p"].to_numpy())
        is_significant = rows["q"] <= MAX_FALSE_DISCOVERY_RATE
        order = np.lexsort((rows["p"], -(rows["change"] * rows["tau"]).clip(0) * is_significant))
        rows = rows.iloc[order]
        self.best = rows.pop("is_best").to_numpy()
        super().__init__(
            TextTableRows(
                corpus, rows, RowKind.QUERY, timeline.spans, make_query=counter.make_query
            )
        )

    def moving(self, way: str, surely: bool = True) -> Array:
        """Return a mask of the rows whose slope and tau both have the direction `way`, "rising" or
        "falling". With `surely`, rows must also be significant: q ≤ 0.05.
        """
        require_choice("way", way, ("rising", "falling"))
        sign = 1 if way == "rising" else -1
        mask = (self.columns["slope"] * sign > 0) & (self.columns["tau"] * sign > 0)
        return (
            mask & (self.columns["q"] <= (MAX_FALSE_DISCOVERY_RATE if surely else 1))
        ).to_numpy()


def _measure_trends(period_counts: SparseCounts, periods: pd.DataFrame) -> Array:
    """Return the slope, tau and p of each row's rate per million, with shape (3, rows)."""
    times, word_counts = periods["time"].to_numpy(), periods["words"].to_numpy()
    batch_size = _CELLS_PER_BATCH // len(times)

    def measure_batch(first_row: int) -> tuple[Array, Array, Array]:
        entries = slice(*period_counts.rows.searchsorted([first_row, first_row + batch_size]))
        counts = np.zeros((min(batch_size, period_counts.row_count - first_row), len(times)))
        counts[period_counts.rows[entries] - first_row, period_counts.parts[entries]] = (
            period_counts.counts[entries]
        )
        rates = counts / word_counts * 1e6
        return fit_slopes(times, rates, word_counts), *run_mann_kendall(rates)

    return np.hstack(
        map_parallel(measure_batch, range(0, period_counts.row_count or 1, batch_size))
    )


def trends(
    analysis: DataSource,
    by: str | None = None,
    table: str | None = None,
    step: str = "auto",
    min_count: int = MIN_COUNT,
    options: Mapping[str, Any] | None = None,
) -> pd.DataFrame:
    """Find the strings that rise and fall most over time, or over any numeric metadata column.

    Args:
        analysis: An analysis, or for an unmined list, a corpus.
        by, step: As for `Timeline`.
        table: As for `compare_corpora`. Defaults to "expressions", or "words" for a corpus.
        min_count: Rarer strings are not tested, nor those in under a seventh of the periods.
        options: As for `compare_corpora`.

    Returns:
        One row per string: text and count; slope, the yearly growth of its rate per million (least
        squares, each period weighted by its words); change, that growth from first period to last,
        in multiples of its overall rate; Kendall's tau with the two-sided p of the Mann-Kendall
        test; q, that p adjusted for the number of rows; and per_million. Rows with q up to 0.05
        whose slope and tau agree in sign come first, by change × tau, and the others by p.

    Example:
        >>> table = ps.trends(analysis, by="year").set_index("text")
        >>> bool(table.slope["Thank you"] > 0 > table.slope["we shall"])
        True
    """
    timeline = Timeline(get_corpus(analysis), by, step)
    return Trends(analysis, timeline, table, min_count, options).frame()
