"""The workspace of the current session: the owner's, or in a shared app a visitor's."""

import os
from pathlib import Path

import streamlit as st
from streamlit.web.server.starlette.starlette_app_utils import decode_xsrf_token_string
from streamlit.web.server.starlette.starlette_server_config import XSRF_COOKIE_NAME

import phrasescope as ps
from pages.shared.screen.session import get_session
from phrasescope.runtime.caching import ResultCache
from phrasescope.workspace import SHARE_ENV_VAR, LocalWorkspace, SharedProjects, Workspace

_workspaces = ResultCache(1)
"""The `LocalWorkspace` by data directory, or the `SharedProjects` by paths."""


def is_shared() -> bool:
    """Return whether the app is shared on the network, with read-only access to given analyses."""
    return bool(os.environ.get(SHARE_ENV_VAR))


def get_workspace() -> Workspace:
    if is_shared():
        paths = tuple(map(Path, os.environ[SHARE_ENV_VAR].split(os.pathsep)))
        shared_projects = _workspaces.get_or_compute(paths, lambda: SharedProjects(paths))
        return shared_projects.get_workspace(_get_visitor_id())
    return get_local_workspace()


def get_local_workspace() -> LocalWorkspace:
    """Return the owner's workspace. Raise `SettingError` in a shared app, which must not access the
    data directory.
    """
    if is_shared():
        raise ps.SettingError("This app is shared read-only.")
    return _workspaces.get_or_compute(LocalWorkspace.get_directory(), LocalWorkspace)


def _get_visitor_id() -> bytes:
    """Return the browser's XSRF cookie token, which persists across sessions and is in no URL.

    If the browser refuses cookies, return the session's id, which changes on reload.
    """
    token, _ = decode_xsrf_token_string(st.context.cookies.get(XSRF_COOKIE_NAME, ""))
    return token or get_session().visitor_id
