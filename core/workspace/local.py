"""The owner's workspace, which is stored in the data directory."""

import json
import os
import threading
from collections import OrderedDict
from contextlib import suppress
from pathlib import Path

from phrasescope.analysis import Analysis, load
from phrasescope.corpus.model import Corpus
from phrasescope.errors import StorageError
from phrasescope.mining.alphabets import resolve_alphabet
from phrasescope.mining.iteration import MAX_ITERATIONS
from phrasescope.mining.limits import BYTES_PER_CHARACTER
from phrasescope.phrases.selection import Selection
from phrasescope.runtime.caching import cache_on_instance, clear_process_caches
from phrasescope.runtime.memory import get_available_memory, release_memory
from phrasescope.samples.catalogue import DEFAULT_SAMPLE, load_sample
from phrasescope.storage import format as saved
from phrasescope.storage import library
from phrasescope.storage.shortlists import Shortlist, get_shortlist_path
from phrasescope.workspace.decisions import Decisions, Snapshot
from phrasescope.workspace.drafts import ImportForms
from phrasescope.workspace.edit_history import EditHistory
from phrasescope.workspace.predecessors import Predecessor, find_predecessors
from phrasescope.workspace.project import Project
from phrasescope.workspace.sections import Sections
from phrasescope.workspace.service import Workspace, describe_mining, describe_project
from phrasescope.workspace.stores import DirectoryStore, MemoryStore, Store

MAX_OPEN_PROJECTS = 3
MAX_HISTORY_BYTES = 100_000_000

_compute_key = cache_on_instance(4)(library.compute_key)


