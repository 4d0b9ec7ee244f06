"""Conversions between candidate ids, their texts, and the spans that their counts refer to."""

import numpy as np
import pandas as pd

from phrasescope.errors import require_choice
from phrasescope.index.suffixes import PatternBatch
from phrasescope.mining.iteration import MiningResult
from phrasescope.query.inventory import Inventory, RowSource
from phrasescope.query.row_sources import find_first_row
from phrasescope.query.spans import Spans
from phrasescope.query.text_matcher import TextMatcher
from phrasescope.runtime.arrays import argsort_descending
from phrasescope.runtime.caching import cache_on_instance
from phrasescope.runtime.jit import Array

SPAN_KINDS = ("occurrences", "whole_words", "uses", "overlaps")
NO_CANDIDATE = -1


def encode_symbols(mining: MiningResult, text: str) -> Array:
    return mining.symbols.encode(text).ids


def find_candidate_id(mining: MiningResult, text: str) -> int:
    """Return the candidate id of `text`, or NO_CANDIDATE if it is not a candidate."""
    candidate_id = mining.candidates.find_id(encode_symbols(mining, text))
    return NO_CANDIDATE if candidate_id is None else candidate_id


def decode_symbol_ranges(mining: MiningResult, starts: Array, stops: Array) -> list[str]:
    """Return the corpus text of each range `starts[i]:stops[i]` of symbol positions."""
    get_offsets = mining.symbols.get_offsets
    return mining.corpus.slices(get_offsets(starts), get_offsets(stops))


def get_candidate_texts(mining: MiningResult, ids: Array) -> list[str]:
    return decode_symbol_ranges(mining, *mining.candidates.get_spans(ids))


def build_symbol_spans(mining: MiningResult, starts: Array, lengths: Array | int) -> Spans:
    """Return the character spans of `lengths` symbols from the symbol positions `starts`."""
    get_offsets = mining.symbols.get_offsets
    return Spans.of(mining.corpus, get_offsets(starts), get_offsets(starts + lengths))


def find_uses(mining: MiningResult, ids: Array) -> Array:
    """Return the records of the pieces of best decompositions whose candidate is in `ids`."""
    mask = np.zeros(len(mining.candidates), np.bool_)
    mask[ids] = True
    return mining.pieces[np.flatnonzero(mask.take(mining.pieces["candidate"]))]


@cache_on_instance()
def get_all_uses(mining: MiningResult) -> tuple[Array, Array, Array]:
    """Return uint32 arrays with the candidate id, start offset and stop offset, in characters, of
    every piece of a best decomposition.
    """
    ids, starts = mining.pieces["candidate"], mining.pieces["start"]
    bounds = map(mining.symbols.get_offsets, (starts, starts + mining.candidates.length[ids]))
    return ids, next(bounds).astype(np.uint32), next(bounds).astype(np.uint32)


def build_candidate_row_map(mining: MiningResult, ids: Array, rows: Array) -> Array:
    """Return an array indexed by candidate id: `rows[i]` at `ids[i]`, and -1 elsewhere."""
    candidate_rows = np.full(len(mining.candidates), -1, np.int32)
    candidate_rows[ids] = rows
    return candidate_rows


def find_use_spans(mining: MiningResult, ids: Array) -> Spans:
    uses = find_uses(mining, ids)
    return build_symbol_spans(mining, uses["start"], mining.candidates.length[uses["candidate"]])


def find_text_spans(mining: MiningResult, text: str, kind: str) -> Spans:
    """Return the spans of `text` of one `kind`: "occurrences", "whole_words" (the occurrences that
    start and stop at word boundaries), "uses" or "overlaps".
    """
    require_choice("kind", kind, SPAN_KINDS)
    candidates, pattern = mining.candidates, encode_symbols(mining, text)
    if kind in ("uses", "overlaps"):
        records = mining.pieces if kind == "uses" else mining.overlaps
        starts = records["start"][records["candidate"] == find_candidate_id(mining, text)]
    else:
        starts = candidates.find_positions(pattern)
        if kind == "whole_words":
            starts = starts[
                get_word_boundary_mask(mining)[starts]
                & get_word_boundary_mask(mining)[starts + len(pattern)]
            ]
    return build_symbol_spans(mining, starts, len(pattern))


