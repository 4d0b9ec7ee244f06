"""Read a gold standard as lines of text: segmented sentences, or the entries of a list."""

import os
from collections.abc import Iterable, Sequence
from itertools import islice, pairwise
from pathlib import Path
from typing import NamedTuple

import pandas as pd
import regex

from phrasescope.corpus.model import Corpus, normalize_line
from phrasescope.errors import CorpusError
from phrasescope.evaluators.alignment import get_whitespace_free_text, normalize_for_alignment
from phrasescope.readers.decoding import decode_text
from phrasescope.readers.formats.dispatch import detect_format
from phrasescope.readers.importer import read_corpus
from phrasescope.readers.sources import ARCHIVE_EXTENSIONS, Upload, get_source_name
from phrasescope.storage.entries import read_entries

type GoldSource = str | os.PathLike[str] | Upload | Corpus | Iterable[str] | Iterable[Sequence[str]]
_PLAIN_TEXT_FORMATS = ("text", "TSV")
_TERMINATOR_PATTERNS = [regex.compile(rf"{before}\p{{Term}}(?!\S)") for before in (r"\p{L}", r"\s")]
"""Sentence-final punctuation that is attached to a word, and that follows a space."""
_MIN_TERMINATORS_PER_LINE = 0.25
"""More attached terminators per line indicate untokenized prose. Abbreviations alone give fewer.
"""
_JOIN_MARKER = "\0"
_PUNCTUATION_PATTERN = regex.compile(r"(?!(?<=\w)[-‐‑'’]\w)[\p{P}\p{S}]")


class GoldLines(NamedTuple):
    name: str
    lines: list[str]
    """Includes empty lines, so that line numbers match those of the file."""
    is_tokenized: bool = False
    """Whether tabs, and only tabs, separate the units of each line."""


def read_gold_lines(source: GoldSource) -> GoldLines:
    if isinstance(source, Corpus):
        return _extract_corpus_lines(source)
    if isinstance(source, str | os.PathLike | Upload):
        return _read_file_lines(source)
    if not isinstance(source, Iterable):
        raise CorpusError(f"Expected a gold file or list, but got a {type(source).__name__}.")
    if isinstance(source, pd.DataFrame):
        raise CorpusError("The gold is a whole table. Give only the column that holds the entries.")
    rows = list(source)
    if all(isinstance(row, list | tuple) for row in rows):
        return GoldLines("The gold", ["\t".join(map(normalize_line, row)) for row in rows], True)
    return GoldLines("The gold", [normalize_line(row) for row in rows])  # type: ignore[arg-type]


def _read_file_lines(source: str | os.PathLike[str] | Upload) -> GoldLines:
    name, corpus = get_source_name(source), None
    file_format = detect_format(Path(name).suffix.lower())
    if file_format.is_table and file_format.name not in _PLAIN_TEXT_FORMATS:
        return GoldLines(f"“{name}”", [entry.text for entry in read_entries(source, "read")])
    if file_format.name != "TSV":
        corpus = read_corpus(source, split="lines")
    if corpus is not None and (
        corpus.annotation is not None
        or file_format.name not in _PLAIN_TEXT_FORMATS
        or _is_archive_or_directory(source)
    ):
        return _extract_corpus_lines(corpus)._replace(name=f"“{name}”")
    try:
        data = source.data if isinstance(source, Upload) else Path(source).expanduser().read_bytes()
    except OSError as error:
        raise CorpusError(f"“{name}” cannot be read: {error.strerror}.") from error
    return GoldLines(f"“{name}”", list(map(normalize_line, decode_text(data, None)[0].split("\n"))))


def _is_archive_or_directory(source: str | os.PathLike[str] | Upload) -> bool:
    is_directory = not isinstance(source, Upload) and Path(source).expanduser().is_dir()
    return is_directory or get_source_name(source).lower().endswith(ARCHIVE_EXTENSIONS)


def _extract_corpus_lines(corpus: Corpus) -> GoldLines:
    if (tokens := corpus.annotation) is None:
        return GoldLines(f"“{corpus.name}”", list(corpus.sentences))
    forms, sentence_starts = (
        corpus.slices(tokens.starts, tokens.stops),
        tokens.starts.searchsorted(corpus.sentence_starts),
    )
    return GoldLines(
        f"“{corpus.name}”",
        ["\t".join(forms[start:stop]) for start, stop in pairwise(sentence_starts)],
        True,
    )


def split_gold_units(gold: GoldLines, corpus: Corpus) -> list[list[str]]:
    """Split each line of `gold` into units, with all whitespace removed.

    The separator is a tab if `gold` is tokenized, `|` if that is used as notation, or else
    whitespace, in which case `_` joins words. Untokenized prose, whose punctuation is attached to
    its words, is also split at punctuation.
    """
    lines, separator = gold.lines, None
    if gold.is_tokenized:
        separator = "\t"
    elif is_notation("|", gold, corpus):
        separator = "|"
    else:
        if is_notation("_", gold, corpus):
            lines = [line.replace("_", _JOIN_MARKER) for line in lines]
        attached_count, detached_count = (
            sum(len(pattern.findall(line)) for line in lines) for pattern in _TERMINATOR_PATTERNS
        )
        if attached_count > max(detached_count, _MIN_TERMINATORS_PER_LINE * sum(map(bool, lines))):
            lines = [_PUNCTUATION_PATTERN.sub(r" \g<0> ", line) for line in lines]
    units_by_line = (
        ("".join(unit.replace(_JOIN_MARKER, "").split()) for unit in line.split(separator))
        for line in lines
    )
    return [list(filter(None, line)) for line in units_by_line]


def is_notation(symbol: str, gold: GoldLines, corpus: Corpus) -> bool:
    """Return whether `symbol` is markup: `gold` has it where the text of `corpus` does not."""
    lines = islice((line for line in gold.lines if symbol in line), 20)
    return any(
        normalize_for_alignment("".join(line.split())) not in get_whitespace_free_text(corpus).text
        for line in lines
    )
