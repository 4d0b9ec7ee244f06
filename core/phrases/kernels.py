"""Kernels: phrases with their function-word prefix and suffix removed."""

import numpy as np
import pandas as pd

from phrasescope.mining.iteration import MiningResult
from phrasescope.mining.lookup import (
    build_symbol_spans,
    decode_symbol_ranges,
    find_uses,
    rank_by_uses,
)
from phrasescope.query.inventory import Inventory, RowSource
from phrasescope.query.spans import Spans
from phrasescope.runtime.arrays import SpanGroups, argsort_descending, concatenate_ranges
from phrasescope.runtime.jit import Array

type Kernels = Inventory[KernelRows]


class KernelRows(RowSource):
    """Distinct parts of phrases, each counted by the uses of the phrases that contain it.

    Part `i` starts `part_offsets[i]` symbols into the phrase `phrase_ids[i]`. `groups` maps parts
    to rows. `positions` is the start and stop, in symbols, of one occurrence of each row.
    """

    def __init__(
        self,
        mining: MiningResult,
        columns: pd.DataFrame,
        phrase_ids: Array,
        part_offsets: Array,
        groups: SpanGroups,
        positions: tuple[Array, Array],
    ) -> None:
        super().__init__(mining.corpus, columns)
        self.mining, self.groups = mining, groups
        self._phrase_ids, self._part_offsets = phrase_ids, part_offsets
        self._starts, self._stops = positions

    @classmethod
    def from_parts(
        cls, mining: MiningResult, phrase_ids: Array, starts: Array, stops: Array
    ) -> KernelRows:
        """Group the parts `starts[i]:stops[i]` of the phrases `phrase_ids[i]`, ranked by count."""
        part_offsets, phrase_positions = (
            starts.astype(np.uint16),
            mining.candidates.position[phrase_ids],
        )
        starts, stops = phrase_positions + starts, phrase_positions + stops
        groups = SpanGroups.from_spans(mining.symbols.ids, starts, stops, mining.uses[phrase_ids])
        positions = starts[groups.example_spans], stops[groups.example_spans]
        columns = {
            "count": groups.count,
            "words": mining.tokens.count_words_in_spans(
                *map(mining.symbols.get_offsets, positions)
            ),
            "phrases": np.bincount(groups.span_rows, minlength=len(groups.count)),
        }
        return cls(mining, pd.DataFrame(columns), phrase_ids, part_offsets, groups, positions)

    def rank_by(self, name: str, scores: Array) -> KernelRows:
        """Return a copy with `scores` as the column `name`, sorted by it in descending order."""
        order = argsort_descending(scores)
        return KernelRows(
            self.mining,
            self.columns.assign(**{name: scores}).iloc[order].reset_index(drop=True),
            self._phrase_ids,
            self._part_offsets,
            self.groups.reorder_rows(order),
            (self._starts[order], self._stops[order]),
        )

    def get_offsets(self) -> tuple[Array, Array]:
        """Return the start and stop, in characters, of one occurrence of each row."""
        to_offsets = self.mining.symbols.get_offsets
        return to_offsets(self._starts), to_offsets(self._stops)

    def get_texts(self, rows: Array) -> list[str]:
        return decode_symbol_ranges(self.mining, self._starts[rows], self._stops[rows])

    def get_spans(self, row: int) -> Spans:
        """Return the span of the kernel in `row` within each use of its phrases."""
        part_indices = self.groups.get_span_indices(row)
        part_indices = part_indices[np.argsort(self._phrase_ids[part_indices])]
        phrase_ids = self._phrase_ids[part_indices]
        uses = find_uses(self.mining, phrase_ids)
        part_starts, part_stops = (
            phrase_ids.searchsorted(uses["candidate"], side) for side in ("left", "right")
        )
        starts = (
            uses["start"].repeat(part_stops - part_starts)
            + self._part_offsets[
                part_indices[concatenate_ranges(part_starts, part_stops - part_starts)]
            ]
        )
        return build_symbol_spans(self.mining, starts, int(self._stops[row] - self._starts[row]))

    def list_phrases(self, row: int) -> Inventory:
        """Return the phrases that contain the kernel in `row`, the most used first."""
        return rank_by_uses(
            self.mining, np.unique(self._phrase_ids[self.groups.get_span_indices(row)])
        )
