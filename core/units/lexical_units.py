"""Segmentation into lexical units by one measure, level and law, independent of phrase mining."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from phrasescope.corpus.folding import (
    Folding,
    fold_to_lower_case,
    preserve_spelling,
    unify_apostrophes,
)
from phrasescope.corpus.layer import Layer
from phrasescope.corpus.model import Corpus, require_corpus, validate_line
from phrasescope.corpus.segmentation import Segmentation
from phrasescope.corpus.tokeniser import TOKENS, TokenizerConfig
from phrasescope.corpus.word_source import induce_words, resolve_word_source
from phrasescope.corpus.words import get_layer, get_word_tokenizer
from phrasescope.errors import SettingError, require_choice
from phrasescope.options import LAWS, WORD_SOURCES
from phrasescope.query.inventory import Inventory, Listing
from phrasescope.query.list_search import Search
from phrasescope.query.row_sources import GroupedSpanRows
from phrasescope.query.spans import Spans
from phrasescope.query.text_matcher import TextMatcher
from phrasescope.runtime.arrays import SpanGroups, argsort_descending
from phrasescope.runtime.caching import cache_on_instance
from phrasescope.runtime.jit import Array, jit
from phrasescope.units.combinability import MEASURES
from phrasescope.units.laws import CAUSES, JOINED, SENTENCE_END, classify_gaps
from phrasescope.units.pairs import BigramCounts, get_bigram_counts


def lexical_units(
    corpus: Corpus,
    measure: str = "dice",
    level: float | None = None,
    law: str = "average",
    fold_case: bool = True,
    words: str | None = None,
) -> LexicalUnits:
    """Segment a corpus into units at weakly associated token pairs. It need not be mined.

    Args:
        corpus: The corpus. Its pair counts are cached and shared by all measures, levels and laws.
        measure: "dice" or "gravity".
        level: A gap that scores this or less is cut. By default the paper's: -8 for Dice, 1 for
            Gravity.
        law: "average" also cuts a gap that scores below the mean of its two neighbours, and
            "absolute" one below both. With "none", only the level cuts.
        fold_case: Whether to ignore case.
        words: "auto", "dictionary" or "induced" takes as tokens the words that `ps.words` gives
            for that source, as suits Chinese. By default, no knowledge of the language is used,
            and the tokens are induced words if the corpus is counted in those.

    Returns:
        The units, with their frequency `table` and a `segment` method for any sentence.

    Example:
        >>> ps.lexical_units(corpus).segment("We work with our allies in the Middle East.")[-2:]
        ['Middle East', '.']
    """
    require_corpus(corpus)
    require_choice("measure", measure, MEASURES)
    level = MEASURES[measure].default_level if level is None else level
    words = "induced" if words is None and resolve_word_source(corpus) == "induced" else words
    return _intern_units(corpus, LexicalUnits(corpus, measure, level, law, fold_case, words))


@cache_on_instance(3 * len(MEASURES))
def _intern_units(corpus: Corpus, units: LexicalUnits) -> LexicalUnits:
    """Return the cached instance equal to `units`, so that its lists are built only once."""
    return units


@dataclass(frozen=True)
class LexicalUnits:
    """A corpus segmented into lexical units, as `lexical_units` returns it.

    Attributes:
        corpus, measure, level, law, fold_case, words: As for `lexical_units`.

    Example:
        >>> list(ps.lexical_units(corpus, "gravity").table.columns)
        ['text', 'count', 'tokens']
    """

    corpus: Corpus
    measure: str
    level: float
    law: str
    fold_case: bool
    words: str | None = None

    def __post_init__(self) -> None:
        require_choice("measure", self.measure, MEASURES)
        require_choice("law", self.law, LAWS)
        if self.words is not None:
            require_choice("words", self.words, WORD_SOURCES)
        if not isinstance(self.level, Real) or math.isnan(self.level):
            raise SettingError(f"level is {self.level!r}, but must be a number.")

    @property
    def table(self) -> pd.DataFrame:
        """The distinct units by descending frequency: text, count, tokens. The text is lowercase if
        the tokens are, as in the paper. `inventory` uses each unit's most frequent spelling.
        """
        inventory = self.inventory()
        if get_token_layer(self).normaliser is not fold_to_lower_case:
            return inventory.frame()
        source, examples = inventory.source, inventory.source.groups.example_spans
        texts = map(str.lower, self.corpus.slices(source.starts[examples], source.stops[examples]))
        return pd.DataFrame({"text": pd.array(list(texts), dtype="str")}).join(inventory.columns)

    def adjusted(self, **changes: Any) -> LexicalUnits:
        """Return a copy with `changes` applied to its settings, as in `adjusted(level=-6)`."""
        for name in changes:
            require_choice("A setting", name, tuple(field.name for field in fields(self)))
        return replace(self, **changes)

    def curve(self, sentence: str) -> pd.DataFrame:
        """Return one row per gap in `sentence`: left, right, score (NaN for an unseen pair),
        boundary, cause, and the counts f_xy, f_x, f_y, n_x and n_y from which the score is
        computed.
        """
        text = validate_line(sentence)
        ids, starts, stops = get_token_layer(self).encode(text)
        counts, scores, causes = self._score_gaps(ids)
        token_texts = pd.array(
            [text[start:stop] for start, stop in zip(starts, stops, strict=True)], dtype="str"
        )
        columns = {
            "left": token_texts[:-1],
            "right": token_texts[1:],
            "score": np.where(np.isfinite(scores), scores, np.nan),
            "boundary": causes != JOINED,
            "cause": pd.array(np.array(CAUSES)[causes], dtype="str"),
        }
        return pd.DataFrame(columns).join(counts)

    def segment(self, sentence: str) -> list[str]:
        """Return the units of `sentence`, in their original spelling."""
        text, segmentation = validate_line(sentence), self.segmentation(sentence)
        return [
            text[start:stop]
            for start, stop in zip(segmentation.starts, segmentation.stops, strict=True)
        ]

    def segmentation(self, sentence: str | None = None) -> Segmentation:
        """Return the character offsets of the units of `sentence`, or of the corpus if
        it is None.
        """
        if sentence is None:
            tokens = get_token_layer(self)
            starts, stops, causes = tokens.starts, tokens.stops, self.causes()
        else:
            ids, starts, stops = get_token_layer(self).encode(validate_line(sentence))
            causes = np.append(self._score_gaps(ids)[2], np.uint8(SENTENCE_END))[: len(ids)]
        token_starts, token_stops = _find_unit_bounds(causes)
        return Segmentation(self.measure, starts.take(token_starts), stops.take(token_stops - 1))

    def concordance(self, unit: str, sort: str = "corpus") -> pd.DataFrame:
        """Return the `spans` of `unit` as concordance lines, with `sort` as for `Spans.lines`."""
        return self.spans(unit).lines(sort)

    def spans(self, unit: str) -> Spans:
        """Return the spans where `unit` was segmented as one unit. `find` returns all
        occurrences.
        """
        row = self.inventory().find(unit)
        empty = np.empty(0, np.int64)
        return Spans(self.corpus, empty, empty) if row is None else self.inventory().spans(row)

    def histogram(self, bins: int = 50) -> pd.DataFrame:
        """Return a histogram of the corpus's gap scores, with `bins` rows: low, high, gaps."""
        return _compute_histogram(
            get_bigram_counts(get_token_layer(self)), self.measure, bins
        ).copy()

    @cache_on_instance()
    def causes(self) -> Array:
        """Return the boundary cause of the gap after each corpus token, as an index into CAUSES."""
        pairs = get_bigram_counts(get_token_layer(self))
        return classify_gaps(
            pairs.get_pair_scores(self.measure), pairs.pair_ids, self.level, self.law
        )

    @cache_on_instance()
    def inventory(self) -> Dictionary:
        """Return `table` as a list that supports searching, filtering and sorting."""
        return Dictionary(self.corpus, get_token_layer(self), self.causes())

    def _score_gaps(self, ids: Array) -> tuple[pd.DataFrame, Array, Array]:
        """Return the counts, score and boundary cause of each gap in the token sequence `ids`."""
        counts = get_bigram_counts(get_token_layer(self)).get_gap_counts(ids)
        scores = BigramCounts.score_counts(
            self.measure, {name: counts[name].to_numpy() for name in counts}
        )
        gap_indices = np.arange(len(scores), dtype=np.uint32)
        return counts, scores, classify_gaps(scores, gap_indices, self.level, self.law)

    def _get_tokenizer(self) -> TokenizerConfig:
        return TOKENS if self.words is None else get_word_tokenizer(self.corpus, self.words)


