"""Files are written with the member names and keys that stored data already has."""

import io
import json
import zipfile

import pytest

import phrasescope as ps
from phrasescope.workspace import LocalWorkspace
from phrasescope.workspace.predecessors import Predecessor
from tests.support.paths import DATA_DIRECTORY

FORMAT_2 = DATA_DIRECTORY / "format-2"


@pytest.mark.parametrize("name", ["characters", "words_with_index", "induced_words", "annotated"])
def test_resaved_analysis_matches_the_released_file(name):
    path = FORMAT_2 / f"{name}.zip"
    ps.load(path).save(file := io.BytesIO(), with_index=name == "words_with_index")
    with zipfile.ZipFile(file) as actual, zipfile.ZipFile(path) as expected:
        assert actual.namelist() == expected.namelist()
        for member in expected.namelist():
            assert actual.read(member) == expected.read(member), member


def test_resaved_shortlist_matches_the_released_file():
    path = FORMAT_2 / "shortlist.json"
    actual = json.loads(ps.Shortlist(path).as_bytes())
    assert actual["entries"] == json.loads(path.read_bytes())["entries"]


def test_the_edit_history_has_fixed_keys(tmp_path, monkeypatch):
    monkeypatch.setenv("PHRASESCOPE_DATA", str(tmp_path))
    workspace = LocalWorkspace()
    project = workspace.open_corpus(ps.load_sample("teaching-english"))
    project.mining_job.wait()
    with workspace.get_decisions(project).edit_shortlist("Added") as shortlist:
        shortlist.add("in the *")
    [edit] = json.loads((tmp_path / f"history/{project.key}-index.json").read_bytes())
    data = (tmp_path / f"history/{project.key}-{edit.pop('id')}.json").read_bytes()
    assert edit == {
        "description": "Added",
        "section_names": ["shortlist"],
        "byte_count": len(data),
        "is_merge": False,
        "is_undone": False,
    }
    [change] = json.loads(data)["shortlist"]
    assert len(change.pop("digest_after")) == 16
    key = f'["in the *", false, false, true, {ps.Query("in the *").gap}, []]'
    assert change == {"key": key, "index_before": 0, "value_before": None}


def test_a_carry_over_offer_has_fixed_keys():
    stored = {"name": "Letters", "key": "0123456789abcdef", "checksum": "6ae0"}
    assert Predecessor.from_json(stored).to_json() == stored
