"""CSV, TSV, xlsx and JSON Lines."""

import csv
import datetime
import io
import json

import openpyxl
import pytest

from phrasescope.errors import CorpusError
from phrasescope.readers.importer import import_corpus, read_corpus
from phrasescope.readers.sources import Upload

ANSWERS = [
    "The café opens at seven, and it is full by eight.",
    'She said "no" twice; then she left the room.',
    "NA",
    "None",
    "A naïve visitor asked, quite politely, about the ferry.",
]
HEADER = ["id", "speaker", "answer"]
ROWS = [[f"00{n}", "Zoë" if n % 2 else "Ann", text] for n, text in enumerate(ANSWERS, 1)]
GRIDS = {
    "plain": [HEADER, *ROWS],
    "title": [["Interviews, spring 2024"], [], HEADER, *ROWS],
    "padded title": [["Exported", "today", ""], ["", "", ""], HEADER, *ROWS],
    "no header": ROWS,
    "empty rows": [[], HEADER, ROWS[0], [], ["", "", ""], ["006", "Ann", ""], *ROWS[1:], []],
    "empty columns": [["", *row, ""] for row in [HEADER, *ROWS]],
    "unnamed index": [["", *HEADER[1:]], *ROWS],
    "question as header": [["Speaker", "What did you see there?"], *(row[1:] for row in ROWS)],
    "text first": [row[::-1] for row in [HEADER, *ROWS]],
    "one column": [["TEXT"], *([text] for text in ANSWERS)],
    "one column, title": [["Spring interviews"], [], ["answer"], *([text] for text in ANSWERS)],
    "text as a value": [["kind", "remark"], *(["text", text] for text in ANSWERS)],
    "one column, no header": [[text] for text in ANSWERS],
}


def format_delimited(rows, separator=","):
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=separator).writerows(rows)
    return buffer.getvalue()


def build_workbook_upload(**sheets):
    book = openpyxl.Workbook(write_only=True)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    buffer = io.BytesIO()
    book.save(buffer)
    return Upload("a.XLSX", buffer.getvalue())


def read_text_upload(name, text, **options):
    return read_corpus(Upload(name, text.encode()), **options)


@pytest.mark.parametrize("grid", GRIDS)
@pytest.mark.parametrize("separator", ",;\t|")
def test_delimited_text_is_read_in_every_layout(grid, separator):
    assert read_text_upload("a.CSV", format_delimited(GRIDS[grid], separator)).sentences == ANSWERS


@pytest.mark.parametrize("grid", GRIDS)
def test_workbooks_are_read_in_every_layout(grid):
    assert read_corpus(build_workbook_upload(Sheet=GRIDS[grid])).sentences == ANSWERS


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_excel_exports(encoding):
    data = ("sep=;\r\n" + format_delimited(GRIDS["plain"], ";")).encode(encoding)
    corpus = read_corpus(Upload("a.csv", data))
    assert corpus.sentences == ANSWERS
    assert corpus.documents.iloc[0].tolist() == ["a.csv, row 2", "001", "Zoë"]


@pytest.mark.parametrize("header", [[], ["text"], ["Answer"]])
def test_commas_in_one_unquoted_column_are_text(header):
    lines = ["When it rains, we stay in.", "If you like, we can go, or not.", "Well, that is all."]
    assert read_text_upload("a.csv", "\n".join([*header, *lines])).sentences == lines


def test_quotes_in_unquoted_tsv_are_text():
    lines = ['"Go home.', 'It is late."', "She went."]
    text = "id\ttext\n" + "".join(f"{n}\t{line}\n" for n, line in enumerate(lines))
    assert read_text_upload("a.tsv", text).sentences == lines


def test_a_cell_may_hold_many_lines_and_sentences():
    corpus = read_text_upload(
        "a.csv", format_delimited([["id", "text"], ["1", "One. Two.\nThree. " * 20_000]])
    )
    assert len(corpus.documents) == 1
    assert corpus.sentences == ["One.", "Two.", "Three."] * 20_000


def test_url_column_is_not_selected_as_the_text_column():
    text = "link,remark\nhttps://example.org/a/very/long/address/indeed,Quite short.\n"
    assert read_text_upload("a.csv", text).sentences == ["Quite short."]


