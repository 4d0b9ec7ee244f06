import time

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import phrasescope as ps
from phrasescope.mining.iteration import has_converged
from phrasescope.runtime.threads import map_parallel
from tests.support import assertions, strategies
from tests.support.small_corpora import (
    FOUR_SENTENCES,
    mine_with_reference,
)


def mine_sentences(sentences, *arguments, **options):
    return ps.mine(ps.Corpus.from_sentences(sentences), *arguments, **options)


@settings(max_examples=300)
@given(strategies.sentence_lists(), strategies.ALPHABETS, st.sampled_from([50, 50, 50, 1]))
def test_engine_agrees_with_the_definitions(sentences, alphabet, max_iterations):
    assertions.assert_mining_matches_reference(
        *mine_with_reference(sentences, alphabet, max_iterations)
    )


@settings(max_examples=50)
@given(strategies.sentence_lists(), strategies.ALPHABETS, strategies.typed_sentence_lists())
def test_typed_sentences_get_every_best_decomposition(sentences, alphabet, texts):
    assertions.assert_decompositions_match_reference(
        *mine_with_reference(sentences, alphabet), texts
    )


def test_ten_different_unseen_symbols_are_not_a_long_run():
    assert mine_sentences(["a", "a"], "characters").decompose("abcdefghijk").phrases[0] == "a"


def test_the_four_sentence_example_matches_the_reference_values():
    analysis = mine_sentences(FOUR_SENTENCES, "characters")
    assert len(analysis.candidates) == 20
    assert list(analysis.convergence.rho) == [86 / 103, 2 / 19, 0, 0]
    assert analysis.convergence.delta[1] == -2 / 19
    for text, counts in {
        "": [103, 103, 345, 23],
        " ": [24, 23, 59, 2],
        "the ": [2, 5, 7, 0],
        " dog": [2, 2, 4, 0],
    }.items():
        assert list(analysis.history(text).loc[0, ["pref", "suff", "inf", "ov"]]) == counts


def test_an_earlier_iteration_matches_a_run_with_lower_max_iterations(sotu_analysis):
    truncated_analysis = ps.mine(sotu_analysis.corpus, max_iterations=2)
    for sentence in sotu_analysis.corpus.sentences[:20]:
        assert sotu_analysis.decompose(sentence, iteration=1) == truncated_analysis.decompose(
            sentence
        )
    iteration_ranks = sotu_analysis.rank_history(12).query("iteration == 1")
    assert list(iteration_ranks.text) == list(truncated_analysis.function_words.text[:12])
    assert "limit of iterations" in truncated_analysis.caveats()[0]


@pytest.mark.parametrize("threads", ["1", "7"])
def test_results_are_independent_of_the_thread_count(sotu_analysis, threads, monkeypatch):
    monkeypatch.setenv("PHRASESCOPE_THREADS", threads)
    analysis = ps.mine(sotu_analysis.corpus)
    assert analysis.mining.convergence == sotu_analysis.mining.convergence
    assert np.array_equal(analysis.mining.pieces, sotu_analysis.mining.pieces)
    assert np.array_equal(analysis.mining.overlaps, sotu_analysis.mining.overlaps)


@pytest.mark.parametrize(
    ("rhos", "expected"),
    [
        ([0.9, 0.1, 0.004], False),
        ([0.9, 0.004, 0.004], True),
        ([0.9, 0.019, 0.02], False),
        ([0.9, 0.019, 0.02, 0.021], False),
        ([0.9, 0.019, 0.02, 0.021, 0.01, 0.01], True),
    ],
)
def test_halting_rule(rhos, expected):
    assert has_converged(rhos) == expected


@pytest.mark.parametrize("sentences", [["just one sentence"], ["a"], ["the same"] * 50, ["a", "b"]])
@pytest.mark.parametrize("alphabet", ["characters", "words"])
def test_degenerate_corpora_give_every_table_and_a_plain_message(sentences, alphabet):
    analysis = mine_sentences(sentences, alphabet)
    assert analysis.caveats()
    assert analysis.summary()["sentences"] == len(sentences)
    for name in ps.list_tables(analysis):
        assert len(ps.get_table(analysis, name).columns)


def test_an_empty_corpus_raises_corpus_error():
    with pytest.raises(ps.CorpusError, match="no text"):
        ps.Corpus.from_sentences(["", "  "])


@pytest.mark.slow
@pytest.mark.parametrize("text", ["a" * 1_000_000, "word " * 200_000], ids=["letter", "word"])
def test_periodic_text_is_rejected(text):
    with pytest.raises(ps.CorpusError, match="too repetitive"):
        mine_sentences([text])


@pytest.mark.slow
def test_duplicate_documents_and_separator_lines_are_mined():
    document = [*ps.load_sample("teaching-english").sentences, "=" * 80, "=" * 60]
    analysis = mine_sentences(document * 100, "characters")
    assert analysis.counts("=" * 80)["occurrences"] == 100
    assert analysis.schemes["count"].sum() == analysis.phrases.uses.sum() > 0


def test_mining_warns_and_continues_when_available_memory_is_low(monkeypatch):
    monkeypatch.setattr("phrasescope.mining.limits.get_available_memory", lambda: 1000)
    with pytest.warns(UserWarning, match="GB of memory"):
        assert len(mine_sentences(FOUR_SENTENCES, "characters").candidates) == 20


def test_progress_reports_each_stage_and_cancellation_stops_mining():
    reports = []

    def record_progress(progress):
        reports.append(progress)
        if len(progress.convergence) == 2:
            raise ps.Cancelled

    with pytest.raises(ps.Cancelled):
        mine_sentences(FOUR_SENTENCES, "characters", watch=record_progress)
    assert {"Sorting the text", "Iteration 0: scoring"} < {report.stage for report in reports}
    assert reports[-1].convergence[1]["rho"] == 2 / 19


def test_cancelling_does_not_wait_for_a_running_loop():
    def cancel(_):
        raise ps.Cancelled

    finished = []
    with pytest.raises(ps.Cancelled):
        map_parallel(lambda _: finished.append(time.sleep(3)), [1], cancel)
    assert not finished


@pytest.mark.parametrize(
    "options", [{"symbols": "letters"}, {"selection": "best"}, {"max_iterations": 0}]
)
def test_setting_errors_name_the_invalid_parameter(options):
    with pytest.raises(ps.SettingError, match=next(iter(options))):
        mine_sentences(FOUR_SENTENCES, **options)
