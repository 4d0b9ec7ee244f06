"""A sparse matrix of occurrence counts, by inventory row and corpus part."""

from typing import NamedTuple

import numpy as np

from phrasescope.corpus.model import Corpus
from phrasescope.corpus.tokeniser import SENTENCE_END_ID
from phrasescope.index.suffixes import PatternBatch, SuffixArray
from phrasescope.measures.dispersion import compute_dp
from phrasescope.runtime.arrays import is_run_start
from phrasescope.runtime.caching import cache_on_instance
from phrasescope.runtime.integer_limits import pack_pairs, unpack_pairs
from phrasescope.runtime.jit import Array, jit


class SparseCounts(NamedTuple):
    """Nonzero counts in coordinate format, sorted by row: row `rows[i]` occurs `counts[i]` times in
    part `parts[i]`.
    """

    row_count: int
    rows: Array
    parts: Array
    counts: Array

    @classmethod
    def from_occurrences(cls, row_count: int, rows: Array, part_offsets: Array) -> SparseCounts:
        """Count occurrences, given the row of each in corpus order. Those of part `i` are
        `rows[part_offsets[i]:part_offsets[i + 1]]`.
        """
        return cls.from_pairs(
            row_count, rows, np.arange(len(part_offsets) - 1).repeat(np.diff(part_offsets))
        )

    @classmethod
    def from_pairs(cls, row_count: int, rows: Array, parts: Array) -> SparseCounts:
        """Count the pairs `(rows[i], parts[i])`, one per occurrence, in any order."""
        keys = pack_pairs(rows, parts)
        keys.sort()
        run_starts = np.flatnonzero(is_run_start(keys))
        return cls(
            row_count, *unpack_pairs(keys[run_starts]), np.diff(run_starts, append=len(keys))
        )

    @classmethod
    def from_patterns(
        cls, corpus: Corpus, suffixes: SuffixArray, patterns: PatternBatch
    ) -> SparseCounts:
        """Count `patterns` by binary search in `suffixes`, which must hold all the suffixes of a
        layer. An empty pattern has no occurrences.
        """
        starts, stops = suffixes.find_rank_ranges(patterns).T.copy()
        stops = np.where(patterns.lengths > 0, stops, starts)
        part_counts = np.zeros(len(corpus.part_starts) - 1, np.int32)
        entries = np.empty((3, np.minimum(stops - starts, len(part_counts)).sum()), np.int32)
        entry_count = _count_parts_in_ranges(
            _get_suffix_parts(suffixes, corpus), starts, stops, part_counts, entries
        )
        return cls(len(starts), *entries[:, :entry_count])

    def compute_totals(self) -> Array:
        return np.bincount(self.rows, self.counts, self.row_count).astype(np.int64)

    def compute_ranges(self) -> Array:
        """Return the number of parts in which each row occurs."""
        return np.bincount(self.rows, minlength=self.row_count)

    def filter_entries(self, mask: Array) -> SparseCounts:
        """Return the entries that `mask` selects."""
        return SparseCounts(self.row_count, self.rows[mask], self.parts[mask], self.counts[mask])

    def group_parts(self, part_groups: Array) -> SparseCounts:
        """Sum the counts by group. `part_groups` has each part's group, or -1 to omit the part."""
        selected = self.filter_entries(part_groups[self.parts] >= 0)
        keys = pack_pairs(selected.rows, part_groups[selected.parts])
        order = np.argsort(keys)
        run_starts = np.flatnonzero(is_run_start(keys[order]))
        counts = np.add.reduceat(selected.counts[order], run_starts)
        return SparseCounts(self.row_count, *unpack_pairs(keys[order[run_starts]]), counts)

    def compute_columns(self, part_word_counts: Array) -> dict[str, Array]:
        """Return the columns count, per_million, range and dp."""
        totals, total_word_count = self.compute_totals(), max(part_word_counts.sum(), 1)
        return {
            "count": totals,
            "per_million": totals / total_word_count * 1e6,
            "range": self.compute_ranges(),
            "dp": compute_dp(
                self.rows,
                self.counts,
                part_word_counts[self.parts],
                total_word_count,
                self.row_count,
            ),
        }


@cache_on_instance()
def _get_suffix_parts(suffixes: SuffixArray, corpus: Corpus) -> Array:
    """Return the index of the corpus part in which each suffix starts, in suffix order."""
    part_starts = corpus.part_starts
    part_offsets = np.append(0, np.flatnonzero(suffixes.text == SENTENCE_END_ID) + 1)[part_starts]
    parts = np.arange(len(part_starts) - 1, dtype=np.min_scalar_type(len(part_starts)))
    return parts.repeat(np.diff(part_offsets))[suffixes.positions]


@jit
def _count_parts_in_ranges(
    parts: Array, starts: Array, stops: Array, part_counts: Array, entries: Array
) -> int:
    """Write (row, part, count) to the columns of `entries`, and return the number written.

    Row `i` occurs in `parts[starts[i]:stops[i]]`.
    part_counts: int32 (parts,), a zero-filled scratch buffer that is reset after each row.
    """
    entry_count = 0
    for row in range(len(starts)):
        row_start = entry_count
        for part in parts[starts[row] : stops[row]]:
            if not part_counts[part]:
                entries[0, entry_count], entries[1, entry_count] = row, part
                entry_count += 1
            part_counts[part] += 1
        for entry in range(row_start, entry_count):
            entries[2, entry], part_counts[entries[1, entry]] = part_counts[entries[1, entry]], 0
    return entry_count
