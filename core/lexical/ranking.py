"""The score of an expression. It uses no word list and no language-specific knowledge.

docs/method.md defines each factor, and docs/performance.md says how the formula was chosen.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from phrasescope.corpus.model import Corpus
from phrasescope.corpus.words import word_count
from phrasescope.lexical.boundary_index import BoundaryIndex
from phrasescope.lexical.sequences import FrequentSequences
from phrasescope.query.sparse_counts import SparseCounts
from phrasescope.runtime.jit import Array

FORMULA = "(spread − 1) × bond × ends⁸ × (0.1 + used) × (0.1 + unbroken) / words"
WORDS_PER_SPREAD_PART, MIN_SPREAD_PART_COUNT = 5000, 100
FACTORS = ("spread", "bond", "ends", "used", "unbroken")
_FRAGMENT_SHARE, _OUTSCORED_FRAGMENT_SHARE = 0.95, 0.8


def count_spread_parts(corpus: Corpus) -> int:
    """Return the number of equal parts over which the `spread` factor is counted. It grows with the
    corpus: with a fixed number, the most frequent expressions of a large corpus and far rarer ones
    would both occur in every part.
    """
    return max(word_count(corpus) // WORDS_PER_SPREAD_PART, MIN_SPREAD_PART_COUNT)


def _add_score_column(factors: pd.DataFrame, length: int) -> pd.DataFrame:
    spread, bond, ends, used, unbroken = (factors[name].to_numpy() for name in FACTORS)
    segmentation_factor = ends**8 * (0.1 + used) * (0.1 + unbroken)
    return factors.assign(score=(spread - 1) * bond * segmentation_factor / length)


def iter_factor_tables(
    sequences_by_length: list[FrequentSequences], boundary_index: BoundaryIndex, part_count: int
) -> Iterator[pd.DataFrame]:
    """Yield a table of FACTORS and scores for each sequence length from two words. Spread is
    counted over `part_count` equal parts of the corpus.
    """
    is_cut = boundary_index.get_cut_mask("phrases")
    cut_counts = is_cut.astype(np.uint8) + boundary_index.get_cut_mask("dice")
    cumulative_cuts = np.append(0, np.cumsum(is_cut, dtype=np.int32))
    for sequences in sequences_by_length[1:]:
        first_indices = sequences.starts.astype(np.int64)
        last_indices = first_indices + sequences.word_count - 1
        part_offsets = first_indices.searchsorted(np.linspace(0, len(is_cut), part_count + 1))
        factors = pd.DataFrame(
            {
                "spread": SparseCounts.from_occurrences(
                    len(sequences), sequences.occurrence_rows, part_offsets
                ).compute_ranges(),
                "bond": _compute_bond(sequences, sequences_by_length),
                "ends": sequences.compute_row_means(
                    cut_counts[first_indices - 1] + cut_counts[last_indices]
                )
                / 4,
                "used": sequences.compute_row_means(
                    boundary_index.is_piece("phrases", first_indices, sequences.word_count)
                ),
                "unbroken": sequences.compute_row_means(
                    cumulative_cuts[last_indices] == cumulative_cuts[first_indices]
                ),
            }
        )
        yield _add_score_column(factors, sequences.word_count)


def _compute_bond(
    sequences: FrequentSequences, sequences_by_length: list[FrequentSequences]
) -> Array:
    """Return `f / min(f1, f2) * sqrt(2 * f / (f1 + f2))` for each sequence, where `f` is its count
    and `f1` and `f2` are those of its halves. Each term is taken at the split that minimizes it.
    """
    rarer_half_counts, half_count_sums = np.zeros((2, len(sequences)), np.int64)
    for split in range(1, sequences.word_count):
        head, tail = (
            sequences_by_length[split - 1],
            sequences_by_length[sequences.word_count - split - 1],
        )
        head_counts = head.counts[head.find_rows(sequences.first_starts)]
        tail_counts = tail.counts[tail.find_rows(sequences.first_starts + split)]
        rarer_half_counts = np.maximum(rarer_half_counts, np.minimum(head_counts, tail_counts))
        half_count_sums = np.maximum(half_count_sums, head_counts + tail_counts)
    return sequences.counts / rarer_half_counts * np.sqrt(2 * sequences.counts / half_count_sums)


def compute_fragment_mask(
    sequences: FrequentSequences,
    scores: Array,
    longer_sequences: FrequentSequences,
    longer_scores: Array,
) -> Array:
    """Return the mask of `sequences` that are fragments of one of `longer_sequences`, which have
    one more word. The longer sequence must account for `_FRAGMENT_SHARE` of the occurrences, or for
    `_OUTSCORED_FRAGMENT_SHARE` if it has the higher score.
    """
    is_fragment = np.zeros(len(sequences), np.bool_)
    for offset in (0, 1):
        rows = sequences.find_rows(longer_sequences.first_starts + offset)
        share = longer_sequences.counts / sequences.counts[rows]
        is_subsumed = (share >= _FRAGMENT_SHARE) | (
            (share >= _OUTSCORED_FRAGMENT_SHARE) & (longer_scores > scores[rows])
        )
        is_fragment[rows[is_subsumed]] = True
    return is_fragment
