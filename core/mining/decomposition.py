"""Finding all highest-scoring decompositions of a text into overlapping candidates.

Sentences and phrases are decomposed by the same code; only the weights differ.

The lattice of a text has a *slot* for each candidate occurrence, including the empty string. Slots
are sorted by descending start, then by descending length. The slots with the same start form a
*row*, whose last slot is the empty string. The slots with the same end form a *column*. A slot
represents both a piece of a decomposition and an overlap between two pieces.
"""

import mmap
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from phrasescope.index.candidates import EMPTY, Candidates
from phrasescope.runtime.integer_limits import FORBIDDEN_WEIGHT
from phrasescope.runtime.jit import (
    PREFETCH_DISTANCE,
    Array,
    Integer,
    inline_jit,
    no_alloc_jit,
    prefetch,
)
from phrasescope.runtime.progress import FractionCallback, ignore_progress
from phrasescope.runtime.threads import map_parallel, split_into_blocks

_NODE_DTYPE = np.dtype(
    [("weight", "i8"), ("prefix", "u4"), ("length", "u2"), ("prefix_count", "u2")]
)
OCCURRENCE_DTYPE = np.dtype([("start", "u4"), ("candidate", "u4")])
_BLOCK_SIZE = 1 << 19
_INITIAL_SLOTS_PER_SYMBOL = 16  # natural text seldom needs more
_PIECES, _OVERLAPS = range(2)


@dataclass(frozen=True, eq=False)
class Decompositions:
    """The pieces and overlaps of all best decompositions of some texts, each occurrence once."""

    pieces: Array
    """Records of start and candidate, grouped by text."""
    overlaps: Array
    """Records of start and candidate."""
    piece_counts: Array
    """For each text, the number of its pieces: 0 if it has no decomposition."""
    remaining_scores: Array
    """For each piece, the best score of the text after it. Empty unless `with_remaining_scores`.
    """

    @classmethod
    def from_parts(cls, parts: list[Self]) -> Self:
        if len(parts) == 1:
            return parts[0]
        return cls(
            *map(_concatenate_records, zip(*(vars(part).values() for part in parts), strict=True))
        )


def _concatenate_records(arrays: Sequence[Array]) -> Array:
    """Concatenate `arrays` as bytes, because NumPy copies structured arrays one field at a time."""
    return np.concatenate([array.view(np.uint8) for array in arrays]).view(arrays[0].dtype)


class _TextBatch(NamedTuple):
    """The texts and options passed to `_decompose_batch`."""

    longest: Array
    """uint32 (positions,), with a position after every text."""
    starts: Array
    stops: Array
    """int64 (texts,), as is `starts`."""
    allow_whole_cover: bool
    first_only: bool


class _CoveredSpan(NamedTuple):
    """A maximal span of a text that candidates cover without a gap."""

    start: int
    stop: int
    entry_slot: int
    """The slot of the empty string at `start`, through which paths enter with weight 0."""
    must_split: bool
    """Whether the span is the whole text, in which case it needs at least two pieces."""


class _Lattice(NamedTuple):
    """Scratch buffers, overwritten for each covered span. Slot 0 is a sentinel that holds EMPTY."""

    candidate: Array
    """uint32 (slots,)."""
    piece_score: Array
    """int64 (slots,): the best score of the remaining text, if the slot is a piece."""
    overlap_score: Array
    """int64 (slots,): the best remaining score plus the slot's weight, if it is an overlap."""
    next_in_column: Array
    """uint32 (slots,): the slot with the same end and the next later start, or 0."""
    is_emitted: Array
    """bool (slots,): whether the slot has been output as a piece. All False between spans."""
    pending_slots: Array
    """uint32 (columns,): the last filled slot of each row that `_fill_slots` has not completed."""
    column_best_score: Array
    """int64 (columns,): the best `overlap_score` so far in each column."""
    column_last_slot: Array
    """uint32 (columns,): the most recently scored slot in each column."""

    @classmethod
    def allocate_buffers(cls, slot_count: int, column_count: int) -> Self:
        slot_arrays = [np.zeros(slot_count, dtype) for dtype in ("u4", "i8", "i8", "u4", "?")]
        return cls(*slot_arrays, *[np.empty(column_count, dtype) for dtype in ("u4", "i8", "u4")])


