"""Links between pages, and the URL parameters that persist across them."""

from collections.abc import Mapping

import streamlit as st

from pages.shared.screen.session import get_session
from pages.shared.state import query_string, url_params


def render_link(page: str, label: str, icon: str, **params: object) -> None:
    """Render a link to `page`. Each keyword in `params` must be in `url_params.NAMES`."""
    st.page_link(
        f"pages/{page}.py", label=label, icon=f":material/{icon}:", query_params=build_query(params)
    )


def request_page(page: str, **params: object) -> None:
    """Switch to `page` at the next `switch_to_requested_page`. A callback cannot switch itself."""
    get_session().pending_navigation = f"pages/{page}.py", build_query(params)


def switch_to_requested_page() -> None:
    """If `request_page` has been called, end this script run and switch to that page."""
    session = get_session()
    if session.pending_navigation:
        (path, query), session.pending_navigation = session.pending_navigation, None
        st.switch_page(path, query_params=query)


def restore_persistent_params() -> None:
    """Restore the persistent parameters, which Streamlit clears between pages, and record them."""
    if url_params.PROJECT_KEY.get() is None:
        query_string.add_missing_params(get_persistent_params())
    raw_params = query_string.get_raw_params()
    get_session().persistent_params.update(
        {name: raw_params.get(name) for name in url_params.PERSISTENT_NAMES}
    )


def get_persistent_params() -> dict[str, str]:
    """Return the serialized values of the persistent parameters that are set."""
    params = get_session().persistent_params
    return {name: value for name, value in params.items() if value is not None}


def build_query(params: Mapping[str, object]) -> dict[str, str]:
    """Return the persistent parameters, overridden by `params`. A value of None omits its name."""
    if unknown_names := params.keys() - url_params.NAMES:
        raise TypeError(f"Unknown URL parameters {sorted(unknown_names)}: see url_params.py.")
    merged = {**get_persistent_params(), **params}
    return {name: str(value) for name, value in merged.items() if value is not None}
