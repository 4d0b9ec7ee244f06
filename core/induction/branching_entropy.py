"""Branching entropy (Harris): the next letter is least predictable at a word boundary."""

import numpy as np

from phrasescope.induction.substrings import MAX_SHORT_LENGTH, UNIQUE_ID, Substrings
from phrasescope.runtime.jit import Array

ENTROPY_WEIGHT = 0.36
"""The increase in the log odds of a cut per nat of entropy."""


def compute_cut_log_odds(substrings: Substrings, forced_cuts: Array) -> Array:
    """Return the log odds of a cut at each gap: float64 (letters + 1,), with mean 0 over the gaps
    outside `forced_cuts`.

    Each short string that stops at the gap adds the entropy of the letter after it, and each that
    starts there adds that of the letter before it, less the mean for strings of that length.
    """
    log_odds = np.zeros(len(forced_cuts))
    for length in range(1, MAX_SHORT_LENGTH):
        starts = np.flatnonzero(substrings.short_ids[length - 1] != UNIQUE_ID)
        if len(starts):
            ids, extended_ids = (
                substrings.short_ids[length - 1, starts],
                substrings.short_ids[length],
            )
            log_odds[starts + length] += _compute_excess_entropy(
                ids, extended_ids[starts], substrings.counts
            )
            log_odds[starts] += _compute_excess_entropy(
                ids, extended_ids[starts - 1], substrings.counts
            )
    return ENTROPY_WEIGHT * (log_odds - log_odds[~forced_cuts].mean())


def _compute_excess_entropy(ids: Array, extended_ids: Array, counts: Array) -> Array:
    """Return H(w) minus its mean over all occurrences, for each occurrence of a string w in `ids`.

    H(w) is the mean of log(count(w) / count(w extended by its neighbor)). A forced cut counts as a
    unique neighbor.
    """
    surprisal = np.log(counts[ids] / counts[extended_ids])
    return np.bincount(ids, surprisal)[ids] / counts[ids] - surprisal.mean()
