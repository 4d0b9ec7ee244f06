"""Document filters on metadata, and counts for each part of a corpus."""

import re
from itertools import compress

import numpy as np

from phrasescope.corpus.metadata import parse_numbers, sort_distinct_values
from phrasescope.corpus.model import Corpus
from phrasescope.corpus.words import get_cumulative_word_counts
from phrasescope.errors import SettingError, require_choice
from phrasescope.options import DocumentFilter
from phrasescope.query.sparse_counts import SparseCounts
from phrasescope.runtime.arrays import search_sorted
from phrasescope.runtime.jit import Array


def compute_document_mask(corpus: Corpus, where: DocumentFilter) -> Array | None:
    """Return the mask of the documents that match `where`, or None if `where` is empty."""
    column_masks = []
    for column, values in where:
        require_choice("The column", column, tuple(corpus.documents))
        column_masks.append(corpus.documents[column].isin(values).to_numpy())
        if not np.all(column_masks, axis=0).any():
            raise SettingError(f"No document has {describe_document_filter(corpus, where)}.")
    return np.all(column_masks, axis=0) if column_masks else None


def parse_column_values(corpus: Corpus, column: str, text: str) -> list[str]:
    """Return the values of `column` that `text` specifies: one value, a comma-separated list, or a
    range such as 1950-1969.
    """
    require_choice("The column", column, tuple(corpus.documents))
    all_values = sort_distinct_values(corpus.documents[column])
    if text in all_values:
        return [text]
    if range_match := re.fullmatch(r"(\d+)[-–](\d+)", text):
        numbers = parse_numbers(all_values)
        return list(
            compress(
                all_values, (int(range_match[1]) <= numbers) & (numbers <= int(range_match[2]))
            )
        ) or [text]
    return [value.strip() for value in text.split(",")]


def describe_document_filter(corpus: Corpus, where: DocumentFilter) -> str:
    descriptions = []
    for column, values in where:
        all_values = sort_distinct_values(corpus.documents.get(column, values))
        selected_values = all_values.select(values) or values
        descriptions.append(f"{column}: {all_values.format_group_name(column, selected_values)}")
    return "; ".join(descriptions)


def count_words_by_part(corpus: Corpus, document_mask: Array | None = None) -> Array:
    """Return the word count of each part in `corpus.part_starts`, or 0 for a part outside
    `document_mask`.
    """
    word_counts = np.diff(get_cumulative_word_counts(corpus)[corpus.part_starts])
    return word_counts * compute_part_mask(corpus, document_mask)


def compute_part_mask(corpus: Corpus, document_mask: Array | None) -> Array:
    """Return the mask of the parts in `corpus.part_starts` that lie in `document_mask`."""
    first_sentences = corpus.part_starts[:-1]
    return (
        np.ones(len(first_sentences), bool)
        if document_mask is None
        else document_mask[corpus.document_of(first_sentences)]
    )


def compute_count_columns(
    corpus: Corpus, row_count: int, rows: Array, offsets: Array, document_mask: Array | None = None
) -> dict[str, Array]:
    """Return the columns count, per_million, range and dp for `row_count` rows. Occurrence `i`
    belongs to row `rows[i]` and starts at character `offsets[i]`, in ascending order.
    """
    part_offsets = search_sorted(offsets, corpus.sentence_starts[corpus.part_starts])
    return SparseCounts.from_occurrences(row_count, rows, part_offsets).compute_columns(
        count_words_by_part(corpus, document_mask)
    )
