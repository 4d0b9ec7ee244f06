"""The file format of a corpus and its optional mining result: a zip of JSON, text and arrays.

docs/saving.md describes the format.
"""

import json
import os
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pandas as pd
import psutil

from phrasescope.corpus.annotation import Annotation, build_categorical
from phrasescope.corpus.folding import unify_apostrophes
from phrasescope.corpus.induced_words import InducedWords
from phrasescope.corpus.layer import Layer
from phrasescope.corpus.model import Corpus, parse_language_code, require_corpus
from phrasescope.corpus.tokeniser import TokenizerConfig
from phrasescope.corpus.word_source import get_induced_words, induce_words
from phrasescope.errors import Cancelled, StorageError
from phrasescope.index.candidates import Candidates
from phrasescope.index.suffixes import PartitionedSuffixes, SuffixArray
from phrasescope.mining.iteration import IterationResult, MiningResult, index_candidates
from phrasescope.mining.scores import Scores
from phrasescope.phrases.selection import Selection
from phrasescope.runtime.jit import Array
from phrasescope.runtime.progress import ProgressCallback, ignore_progress
from phrasescope.runtime.threads import map_parallel
from phrasescope.storage import migrations
from phrasescope.storage.files import PathLike, write_atomically
from phrasescope.storage.mapped_arrays import map_archive, read_array, write_array
from phrasescope.storage.selections import decode_selection, encode_selection
from phrasescope.storage.validation import check_corpus, check_mining_result, check_symbols

FORMAT = "phrasescope-analysis"
VERSION = 2
SHORTLIST_MEMBER, STOP_LIST_MEMBER = "shortlist.json", "stop-list.txt"

type Source = PathLike | BinaryIO
type Header = dict[str, Any]
type Members = dict[str, str | bytes | Array]


def write_archive(
    target: Source,
    corpus: Corpus,
    result: tuple[MiningResult, Selection] | None = None,
    attachments: Mapping[str, bytes] | None = None,
    with_index: bool = False,
    pending_settings: Header | None = None,
) -> None:
    """Write `corpus` to `target`, which is a binary file or a path to replace atomically.

    Args:
        result: The mining result and its selection, if the corpus has been mined.
        attachments: Optional archive members, by name.
        with_index: Whether to include the index and store all members uncompressed.
        pending_settings: Header fields with the settings for a corpus that is yet to be mined.
    """
    header, members = _encode_corpus(corpus)
    header |= {"is_mined": result is not None, **(pending_settings or {})}
    if result:
        mining_header, mining_members = _encode_mining(*result)
        header, members = header | mining_header, members | mining_members
        members |= _encode_index(result[0].candidates) if with_index else {}
    members |= attachments or {}

    # A file with its index is meant to open quickly, and decompression would dominate that time.
    compression = zipfile.ZIP_STORED if with_index else zipfile.ZIP_DEFLATED
    with (
        write_atomically(target)
        if isinstance(target, str | os.PathLike)
        else nullcontext(target) as file,
        zipfile.ZipFile(file, "w", compression, compresslevel=1) as archive,
    ):
        for name, member in {"header.json": _dump_json(header), **members}.items():
            if isinstance(member, str | bytes):
                archive.writestr(name, member)
            else:
                write_array(archive, f"{name}.npy", member)


def read_header(source: Source) -> Header:
    with _open_archive(source) as (_, header):
        return header


def read_selection(source: Source) -> Selection:
    """Return the saved selection, or the default one for a corpus that has not been mined."""
    with _open_archive(source) as (_, header):
        return decode_selection(header.get("selection", {}))


def read_attachment(source: Source, name: str) -> bytes | None:
    with _open_archive(source) as (archive, _):
        return archive.read(name) if name in archive.namelist() else None


def save_corpus(corpus: Corpus, path: Source) -> None:
    """Save a corpus that has not been mined, for the app or `load_corpus` to open.

    Args:
        corpus: Its sentences, documents, metadata and language are saved.
        path: A path or a binary file. An existing file at the path is replaced atomically.

    Example:
        >>> ps.save_corpus(corpus, "speeches.phrasescope")
    """
    require_corpus(corpus)
    write_archive(path, corpus)


def load_corpus(source: Source) -> Corpus:
    """Open the corpus in a saved file, whether or not it was mined.

    Args:
        source: A path or a binary file, from `save_corpus`, `Analysis.save` or the app.

    Returns:
        The corpus without its mining result. This is much faster than `load`.

    Example:
        >>> ps.save_corpus(corpus, "speeches.phrasescope")
        >>> ps.load_corpus("speeches.phrasescope").text == corpus.text
        True
    """
    with _open_archive(source) as (archive, header):
        return _read_corpus(archive, header)


