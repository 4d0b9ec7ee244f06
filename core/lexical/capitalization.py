"""Detection of names and forms of address from the capitalization statistics of a corpus."""

import numpy as np

from phrasescope.corpus.model import Corpus
from phrasescope.corpus.words import get_folded_words, get_written_words
from phrasescope.lexical.sequences import FrequentSequences
from phrasescope.runtime.arrays import count_true_in_spans
from phrasescope.runtime.jit import Array

_MIN_CAPITALIZED_SHARE = 0.6
_NOUN_CAPITALIZATION_THRESHOLD = 0.18
"""A corpus capitalizes all nouns if the share of capitalized words within sentences exceeds this.
English has under 0.1, and German near 0.3.
"""
_MAX_NOUN_CONTEXT_SCORE = 0.4
"""The limit for a proper noun's context score: the mean, over its occurrences, of how often the
preceding lowercase word is followed by a capital. Articles raise the score of common nouns.
"""
_MAX_SEQUENCE_SHARE = 0.3
"""A word is bound to a sequence that accounts for at least this share of its occurrences."""


class NameClassifier:
    """Classifies a sequence as a name if most of its occurrences contain a capital that is not
    explained by the start of a sentence.

    If the corpus capitalizes all nouns, a name also needs two adjacent capitalized words (*Herr
    Präsident*), or a word that rarely occurs in the contexts of common nouns (*sagte Effi*) and is
    not bound to this sequence (unlike *zum Beispiel*).
    """

    def __init__(self, corpus: Corpus) -> None:
        self._words, unfolded_layer = get_folded_words(corpus), get_written_words(corpus)
        ids, is_word = self._words.ids, self._words.is_word.take(self._words.ids)
        # A single capital letter, as in I and I'm, is no evidence of a name.
        has_capital = np.array(
            [text[0].isupper() and text[1:2].isalpha() for text in unfolded_layer.vocabulary]
        )
        is_capital, is_after_word = (
            has_capital.take(unfolded_layer.ids),
            is_word & np.roll(is_word, 1),
        )
        is_usually_capitalized = (
            self._compute_type_means(ids[is_after_word], is_capital[is_after_word])
            > _MIN_CAPITALIZED_SHARE
        )
        self._is_name_capital = is_capital & (is_after_word | is_usually_capitalized.take(ids))
        self._has_capitalized_nouns = (
            is_capital[is_after_word].sum() > _NOUN_CAPITALIZATION_THRESHOLD * is_after_word.sum()
        )
        if self._has_capitalized_nouns:
            is_lower = is_word & ~self._is_name_capital
            next_capital_share = self._compute_type_means(
                ids[is_lower], np.roll(is_capital, -1)[is_lower]
            )
            noun_context_scores = np.roll(next_capital_share.take(ids) * is_lower, 1)
            self._is_proper_noun = is_usually_capitalized & (
                self._compute_type_means(ids[is_capital], noun_context_scores[is_capital])
                < _MAX_NOUN_CONTEXT_SCORE
            )

    def compute_name_mask(self, sequences: FrequentSequences) -> Array:
        starts, stops, is_name_capital = (
            sequences.starts,
            sequences.starts + sequences.word_count,
            self._is_name_capital,
        )
        has_capital = (
            sequences.compute_row_means(count_true_in_spans(is_name_capital, starts, stops) > 0)
            > _MIN_CAPITALIZED_SHARE
        )
        if not self._has_capitalized_nouns:
            return has_capital
        has_adjacent_capitals = (
            count_true_in_spans(is_name_capital & np.roll(is_name_capital, 1), starts + 1, stops)
            > 0
        )
        types = self._words.ids[sequences.first_starts[:, None] + np.arange(sequences.word_count)]
        is_independent = (
            sequences.counts[:, None] < _MAX_SEQUENCE_SHARE * self._words.frequencies[types]
        )
        has_proper_noun = (self._is_proper_noun[types] & is_independent).any(axis=1)
        return has_capital & (
            (sequences.compute_row_means(has_adjacent_capitals) > _MIN_CAPITALIZED_SHARE)
            | has_proper_noun
        )

    def _compute_type_means(self, types: Array, values: Array) -> Array:
        type_count = len(self._words.vocabulary)
        return np.bincount(types, values, type_count) / np.maximum(
            np.bincount(types, minlength=type_count), 1
        )
