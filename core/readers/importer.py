"""Read files into a corpus, with a report row for each. Used by the app, the CLI and the API."""

import hashlib
import posixpath
import warnings
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import astuple, dataclass, fields, replace
from os import PathLike
from typing import Any

import pandas as pd

from phrasescope.corpus.model import Corpus, Document
from phrasescope.errors import CorpusError
from phrasescope.formatting import format_count
from phrasescope.readers.file_reader import (
    FileReadResult,
    ReadOptions,
    ReportRow,
    parse_name_list,
    read_file,
)
from phrasescope.readers.formats.dispatch import detect_format
from phrasescope.readers.languages import LANGUAGES
from phrasescope.readers.metadata_sources import (
    MetadataByFile,
    extract_directory_metadata,
    extract_name_metadata,
    extract_table_metadata,
)
from phrasescope.readers.source_lines import find_run_line_numbers
from phrasescope.readers.sources import (
    NO_FILES_MESSAGE,
    OUT_OF_MEMORY_MESSAGE,
    InputFile,
    Source,
    Upload,
    get_source_name,
    list_files,
    require_within_limit,
    translate_read_errors,
)
from phrasescope.runtime.progress import (
    FractionCallback,
    ProgressCallback,
    ignore_progress,
    start_stage,
)

__all__ = [
    "LANGUAGES",
    "ImportReport",
    "UnreadFileWarning",
    "Upload",
    "import_corpus",
    "read_corpus",
]

type Overrides = Mapping[str, Mapping[str, Any]]
"""Options by file name, as in `{"old.txt": {"encoding": "cp1257", "split": "lines"}}`."""

_MAX_PROBLEMS_IN_MESSAGE = 20
_MAX_METADATA_TABLE_BYTES = 50_000_000


class UnreadFileWarning(UserWarning):
    """A file was omitted from a corpus, because it could not be read.

    Example:
        >>> import warnings
        >>> with warnings.catch_warnings(record=True) as caught:
        ...     warnings.simplefilter("always", ps.UnreadFileWarning)
        ...     rest = ps.read_corpus([ps.Upload("a.txt", b"It rains."), ps.Upload("b.txt", b"")])
        >>> print(caught[0].message)
        Left out “b.txt”: It holds no text.
    """


@dataclass(frozen=True, eq=False)
class ImportReport:
    """The result of `import_corpus`: the corpus, and how each file was read.

    Attributes:
        corpus: None if no file could be read.
        files: One row per file, with the columns file, format, encoding, layout, text_column,
            sentences, problem, note and language.
        columns, tiers: The names of all table columns and transcript tiers in the files.

    Example:
        >>> ps.import_corpus(ps.Upload("a.txt", b"It rains. It pours.")).files.sentences.tolist()
        [2]
    """

    corpus: Corpus | None
    files: pd.DataFrame
    columns: list[str]
    tiers: list[str]

    @property
    def problems(self) -> list[str]:
        """A message for each file that could not be read."""
        failed_files = self.files[self.files.problem != ""]
        return [
            f"“{file}”: {problem}"
            for file, problem in zip(failed_files.file, failed_files.problem, strict=True)
        ]

    def lines(self) -> list[str]:
        """Return one line per group of files read with the same settings, then one per note."""
        read_files = self.files[self.files.problem == ""]
        read_files = read_files.assign(
            language=read_files.language.replace(LANGUAGES),
            text_column=("text from “" + read_files.text_column + "”").where(
                read_files.text_column != "", ""
            ),
        )
        lines = []
        for settings, group in read_files.groupby(
            ["format", "encoding", "language", "layout", "text_column"], sort=False
        ):
            suffix = f" and {len(group) - 1:,} more" * (len(group) > 1)
            lines.append(
                f"Read “{group.file.iloc[0]}”{suffix}: {', '.join(filter(None, settings))}"
            )
        return lines + [
            f"Note on “{row.file}”: {row.note}" for row in read_files.itertuples() if row.note
        ]

    def require_corpus(self) -> Corpus:
        """Return `corpus`, or raise a `CorpusError` that lists the problems if it is None."""
        if self.corpus is not None:
            return self.corpus
        problems = self.problems
        lines = problems[:_MAX_PROBLEMS_IN_MESSAGE]
        if len(problems) > len(lines):
            lines.append(f"And {format_count(len(problems) - len(lines), 'more file')}.")
        raise CorpusError("\n".join(["Nothing could be read.", *lines]))


