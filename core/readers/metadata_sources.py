"""Extract metadata from outside the texts: a table of files, directory names and file names."""

import posixpath
import re
from collections.abc import Collection, Sequence
from pathlib import PurePosixPath

from phrasescope.corpus.model import normalize_line
from phrasescope.readers.formats.columns import (
    TEXT_HEADERS,
    Row,
    build_column_names,
    count_filled_cells,
)

type MetadataByFile = dict[str, dict[str, str]]
"""The metadata fields and their values, by file name."""

_YEAR = re.compile(r"(1\d|20)\d\d")


def extract_table_metadata(rows: Sequence[Row], files: Collection[str]) -> MetadataByFile:
    """Return the metadata of `files` in `rows`, or {} unless one column holds their names.

    Names match case-insensitively, with or without the directory and the extension.
    """
    files_by_key: dict[str, list[str]] = {}
    for file in files:
        parts = file.casefold().split("/")
        path_suffixes = ["/".join(parts[n:]) for n in range(len(parts))]
        for key in {
            *path_suffixes,
            *(posixpath.splitext(path_suffix)[0] for path_suffix in path_suffixes),
        }:
            files_by_key.setdefault(key, []).append(file)

    def match_files(cell: str) -> list[str]:
        key = normalize_line(cell).strip().replace("\\", "/").casefold()
        return files_by_key.get(key) or files_by_key.get(posixpath.basename(key), [])

    grid = [cells for _, cells in rows if any(map(str.strip, cells))]
    matching_rows_by_column = [
        [n for n, cells in enumerate(grid) if match_files("".join(cells[i : i + 1]))]
        for i in range(max(map(len, grid), default=0))
    ]
    matching_rows = max(matching_rows_by_column, key=len, default=[])
    if not matching_rows or 2 * len(matching_rows) < min(len(files), len(grid) - 1):
        return {}
    column, width = (
        matching_rows_by_column.index(matching_rows),
        count_filled_cells(grid[matching_rows[0]]),
    )
    rows_above = grid[: matching_rows[0]]
    header = next(
        (cells for cells in rows_above if count_filled_cells(cells) >= width),
        rows_above[-1] if rows_above else [""] * len(grid[0]),
    )
    keys = [grid[n][column] for n in matching_rows]
    has_text_column = any(
        name.strip().casefold() in TEXT_HEADERS
        for name in (*header[:column], *header[column + 1 :])
    )
    is_ambiguous = (
        has_text_column
        or len(set(keys)) < len(keys)
        or (keys[0].isdigit() and len(keys) < len(grid) - len(rows_above))
    )
    if (
        is_ambiguous and not posixpath.splitext(keys[0])[1]
    ):  # For example, rows and files that are both numbered.
        return {}
    names = build_column_names(header)
    return {
        file: {
            name: normalize_line(cell.strip())
            for i, (name, cell) in enumerate(zip(names, grid[n], strict=False))
            if i != column
        }
        for n in matching_rows
        for file in match_files(grid[n][column])
    }


def extract_name_metadata(files: Sequence[str], fields: Sequence[str]) -> MetadataByFile:
    """Return the underscore-separated parts of each file's stem, keyed by `fields`.

    If `fields` is empty, keys are generated, provided that all stems have equally many parts.
    """
    parts = [PurePosixPath(file).stem.split("_", len(fields) - 1) for file in files]
    if fields:
        return {
            file: dict(zip(fields, file_parts, strict=False))
            for file, file_parts in zip(files, parts, strict=True)
        }
    if len({len(file_parts) for file_parts in parts}) > 1 or len(parts[0]) < 2:
        return {}
    columns: dict[str, tuple[str, ...]] = {}
    for part_number, values in enumerate(zip(*parts, strict=True), 1):
        is_year = "year" not in columns and all(map(_YEAR.fullmatch, values))
        if len(set(values)) > 1:
            columns["year" if is_year else f"name part {part_number}"] = values
    return {
        file: {name: values[file_index] for name, values in columns.items()}
        for file_index, file in enumerate(files)
    }


def extract_directory_metadata(files: Sequence[str]) -> MetadataByFile:
    """Return each file's directory relative to their common path, or {} if all are the same."""
    directories = [posixpath.dirname(file) for file in files]
    if len(set(directories)) == 1:
        return {}
    common_directory = posixpath.commonpath(directories)
    return {
        file: {"folder": directory.removeprefix(common_directory).lstrip("/")}
        for file, directory in zip(files, directories, strict=True)
    }
