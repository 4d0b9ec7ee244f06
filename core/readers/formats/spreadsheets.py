"""Workbooks: xlsx, xls and ods."""

from collections.abc import Iterable
from dataclasses import replace

from phrasescope.errors import CorpusError
from phrasescope.readers.content import ChoiceError, FileContent, ReadSelection
from phrasescope.readers.formats.columns import Row, build_table, require_dense_grid
from phrasescope.readers.formats.ods import read_ods_sheets
from phrasescope.readers.formats.sparse_sheet import SparseSheet
from phrasescope.readers.formats.xlsx import read_xlsx_sheets
from phrasescope.readers.sources import open_zip


def read_workbook(data: bytes, selection: ReadSelection) -> FileContent:
    """Read the sheet with the most text, and all others whose text column has the same name."""
    sheets, column = read_sheets(data), selection.column
    contents: dict[str, FileContent] = {}
    errors = []
    for title, rows in sheets.items():
        try:
            contents[title] = build_table(rows, column).to_content(column)
        except CorpusError as error:
            errors.append(error)
    if not contents:
        columns = [
            name for item in errors if isinstance(item, ChoiceError) for name in item.columns
        ]
        if column and columns:
            raise ChoiceError(f"column “{column}”", list(dict.fromkeys(columns)))
        raise CorpusError("It holds no text.")
    if len(sheets) == 1:
        return contents.popitem()[1]

    main_sheet = max(
        contents.values(), key=lambda sheet: sum(len(item.text) for item in sheet.texts)
    )
    matching_sheets = {
        title: sheet
        for title, sheet in contents.items()
        if sheet.text_column.casefold() == main_sheet.text_column.casefold()
    }
    texts = [
        replace(text, part=f"{title}, {text.part}", metadata={"sheet": title, **text.metadata})
        for title, sheet in matching_sheets.items()
        for text in sheet.texts
    ]
    notes = [f"{title}: {note}" for title, sheet in matching_sheets.items() for note in sheet.notes]
    notes += [
        f"sheet “{title}” left out: no text in a column “{main_sheet.text_column}”"
        for title in sheets
        if title not in matching_sheets
    ]
    columns = [name for sheet in contents.values() for name in sheet.columns]
    return FileContent(texts, notes, columns=columns, text_column=main_sheet.text_column)


def read_sheets(data: bytes) -> dict[str, list[Row]]:
    """Return the grid of used rows and columns of each sheet that has a filled cell, by name."""
    sheets = [sheet for sheet in _read_sparse_sheets(data) if sheet.cells]
    require_dense_grid(
        grid_size=sum(len(sheet.cells) * len(sheet.get_used_columns()) for sheet in sheets),
        filled_count=sum(len(row) for sheet in sheets for row in sheet.cells.values()),
    )
    return {sheet.name: sheet.build_rows() for sheet in sheets}


def _read_sparse_sheets(data: bytes) -> Iterable[SparseSheet]:
    """Choose the reader by the content of `data`, since a workbook's extension is often wrong."""
    if not data.startswith(b"PK"):
        from phrasescope.readers.formats.xls import read_xls_sheets  # Defers importing xlrd.

        return read_xls_sheets(data)
    archive = open_zip(data)
    is_ods = "content.xml" in archive.namelist()
    return read_ods_sheets(archive) if is_ods else read_xlsx_sheets(archive)
