import math
import re
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import phrasescope as ps
from phrasescope.measures.agreement import compute_agreement_scores
from phrasescope.measures.keyness import compute_log_likelihood, compute_log_ratio
from tests.support.small_corpora import get_column_by_text


def mine_sentences(sentences, alphabet="characters"):
    return ps.mine(ps.Corpus.from_sentences(sentences), alphabet)


def test_agreement_scores_match_a_known_contingency_table():
    # True in both: 20, only in `first`: 5, only in `second`: 10, in neither: 15.
    # The observed agreement is 0.7 and the chance agreement is 0.5.
    first = np.repeat([True, True, False, False], [20, 5, 10, 15])
    second = np.repeat([True, False, True, False], [20, 5, 10, 15])
    expected = {"precision": 0.8, "recall": 2 / 3, "f1": 40 / 55, "kappa": 0.4}
    assert compute_agreement_scores(first, second) == pytest.approx(expected)


@pytest.mark.parametrize("alphabet", ["characters", "words"])
def test_corpus_agreement_is_the_sum_of_its_sentences(sotu_analysis, alphabet):
    sentences = sotu_analysis.corpus.sentences[:120]
    agreement = ps.Agreement(mine_sentences(sentences, alphabet))
    tables = [agreement.gaps(sentence) for sentence in sentences]
    gaps = pd.concat(tables)
    for row in agreement.matrix().itertuples():
        expected = compute_agreement_scores(
            *(gaps[f"{method}_boundary"].to_numpy() for method in (row.method, row.against))
        )
        assert (row.precision, row.recall, row.f1, row.kappa) == pytest.approx(
            tuple(expected.values())
        )
    assert (agreement.cuts_inside_words > 0) == (alphabet == "characters")
    most_disputed = agreement.differing(1).iloc[0]
    assert (
        most_disputed.disputed
        == (tables[most_disputed.sentence - 1].filter(like="boundary").nunique(axis=1) > 1).sum()
    )


def test_gap_depth_and_phrase_boundaries_follow_the_tree(sotu_analysis):
    sentence = "We must strengthen the economy of the United States."
    gaps, tree = ps.Agreement(sotu_analysis).gaps(sentence), sotu_analysis.tree(sentence)
    for gap in gaps.iloc[:-1].itertuples():
        space_offset = sentence.index(f"{gap.left} {gap.right}") + len(gap.left)
        nodes = [node for _, node in tree.graph.nodes(data=True)]
        depths = [
            n["depth"] for n in nodes if {n["start"], n["stop"]} & {space_offset, space_offset + 1}
        ]
        assert gap.depth == min(depths) if depths else math.isnan(gap.depth)
        assert gap.phrases_boundary or gap.depth != 1


def test_shared_units_count_each_method(sotu_analysis):
    agreement = ps.Agreement(sotu_analysis)
    inventory = agreement.inventory()
    overlap = inventory.overlap()
    assert overlap.units[overlap.dice].sum() == len(agreement.units["dice"].table)
    row = inventory.find("United States")
    for method in ("dice", "gravity", "phrases"):
        assert len(inventory.spans(row, method)) == inventory.columns[method][row] > 0


def test_dispersion_matches_precomputed_values():
    documents = [
        ps.Document("a", ["x x x y"], {"year": "2000"}),
        ps.Document("b", ["y y", "x y"], {"year": "990"}),
        ps.Document("c", ["y y"], {"year": "2000"}),
    ]
    dispersion = ps.dispersion(ps.mine(ps.Corpus.from_documents(documents)).spans("x"))
    assert dispersion.range == 2
    assert dispersion.dp == pytest.approx((abs(0.75 - 0.4) + abs(0.25 - 0.4) + abs(0 - 0.2)) / 2)
    assert dispersion.by("year").to_numpy().tolist() == [
        ["990", 1, 4, 250_000],
        ["2000", 3, 6, 500_000],
    ]


def test_dispersion_splits_a_single_document_into_equal_parts():
    dispersion = ps.dispersion(mine_sentences(["x y"] * 10 + ["y y"] * 30).spans("x"))
    assert (dispersion.range, len(dispersion.parts), dispersion.dp) == (5, 20, pytest.approx(0.75))


@pytest.mark.parametrize(("a", "b"), [(10, 3), (0, 7), (5, 0), (4, 8)])
def test_keyness_matches_the_formulas(a, b):
    def compute_entropy_term(count, token_count):
        return count * math.log(count / token_count) if count else 0

    expected = 2 * (
        compute_entropy_term(a, 1000)
        + compute_entropy_term(b, 2000)
        - compute_entropy_term(a + b, 3000)
    )
    arrays = np.array([a]), np.array([b]), 1000, 2000
    assert compute_log_likelihood(*arrays)[0] == pytest.approx(expected, abs=1e-12)
    assert compute_log_ratio(*arrays)[0] == pytest.approx(math.log2(2 * (a or 0.5) / (b or 0.5)))


