"""Hypothesis strategies for small corpora with many repeats, ties and unique symbols."""

from typing import NamedTuple

from hypothesis import strategies as st

from tests.support import reference

ALPHABETS = st.sampled_from(["characters", "words"])
_WORDS = ["a"] * 5 + ["of"] * 4 + ["to"] * 3 + ["cat", "cot", "dog", "at"]


class UnitCase(NamedTuple):
    """The input of `assert_units_match_reference`."""

    sentences: list[list[str]]
    unseen_sentences: list[list[str]]
    level_index: int


def token_lists(vocabulary, min_size=1, max_size=9):
    """Return a strategy for token lists. Repeat a token in `vocabulary` to increase its weight."""
    return st.lists(st.sampled_from(list(vocabulary)), min_size=min_size, max_size=max_size)


def sentences(vocabulary, min_size=1, max_size=9):
    """Return a strategy for strings of `min_size` to `max_size` space-separated tokens."""
    return token_lists(vocabulary, min_size, max_size).map(" ".join)


@st.composite
def sentence_lists(draw):
    """Draw a corpus, with or without spaces, that may have duplicate sentences and unique symbols.

    No sentence has a long run: the engine excludes those, and `reference.Mining` does not.
    """
    letters = draw(st.sampled_from(["ab", "abc", "abcd", None, None, None, None, None]))
    if letters:
        result = draw(st.lists(st.text(letters, min_size=1, max_size=9), min_size=1, max_size=9))
    else:
        result = draw(st.lists(sentences(_WORDS, max_size=6), min_size=2, max_size=14))
    for symbol in draw(st.lists(st.sampled_from("XYZ"), max_size=2, unique=True)):
        index = draw(st.integers(0, len(result) - 1))
        offset = draw(st.integers(0, len(result[index])))
        result[index] = result[index][:offset] + symbol + result[index][offset:]
    assert not any(map(reference.has_long_run, result))
    return result + draw(st.lists(st.sampled_from(result), max_size=2))


def typed_sentence_lists():
    """Return a strategy for up to four sentences to decompose, independent of the corpus."""
    return sentence_lists().map(lambda result: result[:4])


def unit_cases():
    return st.builds(
        UnitCase,
        st.lists(token_lists("aaaabbbccdef"), min_size=1, max_size=15),
        st.lists(token_lists("aaaabbbccdefg"), max_size=3),
        st.integers(0, 36),
    )
