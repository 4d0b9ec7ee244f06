"""Translating `*` and `?` to Arrow regular expressions, for both list search and text search."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phrasescope.corpus.model import normalize_line
from phrasescope.errors import SettingError
from phrasescope.options import MAX_SEARCH_LENGTH
from phrasescope.runtime.jit import Array

ANY_WILDCARD, SINGLE_WILDCARD = "*", "?"
LETTER_CLASSES = r"\pL\pN\pM"

_WORD_CHARACTER_CLASSES = r"\pL\pN'\-‐‑\x{200c}\x{200d}"
_REGEX_BY_CHARACTER = {
    ANY_WILDCARD: rf"[{_WORD_CHARACTER_CLASSES}\pM]*",
    SINGLE_WILDCARD: rf"[{_WORD_CHARACTER_CLASSES}]\pM*",
    "␣": "[ ␣]",
}


def split_characters(pattern: str, wildcards: bool = True) -> list[str]:
    r"""Split `pattern` into characters, each with its escaping backslash if it has one. If
    `wildcards` is False, every `*`, `?` and `{` is escaped.
    """
    pattern = normalize_line(pattern)
    if wildcards:
        check_pattern_length(pattern)
        return re.findall(r"\\[*?{]|.", pattern)
    return [
        f"\\{character}" if character in (ANY_WILDCARD, SINGLE_WILDCARD, "{") else character
        for character in pattern
    ]


def build_regex(characters: list[str]) -> str:
    return "".join(
        _REGEX_BY_CHARACTER.get(character) or re.escape(character[-1]) for character in characters
    )


def match_regex(texts: pa.Array, regex: str) -> Array:
    """Return a mask of the `texts` that contain a match of `regex`."""
    return np.asarray(pc.match_substring_regex(texts, regex))


def check_pattern_length(pattern: str) -> None:
    if len(pattern) > MAX_SEARCH_LENGTH:
        raise SettingError(f"A search may be at most {MAX_SEARCH_LENGTH} characters long.")
