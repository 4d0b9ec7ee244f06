"""Decisions change only by explicit edits, which are merged, stored and can be undone."""

import json
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from tempfile import TemporaryDirectory
from unittest import mock

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import phrasescope as ps
from phrasescope.storage import library
from phrasescope.workspace import LocalWorkspace, SharedProjects, edit_history, sharing
from phrasescope.workspace.decisions import Snapshot
from phrasescope.workspace.sections import Gold
from tests.support.paths import DATA_DIRECTORY

SECTION_NAMES = ("selection", "stop_list", "gold", "shortlist")
GOLD = Gold(ps.Upload("gold.txt", b"the teacher\n\x00\xff"), "expressions")


def open_decisions(workspace, corpus, *settings):
    project = workspace.open_corpus(corpus, *settings)
    project.mining_job.wait()
    return workspace.get_decisions(project)


@pytest.fixture
def workspace():
    return LocalWorkspace()


@pytest.fixture
def corpus():
    return ps.load_sample("teaching-english")


@pytest.fixture
def decisions(workspace, corpus):
    return open_decisions(workspace, corpus)


def edit_all_sections(decisions):
    decisions.strike_word("of")
    decisions.add_word("teacher")
    decisions.set_threshold("min_sum", 0.5)
    decisions.revise_stop_list("", "the a")
    decisions.set_gold(GOLD)
    with decisions.edit_shortlist("Added") as shortlist:
        shortlist.add("in the *", "A note.")
    return decisions.take_snapshot()


def export_to_buffer(workspace, decisions):
    workspace.export_project(decisions.project.key, file := BytesIO(), with_shortlist=True)
    return file


def test_decisions_persist_across_a_restart(decisions):
    snapshot = edit_all_sections(decisions)
    restarted = LocalWorkspace()
    assert restarted.get_decisions(restarted.open_start_project()).take_snapshot() == snapshot
    assert (snapshot.gold, len(snapshot.summarize())) == (GOLD, 6)


def test_resetting_the_thresholds_keeps_the_words(decisions):
    edit_all_sections(decisions)
    decisions.reset_thresholds()
    assert decisions.selection == ps.Selection(added=["teacher"], struck=["of"])


def test_concurrent_edits_from_separate_workspaces_are_all_kept(decisions):
    words = [f"word{index}" for index in range(40)]
    workspaces = [LocalWorkspace() for _ in words]
    with ThreadPoolExecutor(8) as pool:
        tabs = [workspace.get_decisions(decisions.project) for workspace in workspaces]
        list(pool.map(type(decisions).strike_word, tabs, words))
    assert sorted(decisions.selection.struck) == sorted(words)


def test_a_stale_stop_list_keeps_the_words_added_since(decisions):
    decisions.revise_stop_list("", "the of")
    decisions.revise_stop_list("the of", "the of and")
    decisions.revise_stop_list("the of", "the in")
    assert decisions.stop_list.split() == ["the", "in", "and"]


def test_striking_a_word_withdraws_added_words_that_contain_it(decisions):
    decisions.add_word("teacher")
    decisions.strike_word("Teacher")
    assert (decisions.selection.added, decisions.selection.struck) == ((), ("Teacher",))


@pytest.mark.parametrize(
    "edit",
    [
        lambda decisions: decisions.add_word("zzz"),
        lambda decisions: decisions.add_word("of"),
        lambda decisions: decisions.strike_word(" "),
        lambda decisions: decisions.set_threshold("min_sum", 2),
        lambda decisions: decisions.set_selection_kind("other"),
        lambda decisions: decisions.revise_stop_list("the a", "word " * 100_000),
    ],
)
def test_a_refused_edit_changes_nothing(decisions, edit):
    snapshot, last_edit = edit_all_sections(decisions), decisions.get_last_edit("selection")
    with pytest.raises(ps.SettingError):
        edit(decisions)
    assert (decisions.take_snapshot(), decisions.get_last_edit("selection")) == (
        snapshot,
        last_edit,
    )


WORDS = st.sampled_from(["the", "of", "teacher", "😀", "in the *"])
GOLDS = WORDS.map(lambda word: Gold(ps.Upload(f"{word}.txt", word.encode())))
QUERIES = WORDS.map(lambda word: ps.Query(word, where={"document": ["a"]} if word == "of" else ()))


