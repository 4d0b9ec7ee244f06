"""Phrase frames: bundles in which one inner word is a slot, such as *the * of the*."""

import numpy as np
import pandas as pd

from phrasescope.corpus.layer import Layer
from phrasescope.corpus.model import Corpus, require_corpus
from phrasescope.corpus.words import (
    get_folded_words,
    get_written_words,
    has_context_free_tokenization,
)
from phrasescope.errors import require_int_in_range
from phrasescope.lexical.bundles import filter_by_thresholds
from phrasescope.lexical.sequences import filter_frequent_groups
from phrasescope.lexical.word_sequences import WordSequenceRows
from phrasescope.options import MAX_BUNDLE_LENGTH
from phrasescope.query.inventory import Inventory, RowKind
from phrasescope.query.parts import compute_count_columns
from phrasescope.query.patterns.syntax import escape_pattern
from phrasescope.query.row_sources import GroupedSpanRows
from phrasescope.query.search import FRAME_SLOT, Query
from phrasescope.query.spans import Spans
from phrasescope.query.sparse_counts import SparseCounts
from phrasescope.runtime.arrays import SpanGroups, argsort_descending, group_spans
from phrasescope.runtime.caching import cache_on_instance
from phrasescope.runtime.jit import Array
from phrasescope.runtime.threads import map_parallel


class FrameRows(WordSequenceRows):
    """The frames of `length` words that occur at least `min_count` times, ranked by count."""

    def __init__(self, corpus: Corpus, length: int, min_count: int) -> None:
        layer = get_folded_words(corpus)
        starts = layer.find_positions(layer.is_word).astype(np.uint32)
        starts = starts[: 1 - length][starts[length - 1 :] == starts[: 1 - length] + (length - 1)]
        tables = map_parallel(
            lambda slot_index: _count_frames_with_slot(
                corpus, starts, length, slot_index, min_count
            ),
            range(1, length - 1),
        )
        table = pd.concat(tables, ignore_index=True)
        table = table.iloc[argsort_descending(table["count"].to_numpy())].reset_index(drop=True)
        starts = table.pop("start").to_numpy(np.int64)
        self._slot_indices = table.pop("slot_index").to_numpy()
        kind = (
            RowKind.QUERY_WITH_FREQUENCY if has_context_free_tokenization(corpus) else RowKind.QUERY
        )
        super().__init__(corpus, table, starts, starts + length, kind)

    def get_texts(self, rows: Array) -> list[str]:
        heads, tails = (self.corpus.slices(*bounds) for bounds in self._get_fixed_offsets(rows))
        return [head + FRAME_SLOT + tail for head, tail in zip(heads, tails, strict=True)]

    def get_query(self, row: int) -> Query:
        return Query(FRAME_SLOT.join(map(escape_pattern, self.get_text(row).split(FRAME_SLOT, 1))))

    def get_spans(self, row: int) -> Spans:
        return self._build_spans(self._find_positions(row, self._slot_indices[row]), row)

    def list_fillers(self, row: int) -> Inventory:
        """Return the words that fill the slot of the frame in `row`, the most frequent first."""
        words, slot_index = self._words, self._slot_indices[row]
        positions = self._find_positions(row, slot_index) + slot_index
        spellings = SpanGroups.from_spans(
            get_written_words(self.corpus).ids, positions, positions + 1
        )
        groups = SpanGroups.from_spans(
            words.ids, positions, positions + 1
        ).use_most_frequent_variants(spellings)
        starts, stops = words.starts[positions], words.stops[positions]
        return Inventory(GroupedSpanRows(self.corpus, starts, stops, groups))

    def match_hits(self, hits: Spans) -> Array:
        """Return the mask of rows whose fixed words contain one of `hits`."""
        head, tail = self._get_fixed_offsets(slice(None))
        return hits.held_by(*head) | hits.held_by(*tail)

    def _get_fixed_offsets(self, rows: Array | slice) -> list[tuple[Array, Array]]:
        """Return the character offsets `(starts, stops)` before the slot, and those after it."""
        starts, stops = self.get_offsets(rows)
        slots = self._starts[rows] + self._slot_indices[rows]
        return [(starts, self._words.stops[slots - 1]), (self._words.starts[slots + 1], stops)]


