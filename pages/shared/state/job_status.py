"""A job's progress bar, with buttons to cancel and restart the job."""

from collections.abc import Callable
from typing import Any

import streamlit as st

import phrasescope as ps
from pages.shared.screen import view
from phrasescope.workspace import Job

_GRACE_SECONDS = 0.5
"""How long to wait for a job to finish before rendering its progress bar."""


def render_until_done[Result](
    job: Job[Result], on_cancel: Callable[[], None], on_restart: Callable[[], None]
) -> Result | None:
    """Return the result of `job`. Until it has one, show its progress or its error."""
    if job.progress is not None:
        job.wait(_GRACE_SECONDS)
    if job.progress is not None:
        _poll_progress(job, on_cancel)
        return None
    if job.result is None:
        view.render_notice(job.error, "problem")
        st.button("Start it again", key=f"again_{job.name}", type="primary", on_click=on_restart)
    return job.result


def render_progress_bar(
    job: Job[Any], progress: ps.Progress, on_cancel: Callable[[], None]
) -> None:
    with view.create_row():
        st.progress(min(progress.fraction, 1.0), progress.stage)
        st.button("Cancel", key=f"cancel_{id(job)}", on_click=on_cancel)


@st.fragment(run_every=0.3)
def _poll_progress(job: Job[Any], on_cancel: Callable[[], None]) -> None:
    if (progress := job.progress) is None:
        st.rerun()
    render_progress_bar(job, progress, on_cancel)
