"""The filled cells of an OpenDocument spreadsheet, parsed as a stream."""

import re
import zipfile
from collections.abc import Mapping
from xml.parsers import expat

from phrasescope.readers.formats.sparse_sheet import SparseSheet, format_cell
from phrasescope.readers.sources import require_within_limit

_CELL_TAGS = ("table:table-cell", "table:covered-table-cell")
_IGNORED_TAG_PREFIXES = ("office:annotation", "draw:", "table:dde-links", "table:tracked-changes")
_WHITESPACE = {"text:s": " ", "text:tab": "\t", "text:line-break": "\n"}
_DURATION = re.compile(r"PT(\d+)H(\d+)M([\d.]+)S")
_CELL_MARKUP_BYTES = 50
"""What each copy of a repeated cell adds to the unpacked size, besides its text."""


def read_ods_sheets(archive: zipfile.ZipFile) -> list[SparseSheet]:
    handler, parser = _ContentHandler(), expat.ParserCreate()
    parser.StartElementHandler = handler.start_element
    parser.EndElementHandler = handler.end_element
    parser.CharacterDataHandler = handler.add_text
    with archive.open("content.xml") as content:
        parser.ParseFile(content)
    return handler.sheets


class _ContentHandler:
    """Collects `sheets` from parser events. A run of empty rows or cells only advances an index."""

    def __init__(self) -> None:
        self.sheets: list[SparseSheet] = []
        self._row = self._column = self._ignored_depth = self._unpacked_bytes = 0
        self._row_repeats = 1
        self._cell_attributes: Mapping[str, str] = {}
        self._paragraphs: list[list[str]] = []
        self._is_in_paragraph = False

    def start_element(self, tag: str, attributes: Mapping[str, str]) -> None:
        if self._ignored_depth or tag.startswith(_IGNORED_TAG_PREFIXES):
            self._ignored_depth += 1
        elif tag == "table:table":
            self.sheets.append(SparseSheet(attributes.get("table:name", "")))
            self._row = 0
        elif tag == "table:table-row":
            self._row_repeats = _parse_count(attributes, "table:number-rows-repeated")
            self._column = 0
        elif tag in _CELL_TAGS:
            self._cell_attributes, self._paragraphs = attributes, []
        elif tag == "text:p":
            self._paragraphs.append([])
            self._is_in_paragraph = True
        elif tag in _WHITESPACE:
            self._add_unpacked_bytes(count := _parse_count(attributes, "text:c"))
            self.add_text(_WHITESPACE[tag] * count)

    def add_text(self, text: str) -> None:
        if self._is_in_paragraph and not self._ignored_depth:
            self._paragraphs[-1].append(text)

    def end_element(self, tag: str) -> None:
        if self._ignored_depth:
            self._ignored_depth -= 1
        elif tag == "text:p":
            self._is_in_paragraph = False
        elif tag in _CELL_TAGS:
            self._store_cell()
        elif tag == "table:table-row":
            self._row += self._row_repeats

    def _store_cell(self) -> None:
        sheet, attributes = self.sheets[-1], self._cell_attributes
        repeats = _parse_count(attributes, "table:number-columns-repeated")
        text = _parse_value(attributes) or "\n".join(map("".join, self._paragraphs))
        if text.strip() and attributes.get("calcext:value-type") != "error":
            self._add_unpacked_bytes(self._row_repeats * repeats * (len(text) + _CELL_MARKUP_BYTES))
            for row in range(self._row, self._row + self._row_repeats):
                for column in range(self._column, self._column + repeats):
                    sheet.set_cell(row, column, text)
            if (height := _parse_count(attributes, "table:number-rows-spanned")) > 1:
                sheet.merged_ranges.append((self._row, self._row + height - 1, self._column))
        self._column += repeats

    def _add_unpacked_bytes(self, byte_count: int) -> None:
        self._unpacked_bytes += byte_count
        require_within_limit(self._unpacked_bytes)


def _parse_count(attributes: Mapping[str, str], name: str) -> int:
    return max(int(attributes.get(name, 1)), 1)


def _parse_value(attributes: Mapping[str, str]) -> str:
    """Return a cell's typed value, independent of its display format, or "" if it has none."""
    if number := attributes.get("office:value"):
        return format_cell(float(number))
    if date := attributes.get("office:date-value"):
        return date.replace("T", " ").removesuffix(" 00:00:00")
    if time := attributes.get("office:time-value"):
        return _DURATION.sub(r"\1:\2:\3", time)
    if boolean := attributes.get("office:boolean-value"):
        return boolean.capitalize()
    return attributes.get("office:string-value", "")
