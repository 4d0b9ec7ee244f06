"""Keyness comparison of two corpora, or of two groups of documents."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from phrasescope.analysis import DataSource, get_corpus
from phrasescope.compare.leave_one_out import compute_min_log_likelihood
from phrasescope.compare.strings import build_strings
from phrasescope.corpus.metadata import sort_distinct_values
from phrasescope.corpus.model import Corpus
from phrasescope.errors import SettingError
from phrasescope.formatting import format_value
from phrasescope.lexical.row_counters import RowCounter
from phrasescope.measures.keyness import compute_log_likelihood, compute_log_ratio
from phrasescope.query.inventory import Inventory, RowKind
from phrasescope.query.list_search import Search
from phrasescope.query.parts import compute_document_mask, count_words_by_part
from phrasescope.query.row_sources import TextTableRows
from phrasescope.query.search import Query, make_literal_query
from phrasescope.query.spans import Spans
from phrasescope.runtime.jit import Array
from phrasescope.table_spec import get_comparison_spec, get_feature_specs


@dataclass(frozen=True, eq=False)
class Side:
    """One side of a comparison. Create it with `Side.whole` or `Side.group`.

    Attributes:
        analysis: The corpus, or its analysis. Only unmined lists can be compared without one.
        documents: A Boolean mask of the side's documents, or None for all documents.
        name, members: The side's label, and a description of which documents it contains.

    Example:
        >>> ps.Side.group(analysis, "year", [1961, 1962]).members
        'year: 1961, 1962'
    """

    analysis: DataSource
    name: str
    documents: Array | None = None
    members: str = "the whole corpus"

    @classmethod
    def whole(cls, analysis: DataSource) -> Side:
        """Return the side that contains every document of `analysis`."""
        return cls(analysis, get_corpus(analysis).name)

    @classmethod
    def group(cls, analysis: DataSource, column: str, values: Collection[object]) -> Side:
        """Return the side with the documents of `analysis` whose metadata `column` is
        in `values`.
        """
        corpus, where = get_corpus(analysis), Query.normalize_filter({column: values})
        document_mask, all_values = (
            compute_document_mask(corpus, where),
            sort_distinct_values(corpus.documents[column]),
        )
        selected_values = all_values.select(where[0][1])
        members = f"{column}: {', '.join(map(format_value, selected_values))}"
        return cls(
            analysis, all_values.format_group_name(column, selected_values), document_mask, members
        )

    @property
    def corpus(self) -> Corpus:
        """The corpus that contains this side's documents."""
        return get_corpus(self.analysis)

    @property
    def document_count(self) -> int:
        """The number of documents in this side."""
        return len(self.corpus.documents) if self.documents is None else int(self.documents.sum())

    @property
    def words(self) -> int:
        """The word count of this side, which is the denominator of its rates per million."""
        return int(count_words_by_part(self.corpus, self.documents).sum())

    def spans(self, text: str | Query) -> Spans:
        """Return this side's hits for `text`: a `Query`, or a string that is matched as whole
        words, ignoring case.
        """
        hits = (make_literal_query(text) if isinstance(text, str) else text).hits(self.corpus)
        return hits if self.documents is None else hits.in_documents(self.documents)


class Comparison(Inventory):
    """The table of `compare_corpora` as an `Inventory`. Its `spans` match `occurrences_a`.

    Args:
        a, b: The two sides.
        table, options: As for `compare_corpora`.

    Attributes:
        best: A Boolean row mask that is False only for expressions outside the top 5% by score.

    Example:
        >>> sides = (ps.Side.group(analysis, "year", range(y, y + 10)) for y in (1950, 2010))
        >>> len(ps.Comparison(*sides, "words").typical(5))
        10
    """

    def __init__(
        self, a: Side, b: Side, table: str = "phrases", options: Mapping[str, Any] | None = None
    ) -> None:
        document_masks = [side.documents for side in (a, b) if side.documents is not None]
        if (
            a.corpus is b.corpus
            and len(document_masks) == 2
            and (document_masks[0] & document_masks[1]).any()
        ):
            raise SettingError("The two groups share some documents. Choose groups that do not.")
        self.a, self.b, self.table = a, b, table
        self._spec = get_comparison_spec(table)
        string_tables = [
            build_strings(source, table, options)
            for source in dict.fromkeys([a.analysis, b.analysis])
        ]
        strings = pd.concat(string_tables).sort_values("is_best", ascending=False, kind="stable")
        strings = strings.drop_duplicates("key" if self._spec.is_case_folded else "text")
        key_indices, _ = pd.factorize(strings["key"])
        is_first = ~strings["key"].duplicated().to_numpy()
        columns = _compute_keyness_table(
            a, b, strings["text"][is_first].tolist(), self._spec.counter
        ).iloc[key_indices]
        string_columns = {name: strings[name].array for name in ("text", "words", "is_best")}
        rows = columns.assign(**string_columns, is_first=is_first)
        rows = rows[rows["occurrences_a"] + rows["occurrences_b"] > 0]
        rows = rows.iloc[np.lexsort((-rows["log_likelihood"], -rows["keyness"]))]
        self._is_first = rows.pop("is_first").to_numpy()
        self.best = rows.pop("is_best").to_numpy()
        super().__init__(
            TextTableRows(
                a.corpus, rows, RowKind.QUERY, a.spans, [b.corpus], self._spec.counter.make_query
            )
        )

    @property
    def usual_words(self) -> int:
        """The default minimum word count of a displayed row. For phrases it is more than 1."""
        return self._spec.min_words

    def shown(
        self, search: Search | str = "", words: int | None = None, best: bool = False
    ) -> Array:
        """Return a mask of the rows that match `search` and have at least `words` words (default:
        `usual_words`). With `best`, rows must also be in `self.best`.

        Of strings that differ only in case or in leading and trailing spaces, one is selected.
        """
        mask = self.matching(search, words=(words or self.usual_words, None))
        return mask & self._is_first & (self.best | (not best))

    def typical(
        self, limit: int, search: Search | str = "", words: int | None = None, best: bool = False
    ) -> pd.DataFrame:
        """Return the top `limit` rows typical of `a`, then of `b`, among those that `shown` selects
        for `search`, `words` and `best`.
        """
        mask = self.shown(search, words, best)
        side_masks = (mask & (self.columns["log_ratio"].to_numpy() * sign > 0) for sign in (1, -1))
        return pd.concat([self.listing(side_mask, limit=limit).frame for side_mask in side_masks])

    def both_spans(self, text: str) -> tuple[Spans, Spans]:
        """Return the spans that `occurrences_a` and `occurrences_b` count for `text`."""
        query = self._spec.counter.make_query(text)
        return self.a.spans(query), self.b.spans(query)

    @staticmethod
    def list_tables(source: DataSource) -> list[str]:
        """Return the names of the lists of `source` that comparisons and trends accept."""
        corpus = get_corpus(source)
        return [
            name
            for name in get_feature_specs("comparison", source)
            if get_comparison_spec(name).counter.supports_corpus(corpus)
        ]