type UnitsByMeasure = Mapping[str, LexicalUnits]
"""Lexical units by measure. A missing measure gets the paper's level and law."""


def resolve_units(measure: str, corpus: Corpus, units: UnitsByMeasure | None) -> LexicalUnits:
    """Return `units[measure]` if present, otherwise the units of `corpus` with default settings."""
    return units[measure] if units and measure in units else lexical_units(corpus, measure)


@dataclass(frozen=True)
class _SampleUnits(LexicalUnits):
    """Units of a sample, which use the whole corpus's `tokenizer` instead of detecting one."""

    tokenizer: TokenizerConfig = TOKENS

    def _get_tokenizer(self) -> TokenizerConfig:
        return self.tokenizer


def sample_units(units: LexicalUnits, sentence_mask: Array) -> LexicalUnits:
    """Return `units` recounted on the sentences in `sentence_mask`, which keep their tokens."""
    corpus, tokenizer = units.corpus, units._get_tokenizer()
    sample = replace(corpus.keep_sentences(sentence_mask), given_language=tokenizer.language)
    if tokenizer.unspaced == "induced":
        character_mask = sentence_mask.repeat(np.diff(corpus.sentence_starts))
        induction = induce_words(corpus).restrict(sample.text, character_mask)
        sample = replace(sample, induction=induction)
    settings = units.measure, units.level, units.law, units.fold_case, units.words
    return _SampleUnits(sample, *settings, tokenizer)


