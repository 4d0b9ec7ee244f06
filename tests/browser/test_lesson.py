"""In Chromium: the lesson and the Trees page."""

import re
from urllib.parse import urlencode

import nltk
import pytest
from playwright.sync_api import expect

from tests.support.browser import open_url, wait_until_idle
from tests.support.browser_actions import click_text, download_file, fill_textbox, open_view
from tests.support.small_corpora import CHINESE_SENTENCES, GERMAN_SENTENCES

MEASURE_OVERFLOW_SCRIPT = """() => {
  const main = document.querySelector("[data-testid=stMain]");
  return [main.scrollHeight - main.clientHeight, main.scrollWidth - main.clientWidth];
}"""


def open_lesson(app, page, sentences=None, **settings):
    if sentences:
        settings["sentences"] = "\n".join(sentences)
    open_url(page, f"{app[0].url}/how_it_works?{urlencode(settings)}")


@pytest.mark.parametrize(
    "sentences", [None, GERMAN_SENTENCES, CHINESE_SENTENCES], ids=["example", "German", "Chinese"]
)
def test_no_step_overflows_the_viewport(running_app, page, sentences):
    open_lesson(running_app, page, sentences)
    for step in range(1, 7):
        click_text(page, page.get_by_text(f"Step {step}:").inner_text())
        expect(page.locator(".notice.problem")).to_have_count(0)
        assert page.evaluate(MEASURE_OVERFLOW_SCRIPT) == [0, 0], f"step {step}"


def test_the_empty_string_has_one_score_in_steps_2_and_3(running_app, page):
    open_lesson(running_app, page, step=2)
    fill_textbox(page, "The corpus", "\n".join(GERMAN_SENTENCES))
    expect(page.get_by_role("radio", name="words")).to_be_checked()
    click_text(page, "characters")
    for empty_input in ("∅", ""):
        fill_textbox(page, "Click a candidate", "e")
        expect(page.locator(".working, .notice")).not_to_contain_text("0.129")
        fill_textbox(page, "Click a candidate", empty_input)
        expect(page.locator(".working")).to_contain_text(re.compile(r"p_function.*= 0\.129$"))
    click_text(page, "Next step")
    expect(page.locator("figcaption").first).to_contain_text(re.compile(r"0\.129 \(.∅.\)"))


def test_a_chinese_lesson_selects_the_empty_string_and_shows_its_formula(running_app, page):
    open_lesson(running_app, page, CHINESE_SENTENCES, step=2)
    expect(page.locator(".chip.selected")).to_have_text("∅")
    expect(page.locator(".working")).to_contain_text("p_function")


def test_switching_tied_trees_preserves_the_level_in_view_and_downloads(home_page):
    page = home_page
    sentence = "I believe that, in cooperation with the other free nations of the world, we shall."
    open_view(page, f"trees?{urlencode({'view': 'sentence', 'typed': sentence})}")
    slider = page.get_by_role("slider", name="Levels unfolded")
    slider.focus()
    for key in ("Home", "ArrowRight"):
        page.keyboard.press(key)
        wait_until_idle(page)
    page.get_by_role("spinbutton", name="best trees").fill("2")
    page.keyboard.press("Enter")
    wait_until_idle(page)

    boxes = page.locator(".st-key-trees figure").first.locator("[data-pick]")
    nodes = set(boxes.evaluate_all("boxes => boxes.map(box => box.dataset.pick)"))
    page.get_by_role("button", name="Decomposition tree").click()
    file = download_file(page, "Labelled brackets")
    assert "decomposition-tree-level-1-tie-2-I-believe-that" in file.name
    tree = nltk.Tree.fromstring(file.read_text("utf-8"))
    assert (tree.height(), len(tree)) == (3, len(nodes) - 1)
    assert re.search(r"level 1 of \d, tie 2 of", download_file(page, "LaTeX").read_text("utf-8"))
