"""The profile of a word or pattern: its forms, its collocates and the list rows that contain it."""

from collections import Counter
from dataclasses import replace

import numpy as np

from phrasescope.analysis import Analysis, DataSource, get_corpus
from phrasescope.corpus.lemmas import get_lemma_layer, has_lemmas
from phrasescope.lexical.collocation import Collocates
from phrasescope.lexical.word_sequences import WordSequenceRows
from phrasescope.mining.lookup import CandidateRows, get_all_uses
from phrasescope.options import DEFAULT_WINDOW_SIZE
from phrasescope.phrases.schemes import Schemes
from phrasescope.query.inventory import Inventory
from phrasescope.query.list_search import Search
from phrasescope.query.patterns.syntax import build_lemma_pattern, is_literal
from phrasescope.query.row_sources import FormRows, RecountedRows, SubsetRows
from phrasescope.query.search import Hits, Query, get_query_index, to_query
from phrasescope.runtime.caching import cache_on_instance
from phrasescope.runtime.jit import Array
from phrasescope.table_spec import get_feature_specs, get_profile_spec, get_spec
from phrasescope.units.lexical_units import Dictionary, UnitsByMeasure

_CACHED_LIST_COUNT = 16


class Profile:
    """The profile of one word or pattern, as the Search page shows it. Each list is computed on
    first use, and provides the `spans` of each row.

    Args:
        studied: An analysis, or a corpus, which has no expressions, phrases or schemes.
        pattern: As for `find`, or a `Query`.
        units: Lexical units under "dice" and "gravity", which override the paper's settings.

    Attributes:
        hits: The result of `find`. `dispersion` and `Timeline` count the hits by group and period.

    Example:
        >>> profile = ps.Profile(analysis, "{take}")
        >>> profile.forms().text(0), profile.holders("dice_units").text(2)
        ('take', 'took office')
    """

    def __init__(
        self, studied: DataSource, pattern: str | Query, units: UnitsByMeasure | None = None
    ) -> None:
        self._source, self._units = studied, units
        self.hits = to_query(pattern).hits(get_corpus(studied))

    @cache_on_instance(4)
    def forms(self, slot: int | None = None) -> Inventory:
        """Return the matched forms, or the fillers of the zero-based `slot`, with count,
        per_million, range and dp.
        """
        return Inventory(FormRows(self.hits, slot))

    @cache_on_instance(2)
    def collocates(
        self, left: int = DEFAULT_WINDOW_SIZE, right: int = DEFAULT_WINDOW_SIZE
    ) -> Collocates:
        """Return the collocates within `left` words before and `right` words after each hit."""
        return Collocates(self.hits, left, right)

    @property
    def holder_names(self) -> tuple[str, ...]:
        """The list names that `holders` accepts for this source."""
        return tuple(get_feature_specs("profile", self._source))

    @cache_on_instance(_CACHED_LIST_COUNT)
    def holders(self, name: str, words: int = 4) -> Inventory:
        """Return the rows of the list `name` that contain the pattern.

        Args:
            name: "expressions", "names", "frames" and lists from `register_table` keep their own
                counts, which are of the whole corpus. For "phrases", "schemes", "dice_units" and
                "gravity_units", the count is of the uses that contain a hit.
            words: The length of frames.
        """
        select_rows = get_profile_spec(name).select_rows or select_matching_rows
        inventory = get_spec(name).build_inventory(self._source, units=self._units, words=words)
        return select_rows(self._source, inventory, self.hits)

    def lemma_query(self) -> Query | None:
        """Return a query for all inflected forms of a plain pattern, such as `{take} {place}` for
        `took place`, or None if there is none.
        """
        hits, corpus = self.hits, self.hits.corpus
        if not (len(hits) and is_literal(hits.query.pattern) and has_lemmas(corpus)):
            return None
        lemmas = get_lemma_layer(corpus, get_query_index(hits.query, corpus).folding)
        sample = hits.take(np.arange(0, len(hits), len(hits) // 200 + 1))
        bounds = zip(*lemmas.find_token_ranges(sample.starts, sample.stops), strict=True)
        ((ids, _),) = Counter(tuple(lemmas.ids[start:stop]) for start, stop in bounds).most_common(
            1
        )
        if not ids or not lemmas.is_word[list(ids)].all():
            return None
        pattern = build_lemma_pattern(lemmas.vocabulary[lemma] for lemma in ids)
        return replace(hits.query, pattern=pattern, wildcards=True)


def select_matching_rows(source: DataSource, inventory: Inventory, hits: Hits) -> Inventory:
    """Select the rows whose text matches the query of `hits` as whole words."""
    query = hits.query
    search = Search(
        query.pattern,
        "words",
        ignore_case=not query.match_case,
        ignore_marks=query.ignore_marks,
        wildcards=query.wildcards,
    )
    return Inventory(SubsetRows(inventory, np.flatnonzero(inventory.matching(search))))


def select_word_rows(
    source: DataSource, inventory: Inventory[WordSequenceRows], hits: Hits
) -> Inventory:
    """Select the rows whose fixed words contain a hit, ignoring the query's `where`."""
    if hits.query.where:
        hits = replace(hits.query, where=()).hits(hits.corpus)
    return Inventory(SubsetRows(inventory, np.flatnonzero(inventory.source.match_hits(hits))))


def select_unit_uses(source: DataSource, units: Dictionary, hits: Hits) -> Inventory:
    """Count the occurrences of each unit that contain one of `hits`."""
    starts, stops = units.source.starts, units.source.stops
    uses = np.flatnonzero(hits.held_by(starts, stops))
    return Inventory(
        RecountedRows(units, units.source.groups.span_rows[uses], starts[uses], stops[uses])
    )


def select_phrase_uses(
    analysis: Analysis, phrases: Inventory[CandidateRows], hits: Hits
) -> Inventory:
    """Count the uses of each phrase that contain one of `hits`."""
    return _count_candidate_uses(analysis, phrases, phrases.source.map_candidates_to_rows(), hits)


def select_scheme_uses(analysis: Analysis, schemes: Schemes, hits: Hits) -> Inventory:
    """As `select_phrase_uses`, for the schemes that have both a slot and a letter."""
    rows = schemes.source.map_candidates_to_rows()
    is_pattern = np.append(schemes.has_letters() & schemes.matching(slots=(1, None)), False)
    return _count_candidate_uses(analysis, schemes, np.where(is_pattern[rows], rows, -1), hits)


def _count_candidate_uses(
    analysis: Analysis, inventory: Inventory, candidate_rows: Array, hits: Hits
) -> Inventory:
    """`candidate_rows` maps each candidate id to its row in `inventory`, or to -1."""
    candidates, starts, stops = get_all_uses(analysis.mining)
    uses = np.flatnonzero(hits.held_by(starts, stops))
    uses = uses[candidate_rows[candidates[uses]] >= 0]
    return Inventory(
        RecountedRows(inventory, candidate_rows[candidates[uses]], starts[uses], stops[uses])
    )
