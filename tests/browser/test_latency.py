"""Playback, history entries and downloads with a slow browser or a slow connection."""

import re
from contextlib import contextmanager
from itertools import pairwise
from urllib.parse import parse_qs, urlparse

import pytest
from playwright.sync_api import expect

from pages.shared.widgets.playback import FRAME_DURATION_MS
from tests.support.browser import open_page, open_url, wait_until_idle
from tests.support.browser_actions import click_text, fill_textbox, open_view

PLAYBACK_TIMEOUT_MS = 180_000

# Samples once per animation frame, so it records only what the browser painted.
RECORD_FRAMES_SCRIPT = """() => {
  window.paintedFrames = [];
  const record = () => {
    const caption = document.querySelector(".st-key-cover figcaption")?.textContent;
    const pointCount = document.querySelectorAll(
      '.st-key-picture_convergence [aria-label*="ρ: all changes"][aria-roledescription=point]'
    ).length;
    paintedFrames.push([Number(caption?.match(/\\d+/)[0] ?? -1), pointCount - 1]);
    requestAnimationFrame(record);
  };
  record();
}"""

# Timeouts of one frame's duration fire only when the test calls them.
INTERCEPT_FRAME_TIMEOUTS_SCRIPT = """(durationMs) => {
  const setRealTimeout = setTimeout;
  window.frameTimeouts = [];
  window.setTimeout = (callback, delay, ...rest) =>
    delay === durationMs ? frameTimeouts.push(callback) : setRealTimeout(callback, delay, ...rest);
}"""


class PausableConnection:
    """Proxies the page's WebSocket, and can buffer the server's messages."""

    def __init__(self, page):
        self.buffer = None
        page.route_web_socket(re.compile("_stcore/stream"), self.connect)

    def connect(self, client):
        self.client = client
        client.connect_to_server().on_message(self.forward)

    def forward(self, message):
        (self.client.send if self.buffer is None else self.buffer.append)(message)

    @contextmanager
    def pause(self):
        self.buffer = []
        yield
        while self.buffer:
            self.client.send(self.buffer.pop(0))
        self.buffer = None


@pytest.fixture
def connection(page):
    return PausableConnection(page)


def get_button(page, name):
    return page.get_by_role("button", name=name).last


def get_history_length(page):
    return page.evaluate("history.length")


def get_query(page):
    return parse_qs(urlparse(page.url).query)


def get_iteration(page):
    return int(re.search(r"\d+", page.locator(".st-key-cover figcaption").inner_text())[0])


def fire_frame_timeout(page):
    page.wait_for_function("frameTimeouts.length > 0")
    page.evaluate("frameTimeouts.splice(0).forEach((callback) => callback())")


def play_from_2_to_3(page):
    """Leave playback running, with iteration 3 displayed until `fire_frame_timeout` is called."""
    open_view(page, "convergence?iteration=2")
    page.evaluate(INTERCEPT_FRAME_TIMEOUTS_SCRIPT, FRAME_DURATION_MS)
    get_button(page, "Play").click()
    fire_frame_timeout(page)
    expect(page.locator(".st-key-cover figcaption")).to_contain_text("iteration 3 ")
    wait_until_idle(page)


def throttle_cpu(page):
    page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": 4})


def test_play_paints_every_iteration_in_order_on_a_throttled_cpu(home_page, sotu_analysis):
    open_page(home_page, "Convergence")
    last_iteration, history_length = (
        len(sotu_analysis.convergence) - 1,
        get_history_length(home_page),
    )
    throttle_cpu(home_page)
    home_page.evaluate(RECORD_FRAMES_SCRIPT)
    get_button(home_page, "Play").click()
    expect(get_button(home_page, "Pause")).to_be_visible()
    expect(get_button(home_page, "Play")).to_be_visible(timeout=PLAYBACK_TIMEOUT_MS)
    wait_until_idle(home_page)
    frames = home_page.evaluate("paintedFrames")
    complete_frames = [caption for caption, chart in frames if caption == chart]
    changes = [b for a, b in pairwise(complete_frames) if a != b]
    assert changes == list(range(last_iteration + 1))
    assert get_history_length(home_page) == history_length


def test_play_resumes_and_pause_stores_the_iteration_in_the_url(home_page):
    play_from_2_to_3(home_page)
    get_button(home_page, "Pause").click()
    expect(get_button(home_page, "Play")).to_be_visible()
    fire_frame_timeout(home_page)
    wait_until_idle(home_page)
    assert (get_iteration(home_page), get_query(home_page)["iteration"]) == (3, ["3"])
    home_page.go_back()
    expect(home_page.locator(".st-key-cover figcaption")).to_contain_text("iteration 2 ")


