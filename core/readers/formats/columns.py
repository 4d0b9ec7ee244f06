"""Convert rows of cells to documents: detect the header row and the text column."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import mean

from phrasescope.corpus.model import normalize_line
from phrasescope.errors import CorpusError
from phrasescope.formatting import format_count
from phrasescope.readers.content import ChoiceError, DocumentText, FileContent
from phrasescope.readers.normalization import normalize_line_endings

type Row = tuple[int, Sequence[str]]
"""A row's one-based number, as a spreadsheet displays it, and its cells."""

TEXT_HEADERS = ("text", "sentence", "sentences", "utterance", "content", "body", "full_text")

MAX_SPARSE_GRID_SIZE = 5_000_000
MAX_CELLS_PER_FILLED_CELL = 20

_SINGLE_COLUMN_HEADERS = (
    "answer",
    "answers",
    "response",
    "responses",
    "comment",
    "comments",
    "transcript",
)
_MAX_TITLE_ROWS = 20
_SAMPLE_ROWS = 500
_MAX_LABEL_LENGTH = 40
_NUMBER_OR_DATE = re.compile(r"[-+$€£]?\d[\d\s.,:/%T+Z-]*")
_MAX_WORD_BYTES = 15
_HTML_TAG = re.compile(r"</[a-z]+>|<br ?/?>")
_WORD = re.compile(r"\w*")
_IDENTIFIER_OR_URL = re.compile(r"[!-~]*[\d/_@][!-~]*")


