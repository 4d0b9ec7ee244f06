"""In Chromium: settings persist, and clicking a count opens the matching concordance lines."""

import re
from urllib.parse import parse_qs, urlparse

from playwright.sync_api import expect

from tests.support.browser import open_page, open_url, run_app, wait_until_idle
from tests.support.browser_actions import (
    click_text,
    download_file,
    fill_textbox,
    get_matches,
    open_view,
    select_option,
)


def click_button(page, name):
    page.get_by_role("button", name=name).first.click()
    wait_until_idle(page)


def get_query(page):
    return parse_qs(urlparse(page.url).query)


def test_the_closed_thresholds_panel_sends_no_stale_values(home_page, sotu_analysis):
    open_page(home_page, "Function words")
    click_button(home_page, "Thresholds")
    slider = home_page.get_by_test_id("stSlider").first.bounding_box()
    assert (
        slider["y"] + slider["height"]
        < home_page.locator(".st-key-picture_ranking").bounding_box()["y"]
    )
    click_button(home_page, "Thresholds")
    click_text(home_page, "By overlaps, as in the paper")
    click_text(home_page, "␣of␣", ".st-key-list_function_words")
    count = len(sotu_analysis.select("overlap").function_words)
    expect(home_page.get_by_text(f"of {count} function words")).to_be_visible()


def test_a_closed_popover_does_not_revert_back_navigation(home_page):
    open_page(home_page, "Phrases")
    click_button(home_page, "Sort and filter")
    select_option(home_page, "Sort by", "right context")
    wait_until_idle(home_page)
    home_page.keyboard.press("Escape")
    home_page.go_back()
    wait_until_idle(home_page)
    click_text(home_page, "men and women", ".st-key-list_kernels")
    assert "lines_order" not in get_query(home_page)


def test_an_active_filter_is_displayed_and_changes_no_count(home_page):
    open_view(home_page, "phrases?q=peace&fewest=10")
    row = home_page.locator(
        ".st-key-list_kernels tr", has=home_page.get_by_text("world peace", exact=True)
    )
    expect(row.locator("[data-column=count]")).to_have_text("11")
    expect(home_page.get_by_role("button", name="Filters: 10 uses or more")).to_be_visible()


def test_any_word_can_be_inspected_and_a_count_then_opens_its_lines(home_page):
    open_page(home_page, "Function words")
    fill_textbox(home_page, "Search", "him")
    expect(home_page.get_by_text("Not a function word")).to_be_visible()
    expect(home_page.locator(".st-key-arithmetic")).to_contain_text("21at least 143")
    fill_textbox(home_page, "Search", "the")
    count = home_page.locator(".st-key-list_function_words [data-column=overlaps]").first
    count.click()
    expect(home_page.get_by_text(f"of {count.inner_text()} lines")).to_be_visible()


def test_an_instance_opens_the_lines_that_were_counted(home_page):
    open_view(home_page, "islands?view=schemes")
    row = home_page.locator(".st-key-instances tbody tr").nth(2)
    text, count = row.locator("td").all_inner_texts()
    row.click()
    wait_until_idle(home_page)
    assert get_matches(home_page) == {text.replace("␣", " ")}
    expect(home_page.locator(".st-key-lines summary")).to_have_count(int(count))


def test_show_all_displays_every_filler(home_page):
    open_page(home_page, "Schemes and lexicon")
    button = home_page.get_by_role("button", name="Show all").first
    total = int(re.search(r"\d+", button.inner_text())[0])
    button.click()
    expect(home_page.locator(".st-key-slot_0 .chip")).to_have_count(total)


def test_a_downloaded_chart_has_the_phrase_in_its_name_and_content(home_page):
    open_view(home_page, "phrases?text=health care&tab=spread")
    home_page.locator(".st-key-picture_spread").get_by_role("button", name="Save").click()
    path = download_file(home_page, "SVG")
    assert path.name == "State-of-the-Union-since-1950-spread-health-care.svg"
    assert "health care" in path.read_text("utf-8")


def test_a_failed_download_shows_the_cause(page, sotu_analysis, tmp_path):
    (tmp_path / "shortlists").mkdir()
    (tmp_path / "shortlists" / f"{sotu_analysis.corpus.checksum}.json").write_text("{")
    with run_app(tmp_path) as app:
        open_url(page, f"{app.url}/export")
        page.get_by_role("button", name="Report").click()
        expect(page.locator(".notice.problem")).to_contain_text("cannot be read")


def test_the_logo_does_not_overlap_the_title_and_lists_fill_a_tall_viewport(home_page):
    open_page(home_page, "Phrases")
    home_page.set_viewport_size({"width": 1280, "height": 1200})
    assert home_page.locator(".st-key-list_kernels .scroll").bounding_box()["height"] > 850
    home_page.set_viewport_size({"width": 390, "height": 800})
    open_url(home_page, home_page.url)
    logo = home_page.get_by_test_id("stHeaderLogo").bounding_box()
    assert logo["y"] + logo["height"] <= home_page.locator("h1").bounding_box()["y"]


def test_leaving_with_text_in_a_box_keeps_the_corpus_and_levels(home_page):
    open_view(home_page, "phrases?dice=-4.0")
    original_query = get_query(home_page)
    home_page.get_by_role("textbox", name="Search").fill("peace")
    open_page(home_page, "Trees")
    assert original_query.items() <= get_query(home_page).items()
