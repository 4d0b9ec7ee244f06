"""Find the earlier versions of a corpus, whose decisions may be carried over to it."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

from phrasescope.corpus.model import Corpus
from phrasescope.errors import StorageError
from phrasescope.storage import library
from phrasescope.storage.format import load_corpus
from phrasescope.storage.shortlists import Shortlist
from phrasescope.workspace.project import Project

MAX_CANDIDATES = 10
_MIN_SHARED_FRACTION = 0.5
_SAMPLE_SIZE = 200


class Predecessor(NamedTuple):
    name: str
    key: str
    """Empty if its analysis was deleted, which leaves the decisions about its corpus."""
    checksum: str

    @classmethod
    def from_project(cls, project: Project) -> Predecessor:
        return cls(project.corpus.name, project.key, project.corpus.checksum)

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Predecessor:
        return cls(name=stored["name"], key=stored["key"], checksum=stored["checksum"])

    def to_json(self) -> dict[str, Any]:
        return {"name": self.name, "key": self.key, "checksum": self.checksum}


def find_predecessors(corpus: Corpus, current_key: str) -> Iterator[Predecessor]:
    """Yield the most recent saved analyses whose text is similar to that of `corpus`, then other
    corpora of the same name for which only a shortlist remains.
    """
    candidates = (
        info
        for info in library.list_saved_analyses()
        if info.key != current_key
        and _MIN_SHARED_FRACTION
        <= info.character_count / corpus.character_count
        <= 1 / _MIN_SHARED_FRACTION
    )
    compared_checksums = set()
    for info in islice(candidates, MAX_CANDIDATES):
        with suppress(StorageError):
            other = load_corpus(library.get_analysis_path(info.key))
            compared_checksums.add(other.checksum)
            if _is_version_of(corpus, other):
                yield Predecessor(other.name, info.key, other.checksum)
    for shortlist in Shortlist.of(corpus).others()[:MAX_CANDIDATES]:
        with suppress(StorageError):
            checksum = shortlist.path.stem if shortlist.path else ""
            if checksum not in compared_checksums and shortlist.corpus_name == corpus.name:
                yield Predecessor(corpus.name, "", checksum)


def _is_version_of(corpus: Corpus, other: Corpus) -> bool:
    """Return whether two corpora share a source file or enough sampled sentences.

    A file that is read again with another encoding or splitting may share no sentence.
    """
    if corpus.source_checksums & other.source_checksums:
        return True
    sample = set(corpus.sentences[:: len(corpus.sentences) // _SAMPLE_SIZE + 1])
    return len(sample.intersection(other.sentences)) >= _MIN_SHARED_FRACTION * len(sample)
