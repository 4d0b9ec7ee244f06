"""A list that is registered once works in every interface."""

from unittest import mock

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from streamlit.testing.v1 import AppTest

import phrasescope as ps
from pages.shared.screen import downloads, view
from pages.shared.state import current, prerequisites, workspaces
from pages.shared.views import keyness_view
from phrasescope.cli import main
from phrasescope.export.report import report
from tests.support.paths import ROOT

GREETINGS = ["good morning", "good night"]
GROUP_FLAGS = ["--groups", "party", "A", "B"]


@pytest.fixture(scope="module")
def analysis():
    """In document i, "good morning" occurs i + 1 times and "good night" 8 - i times."""
    sentences = list(ps.load_sample("teaching-english").sentences)
    documents = [
        ps.Document(
            f"document {i}",
            ["I said good morning to them."] * (i + 1)
            + ["I said good night to them."] * (8 - i)
            + sentences[i::8],
            {"year": str(2001 + i), "party": "AB"[i // 4]},
        )
        for i in range(8)
    ]
    return ps.mine(ps.Corpus.from_documents(documents, "Greetings"))


@pytest.fixture
def sides(analysis):
    return [ps.Side.group(analysis, "party", [party]) for party in "AB"]


@pytest.fixture
def greetings():
    spec = ps.TableSpec("greetings", "Salutations", lambda _: pd.DataFrame({"text": GREETINGS}))
    ps.register_table(spec)
    yield spec
    ps.unregister_table(spec.name)


@pytest.fixture
def export_table(analysis, tmp_path):
    source, output = tmp_path / "saved.phrasescope", tmp_path / "table.parquet"
    analysis.save(source)

    def run_export(*arguments):
        assert main(["export", str(source), *arguments, "-o", str(output)]) == 0
        return pd.read_parquet(output)

    return run_export


def test_registered_list_is_in_the_api(analysis, greetings):
    assert ps.list_tables(analysis.corpus)["greetings"] is greetings
    assert len(analysis.inventory("greetings").spans(0)) == 36
    assert list(ps.get_table(analysis.corpus, "greetings").text) == GREETINGS
    assert list(ps.search(analysis, "night")["greetings"].frame.text) == ["good night"]


def test_registered_list_is_in_comparison_and_trends(analysis, sides, greetings):
    row = ps.compare_corpora(*sides, "greetings").set_index("text").loc["good morning"]
    assert (row.occurrences_a, row.occurrences_b) == (10, 26)
    slopes = ps.trends(analysis, "year", "greetings").set_index("text").slope
    assert slopes["good morning"] > 0 > slopes["good night"]


def test_registered_list_is_in_the_profile_and_report(analysis, greetings):
    profile = ps.Profile(analysis, "Night")
    assert "greetings" in profile.holder_names
    assert list(profile.holders("greetings").frame().text) == ["good night"]
    assert "<h2>Salutations</h2>" in report(analysis, searches=["night"])


def test_registered_list_is_on_the_command_line(greetings, export_table):
    assert list(export_table("greetings", "--frequency").frequency) == [36, 36]
    assert export_table("greetings", "--association").log_dice.notna().all()
    for arguments in (["comparison", *GROUP_FLAGS], ["trends"]):
        assert sorted(export_table(*arguments, "--compare", "greetings").text) == GREETINGS


def test_registered_list_is_on_the_export_page(analysis, greetings, monkeypatch):
    monkeypatch.setattr(current, "get_data_source", lambda: analysis)
    monkeypatch.setattr(prerequisites, "render_background_mining", mock.Mock())
    monkeypatch.setattr(current, "get_decisions", lambda: mock.Mock(shortlist=ps.Shortlist()))
    monkeypatch.setattr(workspaces, "is_shared", lambda: True)
    monkeypatch.setattr(view, "render_heading", mock.Mock())
    for name in ("render_button", "build_file_name", "render_table_menu"):
        monkeypatch.setattr(downloads, name, mock.Mock())
    page = AppTest.from_file(ROOT / "pages/export.py", default_timeout=120).run()
    assert "Salutations" in page.selectbox[0].options
    page.selectbox[0].select("greetings").run()
    name, build_table, row_count = downloads.render_table_menu.call_args.args
    assert (name, row_count) == ("greetings", 2)
    assert build_table().to_dict("list") == {"text": GREETINGS, "frequency": [36, 36]}


def test_registered_list_is_in_the_comparison_menu(analysis, greetings):
    def render_menu(choose_table, source):
        choose_table(source)

    page = AppTest.from_function(render_menu, args=(keyness_view.select_table, analysis.corpus))
    options = page.run(timeout=120).selectbox[0].options
    assert options == ["Words", "Bundles", "Frames", "Salutations"]


def test_registration_is_reversible_and_rejects_duplicates(analysis):
    names = list(ps.list_tables())
    ps.register_table(ps.TableSpec("bigrams", "Bigrams", ps.bundles))
    ps.unregister_table("bigrams")
    assert list(ps.list_tables()) == names
    with pytest.raises(ps.SettingError, match="bigrams"):
        analysis.inventory("bigrams")
    with pytest.raises(ps.SettingError, match="already registered"):
        ps.register_table(ps.TableSpec("phrases", "Phrases", ps.bundles))


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("phrases", {}, "has not been mined"),
        ("lines", {}, "requires the option 'query'"),
        ("bundles", {"length": 3}, "no option 'length'"),
    ],
)
def test_unmet_requirements_are_reported(analysis, name, options, message):
    with pytest.raises(ps.SettingError, match=message):
        ps.get_table(analysis.corpus, name, **options)


@pytest.mark.parametrize("name", ["bundles", "frames"])
@pytest.mark.parametrize("word_count", [3, 5])
def test_bundle_and_frame_counts_equal_their_query_hits(analysis, name, word_count):
    other = ps.Corpus.from_sentences(["We said good day to them, not to us."] * 2)
    a, b = ps.Side.group(analysis, "party", ["B"]), ps.Side.whole(other)
    comparison = ps.Comparison(a, b, name, {"words": word_count})
    assert set(comparison.columns.words) == {word_count}
    for row in comparison.frame().itertuples():
        hits = ps.find(analysis.corpus, row.text, where={"party": "B"})
        assert (row.occurrences_a, row.range_a) == (len(hits), hits.range)
        assert row.occurrences_b == len(ps.find(other, row.text))
        assert len(comparison.spans(row.Index)) == len(hits)
    trends = ps.Trends(analysis, ps.Timeline(analysis.corpus), name, options={"words": word_count})
    assert len(trends.spans(0)) == trends.columns["count"][0]


def test_frames_without_matches_give_an_empty_comparison():
    corpus = ps.Corpus.from_sentences(["Too short."])
    assert ps.compare_corpora(corpus, corpus, "frames").empty


def test_frames_of_unspaced_text_are_not_comparable():
    corpus = ps.load_sample("teaching-chinese")
    with pytest.raises(ps.SettingError, match="Compare bundles instead"):
        ps.compare_corpora(corpus, corpus, "frames")


def test_flags_apply_to_bundles_and_frames(analysis, sides, export_table):
    bundles = export_table("bundles", "--length", "3", "--association")
    assert list(bundles.text) == list(ps.bundles(analysis.corpus, 3).text)
    assert bundles.log_dice.notna().all()
    assert_frame_equal(
        export_table("comparison", *GROUP_FLAGS, "--compare", "frames", "--length", "3"),
        ps.compare_corpora(*sides, "frames", {"words": 3}),
    )
