"""Decode bytes to text, and reject data that does not match its encoding."""

import chardet

from phrasescope.errors import CorpusError
from phrasescope.formatting import format_count
from phrasescope.readers.normalization import normalize_line_endings

_REPLACEMENT_CHARACTER = "\ufffd"
_MAX_REPORTED_LINES = 5


def decode_text(data: bytes, encoding: str | None) -> tuple[str, str, list[str]]:
    """Return the text, its encoding, and a note on any lines with undecodable bytes. If `encoding`
    is None, it is detected.
    """
    encoding = (encoding or _detect_encoding(data)).lower()
    try:
        return normalize_line_endings(data.decode(encoding).removeprefix("\ufeff")), encoding, []
    except UnicodeDecodeError:
        text = normalize_line_endings(data.decode(encoding, "replace").removeprefix("\ufeff"))
    line_numbers = [
        str(line_number)
        for line_number, line in enumerate(text.split("\n"), 1)
        if _REPLACEMENT_CHARACTER in line
    ]
    location = (
        f"line{'s' * (len(line_numbers) > 1)} {', '.join(line_numbers[:_MAX_REPORTED_LINES])}"
    )
    location += f" and {len(line_numbers) - _MAX_REPORTED_LINES:,} more" * (
        len(line_numbers) > _MAX_REPORTED_LINES
    )
    invalid_count, valid_count = _count_invalid_and_valid(text)
    if invalid_count > max(valid_count, 2):
        raise CorpusError(
            f"It is not in the encoding {encoding}: see {location}. Choose another encoding."
        )
    return (
        text,
        encoding,
        [
            f"{format_count(invalid_count, 'byte')} not in {encoding} "
            f"became {_REPLACEMENT_CHARACTER}, on {location}"
        ],
    )


def _detect_encoding(data: bytes) -> str:
    encoding = chardet.detect(data, max_bytes=len(data) or 1, prefer_superset=True)["encoding"]
    if encoding is not None and (encoding.lower().startswith("utf") or data.isascii()):
        return encoding
    # One invalid byte in UTF-8 misleads every detector, and other encodings are rarely valid UTF-8.
    # The control characters around CHAT's timestamps also mislead detectors.
    text = data.decode("utf-8", "replace")
    invalid_count, valid_count = _count_invalid_and_valid(text)
    if valid_count >= invalid_count and b"\0" not in data and (valid_count or encoding is None):
        return "utf-8"
    if encoding is None:
        raise CorpusError("It is not text. Save it as plain text, docx, PDF, xlsx or CSV.")
    line_is_utf8 = [
        _REPLACEMENT_CHARACTER not in line
        for line in text.split("\n")
        if len(line) > 20 and not line.isascii()
    ]
    if (
        10 * sum(line_is_utf8) > len(line_is_utf8)
        or 50 * sum(map(text.count, "’“”–—")) > invalid_count
    ):
        raise CorpusError(
            "It mixes UTF-8 with another encoding. Save it in one encoding, or choose one."
        )
    return encoding


def _count_invalid_and_valid(text: str) -> tuple[int, int]:
    """Return the counts of replacement characters and of other non-ASCII characters in `text`."""
    invalid_count = text.count(_REPLACEMENT_CHARACTER)
    return invalid_count, len(text) - len(text.encode("ascii", "ignore")) - invalid_count
