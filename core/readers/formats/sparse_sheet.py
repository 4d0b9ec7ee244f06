"""A worksheet stored by its filled cells, so that its size does not depend on their addresses."""

import datetime
from bisect import bisect_right
from dataclasses import dataclass, field

from phrasescope.readers.formats.columns import Row

_MAX_LABEL_LENGTH = 60


@dataclass
class SparseSheet:
    """All row and column indices are zero-based."""

    name: str
    cells: dict[int, dict[int, str]] = field(default_factory=dict)
    """The text of each filled cell, by row index and then by column index."""
    merged_ranges: list[tuple[int, int, int]] = field(default_factory=list)
    """The first row, last row and first column of each range of merged cells."""

    def set_cell(self, row: int, column: int, value: object) -> None:
        """Store `value` as text, unless it is blank."""
        if (text := format_cell(value)).strip():
            self.cells.setdefault(row, {})[column] = text

    def get_used_columns(self) -> list[int]:
        return sorted({column for cells in self.cells.values() for column in cells})

    def build_rows(self) -> list[Row]:
        """Return the grid of used rows and columns.

        A merged label is copied to every used row that it spans. A longer text is not repeated.
        """
        rows = sorted(self.cells)
        columns = {column: index for index, column in enumerate(self.get_used_columns())}
        grid = [[self.cells[row].get(column, "") for column in columns] for row in rows]
        for first_row, last_row, column in self.merged_ranges:
            label = self.cells.get(first_row, {}).get(column, "")
            if 0 < len(label) <= _MAX_LABEL_LENGTH:
                for cells in grid[bisect_right(rows, first_row) : bisect_right(rows, last_row)]:
                    cells[columns[column]] = label
        return [(row + 1, cells) for row, cells in zip(rows, grid, strict=True)]


def format_cell(value: object) -> str:
    """Return `value` as text, without the `.0` of an integer or the midnight of a date."""
    if isinstance(value, str):
        return value
    return str(value).removesuffix(" 00:00:00" if isinstance(value, datetime.datetime) else ".0")
