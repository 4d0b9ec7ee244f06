"""Recursive splitting of all phrases into atomic subphrases, and the resulting kernels and slots.

The phrases are concatenated so that each tree level is processed in one batch. A tree node is a
pair of an offset into that concatenation and a candidate id.
"""

import numpy as np

from phrasescope.errors import CorpusError
from phrasescope.mining.limits import create_too_repetitive_error
from phrasescope.phrases.function_words import FunctionWords
from phrasescope.phrases.kernels import KernelRows, Kernels
from phrasescope.query.inventory import Inventory
from phrasescope.runtime.arrays import concatenate_ranges, sort_unique
from phrasescope.runtime.caching import cache_on_instance
from phrasescope.runtime.integer_limits import (
    MAX_TOTAL_PHRASE_LENGTH,
    pack_pairs,
    require_within_limit,
    unpack_pairs,
)
from phrasescope.runtime.jit import Array

# Natural text has a few nodes per symbol. In periodic text the ratio grows with the length.
MAX_NODES_PER_SYMBOL = 10
BASE_NODE_LIMIT = 5_000_000


def merge_slots(starts: Array, stops: Array) -> tuple[Array, Array]:
    """Convert leaf kernel spans to slots: drop empty spans and merge overlapping ones. Spans that
    are only adjacent stay separate.
    """
    order = np.flatnonzero(stops > starts)
    order = order[np.argsort(starts[order], kind="stable")]
    starts, max_stops = starts[order], np.maximum.accumulate(stops[order])
    is_slot_start = np.append(True, starts[1:] >= max_stops[:-1])[: len(starts)]
    return starts[is_slot_start], max_stops[np.roll(is_slot_start, -1)]


class Subphrases:
    """The first tree of each phrase. A subphrase shared by several phrases is split only once."""

    def __init__(self, function_words: FunctionWords, phrase_ids: Array) -> None:
        self.function_words, self.phrase_ids = function_words, phrase_ids
        self.mining = function_words.mining
        candidates = self.mining.candidates
        self.phrase_offsets = np.append(0, np.cumsum(candidates.length[phrase_ids], dtype=np.int64))
        require_within_limit(
            MAX_TOTAL_PHRASE_LENGTH,
            int(self.phrase_offsets[-1]),
            "symbols in the phrases to split into schemes",
            "Mine a part of the corpus.",
        )

        first_child = np.full(len(candidates), -1, np.int64)
        child_count = np.zeros(len(candidates), np.uint16)
        child_offsets, child_ids = np.empty((2, 0), np.int64)
        levels = [np.empty(0, np.int64)]
        node_offsets, node_ids = self.phrase_offsets[:-1], phrase_ids.astype(np.int64)
        remaining_nodes = BASE_NODE_LIMIT + MAX_NODES_PER_SYMBOL * int(self.phrase_offsets[-1])
        while len(node_ids):
            unsplit_ids = sort_unique(node_ids[first_child[node_ids] < 0])
            starts = candidates.position[unsplit_ids].astype(np.int64)
            decompositions = function_words.get_decomposer().decompose_texts(
                candidates.longest, starts, starts + candidates.length[unsplit_ids], first_only=True
            )
            piece_counts = decompositions.piece_counts.astype(np.int64)
            first_child[unsplit_ids], child_count[unsplit_ids] = (
                len(child_ids) + np.cumsum(piece_counts) - piece_counts,
                piece_counts,
            )
            child_offsets = np.append(
                child_offsets, decompositions.pieces["start"] - starts.repeat(piece_counts)
            )
            child_ids = np.append(child_ids, decompositions.pieces["candidate"])

            levels.append(pack_pairs(node_offsets, node_ids))
            remaining_nodes -= int(child_count[node_ids].sum())
            if remaining_nodes < 0:
                raise self._create_node_limit_error(node_offsets)
            children = concatenate_ranges(first_child[node_ids], child_count[node_ids])
            node_offsets = node_offsets.repeat(child_count[node_ids]) + child_offsets[children]
            # Deduplicate nodes in sibling overlaps: periodic text repeats them exponentially.
            node_offsets, node_ids = unpack_pairs(
                sort_unique(pack_pairs(node_offsets, child_ids[children]))
            )

        self._node_offsets, self._node_ids = unpack_pairs(sort_unique(np.concatenate(levels)))
        self._is_leaf = child_count[self._node_ids] == 0

    @property
    @cache_on_instance()
    def slots(self) -> tuple[Array, Array]:
        """The ascending `(starts, stops)` of all slots, as offsets into the
        concatenated phrases.
        """
        node_offsets = self._node_offsets[self._is_leaf]
        starts, stops = self.function_words.get_kernel_bounds(self._node_ids[self._is_leaf])
        return merge_slots(node_offsets + starts, node_offsets + stops)

    def build_lexicon(self) -> Kernels:
        """Return the distinct slot fillers. Part `i` of the result is slot `i` of `slots`."""
        return self._group_kernels(*self.slots)

    def build_kernels(self) -> Kernels:
        """Return the kernels of all phrases and subphrases, counted once per span of a phrase."""
        starts, stops = self.function_words.get_kernel_bounds(self._node_ids)
        spans = pack_pairs(self._node_offsets + starts, self._node_offsets + stops)[stops > starts]
        return self._group_kernels(*unpack_pairs(sort_unique(spans)))

    def _create_node_limit_error(self, node_offsets: Array) -> CorpusError:
        """Return an error that cites a sentence of the phrase with the most `node_offsets`."""
        phrase_indices = self.phrase_offsets.searchsorted(node_offsets, "right") - 1
        position = self.mining.candidates.position[
            self.phrase_ids[np.bincount(phrase_indices).argmax()]
        ]
        sentence = self.mining.symbols.sentence_starts.searchsorted(position, "right") - 1
        return create_too_repetitive_error(
            self.mining.corpus, int(sentence), "to split into schemes"
        )

    def _group_kernels(self, starts: Array, stops: Array) -> Kernels:
        phrase_indices = self.phrase_offsets.searchsorted(starts, "right") - 1
        phrase_starts = self.phrase_offsets[phrase_indices]
        return Inventory(
            KernelRows.from_parts(
                self.mining,
                self.phrase_ids[phrase_indices],
                starts - phrase_starts,
                stops - phrase_starts,
            )
        )
