"""Paths, archives, options, the import report and the limits."""

import gzip
import json
import lzma

import pytest

from phrasescope.errors import Cancelled, CorpusError, SettingError
from phrasescope.readers import sources
from phrasescope.readers.importer import UnreadFileWarning, import_corpus, read_corpus
from phrasescope.readers.sources import Upload
from tests.support.file_builders import build_zip

PNG_BYTES = b"\x89PNG\r\n\x1a\n" + bytes(range(256))


def write_files(directory, files):
    for name, text in files.items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_text(text, "utf-8")
    return directory


def test_reference_inputs_give_the_expected_results(shared_directory):
    expected = json.loads((shared_directory / "inputs/expected.json").read_text("utf-8"))
    assert expected
    for name, outcome in expected.items():
        report = import_corpus(shared_directory / "inputs" / name)
        if "sentences" in outcome:
            assert list(report.require_corpus().sentences) == outcome["sentences"], name
        else:
            assert report.corpus is None, name
            assert outcome["refused_because"] in report.files.problem[0], name


def test_directory_is_read_in_natural_order_without_system_files(tmp_path):
    system_files = dict.fromkeys(
        [".DS_Store", "Thumbs.db", "~$essay.docx", ".git/config"], "Litter."
    )
    files = {"10.txt": "Ten.", "2.TXT": "Two.", "b.log": "Bee.", "A": "Ay.", ".hidden": "Kept."}
    corpus = read_corpus(write_files(tmp_path / "texts", files | system_files))
    assert corpus.name == "texts"
    assert corpus.sentences == ["Kept.", "Two.", "Ten.", "Ay.", "Bee."]
    assert list(corpus.documents.document) == [".hidden", "2.TXT", "10.txt", "A", "b.log"]
    assert corpus.metadata_columns == []


@pytest.mark.parametrize("packing", ["folder", "zip", "uploads"])
def test_subdirectories_become_metadata(tmp_path, packing):
    files = {"all/news/a.txt": "One.", "all/novels/old/a.txt": "Two.", "all/z.txt": "Three."}
    source = {
        "folder": write_files(tmp_path / "texts", files),
        "zip": Upload("texts.zip", build_zip(files)),
        "uploads": [Upload(name, text.encode()) for name, text in files.items()],
    }[packing]
    documents = read_corpus(source).documents
    assert list(documents.document) == list(files)
    assert list(documents.folder) == ["news", "novels/old", ""]


def test_duplicate_file_names_get_a_numeric_suffix(tmp_path):
    write_files(tmp_path, {"x/a.txt": "One.", "y/a.txt": "Two."})
    corpus = read_corpus([tmp_path / "x/a.txt", str(tmp_path / "y/a.txt")])
    assert list(corpus.documents.document) == ["a.txt", "a (2).txt"]


def test_symlink_cycle_is_not_followed(tmp_path):
    write_files(tmp_path, {"a.txt": "One."})
    (tmp_path / "loop").symlink_to(tmp_path)
    assert read_corpus(tmp_path).sentences == ["One."]


@pytest.mark.parametrize(("extension", "compress"), [("gz", gzip.compress), ("xz", lzma.compress)])
def test_compressed_file_is_read_by_its_inner_extension(extension, compress):
    upload = Upload(f"a.csv.{extension}", compress(b"id,text\n1,Hello there.\n"))
    assert read_corpus(upload).sentences == ["Hello there."]


def test_a_bad_file_is_reported_and_the_rest_is_read():
    members = {"a.txt": "One.", "b.bin": PNG_BYTES, "c.docx": "x", "d.zip": "x", "e.txt": " "}
    upload = Upload("batch.zip", build_zip(members))
    problems = import_corpus(upload).files.set_index("file").problem
    assert problems["a.txt"] == ""
    assert "not text" in problems["b.bin"]
    assert "not a valid docx" in problems["c.docx"]
    assert "not a valid zip" in problems["d.zip"]
    assert "no text" in problems["e.txt"]
    with pytest.warns(UnreadFileWarning) as caught:
        assert read_corpus(upload).sentences == ["One."]
    assert len(caught) == 4


def test_error_lists_each_cause_when_no_file_is_read(tmp_path):
    (tmp_path / "hollow").mkdir()
    with pytest.raises(
        CorpusError, match=r"(?s)gone.txt.*no such file.*hollow.*no files.*not text"
    ):
        read_corpus([tmp_path / "gone.txt", tmp_path / "hollow", Upload("p.txt", PNG_BYTES)])


