"""Parsing dates in metadata, and selecting among many metadata values."""

import pytest

import phrasescope as ps
from pages.shared.widgets import documents
from phrasescope.corpus.metadata import sort_distinct_values

VALUE_COUNT = 1000


def build_corpus(values):
    return ps.Corpus.from_documents(
        (ps.Document(f"d{n}", ["a b"], {"when": value}) for n, value in enumerate(values)),
        language="en",
    )


@pytest.mark.parametrize(
    ("value", "day"),
    [
        ("1961-12-31T23:30:00-05:00", "1961-12-31"),
        ("1962-01-01T00:30:00+09:00", "1962-01-01"),
        ("1961-12-31 23:30:00.250 -0500", "1961-12-31"),
        ("19611231T2330-05", "1961-12-31"),
        ("1961-12-31T23:59:59Z", "1961-12-31"),
        ("1961/12/31", "1961-12-31"),
        ("1961-12", "1961-12-01"),
    ],
)
def test_date_is_binned_in_its_own_time_zone(value, day):
    corpus = build_corpus([value, "1970-01-01T12:00+02:00", "1980-01-01"])
    assert ps.Timeline(corpus, "when", "day").periods.period[0] == day
    assert ps.Timeline(corpus, "when", "year").periods.period[0] == day[:4]


@pytest.mark.parametrize("word", ["today", "now", " now "])
def test_relative_date_is_undated(word):
    dates = [f"{year}-05-01" for year in (*range(1961, 1967), 2999)]
    timeline = ps.Timeline(build_corpus([word, *dates]), "when")
    assert (timeline.undated, len(timeline.periods), timeline.step) == (1, 7, "day")
    assert sort_distinct_values(["then", word, "later"]) == ["then", word, "later"]


def test_dates_sort_as_written():
    values = ["1961-12-31T23:30:00-05:00", "1962-01-01T00:30:00+09:00"]
    assert sort_distinct_values(values[::-1]) == values


class CountingString(str):
    """A string that counts its equality comparisons and keeps its type under `str()`."""

    comparison_count = 0
    __hash__ = str.__hash__

    def __eq__(self, other):
        CountingString.comparison_count += 1
        return super().__eq__(other)

    def __str__(self):
        return self


@pytest.mark.parametrize(
    "select",
    [
        lambda corpus, values: ps.Side.group(corpus, "when", values).name,
        lambda corpus, values: ps.Query("a", where={"when": values}).describe_options(corpus)[0],
        lambda corpus, values: "{from} to {to}".format_map(
            documents.encode_selection(values, corpus.list_values("when"))
        ),
    ],
    ids=["group", "search options", "URL"],
)
def test_selecting_values_takes_linearly_many_comparisons(select):
    corpus = build_corpus(map(str, range(VALUE_COUNT)))
    CountingString.comparison_count = 0
    description = select(corpus, [CountingString(n) for n in range(500, VALUE_COUNT)])
    assert description.endswith("500 to 999")
    assert CountingString.comparison_count < 10 * VALUE_COUNT
