"""Unsupervised word induction against brute-force references, edge cases and gold standards."""

import math
import random
from collections import Counter
from itertools import accumulate, pairwise, product

import numpy as np
import pytest

from phrasescope.induction import learner
from phrasescope.induction.branching_entropy import ENTROPY_WEIGHT, compute_cut_log_odds
from phrasescope.induction.lattice import compute_cut_probabilities
from phrasescope.induction.learner import induce_cuts
from phrasescope.induction.letters import Letters
from phrasescope.induction.spelling_model import CONTEXT_LENGTH, train_spelling_model
from phrasescope.induction.substrings import MAX_SHORT_LENGTH, Substrings

pytestmark = pytest.mark.slow

LINES = ["thecatsat", "thedogsat", "acatran", "thecatran", "adogate", "x"]
TEXT = "".join(f"{line}\n" for line in LINES)


def split_at_offsets(text, offsets):
    return [text[start:stop] for start, stop in pairwise(offsets)]


def segment_text(text):
    return split_at_offsets(text, np.flatnonzero(induce_cuts(text)))


def compute_word_f1(sentences):
    tokens = [token for sentence in sentences for token in [*sentence, "\n"]]
    text = "".join(tokens)

    def get_word_spans(offsets):
        return {(a, b) for a, b in pairwise(offsets) if any(map(str.isalpha, text[a:b]))}

    gold = get_word_spans([0, *accumulate(map(len, tokens))])
    predicted = get_word_spans(np.flatnonzero(induce_cuts(text)).tolist())
    return 2 * len(gold & predicted) / (len(gold) + len(predicted))


def generate_sentences(sentence_count, max_word_length=6):
    rng = random.Random(1)
    letters = "abcdefghijklmnopqrstuvwxyz"
    words = ["".join(rng.choices(letters, k=rng.randint(2, max_word_length))) for _ in range(80)]
    weights = [1 / (rank + 5) for rank in range(len(words))]
    return [rng.choices(words, weights, k=rng.randint(2, 9)) for _ in range(sentence_count)]


def test_a_lattice_pass_matches_enumerating_all_segmentations():
    letters = Letters.from_text(TEXT)
    substrings = Substrings.from_letters(letters)
    starts, stops = letters.get_letter_spans(letters.forced_cuts)
    spelling = train_spelling_model(letters, substrings, starts, stops)
    rng = np.random.default_rng(0)
    counts = 3 * rng.random(len(substrings.counts))
    uses = rng.random(len(substrings.ids), np.float32)
    odds = np.exp(rng.normal(size=len(TEXT) + 1))

    def find_edges(a, b):
        return substrings.find_edges(np.array([a]), np.array([b]))

    def compute_weight(a, b):
        columns = [min(context_length, CONTEXT_LENGTH - 1) for context_length in range(b - a)]
        spelling_probability = (
            spelling.p_start[a] * spelling.p_continue[range(a, b - 1), columns[:-1]].prod()
        )
        spelling_probability *= (
            spelling.p_end[b - 1, columns[-1]]
            * spelling.length_factors[letters.scripts[a], b - a - 1]
        )
        leave_one_out_count = sum(
            max(counts[substrings.ids[edge]] - uses[edge], 0) for edge in find_edges(a, b)
        )
        return (leave_one_out_count / (counts.sum() + 1) + 0.3 * spelling_probability) * odds[b]

    expected_probabilities, expected_counts = np.zeros(len(odds)), np.zeros(len(counts))
    for start, stop in zip(starts, stops, strict=True):
        inner_offsets = np.arange(start + 1, stop)
        masks = product([False, True], repeat=len(inner_offsets))
        segmentations = [[start, *inner_offsets[np.array(mask, bool)], stop] for mask in masks]
        weights = [
            math.prod(compute_weight(a, b) for a, b in pairwise(boundaries))
            for boundaries in segmentations
        ]
        for boundaries, probability in zip(
            segmentations, np.divide(weights, sum(weights)), strict=True
        ):
            expected_probabilities[boundaries] += probability
            for a, b in pairwise(boundaries):
                expected_counts[substrings.ids[find_edges(a, b)]] += probability

    lexicon = substrings.first_edge, substrings.ids, counts, uses
    probabilities, new_counts = compute_cut_probabilities(
        starts, stops, *lexicon, 0.3, spelling, letters.scripts, odds
    )
    assert probabilities == pytest.approx(expected_probabilities, rel=1e-5)
    assert new_counts == pytest.approx(expected_counts, rel=1e-5)


