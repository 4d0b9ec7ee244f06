"""Tests of the workspace's projects, job queue and import forms."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest import mock

import pytest
from streamlit.testing.v1 import AppTest

import phrasescope as ps
from phrasescope.mining import limits
from phrasescope.phrases import island_schemes
from phrasescope.readers.sources import Upload
from phrasescope.runtime.caching import clear_process_caches
from phrasescope.storage import library
from phrasescope.workspace import ImportForm, Job, LocalWorkspace, SharedProjects, jobs
from phrasescope.workspace.drafts import UPLOAD_SOURCE
from tests.support.paths import DATA_DIRECTORY

FORMAT_1_PATH = DATA_DIRECTORY / "format-1.zip"


@pytest.fixture
def workspace():
    return LocalWorkspace()


def test_an_unmined_corpus_is_saved_and_can_be_mined_later(workspace):
    corpus = ps.load_sample("teaching-german")
    key = workspace.open_corpus(corpus, "characters", 3, mine=False).key
    reopened = LocalWorkspace().find_project(key)
    assert (reopened.corpus.text, reopened.analysis) == (corpus.text, None)
    reopened.start_mining()
    reopened.mining_job.wait()
    assert ps.load(library.get_analysis_path(key)).alphabet == "characters"


def test_a_rename_during_mining_is_saved(workspace):
    with jobs.QUEUE.acquire():
        project = workspace.open_corpus(ps.load_sample("teaching-german"))
        project.rename("Mine")
    project.mining_job.wait()
    assert project.analysis.corpus.name == "Mine"
    assert [info.name for info in library.list_saved_analyses()] == ["Mine"]


def test_the_same_corpus_is_never_mined_twice(workspace):
    corpus = ps.load_sample("teaching-english")
    (first := workspace.open_corpus(corpus)).mining_job.wait()
    with jobs.QUEUE.acquire():
        reopened = LocalWorkspace().open_corpus(corpus.renamed("a copy"))
        assert (reopened.key, reopened.progress) == (first.key, None)
    assert reopened.analysis.corpus.text == corpus.text


def test_a_project_deleted_during_its_mining_leaves_no_file(workspace):
    with jobs.QUEUE.acquire():
        project = workspace.open_corpus(ps.load_sample("teaching-german"))
        workspace.delete_project(project.key)
    project.mining_job.wait()
    assert (library.list_saved_analyses(), workspace.find_project(project.key)) == ([], None)


def test_opening_one_file_concurrently_creates_one_project(workspace, tmp_path):
    analysis = ps.mine(ps.load_sample("teaching-english")).select("overlap", min_count=9)
    analysis.save(path := tmp_path / "a.phrasescope")
    with ThreadPoolExecutor(4) as pool:
        (project,) = set(pool.map(workspace.open_file, [path] * 8))
    assert workspace.get_analysis(project).selection == analysis.selection
    assert ps.load(library.get_analysis_path(project.key)).corpus.text == analysis.corpus.text


def test_an_outdated_analysis_is_not_reused_for_a_new_mining_run(workspace):
    old_project = workspace.open_file(FORMAT_1_PATH)
    workspace.get_decisions(old_project).strike_word("the")
    (new_project := workspace.mine_again(old_project)).mining_job.wait()
    assert (old_project.is_outdated, new_project.is_outdated) == (True, False)
    assert workspace.open_file(FORMAT_1_PATH).key == old_project.key != new_project.key
    assert workspace.get_analysis(new_project).selection.struck == ("the",)
    descriptions = LocalWorkspace().describe_projects()
    assert "earlier rule" in descriptions[old_project.key]
    assert "earlier rule" not in descriptions[new_project.key]


def test_only_a_mining_on_shifted_dictionary_words_is_outdated(workspace):
    shutil.unpack_archive(DATA_DIRECTORY / "data-directory-2.zip", library.get_data_directory())
    infos = {info.name: info for info in library.list_saved_analyses()}
    assert {name for name in infos if infos[name].is_outdated} == {"Emoji, on words"}
    for name, info in infos.items():
        old_project = workspace.find_project(info.key)
        assert len(old_project.analysis.phrases) and len(old_project.analysis.expressions)
        has_caveat = any("emoji" in caveat for caveat in old_project.analysis.caveats())
        (new_project := workspace.mine_again(old_project)).mining_job.wait()
        assert (
            has_caveat
            == old_project.is_outdated
            == (new_project is not old_project)
            == (name == "Emoji, on words")
        )
        assert not new_project.is_outdated


def test_jobs_run_sequentially_in_fifo_order():
    order, queued_jobs = [], [Job(f"Job {index}") for index in range(5)]
    with jobs.QUEUE.acquire():
        for index, job in enumerate(queued_jobs):
            job.start(lambda _, index=index: order.append(index))
            while "in line" not in job.progress.stage:
                job.wait(0.01)
        queued_jobs[2].cancel()
        queued_jobs[2].wait()
    for job in queued_jobs:
        job.wait()
    assert (order, queued_jobs[2].error) == ([0, 1, 3, 4], "Job 2 was cancelled.")


@pytest.fixture
def class_project(tmp_path):
    ps.mine(ps.load_sample("teaching-english")).save(tmp_path / "class")
    shared = SharedProjects([tmp_path / "class"])
    return shared, *shared.projects.values()


def test_each_visitors_island_schemes_are_mined_once(class_project):
    shared, project = class_project
    selections = {b"%d" % index: ps.Selection(min_sum=index % 70 / 100) for index in range(80)}

    def request_all():
        return [
            project.request_island_schemes(shared.get_workspace(visitor_id), selection)
            for visitor_id, selection in selections.items()
        ]

    with mock.patch.object(island_schemes, "run_mining", wraps=island_schemes.run_mining) as mining:
        with jobs.QUEUE.acquire():
            first_jobs = request_all()
        for job in first_jobs:
            job.wait()
        assert request_all() == first_jobs
    assert mining.call_count == 70
    assert all(job.result is not None for job in first_jobs)


def test_a_job_is_cancelled_only_when_its_last_user_leaves(class_project):
    shared, project = class_project
    first, second = map(shared.get_workspace, (b"1", b"2"))
    with jobs.QUEUE.acquire():
        job = project.request_island_schemes(first, ps.Selection())
        assert project.request_island_schemes(second, ps.Selection()) is job
        project.cancel_island_schemes(first)
        assert "cancelled" in project.request_island_schemes(first, ps.Selection()).error
        job.wait(0.3)
        assert not job.error
        successor = project.request_island_schemes(second, ps.Selection(min_sum=0.5))
        job.wait()
    successor.wait()
    assert ("cancelled" in job.error, successor.error) == (True, "")


def test_uploads_can_be_restored_after_finishing_twice(workspace):
    drafts = workspace.drafts
    (draft := drafts.get(UPLOAD_SOURCE)).add_files([Upload("a.txt", b"One.")])
    for _ in range(2):
        drafts.finish_upload(draft)
        assert not drafts.get(UPLOAD_SOURCE).files
    drafts.restore_upload(draft)
    assert drafts.get(UPLOAD_SOURCE) is draft


@pytest.mark.slow
def test_low_memory_shows_a_warning_and_leaves_the_button_enabled(monkeypatch):
    def render_sample_source():
        from pages.shared.corpus_import import sources

        sources.render_sample_form()

    monkeypatch.setattr(limits, "get_available_memory", lambda: 1)
    clear_process_caches()
    app = AppTest.from_function(render_sample_source, default_timeout=120).run()
    assert any("may be slow or fail" in element.proto.body for element in app.get("html"))
    assert (app.button[0].label, app.button[0].disabled) == ("Mine this corpus", False)


def test_archive_member_options_persist_when_other_files_change(tmp_path):
    for directory in ("new", "old"):
        (tmp_path / "texts" / directory).mkdir(parents=True)
        (tmp_path / "texts" / directory / "a.txt").write_text("One. Two.")
    archive = Path(shutil.make_archive(tmp_path / "texts", "zip", tmp_path / "texts"))
    draft = ImportForm()
    draft.add_files([Upload("texts.zip", archive.read_bytes())])
    draft.corrections["old/a.txt"] = {"split": "lines"}
    draft.subcorpus = {"document": ["old/a.txt"], "folder": ["old"]}
    for change in (
        lambda: draft.add_files([Upload("b.txt", b"Three.")]),
        lambda: draft.remove_file("b.txt"),
    ):
        change()
        corpus = ps.import_corpus(list(draft.files.values()), **draft.build_read_options()).corpus
        for column in draft.subcorpus:
            values = corpus.documents[column]
            subcorpus = corpus.keep_documents(
                values.isin(draft.get_selected_values(column, list(values)))
            )
            assert list(subcorpus.sentences) == ["One. Two."]


def test_uploads_are_renamed_on_name_collision_and_deduplicated():
    draft = ImportForm()
    draft.add_files(Upload("a.txt", data) for data in (b"1", b"2", b"1", b"2"))
    assert list(draft.files.values()) == [Upload("a.txt", b"1"), Upload("a (2).txt", b"2")]
