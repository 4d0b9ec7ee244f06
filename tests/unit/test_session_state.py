"""Session state and URL parameters each have one owner, and reading a URL starts no job."""

import ast
from unittest import mock

import pytest
from streamlit.testing.v1 import AppTest

import phrasescope as ps
from pages.shared.state import navigation, query_string, url_params, workspaces
from phrasescope.workspace import Project
from tests.support.paths import ROOT

MODULES = {
    path.relative_to(ROOT).as_posix(): ast.parse(path.read_text("utf-8"))
    for path in [ROOT / "app.py", *ROOT.glob("pages/**/*.py")]
}
# Bookmarks depend on these names.
RELEASED_NAMES = """
    a against all_of alternative analysis around association b bar best by by_lemma dice entry
    errors exact example fewest filler fold_case follow found_by gap gravity group ignore_marks
    instance iteration kind known_words law left lesson_symbols lettered levels limited list longest
    match_case measure method mode node part phrase place point q right rows seed sentence sentences
    several shortest slot slots sort source spelling step stop_place tab table text thresholds top
    tree typed unit view way where word words
"""
SAMPLE_KEY = "teaching-english"


def find_calls(tree, function_names):
    return [
        node
        for node in ast.walk(tree)
        if isinstance(node, ast.Call)
        and ast.unparse(node.func).rpartition(".")[2] in function_names
    ]


@pytest.mark.parametrize(
    ("name", "owner"),
    [
        ("session_state", "pages/shared/screen/session.py"),
        ("query_params", "pages/shared/state/query_string.py"),
    ],
)
def test_only_the_owner_accesses_streamlit_state(name, owner):
    accessors = {
        path
        for path, tree in MODULES.items()
        for node in ast.walk(tree)
        if (isinstance(node, ast.Attribute) and node.attr == name)
        or (isinstance(node, ast.alias) and node.name == name)
    }
    assert accessors == {owner}


def test_parameters_are_declared_only_in_url_params():
    class_names = {name for name in vars(query_string) if name.endswith("Param")}
    assert {path for path, tree in MODULES.items() if find_calls(tree, class_names)} == {
        "pages/shared/state/url_params.py",
        "pages/shared/state/query_string.py",
    }


def test_released_parameter_names_are_declared():
    assert set(RELEASED_NAMES.split()) - url_params.NAMES == set()


def test_links_use_declared_parameters():
    names = {
        keyword.arg
        for tree in MODULES.values()
        for call in find_calls(tree, {"render_link", "request_page"})
        for keyword in call.keywords
        if keyword.arg
    }
    assert "text" in names
    assert names - url_params.NAMES == set()


def test_a_link_rejects_an_undeclared_parameter():
    with pytest.raises(TypeError, match="txet"):
        navigation.render_link("search", "Search", "search", txet="of")


def render_project_selector():
    import streamlit as st

    from pages.shared.widgets import comparison_sides

    other = comparison_sides.select_other_project()
    st.text(other.key if other else "none")


@pytest.fixture
def start_mining(monkeypatch, tmp_path):
    monkeypatch.setenv("PHRASESCOPE_DATA", str(tmp_path))
    with mock.patch.object(Project, "start_mining", autospec=True) as start_mining:
        yield start_mining


def run_selector(corpus, **params):
    project = workspaces.get_local_workspace().open_corpus(corpus, mine=False)
    app = AppTest.from_function(render_project_selector, default_timeout=120)
    app.query_params.update(params, analysis=project.key)
    return app.run(), project


def test_a_sample_in_the_url_is_mined_only_on_request(start_mining):
    corpus = ps.Corpus.from_sentences(["A short corpus."])
    app, _ = run_selector(corpus, against=f"sample:{SAMPLE_KEY}")
    assert (start_mining.call_count, app.text[0].value) == (0, "none")
    app.button[0].click().run()
    start_mining.assert_called_once()
    assert app.text[0].value == start_mining.call_args.args[0].key


@pytest.mark.parametrize("is_sample_open", [False, True])
def test_selecting_a_sample_mines_it(start_mining, is_sample_open):
    corpus = ps.load_sample(SAMPLE_KEY) if is_sample_open else ps.Corpus.from_sentences(["A b."])
    app, project = run_selector(corpus)
    app.selectbox[0].set_value(f"sample:{SAMPLE_KEY}").run()
    start_mining.assert_called_once()
    sample_project = start_mining.call_args.args[0]
    assert (sample_project is project) == is_sample_open
    assert (app.text[0].value, len(app.button)) == (sample_project.key, 0)


def render_panel():
    import streamlit as st

    from pages.shared.widgets import controls

    st.text(controls.render_panel_button("Filters", "filter_list"))


def test_session_fields_persist_across_script_runs():
    app = AppTest.from_function(render_panel, default_timeout=120).run()
    assert app.button[0].click().run().run().text[0].value == "True"
    assert app.button[0].click().run().text[0].value == "False"
