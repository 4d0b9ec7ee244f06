import pytest
import streamlit as st

from phrasescope.runtime.caching import clear_process_caches


@pytest.fixture
def route_pages(monkeypatch, request):
    """Run the page in `st.session_state["page"]`, since AppTest cannot navigate an `st.App`."""
    root = request.config.rootpath
    original_page_class = st.Page

    def create_page(path, default, **options):
        return original_page_class(
            root / path, default=path == f"pages/{st.session_state['page']}.py", **options
        )

    monkeypatch.setattr(st, "Page", create_page)
    monkeypatch.setattr(st, "page_link", lambda path, **_: (root / path).stat())
    clear_process_caches()
