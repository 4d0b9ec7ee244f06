"""In Chromium: the nearby filter and row checkboxes."""

import re

from playwright.sync_api import expect

import phrasescope as ps
from tests.support.browser import open_page, wait_until_idle
from tests.support.browser_actions import (
    click_text,
    download_shortlist_frequencies,
    fill_textbox,
    open_view,
)


def test_nearby_filter_respects_match_case_and_resets_on_a_new_search(home_page, sotu_analysis):
    def get_expected_text(**options):
        hits, nearby = (ps.find(sotu_analysis.corpus, word, **options) for word in ("war", "world"))
        return re.compile(f"Filtered: {len(hits.near(nearby))} with “world” nearby")

    open_view(home_page, "search?q=war")
    click_text(home_page, "Sort and filter")
    fill_textbox(home_page, "With this nearby", "world")
    home_page.keyboard.press("Escape")
    expect(home_page.get_by_text(get_expected_text())).to_be_visible()
    click_text(home_page, "Match case")
    assert get_expected_text(match_case=True) != get_expected_text()
    expect(home_page.get_by_text(get_expected_text(match_case=True))).to_be_visible()
    fill_textbox(home_page, "Search", "peace")
    expect(home_page.get_by_text("“world” nearby")).to_have_count(0)
    home_page.reload()
    wait_until_idle(home_page)
    expect(home_page.get_by_text("“world” nearby")).to_have_count(0)


def test_nearby_filter_from_a_link_can_be_cleared(home_page):
    open_view(home_page, "search?q=war&lines_near=cold")
    expect(home_page.get_by_text("Filtered:")).to_be_visible()
    fill_textbox(home_page, "Search", "peace")
    expect(home_page.get_by_text("Filtered:")).to_have_count(0)
    fill_textbox(home_page, "Search", "war")
    click_text(home_page, "Clear filter")
    expect(home_page.get_by_text("Filtered:")).to_have_count(0)


def test_checked_row_is_shortlisted_with_its_displayed_count(home_page, sotu_analysis):
    open_view(home_page, "expressions?q=make sure")
    checkbox = home_page.get_by_role("checkbox", name="Tick make sure", exact=True)
    checkbox.check()
    wait_until_idle(home_page)
    click_text(home_page, "By lemma")
    expect(checkbox).not_to_be_checked()
    checkbox.check()
    wait_until_idle(home_page)
    click_text(home_page, "Add 1 to the shortlist")
    open_page(home_page, "Shortlist")
    assert download_shortlist_frequencies(home_page)["{make} {sure}"] == len(
        ps.find(sotu_analysis.corpus, "{make} {sure}")
    )


def test_checked_form_respects_match_case(home_page, sotu_analysis):
    open_view(home_page, "search?q=worl*")
    home_page.get_by_role("checkbox", name="Tick world", exact=True).check()
    wait_until_idle(home_page)
    click_text(home_page, "Match case")
    click_text(home_page, "Add 1 to the shortlist")
    open_page(home_page, "Shortlist")
    assert download_shortlist_frequencies(home_page)["world"] == len(
        ps.find(sotu_analysis.corpus, "world", match_case=True)
    )
