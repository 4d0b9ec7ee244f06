"""A phrase typed without edge spaces gets the same tree whether or not it is a candidate."""

import pytest

import phrasescope as ps


@pytest.mark.parametrize(
    ("text", "scheme"),
    [
        ("the rule of law", " the | of | "),
        ("the price of freedom", " the | of | "),
        (" the price of freedom ", " the | of | "),
        ("the price of freedom,", " the | of |, "),
        ("We are working with our allies", "| are | with our | "),
    ],
)
def test_a_typed_phrase_keeps_its_edge_function_words(sotu_analysis, text, scheme):
    tree = sotu_analysis.tree(text)
    assert (tree.scheme, tree.is_sentence) == (scheme, False)
    assert sotu_analysis.tree(text, sentence=False).scheme == scheme
    assert sotu_analysis.findings.as_phrase(text) == tree.text


def test_sentence_is_not_padded_with_spaces(sotu_analysis):
    unpunctuated = [
        text for text in sotu_analysis.corpus.sentences if text[-1].isalpha() and len(text) > 40
    ][:5]
    assert unpunctuated
    for text in ["We are working with our allies.", "“Is the price too high?”", *unpunctuated]:
        tree = sotu_analysis.tree(text)
        assert (tree.text, tree.is_sentence) == (text, True)
    assert sotu_analysis.tree("the price of freedom", sentence=True).text == "the price of freedom"


def test_text_with_no_split_at_function_words_falls_back_to_its_phrases(sotu_analysis):
    assert sotu_analysis.tree("the colour of zebras", sentence=False).height == 0
    tree = sotu_analysis.tree("the colour of zebras")
    assert tree.is_sentence
    assert tree.scheme.startswith(" the |")


def test_a_shortlisted_phrase_has_its_uses_without_edge_spaces(sotu_analysis):
    (shortlist := ps.Shortlist()).add("in the face of")
    assert (
        shortlist.table(sotu_analysis)["uses"][0]
        == sotu_analysis.counts(" in the face of ")["uses"]
        == 9
    )
