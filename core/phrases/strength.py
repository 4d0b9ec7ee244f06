"""The default ranking of function words, which is language-independent and uses no word list.

    strength = p_function × whole-word occurrences × left divergence × right divergence / length

Frequent adverbs and nouns occur next to almost any word, whereas articles, prepositions, pronouns
and auxiliaries constrain their neighbors. The Kullback-Leibler divergence of the neighbors from the
unigram distribution measures this. The app and the user docs call it "choosiness". Unspaced text
has no whole words to count, so its strength is min(pref, suff).
"""

from typing import NamedTuple

import numpy as np

from phrasescope.mining.iteration import MiningResult
from phrasescope.mining.lookup import get_candidate_texts
from phrasescope.mining.scores import Scores
from phrasescope.runtime.arrays import argsort_descending
from phrasescope.runtime.caching import cache_on_instance
from phrasescope.runtime.jit import Array

MAX_SAMPLED_OCCURRENCES = 2000


class StrengthFactors(NamedTuple):
    """The factors of strength that do not change from one iteration to the next."""

    whole_word_count: float
    left_divergence: float
    right_divergence: float
    length: int
    """The length in characters, or 0 for whitespace or the empty string."""

    @property
    def multiplier(self) -> float:
        return (
            self.whole_word_count * self.left_divergence * self.right_divergence / self.length
            if self.length
            else np.inf
        )


def compute_strength(mining: MiningResult, scores: Scores) -> Array:
    """Return the strength of each row of `scores`. In a spaced corpus it is infinite for whitespace
    and the empty string, which separate all words and therefore rank first.
    """
    if not mining.corpus.is_spaced:
        return np.minimum(scores.pref, scores.suff).astype(np.float64)
    return scores.p_function * np.array(
        [
            compute_strength_factors(mining, candidate).multiplier
            for candidate in scores.ids.tolist()
        ]
    )


def find_strongest_rows(mining: MiningResult, scores: Scores, limit: int) -> Array:
    """Return the indices of the `limit` rows of `scores` with the highest strength.

    The first iteration has tens of thousands of rows, so rows are pruned by an upper bound: a
    divergence is at most log₂ of the token count.
    """
    if not mining.corpus.is_spaced:
        return argsort_descending(compute_strength(mining, scores))[:limit]
    candidates, max_divergence_product = mining.candidates, np.log2(len(mining.tokens.ids)) ** 2
    ids, strengths = scores.ids, np.full(len(scores.ids), -1.0)
    upper_bounds = (
        scores.p_function
        * candidates.occurrences[ids]
        * max_divergence_product
        / np.maximum(candidates.length[ids], 1)
    )
    upper_bounds[[not text.strip() for text in get_candidate_texts(mining, ids)]] = np.inf
    order = argsort_descending(upper_bounds)
    for rows in np.array_split(order, len(order) // 200 + 1):
        if (
            len(order) > limit
            and upper_bounds[rows].max() < np.partition(strengths, -limit)[-limit]
        ):
            break
        strengths[rows] = compute_strength(mining, scores.take_rows(rows))
    return argsort_descending(strengths)[:limit]


def compute_kl_divergence(neighbor_ids: Array, unigram_probabilities: Array) -> float:
    """Return the KL divergence, in bits, of `neighbor_ids` from `unigram_probabilities`."""
    type_ids, counts = np.unique(neighbor_ids, return_counts=True)
    observed, expected = counts / len(neighbor_ids), unigram_probabilities[type_ids]
    return float(observed @ np.log2(observed / expected))


@cache_on_instance(1 << 16)
def compute_strength_factors(mining: MiningResult, candidate: int) -> StrengthFactors:
    """Estimate the factors from up to MAX_SAMPLED_OCCURRENCES occurrences of `candidate`."""
    candidates, tokens = mining.candidates, mining.tokens
    first_rank, occurrence_count = (
        int(candidates.first_rank[candidate]),
        candidates.occurrences[candidate],
    )
    ranks = np.linspace(
        first_rank,
        first_rank + occurrence_count - 1,
        min(occurrence_count, MAX_SAMPLED_OCCURRENCES),
    )
    positions = candidates.suffixes.mined.positions[ranks.astype(np.int64)]
    starts = candidates.symbols.get_offsets(positions)
    stops = candidates.symbols.get_offsets(positions + candidates.length[candidate])
    if not mining.corpus.text[starts[0] : stops[0]].strip():
        return StrengthFactors(0, 0, 0, 0)

    token_starts, token_stops = tokens.find_token_ranges(starts, stops)
    is_whole_word = tokens.are_token_aligned(token_starts, token_stops, starts, stops)
    if not is_whole_word.any():
        return StrengthFactors(0, 0, 0, 1)
    left_ids, right_ids = (
        tokens.ids[token_starts[is_whole_word] - 1],
        tokens.ids[token_stops[is_whole_word]],
    )
    length = int(stops[0] - starts[0])
    unigram_probabilities = _get_unigram_probabilities(mining)
    return StrengthFactors(
        occurrence_count * is_whole_word.mean(),
        compute_kl_divergence(left_ids, unigram_probabilities),
        compute_kl_divergence(right_ids, unigram_probabilities),
        length,
    )


@cache_on_instance()
def _get_unigram_probabilities(mining: MiningResult) -> Array:
    """Return each token type's relative frequency in the sentences that were mined."""
    tokens = mining.tokens
    excluded_ids = tokens.ids[tokens.mask_sentences(mining.set_aside)]
    counts = tokens.frequencies - np.bincount(excluded_ids, minlength=len(tokens.vocabulary))
    return counts / counts.sum()
