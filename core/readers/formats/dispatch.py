"""Detect a file's format, and dispatch to its reader."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from phrasescope.errors import CorpusError
from phrasescope.readers.content import FileContent, ReadSelection
from phrasescope.readers.decoding import decode_text
from phrasescope.readers.formats import (
    delimited,
    office,
    pdf,
    plain,
    records,
    spreadsheets,
    subtitles,
    tei,
    tiers,
    web,
)
from phrasescope.readers.formats.columns import Row
from phrasescope.readers.formats.conllu import read_conllu
from phrasescope.readers.formats.vertical import read_vertical


@dataclass(frozen=True)
class FileFormat:
    """A file format, read by `bytes_reader` if it is set, or else decoded for `text_reader`."""

    name: str
    text_reader: Callable[[str, ReadSelection], FileContent] = plain.read_plain
    bytes_reader: Callable[[bytes, ReadSelection], FileContent] | None = None

    def read_content(
        self, data: bytes, encoding: str | None, selection: ReadSelection
    ) -> tuple[FileContent, str]:
        """Return the content of `data` and its encoding, which is "" for a binary format."""
        if self.bytes_reader:
            return self.bytes_reader(data, selection), ""
        text, encoding, notes = decode_text(data, encoding)
        content = self.text_reader(text, selection)
        return replace(content, notes=[*notes, *content.notes]), encoding

    @property
    def is_table(self) -> bool:
        return (
            self.text_reader is delimited.read_delimited
            or self.bytes_reader is spreadsheets.read_workbook
        )

    def read_rows(self, data: bytes, encoding: str | None) -> list[Row]:
        """Return the rows of a delimited file, or of a workbook's first sheet."""
        if self.bytes_reader:
            return next(iter(spreadsheets.read_sheets(data).values()), [])
        return delimited.parse_delimited_rows(decode_text(data, encoding)[0])[0]


def _create_unsupported_format(name: str, remedy: str) -> FileFormat:
    def raise_unsupported(*_: object) -> FileContent:
        raise CorpusError(f"It is {name}, which cannot be read. {remedy}")

    return FileFormat(name, bytes_reader=raise_unsupported)


_FORMATS_BY_EXTENSION = {
    extension: file_format
    for extensions, file_format in {
        ".csv": FileFormat("CSV", delimited.read_delimited),
        ".tsv .tab": FileFormat("TSV", delimited.read_delimited),
        ".xlsx .xlsm": FileFormat("xlsx", bytes_reader=spreadsheets.read_workbook),
        ".xls": FileFormat("xls", bytes_reader=spreadsheets.read_workbook),
        ".ods": FileFormat("ods", bytes_reader=spreadsheets.read_workbook),
        ".jsonl .ndjson": FileFormat("JSON Lines", records.read_records),
        ".json": FileFormat("JSON", records.read_records),
        ".docx": FileFormat("docx", bytes_reader=office.read_docx),
        ".odt": FileFormat("ODT", bytes_reader=office.read_odt),
        ".rtf": FileFormat("RTF", office.read_rtf),
        ".pdf": FileFormat("PDF", bytes_reader=pdf.read_pdf),
        ".html .htm .xhtml": FileFormat("HTML", web.read_html),
        ".md .markdown": FileFormat("Markdown", web.read_markdown),
        ".epub": FileFormat("EPUB", bytes_reader=web.read_epub),
        ".xml .tei": FileFormat("XML", tei.read_xml),
        ".tmx": FileFormat("TMX", tiers.read_tmx),
        ".conllu .conll": FileFormat("CoNLL-U", read_conllu),
        ".vrt .vert": FileFormat("vertical", read_vertical),
        ".cha": FileFormat("CHAT", tiers.read_chat),
        ".eaf": FileFormat("ELAN", tiers.read_elan),
        ".textgrid": FileFormat("TextGrid", tiers.read_textgrid),
        ".srt .ass .ssa": FileFormat("subtitles", subtitles.read_subtitles),
        ".vtt": FileFormat("WebVTT", subtitles.read_webvtt),
        ".pages": _create_unsupported_format("Apple Pages", "Export it as docx."),
        ".numbers": _create_unsupported_format("Apple Numbers", "Export it as xlsx."),
        ".ppt .pptx .odp": _create_unsupported_format("a presentation", "Export it as PDF."),
        ".mobi .azw3": _create_unsupported_format("a Kindle book", "Convert it to EPUB."),
        ".7z .rar": _create_unsupported_format("a 7z or RAR archive", "Unpack it, or make a zip."),
        ".wav .mp3 .mp4 .flac": _create_unsupported_format("a recording", "Give its transcript."),
        ".png .jpg .jpeg .tif .tiff": _create_unsupported_format(
            "a picture", "Put it through OCR."
        ),
    }.items()
    for extension in extensions.split()
}
_LEGACY_WORD_FORMAT = _create_unsupported_format("an old Word document", "Save it as docx.")
_OLE2_SIGNATURE = b"\xd0\xcf\x11\xe0"


def detect_format(extension: str, data: bytes = b"") -> FileFormat:
    """Return the format for `extension` and the signature of `data`.

    An unknown extension means plain text, which `.doc` files often are.
    """
    if data.startswith(b"{\\rtf"):
        extension = ".rtf"
    return _FORMATS_BY_EXTENSION.get(
        extension, _LEGACY_WORD_FORMAT if data.startswith(_OLE2_SIGNATURE) else FileFormat("text")
    )
