"""Schemes: phrases with a slot in place of each leaf kernel."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from phrasescope.mining.lookup import build_candidate_row_map, find_use_spans, rank_by_uses
from phrasescope.phrases.kernels import Kernels
from phrasescope.phrases.subphrases import Subphrases
from phrasescope.query.inventory import Inventory, RowKind, RowSource
from phrasescope.query.spans import Spans
from phrasescope.runtime.arrays import SpanGroups, argsort_descending, concatenate_ranges
from phrasescope.runtime.jit import Array, jit

SLOT = "|"


def split_around_spans(text: str, spans: Iterable[tuple[int, int]]) -> list[str]:
    """Return the substrings of `text` before, between and after the ascending `spans`."""
    parts, position = [], 0
    for start, stop in spans:
        parts.append(text[position:start])
        position = stop
    return [*parts, text[position:]]


def join_with_slots(parts: list[str], slot_marker: str = SLOT) -> str:
    """Join `parts` with `slot_marker`, backslash-escaping any literal marker or backslash."""
    return slot_marker.join(
        part.replace("\\", "\\\\").replace(slot_marker, "\\" + slot_marker) for part in parts
    )


class SchemeRows(RowSource):
    """One row per distinct scheme of the phrases in `subphrases`. `lexicon` fills the slots."""

    def __init__(self, subphrases: Subphrases, lexicon: Kernels) -> None:
        self._subphrases, self.lexicon = subphrases, lexicon
        self.mining, self._phrase_ids = subphrases.mining, subphrases.phrase_ids
        candidates, (slot_starts, slot_stops) = self.mining.candidates, subphrases.slots
        self._first_slot = slot_starts.searchsorted(subphrases.phrase_offsets)
        symbols, boundaries = _write_schemes(
            candidates.symbols.ids,
            candidates.position[self._phrase_ids],
            subphrases.phrase_offsets,
            self._first_slot,
            slot_starts,
            slot_stops,
            len(candidates.symbols.vocabulary),
        )
        self._groups = SpanGroups.from_spans(
            symbols, boundaries[:-1], boundaries[1:], self.mining.uses[self._phrase_ids]
        )
        columns = {
            "count": self._groups.count,
            "variety": np.bincount(self._groups.span_rows, minlength=len(self._groups.count)),
            "slots": np.diff(self._first_slot)[self._groups.example_spans],
        }
        super().__init__(self.mining.corpus, pd.DataFrame(columns), RowKind.SCHEME)

    def get_texts(self, rows: Array) -> list[str]:
        candidates, example_indices = self.mining.candidates, self._groups.example_spans[rows]
        to_offsets, ids = candidates.symbols.get_offsets, self._phrase_ids[example_indices]
        slot_counts = self._first_slot[example_indices + 1] - self._first_slot[example_indices]
        slot_indices = concatenate_ranges(self._first_slot[example_indices], slot_counts)
        phrase_positions = candidates.position[ids].astype(np.int64)
        shift = (phrase_positions - self._subphrases.phrase_offsets[example_indices]).repeat(
            slot_counts
        )
        phrase_starts = to_offsets(phrase_positions)
        starts, stops = (
            (
                to_offsets(slot_bounds[slot_indices] + shift) - phrase_starts.repeat(slot_counts)
            ).tolist()
            for slot_bounds in self._subphrases.slots
        )
        phrases = self.mining.corpus.slices(
            phrase_starts, to_offsets(phrase_positions + candidates.length[ids])
        )
        return [
            join_with_slots(
                split_around_spans(
                    phrase,
                    zip(starts[end - slot_count : end], stops[end - slot_count : end], strict=True),
                )
            )
            for phrase, slot_count, end in zip(
                phrases, slot_counts.tolist(), slot_counts.cumsum().tolist(), strict=True
            )
        ]

    def get_spans(self, row: int) -> Spans:
        return find_use_spans(self.mining, self.get_phrase_ids(row))

    def get_phrase_ids(self, row: int) -> Array:
        """Return the candidate ids of the phrases that have the scheme in `row`."""
        return self._phrase_ids[self._groups.get_span_indices(row)]

    def get_filler_rows(self, row: int, slot: int) -> tuple[Array, Array]:
        """Return `get_phrase_ids(row)`, and the lexicon row that fills `slot` in each phrase."""
        slot = range(self.columns["slots"].iloc[row])[slot]
        phrase_indices = self._groups.get_span_indices(row)
        filler_rows = self.lexicon.source.groups.span_rows[self._first_slot[phrase_indices] + slot]
        return self._phrase_ids[phrase_indices], filler_rows

    def map_candidates_to_rows(self) -> Array:
        """Return the row of each candidate's scheme, or -1 if the candidate is not a phrase."""
        return build_candidate_row_map(self.mining, self._phrase_ids, self._groups.span_rows)