def _compute_keyness_table(a: Side, b: Side, texts: list[str], counter: RowCounter) -> pd.DataFrame:
    """Return the counts, rates, ranges and keyness scores of `texts`, one row per text."""
    counts_by_corpus = {
        corpus: counter.count_by_part(corpus, texts) for corpus in {a.corpus, b.corpus}
    }
    part_word_counts = [count_words_by_part(side.corpus, side.documents) for side in (a, b)]
    part_counts_a, part_counts_b = (
        counts_by_corpus[side.corpus].filter_entries(
            side_word_counts[counts_by_corpus[side.corpus].parts] > 0
        )
        for side, side_word_counts in zip((a, b), part_word_counts, strict=True)
    )
    counts, word_counts = (
        (part_counts_a.compute_totals(), part_counts_b.compute_totals()),
        (max(a.words, 1), max(b.words, 1)),
    )
    keyness_a, left_out_a = compute_min_log_likelihood(
        a.corpus, part_counts_a, part_word_counts[0], counts[1], word_counts[1]
    )
    keyness_b, left_out_b = compute_min_log_likelihood(
        b.corpus, part_counts_b, part_word_counts[1], counts[0], word_counts[0]
    )
    return pd.DataFrame(
        {
            "occurrences_a": counts[0],
            "occurrences_b": counts[1],
            "per_million_a": counts[0] / word_counts[0] * 1e6,
            "per_million_b": counts[1] / word_counts[1] * 1e6,
            "log_likelihood": compute_log_likelihood(*counts, *word_counts),
            "log_ratio": compute_log_ratio(*counts, *word_counts),
            "words": 0,
            "range_a": part_counts_a.compute_ranges(),
            "range_b": part_counts_b.compute_ranges(),
            "keyness": keyness_a + keyness_b,
            "left_out": pd.array(left_out_a + left_out_b, dtype="str"),
        }
    )


def compare_corpora(
    a: DataSource | Side,
    b: DataSource | Side,
    table: str = "phrases",
    options: Mapping[str, Any] | None = None,
) -> pd.DataFrame:
    """Find what is typical of one corpus, or one group of documents, against another.

    Args:
        a, b: Each an analysis or a `Side`, or for an unmined list, a corpus. Groups must not
            overlap.
        table: The list to compare: "expressions" (with names), "words", "phrases",
            "function_words", "phrase_kernels", "subphrase_kernels", "lexicon", "islands",
            "bundles", "frames", or a list from `register_table`. The strings of either side are
            counted in the text of both, as whole words and ignoring case.
        options: The options of `table`, such as `{"words": 3}` for bundles and frames.

    Returns:
        One row per string: occurrences, rate per million and range on each side, log_likelihood,
        log_ratio (positive for what is typical of `a`) and words. Rows are sorted by keyness: the
        log-likelihood that remains without the one document, speaker or other source that adds
        most to it, which is named under left_out.

    Example:
        >>> sides = (ps.Side.group(analysis, "year", range(y, y + 10)) for y in (1950, 2010))
        >>> table = ps.compare_corpora(*sides, table="expressions").set_index("text")
        >>> bool(table.log_ratio["free world"] > 0)
        True
    """
    side_a, side_b = (
        source if isinstance(source, Side) else Side.whole(source) for source in (a, b)
    )
    return Comparison(side_a, side_b, table, options).frame()
