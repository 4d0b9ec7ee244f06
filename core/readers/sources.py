"""List the files in paths, directories, archives and uploads, and check limits before reading."""

import bz2
import gzip
import io
import lzma
import os
import re
import tarfile
import unicodedata
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path, PurePosixPath

from phrasescope.errors import CorpusError, PhrasescopeError

MAX_BYTES = 1_000_000_000
"""The maximum unpacked size of one import, and therefore of any one file or archive."""
MAX_ARCHIVE_DEPTH = 3
NO_FILES_MESSAGE = "It holds no files."
OUT_OF_MEMORY_MESSAGE = "It is too large for the free memory. Read a part of it."

_DECOMPRESSORS: dict[str, Callable[[io.BytesIO], io.BufferedIOBase]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
}
_TAR_EXTENSIONS = (".tar", ".tgz")
ARCHIVE_EXTENSIONS = (".zip", *_TAR_EXTENSIONS, *_DECOMPRESSORS)
_IGNORED_PATH = re.compile(
    r"(^|/)(__MACOSX/|\.[^/.][^/]*/|(\.DS_Store|Thumbs\.db|desktop\.ini|(~\$|\._|\.~lock)[^/]*)$)",
    re.IGNORECASE,
)
_UTF8_NAME_FLAG = 0x800
_ENCRYPTED_FLAG = 0x1


@dataclass(frozen=True)
class Upload:
    """A file that is held in memory, such as an upload or pasted text.

    Args:
        name: The file name, which may include directories. Its extension determines the format.
        data: The file's bytes.

    Example:
        >>> ps.read_corpus(ps.Upload("pasted.txt", b"It rains.")).sentences
        ['It rains.']
    """

    name: str
    data: bytes = field(repr=False)


type Source = str | os.PathLike[str] | Upload


@dataclass(frozen=True)
class InputFile:
    """A file that is loaded on demand. If it cannot be read, `problem` gives the reason."""

    name: str
    byte_count: int = 0
    read_bytes: Callable[[], bytes] = bytes
    problem: str = ""

    @property
    def extension(self) -> str:
        return PurePosixPath(self.name).suffix.lower()


def get_source_name(source: Source) -> str:
    """Return the display name of `source`, which does not reveal its location on disk."""
    if isinstance(source, Upload):
        return _normalize_path(source.name).lstrip("/") or "Text"
    return _normalize_path(Path(os.path.abspath(source)).name or str(source))  # noqa: PTH100


def list_files(sources: Sequence[Source]) -> list[InputFile]:
    """Return all files of `sources`, uniquely named, in natural order: "2.txt" before "10.txt"."""
    files: list[InputFile] = []
    for source in sources:
        name = get_source_name(source)
        source_files = [
            member
            for file in _list_source_files(source, name)
            for member in _unpack_or_report(file)
        ]
        if len(sources) == 1:
            source_files = [
                replace(file, name=file.name.removeprefix(f"{name}/")) for file in source_files
            ]
        files += source_files
    return list(
        _deduplicate_names(sorted(files, key=lambda file: _compute_natural_sort_key(file.name)))
    )


def require_within_limit(byte_count: int, prefix: str = "It unpacks to") -> None:
    if byte_count > MAX_BYTES:
        raise CorpusError(
            f"{prefix} more than {MAX_BYTES / 1e6:,.0f} MB, the size limit. Read a part of it."
        )


def open_zip(data: bytes) -> zipfile.ZipFile:
    archive = zipfile.ZipFile(io.BytesIO(data))
    require_within_limit(sum(member.file_size for member in archive.infolist()))
    return archive


@contextmanager
def translate_read_errors(format_name: str) -> Iterator[None]:
    """Convert any exception that a library raises for an invalid file to a `CorpusError`."""
    try:
        yield
    except PhrasescopeError:
        raise
    except MemoryError:
        raise CorpusError(OUT_OF_MEMORY_MESSAGE) from None
    except Exception as error:
        if isinstance(error, OSError) and error.strerror:
            raise CorpusError(f"It cannot be opened: {error.strerror.lower()}.") from error
        raise CorpusError(
            f"It is damaged, or is not a valid {format_name} file ({error})."
        ) from error


def _list_source_files(source: Source, name: str) -> list[InputFile]:
    if isinstance(source, Upload):
        if _IGNORED_PATH.search(name):
            return []
        return [InputFile(name, len(source.data), lambda: source.data)]
    if not os.fspath(source):
        return [InputFile("“”", problem="The path is empty. Name a file or a folder.")]
    path = Path(os.path.expanduser(source))  # noqa: PTH111
    return list(_walk_path(path, name, frozenset())) or [InputFile(name, problem=NO_FILES_MESSAGE)]


def _walk_path(path: Path, name: str, ancestors: frozenset[Path]) -> Iterator[InputFile]:
    try:
        if path.is_dir():
            if path.resolve() in ancestors:
                return  # A symlink cycle.
            ancestors |= {path.resolve()}
            for child in path.iterdir():
                if not _IGNORED_PATH.search(child.name + "/" * child.is_dir()):
                    yield from _walk_path(child, f"{name}/{_normalize_path(child.name)}", ancestors)
        elif path.is_file():
            yield InputFile(name, path.stat().st_size, path.read_bytes)
        elif path.exists():
            yield InputFile(name, problem="It is a device or a pipe. Save its text to a file.")
        else:
            location = "" if ancestors else f" at {_normalize_path(str(path))}"
            yield InputFile(name, problem=f"There is no such file or folder{location}.")
    except (OSError, ValueError) as error:
        yield InputFile(name, problem=f"It cannot be opened: {getattr(error, 'strerror', error)}.")


