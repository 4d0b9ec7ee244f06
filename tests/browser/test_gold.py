"""In Chromium: uploading a gold file and opening the concordance of a false negative."""

from playwright.sync_api import expect

import phrasescope as ps
from tests.support.browser import open_page, open_url, run_app, wait_until_idle
from tests.support.browser_actions import click_text, get_matches


def test_gold_evaluation_links_false_negatives_to_their_concordance(page, tmp_path):
    gold_text = ps.load_sample("teaching-english").text
    corpus = ps.Corpus.from_sentences(gold_text.replace(" ", "").splitlines())
    misses = ps.evaluation(corpus, gold_text.splitlines()).errors("induced", "misses")

    def upload_text(text):
        file = {"name": "text.txt", "mimeType": "text/plain", "buffer": text.encode()}
        page.locator("input[type=file]").set_input_files(file)

    with run_app(tmp_path) as app:
        open_url(page, f"{app.url}/?source=files")
        upload_text(corpus.text)
        click_text(page, "Mine this corpus")
        open_page(page, "Methods side by side")
        click_text(page, "Against my annotation")
        upload_text(gold_text.replace(" the ", " thy ", 1))
        expect(page.get_by_role("alert")).to_contain_text("differs from the corpus in line")
        click_text(page, "Gold file")
        upload_text(gold_text)
        expect(page.locator(".st-key-restored p")).to_have_count(12)

        page.reload()
        wait_until_idle(page)
        cell = page.locator(".st-key-scores [data-column=misses]").first
        expect(cell).to_have_text(f"{misses.columns['count'].sum():,}")
        cell.click()
        click_text(page, misses.text(1), ".st-key-list_misses")
        expect(page.locator(".st-key-lines summary")).to_have_count(len(misses.spans(1)))
        assert {match.lower() for match in get_matches(page)} == {misses.text(1).lower()}
        click_text(page, "Against each other")
        expect(page.locator(".st-key-methods").get_by_text("Gold").first).to_be_visible()
