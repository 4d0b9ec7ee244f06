"""Distinguish hard-wrapped prose from intentional line breaks, and join wrapped lines."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, pairwise

import regex

from phrasescope.corpus.word_boundaries import UNSPACED_SCRIPTS

_MIN_WIDTH_IN_BYTES = 28
"""Measured in UTF-8, where a Chinese character takes three bytes."""
_MAX_WIDTH = 250
_FULL_LINE_RATIO = 0.8
"""A line is full if appending the next word would reach this fraction of the wrap width."""
_SHORT_LINE_RATIO = 0.6
"""Below this fraction of the wrap width, a line is a heading or verse, even in wrapped prose."""
_MAX_CHARACTERS_PER_SENTENCE = 600

_SENTENCE_TERMINAL = regex.compile(r"\p{Sentence_Terminal}")
_TRAILING_SENTENCE_TERMINAL = regex.compile(r"(?r)\p{Sentence_Terminal}\p{P}*")
_UNSPACED_CHARACTER = regex.compile(rf"[{UNSPACED_SCRIPTS}\u3001-\u303f\uff01-\uff65]")
_HYPHENATED_WORD_HEAD = re.compile(r"[^\W\d]+(?=-\Z)")
_WORD = re.compile(r"\w+(?:-\w+)*")
_CONJUNCTIONS = frozenset(
    ("and", "or", "und", "oder", "bzw", "sowie", "bis", "en", "of", "och", "og", "eller", "ja")
)
"""Words that can follow a suspended hyphen, as in *Vor- und Nachteile*."""
_PADDING = re.compile(r" (?<=[，．。、：；！？] ) *")  # Spaces that justify Chinese lines.


def detect_wrap_width(lines: Sequence[str]) -> int | None:
    """Return the width in characters at which `lines` were wrapped, or None if they were not.

    Wrapped prose contains sentences, and a line ends mid-sentence only when it is full.
    """
    line_pairs = [
        (line, next_line)
        for line, next_line in pairwise(map(str.strip, lines))
        if line and next_line
    ]
    mid_sentence_pairs = [
        (line, next_line) for line, next_line in line_pairs if not has_sentence_end(line)
    ]
    if not mid_sentence_pairs or len(mid_sentence_pairs) < 0.1 * len(line_pairs):
        return None
    long_line = _find_90th_percentile_line(line for line, _ in mid_sentence_pairs)
    width = len(long_line)
    other_lines_fit = _FULL_LINE_RATIO * estimate_line_width(lines) <= width
    if not other_lines_fit or width > _MAX_WIDTH or len(long_line.encode()) < _MIN_WIDTH_IN_BYTES:
        return None

    text = "".join(lines)
    has_sentences = len(_SENTENCE_TERMINAL.findall(text)) * _MAX_CHARACTERS_PER_SENTENCE >= len(
        text
    )
    full_line_count = sum(
        _measure_with_next_word(line, next_line) >= _FULL_LINE_RATIO * width
        for line, next_line in mid_sentence_pairs
    )
    # Verse also has lines of similar length, but they start with a capital or end with a comma.
    capitalized_count = sum(next_line[0].isupper() for _, next_line in mid_sentence_pairs) * (
        not text.isupper()
    )
    punctuated_count = sum(
        not line[-1].isalnum() and line[-1] != "-" for line, _ in mid_sentence_pairs
    )
    majority_threshold = 0.7 * len(mid_sentence_pairs)
    return (
        width
        if has_sentences
        and full_line_count >= majority_threshold
        and max(capitalized_count, punctuated_count) < majority_threshold
        else None
    )


def estimate_line_width(lines: Sequence[str]) -> int:
    return len(_find_90th_percentile_line(filter(None, map(str.strip, lines))))


def unwrap_lines(lines: Sequence[str], width: int, is_printed: bool = False) -> Iterator[str]:
    """Yield the paragraphs of `lines`, which were wrapped at `width`.

    If `is_printed`, the text was typeset, so words may be hyphenated at line ends.
    """

    @cache
    def get_vocabulary() -> set[str]:
        chunks = set(chain.from_iterable(map(str.split, lines)))
        return {word.lower() for chunk in chunks for word in _WORD.findall(chunk)}

    paragraph: list[str] = []
    for raw_line, next_raw_line in pairwise([*lines, ""]):
        line, next_line = raw_line.strip(), next_raw_line.strip()
        if not line:
            continue
        is_continued = is_printed and next_line[:1].islower()
        if not next_line or (
            not is_continued and _is_paragraph_end(raw_line, next_raw_line, width)
        ):
            joined = "".join([*paragraph, line])
            yield joined if joined.isascii() else _PADDING.sub("", joined)
            paragraph = []
        elif (
            line[-1] == "-"
            and (head := _HYPHENATED_WORD_HEAD.search(line[-40:]))
            and (tail := _WORD.match(next_line))
        ):
            paragraph.append(
                line[:-1] + _resolve_hyphen(head[0], tail[0], get_vocabulary(), is_printed)
            )
        else:
            paragraph.append(_append_separator(line, next_line))


def _resolve_hyphen(head: str, tail: str, vocabulary: set[str], is_printed: bool) -> str:
    """Return the replacement for a line-end hyphen between `head` and `tail`, preferring the
    spelling that occurs in `vocabulary`.
    """
    if f"{head}{tail}".lower() in vocabulary:
        return ""
    if f"{head}-{tail}".lower() in vocabulary:
        return "-"
    if tail in _CONJUNCTIONS and (len(tail) > 2 or not is_printed):
        return "- "
    return "" if is_printed and tail[0].islower() else "-"


def join_lines(lines: Iterable[str]) -> str:
    nonblank_lines = filter(None, map(str.strip, lines))
    return "".join(_append_separator(*pair) for pair in pairwise([*nonblank_lines, ""])).rstrip()


def _append_separator(line: str, next_line: str) -> str:
    """Return `line` with the space that replaces its line break: none in Chinese or Thai."""
    if line[-1] == "-" and line[-2:-1].strip():
        return line
    boundary_context = line[-2:] + next_line[:2]
    return (
        line
        if not boundary_context.isascii() and _UNSPACED_CHARACTER.search(boundary_context)
        else line + " "
    )


def _is_paragraph_end(raw_line: str, next_raw_line: str, width: int) -> bool:
    line = raw_line.strip()
    is_indented = _measure_indent(next_raw_line) > _measure_indent(raw_line)
    if len(line) >= _FULL_LINE_RATIO * width and not is_indented:
        return False
    extended_length = _measure_with_next_word(line, next_raw_line.strip())
    return extended_length < _SHORT_LINE_RATIO * width or (
        has_sentence_end(line) and (is_indented or extended_length < _FULL_LINE_RATIO * width)
    )


def _find_90th_percentile_line(lines: Iterable[str]) -> str:
    by_length = sorted(lines, key=len)
    return by_length[int(0.9 * len(by_length))]


def _measure_with_next_word(line: str, next_line: str) -> int:
    """Return the length of `line` with the first word of `next_line` appended."""
    word = next_line.partition(" ")[0]
    return (
        len(line) + 1 + (len(word) if word.isascii() or not _UNSPACED_CHARACTER.search(word) else 0)
    )


def _measure_indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def has_sentence_end(line: str) -> bool:
    return bool(_TRAILING_SENTENCE_TERMINAL.match(line))
