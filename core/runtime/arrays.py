"""Algorithms on integer arrays: sorting, ranges, searching and grouping spans by content."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from phrasescope.runtime.integer_limits import POSITION_BITS, pack_pairs, unpack_pairs
from phrasescope.runtime.jit import Array, jit
from phrasescope.runtime.threads import map_parallel

_HASH_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_BLOCK_SIZE = 1 << 18
_WHITESPACE_CODE_POINTS = [code for code in range(0x3001) if chr(code).isspace()]
_HASH_BITS = np.uint64(32)
_INITIAL_GROUP_CAPACITY = 1 << 8  # must be a power of two


@dataclass(frozen=True, eq=False)
class SpanGroups:
    """Spans grouped by equal content, with one table row per group."""

    span_rows: Array
    """The row index of each span."""
    example_spans: Array
    """The index of a representative span of each row: by default, its first."""
    count: Array

    @classmethod
    def from_spans(
        cls, values: Array, starts: Array, stops: Array, weights: Array | None = None
    ) -> Self:
        """Group the spans `values[starts[i]:stops[i]]`, each counting `weights[i]` (default 1).
        Rows are sorted by descending count, with ties in order of first appearance.
        """
        groups, first_spans = group_spans(values, starts, stops)
        counts = np.bincount(groups, weights, len(first_spans)).astype(np.int64)
        return cls(groups, first_spans, counts).reorder_rows(argsort_descending(counts))

    def reorder_rows(self, order: Array) -> Self:
        """Return a copy whose row `i` is this instance's row `order[i]`."""
        rows = np.empty(len(order), np.uint32)
        rows[order] = np.arange(len(order))
        return type(self)(rows.take(self.span_rows), self.example_spans[order], self.count[order])

    def use_most_frequent_variants(self, variants: Self) -> Self:
        """Return a copy in which each row's example span is its most frequent variant. `variants`
        is a finer grouping of the same spans.
        """
        _, first_spans = np.unique(self.span_rows[variants.example_spans], return_index=True)
        return type(self)(self.span_rows, variants.example_spans[first_spans], self.count)

    def get_span_indices(self, row: int) -> Array:
        """Return the indices of the spans in `row`, ascending."""
        return np.flatnonzero(self.span_rows == range(len(self.count))[row])


def argsort_descending(values: Array) -> Array:
    """Return the indices that sort `values` in descending order. The sort is stable."""
    max_value = values.max(initial=0)
    if values.dtype.kind == "f" or max_value >= 1 << POSITION_BITS or values.min(initial=0) < 0:
        return np.argsort(-values.astype(np.float64), kind="stable")
    # Sorting plain keys is vectorised, and several times faster than a stable argsort.
    keys = pack_pairs(int(max_value) - values.astype(np.int64), np.arange(len(values)))
    keys.sort()
    return unpack_pairs(keys)[1]


def to_code_points(text: str) -> Array:
    return np.frombuffer(text.encode("utf-32-le"), np.uint32)


def is_space(codes: Array) -> Array:
    return np.isin(codes, _WHITESPACE_CODE_POINTS, kind="table")


def concatenate_ranges(starts: Array, lengths: Array) -> Array:
    """Return the concatenation of `range(starts[i], starts[i] + lengths[i])` for all `i`."""
    lengths = lengths.astype(np.int64)
    ends = np.cumsum(lengths)
    return np.arange(ends[-1] if len(ends) else 0) + np.repeat(starts - (ends - lengths), lengths)


def sort_unique(values: Array) -> Array:
    """Return the unique values, ascending. Strictly ascending input takes one pass and no sort."""
    if (values[1:] > values[:-1]).all():
        return values
    values = np.sort(values)
    return values[is_run_start(values)]


def is_run_start(values: Array) -> Array:
    """Return a mask of the values that differ from their predecessor. The first is True."""
    return np.append(True, values[1:] != values[:-1])[: len(values)]


def search_sorted(sorted_values: Array, values: Array, hints: Array | None = None) -> Array:
    """Return `sorted_values.searchsorted(values)`. This is much faster than NumPy if each result is
    near its entry in `hints` or, without `hints`, near the previous result.
    """
    values, indices = values.astype(np.int64, copy=False), np.full(len(values), -1, np.int64)
    if hints is not None:
        indices[:] = hints
    block_slices = [
        slice(start, start + _BLOCK_SIZE) for start in range(0, len(values) or 1, _BLOCK_SIZE)
    ]
    map_parallel(
        lambda block: _search_galloping(sorted_values, values[block], indices[block]), block_slices
    )
    return indices


def find_positions(values: Array, value_mask: Array, count: int) -> Array:
    """Return the indices `i` at which `value_mask[values[i]]` is True. `count` must be the number
    of such indices.
    """
    return _fill_positions(values, value_mask, np.empty(count + 1, np.int64))[:count]


def count_true_in_spans(mask: Array, starts: Array, stops: Array) -> Array:
    """Return the number of True values in each `mask[starts[i]:stops[i]]`."""
    cumulative_counts = np.zeros(len(mask) + 1, np.int32)
    np.cumsum(mask, dtype=np.int32, out=cumulative_counts[1:])
    return cumulative_counts[stops] - cumulative_counts[starts]


def contains_hit(hit_starts: Array, hit_length: int, starts: Array, stops: Array) -> Array:
    """Return a mask of the spans that fully contain a hit of `hit_length`. `hit_starts` must be
    ascending.
    """
    hit_starts = np.append(hit_starts, np.iinfo(np.uint32).max)
    return hit_starts[hit_starts.searchsorted(starts)] + hit_length <= stops


