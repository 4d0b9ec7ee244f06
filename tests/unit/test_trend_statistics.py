"""The slope and the p-value of a trend, against SciPy and enumerated permutations."""

import math
import random
from itertools import combinations, permutations
from operator import itemgetter

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy import stats

import phrasescope as ps


def build_corpus(counts, word_counts=None, years=None):
    """Return one document per period, with `counts[i]` hits of x among `word_counts[i]` words."""
    word_counts = word_counts or [max(counts) + 1] * len(counts)
    periods = zip(counts, word_counts, years or range(1600, 1600 + len(counts)), strict=True)
    documents = (
        ps.Document(
            str(year), ["x " * count + "y " * (word_count - count) + "."], {"year": str(year)}
        )
        for count, word_count, year in periods
    )
    return ps.Corpus.from_documents(documents, language="en")


def get_trend(*arguments):
    return ps.trends(build_corpus(*arguments), min_count=1).set_index("text").loc["x"]


def compute_kendall_score(values):
    return sum((later > earlier) - (later < earlier) for earlier, later in combinations(values, 2))


# A year, the number of hits in it, and its number of words.
PERIODS = st.tuples(st.integers(1900, 1999), st.sampled_from([1, 0, 0, 4]), st.integers(5, 300))


@settings(max_examples=8)
@given(st.lists(PERIODS, min_size=5, max_size=12, unique_by=itemgetter(0)).map(sorted))
def test_slope_equals_regression_over_single_words(rows):
    years, counts, word_counts = zip(*rows, strict=True)
    assume(sum(counts) > 1)
    periods = zip(counts, word_counts, strict=True)
    is_hit = [index < count for count, word_count in periods for index in range(word_count)]
    slope = stats.linregress(np.repeat(years, word_counts), np.multiply(is_hit, 1e6)).slope
    trend = get_trend(counts, word_counts, years)
    assert trend.slope == pytest.approx(slope, abs=1e-6)
    assert trend.change == pytest.approx(slope * np.ptp(years) / (np.mean(is_hit) * 1e6), abs=1e-9)


def test_slope_of_a_sparse_phrase_in_the_default_sample(sotu_analysis):
    rates = ps.Timeline(sotu_analysis.corpus).rates(["Let's get"])
    expected = stats.linregress(
        rates.time.repeat(rates.words), rates.per_million.repeat(rates.words)
    )
    assert ps.trends(sotu_analysis).set_index("text").slope["Let's get"] == pytest.approx(
        expected.slope
    )


def test_constant_rate_has_no_trend():
    trend = get_trend([1, 2, 3, 5, 1], [7, 14, 21, 35, 7])
    assert (trend.slope, trend.tau, trend.p) == (0, 0, 1)


def test_row_with_opposite_slope_and_tau_is_neither_rising_nor_falling():
    corpus = build_corpus([900, *range(1, 20)])
    trends = ps.Trends(corpus, ps.Timeline(corpus))
    assert (trends.columns.slope * trends.columns.tau < 0).all()
    assert (trends.columns.q < 0.05).all()
    assert not (trends.moving("rising") | trends.moving("falling")).any()


def test_four_rising_periods_are_not_significant():
    corpus = build_corpus([1, 2, 3, 4])
    trends = ps.Trends(corpus, ps.Timeline(corpus))
    assert list(trends.columns.p) == pytest.approx([2 / 24] * 2)
    assert not trends.moving("rising").any()


@settings(max_examples=20)
@given(st.lists(st.sampled_from([0, 0, 0, 1, 1, 2, 3, 4]), min_size=3, max_size=7).filter(any))
def test_p_value_equals_enumerated_permutations(counts):
    observed = abs(compute_kendall_score(counts))
    expected = np.mean([abs(compute_kendall_score(p)) >= observed for p in permutations(counts)])
    assert get_trend(counts).p == pytest.approx(expected)


@pytest.mark.parametrize(
    ("period_count", "method"),
    [(5, "exact"), (12, "exact"), (70, "exact"), (101, "exact"), (102, "asymptotic")],
)
def test_p_value_without_ties_equals_scipy(period_count, method):
    rng = random.Random(period_count)
    counts = sorted(range(period_count), key=lambda count: rng.gauss(count, period_count / 3))
    tau, p_value = stats.kendalltau(range(period_count), counts, method=method)
    trend = get_trend(counts)
    assert (trend.tau, trend.p) == pytest.approx((tau, p_value), rel=1e-9, abs=0)


def test_approximate_p_value_with_ties_equals_scipy():
    counts = random.Random(0).choices(range(5), k=300)
    expected = stats.kendalltau(range(300), counts, method="asymptotic")
    assert get_trend(counts).p == pytest.approx(expected.pvalue)


@pytest.mark.parametrize(("period_count", "hit_count"), [(21, 3), (70, 10), (200, 30)])
def test_p_value_of_a_sparse_row_equals_the_exact_rank_sum_test(period_count, hit_count):
    hits = random.Random(0).sample(range(period_count // 3, period_count), hit_count)
    misses = sorted(set(range(period_count)) - set(hits))
    expected = stats.mannwhitneyu(hits, misses, method="exact").pvalue
    counts = [int(period in hits) for period in range(period_count)]
    assert get_trend(counts).p == pytest.approx(expected, rel=1e-6, abs=0)


def test_extreme_p_value_keeps_its_precision():
    expected = 2 / math.comb(400, 100)
    assert get_trend([0] * 300 + [1] * 100).p == pytest.approx(expected, rel=1e-9, abs=0)
