"""Progress reporting and cancellation for long-running operations."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Progress:
    """The progress of a long-running operation, passed to `watch` several times a second.

    Attributes:
        stage: A description of the current stage.
        fraction: The completed fraction of that stage, from 0 to 1.
        convergence: While mining, the rows of `Analysis.convergence` so far.

    Example:
        >>> updates = []
        >>> notes = ps.read_corpus(ps.Upload("notes.txt", b"It rains."), watch=updates.append)
        >>> updates[0].stage, updates[-1].fraction
        ('Reading', 1.0)
    """

    stage: str
    fraction: float = 0.0
    convergence: tuple[Mapping[str, float], ...] = ()


type ProgressCallback = Callable[[Progress], object]
"""Called several times a second on the thread that started the operation. Raising cancels it."""

type FractionCallback = Callable[[float], object]
"""A progress callback for one stage: it takes only the completed fraction, from 0 to 1."""


def ignore_progress(_: object) -> None:
    """Do nothing. This is the default `ProgressCallback` and `FractionCallback`."""


def start_stage(
    on_progress: ProgressCallback | None,
    name: str,
    convergence: tuple[Mapping[str, float], ...] = (),
) -> FractionCallback:
    """Report the start of stage `name`, and return a callback for its completed fraction."""
    on_progress = on_progress or ignore_progress
    on_progress(Progress(name, 0.0, convergence))
    return lambda fraction: on_progress(Progress(name, fraction, convergence))
