"""Timing helpers, and the result rows that compare measurements with targets."""

import gc
import time
from collections.abc import Callable
from functools import partial
from typing import NamedTuple


class ResultRow(NamedTuple):
    label: str
    measured: str
    target: str = ""
    is_met: bool | None = None


def time_call(function: Callable[[], object]) -> float:
    """Return the wall-clock duration of `function()` in seconds, after a garbage collection."""
    gc.collect()
    start = time.perf_counter()
    function()
    return time.perf_counter() - start


def time_best_of(round_count: int, *functions: Callable[[], object]) -> list[float]:
    """Return the minimum duration of each of `functions`, run in this process
    `round_count` times.
    """
    return get_best_times(round_count, *(partial(time_call, function) for function in functions))


def get_best_times(round_count: int, *timers: Callable[[], float]) -> list[float]:
    """Return the minimum result of each of `timers`, which return a duration in seconds.

    The calls are interleaved, so that varying system load affects all timers equally.
    """
    times = [[timer() for timer in timers] for _ in range(round_count)]
    return [min(column) for column in zip(*times, strict=True)]


def check_speedup(
    label: str,
    elapsed_seconds: float,
    baseline_seconds: float,
    baseline_name: str,
    target_speedup: float,
) -> ResultRow:
    measured = f"**{baseline_seconds / elapsed_seconds:.1f}×** "
    measured += f"({elapsed_seconds:.2f} s; {baseline_name} {baseline_seconds:.2f} s)"
    return ResultRow(
        label,
        measured,
        f"{target_speedup:g}×",
        baseline_seconds / elapsed_seconds >= target_speedup,
    )


def check_upper_bound(
    label: str, value: float, limit: float, unit: str, note: str = ""
) -> ResultRow:
    return ResultRow(
        label, f"**{value:.3g}{unit}** {note}".strip(), f"at most {limit:g}{unit}", value <= limit
    )
