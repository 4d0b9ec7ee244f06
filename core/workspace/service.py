"""The interface through which a user reaches projects, jobs and decisions."""

from abc import ABC, abstractmethod

from phrasescope.analysis import Analysis
from phrasescope.samples.catalogue import Sample, get_samples
from phrasescope.workspace.decisions import Decisions
from phrasescope.workspace.project import Project


class Workspace(ABC):
    """The operations available both to the owner of the app and to visitors of a shared app."""

    @abstractmethod
    def describe_projects(self) -> dict[str, str]:
        """Return a description of each project that may be opened, by key, the latest first."""

    @abstractmethod
    def find_project(self, key: str) -> Project | None:
        """Return None for an unknown `key`. Raise `StorageError` if its file is damaged."""

    @abstractmethod
    def open_start_project(self) -> Project:
        """Return the project to show when none is named."""

    @abstractmethod
    def record_opened(self, key: str) -> None:
        """Make the project with this `key` the start project."""

    @abstractmethod
    def get_decisions(self, project: Project) -> Decisions: ...

    def get_analysis(self, project: Project) -> Analysis | None:
        """Return the analysis under this user's selection, or None until it is mined."""
        return project.analysis and project.select(self.get_decisions(project).selection)

    def list_samples(self) -> dict[str, Sample]:
        """Return the sample corpora that `load_sample` accepts, by key."""
        return get_samples()


def describe_mining(alphabet: str, is_outdated: bool) -> str:
    """Describe the mining status. `alphabet` is empty for a corpus that has not been mined."""
    if not alphabet:
        return "not mined"
    return f"on {alphabet}, by an earlier rule" if is_outdated else f"on {alphabet}"


def describe_project(project: Project) -> str:
    alphabet = project.alphabet if project.analysis else ""
    return f"{project.corpus.name} ({describe_mining(alphabet, project.is_outdated)})"
