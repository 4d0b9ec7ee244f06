"""Corpus text is escaped in HTML and SVG output."""

import inspect
import json
from xml.etree import ElementTree

import lxml.html
import pandas as pd
import pytest
from markupsafe import Markup

import phrasescope as ps
from phrasescope.display import html
from phrasescope.display.drawing import legends, svg
from phrasescope.display.drawing.typesetting import TextLine
from phrasescope.display.markup import join_markup

UNSAFE_TEXT = """x"'><script>alert(1)</script>&amp;{{7*7}}<img/onerror='y'>"""

RENDERERS = {
    "render_table": lambda text: html.render_table(
        pd.DataFrame({"text": [text], text: [1], "note": [text]}),
        {"note": text},
        bar_column=text,
        clickable=True,
        sortable=[text],
        checked=[text],
    ),
    "render_agreement_matrix": lambda text: html.render_agreement_matrix(
        pd.DataFrame({"method": ["dice"], "against": ["gravity"], "note": [text]})
    ),
    "render_concordance": lambda text: html.render_concordance(
        pd.DataFrame([[text, text, text, text, 1, text]]), {text: text}
    ),
    "render_chips": lambda text: html.render_chips([text], clickable=True, counts=[2]),
    "render_marked_text": lambda text: html.render_marked_text(text, [(0, len(text), text)]),
    "render_title": html.render_title,
    "render_labeled_rows": lambda text: html.render_labeled_rows([(text, text)]),
    "render_with_caption": lambda text: html.render_with_caption(text, text),
    "render_scroll_container": lambda text: html.render_scroll_container(text, 100),
    "render_block": lambda text: html.render_block(text, text),
    "render_stack": html.render_stack,
    "render_figure_row": html.render_figure_row,
    "render_examples": lambda text: html.render_examples([{"sentence": text, "document": text}]),
    "render_removable_chips": lambda text: html.render_removable_chips([text]),
    "render_name_and_description": lambda text: html.render_name_and_description(text, text),
    "render_small_text": html.render_small_text,
    "render_segmented_sentences": lambda text: html.render_segmented_sentences([[(text, text)]]),
    "render_passage": lambda text: html.render_passage([text], text, [text]),
    "render_frequency": lambda text: html.render_frequency(
        ps.find(ps.Corpus.from_sentences(["a"], language="en"), "a"), text, [text], text
    ),
    "render_statistics": lambda text: html.render_statistics({text: text}),
    "render_counts": lambda text: html.render_counts({text: 2}),
    "render_legend": lambda text: html.render_legend({text: text}),
    "render_notice": lambda text: html.render_notice(text, text),
    "render_formulas": lambda text: html.render_formulas([(text, text, 1.0)]),
}


def parse_html(markup):
    return lxml.html.fragment_fromstring(str(markup), create_parent="div")


def get_element_structure(root):
    return [(element.tag, sorted(element.attrib)) for element in root.iter()]


def test_renderers_cover_every_public_html_function():
    functions = inspect.getmembers(html, inspect.isfunction)
    defined_names = {name for name, function in functions if function.__module__ == html.__name__}
    assert {name for name in defined_names if not name.startswith("_")} == set(RENDERERS)


@pytest.mark.parametrize("render", RENDERERS.values(), ids=RENDERERS)
def test_unsafe_text_is_escaped_in_html(render):
    markup = render(UNSAFE_TEXT)
    assert isinstance(markup, Markup)
    unsafe_root, safe_root = (
        parse_html(html.render_stack(markup)),
        parse_html(html.render_stack(render("zzz"))),
    )
    assert get_element_structure(unsafe_root) == get_element_structure(safe_root)
    assert (
        unsafe_root.text_content().count(UNSAFE_TEXT) == safe_root.text_content().count("zzz") > 0
    )


@pytest.mark.parametrize("render", RENDERERS.values(), ids=RENDERERS)
def test_characters_that_xml_forbids_are_replaced(render):
    markup = render("a\x00\x1b\uffffb")
    assert "a\ufffd\ufffd\ufffdb" in markup
    assert not {"\x00", "\x1b", "\uffff"} & set(markup)


def test_unsafe_text_is_escaped_in_svg():
    text = UNSAFE_TEXT + "\x01"
    body = join_markup(
        svg.render_group(
            TextLine(text, 12, rtl=False).draw(10), tooltip=text, pick_payload={"text": text}
        ),
        svg.render_caption(text, 0, 0),
    )
    drawing = svg.Drawing(body, 900, 20, text, {text: svg.render_swatch("red", 1)})
    root = ElementTree.fromstring(
        html.render_figure_row(drawing.figure(text), legends.render_legend(drawing))
    )
    assert list(root.itertext()) == [UNSAFE_TEXT + "\ufffd"] * 5
    assert root.find(".//*[@aria-label]").get("aria-label") == UNSAFE_TEXT + "\ufffd"
    assert json.loads(root.find(".//*[@data-pick]").get("data-pick")) == {"text": text}


def test_a_scheme_shows_its_slots_and_edge_spaces_and_no_others():
    root = parse_html(html.render_title(r"  a | \| <b> UNK ", is_scheme=True))
    assert root.text_content() == "␣␣a | | <b> UNK␣"
    assert root.xpath("//u/text()") == ["|"]
    assert parse_html(html.render_title("")).text_content() == "∅"


def test_row_checkboxes_are_keyed_by_text():
    frame = pd.DataFrame({"text": [" a ", UNSAFE_TEXT]})
    checkboxes = parse_html(html.render_table(frame, checked={UNSAFE_TEXT})).xpath("//td//input")
    assert [
        (json.loads(checkbox.get("data-tick")), checkbox.checked) for checkbox in checkboxes
    ] == [
        (" a ", False),
        (UNSAFE_TEXT, True),
    ]
    assert checkboxes[1].get("aria-label") == f"Tick {UNSAFE_TEXT}"
    assert len(parse_html(html.render_table(frame, checked=())).xpath("//input")) == 3
    assert not parse_html(html.render_table(frame)).xpath("//input")


def test_a_missing_count_is_a_dash_with_no_bar():
    frame = pd.DataFrame({"text": ["a", "b", "c"], "count": pd.array([1200, 3, None], "Int64")})
    root = parse_html(html.render_table(frame, bar_column="count"))
    assert root.xpath("//td[@class='number']/text()") == ["1,200", "3", "–"]
    assert root.xpath("//td/@style") == ["--share:100%", "--share:0%", "--share:0%"]
