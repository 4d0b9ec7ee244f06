"""The `strike` and `add` overrides of the function word selection."""

import re

import pytest

import phrasescope as ps
from phrasescope import cli
from phrasescope.export.methods_paragraph import format_methods_paragraph


def test_strike_removes_a_word_from_function_words_and_schemes(sotu_analysis):
    def find_texts_with_our(table):
        return [text for text in table.text if re.search(r"\bour\b", text, re.IGNORECASE)]

    overridden_analysis = sotu_analysis.select(strike=["OUR"])
    removed_words = set(sotu_analysis.function_words.text) - set(
        overridden_analysis.function_words.text
    )
    assert removed_words == set(find_texts_with_our(sotu_analysis.function_words)) > {" our "}
    assert (
        len(find_texts_with_our(overridden_analysis.schemes))
        < len(find_texts_with_our(sotu_analysis.schemes)) / 10
    )
    assert overridden_analysis.findings.function_words.why_not(" our ") == ["“OUR” is struck"]
    assert overridden_analysis.select(strike=[]).selection == sotu_analysis.selection


def test_an_added_word_becomes_a_function_word_in_tree_schemes(sotu_analysis):
    overridden_analysis = sotu_analysis.select(add="throughout")
    assert set(overridden_analysis.function_words.text) - set(
        sotu_analysis.function_words.text
    ) == {" throughout "}
    assert overridden_analysis.findings.function_words.why_not(" throughout ") == []
    phrase = " throughout the world "
    assert "throughout" in overridden_analysis.tree(phrase).scheme
    assert "throughout" not in sotu_analysis.tree(phrase).scheme


def test_a_word_that_never_ends_a_phrase_can_be_added(sotu_analysis):
    word = sotu_analysis.candidates.query(
        "p_function == 0 and text.str.fullmatch(' [a-z]+ ')"
    ).text.iloc[0]
    overridden_analysis = sotu_analysis.select(add=[word])
    assert word in set(overridden_analysis.function_words.text)
    assert len(overridden_analysis.schemes) and len(overridden_analysis.rank_history())


@pytest.mark.parametrize(
    "overrides",
    [{"add": ["zzzq"]}, {"add": ["of the"], "strike": ["the"]}, {"strike": [" "]}, {"add": 3}],
)
def test_invalid_overrides_raise_setting_error(sotu_analysis, overrides):
    with pytest.raises(ps.SettingError):
        sotu_analysis.select(**overrides)


@pytest.mark.slow
def test_overrides_are_saved_and_listed_in_the_methods_paragraph(tmp_path):
    input_path, output_path = tmp_path / "speeches.txt", tmp_path / "speeches.phrasescope"
    input_path.write_text(ps.load_sample("sotu-after-1980").text[:100_000], "utf-8")
    assert (
        cli.main(["mine", str(input_path), "--strike=the", "--add=America", "-o", str(output_path)])
        == 0
    )
    analysis = ps.load(output_path)
    assert (analysis.selection.struck, analysis.selection.added) == (("the",), ("America",))
    paragraph = format_methods_paragraph(ps.Agreement(analysis))
    assert "Struck from the function words by hand: “the”" in paragraph
    assert "Added to the function words by hand: “America”" in paragraph
