"""A layer: a corpus encoded as integer ids of characters, tokens or folded words."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from phrasescope.corpus.folding import Normaliser
from phrasescope.corpus.induced_words import InducedWords
from phrasescope.corpus.model import SENTENCE_END, Corpus, normalize_line
from phrasescope.corpus.tokeniser import (
    SENTENCE_END_ID,
    TokenizedText,
    TokenizerConfig,
    tokenize_text,
)
from phrasescope.corpus.word_source import induce_words
from phrasescope.runtime.arrays import (
    count_true_in_spans,
    count_values,
    find_positions,
    search_sorted,
)
from phrasescope.runtime.caching import cache_on_instance
from phrasescope.runtime.jit import Array
from phrasescope.runtime.progress import FractionCallback, ignore_progress
from phrasescope.runtime.read_only import make_read_only
from phrasescope.runtime.threads import map_parallel, split_into_blocks

UNKNOWN_ID = -1
"""The id of a token that is not in the vocabulary."""

_BLOCK_CHARACTERS = 1 << 21
_SKIP_INDEX_BITS = 6
_WORD_CONNECTORS = frozenset(".,:/&")


class EncodedText(NamedTuple):
    """A text encoded with a layer's vocabulary: the id and character offsets of each token."""

    ids: Array
    starts: Array
    stops: Array


