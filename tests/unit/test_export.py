import csv
import io
import json
import re
from xml.etree import ElementTree

import openpyxl
import pandas as pd
import pytest

import phrasescope as ps
from phrasescope.display import (
    corpus_charts,
    curve_figure,
    mining_charts,
    sentence_figure,
    tree_figure,
)
from phrasescope.export import annotated, notations, pictures
from phrasescope.export.report import report
from phrasescope.export.tables import MAX_EXCEL_ROWS, table_bytes

EDGE_CASE_STRINGS = [
    "=1+1", "-ing", "NA", "+1", "@x", " =1", " of the ", "007", "1/2", "TRUE", "'tis", "a,\"b\"",
    "{=SUM(A1)}", "http://example.org", "<r>_x0041_</r>", "_x0041_", "寶玉", "في ",
]  # fmt: skip
TABLE = pd.DataFrame(
    {"text": EDGE_CASE_STRINGS, "count": range(-1, len(EDGE_CASE_STRINGS) - 1), "p": 1 / 3}
)
MARKUP = '<img src=x onerror=alert(1)> & "q" $x$ [a](b) \\ {c} 100% -- <script>'


@pytest.fixture(scope="module")
def markup_analysis():
    lines = ps.load_sample("teaching-english").sentences
    sentences = [
        f"{line} {MARKUP}" if index % 2 else f"{MARKUP} {line}" for index, line in enumerate(lines)
    ]
    return ps.mine(ps.Corpus.from_documents([ps.Document(MARKUP, sentences)], MARKUP))


def test_xlsx_keeps_text_as_text():
    sheet = openpyxl.load_workbook(io.BytesIO(table_bytes(TABLE))).active
    cells = [row[0] for row in sheet.iter_rows(min_row=2)]
    # A reader such as Excel undoes this escape, and openpyxl does not.
    assert [cell.value.replace("_x005F", "") for cell in cells] == EDGE_CASE_STRINGS
    assert {cell.data_type for cell in cells} == {"s"}
    assert (sheet["B2"].value, sheet["C2"].value) == (-1, pytest.approx(1 / 3))


def test_json_and_parquet_round_trip_exactly():
    assert json.loads(table_bytes(TABLE, "json")) == TABLE.to_dict("records")
    pd.testing.assert_frame_equal(pd.read_parquet(io.BytesIO(table_bytes(TABLE, "parquet"))), TABLE)


def test_csv_escapes_formulas_reversibly():
    data = table_bytes(TABLE, "csv")
    assert data.startswith(b"\xef\xbb\xbf")
    rows = list(csv.reader(io.StringIO(data.decode("utf-8-sig"))))[1:]
    assert [row[0] for row in rows[:3]] == ["'=1+1", "'-ing", "NA"]
    assert not any(row[0].lstrip().startswith(tuple("=+-@")) for row in rows)
    assert [row[0].removeprefix("'") for row in rows] == EDGE_CASE_STRINGS
    assert rows[0][1] == "-1"


def test_the_excel_row_limit_error_suggests_other_formats():
    with pytest.raises(ps.SettingError, match="Parquet"):
        table_bytes(pd.DataFrame({"n": range(MAX_EXCEL_ROWS + 1)}))


def test_the_annotated_corpus_agrees_with_single_sentences(markup_analysis):
    buffers = {format: io.BytesIO() for format in annotated.FORMATS}
    for format, file in buffers.items():
        annotated.write_annotated(markup_analysis, file, format)
    records = [json.loads(line) for line in buffers["jsonl"].getvalue().splitlines()]
    blocks = buffers["txt"].getvalue().decode().split("\n\n")[:-1]
    assert [record["text"] for record in records] == markup_analysis.corpus.sentences

    for record, block in zip(records, blocks, strict=True):
        text = record["text"]
        expected = {
            "phrases": [
                text[start:stop]
                for start, stop, candidate in markup_analysis.decompose(text).pieces
                if candidate
            ],
            **{
                measure: ps.lexical_units(markup_analysis.corpus, measure).segment(text)
                for measure in ("dice", "gravity")
            },
        }
        for line in block.splitlines()[1:]:
            layer, bracketed = line.split("\t")
            matches = re.findall(r"\\.|\[((?:\\.|[^\]\\])+)\]", bracketed)
            assert [re.sub(r"\\(.)", r"\1", segment) for segment in matches if segment] == expected[
                layer
            ]
            assert [text[start:stop] for start, stop in record[layer]] == expected[layer]


