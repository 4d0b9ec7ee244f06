"""In Chromium: frequencies agree across views, and state persists for mined and unmined corpora."""

from playwright.sync_api import expect

import phrasescope as ps
from tests.support.browser import open_page, open_url, run_app, wait_until_idle
from tests.support.browser_actions import (
    click_text,
    download_file,
    download_shortlist_frequencies,
    fill_textbox,
    get_matches,
    open_view,
)


def test_list_inspector_lines_shortlist_and_excel_agree(page, sotu_analysis, tmp_path):
    frequency = len(ps.find(sotu_analysis.corpus, "united states"))
    with run_app(tmp_path) as app:
        open_url(page, f"{app.url}/units?q=united states&place=equals")
        expect(page.locator(".st-key-list_dice_units [data-column=frequency]")).to_have_text(
            str(frequency)
        )
        expect(page.locator(".st-key-frequency")).to_contain_text(f"Frequency {frequency}")
        expect(page.get_by_text(f"of {frequency} lines")).to_be_visible()
        page.locator(".st-key-list_dice_units [data-column=count]").click()
        expect(page.get_by_text("of 366 lines")).to_be_visible()

        page.get_by_role("checkbox", name="Tick United States").check()
        fill_textbox(page, "Search", "health care")
        page.get_by_role("checkbox", name="Tick health care").check()
        click_text(page, "Add 2 to the shortlist")
        open_url(page, f"{app.url}/search?q=*at the * of*")
        expect(page.get_by_text("of 232 lines")).to_be_visible()
        click_text(page, "Shortlist")
        open_page(page, "Shortlist")
        assert download_shortlist_frequencies(page) == {
            "United States": frequency,
            "health care": len(ps.find(sotu_analysis.corpus, "health care")),
            "*at the * of*": 232,
        }


def test_an_unmined_corpus_is_searched_shortlisted_and_saved(page, tmp_path):
    corpus = ps.load_sample("teaching-chinese")
    with run_app(tmp_path) as app:
        open_url(page, f"{app.url}/?source=paste")
        fill_textbox(page, "Paste", corpus.text)
        click_text(page, "Open without mining")
        fill_textbox(page, "Search", "的")
        expect(page.locator(".st-key-profile_frequency")).to_contain_text("words by dictionary")
        click_text(page, "Shortlist")
    with run_app(tmp_path) as restarted_app:
        open_url(page, f"{restarted_app.url}/shortlist")
        page.get_by_role("button", name="Import a list").click()
        upload = {"name": "mine.txt", "mimeType": "text/plain", "buffer": "朋友\n的".encode()}
        page.locator("input[type=file]").set_input_files(upload)
        expect(page.locator(".st-key-shortlist tbody tr")).to_have_count(2)
        page.keyboard.press("Escape")
        assert download_shortlist_frequencies(page) == {
            word: corpus.text.count(word) for word in ("的", "朋友")
        }
        open_page(page, "Export")
        assert ps.load_corpus(download_file(page, "Analysis")).text == corpus.text


def test_a_download_includes_thresholds_and_shortlist(page, tmp_path):
    with run_app(tmp_path / "here") as source_app:
        open_url(page, f"{source_app.url}/function_words")
        click_text(page, "By overlaps, as in the paper")
        click_text(page, "Shortlist")
        open_url(page, f"{source_app.url}/?source=kept")
        page.get_by_role("button", name="Download").click()
        click_text(page, "Include my shortlist, with its notes", "body")
        file = download_file(page, "Save the file")
    with run_app(tmp_path / "there") as target_app:
        open_url(page, f"{target_app.url}/?source=kept")
        page.locator("input[type=file]").set_input_files(file)
        expect(page.get_by_role("button", name="Play")).to_be_visible()
        wait_until_idle(page)
    with run_app(tmp_path / "there") as restarted_app:
        open_url(page, f"{restarted_app.url}/function_words")
        expect(page.get_by_role("radio", name="By overlaps")).to_be_checked()
        open_view(page, "shortlist?")
        expect(page.locator(".st-key-shortlist tbody tr")).to_have_count(1)


def test_an_uploaded_vertical_file_supports_lemma_search(page, shared_directory, tmp_path):
    path = shared_directory / "formats" / "public" / "BT_18_001.vrt"
    rows = [line.split("\t") for line in path.read_text("utf-8").splitlines()]
    forms = [row[0] for row in rows if row[2:] == ["wählen"]]
    with run_app(tmp_path) as app:
        open_url(page, f"{app.url}/?source=files")
        page.locator("input[type=file]").set_input_files(path)
        expect(page.locator(".st-key-import_report")).to_contain_text("German")
        click_text(page, "Open without mining")
        fill_textbox(page, "Search", "{wählen}")
        expect(page.locator(".st-key-profile_frequency")).to_contain_text(
            f"Frequency {len(forms)} "
        )
        assert get_matches(page) == set(forms)
