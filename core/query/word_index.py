"""The index from which every frequency is counted. It does not require mining."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from phrasescope.corpus.folding import Folding
from phrasescope.corpus.layer import UNKNOWN_ID, EncodedText
from phrasescope.corpus.model import Corpus
from phrasescope.corpus.tokeniser import LETTERS, SENTENCE_END_ID
from phrasescope.corpus.word_boundaries import UNSPACED_LETTER
from phrasescope.corpus.word_source import resolve_word_source
from phrasescope.corpus.words import (
    get_folded_words,
    get_layer,
    get_written_words,
    has_unspaced_words,
)
from phrasescope.index.suffix_sort import sort_suffixes
from phrasescope.index.suffixes import PatternBatch, SuffixArray
from phrasescope.measures.association import (
    compute_g_squared,
    compute_log_dice,
    compute_mutual_information,
)
from phrasescope.options import ASSOCIATION_COLUMNS
from phrasescope.query.sparse_counts import SparseCounts
from phrasescope.runtime.arrays import argsort_descending, concatenate_ranges
from phrasescope.runtime.caching import cache_on_instance
from phrasescope.runtime.jit import Array


class WordIndex:
    """An index of `corpus` under one `folding`. A string is matched as a sequence of *atoms*. Atoms
    are whole words, or single letters where words come from induction or a dictionary, since those
    may merge words, as in 我的.
    """

    def __init__(self, corpus: Corpus, folding: Folding) -> None:
        self.corpus, self.folding = corpus, folding
        self.atoms = self.words = get_folded_words(corpus, folding)
        self.is_induced = resolve_word_source(corpus) == "induced"
        if self.is_induced:
            self.atoms = get_layer(corpus, LETTERS, folding)
        elif has_unspaced_words(corpus):
            letter_tokenizer = replace(self.words.tokenizer, unspaced="characters", from_file=False)
            self.atoms = get_layer(corpus, letter_tokenizer, folding)

    @property
    def gap_id(self) -> int:
        """The id of a space between two letters of an unspaced script."""
        return len(self.atoms.vocabulary)

    def count_frequencies(self, texts: Sequence[str]) -> Array:
        """Return the frequency of each single-line text in `texts`, or -1 if it is blank."""
        patterns = self.encode_texts(texts)
        return np.where(
            patterns.lengths > 0, self._get_suffix_array().count_occurrences(patterns), -1
        )

    def count_by_part(self, texts: Sequence[str]) -> SparseCounts:
        """Count each single-line text in `texts` in each part of `corpus.part_starts`."""
        return SparseCounts.from_patterns(
            self.corpus, self._get_suffix_array(), self.encode_texts(texts)
        )

    @property
    @cache_on_instance()
    def spellings(self) -> Array:
        """The most frequent spelling of each word type, as an array of `str`."""
        unfolded_layer = get_written_words(self.corpus)
        folded_types = self.folding("\n".join(unfolded_layer.vocabulary[1:])).split("\n")
        spellings = np.array(self.words.vocabulary, object)
        for index in argsort_descending(unfolded_layer.frequencies[1:])[::-1].tolist():
            spellings[self.words.type_to_id[folded_types[index]]] = unfolded_layer.vocabulary[
                index + 1
            ]
        return spellings

    def compute_association(self, texts: Sequence[str], corpus_word_count: int) -> Array:
        """Return `log_dice`, `mi` and `log_likelihood`, shape `(len(texts), 3)`, for the two halves
        of each text at the split with the weakest association. They are NaN for a text that cannot
        be split or does not occur.
        """
        (source, starts, lengths), count_occurrences = (
            self.encode_texts(texts),
            self._get_suffix_array().count_occurrences,
        )
        split_counts = np.maximum(lengths - 1, 0)
        split_rows, split_offsets = (
            np.arange(len(texts)).repeat(split_counts),
            concatenate_ranges(np.ones(len(texts), np.int64), split_counts),
        )
        head_counts = count_occurrences(PatternBatch(source, starts[split_rows], split_offsets))
        tail_counts = count_occurrences(
            PatternBatch(
                source, starts[split_rows] + split_offsets, lengths[split_rows] - split_offsets
            )
        )
        weakest_splits = np.lexsort((head_counts * tail_counts, split_rows))[
            np.cumsum(split_counts)[split_counts > 0] - 1
        ]
        joint_counts = count_occurrences(PatternBatch(source, starts, lengths))[
            split_rows[weakest_splits]
        ]
        weakest_splits, joint_counts = (
            weakest_splits[joint_counts > 0],
            joint_counts[joint_counts > 0],
        )
        counts = joint_counts, head_counts[weakest_splits], tail_counts[weakest_splits]
        measures = (
            compute_log_dice(*counts),
            compute_mutual_information(*counts, corpus_word_count),
            compute_g_squared(*counts, corpus_word_count),
        )
        table = np.full((len(texts), len(ASSOCIATION_COLUMNS)), np.nan)
        table[split_rows[weakest_splits]] = np.column_stack(measures)
        return table

    def encode_texts(
        self, texts: Sequence[str], get_unknown_id: Callable[[str], int] | None = None
    ) -> PatternBatch:
        """Return the atom ids of each of `texts`, followed by END. An atom that the corpus lacks
        is UNKNOWN, or has the id that `get_unknown_id` returns for its folded spelling.
        """
        lines = "".join(f"{text}\n" for text in texts)
        tokens = self.atoms.encode_lines(lines)
        ids = self._insert_gap_ids(tokens)
        if get_unknown_id:
            is_unknown = tokens.ids == UNKNOWN_ID
            spans = zip(tokens.starts[is_unknown], tokens.stops[is_unknown], strict=True)
            atoms = (self.folding(lines[start:stop]) for start, stop in spans)
            ids[ids == UNKNOWN_ID] = list(map(get_unknown_id, atoms))
        stops = np.flatnonzero(ids == SENTENCE_END_ID)
        starts = np.append(0, stops + 1)[:-1]
        return PatternBatch(ids, starts, stops - starts)

    @property
    @cache_on_instance()
    def is_letter(self) -> Array:
        """The mask of atom types that are letters of an unspaced script instead of words."""
        return np.array([self.is_unspaced_letter(text) for text in self.atoms.vocabulary])

    def is_unspaced_letter(self, atom: str) -> bool:
        if self.is_induced:
            return atom[:1].isalnum()
        return self.words.tokenizer.unspaced != "spaces" and bool(UNSPACED_LETTER.match(atom))

    def _insert_gap_ids(self, tokens: EncodedText) -> Array:
        """Return the ids of `tokens`, with `gap_id` inserted for each space between two letters of
        an unspaced script. If words were induced, spaces are ignored instead, since users type
        spaces that the corpus lacks.
        """
        if self.is_induced or not self.is_letter.any():
            return tokens.ids
        gap_id, is_letter = self.gap_id, self.is_letter.take(tokens.ids)
        is_separated = is_letter[:-1] & is_letter[1:] & (tokens.stops[:-1] < tokens.starts[1:])
        ids = tokens.ids.astype(np.promote_types(tokens.ids.dtype, np.min_scalar_type(gap_id)))
        return np.insert(ids, np.flatnonzero(is_separated) + 1, gap_id)

    @cache_on_instance()
    def _get_suffix_array(self) -> SuffixArray:
        ids = self._insert_gap_ids(EncodedText(self.atoms.ids, self.atoms.starts, self.atoms.stops))
        return SuffixArray(ids, sort_suffixes(ids, len(self.atoms.vocabulary) + 1))


@cache_on_instance(2)
def get_word_index(
    corpus: Corpus, match_case: bool = False, ignore_marks: bool = False
) -> WordIndex:
    return WordIndex(corpus, Folding(corpus.language, match_case, ignore_marks))
