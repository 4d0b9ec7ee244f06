"""Getters for the project that the URL names. They do not render, start jobs or write."""

import phrasescope as ps
from pages.shared.state import url_params
from pages.shared.state.workspaces import get_workspace
from phrasescope.workspace import Decisions, Project

MISSING_PROJECT_MESSAGE = "That analysis is not here any more, so another has been opened."


def get_project() -> Project:
    """Return the open project. Raise `StorageError` if it has been deleted or is damaged."""
    if (project := get_workspace().find_project(url_params.PROJECT_KEY.get() or "")) is None:
        raise ps.StorageError(MISSING_PROJECT_MESSAGE)
    return project


def get_decisions() -> Decisions:
    """Return this user's decisions for the open project.

    Callbacks must not call this: they use the instance that their page was rendered with.
    """
    return get_workspace().get_decisions(get_project())


def get_analysis(project: Project) -> ps.Analysis | None:
    """Return the analysis of `project` under this user's selection, or None until it is mined."""
    return get_workspace().get_analysis(project)


def get_data_source() -> ps.DataSource:
    """Return the open project's analysis, or its corpus until it is mined."""
    project = get_project()
    return get_analysis(project) or project.corpus


def get_units(corpus: ps.Corpus) -> dict[str, ps.LexicalUnits]:
    """Return the lexical units of `corpus` by measure, with the settings in the URL."""
    word_source = "auto" if url_params.KNOWN_WORDS.get() else None
    options = url_params.LAW.get(), url_params.FOLD_CASE.get(), word_source
    return {
        measure: ps.lexical_units(corpus, measure, url_params.LEVELS[measure].get(), *options)
        for measure in ps.MEASURES
    }