def build_edit_strategy(section_name, method_name, *arguments):
    """Tuples of a section's name, the name of a method that edits it, and its arguments."""
    return st.tuples(st.just(section_name), st.just(method_name), st.tuples(*arguments))


EDITS = st.one_of(
    build_edit_strategy("selection", "strike_word", WORDS),
    build_edit_strategy("selection", "withdraw_words", WORDS),
    build_edit_strategy("selection", "set_threshold", st.just("min_count"), st.integers(1, 3)),
    build_edit_strategy(
        "selection", "set_selection_kind", st.sampled_from(["boundary", "overlap"])
    ),
    build_edit_strategy("selection", "reset_thresholds"),
    build_edit_strategy("stop_list", "revise_stop_list", WORDS | st.just("")),
    build_edit_strategy("gold", "set_gold", GOLDS),
    build_edit_strategy("gold", "remove_gold", GOLDS),
    build_edit_strategy("shortlist", "add", QUERIES, st.text("abc", min_size=1)),
    build_edit_strategy("shortlist", "add_example", QUERIES, WORDS, st.just("a document")),
    build_edit_strategy("shortlist", "remove", QUERIES),
)


def apply_edit(decisions, section_name, method_name, arguments):
    if section_name == "shortlist":
        with decisions.edit_shortlist("Edited") as shortlist:
            getattr(shortlist, method_name)(*arguments)
    elif method_name == "withdraw_words":
        decisions.withdraw_words(struck=[*arguments, "of"])
    elif method_name == "revise_stop_list":
        decisions.revise_stop_list(decisions.stop_list, *arguments)
    else:
        getattr(decisions, method_name)(*arguments)


@pytest.mark.slow
@settings(max_examples=7)
@given(st.lists(EDITS, min_size=15, max_size=60))
def test_undo_restores_every_earlier_state_in_reverse_order(edit_sequence):
    # Fixtures are not reset between examples, so each one gets a data directory here.
    with TemporaryDirectory() as directory, mock.patch.dict(os.environ, PHRASESCOPE_DATA=directory):
        decisions, log = open_decisions(LocalWorkspace(), ps.load_sample("teaching-english")), []
        for section_name, method_name, arguments in edit_sequence:
            before = decisions.take_snapshot()
            apply_edit(decisions, section_name, method_name, arguments)
            if decisions.take_snapshot() != before:
                log.append((section_name, before))
        assume(log)
        reloaded = LocalWorkspace().get_decisions(decisions.project)
        for section_name, expected in reversed(log):
            edit = reloaded.get_last_edit(section_name)
            for _ in range(2):  # undoing the same edit again has no effect
                reloaded.undo(edit)
                assert reloaded.take_snapshot() == expected
        assert [reloaded.get_last_edit(name) for name in SECTION_NAMES] == [None] * 4


def test_undo_preserves_later_external_changes(decisions, corpus):
    with decisions.edit_shortlist("Added") as shortlist:
        shortlist.add_all([ps.Query("the"), ps.Query("of")])
    ps.Shortlist.of(corpus).add("of", "From a notebook.")
    decisions.undo(decisions.get_last_edit("shortlist"))
    assert [(entry.text, entry.note) for entry in decisions.shortlist.entries()] == [
        ("of", "From a notebook.")
    ]


def test_the_history_is_bounded(decisions, monkeypatch):
    monkeypatch.setattr(edit_history, "MAX_EDITS", 3)
    for count in range(1, 9):
        decisions.set_threshold("min_count", count)
    assert len(list(library.get_data_directory().glob("history/*.json"))) == 3 + 1
    while edit := decisions.get_last_edit("selection"):
        decisions.undo(edit)
    assert decisions.selection.min_count == 5


def test_removing_a_gold_file_that_was_replaced_does_nothing(decisions):
    decisions.set_gold(GOLD)
    decisions.remove_gold(Gold(ps.Upload("other.txt", b"other")))
    assert decisions.gold == GOLD


