import numpy as np
import pytest
from hypothesis import given, settings

import phrasescope as ps
from phrasescope.units.lexical_units import get_token_layer
from tests.support import assertions, strategies
from tests.support.small_corpora import get_column_by_text


@pytest.mark.parametrize("law", ["average", "absolute", "none"])
@pytest.mark.parametrize("measure", ["dice", "gravity"])
@settings(max_examples=35)
@given(case=strategies.unit_cases())
def test_units_agree_with_the_definitions(case, measure, law):
    assertions.assert_units_match_reference(case, measure, law)


def test_dice_and_gravity_scores_match_precomputed_values():
    corpus = ps.Corpus.from_sentences(["a b"] * 3 + ["a c", "d b", "e b"])
    assert ps.lexical_units(corpus, "dice").curve("a b").score[0] == pytest.approx(
        -0.58496, abs=1e-5
    )
    assert ps.lexical_units(corpus, "gravity").curve("a b").score[0] == pytest.approx(
        1.43296, abs=1e-5
    )


def test_case_is_folded_by_default_and_segments_preserve_case():
    corpus = ps.Corpus.from_sentences(["New York, then", "new york, then"])
    assert get_column_by_text(ps.lexical_units(corpus).table, "count") == {"new york, then": 2}
    assert len(ps.lexical_units(corpus, fold_case=False).table) > 1
    assert ps.lexical_units(corpus).segment("NEW York, now") == ["NEW York,", "now"]


def test_adjusting_the_level_reuses_tokens_and_pair_counts(sotu_analysis, monkeypatch):
    units = ps.lexical_units(sotu_analysis.corpus)
    unit_count = len(units.inventory())
    monkeypatch.setattr("phrasescope.units.pairs._count_pairs", None)
    monkeypatch.setattr("phrasescope.corpus.layer.tokenize_text", None)
    assert len(units.adjusted(level=-2, law="none").inventory()) < unit_count


def test_units_containing_a_query_match_the_table_and_concordance(sotu_analysis):
    units = ps.lexical_units(sotu_analysis.corpus, "gravity")
    containing_units = units.inventory().holding("Health care", limit=10_000).frame
    table = units.table
    assert set(containing_units.text.str.lower()) == set(
        table.text[table.text.str.contains(r"(?:^|[^\w-])health care(?:$|[^\w-])")]
    )
    lines = units.concordance(containing_units.text.iloc[0])
    assert len(lines) == containing_units["count"].iloc[0]
    assert set(lines.match.str.lower()) == {containing_units.text.iloc[0]}
    assert units.histogram().gaps.sum() == get_token_layer(units).token_count - len(
        sotu_analysis.corpus.sentences
    )


def test_size_study_is_nested_seeded_and_measures_moved_boundaries(sotu_analysis):
    units = ps.lexical_units(sotu_analysis.corpus)
    study = ps.SizeStudy(units, seed=3)
    assert study.sentences == ps.SizeStudy(units, seed=3).sentences != ps.SizeStudy(units).sentences
    assert study.table.units.is_monotonic_increasing

    sentences = [sotu_analysis.corpus.sentences[index] for index in study.sentences]
    sample_units = ps.lexical_units(ps.Corpus.from_sentences(sentences))
    moved_mask = np.concatenate(
        [sample_units.curve(s).boundary != units.curve(s).boundary for s in sentences]
    )
    assert list(study.table.moved.iloc[[0, -1]]) == [pytest.approx(moved_mask.mean()), 0]
    assert study.table.units[0] == len(sample_units.table)


@pytest.mark.parametrize("options", [{"measure": "pmi"}, {"law": "max"}, {"level": "low"}])
def test_setting_errors_name_the_invalid_parameter(options):
    with pytest.raises(ps.SettingError, match=next(iter(options))):
        ps.lexical_units(ps.Corpus.from_sentences(["a b"]), **options)


@pytest.mark.parametrize("sentence", ["Το Δ.Σ. αποφάσισε", "İstanbul ΟΔΟΣ", "fu\u0308r dich"])
def test_case_folded_unit_text_finds_its_concordance_lines(sentence):
    units = ps.lexical_units(ps.Corpus.from_sentences([sentence] * 3), law="none")
    assert len(units.concordance(units.table.text[0])) == len(units.concordance(sentence)) == 3
