"""Migrations that convert the contents of older file formats to the current version."""

import re
from typing import Any

import numpy as np

from phrasescope.query.patterns.syntax import escape_except_wildcards
from phrasescope.runtime.jit import Array

VERSION_1_HEADER_DEFAULTS: dict[str, Any] = {
    "is_mined": True,
    "language": None,
    "source_lines": [],
    "words": None,
    "rules": 1,
}


def migrate_version_1_arrays(arrays: dict[str, Array], vocabulary: list[str]) -> dict[str, Array]:
    """Return `arrays` with the members that version 1 lacks. It excluded no sentences, and the
    width of each symbol was the length of its entry in `vocabulary`.
    """
    widths, empty = np.fromiter(map(len, vocabulary), np.uint16), np.empty(0, np.uint32)
    if widths.max() > 1:
        widths = widths.take(arrays["symbols"])
    return arrays | {"widths": widths, "set_aside": empty, "set_aside_suffixes": empty}


def migrate_version_1_shortlist(stored: dict[str, Any]) -> dict[str, Any]:
    """Convert a version 1 shortlist, whose entries have no query options. A text with `*` or `?`
    may come from a search, so it is converted to a wildcard pattern.
    """
    entries = [
        entry | {"text": escape_except_wildcards(entry["text"]), "wildcards": True}
        if re.search(r"\*|\?\w", entry["text"])
        else entry
        for entry in stored["entries"]
    ]
    return stored | {"corpus": "", "entries": entries}
