"""Controls for stored decisions: bound widgets, Undo, and prompts to import decisions."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from pages.shared.screen import actions, view
from pages.shared.screen.session import get_widget_value, sync_widget
from pages.shared.state import current, query_string
from pages.shared.state.workspaces import get_local_workspace, is_shared
from phrasescope.display import html
from phrasescope.workspace import DECISION_PARAMETERS, Decisions, Project, parse_link_decisions


def bind_widget(
    decisions: Decisions, name: str, value: object, on_change: Callable[[Any], object]
) -> dict[str, Any]:
    """Return the keyword arguments of a widget that displays `value` and calls `on_change`."""
    key = sync_widget(f"decision_{name}_{decisions.project.key}", value)
    return {"key": key, "on_change": lambda: actions.run_guarded(on_change, get_widget_value(key))}


def render_undo(decisions: Decisions, section_name: str) -> None:
    """Render the description of the last edit to `section_name`, and an Undo button."""
    with st.container(horizontal=True, vertical_alignment="center", key=f"undo_{section_name}"):
        if edit := decisions.get_last_edit(section_name):
            undo = partial(decisions.undo, edit)
            actions.render_button("Undo", edit, undo, type="tertiary", icon=":material/undo:")
            view.render_html(html.render_small_text(edit.description), "content")


def render_offers(project: Project) -> None:
    """Offer to import the decisions of an earlier version of the corpus, and those in the URL."""
    if not is_shared() and (offer := get_local_workspace().get_carry_over_offer(project)):
        (predecessor, snapshot), workspace = offer, get_local_workspace()
        _render_offer(
            f"This looks like a new version of “{predecessor.name}”, where you have"
            f" {', '.join(snapshot.summarize())}.",
            "Carry them over",
            project,
            partial(workspace.carry_over, project, predecessor),
            partial(workspace.dismiss_carry_over_offer, project),
        )
    if summary := (
        link_decisions := parse_link_decisions(query_string.get_raw_params())
    ).summarize():
        decisions = current.get_decisions()

        def apply_link_decisions() -> None:
            decisions.merge(link_decisions, "Took the choices of a link", overwrite=True)
            _drop_link_decisions()

        message = f"This link carries choices that are not applied: {', '.join(summary)}."
        _render_offer(message, "Apply them", project, apply_link_decisions, _drop_link_decisions)


def _drop_link_decisions() -> None:
    query_string.remove_params(DECISION_PARAMETERS)


def _render_offer(
    message: str,
    label: str,
    project: Project,
    on_accept: Callable[[], object],
    on_decline: Callable[[], object],
) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        view.render_notice(message)
        actions.render_button(label, project.key, on_accept, type="primary")
        actions.render_button("No, thanks", (project.key, label), on_decline, type="tertiary")
