"""Normalize whitespace, and remove ruler lines and Project Gutenberg boilerplate.

Texts can be hundreds of megabytes long, so each step searches for a literal, which is many times
faster than `str.translate` or a pattern that begins with a character class.
"""

import re
from collections.abc import Iterator

_CONTROL_CHARACTERS = [chr(code) for code in (*range(0x09), *range(0x0E, 0x20), 0x7F)]
_INVISIBLE_CHARACTERS = "\xad\u200b\u2060\ufeff"
_DIRECTION_MARKS = "\u061c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
_LIGATURES = {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st"}
_NONSTANDARD_SPACES = "\t\xa0\u1680\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B)))
_NONSTANDARD_LINE_ENDINGS = "\v\f\x85\u2028\u2029"

_ANSI_COLOR_ESCAPE = re.compile(r"\x1b\[[\d;]*m")
_RULER = re.compile(r"\n *(?:[-=_*~#+—–─━═－＝＊] *){3,}+(?=\n|\Z)")
_GUTENBERG_START = re.compile(r"\*\*\* ?START OF TH(?:E|IS) PROJECT GUTENBERG[^*]{0,500}\*\*\*")
_GUTENBERG_END = re.compile(
    r"\n(?:\*\*\* ?END OF TH(?:E|IS) PROJECT GUTENBERG|End of (?:the |this )?Project Gutenberg)"
)
_GUTENBERG_HEADER = re.compile(
    r"(?m)^(?:(?:The )?Project Gutenberg(?:'s| (?i:e-?book|e-?text))|Title:)"
)
_GUTENBERG_LICENSE_END = re.compile(r"about\s+new\s+eBooks\.")
_MAX_HEADER_LENGTH, _MAX_LICENSE_LENGTH = 5_000, 50_000


def normalize_line_endings(text: str) -> str:
    if "\r" not in text:
        return text
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def normalize_characters(text: str) -> str:
    """Normalize spaces and line separators, drop invisible characters, and expand ligatures."""
    for ligature in () if text.isascii() else filter(text.__contains__, _LIGATURES):
        text = text.replace(ligature, _LIGATURES[ligature])
    if text.isprintable():
        return text
    if "\x1b" in text:
        text = _ANSI_COLOR_ESCAPE.sub("", text)
    if "\xad" in text:
        text = text.replace("\xad\n", "")
    for characters, replacement in (
        (_CONTROL_CHARACTERS, ""),
        (_INVISIBLE_CHARACTERS + _DIRECTION_MARKS, ""),
        (_NONSTANDARD_SPACES, " "),
        (_NONSTANDARD_LINE_ENDINGS, "\n"),
    ):
        for character in characters:
            if character in text:
                text = text.replace(character, replacement)
    return text


def collapse_spaces(text: str) -> str:
    while "  " in text:
        text = text.replace("  ", " ")
    return text


def remove_rulers(text: str) -> tuple[str, int]:
    """Return `text` with lines such as `-----` and `* * *` blanked, and the count of those lines.

    A text that has only such lines is returned unchanged, with a count of 0.
    """
    cleaned_text, ruler_count = _RULER.subn("\n", f"\n{text}")
    return (cleaned_text, ruler_count) if ruler_count and not cleaned_text.isspace() else (text, 0)


def remove_gutenberg_boilerplate(text: str) -> str:
    """Blank the header and license of every book in `text`, preserving line numbers."""
    fragments, offset = list[str](), 0
    for start, stop in _iter_gutenberg_boilerplate_spans(text):
        fragments += text[offset:start], "\n" * text.count("\n", start, stop)
        offset = stop
    return "".join([*fragments, text[offset:]])


def _iter_gutenberg_boilerplate_spans(text: str) -> Iterator[tuple[int, int]]:
    start_markers = list(_GUTENBERG_START.finditer(text))
    offset = 0
    for start_marker in [*start_markers, None]:
        limit = start_marker.start() if start_marker else len(text)
        end_marker = _GUTENBERG_END.search(text, offset, limit)
        search_start = max(end_marker.end() if end_marker else offset, limit - _MAX_HEADER_LENGTH)
        header = _GUTENBERG_HEADER.search(text, search_start, limit) if start_marker else None
        limit = header.start() if header else limit
        if end_marker:
            license_end = _GUTENBERG_LICENSE_END.search(text, end_marker.end(), limit)
            is_license = limit - end_marker.end() < _MAX_LICENSE_LENGTH
            yield (
                end_marker.start(),
                license_end.end()
                if license_end
                else limit
                if is_license
                else max(text.find("\n", end_marker.end()), end_marker.end()),
            )
        if start_marker:
            yield limit, (offset := start_marker.end())
