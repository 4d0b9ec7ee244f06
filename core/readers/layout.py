"""Detect the line layout of a document's text, and split the text into sentences."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from phrasescope.readers.abbreviations import AbbreviationModel
from phrasescope.readers.content import LineLayout
from phrasescope.readers.line_unwrapping import (
    detect_wrap_width,
    estimate_line_width,
    join_lines,
    unwrap_lines,
)
from phrasescope.readers.normalization import collapse_spaces, normalize_characters, remove_rulers
from phrasescope.readers.sentences import split_sentences
from phrasescope.runtime.progress import FractionCallback, ignore_progress

SINGLE_LINE_LAYOUT = "all on one line"

_SAMPLE_CHUNK_COUNT, _CHUNK_CHARACTERS = 40, 4_000
_SAMPLE_LINES = 2_000
_ORDINAL = re.compile(r"( \d\d?)\. ")
_MAX_EXTRA_SENTENCE_RATIO = 0.03
"""Lines count as sentences if the splitter, which also errs, adds at most this fraction."""
_MAX_UNSPLIT_LINE_LENGTH = 2_000


@dataclass(frozen=True)
class SplitResult:
    sentences: list[str]
    layout: str
    """A description of the detected layout, for the import report."""
    ruler_count: int = 0


def split_text(
    text: str,
    split: str = "auto",
    abbreviation_model: AbbreviationModel | None = None,
    on_progress: FractionCallback = ignore_progress,
    line_layout: LineLayout = "unknown",
) -> SplitResult:
    """Split `text`, which must have LF line endings, in the mode `split`, one of `SPLITS`."""
    if split == "lines" or (split, line_layout) == ("auto", "sentences"):
        return SplitResult(_strip_and_drop_blank(text.split("\n")), "a sentence a line")

    text, ruler_count = remove_rulers(normalize_characters(text))
    if line_layout == "paragraphs":
        paragraphs, layout = (
            _strip_and_drop_blank(collapse_spaces(text).split("\n")),
            "a paragraph a line",
        )
    elif line_layout == "printed" and text.strip():
        lines, layout = text.split("\n"), "printed lines"
        paragraphs = list(
            map(collapse_spaces, unwrap_lines(lines, estimate_line_width(lines), True))
        )
    elif paragraphs := _unwrap_paragraphs(text):
        layout = "hard-wrapped"
    else:
        lines = collapse_spaces(text).split("\n")
        paragraphs = _strip_and_drop_blank(lines)
        layout = "a paragraph a line" if len(paragraphs) > 1 else SINGLE_LINE_LAYOUT
        if len(paragraphs) > 1 and _has_one_sentence_per_line(paragraphs, abbreviation_model):
            if split == "auto":
                return SplitResult(
                    _split_long_lines(paragraphs, abbreviation_model),
                    "a sentence a line",
                    ruler_count,
                )
            if len(blocks := _join_line_blocks(lines)) > 1:
                paragraphs, layout = blocks, "blank lines between paragraphs"

    if split == "paragraphs":
        return SplitResult(paragraphs, f"{layout}; paragraphs kept whole", ruler_count)
    return SplitResult(
        split_sentences(paragraphs, abbreviation_model, on_progress), layout, ruler_count
    )


def split_tokenized_text(
    text: str, split: str, abbreviation_model: AbbreviationModel, line_layout: LineLayout
) -> SplitResult:
    """Split `text` without normalizing or joining lines, so that it still matches its tokens."""
    lines = _strip_and_drop_blank(text.split("\n"))
    if (
        split != "auto"
        or line_layout == "sentences"
        or (len(lines) > 1 and _has_one_sentence_per_line(lines, abbreviation_model))
    ):
        return SplitResult(lines, "the file's own sentences")
    return SplitResult(split_sentences(lines, abbreviation_model), "the file's own words")


def sample_texts(texts: Sequence[str]) -> str:
    """Return a sample of lines, evenly spaced across `texts`."""
    joined_texts = "\n".join(texts[:: len(texts) // _SAMPLE_LINES + 1])
    return (
        "\n".join(_sample_lines(joined_texts)).strip()
        or joined_texts[: _SAMPLE_CHUNK_COUNT * _CHUNK_CHARACTERS]
    )


def _strip_and_drop_blank(lines: Iterable[str]) -> list[str]:
    return list(filter(None, map(str.strip, lines)))


def _unwrap_paragraphs(text: str) -> list[str]:
    """Return the paragraphs of `text` if it is hard-wrapped, or else an empty list."""
    if "\n" not in text:
        return []
    sample = _sample_lines(text)
    is_double_spaced = not any(a.strip() and b.strip() for a, b in pairwise(sample))
    width = detect_wrap_width(_remove_double_spacing(sample) if is_double_spaced else sample)
    if width is None:
        return []
    lines = text.split("\n")
    paragraphs = unwrap_lines(_remove_double_spacing(lines) if is_double_spaced else lines, width)
    return [collapse_spaces(paragraph) for paragraph in paragraphs]


def _remove_double_spacing(lines: list[str]) -> list[str]:
    return [
        line
        for previous_line, line in pairwise(["", *lines])
        if line.strip() or not previous_line.strip()
    ]


def _sample_lines(text: str) -> list[str]:
    """Return evenly spaced chunks of whole lines of `text`, each followed by a blank line."""
    if len(text) <= _SAMPLE_CHUNK_COUNT * _CHUNK_CHARACTERS:
        return text.split("\n")
    starts = range(0, len(text), len(text) // _SAMPLE_CHUNK_COUNT)
    chunks = (text[start : start + _CHUNK_CHARACTERS].split("\n") for start in starts)
    return [line for chunk in chunks for line in [*chunk[1:-1], ""]]


def _has_one_sentence_per_line(
    lines: list[str], abbreviation_model: AbbreviationModel | None
) -> bool:
    sample = [line[:_MAX_UNSPLIT_LINE_LENGTH] for line in lines[:: len(lines) // _SAMPLE_LINES + 1]]
    # The period of an ordinal, as in "3. Oktober", must not count as a sentence boundary.
    sample, max_sentence_count = (
        [_ORDINAL.sub(r"\1 ", line) for line in sample],
        (1 + _MAX_EXTRA_SENTENCE_RATIO) * len(sample),
    )
    # Each language's rules produce different false boundaries, so also try the English rules.
    return any(
        len(split_sentences(sample, model)) <= max_sentence_count
        for model in (abbreviation_model, None)
    )


def _split_long_lines(lines: list[str], abbreviation_model: AbbreviationModel | None) -> list[str]:
    """Split overlong `lines` into sentences: sampling can miss a few paragraphs among
    many lines.
    """
    if max(map(len, lines)) <= _MAX_UNSPLIT_LINE_LENGTH:
        return lines
    sentences = []
    for is_long, run in groupby(lines, lambda line: len(line) > _MAX_UNSPLIT_LINE_LENGTH):
        run_lines = list(run)
        sentences += split_sentences(run_lines, abbreviation_model) if is_long else run_lines
    return sentences


def _join_line_blocks(lines: list[str]) -> list[str]:
    return [
        join_lines(block)
        for is_nonblank, block in groupby(map(str.strip, lines), bool)
        if is_nonblank
    ]
