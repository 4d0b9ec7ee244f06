"""End-to-end user workflows in Chromium."""

import re
from urllib.parse import parse_qs, quote, urlparse

import openpyxl
import psutil
from playwright.sync_api import expect

import phrasescope as ps
from tests.support.browser import open_page, open_url, run_app, wait_until_idle
from tests.support.browser_actions import (
    click_text,
    download_file,
    fill_textbox,
    get_matches,
    select_option,
)


def test_the_app_listens_on_loopback_only(running_app):
    listeners = [
        connection
        for connection in psutil.Process(running_app[0].process.pid).net_connections()
        if connection.status == "LISTEN"
    ]
    assert {listener.laddr.ip for listener in listeners} == {"127.0.0.1"}


def test_mining_plots_progress_survives_a_reload_and_can_be_cancelled(home_page):
    select_option(home_page, "Sample", "State of the Union, all years")
    wait_until_idle(home_page)
    home_page.get_by_role("button", name="Mine this corpus").click()
    points = home_page.locator(
        '.st-key-picture_live [aria-label*="ρ: all changes"][aria-roledescription=point]'
    )
    expect(points).not_to_have_count(0)
    home_page.get_by_role("button", name="Cancel").click()
    expect(home_page.get_by_text("Mining was cancelled.")).to_be_visible()

    home_page.get_by_role("button", name="Mine it").click()
    expect(points).not_to_have_count(0)
    expect(points.nth(points.count())).to_be_attached()
    open_url(home_page, home_page.url)
    expect(home_page.get_by_role("button", name="Play")).to_be_visible()
    expect(home_page.get_by_test_id("stSidebar")).to_contain_text("State of the Union, all")


def test_play_replays_the_run(home_page):
    open_page(home_page, "Convergence")
    home_page.get_by_role("button", name="Play").click()
    for iterations in ("[0-2]", "[3-6]"):
        home_page.wait_for_function(
            f"/As iteration {iterations} cut it/.test(document.body.innerText)"
        )
    home_page.get_by_role("button", name="Pause").click()
    wait_until_idle(home_page)
    expect(home_page.get_by_role("button", name="Play")).to_be_visible()


def test_selecting_a_function_word_opens_its_concordance(home_page, sotu_analysis):
    open_page(home_page, "Function words")
    click_text(home_page, "␣and␣", ".st-key-list_function_words")
    assert get_matches(home_page) == {"and"}
    expect(
        home_page.get_by_text(f"of {len(ps.find(sotu_analysis.corpus, 'and')):,} lines")
    ).to_be_visible()
    home_page.get_by_text("exact occurrences").click()
    expect(
        home_page.get_by_text(f"of {len(sotu_analysis.concordance(' and ')):,} lines")
    ).to_be_visible()

    home_page.locator(
        '.st-key-picture_ranking [aria-label*="␣our␣"][aria-roledescription=bar]'
    ).click()
    expect(home_page.locator(".st-key-arithmetic")).to_contain_text("choosiness")
    click_text(home_page, "Concordance")
    assert get_matches(home_page) <= {"our", "Our"}

    click_text(home_page, "By overlaps, as in the paper")
    open_page(home_page, "Phrases")
    open_page(home_page, "Function words")
    click_text(home_page, "␣of␣", ".st-key-list_function_words")
    open_url(home_page, home_page.url)
    expect(home_page.get_by_role("radio", name="By overlaps")).to_be_checked()
    assert get_matches(home_page) == {"of"}


def test_clicking_a_phrase_tree_node_opens_its_concordance(home_page):
    open_page(home_page, "Phrases")
    click_text(home_page, "men and women", ".st-key-list_kernels")
    click_text(home_page, "Tree")
    leaf = home_page.locator(".st-key-trees [data-pick]", has_text="␣women␣ does not split").first
    leaf.click()
    wait_until_idle(home_page)
    assert get_matches(home_page) == {"women", "Women", "WOMEN"}
    expect(home_page.locator(".st-key-holding")).to_contain_text("men and women")
    home_page.get_by_role("button", name="Kernel tree").click()
    assert "[{women}]" in download_file(home_page, "LaTeX").read_text()


