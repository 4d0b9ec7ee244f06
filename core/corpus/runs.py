"""Long runs of one repeated pattern, such as a line of dots or `ha ha ha…`.

Every shorter run is a candidate that is a prefix and a suffix of all the longer ones, so a single
such line would produce many false function words.
"""

import numpy as np

from phrasescope.runtime.arrays import group_spans
from phrasescope.runtime.jit import Array, jit

MIN_REPEATS = 10
MIN_SENTENCE_REPEATS = 20
_MAX_SENTENCE_PERIOD = 4


def find_sentences_with_runs(values: Array, boundaries: Array) -> Array:
    """Return the indices of the sentences that contain a long run, or that belong to a run of
    sentences, as when a line of `Ha! Ha! Ha!…` was split.

    Runs of sentences are not reported if they make up half of the corpus or more, since they are
    then its actual content.
    """
    sentence_ids = group_spans(values, boundaries[:-1], boundaries[1:])[0]
    is_copy = np.zeros(len(sentence_ids), np.bool_)
    for period in range(1, _MAX_SENTENCE_PERIOD + 1):
        is_repeat = sentence_ids[period:] == sentence_ids[:-period]
        run_ranges = np.flatnonzero(np.diff(is_repeat, prepend=False, append=False)).reshape(-1, 2)
        for start, stop in run_ranges[
            np.diff(run_ranges)[:, 0] >= (MIN_SENTENCE_REPEATS - 1) * period
        ]:
            is_copy[start : stop + period] = True
    return np.flatnonzero(has_long_run(values, boundaries) | (is_copy & (is_copy.mean() < 0.5)))


def find_consecutive_ranges(indices: Array) -> list[tuple[int, int]]:
    """Return the inclusive `(first, last)` of each range of consecutive values in `indices`."""
    groups = np.split(indices, np.flatnonzero(np.diff(indices) > 1) + 1)
    return [(int(group[0]), int(group[-1])) for group in groups if len(group)]


def has_long_run(values: Array, boundaries: Array) -> Array:
    """Return, for each text `values[boundaries[i]:boundaries[i + 1]]`, whether a pattern of any
    length occurs in it `MIN_REPEATS` times in a row.
    """
    return _find_runs(values, boundaries.astype(np.int64), MIN_REPEATS)


@jit
def _find_runs(values: Array, boundaries: Array, min_repeats: int) -> Array:
    """Flag each text with a window of `min_repeats` periods in which every value equals the one a
    period later. Windows are scanned backwards, so a mismatch skips nearly a whole window.

    values: any integers (positions,). boundaries: int64 (texts + 1,), ascending. Returns bool
    (texts,).
    """
    has_run = np.zeros(len(boundaries) - 1, np.bool_)
    for text_index in range(len(has_run)):
        start, stop = boundaries[text_index], boundaries[text_index + 1]
        for period in range(1, (stop - start) // min_repeats + 1):
            window_start = start
            while not has_run[text_index] and window_start + min_repeats * period <= stop:
                position = window_start + (min_repeats - 1) * period - 1
                while position >= window_start and values[position] == values[position + period]:
                    position -= 1
                has_run[text_index] = position < window_start
                window_start = position + 1
    return has_run
