"""Whole-word matching within the texts of a list, which are tokenized and folded as a search is."""

from collections.abc import Iterable, Sequence

import numpy as np

from phrasescope.corpus.tokeniser import SENTENCE_END_ID
from phrasescope.query.sequence_trie import SequenceTrie
from phrasescope.query.word_index import WordIndex
from phrasescope.runtime.arrays import concatenate_ranges, count_true_in_spans
from phrasescope.runtime.jit import Array


class TextIndex:
    """The texts in `batches`, one per row, encoded as the atom ids of `word_index`."""

    def __init__(self, word_index: WordIndex, batches: Iterable[Sequence[str]]) -> None:
        self._word_index = word_index
        self._extra_ids: dict[str, int] = {}
        """The ids of atoms that the corpus lacks, such as a scheme's slot or a word fragment."""
        self._ids = np.concatenate(
            [word_index.encode_texts(texts, self._add_atom).source for texts in batches],
            dtype=np.uint32,
            casting="unsafe",
        )
        self._stops = np.flatnonzero(self._ids == SENTENCE_END_ID)
        self._starts = np.append(0, self._stops + 1)[:-1]

    def match_rows(
        self, strings: Sequence[str], at_start: bool = False, at_end: bool = False
    ) -> Array:
        """Return True for each row that contains one of `strings`. With `at_start` the string must
        begin the row, and with `at_end` it must end it.
        """
        starts, stops = self._find_spans(strings)
        rows = self._stops.searchsorted(starts)
        is_match = (starts == self._starts[rows]) | (not at_start)
        is_match &= (stops == self._stops[rows]) | (not at_end)
        return np.bincount(rows[is_match], minlength=len(self._stops)) > 0

    def match_covered_rows(self, strings: Sequence[str]) -> Array:
        """Return True for each row in which every atom lies in an occurrence of `strings`."""
        starts, stops = self._find_spans(strings)
        is_uncovered = self._ids != self._word_index.gap_id
        is_uncovered[concatenate_ranges(starts, stops - starts)] = False
        return count_true_in_spans(is_uncovered, self._starts, self._stops) == 0

    def _find_spans(self, strings: Sequence[str]) -> tuple[Array, Array]:
        patterns = self._word_index.encode_texts(strings, self._get_atom_id)
        indices, starts = SequenceTrie(patterns).find_matches(
            len(self._ids), lambda positions: (np.arange(len(positions)), self._ids[positions])
        )
        return starts, starts + patterns.lengths[indices]

    def _add_atom(self, atom: str) -> int:
        return self._extra_ids.setdefault(atom, self._get_atom_id(atom))

    def _get_atom_id(self, atom: str) -> int:
        """Return the id of an `atom` that the corpus lacks, or an unused id if no row has it."""
        return self._extra_ids.get(atom, self._word_index.gap_id + 1 + len(self._extra_ids))
