"""One registration adds a segmenter, and one definition a measure, to every consumer."""

import io
import json
import re
from unittest import mock

import numpy as np
import pandas as pd
import pytest
import streamlit as st
from streamlit.testing.v1 import AppTest

import phrasescope as ps
from pages.shared.screen import downloads, view
from pages.shared.state import workspaces
from phrasescope import cli
from phrasescope.display.curve_figure import draw_methods
from phrasescope.export import annotated
from phrasescope.export.methods_paragraph import format_methods_paragraph
from phrasescope.runtime.caching import clear_process_caches
from phrasescope.segmenters import select_segmenters
from phrasescope.units.combinability import MEASURES, Measure

SENTENCES = [
    "of course we agree with them",
    "of course they agree with us",
    "we said of course they will",
    "they agree with us today",
]
GOLD = [
    ["of course", "we agree", "with them"],
    ["of course", "they agree", "with us"],
    ["we said", "of course", "they will"],
    ["they agree", "with us", "today"],
]
LABEL, COLOUR = "Two-word chunks", "#56B4E9"


class WordPairSegmenter(ps.Segmenter):
    """Cuts after every second word, which reproduces `GOLD`."""

    def segment_sentence(self, context, sentence):
        spans = [match.span() for match in re.finditer(r"\S+( \S+)?", sentence)]
        return ps.Segmentation(self.name, *np.array(spans).T)


@pytest.fixture(scope="module")
def analysis():
    return ps.mine(ps.Corpus.from_sentences(SENTENCES, language="en"), "words")


@pytest.fixture
def register():
    names = []

    def register_segmenter(segmenter):
        ps.register_segmenter(segmenter)
        names.append(segmenter.name)

    yield register_segmenter
    for name in names:
        ps.unregister_segmenter(name)


@pytest.fixture
def pairs(register):
    register(WordPairSegmenter("pairs", LABEL, COLOUR))


@pytest.fixture
def run_page(analysis, monkeypatch, request):
    """Return a function that runs one page of the app on `analysis`."""
    root, create_page = request.config.rootpath, st.Page
    analysis.save(file := io.BytesIO())
    workspaces.get_local_workspace().open_file(file)
    monkeypatch.setattr(st, "page_link", lambda *_, **__: None)
    clear_process_caches()

    def run_app():
        import app

        app.main()

    def run_named_page(name, **query_params):
        def create_test_page(path, default, **options):
            return create_page(root / path, default=path == f"pages/{name}.py", **options)

        monkeypatch.setattr(st, "Page", create_test_page)
        app = AppTest.from_function(run_app, default_timeout=120)
        app.query_params.update(query_params)
        assert not app.run().exception
        return app

    return run_named_page


def test_agreement_includes_registered_segmenter(analysis, pairs):
    agreement = ps.Agreement(analysis)
    gap_tables = [agreement.gaps(sentence) for sentence in SENTENCES]
    assert list(gap_tables[0].pairs_boundary) == [False, True, False, True, False]

    gaps, matrix = pd.concat(gap_tables), agreement.matrix().set_index(["method", "against"])
    assert len(matrix) == 4 * 3
    expected_recall = gaps.pairs_boundary[gaps.dice_boundary].mean()
    assert matrix.recall["pairs", "dice"] == pytest.approx(expected_recall)

    votes = gaps.filter(like="_boundary").sum(axis=1)
    assert list(gaps.disputed) == list(votes.between(1, 3))
    differing = agreement.differing().sort_values("sentence")
    assert list(differing.disputed) == [table.disputed.sum() for table in gap_tables]

    inventory = agreement.inventory()
    row = inventory.find("of course")
    assert inventory.columns.pairs[row] == 3
    assert list(inventory.spans(row, "pairs").lines().match) == ["of course"] * 3
    overlap = inventory.overlap()
    assert overlap.units[overlap.pairs].sum() == len({unit for units in GOLD for unit in units})
    assert LABEL in format_methods_paragraph(agreement)


def test_evaluation_includes_registered_segmenter(analysis, pairs):
    for source in (analysis, analysis.corpus):
        assert ps.evaluate(source, GOLD, "segmentation").set_index("method").f1["pairs"] == 1
    scores = ps.evaluate(analysis, ["of course", "agree with"], "expressions").set_index("method")
    assert scores.recall["pairs"] == 0.5


def test_expressions_include_registered_segmenter(analysis, pairs):
    expressions = analysis.inventory("expressions")
    assert len(expressions.pieces(expressions.find("of course"), "pairs")) == 3