@dataclass(frozen=True, eq=False)
class Layer:
    """A corpus as a sequence of token ids.

    A *type* is an entry of `vocabulary`, a *position* an index into `ids`, and an *offset* an index
    into the text of the corpus.
    """

    tokenizer: TokenizerConfig
    normaliser: Normaliser
    vocabulary: list[str]
    """The normalised spelling of each type. The sentence end is first."""
    ids: Array
    """The vocabulary index of each token, with the id of the sentence end after each sentence."""
    bounds: tuple[Array, Array] | None
    """uint32: the start and stop offsets of each token. None if every token is one code point."""
    induction: InducedWords | None = None
    """The word boundaries that were used, if the tokens are induced words."""

    def __post_init__(self) -> None:
        for array in (self.ids, *(self.bounds or ())):
            make_read_only(array)

    @classmethod
    def from_corpus(
        cls,
        corpus: Corpus,
        tokenizer: TokenizerConfig,
        normaliser: Normaliser,
        on_progress: FractionCallback = ignore_progress,
    ) -> Self:
        """Tokenise and encode `corpus`, in parallel over blocks of sentences."""
        induction = induce_words(corpus) if tokenizer.unspaced == "induced" else None
        is_boundary = induction.cuts if induction else None

        def tokenize_block(block: tuple[int, int]) -> TokenizedText:
            start, stop = corpus.sentence_starts[list(block)].tolist()
            tokenized = tokenize_text(
                corpus.text[start:stop],
                tokenizer,
                None if is_boundary is None else is_boundary[start:],
            )
            starts, stops = (
                tokenized.starts,
                tokenized.stops[: 0 if tokenizer.with_spaces else None],
            )
            if tokenizer.with_spaces and len(starts) == stop - start:
                starts = starts[:0]  # offset == index: saves 4 bytes per character
            types = list(map(normaliser, tokenized.types))
            return TokenizedText(types, tokenized.type_ids, starts + start, stops + start)

        block_ranges = split_into_blocks(corpus.sentence_starts, _BLOCK_CHARACTERS)
        tokenized_blocks = map_parallel(tokenize_block, block_ranges, on_progress)
        vocabulary, id_maps = build_vocabulary([tokenized.types for tokenized in tokenized_blocks])
        ids = np.concatenate(
            [
                id_map.take(tokenized.type_ids)
                for id_map, tokenized in zip(id_maps, tokenized_blocks, strict=True)
            ]
        )
        if not tokenizer.with_spaces:
            starts, stops = zip(
                *((tokenized.starts, tokenized.stops) for tokenized in tokenized_blocks),
                strict=True,
            )
            return cls(
                tokenizer,
                normaliser,
                vocabulary,
                ids,
                (np.hstack(starts), np.hstack(stops)),
                induction,
            )
        if len(ids) == len(corpus.text):
            return cls(tokenizer, normaliser, vocabulary, ids, None, induction)
        block_starts = [
            tokenized.starts
            if len(tokenized.starts)
            else np.arange(*corpus.sentence_starts[list(block)])
            for tokenized, block in zip(tokenized_blocks, block_ranges, strict=True)
        ]
        offsets = np.concatenate(
            [*block_starts, [len(corpus.text)]], dtype=np.uint32, casting="unsafe"
        )
        return cls(tokenizer, normaliser, vocabulary, ids, (offsets[:-1], offsets[1:]), induction)

    @classmethod
    def from_widths(
        cls,
        tokenizer: TokenizerConfig,
        normaliser: Normaliser,
        vocabulary: list[str],
        ids: Array,
        widths: Array,
    ) -> Self:
        """Build a layer whose tokens cover the text without gaps. `widths` holds the number of code
        points in each token.
        """
        if widths.max() == 1:
            return cls(tokenizer, normaliser, vocabulary, ids, None)
        offsets = np.zeros(len(ids) + 1, np.uint32)
        np.cumsum(widths, dtype=np.uint32, out=offsets[1:])
        return cls(tokenizer, normaliser, vocabulary, ids, (offsets[:-1], offsets[1:]))

    def normalize(self, normaliser: Normaliser) -> Self:
        """Return a layer of the same tokens, in which the types that `normaliser` maps to one
        spelling are merged.
        """
        spellings = [SENTENCE_END, *normaliser("\n".join(self.vocabulary[1:])).split("\n")]
        vocabulary, (id_map,) = build_vocabulary([spellings])
        return replace(
            self, normaliser=normaliser, vocabulary=vocabulary, ids=id_map.take(self.ids)
        )

    def encode(self, text: str) -> EncodedText:
        """Tokenise, normalise and encode `text` as one line, in the same way as the corpus."""
        return self.encode_lines(normalize_line(text))

    def encode_lines(self, text: str) -> EncodedText:
        """As `encode`, but keep the line breaks in `text` and do not compose its accents."""
        tokenized = tokenize_text(
            text, self.tokenizer, self.induction.segment_line(text) if self.induction else None
        )
        ids = [
            self.type_to_id.get(self.normaliser(spelling), UNKNOWN_ID)
            for spelling in tokenized.types
        ]
        bounds = tokenized.starts.astype(np.int64), tokenized.stops.astype(np.int64)
        return EncodedText(np.array(ids, np.int64)[tokenized.type_ids], *bounds)

    # The vocabulary

    @property
    @cache_on_instance()
    def type_to_id(self) -> dict[str, int]:
        return {text: type_id for type_id, text in enumerate(self.vocabulary)}

    @property
    @cache_on_instance()
    def frequencies(self) -> Array:
        return make_read_only(count_values(self.ids, np.zeros(len(self.vocabulary), np.int64)))

    @property
    @cache_on_instance()
    def is_word(self) -> Array:
        """For each type, whether it is a word or clitic (such as `'s`) and not punctuation."""
        flags = [text.lstrip("' ")[:1].isalnum() for text in self.vocabulary]
        return make_read_only(np.array(flags))

    # Positions

    @property
    @cache_on_instance()
    def sentence_starts(self) -> Array:
        """The position in `ids` of each sentence, then the length of `ids`."""
        return make_read_only(
            np.concatenate([[0], np.flatnonzero(self.ids == SENTENCE_END_ID) + 1])
        )

    @property
    def token_count(self) -> int:
        """The number of tokens, excluding sentence ends."""
        return len(self.ids) - len(self.sentence_starts) + 1

    def find_positions(self, type_mask: Array) -> Array:
        """Return the positions of the tokens whose types `type_mask` selects."""
        return find_positions(self.ids, type_mask, int(self.frequencies @ type_mask))

    def build_type_mask(self, *type_ids: int) -> Array:
        """Return a mask over the vocabulary that is True for `type_ids`."""
        return np.isin(np.arange(len(self.vocabulary)), type_ids)

    def mask_sentences(self, sentence_indices: Array) -> Array:
        """Return a mask over positions that is True in the sentences at `sentence_indices`."""
        mask = np.zeros(len(self.sentence_starts) - 1, np.bool_)
        mask[sentence_indices] = True
        return mask.repeat(np.diff(self.sentence_starts))

    def count_words_in_ranges(self, token_starts: Array, token_stops: Array) -> Array:
        """Count the words in each range of positions `[token_starts, token_stops)`. Tokens joined
        by a connector, as in `U.S.` or `1,000`, count as one word.
        """
        word_counts = count_true_in_spans(self.is_word.take(self.ids), token_starts, token_stops)
        return word_counts - count_true_in_spans(
            self._continues_word, np.minimum(token_starts + 2, token_stops), token_stops
        )

    @property
    @cache_on_instance()
    def _continues_word(self) -> Array:
        """For each token, whether a single connector with no spaces joins it to the
        previous word.
        """
        mask = np.zeros(len(self.ids), np.bool_)
        if self.tokenizer.unit == "words":
            is_connector = np.array([text in _WORD_CONNECTORS for text in self.vocabulary])
            connectors = np.flatnonzero(is_connector.take(self.ids[1:-1])) + 1
            for neighbor_shift, right_shift in ((-1, 0), (1, 1)):
                is_adjacent = (
                    self.stops[connectors + right_shift - 1]
                    == self.starts[connectors + right_shift]
                )
                connectors = connectors[
                    is_adjacent & self.is_word[self.ids[connectors + neighbor_shift]]
                ]
            mask[connectors + 1] = True
        return mask

    # Offsets in the text

    def get_offsets(self, positions: Array) -> Array:
        """Return the int64 start offsets of the tokens at `positions`."""
        offsets = positions if self.bounds is None else self.bounds[0][positions]
        return offsets.astype(np.int64, copy=False)

    def compute_widths(self) -> Array:
        """Return the number of code points in each token, as `from_widths` takes them."""
        if self.bounds is None:
            return np.ones(len(self.ids), np.uint16)
        return (self.stops - self.starts).astype(np.uint16)

    @property
    def starts(self) -> Array:
        return self._explicit_bounds[0]

    @property
    def stops(self) -> Array:
        return self._explicit_bounds[1]

    @property
    @cache_on_instance()
    def _explicit_bounds(self) -> tuple[Array, Array]:
        if self.bounds is not None:
            return self.bounds
        offsets = make_read_only(np.arange(len(self.ids) + 1, dtype=np.uint32))
        return offsets[:-1], offsets[1:]

    def find_next_tokens(self, offsets: Array) -> Array:
        """Return the position of the first token that stops after each of `offsets`."""
        return search_sorted(self.stops, offsets + 1)

    def find_previous_tokens(self, offsets: Array) -> Array:
        """Return the position of the last token that starts before each of `offsets`. Offset 0
        gives -1, which indexes the final sentence end.
        """
        return search_sorted(self.starts, offsets) - 1

    def find_token_ranges(self, starts: Array, stops: Array) -> tuple[Array, Array]:
        """Return the position range `[start, stop)` of the tokens that overlap each
        character span.
        """
        token_starts = search_sorted(
            self.stops, starts + 1, self._skip_index.take(starts >> _SKIP_INDEX_BITS)
        )
        token_stops = search_sorted(self.starts, stops, token_starts)
        return token_starts, np.where(stops > starts, token_stops, token_starts)

    @property
    @cache_on_instance()
    def _skip_index(self) -> Array:
        """The token position at every 64th offset. A search that starts there avoids the cache
        misses of a binary search over a large corpus.
        """
        return self.find_next_tokens(
            np.arange(0, self.stops[-1] + 1, 1 << _SKIP_INDEX_BITS)
        ).astype(np.uint32)

    def are_token_aligned(
        self, token_starts: Array, token_stops: Array, starts: Array, stops: Array
    ) -> Array:
        """Return whether each character span `[starts, stops)` fully contains the tokens that it
        overlaps, which are at positions `[token_starts, token_stops)`.
        """
        return (self.starts[token_starts] >= starts) & (self.stops[token_stops - 1] <= stops)

    def count_words_in_spans(self, starts: Array, stops: Array) -> Array:
        """Count the words that overlap each character span `[starts, stops)`."""
        return self.count_words_in_ranges(*self.find_token_ranges(starts, stops))

    def count_tokens_in_spans(self, starts: Array, stops: Array, type_mask: Array) -> Array:
        """Count the tokens that overlap each character span and have a type in `type_mask`."""
        return count_true_in_spans(type_mask.take(self.ids), *self.find_token_ranges(starts, stops))


def build_vocabulary(spelling_lists: list[list[str]]) -> tuple[list[str], list[Array]]:
    """Return the sorted vocabulary of all `spelling_lists`, with the sentence end first, and each
    list encoded as ids.
    """
    vocabulary = [SENTENCE_END, *sorted(set().union(*spelling_lists) - {SENTENCE_END})]
    type_to_id = dict(zip(vocabulary, range(len(vocabulary)), strict=True))
    dtype = np.min_scalar_type(len(vocabulary) - 1)
    return vocabulary, [
        np.array([type_to_id[text] for text in spellings], dtype) for spellings in spelling_lists
    ]
