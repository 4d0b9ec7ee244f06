"""Counts of adjacent token pairs, shared by all measures, levels and laws."""

import numpy as np
import pandas as pd

from phrasescope.corpus.layer import Layer
from phrasescope.corpus.tokeniser import SENTENCE_END_ID
from phrasescope.runtime.caching import cache_on_instance
from phrasescope.runtime.jit import Array, jit
from phrasescope.units.combinability import MEASURES


class BigramCounts:
    """The distinct token pairs, ordered by left token. A pair with END is a sentence boundary."""

    def __init__(self, tokens: Layer) -> None:
        self._frequencies = frequencies = tokens.frequencies
        self.pair_ids = np.empty(len(tokens.ids), np.uint32)
        """The id of the pair that starts at each token position."""
        by_type = np.empty((len(tokens.ids), 2), np.uint32)
        pair_table = np.empty((len(tokens.ids) + 1, 3), np.uint32)
        pair_count = _count_pairs(tokens.ids, frequencies, by_type, self.pair_ids, pair_table)
        self.left_ids, self.right_ids, self.pair_counts = pair_table[:pair_count].T.copy()
        self.is_within_sentence = (self.left_ids != SENTENCE_END_ID) & (
            self.right_ids != SENTENCE_END_ID
        )
        self._right_type_counts = np.bincount(
            self.left_ids[self.is_within_sentence], minlength=len(frequencies)
        )
        self._left_type_counts = np.bincount(
            self.right_ids[self.is_within_sentence], minlength=len(frequencies)
        )

    @cache_on_instance(len(MEASURES))
    def get_pair_scores(self, measure: str) -> Array:
        """Return the score of each pair under `measure`, with NaN for sentence boundaries."""
        scores = self.score_counts(
            measure, self._gather_counts(self.left_ids, self.right_ids, self.pair_counts)
        )
        scores[~self.is_within_sentence] = np.nan
        return scores

    def get_gap_counts(self, ids: Array) -> pd.DataFrame:
        """Return f_xy, f_x, f_y, n_x and n_y for each gap in `ids`. An unknown token's are 0."""
        left, right = ids[:-1], ids[1:]
        starts = self.left_ids.searchsorted(np.maximum(left, 0).astype(np.uint32))
        stops = self.left_ids.searchsorted(np.maximum(left, 0).astype(np.uint32), "right")
        pair_counts = [
            self.pair_counts[start:stop][self.right_ids[start:stop] == y].sum() * (x >= 0)
            for x, y, start, stop in zip(left, right, starts, stops, strict=True)
        ]
        counts = pd.DataFrame(self._gather_counts(left, right, np.array(pair_counts, np.int64)))
        counts.loc[left < 0, ["f_x", "n_x"]] = 0
        counts.loc[right < 0, ["f_y", "n_y"]] = 0
        return counts

    @staticmethod
    def score_counts(measure: str, counts: dict[str, Array]) -> Array:
        """Apply `measure` to `counts`. Unseen pairs (f_xy == 0) score minus infinity."""
        with np.errstate(divide="ignore", invalid="ignore"):
            scores = MEASURES[measure].score(**counts)
        scores[counts["f_xy"] == 0] = -np.inf
        return scores

    def _gather_counts(self, left: Array, right: Array, pair_counts: Array) -> dict[str, Array]:
        return {
            "f_xy": pair_counts.astype(np.int64),
            "f_x": self._frequencies.take(left),
            "f_y": self._frequencies.take(right),
            "n_x": self._right_type_counts.take(left),
            "n_y": self._left_type_counts.take(right),
        }


@cache_on_instance()
def get_bigram_counts(tokens: Layer) -> BigramCounts:
    return BigramCounts(tokens)


@jit
def _count_pairs(
    ids: Array, frequencies: Array, by_type: Array, pair_ids: Array, pair_table: Array
) -> int:
    """Fill `pair_ids`, and `pair_table` with rows of (left, right, count). Return the row count.

    Positions are bucket-sorted by token, so an array indexed by token id replaces a hash table.

    ids: unsigned (tokens,), and frequencies: int64 (types,), their exact counts. The others are
    uint32: pair_ids (tokens,), the scratch buffer by_type (tokens, 2), and pair_table (tokens + 1,
    3).
    """
    bucket_cursors = np.empty(len(frequencies), np.int64)
    bucket_start = 0
    for token_id in range(len(frequencies)):
        bucket_cursors[token_id] = bucket_start
        bucket_start += frequencies[token_id]
    for position in range(len(ids)):
        bucket_index = np.uint32(bucket_cursors[ids[position]])
        bucket_cursors[ids[position]] += 1
        by_type[bucket_index, 0] = position
        by_type[bucket_index, 1] = ids[np.uint32(min(position + 1, len(ids) - 1))]

    last_pair_ids = np.full(len(frequencies), -1, np.int64)  # indexed by right token
    pair_count = 0
    for left in range(len(frequencies)):
        first_pair = pair_count
        for row in range(bucket_cursors[left] - frequencies[left], bucket_cursors[left]):
            right = by_type[row, 1]
            is_new = last_pair_ids[right] < first_pair
            pair = np.uint32(pair_count if is_new else last_pair_ids[right])
            pair_table[np.uint32(pair_count), 2] = 0
            pair_table[pair, 0], pair_table[pair, 1] = left, right
            pair_table[pair, 2] += 1
            last_pair_ids[right] = pair_ids[by_type[row, 0]] = pair
            pair_count += is_new
    return pair_count
