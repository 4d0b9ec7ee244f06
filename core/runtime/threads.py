"""Running compiled loops on all cores.

They release the GIL and run on plain threads. numba's own `parallel=True` is not used: without
OpenMP or TBB it aborts the process when two threads call it, as two browser tabs would.
"""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor, wait
from itertools import pairwise

import numba
import numpy as np

from phrasescope.runtime.jit import Array
from phrasescope.runtime.progress import FractionCallback, ignore_progress

PROGRESS_INTERVAL_SECONDS = 0.1
MIN_BLOCK_SIZE = 1 << 15
"""The smallest block size that justifies the overhead of dispatching to a thread."""


def get_thread_count() -> int:
    """Return PHRASESCOPE_THREADS if it is a number, or else the number of usable cores."""
    requested = os.environ.get("PHRASESCOPE_THREADS", "")
    if requested.isdecimal():
        return max(int(requested), 1)
    return numba.config.NUMBA_DEFAULT_NUM_THREADS  # type: ignore[attr-defined]


def map_parallel[Item, Result](
    function: Callable[[Item], Result],
    items: Iterable[Item],
    on_progress: FractionCallback = ignore_progress,
) -> list[Result]:
    """Apply `function` to `items` on a thread pool, and return the results in input order.

    The calling thread only waits and calls `on_progress`. If that raises, the exception propagates
    immediately: pending items are cancelled, and the results of running ones are discarded.
    """
    items = list(items)
    if len(items) == 1 and on_progress is ignore_progress:
        return [function(items[0])]
    pool = ThreadPoolExecutor(get_thread_count(), "phrasescope")
    try:
        try:
            futures = [pool.submit(function, item) for item in items]
        except RuntimeError as error:  # a thread's stack could not be allocated
            raise MemoryError from error
        while pending := wait(futures, PROGRESS_INTERVAL_SECONDS).not_done:
            on_progress(1 - len(pending) / len(futures))
        return [future.result() for future in futures]
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def split_into_blocks(offsets: Array, max_block_size: int) -> list[tuple[int, int]]:
    """Split consecutive items into blocks of about equal total size, for parallel processing.

    Item `i` spans `offsets[i]:offsets[i + 1]`. Blocks hold whole items, so `max_block_size` is
    approximate. Returns the item index range `(start, stop)` of each block.
    """
    total_size = int(offsets[-1] - offsets[0])
    if 0 < total_size <= MIN_BLOCK_SIZE:  # fast path: this runs once per tree node
        return [(0, len(offsets) - 1)]
    worker_count = get_thread_count()
    blocks_per_thread = -(-total_size // (max_block_size * worker_count))
    block_count = max(min(blocks_per_thread * worker_count, total_size // MIN_BLOCK_SIZE), 1)
    target_offsets = np.linspace(offsets[0], offsets[-1], block_count + 1).astype(offsets.dtype)
    return list(pairwise(np.unique(np.searchsorted(offsets, target_offsets)).tolist()))


def split_range(
    item_count: int, max_block_size: int, blocks_per_thread: int = 1
) -> list[tuple[int, int]]:
    """Split `range(item_count)` into `(start, stop)` blocks of at most `max_block_size` items,
    aiming for `blocks_per_thread` blocks per thread.
    """
    block_size = min(
        max(-(-item_count // (blocks_per_thread * get_thread_count())), MIN_BLOCK_SIZE),
        max_block_size,
    )
    return [
        (start, min(start + block_size, item_count)) for start in range(0, item_count, block_size)
    ]
