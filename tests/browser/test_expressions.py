"""In Chromium: filtering the expressions, and overriding the function words."""

from playwright.sync_api import expect

import phrasescope as ps
from tests.support.browser import open_page, open_url, run_app, wait_until_idle
from tests.support.browser_actions import click_text, fill_textbox


def test_filters_and_counts_persist_across_a_reload(home_page, sotu_analysis):
    click_text(home_page, "At the same time")
    expect(home_page.locator(".st-key-frequency")).to_contain_text("Frequency 80")
    click_text(home_page, "Methods")
    click_text(home_page, "as one phrase", ".st-key-cuts_phrases")
    inventory = sotu_analysis.inventory("expressions")
    use_count = len(inventory.pieces(inventory.find("at the same time"), "phrases"))
    expect(home_page.get_by_text(f"{use_count} lines", exact=True)).to_be_visible()

    click_text(home_page, "Filters")
    home_page.get_by_role("spinbutton", name="At least").fill("100")
    home_page.keyboard.press("Enter")
    wait_until_idle(home_page)
    fill_textbox(home_page, "Your stop list", "the, of\nyou")
    mask = inventory.matching(count=(100, None)) & ~inventory.stopped(["the", "of", "you"])
    home_page.reload()
    expect(home_page.get_by_role("button", name="Frequency ≥ 100, stop list")).to_be_visible()
    expect(home_page.get_by_text(f"{mask.sum()} expressions")).to_be_visible()
    click_text(home_page, "Concordance")
    first_text = inventory.listing(mask).frame.text.iloc[0]
    expect(
        home_page.get_by_text(f"of {len(ps.find(sotu_analysis.corpus, first_text))} lines")
    ).to_be_visible()


def test_a_struck_word_stays_struck_until_it_is_restored(page, sotu_analysis, tmp_path):
    reduced_count = len(sotu_analysis.select(strike=["must"]).function_words)
    with run_app(tmp_path) as app:
        open_url(page, f"{app.url}/function_words?q=must&tab=why")
        initial_url = page.url
        click_text(page, "Strike this word")
        expect(page.get_by_text("Not a function word: “must” is struck")).to_be_visible()
        open_url(page, initial_url)
        open_page(page, "Corpus")
        expect(page.locator(".st-key-summary")).to_contain_text(f"{reduced_count}")
        open_page(page, "Function words")
        page.get_by_role("button", name="Remove must").click()
        expect(
            page.get_by_text(f"of {len(sotu_analysis.function_words)} function words")
        ).to_be_visible()
