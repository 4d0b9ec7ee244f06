"""In Chromium: user changes on the Corpus and Shortlist pages persist."""

import pytest
from playwright.sync_api import expect

import phrasescope as ps
from phrasescope.storage import library
from tests.support.browser import open_page, open_url, run_app, wait_until_idle
from tests.support.browser_actions import click_text, fill_textbox, select_option
from tests.support.paths import DATA_DIRECTORY

FORMAT_1_PATH = DATA_DIRECTORY / "format-1.zip"
CORRECTIONS_LABEL = "Not read properly? Set the encoding, splitting, language, text column or tiers"


@pytest.fixture(scope="module")
def teaching_analysis():
    return ps.mine(ps.load_sample("teaching-english"))


@pytest.fixture(scope="module")
def module_app(browser, teaching_analysis, tmp_path_factory):
    data_directory = tmp_path_factory.mktemp("keeping")
    (data_directory / "analyses").mkdir()
    key = library.compute_key(
        teaching_analysis.corpus,
        teaching_analysis.alphabet,
        teaching_analysis.mining.max_iterations,
    )
    teaching_analysis.save(data_directory / "analyses" / f"{key}.phrasescope")
    with run_app(data_directory) as app:
        yield f"{app.url}/{{}}?analysis={key}", data_directory


@pytest.fixture
def get_url(module_app, monkeypatch):
    monkeypatch.setenv("PHRASESCOPE_DATA", str(module_app[1]))
    return module_app[0].format


@pytest.fixture
def import_page(page, get_url):
    open_url(page, get_url("") + "&source=files")
    expect(page.get_by_test_id("stSkeleton")).to_have_count(0)  # widgets are loaded lazily
    expect(page.get_by_test_id("stFileUploaderDropzone")).to_be_visible()
    if page.locator(".st-key-held_files").count():  # an earlier test's files
        click_button(page, "Start afresh")
    expect(page.locator(".st-key-held_files")).to_have_count(0)
    return page


@pytest.fixture
def shortlist(get_url, teaching_analysis):
    result = ps.Shortlist.of(teaching_analysis.corpus)
    result.path.unlink(missing_ok=True)
    result.add(" a ")
    for index in range(4):
        result.add_example(" the ", f"Example {index}.", "source")
    return result


def build_survey_csv(name):
    rows = "".join(
        f"{region},The long question {n} that was put to everyone.,Reply {n} in {name}.\n"
        for n, region in enumerate(["north", "north", "south"] * 4)
    )
    return f"region,text,reply\n{rows}".encode()


def upload_files(page, files):
    page.locator("input[type=file]").set_input_files(
        [{"name": name, "mimeType": "text/plain", "buffer": data} for name, data in files.items()]
    )
    expect(page.get_by_test_id("stMain")).to_contain_text(next(iter(files)))
    expect(page.get_by_role("button", name="Mine this corpus")).to_be_visible()
    wait_until_idle(page)


def click_button(page, label):
    page.get_by_role("button", name=label).click()
    wait_until_idle(page)


def set_name(page, name):
    click_button(page, "Name and settings")
    fill_textbox(page, "Name", name)
    page.keyboard.press("Escape")


def open_upload_form(page):
    open_page(page, "Corpus")
    click_text(page, "Your files")


def test_import_options_persist_across_file_changes_and_navigation(import_page):
    page = import_page
    upload_files(page, {"a.csv": build_survey_csv("a")})
    click_text(page, CORRECTIONS_LABEL)
    select_option(page, "Text column", "reply")
    wait_until_idle(page)
    click_text(page, "Use only some of the documents")
    select_option(page, "Keep", "south")
    page.keyboard.press("Escape")
    wait_until_idle(page)
    click_button(page, "Name and settings")
    fill_textbox(page, "Name", "Replies")
    click_text(page, "characters", "[data-testid=stPopoverBody]")
    page.get_by_role("spinbutton", name="Iterations").fill("3")
    page.keyboard.press("Enter")
    wait_until_idle(page)
    page.keyboard.press("Escape")

    upload_files(page, {"b.csv": build_survey_csv("b")})
    expect(page.locator(".st-key-preview")).to_contain_text("Reply 2 in b.")
    open_page(page, "Phrases")
    open_upload_form(page)
    upload_files(page, {"c.csv": build_survey_csv("c")})
    expect(page.locator(".st-key-size")).to_contain_text("12documents")
    click_button(page, "Remove b.csv")
    click_text(page, "Mine this corpus")

    (info,) = [
        candidate for candidate in library.list_saved_analyses() if candidate.name == "Replies"
    ]
    analysis = ps.load(library.get_analysis_path(info.key))
    assert (analysis.alphabet, analysis.mining.max_iterations) == ("characters", 3)
    assert list(analysis.corpus.sentences) == [
        f"Reply {n} in {name}." for name in "ac" for n in (2, 5, 8, 11)
    ]


def test_reimporting_a_mined_corpus_saves_its_new_name(import_page):
    page = import_page
    upload_files(page, {"named.txt": b"One sentence. And another one."})
    click_text(page, "Mine this corpus")
    open_upload_form(page)
    upload_files(page, {"named.txt": b"One sentence. And another one."})
    set_name(page, "Second name")
    click_text(page, "Mine this corpus")
    expect(page.get_by_test_id("stSidebar")).to_contain_text("Second name")
    open_upload_form(page)
    click_button(page, "Bring back the last files")
    click_text(page, "Mine this corpus")
    names = [info.name for info in library.list_saved_analyses()]
    assert (names.count("Second name"), names.count("named.txt")) == (1, 0)


