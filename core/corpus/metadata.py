"""Sorting and formatting the values of a metadata column, which are all strings."""

import re
from collections.abc import Collection, Iterable, Sequence

import numpy as np
import pandas as pd

from phrasescope.formatting import format_value
from phrasescope.runtime.jit import Array

_ISO_DATE = re.compile(r"(-?\d{4}(?:\D?\d\d?){0,2})(?:([T ]\d[\d:.]*)\s*(?:Z|[+-][\d:]+)?)?")
"""Captures the date and the time, but not the UTC offset. pandas alone also parses `today`."""


def parse_numbers(values: Collection[str]) -> Array:
    """Parse `values` as floats, with NaN for any that is not a finite number, such as a blank."""
    numbers = pd.to_numeric(pd.Series(list(values), dtype=object), errors="coerce").to_numpy(float)
    return np.where(np.isfinite(numbers), numbers, np.nan)


def parse_dates(values: Collection[str]) -> pd.Series:
    """Parse ISO 8601 values, such as 1961-01-30, 1961-01 or 1961, and give NaT for all others.

    The result is the local time as written: a UTC offset is dropped, not applied.
    """
    matches = (_ISO_DATE.fullmatch(value.strip()) for value in values)
    local_times = pd.Series([match and match.expand(r"\1\2") for match in matches], dtype=object)
    return pd.to_datetime(local_times, format="ISO8601", errors="coerce")


class ColumnValues(list[str]):
    """The distinct values of a metadata column, in the order of `Corpus.list_values`.

    Example:
        >>> years = corpus.list_values("year")
        >>> years.is_numeric, years.format_group_name("year", years[:3])
        (True, '1950 to 1952')
    """

    @property
    def is_numeric(self) -> bool:
        """Whether every value is a finite number."""
        return not np.isnan(parse_numbers(self)).any()

    def select(self, selected: Iterable[str]) -> list[str]:
        """Return the values that are among `selected`, in order and in linear time."""
        return list(filter(set(selected).__contains__, self))

    def format_group_name(self, column: str, selected: Sequence[str]) -> str:
        """Return a label for the documents whose value in `column` is one of `selected`, which
        must be in the order of this list.
        """
        if len(selected) <= 3 and not (len(selected) > 1 and self.is_numeric):
            return ", ".join(map(format_value, selected))
        selected_set = set(selected)
        indices = [index for index, value in enumerate(self) if value in selected_set]
        if self.is_numeric and indices[-1] - indices[0] == len(indices) - 1:
            return f"{self[indices[0]]} to {self[indices[-1]]}"
        return f"{len(selected):,} values of {column}"


def sort_distinct_values(values: Iterable[str]) -> ColumnValues:
    """Return the distinct `values` of a metadata column, sorted numerically or chronologically.
    Values that do not parse, such as blanks or names, follow in their original order.
    """
    distinct_values = list(dict.fromkeys(values))
    keys = pd.DataFrame(
        {"number": parse_numbers(distinct_values), "date": parse_dates(distinct_values)}
    )
    sort_column = keys.columns[keys.count().argmax()]
    order = keys[sort_column].sort_values(kind="stable").index
    return ColumnValues(distinct_values[index] for index in order)
