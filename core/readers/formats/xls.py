"""The filled cells of an Excel 97-2003 workbook.

xlrd pads no row beyond its last cell. calamine allocates the whole rectangle: 537 MB for IV65536.
"""

import datetime
import io
from collections.abc import Iterator
from contextlib import suppress

import xlrd

from phrasescope.readers.formats.sparse_sheet import SparseSheet


def read_xls_sheets(data: bytes) -> Iterator[SparseSheet]:
    with xlrd.open_workbook(
        file_contents=data,
        logfile=io.StringIO(),
        formatting_info=True,  # Required for merged cells.
        on_demand=True,
        ragged_rows=True,
        ignore_workbook_corruption=True,
    ) as book:
        for source in book:
            sheet = SparseSheet(source.name)
            for row, cells in enumerate(source.get_rows()):
                for column, cell in enumerate(cells):
                    sheet.set_cell(row, column, _decode_value(cell, book))
            for first_row, stop_row, column, _ in source.merged_cells:
                sheet.merged_ranges.append((first_row, stop_row - 1, column))
            book.unload_sheet(source.name)
            yield sheet


def _decode_value(cell: xlrd.sheet.Cell, book: xlrd.Book) -> object:
    match cell.ctype:
        case xlrd.XL_CELL_ERROR:
            return ""
        case xlrd.XL_CELL_BOOLEAN:
            return bool(cell.value)
        case xlrd.XL_CELL_DATE:
            with suppress(OverflowError):  # A number too large for its date format stays a number.
                return _decode_date(cell, book)
    return cell.value


def _decode_date(cell: xlrd.sheet.Cell, book: xlrd.Book) -> object:
    """Return a duration, a time of day or a timestamp, according to the cell's number format."""
    number_format = book.format_map[book.xf_list[cell.xf_index].format_key].format_str
    if number_format.lower().startswith(("[h", "[m", "[s")):
        return datetime.timedelta(seconds=round(cell.value * 86_400, 3))
    # LibreOffice counts dates before 1900 back from 1899-12-30, and xlrd from 1899-12-31.
    days = cell.value - 1 if cell.value < 0 and book.datemode == 0 else cell.value
    timestamp = xlrd.xldate_as_datetime(days, book.datemode)
    return timestamp.time() if 0 <= days < 1 else timestamp
