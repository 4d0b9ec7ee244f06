"""Regenerate the glossary page and the screenshots: `python -m docs.refresh`."""

import tempfile
from pathlib import Path

from phrasescope.display import glossary
from tests.support.browser import VIEWPORT, launch_chromium, open_url, run_app, wait_until_idle

DOCS_DIRECTORY = Path(__file__).parent
SCREENSHOT_URL_PATHS = {
    "corpus": "",
    "expressions": "expressions?text=At the same time&tab=why",
    "trees": "trees",
    "corpora": "corpora",
    "lesson": "how_it_works?step=3",
    "search": "search?q={take}&view=collocates",
}


def main() -> None:
    (DOCS_DIRECTORY / "glossary.md").write_text(glossary.format_markdown(), "utf-8")
    with (
        tempfile.TemporaryDirectory() as data_directory,
        run_app(Path(data_directory)) as app,
        launch_chromium() as browser,
    ):
        page = browser.new_page(viewport=VIEWPORT)

        def take_screenshot(name: str) -> None:
            page.mouse.move(0, 0)
            wait_until_idle(page)
            page.screenshot(path=DOCS_DIRECTORY / "images" / f"{name}.png")

        def click_text(text: str) -> None:
            page.get_by_test_id("stMain").get_by_text(text, exact=True).first.click()
            wait_until_idle(page)

        for name, path in SCREENSHOT_URL_PATHS.items():
            open_url(page, f"{app.url}/{path}")
            take_screenshot(name)

        open_url(page, f"{app.url}/search?q=in the face of")
        page.locator(".st-key-lines summary").first.click()
        click_text("Keep as example")
        click_text("On the shortlist")
        page.get_by_role("textbox", name="Your note").fill("Despite; takes a threat or a hardship.")
        page.keyboard.press("Control+Enter")
        page.get_by_test_id("stToast").wait_for(state="detached")
        take_screenshot("shortlist")

        open_url(page, app.url)
        page.get_by_role("combobox", name="Sample").fill("without spaces")
        page.get_by_role("option").first.click()
        wait_until_idle(page)
        click_text("Mine this corpus")
        open_url(page, f"{app.url}/methods?against=gold")
        take_screenshot("gold")


main()