def test_an_earlier_download_erases_no_later_decision(workspace, decisions):
    decisions.strike_word("a")
    decisions.set_threshold("max_ratio", 3.0)
    download = export_to_buffer(workspace, decisions)
    decisions.withdraw_words(struck=["a"])
    decisions.reset_thresholds()
    decisions.project.rename("A later name")
    expected = edit_all_sections(decisions)
    project = workspace.open_file(download)
    assert workspace.get_decisions(project).take_snapshot() == expected
    assert [info.name for info in library.list_saved_analyses()] == ["A later name"]


def test_an_earlier_download_reverses_no_undo_and_mixes_no_thresholds(workspace, decisions):
    decisions.set_selection_kind("overlap")
    decisions.strike_word("teacher")
    decisions.strike_word("the")
    download = export_to_buffer(workspace, decisions)
    while edit := decisions.get_last_edit("selection"):
        decisions.undo(edit)
    decisions.add_word("teacher")
    decisions.set_threshold("min_count", 7)
    workspace.open_file(download)
    assert decisions.selection == ps.Selection(min_count=7, added=["teacher"])


def test_a_merge_that_was_undone_can_be_repeated(decisions):
    for _ in range(2):
        decisions.merge(Snapshot(ps.Selection(struck=["the"])), "Merged")
        assert decisions.selection.struck == ("the",)
        decisions.undo(decisions.get_last_edit("selection"))


def test_deleted_analysis_rejects_edits(workspace, decisions):
    workspace.delete_project(decisions.project.key)
    with pytest.raises(ps.StorageError, match="deleted"):
        decisions.strike_word("the")
    assert not list(library.get_data_directory().glob("thresholds/*"))


def test_exported_decisions_are_merged_into_another_workspace(
    workspace, decisions, tmp_path, monkeypatch
):
    snapshot, download = edit_all_sections(decisions), export_to_buffer(workspace, decisions)
    monkeypatch.setenv("PHRASESCOPE_DATA", str(tmp_path / "other"))
    other = LocalWorkspace()
    open_decisions(other, decisions.project.corpus).strike_word("in")
    merged = other.get_decisions(other.open_file(download)).take_snapshot()
    assert merged.selection == ps.Selection(min_sum=0.5, added=["teacher"], struck=["in", "of"])
    assert (merged.entries, merged.stop_list) == (snapshot.entries, "the a")


def correct_one_word(corpus):
    return ps.Corpus.from_sentences(
        corpus.text.replace("morning", "mourning", 1).splitlines(), corpus.name
    )


def test_a_corrected_corpus_is_offered_all_the_decisions(workspace, decisions, corpus):
    snapshot = edit_all_sections(decisions)
    unrelated = open_decisions(workspace, ps.load_sample("teaching-german"))
    assert workspace.get_carry_over_offer(unrelated.project) is None
    corrected = open_decisions(workspace, correct_one_word(corpus))
    assert corrected.take_snapshot() == Snapshot()
    predecessor, offered = LocalWorkspace().get_carry_over_offer(corrected.project)
    workspace.carry_over(corrected.project, predecessor)
    assert offered == corrected.take_snapshot() == decisions.take_snapshot() == snapshot
    assert workspace.get_carry_over_offer(corrected.project) is None
    corrected.undo(corrected.get_last_edit("gold"))
    assert corrected.take_snapshot() == Snapshot()


def test_a_deleted_analysis_still_offers_its_shortlist(workspace, decisions, corpus):
    snapshot = edit_all_sections(decisions)
    workspace.delete_project(decisions.project.key)
    corrected = open_decisions(workspace, correct_one_word(corpus))
    _, offered = workspace.get_carry_over_offer(corrected.project)
    assert offered == Snapshot(ps.Selection(), snapshot.stop_list, GOLD, snapshot.entries)


def test_another_mining_of_the_same_text_is_offered_the_selection(workspace, decisions, corpus):
    snapshot = edit_all_sections(decisions)
    other = open_decisions(workspace, corpus, "characters")
    assert workspace.get_carry_over_offer(other.project)[1] == Snapshot(snapshot.selection)


def test_an_added_word_that_the_corpus_lacks_does_not_block_the_analysis(workspace, decisions):
    decisions.merge(Snapshot(ps.Selection(added=["Lehrer", "teacher"])), "Merged")
    assert workspace.get_analysis(decisions.project).selection.added == ("teacher",)


