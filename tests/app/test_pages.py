"""Every view of every page shows its results, and runs without an error on degenerate corpora."""

from collections import Counter
from itertools import chain

import pytest

import phrasescope as ps
from pages.shared.state import workspaces
from phrasescope.storage import library
from phrasescope.workspace.sections import Gold
from tests.support.page_runner import (
    find_missing_fragments,
    get_page_text,
    import_analysis,
    run_page,
)
from tests.support.page_views import GOLD_ENTRIES, VIEWS, build_corpus

pytestmark = pytest.mark.usefixtures("route_pages")


GOLD_TEXT_FACTORIES = {
    "english": lambda: "\n".join(GOLD_ENTRIES),
    "no spaces": lambda: ps.load_sample("teaching-english").text,
    "speeches": lambda: "the\nof\nwe",
}


def load_recent_speeches():
    corpus = ps.load_sample("sotu-after-1980")
    return corpus.keep_documents(corpus.documents.year.between("2015", "2018"))


CORPUS_FACTORIES = {
    "english": build_corpus,
    "chinese": lambda: ps.load_sample("teaching-chinese"),
    "no spaces": lambda: ps.Corpus.from_sentences(
        ps.load_sample("teaching-english").text.replace(" ", "").split()
    ),
    "speeches": load_recent_speeches,
    "one symbol": lambda: ps.Corpus.from_sentences(["a"]),
    "one sentence": lambda: ps.Corpus.from_sentences(["Just the one sentence, and the end."]),
    "identical": lambda: ps.Corpus.from_sentences(["all the same"] * 20),
}


@pytest.mark.parametrize("name", CORPUS_FACTORIES)
def test_every_view_renders_its_results(name):
    analysis = ps.mine(CORPUS_FACTORIES[name]())
    ps.Shortlist.of(analysis.corpus).add_example(" the ", "An example.", "a document")
    project = import_analysis(analysis)
    decisions = workspaces.get_local_workspace().get_decisions(project)
    decisions.revise_stop_list("", "and")
    if name in ("chinese", "no spaces"):
        ps.words(project.corpus, "induced")
    if get_gold_text := GOLD_TEXT_FACTORIES.get(name):
        decisions.set_gold(Gold(ps.Upload("gold.txt", get_gold_text().encode())))
    failures = {}
    for page, views in VIEWS.items():
        for query, get_expected in views.items():
            app = run_page(page, query)
            assert get_page_text(app), f"{page}?{query} shows only its heading"
            if name == "english" and (
                missing := find_missing_fragments(app, get_expected(analysis))
            ):
                failures[f"{page}?{query}"] = missing
    assert not failures, failures


def test_a_corpus_without_spaces_lists_its_induced_words():
    project = import_analysis(ps.mine(CORPUS_FACTORIES["no spaces"]()))
    sentences = ps.words(project.corpus, "induced")
    word, count = Counter(map(str.lower, chain.from_iterable(sentences))).most_common(1)[0]
    frequency = len(ps.find(project.corpus, word))
    app = run_page("schemes", "view=induced_words")
    assert find_missing_fragments(app, [f"{word} {frequency} {count}"]) == []


@pytest.mark.parametrize("sentences", [None, "a", "aaaa\naaaa", "我爱你\n你爱我\n他爱我", " \n "])
def test_every_lesson_step_renders(sentences):
    import_analysis(ps.mine(ps.Corpus.from_sentences(["a"])))
    expected_error = "Type a few" if sentences == " \n " else None
    for step in range(1, 7):
        run_page(
            "how_it_works",
            f"step={step}" + (f"&sentences={sentences}" if sentences else ""),
            expected_error,
        )


def test_lexical_units_need_no_mining():
    project = workspaces.get_local_workspace().open_corpus(
        ps.load_sample("teaching-german"), mine=False
    )
    assert run_page("curves").slider
    ps.Shortlist.of(project.corpus).add("in d*")
    for page in ("corpus", "search", "shortlist", "export", "units", "corpora"):
        for query in VIEWS[page]:
            run_page(page, query)
    assert [button.label for button in run_page("phrases").button] == ["Mine it"]
    assert project.analysis is None


def test_a_corrupt_saved_analysis_is_listed_and_does_not_block_the_app():
    import_analysis(ps.mine(ps.load_sample("teaching-english")))
    library.get_analysis_path("0" * 16).write_bytes(b"PK")
    run_page("corpus", f"source=kept&analysis={'0' * 16}", expected_error="damaged")


def test_a_shared_app_opens_nothing_but_the_named_files(tmp_path, monkeypatch):
    private_project = import_analysis(ps.mine(ps.load_sample("teaching-german")))
    ps.mine(ps.load_sample("teaching-english")).save(tmp_path / "class")
    monkeypatch.setenv("PHRASESCOPE_SHARE", str(tmp_path / "class"))
    assert (
        private_project.key
        not in run_page("corpus", f"analysis={private_project.key}").query_params["analysis"]
    )
    assert len(workspaces.get_workspace().describe_projects()) == 1
    with pytest.raises(ps.SettingError, match="read-only"):
        workspaces.get_local_workspace()


@pytest.mark.parametrize(
    "choices", [{"min_sum": 1.0}, {"strike": ["the"]}, {"selection": "overlap", "add": ["cat"]}]
)
def test_mining_views_render_with_a_custom_selection(choices):
    import_analysis(ps.mine(CORPUS_FACTORIES["english"]()).select(**choices))
    for page in ("corpus", "function_words", "trees", "schemes", "islands"):
        for query in VIEWS[page]:
            run_page(page, query)


def test_decisions_in_a_url_change_nothing_until_applied():
    project = import_analysis(ps.mine(CORPUS_FACTORIES["english"]()))
    decisions = workspaces.get_local_workspace().get_decisions(project)
    app = run_page("function_words", "struck=the&min_sum=0.5&max_ratio=x&stop_words=of")
    assert decisions.take_snapshot().summarize() == []
    next(button for button in app.button if button.label == "Apply them").click().run()
    assert decisions.selection == ps.Selection(min_sum=0.5, struck=["the"])
    assert (decisions.stop_list, "struck" in app.query_params) == ("of", False)
