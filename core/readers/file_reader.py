"""Read one file into documents and a row of the import report."""

import hashlib
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any

from phrasescope.corpus.model import Corpus, Document
from phrasescope.errors import CorpusError, SettingError, require_choice
from phrasescope.formatting import format_count
from phrasescope.options import SPLITS
from phrasescope.readers.abbreviations import AbbreviationModel
from phrasescope.readers.content import ChoiceError, DocumentText, FileContent, ReadSelection
from phrasescope.readers.formats.dispatch import detect_format
from phrasescope.readers.languages import LANGUAGES, detect_language
from phrasescope.readers.layout import (
    SINGLE_LINE_LAYOUT,
    sample_texts,
    split_text,
    split_tokenized_text,
)
from phrasescope.readers.sources import InputFile, translate_read_errors
from phrasescope.runtime.integer_limits import MAX_SENTENCE_LENGTH
from phrasescope.runtime.progress import FractionCallback, ignore_progress

_TEXTS_PER_PROGRESS_UPDATE = 1_000
_LANGUAGE_SAMPLE_CHARACTERS = 3_000


@dataclass(frozen=True)
class ReadOptions:
    """The options for reading one file. The field names are the public keys of `overrides`."""

    split: str
    language: str | None
    encoding: str | None
    column: str | None
    tiers: str | Sequence[str] | None

    def __post_init__(self) -> None:
        require_choice("split", self.split, SPLITS)
        if self.language is not None:
            require_choice("language", self.language, tuple(sorted(LANGUAGES)))
        if not isinstance(self.column, str | None):
            raise SettingError(f"column cannot be {self.column!r}. Give the column's name.")
        try:
            "".encode("utf-8" if self.encoding is None else self.encoding)
        except LookupError, TypeError, ValueError:
            raise SettingError(
                f"encoding cannot be {self.encoding!r}. Give a name such as utf-8, cp1252 or "
                "gb18030, or leave it out to have it detected."
            ) from None

    def apply_overrides(self, overrides: Mapping[str, Any]) -> ReadOptions:
        """Return a copy with the nonempty values of `overrides`. Unknown keys are an error."""
        for option in overrides:
            require_choice(
                "An override", option, tuple(option_field.name for option_field in fields(self))
            )
        return replace(self, **{option: value for option, value in overrides.items() if value})


@dataclass
class ReportRow:
    """One row of `ImportReport.files`. The field names are its public column names."""

    file: str
    format: str = ""
    encoding: str = ""
    layout: str = ""
    text_column: str = ""
    sentences: int = 0
    problem: str = ""
    note: str = ""
    language: str = ""


@dataclass
class FileReadResult:
    row: ReportRow
    documents: list[Document] = field(default_factory=list)
    columns: Sequence[str] = ()
    tiers: Sequence[str] = ()
    character_count: int = 0
    checksum: str = ""
    plain_text: DocumentText | None = None


def read_file(
    file: InputFile, options: ReadOptions, on_progress: FractionCallback
) -> FileReadResult:
    result = FileReadResult(row := ReportRow(file.name, problem=file.problem))
    if file.problem:
        return result
    row.format = detect_format(file.extension).name
    selection = ReadSelection(options.column, parse_name_list(options.tiers), options.language)
    try:
        with translate_read_errors(row.format):
            data = file.read_bytes()
            result.checksum, file_format = (
                hashlib.sha256(data).hexdigest(),
                detect_format(file.extension, data),
            )
            row.format = file_format.name
            content, row.encoding = file_format.read_content(data, options.encoding, selection)
            del data  # Splitting needs the memory.
    except CorpusError as error:
        row.problem = str(error)
        if isinstance(error, ChoiceError):
            result.columns, result.tiers = error.columns, error.tiers
        return result

    row.format, row.text_column = content.format or row.format, content.text_column
    result.columns, result.tiers = content.columns, content.tiers
    result.plain_text = next((text for text in content.texts if text.first_line), None)
    result.character_count = sum(len(text.text) for text in content.texts)
    row.note = "; ".join(
        [*content.notes, *_split_into_documents(result, content, options, on_progress)]
    )
    return result


def parse_name_list(value: str | Sequence[str] | None) -> list[str]:
    """Return the stripped, nonempty names in `value`: a sequence or a comma-separated string."""
    names = value.split(",") if isinstance(value, str) else value or ()
    return list(filter(None, (str(name).strip() for name in names)))


def _split_into_documents(
    result: FileReadResult,
    content: FileContent,
    options: ReadOptions,
    on_progress: FractionCallback,
) -> list[str]:
    """Split `content` into `result.documents`, update `result.row`, and return the report notes."""
    row, sample = result.row, sample_texts([text.text for text in content.texts])
    language_sample = sample[max(len(sample) - _LANGUAGE_SAMPLE_CHARACTERS, 0) // 2 :][
        :_LANGUAGE_SAMPLE_CHARACTERS
    ]
    abbreviation_model = AbbreviationModel(
        options.language or detect_language(language_sample), sample
    )
    layout_counts: Counter[str] = Counter()
    ruler_count, on_text_progress = 0, on_progress if len(content.texts) == 1 else ignore_progress
    for index, text in enumerate(content.texts):
        if index % _TEXTS_PER_PROGRESS_UPDATE == 0:
            on_progress(index / len(content.texts))
        if text.tokens:
            split_result = split_tokenized_text(
                text.text, options.split, abbreviation_model, content.line_layout
            )
        else:
            split_result = split_text(
                text.text, options.split, abbreviation_model, on_text_progress, content.line_layout
            )
        if split_result.sentences:
            title = f"{row.file}, {text.part}" if text.part else row.file
            result.documents.append(
                Document(title, split_result.sentences, text.metadata, text.tokens)
            )
            layout_counts[split_result.layout] += 1
            ruler_count += split_result.ruler_count
    if not result.documents:
        row.problem = "It holds no text."
        return []

    row.layout, row.language = (
        max(layout_counts, key=layout_counts.__getitem__),
        abbreviation_model.language or "",
    )
    if content.text_column:
        row.layout = "a document a row" + f"; {row.layout}".removeprefix(f"; {SINGLE_LINE_LAYOUT}")
    row.sentences, overlong_count = _count_sentences(result.documents)
    notes = [f"{format_count(ruler_count, 'ruler line')} dropped"] if ruler_count else []
    if overlong_count:
        notes.append(
            f"{format_count(overlong_count, 'sentence')} "
            f"over {MAX_SENTENCE_LENGTH:,} characters split"
        )
    return notes


def _count_sentences(documents: list[Document]) -> tuple[int, int]:
    """Return the sentence count after overlong sentences are split, and the overlong count."""
    sentence_count = sum(len(document.sentences) for document in documents)
    overlong_sentences = [
        sentence
        for document in documents
        for sentence in document.sentences
        if len(sentence) > MAX_SENTENCE_LENGTH
    ]
    if overlong_sentences:
        sentence_count += len(Corpus.from_sentences(overlong_sentences).sentences) - len(
            overlong_sentences
        )
    return sentence_count, len(overlong_sentences)