def test_corrupt_file_is_reported_and_not_overwritten(decisions):
    decisions.strike_word("of")
    (path,) = library.get_data_directory().glob("thresholds/*")
    path.write_bytes(damaged := path.read_bytes()[:-3])
    with pytest.raises(ps.StorageError, match=path.name):
        decisions.strike_word("the")
    assert path.read_bytes() == damaged


def test_without_a_data_directory_decisions_are_stored_in_memory(tmp_path, monkeypatch, corpus):
    (tmp_path / "file").touch()
    monkeypatch.setenv("PHRASESCOPE_DATA", os.fspath(tmp_path / "file" / "data"))
    decisions = open_decisions(LocalWorkspace(), corpus)
    decisions.strike_word("of")
    assert decisions.selection.struck == ("of",)
    assert "could not be kept" in decisions.project.error


def test_released_data_directory_loads_without_data_loss():
    archive = DATA_DIRECTORY / "data-directory-2.zip"
    shutil.unpack_archive(archive, library.get_data_directory())
    workspace = LocalWorkspace()
    project = workspace.open_start_project()
    snapshot = workspace.get_decisions(project).take_snapshot()
    assert snapshot.selection == ps.Selection("overlap", 0.5, 3.0, 4, ["teacher"], ["the", "of"])
    assert workspace.get_analysis(project).selection == snapshot.selection
    assert snapshot.gold == Gold(ps.Upload("my gold.txt", b"in the morning\nthe teacher\n"))
    assert [(entry.text, entry.note, len(entry.examples)) for entry in snapshot.entries] == [
        ("in the *", "A frame.", 0),
        ("the teacher", "", 1),
    ]
    workspace.get_decisions(project).strike_word("a")
    stored = json.loads(
        (library.get_data_directory() / f"thresholds/{project.key}.json").read_bytes()
    )
    assert stored == {
        "kind": "overlap", "min_sum": 0.5, "max_ratio": 3.0, "min_count": 4,
        "added": ["teacher"], "struck": ["the", "of", "a"],
    }  # fmt: skip


@pytest.fixture(params=["a download", "the kept file"])
def shared_projects(request, workspace, decisions, tmp_path):
    edit_all_sections(decisions)
    if request.param == "the kept file":
        return SharedProjects([library.get_analysis_path(decisions.project.key)])
    (tmp_path / "class").write_bytes(export_to_buffer(workspace, decisions).getvalue())
    return SharedProjects([tmp_path / "class"])


def get_visitor_decisions(shared_projects, index):
    workspace = shared_projects.get_workspace(b"%d" % index)
    return workspace.get_decisions(workspace.open_start_project())


def test_visitor_decisions_start_from_the_host_selection_and_are_isolated(
    shared_projects, decisions
):
    host_snapshot = decisions.take_snapshot()
    first, second = (get_visitor_decisions(shared_projects, index) for index in range(2))
    assert first.take_snapshot() == Snapshot(host_snapshot.selection, "the a")
    first.revise_stop_list("the a", "")
    assert (first.stop_list, second.stop_list) == ("", "the a")
    first.set_threshold("min_sum", 0.9)
    first.strike_word("in")
    assert (second.selection, decisions.take_snapshot()) == (host_snapshot.selection, host_snapshot)
    first.reset_thresholds()
    assert first.selection == ps.Selection(min_sum=0.5, added=["teacher"], struck=["of", "in"])


def test_visitor_storage_and_visitor_count_are_limited(shared_projects):
    def get_shortlist(index):
        return get_visitor_decisions(shared_projects, index).shortlist

    get_shortlist(0).add("a", "short")
    with pytest.raises(ps.StorageError, match="full"):
        get_shortlist(0).add("a", "x" * sharing.MAX_BYTES_PER_VISITOR)
    assert get_shortlist(0).get("a").note == "short"
    get_shortlist(1).add("b")
    for index in range(2, sharing.MAX_VISITORS + 1):
        assert not get_shortlist(index).entries()
    assert get_shortlist(1).get("b")
    assert not get_shortlist(0).entries()
