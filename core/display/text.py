"""Format corpus text and numbers as labels and spreadsheet cells, never interpreting the text."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterator

import numpy as np
from pandas.api.typing import NAType

from phrasescope.formatting import UNK
from phrasescope.phrases.schemes import SLOT

VISIBLE_SPACE = "␣"
EMPTY_SYMBOL = "∅"

_EDGE_SPACES_PATTERN = re.compile(r"^ +| +$")
_STRING_RUN_PATTERN = re.compile(rf"(?P<spaces>{_EDGE_SPACES_PATTERN.pattern})|(?P<unk>{UNK})")
_SCHEME_RUN_PATTERN = re.compile(rf"{_STRING_RUN_PATTERN.pattern}|(?P<slot>\{SLOT})|\\(?P<plain>.)")
_FORMULA_START_PATTERN = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r']")


def format_visible(text: str, max_length: int | None = None) -> str:
    """Return `text` with leading and trailing spaces as ␣, or ∅ if it is empty.

    A result longer than `max_length` is truncated with an ellipsis.
    """
    label = (
        _EDGE_SPACES_PATTERN.sub(lambda match: VISIBLE_SPACE * len(match[0]), text) or EMPTY_SYMBOL
    )
    return (
        label if max_length is None or len(label) <= max_length else label[: max_length - 1] + "…"
    )


def format_chart_labels(texts: Collection[str], max_length: int) -> list[str]:
    """Format `texts` as labels. Charts have no `dir` attribute, so RTL text gets bidi isolates."""
    template = "\u2067{}\u2069" if detect_direction(" ".join(texts)) == "rtl" else "{}"
    return [template.format(format_visible(text, max_length)) for text in texts]


def restore_spaces(text: str) -> str:
    """Replace each ␣ in `text` with a space, since users may type or paste the displayed form."""
    return text.replace(VISIBLE_SPACE, " ")


def split_runs(text: str, is_scheme: bool = False) -> Iterator[tuple[str, str]]:
    """Yield `(kind, run)` for each substring of `text` that has its own display style.

    `kind` is "plain", "spaces" (leading or trailing), "unk" or "slot". With `is_scheme`, slots are
    recognized and a backslash escapes the next character.
    """
    offset = 0
    for match in (_SCHEME_RUN_PATTERN if is_scheme else _STRING_RUN_PATTERN).finditer(text):
        if offset < match.start():
            yield "plain", text[offset : match.start()]
        kind, offset = str(match.lastgroup), match.end()
        yield kind, match[kind]
    if offset < len(text):
        yield "plain", text[offset:]


def detect_direction(text: str) -> str:
    """Return "rtl" if most letters in the first 500 characters are right-to-left, else "ltr"."""
    bidi_counts = Counter(map(unicodedata.bidirectional, text[:500].replace(UNK, "")))
    return "rtl" if bidi_counts["R"] + bidi_counts["AL"] > bidi_counts["L"] else "ltr"


def format_number(value: float | NAType | None) -> str:
    """Format an integer in full, a float to about three significant digits, and NA as a dash."""
    if value is None or isinstance(value, NAType) or value != value:
        return "–"
    if isinstance(value, (int, np.integer)) or abs(value) >= 100:
        text = f"{value:,.0f}" if abs(value) < 10**15 else "over 10¹⁵"
    elif value == 0 or abs(value) >= 1:
        text = f"{value:.2f}" if value else "0"
    elif abs(value) >= 1e-5:
        text = f"{value:.{max(3, 1 - math.floor(math.log10(abs(value))))}f}"
    else:
        text = f"{value:.1e}"
    return text.replace("-", "−")


def escape_csv_cell(text: str) -> str:
    """Prefix `text` with an apostrophe if a spreadsheet would evaluate it as a formula.

    Text that starts with an apostrophe is prefixed too, so removing one always restores `text`.
    """
    return "'" + text if _FORMULA_START_PATTERN.match(text) else text


def make_file_stem(name: str) -> str:
    return re.sub(r"\W+", "-", name).strip("-")[:60] or "phrasescope"