def test_dragging_the_slider_suspends_playback_and_stops_it_at_the_value(home_page):
    play_from_2_to_3(home_page)
    box = home_page.get_by_test_id("stSlider").bounding_box()
    y = box["y"] + box["height"] * 0.7
    home_page.mouse.move(box["x"] + box["width"] * 0.9, y)
    home_page.mouse.down()
    fire_frame_timeout(home_page)
    wait_until_idle(home_page)
    assert get_iteration(home_page) == 3
    home_page.mouse.move(box["x"] - 30, y, steps=5)
    home_page.mouse.up()
    expect(get_button(home_page, "Play")).to_be_visible()
    wait_until_idle(home_page)
    assert (get_iteration(home_page), get_query(home_page)["iteration"]) == (0, ["0"])


def test_loading_a_page_adds_only_its_own_history_entry(running_app, page):
    history_length = get_history_length(page)
    open_url(page, f"{running_app[0].url}/phrases")
    assert "analysis" in get_query(page)
    assert get_history_length(page) == history_length + 1


ACTIONS = {
    "sidebar link": ("phrases?q=peace", lambda page: open_page(page, "Trees")),
    "callback with several writes": (
        "phrases?view=sentence&typed=peace",
        lambda page: click_text(page, "Random"),
    ),
    "fragment with several writes": (
        "convergence?typed=peace",
        lambda page: click_text(page, "Random"),
    ),
    "switch_page from a fragment": (
        "convergence?typed=peace",
        lambda page: page.locator(".st-key-cover [data-pick]").first.click(),
    ),
    "keyboard": (
        "search?q=peace&lines_order=R1&view=collocates&text=world",
        lambda page: fill_textbox(page, "Search", "war"),
    ),
}


@pytest.mark.parametrize(("view", "action"), ACTIONS.values(), ids=ACTIONS)
def test_one_action_adds_one_history_entry_and_back_restores_the_view(home_page, view, action):
    open_view(home_page, view)
    text_box = home_page.get_by_role("textbox").first
    expect(text_box).to_have_value("peace")
    url_before, title_before, history_length = (
        home_page.url,
        home_page.title(),
        get_history_length(home_page),
    )
    action(home_page)
    expect(home_page).not_to_have_url(url_before)
    wait_until_idle(home_page)
    url_after = home_page.url
    assert get_history_length(home_page) == history_length + 1
    home_page.go_back()
    expect(home_page).to_have_title(title_before)
    expect(text_box).to_have_value("peace")
    wait_until_idle(home_page)
    assert home_page.url == url_before
    home_page.go_forward()
    wait_until_idle(home_page)
    assert (home_page.url, get_history_length(home_page)) == (url_after, history_length + 1)


def open_save_menu(page):
    open_view(page, "convergence?iteration=1")
    page.locator(".st-key-picture_convergence").get_by_role("button", name="Save").click()
    expect(get_button(page, "SVG")).to_be_visible()


def test_a_download_survives_the_script_runs_of_another_session(connection, home_page):
    open_save_menu(home_page)
    with home_page.expect_download() as download_info, connection.pause():
        get_button(home_page, "SVG").click()
        with home_page.context.new_page() as other_page:
            open_url(other_page, home_page.url)
            for title in ("Phrases", "Trees", "Islands"):
                open_page(other_page, title)
    assert "Convergence of the mining" in download_info.value.path().read_text("utf-8")


def test_a_download_survives_a_rerun_that_the_browser_has_not_received(connection, home_page):
    open_view(home_page, "export?")
    with home_page.expect_download() as download_info, connection.pause():
        home_page.get_by_test_id("stSidebarNav").get_by_text("Export", exact=True).click()
        while not connection.buffer:
            home_page.wait_for_timeout(50)
        with home_page.context.new_page() as other_page:
            open_url(other_page, home_page.url)
        get_button(home_page, "Report").click()
    assert "Phrasescope report" in download_info.value.path().read_text("utf-8")


def test_a_download_without_a_connection_shows_the_cause(home_page):
    open_save_menu(home_page)
    home_page.context.set_offline(True)
    get_button(home_page, "PNG").click()
    expect(home_page.locator(".notice.problem")).to_contain_text("connection to Phrasescope")
