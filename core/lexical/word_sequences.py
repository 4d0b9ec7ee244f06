"""The row source for word sequences: bundles, frames and expressions."""

import pandas as pd

from phrasescope.corpus.model import Corpus
from phrasescope.corpus.words import get_folded_words
from phrasescope.query.inventory import RowKind, RowSource
from phrasescope.query.list_search import Search
from phrasescope.query.row_sources import find_first_row
from phrasescope.query.spans import Spans
from phrasescope.query.text_matcher import TextMatcher
from phrasescope.runtime.jit import Array


class WordSequenceRows(RowSource):
    """Row `i` is the word sequence that occurs at the token indices `starts[i]:stops[i]`."""

    def __init__(
        self, corpus: Corpus, columns: pd.DataFrame, starts: Array, stops: Array, kind: RowKind
    ) -> None:
        super().__init__(corpus, columns, kind)
        self._words, self._starts, self._stops = get_folded_words(corpus), starts, stops

    def get_texts(self, rows: Array) -> list[str]:
        return self.corpus.slices(*self.get_offsets(rows))

    def get_spans(self, row: int) -> Spans:
        return self._build_spans(self._find_positions(row), row)

    def find_row(self, text: str, matcher: TextMatcher) -> int | None:
        """Ignore case and the surrounding whitespace of `text`."""
        search = Search(text.strip() or " ", "equals", wildcards=False)
        return find_first_row(matcher.match_search(search))

    def get_offsets(self, rows: Array | slice = slice(None)) -> tuple[Array, Array]:
        """Return the start and stop, in characters, of one occurrence of each of `rows`."""
        return self._words.starts[self._starts[rows]], self._words.stops[self._stops[rows] - 1]

    def match_hits(self, hits: Spans) -> Array:
        """Return the mask of rows whose words contain one of `hits`."""
        return hits.held_by(*self.get_offsets())

    def _find_positions(self, row: int, slot_index: int | None = None) -> Array:
        """Return the first token index of each occurrence. Any word matches at `slot_index`."""
        words = self._words
        sequence = words.ids[self._starts[row] : self._stops[row]]
        positions = words.find_positions(words.build_type_mask(sequence[0]))
        for index, word_id in enumerate(sequence):
            ids = words.ids[positions + index]
            positions = positions[words.is_word[ids] if index == slot_index else ids == word_id]
        return positions

    def _build_spans(self, positions: Array, row: int) -> Spans:
        last = positions + int(self._stops[row] - self._starts[row]) - 1
        return Spans.of(self.corpus, self._words.starts[positions], self._words.stops[last])
