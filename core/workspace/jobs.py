"""Long-running work on background threads, with progress and cancellation."""

import logging
import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from phrasescope.errors import Cancelled, PhrasescopeError
from phrasescope.runtime.progress import Progress, ProgressCallback

_POLL_SECONDS = 0.1
_CANCELLED = "{} was cancelled."


class JobQueue:
    """Admit one job at a time, in order of arrival, so that each has all the free memory."""

    def __init__(self) -> None:
        self._tickets, self._condition = deque[object](), threading.Condition()

    @contextmanager
    def acquire(self, on_wait: Callable[[int], object] = lambda _: None) -> Iterator[None]:
        """Block until all earlier jobs have finished. `on_wait` is called periodically with the
        number of jobs ahead, and may raise.
        """
        ticket = object()
        try:
            with self._condition:
                self._tickets.append(ticket)
                while position := self._tickets.index(ticket):
                    on_wait(position)
                    self._condition.wait(_POLL_SECONDS)
            yield
        finally:
            with self._condition:
                self._tickets.remove(ticket)
                self._condition.notify_all()


QUEUE = JobQueue()


class Job[Result]:
    """A task that outlives the request that started it, and can be restarted after a failure.

    Attributes:
        name: The subject of its messages, such as "Mining".
        progress: None unless it is queued or running.
        result: None until it has succeeded.
        error: The message of the last failure or cancellation, or "".
    """

    def __init__(self, name: str) -> None:
        self.name, self.error = name, ""
        self.progress: Progress | None = None
        self.result: Result | None = None
        self._start_lock, self._is_cancelled = threading.Lock(), threading.Event()
        self._thread: threading.Thread | None = None

    @classmethod
    def create_cancelled(cls, name: str) -> Job[Result]:
        job = cls(name)
        job.error = _CANCELLED.format(name)
        return job

    def start(
        self,
        task: Callable[[ProgressCallback], Result],
        on_finish: Callable[[], object] = lambda: None,
    ) -> None:
        """Queue `task`, unless the job is running. `on_finish` is called whatever the outcome."""
        with self._start_lock:
            if self.progress is None:
                self.progress, self.error = Progress("Starting"), ""
                self._is_cancelled.clear()
                self._thread = threading.Thread(
                    target=self._run, name=self.name, args=(task, on_finish), daemon=True
                )
                self._thread.start()

    def wait(self, timeout: float | None = None) -> None:
        """Block until the job and its `on_finish` have ended, or for `timeout` seconds."""
        with self._start_lock:
            thread = self._thread
        if thread is not None:
            thread.join(timeout)

    def cancel(self) -> None:
        self._is_cancelled.set()

    def _report_progress(self, progress: Progress) -> None:
        if self._is_cancelled.is_set():
            raise Cancelled(_CANCELLED.format(self.name))
        self.progress = progress

    def _report_position(self, position: int) -> None:
        self._report_progress(Progress(f"Waiting for other work to end: number {position} in line"))

    def _run(
        self, task: Callable[[ProgressCallback], Result], on_finish: Callable[[], object]
    ) -> None:
        try:
            with QUEUE.acquire(self._report_position):
                self.result = task(self._report_progress)
        except PhrasescopeError as error:
            self.error = str(error)
        except MemoryError:
            self.error = f"{self.name} needs more memory than this computer gave."
        except Exception as error:
            logging.getLogger(__name__).exception("%s failed", self.name)
            self.error = f"{self.name} failed unexpectedly: {error!r}"
        finally:
            self.progress = None
        on_finish()
