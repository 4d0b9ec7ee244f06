"""Analyses and shortlists saved by a released version load without data loss."""

import hashlib
import io
import json
import lzma
import shutil

import pytest

import phrasescope as ps
from tests.support.paths import DATA_DIRECTORY
from tests.support.saved_contents import describe_analysis, describe_corpus, describe_shortlist

FORMAT_2 = DATA_DIRECTORY / "format-2"


def read_json(path):
    return json.loads(path.read_bytes())


EXPECTED = read_json(FORMAT_2 / "expected.json")


def load_and_round_trip(path):
    """Return the analysis at `path`, and the same after a round trip through the current format."""
    analysis = ps.load(path)
    analysis.save(buffer := io.BytesIO())
    return analysis, ps.load(buffer)


@pytest.fixture
def install_shortlist(tmp_path, monkeypatch):
    """A function that copies a shortlist file into the released app's shortlist directory."""
    monkeypatch.setenv("PHRASESCOPE_DATA", str(tmp_path / "released"))
    (directory := tmp_path / "released" / "shortlists").mkdir(parents=True)
    return lambda path, file_name: shutil.copyfile(path, directory / file_name)


@pytest.mark.parametrize("name", EXPECTED["corpora"])
def test_a_format_2_corpus_loads_losslessly(name):
    assert describe_corpus(ps.load_corpus(FORMAT_2 / f"{name}.zip")) == EXPECTED["corpora"][name]


@pytest.mark.parametrize("name", EXPECTED["analyses"])
def test_a_format_2_analysis_loads_losslessly(name):
    for analysis in load_and_round_trip(FORMAT_2 / f"{name}.zip"):
        assert describe_corpus(analysis.corpus) == EXPECTED["corpora"][name]
        assert describe_analysis(analysis) == EXPECTED["analyses"][name]


def test_loading_an_unmined_format_2_file_raises_storage_error():
    with pytest.raises(ps.StorageError, match="has not been mined"):
        ps.load(FORMAT_2 / "unmined.zip")


def test_a_format_2_shortlist_loads_losslessly(install_shortlist):
    corpus = ps.load_corpus(FORMAT_2 / "characters.zip")
    install_shortlist(FORMAT_2 / "shortlist.json", f"{corpus.checksum}.json")
    shortlist = ps.Shortlist.of(corpus)
    assert describe_shortlist(shortlist) == EXPECTED["shortlist"]
    assert list(shortlist.table(corpus)["frequency"]) == EXPECTED["shortlist_frequencies"]


def test_a_shortlist_embedded_in_a_format_2_analysis_merges_losslessly():
    shortlist = ps.Shortlist()
    shortlist.merge(ps.Upload("a.phrasescope", (FORMAT_2 / "carried_shortlist.zip").read_bytes()))
    assert describe_shortlist(shortlist) == EXPECTED["shortlist"]


@pytest.fixture
def unpack_reference(shared_directory, tmp_path):
    """A function that unpacks a file of ../shared/saved_files, and returns its path and its entry
    in expected.json.
    """

    def unpack(version, name):
        directory = shared_directory / "saved_files" / f"format-{version}"
        path = tmp_path / f"{name}.phrasescope"
        path.write_bytes(lzma.decompress((directory / f"{path.name}.xz").read_bytes()))
        return path, read_json(directory / "expected.json")[name]

    return unpack


@pytest.mark.parametrize("name", ["characters", "words"])
def test_a_format_1_reference_analysis_loads_losslessly(unpack_reference, name):
    path, expected = unpack_reference(1, name)
    for analysis in load_and_round_trip(path):
        assert {
            "rho": list(analysis.convergence["rho"]),
            "function_words": sorted(analysis.function_words["text"]),
            "phrases": len(analysis.phrases),
            "uses": analysis.phrases["uses"].sum(),
        } == expected


@pytest.mark.parametrize(
    "name", ["characters", "words_with_index", "dictionary_words", "induced_words", "annotated"]
)
def test_a_format_2_reference_analysis_loads_losslessly(unpack_reference, name):
    path, expected = unpack_reference(2, name)
    expected_hit_counts = expected.pop("searches", {})
    for analysis in load_and_round_trip(path):
        corpus, uses = analysis.corpus, analysis.mining.uses
        assert {
            "sentences": hashlib.sha256("\n".join(corpus.sentences).encode()).hexdigest(),
            "rho": list(analysis.convergence["rho"]),
            "candidates_used": (uses > 0).sum(),
            "uses": uses.sum(),
            "struck": list(analysis.selection.struck),
            "min_sum": analysis.selection.min_sum,
            "documents": corpus.documents.to_dict("list"),
        } == expected
        for pattern, hit_count in expected_hit_counts.items():
            assert len(ps.find(corpus, pattern)) == hit_count


@pytest.mark.parametrize("version", [1, 2])
def test_a_reference_shortlist_loads_losslessly(
    shared_directory, unpack_reference, install_shortlist, version
):
    [path] = (shared_directory / "saved_files" / f"format-{version}" / "shortlists").iterdir()
    install_shortlist(path, path.name)
    corpus = ps.load_corpus(unpack_reference(version, "characters")[0])
    entries = describe_shortlist(ps.Shortlist.of(corpus))
    for entry, expected in zip(entries, read_json(path)["entries"], strict=True):
        assert {field: entry[field] for field in expected} == expected