class Frames(Inventory[FrameRows]):
    """The type of `Analysis.inventory("frames")`, which also has each frame's fillers.

    Example:
        >>> frames = analysis.inventory("frames", words=4)
        >>> frames.text(0), len(frames.list_fillers(0)), frames.to_scheme(0)
        ('the * of the', 542, 'the | of the')
    """

    def list_fillers(self, row: int) -> Inventory:
        """Return the words that fill the slot of the frame in `row`, the most frequent first."""
        return self.source.list_fillers(row)

    def to_scheme(self, row: int) -> str:
        """Return the frame in `row` in the notation of schemes, with `|` for its slot."""
        return self.text(row).replace(FRAME_SLOT, " | " if self.corpus.is_spaced else "|")

    @staticmethod
    def get_length(corpus: Corpus, pattern: str) -> int | None:
        """Return the length of `pattern` in words of `corpus`, including the slot, or None if it
        is not a frame.
        """
        layer, parts = get_folded_words(corpus), pattern.split(FRAME_SLOT)
        ids = np.concatenate([layer.encode(part).ids for part in parts])
        is_frame = len(parts) == 2 and (ids >= 0).all() and layer.is_word[ids].all()
        return len(ids) + 1 if is_frame and len(ids) < MAX_BUNDLE_LENGTH else None


def _count_frames_with_slot(
    corpus: Corpus, starts: Array, length: int, slot_index: int, min_count: int
) -> pd.DataFrame:
    """Return one row per frame of `length` words with its slot at `slot_index` and at least
    `min_count` occurrences. `starts` has the first token index of every sequence of that length.
    """
    layer, fixed_indices = (
        get_folded_words(corpus),
        [index for index in range(length) if index != slot_index],
    )
    is_frequent, groups = filter_frequent_groups(
        *group_spans(*_gather_fixed_words(layer, starts, fixed_indices)), min_count
    )
    starts, row_count = starts[is_frequent], len(groups.count)
    spellings = SpanGroups.from_spans(
        *_gather_fixed_words(get_written_words(corpus), starts, fixed_indices)
    )
    filler_counts = SparseCounts.from_pairs(
        row_count, groups.span_rows, layer.ids[starts + slot_index]
    )
    shares = filler_counts.counts / groups.count[filler_counts.rows]
    columns = compute_count_columns(corpus, row_count, groups.span_rows, layer.starts[starts])
    return pd.DataFrame(
        {
            "count": columns.pop("count"),
            "fillers": filler_counts.compute_ranges(),
            "entropy": np.bincount(filler_counts.rows, shares * np.log2(1 / shares), row_count),
            **columns,
            "start": starts[groups.use_most_frequent_variants(spellings).example_spans],
            "slot_index": slot_index,
        }
    )


def _gather_fixed_words(
    layer: Layer, starts: Array, fixed_indices: list[int]
) -> tuple[Array, Array, Array]:
    """Return the word ids at `fixed_indices` relative to each of `starts`, concatenated, and the
    start and stop of each sequence in that array.
    """
    word_ids = np.column_stack([layer.ids[index:][starts] for index in fixed_indices])
    offsets = np.arange(0, word_ids.size + 1, len(fixed_indices), dtype=np.uint32)
    return word_ids.ravel(), offsets[:-1], offsets[1:]


@cache_on_instance(2)
def build_frame_inventory(corpus: Corpus, words: int, min_count: int = 2) -> Frames:
    require_int_in_range("words", words, 3, MAX_BUNDLE_LENGTH)
    require_int_in_range("min_count", min_count, 1, 10**9)
    return Frames(FrameRows(corpus, words, min_count))


def frames(
    corpus: Corpus, words: int = 4, min_count: int = 2, per_million: float = 0, min_range: int = 1
) -> pd.DataFrame:
    """List the phrase frames of a corpus: its bundles with one inner word replaced by a slot.

    Args:
        corpus: It need not be mined. `find(corpus, frame).fillers()` lists a frame's fillers.
        words: The frame length in words, including the slot, from 3 to 8.
        min_count, per_million, min_range: As for `bundles`.

    Returns:
        One row per frame, most frequent first: text, count, fillers (the number of distinct
        fillers), their entropy in bits, per_million, range and dp.

    Example:
        >>> ps.frames(corpus, words=4).to_numpy()[0, :3].tolist()
        ['the * of the', 1291, 542]
    """
    require_corpus(corpus)
    return filter_by_thresholds(
        build_frame_inventory(corpus, words, min_count), per_million, min_range
    )
