"""Dispersion: how evenly hits are distributed over the parts of a corpus (Gries 2008)."""

import numpy as np

from phrasescope.runtime.jit import Array


def compute_dp(
    row_ids: Array, counts: Array, part_sizes: Array, corpus_size: int, row_count: int
) -> Array:
    """Return Gries's DP for each of `row_count` rows: 0 if even, near 1 if all in one small part.

    DP is half the summed distance between each part's share of the hits and of the text. That
    equals 1 − Σ min(share of the hits, share of the text), so parts without a hit can be omitted.

    Args:
        row_ids, counts, part_sizes: For each (row, part) pair: its row, its hits, and the words in
            its part. Every row in `row_ids` must have a hit.
        corpus_size: The words in all parts, including the omitted ones.
    """
    hit_shares = counts / np.bincount(row_ids, counts, row_count)[row_ids]
    text_shares = part_sizes / max(corpus_size, 1)
    return np.maximum(1 - np.bincount(row_ids, np.minimum(hit_shares, text_shares), row_count), 0)
