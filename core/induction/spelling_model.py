"""A letter n-gram model of the probability of a new word, trained on the current lexicon."""

from typing import NamedTuple

import numpy as np

from phrasescope.induction.letters import Letters
from phrasescope.induction.substrings import MAX_WORD_LENGTH, UNIQUE_ID, Substrings
from phrasescope.runtime.arrays import concatenate_ranges
from phrasescope.runtime.jit import Array, jit

CONTEXT_LENGTH = 3
"""The maximum number of preceding letters in a word that condition the next event."""
PRIOR_WEIGHT = 2.0
"""The weight of the lower-order estimate, as a pseudo-count."""


class SpellingModel(NamedTuple):
    """The factors of the probability that letters i to j form a word.

        P = p_start[i] × p_continue[i] × ... × p_continue[j - 1] × p_end[j] × length factor

    The column of `p_continue` and `p_end` is the number of preceding letters in the word, capped at
    CONTEXT_LENGTH - 1.
    """

    p_start: Array
    """float64 (letters,): the probability that a word begins with this letter."""
    p_continue: Array
    """float64 (letters, CONTEXT_LENGTH): the probability that the next letter continues the word.
    """
    p_end: Array
    """float64 (letters, CONTEXT_LENGTH): the probability that the word ends after this letter."""
    length_factors: Array
    """float64 (scripts, MAX_WORD_LENGTH): a correction by first letter's script and word length.
    """


def train_spelling_model(
    letters: Letters, substrings: Substrings, starts: Array, stops: Array
) -> SpellingModel:
    """Train an n-gram model on the spans `starts[i]:stops[i]`, one for each distinct word."""
    word_lengths = stops - starts
    p_start, p_inner, p_end_by_script = _estimate_unigrams(letters, starts, stops)
    # Indexed by string id: P(word end | string), P(last letter | preceding letters), and the
    # backoff weight. All n-gram orders share these arrays, as their strings differ in length.
    string_count = len(substrings.counts)
    p_end, p_next, backoff_weights = (
        np.zeros(string_count),
        np.zeros(string_count),
        np.ones(string_count),
    )
    for length in range(1, CONTEXT_LENGTH + 1):
        context_ids, extended_ids = substrings.short_ids[length - 1], substrings.short_ids[length]
        is_long_enough = word_lengths >= length
        final_positions, inner_positions = (
            stops[is_long_enough] - length,
            concatenate_ranges(starts[is_long_enough], word_lengths[is_long_enough] - length),
        )
        _estimate_discounted_ngrams(
            context_ids,
            extended_ids,
            final_positions,
            inner_positions,
            p_end,
            p_next,
            backoff_weights,
        )
    p_continue, p_end = _interpolate_ngrams(
        letters.ids,
        letters.scripts,
        substrings.short_ids,
        p_inner,
        p_end_by_script,
        p_end,
        p_next,
        backoff_weights,
    )
    length_factors = _compute_length_factors(
        letters.scripts[starts], word_lengths, len(p_end_by_script)
    )
    return SpellingModel(p_start[letters.ids], p_continue, p_end, length_factors)


def _estimate_unigrams(letters: Letters, starts: Array, stops: Array) -> tuple[Array, Array, Array]:
    """Return P(letter | word-initial), P(letter | not initial) and P(word-final | script)."""
    positions = concatenate_ranges(starts, stops - starts)
    letter_counts = np.bincount(letters.ids[positions], minlength=letters.ids.max() + 1)
    initial_counts = np.bincount(letters.ids[starts], minlength=len(letter_counts))
    p_start = initial_counts + PRIOR_WEIGHT * len(starts) / len(positions)
    p_inner = letter_counts + PRIOR_WEIGHT + 1e-3 - p_start  # > 0 even for one-letter words

    script_count = letters.scripts.max() + 1
    final_counts = np.bincount(letters.scripts[stops - 1], minlength=script_count)
    p_end_by_script = (final_counts + 1) / (
        np.bincount(letters.scripts[positions], minlength=script_count) + 2
    )
    return p_start / p_start.sum(), p_inner / p_inner.sum(), p_end_by_script


