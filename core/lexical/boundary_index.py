"""The cuts and pieces of each segmenter, indexed by word position and ignoring punctuation."""

import numpy as np

from phrasescope.corpus.words import get_folded_words
from phrasescope.errors import require_choice
from phrasescope.lexical.sequences import MAX_SEQUENCE_LENGTH
from phrasescope.mining.iteration import MiningResult
from phrasescope.mining.lookup import get_all_uses
from phrasescope.query.spans import Spans
from phrasescope.runtime.arrays import SpanGroups
from phrasescope.runtime.caching import cache_on_instance
from phrasescope.runtime.jit import Array, jit
from phrasescope.segmenters import PHRASE_SEGMENTER, Segmenter, SegmenterContext, select_segmenters

_MAX_CACHED_SEGMENTERS = 8


class BoundaryIndex:
    """The cuts and pieces of each segmenter. Dice and Gravity use the papers' levels, so that a
    list does not depend on the level that the user has selected.
    """

    def __init__(self, mining: MiningResult) -> None:
        self._mining, self._words = mining, get_folded_words(mining.corpus)
        self._context = SegmenterContext(mining.corpus, mining)

    def get_segmenters(self) -> dict[str, Segmenter]:
        """Return the segmenters whose names are valid as `method`."""
        return select_segmenters(self._context)

    def get_cut_mask(self, method: str) -> Array:
        """Return the mask of token positions after which `method` cuts. It is also true next to
        punctuation and sentence ends, which terminate any word sequence.
        """
        return self._compute_cut_mask(self._get_segmenter(method))

    def is_piece(self, method: str, starts: Array, word_counts: Array | int) -> Array:
        """Return whether `method` produced a phrase or unit of exactly `word_counts` words at each
        token index in `starts`.
        """
        return (
            self._compute_piece_length_bits(self._get_segmenter(method)).take(starts) >> word_counts
            & 1
            > 0
        )

    def filter_piece_hits(self, method: str, hits: Spans) -> Spans:
        """Return the `hits` that coincide exactly with a phrase or unit of `method`."""
        token_starts, token_stops = self._words.find_token_ranges(hits.starts, hits.stops)
        is_aligned = self._words.are_token_aligned(
            token_starts, token_stops, hits.starts, hits.stops
        )
        return hits.take(
            is_aligned
            & self.is_piece(
                method,
                token_starts,
                np.minimum(token_stops - token_starts, MAX_SEQUENCE_LENGTH + 1),
            )
        )

    def group_hits_by_cuts(self, method: str, hits: Spans) -> list[tuple[str, Spans]]:
        """Group the `hits` of one string by where `method` cuts inside them. Return, most frequent
        first, the string with `|` at each cut and the hits that have those cuts.
        """
        token_starts, token_stops = self._words.find_token_ranges(hits.starts, hits.stops)
        is_cut = self.get_cut_mask(method).view(np.uint8)
        groups, corpus = SpanGroups.from_spans(is_cut, token_starts, token_stops - 1), hits.corpus
        rows_by_text: dict[str, list[int]] = {}
        for row, hit_index in enumerate(groups.example_spans):
            cut_indices = token_starts[hit_index] + np.flatnonzero(
                is_cut[token_starts[hit_index] : token_stops[hit_index] - 1]
            )
            offsets = np.array(
                [hits.starts[hit_index], *self._words.stops[cut_indices], hits.stops[hit_index]]
            )
            text = " | ".join(part.strip() for part in corpus.slices(offsets[:-1], offsets[1:]))
            rows_by_text.setdefault(text.lower(), []).append(row)
        return [
            (text, hits.take(np.isin(groups.span_rows, rows)))
            for text, rows in rows_by_text.items()
        ]

    def _get_segmenter(self, method: str) -> Segmenter:
        require_choice("method", method, segmenters := self.get_segmenters())
        return segmenters[method]

    @cache_on_instance(_MAX_CACHED_SEGMENTERS)
    def _compute_cut_mask(self, segmenter: Segmenter) -> Array:
        segmentation = segmenter.segment_corpus(self._context)
        is_cut = segmentation.cut_gaps(self._words.starts, self._words.stops)[0]
        return is_cut | ~self._get_word_mask() | ~np.roll(self._get_word_mask(), -1)

    @cache_on_instance()
    def _get_word_mask(self) -> Array:
        return self._words.is_word.take(self._words.ids)

    @cache_on_instance(_MAX_CACHED_SEGMENTERS)
    def _compute_piece_length_bits(self, segmenter: Segmenter) -> Array:
        """Return a uint32 per token position, with bit n set if a piece of n words starts there."""
        if segmenter is PHRASE_SEGMENTER:  # every use, as in the count that the Phrases page shows
            _, *bounds = get_all_uses(self._mining)
        else:
            units = segmenter.segment_corpus(self._context)
            bounds = [units.starts, units.stops]
        token_starts, token_stops = self._words.find_token_ranges(*bounds)
        is_aligned = self._words.are_token_aligned(token_starts, token_stops, *bounds)
        length_bits = np.zeros(len(self._words.ids), np.uint32)
        _set_piece_length_bits(
            token_starts[is_aligned], token_stops[is_aligned], self._get_word_mask(), length_bits
        )
        return length_bits


@cache_on_instance()
def get_boundary_index(mining: MiningResult) -> BoundaryIndex:
    return BoundaryIndex(mining)


@jit
def _set_piece_length_bits(starts: Array, stops: Array, is_word: Array, length_bits: Array) -> None:
    """Set bit n of `length_bits` at the first word of each piece of n words, after stripping
    punctuation from its ends. `starts` and `stops` are int64 (pieces,) indices into `is_word`.
    """
    for piece_index in range(len(starts)):
        start, stop = starts[piece_index], stops[piece_index]
        while start < stop and not is_word[start]:
            start += 1
        while start < stop and not is_word[stop - 1]:
            stop -= 1
        if 1 < stop - start <= MAX_SEQUENCE_LENGTH:
            length_bits[start] |= 1 << (stop - start)
