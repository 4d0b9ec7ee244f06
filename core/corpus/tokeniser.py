"""Splitting text into character or word tokens."""

from dataclasses import dataclass
from functools import cache
from typing import Literal

import numpy as np
import regex

from phrasescope.corpus.folding import unify_all_apostrophes
from phrasescope.corpus.model import SENTENCE_END
from phrasescope.corpus.word_boundaries import UNSPACED_SCRIPTS, TokenBoundaries
from phrasescope.runtime.arrays import group_spans, to_code_points
from phrasescope.runtime.jit import Array, jit


@dataclass(frozen=True)
class TokenizerConfig:
    """Tokeniser settings. If `language` is None, only Unicode character properties are used."""

    unit: Literal["characters", "words"]
    with_spaces: bool = True
    language: str | None = None
    unspaced: Literal["characters", "dictionary", "spaces", "induced"] = "characters"
    """What delimits words in a script that is written without spaces."""
    from_file: bool = False
    """Whether the tokens of the corpus's annotation override the other settings."""


CHARACTERS = TokenizerConfig("characters")
LETTERS = TokenizerConfig("characters", with_spaces=False)
TOKENS = TokenizerConfig("words", with_spaces=False)

SENTENCE_END_ID = 0
"""The id of the sentence end, in every layer."""

_STANDALONE, _LETTER, _MARK, _JOINER, _SPACE, _BREAK = range(6)
_ROLE_PATTERNS = {
    _BREAK: SENTENCE_END,
    _SPACE: r"\s",
    _MARK: r"[\p{M}\p{Emoji_Modifier}\u200c\u200d]",
    _STANDALONE: f"[{UNSPACED_SCRIPTS}]",
    _LETTER: r"[\p{L}\p{N}]",
    _JOINER: r"[-‐‑'’]",
}


@dataclass(frozen=True)
class TokenizedText:
    """A tokenised text: its distinct tokens (`types`), and the type id and offsets of
    each token.
    """

    types: list[str]
    type_ids: Array
    starts: Array
    stops: Array


def tokenize_text(
    text: str, tokenizer: TokenizerConfig, cuts: Array | None = None
) -> TokenizedText:
    """Split `text` into tokens as `tokenizer` specifies. For induced words, `cuts` is a mask of the
    offsets at which they start and stop.
    """
    normalized = text if tokenizer.language is None else unify_all_apostrophes(text)
    codes = to_code_points(normalized)
    distinct_codes = np.flatnonzero(
        _mark_present(codes, np.zeros(int(codes.max(initial=0)) + 1, np.bool_))
    )
    roles = np.zeros(distinct_codes.max(initial=0) + 1, np.uint8)
    roles[distinct_codes] = [_classify_character(chr(code)) for code in distinct_codes.tolist()]

    if tokenizer == CHARACTERS and _MARK not in roles:
        code_to_type = np.zeros(len(roles), np.min_scalar_type(len(distinct_codes)))
        code_to_type[distinct_codes] = np.arange(len(distinct_codes))
        offsets = np.arange(len(codes) + 1, dtype=np.uint32)
        types = list(map(chr, distinct_codes.tolist()))
        return TokenizedText(types, code_to_type.take(codes), offsets[:-1], offsets[1:])

    starts, stops = np.empty((2, len(codes) + 1), np.uint32)
    join_words = tokenizer.unit == "words" and cuts is None
    token_count = _find_tokens(codes, roles, join_words, not tokenizer.with_spaces, starts, stops)
    starts, stops = starts[:token_count], stops[:token_count]
    if cuts is not None:
        is_non_space = roles[codes[starts]] < _SPACE
        is_joined = (
            (stops[:-1] == starts[1:]) & ~cuts[starts[1:]] & is_non_space[:-1] & is_non_space[1:]
        )
        starts, stops = (
            starts[np.append(True, ~is_joined)[:token_count]],
            stops[np.append(~is_joined, True)[:token_count]],
        )
    elif tokenizer.language is not None:
        boundaries = TokenBoundaries(normalized, codes, starts, stops)
        boundaries.split_elisions(tokenizer.language)
        if tokenizer.unspaced != "characters":
            boundaries.join_unspaced(distinct_codes.tolist(), tokenizer.unspaced == "dictionary")
        starts, stops = boundaries.get_bounds()
    type_ids, first_positions = group_spans(
        codes if normalized is text else to_code_points(text), starts, stops
    )
    spans = zip(starts[first_positions].tolist(), stops[first_positions].tolist(), strict=True)
    return TokenizedText([text[start:stop] for start, stop in spans], type_ids, starts, stops)


@cache
def _classify_character(character: str) -> int:
    roles = (role for role, pattern in _ROLE_PATTERNS.items() if regex.match(pattern, character))
    return next(roles, _STANDALONE)


@jit
def _mark_present(codes: Array, is_present: Array) -> Array:
    """Flag each of `codes`, uint32, in `is_present`, bool (the largest code + 1,), and
    return it.
    """
    for code in codes:
        is_present[code] = True
    return is_present


@jit
def _find_tokens(
    codes: Array, roles: Array, join_words: bool, skip_spaces: bool, starts: Array, stops: Array
) -> int:
    """Write each token's offsets to `starts` and `stops`, and return the number of tokens.

    The loop always writes and only sometimes advances, so word ends cost no mispredicted branch.

    codes: uint32 (characters,). roles: uint8, by code. starts, stops: uint32 (characters + 1,).
    """
    token_count = 0
    in_word = False
    accepts_marks = False
    for position in range(len(codes)):
        role = roles[codes[position]]
        is_word_character = (role == _LETTER) | ((role == _MARK) & (in_word | ~accepts_marks))
        if role == _JOINER and in_word and position + 1 < len(codes):
            is_word_character = roles[codes[position + 1]] == _LETTER
        continues_token = ((role == _MARK) & accepts_marks) | (
            join_words & in_word & is_word_character
        )
        is_skipped = skip_spaces & (role == _SPACE)

        starts[np.uint32(token_count)] = position
        token_count += ~continues_token & ~is_skipped
        stops[np.uint32(token_count - 1 + is_skipped)] = position + 1
        in_word, accepts_marks = is_word_character, role < _SPACE
    return token_count
