"""Phrases (used candidates bounded by function words or sentence boundaries) and their kernels."""

import numpy as np
import pandas as pd

from phrasescope.mining.iteration import MiningResult
from phrasescope.mining.lookup import (
    CandidateRows,
    count_candidates,
    get_candidate_texts,
)
from phrasescope.phrases.function_words import FunctionWords
from phrasescope.phrases.kernels import KernelRows
from phrasescope.query.inventory import Inventory
from phrasescope.runtime.arrays import argsort_descending, count_true_in_spans
from phrasescope.runtime.jit import Array

type Phrases = Inventory[PhraseRows]


def find_phrase_ids(function_words: FunctionWords) -> Array:
    """Return the used candidates with a function word or sentence boundary at both ends."""
    candidates = function_words.mining.candidates
    used_ids = np.flatnonzero(function_words.mining.uses)
    has_valid_start = (
        function_words.get_prefix_lengths(used_ids) >= 0
    ) | candidates.begins_sentence()[used_ids]
    has_valid_end = (function_words.get_suffix_lengths(used_ids) >= 0) | candidates.ends_sentence(
        used_ids
    )
    return used_ids[has_valid_start & has_valid_end]


class PhraseRows(CandidateRows):
    """One row per phrase. Phrases and kernels are ranked by `interest`: uses × log₂ word count, or
    0 if every word is a function word. A kernel's use count is the sum over its phrases.
    """

    def __init__(self, function_words: FunctionWords) -> None:
        mining, ids = function_words.mining, find_phrase_ids(function_words)
        ids = ids[argsort_descending(mining.uses[ids])]
        kernels = KernelRows.from_parts(mining, ids, *function_words.get_kernel_bounds(ids))
        has_content = (
            mining.tokens.count_tokens_in_spans(
                *kernels.get_offsets(), _get_content_word_mask(function_words)
            )
            > 0
        )
        word_counts = mining.tokens.count_words_in_spans(
            *map(mining.symbols.get_offsets, mining.candidates.get_spans(ids))
        )
        order = argsort_descending(
            _compute_interest(mining.uses[ids], word_counts * has_content[kernels.groups.span_rows])
        )
        word_counts = kernels.columns["words"].to_numpy()
        interest = _compute_interest(kernels.groups.count, word_counts * has_content)
        self.kernels = Inventory(kernels.rank_by("interest", interest))

        ids = ids[order]
        self.length_unit = "symbols" if function_words.has_empty_string else "words"
        lengths = _measure_lengths(mining, ids, self.length_unit)
        super().__init__(mining, ids, count_candidates(mining, ids).assign(length=lengths))

    def count_by_length(self) -> pd.DataFrame:
        """Return the data of the paper's two charts: the phrase count and M(w) / O(w) by length."""
        mined_occurrences = self.mining.candidates.occurrences[self.ids].astype(np.int64)
        groups = self.columns.assign(occurrences=mined_occurrences).groupby("length")
        table = groups[["uses", "occurrences"]].sum().assign(phrases=groups.size()).reset_index()
        return table.assign(share_used=table["uses"] / table["occurrences"])


def _measure_lengths(mining: MiningResult, ids: Array, unit: str) -> Array:
    """Return the length of each candidate in `ids`. `unit` is "symbols" or "words"."""
    candidates = mining.candidates
    lengths = candidates.length[ids].astype(np.int64)
    if unit == "symbols":
        return lengths
    symbols, starts = candidates.symbols, candidates.position[ids]
    is_space = symbols.ids == symbols.type_to_id.get(" ", -1)
    space_counts = count_true_in_spans(is_space, starts, starts + lengths).astype(np.int64)
    boundary_counts = (
        space_counts + candidates.begins_sentence()[ids] + candidates.ends_sentence(ids)
    )
    return np.maximum(boundary_counts - 1, 0)


def _compute_interest(use_counts: Array, word_counts: Array) -> Array:
    return use_counts * np.log2(np.maximum(word_counts, 1))


def _get_content_word_mask(function_words: FunctionWords) -> Array:
    """Return a mask over the token vocabulary: true unless punctuation or a function word."""
    tokens = function_words.mining.tokens
    is_content = tokens.is_word.copy()
    for text in get_candidate_texts(function_words.mining, function_words.ids):
        ids = tokens.encode(text.strip())[0]
        if len(ids) == 1 and ids[0] >= 0:
            is_content[ids[0]] = False
    return is_content