@cache_on_instance()
def get_word_boundary_mask(mining: MiningResult) -> Array:
    """Return the mask of symbol positions that are at a word boundary or hold whitespace."""
    words, symbols = mining.tokens, mining.symbols
    is_boundary = np.zeros(len(mining.corpus.text) + 1, np.bool_)
    is_boundary[words.starts] = is_boundary[words.stops] = True
    if len(symbols.ids) < len(mining.corpus.text):
        is_boundary = is_boundary[symbols.get_offsets(np.arange(len(symbols.ids), dtype=np.uint32))]
    is_space = np.array([text.isspace() for text in symbols.vocabulary])
    return is_boundary[: len(symbols.ids)] | is_space[symbols.ids]


def count_text_spans(mining: MiningResult, text: str) -> dict[str, int]:
    """Return the number of spans of `text` for each kind in SPAN_KINDS."""
    pattern, candidate_id = encode_symbols(mining, text), find_candidate_id(mining, text)
    patterns = PatternBatch(pattern, np.array([0]), np.array([len(pattern)]))
    suffixes, is_boundary = mining.candidates.suffixes, get_word_boundary_mask(mining)
    ids = np.array([] if candidate_id == NO_CANDIDATE else [candidate_id], np.int64)
    return {
        "occurrences": int(suffixes.count_all_occurrences(patterns)[0]),
        "whole_words": int(suffixes.count_all_occurrences(patterns, (is_boundary, is_boundary))[0]),
        "uses": int(mining.uses[ids].sum()),
        "overlaps": int(mining.steps[-1].get_overlap_counts(ids).sum()),
    }


def count_candidates(mining: MiningResult, ids: Array) -> pd.DataFrame:
    """Return the `uses` and `occurrences` of each candidate in `ids`."""
    counts = {"uses": mining.uses[ids], "occurrences": mining.candidates.count_all_occurrences(ids)}
    return pd.DataFrame(counts, dtype=np.int64)


class CandidateRows(RowSource):
    """One row per candidate in `ids`. `span_kind` is one of SPAN_KINDS."""

    def __init__(
        self, mining: MiningResult, ids: Array, columns: pd.DataFrame, span_kind: str = "uses"
    ) -> None:
        super().__init__(mining.corpus, columns)
        self.mining, self.ids, self._span_kind = mining, ids, span_kind

    def get_texts(self, rows: Array) -> list[str]:
        return get_candidate_texts(self.mining, self.ids[rows])

    def get_spans(self, row: int) -> Spans:
        return find_text_spans(self.mining, self.get_text(row), self._span_kind)

    def find_row(self, text: str, matcher: TextMatcher) -> int | None:
        return find_first_row(self.ids == find_candidate_id(self.mining, text))

    def get_positions(self) -> tuple[Array, Array]:
        """Return the start and stop, in symbols, of one occurrence of each row."""
        return self.mining.candidates.get_spans(self.ids)

    def map_candidates_to_rows(self) -> Array:
        """Return the row of each candidate of the mining, or -1 if it has none."""
        return build_candidate_row_map(self.mining, self.ids, np.arange(len(self)))


def rank_by_uses(mining: MiningResult, ids: Array) -> Inventory:
    """Return the candidates in `ids` as an inventory, the most used first."""
    ids = ids[argsort_descending(mining.uses[ids])]
    return Inventory(CandidateRows(mining, ids, count_candidates(mining, ids)))


def build_candidate_inventory(mining: MiningResult) -> Inventory:
    """Return all non-empty candidates, shortest first, with the scores of the last iteration."""
    ids = np.arange(1, len(mining.candidates))
    columns = count_candidates(mining, ids).assign(
        overlaps=mining.steps[-1].get_overlap_counts(ids)
    )
    columns = columns.join(mining.score_all_candidates().take_rows(ids).to_frame())
    return Inventory(CandidateRows(mining, ids, columns, "occurrences"))
