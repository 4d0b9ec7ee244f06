"""In Chromium: decisions survive other tabs, reloads, double clicks, downloads and sharing."""

import re
from contextlib import ExitStack
from urllib.parse import parse_qs, urlparse

import pytest
from playwright.sync_api import expect

import phrasescope as ps
from phrasescope.workspace import LocalWorkspace
from tests.support.browser import VIEWPORT, open_page, open_url, run_app, wait_until_idle
from tests.support.browser_actions import click_text, download_file, fill_textbox, select_option


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):
    data_directory = tmp_path_factory.mktemp("decisions")
    with run_app(data_directory) as app:
        yield app.url, data_directory


@pytest.fixture
def open_project(server, monkeypatch):
    """Return a function that puts a corpus into the running app's data directory."""
    monkeypatch.setenv("PHRASESCOPE_DATA", str(server[1]))

    def open_project(corpus):
        workspace = LocalWorkspace()
        (project := workspace.open_corpus(corpus)).mining_job.wait()
        workspace.dismiss_carry_over_offer(project)
        workspace.record_opened(project.key)
        return workspace.get_decisions(project)

    return open_project


@pytest.fixture
def decisions(open_project, request):
    """The decisions of a corpus that is unique to the requesting test."""
    sentences = [*ps.load_sample("teaching-english").sentences, f"For {request.node.name}."]
    return open_project(ps.Corpus.from_sentences(sentences, "A text 😀"))


@pytest.fixture
def get_url(server, decisions):
    return lambda path, query="": f"{server[0]}/{path}?analysis={decisions.project.key}&{query}"


def click_button(page, label):
    page.get_by_role("button", name=label).click()
    wait_until_idle(page)


def double_click_slowly(page, label):
    """Double-click the button `label`, waiting for the rerun after each click."""
    page.get_by_role("button", name=label).hover()
    for count in (1, 2):
        page.mouse.down(click_count=count)
        page.mouse.up(click_count=count)
        wait_until_idle(page)


def override_word(page, word, label="Strike this word"):
    fill_textbox(page, "Search", word)
    click_button(page, label)


def set_min_count(page, count):
    click_button(page, "Thresholds")
    page.get_by_role("spinbutton", name="Times at each end").fill(str(count))
    page.keyboard.press("Enter")
    wait_until_idle(page)


def upload_file(page, name, data):
    file = {"name": name, "mimeType": "text/plain", "buffer": data}
    page.locator("input[type=file]").set_input_files(file)


def count_function_words(page):
    caption = page.get_by_text(re.compile(r"^[\d of]+ function words$")).inner_text()
    return int(caption.split()[-3])


def test_strikes_persist_across_a_second_tab_a_reset_and_a_stale_url(page, get_url, decisions):
    with page.context.new_page() as second_tab:
        for tab in (page, second_tab):
            open_url(tab, get_url("function_words"))
        stale_url = page.url
        override_word(page, "the")
        override_word(second_tab, "is")
        override_word(second_tab, "teacher", "Add this word")
    set_min_count(page, 7)
    assert decisions.selection.min_count == 7
    click_button(page, "Reset")
    assert decisions.selection == ps.Selection(added=["teacher"], struck=["the", "is"])
    open_url(page, stale_url)
    expected = decisions.project.select(decisions.selection)
    assert count_function_words(page) == len(expected.function_words)
    double_click_slowly(page, "Undo")
    assert decisions.selection == ps.Selection(min_count=7, added=["teacher"], struck=["the", "is"])


def test_a_double_click_strikes_once(page, get_url, decisions):
    open_url(page, get_url("function_words", "q=the&tab=why"))
    page.get_by_role("button", name="Strike this word").dblclick()
    wait_until_idle(page)
    assert decisions.selection.struck == ("the",)
    double_click_slowly(page, "Restore it")
    assert decisions.selection.struck == ()


def test_importing_an_older_download_preserves_newer_strikes(page, get_url, decisions):
    decisions.strike_word("the")
    open_url(page, get_url("export"))
    file = download_file(page, "Analysis")
    decisions.strike_word("of")
    open_url(page, get_url("", "source=kept"))
    page.locator("input[type=file]").set_input_files(file)
    expect(page.get_by_role("button", name="Play")).to_be_visible()
    assert decisions.selection.struck == ("the", "of")


def test_a_shared_app_uses_the_hosts_function_words(page, get_url, decisions, tmp_path):
    open_url(page, get_url("function_words"))
    original_count = count_function_words(page)
    override_word(page, "the")
    override_word(page, "teacher", "Add this word")
    open_url(page, get_url("function_words"))
    host_count = count_function_words(page)
    open_page(page, "Export")
    with run_app(tmp_path, "--share", str(download_file(page, "Analysis"))) as shared_app:
        open_url(page, f"{shared_app.url}/function_words")
        assert count_function_words(page) == host_count != original_count
        override_word(page, "is")
        open_url(page, page.url)
        expect(page.locator(".st-key-Struck .chip")).to_have_count(2)
    assert decisions.selection.struck == ("the",)