def test_command_line_exports_registered_segmenter(analysis, pairs, tmp_path):
    analysis.save(analysis_path := tmp_path / "test.phrasescope")
    gold_path = tmp_path / "gold.txt"
    gold_path.write_text("\n".join("|".join(units) for units in GOLD), "utf-8")

    def export_table(table, file_name, *options):
        path = tmp_path / file_name
        assert cli.main(["export", str(analysis_path), table, "-o", str(path), *options]) == 0
        return path

    assert "pairs" in set(pd.read_csv(export_table("agreement", "agreement.csv")).method)
    scores = pd.read_csv(export_table("evaluation", "scores.csv", "--gold", str(gold_path)))
    assert scores.set_index("method").f1["pairs"] == 1
    lines = export_table("corpus", "corpus.txt").read_text("utf-8").splitlines()
    assert "pairs\t[they agree] [with us] [today]" in lines
    lines = export_table("corpus", "corpus.jsonl").read_text("utf-8").splitlines()
    assert json.loads(lines[-1])["pairs"] == [[0, 10], [11, 18], [19, 24]]


def test_methods_page_shows_segmenter_registered_after_first_run(run_page, register):
    def render_components(**query_params):
        with mock.patch.object(view, "render_interactive") as render:
            run_page("methods", **query_params)
        return {call.args[1]: call.args[0] for call in render.call_args_list}

    assert LABEL not in render_components()["matrix"]
    register(WordPairSegmenter("pairs", LABEL, COLOUR))
    components = render_components()
    assert LABEL in components["matrix"]
    assert LABEL in components["methods"] and f'stroke="{COLOUR}"' in components["methods"]
    options = [
        option for box in run_page("methods", part="units").selectbox for option in box.options
    ]
    assert any(option.startswith(f"{LABEL} only") for option in options)


def test_export_page_includes_registered_segmenter(run_page, pairs):
    with mock.patch.object(downloads, "render_button") as button:
        run_page("export")
    generators = {call.args[0]: call.args[2] for call in button.call_args_list}
    assert b"pairs\t[they agree] [with us] [today]" in generators["Bracketed text"]()


def test_unregistering_restores_results(analysis):
    expected = ps.Agreement(analysis).matrix()
    ps.register_segmenter(WordPairSegmenter("pairs", LABEL, COLOUR))
    ps.unregister_segmenter("pairs")
    assert ps.Agreement(analysis).matrix().equals(expected)


@pytest.mark.parametrize(
    ("name", "colour"), [("dice", COLOUR), ("text", COLOUR), ('a"b', COLOUR), ("pairs", "blue")]
)
def test_invalid_registration_is_rejected(register, name, colour):
    with pytest.raises(ps.SettingError):
        register(WordPairSegmenter(name, LABEL, colour))


@pytest.mark.parametrize(
    ("starts", "stops"),
    [([0], [40]), ([-1], [2]), ([2], [2]), ([3, 0], [5, 2]), ([0, 1], [9, 2]), ([0], [1, 2])],
)
def test_invalid_spans_are_rejected(analysis, register, starts, stops):
    class InvalidSegmenter(ps.Segmenter):
        def segment_sentence(self, context, sentence):
            return ps.Segmentation(self.name, starts, stops)

    register(InvalidSegmenter("invalid", LABEL, COLOUR))
    with pytest.raises(ps.SettingError, match="'invalid' returned"):
        ps.Agreement(analysis).gaps(SENTENCES[0])
    with pytest.raises(ps.SettingError, match="'invalid' returned"):
        annotated.write_annotated(analysis, io.BytesIO())


def test_corpus_and_sentence_segmentations_match():
    analysis = ps.mine(ps.load_sample("teaching-chinese"))
    context = ps.SegmenterContext(analysis.corpus, analysis.mining)
    segmenters = select_segmenters(context, for_evaluation=True)
    assert list(segmenters) == ["induced", "dictionary", "phrases", "dice", "gravity"]
    for name, segmenter in segmenters.items():
        corpus_spans, sentence_spans = (
            set(zip(result.starts.tolist(), result.stops.tolist(), strict=True))
            for result in (
                segmenter.segment_corpus(context),
                ps.Segmenter.segment_corpus(segmenter, context),
            )
        )
        if name == "phrases":  # only a sentence's decomposition lists the uncovered characters
            assert corpus_spans and corpus_spans <= sentence_spans
        else:
            assert corpus_spans == sentence_spans


def test_one_definition_adds_a_measure(analysis, monkeypatch):
    def compute_log_count(f_xy, **_):
        return np.log2(f_xy)

    measure = Measure("log_count", "Log count", COLOUR, compute_log_count, "log₂ {f_xy}", 0, (0, 9))
    monkeypatch.setitem(MEASURES, measure.name, measure)
    units = ps.lexical_units(analysis.corpus, "log_count", law="none")
    assert units.segment(SENTENCES[0]) == ["of course", "we", "agree with", "them"]

    agreement = ps.Agreement(analysis, log_count=units)
    assert list(agreement.gaps(SENTENCES[0]).log_count_boundary) == [False, True, True, False, True]
    assert "log_count" in set(agreement.matrix().method) & set(agreement.by_level().measure)
    assert "log_count" in set(ps.evaluation(analysis, GOLD, "segmentation").by_level().measure)
    assert ">Log count<" in draw_methods(agreement, SENTENCES[0]).svg
    assert "Log count at level 0 (law: none)" in format_methods_paragraph(agreement)
