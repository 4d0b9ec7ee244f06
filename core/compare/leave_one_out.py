"""Leave-one-out keyness, which discounts the evidence of any single source.

A source is one document, or all documents that share a metadata value such as a speaker or year.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from phrasescope.corpus.model import Corpus
from phrasescope.measures.keyness import compute_log_likelihood
from phrasescope.query.dispersion import get_part_labels
from phrasescope.query.sparse_counts import SparseCounts
from phrasescope.runtime.jit import Array

MAX_SOURCE_SHARE = 2 / 3
"""A metadata value that covers a larger fraction of a side's words characterizes the whole side, so
it is never left out.
"""
MIN_COLUMN_VALUES = 3
"""A column with fewer distinct values, such as sex or party, merely halves the corpus, so it
defines no sources.
"""


class SourcePartition(NamedTuple):
    """A partition of one side of a comparison into sources, by one metadata column."""

    names: list[str]
    source_by_part: Array
    """The index in `names` of each corpus part's source, or -1 if the part may not be left out."""


def iter_source_partitions(corpus: Corpus, part_word_counts: Array) -> Iterator[SourcePartition]:
    """Yield each distinct partition of a side: by each metadata column, then by document.

    `part_word_counts` has the word count of each corpus part, and 0 for parts outside the side.
    """
    labels, seen_partitions = get_part_labels(corpus), set()
    for column in [*labels.columns[1:], "document"]:
        codes, values = pd.factorize(labels[column].where(part_word_counts > 0))
        shares = np.bincount(codes[codes >= 0], part_word_counts[codes >= 0]) / max(
            part_word_counts.sum(), 1
        )
        if column == "document":
            is_source = shares < 1
        else:
            is_source = (shares <= MAX_SOURCE_SHARE) & (values.str.strip() != "")
            is_source &= labels[column].nunique() >= MIN_COLUMN_VALUES
        source_by_part = np.where(np.append(is_source, False)[codes], codes, -1)
        if is_source.any() and source_by_part.tobytes() not in seen_partitions:
            seen_partitions.add(source_by_part.tobytes())
            yield SourcePartition([f"{column}: {value}" for value in values], source_by_part)


def compute_min_log_likelihood(
    corpus: Corpus,
    part_counts: SparseCounts,
    part_word_counts: Array,
    other_counts: Array,
    other_word_count: int,
) -> tuple[Array, Array]:
    """Return each row's minimum log-likelihood over all ways to leave out one source.

    A row scores 0 unless its relative frequency is higher on this side than on the other.

    Args:
        corpus, part_counts, part_word_counts: This side's corpus, each row's count in each part,
            and each part's word count (0 outside the side).
        other_counts, other_word_count: Each row's total on the other side, and that side's size.

    Returns:
        The minimum scores, and the name of the source whose omission gives each one, or "" if no
            omission lowers it.
    """
    counts, word_count = part_counts.compute_totals(), int(part_word_counts.sum())

    def score_overuse(
        rows: Array, remaining_counts: Array, remaining_word_counts: Array | int
    ) -> Array:
        is_more_frequent = (
            remaining_counts * float(other_word_count) > other_counts[rows] * remaining_word_counts
        )
        return (
            compute_log_likelihood(
                remaining_counts, other_counts[rows], remaining_word_counts, other_word_count
            )
            * is_more_frequent
        )

    min_scores = score_overuse(np.arange(len(counts)), counts, word_count)
    source_names, part_counts = (
        np.full(len(counts), "", object),
        part_counts.filter_entries(min_scores[part_counts.rows] > 0),
    )
    for partition in iter_source_partitions(corpus, part_word_counts):
        _, rows, source_indices, source_counts = part_counts.group_parts(partition.source_by_part)
        source_word_counts = np.bincount(partition.source_by_part + 1, part_word_counts)[1:][
            source_indices
        ]
        scores = score_overuse(rows, counts[rows] - source_counts, word_count - source_word_counts)
        is_lower = scores < min_scores[rows]
        np.minimum.at(min_scores, rows, scores)
        is_minimum = is_lower & (scores == min_scores[rows])
        source_names[rows[is_minimum]] = np.array(partition.names, object)[
            source_indices[is_minimum]
        ]
    return min_scores, source_names