class Schemes(Inventory[SchemeRows]):
    """Phrases with a slot `|` for each leaf kernel, as `Analysis.scheme_list` returns them.

    `count` sums the uses of a scheme's phrases, and `variety` is how many phrases it has: the
    number of different ways in which its slots are filled.

    Example:
        >>> schemes = analysis.scheme_list()
        >>> schemes.fillers(schemes.find(" the | of | "), slot=0).text.iloc[0]
        'Department'
    """

    def __init__(self, subphrases: Subphrases, lexicon: Kernels) -> None:
        super().__init__(SchemeRows(subphrases, lexicon))

    def rows_of_candidates(self) -> Array:
        """Return the row of each candidate's scheme, or -1 if the candidate is not a phrase."""
        return self.source.map_candidates_to_rows()

    def has_letters(self) -> Array:
        """Return a mask of the schemes that contain at least one letter."""
        return self._matcher.match_regex(r"\pL")

    def instances(self, row: int) -> Inventory:
        """Return the phrases that have the scheme in `row`, by descending use count."""
        return rank_by_uses(self.source.mining, self.source.get_phrase_ids(row))

    def fillers(self, row: int, slot: int, limit: int | None = None) -> pd.DataFrame:
        """Return the `limit` most frequent fillers of the zero-based `slot` of the scheme in `row`.
        The columns are text and count, and the index is the lexicon row.
        """
        phrase_ids, filler_rows = self.source.get_filler_rows(row, slot)
        counts = np.bincount(filler_rows, self.source.mining.uses[phrase_ids]).astype(np.int64)
        top_rows = argsort_descending(counts)[: np.count_nonzero(counts)][:limit]
        texts = pd.array(self.source.lexicon.texts(top_rows), dtype="str")
        return pd.DataFrame({"text": texts, "count": counts[top_rows]}, index=top_rows)

    def all_fillers(self, row: int) -> pd.DataFrame:
        """Return the fillers of every slot of the scheme in `row`: slot (from 1), text, count."""
        slots = range(self.columns["slots"].iloc[row])
        tables = [self.fillers(row, slot).assign(slot=slot + 1) for slot in slots]
        return pd.concat(tables or [pd.DataFrame()]).reindex(columns=["slot", "text", "count"])

    def filler_spans(self, row: int, slot: int, entry: int) -> Spans:
        """Return the uses counted for the filler with index `entry` in `fillers(row, slot)`."""
        phrase_ids, filler_rows = self.source.get_filler_rows(row, slot)
        return find_use_spans(self.source.mining, phrase_ids[filler_rows == entry])


@jit
def _write_schemes(
    text: Array,
    positions: Array,
    phrase_offsets: Array,
    first_slot: Array,
    slot_starts: Array,
    slot_stops: Array,
    slot_symbol: int,
) -> tuple[Array, Array]:
    """Return the concatenated symbols of each phrase's scheme, and the boundaries between schemes.

    positions: uint32 (phrases,), in `text`. phrase_offsets, first_slot: int64 (phrases + 1,).
    slot_starts, slot_stops: int64 offsets into the concatenated phrases. Slots ascend and none is
    empty, so a scheme is no longer than its phrase. Returns uint32 symbols and int64 boundaries.
    """
    symbols = np.empty(phrase_offsets[-1], np.uint32)
    boundaries = np.zeros(len(phrase_offsets), np.int64)
    output_length = 0
    for phrase in range(len(positions)):
        offset, slot = phrase_offsets[phrase], first_slot[phrase]
        while offset < phrase_offsets[phrase + 1]:
            if slot < first_slot[phrase + 1] and slot_starts[slot] == offset:
                symbols[output_length] = slot_symbol
                offset = slot_stops[slot]
                slot += 1
            else:
                symbols[output_length] = text[positions[phrase] + offset - phrase_offsets[phrase]]
                offset += 1
            output_length += 1
        boundaries[phrase + 1] = output_length
    return symbols, boundaries
