"""Group the documents of a corpus into periods, by a metadata column of numbers or dates."""

from collections.abc import Iterable
from contextlib import suppress

import numpy as np
import pandas as pd

from phrasescope.corpus.metadata import parse_dates, parse_numbers
from phrasescope.corpus.model import Corpus, require_corpus
from phrasescope.errors import SettingError, require_choice
from phrasescope.options import PERIOD_STEPS
from phrasescope.query.parts import count_words_by_part
from phrasescope.query.search import Query, to_query
from phrasescope.query.spans import Spans
from phrasescope.runtime.caching import cache_on_instance
from phrasescope.runtime.jit import Array

MIN_PERIODS, MIN_AUTO_STEP_PERIODS, MAX_PERIODS = 3, 8, 400
_DATE_UNITS = {"day": "D", "month": "M", "year": "Y"}


class Timeline:
    """A corpus divided into periods, for tracking the frequency of searches over time.

    Args:
        corpus: The corpus to divide. Documents without a number or a date are excluded.
        by: A metadata column of numbers, or of dates written as in 1961-01-30. By default,
            one named year or date, or else the first that assigns most documents a period.
        step: "day", "month", "year" or "decade". For numbers, "year" takes each value, and "decade"
            each ten. "auto" takes years, or for dates that span under eight, months or days.

    Attributes:
        periods: One row per nonempty period, in time order: period (its name), time and words.
        period_of: For each document, its row index in `periods`, or -1 if it is excluded.

    Example:
        >>> rates = ps.Timeline(corpus, "year", "decade").rates(["war", "peace"])
        >>> rates[["text", "period", "count"]].to_numpy()[0].tolist()
        ['war', '1950s', 110]
    """

    def __init__(self, corpus: Corpus, by: str | None = None, step: str = "auto") -> None:
        require_corpus(corpus)
        if by is None and not Timeline.find_columns(corpus):
            raise SettingError(f"“{corpus.name}” has no metadata of numbers or dates to follow.")
        by = Timeline.find_columns(corpus)[0] if by is None else by
        require_choice("by", by, tuple(corpus.documents))
        require_choice("step", step, PERIOD_STEPS)
        self.corpus, self.by = corpus, by
        values = corpus.documents[by].str.strip()
        numbers, dates = parse_numbers(values), parse_dates(values).to_numpy()
        self.has_dates = bool(np.isnan(numbers).sum() > np.isnat(dates).sum())
        self.step, times, period_names = (
            _bin_dates(dates, step) if self.has_dates else _bin_numbers(numbers, step)
        )
        word_counts = count_words_by_part(corpus) if len(values) > 1 else np.zeros(1, np.int64)
        self.period_of, period_times = pd.factorize(
            np.where(word_counts > 0, times, np.nan), sort=True
        )
        if not MIN_PERIODS <= len(period_times) <= MAX_PERIODS:
            raise SettingError(
                f"By {self.step}, “{by}” gives {len(period_times):,} periods, and a trend needs "
                f"{MIN_PERIODS} to {MAX_PERIODS}. Choose another step, or a column of numbers "
                "or of dates written as in 1961-01-30."
            )
        name_by_time = dict(zip(times, period_names, strict=True))
        self.periods = pd.DataFrame(
            {
                "period": map(name_by_time.get, period_times),
                "time": period_times,
                "words": self._sum_by_period(word_counts),
            }
        )

    @property
    def undated(self) -> int:
        """The number of documents that belong to no period."""
        return int((self.period_of < 0).sum())

    def rates(self, patterns: Iterable[str | Query]) -> pd.DataFrame:
        """Return the frequency of each of the `patterns` in each period. The columns are text,
        period, time, words, count and per_million.
        """
        tables = []
        for query in map(to_query, [patterns] if isinstance(patterns, str) else patterns):
            hits = query.hits(self.corpus)
            word_counts = self._sum_by_period(count_words_by_part(self.corpus, hits.documents))
            counts = self._sum_by_period(hits.count_from(self.corpus.document_starts))
            table = self.periods.assign(words=word_counts, count=counts)[word_counts > 0]
            table.insert(0, "text", query.pattern)
            tables.append(table.assign(per_million=table["count"] / table["words"] * 1e6))
        return pd.concat(tables or [pd.DataFrame()], ignore_index=True)

    def spans(self, pattern: str | Query, period: str | None = None) -> Spans:
        """Return the hits of `pattern` in the period named `period`, or by default in
        all periods.
        """
        rows = self.periods.index[(self.periods["period"] == period) | (period is None)]
        return to_query(pattern).hits(self.corpus).in_documents(np.isin(self.period_of, rows))

    @staticmethod
    @cache_on_instance()
    def find_columns(corpus: Corpus) -> list[str]:
        """Return the metadata columns of `corpus` that assign most documents a period, with any
        that is named year, date or time first.
        """
        columns = []
        for column in corpus.metadata_columns:
            with suppress(SettingError):
                if 2 * Timeline(corpus, column).undated < len(corpus.documents):
                    columns.append(column)
        return sorted(columns, key=lambda name: name.lower() not in ("year", "date", "time"))

    def _sum_by_period(self, document_values: Array) -> Array:
        return np.bincount(self.period_of + 1, document_values)[1:].astype(np.int64)


def _bin_dates(dates: Array, step: str) -> tuple[str, Array, list[str]]:
    """Return the resolved `step`, and each document's time in years and period name."""
    years = np.where(np.isnat(dates), np.nan, dates.astype("M8[Y]").astype(np.int64) + 1970.0)
    if step == "auto":
        period_counts = {
            name: pd.Series(dates.astype(f"M8[{unit}]")).nunique()
            for name, unit in _DATE_UNITS.items()
        }
        step = next(
            (name for name in ("year", "month") if period_counts[name] >= MIN_AUTO_STEP_PERIODS),
            "day",
        )
    if step in ("year", "decade"):
        return _bin_numbers(years, step)
    periods = dates.astype(f"M8[{_DATE_UNITS[step]}]")
    times = 1970 + periods.astype(np.int64) / (12 if step == "month" else 365.2425)
    return step, np.where(np.isnat(dates), np.nan, times), list(map(str, periods))


def _bin_numbers(numbers: Array, step: str) -> tuple[str, Array, list[str]]:
    """As `_bin_dates`, for `numbers`. Bins widen until there are at most `MAX_PERIODS`."""
    if step in ("day", "month"):
        raise SettingError(f"A {step} needs dates, and this column has numbers. Choose year.")
    bin_width = 10 if step == "decade" else 0
    times = numbers // bin_width * bin_width if bin_width else numbers
    while pd.Series(times).nunique() > MAX_PERIODS:
        bin_width = bin_width * 10 or 1
        times = numbers // bin_width * bin_width
    suffix = "s" * (bin_width > 1)
    return "year" if step == "auto" else step, times, [f"{time:.12g}{suffix}" for time in times]
