"""Row sources that several inventories share."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from phrasescope.corpus.model import Corpus
from phrasescope.query.inventory import Inventory, RowKind, RowSource
from phrasescope.query.search import Hits, Query, group_forms, make_literal_query
from phrasescope.query.spans import Spans
from phrasescope.query.text_matcher import TextMatcher
from phrasescope.runtime.arrays import SpanGroups, argsort_descending
from phrasescope.runtime.jit import Array


def find_first_row(mask: Array) -> int | None:
    """Return the index of the first true element of `mask`, or None."""
    return int(mask.argmax()) if mask.any() else None


class GroupedSpanRows(RowSource):
    """One row per group of the spans `starts[i]:stops[i]`, which are character offsets.

    The columns are `count`, the number of spans in the group, followed by `extra_columns`.
    """

    def __init__(
        self,
        corpus: Corpus,
        starts: Array,
        stops: Array,
        groups: SpanGroups,
        extra_columns: Mapping[str, Array] | None = None,
        kind: RowKind = RowKind.STRING,
    ) -> None:
        columns = pd.DataFrame({"count": groups.count, **(extra_columns or {})})
        super().__init__(corpus, columns, kind)
        self.starts, self.stops, self.groups = starts, stops, groups

    def get_texts(self, rows: Array) -> list[str]:
        examples = self.groups.example_spans[rows]
        return self.corpus.slices(self.starts[examples], self.stops[examples])

    def get_spans(self, row: int) -> Spans:
        members = self.groups.get_span_indices(row)
        return Spans.of(self.corpus, self.starts[members], self.stops[members])


class FormRows(RowSource):
    """One row per distinct form of `hits`, or per filler of `slot`. Spans are whole hits."""

    def __init__(self, hits: Hits, slot: int | None = None) -> None:
        self._hits, self._forms = hits, group_forms(hits, slot)
        kind = RowKind.QUERY if slot is None else RowKind.CONTEXTUAL
        super().__init__(hits.corpus, pd.DataFrame(self._forms.columns), kind)

    def get_texts(self, rows: Array) -> list[str]:
        return self._forms.get_texts(self.corpus, rows)

    def get_spans(self, row: int) -> Spans:
        return self._hits.take(self._forms.groups.get_span_indices(row))

    def get_query(self, row: int) -> Query:
        return replace(self._hits.query, pattern=self.get_text(row), wildcards=False)


class TextTableRows(RowSource):
    """The rows of a `table` that has a `text` column.

    `make_query` turns a row's text into its query, and `find_spans` that into its spans, which by
    default are its hits in `corpus`.
    """

    def __init__(
        self,
        corpus: Corpus,
        table: pd.DataFrame,
        kind: RowKind,
        find_spans: Callable[[Query], Spans] | None = None,
        other_corpora: Sequence[Corpus] = (),
        make_query: Callable[[str], Query] = make_literal_query,
    ) -> None:
        columns = table.drop(columns="text").reset_index(drop=True)
        super().__init__(corpus, columns, kind, other_corpora)
        self._texts, self._find_spans = pa.array(table["text"]), find_spans
        self._make_query = make_query

    def get_query(self, row: int) -> Query:
        return self._make_query(self.get_text(row))

    def get_texts(self, rows: Array) -> list[str]:
        return self._texts.take(rows).to_pylist()

    def get_spans(self, row: int) -> Spans:
        query = self.get_query(row)
        return self._find_spans(query) if self._find_spans else query.hits(self.corpus)


class SubsetRows(RowSource):
    """The `parent_rows` of `parent`, with the parent's columns unless `columns` is given."""

    def __init__(
        self, parent: Inventory, parent_rows: Array, columns: pd.DataFrame | None = None
    ) -> None:
        columns = parent.columns.iloc[parent_rows] if columns is None else columns
        super().__init__(parent.corpus, columns.reset_index(drop=True), parent.source.kind)
        self._parent, self._parent_rows = parent, parent_rows

    def get_texts(self, rows: Array) -> list[str]:
        return self._parent.texts(self._parent_rows[rows])

    def get_spans(self, row: int) -> Spans:
        return self._parent.spans(self._parent_rows[row])

    def get_query(self, row: int) -> Query:
        return self._parent.query_for(self._parent_rows[row])

    def find_row(self, text: str, matcher: TextMatcher) -> int | None:
        return find_first_row(self._parent_rows == self._parent.find(text))


class RecountedRows(SubsetRows):
    """Rows of `parent`, counted and ranked by the given spans alone.

    The span `starts[i]:stops[i]` belongs to the parent's row `span_rows[i]`.
    """

    def __init__(self, parent: Inventory, span_rows: Array, starts: Array, stops: Array) -> None:
        counts = np.bincount(span_rows)
        rows = np.flatnonzero(counts)
        rows = rows[argsort_descending(counts[rows])]
        super().__init__(parent, rows, pd.DataFrame({"count": counts[rows]}))
        self._span_rows, self._starts, self._stops = span_rows, starts, stops

    def get_spans(self, row: int) -> Spans:
        mask = self._span_rows == self._parent_rows[row]
        return Spans.of(self.corpus, self._starts[mask], self._stops[mask])
