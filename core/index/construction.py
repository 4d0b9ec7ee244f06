"""Finding the candidates, in linear passes over a suffix array.

A string with two different continuations is an interval of the suffix array, and it is a candidate
if the symbols before its occurrences differ too. Each sentence border counts as a symbol unlike any
other. Every suffix-tree ancestor of a candidate is a candidate, so the intervals nest as prefixes.
"""

import numpy as np

from phrasescope.corpus.layer import Layer
from phrasescope.corpus.tokeniser import SENTENCE_END_ID
from phrasescope.index.candidates import EMPTY, Candidates
from phrasescope.index.suffixes import PartitionedSuffixes
from phrasescope.runtime.integer_limits import (
    LCP_LENGTH_BITS,
    MAX_SENTENCE_LENGTH,
    require_within_limit,
)
from phrasescope.runtime.jit import PREFETCH_DISTANCE, Array, jit, prefetch
from phrasescope.runtime.progress import ProgressCallback, ignore_progress, start_stage
from phrasescope.runtime.threads import map_parallel, split_into_blocks, split_range

# A common-prefix length and this flag share 16 bits, so one random read fetches both.
_LEFT_DIFFERS_FLAG = 1 << LCP_LENGTH_BITS
_BLOCK_SIZE = 1 << 22


def find_candidates(
    symbols: Layer, suffixes: PartitionedSuffixes, on_progress: ProgressCallback = ignore_progress
) -> Candidates:
    """Return the maximal repeats of `symbols`. Call `link_suffixes` to fill in their `suffix`."""
    max_sentence_length = int(np.diff(symbols.sentence_starts).max()) - 1
    require_within_limit(
        MAX_SENTENCE_LENGTH, max_sentence_length, "symbols in one sentence", "Split it."
    )
    report_fraction = start_stage(on_progress, "Finding repeated strings")
    text, suffix_array, excluded_positions = symbols.ids, *(array.positions for array in suffixes)
    predecessors, lcp = np.empty(len(text), np.uint32), np.empty(len(text), np.uint16)
    predecessors[excluded_positions] = len(text) - 1  # a sentence end, so the LCP is 0
    rank_blocks, position_blocks = (
        split_range(len(suffix_array), _BLOCK_SIZE),
        split_range(len(text), _BLOCK_SIZE),
    )
    map_parallel(
        lambda block: _fill_predecessors(suffix_array, predecessors, *block),
        rank_blocks,
        report_fraction,
    )
    map_parallel(
        lambda block: _fill_lcp(text, predecessors, lcp, *block), position_blocks, report_fraction
    )

    # All suffixes in an interval have the same first symbol, so blocks can split where it changes.
    mined_frequencies = symbols.frequencies - np.bincount(
        text[excluded_positions], minlength=len(symbols.vocabulary)
    )
    symbol_ranks = np.append(0, np.cumsum(mined_frequencies[mined_frequencies > 0]))
    interval_blocks = [
        symbol_ranks[list(block)].tolist() for block in split_into_blocks(symbol_ranks, _BLOCK_SIZE)
    ]
    intervals = map_parallel(
        lambda block: _find_intervals(suffix_array, lcp, *block), interval_blocks, report_fraction
    )

    counts_by_length = np.array(
        [
            np.bincount(block_intervals[:, 2], minlength=MAX_SENTENCE_LENGTH + 1)
            for block_intervals in intervals
        ]
    )
    bucket_sizes = counts_by_length.T.ravel()
    next_ids = (
        (1 + np.cumsum(bucket_sizes) - bucket_sizes)
        .reshape(-1, len(interval_blocks))
        .T.astype(np.uint32, order="C")
    )
    candidate_count = 1 + int(bucket_sizes.sum())
    first_rank, occurrences, prefix, suffix = (
        np.zeros(candidate_count, np.uint32) for _ in range(4)
    )
    length = np.zeros(candidate_count, np.uint16)
    occurrences[EMPTY] = len(suffix_array)
    longest = predecessors  # reuses the buffer, which is no longer needed
    longest[excluded_positions] = EMPTY
    columns = (length, first_rank, occurrences, prefix)
    map_parallel(
        lambda i: _assign_ids(
            suffix_array, intervals[i], next_ids[i], longest, *columns, *interval_blocks[i]
        ),
        range(len(interval_blocks)),
        report_fraction,
    )
    return Candidates(symbols, suffixes, longest, *columns, suffix)


def link_suffixes(candidates: Candidates, on_progress: ProgressCallback = ignore_progress) -> None:
    """Fill in `candidates.suffix`. This is separate from `find_candidates` because it is slow on
    periodic text, which the caller must reject first.
    """
    arrays = (
        candidates.longest,
        candidates.position,
        candidates.length,
        candidates.prefix,
        candidates.suffix,
    )
    report_fraction = start_stage(on_progress, "Linking repeated strings")
    map_parallel(
        lambda block: _fill_suffix_links(*arrays, *block),
        split_range(len(candidates), _BLOCK_SIZE, 4),
        report_fraction,
    )


@jit
def _fill_predecessors(suffix_array: Array, predecessors: Array, start: int, stop: int) -> None:
    """For each rank in `start:stop`, store the preceding suffix's position in `predecessors`.

    suffix_array: uint32 (ranks,). predecessors: uint32 (positions,).
    The suffix at rank 0 is a sentence end, so its predecessor is irrelevant.
    """
    for rank in range(start, stop):
        prefetch(predecessors, suffix_array[min(rank + PREFETCH_DISTANCE, stop - 1)])
        predecessors[suffix_array[rank]] = suffix_array[rank - 1]


