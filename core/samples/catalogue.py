"""The sample corpora listed in sample_corpora/catalogue.toml."""

import tomllib
from dataclasses import dataclass, replace
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from phrasescope.corpus.model import Corpus
from phrasescope.errors import CorpusError, require_choice
from phrasescope.readers.importer import read_corpus
from phrasescope.readers.sources import Upload, open_zip
from phrasescope.runtime.caching import cache_on_instance
from phrasescope.runtime.progress import ProgressCallback, ignore_progress, start_stage
from phrasescope.samples.downloader import Download
from phrasescope.samples.speeches import iter_speeches

DEFAULT_SAMPLE = "sotu-since-1950"


@dataclass(frozen=True)
class Sample:
    key: str
    title: str
    description: str
    credit: str
    needs_download: bool
    """Whether the sample has a file to download that is not yet in the cache."""


def get_samples() -> dict[str, Sample]:
    samples = {}
    for key, entry in _load_catalog()["samples"].items():
        needs_download = "download" in entry and not _get_download(entry).path.is_file()
        credit = _load_catalog()["credits"][entry["credit"]]
        samples[key] = Sample(key, entry["title"], entry["description"], credit, needs_download)
    return samples


def load_sample(key: str, watch: ProgressCallback = ignore_progress) -> Corpus:
    """Load a sample corpus, downloading it first if necessary.

    Args:
        key: Such as "sotu-since-1950", "teaching-german" or "europarl-french". The error for an
            unknown key lists all valid keys.
        watch: A progress callback, as for `mine`.

    Returns:
        The corpus, not yet mined.

    Example:
        >>> ps.load_sample("teaching-english").language
        'en'
    """
    entries = _load_catalog()["samples"]
    require_choice("sample", key, tuple(entries))
    entry = entries[key]
    if "years" in entry:
        return _load_speeches(entry, watch)

    source: Path | list[Upload]
    if "download" in entry:
        path = _get_download(entry).fetch_file(watch)
        source = _read_archive_directory(path, entry["folder"]) if "folder" in entry else path
    else:
        source = _find_samples_directory() / entry["file"]
    return read_corpus(source, name=entry["title"], watch=watch, **entry.get("options", {}))


@cache_on_instance()
def restore_sample_spaces(corpus: Corpus) -> Corpus | None:
    """Return the original documents if `corpus` is a sample with its spaces removed, else None."""
    for entry in _load_catalog()["samples"].values():
        if (
            entry.get("remove_spaces")
            and " " not in corpus.sample()
            and "president" in corpus.documents
        ):
            original = _load_speeches(entry | {"remove_spaces": False}, ignore_progress)
            mask = original.documents["document"].isin(corpus.documents["document"]).to_numpy()
            if (
                mask.any()
                and (subcorpus := original.keep_documents(mask)).text.replace(" ", "")
                == corpus.text
            ):
                return subcorpus.renamed("The real spaces")
    return None


def _load_speeches(entry: dict[str, Any], on_progress: ProgressCallback) -> Corpus:
    first_year, last_year = entry["years"]
    documents = list(iter_speeches(first_year, last_year, start_stage(on_progress, "Reading")))
    if entry.get("remove_spaces"):
        documents = [
            replace(
                document, sentences=[sentence.replace(" ", "") for sentence in document.sentences]
            )
            for document in documents
        ]
    return Corpus.from_documents(documents, entry["title"], "en")


def _read_archive_directory(path: Path, directory: str) -> list[Upload]:
    archive = open_zip(path.read_bytes())
    names = [
        name for name in archive.namelist() if name.startswith(directory) and name != directory
    ]
    return [Upload(name.removeprefix(directory), archive.read(name)) for name in names]


def _get_download(entry: dict[str, Any]) -> Download:
    return Download(**_load_catalog()["downloads"][entry["download"]])


@cache
def _load_catalog() -> dict[str, Any]:
    return tomllib.loads((_find_samples_directory() / "catalogue.toml").read_text("utf-8"))


def _find_samples_directory() -> Path:
    # importlib.resources cannot find the directory in an editable install.
    app_spec = find_spec("phrasescope_app.app")
    if app_spec is None or app_spec.origin is None:
        raise CorpusError("The samples are missing. Install Phrasescope again.")
    return Path(app_spec.origin).parent / "sample_corpora"
