"""The function words of one selection, and their matches as prefixes and suffixes of strings."""

from dataclasses import replace

import numpy as np
import pandas as pd

from phrasescope.index.candidates import EMPTY, propagate_minimum
from phrasescope.mining.decomposition import Decomposer
from phrasescope.mining.iteration import MiningResult
from phrasescope.mining.lookup import (
    NO_CANDIDATE,
    CandidateRows,
    count_candidates,
    find_candidate_id,
    get_candidate_texts,
)
from phrasescope.mining.scores import Scores
from phrasescope.phrases import overrides
from phrasescope.phrases.selection import Selection
from phrasescope.phrases.strength import (
    StrengthFactors,
    compute_strength,
    compute_strength_factors,
    find_strongest_rows,
)
from phrasescope.query.inventory import Inventory
from phrasescope.runtime.arrays import argsort_descending
from phrasescope.runtime.caching import cache_on_instance
from phrasescope.runtime.integer_limits import FORBIDDEN_WEIGHT, WEIGHT_SCALE
from phrasescope.runtime.jit import Array

_MAX_WEIGHT = -2 * WEIGHT_SCALE
"""The weight for p_function = 0.25, its maximum."""


class FunctionWords:
    """The candidates that `selection` accepts, given the scores of one `iteration` of `mining`."""

    def __init__(self, mining: MiningResult, selection: Selection, iteration: int = -1) -> None:
        self.mining, self.selection = mining, selection
        self._step = mining.steps[iteration]
        self._sentence_count = mining.sentence_count
        scores, added_ids = self._step.scores, overrides.get_added_ids(mining, selection)
        ids = scores.ids[selection.accepted(self._step, self._sentence_count)]
        if selection.struck:
            ids = ids[
                np.array(
                    [not self.find_struck_words(text) for text in get_candidate_texts(mining, ids)],
                    np.bool_,
                )
            ]
        if self._step is mining.steps[-1] and not np.isin(added_ids, scores.ids).all():
            scores = mining.score_all_candidates()  # a step omits strings with p_function == 0
        self.scores = scores.take_rows(
            np.flatnonzero(np.isin(scores.ids, np.append(ids, added_ids)))
        )
        self.ids = self.scores.ids
        # Added words get the maximum weight, or every split would prefer a single space to them.
        self._weights = np.where(np.isin(self.ids, added_ids), _MAX_WEIGHT, self.scores.weights)

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def has_empty_string(self) -> bool:
        return EMPTY in self.ids[:1]

    @property
    @cache_on_instance()
    def is_member(self) -> Array:
        """A boolean mask over candidate ids that is true for function words."""
        mask = np.zeros(len(self.mining.candidates), np.bool_)
        mask[self.ids] = True
        return mask

    @cache_on_instance()
    def get_inventory(self) -> Inventory[CandidateRows]:
        """Return the function words, ranked by overlaps (as in the paper) or by strength."""
        overlaps = self._step.get_overlap_counts(self.ids)
        measures = {"overlaps": overlaps, "strength": compute_strength(self.mining, self.scores)}
        order = argsort_descending(
            measures["overlaps" if self.selection.kind == "overlap" else "strength"]
        )
        finite_strengths = np.where(np.isinf(measures["strength"]), np.nan, measures["strength"])
        score_frame = self.scores.to_frame().assign(strength=finite_strengths)
        score_frame.insert(0, "overlaps", overlaps)
        ids = self.ids[order]
        columns = score_frame.iloc[order].reset_index(drop=True)
        columns = columns.join(count_candidates(self.mining, ids))
        return Inventory(CandidateRows(self.mining, ids, columns, "occurrences"))

    def get_top_ids(self, limit: int) -> Array:
        """Return the candidate ids of the first `limit` inventory rows, without ranking
        all rows.
        """
        if self.selection.kind == "overlap":
            return self.ids[argsort_descending(self._step.get_overlap_counts(self.ids))[:limit]]
        return self.ids[find_strongest_rows(self.mining, self.scores, limit)]

    def find_near_misses(self, limit: int = 300) -> pd.DataFrame:
        """Return the `limit` most frequent strings that fail exactly one criterion, among those
        that reach half of the count and probability-sum thresholds.
        """
        scores, selection = self._step.scores, self.selection
        failures, counts = (
            selection.failures(self._step, self._sentence_count),
            selection.counts(self._step),
        )
        is_near_miss = (
            (failures.sum(axis=1).to_numpy() == 1)
            & ~np.isin(scores.ids, self.ids)
            & (2.0 * counts >= selection.count_needed(self._sentence_count))
            & (2 * (scores.p_prefix + scores.p_suffix) > selection.min_sum)
        )
        rows = np.flatnonzero(is_near_miss)
        rows = rows[argsort_descending(counts[rows])[:limit]]
        near_miss_scores = scores.take_rows(rows)
        return near_miss_scores.to_frame().assign(
            text=pd.array(get_candidate_texts(self.mining, near_miss_scores.ids), dtype="str"),
            overlaps=self._step.get_overlap_counts(near_miss_scores.ids),
            reason=failures.columns[failures.to_numpy()[rows].argmax(axis=1)],
        )

    def resolve_typed_word(self, text: str) -> str:
        """Return the candidate string for a word typed without edge spaces: `␣him␣` for `him`."""
        word = text.strip()
        if not word or not self.mining.corpus.is_spaced:
            return text
        id_by_form = overrides.find_spacing_variants(self.mining, word)
        return max(
            id_by_form,
            key=lambda form: (self.is_member[id_by_form[form]], form == text != word),
            default=text,
        )

    def is_function_word(self, text: str) -> bool:
        return find_candidate_id(self.mining, text) in self.ids

    def find_struck_words(self, text: str) -> list[str]:
        """Return the struck words that exclude `text` from the function words."""
        return overrides.find_struck_words(self.mining, self.selection, text)

    def get_scores(self, text: str) -> Scores:
        """Return the scores of `text`: one row, or no rows if it is not a candidate."""
        return self._get_candidate_scores(find_candidate_id(self.mining, text))

    def evaluate_criteria(self, text: str) -> pd.DataFrame:
        """Return one row per selection criterion, with the `value` for `text`, the `threshold`,
        whether it `passes`, and the `failure` message. The result is empty if `text` is not a
        candidate.
        """
        step = replace(self._step, scores=self.get_scores(text))
        return self.selection.tests(step, self._sentence_count)

    def why_not(self, text: str) -> list[str]:
        """Return the reasons why `text` is not a function word, or an empty list if it is one."""
        if self.is_function_word(text):
            return []
        criteria = self.evaluate_criteria(text)
        failures = (
            list(criteria["failure"][~criteria["passes"]]) if len(criteria) else ["no candidate"]
        )
        return [f"“{word}” is struck" for word in self.find_struck_words(text)] + failures

    @cache_on_instance(64)
    def _get_candidate_scores(self, candidate: int) -> Scores:
        scores = self._step.scores
        if candidate != NO_CANDIDATE and candidate not in scores.ids:  # its p_function is 0
            scores = self.mining.score_all_candidates()
        return scores.take_rows(np.flatnonzero(scores.ids == candidate))

    def get_strength_factors(self, text: str) -> StrengthFactors | None:
        """Return the strength factors of `text`, or None if it is blank or not a candidate, or if
        the corpus is unspaced.
        """
        candidate = find_candidate_id(self.mining, text)
        has_factors = candidate > EMPTY and text.strip() and self.mining.corpus.is_spaced
        return compute_strength_factors(self.mining, candidate) if has_factors else None

    def get_prefix_lengths(self, ids: Array) -> Array:
        """Return the length of the best function-word prefix of each of `ids`, or -1 for none."""
        lengths, prefix_ranks, _ = self._rank_affixes()
        return lengths[prefix_ranks[ids]]

    def get_suffix_lengths(self, ids: Array) -> Array:
        """Return the length of the best function-word suffix of each of `ids`, or -1 for none."""
        lengths, _, suffix_ranks = self._rank_affixes()
        return lengths[suffix_ranks[ids]]

    def get_proper_affix_masks(self) -> tuple[Array, Array]:
        """Return two masks over candidate ids: whether a proper prefix is a function word, and
        whether a proper suffix is.
        """
        candidates, (_, prefix_ranks, suffix_ranks) = self.mining.candidates, self._rank_affixes()
        return (prefix_ranks < len(self))[candidates.prefix], (suffix_ranks < len(self))[
            candidates.suffix
        ]

    def get_kernel_bounds(self, ids: Array) -> tuple[Array, Array]:
        """Return the kernel's `(starts, stops)` within each of `ids`. An empty kernel is (0, 0)."""
        lengths = self.mining.candidates.length[ids]
        return self.compute_kernel_bounds(ids, ids, np.where(self.is_member[ids], 0, lengths))

    def compute_kernel_bounds(
        self, prefix_ids: Array, suffix_ids: Array, lengths: Array
    ) -> tuple[Array, Array]:
        """Return kernel bounds, as `get_kernel_bounds` does, for arbitrary strings of `lengths`
        symbols whose longest candidate prefixes and suffixes are `prefix_ids` and `suffix_ids`.
        """
        starts = np.maximum(self.get_prefix_lengths(prefix_ids), 0)
        stops = lengths - np.maximum(self.get_suffix_lengths(suffix_ids), 0)
        return starts * (starts < stops), stops * (starts < stops)

    @cache_on_instance()
    def get_decomposer(self) -> Decomposer:
        """Return a decomposer that allows only function words as overlaps."""
        decomposer = Decomposer(self.mining.candidates, FORBIDDEN_WEIGHT, allow_whole_cover=True)
        return decomposer.set_weights(self.ids, self._weights)

    @cache_on_instance()
    def _rank_affixes(self) -> tuple[Array, Array, Array]:
        """Rank the function words: non-empty first, then by descending weight, then by length.

        Return their lengths by rank, with a final -1, and for each candidate the best rank among
        its prefixes and among its suffixes. The rank `len(self)` means that there is none.
        """
        candidates = self.mining.candidates
        lengths = candidates.length[self.ids].astype(np.int64)
        order = np.lexsort((lengths, -self._weights, lengths == 0))
        ranks = np.full(len(candidates), len(self), np.uint32)
        ranks[self.ids[order]] = np.arange(len(self))
        prefix_ranks = propagate_minimum(candidates.prefix, ranks.copy())
        return (
            np.append(lengths[order], -1),
            prefix_ranks,
            propagate_minimum(candidates.suffix, ranks),
        )
