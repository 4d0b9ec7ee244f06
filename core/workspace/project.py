"""An open corpus with its mining settings, its analysis and its jobs."""

import threading
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import pandas as pd

from phrasescope.analysis import Analysis, build_convergence_table, load, mine, require_analysis
from phrasescope.corpus.model import Corpus
from phrasescope.corpus.word_source import (
    are_words_ready,
    get_induced_words,
    induce_words,
    prepare_words,
)
from phrasescope.errors import SettingError, StorageError
from phrasescope.mining.alphabets import get_alphabet_name
from phrasescope.mining.iteration import MiningResult
from phrasescope.options import KNOWN_WORDS
from phrasescope.phrases import overrides
from phrasescope.phrases.island_schemes import IslandSchemes
from phrasescope.phrases.selection import Selection
from phrasescope.query.word_index import get_word_index
from phrasescope.runtime.caching import ResultCache
from phrasescope.runtime.memory import release_memory
from phrasescope.runtime.progress import Progress, ProgressCallback
from phrasescope.storage import format as saved
from phrasescope.storage import library
from phrasescope.storage.files import resolve_output_path
from phrasescope.workspace.jobs import Job

_VIEW_BUDGET_CHARACTERS = 100_000_000
"""Each selection's lists take memory in proportion to the corpus, so the number of cached
selections is this budget divided by the corpus length, clamped to the range 3 to 64.
"""


