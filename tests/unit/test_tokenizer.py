import numpy as np
import pytest
import regex
from hypothesis import given, settings

import phrasescope as ps
from phrasescope.corpus.tokeniser import CHARACTERS, TOKENS, TokenizerConfig, tokenize_text
from phrasescope.mining.alphabets import choose_alphabet
from phrasescope.runtime.arrays import SpanGroups
from phrasescope.runtime.integer_limits import MAX_SENTENCE_LENGTH
from tests.support import strategies


def get_token_strings(text, tokenizer_name):
    tokenizers = {"tokens": TOKENS, "words": TokenizerConfig("words"), "characters": CHARACTERS}
    tokenized = tokenize_text(text, tokenizers[tokenizer_name])
    assert [tokenized.types[t] for t in tokenized.type_ids] == [
        text[a:b] for a, b in zip(tokenized.starts, tokenized.stops, strict=True)
    ]
    return [tokenized.types[t] for t in tokenized.type_ids]


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("It’s a well-known--fact, 'tis", "It’s|a|well-known|-|-|fact|,|'|tis"),
        ("我爱Python3。", "我|爱|Python3|。"),
        ("नमस्ते दुनिया", "नमस्ते|दुनिया"),
        ("น้ำดี", "น้|ำ|ดี"),
        ("می‌خواهم كَتَبَ", "می‌خواهم|كَتَبَ"),
    ],
)
def test_tokens(text, tokens):
    assert get_token_strings(text, "tokens") == tokens.split("|")


TEXT_FRAGMENTS = ["a", "b", "1", "q\u0301", "-", "'", " ", ",", "中", "中\u0301"]


@settings(max_examples=100)
@given(strategies.token_lists(TEXT_FRAGMENTS, 1, 60).map("".join))
def test_tokenizer_matches_a_regular_expression(text):
    alphanumeric_pattern = r"(?:[a-z1]\p{M}*)+"
    words = regex.findall(rf"{alphanumeric_pattern}(?:[-']{alphanumeric_pattern})*|\X", text)
    assert get_token_strings(text, "words") == words
    assert get_token_strings(text, "tokens") == [word for word in words if word != " "]
    assert get_token_strings(text, "characters") == regex.findall(r"\X", text)


def test_both_apostrophes_are_one_symbol_and_the_text_is_preserved():
    analysis = ps.mine(ps.Corpus.from_sentences(["so it’s q̃ here", "and it's there"]), "characters")
    assert list(analysis.concordance("it's").match) == ["it’s", "it's"]
    assert list(analysis.concordance("here").left) == ["so it’s q̃ ", "and it's t"]
    assert not len(analysis.concordance("q"))


@pytest.mark.parametrize(
    ("sentences", "alphabet"),
    [(["a b c"], "words"), (["没有空格"], "characters"), (["ab cd ef g"] * 100_000, "characters")],
    ids=["small", "unspaced", "large"],
)
def test_auto_alphabet(sentences, alphabet):
    assert choose_alphabet(ps.Corpus.from_sentences(sentences)) == alphabet


def test_overlong_sentence_is_split_losslessly_at_spaces():
    text = " ".join(map(str, range(10_000)))
    sentences = ps.Corpus.from_sentences([text]).sentences
    assert max(map(len, sentences)) <= MAX_SENTENCE_LENGTH
    assert " ".join(sentences) == text


def test_grouping_is_correct_after_hash_table_resizing():
    values = np.random.default_rng(0).integers(0, 9, 200_000).astype(np.uint8)
    starts = np.arange(len(values) - 6)
    stops = starts + starts % 7
    groups = SpanGroups.from_spans(values, starts, stops)
    contents = [values[a:b].tobytes() for a, b in zip(starts, stops, strict=True)]
    assert len(groups.count) == len(set(contents)) > 1 << 14
    assert [contents[span] for span in groups.example_spans[groups.span_rows]] == contents
