"""User actions on a Playwright page."""

import openpyxl
from playwright.sync_api import expect

from tests.support.browser import open_url, wait_until_idle

expect.set_options(timeout=30_000)


def click_text(page, text, container_selector=None):
    scope = (
        page.locator(container_selector) if container_selector else page.get_by_test_id("stMain")
    )
    scope.get_by_text(text, exact=True).first.click()
    wait_until_idle(page)


def select_option(page, label, option):
    page.get_by_role("combobox", name=label).fill(option)
    page.get_by_role("option", name=option).first.click()


def fill_textbox(page, label, text):
    page.get_by_role("textbox", name=label).fill(text)
    page.keyboard.press("Control+Enter" if "\n" in text or "note" in label else "Enter")
    wait_until_idle(page)


def download_file(page, label):
    with page.expect_download() as download_info:
        page.get_by_role("button", name=label).last.click()
    path = download_info.value.path()
    return path.rename(path.with_name(download_info.value.suggested_filename))


def get_matches(page, name="lines"):
    return set(page.locator(f".st-key-{name} summary mark").all_text_contents())


def open_view(page, view):
    """Open `view`, a page name with a query string, keeping the current URL parameters."""
    base, query = page.url.split("?")
    open_url(page, f"{base.rsplit('/', 1)[0]}/{view}&{query}")


def download_shortlist_frequencies(page):
    page.get_by_role("button", name="Save the shortlist").click()
    header, *rows = openpyxl.load_workbook(download_file(page, "Excel")).active.values
    page.keyboard.press("Escape")
    return {row[0]: row[header.index("frequency")] for row in rows}