class Project:
    """An open corpus with its analysis and jobs, shared by all tabs and visitors.

    Attributes:
        key: Identifies the corpus and settings: see `library.compute_key`.
        alphabet: "characters", "words" or "known words".
        analysis: None until it is mined. `select` applies a user's selection to it.
        is_saved: Whether it can be closed and opened again from the data directory.
        is_read_only: Whether it must never be written there.
    """

    def __init__(self, key: str, corpus: Corpus, alphabet: str, max_iterations: int) -> None:
        self.key, self.corpus, self.alphabet = key, corpus, alphabet
        self.max_iterations = max_iterations
        self.analysis: Analysis | None = None
        self.mining_job, self.induction_job = Job[None]("Mining"), Job[object]("Inducing the words")
        self.is_saved = self.is_read_only = self.is_deleted = False
        self.storage_error = ""
        self._scheme_jobs = WeakKeyDictionary[object, tuple[Selection, Job[IslandSchemes]]]()
        self._saved_state: tuple[str, bool, bool] | None = None
        self._lock, self._save_lock = threading.RLock(), threading.Lock()

    @classmethod
    def from_analysis(cls, analysis: Analysis, key: str | None = None) -> Project:
        mining = analysis.mining
        settings = mining.corpus, get_alphabet_name(mining.symbols.tokenizer), mining.max_iterations
        project = cls(key or library.compute_key(*settings, mining.rules), *settings)
        project._set_analysis(analysis)
        return project

    @classmethod
    def read(cls, path: Path, key: str) -> Project:
        if (header := saved.read_header(path))["is_mined"]:
            project = cls.from_analysis(load(path), key)
        else:
            corpus = saved.load_corpus(path)
            project = cls(key, corpus, header["alphabet"], header["max_iterations"])
        project.is_saved = True
        return project

    @property
    def mining(self) -> MiningResult:
        """Raises `SettingError` until the corpus is mined."""
        return require_analysis(self.analysis or self.corpus).mining

    @property
    def progress(self) -> Progress | None:
        """None unless mining is under way."""
        return self.mining_job.progress

    @property
    def error(self) -> str:
        return self.mining_job.error or self.storage_error

    @property
    def is_outdated(self) -> bool:
        return self.analysis is not None and self.mining.is_outdated

    @property
    def are_words_ready(self) -> bool:
        return are_words_ready(self.corpus)

    @property
    def can_close(self) -> bool:
        """Whether it can be opened again from its file, and no job would be lost."""
        return self.is_saved and not any(job.progress for job in self._list_jobs())

    def select(self, selection: Selection) -> Analysis:
        """Return the analysis under `selection`, ignoring added words that are invalid for it, such
        as those carried over from another corpus.
        """
        with self._lock:
            views, mining = self._views, self.mining
        return views.get_or_compute(selection, partial(_create_view, mining, selection))

    # Jobs

    def start_mining(self) -> None:
        with self._lock:
            if self.analysis is None and self.progress is None:
                self.is_saved = False
                self.mining_job.start(self._mine, self._finish_mining)

    def start_induction(self) -> None:
        self.induction_job.start(partial(induce_words, self.corpus), self.save)

    def request_island_schemes(self, user: object, selection: Selection) -> Job[IslandSchemes]:
        """Return the job that mines the island schemes under `selection`, starting it if need be.

        Users with equal selections share a job. It is retained, with its result, until all have
        released it, so the project holds at most one for each `user`.
        """
        with self._lock:
            if user not in self._scheme_jobs or self._scheme_jobs[user][0] != selection:
                self.release_island_schemes(user)
                live_jobs = {
                    job_selection: job
                    for job_selection, job in self._scheme_jobs.values()
                    if not job.error
                }
                if (job := live_jobs.get(selection)) is None:
                    job = Job("Mining again")
                    job.start(self.select(selection).findings.mine_island_schemes)
                self._scheme_jobs[user] = selection, job
            return self._scheme_jobs[user][1]

    def release_island_schemes(self, user: object) -> None:
        """Forget the request of `user`, and cancel its job unless another user shares it."""
        with self._lock:
            request = self._scheme_jobs.pop(user, None)
            if request and request not in self._scheme_jobs.values():
                request[1].cancel()

    def cancel_island_schemes(self, user: object) -> None:
        """Replace the job of `user` with a cancelled one. Other users keep the shared job."""
        with self._lock:
            if request := self._scheme_jobs.get(user):
                self.release_island_schemes(user)
                self._scheme_jobs[user] = request[0], Job.create_cancelled(request[1].name)

    def index_words(self) -> None:
        """Build the word index in advance. Errors are suppressed: they recur on first use."""
        if self.are_words_ready:
            with suppress(MemoryError, RuntimeError):
                get_word_index(self.corpus).count_frequencies([])

    # Storage

    def rename(self, name: str) -> None:
        if name != self.corpus.name:
            with self._lock:
                self.corpus, self.is_saved = self.corpus.renamed(name), False
                if self.analysis is not None:
                    self._set_analysis(self.analysis)
            self.save()

    def save(self) -> None:
        """Write the project to the data directory. A failure is recorded in `storage_error`."""
        if self._write(self.analysis):
            self.is_saved = self.progress is None

    def close(self) -> None:
        """Cancel all jobs, and wait for any write to end. No later write is made."""
        for job in self._list_jobs():
            job.cancel()
        with self._save_lock:
            self.is_read_only = True

    def build_live_convergence(self) -> pd.DataFrame:
        """Return the rows of `Analysis.convergence` that the running mining job has computed."""
        progress = self.progress
        return build_convergence_table(progress.convergence if progress else ())

    def _list_jobs(self) -> list[Job[Any]]:
        with self._lock:
            scheme_jobs = [job for _, job in self._scheme_jobs.values()]
        return [self.mining_job, self.induction_job, *scheme_jobs]

    def _write(self, analysis: Analysis | None) -> bool:
        with self._save_lock:  # otherwise an earlier name could be written last
            if self.is_read_only:
                return False
            try:
                path, corpus = (
                    resolve_output_path(library.get_analysis_path(self.key), create_directory=True),
                    self.corpus,
                )
                state = corpus.name, bool(analysis), get_induced_words(corpus) is not None
                if state != self._saved_state or not path.exists():
                    settings = {"alphabet": self.alphabet, "max_iterations": self.max_iterations}
                    result = (analysis.mining, Selection()) if analysis else None
                    header = None if result else settings
                    saved.write_archive(
                        path, corpus, result, with_index=bool(result), pending_settings=header
                    )
                    self._saved_state = state
                self.storage_error = ""
            except StorageError as error:
                self.storage_error = f"This corpus could not be kept for next time: {error}"
            return not self.storage_error

    def _set_analysis(self, analysis: Analysis) -> None:
        """Attach the project's corpus, which may have been renamed during the mining."""
        with self._lock:
            mining = analysis.mining
            if mining.corpus is not self.corpus:
                mining = replace(mining, corpus=self.corpus)
            view_count = min(max(_VIEW_BUDGET_CHARACTERS // len(self.corpus.text), 3), 64)
            self._views = ResultCache(view_count)
            self.analysis = self._views.get_or_compute(
                Selection(), partial(Analysis, mining, Selection())
            )

    def _mine(self, on_progress: ProgressCallback) -> None:
        prepare_words(self.corpus, on_progress)
        is_on_known_words = self.alphabet == KNOWN_WORDS
        symbols, words = ("words", "auto") if is_on_known_words else (self.alphabet, None)
        analysis = mine(self.corpus, symbols, "boundary", self.max_iterations, on_progress, words)
        on_progress(Progress("Keeping it", 1.0, analysis.mining.convergence))
        if self._write(analysis):  # a memory-mapped copy can be paged out when memory is short
            with suppress(StorageError):
                analysis = load(library.get_analysis_path(self.key))
        self._set_analysis(analysis)

    def _finish_mining(self) -> None:
        self.save()
        release_memory()
        self.index_words()


def _create_view(mining: MiningResult, selection: Selection) -> Analysis:
    valid_words = []
    for word in selection.added:
        with suppress(SettingError):
            overrides.validate_overrides(mining, replace(selection, added=(word,)))
            valid_words.append(word)
    return Analysis(mining, replace(selection, added=tuple(valid_words)))
