"""Strength against a reference implementation of its formula in docs/method.md."""

import math
import re
from collections import Counter
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import phrasescope as ps
from phrasescope.phrases.function_words import FunctionWords
from tests.support import reference, strategies
from tests.support.small_corpora import get_column_by_text, split_symbols

SENTENCE_BOUNDARY = None
"""The neighbour at either end of a sentence. The corpus has one for each sentence."""


# Function words that also occur inside other words, in both cases, and beside commas.
WORDS = ["a", "at", "to", "To", "of", "cat", "tot", "roof", "dog,", "data", "toad"]
# These put each short word in several contexts, so that every corpus has function words.
BASE_SENTENCES = [
    f"{first} {word} {last}" for word in WORDS[:5] for first, last in pairwise(WORDS[5:])
]
SENTENCES = st.lists(strategies.sentences(WORDS, 2, 6), min_size=5, max_size=25).map(
    lambda sentences: BASE_SENTENCES + sentences
)


def tokenize_text(text):
    return re.findall(r"\w+|\S", text.lower())


def compute_kl_divergence(neighbors, corpus_tokens):
    probabilities = {word: count / len(neighbors) for word, count in Counter(neighbors).items()}
    return sum(
        probability * math.log2(probability / (corpus_tokens.count(word) / len(corpus_tokens)))
        for word, probability in probabilities.items()
    )


def compute_reference_strength(string, p_function, sentences):
    def is_inside_word(sentence, offset):
        return offset > 0 and re.fullmatch(r"\w\w", sentence[offset - 1 : offset + 1])

    left_neighbors, right_neighbors = [], []
    for sentence in sentences:
        for start in range(len(sentence)):
            stop = start + len(string)
            is_token_aligned = not (
                is_inside_word(sentence, start) or is_inside_word(sentence, stop)
            )
            if sentence[start:stop] == string and is_token_aligned:
                left_neighbors.append([SENTENCE_BOUNDARY, *tokenize_text(sentence[:start])][-1])
                right_neighbors.append([*tokenize_text(sentence[stop:]), SENTENCE_BOUNDARY][0])
    corpus_tokens = [
        token for sentence in sentences for token in [*tokenize_text(sentence), SENTENCE_BOUNDARY]
    ]
    divergence_product = compute_kl_divergence(
        left_neighbors, corpus_tokens
    ) * compute_kl_divergence(right_neighbors, corpus_tokens)
    return p_function * len(left_neighbors) * divergence_product / len(string)


def mine_function_words(sentences, alphabet):
    """Return the function words at the loosest thresholds, and the reference counts by string."""
    analysis = ps.mine(ps.Corpus.from_sentences(sentences), alphabet)
    expected = reference.Mining([split_symbols(sentence, alphabet) for sentence in sentences])
    words = analysis.select(min_count=1, min_sum=0, max_ratio=1000).function_words
    assert len(words) > 5
    return words, {"".join(string): counts for string, counts in expected.counts.items()}


@pytest.mark.parametrize("alphabet", ["characters", "words"])
@settings(max_examples=4)
@given(sentences=SENTENCES)
def test_strength_matches_its_formula_and_is_the_sort_key(sentences, alphabet):
    words, counts = mine_function_words(sentences, alphabet)
    is_whitespace = words.text.str.strip() == ""
    assert is_whitespace.iloc[0] and is_whitespace.is_monotonic_decreasing
    assert words.strength[is_whitespace].isna().all()

    scored_words = words[~is_whitespace]
    p_function = {
        text: math.prod(reference.compute_probabilities(*counts[text]))
        for text in scored_words.text
    }
    expected = {
        text: compute_reference_strength(text, p, sentences) for text, p in p_function.items()
    }
    assert get_column_by_text(scored_words, "strength") == pytest.approx(expected)
    assert scored_words.strength.is_monotonic_decreasing and scored_words.strength.iloc[0] > 0


@settings(max_examples=2)
@given(SENTENCES)
def test_without_spaces_strength_is_the_minimum_of_pref_and_suff(sentences):
    sentences = [sentence.replace(" ", "") for sentence in sentences]
    words, counts = mine_function_words(sentences, "characters")
    assert get_column_by_text(words, "strength") == {
        text: min(counts[text][:2]) for text in words.text
    }


@pytest.mark.parametrize("iteration", [0, -1])
@pytest.mark.parametrize("selection", ["boundary", "overlap"])
def test_leading_function_words_are_a_prefix_of_the_full_ranking(
    sotu_analysis, iteration, selection
):
    words = FunctionWords(sotu_analysis.mining, ps.Selection(selection), iteration)
    assert list(words.get_top_ids(12)) == list(words.get_inventory().source.ids[:12])
