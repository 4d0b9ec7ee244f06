import io
import json
import os
import random
import subprocess
import sys
import zipfile

import numpy as np
import pytest
from pandas.testing import assert_frame_equal

import phrasescope as ps
from phrasescope.storage import library
from tests.support.paths import DATA_DIRECTORY
from tests.support.small_corpora import get_column_by_text


@pytest.fixture
def saved(tmp_path):
    path = tmp_path / "lesson.phrasescope"
    ps.mine(ps.load_sample("teaching-english")).save(path, with_index=True)
    return path


def rewrite_zip_member(path, member_name, transform):
    buffer = io.BytesIO()
    with zipfile.ZipFile(path) as source, zipfile.ZipFile(buffer, "w") as target:
        for member in source.namelist():
            data = source.read(member)
            target.writestr(member, transform(data) if member == member_name else data)
    return buffer


@pytest.mark.parametrize(
    ("sample", "alphabet"), [("teaching-german", "words"), ("teaching-chinese", "characters")]
)
@pytest.mark.parametrize("with_index", [False, True])
@pytest.mark.parametrize("words", [None, "auto"])
def test_save_and_load_round_trip(tmp_path, sample, alphabet, with_index, words):
    unselected_analysis = ps.mine(
        ps.load_sample(sample), "words" if words else alphabet, words=words
    )
    analysis = unselected_analysis.select("overlap", min_count=3)
    analysis.save(tmp_path / "x", with_index=with_index)
    loaded = ps.load(tmp_path / "x")
    assert (loaded.selection, loaded.corpus.name) == (analysis.selection, analysis.corpus.name)
    for name in ps.list_tables(analysis):
        assert_frame_equal(ps.get_table(loaded, name), ps.get_table(analysis, name))
    assert_frame_equal(loaded.rank_history(), analysis.rank_history())


def test_a_file_of_format_1_still_opens():
    analysis = ps.load(DATA_DIRECTORY / "format-1.zip")
    assert list(analysis.convergence.rho) == [86 / 103, 2 / 19, 0, 0]
    assert_frame_equal(analysis.candidates, ps.mine(analysis.corpus, "characters").candidates)
    assert "mine it again" in analysis.caveats()[-1]
    old_key = library.compute_key(analysis.corpus, "characters", 50, analysis.mining.rules)
    assert old_key != library.compute_key(analysis.corpus, "characters", 50)


def test_released_analysis_is_unchanged_after_loading_and_resaving():
    data_directory = DATA_DIRECTORY
    expected = json.loads((data_directory / "format-1-words.json").read_bytes())
    released = ps.load(data_directory / "format-1-words.zip")
    released.save(buffer := io.BytesIO())
    for analysis in (released, ps.load(buffer)):
        assert analysis.selection == ps.Selection("overlap", min_count=3)
        assert list(analysis.corpus.documents.year) == ["1990", "2000"]
        assert list(analysis.function_words.text) == expected["function_words"]
        assert get_column_by_text(analysis.phrases, "uses") == expected["phrases"]
        assert len(analysis.schemes) == expected["schemes"]
        assert analysis.summary()["sentences left whole"] == expected["left_whole"]
        assert (
            analysis.decompose(analysis.corpus.sentences[0]).phrases == expected["first_sentence"]
        )


@pytest.mark.parametrize("alphabet", ["characters", "words"])
def test_saved_file_is_small_and_includes_the_shortlist_only_on_request(
    sotu_analysis, tmp_path, alphabet
):
    analysis, shortlist = ps.mine(sotu_analysis.corpus, alphabet), ps.Shortlist()
    shortlist.add("health care", "private")
    analysis.save(tmp_path / "plain.phrasescope")
    analysis.save(tmp_path / "noted.phrasescope", shortlist)
    assert (tmp_path / "noted.phrasescope").stat().st_size <= 4 * len(sotu_analysis.corpus.text)
    merged = ps.Shortlist()
    merged.merge(tmp_path / "noted.phrasescope")
    assert merged.entries() == shortlist.entries()
    with pytest.raises(ps.StorageError, match="without a shortlist"):
        merged.merge(tmp_path / "plain.phrasescope")


def test_a_corpus_is_saved_without_being_mined(tmp_path):
    documents = [ps.Document("a", ["Işık geldi."], {"year": "1"}), ps.Document("b", ["ışık"])]
    ps.save_corpus(ps.Corpus.from_documents(documents, "Işık", "tr"), tmp_path / "x")
    corpus = ps.load_corpus(tmp_path / "x")
    assert (corpus.name, len(ps.find(corpus, "ışık")), list(corpus.documents.year)) == (
        "Işık",
        2,
        ["1", ""],
    )
    with pytest.raises(ps.StorageError, match="not been mined"):
        ps.load(tmp_path / "x")


