"""The list of analyses in the data directory, with open, download, upload and delete actions."""

from functools import partial
from typing import BinaryIO

import streamlit as st

import phrasescope as ps
from pages.shared.screen import actions, view
from pages.shared.state import current, navigation, project_switching, url_params
from pages.shared.state.workspaces import get_local_workspace
from pages.shared.widgets import analysis_download
from phrasescope.display import html
from phrasescope.formatting import format_count
from phrasescope.workspace import Predecessor, Project, SavedAnalysisInfo, describe_mining


def render_analysis_list() -> None:
    workspace = get_local_workspace()
    saved_by_key = {info.key: info for info in workspace.list_saved_analyses()}
    for project in workspace.list_open_projects():
        if project.key not in saved_by_key:
            _render_unsaved_project(project)
    for info in saved_by_key.values():
        _render_saved_analysis(info)
    if uploaded_file := st.file_uploader("Open an analysis that was saved elsewhere"):
        open_analysis_file(uploaded_file)
    view.render_html(html.render_small_text(f"Kept in {workspace.get_directory()}"))


def open_analysis_file(file: BinaryIO) -> None:
    with st.spinner("Opening it…"):
        project = get_local_workspace().open_file(file)
    project_switching.switch_project(project.key)
    page = "convergence" if project.analysis else "search"
    st.switch_page(f"pages/{page}.py", query_params=navigation.get_persistent_params())


def _render_unsaved_project(project: Project) -> None:
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        status = "mined" if project.analysis else "mining" if project.progress else "not mined"
        size_label = format_count(len(project.corpus.sentences), "sentence")
        view.render_html(
            html.render_name_and_description(
                project.corpus.name, f"{size_label} · {status} · here only until the app stops"
            )
        )
        _render_open_button(project.key)
        _render_delete_button(project.key, project.corpus.name)


def _render_saved_analysis(info: SavedAnalysisInfo) -> None:
    is_damaged = bool(info.error_message)
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        description = (
            info.error_message
            or f"{format_count(info.sentence_count, 'sentence')} · "
            f"{describe_mining(info.alphabet, info.is_outdated)} · "
            f"{info.size_bytes / 1e6:,.1f} MB · {info.saved_at:%d %b %Y, %H:%M}"
        )
        view.render_html(html.render_name_and_description(info.name, description))
        if not is_damaged and info.key != url_params.PROJECT_KEY.get():
            actions.render_button(
                "Carry over its decisions",
                (info.key, url_params.PROJECT_KEY.get()),
                partial(_copy_decisions, current.get_project(), info.key),
                type="tertiary",
                help="Copy its shortlist, word choices, thresholds, stop list and gold file to the"
                " corpus that is open.",
            )
        _render_open_button(info.key, is_damaged)
        with st.popover("Download", key=f"get_{info.key}", disabled=is_damaged):
            analysis_download.render_button("Save the file", info.name, info.key)
        _render_delete_button(info.key, info.name)


def _render_open_button(key: str, is_damaged: bool = False) -> None:
    is_open = key == url_params.PROJECT_KEY.get()
    st.button(
        "Is open" if is_open else "Open",
        key=f"open_{key}",
        disabled=is_open or is_damaged,
        on_click=project_switching.switch_project,
        args=(key,),
    )


def _render_delete_button(key: str, name: str) -> None:
    with st.popover("Delete", key=f"ask_{key}"):
        warning = (
            "Its corpus, thresholds and struck and added words go too. Your shortlist, stop list"
            " and gold file stay."
        )
        view.render_html(html.render_name_and_description(name, warning))
        actions.render_button("Delete for good", key, partial(_delete_project, key), type="primary")


def _copy_decisions(project: Project, source_key: str) -> None:
    workspace = get_local_workspace()
    if (source := workspace.find_project(source_key)) is None:
        raise ps.StorageError("That analysis has been deleted meanwhile.")
    workspace.carry_over(project, Predecessor.from_project(source))
    st.toast("Its decisions are now this corpus's too.", icon=":material/merge:")


def _delete_project(key: str) -> None:
    get_local_workspace().delete_project(key)
    if key == url_params.PROJECT_KEY.get():
        project_switching.clear_project_params()