def test_moving_the_level_changes_the_units(home_page):
    open_page(home_page, "Boundary curves")
    units = home_page.locator('.st-key-curves rect[stroke="#D98200"]')
    initial_count = units.count()
    home_page.get_by_role("slider", name="Dice level").focus()
    for _ in range(8):
        home_page.keyboard.press("ArrowRight")
    wait_until_idle(home_page)
    assert parse_qs(urlparse(home_page.url).query)["dice"] == ["-4.0"]
    assert units.count() > initial_count

    fill_textbox(home_page, "Type a sentence", "the United zebras")
    home_page.locator(".st-key-curves [data-pick]").nth(1).click()
    expect(home_page.locator(".st-key-arithmetic")).to_contain_text("never has these two")


def test_controls_show_the_current_values_after_navigation(home_page):
    open_page(home_page, "Boundary curves")
    sentence = home_page.get_by_role("textbox", name="Type a sentence").input_value()
    open_page(home_page, "Methods side by side")
    expect(home_page.get_by_role("textbox", name="Type a sentence")).to_have_value(sentence)
    home_page.get_by_role("button", name="Levels and law").click()
    expect(home_page.get_by_role("slider", name="Dice level")).to_have_value("-8")
    expect(home_page.get_by_role("checkbox", name="Fold case")).to_be_checked()


def test_a_subcorpus_and_its_files_persist_when_other_options_change(home_page):
    regions = ["north", "north", "south"] * 10
    rows = "".join(
        f"{region},This is answer {n} of the survey.\n" for n, region in enumerate(regions)
    )
    click_text(home_page, "Your files")
    table = {"name": "a.csv", "mimeType": "text/csv", "buffer": f"region,text\n{rows}".encode()}
    home_page.locator("input[type=file]").set_input_files(table)
    click_text(home_page, "Use only some of the documents")
    select_option(home_page, "Keep", "south")
    home_page.keyboard.press("Escape")
    click_text(
        home_page, "Not read properly? Set the encoding, splitting, language, text column or tiers"
    )
    select_option(home_page, "Language", "German")
    wait_until_idle(home_page)
    click_text(home_page, "Pasted text")
    click_text(home_page, "Your files")
    expect(home_page.locator(".st-key-size")).to_contain_text("10documents")
    click_text(home_page, "Start afresh")  # the app is shared with other tests, and keeps uploads


def test_shortlist_notes_and_examples_persist_and_export_to_excel(page, tmp_path):
    with run_app(tmp_path) as app:
        open_url(page, f"{app.url}/search")
        fill_textbox(page, "Search", "in the * of")
        click_text(page, "Time and groups")
        expect(page.get_by_text("range, of 77 documents")).to_be_visible()
        click_text(page, "Concordance")
        click_text(page, "in the face of", ".st-key-list_forms")
        page.locator(".st-key-lines summary").first.click()
        click_text(page, "Keep as example")
        click_text(page, "On the shortlist")
        fill_textbox(page, "Your note", "=despite")

    with run_app(tmp_path) as restarted_app:
        open_url(page, f"{restarted_app.url}/shortlist")
        page.get_by_role("button", name="Save the shortlist").click()
        header, row = openpyxl.load_workbook(download_file(page, "Excel")).active.values
    entry = dict(zip(header, row, strict=True))
    assert (entry["text"], entry["note"]) == ("in the * of", "=despite")
    assert "in the face of" in entry["example_1"].lower()


def test_comparing_two_corpora_shows_counts_lines_and_a_report(home_page):
    select_option(home_page, "Sample", "State of the Union before 1900")
    wait_until_idle(home_page)
    click_text(home_page, "Mine this corpus")
    open_page(home_page, "Groups and trends")
    click_text(home_page, "Two corpora")
    select_option(home_page, "Compare this corpus", "State of the Union after 1980")
    wait_until_idle(home_page)
    fill_textbox(home_page, "Search", "health care")
    cells = (
        home_page.locator(".st-key-list_comparison tbody tr").first.locator("td").all_inner_texts()
    )
    assert cells[5] == "0"
    expect(home_page.get_by_text(f"of {cells[6]} lines")).to_be_visible()
    assert {match.lower() for match in get_matches(home_page, "lines_b")} == {"health care"}
    report = download_file(home_page, "Report with this comparison").read_text("utf-8")
    assert "“State of the Union after 1980”" in report


def test_the_lesson_advances_through_every_step(home_page):
    open_page(home_page, "How it works")
    main = home_page.get_by_test_id("stMain")
    for expected_text in (
        "These sentences have 20.",
        "24 / 59",
        "A rival",
        "Iteration",
        "Kernel tree",
    ):
        expect(main).to_contain_text(expected_text)
        click_text(home_page, "Next step")
    expect(main).to_contain_text("log₂")
    fill_textbox(home_page, "The corpus", "a b\na b\na b\na c\nd b\ne b")
    select_option(home_page, "Sentence", "a b")
    expect(home_page.locator(".st-key-arithmetic")).to_contain_text(re.compile("−0.585.*1.43"))
    click_text(home_page, "Now on a real corpus")
    expect(home_page.get_by_role("button", name="Play")).to_be_visible()


