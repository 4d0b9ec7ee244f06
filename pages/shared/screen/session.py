"""The state of one browser session. No other module accesses `st.session_state`.

Streamlit's own keys hold only widget values. Everything else is a field of `Session`.
"""

import secrets
from collections import Counter
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import streamlit as st

import phrasescope as ps
from phrasescope.runtime.caching import ResultCache
from phrasescope.workspace import Gold

if TYPE_CHECKING:  # `download_route` imports this module through `view`
    from pages.shared.screen.download_route import Download

_SESSION_KEY = "session"


@dataclass(slots=True)
class Session:
    """State that persists across script runs, until the browser tab is reloaded."""

    visitor_id: bytes = field(default_factory=secrets.token_bytes)
    """Identifies a visitor of a shared app whose browser refuses cookies."""

    # Navigation
    persistent_params: dict[str, str | None] = field(default_factory=dict)
    """The serialized values of the URL parameters that persist across pages, by name."""
    params_by_project: dict[str | None, dict[str, Any]] = field(default_factory=dict)
    """By project key, the values of `CORPUS_PARAMS` when the session last left that project."""
    implicit_scopes: dict[tuple[str, object], str] = field(default_factory=dict)
    """By parameter name and value, the scope of a concordance filter whose URL names none."""
    pending_navigation: tuple[str, dict[str, str]] | None = None
    """The script path and query parameters of the page to switch to."""
    project_error: str | None = None
    """Why the project in the URL could not be opened. The next script run shows and clears it."""
    sample_project_keys: dict[tuple[str, str], str] = field(default_factory=dict)
    """By sample key and alphabet, the key of the project that was opened for a comparison."""

    # Widgets
    widget_keys: dict[str, str] = field(default_factory=dict)
    """The current Streamlit key of each widget, by the name passed to `sync_widget`."""
    is_panel_open: dict[str, bool] = field(default_factory=dict)
    """Whether each settings panel is expanded, by label."""
    scroll_request_counts: Counter[str] = field(default_factory=Counter)
    """By component key. The browser scrolls to a component when its count changes."""
    selection_timestamps: dict[str, float] = field(default_factory=dict)
    """By component key, the browser's timestamp of the last row selection that was processed."""
    selected_rows: dict[tuple[str, str | None], dict[str, ps.Query]] = field(default_factory=dict)
    """By list name and project key, the text and query of each row whose checkbox is checked."""

    # Uploads. A file uploader is cleared by giving it a new key, which includes its counter.
    corpus_upload_count: int = 0
    """The number of uploads of corpus files."""
    gold_upload_count: int = 0
    """The number of uploads of a gold file."""
    shortlist_upload_count: int = 0
    """The number of uploads of a shortlist."""
    is_single_upload: bool = False
    """Whether the upload that triggered this script run left exactly one file in the form."""
    pending_golds: dict[str, Gold | None] = field(default_factory=dict)
    """By corpus checksum, the gold file that has been uploaded but not yet accepted."""
    import_caches: dict[str, ResultCache] = field(default_factory=dict)
    """By name, the last result of each corpus import step."""

    # Downloads
    corpus_name: str = ""
    """The name of the open corpus, for file names and figure titles."""
    download_tokens: dict[str, str] = field(default_factory=dict)
    """The secret token of each download button, by key or label."""
    downloads: dict[str, Download] = field(default_factory=dict)
    """By token. These references keep the entries of `DOWNLOADS_BY_TOKEN` alive."""


def get_session() -> Session:
    if _SESSION_KEY not in st.session_state:
        st.session_state[_SESSION_KEY] = Session()
    return st.session_state[_SESSION_KEY]


def get_widget_value(key: str) -> Any:
    return st.session_state[key]


def set_widget_value(key: str, value: object) -> None:
    """Set the value of the widget with `key`. Call before the widget is rendered."""
    st.session_state[key] = value


def sync_widget(name: str, value: object) -> str:
    """Make the widget identified by `name` display `value`, and return the key to render it with.

    A widget that is not mounted, as in a closed popover, misses a new value and sends its stale one
    with the next event. So if `value` did not come from the widget, the widget gets a new key.
    """
    keys = get_session().widget_keys
    key = keys.setdefault(name, name)
    if key in st.session_state and get_widget_value(key) != value:
        key = keys[name] = f"{name}-{secrets.token_hex(4)}"
    # Set on every run, because a remounted widget would otherwise display its own default.
    set_widget_value(key, value)
    return key
