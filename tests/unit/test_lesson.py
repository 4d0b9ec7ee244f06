"""The values in each lesson step are consistent with those in the next step."""

import pytest

from phrasescope.teaching.lesson import BORDER_LABEL, DEFAULT_SENTENCES, Lesson
from tests.support.small_corpora import CHINESE_SENTENCES, GERMAN_SENTENCES

COUNT_COLUMNS = ["pref", "suff", "inf", "ov"]


@pytest.fixture(
    scope="module",
    params=[
        (sentences, alphabet)
        for sentences in (DEFAULT_SENTENCES, GERMAN_SENTENCES, CHINESE_SENTENCES)
        for alphabet in ("characters", "words")
    ],
)
def lesson(request):
    return Lesson(*request.param)


def test_the_default_example_matches_the_reference_counts():
    lesson = Lesson()
    assert len(lesson.analysis.candidates) == 20
    assert list(lesson.get_initial_scores("")[COUNT_COLUMNS]) == [103, 103, 345, 23]
    assert list(lesson.get_initial_scores(" ")[COUNT_COLUMNS]) == [24, 23, 59, 2]


def test_ordinary_sentences_give_no_letter_fragments():
    words = set(" ".join(GERMAN_SENTENCES).replace(".", " . ").split())
    assert set(" ".join(Lesson(GERMAN_SENTENCES).analysis.candidates["text"]).split()) <= words
    assert "uf" in set(Lesson(GERMAN_SENTENCES, "characters").analysis.candidates["text"])


def test_contexts_are_whole_symbols():
    assert Lesson(GERMAN_SENTENCES).find_context_symbols(" läuft in ") == (
        ["Hund", "Katze"],
        ["den", "die"],
    )
    assert Lesson().find_context_symbols("the dog") == ([" ", BORDER_LABEL], [" ", BORDER_LABEL])


def test_step_2_rows_sum_to_the_counts_in_its_formula(lesson):
    for text in ["", *lesson.analysis.candidates["text"]]:
        totals, scores = (
            lesson.compute_count_contributions(text)[COUNT_COLUMNS].sum(),
            lesson.get_initial_scores(text),
        )
        if scores is None:
            assert 0 in (totals["pref"], totals["suff"])
        else:
            assert list(totals) == list(scores[COUNT_COLUMNS])


def test_step_3_uses_step_2_scores_and_step_4_starts_from_the_best_decomposition(lesson):
    for sentence in lesson.analysis.corpus.sentences:
        best, *alternatives = lesson.find_top_decompositions(sentence)
        assert best.pieces == lesson.analysis.decompose(sentence, iteration=0).pieces
        for decomposition in (best, *alternatives):
            assert decomposition.probability <= best.probability * (1 + 1e-9)
            for start, stop, probability in decomposition.overlaps:
                scores = lesson.get_initial_scores(sentence[start:stop])
                assert probability == (0 if scores is None else scores["p_function"])
