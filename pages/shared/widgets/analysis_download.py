"""The download button for an analysis or an unmined corpus."""

import io

import streamlit as st

import phrasescope as ps
from pages.shared.screen import downloads
from pages.shared.state.workspaces import get_local_workspace
from phrasescope.display.text import make_file_stem


def render_button(label: str, corpus_name: str, project_key: str) -> None:
    """Render a button that downloads the project with `project_key`.

    The shortlist contains private notes, so it is included only if the user selects the checkbox.
    """
    workspace = get_local_workspace()
    include_shortlist = st.checkbox(
        "Include my shortlist, with its notes", key=f"with_shortlist_{project_key}"
    )

    def export_project() -> bytes:
        workspace.export_project(project_key, buffer := io.BytesIO(), include_shortlist)
        return buffer.getvalue()

    downloads.render_button(
        label,
        make_file_stem(corpus_name) + ps.options.ANALYSIS_EXTENSION,
        export_project,
        project_key,
        icon=":material/download:",
    )
