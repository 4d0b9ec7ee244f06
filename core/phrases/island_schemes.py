"""Island schemes: the phrases that contain UNK after each island is replaced with UNK."""

from dataclasses import replace

import numpy as np
import pandas as pd

from phrasescope.corpus.layer import Layer
from phrasescope.corpus.model import Corpus
from phrasescope.formatting import UNK
from phrasescope.mining.iteration import run_mining
from phrasescope.mining.lookup import build_symbol_spans, find_uses, get_candidate_texts
from phrasescope.phrases.function_words import FunctionWords
from phrasescope.phrases.islands import IslandRows
from phrasescope.phrases.phrase_list import find_phrase_ids
from phrasescope.phrases.schemes import join_with_slots, split_around_spans
from phrasescope.query.inventory import Inventory, RowKind, RowSource
from phrasescope.query.row_sources import GroupedSpanRows
from phrasescope.query.spans import Spans
from phrasescope.runtime.arrays import SpanGroups, argsort_descending, concatenate_ranges
from phrasescope.runtime.jit import Array
from phrasescope.runtime.progress import ProgressCallback

_PRIVATE_USE_RANGES = range(0xE000, 0xF900), range(0xF0000, 0xFFFFE)

type IslandSchemes = Inventory[IslandSchemeRows]


class IslandSchemeRows(RowSource):
    """One row per island scheme. `count` is its use count in the second mining pass, whose index is
    discarded after construction.
    """

    def __init__(self, islands: IslandRows, on_progress: ProgressCallback) -> None:
        self._mining = first_mining = islands.function_words.mining
        corpus, symbols, placeholder = _replace_islands(islands)
        second_mining = run_mining(
            corpus,
            symbols,
            first_mining.max_iterations,
            first_mining.set_aside,
            on_progress,
            first_mining.rules,
        )
        ids = find_phrase_ids(FunctionWords(second_mining, islands.function_words.selection))

        unk_positions = np.flatnonzero(symbols.ids == symbols.type_to_id[placeholder])
        starts = second_mining.candidates.position[ids]
        slot_counts = unk_positions.searchsorted(
            starts + second_mining.candidates.length[ids]
        ) - unk_positions.searchsorted(starts)
        order = argsort_descending(second_mining.uses[ids] * (slot_counts > 0))[
            : np.count_nonzero(slot_counts)
        ]
        self._ids = ids[order]
        self._texts = [
            join_with_slots(text.split(placeholder), UNK)
            for text in get_candidate_texts(second_mining, self._ids)
        ]
        columns = {
            "count": second_mining.uses[self._ids].astype(np.int64),
            "slots": slot_counts[order],
        }
        super().__init__(first_mining.corpus, pd.DataFrame(columns), RowKind.CONTEXTUAL)

        uses = find_uses(second_mining, self._ids)
        removed_before = np.append(
            0, np.cumsum(islands.unextended_stops - islands.unextended_starts - 1)
        )
        self._use_scheme_ids = uses["candidate"]
        self._starts, self._stops = (
            positions + removed_before[unk_positions.searchsorted(positions)]
            for positions in (
                uses["start"],
                uses["start"] + second_mining.candidates.length[self._use_scheme_ids],
            )
        )

    def get_texts(self, rows: Array) -> list[str]:
        return [self._texts[row] for row in rows.tolist()]

    def get_spans(self, row: int) -> Spans:
        starts, stops = self._get_use_positions(row)
        return build_symbol_spans(self._mining, starts, stops - starts)

    def list_instances(self, row: int) -> Inventory:
        """Return the distinct original texts of the uses of the scheme in `row`."""
        symbols, (starts, stops) = self._mining.symbols, self._get_use_positions(row)
        groups = SpanGroups.from_spans(symbols.ids, starts, stops)
        starts, stops = symbols.get_offsets(starts), symbols.get_offsets(stops)
        return Inventory(GroupedSpanRows(self.corpus, starts, stops, groups))

    def _get_use_positions(self, row: int) -> tuple[Array, Array]:
        """Return the uses of the scheme in `row` as symbol ranges in the original corpus."""
        mask = self._use_scheme_ids == self._ids[row]
        return self._starts[mask], self._stops[mask]


def _replace_islands(islands: IslandRows) -> tuple[Corpus, Layer, str]:
    """Replace each island with a private-use character that does not occur in the corpus. Return
    the new corpus, its symbol layer and that character.
    """
    corpus, symbols = islands.corpus, islands.function_words.mining.symbols
    placeholder = next(
        character
        for code_point_range in _PRIVATE_USE_RANGES
        for character in map(chr, code_point_range)
        if character not in corpus.text
    )
    starts, stops = islands.unextended_offsets
    text = placeholder.join(
        split_around_spans(corpus.text, zip(starts.tolist(), stops.tolist(), strict=True))
    )
    removed_before = np.append(0, np.cumsum(stops - starts - 1))
    sentence_starts = (
        corpus.sentence_starts - removed_before[starts.searchsorted(corpus.sentence_starts)]
    )

    ids = symbols.ids.astype(np.min_scalar_type(len(symbols.vocabulary)))
    widths = symbols.compute_widths()
    ids[islands.unextended_starts], widths[islands.unextended_starts] = len(symbols.vocabulary), 1
    removed_positions = concatenate_ranges(
        islands.unextended_starts + 1, islands.unextended_stops - islands.unextended_starts - 1
    )
    ids, widths = np.delete(ids, removed_positions), np.delete(widths, removed_positions)
    return (
        replace(corpus, text=text, sentence_starts=sentence_starts),
        Layer.from_widths(
            symbols.tokenizer, symbols.normaliser, [*symbols.vocabulary, placeholder], ids, widths
        ),
        placeholder,
    )
