"""CSV and TSV, with any of the usual separators.

This uses the csv module rather than pandas, since title rows make the row lengths differ.
"""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from phrasescope.errors import CorpusError
from phrasescope.readers.content import FileContent, ReadSelection
from phrasescope.readers.formats.columns import TEXT_HEADERS, Row, build_table, find_header
from phrasescope.readers.sources import MAX_BYTES

_SEPARATORS = "\t;|,"
_EXCEL_SEPARATOR_HINT = re.compile(r'"?sep=(.)"?\n', re.IGNORECASE)
_SAMPLE_ROWS = 200
_SAMPLE_CHARACTERS = 5_000_000


def read_delimited(text: str, selection: ReadSelection) -> FileContent:
    rows, separator = parse_delimited_rows(text)
    _require_no_extra_cells(rows, separator, selection.column)
    return build_table(rows, selection.column).to_content(selection.column)


def parse_delimited_rows(text: str) -> tuple[list[Row], str]:
    """Return the rows of `text` and its separator, which is "" for a single column."""
    csv.field_size_limit(MAX_BYTES)  # A cell may hold a whole book.
    if hint := _EXCEL_SEPARATOR_HINT.match(text):
        text, separator = text[hint.end() :], hint[1]
    else:
        separator = _detect_separator(text[:_SAMPLE_CHARACTERS])

    if not separator:
        rows = _parse_single_column(text)
    elif separator == "\t":
        rows = _parse_tab_separated(text)
    else:
        rows = list(_parse_quoted_rows(text, separator))
    return rows, separator


def _detect_separator(text: str) -> str:
    """Return the separator that splits the most rows to equal width, or "" for a single column."""
    scores = {separator: _score_separator(text, separator) for separator in _SEPARATORS}
    best_separator = max(scores, key=scores.__getitem__)
    return best_separator if scores[best_separator] else ""


def _score_separator(text: str, separator: str) -> float:
    """Return how well `separator` fits `text`: 0 if many rows lack it, or if it is punctuation."""
    reader = csv.reader(io.StringIO(text), delimiter=separator)
    rows = list(islice((cells for cells in reader if "".join(cells).strip()), _SAMPLE_ROWS))
    split_rows = [cells for cells in rows if len(cells) > 1]
    if not split_rows:
        return 0
    rows_above = rows[: rows.index(split_rows[0])]
    has_header = any(cell.strip(' "').casefold() in TEXT_HEADERS for cell in split_rows[0])
    if not has_header:
        if 2 * len(split_rows) <= len(rows) or any(
            row[0].casefold() in TEXT_HEADERS for row in rows_above
        ):
            return 0
        if separator in ",;" and _is_punctuation(split_rows):
            return 0
    modal_width, modal_width_count = Counter(map(len, split_rows)).most_common(1)[0]
    return (
        has_header
        + (modal_width_count + (len(split_rows[0]) == modal_width)) / (len(split_rows) + 1)
        + len(split_rows) / len(rows)
    )


def _is_punctuation(rows: list[list[str]]) -> bool:
    """Return whether `rows` were split at prose punctuation: a space follows every separator, and
    at least half of the first cells have several words.
    """
    if any(cell[:1].strip() for cells in rows for cell in cells[1:] if not cell[:1].isdigit()):
        return False
    if not any(cell.startswith(" ") for cells in rows for cell in cells[1:]):
        return False
    return 2 * sum(" " in cells[0].strip() for cells in rows) >= len(rows)


def _parse_quoted_rows(text: str, separator: str) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    lines_read = 0
    try:
        for row in enumerate(reader, 1):
            yield row
            lines_read = reader.line_num
    except csv.Error:
        raise CorpusError(
            f"A quote that opens a cell on line {lines_read + 1:,} is not closed at the cell's "
            'end. Close it, and write each quote within a cell twice ("").'
        ) from None


def _parse_tab_separated(text: str) -> list[Row]:
    """Parse TSV with quoting, as spreadsheets write it, or with literal quotes, as scripts do."""
    lines = text.split("\n")
    if '"' in text:
        has_uniform_width = len({line.count("\t") for line in lines if line.strip()}) == 1
        with suppress(CorpusError):
            rows = list(_parse_quoted_rows(text, "\t"))
            has_multiline_cell = any("\n" in cell for _, cells in rows for cell in cells)
            if not (has_uniform_width and has_multiline_cell):
                return rows
    return [(row_number, line.split("\t")) for row_number, line in enumerate(lines, 1)]


def _parse_single_column(text: str) -> list[Row]:
    """Parse one cell per row. Such files are often unquoted, so invalid quoting is literal text."""
    with suppress(CorpusError):
        return list(_parse_quoted_rows(text, "\0"))
    return [(row_number, [line]) for row_number, line in enumerate(text.split("\n"), 1)]


def _require_no_extra_cells(rows: list[Row], separator: str, column: str | None) -> None:
    """Raise `CorpusError` if an unquoted `separator` has made a row wider than the header."""
    nonblank_rows = [
        (row_number, cells) for row_number, cells in rows if any(map(str.strip, cells))
    ]
    if not nonblank_rows:
        return
    header_index = find_header([cells for _, cells in nonblank_rows[:_SAMPLE_ROWS]], column)
    body = nonblank_rows[header_index or 0 :]
    widths = [len(cells) for _, cells in body]
    width = Counter(widths).most_common(1)[0][0] if header_index is None else widths[0]
    for row_number, cells in body:
        if any(map(str.strip, cells[width:])):
            raise CorpusError(
                f"Row {row_number:,} has {len(cells)} cells where {width} are expected. "
                f"Put quotes around each cell that holds {separator!r}."
            )
