"""Expressions grouped by their lemmas."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from phrasescope.corpus.folding import Folding
from phrasescope.corpus.lemmas import get_lemma_index
from phrasescope.index.suffixes import PatternBatch
from phrasescope.query.inventory import Inventory, RowKind, RowSource
from phrasescope.query.list_search import Search
from phrasescope.query.parts import compute_count_columns
from phrasescope.query.patterns.syntax import build_lemma_pattern
from phrasescope.query.search import Query
from phrasescope.query.sequence_trie import SequenceTrie
from phrasescope.query.spans import Spans
from phrasescope.query.text_matcher import TextMatcher
from phrasescope.runtime.arrays import SpanGroups, argsort_descending
from phrasescope.runtime.jit import Array

if TYPE_CHECKING:
    from phrasescope.lexical.expressions import Expressions


class LemmaGroupRows(RowSource):
    """One row per lemma sequence among `expressions`, ranked by the sum of their scores."""

    def __init__(self, expressions: Expressions) -> None:
        corpus, expression_columns = expressions.corpus, expressions.columns
        self._expressions = expressions
        lemma_index = get_lemma_index(corpus, Folding(corpus.language))
        self._lemmas = lemmas = lemma_index.lemmas

        frequency_order = argsort_descending(expression_columns["count"].to_numpy())
        starts, stops = lemmas.find_token_ranges(*expressions.source.get_offsets(frequency_order))
        groups = SpanGroups.from_spans(lemmas.ids, starts, stops)
        scores = np.bincount(
            groups.span_rows, expression_columns["score"].to_numpy()[frequency_order]
        )
        self._groups = groups.reorder_rows(order := argsort_descending(scores))
        self._members, self._representatives = (
            frequency_order,
            frequency_order[self._groups.example_spans],
        )
        self._starts, self._stops = (
            starts[self._groups.example_spans],
            stops[self._groups.example_spans],
        )
        trie = SequenceTrie(PatternBatch(lemmas.ids, self._starts, self._stops - self._starts))
        rows, positions = trie.find_matches(len(lemmas.ids), lemma_index.get_lemma_ids)
        counts = compute_count_columns(corpus, len(order), rows, lemmas.starts[positions])
        extra_columns = {
            "words": expression_columns["words"].to_numpy()[self._representatives],
            "score": scores[order],
        }
        super().__init__(corpus, pd.DataFrame(counts | extra_columns), RowKind.QUERY_WITH_FREQUENCY)

    def get_texts(self, rows: Array) -> list[str]:
        return self._expressions.texts(self._representatives[rows])

    def get_query(self, row: int) -> Query:
        ids = self._lemmas.ids[self._starts[row] : self._stops[row]]
        return Query(build_lemma_pattern(self._lemmas.vocabulary[lemma] for lemma in ids))

    def get_spans(self, row: int) -> Spans:
        return self.get_query(row).hits(self.corpus)

    def find_row(self, text: str, matcher: TextMatcher) -> int | None:
        """Accept any listed form of a row as `text`."""
        if (member := self._expressions.find(text)) is None:
            return None
        return int(self._groups.span_rows[self._members == member][0])

    def match_rows(self, search: Search, matcher: TextMatcher) -> Array:
        return self.reduce_mask(self._expressions.matching(search))

    def reduce_mask(self, expression_mask: Array) -> Array:
        """Return the mask of rows that have at least one member in `expression_mask`."""
        return np.bincount(self._groups.span_rows, expression_mask[self._members], len(self)) > 0


class LemmaGroups(Inventory[LemmaGroupRows]):
    """The result of `Expressions.by_lemma`. A row is shown as its most frequent expression, and
    counts every form, listed or not. It matches a search if one of its listed forms does.

    Example:
        >>> grouped = analysis.inventory("expressions").by_lemma()
        >>> row = grouped.find("taking place")
        >>> grouped.query_for(row).pattern, len(grouped.spans(row))
        ('{take} {place}', 21)
    """

    def __init__(self, expressions: Expressions) -> None:
        super().__init__(LemmaGroupRows(expressions))
        self._expressions = expressions

    def with_any(self, expressions: Array) -> Array:
        """Return the mask of rows that have at least one member in the mask `expressions`."""
        return self.source.reduce_mask(expressions)

    def stopped(
        self,
        stop_words: Iterable[str],
        place: str = "anywhere",
        match_case: bool = False,
        ignore_marks: bool = False,
    ) -> Array:
        """Return the mask of rows with a listed form that `Expressions.stopped` excludes, given the
        same `stop_words`, `place`, `match_case` and `ignore_marks`.
        """
        return self.with_any(self._expressions.stopped(stop_words, place, match_case, ignore_marks))
