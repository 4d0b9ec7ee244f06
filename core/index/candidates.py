"""The phrase candidates of a corpus: its maximal repeats, linked by prefix and by suffix.

Candidate ids are ordered by length, so a link always points to a smaller id, and one loop over the
ids, in either direction, traverses a link tree in topological order.
"""

from dataclasses import dataclass

import numpy as np

from phrasescope.corpus.layer import Layer
from phrasescope.corpus.tokeniser import SENTENCE_END_ID
from phrasescope.index.suffixes import PartitionedSuffixes, PatternBatch
from phrasescope.runtime.caching import cache_on_instance
from phrasescope.runtime.jit import Array, jit
from phrasescope.runtime.read_only import make_read_only

EMPTY = 0
"""The candidate id of the empty string, which is the root of the prefix and suffix link trees."""


@dataclass(frozen=True, eq=False)
class Candidates:
    symbols: Layer
    suffixes: PartitionedSuffixes
    longest: Array
    """uint32 (positions,): the longest candidate that starts at each position. Following `prefix`
    gives the shorter ones. It is EMPTY throughout a sentence that is excluded from mining, so no
    pass finds candidates there.
    """
    length: Array
    """uint16 (candidates,), in symbols."""
    first_rank: Array
    """uint32 (candidates,): the rank of the candidate's first suffix in `suffixes.mined`."""
    occurrences: Array
    """uint32 (candidates,), in the sentences that were mined."""
    prefix: Array
    """uint32 (candidates,): the longest proper prefix that is a candidate."""
    suffix: Array
    """uint32 (candidates,): the longest proper suffix that is a candidate."""

    def __len__(self) -> int:
        return len(self.length)

    @property
    @cache_on_instance()
    def position(self) -> Array:
        """The start of one occurrence of each candidate: one that ends a sentence, if any does."""
        return make_read_only(self.suffixes.mined.positions[self.first_rank])

    @property
    @cache_on_instance()
    def prefix_count(self) -> Array:
        """uint16 (candidates,): the number of prefix links from each candidate to EMPTY."""
        return make_read_only(compute_link_depths(self.prefix))

    def get_spans(self, ids: Array) -> tuple[Array, Array]:
        """Return the start and stop, in symbols, of one occurrence of each candidate in `ids`."""
        starts = self.position[ids]
        return starts, starts + self.length[ids]

    def begins_sentence(self) -> Array:
        """Return a mask of the candidates that begin at least one sentence."""
        mask = np.zeros(len(self), np.uint8)
        mask[self.longest[self.symbols.sentence_starts[:-1]]] = 1
        return _mark_ancestors(self.prefix, mask).view(np.bool_)

    def ends_sentence(self, ids: Array) -> Array:
        """Return whether each candidate in `ids` ends at least one sentence."""
        return self.symbols.ids[self.get_spans(ids)[1]] == SENTENCE_END_ID

    def find_positions(self, pattern: Array) -> Array:
        """Return the sorted positions of the symbols `pattern`, in mined and excluded sentences."""
        return np.sort(
            np.concatenate([suffix_array.find_positions(pattern) for suffix_array in self.suffixes])
        )

    def count_all_occurrences(self, ids: Array) -> Array:
        """Count the occurrences of each candidate in `ids`, in mined and excluded sentences."""
        patterns = PatternBatch(self.symbols.ids, self.position[ids], self.length[ids])
        return self.occurrences[ids] + self.suffixes.set_aside.count_occurrences(patterns)

    def find_longest_candidates(self, pattern: Array) -> Array:
        """Return the longest candidate at each position of `pattern`, then EMPTY for its end. This
        is the equivalent of `longest` for a symbol sequence outside the corpus.
        """
        longest = np.zeros(len(pattern) + 1, np.uint32)
        for start, (position, match_length) in enumerate(
            self.suffixes.mined.find_longest_matches(pattern).tolist()
        ):
            longest[start] = self.find_longest_prefix(self.longest[position], match_length)
        return longest

    def get_prefix_closure(self, ids: Array) -> Array:
        """Return `ids` and all their candidate prefixes, including EMPTY: uint32, ascending."""
        levels = [np.unique(ids)]
        while levels[-1].any():
            levels.append(np.unique(self.prefix[levels[-1]]))
        return np.unique(np.concatenate(levels)).astype(np.uint32)

    def find_longest_prefix(self, candidate: int, max_length: int) -> int:
        """Return the longest candidate prefix of `candidate` with at most `max_length` symbols."""
        while self.length[candidate] > max_length:
            candidate = self.prefix[candidate]
        return int(candidate)

    def find_id(self, pattern: Array) -> int | None:
        """Return the id of the candidate whose symbols equal `pattern`, or None."""
        positions = self.suffixes.mined.find_positions(pattern)
        if not len(positions):
            return None
        candidate = self.find_longest_prefix(self.longest[positions[0]], len(pattern))
        return candidate if self.length[candidate] == len(pattern) else None


@jit
def compute_link_depths(links: Array) -> Array:
    """Return the number of links from each candidate to EMPTY.

    links: uint32 (candidates,), each to a shorter string, so the result fits uint16.
    """
    depths = np.zeros(len(links), np.uint16)
    for candidate in range(1, len(links)):
        depths[candidate] = depths[links[candidate]] + 1
    return depths


@jit
def propagate_minimum(links: Array, values: Array) -> Array:
    """Replace each candidate's value, in place, by the minimum over it and its `links` ancestors.

    links: uint32 (candidates,), each to a smaller id. values: any numeric dtype (candidates,).
    """
    for candidate in range(1, len(links)):
        values[candidate] = min(values[candidate], values[links[candidate]])
    return values


@jit
def _mark_ancestors(links: Array, mask: Array) -> Array:
    """Set `mask`, in place, for all ancestors of the candidates that are set in it.

    links: uint32 (candidates,), each to a smaller id. mask: uint8 (candidates,).
    """
    for candidate in range(len(links) - 1, 0, -1):
        if mask[candidate]:
            mask[links[candidate]] = 1
    return mask