class _OutputBuffers(NamedTuple):
    """The preallocated output of `_decompose_batch`."""

    pieces: Array
    overlaps: Array
    """OCCURRENCE_DTYPE (capacity,), as is `pieces`."""
    record_counts: Array
    """int64 (2,): the number of records written, at the indices _PIECES and _OVERLAPS."""
    slots: Array
    """uint32 (capacity,): each piece's slot in the lattice of its covered span."""
    remaining_scores: Array
    """int64 (capacity,), or empty unless `with_remaining_scores`."""
    piece_counts: Array
    """uint32 (texts,)."""

    @classmethod
    def allocate_buffers(cls, capacity: int, text_count: int, with_remaining_scores: bool) -> Self:
        return cls(
            pieces=np.empty(capacity, OCCURRENCE_DTYPE),
            overlaps=np.empty(capacity, OCCURRENCE_DTYPE),
            record_counts=np.zeros(2, np.int64),
            slots=np.empty(capacity, np.uint32),
            remaining_scores=np.empty(capacity if with_remaining_scores else 0, np.int64),
            piece_counts=np.zeros(text_count, np.uint32),
        )

    def to_decompositions(self, text_count: int) -> Decompositions:
        piece_count, overlap_count = self.record_counts.tolist()
        records = (
            _concatenate_records([self.pieces[:piece_count]]),
            _concatenate_records([self.overlaps[:overlap_count]]),
        )
        return Decompositions(
            *records, self.piece_counts[:text_count], self.remaining_scores[:piece_count]
        )


class Decomposer:
    """Decomposes texts under one set of overlap weights."""

    def __init__(
        self,
        candidates: Candidates,
        default_weight: int,
        allow_whole_cover: bool = False,
        candidate_ids: Array | None = None,
    ) -> None:
        """Give every candidate the overlap weight `default_weight`.

        A symbol that no candidate covers splits a text into covered spans. A candidate that equals
        the whole text covers it only if `allow_whole_cover`; otherwise a repeated sentence would
        cover its own rare words. If `candidate_ids` is given, only those candidates are
        initialized, which is fast for one text of a large corpus.
        """
        self._allow_whole_cover = allow_whole_cover
        # One record per candidate, so that one cache miss loads all the fields that the loops read.
        self._default_weight = default_weight
        if candidate_ids is None:
            self._nodes, candidate_ids = (
                np.empty(len(candidates), _NODE_DTYPE),
                np.arange(len(candidates), dtype=np.uint32),
            )
        else:  # anonymous mmap pages are allocated only on first access
            self._nodes = np.frombuffer(
                mmap.mmap(-1, len(candidates) * _NODE_DTYPE.itemsize), _NODE_DTYPE
            )
        _fill_nodes(
            self._nodes,
            candidate_ids,
            default_weight,
            candidates.prefix,
            candidates.length,
            candidates.prefix_count,
        )
        self._weighted_ids = np.empty(0, np.uint32)

    def set_weights(self, ids: Array, weights: Array) -> Self:
        """Set the `weights` of the candidates `ids`, reset all others to the default, and return
        self.
        """
        self._nodes["weight"][self._weighted_ids] = self._default_weight
        self._nodes["weight"][ids] = weights
        self._weighted_ids = ids
        return self

    def get_weight(self, candidate: int) -> int:
        return int(self._nodes["weight"][candidate])

    def decompose_texts(
        self,
        longest: Array,
        starts: Array,
        stops: Array,
        *,
        first_only: bool = False,
        with_remaining_scores: bool = False,
        on_progress: FractionCallback = ignore_progress,
    ) -> Decompositions:
        """Decompose each text `starts[i]:stops[i]`, given the `longest` candidate at each position.

        With `first_only`, each text gets the pieces of its first decomposition (see
        `get_tie_break_key`), from left to right, and no overlaps are returned.
        """
        starts, stops = starts.astype(np.int64), stops.astype(np.int64)

        def decompose_block(block: tuple[int, int]) -> Decompositions:
            block_slice = slice(*block)
            texts = _TextBatch(
                longest,
                starts[block_slice],
                stops[block_slice],
                self._allow_whole_cover,
                first_only,
            )
            return self._decompose_block(texts, with_remaining_scores)

        block_ranges = split_into_blocks(
            np.append(0, np.cumsum(stops - starts + 1)), _BLOCK_SIZE
        ) or [(0, 0)]
        return Decompositions.from_parts(map_parallel(decompose_block, block_ranges, on_progress))

    def _decompose_block(self, texts: _TextBatch, with_remaining_scores: bool) -> Decompositions:
        """Decompose `texts`, resuming with larger buffers whenever the next text might not fit."""
        parts: list[Decompositions] = []
        column_count = int((texts.stops - texts.starts).max(initial=0)) + 1
        slot_count = _INITIAL_SLOTS_PER_SYMBOL * column_count
        while True:
            capacity = slot_count + int((texts.stops - texts.starts).sum()) // 2
            lattice = _Lattice.allocate_buffers(slot_count, column_count)
            output = _OutputBuffers.allocate_buffers(
                capacity, len(texts.starts), with_remaining_scores
            )
            done_count, required_slots = _decompose_batch(self._nodes, texts, lattice, output)
            parts.append(output.to_decompositions(done_count))
            if done_count == len(texts.starts):
                return Decompositions.from_parts(parts)
            texts = texts._replace(starts=texts.starts[done_count:], stops=texts.stops[done_count:])
            slot_count = max(slot_count, 2 * required_slots)


