"""A corpus: an ordered sequence of sentences, grouped into documents."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any, Self, overload

import numpy as np
import pandas as pd

from phrasescope.corpus.annotation import Annotation, Token, align_tokens, filter_annotation
from phrasescope.corpus.induced_words import InducedWords
from phrasescope.corpus.metadata import ColumnValues, sort_distinct_values
from phrasescope.errors import CorpusError, SettingError, require_choice
from phrasescope.formatting import format_count
from phrasescope.options import WORD_SOURCES
from phrasescope.runtime.caching import cache_on_instance
from phrasescope.runtime.integer_limits import (
    MAX_CHARACTERS,
    MAX_SENTENCE_LENGTH,
    require_within_limit,
)
from phrasescope.runtime.jit import Array
from phrasescope.runtime.read_only import make_attributes_read_only

SENTENCE_END = "\n"
SINGLE_DOCUMENT_PART_COUNT = 20
MIN_SPACE_SHARE = 0.05
_SAMPLED_SENTENCES, _SAMPLED_CHARACTERS = 150, 300


@dataclass(frozen=True)
class Document:
    """One text, for `Corpus.from_documents`.

    Args:
        name: The name shown in concordances.
        sentences: The text, already split into sentences.
        metadata: Values by which to group and compare documents, such as a year or a genre.
        tokens: The words and punctuation as (form, lemma, tag), if the text is already tokenised.

    Example:
        >>> letter = ps.Document("Letter 1", ["Dear Ann.", "All is well."], {"year": "1914"})
        >>> ps.Corpus.from_documents([letter]).metadata_columns
        ['year']
    """

    name: str
    sentences: Sequence[str]
    metadata: Mapping[str, str] = field(default_factory=dict)
    tokens: Sequence[Token] = ()


@dataclass(frozen=True, eq=False, repr=False)
class TextKey:
    """A weakly referenceable key for results that depend only on `text`. Compared by identity."""

    text: str


@dataclass(frozen=True, eq=False, repr=False)
class Corpus:
    """An immutable sequence of sentences, grouped into documents.

    Make one with `read_corpus`, `load_sample`, `Corpus.from_sentences` or `Corpus.from_documents`.
    Sentence and document indices start at 0.

    Attributes:
        name: The name shown in pages and reports.
        text: Every sentence followed by a line feed. All results refer to it by character
            offsets, and so preserve the original spelling.
        documents: One row per document: its name in "document", then its metadata, all as strings.
        sentence_starts: The offset of each sentence, then the length of the text.
        document_starts: The first sentence of each document, then the number of sentences.
        source_checksums: The SHA-256 of each source file. Unlike a path, it stays valid when the
            file is moved, and reveals nothing about the user's computer.
        source_lines: The line number in the source file, by sentence index. Recorded only for the
            few sentences that a caveat may cite.
        given_language: The language code passed at construction, if any: see `language`.
        annotation: The tokens, lemmas and tags of the source files, if they had any.
        word_source: The source of the word boundaries for searches and counts: see `with_words`.
        induction: The induced words that it was constructed or loaded with, or None.
        text_key: Shared with its copies from `renamed` and `with_words`, so that words are induced
            once for all of them.

    Example:
        >>> ps.Corpus.from_sentences(["It rains.", "It pours."], "Weather")
        <Corpus 'Weather': 1 document, 2 sentences, 18 characters>
    """

    name: str
    text: str
    sentence_starts: Array
    documents: pd.DataFrame
    document_starts: Array
    source_checksums: frozenset[str] = frozenset()
    source_lines: Mapping[int, int] = field(default_factory=dict)
    given_language: str | None = None
    annotation: Annotation | None = None
    word_source: str = "auto"
    induction: InducedWords | None = None
    text_key: TextKey = field(default_factory=lambda: TextKey(""), kw_only=True)

    def __post_init__(self) -> None:
        quantity = f"characters in “{self.name}”"
        require_within_limit(MAX_CHARACTERS, len(self.text), quantity, "Read a part of it.")
        require_choice("The source of words", self.word_source, WORD_SOURCES)
        make_attributes_read_only(self)
        # `replace(corpus, text=...)` passes on the values that belong to the previous text.
        if self.text_key.text is not self.text:
            object.__setattr__(self, "text_key", TextKey(self.text))
        if self.induction is not None and self.induction.text != self.text:
            object.__setattr__(self, "induction", None)

    @classmethod
    def from_sentences(
        cls, sentences: Iterable[str], name: str = "Sentences", language: str | None = None
    ) -> Self:
        """Build a corpus of one document from `sentences`. See `from_documents` for `name`,
        `language` and the normalisation.
        """
        return cls.from_documents([Document(name, _to_sentence_list(sentences))], name, language)

    @classmethod
    def from_documents(
        cls, documents: Iterable[Document], name: str = "Documents", language: str | None = None
    ) -> Self:
        """Build a corpus from `documents` that are already split into sentences.

        Sentences are kept as given, except that accents are composed (NFC), line breaks become
        spaces, blank ones are dropped and those over 10,000 characters are split.

        Args:
            documents: The documents, in order. Those with no text are omitted.
            name: The name of the corpus.
            language: A code such as "tr", for case folding and tokenisation. Detected by default.
        """
        sentences: list[str] = []
        rows, starts, tokens = [], [0], []
        for document in documents:
            sentences += _normalize_sentences(_to_sentence_list(document.sentences))
            if len(sentences) > starts[-1]:
                rows.append({"document": str(document.name)} | _get_metadata_row(document))
                starts.append(len(sentences))
                tokens.append(document.tokens)
        table = pd.DataFrame(rows, dtype="str").fillna("")
        corpus = cls._from_normalized_sentences(str(name), sentences, table, np.array(starts))
        annotation = _build_annotation(corpus, tokens) if any(tokens) else None
        return replace(corpus, given_language=parse_language_code(language), annotation=annotation)

    @classmethod
    def _from_normalized_sentences(
        cls, name: str, sentences: list[str], documents: pd.DataFrame, document_starts: Array
    ) -> Self:
        if not sentences:
            raise CorpusError(f"“{name}” contains no text.")
        starts = np.zeros(len(sentences) + 1, np.int64)
        np.cumsum(np.fromiter(map(len, sentences), np.int64) + 1, out=starts[1:])
        return cls(name, SENTENCE_END.join([*sentences, ""]), starts, documents, document_starts)

    @property
    def sentences(self) -> Sentences:
        """The sentences, as a read-only list."""
        return Sentences(self)

    @property
    def character_count(self) -> int:
        """The number of characters in all sentences, including spaces."""
        return len(self.text) - len(self.sentences)

    @property
    def metadata_columns(self) -> list[str]:
        """The columns of `documents` after the name."""
        return list(self.documents.columns[1:])

    @property
    @cache_on_instance()
    def language(self) -> str:
        """A language code such as "de": `given_language` if set, otherwise detected
        from the text.
        """
        if self.given_language:
            return self.given_language
        import py3langid  # deferred: its model is slow to load, and mining does not need it

        return py3langid.classify(self.sample())[0]

    def sample(self) -> str:
        """Return a text sample: the start of each of up to 150 evenly spaced sentences."""
        sentences = self.sentences[:: len(self.sentences) // _SAMPLED_SENTENCES + 1]
        return "\n".join(sentence[:_SAMPLED_CHARACTERS] for sentence in sentences)

    @property
    @cache_on_instance()
    def checksum(self) -> str:
        """The SHA-256 of the sentences, encoded as UTF-8 with one sentence per line."""
        return hashlib.sha256(self.text.encode()).hexdigest()

    @property
    def part_starts(self) -> Array:
        """The first sentence of each part, then the number of sentences. Range and DP are computed
        over these parts: the documents, or equal parts of a single document.
        """
        if len(self.documents) > 1:
            return self.document_starts
        return self.equal_parts(SINGLE_DOCUMENT_PART_COUNT)

    def equal_parts(self, count: int) -> Array:
        """Return the first sentence of each of up to `count` equal parts, then the
        sentence count.
        """
        return np.unique(np.linspace(0, len(self.sentences), count + 1).astype(np.int64))

    def sentence_at(self, offsets: Array) -> Array:
        """Return the index of the sentence that contains each of the character `offsets`."""
        return np.searchsorted(self.sentence_starts, offsets, "right") - 1

    def document_of(self, sentences: Array) -> Array:
        """Return the index of the document that contains each of the indices in `sentences`."""
        return np.searchsorted(self.document_starts, sentences, "right") - 1

    def document_name(self, sentence: int) -> str:
        """Return the name of the document that contains the sentence at index `sentence`."""
        return self.documents["document"].iloc[int(self.document_of(np.array(sentence)))]

    def place_of(self, sentence: int) -> str:
        """Format the location of the sentence at index `sentence`: its document, and its line
        number or else its number within that document.
        """
        sentence_number = sentence - self.document_starts[self.document_of(np.array(sentence))] + 1
        line = self.source_lines.get(sentence)
        location = f"line {line:,}" if line else f"sentence {sentence_number:,}"
        return f"“{self.document_name(sentence)}”, {location}"

    def context(self, sentence: int, size: int = 5) -> tuple[list[str], list[str]]:
        """Return up to `size` sentences before and after index `sentence`, within its document."""
        document = int(self.document_of(np.array(sentence)))
        document_start, document_stop = self.document_starts[document : document + 2].tolist()
        before = self.sentences[max(sentence - size, document_start) : sentence]
        return before, self.sentences[sentence + 1 : min(sentence + 1 + size, document_stop)]

    def slices(self, starts: Array, stops: Array) -> list[str]:
        """Return `text[start:stop]` for each pair of offsets in `starts` and `stops`."""
        text = self.text
        return [
            text[start:stop] for start, stop in zip(starts.tolist(), stops.tolist(), strict=True)
        ]

    def sizes(self) -> dict[str, int]:
        """Return the numbers of documents, sentences and characters. For words, see
        `word_count`.
        """
        return {
            "documents": len(self.documents),
            "sentences": len(self.sentences),
            "characters": self.character_count,
        }

    def preview(self, count: int = 30) -> pd.DataFrame:
        """Return up to `count` evenly spaced sentences (text, document), for checking an import."""
        indices = np.unique(np.linspace(0, len(self.sentences) - 1, count).astype(np.int64))
        documents = self.documents["document"].iloc[self.document_of(indices)].to_numpy()
        return pd.DataFrame(
            {"text": [self.sentences[index] for index in indices], "document": documents}
        )

    def renamed(self, name: str) -> Self:
        """Return a copy of the corpus with the given `name`."""
        return replace(self, name=name)

    def with_words(self, source: str) -> Self:
        """Return a copy that is searched and counted in the words that `ps.words` returns for
        `source`.
        """
        return self if source == self.word_source else replace(self, word_source=source)

    def keep_sentences(self, wanted: Array, name: str | None = None) -> Self:
        """Return the subcorpus of the sentences that the Boolean mask `wanted` selects, renamed to
        `name` if given.
        """
        indices = np.flatnonzero(mask := _validate_mask(wanted, len(self.sentences), "sentence"))
        documents, document_starts = np.unique(self.document_of(indices), return_index=True)
        subcorpus = self._from_normalized_sentences(
            name or self.name,
            self.slices(self.sentence_starts[indices], self.sentence_starts[indices + 1] - 1),
            self.documents.iloc[documents].reset_index(drop=True),
            np.append(document_starts, len(indices)),
        )
        lines = {
            int(indices.searchsorted(sentence)): line
            for sentence, line in self.source_lines.items()
            if sentence in indices
        }
        return replace(
            subcorpus,
            source_checksums=self.source_checksums,
            source_lines=lines,
            given_language=self.given_language,
            word_source=self.word_source,
            annotation=self.annotation
            and filter_annotation(self.annotation, self.sentence_starts, mask),
        )

    def keep_documents(self, wanted: Any, name: str | None = None) -> Self:
        """Return the subcorpus of the documents that the Boolean mask `wanted` selects, renamed to
        `name` if given.

        Example:
            >>> early = corpus.keep_documents(corpus.documents.year < "1952", "Early")
            >>> list(early.documents.year)
            ['1950', '1951']
        """
        sentence_counts = np.diff(self.document_starts)
        return self.keep_sentences(
            _validate_mask(wanted, len(sentence_counts), "document").repeat(sentence_counts), name
        )

    @property
    @cache_on_instance()
    def is_spaced(self) -> bool:
        """Whether the text is written with spaces between its words."""
        space_count = sum(map(self.text.count, " \t\u00a0\u3000"))
        return space_count >= MIN_SPACE_SHARE * self.character_count

    @property
    def lemma_annotation(self) -> Annotation | None:
        """`annotation` if the source files gave any lemmas, otherwise None."""
        annotation = self.annotation
        return annotation if annotation is not None and annotation.has_lemmas else None

    def list_values(self, column: str) -> ColumnValues:
        """Return the distinct values of `column` in `documents`. Numbers and dates come first, in
        ascending order.
        """
        return sort_distinct_values(self.documents[column])

    def __repr__(self) -> str:
        sizes = (
            format_count(count, name.removesuffix("s")) for name, count in self.sizes().items()
        )
        return f"<Corpus {self.name!r}: {', '.join(sizes)}>"


class Sentences(Sequence[str]):
    """The type of `Corpus.sentences`: a read-only list that slices the text on demand.

    Example:
        >>> ps.Corpus.from_sentences(["It rains.", "It pours."]).sentences[-1]
        'It pours.'
    """

    def __init__(self, corpus: Corpus) -> None:
        self._text, self._starts = corpus.text, corpus.sentence_starts

    def __len__(self) -> int:
        return len(self._starts) - 1

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> list[str]: ...
    def __getitem__(self, index: int | slice) -> str | list[str]:
        if isinstance(index, slice):
            return [self[sentence_index] for sentence_index in range(len(self))[index]]
        sentence_index = range(len(self))[index]
        return self._text[self._starts[sentence_index] : self._starts[sentence_index + 1] - 1]

    def __iter__(self) -> Iterator[str]:
        return iter(self._text.split(SENTENCE_END)[:-1])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)

    def __repr__(self) -> str:
        return f"{self[:5]!r}" + (f" and {len(self) - 5:,} more" if len(self) > 5 else "")


def normalize_line(text: str) -> str:
    """Convert a text to the form in which a corpus stores its sentences.

    Args:
        text: Any string, such as user input.

    Returns:
        `text` in NFC, with spaces for its line breaks.

    Example:
        >>> ps.normalize_line("It rains.".replace(" ", chr(10)))
        'It rains.'
    """
    if not isinstance(text, str):
        raise CorpusError(f"Expected text, but got {text!r}, which is a {type(text).__name__}.")
    if "\n" in text or "\r" in text:
        text = " ".join(text.strip("\r\n").splitlines())
    if text.isascii():
        return text
    # JSON input may contain lone surrogates, which cannot be saved as UTF-8.
    return unicodedata.normalize("NFC", text).encode("utf-8", "replace").decode()


def validate_line(text: str) -> str:
    """Return `text` normalised to one line. Raises `CorpusError` if it is empty or too long."""
    text = normalize_line(text)
    if not text:
        raise CorpusError("There is no text to analyse. Type a phrase or a sentence.")
    if len(text) > MAX_SENTENCE_LENGTH:
        raise CorpusError(
            f"The text has {len(text):,} characters, and the maximum for a sentence is "
            f"{MAX_SENTENCE_LENGTH:,}. Shorten it."
        )
    return text


def parse_language_code(code: str | None) -> str | None:
    """Return `code` in lower case and without its region: "pt" for "pt-BR". Raises `SettingError`
    if it is malformed.
    """
    if code is None:
        return None
    if not (match := re.fullmatch(r"([a-z]{2,3})([-_]\w+)*", str(code), re.IGNORECASE)):
        raise SettingError(f"language cannot be {code!r}. Give a code such as de or tr.")
    return match[1].lower()


def require_corpus(corpus: object) -> None:
    if not isinstance(corpus, Corpus):
        raise CorpusError(
            f"Expected a Corpus, but got a {type(corpus).__name__}. "
            "Make one with read_corpus or Corpus.from_sentences."
        )


def _to_sentence_list(sentences: Iterable[str]) -> list[str]:
    if isinstance(sentences, str | bytes | pd.DataFrame) or not isinstance(sentences, Iterable):
        raise CorpusError(
            f"Expected a list of sentences, but got a {type(sentences).__name__}. "
            "Wrap a single sentence in a list. For a table, pass its text column."
        )
    return list(sentences)


def _validate_mask(values: Any, length: int, item_name: str) -> Array:
    mask = np.asarray(values)
    if mask.dtype != np.bool_ or mask.shape != (length,):
        raise CorpusError(f"Expected true or false for each {item_name}: {length:,} values in all.")
    return mask


def _build_annotation(corpus: Corpus, tokens_by_document: list[Sequence[Token]]) -> Annotation:
    document_lengths = np.diff(corpus.sentence_starts[corpus.document_starts])
    tokens = list(chain.from_iterable(tokens_by_document))
    return align_tokens(
        corpus.text,
        np.repeat(
            [bool(document_tokens) for document_tokens in tokens_by_document], document_lengths
        ),
        tokens,
    )


def _get_metadata_row(document: Document) -> dict[str, str]:
    renamed_keys = {"document": "document (column)"}
    return {renamed_keys.get(key, str(key)): value for key, value in document.metadata.items()}


def _normalize_sentences(sentences: Iterable[str]) -> Iterator[str]:
    for sentence in map(normalize_line, sentences):
        parts = (
            _split_long_sentence(sentence) if len(sentence) > MAX_SENTENCE_LENGTH else (sentence,)
        )
        for part in parts:
            if part and not part.isspace():
                yield part


def _split_long_sentence(sentence: str) -> Iterator[str]:
    """Split `sentence` into parts of at most `MAX_SENTENCE_LENGTH` characters: at a space if
    possible, otherwise before a character that is not a combining mark.
    """
    start = 0
    while len(sentence) - start > MAX_SENTENCE_LENGTH:
        limit = start + MAX_SENTENCE_LENGTH
        min_offset = limit - MAX_SENTENCE_LENGTH // 2
        split_offset = sentence.rfind(" ", min_offset, limit + 1)
        if split_offset < 0:
            base_offsets = (
                offset
                for offset in range(limit, min_offset, -1)
                if unicodedata.category(sentence[offset])[0] != "M"
            )
            split_offset = next(base_offsets, limit)
        yield sentence[start:split_offset]
        start = split_offset + (sentence[split_offset] == " ")
    yield sentence[start:]
