"""Interpret user-typed text as a phrase or as a sentence of a mined corpus."""

import numpy as np
import regex

from phrasescope.corpus.tokeniser import SENTENCE_END_ID
from phrasescope.index.candidates import EMPTY
from phrasescope.mining.iteration import MiningResult
from phrasescope.mining.lookup import count_text_spans, encode_symbols, find_candidate_id

_SENTENCE_END_PATTERN = regex.compile(r"""\p{Sentence_Terminal}[\p{Pe}\p{Pf}\p{Pi}"' ]*$""")


def restore_edge_spaces(mining: MiningResult, text: str) -> str:
    """Return `text` with the edge spaces that it would have as a phrase in running text.

    Function words include their spaces, so `the` is only recognized in ` the rule of law `.
    `text` is returned unchanged if it has an edge space, if it is used as a phrase as typed, or if
    the corpus is unspaced. A sentence gains spaces only where that makes it a candidate.
    """
    if not text or text != text.strip() or not mining.corpus.is_spaced:
        return text
    if count_text_spans(mining, text)["uses"]:
        return text
    padded = f" {text} " if _takes_leading_space(mining, text) else f"{text} "
    for form in (f" {text} ", padded, f" {text}"):
        if find_candidate_id(mining, form) > EMPTY:
            return form
    return text if is_corpus_sentence(mining, text) or has_sentence_form(text) else padded


def is_corpus_sentence(mining: MiningResult, text: str) -> bool:
    """Return whether `text` is a whole sentence of the corpus."""
    return (
        _count_occurrences(
            mining, [SENTENCE_END_ID, *encode_symbols(mining, text), SENTENCE_END_ID]
        )
        > 0
    )


def has_sentence_form(text: str) -> bool:
    """Return whether `text` has final sentence punctuation and no lowercase first letter."""
    return not text.lstrip()[:1].islower() and bool(_SENTENCE_END_PATTERN.search(text))


def _takes_leading_space(mining: MiningResult, text: str) -> bool:
    """Return whether the first word follows a space at least as often as it starts a sentence."""
    first_word = f"{text.split()[0]} "
    initial_count = _count_occurrences(
        mining, [SENTENCE_END_ID, *encode_symbols(mining, first_word)]
    )
    medial_count = _count_occurrences(mining, [*encode_symbols(mining, f" {first_word}")])
    return text[0].isalnum() and medial_count >= initial_count


def _count_occurrences(mining: MiningResult, symbols: list[int]) -> int:
    return len(mining.candidates.find_positions(np.array(symbols, np.int64)))
