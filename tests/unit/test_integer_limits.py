"""Values within the limits fit their integer widths, and input beyond the limits is rejected."""

import random

import numpy as np
import pytest

import phrasescope as ps
from phrasescope.index import suffix_sort
from phrasescope.mining.counting import _downcast_counts
from phrasescope.mining.scores import Scores
from phrasescope.runtime import integer_limits
from phrasescope.runtime.arrays import argsort_descending
from tests.support.small_corpora import FOUR_SENTENCES

INT64 = np.iinfo(np.int64)
MAX_POSITION = 2**integer_limits.POSITION_BITS - 1


def mine_characters(sentences):
    return ps.mine(ps.Corpus.from_sentences(sentences), "characters")


def test_lengths_fit_in_uint16_with_the_flag_bit():
    assert (
        integer_limits.MAX_SENTENCE_LENGTH
        < 2**integer_limits.LCP_LENGTH_BITS
        <= np.iinfo(np.uint16).max
    )
    slot_count = (
        (integer_limits.MAX_SENTENCE_LENGTH + 1) * (integer_limits.MAX_SENTENCE_LENGTH + 2) // 2
    )
    assert slot_count <= np.iinfo(np.uint32).max


@pytest.mark.slow
def test_the_longest_sentence_can_be_a_candidate():
    length = integer_limits.MAX_SENTENCE_LENGTH
    sentence = "".join(random.Random(0).choices("abcdefghijklmnopqrstuvwxyz", k=length))
    assert mine_characters([sentence] * 2).counts(sentence)["occurrences"] == 2


def test_positions_fit_signed_32_bits():
    assert integer_limits.MAX_CHARACTERS + integer_limits.MAX_SENTENCE_LENGTH <= MAX_POSITION
    assert integer_limits.MAX_TOTAL_PHRASE_LENGTH <= MAX_POSITION <= np.iinfo(np.int32).max


def test_packed_pairs_round_trip_and_sort_lexicographically():
    boundary_values = [0, 1, MAX_POSITION - 1, MAX_POSITION]
    pairs = np.array(
        [(first, second) for first in boundary_values for second in boundary_values], np.uint32
    )
    keys = integer_limits.pack_pairs(*pairs.T)
    assert (np.diff(keys) > 0).all()
    assert np.array_equal(integer_limits.unpack_pairs(keys), pairs.T)


@pytest.mark.parametrize("top", [MAX_POSITION, MAX_POSITION + 1, 2**40])
def test_argsort_descending_handles_values_within_and_above_the_packed_width(top):
    assert list(argsort_descending(np.array([0, top - 1, top, 0, top]))) == [2, 4, 1, 0, 3]


@pytest.mark.slow
def test_the_sorting_code_keeps_the_order_of_the_largest_vocabulary():
    # With the most frequent symbols at one end of the id range, all others share one first byte.
    frequencies = np.zeros(integer_limits.MAX_VOCABULARY, np.int32)
    codes = suffix_sort._build_byte_codes(frequencies)[0].view(">u4").ravel()
    assert (codes[1:] > codes[:-1]).all()


@pytest.mark.slow
@pytest.mark.parametrize("common", [range(127), range(1, 255, 2), range(300, 70_000, 549)])
def test_suffixes_are_sorted_under_codes_of_every_width(common):
    rng = random.Random(0)
    rare = rng.choices([*rng.sample(range(70_000), 20), 1_000, 1_256, 66_536, 69_999], k=60)
    ids = [*common] * 9 + rare + rare[:30] + [0]
    order = suffix_sort.sort_suffixes(np.array(ids, np.uint32), 70_000)
    assert list(order) == sorted(range(len(ids)), key=lambda i: ids[i:])


@pytest.mark.parametrize("count", [integer_limits.MAX_COMPACT_COUNT, 2**30, 2**32 - 1, 2**32])
def test_stored_counts_can_be_added_without_overflow(count):
    stored = _downcast_counts(np.array([count]))
    assert (stored + stored + stored + stored).tolist() == [4 * count]


def test_forbidden_is_below_every_score_and_cannot_overflow():
    one, max_count = np.array([1]), np.array([INT64.max])
    min_weight = Scores(one, pref=one, suff=one, inf=max_count, ov=0 * one).weights[0]
    assert min_weight > integer_limits.IMPOSSIBLE_WEIGHT
    min_score = (
        integer_limits.MAX_SENTENCE_LENGTH * integer_limits.IMPOSSIBLE_WEIGHT
    )  # one overlap per symbol
    assert min_score > integer_limits.FORBIDDEN_WEIGHT
    assert INT64.min <= 2 * integer_limits.FORBIDDEN_WEIGHT  # forbidden overlap + infeasible suffix


@pytest.mark.parametrize(
    ("limit", "size", "unit_label"),
    [
        ("corpus.model.MAX_CHARACTERS", len("\n".join(FOUR_SENTENCES)) + 1, "characters in"),
        (
            "index.construction.MAX_SENTENCE_LENGTH",
            len(FOUR_SENTENCES[0]),
            "symbols in one sentence",
        ),
        (
            "index.suffix_sort.MAX_VOCABULARY",
            len(set("\n".join(FOUR_SENTENCES))),
            "different words",
        ),
    ],
)
def test_a_corpus_at_a_limit_is_mined_and_one_above_it_is_rejected(
    limit, size, unit_label, monkeypatch
):
    monkeypatch.setattr(f"phrasescope.{limit}", size - 1)
    with pytest.raises(ps.CorpusError, match=f"{size} {unit_label}.* limit of {size - 1}"):
        mine_characters(FOUR_SENTENCES)
    monkeypatch.setattr(f"phrasescope.{limit}", size)
    assert len(mine_characters(FOUR_SENTENCES).candidates) == 20


def test_total_phrase_length_above_the_limit_is_rejected(monkeypatch):
    analysis = mine_characters(FOUR_SENTENCES).select(min_count=2)
    total_length = analysis.phrases.text.str.len().sum()
    monkeypatch.setattr("phrasescope.phrases.subphrases.MAX_TOTAL_PHRASE_LENGTH", total_length - 1)
    with pytest.raises(ps.CorpusError, match=f"{total_length} symbols in the phrases"):
        _ = analysis.schemes
    monkeypatch.setattr("phrasescope.phrases.subphrases.MAX_TOTAL_PHRASE_LENGTH", total_length)
    assert len(analysis.schemes)