def test_actions_on_a_deleted_analysis_do_not_affect_another_corpus(
    page, get_url, decisions, open_project, server
):
    german_decisions = open_project(ps.load_sample("teaching-german"))
    decisions.add_word("teacher")
    open_url(page, get_url("function_words", "q=the&tab=why&sentence=3"))
    with page.context.new_page() as second_tab:
        open_url(second_tab, get_url("", "source=kept"))
        second_tab.locator(f".st-key-ask_{decisions.project.key} button").click()
        double_click_slowly(second_tab, "Delete for good")
    click_button(page, "Strike this word")
    expect(page.get_by_text("That analysis is not here any more")).to_be_visible()
    assert parse_qs(urlparse(page.url).query) == {"analysis": [german_decisions.project.key]}
    open_page(page, "Corpus")
    expect(page.locator(".st-key-cover")).to_be_visible()
    assert german_decisions.take_snapshot().summarize() == []


@pytest.mark.parametrize("is_slow", [False, True])
def test_a_double_click_removes_only_the_selected_entry(page, get_url, decisions, is_slow):
    decisions.shortlist.add_all(map(ps.Query, ["the", "of", "in"]))
    original_entries = decisions.shortlist.entries()
    open_url(page, get_url("shortlist", "text=of"))
    click_button(page, "Remove the phrase")
    if is_slow:
        double_click_slowly(page, "Remove it, with")
    else:
        page.get_by_role("button", name="Remove it, with").dblclick(delay=20)
    open_url(page, page.url)
    assert [entry.text for entry in decisions.shortlist.entries()] == ["the", "in"]
    click_button(page, "Undo")
    assert decisions.shortlist.entries() == original_entries


def test_dismissing_a_rejected_gold_file_preserves_the_valid_one(page, get_url, decisions):
    text = decisions.project.corpus.text
    open_url(page, get_url("methods", "against=gold"))
    upload_file(page, "good.txt", text.encode())
    expect(page.locator(".st-key-scores")).to_be_visible()
    wait_until_idle(page)
    click_button(page, "Gold file")
    upload_file(page, "refused.txt", text.replace(" the ", " thy ", 1).encode())
    expect(page.get_by_role("alert")).to_contain_text("differs from the corpus")
    wait_until_idle(page)
    click_button(page, "Gold file")
    double_click_slowly(page, "Put this file away")
    expect(page.locator(".st-key-scores")).to_be_visible()
    assert decisions.gold.file.name == "good.txt"
    click_button(page, "Gold file")
    click_button(page, "Put this file away")
    assert decisions.gold is None
    open_url(page, page.url)
    click_button(page, "Undo")
    assert decisions.gold.file.name == "good.txt"


def test_a_reload_keeps_uploads_with_their_corrections_and_pasted_text(page, get_url):
    open_url(page, get_url("", "source=files"))
    upload_file(page, "lines.txt", b"One. Two. Three.\nFour. Five.\n")
    expect(page.locator(".st-key-size")).to_contain_text("5sentences")
    click_text(
        page, "Not read properly? Set the encoding, splitting, language, text column or tiers"
    )
    select_option(page, "Sentences", "One a line")
    expect(page.locator(".st-key-size")).to_contain_text("2sentences")
    open_url(page, page.url)
    expect(page.locator(".st-key-size")).to_contain_text("2sentences")
    double_click_slowly(page, "Start afresh")
    expect(page.get_by_role("button", name="Bring back the last files")).to_be_visible()
    open_url(page, get_url("", "source=paste"))
    fill_textbox(page, "Paste", "Some pasted text.\nAnd more.")
    open_url(page, page.url)
    expect(page.locator(".st-key-preview")).to_contain_text("And more.")


def test_a_corrected_corpus_gets_the_decisions_on_request(page, get_url, decisions):
    decisions.strike_word("of")
    decisions.shortlist.add("in the", "My note.")
    open_url(page, get_url("", "source=paste"))
    fill_textbox(page, "Paste", decisions.project.corpus.text.replace("morning", "mourning", 1))
    click_text(page, "Mine this corpus")
    open_page(page, "Shortlist")
    expect(page.locator(".st-key-offers")).to_contain_text("1 shortlisted phrase, 1 struck word")
    click_button(page, "Carry them over")
    expect(page.locator(".st-key-shortlist")).to_contain_text("My note.")
    expect(page.get_by_test_id("stSidebar")).to_contain_text("1 struck word")
    expect(page.get_by_role("button", name="Carry them over")).to_have_count(0)


def test_six_visitors_with_their_own_thresholds_all_get_island_schemes(browser, tmp_path):
    corpus = ps.load_sample("sotu-after-1980")
    analysis = ps.mine(corpus.keep_documents(corpus.documents.year >= "2012"))
    analysis.save(tmp_path / "class")
    counts = range(20, 140, 20)
    with run_app(tmp_path, "--share", "class") as shared_app, ExitStack() as stack:
        pages = [stack.enter_context(browser.new_page(viewport=VIEWPORT)) for _ in counts]
        for page, count in zip(pages, counts, strict=True):
            open_url(page, f"{shared_app.url}/function_words")
            set_min_count(page, count)
            open_page(page, "Islands")
        for page in pages:
            page.get_by_text("Island schemes", exact=True).click()
        for page, count in zip(pages, counts, strict=True):
            wait_until_idle(page)
            expected = len(analysis.select(min_count=count).island_schemes)
            expect(page.get_by_text(f"{expected:,} island schemes")).to_be_visible()
