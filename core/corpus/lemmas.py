"""Lemmas and tags as layers. Lemmas come from the corpus's files, or else from simplemma."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from phrasescope.corpus.annotation import Annotation
from phrasescope.corpus.annotation_layers import (
    build_lemma_layer,
    build_tag_layer,
    build_word_layer,
    split_lemma,
)
from phrasescope.corpus.folding import Folding, to_lower_case, unify_all_apostrophes
from phrasescope.corpus.layer import Layer, build_vocabulary
from phrasescope.corpus.model import SENTENCE_END, Corpus
from phrasescope.corpus.tokeniser import SENTENCE_END_ID, TOKENS
from phrasescope.corpus.words import get_folded_words, get_written_words
from phrasescope.errors import SettingError
from phrasescope.runtime.arrays import concatenate_ranges, sort_unique
from phrasescope.runtime.caching import cache_on_instance
from phrasescope.runtime.integer_limits import pack_pairs, unpack_pairs
from phrasescope.runtime.jit import Array

_SIMPLEMMA_ALIASES = {"no": "nb", "bs": "hbs", "hr": "hbs", "sr": "hbs"}
_LANGUAGES_WITH_CAPITALISED_NOUNS = ("de", "lb")


def has_lemmas(corpus: Corpus) -> bool:
    return corpus.lemma_annotation is not None or _get_dictionary_language(corpus) is not None


def has_tags(corpus: Corpus) -> bool:
    return corpus.annotation is not None and corpus.annotation.has_tags


def describe_lemmas(corpus: Corpus) -> str:
    if corpus.lemma_annotation is not None:
        return "Lemmas are those of the corpus's files."
    if has_lemmas(corpus):
        return f"Lemmas come from simplemma's dictionary for “{corpus.language}”, without context."
    return f"There are no lemmas: the files have none, nor has simplemma for “{corpus.language}”."


@dataclass(frozen=True, eq=False)
class LemmaIndex:
    """The many-to-many relation between tokens and the lemmas that match them, under one folding.

    A token matches its own spelling as well as its lemma, so *saw* matches `{saw}` and `{see}`.
    """

    lemmas: Layer
    """The primary lemma of each token. Its vocabulary has every lemma that matches some token."""
    tokens: Layer
    """The same tokens. Those of one type match the same lemmas."""
    type_ids: Array
    lemma_ids: Array
    """With `type_ids`, the distinct (type, lemma) pairs of the relation, sorted by type."""

    def get_type_mask(self, lemma_mask: Array) -> Array:
        """Return True for each type of `tokens` that matches a lemma selected by `lemma_mask`."""
        return self.tokens.build_type_mask(*self.type_ids[lemma_mask[self.lemma_ids]].tolist())

    def get_lemma_ids(self, positions: Array) -> tuple[Array, Array]:
        """Return a pair for each lemma of each token: an index into `positions`, and a lemma id."""
        types, offsets = self.tokens.ids[positions].astype(np.int64), self._get_type_offsets()
        counts = offsets[types + 1] - offsets[types]
        return np.arange(len(types)).repeat(counts), self.lemma_ids[
            concatenate_ranges(offsets[types], counts)
        ]

    @cache_on_instance()
    def _get_type_offsets(self) -> Array:
        return self.type_ids.searchsorted(np.arange(len(self.tokens.vocabulary) + 1))


@cache_on_instance(2)
def get_lemma_index(corpus: Corpus, folding: Folding) -> LemmaIndex:
    """Return the lemma index of `corpus` under `folding`. Raises `SettingError` unless
    `has_lemmas(corpus)`.
    """
    is_annotated = corpus.lemma_annotation is not None
    unfolded_tokens, lemmas, lower_case_lemmas = _lemmatize_corpus(corpus)
    forms, lemmas = (
        _fold_vocabulary(unfolded_tokens.vocabulary, folding),
        _fold_vocabulary(lemmas, folding),
    )
    if is_annotated:
        tokens, types = unfolded_tokens, np.arange(len(forms))
    else:
        # Spellings that fold together share their lemmas, since no search can distinguish them.
        tokens = get_folded_words(corpus, folding)
        types = np.array([tokens.type_to_id[form] for form in forms])
    parts = [split_lemma(lemma) for lemma in lemmas]
    columns = [lemmas, forms, [part for lemma in parts for part in lemma]]
    column_types = [types, types, types.repeat(list(map(len, parts)))]
    if lower_case_lemmas and not folding.match_case:
        columns.append(_fold_vocabulary(lower_case_lemmas, folding))
        column_types.append(types)
    vocabulary, ids = build_vocabulary(columns)
    pairs = sort_unique(pack_pairs(np.concatenate(column_types), np.concatenate(ids)))
    primary = replace(
        unfolded_tokens, normaliser=folding, vocabulary=vocabulary, ids=ids[0][unfolded_tokens.ids]
    )
    return LemmaIndex(primary, tokens, *unpack_pairs(pairs))


def get_lemma_layer(corpus: Corpus, folding: Folding) -> Layer:
    return get_lemma_index(corpus, folding).lemmas


@cache_on_instance()
def get_tag_layer(corpus: Corpus) -> Layer | None:
    if (annotation := corpus.annotation) is None or not annotation.has_tags:
        return None
    return build_tag_layer(corpus, annotation)


class _Lemmatization(NamedTuple):
    tokens: Layer
    """Has a type for each distinct (spelling, lemma) pair, so its vocabulary may repeat."""
    lemmas: list[str]
    """The primary lemma of each type."""
    lower_case_lemmas: Sequence[str] = ()
    """The dictionary's lemma for each type in lower case. Empty for a file's lemmas."""


@cache_on_instance()
def _lemmatize_corpus(corpus: Corpus) -> _Lemmatization:
    if (annotation := corpus.lemma_annotation) is not None:
        return _lemmatize_from_annotation(corpus, annotation)
    if (language := _get_dictionary_language(corpus)) is None:
        raise SettingError(
            f"{describe_lemmas(corpus)} List the forms instead, as in take|took|taken."
        )
    words = get_written_words(corpus)
    lemmas, lower_case_lemmas = zip(
        *(
            _lemmatize_word(unify_all_apostrophes(form), language) if is_word else (form, form)
            for form, is_word in zip(words.vocabulary, words.is_word, strict=True)
        ),
        strict=True,
    )
    return _Lemmatization(words, list(lemmas), lower_case_lemmas)


def _lemmatize_word(form: str, language: str) -> tuple[str, str]:
    """Return the primary lemma of `form`, and the lemma of `form` in lower case.

    simplemma is case-sensitive: it has *States* as a lemma, and *Americans* as a form only with
    its capital. So the lower-case lemma is primary wherever it removes an inflection, unless the
    dictionary has `form` as an acronym (*AIDS*) or as a German noun (*Macht*).
    """
    from simplemma import lemmatize

    lower_case = to_lower_case(form, language)
    lower_case_lemma = lemmatize(lower_case, language)
    if form == lower_case:
        return lower_case_lemma, lower_case_lemma
    if _is_dictionary_key(form, language):
        is_case_distinctive = form.isupper() or language in _LANGUAGES_WITH_CAPITALISED_NOUNS
        use_lower_case = lower_case_lemma != lower_case and not is_case_distinctive
    else:  # simplemma would fall back on `str.lower`, which is wrong for Turkish I and İ
        use_lower_case = lower_case_lemma != lower_case or form.lower() != lower_case
    return lower_case_lemma if use_lower_case else lemmatize(form, language), lower_case_lemma


def _is_dictionary_key(form: str, language: str) -> bool:
    from simplemma.strategies import DictionaryLookupStrategy

    return DictionaryLookupStrategy().is_dictionary_member(form, language)


def _lemmatize_from_annotation(corpus: Corpus, annotation: Annotation) -> _Lemmatization:
    annotation = _extend_to_all_sentences(corpus, annotation)
    forms, lemmas = (
        build_word_layer(corpus, annotation, TOKENS),
        build_lemma_layer(corpus, annotation),
    )
    ids, pairs = pd.factorize(pack_pairs(forms.ids, lemmas.ids), sort=True)  # so END keeps id 0
    form_ids, lemma_ids = (column.tolist() for column in unpack_pairs(pairs))
    vocabulary = [forms.vocabulary[form_id] for form_id in form_ids]
    tokens = replace(forms, vocabulary=vocabulary, ids=ids.astype(np.min_scalar_type(len(pairs))))
    return _Lemmatization(tokens, [lemmas.vocabulary[lemma_id] for lemma_id in lemma_ids])


def _extend_to_all_sentences(corpus: Corpus, annotation: Annotation) -> Annotation:
    """Add the words of the sentences that `annotation` lacks, as tokens without a lemma or tag."""
    token_counts = np.diff(annotation.starts.searchsorted(corpus.sentence_starts))
    if token_counts.all():
        return annotation
    words = get_written_words(corpus)
    is_added = words.mask_sentences(np.flatnonzero(token_counts == 0)) & (
        words.ids != SENTENCE_END_ID
    )
    indices = annotation.starts.searchsorted(words.starts[is_added])
    lemmas, tags = (
        pd.Categorical(np.insert(np.asarray(column, object), indices, ""))
        for column in (annotation.lemmas, annotation.tags)
    )
    starts = np.insert(annotation.starts, indices, words.starts[is_added])
    stops = np.insert(annotation.stops, indices, words.stops[is_added])
    return Annotation(starts, stops, lemmas, tags)


def _fold_vocabulary(vocabulary: Sequence[str], folding: Folding) -> list[str]:
    """Fold a `vocabulary` whose first entry is the sentence end."""
    return [SENTENCE_END, *folding("\n".join(vocabulary[1:])).split("\n")]


def _get_dictionary_language(corpus: Corpus) -> str | None:
    """Return simplemma's code for the language of `corpus`, or None if it has no dictionary."""
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    language = _SIMPLEMMA_ALIASES.get(corpus.language, corpus.language)
    return language if language in SUPPORTED_LANGUAGES else None
