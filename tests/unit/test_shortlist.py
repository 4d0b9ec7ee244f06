"""Shortlist edits, undo and merges lose no data."""

import json

import pytest

import phrasescope as ps
from phrasescope.export.tables import table_bytes
from tests.support.paths import DATA_DIRECTORY


@pytest.fixture(params=["on disk", "in memory"])
def shortlist(request, tmp_path):
    result = ps.Shortlist(tmp_path / "list.json" if request.param == "on disk" else None)
    for text in "abc":
        result.add(text, f"on {text}")
        for sentence in "123":
            result.add_example(text, sentence, "source")
    return result


def join_example_sentences(entry):
    return "".join(example["sentence"] for example in entry.examples)


@pytest.mark.parametrize(
    ("base_note", "new_note", "expected"),
    [
        ("on a", "new", "new"),
        ("on a", "", ""),
        ("older", "new", "on a\n\nnew"),
        ("older", "", "on a"),
        ("older", "on a, continued", "on a, continued"),
    ],
)
def test_note_is_replaced_only_if_the_base_version_is_current(
    shortlist, base_note, new_note, expected
):
    assert shortlist.revise_note("a", base_note, new_note) == shortlist.get("a").note == expected


def test_undoing_removals_restores_the_list_in_its_order(shortlist):
    before = shortlist.entries()
    undos = [shortlist.remove_example("b", "2"), shortlist.remove("b"), shortlist.remove("a")]
    assert [entry.text for entry in shortlist.entries()] == ["c"]
    for undo in reversed(undos):
        undo()
    assert shortlist.entries() == before


def test_undo_preserves_later_edits(shortlist):
    undo = shortlist.remove("a")
    shortlist.add("a", "again")
    shortlist.add_example("a", "4", "source")
    undo()
    assert (shortlist.get("a").note, join_example_sentences(shortlist.get("a"))) == (
        "on a\n\nagain",
        "1234",
    )


def test_removing_an_example_does_not_restore_a_removed_entry(shortlist):
    shortlist.remove("a")
    assert shortlist.remove_example("a", "1") is shortlist.remove("a") is shortlist.get("a") is None


def test_released_shortlist_loads_without_data_loss(tmp_path):
    released_bytes = (DATA_DIRECTORY / "shortlist-1.json").read_bytes()
    (tmp_path / "list.json").write_bytes(released_bytes)
    shortlist = ps.Shortlist(tmp_path / "list.json")
    shortlist.add("new")
    stored = [{"text": e.text, "note": e.note, "examples": e.examples} for e in shortlist.entries()]
    assert stored[:-1] == json.loads(released_bytes)["entries"]
    corpus = ps.Corpus.from_sentences(["In der Küche? Wo? Wos in die Küche."])
    assert list(shortlist.table(corpus).frequency) == [1, 1, 2, 1, 0]


@pytest.mark.parametrize("format", ["xlsx", "csv", "json"])
def test_a_saved_table_merges_back_with_its_queries(sotu_analysis, format):
    shortlist = ps.Shortlist()
    shortlist.add("at the * of", "=a frame\n\nover two lines")
    shortlist.add(ps.Query("Polish", match_case=True), "the people")
    shortlist.add(ps.Query("-ing?", wildcards=False))
    shortlist.add_example("at the * of", "At the end of it.", "a.txt")
    table = shortlist.table(sotu_analysis.corpus)
    upload, merged = ps.Upload(f"list.{format}", table_bytes(table, format)), ps.Shortlist()
    assert merged.merge(upload) == 3
    assert (
        merged.table(sotu_analysis.corpus).drop(columns="note").equals(table.drop(columns="note"))
    )
    assert merged.entries()[0].note.split() == shortlist.entries()[0].note.split()
    before = shortlist.entries()
    assert (shortlist.merge(upload), shortlist.entries()) == (0, before)


@pytest.mark.parametrize(
    ("name", "text", "encoding"),
    [
        ("list.txt", "à propos\r\n\r\nbien sûr\r\n", "utf-16"),
        ("list.csv", "My list\nNote;Phrase\nx;à propos\n;\ny;bien sûr\n", "utf-8-sig"),
        ("list.csv", "à propos\nbien sûr\n", "utf-8"),
    ],
)
def test_plain_text_and_csv_lists_are_merged(name, text, encoding):
    shortlist = ps.Shortlist()
    shortlist.merge(ps.Upload(name, text.encode(encoding)))
    assert [entry.text for entry in shortlist.entries()] == ["à propos", "bien sûr"]


def test_shortlist_of_an_earlier_corpus_version_can_be_merged():
    old, new = (
        ps.Corpus.from_sentences([text], "Mine") for text in ("a typpo here", "a typo here")
    )
    ps.Shortlist.of(old).add("here", "old note")
    shortlist = ps.Shortlist.of(new)
    shortlist.add(" Here ", "new note")
    (other,) = shortlist.others()
    assert (other.corpus_name, shortlist.merge(other)) == ("Mine", 0)
    assert shortlist.entries()[0].note == "new note\n\nold note"


def test_merge_does_not_conflate_similar_notes_or_words():
    target, source = ps.Shortlist(), ps.Shortlist()
    for text, note, source_note in (
        ("a", "sense 1", "sense 12"),
        ("b", "not idiomatic", "idiomatic"),
    ):
        target.add(text, note)
        source.add(text, source_note)
    for _ in range(2):
        target.merge(source)
    assert [e.note for e in target.entries()] == [
        "sense 1\n\nsense 12",
        "not idiomatic\n\nidiomatic",
    ]
    assert target.add_all(map(ps.Query, ["kir", "KIR", "Straße", "STRASSE"])) == 3
