"""Measure the app's memory over repeated uploads, and its speed at the first paper's
corpus size.
"""

import statistics
import string
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from playwright.sync_api import Page

from benchmarks import clicks
from benchmarks.timing import ResultRow, check_upper_bound
from tests.support import browser, corpora
from tests.support.browser import (
    VIEWPORT,
    RunningApp,
    launch_chromium,
    open_url,
    run_app,
    wait_until_idle,
)

UPLOAD_COUNT, COPY_COUNT = 10, 5


def rotate_letters(text: str, shift: int) -> str:
    """Apply a Caesar cipher of `shift` to `text`: the same statistics, but different words."""
    alphabets = string.ascii_lowercase, string.ascii_uppercase
    shifted_letters = "".join(letters[shift:] + letters[:shift] for letters in alphabets)
    return text.translate(str.maketrans("".join(alphabets), shifted_letters))


def read_anonymous_rss(app: RunningApp) -> float:
    """Return the anonymous RSS of `app` in MB, which excludes reclaimable mapped files.
    Linux only.
    """
    status = Path(f"/proc/{app.process.pid}/status").read_text()
    return int(status.split("RssAnon:")[1].split()[0]) / 1024


def mine_corpus(page: Page) -> None:
    page.get_by_role("button", name="Mine this corpus").click(timeout=0)
    page.get_by_role("button", name="Play").wait_for(timeout=0)
    wait_until_idle(page)


def measure_upload_memory() -> Iterator[ResultRow]:
    """Upload and mine a 3 MB corpus `UPLOAD_COUNT` times, sampling memory after each page visit."""
    text, rss_samples = "\n".join(corpora.read_sentences("english")), []
    with (
        tempfile.TemporaryDirectory() as data_directory,
        run_app(Path(data_directory)) as app,
        launch_chromium() as chromium_browser,
    ):
        page, path = (
            chromium_browser.new_page(viewport=VIEWPORT),
            Path(data_directory, "upload.txt"),
        )
        for upload_index in range(UPLOAD_COUNT):
            path.write_text(rotate_letters(text, upload_index), "utf-8")
            open_url(page, f"{app.url}/?source=files")
            page.locator("input[type=file]").set_input_files(path)
            mine_corpus(page)
            open_url(page, f"{app.url}/expressions")
            rss_samples.append(read_anonymous_rss(app))
    note = f"({', '.join(f'{rss:.0f}' for rss in rss_samples)} MB)"
    growth = statistics.mean(rss_samples[-3:]) / statistics.mean(rss_samples[2:5])
    yield check_upper_bound(
        "the server's memory at uploads 8 to 10, against 3 to 5", growth, 1.1, "×", note
    )


def measure_paper_scale(copy_count: int = COPY_COUNT) -> Iterator[ResultRow]:
    """Time opening a large corpus by path, mining it, every page, and reopening after a restart."""
    browser.TIMEOUT_SECONDS = 900
    with tempfile.TemporaryDirectory() as data_directory, launch_chromium() as chromium_browser:
        text, path = (
            "\n".join([*corpora.read_sentences(corpora.LARGE_CORPUS), ""]),
            Path(data_directory, "novels.txt"),
        )
        with path.open("w", encoding="utf-8") as file:
            file.writelines(
                rotate_letters(text, 5 * copy_index) for copy_index in range(copy_count)
            )
        size_label, text = f"{copy_count * len(text) / 1e6:.0f} million characters", ""
        corpora.read_sentences.cache_clear()
        page = chromium_browser.new_page(viewport=VIEWPORT)
        page.add_init_script(clicks.LATENCY_SCRIPT)
        page.set_default_timeout(0)
        with run_app(Path(data_directory)) as app, _track_peak_memory(app) as peak:
            open_url(page, f"{app.url}/?source=path")
            start = time.perf_counter()
            page.get_by_role("textbox", name="The path").fill(str(path))
            page.keyboard.press("Enter")
            page.get_by_role("button", name="Mine this corpus").wait_for()
            yield ResultRow(
                f"{size_label}: read by its path", f"**{time.perf_counter() - start:.0f} s**"
            )
            start = time.perf_counter()
            mine_corpus(page)
            yield ResultRow(
                "mined and kept",
                f"**{time.perf_counter() - start:.0f} s** (peak {peak[0] / 1024:.1f} GB)",
            )
            analysis_key = page.url.split("analysis=")[1][:16]
            for label in filter(
                lambda label: "a trend" not in label, clicks.ACTIONS
            ):  # the corpus has no dates, so no trends
                start = time.perf_counter()
                clicks.open_action_page(page, app, label, analysis_key)
                first_visit_seconds = time.perf_counter() - start
                note = f"(first visit {first_visit_seconds:.0f} s; "
                note += f"peak so far {peak[0] / 1024:.1f} GB)"
                yield check_upper_bound(
                    label, clicks.measure_median_latency(page, label, 3), 1, " s", note
                )
        with run_app(Path(data_directory)) as app:
            start = time.perf_counter()
            open_url(page, f"{app.url}/function_words?analysis={analysis_key}")
            yield ResultRow(
                "reopened after a restart, to its function words",
                f"**{time.perf_counter() - start:.0f} s**",
            )


@contextmanager
def _track_peak_memory(app: RunningApp) -> Iterator[list[float]]:
    """Yield a one-element list that a thread updates with the maximum of `read_anonymous_rss`."""
    peak, stop_event = [0.0], threading.Event()

    def poll_memory() -> None:
        with suppress(OSError, IndexError):
            while not stop_event.wait(0.2):
                peak[0] = max(peak[0], read_anonymous_rss(app))

    threading.Thread(target=poll_memory, daemon=True).start()
    try:
        yield peak
    finally:
        stop_event.set()