def read_corpus(
    source: Source | Sequence[Source],
    *,
    split: str = "auto",
    language: str | None = None,
    encoding: str | None = None,
    column: str | None = None,
    tiers: str | Sequence[str] | None = None,
    name_parts: str | Sequence[str] | None = None,
    name: str | None = None,
    watch: ProgressCallback = ignore_progress,
) -> Corpus:
    """Read your own texts as a corpus.

    Args:
        source: The path of a file, directory or archive, an `Upload`, or a list of these. A table
            with a column of the other files' names provides their metadata.
        split: "auto" finds the sentences, "lines" takes each line as one, and "paragraphs" each
            paragraph.
        language: A code in `LANGUAGES`, for the splitter's abbreviations, case folding and
            tokenization. By default it is detected, per file for sentence splitting.
        encoding: Such as "cp1252". By default it is detected for each file.
        column: The column of a table that holds the text. By default it is detected.
        tiers: The tiers or speakers of transcripts, or the languages of TMX, to be read.
        name_parts: Metadata fields for the parts of names like `1961_kennedy.txt`: "year, speaker".
        name: The name of the corpus. By default it is derived from `source`.
        watch: A progress callback, as for `mine`.

    Returns:
        The corpus. A file that cannot be read gives an `UnreadFileWarning`; if none can,
        `CorpusError` is raised.

    Example:
        >>> ps.read_corpus(ps.Upload("notes.txt", b"Dr. Lee came. It rained.")).sentences
        ['Dr. Lee came.', 'It rained.']
    """
    report = import_corpus(
        source,
        split=split,
        language=language,
        encoding=encoding,
        column=column,
        tiers=tiers,
        name_parts=name_parts,
        name=name,
        watch=watch,
    )
    corpus = report.require_corpus()
    for problem in report.problems:
        warnings.warn(f"Left out {problem}", UnreadFileWarning, stacklevel=2)
    return corpus


def import_corpus(
    source: Source | Sequence[Source],
    *,
    split: str = "auto",
    language: str | None = None,
    encoding: str | None = None,
    column: str | None = None,
    tiers: str | Sequence[str] | None = None,
    name_parts: str | Sequence[str] | None = None,
    name: str | None = None,
    overrides: Overrides | None = None,
    watch: ProgressCallback = ignore_progress,
) -> ImportReport:
    """Read like `read_corpus`, but record unreadable files in a report instead of raising.

    Args:
        source, split, language, encoding, column, tiers, name_parts, name, watch: As for
            `read_corpus`.
        overrides: Another split, language, encoding, column or tiers for single files, by their
            name in the report, as in `{"old.txt": {"encoding": "cp1257"}}`.

    Returns:
        The `corpus`, and how each of the `files` was read.

    Example:
        >>> ps.import_corpus([ps.Upload("a.txt", b"It rains."), ps.Upload("b.txt", b"")]).problems
        ['“b.txt”: It holds no text.']
    """
    options = ReadOptions(split, language, encoding, column, tiers)
    options_by_file = {
        file: options.apply_overrides(changes) for file, changes in (overrides or {}).items()
    }
    sources = _validate_sources(source)
    on_progress = start_stage(watch, "Reading")
    name = name or _derive_corpus_name(sources)
    files = list_files(sources) or [InputFile(name, problem=NO_FILES_MESSAGE)]

    try:
        metadata_tables = _read_metadata_tables(files, encoding)
        results = _read_files(
            [item for item in files if item.name not in metadata_tables],
            options,
            options_by_file,
            on_progress,
        )
        results += [
            _build_metadata_table_result(item, metadata_tables[item.name], results)
            for item in files
            if item.name in metadata_tables
        ]
        corpus = _build_corpus(
            results, name, language, list(metadata_tables.values()), parse_name_list(name_parts)
        )
    except (CorpusError, MemoryError) as error:
        problem = str(error) if isinstance(error, CorpusError) else OUT_OF_MEMORY_MESSAGE
        results, corpus = [FileReadResult(ReportRow(name, problem=problem))], None

    rows = [astuple(result.row) for result in results]
    report_table = pd.DataFrame(rows, columns=[item.name for item in fields(ReportRow)])
    column_names = dict.fromkeys(item for result in results for item in result.columns)
    tier_names = dict.fromkeys(item for result in results for item in result.tiers)
    return ImportReport(corpus, report_table, list(column_names), list(tier_names))