@pytest.mark.parametrize("table", ["phrases", "function_words", "phrase_kernels", "lexicon"])
@pytest.mark.parametrize("alphabet", ["characters", "words"])
def test_comparison_counts_equal_span_counts(sotu_analysis, alphabet, table):
    a, b = (
        mine_sentences(sotu_analysis.corpus.sentences[:40], alphabet),
        mine_sentences(sotu_analysis.corpus.sentences[-40:], alphabet),
    )
    comparison = ps.compare_corpora(a, b, table)
    mined_texts = {*getattr(a, table).text, *getattr(b, table).text}
    span_counts = {
        text: tuple(len(ps.Side.whole(analysis).spans(text)) for analysis in (a, b))
        for text in mined_texts
    }
    table_counts = [
        (row.text, (row.occurrences_a, row.occurrences_b)) for row in comparison.itertuples()
    ]
    assert sorted(table_counts) == sorted(
        (text, counts) for text, counts in span_counts.items() if any(counts)
    )


def test_metadata_group_counts_equal_subcorpus_counts(sotu_analysis):
    sides = [
        ps.Side.group(sotu_analysis, "year", years) for years in (range(1950, 1960), [2020, 2022])
    ]
    subcorpus = sotu_analysis.corpus.keep_documents(sotu_analysis.corpus.documents.year < "1960")
    assert sides[0].words == ps.word_count(subcorpus)
    for row in ps.compare_corpora(*sides, "expressions").head(20).itertuples():
        hits = ps.find(subcorpus, row.text)
        assert (row.occurrences_a, row.range_a) == (len(hits), hits.range)
        assert row.occurrences_b == len(sides[1].spans(row.text))


def test_corpora_on_different_alphabets_compare_by_their_words():
    a, b = mine_sentences(["a b", "a b c", "c a"]), mine_sentences(["a b", "b a"], "words")
    assert get_column_by_text(ps.compare_corpora(a, b, "words"), "occurrences_b") == {
        "a": 2,
        "b": 2,
        "c": 0,
    }


def test_a_shortlist_persists_across_instances_and_analyses(sotu_analysis):
    ps.Shortlist.of(sotu_analysis.corpus).add(" health care ", "=noun")
    ps.Shortlist.of(sotu_analysis.corpus).add_example(" health care ", "Good health care now.", "a")
    table = ps.Shortlist.of(sotu_analysis.corpus.renamed("other")).table(
        sotu_analysis.select("overlap")
    )
    assert list(table.loc[0, ["text", "note", "example_1"]]) == [
        " health care ",
        "=noun",
        "Good health care now.",
    ]
    assert table.frequency[0] == len(
        re.findall(r"(?i)(?<![\w-])health care(?![\w-])", sotu_analysis.corpus.text)
    )
    assert not ps.Shortlist.of(ps.Corpus.from_sentences(["another"])).entries()
    assert not ps.Shortlist().entries()


def test_a_corrupt_shortlist_file_is_never_overwritten(tmp_path):
    path = tmp_path / "list.json"
    path.write_text('{"version": 1, "entries": [{"text": "precio')
    with pytest.raises(ps.StorageError, match="left as it is"):
        ps.Shortlist(path).add("new")
    assert path.read_text().endswith("precio")


def test_shortlisted_kernel_counts_match_the_inventory(sotu_analysis):
    kernels, shortlist = sotu_analysis.inventory("phrase_kernels"), ps.Shortlist()
    inventory_row = kernels.with_frequency(kernels.frame([kernels.find("war")])).iloc[0]
    shortlist.add("war")
    row = shortlist.table(sotu_analysis).iloc[0]
    assert (row.uses, row.frequency) == (
        inventory_row["count"],
        inventory_row.frequency,
    )


@pytest.mark.slow
def test_concurrent_processes_lose_no_shortlist_entries(tmp_path):
    script = """
import sys, phrasescope as ps
for index in range(60):
    ps.Shortlist(sys.argv[1]).add(f"{sys.argv[2]}{index}")
"""
    path = tmp_path / "list.json"
    writers = [subprocess.Popen([sys.executable, "-c", script, path, name]) for name in "ab"]
    assert [writer.wait() for writer in writers] == [0, 0]
    assert len(ps.Shortlist(path).entries()) == 120
