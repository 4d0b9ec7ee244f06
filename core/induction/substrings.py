"""Integer ids for the repeated substrings of a text, so that they can be counted in arrays."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from phrasescope.induction.letters import Letters
from phrasescope.runtime.arrays import concatenate_ranges, group_spans
from phrasescope.runtime.jit import Array

MAX_WORD_LENGTH = 20
"""The maximum length of a scored word, in letters. It bounds the work per letter."""
MAX_SHORT_LENGTH = 5
"""Strings of up to this many letters are also indexed by length, in `Substrings.short_ids`."""
UNIQUE_ID = 0
"""The id shared by all strings that occur once, or that span a forced cut."""


@dataclass(frozen=True, eq=False)
class Substrings:
    """Each occurrence of a recurring string is an edge, from one gap to a later one."""

    first_edge: Array
    """int64 (letters + 1,): the edges `first_edge[i]:first_edge[i + 1]` start at letter i, and have
    lengths 1, 2, ...
    """
    ids: Array
    """uint32 (edges,): the string id of each edge."""
    counts: Array
    """int64 (strings,): the occurrence count of each string."""
    short_ids: Array
    """uint32 (MAX_SHORT_LENGTH, letters): at [n - 1, i], the id of the n letters starting at i."""

    @classmethod
    def from_letters(cls, letters: Letters) -> Self:
        letter_count = len(letters.ids)
        starts, stops = letters.get_letter_spans(letters.forced_cuts)
        starts, chunk_stops = (
            concatenate_ranges(starts, stops - starts),
            np.repeat(stops, stops - starts),
        )
        counts = [np.ones(1, np.int64)]
        edge_counts = np.zeros(letter_count + 1, np.int64)
        repeats_by_length = []
        for length in range(1, MAX_WORD_LENGTH + 1):  # a string repeats only if its prefix does
            groups, _ = group_spans(letters.ids, starts, starts + length)
            group_sizes = np.bincount(groups)
            group_ids = (sum(map(len, counts)) - 1 + np.cumsum(group_sizes > 1)).astype(np.uint32)
            counts.append(group_sizes[group_sizes > 1])
            is_repeated = (group_sizes > 1)[groups]
            repeat_starts = starts[is_repeated]
            repeats_by_length.append(
                (repeat_starts.astype(np.uint32), group_ids[groups[is_repeated]])
            )
            edge_counts[repeat_starts + 1] = length
            can_extend = is_repeated & (starts + length < chunk_stops)
            starts, chunk_stops = starts[can_extend], chunk_stops[can_extend]

        first_edge = np.cumsum(edge_counts)
        ids, short_ids = (
            np.empty(first_edge[-1], np.uint32),
            np.full((MAX_SHORT_LENGTH, letter_count), UNIQUE_ID, np.uint32),
        )
        for row, (repeat_starts, repeat_ids) in enumerate(repeats_by_length):
            ids[first_edge[repeat_starts] + row] = repeat_ids
            if row < MAX_SHORT_LENGTH:
                short_ids[row, repeat_starts] = repeat_ids
        return cls(first_edge, ids, np.concatenate(counts), short_ids)

    def find_edges(self, starts: Array, stops: Array) -> Array:
        """Return the edge index of each span `starts[i]:stops[i]`, omitting unrepeated strings."""
        edges = self.first_edge[starts] + (stops - starts - 1)
        return edges[edges < self.first_edge[starts + 1]]