def get_token_layer(units: LexicalUnits) -> Layer:
    """Return the token layer that `units` segments."""
    corpus = units.corpus
    if units.words is None:
        return get_layer(
            corpus, TOKENS, fold_to_lower_case if units.fold_case else unify_apostrophes
        )
    folding = Folding(corpus.language, match_case=not units.fold_case)
    return get_layer(corpus, units._get_tokenizer(), folding)


class UnitRows(GroupedSpanRows):
    """The distinct units that `causes` cuts from `tokens`, each in its most frequent spelling."""

    def __init__(self, corpus: Corpus, tokens: Layer, causes: Array) -> None:
        self._tokens = tokens
        self.token_starts, self.token_stops = _find_unit_bounds(causes)
        """The token range `[start, stop)` of each unit occurrence, in corpus order."""
        groups = SpanGroups.from_spans(tokens.ids, self.token_starts, self.token_stops)
        starts, stops = (
            tokens.starts.take(self.token_starts),
            tokens.stops.take(self.token_stops - 1),
        )
        self._row_token_starts = self.token_starts[groups.example_spans]
        self._token_counts = (
            self.token_stops[groups.example_spans] - self._row_token_starts
        ).astype(np.int64)
        super().__init__(corpus, starts, stops, groups, {"tokens": self._token_counts})

    def get_texts(self, rows: Array) -> list[str]:
        """Return the most frequent spelling of each of `rows`."""
        examples = self._get_spelling_examples()[rows]
        return self.corpus.slices(self.starts[examples], self.stops[examples])

    def get_token_bounds(self) -> tuple[Array, Array]:
        """Return the token range of one occurrence of each row's most frequent spelling."""
        return self.token_starts[self._get_spelling_examples()], self.token_stops[
            self._get_spelling_examples()
        ]

    @cache_on_instance()
    def _get_spelling_examples(self) -> Array:
        """Return, for each row, the index of an occurrence that has its most frequent spelling."""
        surface_ids = get_layer(self.corpus, self._tokens.tokenizer, preserve_spelling).ids
        return self.groups.use_most_frequent_variants(
            SpanGroups.from_spans(surface_ids, self.token_starts, self.token_stops)
        ).example_spans

    def find_row(self, text: str, matcher: TextMatcher) -> int | None:
        """Return the row of the unit that has the same tokens as `text`, or None."""
        rows = np.flatnonzero(self._token_counts == len(self._tokens.encode(text)[0]))
        rows = rows[self._find_matching_indices(self._row_token_starts[rows], text)]
        return int(rows[0]) if len(rows) else None

    def count_words(self) -> Array:
        """Return the number of tokens in each row that are words."""
        return self._tokens.count_words_in_ranges(
            self._row_token_starts, self._row_token_starts + self._token_counts
        )

    def _find_matching_indices(self, positions: Array, text: str) -> Array:
        """Return the indices of the token `positions` at which the tokens of `text` occur."""
        indices = np.arange(len(positions))
        for offset, token_id in enumerate(self._tokens.encode(text)[0].tolist()):
            indices = indices[self._tokens.ids[positions[indices] + offset] == token_id]
        return indices


