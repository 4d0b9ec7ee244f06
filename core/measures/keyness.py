"""Keyness: the significance and effect size of a frequency difference between two corpora."""

import numpy as np

from phrasescope.measures.association import compute_deviance
from phrasescope.runtime.jit import Array


def compute_log_likelihood(
    counts_a: Array, counts_b: Array, size_a: Array | int, size_b: int
) -> Array:
    """Return G², the deviance of `counts_a` and `counts_b` from the counts expected at their pooled
    rate (Rayson and Garside 2000).
    """
    pooled_rate = (counts_a + counts_b) / (size_a + size_b)
    return compute_deviance([(counts_a, pooled_rate * size_a), (counts_b, pooled_rate * size_b)])


def compute_log_ratio(counts_a: Array, counts_b: Array, size_a: int, size_b: int) -> Array:
    """Return log₂ of the rate in corpus a over the rate in corpus b, after Hardie. A count of zero
    is replaced by 0.5.
    """
    return np.log2((np.maximum(counts_a, 0.5) / size_a) / (np.maximum(counts_b, 0.5) / size_b))
