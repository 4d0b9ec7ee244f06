"""The layers of an annotated corpus: the words, lemmas and tags that its files supplied."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from phrasescope.corpus.annotation import LEMMA_SEPARATOR, Annotation
from phrasescope.corpus.folding import preserve_spelling
from phrasescope.corpus.layer import UNKNOWN_ID, EncodedText, Layer, build_vocabulary
from phrasescope.corpus.model import SENTENCE_END, Corpus, Document, require_corpus
from phrasescope.corpus.tokeniser import SENTENCE_END_ID, TOKENS, TokenizerConfig, tokenize_text
from phrasescope.corpus.word_boundaries import UNSPACED_LETTER
from phrasescope.errors import SettingError
from phrasescope.runtime.arrays import group_spans, to_code_points
from phrasescope.runtime.caching import cache_on_instance
from phrasescope.runtime.jit import Array

_CHUNK = re.compile(r"\S+|\n")
_MIN_CLITIC_SHARE = 0.9


class AnnotatedLayer(Layer):
    """A layer of a file's tokens. It tokenises new text by the file's conventions, so `U.S.` may be
    one token, and `didn't` two.
    """

    def encode_lines(self, text: str) -> EncodedText:
        spans = [
            (chunk.start() + start, chunk.start() + stop)
            for chunk in _CHUNK.finditer(text)
            for start, stop in self._split_chunk(chunk[0])
        ]
        starts, stops = np.array(spans, np.int64).reshape(-1, 2).T
        return EncodedText(
            np.array([self._get_id(text[start:stop]) for start, stop in spans], np.int64),
            starts,
            stops,
        )

    def _get_id(self, token: str) -> int:
        return self.type_to_id.get(self.normaliser(token), UNKNOWN_ID)

    def _split_chunk(self, chunk: str) -> Iterator[tuple[int, int]]:
        """Yield the `(start, stop)` of each token in `chunk`, by greedy longest match against the
        vocabulary. A word is split only at a clitic boundary.
        """
        if self._get_id(chunk) != UNKNOWN_ID:
            yield 0, len(chunk)
            return
        token_stops, start = tokenize_text(chunk, TOKENS).stops.tolist(), 0
        while start < len(chunk):
            word_stop = next(offset for offset in token_stops if offset > start)
            valid_stops = (
                stop
                for stop in range(len(chunk), start, -1)
                if (head_id := self._get_id(chunk[start:stop])) != UNKNOWN_ID
                and (
                    stop in token_stops
                    or self._is_clitic_boundary(head_id, self._get_id(chunk[stop:word_stop]))
                )
            )
            yield start, (start := next(valid_stops, word_stop))

    def _is_clitic_boundary(self, head_id: int, tail_id: int) -> bool:
        is_proclitic, is_enclitic = self._clitic_masks
        is_elided = self.vocabulary[head_id][1:].endswith(("'", "’"))
        return is_elided or (
            tail_id != UNKNOWN_ID and bool(is_proclitic[head_id] or is_enclitic[tail_id])
        )

    @property
    @cache_on_instance()
    def _clitic_masks(self) -> tuple[Array, Array]:
        """Two masks over the vocabulary: the types that are nearly always attached to the next word
        (proclitics), and those attached to the previous word (enclitics).
        """
        is_word = self.is_word.take(self.ids)
        adjacent_positions = np.flatnonzero(
            (self.stops[:-1] == self.starts[1:]) & is_word[:-1] & is_word[1:]
        )
        counts = (
            np.bincount(self.ids[adjacent_positions + shift], minlength=len(self.vocabulary))
            for shift in (0, 1)
        )
        is_proclitic, is_enclitic = (
            type_counts > _MIN_CLITIC_SHARE * self.frequencies for type_counts in counts
        )
        return is_proclitic, is_enclitic


def build_word_layer(corpus: Corpus, annotation: Annotation, tokenizer: TokenizerConfig) -> Layer:
    codes = to_code_points(corpus.text)
    type_ids, first_positions = group_spans(codes, annotation.starts, annotation.stops)
    types = corpus.slices(annotation.starts[first_positions], annotation.stops[first_positions])
    return _build_layer(corpus, annotation, tokenizer, types, type_ids)


def build_tag_layer(corpus: Corpus, annotation: Annotation) -> Layer:
    """Return the layer of the tags in `annotation`. A missing tag is encoded as a space."""
    types = [tag or " " for tag in annotation.tags.categories]
    return _build_layer(corpus, annotation, TOKENS, types, annotation.tags.codes)


def build_lemma_layer(corpus: Corpus, annotation: Annotation) -> Layer:
    """Return the layer of the lemmas in `annotation`. A missing lemma defaults to the form."""
    types = [lemma or " " for lemma in annotation.lemmas.categories]
    type_ids, is_missing = annotation.lemmas.codes.astype(np.int64), annotation.lemmas == ""
    type_ids[is_missing] = len(types) + np.arange(is_missing.sum())
    types += corpus.slices(annotation.starts[is_missing], annotation.stops[is_missing])
    return _build_layer(corpus, annotation, TOKENS, types, type_ids)


def _build_layer(
    corpus: Corpus,
    annotation: Annotation,
    tokenizer: TokenizerConfig,
    types: list[str],
    type_ids: Array,
) -> Layer:
    vocabulary, (vocabulary_ids,) = build_vocabulary([types])
    sentence_ends = corpus.sentence_starts[1:] - 1
    indices = annotation.starts.searchsorted(sentence_ends)
    starts = np.insert(annotation.starts, indices, sentence_ends).astype(np.uint32)
    stops = np.insert(annotation.stops, indices, sentence_ends + 1).astype(np.uint32)
    return AnnotatedLayer(
        tokenizer,
        preserve_spelling,
        vocabulary,
        np.insert(vocabulary_ids[type_ids], indices, SENTENCE_END_ID),
        (starts, stops),
    )


def lemmatised(corpus: Corpus) -> Corpus:
    """Return `corpus` with each word replaced by its lemma, so that all forms of a phrase are mined
    as one.

    Args:
        corpus: A corpus that was read from files with lemmas.

    Returns:
        A corpus with the same documents and sentences. Its lines show the lemmas too.

    Example:
        >>> tagged = ps.read_corpus(ps.Upload("a.vrt", b"Cats\\tNNS\\tcat\\nsat\\tVBD\\tsit\\n"))
        >>> ps.lemmatised(tagged).sentences
        ['cat sit']
    """
    require_corpus(corpus)
    if (annotation := corpus.lemma_annotation) is None:
        raise SettingError(
            f"“{corpus.name}” has no lemmas. Use vertical, CoNLL-U or TEI files that have them."
        )
    forms = corpus.slices(annotation.starts, annotation.stops)
    gaps = corpus.slices(
        np.append(0, annotation.stops), np.append(annotation.starts, len(corpus.text))
    )
    fragments = [gaps[0]]
    for form, lemma, gap, next_form in zip(
        forms, annotation.lemmas, gaps[1:], [*forms[1:], " "], strict=True
    ):
        is_clitic = not gap and _is_spaced_word(form) and _is_spaced_word(next_form)
        fragments += " ".join(split_lemma(lemma or form)), " " if is_clitic else gap
    sentences, starts = "".join(fragments).split(SENTENCE_END), corpus.document_starts
    documents = (
        Document(row.pop("document"), sentences[start:stop], row)
        for row, start, stop in zip(
            corpus.documents.to_dict("records"), starts, starts[1:], strict=False
        )
    )
    lemma_corpus = Corpus.from_documents(documents, f"{corpus.name}: lemmas", corpus.given_language)
    return replace(lemma_corpus, source_checksums=corpus.source_checksums)


def split_lemma(lemma: str) -> list[str]:
    return lemma.split(LEMMA_SEPARATOR) if all(lemma.split(LEMMA_SEPARATOR)) else [lemma]


def _is_spaced_word(form: str) -> bool:
    return any(map(str.isalpha, form)) and not UNSPACED_LETTER.match(form)
