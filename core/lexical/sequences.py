"""Recurring word sequences, enumerated by increasing length. Punctuation ends a sequence."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from phrasescope.corpus.layer import Layer
from phrasescope.runtime.arrays import SpanGroups, count_values, group_spans
from phrasescope.runtime.jit import Array

MAX_SEQUENCE_LENGTH = 30


@dataclass(frozen=True, eq=False)
class FrequentSequences:
    """All sequences of `word_count` words that reach a minimum count, one per row."""

    word_count: int
    starts: Array
    """The token index of every occurrence, ascending."""
    occurrence_rows: Array
    """The row of each occurrence."""
    counts: Array
    first_starts: Array
    """The token index of each row's first occurrence."""

    def __len__(self) -> int:
        return len(self.counts)

    def find_rows(self, positions: Array) -> Array:
        """Return the row of the sequence at each of `positions`, which must all be in `starts`."""
        return self.occurrence_rows[self.starts.searchsorted(positions.astype(self.starts.dtype))]

    def compute_row_means(self, values: Array) -> Array:
        """Return each row's mean of `values`, which has one element per occurrence."""
        return np.bincount(self.occurrence_rows, values, len(self)) / self.counts

    def find_most_frequent_spellings(self, unfolded_layer: Layer) -> Array:
        """Return, for each row, the token index of an occurrence in its most frequent spelling."""
        variants = SpanGroups.from_spans(
            unfolded_layer.ids, self.starts, self.starts + self.word_count
        )
        groups = SpanGroups(self.occurrence_rows, self.first_starts, self.counts)
        return self.starts[groups.use_most_frequent_variants(variants).example_spans]


def filter_frequent_groups(
    group_ids: Array, first_spans: Array, min_count: int
) -> tuple[Array, SpanGroups]:
    """Return the mask of spans whose group has at least `min_count` members, and those groups.
    `group_ids` and `first_spans` are the result of `group_spans`.
    """
    counts = count_values(group_ids, np.zeros(len(first_spans), np.int64))
    is_frequent = counts >= min_count
    group_rows, span_mask = np.cumsum(is_frequent, dtype=np.int32) - 1, is_frequent.take(group_ids)
    return span_mask, SpanGroups(
        group_rows.take(group_ids[span_mask]), first_spans[is_frequent], counts[is_frequent]
    )


def iter_frequent_sequences(layer: Layer, min_count: int) -> Iterator[FrequentSequences]:
    """Yield the sequences of 1, 2, ... words that occur at least `min_count` times. A sequence is
    counted only where its prefix and suffix of one word fewer both reach `min_count`.
    """
    starts = layer.find_positions(layer.is_word).astype(np.uint32)
    for word_count in range(1, MAX_SEQUENCE_LENGTH + 1):
        span_mask, groups = filter_frequent_groups(
            *group_spans(layer.ids, starts, starts + word_count), min_count
        )
        first_starts, starts = starts[groups.example_spans], starts[span_mask]
        yield FrequentSequences(word_count, starts, groups.span_rows, groups.count, first_starts)
        starts = starts[:-1][starts[1:] == starts[:-1] + 1]