def test_markup_in_a_corpus_and_its_name_shows_literally(home_page):
    markup = "**b** <i>x</i> $x$ :smile: -- [a](b)"
    name = "**n** <u>_m_ $y$ :smile: --.txt"
    lines = ps.load_sample("teaching-english").sentences
    text = "\n".join(
        f"{markup} {line}" if n % 2 else f"{line[:-1]} {markup} too."
        for n, line in enumerate(lines)
    )
    click_text(home_page, "Your files")
    files = [
        {"name": name, "mimeType": "text/plain", "buffer": text.encode("utf-16")},
        {"name": "*bad*.txt", "mimeType": "text/plain", "buffer": bytes(range(256)) * 9},
    ]
    home_page.locator("input[type=file]").set_input_files(files)
    expect(home_page.get_by_role("alert")).to_contain_text("“*bad*.txt”")
    expect(home_page.locator(".st-key-import_report")).to_contain_text(name)
    expect(home_page.locator(".st-key-preview")).to_contain_text(markup)
    click_text(home_page, "Mine this corpus")

    base, key = home_page.url.split("/convergence")
    views_with_text = ["convergence", "phrases", "trees", "islands", "curves", "methods", "search"]
    other_views = ["function_words", "schemes", "units", "corpora", "shortlist", "export", ""]
    for view in views_with_text + other_views:
        open_url(
            home_page, f"{base}/{view}{key}&sentence=2&view=sentence&q=smile&typed={quote(markup)}"
        )
        expect(home_page.get_by_test_id("stSidebar")).to_contain_text(name)
        main = home_page.get_by_test_id("stMain")
        assert not main.locator('.katex, a[href="b"], strong:text-is("b"), i:text-is("x")').count()
        assert "😄" not in main.inner_text()
        if view in views_with_text:
            assert "**b**<i>x</i>$x$:smile:--[a](b)" in re.sub(r"\s", "", main.text_content())


def test_a_saved_analysis_can_be_downloaded_deleted_and_uploaded(page, tmp_path):
    with run_app(tmp_path) as app:
        open_url(page, f"{app.url}/?source=paste")
        fill_textbox(page, "Paste", "\n".join(ps.load_sample("teaching-german").sentences))
        click_text(page, "Mine this corpus")
        open_page(page, "Corpus")
        click_text(page, "Kept analyses")
        page.get_by_role("button", name="Download").first.click()
        file = download_file(page, "Save the file")
        page.keyboard.press("Escape")
        page.get_by_role("button", name="Delete").first.click()
        click_text(page, "Delete for good", "body")
        expect(page.get_by_text("Pasted text", exact=True)).to_have_count(
            1
        )  # the button of that name
        assert len(list(tmp_path.glob("analyses/*"))) == 1
        page.locator("input[type=file]").set_input_files(file)
        expect(page.get_by_test_id("stSidebar")).to_contain_text("Pasted text")


def test_a_shared_app_is_read_only_for_visitors(
    browser, page, sotu_analysis, tmp_path, monkeypatch
):
    monkeypatch.setenv("PHRASESCOPE_DATA", str(tmp_path))
    sotu_analysis.save(tmp_path / "class")
    ps.Shortlist.of(sotu_analysis.corpus).add(" the ", "the host's own note")
    original_mtimes = {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*")}
    with (
        run_app(tmp_path, "--share", "class") as shared_app,
        browser.new_page() as other_visitor_page,
    ):
        open_url(page, f"{shared_app.url}/?source=kept")
        expect(page.get_by_text("Open another corpus")).to_have_count(0)
        expect(page.locator("input[type=file]")).to_have_count(0)
        open_page(page, "Phrases")
        click_text(page, "Shortlist")
        open_page(page, "Shortlist")
        expect(page.locator(".st-key-shortlist tbody tr")).to_have_count(1)
        expect(page.locator(".st-key-shortlist")).to_contain_text("United States")
        open_page(page, "Export")
        assert "own note" not in download_file(page, "Report").read_text("utf-8")
        open_url(other_visitor_page, f"{shared_app.url}/shortlist")
        expect(other_visitor_page.get_by_text("Nothing is here yet")).to_be_visible()
    assert {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*")} == original_mtimes