@no_alloc_jit
def _fill_nodes(
    nodes: Array, ids: Array, weight: int, prefix: Array, length: Array, prefix_count: Array
) -> None:
    """Initialize `nodes[ids]` with `weight` and with the `Candidates` arrays of the same names.

    ids: uint32.
    """
    for candidate in ids:
        node = nodes[candidate]
        node.weight, node.prefix = weight, prefix[candidate]
        node.length, node.prefix_count = length[candidate], prefix_count[candidate]


@inline_jit
def get_tie_break_key(start: int, stop: int) -> tuple[int, int]:
    """Return the sort key for tied pieces: earliest start first, then longest first.

    The *first* decomposition takes the first of the tied pieces at every step.
    """
    return start, -stop


@no_alloc_jit
def _decompose_batch(
    nodes: Array, texts: _TextBatch, lattice: _Lattice, output: _OutputBuffers
) -> tuple[int, int]:
    """Write the pieces and overlaps of each text's best decompositions to `output`, stopping before
    a text that might overflow the buffers.

    nodes: _NODE_DTYPE (candidates,), here and in all functions below.
    Returns the number of texts completed, and the slot count that the next text requires.
    """
    for text_index in range(len(texts.starts)):
        start, stop = texts.starts[text_index], texts.stops[text_index]
        first_piece_stop = _get_first_piece_stop(nodes, texts, start, stop)
        required_slots, is_covered = _scan_text(nodes, texts.longest, start, first_piece_stop, stop)
        free_capacity = len(output.pieces) - max(
            output.record_counts[_PIECES], output.record_counts[_OVERLAPS]
        )
        if required_slots > min(len(lattice.piece_score), free_capacity):
            return text_index, required_slots

        initial_piece_count = output.record_counts[_PIECES]
        while start < stop:
            span_stop = (
                stop
                if is_covered
                else _find_covered_stop(nodes, texts.longest, start, first_piece_stop, stop)
            )
            if span_stop > start:
                slot_count = _fill_slots(nodes, texts.longest, start, span_stop, lattice)
                _score_slots(nodes, slot_count, span_stop - start, lattice)
                span = _CoveredSpan(start, span_stop, slot_count - 1, is_covered)
                _trace_best_paths(nodes, span, texts.first_only, lattice, output)
            start = span_stop + 1
            first_piece_stop = start + nodes[texts.longest[np.uint32(min(start, stop))]].length
        output.piece_counts[text_index] = output.record_counts[_PIECES] - initial_piece_count
    return len(texts.starts), 0


@inline_jit
def _get_first_piece_stop(nodes: Array, texts: _TextBatch, start: int, stop: int) -> int:
    """Return the stop position of the longest allowed candidate at `start`."""
    node = nodes[texts.longest[np.uint32(start)]]
    if node.length == stop - start and not texts.allow_whole_cover:
        node = nodes[node.prefix]
    return start + node.length


@inline_jit
def _scan_text(
    nodes: Array, longest: Array, start: int, first_piece_stop: int, stop: int
) -> tuple[int, bool]:
    """Return an upper bound on the text's slot count, and whether candidates cover all of it.

    This is the first pass over the text, so it also prefetches `nodes` for the later passes.
    """
    required_slots, covered_stop, is_covered = 1, first_piece_stop, True
    for position in range(start, stop):
        prefetch(nodes, longest[np.uint32(min(position + 2 * PREFETCH_DISTANCE, len(longest) - 1))])
        node = nodes[longest[np.uint32(position)]]
        prefetch(nodes, node.prefix)
        required_slots += node.prefix_count + 1
        covered_stop = (
            max(covered_stop, position + node.length) if position > start else first_piece_stop
        )
        is_covered &= covered_stop > position
    return required_slots, is_covered


