"""Reported numbers match the rendered figures, and filters change no count."""

import random
import re
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

import phrasescope as ps
from phrasescope.corpus.metadata import sort_distinct_values
from phrasescope.display import corpus_charts, curve_figure, html, palette
from phrasescope.display.text import detect_direction
from phrasescope.export import pictures
from phrasescope.export.report import report
from phrasescope.measures.agreement import compute_agreement_scores
from tests.support import corpora


def parse_drawn_boundaries(agreement, sentence):
    """Parse the SVG of `sentence` into a boolean frame with one row per gap.

    Each method's column marks the gaps with one of its box edges. `agreed` and `disputed` mark the
    gaps with a band.
    """
    root = ElementTree.fromstring(curve_figure.draw_methods(agreement, sentence, 1e6).svg)
    boxes = [element.attrib for element in root.iter() if element.tag.endswith("rect")]

    def get_x_edges(box):
        return float(box["x"]), float(box["x"]) + float(box["width"])

    def find_x_centers(**attributes):
        return [sum(get_x_edges(box)) / 2 for box in boxes if attributes.items() <= box.items()]

    gap_centers = np.array(find_x_centers(width="20", fill="currentColor", rx="4"))

    def compute_proximity_mask(x_positions, tolerance):
        return np.array(
            [any(abs(x - gap) <= tolerance for x in x_positions) for gap in gap_centers], bool
        )

    method_masks = {
        name: compute_proximity_mask(
            [x for box in boxes if box.get("stroke") == segmenter.colour for x in get_x_edges(box)],
            8.2,
        )
        for name, segmenter in agreement.segmenters.items()
    }
    band_masks = {
        "agreed": compute_proximity_mask(find_x_centers(fill=palette.FUNCTION_WORD), 1),
        "disputed": compute_proximity_mask(find_x_centers(stroke=palette.ISLAND), 1),
    }
    return pd.DataFrame(method_masks | band_masks)


@pytest.mark.usefixtures("shared_directory")
@pytest.mark.parametrize("name", ["english", "hongloumeng-gutenberg", "ar_zaydan"])
def test_counted_boundaries_match_drawn_boundaries(name):
    short_sentences = [text for text in corpora.read_sentences(name)[:4000] if 10 < len(text) < 90]
    sentences = random.Random(0).sample(short_sentences, 150)
    agreement = ps.Agreement(ps.mine(ps.Corpus.from_sentences(sentences), "words"))
    boundary_frames = [parse_drawn_boundaries(agreement, sentence) for sentence in sentences]
    boundaries = pd.concat(boundary_frames)

    votes = boundaries[list(agreement.segmenters)].sum(axis=1)
    assert list(boundaries.agreed) == list(votes == 3)
    assert list(boundaries.disputed) == list(votes.isin([1, 2]))
    for row in agreement.matrix().itertuples():
        assert row.kappa == pytest.approx(
            compute_agreement_scores(boundaries[row.method], boundaries[row.against])["kappa"]
        )
    for row in agreement.differing(150).itertuples():
        assert row.disputed == boundary_frames[row.sentence - 1].disputed.sum()


def test_an_unsegmented_sentence_is_drawn_without_boundaries(sotu_analysis):
    agreement = ps.Agreement(sotu_analysis)
    assert "Left whole" in curve_figure.draw_methods(agreement, "吃了吗").svg
    assert not agreement.gaps("吃了吗").phrases_boundary.any()


@pytest.mark.parametrize(
    ("kernel", "search", "ranges"),
    [
        ("world peace", ps.Search("peace"), {"count": (10, None)}),
        ("health care", ps.Search("health care", "equals"), {}),
        ("health care", ps.Search("care", "ends"), {"words": (2, 2), "frequency": (50, None)}),
    ],
)
def test_filters_select_rows_without_changing_counts(sotu_analysis, kernel, search, ranges):
    kernels = sotu_analysis.inventory("phrase_kernels")
    full_frame = kernels.with_frequency(kernels.frame())
    filtered_frame = kernels.with_frequency(kernels.query(search, limit=10**6, **ranges).frame)
    assert kernel in set(filtered_frame.text)
    assert filtered_frame.equals(full_frame.loc[filtered_frame.index])
    for column, (low, high) in ranges.items():
        assert filtered_frame[column].between(low, high or np.inf).all()


