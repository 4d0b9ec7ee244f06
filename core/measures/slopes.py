"""Slopes and trend tests for many series at once. Each series is one row of a matrix."""

import math
from collections import defaultdict

import numpy as np

from phrasescope.runtime.caching import cache_in_process
from phrasescope.runtime.jit import Array, jit

MAX_EXACT_POINTS = 100
"""The test is exact if at most this many points lie outside a series's largest group of ties."""


def fit_slopes(times: Array, series: Array, weights: Array) -> Array:
    """Return the weighted least-squares slope of each row of `series` against `times`.

    times, weights: (points,). series: (rows, points).
    """
    deviations = times - np.average(times, weights=weights)
    # Subtracting the first point makes the slope of a constant series exactly 0.
    return (series - series[:, :1]) @ (weights * deviations) / (weights @ deviations**2)


def run_mann_kendall(series: Array) -> tuple[Array, Array]:
    """Return Kendall's τ-b against time, and its two-sided p-value, for each row of `series`.

    series: float64 (rows, points), with its points in time order.
    """
    row_count, point_count = series.shape
    concordant_counts, discordant_counts = np.zeros((2, row_count), np.int64)
    tie_sizes = np.zeros(series.shape, np.int32)
    _count_pairs(series, concordant_counts, discordant_counts, tie_sizes)
    tie_sizes.sort(axis=1)
    tau = (concordant_counts - discordant_counts) / np.sqrt(
        np.maximum(concordant_counts + discordant_counts, 1) * math.comb(point_count, 2)
    )

    rows_by_ties = defaultdict(list)
    for row, sizes in enumerate(tie_sizes):
        rows_by_ties[sizes.tobytes()].append(row)
    p_values = np.empty(row_count)
    for rows in rows_by_ties.values():
        sizes = tuple(filter(None, tie_sizes[rows[0], ::-1].tolist()))
        p_values[rows] = _compute_p_values(concordant_counts[rows], discordant_counts[rows], sizes)
    return tau, p_values


def adjust_p_values(p_values: Array) -> Array:
    """Adjust `p_values` for multiple testing, and return the false discovery rate of each
    (Benjamini and Hochberg 1995).
    """
    order, q_values = np.argsort(p_values)[::-1], np.empty(len(p_values))
    q_values[order] = np.minimum.accumulate(
        p_values[order] * len(p_values) / np.arange(len(p_values), 0, -1)
    )
    return q_values


def _compute_p_values(
    concordant_counts: Array, discordant_counts: Array, tie_sizes: tuple[int, ...]
) -> Array:
    """Return two-sided p-values for series whose groups of equal values have `tie_sizes`."""
    point_count = sum(tie_sizes)
    if point_count - tie_sizes[0] <= MAX_EXACT_POINTS:
        return np.minimum(
            2 * _compute_null_cdf(tie_sizes)[np.minimum(concordant_counts, discordant_counts)], 1
        )
    variance_term, *tie_corrections = (
        size * (size - 1) * (2 * size + 5) for size in (point_count, *tie_sizes)
    )
    z_scores = np.abs(concordant_counts - discordant_counts) / math.sqrt(
        (variance_term - sum(tie_corrections)) / 18
    )
    return np.array([math.erfc(z / math.sqrt(2)) for z in z_scores])


@cache_in_process(256)
def _compute_null_cdf(tie_sizes: tuple[int, ...]) -> Array:
    """Return P(discordant pairs ≤ k) over all permutations of a series, for k up to the median."""
    pair_count = math.comb(sum(tie_sizes), 2) - sum(math.comb(size, 2) for size in tie_sizes)
    probabilities = np.zeros(pair_count + 1)
    _fill_inversion_distribution(np.array(tie_sizes), probabilities)
    return probabilities[: pair_count // 2 + 1].cumsum()


@jit
def _fill_inversion_distribution(tie_sizes: Array, probabilities: Array) -> None:
    """Fill `probabilities`, all zeros, with the distribution of a multiset's inversion count.

    Its generating function is the q-multinomial coefficient of `tie_sizes`, which are descending.
    Adding the n-th point, as the j-th of its group, multiplies it by (1 − qⁿ) / (1 − qʲ). Only the
    lower half is computed, and then mirrored: in the upper tail the subtraction loses all digits.
    """
    probabilities[0], degree, n = 1, 0, tie_sizes[0]
    for size in tie_sizes[1:]:
        for j in range(1, size + 1):
            n += 1
            degree += n - j
            middle = degree // 2
            for k in range(middle, n - 1, -1):
                probabilities[k] -= probabilities[k - n]
            for k in range(j, middle + 1):
                probabilities[k] += probabilities[k - j]
            for k in range(middle + 1):
                probabilities[k] *= j / n
                probabilities[degree - k] = probabilities[k]


@jit
def _count_pairs(
    series: Array, concordant_counts: Array, discordant_counts: Array, tie_sizes: Array
) -> None:
    """Add each row's increasing pairs to `concordant_counts` and its decreasing pairs to
    `discordant_counts`, both int64 (rows,).

    tie_sizes: int32 (rows, points), zeros. It receives the size of each group of equal values, at
    the index of the group's first point.
    """
    for row, values in enumerate(series):
        for point, value in enumerate(values):
            smaller_count = larger_count = 0
            for earlier in range(point):
                smaller_count += values[earlier] < value
                larger_count += values[earlier] > value
            concordant_counts[row] += smaller_count
            discordant_counts[row] += larger_count
            first_tie_index = point if smaller_count + larger_count == point else 0
            while values[first_tie_index] != value:
                first_tie_index += 1
            tie_sizes[row, first_tie_index] += 1
