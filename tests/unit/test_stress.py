"""Comparisons with the reference implementations in conditions that small corpora do not reach:
block boundaries, multiple threads, large alphabets and bounds checking.
"""

import os
import random
import re
import subprocess
import sys
from collections import Counter
from io import BytesIO

import pytest
from hypothesis import HealthCheck, example, given, settings

import phrasescope as ps
from tests.support import assertions, reference, strategies
from tests.support.paths import ROOT
from tests.support.small_corpora import (
    get_column_by_text,
    mine_with_reference,
)

pytestmark = pytest.mark.slow

BLOCK_SIZE_NAME_PATTERN = re.compile(
    r"_BLOCK\w*|MIN_BLOCK_SIZE|_INITIAL_(SLOTS_PER_SYMBOL|GROUP_CAPACITY)"
)
FIRST_PRIVATE_CHARACTER = 0xF0000


def set_block_size_and_threads(monkeypatch, block_size, thread_count):
    """Set all block, run, task and initial buffer sizes to `block_size`, and the thread count."""
    size_constants = [
        (module, name)
        for path, module in list(sys.modules.items())
        if path.startswith("phrasescope.")
        for name, value in vars(module).items()
        if BLOCK_SIZE_NAME_PATTERN.fullmatch(name) and isinstance(value, int)
    ]
    assert len(size_constants) >= 9, "BLOCK_SIZE_NAME_PATTERN misses a renamed constant"
    for module, name in size_constants:
        monkeypatch.setattr(module, name, block_size)
    monkeypatch.setenv("PHRASESCOPE_THREADS", str(thread_count))


# The patched sizes are the same for every example, so `monkeypatch` need not be reset.
SUPPRESSED_HEALTH_CHECKS = [HealthCheck.function_scoped_fixture, HealthCheck.too_slow]


@pytest.mark.parametrize(("block", "threads"), [(1, 1), (2, 3), (16, 7)])
@settings(max_examples=15, suppress_health_check=SUPPRESSED_HEALTH_CHECKS)
@given(
    sentences=strategies.sentence_lists(),
    alphabet=strategies.ALPHABETS,
    texts=strategies.typed_sentence_lists(),
    unit_case=strategies.unit_cases(),
)
def test_small_blocks_on_multiple_threads_match_the_reference(
    block, threads, monkeypatch, sentences, alphabet, texts, unit_case
):
    set_block_size_and_threads(monkeypatch, block, threads)
    analysis, expected = mine_with_reference(sentences, alphabet)
    assertions.assert_mining_matches_reference(analysis, expected)
    assertions.assert_decompositions_match_reference(analysis, expected, texts)
    assertions.assert_trees_match_reference(analysis, expected)
    assertions.assert_islands_match_reference(analysis, expected)
    for measure, law in [("dice", "average"), ("gravity", "absolute")]:
        assertions.assert_units_match_reference(unit_case, measure, law)


@settings(max_examples=30, suppress_health_check=SUPPRESSED_HEALTH_CHECKS)
@given(sentences=strategies.sentence_lists())
@example(sentences=["acabc", "bcXY", "c", "cbc", "aaa", "cb"])  # has tied decompositions
def test_ties_are_numbered_by_earliest_start_and_then_longest_piece(monkeypatch, sentences):
    """Check the tie order in both `mining.segmentation()` and `decompose()`."""
    set_block_size_and_threads(monkeypatch, block_size=2, thread_count=3)
    analysis, expected = mine_with_reference(sentences, "characters")
    analysis.save(file := BytesIO())
    file.seek(0)
    analysis = ps.load(file)
    segmentation = analysis.mining.get_segmentation()
    default_spans = list(zip(segmentation.starts, segmentation.stops, strict=True))
    for sentence, offset in zip(expected.sentences, analysis.corpus.sentence_starts, strict=False):
        covers = reference.find_best_covers(sentence, expected.known, expected.weights)
        covers.sort(key=lambda cover: [(start, -stop) for start, stop in cover])
        for alternative, cover in enumerate(covers):
            pieces = analysis.decompose("".join(sentence), alternative).pieces
            assert tuple(piece[:2] for piece in pieces) == cover
        if len(covers) > 1:
            sentence_spans = [
                (a - offset, b - offset)
                for a, b in default_spans
                if offset <= a < offset + len(sentence)
            ]
            assert tuple(sentence_spans) == covers[0]


def generate_sentences(seed):
    """Return a fixed corpus, for cases too large to mine once per Hypothesis example."""
    rng = random.Random(seed)
    if seed % 3 == 0:
        letters = rng.choice(["ab", "abc", "abcd"])
        sentences = [
            "".join(rng.choices(letters, k=rng.randint(1, 9))) for _ in range(rng.randint(1, 9))
        ]
    else:
        words, weights = ["a", "of", "to", "cat", "cot", "dog", "at"], [5, 4, 3, 1, 1, 1, 1]
        sentences = [
            " ".join(rng.choices(words, weights, k=rng.randint(1, 6)))
            for _ in range(rng.randint(2, 14))
        ]
    for rare_symbol in rng.sample("XYZ", rng.randint(0, 2)):
        index = rng.randrange(len(sentences))
        offset = rng.randint(0, len(sentences[index]))
        sentences[index] = sentences[index][:offset] + rare_symbol + sentences[index][offset:]
    return sentences + rng.choices(sentences, k=rng.randint(0, 2))