def test_word_counts_exclude_punctuation(sotu_analysis):
    def get_multiword_texts(inventory, word_counts):
        return set(inventory.frame().text[word_counts > 1].str.lower())

    units, shared = (
        ps.lexical_units(sotu_analysis.corpus).inventory(),
        ps.Agreement(sotu_analysis).inventory(),
    )
    kernels = sotu_analysis.inventory("subphrase_kernels")
    assert shared.frame().text.str.fullmatch(r", and|U\.S\.?").sum() > 1
    for texts in (
        get_multiword_texts(units, units.word_counts()),
        get_multiword_texts(shared, shared.columns.words),
        get_multiword_texts(kernels, kernels.columns.words),
    ):
        assert "united states" in texts
        assert not [text for text in texts if re.fullmatch(r"\W*\w+([.,]\w+)*\W*", text)]


def test_unk_does_not_change_the_text_direction():
    assert detect_direction("UNK في UNK") == "rtl"
    assert 'dir="rtl"' in html.render_marked_text("UNK في UNK", [])
    assert html.render_title("UNK في").count("<bdi>UNK</bdi>") == 1


@pytest.mark.parametrize(
    ("values", "ordered"),
    [
        (["2001", "", "999", "n/a", "1990"], ["999", "1990", "2001", "", "n/a"]),
        (["2001-03-04", "", "1999-12-31"], ["1999-12-31", "2001-03-04", ""]),
        (["Truman", "Eisenhower", "Kennedy"], ["Truman", "Eisenhower", "Kennedy"]),
    ],
)
def test_natural_order_sorts_dates_despite_empty_values(values, ordered):
    assert sort_distinct_values(values) == ordered


def test_a_dispersion_chart_keeps_a_numeric_axis_and_reports_omitted_hits():
    years = [*map(str, random.Random(0).sample(range(1950, 2000), 20)), ""]
    documents = [ps.Document(str(n), ["x y"], {"year": year}) for n, year in enumerate(years)]
    spans = ps.Search("x").in_text(ps.Corpus.from_documents(documents))
    x_encoding = corpus_charts.plot_dispersion(ps.dispersion(spans).by("year"), "year").to_dict()[
        "encoding"
    ]["x"]
    assert x_encoding["type"] == "quantitative"
    assert "1 line" in x_encoding["title"]


@pytest.mark.parametrize("typed", ["him", "the", "freedom", ",", "-", "Mr"])
def test_function_word_tests_report_values_and_thresholds_for_any_word(sotu_analysis, typed):
    words = sotu_analysis.findings.function_words
    text = words.resolve_typed_word(typed)
    assert text.strip() == typed
    row, tests = sotu_analysis.candidates.set_index("text").loc[text], words.evaluate_criteria(text)
    assert list(tests.threshold) == [0.4, 4, -(-len(sotu_analysis.corpus.sentences) // 200)]
    assert tests.value[0] == pytest.approx(row.p_prefix + row.p_suffix)
    assert tests.value[2] == min(row.pref, row.suff)
    assert tests.passes.all() == (text in set(sotu_analysis.function_words.text))


def test_function_word_input_resolves_to_a_function_word(sotu_analysis):
    words, function_word_texts = (
        sotu_analysis.findings.function_words,
        set(sotu_analysis.function_words.text),
    )
    for text in function_word_texts:
        assert words.resolve_typed_word(text) == text or text == text.strip()
        assert words.resolve_typed_word(text.strip() or text) in function_word_texts
    assert words.resolve_typed_word("the ") == " the "


def test_a_report_describes_the_compared_groups(sotu_analysis):
    presidents = list(dict.fromkeys(sotu_analysis.corpus.documents.president))
    a, b = (ps.Side.group(sotu_analysis, "president", p) for p in (presidents[:5], presidents[5:]))
    page = report(
        sotu_analysis, comparison=ps.Comparison(a, b, "lexicon"), search=ps.Search("free")
    )
    section = page[page.index("<h2>Comparison") : page.index("<h2>Methods")]
    for expected in (*presidents, f"{a.words:,} words", "Lexicon", "“free” (contains"):
        assert expected in section


def test_an_exported_chart_includes_its_description_and_corpus_name(sotu_analysis):
    for build_chart in pictures.CHART_BUILDERS.values():
        chart = build_chart(sotu_analysis)
        svg_text = pictures.render_image_bytes(pictures.add_title(chart, "My corpus")).decode()
        assert f">{chart.description}<" in svg_text
        assert ">My corpus<" in svg_text