@jit
def _fill_lcp(text: Array, predecessors: Array, lcp: Array, start: int, stop: int) -> None:
    """Fill `lcp[start:stop]`, using Kärkkäinen, Manzini and Puglisi's Φ method.

    Each entry is the length of the longest common prefix, within the sentence, of a suffix and its
    predecessor, plus _LEFT_DIFFERS_FLAG if the symbols to their left differ.

    text: unsigned (positions,), ending in END, which terminates every comparison.
    predecessors: uint32 (positions,).
    lcp: uint16 (positions,). Every length is below _LEFT_DIFFERS_FLAG.
    """
    length = 0
    for position in range(start, stop):
        prefetch(text, predecessors[min(position + PREFETCH_DISTANCE, stop - 1)] + length)
        predecessor = np.int64(predecessors[position])
        while True:
            symbol = text[np.uint32(position + length)]
            if symbol == SENTENCE_END_ID or symbol != text[np.uint32(predecessor + length)]:
                break
            length += 1
        left_symbol = text[position - 1]  # at position 0, this wraps to the final END
        left_differs = (left_symbol == SENTENCE_END_ID) | (left_symbol != text[predecessor - 1])
        lcp[position] = length + _LEFT_DIFFERS_FLAG * left_differs
        length = max(length - 1, 0)


@jit
def _find_intervals(suffix_array: Array, lcp: Array, start: int, stop: int) -> Array:
    """Return the candidates in ranks `start:stop`: uint32 rows of (first rank, occurrences,
    length).

    The scan runs backwards, so the reversed result lists parents before children. Lengths on the
    stack strictly increase, which bounds its depth.

    suffix_array: uint32 (ranks,).
    lcp: uint16 (positions,), with length 0 at rank `start`, so that every interval closes.
    """
    lcp_by_rank = np.empty(stop - start, np.uint16)
    for rank in range(start, stop):
        lcp_by_rank[rank - start] = lcp[suffix_array[rank]]

    intervals = np.empty((stop - start, 3), np.uint32)
    count = 0
    stack_lengths = np.zeros(MAX_SENTENCE_LENGTH + 2, np.int64)
    stack_ends = np.zeros(MAX_SENTENCE_LENGTH + 2, np.int64)
    top = 0
    next_left_change = stop  # the next higher rank at which the left symbol changes
    for rank in range(stop - 1, start - 1, -1):
        entry = lcp_by_rank[np.uint32(rank - start)]
        length = entry & (_LEFT_DIFFERS_FLAG - 1)
        end = rank + 1
        while stack_lengths[top] > length:
            end = stack_ends[top]
            intervals[count, 0], intervals[count, 1], intervals[count, 2] = (
                rank,
                end - rank,
                stack_lengths[top],
            )
            count += next_left_change < end
            top -= 1
        stack_lengths[top + 1], stack_ends[top + 1] = length, end
        top += stack_lengths[top] < length
        next_left_change = rank if entry >= _LEFT_DIFFERS_FLAG else next_left_change
    return intervals[:count].copy()


@jit
def _assign_ids(
    suffix_array: Array,
    intervals: Array,
    next_ids: Array,
    longest: Array,
    length: Array,
    first_rank: Array,
    occurrences: Array,
    prefix: Array,
    start: int,
    stop: int,
) -> None:
    """Assign each interval its candidate id and prefix link, and fill `longest` with the innermost
    interval that contains each position's rank.

    intervals: the result of `_find_intervals` for the ranks `start:stop`.
    next_ids: uint32 (MAX_SENTENCE_LENGTH + 1,), the next unused id for each length.
    The other arrays are those of `Candidates`; no two blocks write the same element.
    """
    innermost = np.zeros(stop - start, np.uint32)
    for row in range(len(intervals) - 1, -1, -1):
        rank, occurrence_count, symbol_count = (
            intervals[row, 0],
            intervals[row, 1],
            intervals[row, 2],
        )
        candidate = next_ids[symbol_count]
        next_ids[symbol_count] += 1
        length[candidate], first_rank[candidate], occurrences[candidate] = (
            symbol_count,
            rank,
            occurrence_count,
        )
        prefix[candidate] = innermost[rank - start]
        innermost[rank - start : rank - start + occurrence_count] = candidate
    for rank in range(start, stop):
        prefetch(longest, suffix_array[min(rank + PREFETCH_DISTANCE, stop - 1)])
        longest[suffix_array[rank]] = innermost[rank - start]


@jit
def _fill_suffix_links(
    longest: Array,
    position: Array,
    length: Array,
    prefix: Array,
    suffix: Array,
    start: int,
    stop: int,
) -> None:
    """Fill `suffix[start:stop]` with each candidate's longest proper candidate suffix.

    That suffix begins at the first offset whose longest candidate extends to this candidate's end.
    The arrays are those of `Candidates`. No other part of `suffix` is read or written.
    """
    for candidate in range(max(start, 1), stop):
        suffix[candidate] = longest[position[candidate] + 1]
    for candidate in range(max(start, 1), stop):
        upcoming = min(candidate + PREFETCH_DISTANCE, stop - 1)
        prefetch(length, suffix[upcoming])
        prefetch(prefix, suffix[upcoming])
        prefetch(longest, position[upcoming] + 2)
        link, target_length = suffix[candidate], length[candidate] - 1
        while length[link] < target_length:
            target_length -= 1
            link = longest[position[candidate] + length[candidate] - target_length]
        while length[link] > target_length:
            link = prefix[link]
        suffix[candidate] = link
