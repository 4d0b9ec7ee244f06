"""Mining is robust to duplicate sentences and to lines with long periodic runs."""

import io
import re
import textwrap
from itertools import chain
from operator import mul

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

import phrasescope as ps
from phrasescope.corpus.runs import has_long_run
from tests.support import reference, strategies
from tests.support.small_corpora import (
    join_keys,
    split_symbols,
)

QUERY_BY_REPETITIVE_LINE = {
    "😂" * 140: "😂",
    "ha " * 89 + "ha": "ha ha",
    "Wow" + "!" * 280: "Wow",
    "thank you, " * 399 + "thank you,": "thank you, thank",
    "." * 1100: "......",
}


def mine_sentences(sentences, *arguments):
    return ps.mine(ps.Corpus.from_sentences(sentences, "novel.txt"), *arguments)


@pytest.fixture(scope="module", params=["characters", "words"])
def plain(request, sotu_analysis):
    return mine_sentences(sotu_analysis.corpus.sentences[:1000], request.param)


def test_doubled_corpus_is_decomposed_like_a_single_copy(plain):
    doubled = mine_sentences(list(plain.corpus.sentences) * 2, plain.alphabet)
    single_words, doubled_words = (
        set(analysis.function_words.text) for analysis in (plain, doubled)
    )
    assert len(single_words & doubled_words) > 0.9 * len(single_words | doubled_words)
    assert doubled.summary()["sentences left whole"] < 20


def test_function_word_count_of_two_copies_matches_the_reference(shared_directory):
    lines = (shared_directory / "corpora" / "de_novels.txt").read_text("utf-8").splitlines()[:1000]
    assert [len(mine_sentences(lines * copies, "words").function_words) for copies in (1, 2)] == [
        93,
        93,
    ]


@pytest.mark.parametrize("line", QUERY_BY_REPETITIVE_LINE, ids=QUERY_BY_REPETITIVE_LINE.values())
def test_repetitive_line_is_excluded_reported_and_searchable(plain, line):
    sentences = plain.corpus.sentences
    mine_sentences([*sentences[:41], line, *sentences[41:]], plain.alphabet).save(
        buffer := io.BytesIO()
    )
    with_run = ps.load(buffer)

    assert with_run.convergence.equals(plain.convergence)
    assert list(with_run.function_words.text) == list(plain.function_words.text)
    for table in ("phrases", "schemes", "lexicon", "islands", "island_schemes"):
        actual, expected = (
            getattr(analysis, table).drop(
                columns=["occurrences", "first_sentence"], errors="ignore"
            )
            for analysis in (with_run, plain)
        )
        assert_frame_equal(actual, expected)
    assert "“novel.txt”, sentence 42" in with_run.caveats()[-1]
    assert with_run.decompose(line).phrases == with_run.tree(line, sentence=True).kernels == [line]

    query = QUERY_BY_REPETITIVE_LINE[line]
    assert set(with_run.concordance(query).sentence) == {42}
    assert len(ps.Search(query).in_text(with_run.corpus))
    assert len(ps.search(with_run, query)) == 7
    assert with_run.function_words.occurrences[0] == len(with_run.concordance(" "))


@settings(max_examples=35)
@given(strategies.sentence_lists(), st.data())
def test_mining_of_sentences_without_runs_matches_the_reference(sentences, data):
    sentences_with_runs, templates = list(sentences), st.sampled_from(sentences)
    runs = st.tuples(templates, templates, st.integers(1, 3), st.integers(10, 14))
    for prefix, source, period, repeats in data.draw(st.lists(runs, min_size=1, max_size=3)):
        sentences_with_runs.insert(
            data.draw(st.integers(0, len(sentences_with_runs))), prefix + source[:period] * repeats
        )
    table = mine_sentences(sentences_with_runs, "characters").candidates
    expected = reference.Mining([split_symbols(sentence, "characters") for sentence in sentences])
    assert dict(zip(table.text, table.uses, strict=True)) == join_keys(
        {string: expected.uses[string] for string in expected.known}
    )


RUNS = st.builds(mul, strategies.token_lists([1, 2], max_size=4), st.sampled_from([1, 8, 9, 10]))
TEXTS_WITH_RUNS = st.tuples(RUNS, RUNS, RUNS).map(lambda runs: list(chain(*runs)))


@settings(max_examples=50)
@given(st.lists(TEXTS_WITH_RUNS, min_size=1, max_size=10))
def test_long_run_detection_matches_the_reference(texts):
    actual = has_long_run(np.concatenate(texts), np.cumsum([0, *map(len, texts)]))
    assert list(actual) == [reference.has_long_run(text) for text in texts]


@settings(max_examples=70)
@given(strategies.sentence_lists())
@example(["b", "dbabccccd", "cbdba", "adabccaa", "acbdaac", "adabccaa", "b"])  # does not converge
def test_non_convergence_is_reported_in_a_caveat(sentences):
    analysis = mine_sentences(sentences)
    has_caveat = any("did not settle" in caveat for caveat in analysis.caveats())
    final_rho = analysis.convergence.rho.iloc[-1]
    assert has_caveat == (final_rho > 0.01 and len(analysis.mining.pieces) > 0)


@pytest.mark.parametrize("width", [None, 60])
def test_caveat_gives_the_source_line_numbers(tmp_path, sotu_analysis, width):
    paragraphs = [" ".join(sotu_analysis.corpus.sentences[n : n + 4]) for n in range(0, 400, 4)]
    paragraphs = [
        textwrap.fill(paragraph, width) if width else paragraph for paragraph in paragraphs
    ]
    paragraphs[30] = paragraphs[70] = "Wow" + "!" * 40
    text = "\n\n".join(paragraphs)
    (tmp_path / "novel.txt").write_text(text, "utf-8")
    corpus = ps.read_corpus(tmp_path)
    ps.mine(corpus.keep_sentences(np.arange(len(corpus.sentences)) > 5)).save(tmp_path / "saved")
    line_numbers = re.findall(r"“novel.txt”, line (\d+)", ps.load(tmp_path / "saved").caveats()[-1])
    assert line_numbers == [str(n) for n, line in enumerate(text.split("\n"), 1) if "Wow" in line]


@pytest.mark.parametrize("line", ["Thank you. " * 400, "Ha! Ho! " * 45], ids=["one", "two"])
def test_run_that_spans_sentences_is_excluded(tmp_path, sotu_analysis, line):
    paragraphs = [" ".join(sotu_analysis.corpus.sentences[n : n + 4]) for n in range(0, 1200, 4)]
    (tmp_path / "plain.txt").write_text("\n".join(paragraphs), "utf-8")
    (tmp_path / "odd.txt").write_text("\n".join([*paragraphs[:9], line, *paragraphs[9:]]), "utf-8")
    baseline, with_run = (
        ps.mine(ps.read_corpus(tmp_path / name)) for name in ("plain.txt", "odd.txt")
    )
    assert list(with_run.function_words.text) == list(baseline.function_words.text)
    assert "“odd.txt”, line 10 " in with_run.caveats()[-1]
