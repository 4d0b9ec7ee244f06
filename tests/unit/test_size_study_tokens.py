"""Every sample of a size study has the whole corpus's tokens."""

import pytest

import phrasescope as ps

pytestmark = pytest.mark.slow


def assert_tokens_match(corpus, word_source):
    units = [
        ps.lexical_units(corpus, measure, words=word_source) for measure in ("dice", "gravity")
    ]
    study = ps.SizeStudy(*units, shares=[0.01])
    sentences = ps.words(corpus, word_source or "auto")
    token_counts = [
        sum(len(sentences[index]) for index in study.sentences),
        sum(map(len, sentences)),
    ]
    assert list(study.table.tokens) == token_counts * 2
    assert len(study.segments(corpus.sentences[study.sentences[0]])) == 4


@pytest.fixture(scope="module")
def unspaced_corpus():
    sentences = ps.load_sample("sotu-no-spaces").sentences[:300]
    return ps.Corpus.from_sentences(sentences, language="en")


@pytest.mark.parametrize("words", [None, "auto", "induced"])
def test_samples_keep_the_induced_words(unspaced_corpus, words):
    assert_tokens_match(unspaced_corpus, words)


def test_a_sample_is_not_tokenized_by_its_own_spacing():
    sampled_indices = ps.SizeStudy(
        ps.lexical_units(ps.Corpus.from_sentences(["a b"] * 100))
    ).sentences
    sentences = [
        "我们喜欢这个学校的老师" if index in sampled_indices else "我们 喜欢 这个 学校"
        for index in range(100)
    ]
    assert_tokens_match(ps.Corpus.from_sentences(sentences, language="zh"), "auto")