@dataclass(frozen=True)
class Table:
    columns: list[str]
    rows: Sequence[Row]
    """The data rows, each with one cell per name in `columns`."""
    notes: Sequence[str] = ()

    def select_text_column(self, requested_column: str | None) -> str:
        """Return `requested_column`, else a column named like "text", else that with most prose."""
        columns_by_key = {name.casefold(): name for name in self.columns}
        if requested_column is not None:
            if requested_column.strip().casefold() not in columns_by_key:
                raise ChoiceError(f"column “{requested_column}”", self.columns)
            return (
                requested_column
                if requested_column in self.columns
                else columns_by_key[requested_column.strip().casefold()]
            )
        letter_counts = {
            name: sum(map(count_prose_letters, set(self._sample_cells(name))))
            for name in self.columns
        }
        longest_column = max(letter_counts, key=letter_counts.__getitem__)
        if not letter_counts[longest_column]:
            raise CorpusError("It holds no text, only numbers, codes or empty cells.")
        candidates = (
            name
            for header in TEXT_HEADERS
            for key, name in columns_by_key.items()
            if key.rpartition(".")[2] == header
        )
        return next(
            (name for name in candidates if not self._is_label_column(name, longest_column)),
            longest_column,
        )

    def to_content(self, requested_column: str | None) -> FileContent:
        """Return one document per row, with the other columns as its metadata."""
        if not self.rows:
            return FileContent([])
        column = self.select_text_column(requested_column)
        texts = []
        for row_number, cells in self.rows:
            row = dict(zip(self.columns, cells, strict=True))
            if text := row.pop(column).strip():
                metadata = {name: normalize_line(cell.strip()) for name, cell in row.items()}
                texts.append(
                    DocumentText(normalize_line_endings(text), f"row {row_number}", metadata)
                )
        notes = list(self.notes)
        if empty_row_count := len(self.rows) - len(texts):
            notes.append(f"{format_count(empty_row_count, 'row')} with no text in “{column}”")
        sample = self._sample_cells(column)
        if texts and all(
            cell.isalpha() and len(cell.encode()) < _MAX_WORD_BYTES for cell in sample
        ):
            notes.append(f"“{column}” holds only single words: check that it is the text column")
        if any(map(_HTML_TAG.search, sample)):
            notes.append("HTML tags in the cells were kept as text")
        return FileContent(texts, notes, columns=self.columns, text_column=column)

    def _sample_cells(self, column: str) -> list[str]:
        index = self.columns.index(column)
        rows = self.rows[:: len(self.rows) // _SAMPLE_ROWS + 1]
        return [cell for _, cells in rows if (cell := cells[index].strip())]

    def _is_label_column(self, column: str, longest_column: str) -> bool:
        """Return whether `column` has under a tenth of the prose of `longest_column`.

        A column named "text" may hold only the title or number of each row's source work.
        """
        cells = set(self._sample_cells(column))
        letter_count, max_letter_count = (
            sum(map(count_prose_letters, sample))
            for sample in (cells, set(self._sample_cells(longest_column)))
        )
        return bool(cells) and 10 * letter_count < max_letter_count


def build_table(rows: Sequence[Row], requested_column: str | None) -> Table:
    """Build a table from `rows`, which may have title rows, no header, or empty rows
    and columns.
    """
    rows = [(row_number, cells) for row_number, cells in rows if any(map(str.strip, cells))]
    if not rows:
        return Table([], [])
    used_columns = sorted({i for _, cells in rows for i, cell in enumerate(cells) if cell.strip()})
    require_dense_grid(
        len(rows) * len(used_columns), sum(count_filled_cells(cells) for _, cells in rows)
    )
    rows = [
        (row_number, [cells[i] if i < len(cells) else "" for i in used_columns])
        for row_number, cells in rows
    ]

    header_index = find_header([cells for _, cells in rows[:_SAMPLE_ROWS]], requested_column)
    if header_index is None:
        return Table(build_column_names([""] * len(used_columns)), rows, ["no header row found"])
    notes = (
        [f"{format_count(header_index, 'row')} above the header skipped"] if header_index else []
    )
    return Table(build_column_names(rows[header_index][1]), rows[header_index + 1 :], notes)


def require_dense_grid(grid_size: int, filled_count: int) -> None:
    """Raise `CorpusError` if `grid_size`, used rows × used columns, is large and mostly empty.

    Every document gets a value in every metadata column, so empty cells cost memory too.
    """
    if grid_size > max(MAX_SPARSE_GRID_SIZE, MAX_CELLS_PER_FILLED_CELL * filled_count):
        raise CorpusError(
            f"Its rows and columns span {grid_size:,} cells, of which {filled_count:,} are filled. "
            f"Above {MAX_SPARSE_GRID_SIZE:,} cells, at least 1 in {MAX_CELLS_PER_FILLED_CELL} must "
            "be filled. Delete the stray cells, or the columns that are mostly empty."
        )


def find_header(rows: Sequence[Sequence[str]], requested_column: str | None) -> int | None:
    filled_counts = list(map(count_filled_cells, rows))
    median_filled_count = sorted(filled_counts)[len(filled_counts) // 2]
    known_headers = {*TEXT_HEADERS, (requested_column or "text").strip().casefold()}
    if median_filled_count == 1:  # With one column, only the name identifies a header.
        known_headers.update(_SINGLE_COLUMN_HEADERS)
    candidate_indices = range(min(len(rows), _MAX_TITLE_ROWS))

    # A title fills fewer cells than a row of data, though an index column may have no name.
    first_full_index = next(
        (
            i
            for i in candidate_indices
            if filled_counts[i] + (not rows[i][0].strip()) >= median_filled_count
        ),
        0,
    )
    for index in candidate_indices:
        has_known_header = any(
            cell.strip().casefold() in known_headers
            and (index <= first_full_index or not _is_in_several_rows(rows, cell))
            for cell in rows[index]
        )
        could_be_header = index <= first_full_index + 3 and filled_counts[index] >= min(
            median_filled_count, 2
        )
        if has_known_header and could_be_header and not any(map(_is_number, rows[index])):
            return index
    return (
        first_full_index
        if _is_likely_header(rows[first_full_index], rows[first_full_index + 1 :])
        else None
    )


def count_filled_cells(cells: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def build_column_names(header: Sequence[str]) -> list[str]:
    names: dict[str, None] = {}
    for column_number, cell in enumerate(header, 1):
        name = " ".join(normalize_line(cell).split()) or f"column {column_number}"
        while name in names:
            name += f" ({column_number})"
        names[name] = None
    return list(names)


def _is_likely_header(row: Sequence[str], rows_below: Sequence[Sequence[str]]) -> bool:
    """Return whether `row` differs from `rows_below`: words over numbers, or a label over prose."""
    columns = [
        [cell.strip() for cell in column if cell.strip()]
        for column in zip(*rows_below, strict=False)
    ]
    pairs = [(cell.strip(), column) for cell, column in zip(row, columns, strict=False) if column]
    if not pairs:
        return len(row) > 1 and all(_WORD.fullmatch(cell.strip()) for cell in row)
    cells_above_numbers = [cell for cell, column in pairs if cell and all(map(_is_number, column))]
    if cells_above_numbers:
        return not all(map(_is_number, cells_above_numbers))
    if any(cell in column for cell, column in pairs):
        return False
    cell, column = max(pairs, key=lambda pair: mean(map(len, pair[1])))
    if len(row) > 1 and cell.endswith(("?", "？")):  # A survey's question above its answers.
        return not any(answer.endswith(("?", "？")) for answer in column)
    is_label = len(cell) <= _MAX_LABEL_LENGTH and (cell[-1:].isalnum() or cell.endswith(")"))
    return is_label and 2 * len(cell) <= mean(map(len, column))


def _is_in_several_rows(rows: Sequence[Sequence[str]], cell: str) -> bool:
    return sum(cell in cells for cells in rows) > 1


def _is_number(cell: str) -> bool:
    return bool(_NUMBER_OR_DATE.fullmatch(cell.strip()))


def count_prose_letters(cell: str) -> int:
    """Count the letters in `cell[:1000]`. Numbers, dates, URLs and identifiers count as 0."""
    cell = cell.strip()
    if " " not in cell and _IDENTIFIER_OR_URL.fullmatch(cell):
        return 0
    return sum(map(str.isalpha, cell[:1_000]))