def _validate_sources(source: Source | Sequence[Source]) -> list[Source]:
    is_collection = isinstance(source, Iterable) and not isinstance(source, str | bytes)
    sources: list[Any] = list(source) if is_collection else [source]  # type: ignore[arg-type]
    for item in sources:
        is_upload = isinstance(item, Upload) and isinstance(item.data, bytes)
        if not is_upload and not isinstance(item, str | PathLike):
            raise CorpusError(
                f"Expected a path, or an Upload of bytes, but got {type(item).__name__}."
            )
    if not sources:
        raise CorpusError("There is nothing to read. Give at least one file or folder.")
    return sources


def _derive_corpus_name(sources: list[Source]) -> str:
    first, *others = names = [get_source_name(source) for source in sources]
    if not others:
        return posixpath.basename(first)
    return posixpath.commonpath(names) or f"{first} and {len(others):,} more"


def _read_files(
    files: list[InputFile],
    options: ReadOptions,
    options_by_file: Mapping[str, ReadOptions],
    on_progress: FractionCallback,
) -> list[FileReadResult]:
    total_bytes = sum(file.byte_count for file in files)
    require_within_limit(total_bytes, "Together the files hold")
    results = []
    bytes_read = character_count = 0
    for file in files:

        def report_file_progress(
            fraction: float, bytes_read: int = bytes_read, file_bytes: int = file.byte_count
        ) -> None:
            on_progress((bytes_read + fraction * file_bytes) / (total_bytes or 1))

        results.append(
            read_file(file, options_by_file.get(file.name, options), report_file_progress)
        )
        report_file_progress(1)
        bytes_read += file.byte_count
        # A docx, xlsx or PDF is compressed, so its text can exceed its file size.
        character_count += results[-1].character_count
        require_within_limit(character_count, "Together the files hold")
    return results


def _read_metadata_tables(
    files: list[InputFile], encoding: str | None
) -> dict[str, MetadataByFile]:
    """Return the metadata of each table that describes the other `files`, by the table's name."""
    text_file_names = [file.name for file in files if not detect_format(file.extension).is_table]
    tables = {}
    for file in files:
        file_format = detect_format(file.extension)
        if text_file_names and file_format.is_table and file.byte_count < _MAX_METADATA_TABLE_BYTES:
            with (
                suppress(CorpusError),
                translate_read_errors(file_format.name),
            ):  # Reported by read_file.
                tables[file.name] = extract_table_metadata(
                    file_format.read_rows(file.read_bytes(), encoding), text_file_names
                )
    return {name: metadata for name, metadata in tables.items() if metadata}


def _build_metadata_table_result(
    file: InputFile, metadata: MetadataByFile, results: list[FileReadResult]
) -> FileReadResult:
    unmatched_files = [
        result.row.file
        for result in results
        if result.documents and result.row.file not in metadata
    ]
    note = f"metadata for {format_count(len(metadata), 'file')}"
    if unmatched_files:
        note += f"; no row for {format_count(len(unmatched_files), 'file')}"
        note += f", such as “{unmatched_files[0]}”"
    row = ReportRow(file.name, detect_format(file.extension).name, layout="a file a row", note=note)
    return FileReadResult(row, checksum=hashlib.sha256(file.read_bytes()).hexdigest())


def _build_corpus(
    results: list[FileReadResult],
    name: str,
    language: str | None,
    tables: list[MetadataByFile],
    name_parts: list[str],
) -> Corpus | None:
    nonempty_results = [result for result in results if result.documents]
    if not nonempty_results:
        return None
    file_names = [result.row.file for result in nonempty_results]
    metadata_sources = [extract_directory_metadata(file_names), *tables]
    if name_parts or not tables:
        metadata_sources.append(extract_name_metadata(file_names, name_parts))
    documents = (
        _merge_metadata(document, [item.get(result.row.file, {}) for item in metadata_sources])
        for result in nonempty_results
        for document in result.documents
    )
    corpus = Corpus.from_documents(documents, name, language)
    plain_texts = {
        result.row.file: result.plain_text for result in nonempty_results if result.plain_text
    }
    return replace(
        corpus,
        source_checksums=frozenset(item.checksum for item in results if not item.row.problem),
        source_lines=find_run_line_numbers(corpus, plain_texts),
    )


def _merge_metadata(document: Document, sources: list[Mapping[str, str]]) -> Document:
    """Return `document` with the metadata of all `sources`. A repeated key gets " (column)"."""
    if not any(sources):
        return document
    metadata: dict[str, str] = {}
    for key, value in (item for source in (*sources, document.metadata) for item in source.items()):
        metadata[f"{key} (column)" if key in metadata else key] = value
    return replace(document, metadata=metadata)