@pytest.mark.parametrize("retained_fraction", [0, 0.01, 0.5, 0.999])
def test_truncated_file_is_rejected(saved, retained_fraction):
    data = saved.read_bytes()
    saved.write_bytes(data[: int(len(data) * retained_fraction)])
    with pytest.raises(ps.StorageError, match="truncated"):
        ps.load(saved)


def test_corrupt_byte_is_rejected_or_has_no_effect(saved):
    data, expected, error_count = saved.read_bytes(), ps.load(saved).candidates, 0
    for offset in random.Random(0).sample(range(len(data)), 100):
        try:
            loaded = ps.load(
                io.BytesIO(data[:offset] + bytes([data[offset] ^ 0x41]) + data[offset + 1 :])
            )
        except ps.StorageError:
            error_count += 1
        else:
            assert_frame_equal(loaded.candidates, expected)
    assert error_count > 80


@pytest.mark.parametrize("name", ["longest", "prefix", "suffix", "suffix_array", "first_rank"])
def test_out_of_bounds_indices_are_rejected(saved, name):
    def corrupt_array(data):
        array, buffer = np.load(io.BytesIO(data)), io.BytesIO()
        array[5] = 4_000_000_000
        np.save(buffer, array)
        return buffer.getvalue()

    with pytest.raises(ps.StorageError, match="damaged"):
        ps.load(rewrite_zip_member(saved, f"{name}.npy", corrupt_array))


def test_errors_distinguish_newer_format_and_missing_paths(saved):
    newer = rewrite_zip_member(
        saved, "header.json", lambda data: json.dumps(json.loads(data) | {"version": 3})
    )
    with pytest.raises(ps.StorageError, match="newer"):
        ps.load(newer)
    with pytest.raises(ps.StorageError, match="cannot be opened"):
        ps.load(saved.with_name("absent"))
    with pytest.raises(ps.StorageError, match="cannot be written"):
        ps.load(saved).save(saved.parent / "absent" / "x")


@pytest.mark.slow
def test_killing_a_save_leaves_the_existing_file_intact(saved):
    script = """
import sys, time, numpy, phrasescope as ps
analysis = ps.load(sys.argv[1])
numpy.lib.format.write_array = lambda *a, **k: (print("writing", flush=True), time.sleep(60))
analysis.select("overlap").save(sys.argv[1])
"""
    before = saved.read_bytes()
    with subprocess.Popen([sys.executable, "-c", script, saved], stdout=subprocess.PIPE) as process:
        assert process.stdout.readline().strip() == b"writing"
        process.kill()
    assert saved.read_bytes() == before


def test_keys_depend_on_content_and_settings_and_reject_path_traversal():
    corpus = ps.Corpus.from_sentences(["a b", "b a"])
    key = library.compute_key(corpus, "words", 50)
    assert key == library.compute_key(corpus.renamed("other"), "words", 50)
    assert key != library.compute_key(corpus, "characters", 50)
    assert key != library.compute_key(ps.Corpus.from_sentences(["a b"]), "words", 50)
    with pytest.raises(ps.StorageError):
        library.get_analysis_path("../../elsewhere")


def test_only_stale_temp_files_are_deleted():
    directory = library.get_analysis_path("0" * 16).parent
    directory.mkdir(parents=True)
    for name in (".old.partial", ".being-written.partial"):
        (directory / name).touch()
    os.utime(directory / ".old.partial", (0, 0))
    assert library.list_saved_analyses() == []
    assert [path.name for path in directory.iterdir()] == [".being-written.partial"]


def test_analysis_with_an_index_is_memory_mapped_and_validated(sotu_analysis, tmp_path):
    sotu_analysis.save(path := tmp_path / "kept", with_index=True)
    longest = ps.load(path).mining.candidates.longest
    assert os.name == "nt" or isinstance(longest.base.base, memoryview)
    assert (longest == sotu_analysis.mining.candidates.longest).all()

    data = bytearray(path.read_bytes())
    data[data.index(sotu_analysis.mining.steps[-1].overlap_counts.tobytes())] ^= 1
    (tmp_path / "damaged").write_bytes(data)
    with pytest.raises(ps.StorageError, match="damaged"):
        ps.load(tmp_path / "damaged")
