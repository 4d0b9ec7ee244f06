"""Concordance lines from very long sentences have a bounded context."""

import random
import tracemalloc

import pytest

import phrasescope as ps
from phrasescope.display import html
from phrasescope.export.tables import table_bytes


def make_sentence(length, alphabet="abcdé", seed=0):
    rng = random.Random(seed)
    words = ("".join(rng.choices(alphabet, k=rng.randint(1, 9))) for _ in range(length))
    return " ".join(words)[: length - 1] + alphabet[0]


def make_corpus(*sentences):
    return ps.Corpus.from_documents([ps.Document("text", list(sentences))])


def test_a_sentence_at_the_limit_is_not_truncated():
    sentence = make_sentence(2_000)
    lines = ps.find(make_corpus(sentence), "*").lines()
    assert set(lines.left + lines.match + lines.right) == {sentence}


@pytest.mark.parametrize("alphabet", ["abcdé", "ab𐐨𐐩"])
def test_a_longer_sentence_keeps_the_whole_words_within_200_characters(alphabet):
    sentence = make_sentence(2_001, alphabet=alphabet)
    words = sentence.split(" ")
    lines = ps.find(make_corpus("Before it.", sentence, "After it."), "*").lines()[2:-2]
    assert list(lines.match) == words
    for index, line in enumerate(lines.itertuples()):
        before = [f"{word} " for word in words[:index]]
        after = [f" {word}" for word in words[index + 1 :]]
        left_marker = right_marker = ""
        while sum(map(len, before)) > 200:
            before, left_marker = before[1:], "…"
        while sum(map(len, after)) > 200:
            after, right_marker = after[:-1], "…"
        assert line.left == left_marker + "".join(before)
        assert line.right == "".join(after) + right_marker


def test_a_neighbour_longer_than_the_context_leaves_only_the_marker():
    line = ps.find(make_corpus(f"{'a' * 1500} word {'b' * 1500}"), "word").lines().iloc[0]
    assert (line.left, line.match, line.right) == ("…", "word", "…")


def test_highlights_are_offsets_in_the_truncated_line():
    sentence = f"{make_sentence(3_000)} first match last {make_sentence(3_000)}"
    hits, sort = ps.find(make_corpus(sentence), "match"), ["L1", "R1"]
    markup = html.render_concordance(hits.lines(sort), highlights=hits.highlights(sort))
    assert '<em class="mark-1">first</em>' in markup
    assert '<em class="mark-2">last</em>' in markup
    assert len(markup) < len(sentence)


@pytest.mark.slow
@pytest.mark.parametrize("sort", ["corpus", "left", "right", "match"])
def test_memory_per_line_does_not_depend_on_the_sentence_length(sort):
    hits = ps.find(make_corpus(make_sentence(9_999), make_sentence(9_999, seed=1)), "*")
    table_bytes(hits.sample(10).lines(sort), "csv")  # compiles and imports outside the measurement
    tracemalloc.start()
    try:
        table_bytes(hits.lines(sort), "csv")
        _, peak_bytes = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak_bytes / len(hits) < 5_000
