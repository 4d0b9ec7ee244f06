"""The Trends section of a report, from the API, the command line and the page."""

import re
from unittest import mock

import pytest
from lxml import html

import phrasescope as ps
from pages.shared.screen import downloads, view
from phrasescope.cli import main
from phrasescope.export.report import report
from tests.support.page_runner import import_analysis, run_page

pytestmark = pytest.mark.slow


def build_corpus(period_count):
    documents = (
        ps.Document(
            f"d{n}",
            ["We want peace now."] * (n + 1) + ["The war is over."] * 4 + ["War ends."],
            {"year": str(1950 + 5 * n), "party": "AB"[n % 2]},
        )
        for n in range(period_count)
    )
    return ps.Corpus.from_documents(documents, language="en")


@pytest.fixture(scope="module")
def analysis():
    return ps.mine(build_corpus(8))


def get_trends_section(page):
    return html.fromstring(page).xpath("//section[h2='Trends']")[0]


def get_plotted_counts(page):
    rows = get_trends_section(page).xpath(".//table[contains(., 'Plotted search')]/tbody/tr")
    return {row[0].text_content().strip(): int(row[1].text_content()) for row in rows}


def get_plotted_points(page):
    """Return the (search, period) of each point in the first chart of the Trends section."""
    points = get_trends_section(page).xpath("(.//svg)[1]//*[@aria-roledescription='point']")
    return {
        re.search("search: (.*); period: (\\w+)", point.get("aria-label")).groups()
        for point in points
    }


def test_searches_are_plotted_with_the_given_trends(analysis):
    trends = ps.Trends(analysis, ps.Timeline(analysis.corpus, step="decade"), "words")
    page = report(analysis, searches=iter(["war", "pea*"]), trends=trends)
    assert get_plotted_counts(page) == {"war": 40, "pea*": 36}
    assert {("war", "1950s"), ("pea*", "1980s")} <= get_plotted_points(page)
    assert "period: 1955" not in page
    assert "least squares" in page
    assert "Theil" not in page


def test_queries_with_one_pattern_are_plotted_separately(analysis):
    plotted = ["war", "war", ps.Query("war", match_case=True), *"abcd", "<b>😀"]
    page = report(analysis, plotted=plotted)
    expected = {"war": 40, "war (case matched)": 32, **dict.fromkeys([*"abcd", "<b>😀"], 0)}
    assert get_plotted_counts(page) == expected
    assert len(get_plotted_points(page)) == 6 * 8


def test_long_searches_with_one_prefix_are_plotted_separately(analysis):
    plotted = [f"one very long beginning of a search for {word}" for word in ("war", "peace")]
    assert len(get_plotted_points(report(analysis, plotted=plotted))) == 2 * 8


def test_plotting_without_dates_raises_setting_error():
    with pytest.raises(ps.SettingError, match="no metadata of numbers or dates"):
        report(ps.mine(ps.Corpus.from_sentences(["a b", "a c"])), plotted="a")


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("--by year --find war", {"war": 40}),
        ("--find war --plot peace --plot now", {"war": 40, "peace": 36, "now": 36}),
        ("--plot war --where party A", {"war (party: A)": 20}),
    ],
)
def test_command_line_plots_searches(analysis, tmp_path, options, expected):
    analysis.save(analysis_path := tmp_path / "a.phrasescope")
    assert (
        main(["report", str(analysis_path), *options.split(), "-o", str(tmp_path / "a.html")]) == 0
    )
    assert get_plotted_counts((tmp_path / "a.html").read_text("utf-8")) == expected


def open_trends_page(corpus, query):
    import_analysis(ps.mine(corpus))
    run_page("corpora", f"mode=trends&table=words&{query}")


@pytest.mark.usefixtures("route_pages")
def test_page_report_has_the_searches_and_periods_of_the_chart():
    with mock.patch.object(downloads, "render_button", wraps=downloads.render_button) as button:
        open_trends_page(build_corpus(8), "follow=wa*&step=decade")
    (build_report,) = (call.args[2] for call in button.call_args_list if "Report" in call.args[0])
    page = build_report()
    selected_row, search = get_plotted_counts(page)
    assert search == "wa*"
    assert {(selected_row, "1950s"), ("wa*", "1980s")} <= get_plotted_points(page)


@pytest.mark.usefixtures("route_pages")
def test_page_reports_no_significant_trend_over_four_periods():
    with mock.patch.object(view, "render_notice", wraps=view.render_notice) as notice:
        open_trends_page(build_corpus(4), "way=rising")
    assert "No rising trend is significant" in notice.call_args.args[0]