def _unpack_or_report(file: InputFile) -> list[InputFile]:
    try:
        return _unpack_recursively(file, 0) or [InputFile(file.name, problem=NO_FILES_MESSAGE)]
    except CorpusError as error:
        return [InputFile(file.name, problem=str(error))]


def _unpack_recursively(file: InputFile, depth: int) -> list[InputFile]:
    """Return `file`, or its unpacked members. Exceeding a limit rejects the outermost archive."""
    if file.problem:
        return [file]
    require_within_limit(file.byte_count, "It holds")
    if file.extension not in ARCHIVE_EXTENSIONS:
        return [file]
    if depth == MAX_ARCHIVE_DEPTH:
        raise CorpusError(f"It nests archives more than {MAX_ARCHIVE_DEPTH} deep. Unpack it first.")
    try:
        with translate_read_errors(file.extension[1:]):
            members = _list_archive_members(file)
    except CorpusError as error:
        is_damaged = error.__cause__ is not None  # Otherwise it exceeds a limit.
        if depth and is_damaged:
            return [InputFile(file.name, problem=str(error))]
        raise

    files: list[InputFile] = []
    byte_count = 0
    for member in members:
        nested_files = _unpack_recursively(member, depth + 1)
        byte_count += sum(nested_file.byte_count for nested_file in nested_files)
        require_within_limit(byte_count)
        files += nested_files
    return files


def _list_archive_members(file: InputFile) -> list[InputFile]:
    if file.extension == ".zip":
        return _list_zip_members(file)
    is_tar = file.extension in _TAR_EXTENSIONS or PurePosixPath(file.name).stem.lower().endswith(
        ".tar"
    )
    return _read_tar_members(file) if is_tar else [_decompress_file(file)]


def _read_tar_members(file: InputFile) -> list[InputFile]:
    """Read all members eagerly, since a compressed stream does not allow random access."""
    files, byte_count = [], 0
    with tarfile.open(fileobj=io.BytesIO(file.read_bytes())) as archive:
        for member in archive:
            require_within_limit(byte_count := byte_count + member.size)
            path = _normalize_path(member.name).removeprefix("./").lstrip("/")
            if (
                member.isfile()
                and not _IGNORED_PATH.search(path)
                and (stream := archive.extractfile(member))
            ):
                files.append(
                    InputFile(f"{file.name}/{path}", member.size, partial(bytes, stream.read()))
                )
    return files


def _list_zip_members(file: InputFile) -> list[InputFile]:
    archive = open_zip(file.read_bytes())

    def read_member(member: zipfile.ZipInfo) -> bytes:
        with archive.open(member) as stream:
            # Bound the read, so that a header that understates the size cannot exhaust memory.
            return stream.read(member.file_size)

    files = []
    for member in archive.infolist():
        path = _decode_member_path(member)
        if not path.endswith("/") and not _IGNORED_PATH.search(path):
            is_encrypted = member.flag_bits & _ENCRYPTED_FLAG
            problem = "It needs a password. Unpack the archive first." if is_encrypted else ""
            files.append(
                InputFile(
                    f"{file.name}/{path}", member.file_size, partial(read_member, member), problem
                )
            )
    return files


def _decode_member_path(member: zipfile.ZipInfo) -> str:
    path = member.filename
    if not member.flag_bits & _UTF8_NAME_FLAG:
        # macOS writes UTF-8 names without setting the flag.
        utf8_path = path.encode("cp437", "replace").decode("utf-8", "replace")
        path = path if "\ufffd" in utf8_path else utf8_path
    return _normalize_path(path).lstrip("/")


def _decompress_file(file: InputFile) -> InputFile:
    data, decompress = file.read_bytes(), _DECOMPRESSORS[file.extension]
    byte_count = 0
    with decompress(io.BytesIO(data)) as stream:  # These formats do not state their size.
        while chunk := stream.read(1 << 22):
            byte_count += len(chunk)
            require_within_limit(byte_count)
    return InputFile(
        file.name[: -len(file.extension)], byte_count, lambda: decompress(io.BytesIO(data)).read()
    )


def _normalize_path(name: str) -> str:
    composed = unicodedata.normalize("NFC", name.replace("\\", "/"))
    return composed.encode("utf-8", "replace").decode()


def _compute_natural_sort_key(name: str) -> tuple[list[str], str]:
    padded = re.sub(r"\d+", lambda digits: digits[0].zfill(20), name.casefold())
    return padded.split("/"), name


def _deduplicate_names(files: list[InputFile]) -> Iterator[InputFile]:
    used_names: set[str] = set()
    for file in files:
        name, copy_number = file.name, 1
        while name in used_names:
            copy_number += 1
            stem = file.name[: len(file.name) - len(file.extension)]
            name = f"{stem} ({copy_number}){file.extension}"
        used_names.add(name)
        yield replace(file, name=name)