def test_trees_are_formatted_in_bracket_and_forest_notation(sotu_analysis):
    tree = sotu_analysis.tree(" the Union ")
    assert notations.format_brackets(tree) == "(P (F ␣the␣) (P ␣Union␣))\n"
    assert notations.format_brackets(tree, kernels=True) == "(P (F ∅) (K Union))\n"
    nodes = "  [{Union}\n    [{$\\emptyset$}]\n    [{Union}]]\n"
    assert nodes + r"\end{forest}" in notations.format_forest(tree, kernels=True)


def test_tree_notations_escape_the_text(markup_analysis):
    tree = markup_analysis.tree(markup_analysis.corpus.sentences[0])
    assert notations.format_brackets(tree).count("(") == len(tree.graph)
    assert r"\$x\$ [a](b) \textbackslash{} \{c\} 100\% -{}-{}" in notations.format_forest(tree)


@pytest.mark.slow
def test_drawings_are_valid_svg_containing_the_text(markup_analysis):
    sentence, agreement = markup_analysis.corpus.sentences[0], ps.Agreement(markup_analysis)
    for drawing in (
        sentence_figure.draw_decomposition(markup_analysis.decompose(sentence)),
        tree_figure.draw_tree(markup_analysis.tree(sentence)),
        tree_figure.draw_tree(markup_analysis.tree(sentence), kernels=True, depth=1),
        curve_figure.draw_methods(agreement, sentence),
    ):
        root = ElementTree.fromstring(pictures.render_image_bytes(drawing))
        assert {element.tag.split("}")[1] for element in root.iter()} <= {
            "svg",
            "g",
            "title",
            "rect",
            "path",
            "text",
            "circle",
        }
        assert "onerror" in "".join(root.itertext())
    assert pictures.render_image_bytes(drawing, "png").startswith(b"\x89PNG")


def test_right_to_left_text_is_drawn_from_the_right():
    analysis = ps.mine(
        ps.Corpus.from_sentences(["ذهب الولد", "ذهب الرجل", "جاء الولد", "جاء الرجل"])
    )
    root = ElementTree.fromstring(
        sentence_figure.draw_decomposition(analysis.decompose("ذهب الولد")).svg
    )
    x_by_word = {
        element.text.strip("\u200f"): float(element.get("x"))
        for element in root.iter()
        if element.tag.endswith("text")
    }
    assert x_by_word["ذهب"] > x_by_word["الولد"]


def test_every_chart_is_valid_and_renders(sotu_analysis):
    units, agreement = ps.lexical_units(sotu_analysis.corpus), ps.Agreement(sotu_analysis)
    sides = [ps.Side.group(sotu_analysis, "party", party) for party in ("Democratic", "Republican")]
    dispersion = ps.dispersion(sotu_analysis.spans(" freedom "))
    for chart in (
        *(build_chart(sotu_analysis) for build_chart in pictures.CHART_BUILDERS.values()),
        mining_charts.plot_changes_of_one(sotu_analysis.convergence),
        mining_charts.plot_rank_changes(sotu_analysis.rank_history(), 3),
        mining_charts.plot_word_history(sotu_analysis.history(" the ")),
        corpus_charts.plot_score_histogram(units.histogram(), "dice", -8),
        corpus_charts.plot_size_study(ps.SizeStudy(units).table, "moved"),
        corpus_charts.plot_agreement_by_level(agreement.by_level(), {"dice": -8}),
        corpus_charts.plot_dispersion(dispersion.by("year"), "year"),
        corpus_charts.plot_dispersion(dispersion.by("president"), "president"),
        corpus_charts.plot_keyness(ps.Comparison(*sides).typical(5), ("a", "b")),
    ):
        assert 'aria-roledescription="' in pictures.render_svg(chart)


def test_the_report_is_self_contained_and_escapes_markup(markup_analysis):
    shortlist = ps.Shortlist()
    shortlist.add(" the ", "<b>my note</b>")
    side = ps.Side.whole(markup_analysis)
    page = report(
        markup_analysis,
        shortlist,
        ps.Comparison(side, ps.Side.whole(ps.mine(ps.load_sample("teaching-german")))),
    )
    tags = set(re.findall(r"<([a-z]+)", page))
    assert not tags & {"script", "img", "link", "iframe", "a"}
    assert "&lt;b&gt;my note&lt;/b&gt;" in page
    for expected in (
        markup_analysis.corpus.checksum,
        ps.__version__,
        "Gerdjikov",
        "Daudaravičius",
        "Log Ratio",
    ):
        assert expected in page


@pytest.mark.parametrize("sentences", [["a"], ["the same"] * 9])
def test_the_report_of_a_degenerate_corpus_includes_the_caveat(sentences):
    analysis = ps.mine(ps.Corpus.from_sentences(sentences))
    assert analysis.caveats()[0] in report(analysis)
