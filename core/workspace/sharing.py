"""Analyses shared with a class: read-only projects, and an in-memory overlay for each visitor."""

from collections.abc import Iterable
from pathlib import Path

from phrasescope.analysis import load
from phrasescope.phrases.selection import Selection
from phrasescope.runtime.caching import cache_on_instance
from phrasescope.storage import library
from phrasescope.storage.shortlists import Shortlist
from phrasescope.workspace.decisions import Decisions, Snapshot
from phrasescope.workspace.edit_history import EditHistory
from phrasescope.workspace.project import Project
from phrasescope.workspace.sections import Sections, SelectionSection, StopListSection
from phrasescope.workspace.service import Workspace, describe_project
from phrasescope.workspace.stores import DirectoryStore, MemoryStore

SHARE_ENV_VAR = "PHRASESCOPE_SHARE"
"""The environment variable that passes the shared paths to the app."""
MAX_VISITORS = 500
MAX_BYTES_PER_VISITOR = 200_000
"""The size limit of each of a visitor's shortlists and edit histories."""


class SharedProjects:
    """The analyses in `paths`, each with the host's selection and stop list. Nothing else can be
    opened.
    """

    def __init__(self, paths: Iterable[Path]) -> None:
        self.projects: dict[str, Project] = {}
        self.selections: dict[str, Selection] = {}
        self.host_store = MemoryStore()
        for path in paths:
            project = Project.from_analysis(load(path))
            project.is_read_only = True
            snapshot = _read_host_decisions(path, project.corpus.checksum)
            self.projects[project.key], self.selections[project.key] = project, snapshot.selection
            with StopListSection(self.host_store, project.corpus.checksum).edit_items() as items:
                items["text"] = snapshot.stop_list

    @cache_on_instance(MAX_VISITORS)
    def get_workspace(self, visitor_id: bytes) -> Workspace:
        """Return this visitor's workspace. The least recently used is dropped at the limit."""
        return VisitorWorkspace(self)


def _read_host_decisions(path: Path, checksum: str) -> Snapshot:
    """Return the host's decisions for the analysis at `path`. An exported file embeds them; for a
    file in the data directory they are stored separately.
    """
    if path.resolve().parent != library.get_analyses_directory().resolve():
        return Snapshot.read_file(path)
    store = DirectoryStore(library.get_data_directory())
    selection = SelectionSection(store, path.stem, Selection()).read()
    return Snapshot(selection, StopListSection(store, checksum).read())


class VisitorWorkspace(Workspace):
    def __init__(self, shared: SharedProjects) -> None:
        self._shared, self._store = shared, MemoryStore(shared.host_store)
        self._shortlists: dict[str, Shortlist] = {}
        self._start_key = next(iter(shared.projects))

    def describe_projects(self) -> dict[str, str]:
        return {key: describe_project(project) for key, project in self._shared.projects.items()}

    def find_project(self, key: str) -> Project | None:
        return self._shared.projects.get(key)

    def open_start_project(self) -> Project:
        return self._shared.projects[self._start_key]

    def record_opened(self, key: str) -> None:
        self._start_key = key

    def get_decisions(self, project: Project) -> Decisions:
        key, checksum, store = project.key, project.corpus.checksum, self._store
        shortlist = self._shortlists.setdefault(checksum, Shortlist(capacity=MAX_BYTES_PER_VISITOR))
        sections = Sections(store, key, checksum, shortlist, self._shared.selections[key])
        return Decisions(project, store, sections, EditHistory(store, key, MAX_BYTES_PER_VISITOR))