@inline_jit
def _find_covered_stop(
    nodes: Array, longest: Array, start: int, first_piece_stop: int, stop: int
) -> int:
    """Return the first position from `start` that no candidate covers, or `stop`. The candidates at
    `start` cover up to `first_piece_stop`.
    """
    covered_stop = first_piece_stop
    for position in range(start, stop):
        if position > start:
            covered_stop = max(covered_stop, position + nodes[longest[position]].length)
        if covered_stop <= position:
            return position
    return stop


@inline_jit
def _fill_slots(nodes: Array, longest: Array, start: int, stop: int, lattice: _Lattice) -> int:
    """Fill in each slot's candidate, and return the slot count, including the sentinel.

    All rows follow their prefix links in lockstep, so that their cache misses overlap.
    """
    candidates, pending_slots = lattice.candidate, lattice.pending_slots
    slot_count, pending_count = 1, 0
    for position in range(stop - 1, start - 1, -1):
        candidate = longest[np.uint32(position)]
        while nodes[candidate].length > stop - position:
            candidate = nodes[candidate].prefix
        candidates[np.uint32(slot_count)] = candidate
        pending_slots[np.uint32(pending_count)] = slot_count
        pending_count += candidate != EMPTY
        slot_count += nodes[candidate].prefix_count + 1
    while pending_count:
        remaining_count = 0
        for row in range(np.uint32(pending_count)):
            slot = pending_slots[row]
            prefix = nodes[candidates[slot]].prefix
            prefetch(nodes, prefix)
            candidates[np.uint32(slot + 1)] = prefix
            pending_slots[np.uint32(remaining_count)] = slot + 1
            remaining_count += prefix != EMPTY
        pending_count = remaining_count
    return slot_count


@inline_jit
def _score_slots(nodes: Array, slot_count: int, span_length: int, lattice: _Lattice) -> None:
    """Fill in `piece_score`, `overlap_score` and `next_in_column`, in one branch-free pass.

    A piece continues through an overlap with the same end and a later start, which is already
    scored in its column. An overlap continues through a longer piece in its row. No `piece_score`
    is below FORBIDDEN_WEIGHT.
    """
    candidates, piece_scores, overlap_scores, next_in_column = lattice[:4]
    column_best_score, column_last_slot = lattice.column_best_score, lattice.column_last_slot
    for column in range(span_length + 1):
        column_best_score[column], column_last_slot[column] = FORBIDDEN_WEIGHT, 0
    column_best_score[span_length] = 0
    start, row_best_score = span_length - 1, FORBIDDEN_WEIGHT
    for slot in range(np.uint32(1), np.uint32(slot_count)):
        node = nodes[candidates[slot]]
        end = np.uint32(start + node.length)
        piece_score, overlap_score = column_best_score[end], row_best_score + node.weight
        piece_scores[slot], overlap_scores[slot], next_in_column[slot] = (
            piece_score,
            overlap_score,
            column_last_slot[end],
        )
        column_best_score[end], column_last_slot[end] = max(piece_score, overlap_score), slot
        is_row_end = node.length == 0
        row_best_score = FORBIDDEN_WEIGHT if is_row_end else max(row_best_score, piece_score)
        start -= is_row_end


@inline_jit
def _trace_best_paths(
    nodes: Array, span: _CoveredSpan, first_only: bool, lattice: _Lattice, output: _OutputBuffers
) -> None:
    """Write each piece and overlap on a best path through `span` to `output`, once.

    The search is breadth-first: its queue is the pieces in `output` that are not yet expanded.
    """
    best_score = _find_best_score(nodes, span, lattice)
    if best_score == FORBIDDEN_WEIGHT:
        return
    first_piece = piece = output.record_counts[_PIECES]
    _emit_pieces(span.entry_slot, span.start, best_score, lattice, output)
    while piece < output.record_counts[_PIECES]:
        if first_only:
            _drop_later_ties(nodes, piece, lattice, output)
        _expand_piece(nodes, piece, span.stop, lattice, output)
        piece += 1

    for piece in range(np.uint32(first_piece), np.uint32(output.record_counts[_PIECES])):
        lattice.is_emitted[output.slots[piece]] = False
        if len(output.remaining_scores):
            output.remaining_scores[piece] = lattice.piece_score[output.slots[piece]]


