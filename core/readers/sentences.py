"""Find sentence boundaries within paragraphs, with sentencex."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise

import sentencex

from phrasescope.readers.abbreviations import AbbreviationModel
from phrasescope.runtime.progress import FractionCallback, ignore_progress

DEFAULT_LANGUAGE = "en"

# sentencex never splits between quotes or brackets, so one unmatched mark would merge pages.
# These characters are replaced by spaces in its input.
_QUOTES_AND_BRACKETS = '"“”„‟‘‚‛«»‹›「」『』《》〈〉()（）[]【】'
_SINGLE_QUOTE = re.compile(r"['’](?:(?<!\w.)|(?!\w))")
_CLOSING_MARKS = re.compile(
    rf"""(?:[{re.escape(_QUOTES_AND_BRACKETS)}'’]+(?=\s|\Z)|[”’」』》〉)）\]】"]*)"""
    r"(?:\ [»›)\]]+(?=\s|\Z))*"  # French has a space before the closing mark.
)
_FOOTNOTE = re.compile(r"(?:(?<!\d.)\d{1,3}|(?:\[\d+\])+|(?<=\[)\d+\]|[¹²³⁰⁴-⁹*†]+)(?=\s|\Z)")
_FOOTNOTE_NUMBER = re.compile(r"\.(?<=[a-zß-ÿ]{3}\.)(?:\d{1,3}|[¹²³⁰⁴-⁹]+)(?= [A-ZÀ-Þ])")
_NEXT_CHARACTER = re.compile(r"[ —–-]*(.?)")
_LIST_NUMBER = re.compile(r"\s*(?:\d{1,3}|[IVX]{1,5})\.")
_JAPANESE_QUOTATIVES = ("と", "って")
_CONTINUING_MARKS = tuple(",;:.!?，、；：．。！？،؛")

# sentencex takes quadratic time in a paragraph's length, so it is called on one window at a time.
_WINDOW_LENGTH = 5_000
_LOOKAHEAD_LENGTH = 200


def split_sentences(
    paragraphs: Sequence[str],
    abbreviation_model: AbbreviationModel | None = None,
    on_progress: FractionCallback = ignore_progress,
) -> list[str]:
    """Return the sentences of `paragraphs`. Only the whitespace between sentences is dropped.

    Without `abbreviation_model`, fixed English rules apply, because saved shortlists of the sample
    corpora depend on their boundaries.
    """
    text = "\n\n".join(paragraphs)
    boundaries = chain([0], _iter_boundaries(text, abbreviation_model, on_progress), [len(text)])
    lines = (line for start, stop in pairwise(boundaries) for line in text[start:stop].split("\n"))
    return list(filter(None, map(str.strip, lines)))


def _iter_boundaries(
    text: str, abbreviation_model: AbbreviationModel | None, on_progress: FractionCallback
) -> Iterator[int]:
    has_capitals = not text.islower()
    start = 0
    while start < len(text):
        window = text[start : start + _WINDOW_LENGTH + _LOOKAHEAD_LENGTH]
        boundaries = [
            boundary
            for boundary in _iter_window_boundaries(window, abbreviation_model, has_capitals)
            if boundary <= _WINDOW_LENGTH
        ]
        yield from (start + boundary for boundary in boundaries)
        if len(window) <= _WINDOW_LENGTH:
            return
        start += boundaries[-1] if boundaries else _WINDOW_LENGTH
        on_progress(min(start / len(text), 1))


def _iter_window_boundaries(
    window: str, abbreviation_model: AbbreviationModel | None, has_capitals: bool
) -> Iterator[int]:
    masked = _SINGLE_QUOTE.sub(" ", window)
    if abbreviation_model:
        masked = _FOOTNOTE_NUMBER.sub(lambda match: match[0][0].ljust(len(match[0])), masked)
    for mark in _QUOTES_AND_BRACKETS:
        if mark in masked:
            masked = masked.replace(mark, " ")

    language = (abbreviation_model and abbreviation_model.language) or DEFAULT_LANGUAGE
    for sentence in sentencex.get_sentence_boundaries(language, masked):
        start = sentence["start_index"]
        end = start + len(masked[start : sentence["end_index"]].rstrip())
        if end == start:
            continue
        if _LIST_NUMBER.fullmatch(window, start, end) and window[end : end + 1] == " ":
            continue
        boundary = _CLOSING_MARKS.match(window, end).end()  # type: ignore[union-attr]
        if abbreviation_model and (footnote_match := _FOOTNOTE.match(window, boundary)):
            boundary = footnote_match.end()
        elif (
            abbreviation_model
            and boundary == end
            and window[end - 1] == "."
            and abbreviation_model.is_sentence_internal(
                window[max(end - 30, 0) : end], window[end : end + 30]
            )
        ):
            continue
        next_character = _NEXT_CHARACTER.match(masked, boundary)[1]  # type: ignore[index]
        # As in `"Why?" said he.` The abbreviation model handles an unquoted period.
        is_quoted = boundary > end
        is_continued = (
            next_character.islower() and has_capitals and (is_quoted or window[end - 1] != ".")
        )
        is_continued |= is_quoted and window.startswith(_JAPANESE_QUOTATIVES, boundary)
        if not is_continued and next_character not in _CONTINUING_MARKS:
            yield boundary
