"""A Play button and a slider that step through frames, each after the browser has painted it."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import streamlit as st

from pages.shared.screen.session import get_widget_value, set_widget_value
from pages.shared.state.query_string import UrlParam
from phrasescope.runtime.caching import cache_in_process

FRAME_DURATION_MS = 600
"""The time from the paint of one frame to the request for the next."""

_SCRIPT = Path(__file__).with_name("playback.js").read_text("utf-8")
_SLIDER_KEY, _TIMER_KEY = "playback_slider", "playback_timer"


class Playback:
    """The state of an animation. Create it outside its fragment, so that a full run stops it.

    `frame_param` gives the initial frame, and receives the frame at which playback stops. Fragment
    runs do not read it, because a request sent just after a click still has the previous URL.
    """

    def __init__(self, frame_param: UrlParam[int], last_frame: int) -> None:
        self._frame_param, self._last_frame = frame_param, last_frame
        self.frame, self._is_playing = frame_param.get(), False

    def render_controls(self, slider_label: str) -> None:
        label, icon, callback = (
            ("Pause", "pause", lambda: self._stop_at(self.frame))
            if self._is_playing
            else ("Play", "play_arrow", self._start_playback)
        )
        disabled = not self._last_frame
        st.button(
            label, type="primary", icon=f":material/{icon}:", on_click=callback, disabled=disabled
        )
        # With `UrlParam.bind_widget`, each frame would replace the slider and interrupt a drag.
        set_widget_value(_SLIDER_KEY, self.frame)
        st.slider(
            slider_label,
            0,
            max(self._last_frame, 1),
            key=_SLIDER_KEY,
            on_change=lambda: self._stop_at(get_widget_value(_SLIDER_KEY)),
            disabled=disabled,
        )

    def render_timer(self) -> None:
        """Call after the frame's content, so that the browser has received all of it."""
        data = {"frame": self.frame if self._is_playing else None, "durationMs": FRAME_DURATION_MS}
        _get_timer_component()(data=data, key=_TIMER_KEY, on_displayed_change=self._advance_frame)

    def _start_playback(self) -> None:
        self._is_playing = True
        if self.frame == self._last_frame:
            self.frame = 0

    def _advance_frame(self) -> None:
        displayed = get_widget_value(_TIMER_KEY).get("displayed")
        if self._is_playing and displayed and displayed["frame"] == self.frame:
            self.frame += 1
            if self.frame == self._last_frame:
                self._stop_at(self.frame)

    def _stop_at(self, frame: int) -> None:
        self.frame, self._is_playing = frame, False
        self._frame_param.set(frame)


@cache_in_process(1)
def _get_timer_component() -> Callable[..., Any]:
    return st.components.v2.component("playback_timer", js=_SCRIPT, isolate_styles=False)
