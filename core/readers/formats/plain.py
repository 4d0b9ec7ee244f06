"""Plain text, and the formats that share its extension: Leipzig, `word_TAG` and vertical files."""

import re
from dataclasses import replace
from itertools import filterfalse

from phrasescope.readers.content import DocumentText, FileContent, ReadSelection
from phrasescope.readers.detokenization import Detokenizer
from phrasescope.readers.formats.vertical import ELEMENT_TAG, is_vertical, read_vertical
from phrasescope.readers.normalization import remove_gutenberg_boilerplate

_SAMPLE_CHARACTERS = 20_000
_MIN_TAGGED_RATIO = 0.9
_LEIPZIG_LINE_PREFIX = re.compile(r"^\t*\d+\t+(?=[^\t\n]*\t*$)", re.MULTILINE)
_TAG = re.compile(r"[^\d\s][\w$*+.:,;()`'\"-]{0,15}")
_MARKUP_OR_TIMECODE = re.compile(r"<[^<>\n]+>|\d+:\d\d(?::\d\d)?(?:[.,]\d+)?|-->")


def read_plain(text: str, selection: ReadSelection) -> FileContent:
    sample = text[:_SAMPLE_CHARACTERS]
    lines = list(filter(str.strip, sample.split("\n")))
    if is_vertical(lines):
        return replace(read_vertical(text, selection), format="vertical")
    if len(lines) > 1 and len(_LEIPZIG_LINE_PREFIX.findall(sample)) >= len(lines) - (
        len(sample) < len(text)
    ):
        return FileContent([DocumentText(_LEIPZIG_LINE_PREFIX.sub("", text))], format="Leipzig")
    words = " ".join(filterfalse(ELEMENT_TAG.fullmatch, lines)).split()
    for separator in "_/":
        if layout := _detect_tag_layout(words, separator):
            return _read_tagged_text(text, separator, *layout)

    body = remove_gutenberg_boilerplate(text)
    notes = ["Project Gutenberg header and licence dropped"] if body != text else []
    if 3 * sum(map(len, _MARKUP_OR_TIMECODE.findall(sample))) > len(sample):
        notes.append(
            "much of it is tags or time codes: give it its format's ending, such as .xml or .srt"
        )
    return FileContent(
        [DocumentText(body.lstrip("\n"), first_line=1 + len(body) - len(body.lstrip("\n")))], notes
    )


def _detect_tag_layout(words: list[str], separator: str) -> tuple[int, int] | None:
    """Return the number of fields after each word and the tag's index, or None if untagged.

    A field holds tags if its values are uppercase, or if it has few distinct values.
    """
    field_count = (
        2
        if sum(word.count(separator) > 1 for word in words) > _MIN_TAGGED_RATIO * len(words)
        else 1
    )
    split_words = [
        parts
        for word in words
        if len(parts := word.rsplit(separator, field_count)) > field_count and parts[0]
    ]
    tags_by_index = {
        tag_index: [parts[tag_index] for parts in split_words if _TAG.fullmatch(parts[tag_index])]
        for tag_index in {1, field_count}
    }
    for tag_index, tags in sorted(
        tags_by_index.items(), key=lambda item: not "".join(item[1]).isupper()
    ):
        are_tags = "".join(tags).isupper() or 1 < len(set(tags)) < 0.7 * len(tags)
        if are_tags and len(tags) >= max(_MIN_TAGGED_RATIO * len(words), 3):
            return field_count, tag_index
    return None


def _read_tagged_text(text: str, separator: str, field_count: int, tag_index: int) -> FileContent:
    """Read `word_TAG` text, with an optional lemma before or after the tag."""
    detokenizer = Detokenizer()
    for line in filterfalse(ELEMENT_TAG.fullmatch, text.split("\n")):
        for word in line.split():
            parts = [*word.rsplit(separator, field_count), "", ""]
            detokenizer.add_token(parts[0] or word, parts[3 - tag_index], parts[tag_index])
        detokenizer.end_line()
    return FileContent([detokenizer.build_text()], format=f"word{separator}TAG")
