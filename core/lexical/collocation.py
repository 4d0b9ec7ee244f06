"""Collocates: the words that occur near the hits of a query, with their association measures."""

from dataclasses import replace

import numpy as np
import pandas as pd

from phrasescope.corpus.model import Corpus
from phrasescope.errors import require_choice, require_int_in_range
from phrasescope.measures.association import (
    compute_g_squared,
    compute_log_dice,
    compute_mutual_information,
    compute_t_score,
)
from phrasescope.options import DEFAULT_WINDOW_SIZE
from phrasescope.query.inventory import Inventory, RowKind, RowSource
from phrasescope.query.row_sources import find_first_row
from phrasescope.query.search import Hits, Query, get_query_index, to_query
from phrasescope.query.spans import Spans
from phrasescope.query.text_matcher import TextMatcher
from phrasescope.query.windows import find_windows, partition_windows
from phrasescope.runtime.arrays import argsort_descending, count_values, count_values_in_spans
from phrasescope.runtime.jit import Array


class CollocateRows(RowSource):
    """The words within `left` tokens before or `right` after one of `hits`, by logDice."""

    def __init__(self, hits: Hits, left: int, right: int) -> None:
        self._hits, self._word_index = hits, get_query_index(hits.query, hits.corpus)
        words = self._word_index.words
        left_window, right_window = find_windows(words, hits.starts, hits.stops, left, right)
        self._positions = dict(
            zip(("left", "right"), partition_windows(left_window, right_window), strict=True)
        )
        counts_by_side = {
            side: count_values(words.ids[positions], np.zeros_like(words.frequencies))
            * words.is_word
            for side, positions in self._positions.items()
        }
        corpus_counts = words.frequencies * words.is_word
        if hits.documents is not None:
            document_offsets = words.sentence_starts[hits.corpus.document_starts]
            bounds = document_offsets[:-1][hits.documents], document_offsets[1:][hits.documents]
            corpus_counts = (
                count_values_in_spans(words.ids, *bounds, np.zeros_like(corpus_counts))
                * words.is_word
            )

        types = np.flatnonzero(
            cooccurrence_counts := counts_by_side["left"] + counts_by_side["right"]
        )
        window_totals = np.full(len(types), cooccurrence_counts.sum())
        counts = (
            cooccurrence_counts[types],
            window_totals,
            corpus_counts[types],
            int(corpus_counts.sum()),
        )
        columns = {
            "count": counts[0],
            "log_dice": compute_log_dice(counts[0], np.array(len(hits)), counts[2]),
            "mi": compute_mutual_information(*counts),
            "t_score": compute_t_score(*counts),
            "log_likelihood": compute_g_squared(*counts),
            **{side: side_counts[types] for side, side_counts in counts_by_side.items()},
        }
        order = argsort_descending(columns["log_dice"])
        self._types = types[order]
        table = pd.DataFrame(columns).iloc[order].reset_index(drop=True)
        super().__init__(hits.corpus, table, RowKind.CONTEXTUAL)

    def get_texts(self, rows: Array) -> list[str]:
        """Return the most frequent spelling in the corpus of each word in `rows`."""
        return self._word_index.spellings[self._types[rows]].tolist()

    def find_row(self, text: str, matcher: TextMatcher) -> int | None:
        """Return the row of the word `text`, after applying the query's folding."""
        word_id = self._word_index.words.type_to_id.get(self._word_index.folding(text), -1)
        return find_first_row(self._types == word_id)

    def get_spans(self, row: int, side: str = "count") -> Spans:
        require_choice("side", side, ("count", *self._positions))
        words, hits = self._word_index.words, self._hits
        left_positions, right_positions = (
            positions[(words.ids[positions] == self._types[row]) & (side in ("count", name))]
            for name, positions in self._positions.items()
        )
        hit_starts, hit_stops = words.find_token_ranges(hits.starts, hits.stops)
        stop_order = np.argsort(hit_stops, kind="stable")
        following_hits = hit_starts.searchsorted(left_positions, "right")
        preceding_hits = stop_order[
            hit_stops[stop_order].searchsorted(right_positions, "right") - 1
        ]
        hit_indices, positions = (
            np.append(following_hits, preceding_hits),
            np.append(left_positions, right_positions),
        )
        order = np.lexsort((positions, hit_indices))
        partners = np.column_stack([words.starts[positions], words.stops[positions]])
        return replace(hits.take(hit_indices[order]), partners=partners[order])


class Collocates(Inventory[CollocateRows]):
    """The table of `collocates` as an inventory, as returned by `Profile.collocates`.

    Example:
        >>> inventory = ps.Profile(corpus, "{take}").collocates(left=0, right=4)
        >>> len(inventory.spans(inventory.find("account")))
        7
    """

    def __init__(self, hits: Hits, left: int, right: int) -> None:
        super().__init__(CollocateRows(hits, left, right))

    def spans(self, row: int, side: str = "count") -> Spans:
        """Return the nearest hit for each token of `row` that lies in a window, with those tokens
        as `partners`. If `side` is "left" or "right", include only the tokens on that side of the
        hit.
        """
        return self.source.get_spans(row, side)


def collocates(
    corpus: Corpus,
    node: str | Query,
    left: int = DEFAULT_WINDOW_SIZE,
    right: int = DEFAULT_WINDOW_SIZE,
    min_count: int = 1,
) -> pd.DataFrame:
    """List the words that occur near a word or pattern. The corpus need not be mined.

    Args:
        corpus: The corpus to search.
        node: A pattern as for `find`, or a `Query`, which may name a part of the corpus.
        left, right: The window, in words from either end of each hit, within its sentence.
        min_count: The minimum count. MI favours rare words, so raise this before you sort by it.

    Returns:
        One row per word, sorted by log_dice: text, count, log_dice, mi, t_score, log_likelihood,
        and its counts on the left and the right. A token in several windows counts once, on its
        side of the nearest hit.

    Example:
        >>> list(ps.collocates(corpus, "{take}", left=0, right=4).text[:2])
        ['office', 'steps']
    """
    require_int_in_range("min_count", min_count, 0, 10**9)
    inventory = Collocates(to_query(node).hits(corpus), left, right)
    return inventory.frame(np.flatnonzero(inventory.columns["count"] >= min_count)).reset_index(
        drop=True
    )
