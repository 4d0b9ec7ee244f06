"""JSON Lines, and JSON that holds a list of records."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from phrasescope.errors import CorpusError
from phrasescope.formatting import format_count
from phrasescope.readers.content import FileContent, ReadSelection
from phrasescope.readers.formats.columns import Table, build_column_names

MAX_FIELDS = 100
"""If records use data values as keys, one column per key would exhaust memory."""
_NEXT_VALUE = re.compile(r"\S")


def read_records(text: str, selection: ReadSelection) -> FileContent:
    values, notes = _parse_json_values(text)
    records = [
        dict(_flatten_fields(record))
        for record in (_extract_records(*values) if len(values) == 1 else values)
    ]
    key_counts = Counter(key for record in records for key in record)
    common_keys = {key for key, _ in key_counts.most_common(MAX_FIELDS)} | {selection.column}
    keys = [key for key in key_counts if key in common_keys]
    if len(keys) < len(key_counts):
        notes.append(f"{format_count(len(key_counts) - len(keys), 'rare field')} left out")
    rows = [[record.get(key, "") for key in keys] for record in records]
    return Table(
        build_column_names(keys), list(enumerate(rows, 1)) if keys else [], notes
    ).to_content(selection.column)


def _parse_json_values(text: str) -> tuple[list[Any], list[str]]:
    """Return the consecutive JSON values in `text`, and notes for the report.

    A value may span several lines. Numbers are preserved as strings.
    """
    decoder = json.JSONDecoder(parse_float=str, parse_int=str, strict=False)
    values: list[Any] = []
    offset = 0
    while start_match := _NEXT_VALUE.search(text, offset):
        try:
            value, offset = decoder.raw_decode(text, start_match.start())
        except json.JSONDecodeError as error:
            line_number = text.count("\n", 0, start_match.start()) + 1
            if values and "\n" not in text[start_match.start() :].rstrip():
                return values, [f"the last line, {line_number:,}, is cut off and was left out"]
            raise CorpusError(
                f"The record that begins on line {line_number:,} "
                f"is not valid JSON ({error}). Fix it."
            ) from None
        values.append(value)
    return values, []


def _extract_records(value: Any) -> list[Any]:
    """Return the records in the top-level `value`: `[...]`, `{"data": [...]}` or a
    single record.
    """
    if isinstance(value, list):
        return value
    members = value.values() if isinstance(value, dict) else ()
    record_lists = [
        member
        for member in members
        if isinstance(member, list) and member and isinstance(member[0], dict)
    ]
    longest: list[Any] = max(record_lists, key=len, default=[])
    return longest if longest and 2 * len(str(longest)) > len(str(value)) else [value]


def _flatten_fields(value: Any, path: str = "") -> Iterator[tuple[str, str]]:
    """Yield `(name, text)` for each field of `value`. Nested names are dotted: `author.name`."""
    if isinstance(value, dict):
        for key, child in value.items():
            yield from _flatten_fields(child, f"{path}.{key}" if path else key)
    elif isinstance(value, list):
        yield path or "text", "\n".join(text for item in value for _, text in _flatten_fields(item))
    elif isinstance(value, str):
        # JSON can contain a lone surrogate, which cannot be encoded in UTF-8.
        yield path or "text", value.encode("utf-8", "replace").decode()
    elif value is not None:
        yield path or "text", json.dumps(value)
