"""The filled cells of an xlsx workbook.

calamine decodes the values, but allocates the whole rectangle around a sheet's cells: 550 GB for
A1 and XFD1048576. So it is given a copy of the workbook in which the cells have consecutive
addresses, and each value is then mapped back to its original address.
"""

import io
import re
import zipfile
from array import array
from collections.abc import Iterator
from functools import cache
from typing import IO

from xlsxwriter.utility import xl_cell_to_rowcol, xl_col_to_name

from phrasescope.readers.formats.sparse_sheet import SparseSheet

_PACKED_WIDTH = 256
_PACKED_COLUMN_NAMES = [xl_col_to_name(column).encode() for column in range(_PACKED_WIDTH)]
_CHUNK_BYTES = 1 << 20
_ROW_OR_CELL_TAG = re.compile(rb"<((?:\w+:)?(?:c|(row)))(?=[\s/>])([^<>]*)>")
_ADDRESS_ATTRIBUTE = re.compile(rb"""\sr\s*=\s*["']([A-Za-z]*)(\d+)["']""")
_CONTROL_CHARACTER_ESCAPE = re.compile(r"_x(00[01][0-9A-F])_")


def read_xlsx_sheets(archive: zipfile.ZipFile) -> Iterator[SparseSheet]:
    from python_calamine import CalamineWorkbook

    packer = _CellPacker()
    workbook = CalamineWorkbook.from_filelike(packer.pack_workbook(archive))
    for name in workbook.sheet_names:
        packed_sheet, sheet = (
            workbook.get_sheet_by_name(name, load_merged_cells=True),
            SparseSheet(name),
        )
        top, left = packed_sheet.start or (0, 0)
        for packed_row, values in enumerate(packed_sheet.to_python(), top):
            for index, value in enumerate(values, packed_row * _PACKED_WIDTH + left):
                if value != "":
                    sheet.set_cell(packer.rows[index], packer.columns[index], _unescape_text(value))
        for (first_row, column), (last_row, _) in packed_sheet.merged_cell_ranges or ():
            sheet.merged_ranges.append((first_row, last_row, column))
        yield sheet


class _CellPacker:
    """Readdresses cells in row-major order. Cell i came from `rows[i]` and `columns[i]`."""

    def __init__(self) -> None:
        self.rows, self.columns = array("i"), array("i")
        self._row = self._column = -1

    def pack_workbook(self, archive: zipfile.ZipFile) -> io.BytesIO:
        """Return a zip file with the XML parts of `archive`, and their cells readdressed."""
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as packed:
            for name in dict.fromkeys(archive.namelist()):
                if name.lower().endswith((".xml", ".rels")):
                    with archive.open(name) as source, packed.open(name, "w") as target:
                        self._pack_part(source, target)
        buffer.seek(0)
        return buffer

    def _pack_part(self, source: IO[bytes], target: IO[bytes]) -> None:
        self._row, pending = -1, b""
        while chunk := source.read(_CHUNK_BYTES):
            complete, bracket, rest = (pending + chunk).rpartition(b"<")  # A tag may span chunks.
            target.write(_ROW_OR_CELL_TAG.sub(self._rewrite_tag, complete))
            pending = bracket + rest
        target.write(pending)

    def _rewrite_tag(self, tag: re.Match[bytes]) -> bytes:
        """Return `tag` with a packed cell address. A tag without `r` follows the previous one."""
        name, is_row, attributes = tag.groups()
        address = _ADDRESS_ATTRIBUTE.search(attributes)
        if is_row:
            self._row, self._column = int(address[2]) - 1 if address else self._row + 1, -1
            return tag[0]
        if address:
            self._row, self._column = int(address[2]) - 1, _parse_column_name(address[1])
            attributes = attributes.replace(address[0], b"")
        else:
            self._column += 1
        if attributes.endswith(b"/"):  # A cell with a style but no value.
            return b""
        row, column = divmod(len(self.rows), _PACKED_WIDTH)
        self.rows.append(self._row)
        self.columns.append(self._column)
        return b'<%s r="%s%d"%s>' % (name, _PACKED_COLUMN_NAMES[column], row + 1, attributes)


@cache
def _parse_column_name(name: bytes) -> int:
    return xl_cell_to_rowcol(f"{name.decode().upper()}1")[1]


def _unescape_text(value: object) -> object:
    if isinstance(value, str) and "_x" in value:
        return _CONTROL_CHARACTER_ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), value)
    return value
