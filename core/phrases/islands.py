"""Islands: spans that no phrase known from earlier sentences covers, in corpus order."""

import numpy as np
import pandas as pd

from phrasescope.corpus.tokeniser import SENTENCE_END_ID
from phrasescope.formatting import UNK
from phrasescope.index.candidates import EMPTY
from phrasescope.phrases.function_words import FunctionWords
from phrasescope.phrases.schemes import split_around_spans
from phrasescope.query.inventory import Inventory
from phrasescope.query.row_sources import GroupedSpanRows
from phrasescope.runtime.arrays import SpanGroups
from phrasescope.runtime.caching import cache_on_instance
from phrasescope.runtime.jit import Array, Integer, jit
from phrasescope.runtime.threads import map_parallel, split_into_blocks

_NO_POSITION = np.iinfo(np.uint32).max
_FIRST_OCCURRENCE, _LEFT_BRANCH, _RIGHT_BRANCH = range(3)
_BLOCK_SIZE = 1 << 20

type Islands = Inventory[IslandRows]


class IslandRows(GroupedSpanRows):
    """The distinct extended islands. `count` is the number of occurrences as an island."""

    def __init__(self, function_words: FunctionWords) -> None:
        self.function_words, mining = function_words, function_words.mining
        candidates, symbols = mining.candidates, mining.symbols
        first_positions = np.full((len(candidates), 3), _NO_POSITION, np.uint32)
        _fill_first_positions(
            symbols.ids, candidates.longest, candidates.length, candidates.prefix, first_positions
        )
        known_from = np.maximum(first_positions[:, _LEFT_BRANCH], first_positions[:, _RIGHT_BRANCH])
        has_function_prefix, has_function_suffix = function_words.get_proper_affix_masks()
        arrays = (
            candidates.longest,
            candidates.length,
            candidates.prefix,
            known_from,
            has_function_prefix,
            has_function_suffix,
            function_words.is_member,
        )
        max_function_word_length = int(candidates.length[function_words.ids].max(initial=0))
        block_islands = map_parallel(
            lambda block: _find_islands(
                *arrays, max_function_word_length, symbols.sentence_starts[block[0] : block[1] + 1]
            ),
            split_into_blocks(symbols.sentence_starts, _BLOCK_SIZE),
        )
        islands = np.concatenate(block_islands)
        islands = islands[~symbols.mask_sentences(mining.set_aside)[islands[:, 0]]]
        self.unextended_starts, self.unextended_stops, starts, stops = islands.T
        """The unextended islands, as symbol positions."""
        self.unextended_offsets = (
            symbols.get_offsets(self.unextended_starts),
            symbols.get_offsets(self.unextended_stops),
        )
        """The `(starts, stops)` of the unextended islands, as character offsets."""

        groups = SpanGroups.from_spans(symbols.ids, starts, stops)
        starts, stops = symbols.get_offsets(starts), symbols.get_offsets(stops)
        columns = {
            "new_words": mining.tokens.count_words_in_spans(
                *(offsets[groups.example_spans] for offsets in self.unextended_offsets)
            ),
            "first_sentence": mining.corpus.sentence_at(starts[groups.example_spans]) + 1,
        }
        super().__init__(mining.corpus, starts, stops, groups, columns)

    def get_sentence_islands(self, sentence: int) -> pd.DataFrame:
        """Return the unextended and extended island offsets within the zero-based `sentence`."""
        sentence = range(len(self.corpus.sentences))[sentence]
        start, stop = self.corpus.sentence_starts[sentence : sentence + 2]
        rows = slice(*self.unextended_offsets[0].searchsorted([start, stop]))
        offset_arrays = (*self.unextended_offsets, self.starts, self.stops)
        names = ("start", "stop", "extended_start", "extended_stop")
        return pd.DataFrame(
            {
                name: offsets[rows] - start
                for name, offsets in zip(names, offset_arrays, strict=True)
            }
        )

    @cache_on_instance()
    def find_example_sentence(self) -> int:
        """Return the index of the sentence in the last third of the corpus that is closest to
        having 3 islands and 110 characters.
        """
        boundaries = self.corpus.sentence_starts
        island_counts = np.diff(self.unextended_offsets[0].searchsorted(boundaries))
        penalties = np.abs(island_counts - 3) * 100 + np.abs(np.diff(boundaries) - 110)
        last_third_start = 2 * len(island_counts) // 3
        return last_third_start + int(penalties[last_third_start:].argmin())

    def format_with_unk(self, sentence: int) -> str:
        """Return the text of the zero-based `sentence` with each island replaced by UNK."""
        islands = self.get_sentence_islands(sentence)
        spans = zip(islands["start"], islands["stop"], strict=True)
        return UNK.join(split_around_spans(self.corpus.sentences[sentence], spans))

    def compute_share_by_part(self, part_count: int = 50) -> pd.DataFrame:
        """Return the fraction of characters in islands, for `part_count` equal sentence ranges."""
        corpus, part_starts = self.corpus, self.corpus.equal_parts(part_count)
        boundaries = corpus.sentence_starts[part_starts]
        cumulative_lengths = np.append(
            0, np.cumsum(self.unextended_offsets[1] - self.unextended_offsets[0])
        )
        island_lengths = np.diff(
            cumulative_lengths[self.unextended_offsets[0].searchsorted(boundaries)]
        )
        lengths = np.diff(corpus.sentence_starts) - 1
        lengths[self.function_words.mining.set_aside] = 0
        share = island_lengths / np.maximum(np.add.reduceat(lengths, part_starts[:-1]), 1)
        return pd.DataFrame(
            {"first": part_starts[:-1] + 1, "last": part_starts[1:], "share": share}
        )