def _compute_length_factors(scripts: Array, word_lengths: Array, script_count: int) -> Array:
    """Return the smoothed ratio of each word length's frequency to its frequency under the
    geometric distribution, which an n-gram model approximates.
    """
    length_counts = np.zeros((script_count, MAX_WORD_LENGTH))
    np.add.at(length_counts, (scripts, np.minimum(word_lengths, MAX_WORD_LENGTH) - 1), 1.0)
    word_counts = length_counts.sum(axis=1, keepdims=True)
    p_stop = (word_counts + 1) / (length_counts @ np.arange(1, MAX_WORD_LENGTH + 1)[:, None] + 2)
    geometric = p_stop * (1 - p_stop) ** np.arange(MAX_WORD_LENGTH)
    return (length_counts / geometric + PRIOR_WEIGHT) / (word_counts + PRIOR_WEIGHT)


@jit
def _estimate_discounted_ngrams(
    context_ids: Array,
    extended_ids: Array,
    final_positions: Array,
    inner_positions: Array,
    p_end: Array,
    p_next: Array,
    backoff_weights: Array,
) -> None:
    """Fill in `p_end`, `p_next` and `backoff_weights` for the contexts of one length.

        P(x | context) = (n(context, x) - 1) / (n(context) + PRIOR_WEIGHT) + backoff × P(x |
            shorter)

    The first observation of each event goes to the shorter context, so that no word raises its own
    probability.

    context_ids, extended_ids: uint32 (letters,), the id of the string at each letter, and of that
    string extended by one letter.
    final_positions, inner_positions: int64, the starts of the contexts that end a word, and of
    those that do not.
    p_end, p_next, backoff_weights: float64 (strings,).
    """
    context_counts = np.zeros(len(p_end))
    for positions in (final_positions, inner_positions):
        for position in positions:
            context_counts[context_ids[position]] += 1
    for positions, events, probabilities in (
        (final_positions, context_ids, p_end),
        (inner_positions, extended_ids, p_next),
    ):
        is_seen = np.zeros(len(p_end), np.bool_)
        for position in positions:
            context, event = context_ids[position], events[position]
            if is_seen[event]:
                probabilities[event] += 1 / (context_counts[context] + PRIOR_WEIGHT)
                backoff_weights[context] -= 1 / (context_counts[context] + PRIOR_WEIGHT)
            is_seen[event] = event != UNIQUE_ID


@jit
def _interpolate_ngrams(
    ids: Array,
    scripts: Array,
    short_ids: Array,
    p_inner: Array,
    p_end_by_script: Array,
    p_end: Array,
    p_next: Array,
    backoff_weights: Array,
) -> tuple[Array, Array]:
    """Return `SpellingModel.p_continue` and `SpellingModel.p_end`, by interpolating the unigram and
    discounted n-gram estimates.

    ids, scripts, short_ids: as in `Letters` and `Substrings`. The other arrays are float64.
    """
    letter_p_continue, letter_p_end = (
        np.empty((len(ids), CONTEXT_LENGTH)),
        np.empty((len(ids), CONTEXT_LENGTH)),
    )
    for letter in range(len(ids)):
        end_probability = p_end_by_script[scripts[letter]]
        continue_probability = (1 - end_probability) * p_inner[ids[min(letter + 1, len(ids) - 1)]]
        for preceding_count in range(min(CONTEXT_LENGTH, letter + 1)):
            context, extended_id = (
                short_ids[preceding_count, letter - preceding_count],
                short_ids[preceding_count + 1, letter - preceding_count],
            )
            end_probability = p_end[context] + backoff_weights[context] * end_probability
            continue_probability = (
                p_next[extended_id] + backoff_weights[context] * continue_probability
            )
            letter_p_end[letter, preceding_count], letter_p_continue[letter, preceding_count] = (
                end_probability,
                continue_probability,
            )
    return letter_p_continue, letter_p_end
