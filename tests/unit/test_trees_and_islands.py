from collections import Counter

import pytest
from hypothesis import given, settings

import phrasescope as ps
from tests.support import assertions, strategies
from tests.support.small_corpora import (
    FOUR_SENTENCES,
    fill_scheme,
    get_column_by_text,
    mine_with_reference,
)


@settings(max_examples=120)
@given(strategies.sentence_lists(), strategies.ALPHABETS)
def test_trees_match_the_reference_and_the_table_counts(sentences, alphabet):
    assertions.assert_trees_match_reference(*mine_with_reference(sentences, alphabet))


@pytest.mark.slow
@settings(max_examples=120)
@given(strategies.sentence_lists(), strategies.ALPHABETS)
def test_islands_match_the_incremental_reference(sentences, alphabet):
    assertions.assert_islands_match_reference(*mine_with_reference(sentences, alphabet))


def test_alternatives_are_all_different(sotu_analysis):
    text = " in the course of the next "
    count = sotu_analysis.tree(text).alternatives
    shapes = {
        tuple(
            (n["start"], n["stop"], n["depth"])
            for _, n in sotu_analysis.tree(text, i).graph.nodes(data=True)
        )
        for i in range(count)
    }
    assert len(shapes) == count > 1


def test_a_sentence_has_its_phrases_as_the_first_level(sotu_analysis):
    for sentence in [*sotu_analysis.corpus.sentences[100:110], "Zebras 吃 qwxz of the people."]:
        tree = sotu_analysis.tree(sentence)
        first_level = [tree.graph.nodes[child]["text"] for child in tree.graph[0]]
        assert first_level == sotu_analysis.decompose(sentence).phrases
        assert fill_scheme(tree.scheme, tree.kernels) == sentence


def test_filler_and_instance_counts_sum_to_the_scheme_count(sotu_analysis):
    schemes = sotu_analysis.scheme_list()
    row = schemes.find(" the | of the | ")
    count, variety, slots = schemes.columns.loc[row]
    instances = schemes.instances(row).frame()
    assert (instances.uses.sum(), len(instances), slots) == (count, variety, 2)
    for slot in range(slots):
        fillers, expected = schemes.fillers(row, slot), Counter()
        for text, uses in get_column_by_text(instances, "uses").items():
            expected[sotu_analysis.tree(text).kernels[slot]] += uses
        assert get_column_by_text(fillers, "count") == expected
        assert len(schemes.filler_spans(row, slot, fillers.index[0])) == fillers["count"].iloc[0]


def test_island_scheme_instances_are_original_text(sotu_analysis):
    schemes = sotu_analysis.findings.island_schemes
    row = schemes.find(" the UNK of ")
    instances = schemes.source.list_instances(row).frame()
    assert instances["count"].sum() == schemes.columns["count"][row]
    assert instances.text.str.fullmatch(" the .+ of ").all()


@pytest.mark.parametrize("text", ["", "x" * 20_000])
def test_a_text_that_is_empty_or_too_long_is_refused(text):
    with pytest.raises(ps.CorpusError):
        ps.mine(ps.Corpus.from_sentences(FOUR_SENTENCES)).decompose(text)


def test_a_bar_in_the_corpus_is_not_a_slot():
    sentences = [f"the {a} | the {b} |" for a in "abcdef" for b in "uvwxyz"]
    analysis = ps.mine(ps.Corpus.from_sentences(sentences)).select(min_count=2)
    schemes = analysis.schemes
    assert schemes.text.is_unique
    assert schemes.text.str.contains(r"\|", regex=False).any()
    assert list(schemes.text.str.replace(r"\|", "").str.count(r"\|")) == list(schemes.slots)


def test_island_scheme_mining_reports_progress_and_can_be_canceled():
    findings, progress_updates = ps.mine(ps.load_sample("teaching-german")).findings, []

    def cancel_mining(progress):
        raise ps.Cancelled("Enough.")

    with pytest.raises(ps.Cancelled):
        findings.mine_island_schemes(cancel_mining)
    assert findings.mine_island_schemes(progress_updates.append) is findings.island_schemes
    assert any(update.convergence for update in progress_updates)