@jit
def _fill_first_positions(
    text: Array, longest: Array, length: Array, prefix: Array, first_positions: Array
) -> None:
    """Fill `first_positions` with three positions per candidate: its first occurrence, the first
    that gives it a second left context, and the first that gives it a second right context.

    first_positions: uint32 (candidates, 3), initialized to _NO_POSITION. text: unsigned
    (positions,), ending in END, which position -1 wraps to. The other arrays are those of
    `Candidates`.
    """
    for position in range(len(text) - 1, -1, -1):
        first_positions[longest[position], _FIRST_OCCURRENCE] = position
    for candidate in range(len(length) - 1, 0, -1):
        parent = prefix[candidate]
        first_positions[parent, _FIRST_OCCURRENCE] = min(
            first_positions[parent, _FIRST_OCCURRENCE],
            first_positions[candidate, _FIRST_OCCURRENCE],
        )

    def record_occurrence(candidate: int, position: Integer, next_left_branch: int) -> None:
        """Update `candidate` for a group of occurrences with the same continuation. The first is at
        `position`, and the first with a different left symbol is at `next_left_branch`.
        """
        first_position, symbol_count = (
            np.int64(first_positions[candidate, _FIRST_OCCURRENCE]),
            length[candidate],
        )
        left, right = text[position - 1], text[position + symbol_count]
        left_branch = (
            position
            if left == SENTENCE_END_ID or left != text[first_position - 1]
            else next_left_branch
        )
        first_positions[candidate, _LEFT_BRANCH] = min(
            first_positions[candidate, _LEFT_BRANCH], left_branch
        )
        if right == SENTENCE_END_ID or right != text[first_position + symbol_count]:
            first_positions[candidate, _RIGHT_BRANCH] = min(
                first_positions[candidate, _RIGHT_BRANCH], position
            )

    for position in range(len(text)):
        record_occurrence(longest[position], position, _NO_POSITION)
    for candidate in range(len(length) - 1, 0, -1):
        record_occurrence(
            prefix[candidate],
            np.int64(first_positions[candidate, _FIRST_OCCURRENCE]),
            first_positions[candidate, _LEFT_BRANCH],
        )


@jit
def _find_islands(
    longest: Array,
    length: Array,
    prefix: Array,
    known_from: Array,
    has_function_prefix: Array,
    has_function_suffix: Array,
    is_function_word: Array,
    max_function_word_length: int,
    sentence_starts: Array,
) -> Array:
    """Return the islands of a sentence range as rows of (start, stop, extended start, extended
    stop).

    The first three arrays are those of `Candidates`. known_from: uint32, and the three masks: bool,
    all (candidates,). sentence_starts: int64 (sentences + 1,). The rows are int64, in corpus order.
    """
    islands = np.empty((sentence_starts[-1] - sentence_starts[0], 4), np.int64)
    island_count = 0
    for sentence in range(len(sentence_starts) - 1):
        start, stop = sentence_starts[sentence], sentence_starts[sentence + 1] - 1
        first_island, covered_stop = island_count, start
        for position in range(start, stop):
            candidate = longest[position]
            while position + length[candidate] > max(covered_stop, position):
                candidate_stop = position + length[candidate]
                if not (has_function_prefix[candidate] or position == start):
                    break  # no shorter candidate here has a function-word prefix either
                if known_from[candidate] < start and (
                    has_function_suffix[candidate] or candidate_stop == stop
                ):
                    covered_stop = candidate_stop
                candidate = prefix[candidate]
            if covered_stop <= position:
                if island_count == first_island or islands[island_count - 1, 1] != position:
                    islands[island_count, 0] = position
                    island_count += 1
                islands[island_count - 1, 1] = position + 1

        for island in islands[first_island:island_count]:
            candidate = longest[island[1]]
            while candidate != EMPTY and not is_function_word[candidate]:
                candidate = prefix[candidate]
            island[2], island[3] = island[0], island[1] + length[candidate]
            for symbol_count in range(min(max_function_word_length, island[0] - start), 0, -1):
                candidate = longest[island[0] - symbol_count]
                while length[candidate] > symbol_count:
                    candidate = prefix[candidate]
                if length[candidate] == symbol_count and is_function_word[candidate]:
                    island[2] = island[0] - symbol_count
                    break
    return islands[:island_count].copy()
