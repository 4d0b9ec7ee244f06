"""Matching many id sequences at once, where a position of the text may have several ids."""

from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd

from phrasescope.index.suffixes import PatternBatch
from phrasescope.runtime.integer_limits import pack_pairs
from phrasescope.runtime.jit import Array

_BLOCK_SIZE = 1 << 18

type IdLookup = Callable[[Array], tuple[Array, Array]]
"""Maps positions to a pair for each id that they have: an index into the positions, and the id."""


class SequenceTrie:
    """A trie of `patterns`, stored as one hash table of (parent node, id) edges for each depth."""

    def __init__(self, patterns: PatternBatch) -> None:
        source, offsets, lengths = patterns
        self._levels: list[tuple[pd.Index, Array]] = []
        active = np.flatnonzero(lengths > 0)
        nodes = np.zeros(len(active), np.int64)
        for depth in range(lengths.max(initial=0)):
            nodes, edges = pd.factorize(pack_pairs(nodes, source[offsets[active] + depth]))
            is_complete = lengths[active] == depth + 1
            pattern_of_node = np.full(len(edges), -1)
            pattern_of_node[nodes[is_complete]] = active[is_complete]
            self._levels.append((pd.Index(edges), pattern_of_node))
            active, nodes = active[~is_complete], nodes[~is_complete]

    def find_matches(self, text_length: int, get_ids: IdLookup) -> Array:
        """Return int64 (2, matches): the pattern index and start of each match, sorted by start.

        The text must end in an id that no pattern has. Of equal patterns, only the last is matched.
        """
        blocks = [np.empty((2, 0), np.int64)]
        for start in range(0, text_length, _BLOCK_SIZE):
            starts = np.arange(start, min(start + _BLOCK_SIZE, text_length))
            matches = np.hstack([blocks[0], *self._match_block(starts, get_ids)])
            blocks.append(matches[:, np.argsort(matches[1], kind="stable")])
        return np.hstack(blocks)

    def _match_block(self, starts: Array, get_ids: IdLookup) -> Iterator[Array]:
        nodes = np.zeros(len(starts), np.int64)
        for depth, (edges, pattern_of_node) in enumerate(self._levels):
            indices, ids = get_ids(starts + depth)
            nodes = edges.get_indexer(pd.Index(pack_pairs(nodes[indices], ids)))
            starts, nodes = starts[indices[nodes >= 0]], nodes[nodes >= 0]
            matches = np.array([pattern_of_node[nodes], starts])
            yield matches[:, matches[0] >= 0]