class Dictionary(Inventory[UnitRows]):
    """The distinct lexical units, as `LexicalUnits.inventory` returns them.

    Example:
        >>> "Middle East" in list(ps.lexical_units(corpus).inventory().holding("east").frame.text)
        True
    """

    def __init__(self, corpus: Corpus, tokens: Layer, causes: Array) -> None:
        super().__init__(UnitRows(corpus, tokens, causes))
        self._tokens = tokens

    def token_bounds(self) -> tuple[Array, Array]:
        """Return the token range `(starts, stops)` of each row's most frequent spelling."""
        return self.source.get_token_bounds()

    def holding(self, words: str, limit: int = 100) -> Listing:
        """Return the first `limit` units that contain `words`, a word or pattern as for `find`."""
        return self.query(Search(words, "words"), limit=limit)

    @cache_on_instance()
    def word_counts(self) -> Array:
        """Return the number of word tokens in each row, excluding punctuation."""
        return self.source.count_words()

    def strong_count(self) -> int:
        """Return the minimum count for lists ranked by association, which overrates rare units: 5,
        or 1 if fewer than 20 multiword units occur 5 times.
        """
        counts = self.source.groups.count[self.word_counts() > 1]
        return 5 if (counts >= 5).sum() >= 20 else 1

    def strongest(self, limit: int = 100) -> pd.DataFrame:
        """Return the top `limit` multiword units by logDice, among those that reach
        `strong_count`.
        """
        mask = self.matching(count=(self.strong_count(), None)) & (self.word_counts() > 1)
        return self.with_association(self.listing(mask, "log_dice", limit).frame)

    def example_word(self) -> str:
        """Return a frequent word, skipping the top ranks, which are mostly function words."""
        frequencies = self._tokens.frequencies * self._tokens.is_word
        return self._tokens.vocabulary[
            argsort_descending(frequencies)[min(int(np.count_nonzero(frequencies)) // 8, 70)]
        ]


@cache_on_instance(len(MEASURES))
def _compute_histogram(pairs: BigramCounts, measure: str, bins: int) -> pd.DataFrame:
    scores, counts = (
        pairs.get_pair_scores(measure)[pairs.is_within_sentence],
        pairs.pair_counts[pairs.is_within_sentence],
    )
    gap_counts, edges = np.histogram(scores, bins, weights=counts.astype(np.int64))
    return pd.DataFrame({"low": edges[:-1], "high": edges[1:], "gaps": gap_counts})


@jit
def _find_unit_bounds(causes: Array) -> tuple[Array, Array]:
    """Return the token range `(starts, stops)` of each unit, as uint32 arrays.

    causes: uint8 (tokens,). Each sentence ends in two SENTENCE_END causes: after its last token,
    and after END itself.
    """
    token_starts, token_stops = np.empty(len(causes), np.uint32), np.empty(len(causes), np.uint32)
    unit_count = unit_start = 0
    is_end_token = False
    for index in range(len(causes)):
        token_starts[np.uint32(unit_count)], token_stops[np.uint32(unit_count)] = (
            unit_start,
            index + 1,
        )
        is_cut = causes[index] != JOINED
        unit_count += is_cut & ~is_end_token
        unit_start = index + 1 if is_cut else unit_start
        is_end_token = (causes[index] == SENTENCE_END) & ~is_end_token
    return token_starts[:unit_count], token_stops[:unit_count]
