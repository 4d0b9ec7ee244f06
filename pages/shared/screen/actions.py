"""Buttons and widgets that edit stored data."""

import hashlib
from collections.abc import Callable
from typing import Any

import streamlit as st

from pages.shared.screen import view


def render_button(
    label: str, target: object, callback: Callable[[], object], **options: Any
) -> None:
    """Render a button whose key is derived from `label` and `target`, on which `callback` acts.

    A delayed click therefore cannot trigger a button that has replaced it for another target.
    actions.js does the same for the second click of a double click.
    """
    digest = hashlib.sha256(repr((label, target)).encode()).hexdigest()[:16]
    st.button(label, key=f"action_{digest}", on_click=run_guarded, args=(callback,), **options)


def run_guarded(callback: Callable[..., object], *arguments: Any) -> None:
    """Call `callback`, and show an error that the user can act on at the top of the page."""
    with view.display_errors():
        callback(*arguments)
