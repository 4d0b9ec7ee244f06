"""Memory use for reading a workbook depends on its filled cell count, not on cell addresses."""

import datetime
import io
import subprocess
import sys
import zipfile

import openpyxl
import pytest

import phrasescope as ps
from phrasescope.readers.formats import xlsx
from phrasescope.readers.formats.spreadsheets import read_sheets
from tests.support.paths import DATA_DIRECTORY

pytestmark = pytest.mark.slow

ROWS = [["file", "text"], ["a.txt", "It rains."], ["b.txt", "We stay in."]]
XLS_PATH = DATA_DIRECTORY / "stray-cell.xls"
SENTENCES = ["It rains.", "We stay in."]


def build_xlsx(rows, extra_cells=None, merged_range=None):
    workbook = openpyxl.Workbook()
    for row in rows:
        workbook.active.append(row)
    for address, value in (extra_cells or {}).items():
        workbook.active[address] = value
    if merged_range:
        workbook.active.merged_cells.add(merged_range)
    workbook.save(buffer := io.BytesIO())
    return buffer.getvalue()


def build_zip(members):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def build_ods(*rows):
    table = f'<table:table table:name="Sheet">{"".join(rows)}</table:table>'
    return build_zip(
        {
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest/>",
            "content.xml": f"<office:document-content>{table}</office:document-content>",
        }
    )


def format_ods_row(*cells, repeats=1):
    content = "".join(cells)
    return f'<table:table-row table:number-rows-repeated="{repeats}">{content}</table:table-row>'


def format_ods_cell(text="", repeats=1, attributes='office:value-type="string"'):
    start = f'<table:table-cell table:number-columns-repeated="{repeats}"'
    return (
        f"{start} {attributes}><text:p>{text}</text:p></table:table-cell>" if text else f"{start}/>"
    )


def build_workbook_with_distant_cell(extension, column_name):
    if extension == "xlsx":
        return build_xlsx(ROWS, {f"{column_name}1048576": "x"})
    gap = openpyxl.utils.column_index_from_string(column_name) - 1
    return build_ods(
        *(format_ods_row(*map(format_ods_cell, row)) for row in ROWS),
        format_ods_row(format_ods_cell(repeats=16_384), repeats=1_048_572),
        format_ods_row(format_ods_cell(repeats=gap), format_ods_cell("x")),
    )


def measure_peak_memory_growth(paths):
    """Return the bytes by which reading `paths` raises the peak memory of a new process."""
    script = """
import re, sys, pathlib
from phrasescope.readers.formats.spreadsheets import read_sheets
def get_peak():
    return int(re.search(r"VmHWM:\\s*(\\d+)", pathlib.Path("/proc/self/status").read_text())[1])
before = get_peak()
for path in sys.argv[1:]:
    assert read_sheets(pathlib.Path(path).read_bytes())
print((get_peak() - before) * 1024)
"""
    return int(subprocess.check_output([sys.executable, "-c", script, *paths]))


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak memory from /proc")
def test_distant_cell_does_not_increase_peak_memory(tmp_path):
    for extension in ("xlsx", "ods"):
        (tmp_path / f"a.{extension}").write_bytes(build_workbook_with_distant_cell(extension, "Z"))
    assert measure_peak_memory_growth([*tmp_path.iterdir(), XLS_PATH]) < 50e6


@pytest.mark.parametrize("extension", ["xlsx", "ods"])
def test_last_cell_of_a_sheet_in_a_corpus_and_a_shortlist(extension):
    data = build_workbook_with_distant_cell(extension, "XFD")
    assert read_sheets(data)["Sheet"][-1] == (1_048_576, ["", "", "x"])
    upload, shortlist = ps.Upload(f"a.{extension}", data), ps.Shortlist()
    assert ps.read_corpus(upload).sentences == SENTENCES
    shortlist.merge(upload)
    assert [entry.text for entry in shortlist.entries()] == SENTENCES


def test_xls_values_merged_label_and_last_cell():
    assert read_sheets(XLS_PATH.read_bytes())["Sheet"][1:] == [
        (2, ["Bonn", "1961-01-30", "True", "3", "It rains 😀.", ""]),
        (3, ["Bonn", "09:05:00", "False", "0.25", "We stay in.", ""]),
        (65_536, ["", "", "", "", "", "x"]),
    ]


def test_last_cell_of_a_sheet_in_a_metadata_table():
    table = build_xlsx([["file", "year"], ["a.txt", 1961], ["b.txt", 1962]], {"XFD1048576": "x"})
    texts = [ps.Upload(name, text.encode()) for name, text in ROWS[1:]]
    corpus = ps.read_corpus([*texts, ps.Upload("list.xlsx", table)])
    assert list(corpus.documents.year) == ["1961", "1962"]