@pytest.mark.parametrize("source", [None, 7, b"bytes", [], "", [["a"]], Upload("a", "text")])
def test_invalid_source_is_rejected(source):
    with pytest.raises(CorpusError):
        read_corpus(source)


@pytest.mark.parametrize(
    "option",
    [
        {"split": "words"},
        {"language": "xx"},
        {"encoding": "utf-9"},
        {"encoding": "hex"},
        {"column": 2},
    ],
)
def test_error_names_the_invalid_option(option):
    with pytest.raises(SettingError, match=next(iter(option))):
        read_corpus(Upload("a.txt", b"One."), **option)


def test_overrides_apply_to_their_file_only():
    uploads = [
        Upload("a.txt", b"One. Two."),
        Upload("b.txt", "Ačiū. Labas.".encode("cp1257")),
        Upload("c.csv", b"text,gloss\nUno.,One more.\n"),
    ]
    overrides = {"b.txt": {"encoding": "cp1257", "split": "lines"}, "c.csv": {"column": "Gloss"}}
    report = import_corpus(uploads, overrides=overrides)
    assert report.corpus.sentences == ["One.", "Two.", "Ačiū. Labas.", "One more."]
    assert list(report.files.sentences) == [2, 1, 1]
    assert list(report.files.text_column) == ["", "", "gloss"]
    assert report.columns == ["text", "gloss"]


def test_error_names_the_wrong_encoding():
    with pytest.raises(CorpusError, match="not in the encoding utf-8"):
        read_corpus(Upload("a.txt", "Café crème brûlée.".encode("cp1252")), encoding="utf-8")


@pytest.mark.slow
@pytest.mark.parametrize("text", ["a" * 1_000_000, "word " * 200_000], ids=["a", "word"])
def test_overlong_sentence_is_split_and_reported(text):
    report = import_corpus(Upload("a.txt", text.encode()))
    assert "".join(report.corpus.sentences).replace(" ", "") == text.replace(" ", "")
    assert report.files.sentences[0] == len(report.corpus.sentences) >= 100
    assert "1 sentence over 10,000 characters" in report.files.note[0]


@pytest.mark.parametrize(
    "bomb",
    [
        Upload("bomb.zip", build_zip({"a.txt": "a" * 6_000})),
        Upload(
            "bomb.zip", build_zip({f"{n}.zip": build_zip({"a.txt": "a" * 3_000}) for n in "12"})
        ),
        Upload("bomb.docx", build_zip({"word/document.xml": "a" * 6_000})),
        Upload("bomb.xlsx", build_zip({"xl/workbook.xml": "a" * 6_000})),
        Upload("bomb.gz", gzip.compress(b"a" * 6_000)),
    ],
)
def test_only_the_file_that_decompresses_over_the_size_limit_is_rejected(monkeypatch, bomb):
    monkeypatch.setattr(sources, "MAX_BYTES", 5_000)
    report = import_corpus([bomb, Upload("good.txt", b"One.")])
    assert "size limit" in report.files.problem[0]
    assert report.corpus.sentences == ["One."]


def test_total_size_over_the_limit_is_rejected(monkeypatch):
    monkeypatch.setattr(sources, "MAX_BYTES", 5_000)
    with pytest.raises(CorpusError, match=r"Together.*size limit"):
        read_corpus([Upload(name, b"a" * 3_000) for name in "ab"])


def test_archive_nesting_depth_is_limited():
    data = build_zip({"a.txt": "One."})
    for _ in range(sources.MAX_ARCHIVE_DEPTH - 1):
        data = build_zip({"inner.zip": data})
    assert read_corpus(Upload("a.zip", data)).sentences == ["One."]
    with pytest.raises(CorpusError, match="nests archives"):
        read_corpus(Upload("a.zip", build_zip({"inner.zip": data})))


def test_progress_callback_receives_fractions_and_can_cancel():
    uploads = [Upload(name, b"One. Two. " * 2_000) for name in "ab"]
    fractions = []
    read_corpus(uploads, watch=lambda progress: fractions.append(progress.fraction))
    assert fractions == sorted(fractions)
    assert (fractions[0], fractions[-1]) == (0, 1)
    assert any(0 < fraction < 0.5 for fraction in fractions)

    def cancel_import(progress):
        if progress.fraction:
            raise Cancelled

    with pytest.raises(Cancelled):
        import_corpus(uploads, watch=cancel_import)
