"""Helpers for tests and benchmarks that start the app on loopback and drive it in Chromium."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import Browser, Page, ViewportSize, sync_playwright

VIEWPORT: ViewportSize = {"width": 1280, "height": 720}
TIMEOUT_SECONDS = 180

_IS_IDLE_SCRIPT = """() => {
  const app = document.querySelector('[data-test-script-state="notRunning"]');
  const busy = document.querySelector('[data-testid=stSpinner], [data-testid=stProgress]');
  if (!app || busy || !document.querySelector("h1")) window.idleSince = undefined;
  else window.idleSince ??= performance.now();
  return performance.now() - window.idleSince > 350;
}"""


def find_chromium() -> str | None:
    names = (
        os.environ.get("PHRASESCOPE_CHROMIUM", "chromium"),
        "chromium-browser",
        "google-chrome",
    )
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def launch_chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_chromium())


@dataclass(frozen=True)
class RunningApp:
    url: str
    process: subprocess.Popen[bytes]


@contextmanager
def run_app(data_directory: Path, *arguments: str, **environment: str) -> Iterator[RunningApp]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    data_directory.mkdir(parents=True, exist_ok=True)
    command = [sys.executable, "-m", "phrasescope", "--no-browser", f"--port={port}", *arguments]
    variables = os.environ | {"PHRASESCOPE_DATA": str(data_directory)} | environment
    with subprocess.Popen(
        command, env=variables, cwd=data_directory, stdout=subprocess.DEVNULL
    ) as process:
        try:
            _wait_for_port(port, process)
            yield RunningApp(f"http://localhost:{port}", process)
        finally:
            process.kill()


def _wait_for_port(port: int, process: subprocess.Popen[bytes]) -> None:
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        try:
            return socket.create_connection(("127.0.0.1", port)).close()
        except OSError:
            time.sleep(0.05)
    raise RuntimeError(f"The app exited or timed out before listening on port {port}.")


def wait_until_idle(page: Page) -> None:
    """Wait until no script run, spinner or progress bar is active. Fail on a displayed
    traceback.
    """
    page.evaluate("window.idleSince = undefined")
    page.wait_for_function(_IS_IDLE_SCRIPT, timeout=TIMEOUT_SECONDS * 1000)
    if failures := page.locator("[data-testid=stException]").all_inner_texts():
        raise AssertionError(failures[0])


def open_url(page: Page, url: str) -> None:
    page.goto(url)
    wait_until_idle(page)


def open_page(page: Page, title: str) -> None:
    page.get_by_test_id("stSidebarNav").get_by_text(title, exact=True).last.click()
    wait_until_idle(page)