def build_large_alphabet_corpus(seed, alphabet):
    """Return random sentences, frequent one-symbol sentences and the symbols that occur once.

    The random sentences use symbols from across `alphabet`, and the other two lists cover the rest
    of it. The frequent symbols take the one-byte codes, so the random sentences need wider ones.
    """
    sentences = generate_sentences(seed)
    letters = sorted(set("".join(sentences)) - {" "})
    frequent_symbols, rare_symbols = alphabet[:130], alphabet[130:]
    # Symbol ids that differ by `stride` collide if their integer type is too narrow.
    stride = 1 << 16 if len(rare_symbols) > 1 << 16 else 1 << 8
    symbol_by_letter = {
        letter: rare_symbols[n // 2 + n % 2 * stride] for n, letter in enumerate(letters)
    }
    mapped_sentences = [
        tuple(symbol_by_letter.get(letter, " ") for letter in sentence) for sentence in sentences
    ]
    singletons = sorted(set(rare_symbols) - set(symbol_by_letter.values()))
    return mapped_sentences, [(symbol,) for symbol in frequent_symbols] * 10, singletons


LARGE_ALPHABET_CASES = [(400, 1), (400, 7), (400, 3), (400, 8), (66_000, 7), (66_000, 4)]


@pytest.mark.parametrize(("size", "seed"), LARGE_ALPHABET_CASES)
def test_mining_trees_and_islands_with_a_large_alphabet(size, seed, monkeypatch):
    set_block_size_and_threads(monkeypatch, block_size=1 << size.bit_length() - 4, thread_count=3)
    mapped_sentences, frequent_sentences, singletons = build_large_alphabet_corpus(
        seed, [chr(FIRST_PRIVATE_CHARACTER + n) for n in range(size)]
    )
    corpus = ps.Corpus.from_sentences(
        [*map("".join, mapped_sentences + frequent_sentences), *singletons]
    )
    assert len(set(corpus.text)) > size

    analysis, expected = (
        ps.mine(corpus, "characters"),
        reference.Mining(mapped_sentences + frequent_sentences),
    )
    expected.undecomposed += len(singletons)  # the only result that singletons affect
    assertions.assert_mining_matches_reference(analysis, expected)
    assertions.assert_trees_match_reference(analysis, expected)

    islands = analysis.select(min_count=2).findings.islands
    words = expected.select_function_words("boundary", 2)
    assert words
    for sentence_index, expected_islands in enumerate(
        reference.find_islands(mapped_sentences, words)
    ):
        assert (
            list(islands.source.get_sentence_islands(sentence_index).itertuples(index=False))
            == expected_islands
        )


@pytest.mark.parametrize(("size", "seed"), LARGE_ALPHABET_CASES)
def test_units_with_a_large_vocabulary(size, seed, monkeypatch):
    set_block_size_and_threads(monkeypatch, block_size=1 << size.bit_length() - 4, thread_count=3)
    mapped_sentences, frequent_sentences, singletons = build_large_alphabet_corpus(
        seed, [f"w{n:05}" for n in range(size)]
    )
    sentences = [[word for word in sentence if word != " "] for sentence in mapped_sentences]
    sentences += [*frequent_sentences, *([word] for word in singletons)]
    expected, measure = reference.Units(sentences), ["dice", "gravity"][seed // 2 % 2]
    level = expected.score_pair(measure, *random.Random(seed).choice(list(expected.pairs)))

    corpus = ps.Corpus.from_sentences(map(" ".join, sentences))
    assert get_column_by_text(
        ps.lexical_units(corpus, measure, level, "average").table, "count"
    ) == Counter(
        unit for words in sentences for unit in expected.segment(words, measure, level, "average")
    )


BOUNDS_CHECK_SCRIPT = """
import sys, numpy, pytest
from phrasescope.runtime.arrays import count_values

with pytest.raises(IndexError):  # verifies that bounds checking is enabled
    count_values(numpy.array([1]), numpy.zeros(2)[:1])
sys.exit(pytest.main(sys.argv[1:]))
"""


def test_compiled_loops_stay_within_the_bounds_of_their_arrays(tmp_path):
    """Use an empty numba cache: the default one holds code compiled without bounds checks."""
    pytest_arguments = [
        "tests/unit/test_stress.py",
        "tests/unit/test_integer_limits.py",
        "-k",
        "not (bounds_of or largest)",
    ]
    result = subprocess.run(
        [
            sys.executable,
            "-c",
            BOUNDS_CHECK_SCRIPT,
            "-xq",
            "-p",
            "no:cacheprovider",
            *pytest_arguments,
        ],
        cwd=ROOT,
        env=os.environ | {"NUMBA_BOUNDSCHECK": "1", "NUMBA_CACHE_DIR": str(tmp_path / "numba")},
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stdout + result.stderr
