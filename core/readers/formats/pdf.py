"""The text layer of a PDF."""

import re
import threading
import unicodedata
from collections import Counter

import regex

from phrasescope.corpus.word_boundaries import SYLLABIC_SCRIPTS
from phrasescope.errors import CorpusError
from phrasescope.formatting import format_count
from phrasescope.readers.content import DocumentText, FileContent, ReadSelection

_PDFIUM_LOCK = threading.Lock()
"""PDFium is not thread-safe."""
_LINE_END_HYPHEN = "\ufffe"
_PAGE_NUMBER = re.compile(r"[-–— ]*\d{1,4}[-–— ]*")
_DIGITS = re.compile(r"\d+")
_MIN_PAGES_FOR_RUNNING_HEAD = 3
_PRESENTATION_FORMS = re.compile("[\u2f00-\u2fdf\ufb1d-\ufdff\ufe70-\ufefc]+")
"""Kangxi radicals, and the presentation forms of Hebrew and Arabic letters."""
_NON_TEXT_CHARACTER = regex.compile(r"[\p{S}\p{Co}\p{Cc}\p{Cn}--\s]", regex.V1)
_MAX_SYMBOL_RATIO = 0.12
_SYLLABLE_GAP = regex.compile(rf"(?<=[{SYLLABIC_SCRIPTS}])( ?)(?=[{SYLLABIC_SCRIPTS}])")
_WIDE_CHARACTER = rf"[{SYLLABIC_SCRIPTS}\u3001-\u303f\uff01-\uff65]"
_LETTER_SPACE = regex.compile(f" (?={_WIDE_CHARACTER})|(?<={_WIDE_CHARACTER}) ")
_ARABIC_WORD = regex.compile(r"\p{Arabic}+")
_REVERSED_ARABIC = regex.compile(r"\b[ةى]\p{Arabic}")
"""These letters occur only word-finally, so a word that starts with one is reversed."""


def read_pdf(data: bytes, _selection: ReadSelection) -> FileContent:
    pages = [
        page.replace(_LINE_END_HYPHEN, "-\n").strip().splitlines()
        for page in _extract_page_texts(data)
    ]
    if not any(pages):
        raise CorpusError("It holds no text. If its pages are scans, put them through OCR first.")
    bodies = _remove_headers_and_footers(pages)
    text = "\n".join(line for lines in bodies for line in lines)
    if len(_NON_TEXT_CHARACTER.findall(text)) > _MAX_SYMBOL_RATIO * len(text):
        raise CorpusError(
            "Its text layer has too many non-text symbols to be usable. Run OCR on its pages."
        )
    text = _PRESENTATION_FORMS.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)
    if 100 * len(_REVERSED_ARABIC.findall(text)) > len(_ARABIC_WORD.findall(text)):
        raise CorpusError(
            "Its text layer has Arabic words in reverse, and so is unusable. Use the file that"
            " it was made from, or OCR."
        )
    if " " in _SYLLABLE_GAP.findall(text):
        text = _LETTER_SPACE.sub("", text)
    notes = []
    if dropped_count := sum(map(len, pages)) - sum(map(len, bodies)):
        notes.append(
            f"{format_count(dropped_count, 'line')} of page numbers and running heads dropped"
        )
    if blank_page_count := pages.count([]):
        notes.append(f"{format_count(blank_page_count, 'page')} with no text")
    return FileContent([DocumentText(text)], notes, "printed")


def _extract_page_texts(data: bytes) -> list[str]:
    import pypdfium2  # slow to import, and seldom needed

    with _PDFIUM_LOCK:
        try:
            document = pypdfium2.PdfDocument(data)
        except pypdfium2.PdfiumError as error:
            if error.err_code == pypdfium2.raw.FPDF_ERR_PASSWORD:
                raise CorpusError("It needs a password. Save a copy without one.") from None
            raise
        try:
            return [page.get_textpage().get_text_range() for page in document]
        finally:
            document.close()


def _remove_headers_and_footers(pages: list[list[str]]) -> list[list[str]]:
    """Drop a page's first or last line if it is a number, or recurs on many pages."""
    edge_line_counts = Counter(
        line_without_digits
        for lines in pages
        for line_without_digits in {_DIGITS.sub("", line) for line in lines[:1] + lines[-1:]}
    )
    min_page_count = max(_MIN_PAGES_FOR_RUNNING_HEAD, len(pages) / 3)

    def is_header_or_footer(line: str) -> bool:
        return (
            bool(_PAGE_NUMBER.fullmatch(line))
            or edge_line_counts[_DIGITS.sub("", line)] >= min_page_count
        )

    return [
        lines[is_header_or_footer(lines[0]) : len(lines) - is_header_or_footer(lines[-1])]
        if len(lines) > 1
        else lines
        for lines in pages
    ]