@inline_jit
def _find_best_score(nodes: Array, span: _CoveredSpan, lattice: _Lattice) -> int:
    """Return the best score among the pieces at the start of `span`. If `span.must_split`, a piece
    that covers all of it is first given the score FORBIDDEN_WEIGHT.
    """
    best_score, slot = FORBIDDEN_WEIGHT, np.uint32(span.entry_slot - 1)
    while lattice.candidate[slot] != EMPTY:
        is_whole = nodes[lattice.candidate[slot]].length == span.stop - span.start
        if is_whole and span.must_split:
            lattice.piece_score[slot] = FORBIDDEN_WEIGHT
        best_score = max(best_score, lattice.piece_score[slot])
        slot = np.uint32(slot - 1)
    return best_score


@inline_jit
def _expand_piece(
    nodes: Array, piece: int, stop: int, lattice: _Lattice, output: _OutputBuffers
) -> None:
    """Emit the overlaps that achieve the score of the emitted `piece`, and their successor pieces."""
    slot, end = output.slots[np.uint32(piece)], _get_piece_span(nodes, piece, output)[1]
    if end == stop:
        return
    score, overlap = lattice.piece_score[slot], lattice.next_in_column[slot]
    while overlap:
        if lattice.overlap_score[overlap] == score:
            lattice.overlap_score[overlap] = FORBIDDEN_WEIGHT  # emit it only once
            node = nodes[lattice.candidate[overlap]]
            start = end - node.length
            _append_record(
                output.overlaps, output.record_counts, _OVERLAPS, start, lattice.candidate[overlap]
            )
            _emit_pieces(np.int64(overlap), start, score - node.weight, lattice, output)
        if lattice.piece_score[overlap] != score:  # the maximum over the rest of the column
            return
        overlap = lattice.next_in_column[overlap]


@inline_jit
def _emit_pieces(
    overlap: Integer, start: int, score: int, lattice: _Lattice, output: _OutputBuffers
) -> None:
    """Emit the successors of `overlap` (the longer slots in its row) whose score equals `score`."""
    slot = np.uint32(overlap - 1)
    while lattice.candidate[slot] != EMPTY:
        if lattice.piece_score[slot] == score and not lattice.is_emitted[slot]:
            lattice.is_emitted[slot] = True
            output.slots[np.uint32(output.record_counts[_PIECES])] = slot
            _append_record(
                output.pieces, output.record_counts, _PIECES, start, lattice.candidate[slot]
            )
        slot = np.uint32(slot - 1)


@inline_jit
def _drop_later_ties(nodes: Array, piece: int, lattice: _Lattice, output: _OutputBuffers) -> None:
    """Of the tied pieces from index `piece` onward, keep only the first by `get_tie_break_key`.
    Discard all overlaps.
    """
    for tied_piece in range(piece + 1, output.record_counts[_PIECES]):
        dropped_slot = output.slots[tied_piece]
        if get_tie_break_key(*_get_piece_span(nodes, tied_piece, output)) < get_tie_break_key(
            *_get_piece_span(nodes, piece, output)
        ):
            dropped_slot = output.slots[piece]
            output.pieces[piece], output.slots[piece] = (
                output.pieces[tied_piece],
                output.slots[tied_piece],
            )
        lattice.is_emitted[dropped_slot] = False
    output.record_counts[_PIECES], output.record_counts[_OVERLAPS] = piece + 1, 0


@inline_jit
def _get_piece_span(nodes: Array, piece: int, output: _OutputBuffers) -> tuple[Integer, Integer]:
    """Return the start and stop of `output.pieces[piece]`."""
    record = output.pieces[np.uint32(piece)]
    return np.int64(record.start), np.int64(record.start) + nodes[record.candidate].length


@inline_jit
def _append_record(
    records: Array, record_counts: Array, kind: int, start: int, candidate: int
) -> None:
    """Write a record at `records[record_counts[kind]]`, and increment that count.

    records: OCCURRENCE_DTYPE (capacity,), with at least one free element.
    """
    record = records[np.uint32(record_counts[kind])]
    record.start, record.candidate = start, candidate
    record_counts[kind] += 1
