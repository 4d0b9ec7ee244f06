"""The layout around every page: styles, the sidebar and error display."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import streamlit as st
from altair.utils.schemapi import disable_debug_mode
from streamlit.navigation.page import StreamlitPage

from pages.shared.screen import downloads, view
from pages.shared.state import (
    current,
    navigation,
    prerequisites,
    project_switching,
    workspaces,
)
from pages.shared.widgets import decision_controls
from phrasescope.display import html
from phrasescope.formatting import format_count
from phrasescope.workspace import Project, Snapshot

_PAGES_NOT_REQUIRING_WORDS = ("Corpus", "How it works")
_ASSET_DIRECTORY = Path(__file__).parent
_STYLE = (
    f"<style>{(_ASSET_DIRECTORY / 'app.css').read_text('utf-8')}{html.build_stylesheet()}</style>"
)
_LOGO = (_ASSET_DIRECTORY / "logo.svg").read_text("utf-8")
_ICON = _LOGO.replace('viewBox="0 0 176 32" width="176"', 'viewBox="0 0 34 32" width="34"')

# In debug mode, Altair validates each chart object on construction, which dominates build time.
disable_debug_mode()


def run_page(pages: Mapping[str, Sequence[StreamlitPage]]) -> None:
    """Open the project that the URL names, render the common layout, and run the active page."""
    st.set_page_config(page_icon=_ICON, layout="wide", initial_sidebar_state=220)
    page = st.navigation(pages, expanded=True)
    st.set_page_config(f"{page.title} · Phrasescope")
    navigation.switch_to_requested_page()
    navigation.restore_persistent_params()
    st.html(_STYLE)
    st.logo(_LOGO, size="large")
    with view.display_errors():
        project = project_switching.open_requested_project()
        downloads.set_corpus_name(project.corpus.name)
        with st.sidebar:
            _render_project_status(project)
        with st.container(key="offers"), view.display_errors():
            decision_controls.render_offers(project)
        if page.title not in _PAGES_NOT_REQUIRING_WORDS and not project.are_words_ready:
            view.render_heading(
                page.title, "This corpus has no spaces, so its words must be found first."
            )
            if not prerequisites.run_word_induction(project):
                st.stop()
            st.rerun()
        page.run()


def _render_project_status(project: Project) -> None:
    size_label = format_count(len(project.corpus.sentences), "sentence")
    view.render_html(
        html.render_name_and_description(
            project.corpus.name, size_label + " · read-only" * workspaces.is_shared()
        )
    )
    with view.display_errors():
        if summary := Snapshot(current.get_decisions().selection).summarize():
            view.render_html(html.render_small_text(", ".join(summary).capitalize()))
