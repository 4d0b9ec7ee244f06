"""Finding strings by binary search among sorted suffixes."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from phrasescope.corpus.layer import Layer
from phrasescope.runtime.jit import Array, Integer, jit
from phrasescope.runtime.threads import map_parallel

_BLOCK_SIZE = 1 << 14


class PatternBatch(NamedTuple):
    """A batch of search strings. Pattern `i` is `source[starts[i]:starts[i] + lengths[i]]`."""

    source: Array
    starts: Array
    lengths: Array


@dataclass(frozen=True, eq=False)
class SuffixArray:
    text: Array
    positions: Array
    """uint32: the positions in some or all sentences of `text`, sorted by their suffixes."""

    def find_positions(self, pattern: Array) -> Array:
        """Return the positions at which the symbols `pattern` occur, in suffix order."""
        start, stop = self.find_rank_ranges(
            PatternBatch(pattern, np.array([0]), np.array([len(pattern)]))
        )[0]
        return self.positions[start:stop]

    def find_rank_ranges(self, patterns: PatternBatch) -> Array:
        """Return the range of `positions` that matches each pattern, as rows of (start, stop)."""
        starts, lengths = patterns.starts.astype(np.int64), patterns.lengths.astype(np.int64)
        arrays = self.text, self.positions, patterns.source
        return np.concatenate(
            map_parallel(
                lambda block: _find_rank_ranges(*arrays, starts[block], lengths[block]),
                _get_block_slices(starts),
            )
        )

    def count_occurrences(
        self, patterns: PatternBatch, boundary_masks: tuple[Array, Array] | None = None
    ) -> Array:
        """Count the occurrences of each pattern. If given, `boundary_masks` marks the positions at
        which an occurrence may start, and those at which it may stop.
        """
        ranks, lengths = self.find_rank_ranges(patterns), patterns.lengths.astype(np.int64)
        if boundary_masks is None:
            return ranks[:, 1] - ranks[:, 0]
        arrays = self.positions, *boundary_masks
        return np.concatenate(
            map_parallel(
                lambda block: _count_at_boundaries(*arrays, ranks[block], lengths[block]),
                _get_block_slices(ranks),
            )
        )

    def find_longest_matches(self, pattern: Array) -> Array:
        """Return the position and length of the longest match in `text` for each suffix of
        `pattern`.
        """
        return _find_longest_matches(self.text, self.positions, pattern)


class PartitionedSuffixes(NamedTuple):
    """The suffix arrays of the mined and of the excluded (`set_aside`) sentences of a corpus.
    Excluded sentences yield no candidates, but can still be searched.
    """

    mined: SuffixArray
    set_aside: SuffixArray

    @classmethod
    def from_sorted_positions(
        cls, symbols: Layer, positions: Array, excluded_sentences: Array
    ) -> Self:
        """Partition the suffix array `positions` by membership of `excluded_sentences`."""
        if not len(excluded_sentences):
            return cls(SuffixArray(symbols.ids, positions), SuffixArray(symbols.ids, positions[:0]))
        is_excluded = symbols.mask_sentences(excluded_sentences)[positions]
        return cls(
            *(SuffixArray(symbols.ids, positions[mask]) for mask in (~is_excluded, is_excluded))
        )

    def count_all_occurrences(
        self, patterns: PatternBatch, boundary_masks: tuple[Array, Array] | None = None
    ) -> Array:
        return self.mined.count_occurrences(
            patterns, boundary_masks
        ) + self.set_aside.count_occurrences(patterns, boundary_masks)


def _get_block_slices(items: Array) -> list[slice]:
    starts = range(0, len(items) or 1, _BLOCK_SIZE)
    return [slice(start, start + _BLOCK_SIZE) for start in starts]


@jit
def _find_rank_ranges(
    text: Array, suffix_array: Array, source: Array, starts: Array, lengths: Array
) -> Array:
    """Return the range of ranks that matches each pattern: int64 (patterns, 2).

    starts, lengths: int64 (patterns,), spans of `source`.
    """
    ranks = np.empty((len(starts), 2), np.int64)
    for row in range(len(starts)):
        pattern = source[starts[row] : starts[row] + lengths[row]]
        ranks[row, 0] = _bisect_suffixes(text, suffix_array, pattern, False)[0]
        ranks[row, 1] = _bisect_suffixes(text, suffix_array, pattern, True)[0]
    return ranks


@jit
def _count_at_boundaries(
    suffix_array: Array, start_mask: Array, stop_mask: Array, ranks: Array, lengths: Array
) -> Array:
    """Count each pattern's occurrences that start and stop at allowed positions: int64 (patterns,).

    ranks: from `_find_rank_ranges`. start_mask, stop_mask: bool, indexed by position.
    """
    counts = np.zeros(len(ranks), np.int64)
    for row in range(len(ranks)):
        count = 0
        for position in suffix_array[ranks[row, 0] : ranks[row, 1]]:
            count += start_mask[position] & stop_mask[np.uint32(position + lengths[row])]
        counts[row] = count
    return counts


@jit
def _find_longest_matches(text: Array, suffix_array: Array, pattern: Array) -> Array:
    """Return int64 (len(pattern), 2): the position and length of each suffix's longest match."""
    matches = np.empty((len(pattern), 2), np.int64)
    for start in range(len(pattern)):
        _, matches[start, 0], matches[start, 1] = _bisect_suffixes(
            text, suffix_array, pattern[start:], False
        )
    return matches


@jit
def _bisect_suffixes(
    text: Array, suffix_array: Array, pattern: Array, upper: bool
) -> tuple[int, int, int]:
    """Return the lower bound (with `upper`, the upper bound) of the ranks whose suffixes start with
    `pattern`, and the position and length of the longest match.

    The suffix with the longest match is adjacent to `pattern` in sort order, so the binary search
    always visits it.

    text, pattern: integers (n,), of any two dtypes. suffix_array: uint32, positions in `text`.
    """
    low, high = 0, len(suffix_array)
    best_position = best_length = 0
    while low < high:
        middle = (low + high) // 2
        position: Integer = np.int64(suffix_array[middle])
        length, limit = 0, min(len(pattern), len(text) - position)
        while length < limit and text[position + length] == pattern[length]:
            length += 1
        if length > best_length:
            best_position, best_length = position, length
        if length == len(pattern):
            is_before = upper
        else:
            is_before = length == limit or text[position + length] < pattern[length]
        low, high = (middle + 1, high) if is_before else (low, middle)
    return low, best_position, best_length