def test_column_named_text_is_selected_unless_it_contains_titles():
    assert read_text_upload(
        "a.csv", "text,gloss\nIl pleut fort.,It is raining very hard."
    ).sentences == ["Il pleut fort."]
    rows = [["text", "line"], *(["Emma", answer] for answer in ANSWERS)]
    assert read_text_upload("a.csv", format_delimited(rows)).sentences == ANSWERS


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("id,name,answer\n1,Ann,\n2,Bob,", "only single words"),
        ("id,text\n1,<b>Bold</b> move.", "HTML tags"),
        ("id,text\n1,One.\n2,", "1 row with no text"),
        ("Title\nid,text\n1,One.", "1 row above the header"),
    ],
)
def test_report_notes_table_irregularities(text, note):
    assert note in import_corpus(Upload("a.csv", text.encode())).files.note[0]


def test_columns_with_reserved_names_are_renamed():
    data = b"document,folder,text\nD1,F1,Hello there.\n"
    documents = read_corpus([Upload("x/a.csv", data), Upload("y/a.csv", data)]).documents
    assert documents.iloc[0].to_dict() == {
        "document": "x/a.csv, row 2",
        "folder": "x",
        "document (column)": "D1",
        "folder (column)": "F1",
    }


def test_missing_column_is_reported_with_the_available_columns():
    report = import_corpus(
        Upload("a.csv", format_delimited(GRIDS["plain"]).encode()), column="reply"
    )
    assert "no column “reply”" in report.files.problem[0]
    assert report.columns == HEADER


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.csv", 'id,text\n1,Fine.\n2,"Open.\n3,Lost.\n', "quote that opens a cell on line 3"),
        ("a.csv", "id,text\n1,Fine.\n2,Well, cut.\n", "Row 3 has 3 cells"),
        ("a.csv", "id,score\n1,2.5\n2,3.5\n", "no text"),
        ("a.csv", "id,speaker,answer\n", "no text"),
        ("a.csv", "speaker,text\nAnn,\nBob,\n", "no text"),
        ("a.csv", "", "no text"),
        ("a.jsonl", '{"text": "Fine."}\n{"text": "Cut\n{"text": "More."}', "line 2"),
        ("a.jsonl", "{}", "no text"),
    ],
)
def test_malformed_or_empty_table_is_rejected_with_its_cause(name, text, cause):
    with pytest.raises(CorpusError, match=cause):
        read_text_upload(name, text)


def test_sheets_with_the_same_text_column_are_read_and_others_are_noted():
    second_sheet_rows = [
        ["when", "n", "answer"],
        [datetime.date(2024, 5, 1), 3.0, "It rained all day."],
    ]
    report = import_corpus(
        build_workbook_upload(About=[["Notes"], ["By Ann."]], A=GRIDS["plain"], B=second_sheet_rows)
    )
    assert report.corpus.sentences == [*ANSWERS, "It rained all day."]
    last_document = report.corpus.documents.iloc[-1]
    assert last_document[["sheet", "when", "n"]].tolist() == ["B", "2024-05-01", "3"]
    assert "sheet “About” left out" in report.files.note[0]


RECORDS = [{"id": n, "by": {"name": "Ann"}, "body": text} for n, text in enumerate(ANSWERS)]


@pytest.mark.parametrize(
    "text",
    [
        "\n\n".join(map(json.dumps, [*RECORDS, {"id": 9, "body": None}])),
        json.dumps(RECORDS, indent=2),
        json.dumps({"version": 1, "data": RECORDS}),
    ],
    ids=["lines", "list", "wrapped list"],
)
def test_json_records(text):
    corpus = read_text_upload("a.jsonl", text)
    assert corpus.sentences == ANSWERS
    assert corpus.documents.iloc[1].to_dict() == {
        "document": "a.jsonl, row 2",
        "id": "1",
        "by.name": "Ann",
    }


def test_lone_surrogate_is_replaced():
    corpus = read_text_upload("a.jsonl", r'{"by": "\ud83d", "text": "Cut \ud83d off. Next one."}')
    assert corpus.sentences == ["Cut ? off.", "Next one."]
