"""The analyses saved in the user's data directory, each named by a hash of its contents."""

import hashlib
import json
import os
import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from pathlib import Path

import pandas as pd
import platformdirs

from phrasescope.corpus.model import Corpus
from phrasescope.corpus.tokeniser import CHARACTERS, TokenizerConfig
from phrasescope.corpus.words import get_word_tokenizer
from phrasescope.errors import StorageError
from phrasescope.mining.rules import BASE_RULES_VERSION, RULES_VERSION, get_required_rules_version
from phrasescope.options import ANALYSIS_EXTENSION, KNOWN_WORDS
from phrasescope.storage.files import delete_stale_temp_files
from phrasescope.storage.format import Header, load_corpus, read_header

_KEY = re.compile("[0-9a-f]{16}")


def get_data_directory() -> Path:
    override = os.environ.get("PHRASESCOPE_DATA")
    return Path(override or platformdirs.user_data_dir("phrasescope", appauthor=False)).expanduser()


def compute_key(
    corpus: Corpus, alphabet: str, max_iterations: int, rules: int = RULES_VERSION
) -> str:
    """Return a 16-digit hash of the sentences, documents and settings. The name of `corpus` does
    not affect it.
    """
    documents = [corpus.documents.to_dict("list"), corpus.document_starts.tolist()]
    tokenizer = get_word_tokenizer(corpus) if alphabet == KNOWN_WORDS else CHARACTERS
    rules = min(
        rules, get_required_rules_version(corpus, tokenizer)
    )  # equal results keep their key
    settings = [alphabet, max_iterations] if rules == 1 else [alphabet, max_iterations, rules]
    settings += [corpus.given_language] if corpus.given_language else []
    settings += [corpus.word_source] if corpus.word_source != "auto" else []
    if (annotation := corpus.annotation) is not None:
        table = pd.DataFrame(
            {"start": annotation.starts, "lemma": annotation.lemmas, "tag": annotation.tags}
        )
        settings.append(int(pd.util.hash_pandas_object(table).sum()))
    serialized = json.dumps([corpus.checksum, documents, *settings])
    return hashlib.sha256(serialized.encode()).hexdigest()[:16]


def is_key(key: str) -> bool:
    return _KEY.fullmatch(key) is not None


def get_analyses_directory() -> Path:
    return get_data_directory() / "analyses"


def get_analysis_path(key: str) -> Path:
    """Return the path of the analysis with `key`. Keys come from URLs, so `key` is validated to
    prevent path traversal.
    """
    if not is_key(key):
        raise StorageError(
            f"Invalid analysis key {key!r}: expected 16 lowercase hexadecimal digits."
        )
    return get_analyses_directory() / f"{key}{ANALYSIS_EXTENSION}"


@dataclass(frozen=True)
class SavedAnalysisInfo:
    key: str
    name: str
    alphabet: str
    """Empty if the corpus has not been mined."""
    sentence_count: int
    character_count: int
    size_bytes: int
    saved_at: datetime
    is_outdated: bool = False
    error_message: str = ""


def list_saved_analyses() -> list[SavedAnalysisInfo]:
    """Return the saved analyses, newest first. An unreadable file has an `error_message`."""
    for directory in (get_data_directory(), *get_data_directory().glob("*/")):
        delete_stale_temp_files(directory, ".*.partial")
    analyses = []
    for path in get_analyses_directory().glob(f"*{ANALYSIS_EXTENSION}"):
        if is_key(path.stem):
            with suppress(FileNotFoundError):  # deleted concurrently, as from another tab
                analyses.append(_read_analysis_info(path))
    return sorted(analyses, key=lambda info: info.saved_at, reverse=True)


def _read_analysis_info(path: Path) -> SavedAnalysisInfo:
    file_stat = path.stat()
    file_fields = file_stat.st_size, datetime.fromtimestamp(file_stat.st_mtime)
    try:
        header = read_header(path)
        alphabet = header["is_mined"] and (KNOWN_WORDS if header["words"] else header["alphabet"])
        header_fields = header["name"], alphabet or "", header["sentences"], header["characters"]
        return SavedAnalysisInfo(
            path.stem, *header_fields, *file_fields, bool(alphabet) and _is_outdated(path, header)
        )
    except (StorageError, KeyError) as error:
        return SavedAnalysisInfo(
            path.stem, path.name, "", 0, 0, *file_fields, error_message=str(error)
        )


def _is_outdated(path: Path, header: Header) -> bool:
    """Return `MiningResult.is_outdated` for a file, loading its corpus only if `header` is not
    sufficient.
    """
    if header["rules"] == RULES_VERSION or header["words"] is None:
        return header["rules"] < BASE_RULES_VERSION
    return header["rules"] < _read_required_rules(path, TokenizerConfig("words", **header["words"]))


@cache
def _read_required_rules(path: Path, tokenizer: TokenizerConfig) -> int:
    """Return the rules version that the corpus in `path` requires. The file name is a hash of the
    text, so the cached result never goes stale.
    """
    return get_required_rules_version(load_corpus(path), tokenizer)