def test_branching_evidence_matches_brute_force_entropy():
    def compute_entropy(occurrences, neighbor_offset):
        # Each line boundary counts as a distinct neighbor.
        neighbor_counts = Counter(
            TEXT[offset + neighbor_offset].strip() or offset for offset in occurrences
        ).values()
        return -sum(
            count / len(occurrences) * math.log(count / len(occurrences))
            for count in neighbor_counts
        )

    expected = np.zeros(len(TEXT) + 1)
    for length in range(1, MAX_SHORT_LENGTH):
        strings = {offset: TEXT[offset : offset + length] for offset in range(len(TEXT))}
        occurrences = [
            [offset for offset in strings if strings[offset] == substring]
            for substring in strings.values()
        ]
        repeated_offsets = [
            offset
            for offset in strings
            if "\n" not in strings[offset] and len(occurrences[offset]) > 1
        ]
        for neighbor_offset, gap_offset in (-1, 0), (length, length):
            entropies = np.array(
                [
                    compute_entropy(occurrences[offset], neighbor_offset)
                    for offset in repeated_offsets
                ]
            )
            expected[np.add(repeated_offsets, gap_offset)] += entropies - entropies.mean()

    letters = Letters.from_text(TEXT)
    expected -= expected[~letters.forced_cuts].mean()
    evidence = compute_cut_log_odds(Substrings.from_letters(letters), letters.forced_cuts)
    assert evidence == pytest.approx(ENTROPY_WEIGHT * expected)


@pytest.mark.parametrize(
    "letters",
    [
        "เรื่|อ|ง|จะ|ศิ|ลป์",
        "ក|ម្ពុ|ជា",
        "コー|ヒー|きょ|う|人々",
        "q̃|a| |1984|👨‍👩‍👧|🇱🇹|!|!",
        "कि|ता|ब|,|\u0600| ",
    ],
)
def test_an_indivisible_character_cluster_is_one_letter(letters):
    text = letters.replace("|", "")
    assert split_at_offsets(text, Letters.from_text(text).offsets) == letters.split("|")


@pytest.mark.parametrize(
    "segments",
    ["これは|ＡBC|テレビ|で|見た|。", "the|US|Army|1944|,| |don't|-|-|'|so", "θɪŋkʰ"],
)
def test_punctuation_digits_scripts_and_capitals_force_boundaries(segments):
    text = segments.replace("|", "")
    letters = Letters.from_text(text)
    assert split_at_offsets(text, letters.offsets[letters.forced_cuts]) == segments.split("|")


def test_case_is_folded_and_offsets_are_kept():
    letters = Letters.from_text("İaAßΣς")
    assert letters.ids.tolist() == [0, 1, 1, 2, 3, 3]
    assert letters.offsets.tolist() == list(range(7))


@pytest.mark.parametrize("max_word_length", [3, 9])
def test_synthetic_words_are_recovered_for_short_and_long_word_lengths(max_word_length):
    assert compute_word_f1(generate_sentences(600, max_word_length)) > 0.9


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "text",
    [
        "",
        "\n",
        "a",
        "a\n",
        "ab\n",
        "字\n",
        "\u0301\n",
        "เ\n",
        "12, 3.\n",
        "ab\n" * 50,
        "a" * 10_000,
    ],
    ids=lambda text: ascii(text[:8]),
)
def test_edge_case_text_is_tokenized_losslessly(text):
    words = segment_text(text)
    assert "".join(words) == text
    assert words.count("\n") == text.count("\n")


def test_chunked_induction_is_independent_of_the_thread_count(monkeypatch):
    monkeypatch.setattr(learner, "MAX_PART_LENGTH", 2_000)
    sentences = generate_sentences(600)
    text = "".join("".join(sentence) + "\n" for sentence in sentences)
    results = []
    for thread_count in "13":
        monkeypatch.setenv("PHRASESCOPE_THREADS", thread_count)
        fractions = []
        results.append(induce_cuts(text, fractions.append))
        assert fractions == sorted(fractions)
        assert fractions[-1] == 1
    assert np.array_equal(*results)
    assert compute_word_f1(sentences) > 0.6


def test_f1_exceeds_the_best_baseline_on_gold_standards(shared_directory):
    texts = {
        path.stem: path.read_text("utf-8")
        for path in (shared_directory / "gold/words").glob("*.txt")
    }
    english_paths = sorted((shared_directory / "corpora/europarl_raw/english").iterdir())
    english = "\n".join(path.read_text("utf-8") for path in english_paths).lower()
    sentences = {
        language: [line.split() for line in text.splitlines() if line.strip()]
        for language, text in {**texts, "english": english}.items()
    }
    sentences["english"] = sentences["english"][:4000]

    best_baseline_f1 = {"chinese": 0.57, "japanese": 0.50, "thai": 0.58, "english": 0.51}
    scores = {language: compute_word_f1(sentences[language]) for language in best_baseline_f1}
    assert all(scores[language] > best_baseline_f1[language] for language in scores), scores
    assert np.mean(list(scores.values())) >= 0.68, scores