def read_mining(
    source: Source, on_progress: ProgressCallback = ignore_progress
) -> tuple[MiningResult, Selection]:
    with _open_archive(source) as (archive, header):
        if not header["is_mined"]:
            raise StorageError(
                f"{_quote_name(source)} contains a corpus that has not been mined. Mine it"
                " in the app, or open it with `load_corpus`."
            )
        corpus = _read_corpus(archive, header)
        names = [name for name in archive.namelist() if name.endswith(".npy")]
        loaded_arrays = map_parallel(
            partial(read_array, archive, memory_map=map_archive(archive)), names
        )
        arrays = {
            name.removesuffix(".npy"): array
            for name, array in zip(names, loaded_arrays, strict=True)
        }
        vocabulary = json.loads(archive.read("vocabulary.json"))
        if header["version"] == 1:
            arrays = migrations.migrate_version_1_arrays(arrays, vocabulary)
        tokenizer = _decode_tokenizer(header)
        symbols = Layer.from_widths(
            tokenizer, unify_apostrophes, vocabulary, arrays["symbols"], arrays["widths"]
        )
        if tokenizer.unspaced == "induced":
            symbols = replace(symbols, induction=induce_words(corpus, on_progress))
        check_symbols(corpus, symbols, arrays["set_aside"])
        steps = [_decode_step(arrays, index) for index in range(len(header["convergence"]))]
        mining = MiningResult(
            corpus=corpus,
            candidates=_load_candidates(corpus, symbols, arrays, on_progress),
            max_iterations=int(header["max_iterations"]),
            convergence=tuple(header["convergence"]),
            steps=tuple(steps),
            undecomposed=int(header["undecomposed"]),
            set_aside=arrays["set_aside"],
            rules=int(header["rules"]),
            scored_uses=arrays["scored_uses"],
            pieces=arrays["pieces"],
            overlaps=arrays["overlaps"],
        )
        check_mining_result(mining)
        return mining, decode_selection(header["selection"])


def _encode_corpus(corpus: Corpus) -> tuple[Header, Members]:
    header = {
        "format": FORMAT,
        "version": VERSION,
        "name": corpus.name,
        "language": corpus.given_language,
        "word_source": corpus.word_source,
        "sentences": len(corpus.sentences),
        "characters": corpus.character_count,
        "source_lines": list(corpus.source_lines.items()),
    }
    induced_words = get_induced_words(corpus)
    return header, {
        "corpus.txt": corpus.text,
        "documents.json": _dump_json(corpus.documents.to_dict("list")),
        "sources.json": _dump_json(sorted(corpus.source_checksums)),
        "sentence_starts": corpus.sentence_starts,
        "document_starts": corpus.document_starts,
        **(_encode_annotation(corpus.annotation) if corpus.annotation else {}),
        **({"induced": np.packbits(induced_words.cuts)} if induced_words else {}),
    }


def _encode_annotation(annotation: Annotation) -> Members:
    members: Members = {"tokens/bounds": np.array([annotation.starts, annotation.stops], np.uint32)}
    for name, column in (("lemmas", annotation.lemmas), ("tags", annotation.tags)):
        members |= {
            f"tokens/{name}": column.codes,
            f"tokens/{name}.json": _dump_json(list(column.categories)),
        }
    return members


def _read_annotation(archive: zipfile.ZipFile) -> Annotation | None:
    if "tokens/bounds.npy" not in archive.namelist():
        return None
    starts, stops = read_array(archive, "tokens/bounds.npy").astype(np.int64)
    lemmas, tags = (
        build_categorical(
            read_array(archive, f"tokens/{name}.npy"),
            json.loads(archive.read(f"tokens/{name}.json")),
        )
        for name in ("lemmas", "tags")
    )
    return Annotation(starts, stops, lemmas, tags)


def _read_corpus(archive: zipfile.ZipFile, header: Header) -> Corpus:
    text, cuts = archive.read("corpus.txt").decode(), None
    if "induced.npy" in archive.namelist():
        cuts = np.unpackbits(read_array(archive, "induced.npy"), count=len(text) + 1).view(bool)
    corpus = Corpus(
        name=str(header["name"]),
        text=text,
        sentence_starts=read_array(archive, "sentence_starts.npy"),
        documents=pd.DataFrame(json.loads(archive.read("documents.json")), dtype="str"),
        document_starts=read_array(archive, "document_starts.npy"),
        source_checksums=frozenset(
            json.loads(archive.read("sources.json")) if header["version"] > 1 else ()
        ),
        source_lines=dict(header["source_lines"]),
        given_language=parse_language_code(header["language"]),
        annotation=_read_annotation(archive),
        word_source=header.get("word_source", "auto"),
        induction=None if cuts is None else InducedWords(text, cuts),
    )
    check_corpus(corpus)
    return corpus