class LocalWorkspace(Workspace):
    """The projects and decisions in the data directory. It is thread-safe."""

    def __init__(self) -> None:
        self.drafts = ImportForms()
        self._store = _open_store(library.get_data_directory())
        self._projects, self._lock = OrderedDict[str, Project](), threading.RLock()

    @staticmethod
    def get_directory() -> Path:
        """Return the data directory, which the environment variable PHRASESCOPE_DATA overrides."""
        return library.get_data_directory()

    # Projects

    def list_saved_analyses(self) -> list[library.SavedAnalysisInfo]:
        """Return the analyses in the data directory, including damaged ones."""
        return library.list_saved_analyses()

    def list_open_projects(self) -> list[Project]:
        """Return the projects in memory, the most recently used first."""
        with self._lock:
            return list(reversed(self._projects.values()))

    def describe_projects(self) -> dict[str, str]:
        return {project.key: describe_project(project) for project in self.list_open_projects()} | {
            info.key: f"{info.name} ({describe_mining(info.alphabet, info.is_outdated)})"
            for info in library.list_saved_analyses()
            if not info.error_message
        }

    def find_project(self, key: str) -> Project | None:
        with self._lock:
            if key not in self._projects:
                if not library.is_key(key) or not (path := library.get_analysis_path(key)).exists():
                    return None
                self._evict_projects(saved.read_header(path)["characters"])
                self._projects[key] = Project.read(path, key)
                threading.Thread(target=self._projects[key].index_words, daemon=True).start()
            self._projects.move_to_end(key)
            return self._projects[key]

    def find_name(self, corpus: Corpus, alphabet: str, max_iterations: int) -> str | None:
        """Return the name of `corpus`, if it has been opened with these settings before."""
        key = _compute_key(corpus, alphabet, max_iterations)
        if project := self._projects.get(key):
            return project.corpus.name
        with suppress(StorageError):
            return saved.read_header(library.get_analysis_path(key)).get("name")
        return None

    def open_start_project(self) -> Project:
        """Return the last opened project, else the most recent one, else the default sample."""
        last_key = (self._store.read("last-opened") or b"").decode(errors="replace")
        for key in (last_key, *self.describe_projects()):
            if project := self._find_undamaged_project(key):
                return project
        return self.open_corpus(load_sample(DEFAULT_SAMPLE))

    def record_opened(self, key: str) -> None:
        with suppress(StorageError):  # the next start then opens another, which loses nothing
            self._store.write("last-opened", key.encode())

    def open_corpus(
        self,
        corpus: Corpus,
        symbols: str = "auto",
        max_iterations: int = MAX_ITERATIONS,
        mine: bool = True,
    ) -> Project:
        """Return the project for these settings. With `mine`, mine it unless it has been."""
        alphabet = resolve_alphabet(corpus, symbols)
        key = _compute_key(corpus, alphabet, max_iterations)
        with self._lock:
            existing = self._find_undamaged_project(key)
            project = existing or self._add_project(Project(key, corpus, alphabet, max_iterations))
        if mine:
            project.start_mining()
        elif not project.is_saved and project.progress is None:
            project.save()
        if existing is None:
            self._record_carry_over_offer(project)
        return project

    def open_file(self, source: saved.Source) -> Project:
        """Open a saved analysis or corpus, and merge its decisions into those made here."""
        snapshot = Snapshot.read_file(source)
        if saved.read_header(source)["is_mined"]:
            project = self._import_analysis(load(source))
        else:
            project = self.open_corpus(saved.load_corpus(source), mine=False)
        if snapshot.summarize():
            self.get_decisions(project).merge(snapshot, "Merged the decisions of a saved file")
        return project

    def export_project(self, key: str, target: saved.Source, with_shortlist: bool) -> None:
        """Write a file for `open_file`, with the selection and stop list as they are stored now."""
        if (project := self.find_project(key)) is None:
            raise StorageError("That analysis has been deleted meanwhile.")
        decisions, analysis = self.get_decisions(project), self.get_analysis(project)
        attachments = {}
        if stop_list := decisions.stop_list:
            attachments[saved.STOP_LIST_MEMBER] = stop_list.encode()
        if with_shortlist:
            attachments[saved.SHORTLIST_MEMBER] = decisions.shortlist.as_bytes()
        result = (analysis.mining, analysis.selection) if analysis else None
        saved.write_archive(target, project.corpus, result, attachments)

    def mine_again(self, project: Project) -> Project:
        """Mine an outdated `project` under the current rules, as a new one with its decisions."""
        successor = self.open_corpus(project.corpus, project.alphabet, project.max_iterations)
        self.carry_over(successor, Predecessor.from_project(project))
        return successor

    def delete_project(self, key: str) -> None:
        """Delete an analysis with its selection. The decisions about its corpus stay."""
        with self._lock:
            if project := self._projects.pop(key, None):
                project.close()
                project.is_deleted = True
            library.get_analysis_path(key).unlink(missing_ok=True)
            self._store.write(self._get_sections(key, "").selection.file_name, None)
            self._store.write(_format_offer_name(key), None)
            self._get_history(key).clear()
            clear_process_caches()

    def _find_undamaged_project(self, key: str) -> Project | None:
        with suppress(StorageError):
            return self.find_project(key)
        return None

    def _import_analysis(self, analysis: Analysis) -> Project:
        """Add `analysis` as a project. An existing copy is preferred, as its name may be newer."""
        project = Project.from_analysis(analysis)
        with self._lock:
            existing = self._find_undamaged_project(project.key)
            if existing and existing.analysis:
                return existing
            if existing:
                existing.close()
            self._add_project(project)
        project.rename((existing or project).corpus.name)
        project.save()
        return project

    def _add_project(self, project: Project) -> Project:
        self._evict_projects(len(project.corpus.text))
        self._projects[project.key] = project
        return project

    def _evict_projects(self, character_count: int) -> None:
        """Close the least recently used projects before opening a corpus of `character_count`
        characters, or all projects if it needs their memory. Unsaved or busy projects stay open.
        """
        fits_in_memory = (
            character_count * max(BYTES_PER_CHARACTER.values()) < get_available_memory()
        )
        keys = [key for key, project in self._projects.items() if project.can_close]
        evicted = keys[: max(len(keys) + 1 - MAX_OPEN_PROJECTS, 0) if fits_in_memory else None]
        for key in evicted:
            del self._projects[key]
        if evicted:
            clear_process_caches()
        release_memory()

    # Decisions

    def get_decisions(self, project: Project) -> Decisions:
        corpus = project.corpus
        sections = self._get_sections(project.key, corpus.checksum, corpus.name)
        return Decisions(project, self._store, sections, self._get_history(project.key))

    def get_carry_over_offer(self, project: Project) -> tuple[Predecessor, Snapshot] | None:
        """Return the earlier version of `project` with its decisions, until it is answered."""
        with suppress(KeyError, ValueError, TypeError):
            stored = self._store.read(_format_offer_name(project.key)) or b""
            predecessor = Predecessor.from_json(json.loads(stored))
            if (snapshot := self._read_snapshot(predecessor, project)).summarize():
                return predecessor, snapshot
        return None

    def carry_over(self, project: Project, predecessor: Predecessor) -> None:
        """Merge a copy of all the decisions of `predecessor` into those of `project`."""
        description = f"Carried over the decisions from “{predecessor.name}”"
        self.get_decisions(project).merge(self._read_snapshot(predecessor, project), description)
        self.dismiss_carry_over_offer(project)

    def dismiss_carry_over_offer(self, project: Project) -> None:
        self._store.write(_format_offer_name(project.key), None)

    def _record_carry_over_offer(self, project: Project) -> None:
        for predecessor in find_predecessors(project.corpus, project.key):
            with suppress(StorageError):
                if self._read_snapshot(predecessor, project).summarize():
                    offer = json.dumps(predecessor.to_json()).encode()
                    self._store.write(_format_offer_name(project.key), offer)
                    return

    def _read_snapshot(self, predecessor: Predecessor, project: Project) -> Snapshot:
        """Return the decisions of `predecessor` that `project` does not share. Two analyses of one
        text share all but their selections.
        """
        sections = self._get_sections(predecessor.key, predecessor.checksum)
        if predecessor.checksum == project.corpus.checksum:
            return Snapshot(sections.selection.read())
        return Snapshot.read(sections)

    def _get_sections(self, key: str, checksum: str, corpus_name: str = "") -> Sections:
        shortlist = Shortlist(get_shortlist_path(checksum), corpus_name=corpus_name)
        return Sections(self._store, key, checksum, shortlist, Selection())

    def _get_history(self, key: str) -> EditHistory:
        return EditHistory(self._store, key, MAX_HISTORY_BYTES)


def _format_offer_name(key: str) -> str:
    return f"history/{key}-predecessor.json"


def _open_store(directory: Path) -> Store:
    """Return a store for `directory`, with an in-memory overlay if it is not writable."""
    with suppress(OSError):
        directory.mkdir(parents=True, exist_ok=True)
    store = DirectoryStore(directory)
    return store if os.access(directory, os.W_OK) else MemoryStore(store)
