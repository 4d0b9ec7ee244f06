"""The bit widths that compiled loops and packed keys rely on, and the resulting limits.

Overflow is not detected at run time. Input over a limit is therefore rejected on entry, and
tests/unit/test_integer_limits.py checks that all input within the limits fits. Compiled functions
embed these values in their disk cache: after changing one, delete the `__pycache__` directories.
"""

import numpy as np

from phrasescope.errors import CorpusError
from phrasescope.runtime.jit import Array

POSITION_BITS = 31
"""Positions, ranks and candidates are stored as uint32, and two of them pack into one int64."""
MAX_CHARACTERS = 1_000_000_000
"""The maximum length of a corpus, counting one character per sentence end."""
MAX_TOTAL_PHRASE_LENGTH = (1 << POSITION_BITS) - 1
"""The maximum total length, in symbols, of all distinct phrases. Phrases overlap, so no other limit
bounds it.
"""

LCP_LENGTH_BITS = 15
"""Lengths are stored as uint16. A longest-common-prefix length reserves the top bit for a flag."""
MAX_SENTENCE_LENGTH = 10_000

MAX_VOCABULARY = 1 << 24
"""Suffix sorting encodes a symbol as one lead byte and at most three continuation bytes."""

MAX_COMPACT_COUNT = (1 << 30) - 1
"""Counts up to this are stored as uint32. The sum of four such counts does not overflow."""

WEIGHT_SCALE = 1 << 30
"""Weights are fixed-point integers, so ties are exact and sums do not depend on their order."""
IMPOSSIBLE_WEIGHT = -1024 * WEIGHT_SCALE
"""Represents log₂ 0: lower than any computed weight, but usable if there is no alternative."""
FORBIDDEN_WEIGHT = -(1 << 61)
"""The weight of a disallowed overlap, and the score of a path that cannot be completed. It is lower
than any sum of other weights, and twice its value still fits in int64.
"""


def require_within_limit(limit: int, count: int, item_description: str, remedy: str) -> None:
    """Raise `CorpusError` if `count` exceeds `limit`. The message names the counted items with
    `item_description`, and ends with `remedy`.
    """
    if count > limit:
        raise CorpusError(
            f"There are {count:,} {item_description}, past the limit of {limit:,}. {remedy}"
        )


def pack_pairs(first: Array, second: Array) -> Array:
    """Pack pairs of integers below 2 ** POSITION_BITS into int64 keys with the same sort order."""
    return first.astype(np.int64, copy=False) << POSITION_BITS | second


def unpack_pairs(keys: Array) -> tuple[Array, Array]:
    """Return the `(first, second)` arrays that `pack_pairs` packed into `keys`."""
    return keys >> POSITION_BITS, keys & (1 << POSITION_BITS) - 1