def group_spans(values: Array, starts: Array, stops: Array) -> tuple[Array, Array]:
    """Assign a group id to each distinct `values[starts[i]:stops[i]]`, in order of first
    appearance.

    Returns the group id of each span, and the index of each group's first span.
    """
    starts, stops = starts.astype(np.uint32, copy=False), stops.astype(np.uint32, copy=False)
    groups = np.empty(len(starts), np.uint32)
    # Sizing the hash table by group count, not span count, keeps it in the CPU cache.
    group_records = np.empty((0, 4), np.uint32)
    done_count = group_count = 0
    while done_count < len(starts):
        capacity = max(
            4 * len(group_records),
            _INITIAL_GROUP_CAPACITY * (64 if len(starts) > _INITIAL_GROUP_CAPACITY else 1),
        )
        group_records = np.concatenate(
            [group_records, np.empty((capacity - len(group_records), 4), np.uint32)]
        )
        hash_table = np.zeros(2 * capacity, np.uint64)
        done_count, group_count = _assign_groups(
            values, starts, stops, groups, done_count, group_records, group_count, hash_table
        )
    return groups, group_records[:group_count, 3].copy()


@jit
def count_values(values: Array, counts: Array) -> Array:
    """Increment `counts[value]` for each of `values`, and return `counts`.

    Unlike `np.bincount`, this does not first copy `values` to int64.

    values: unsigned (n,), all below `len(counts)`. The dtype of `counts` must hold n.
    """
    for value in values:
        counts[value] += 1
    return counts


@jit
def count_values_in_spans(values: Array, starts: Array, stops: Array, counts: Array) -> Array:
    """Apply `count_values` to each `values[starts[i]:stops[i]]`.

    starts, stops: int64 (spans,).
    """
    for span in range(len(starts)):
        for value in values[starts[span] : stops[span]]:
            counts[value] += 1
    return counts


@jit
def _search_galloping(sorted_values: Array, values: Array, indices: Array) -> None:
    """Overwrite `indices` with the insertion index of each value, using exponential search.

    Each search starts at its entry in `indices` or, if that is -1, at the previous result.

    values, indices: int64 (n,).
    """
    low = 0
    for index, value in enumerate(values):
        low = low if indices[index] < 0 else indices[index]
        high, stride = low, 1
        while low > 0 and sorted_values[low - 1] >= value:
            low, high, stride = max(low - stride, 0), low - 1, 2 * stride
        while high < len(sorted_values) and sorted_values[high] < value:
            low, high, stride = high + 1, min(high + stride, len(sorted_values)), 2 * stride
        while low < high:
            middle = (low + high) // 2
            low, high = (middle + 1, high) if sorted_values[middle] < value else (low, middle)
        indices[index] = low


@jit
def _fill_positions(values: Array, value_mask: Array, positions: Array) -> Array:
    """Fill `positions` with the indices `i` at which `value_mask[values[i]]` is True.

    positions: int64, with one spare element, because the branch-free loop writes at every step.
    """
    count = 0
    for position in range(len(values)):
        positions[np.uint64(count)] = position
        count += value_mask[values[position]]
    return positions


@jit
def _assign_groups(
    values: Array,
    starts: Array,
    stops: Array,
    groups: Array,
    done_count: int,
    group_records: Array,
    group_count: int,
    hash_table: Array,
) -> tuple[int, int]:
    """Assign groups to the spans from index `done_count`, until none remain or `group_records` is
    full.

    values: any integers (positions,). starts, stops and the output, groups: uint32 (spans,).
    group_records: uint32 (capacity, 4), each group's hash, start, stop and first span.
    hash_table: uint64 (2 × capacity, a power of two), zeros. Its load factor is at most 0.5. An
    entry has the hash in its high 32 bits and the group id plus one in its low 32 bits.
    Returns the updated `done_count` and `group_count`.
    """
    slot_mask = np.uint64(len(hash_table) - 1)
    for group in range(group_count):
        digest = np.uint64(group_records[group, 0])
        slot = digest & slot_mask
        while hash_table[slot]:
            slot = (slot + np.uint64(1)) & slot_mask
        hash_table[slot] = digest << _HASH_BITS | np.uint64(group + 1)

    for span in range(done_count, len(starts)):
        start, stop = starts[span], stops[span]
        digest = np.uint64(1)
        for position in range(start, stop):
            digest = (
                digest ^ digest >> _HASH_BITS ^ np.uint64(values[position])
            ) * _HASH_MULTIPLIER
        digest >>= _HASH_BITS

        slot = digest & slot_mask
        while hash_table[slot]:
            if hash_table[slot] >> _HASH_BITS == digest:
                group_index = np.uint32(np.uint32(hash_table[slot]) - np.uint32(1))
                if _are_spans_equal(
                    values,
                    start,
                    stop,
                    group_records[group_index, 1],
                    group_records[group_index, 2],
                ):
                    groups[span] = group_index
                    break
            slot = (slot + np.uint64(1)) & slot_mask
        else:
            if group_count == len(group_records):
                return span, group_count
            group_records[group_count, 0], group_records[group_count, 3] = digest, span
            group_records[group_count, 1], group_records[group_count, 2] = start, stop
            groups[span] = group_count
            group_count += 1
            hash_table[slot] = digest << _HASH_BITS | np.uint64(group_count)
    return len(starts), group_count


@jit
def _are_spans_equal(
    values: Array, start: int, stop: int, other_start: int, other_stop: int
) -> bool:
    """Return whether two spans of `values` have equal contents. The bounds are uint32."""
    if stop - start != other_stop - other_start:
        return False
    mismatch_count = 0
    for offset in range(stop - start):
        mismatch_count += (
            values[np.uint32(start + offset)] != values[np.uint32(other_start + offset)]
        )
    return mismatch_count == 0
