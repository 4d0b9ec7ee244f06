"""Sorting the suffixes of a corpus.

libdivsufsort sorts bytes, so a large vocabulary is encoded with an order-preserving variable-length
code. The most frequent symbols get one byte each, which makes the text two to three times shorter
than with a fixed-width code.
"""

import numpy as np
from pydivsufsort import divsufsort

from phrasescope.runtime.arrays import argsort_descending, count_values
from phrasescope.runtime.integer_limits import MAX_VOCABULARY, require_within_limit
from phrasescope.runtime.jit import PREFETCH_DISTANCE, Array, jit, prefetch
from phrasescope.runtime.progress import ProgressCallback, ignore_progress, start_stage
from phrasescope.runtime.threads import map_parallel

_ONE_BYTE_SYMBOL_COUNT = 127  # with the id ranges between them, at most 255 lead bytes
_CONTINUATION_BYTE = np.iinfo(np.uint32).max


def sort_suffixes(
    ids: Array, vocabulary_size: int, on_progress: ProgressCallback = ignore_progress
) -> Array:
    """Return the suffix array of `ids`: uint32 (positions,).

    The sort cannot be interrupted, so it runs on a worker thread while this one reports progress.
    """
    item_description = "different words or characters"
    require_within_limit(
        MAX_VOCABULARY, vocabulary_size, item_description, "Use a part of the corpus."
    )
    report_fraction = start_stage(on_progress, "Sorting the text")
    return map_parallel(
        lambda text: _build_suffix_array(text, vocabulary_size), [ids], report_fraction
    )[0]


def _build_suffix_array(ids: Array, vocabulary_size: int) -> Array:
    if ids.dtype == np.uint8:
        # pydivsufsort rejects read-only input, so a layer's ids are copied.
        return divsufsort(np.require(ids, requirements="W")).view(np.uint32)
    frequencies = count_values(ids, np.zeros(vocabulary_size, np.int64))
    codes, widths = _build_byte_codes(frequencies)
    byte_count = int(widths @ frequencies)
    encoded, byte_positions = (
        np.empty(byte_count + 4, np.uint8),
        np.empty(byte_count + 4, np.uint32),
    )
    _encode_symbols(ids, codes, widths, encoded, byte_positions)
    suffixes = np.empty(len(ids) + 1, np.uint32)
    _select_symbol_suffixes(divsufsort(encoded[:byte_count]), byte_positions, suffixes)
    return suffixes[:-1]


def _build_byte_codes(frequencies: Array) -> tuple[Array, Array]:
    """Return each symbol's byte code, uint8 (symbols, 4), and the length of that code in bytes.

    The lead byte identifies a range of symbol ids, and any continuation bytes the offset in it.
    """
    frequent_ids = argsort_descending(frequencies)[:_ONE_BYTE_SYMBOL_COUNT]
    range_bounds = np.unique([0, *frequent_ids, *(frequent_ids + 1), len(frequencies)])
    range_sizes = np.diff(range_bounds)
    range_indices = np.repeat(np.arange(len(range_sizes)), range_sizes)
    continuation_counts = np.searchsorted([1, 1 << 8, 1 << 16], range_sizes)[range_indices]
    range_offsets = np.arange(len(frequencies)) - range_bounds[range_indices]
    codes = (range_indices << 24 | range_offsets << 8 * (3 - continuation_counts)).astype(">u4")
    return codes.view(np.uint8).reshape(-1, 4), 1 + continuation_counts


@jit
def _encode_symbols(
    ids: Array, codes: Array, widths: Array, encoded: Array, byte_positions: Array
) -> None:
    """Write the byte codes of `ids` to `encoded`, and their positions to `byte_positions`.

    A lead byte gets the position of its symbol, and any other byte gets _CONTINUATION_BYTE.

    ids: unsigned (positions,). codes, widths: from `_build_byte_codes`.
    encoded: uint8, and byte_positions: uint32, both (bytes + 4,). Four bytes are written per
    symbol, and the next symbol overwrites the unused ones.
    """
    offset = np.uint64(0)
    for position in range(len(ids)):
        for byte in range(np.uint64(4)):
            encoded[offset + byte], byte_positions[offset + byte] = (
                codes[ids[position], byte],
                _CONTINUATION_BYTE,
            )
        byte_positions[offset] = position
        offset += np.uint64(widths[ids[position]])


@jit
def _select_symbol_suffixes(byte_suffixes: Array, byte_positions: Array, suffixes: Array) -> None:
    """Fill `suffixes` with the positions of the `byte_suffixes` that start at a lead byte, in
    order.

    byte_suffixes: int32 or int64 (bytes,).
    suffixes: uint32 (positions + 1,), because the branch-free loop writes at every step.
    """
    count = 0
    for rank in range(len(byte_suffixes)):
        prefetch(
            byte_positions, byte_suffixes[min(rank + 2 * PREFETCH_DISTANCE, len(byte_suffixes) - 1)]
        )
        position = byte_positions[byte_suffixes[rank]]
        suffixes[np.uint32(count)] = position
        count += position != _CONTINUATION_BYTE
