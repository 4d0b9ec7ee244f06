"""In Chromium: pattern search, shortlist export, search profiles and trend concordances."""

from playwright.sync_api import expect

import phrasescope as ps
from tests.support.browser import open_page, wait_until_idle
from tests.support.browser_actions import (
    click_text,
    download_shortlist_frequencies,
    fill_textbox,
    get_matches,
    open_view,
    select_option,
)


def test_shortlisted_patterns_export_to_excel_with_their_frequencies(home_page, sotu_analysis):
    pattern = "{take} ... into account"
    open_page(home_page, "Search")
    fill_textbox(home_page, "Search", pattern)
    assert get_matches(home_page) == {"take into account", "take more effectively into account"}
    expect(home_page.get_by_text("Lemmas come from simplemma")).to_be_visible()
    click_text(home_page, "Shortlist")

    fill_textbox(home_page, "Search", "(take|took")
    expect(home_page.get_by_role("alert")).to_contain_text("as in (in spite of|despite)")
    fill_textbox(home_page, "Search", "take|took")
    click_text(home_page, "Limits")
    select_option(home_page, "is", "Republican")
    home_page.keyboard.press("Escape")
    count = len(ps.find(sotu_analysis.corpus, "take|took", where={"party": "Republican"}))
    expect(home_page.get_by_text(f"of {count} lines")).to_be_visible()
    click_text(home_page, "Shortlist")
    open_page(home_page, "Shortlist")
    frequencies = download_shortlist_frequencies(home_page)
    assert (frequencies[pattern], frequencies["take|took"]) == (5, count)


def test_a_profile_and_its_lines_survive_a_reload(home_page, sotu_analysis):
    open_view(home_page, "search?q=peace&lines_order=R1&lines_then=year&lines_beside=year")
    click_text(home_page, "Later")
    home_page.reload()
    wait_until_idle(home_page)
    line = ps.find(sotu_analysis.corpus, "peace").lines(["R1", "year"]).iloc[50]
    first_line = home_page.locator(".st-key-lines summary").first
    expect(first_line).to_contain_text(f"{line.year}{line.left[-140:]}{line.match}")
    first_line.click()
    click_text(home_page, "Wider context")
    expect(home_page.get_by_role("dialog")).to_contain_text(
        sotu_analysis.corpus.sentences[line.sentence - 2]
    )
    home_page.keyboard.press("Escape")

    click_text(home_page, "Collocates")
    top_collocate = ps.collocates(sotu_analysis.corpus, "peace").iloc[0]
    home_page.locator(".st-key-list_collocates [data-column=left]").first.click()
    expect(home_page.get_by_text(f"{top_collocate.left} lines")).to_be_visible()
    click_text(home_page, "Graph")
    home_page.locator(".st-key-graph [data-pick]", has_text=top_collocate.text).first.click()
    expect(home_page.get_by_role("textbox", name="Search")).to_have_value(top_collocate.text)


def test_clicking_a_trend_point_opens_its_concordance(home_page, sotu_analysis):
    open_page(home_page, "Groups and trends")
    click_text(home_page, "Trends")
    click_text(home_page, "Falling")
    click_text(home_page, "we shall", ".st-key-list_trends")
    rates = ps.Timeline(sotu_analysis.corpus).rates(["we shall"])
    expect(home_page.get_by_text(f"of {rates['count'].sum()} lines")).to_be_visible()
    peak_index = rates["per_million"].idxmax()
    home_page.locator(".st-key-chart_courses [aria-roledescription=point]").nth(peak_index).click(
        force=True
    )
    expect(home_page.locator(".st-key-lines summary")).to_have_count(
        int(rates["count"][peak_index])
    )
    expect(home_page.locator(".st-key-lines footer").first).to_contain_text(
        rates["period"][peak_index]
    )
    assert {match.lower() for match in get_matches(home_page)} == {"we shall"}