def test_an_unmined_upload_persists_after_opening_other_corpora(import_page, get_url):
    page = import_page
    upload_files(page, {"waiting.txt": b"This one waits. It is not mined yet."})
    click_text(page, "Open without mining")
    open_page(page, "Corpus")
    with page.context.new_page() as other_tab:
        for index in range(3):
            open_url(other_tab, get_url("") + "&source=paste")
            fill_textbox(other_tab, "Paste", f"Another corpus.\nIts number is {index}.")
            click_text(other_tab, "Mine this corpus")
        open_url(other_tab, get_url("") + "&source=kept")
        expect(other_tab.get_by_test_id("stMain")).to_contain_text("waiting.txt")
    click_text(page, "Mine it")
    expect(page.locator(".st-key-summary")).to_be_visible()
    expect(page.get_by_test_id("stSidebar")).to_contain_text("waiting.txt")


def test_an_outdated_analysis_preserves_other_uploads_and_can_be_mined_again(import_page):
    page = import_page
    upload_files(
        page, {"a.csv": build_survey_csv("a"), "old.phrasescope": FORMAT_1_PATH.read_bytes()}
    )
    expect(page.locator(".st-key-size")).to_contain_text("12documents")
    click_button(page, "Open it")
    open_upload_form(page)
    expect(page.locator(".st-key-size")).to_contain_text("12documents")
    outdated_url = page.url
    click_button(page, "Mine it again")
    expect(page.locator(".st-key-summary")).to_be_visible()
    expect(page.get_by_role("button", name="Mine it again")).to_have_count(0)
    open_url(page, outdated_url)
    expect(page.get_by_role("button", name="Mine it again")).to_be_visible()


def test_an_analysis_uploaded_alone_opens(import_page):
    file = {"name": "a.phrasescope", "mimeType": "text/plain", "buffer": FORMAT_1_PATH.read_bytes()}
    import_page.locator("input[type=file]").set_input_files(file)
    expect(import_page.get_by_role("button", name="Play")).to_be_visible()


def test_a_second_tab_overwrites_no_note(page, get_url, shortlist):
    with page.context.new_page() as second_tab:
        for tab in (page, second_tab):
            open_url(tab, get_url("shortlist"))
        fill_textbox(page, "Your note", "first")
        fill_textbox(second_tab, "Your note", "second")
        assert shortlist.get(" the ").note == "first\n\nsecond"
        expect(second_tab.get_by_role("textbox", name="Your note")).to_have_value("first\n\nsecond")
        fill_textbox(second_tab, "Your note", "agreed")
    click_text(page, "␣a␣", ".st-key-shortlist")
    assert shortlist.get(" the ").note == "agreed"


def test_a_double_click_removes_one_example_and_removals_can_be_undone(page, get_url, shortlist):
    original_entries = shortlist.entries()
    open_url(page, get_url("shortlist"))
    page.get_by_role("button", name="Remove example").first.hover()
    for count in (1, 2):  # slowly, so that the next example has moved under the pointer
        page.mouse.down(click_count=count)
        page.mouse.up(click_count=count)
        wait_until_idle(page)
        page.get_by_role("button", name="Remove example").first.hover()
    assert len(shortlist.get(" the ").examples) == 3
    click_button(page, "Undo")
    assert shortlist.entries() == original_entries
    for _ in original_entries:
        click_button(page, "Remove the phrase")
        click_button(page, "Remove it, with")
    assert not shortlist.entries()
    for _ in original_entries:
        click_button(page, "Undo")
    assert shortlist.entries() == original_entries


def test_other_rows_stay_in_the_viewport_with_a_long_note(page, get_url, shortlist):
    shortlist.add(" a ", "A long note. " * 300)
    open_url(page, get_url("shortlist"))
    expect(page.locator(".st-key-shortlist tbody tr").last).to_be_in_viewport(ratio=0.9)


def test_a_visitors_shortlist_persists_across_reloads_and_is_not_in_the_url(
    browser, page, teaching_analysis, tmp_path
):
    teaching_analysis.save(tmp_path / "class")
    with (
        run_app(tmp_path, "--share", "class") as shared_app,
        browser.new_page() as other_visitor_page,
    ):
        open_url(page, f"{shared_app.url}/phrases")
        click_text(page, "Shortlist")
        open_page(page, "Shortlist")
        fill_textbox(page, "Your note", "only mine")
        open_url(page, page.url)
        expect(page.locator(".st-key-shortlist")).to_contain_text("only mine")
        open_url(other_visitor_page, page.url)
        expect(other_visitor_page.get_by_text("Nothing is here yet")).to_be_visible()
    assert [path.name for path in tmp_path.rglob("*")] == ["class"]


def test_a_corpus_and_an_analysis_open_by_their_paths(page, tmp_path):
    text_path, analysis_path = tmp_path / "my text.txt", tmp_path / "german.phrasescope"
    text_path.write_text(ps.load_sample("teaching-english").text, "utf-8")
    ps.mine(ps.load_sample("teaching-german")).save(analysis_path)
    with run_app(tmp_path / "data") as app:
        for path, button, name in (
            (text_path, "Mine this corpus", "my text"),
            (analysis_path, "Open this analysis", "German"),
        ):
            open_url(page, f"{app.url}/?source=path")
            fill_textbox(page, "The path", f'"{path}"')
            click_text(page, button)
            expect(page.get_by_test_id("stSidebarUserContent")).to_contain_text(name)
