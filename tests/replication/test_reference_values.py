"""The published and reference values, on real corpora."""

from functools import cache

import pytest

import phrasescope as ps
from tests.support import corpora
from tests.support.precision import score_function_words

pytestmark = pytest.mark.usefixtures("shared_directory")

EUROPARL_EXPECTED = {
    "english": (19_899, 588_932, 9, 6.6e-4, 192, 201, "the , to a and"),
    "german": (21_688, 709_178, 12, 7.7e-4, 150, 162, ", die der und zu"),
    "french": (21_113, 735_855, 12, 5.8e-4, 149, 167, ", es de la des"),
    "spanish": (20_996, 720_291, 12, 5.4e-4, 135, 151, ", de que la en"),
    "dutch": (24_116, 671_036, 10, 5.5e-4, 136, 149, "de , van een van de"),
}


@cache
def mine_corpus(name):
    return ps.mine(corpora.load_corpus(name), "characters")


@pytest.mark.parametrize("language", EUROPARL_EXPECTED)
def test_europarl_matches_reference_values(language):
    (
        sentence_count,
        candidate_count,
        iteration_count,
        rho,
        overlap_word_count,
        boundary_word_count,
        top_words,
    ) = EUROPARL_EXPECTED[language]
    analysis = mine_corpus(language)
    summary, overlap_words = analysis.summary(), analysis.select("overlap").function_words
    assert (summary["sentences"], summary["iterations"]) == (sentence_count, iteration_count)
    assert summary["candidates"] == pytest.approx(candidate_count, rel=0.01)
    assert analysis.convergence.rho.iloc[-1] == pytest.approx(rho, rel=0.01)
    assert len(overlap_words) == pytest.approx(overlap_word_count, rel=0.01)
    assert summary["function words"] == pytest.approx(boundary_word_count, rel=0.01)
    assert overlap_words.text[0] == " "
    assert " ".join(overlap_words.text[1:6].str.strip()) == top_words


def test_the_papers_rule_stops_early_on_french():
    convergence = mine_corpus("french").convergence
    assert convergence.rho[convergence.paper_stop].item() == pytest.approx(0.019, abs=0.001)


def test_english_phrases_behave_as_in_the_paper():
    analysis = mine_corpus("english")
    assert analysis.convergence.share_of_ones.iloc[-1] == pytest.approx(0.92, abs=0.005)
    assert {" in the course of the next few days ", "You have "} < set(analysis.phrases.text)
    by_length = analysis.findings.phrases.source.count_by_length().set_index("length").share_used
    assert list(by_length.loc[1:4]) == pytest.approx([0.08, 0.24, 0.40, 0.51], abs=0.02)


def test_german_tree_matches_figure_4():
    tree = (
        mine_corpus("german")
        .select("overlap")
        .tree(" über den Vorschlag für eine Richtlinie des Europäischen Parlaments und des Rates ")
    )
    assert tree.scheme == " | den | für eine | des | | und des | "
    assert tree.kernels == [
        "über",
        "Vorschlag",
        "Richtlinie",
        "Europäischen",
        "Parlaments",
        "Rates",
    ]


def test_atomic_kernels_are_single_words():
    lexicon = mine_corpus("english").lexicon
    single_word_counts = lexicon["count"][~lexicon.text.str.strip().str.contains(" ")]
    assert single_word_counts.sum() / lexicon["count"].sum() >= 0.97


def test_island_share_decreases_along_the_corpus():
    share = mine_corpus("english").findings.islands.source.compute_share_by_part(10).share
    assert (share.iloc[0], share.iloc[-1]) == pytest.approx((0.23, 0.06), abs=0.01)


@pytest.mark.parametrize("selection", ["boundary", "overlap"])
def test_top_chinese_function_words_match_reference(selection):
    analysis = mine_corpus("hongloumeng-gutenberg").select(selection)
    assert list(analysis.function_words.text[:3]) == ["", "，", "的"]


@pytest.mark.parametrize(
    ("measure", "score", "size"), [("dice", -2.2635, 64_030), ("gravity", 17.9786, 51_630)]
)
def test_lexical_units_match_reference_values(measure, score, size):
    # The reference values split at spaces only, so make each such token one word.
    token_aliases = {"of": "of", "the": "the"}
    encoded_sentences = [
        " ".join(
            token_aliases.setdefault(token, f"w{len(token_aliases)}")
            for token in sentence.lower().split()
        )
        for sentence in corpora.read_sentences("english")
    ]
    units = ps.lexical_units(ps.Corpus.from_sentences(encoded_sentences), measure)
    assert units.curve("of the").score[0] == pytest.approx(score, abs=1e-4)
    assert len(units.table) == size
    assert len(ps.lexical_units(mine_corpus("english").corpus, measure).table) == pytest.approx(
        size, rel=0.02
    )


def test_default_function_words_outperform_the_frequency_baseline():
    languages = {name: name for name in corpora.EUROPARL} | corpora.NOVELS
    results = {
        name: score_function_words(mine_corpus(name), language)
        for name, language in languages.items()
    }
    assert sum(scores["default"] for scores in results.values()) / len(results) >= 0.87
    assert all(scores["default"] >= scores["word frequency"] - 0.02 for scores in results.values())
    assert all(results[name]["of the 30 commonest"] >= 28 for name in corpora.EUROPARL)