def test_label_merged_to_the_last_row_fills_only_used_rows():
    data = build_xlsx([*ROWS[:2], [None, "We stay in."]], {"Z1048576": "x"}, "A2:A1048575")
    assert [cells[0] for _, cells in read_sheets(data)["Sheet"]] == ["file", "a.txt", "a.txt", ""]


@pytest.mark.parametrize("extension", ["xlsx", "tsv"])
def test_large_and_mostly_empty_table_is_refused(extension):
    rows = [["text", *(f"c{n}" for n in range(2999))], *[["It rains."]] * 1999]
    data = build_xlsx(rows) if extension == "xlsx" else "\n".join(map("\t".join, rows)).encode()
    with pytest.raises(ps.CorpusError, match="6,000,000 cells, of which 4,999 are filled"):
        ps.read_corpus(ps.Upload(f"a.{extension}", data))


def test_ods_cell_repeated_over_a_whole_sheet_is_refused():
    data = build_ods(format_ods_row(format_ods_cell("x", repeats=16_384), repeats=1_048_576))
    with pytest.raises(ps.CorpusError, match="size limit"):
        ps.read_corpus(ps.Upload("a.ods", data))


@pytest.mark.parametrize("chunk_bytes", [7, 1 << 20])
def test_xlsx_values_keep_their_addresses(monkeypatch, chunk_bytes):
    monkeypatch.setattr(xlsx, "_CHUNK_BYTES", chunk_bytes)
    workbook, expected = openpyxl.Workbook(), {}
    for name in "AB":
        sheet = workbook.create_sheet(name)
        expected[name] = [(3 * n, [f'<c r="A1">{name}😀{n}', str(n)]) for n in range(1, 200)]
        for row, (text, number) in expected[name]:
            sheet[f"B{row}"], sheet[f"AC{row}"] = text, int(number)
            sheet[f"D{row}"].number_format = "0.00"
    workbook.save(buffer := io.BytesIO())
    assert read_sheets(buffer.getvalue()) == expected


def test_xlsx_cells_without_addresses_follow_their_predecessors():
    archive = zipfile.ZipFile(io.BytesIO(build_xlsx([])))
    members = {name: archive.read(name) for name in archive.namelist()}
    members["xl/worksheets/sheet1.xml"] = (
        "<x:worksheet xmlns:x='http://schemas.openxmlformats.org/spreadsheetml/2006/main'>"
        "<x:sheetData><x:row><x:c><x:v>1</x:v></x:c><x:c/><x:c><x:v>2</x:v></x:c></x:row>"
        "<x:row r='9'><x:c s='0' r='B9'/><x:c><x:v>3</x:v></x:c></x:row>"
        "<x:row><x:c><x:v>4</x:v></x:c></x:row></x:sheetData></x:worksheet>"
    )
    expected = [(1, ["1", "2"]), (9, ["", "3"]), (10, ["4", ""])]
    assert read_sheets(build_zip(members)) == {"Sheet": expected}


def test_ods_values_equal_those_of_xlsx():
    values = {
        'office:value="3"': 3,
        'office:value="0.25"': 0.25,
        'office:date-value="1961-01-30"': datetime.date(1961, 1, 30),
        'office:date-value="1961-01-30T12:30:00"': datetime.datetime(1961, 1, 30, 12, 30),
        'office:time-value="PT09H05M00S"': datetime.time(9, 5),
        'office:boolean-value="true"': True,
        'office:string-value="" calcext:value-type="error"': "#DIV/0!",
    }
    cells = [format_ods_cell("as displayed", attributes=attribute) for attribute in values]
    text = (
        '<table:table-cell office:value-type="string">'
        "<office:annotation><text:p>A comment</text:p></office:annotation>"
        '<text:p>a<text:s text:c="2"/><text:span>b</text:span> &amp; c</text:p>\n'
        "<text:p>d</text:p></table:table-cell>"
    )
    expected = read_sheets(build_xlsx([[*values.values(), "a  b & c\nd", "e", "e"]] * 2))
    row = format_ods_row(*cells, text, format_ods_cell("e", repeats=2), repeats=2)
    assert read_sheets(build_ods(row)) == expected


def test_ods_merged_label_fills_its_rows():
    label = format_ods_cell("Bonn", attributes='table:number-rows-spanned="2"')
    data = build_ods(
        format_ods_row(label, format_ods_cell("a")),
        format_ods_row("<table:covered-table-cell/>", format_ods_cell("b")),
    )
    assert read_sheets(data)["Sheet"] == [(1, ["Bonn", "a"]), (2, ["Bonn", "b"])]
