"""Steps for pages that need the result of a background job. Each renders the job's status."""

from functools import partial
from typing import Any

import streamlit as st

import phrasescope as ps
from pages.shared.screen import charts, view
from pages.shared.state import current, job_status, navigation
from pages.shared.state.workspaces import get_workspace
from phrasescope.display import mining_charts
from phrasescope.workspace import Project


def require_analysis() -> ps.Analysis:
    """Return the open project's analysis. If it has none, render why and stop the script run."""
    project = current.get_project()
    if (analysis := current.get_analysis(project)) is None:
        render_mining_status(project)
        st.stop()
    return analysis


def run_word_induction(project: Project) -> bool:
    """Start inducing the words of `project` if necessary, and return whether they are ready."""
    job = project.induction_job
    if ps.WordInfo(project.corpus).has_induced_words:
        return True
    if project.progress is not None:  # the mining job induces the words first
        _poll_convergence(project)
        return False
    if not job.error:
        project.start_induction()
    return job_status.render_until_done(job, job.cancel, project.start_induction) is not None


def run_island_scheme_mining() -> ps.Inventory[Any] | None:
    """Start mining the island schemes if necessary, and return them, or None until it is done."""
    project, user = current.get_project(), get_workspace()
    return job_status.render_until_done(
        project.request_island_schemes(user, current.get_decisions().selection),
        partial(project.cancel_island_schemes, user),
        partial(project.release_island_schemes, user),
    )


def render_mining_status(project: Project) -> None:
    """For a `project` with no analysis, render its mining progress or a button that mines it."""
    if project.progress is not None:
        _poll_convergence(project)
        return
    view.render_notice(
        project.error or "This corpus has not been mined.", "problem" if project.error else "note"
    )
    with view.create_row():
        st.button("Mine it", type="primary", on_click=project.start_mining)
        navigation.render_link("search", "Search it: that needs no mining", "search")
        navigation.render_link("units", "Nor do lexical units", "dictionary")


def render_background_mining() -> None:
    """While the open project is being mined, render a progress bar. Rerun when it finishes."""
    if (project := current.get_project()).progress is not None:
        _poll_progress_bar(project)


@st.fragment(run_every=0.5)
def _poll_progress_bar(project: Project) -> None:
    if (progress := project.progress) is None:
        st.rerun()
    st.progress(progress.fraction, f"Mining goes on meanwhile. {progress.stage}")


@st.fragment(run_every=0.3)
def _poll_convergence(project: Project) -> None:
    if (progress := project.progress) is None:
        st.rerun()
    job_status.render_progress_bar(project.mining_job, progress, project.mining_job.cancel)
    table = project.build_live_convergence()
    charts.render_chart(
        "live", project, lambda: mining_charts.convergence(table), len(table), is_downloadable=False
    )
    st.caption(
        "Each point is one iteration. The very first run also compiles the engine, which takes some"
        " seconds more."
    )
