"""Context windows around spans. A window skips punctuation and stops at a sentence boundary."""

from typing import NamedTuple

import numpy as np

from phrasescope.corpus.layer import Layer
from phrasescope.corpus.tokeniser import SENTENCE_END_ID
from phrasescope.errors import require_int_in_range
from phrasescope.options import MAX_WINDOW_SIZE
from phrasescope.runtime.arrays import concatenate_ranges
from phrasescope.runtime.jit import Array, jit


class Window(NamedTuple):
    """The range `[start, stop)` of token indices on one side of each span."""

    starts: Array
    stops: Array


def find_windows(words: Layer, starts: Array, stops: Array, left: int, right: int) -> list[Window]:
    """Return the windows of up to `left` words before and `right` words after each span."""
    for side, window_size in (("left", left), ("right", right)):
        require_int_in_range(f"The number of words to the {side}", window_size, 0, MAX_WINDOW_SIZE)
    token_starts, token_stops = words.find_token_ranges(starts, stops)
    return [
        Window(find_window_limits(words, token_starts - 1, left, -1) + 1, token_starts),
        Window(token_stops, find_window_limits(words, token_stops, right, 1)),
    ]


def partition_windows(before: Window, after: Window) -> tuple[Array, Array]:
    """Return the positions that lie in some window, each once: those to the left of their nearest
    span, and those to the right of it, both ascending. A tie goes to the right of the earlier span.

    `before` and `after` are the result of `find_windows` for spans sorted by start.
    """
    left_starts = np.maximum(before.starts, np.append(0, before.stops)[:-1])
    left_sizes = before.stops - left_starts
    right_starts, right_stops = np.sort(after.starts), np.sort(after.stops)
    right_stops[:-1] = np.minimum(right_stops[:-1], right_starts[1:])
    right_sizes = right_stops - right_starts
    left, right = (
        concatenate_ranges(left_starts, left_sizes),
        concatenate_ranges(right_starts, right_sizes),
    )

    shared_positions, left_indices, right_indices = np.intersect1d(
        left, right, assume_unique=True, return_indices=True
    )
    left_distances = before.stops.repeat(left_sizes)[left_indices] - shared_positions
    right_distances = shared_positions + 1 - right_starts.repeat(right_sizes)[right_indices]
    is_left = left_distances < right_distances
    return np.delete(left, left_indices[~is_left]), np.delete(right, right_indices[is_left])


def find_window_limits(words: Layer, positions: Array, max_words: int, step: int) -> Array:
    """Scan from each of `positions` in the direction `step` (1 or -1). Return the index of the
    first word after `max_words` others, or of END if that comes first.
    """
    return _scan_window_limits(
        words.ids, words.is_word, positions.astype(np.int64), int(max_words), step
    )


@jit
def _scan_window_limits(
    ids: Array, is_word: Array, positions: Array, max_words: int, step: int
) -> Array:
    """Update the int64 `positions` in place. Index -1 is the final END, so a scan stops there."""
    for index, position in enumerate(positions):
        word_count = 0
        while ids[position] != SENTENCE_END_ID and word_count + is_word[ids[position]] <= max_words:
            word_count += is_word[ids[position]]
            position += step
        positions[index] = position
    return positions
