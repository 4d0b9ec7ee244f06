"""`Inventory` searches, filters and sorts the rows that a `RowSource` provides.

Rows stay integers and offsets until their texts are requested.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Final

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from phrasescope.corpus.collation import rank_alphabetically
from phrasescope.corpus.model import Corpus
from phrasescope.corpus.words import word_count
from phrasescope.errors import require_choice
from phrasescope.options import ASSOCIATION_COLUMNS, ValueRange
from phrasescope.query.list_search import Search
from phrasescope.query.search import Query, make_literal_query
from phrasescope.query.spans import Spans
from phrasescope.query.text_matcher import TextMatcher, split_into_batches
from phrasescope.query.word_index import get_word_index
from phrasescope.runtime.arrays import argsort_descending
from phrasescope.runtime.caching import cache_on_instance
from phrasescope.runtime.jit import Array


@dataclass(frozen=True, eq=False)
class Listing:
    """The result of `Inventory.query`.

    Attributes:
        frame: The first matching rows, indexed by their row index in the inventory.
        total: The number of matching rows, before the limit is applied.

    Example:
        >>> listing = analysis.inventory("phrases").query("peace", limit=5)
        >>> len(listing.frame), listing.total > 5
        (5, True)
    """

    frame: pd.DataFrame
    total: int


class RowKind(Enum):
    """What the rows of a source represent, which determines what can be computed for them."""

    STRING = auto()
    """A corpus string with a count of its own, such as uses. Its frequency can be added."""
    STRING_WITH_FREQUENCY = auto()
    """A corpus string whose `count` is its frequency."""
    QUERY = auto()
    """A query with counts of its own. The frequency and association of its text do not apply."""
    QUERY_WITH_FREQUENCY = auto()
    """A query whose `count` is its frequency. The association of its text does not apply."""
    CONTEXTUAL = auto()
    """An item that no query reproduces, such as a collocate or the filler of a slot."""
    SCHEME = auto()
    """A text with `|` for each slot. It has no query."""


class RowSource(ABC):
    """The data behind an `Inventory`. Subclasses implement `get_texts` and `get_spans`.

    Attributes:
        corpus: The corpus that the spans refer to.
        columns: All columns but the text, in rank order, indexed from 0.
        kind: What the rows represent.
        corpora: `corpus`, followed by any `other_corpora` that the texts come from.
    """

    def __init__(
        self,
        corpus: Corpus,
        columns: pd.DataFrame,
        kind: RowKind = RowKind.STRING,
        other_corpora: Sequence[Corpus] = (),
    ) -> None:
        self.corpus: Final = corpus
        self.columns: Final = columns
        self.kind: Final = kind
        self.corpora: Final = tuple(dict.fromkeys([corpus, *other_corpora]))

    def __len__(self) -> int:
        return len(self.columns)

    @abstractmethod
    def get_texts(self, rows: Array) -> list[str]:
        """Return the text of each index in `rows`."""

    @abstractmethod
    def get_spans(self, row: int) -> Spans:
        """Return the spans that the count of `row` counts."""

    def get_text(self, row: int) -> str:
        return self.get_texts(np.array([row]))[0]

    def get_query(self, row: int) -> Query:
        """Return the query for `row`: by default its text, taken literally."""
        return make_literal_query(self.get_text(row))

    def find_row(self, text: str, matcher: TextMatcher) -> int | None:
        """Return the row that `text` identifies. `matcher` covers this source's texts.

        Override this if rows have another key than their exact text.
        """
        return matcher.find_exact(text)

    def match_rows(self, search: Search, matcher: TextMatcher) -> Array:
        """Return the row mask for `search`. Override this if a row represents several texts."""
        return matcher.match_search(search)


class Inventory[Source: RowSource = RowSource]:
    """A ranked list, as returned by `Analysis.inventory`. Row texts are built only on request.

    Example:
        >>> phrases = analysis.inventory("phrases")
        >>> row = phrases.find(" in the face of ")
        >>> len(phrases.spans(row))
        9
    """

    def __init__(self, source: Source) -> None:
        self._source = source
        self._matcher = TextMatcher(source.get_texts, len(source), source.corpora, self.has_slots)

    @property
    def source(self) -> Source:
        """The `RowSource` that provides the rows. Its members are internal and may change."""
        return self._source

    @property
    def corpus(self) -> Corpus:
        """The corpus that the spans refer to."""
        return self._source.corpus

    @property
    def columns(self) -> pd.DataFrame:
        """All columns but the text, in rank order."""
        return self._source.columns

    @property
    def has_frequency(self) -> bool:
        """Whether frequency and association can be computed from each row's text."""
        return self._source.kind in (RowKind.STRING, RowKind.STRING_WITH_FREQUENCY)

    @property
    def has_query(self) -> bool:
        """Whether each row has a query, so that it can be searched for and shortlisted."""
        return self._source.kind not in (RowKind.CONTEXTUAL, RowKind.SCHEME)

    @property
    def has_slots(self) -> bool:
        """Whether the texts are schemes, with `|` for each slot."""
        return self._source.kind is RowKind.SCHEME

    @property
    def counts_frequency(self) -> bool:
        """Whether the `count` column is the frequency."""
        return self._source.kind in (RowKind.STRING_WITH_FREQUENCY, RowKind.QUERY_WITH_FREQUENCY)

    def __len__(self) -> int:
        return len(self._source)

    def texts(self, rows: Array) -> list[str]:
        """Return the text of each index in `rows`."""
        return self._source.get_texts(rows)

    def text(self, row: int) -> str:
        """Return the text of `row`."""
        return self._source.get_text(row)

    def spans(self, row: int) -> Spans:
        """Return the spans that the count of `row` counts, such as a phrase's uses."""
        return self._source.get_spans(row)

    def query_for(self, row: int) -> Query:
        """Return the query whose hits are the frequency of `row`."""
        return self._source.get_query(row)

    def frame(self, rows: ArrayLike | None = None) -> pd.DataFrame:
        """Return a DataFrame of the row indices in `rows`, or of all rows if it is None."""
        frame = self.columns.copy(deep=False) if rows is None else self.columns.iloc[rows]
        texts = self._matcher.pack_texts() if rows is None else self.texts(np.asarray(rows))
        frame.insert(0, "text", pd.array(texts, dtype="str"))
        return frame

    def with_frequency(self, frame: pd.DataFrame) -> pd.DataFrame:
        """Return `frame`, which holds rows of this inventory, with a `frequency` column after the
        text: the number of hits that `find` returns for each row.
        """
        if not self.has_frequency or self.counts_frequency:
            return frame
        counts, frame = self._count_frequencies(frame.index.to_numpy()), frame.copy(deep=False)
        frame.insert(1, "frequency", pd.arrays.IntegerArray(counts, counts < 0))
        return frame

    def with_association(self, frame: pd.DataFrame) -> pd.DataFrame:
        """Return `frame`, which holds rows of this inventory, with the `log_dice`, `mi` and
        `log_likelihood` of each entry's two halves, at the split with the weakest association. They
        are NaN for a single word.
        """
        if not self.has_frequency:
            return frame
        return frame.join(self._compute_association(frame.index.to_numpy()))

    def matching(self, search: Search | str = "", **ranges: ValueRange) -> Array:
        """Return the mask of rows that match `search` and lie within `ranges`: see `query`."""
        search = Search(search) if isinstance(search, str) else search
        mask = np.ones(len(self), np.bool_)
        if search.text:
            mask &= self._source.match_rows(search, self._matcher)
        for name, (min_value, max_value) in ranges.items():
            values = self._get_column_values(name, rows := np.flatnonzero(mask))
            if min_value is not None:
                mask[rows] &= values >= min_value
            if max_value is not None:
                mask[rows] &= values <= max_value
        return mask

    def listing(self, wanted: Array, sort: str | None = None, limit: int = 100) -> Listing:
        """Return the rows in the mask `wanted`, with `sort` and `limit` as for `query`."""
        rows = np.flatnonzero(wanted)
        if sort == "text":
            rows = rows[np.argsort(self._compute_alphabetical_ranks()[rows])]
        elif sort:
            rows = rows[argsort_descending(self._get_column_values(sort, rows))]
        return Listing(self.frame(rows[:limit]), len(rows))

    def query(
        self,
        search: Search | str = "",
        sort: str | None = None,
        limit: int = 100,
        **ranges: ValueRange,
    ) -> Listing:
        """Search, filter and sort the list, and return its first rows with their total.

        Args:
            search: A `Search`, or a text that entries must contain, in any case.
            sort: "text" sorts alphabetically, and any column largest first, as do "frequency",
                "log_dice", "mi" and "log_likelihood". By default, rows come in rank order.
            limit: The maximum number of rows to return.
            ranges: A column's minimum and maximum value, as in `count=(5, None)`.

        Example:
            >>> listing = analysis.inventory("phrases").query("face of", "uses", uses=(8, None))
            >>> " in the face of " in list(listing.frame.text)
            True
        """
        return self.listing(self.matching(search, **ranges), sort, limit)

    def find(self, text: str) -> int | None:
        """Return the row of `text`, with either kind of apostrophe, or None if there is none.

        Expressions, bundles and collocates match in any case, lexical units by their tokens, and
        lemma groups by any of their listed forms.
        """
        return self._source.find_row(text, self._matcher)

    def _get_column_values(self, name: str, rows: Array) -> Array:
        if name == "frequency" and self.has_frequency:
            return self._count_all_frequencies()[rows]
        if name in ASSOCIATION_COLUMNS and self.has_frequency:
            return self._compute_association(rows)[name].to_numpy()
        require_choice("The column", name, tuple(self.columns))
        return self.columns[name].to_numpy()[rows]

    def _count_frequencies(self, rows: Array) -> Array:
        word_index = get_word_index(self.corpus)
        return np.concatenate(
            [word_index.count_frequencies(self.texts(batch)) for batch in split_into_batches(rows)]
        )

    @cache_on_instance()
    def _count_all_frequencies(self) -> Array:
        return self._count_frequencies(np.arange(len(self)))

    def _compute_association(self, rows: Array) -> pd.DataFrame:
        """Return the association measures of `rows`. Each row is computed on first request and then
        cached, because most rows are never requested.
        """
        values, is_computed = self._get_association_cache()
        for batch in filter(len, split_into_batches(rows[~is_computed[rows]])):
            values[batch] = get_word_index(self.corpus).compute_association(
                self.texts(batch), word_count(self.corpus)
            )
            is_computed[batch] = True
        return pd.DataFrame(values[rows], rows, list(ASSOCIATION_COLUMNS))

    @cache_on_instance()
    def _get_association_cache(self) -> tuple[Array, Array]:
        """Return the mutable `(row_count, 3)` array of measures and the mask of computed rows."""
        return np.empty((len(self), len(ASSOCIATION_COLUMNS))), np.zeros(len(self), np.bool_)

    @cache_on_instance()
    def _compute_alphabetical_ranks(self) -> Array:
        texts = [text.strip() for text in self._matcher.pack_texts().to_pylist()]
        return rank_alphabetically(texts, self.corpus.language)
