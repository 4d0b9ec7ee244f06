"""Changing which project the URL names."""

import streamlit as st

import phrasescope as ps
from pages.shared.screen import view
from pages.shared.screen.session import get_session
from pages.shared.state import current, navigation, query_string
from pages.shared.state.url_params import CORPUS_PARAMS, IMPORT_SOURCE, PROJECT_KEY
from pages.shared.state.workspaces import get_workspace
from phrasescope.workspace import Project


def open_requested_project() -> Project:
    """Open the project that the URL names, or else the start project, which may start its mining.

    If the named project is deleted or damaged, clear its parameters and rerun the script, so that
    no parameter or pending click reaches another corpus.
    """
    workspace, session = get_workspace(), get_session()
    if PROJECT_KEY.get() is None:
        PROJECT_KEY.set((start_project := workspace.open_start_project()).key)
        if message := session.project_error:
            session.project_error = None
            is_missing = message == current.MISSING_PROJECT_MESSAGE
            view.render_notice(message, "note" if is_missing else "problem")
        return start_project
    try:
        return current.get_project()
    except ps.StorageError as error:
        session.project_error = str(error)
        clear_project_params()
        st.rerun()


def clear_project_params() -> None:
    """Remove from the URL the project key, and every parameter that refers to its corpus."""
    for param in (PROJECT_KEY, *CORPUS_PARAMS):
        param.set(None)
    retained_names = {*navigation.get_persistent_params(), IMPORT_SOURCE.name}
    query_string.remove_params(query_string.get_raw_params().keys() - retained_names)


def switch_project(key: str) -> None:
    """Open the project with `key`, and restore the `CORPUS_PARAMS` that it had in this session."""
    params_by_project = get_session().params_by_project
    params_by_project[PROJECT_KEY.get()] = {param.name: param.get() for param in CORPUS_PARAMS}
    for param in CORPUS_PARAMS:
        param.set(params_by_project.get(key, {}).get(param.name))
    PROJECT_KEY.set(key)
    get_workspace().record_opened(key)
