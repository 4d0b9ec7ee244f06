"""Write a DataFrame as xlsx, CSV, JSON or Parquet, so that no text is interpreted as a formula."""

import csv
import io
import json
import re
from collections.abc import Iterator
from itertools import chain
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

import pandas as pd
import pyarrow as pa
import xlsxwriter
from xlsxwriter.exceptions import FileCreateError

from phrasescope.display.text import escape_csv_cell
from phrasescope.errors import SettingError, StorageError, require_choice
from phrasescope.storage.files import describe_error

FORMATS = ("xlsx", "csv", "json", "parquet")
MAX_EXCEL_ROWS = 1_048_575  # excluding the header row
MAX_EXCEL_CELL_LENGTH = 32_767  # UTF-16 code units, so an emoji counts as two
_BATCH_SIZE = 50_000


def check_row_limit(row_count: int, format: str) -> None:
    """Raise `SettingError` if `format` is unknown or cannot hold `row_count` rows."""
    require_choice("The format", format, FORMATS)
    if format == "xlsx" and row_count > MAX_EXCEL_ROWS:
        raise SettingError(
            f"This table has {row_count:,} rows, and Excel holds only {MAX_EXCEL_ROWS:,}. "
            "Export it as Parquet, JSON or CSV."
        )


def write_table(table: pd.DataFrame, file: BinaryIO, format: str = "xlsx") -> None:
    check_row_limit(len(table), format)
    table = table.reset_index(drop=True)
    if format == "xlsx":
        file.write(_build_workbook(table))
    elif format == "csv":
        text_columns = {
            name: table[name].map(escape_csv_cell, "ignore") for name in table.select_dtypes("str")
        }
        escaped_table = table.assign(**text_columns).rename(columns=escape_csv_cell)
        # Excel needs the byte-order mark to detect UTF-8.
        escaped_table.to_csv(
            file,
            index=False,
            encoding="utf-8-sig",
            quoting=csv.QUOTE_NONNUMERIC,
            lineterminator="\r\n",
        )
    elif format == "json":
        _write_json(table, file)
    else:
        table.to_parquet(file, index=False)


def table_bytes(table: pd.DataFrame, format: str = "xlsx") -> bytes:
    """Serialize `table` in `format`, so that no text is interpreted as a formula.

    Args:
        table: The DataFrame to write. Its index is omitted.
        format: "xlsx" (up to 1,048,575 rows), "csv", "json" or "parquet".

    Returns:
        The bytes of the file.

    Example:
        >>> from pathlib import Path
        >>> size = Path("words.xlsx").write_bytes(table_bytes(analysis.function_words))
    """
    write_table(table, buffer := io.BytesIO(), format)
    return buffer.getvalue()


def _write_json(table: pd.DataFrame, file: BinaryIO) -> None:
    """Write `table` as a JSON array of records. pandas's `to_json` would round to 15 digits."""
    encode, column_names = json.JSONEncoder(ensure_ascii=False).encode, list(table)
    file.write(b"[")
    for batch_index, rows in enumerate(_iter_row_batches(table)):
        records = encode([dict(zip(column_names, row, strict=True)) for row in rows])
        file.write((", " * bool(batch_index) + records[1:-1]).encode())
    file.write(b"]\n")


def _iter_row_batches(table: pd.DataFrame) -> Iterator[Iterator[tuple[Any, ...]]]:
    """Yield the rows in batches of `_BATCH_SIZE`, as Python values with None for missing ones."""
    for start in range(0, len(table), _BATCH_SIZE):
        batch = table.iloc[start : start + _BATCH_SIZE]
        yield zip(*(pa.array(batch[name]).to_pylist() for name in batch), strict=True)


def _build_workbook(table: pd.DataFrame) -> memoryview:
    """Return `table` as the bytes of an xlsx file.

    XlsxWriter buffers rows in temporary files and leaks them on failure, so they go in a directory
    that is always deleted.
    """
    try:
        with TemporaryDirectory(
            prefix="phrasescope-", ignore_cleanup_errors=True
        ) as temp_directory:
            _write_workbook(table, buffer := io.BytesIO(), temp_directory)
    except (OSError, FileCreateError) as error:
        cause = describe_error(error.args[0] if isinstance(error, FileCreateError) else error)
        raise StorageError(
            f"The Excel file cannot be written to the directory for temporary files: {cause}. "
            "Free disk space there, or export the table as Parquet, JSON or CSV."
        ) from error
    return buffer.getbuffer()


def _write_workbook(table: pd.DataFrame, file: BinaryIO, temp_directory: str) -> None:
    options = {"constant_memory": True, "use_zip64": True, "tmpdir": temp_directory}
    with xlsxwriter.Workbook(file, options) as workbook:
        sheet = workbook.add_worksheet("Phrasescope")
        # With the text format, a cell stays text even after the user has edited it.
        text_format = workbook.add_format({"num_format": "@"})
        header_format = workbook.add_format({"num_format": "@", "bold": True})

        def write_text(row: int, column: int, text: str, cell_format: object = text_format) -> None:
            if len(text.encode("utf-16-le")) // 2 > MAX_EXCEL_CELL_LENGTH:
                raise SettingError(
                    f"Row {row:,} has a text longer than the {MAX_EXCEL_CELL_LENGTH:,} characters"
                    " that Excel "
                    "holds in a cell. Export the table as Parquet, JSON or CSV."
                )
            # XlsxWriter would write this text unescaped, as its own rich-string XML.
            if text.startswith("<r>") and text.endswith("</r>"):
                # Also split at each underscore, which would otherwise be escaped twice.
                sheet.write_rich_string(
                    row, column, "<", "r", *re.findall("[^_]+|_", text[2:]), cell_format
                )
            else:
                sheet.write_string(row, column, text, cell_format)

        writer_by_dtype_kind = {"b": sheet.write_boolean} | dict.fromkeys("iuf", sheet.write_number)
        writers = [writer_by_dtype_kind.get(dtype.kind, write_text) for dtype in table.dtypes]
        for column, name in enumerate(table):
            sheet.set_column(column, column, 44 if writers[column] is write_text else 14)
            write_text(0, column, str(name), header_format)
        sheet.freeze_panes(1, 0)
        for row, values in enumerate(chain.from_iterable(_iter_row_batches(table)), 1):
            for column, value in enumerate(values):
                if value is not None:
                    writers[column](row, column, value)
