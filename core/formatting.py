"""Formatting of numbers in messages."""

from collections.abc import Iterable

UNK = "UNK"
"""The placeholder for an island in a sentence or an island scheme."""


def format_count(count: int, noun: str) -> str:
    """Return `count` with the singular or plural of `noun`: "1 file", "2,000 files"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def format_list(items: Iterable[str]) -> str:
    """Join one or more `items` as in "a, b and c"."""
    *leading, last = items
    return f"{', '.join(leading)} and {last}" if leading else last


def format_value(value: str) -> str:
    return value.strip() or "(blank)"


def format_match_position(match_position: str) -> str:
    return "whole words" if match_position == "words" else match_position


def get_metadata_heading(column: str) -> str:
    """Return a heading for the metadata `column` that differs from a concordance's own columns."""
    return f"{column} (metadata)" if column in ("left", "match", "right", "sentence") else column