def _encode_mining(mining: MiningResult, selection: Selection) -> tuple[Header, Members]:
    symbols, tokenizer = mining.symbols, mining.symbols.tokenizer
    header = {
        "alphabet": tokenizer.unit,
        "words": tokenizer.language
        and {"language": tokenizer.language, "unspaced": tokenizer.unspaced},
        "max_iterations": mining.max_iterations,
        "selection": encode_selection(selection),
        "convergence": mining.convergence,
        "undecomposed": mining.undecomposed,
        "rules": mining.rules,
    }
    members: Members = {
        "vocabulary.json": _dump_json(symbols.vocabulary),
        "symbols": symbols.ids,
        "widths": symbols.compute_widths()[: 1 if symbols.bounds is None else None],
        "set_aside": mining.set_aside,
        "scored_uses": mining.scored_uses,
        "pieces": mining.pieces,
        "overlaps": mining.overlaps,
    }
    for index, step in enumerate(mining.steps):
        members |= _encode_step(step, index)
    return header, members


def _decode_tokenizer(header: Header) -> TokenizerConfig:
    if not (words := header["words"]):
        return TokenizerConfig(header["alphabet"])
    return TokenizerConfig(
        header["alphabet"], language=words["language"], unspaced=words["unspaced"]
    )


def _encode_step(step: IterationResult, index: int) -> Members:
    scores = step.scores
    return {
        f"steps/{index}/ids": scores.ids,
        f"steps/{index}/counts": np.array([scores.pref, scores.suff, scores.inf, scores.ov]),
        f"steps/{index}/overlap_ids": step.overlap_ids,
        f"steps/{index}/overlap_counts": step.overlap_counts,
    }


def _decode_step(arrays: dict[str, Array], index: int) -> IterationResult:
    pref, suff, inf, ov = arrays[f"steps/{index}/counts"]
    return IterationResult(
        scores=Scores(arrays[f"steps/{index}/ids"], pref=pref, suff=suff, inf=inf, ov=ov),
        overlap_ids=arrays[f"steps/{index}/overlap_ids"],
        overlap_counts=arrays[f"steps/{index}/overlap_counts"],
    )


def _encode_index(candidates: Candidates) -> Members:
    return {
        "suffix_array": candidates.suffixes.mined.positions,
        "set_aside_suffixes": candidates.suffixes.set_aside.positions,
        "longest": candidates.longest,
        "length": candidates.length,
        "first_rank": candidates.first_rank,
        "occurrences": candidates.occurrences,
        "prefix": candidates.prefix,
        "suffix": candidates.suffix,
    }


def _load_candidates(
    corpus: Corpus, symbols: Layer, arrays: dict[str, Array], on_progress: ProgressCallback
) -> Candidates:
    if "suffix_array" not in arrays:
        return index_candidates(corpus, symbols, arrays["set_aside"], on_progress)
    position_arrays = arrays["suffix_array"], arrays["set_aside_suffixes"]
    suffixes = PartitionedSuffixes(
        *(SuffixArray(symbols.ids, positions) for positions in position_arrays)
    )
    return Candidates(
        symbols,
        suffixes,
        longest=arrays["longest"],
        length=arrays["length"],
        first_rank=arrays["first_rank"],
        occurrences=arrays["occurrences"],
        prefix=arrays["prefix"],
        suffix=arrays["suffix"],
    )


@contextmanager
def _open_archive(source: Source) -> Iterator[tuple[zipfile.ZipFile, Header]]:
    """Yield the archive and its header, migrated to the current version. Errors, including those in
    the `with` block, are converted to a `StorageError` that states the cause.
    """
    try:
        file = Path(source).expanduser() if isinstance(source, str | os.PathLike) else source
        with zipfile.ZipFile(file) as archive:
            header = json.loads(archive.open("header.json").read(1 << 20))
            if header["format"] != FORMAT:
                raise ValueError(f"expected format {FORMAT!r}, got {header['format']!r}")
            if header["version"] > VERSION:
                raise StorageError(
                    f"{_quote_name(source)} was saved by a newer Phrasescope (format version"
                    f" {header['version']}; this one reads {VERSION}). Update Phrasescope to"
                    " open it."
                )
            required_bytes = sum(member.file_size for member in archive.infolist())
            if required_bytes > psutil.virtual_memory().total:
                raise StorageError(
                    f"Opening {_quote_name(source)} needs {required_bytes / 1e9:.1f} GB of memory,"
                    " more than this computer has."
                )
            yield (
                archive,
                migrations.VERSION_1_HEADER_DEFAULTS | header if header["version"] == 1 else header,
            )
    except StorageError, Cancelled, MemoryError:
        raise
    except (FileNotFoundError, IsADirectoryError, PermissionError) as error:
        raise StorageError(f"{_quote_name(source)} cannot be opened: {error.strerror}.") from error
    except Exception as error:  # a damaged zip, JSON or array header can raise almost anything
        raise StorageError(
            f"{_quote_name(source)} is damaged, truncated, or not a saved analysis. "
            "Use another copy, or mine the corpus again."
        ) from error


def _dump_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, default=lambda number: number.item())


def _quote_name(source: Source) -> str:
    name = source if isinstance(source, str | os.PathLike) else getattr(source, "name", "The file")
    return f"“{Path(str(name)).name}”"
