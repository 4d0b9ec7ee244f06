"""Lemmas, stop lists, list searches and struck words match words as `find` does."""

import random

import pytest
import simplemma
from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

import phrasescope as ps
from phrasescope.lexical.bundles import build_bundle_inventory
from phrasescope.query import sequence_trie
from tests.support import corpora


def find_matches(corpus, pattern, **options):
    return list(ps.find(corpus, pattern, **options).lines().match)


@pytest.mark.parametrize(
    ("language", "text", "pattern", "options", "expected"),
    [
        ("en", "States state STATES stately", "{state}", {}, "States state STATES"),
        ("en", "States state Stated", "{state}", {"match_case": True}, "States state Stated"),
        ("en", "States state State", "{State}", {"match_case": True}, "State"),
        ("en", "saw Saw seen saws", "{saw}", {}, "saw Saw saws"),
        ("en", "saw Saw seen saws", "{see}", {}, "saw Saw seen"),
        ("en", "Americans americans", "{american}", {}, "Americans americans"),
        ("en", "of course", "{of course}", {}, "of course"),
        ("de", "Häuser HÄUSER Haus", "{Haus}", {}, "Häuser HÄUSER Haus"),
        ("de", "Häuser HÄUSER", "{Haus}", {"match_case": True}, "Häuser HÄUSER"),
        ("de", "Macht machte", "{machen}", {}, "Macht machte"),
        ("de", "Essen aß essen", "{essen}", {"match_case": True}, "aß essen"),
        ("de", "Straßen STRASSEN", "{Straße}", {}, "Straßen STRASSEN"),
        ("tr", "Işıklar IŞIKLAR ışık", "{ışık}", {}, "Işıklar IŞIKLAR ışık"),
        ("tr", "KIR kir", "{kir}", {}, "kir"),
        ("fr", "était etait sont", "{etre}", {"ignore_marks": True}, "était etait sont"),
    ],
)
def test_lemma_matches_its_forms_and_itself(language, text, pattern, options, expected):
    corpus = ps.Corpus.from_sentences([text], language=language)
    assert " ".join(find_matches(corpus, pattern, **options)) == expected


def test_file_lemma_matches_itself_in_annotated_and_plain_documents():
    tokens = [("Saw", "see", "V"), ("saws", "saw", "N"), ("left", "leave", "V"), ("left", "", "A")]
    documents = [
        ps.Document("annotated", ["Saw saws left left"], tokens=tokens),
        ps.Document("plain", ["a saw"]),
    ]
    corpus = ps.Corpus.from_documents(documents, language="en")
    assert find_matches(corpus, "{saw}") == ["Saw", "saws", "saw"]
    assert find_matches(corpus, "{saw}", match_case=True) == ["saws", "saw"]
    assert [len(ps.find(corpus, lemma)) for lemma in ("{see}", "{leave}", "{left}")] == [1, 1, 2]


def test_every_simplemma_language_can_be_selected():
    assert set(SUPPORTED_LANGUAGES) <= set(ps.LANGUAGES)
    upload = ps.Upload("a.txt", b"Ta ny deiney ayns shen. Ta mee skee.")
    corpus = ps.read_corpus(upload, language="gv")
    assert find_matches(corpus, f"{{{simplemma.lemmatize('deiney', 'gv')}}}") == ["deiney"]


def test_all_forms_includes_the_search(sotu_analysis):
    for word in ("states", "United States", "saw", "Americans", "us"):
        profile = ps.Profile(sotu_analysis, word)
        assert set(profile.hits.starts) <= set(
            profile.lemma_query().hits(sotu_analysis.corpus).starts
        )
    assert ps.Profile(sotu_analysis, "states").lemma_query().pattern == "{state}"


@pytest.mark.parametrize("is_annotated", [False, True])
def test_lemma_rows_count_the_hits_of_their_queries(is_annotated, monkeypatch):
    monkeypatch.setattr(sequence_trie, "_BLOCK_SIZE", 100)
    lexicon = [
        ("saw", "see"), ("saw", "saw"), ("saws", "saw"), ("see", "see"), ("States", "State"),
        ("state", "state"), ("du", "de+le"), ("de", "de"), ("who", "wh?"), ("why", "{why}"),
    ]  # fmt: skip
    rng = random.Random(0)
    sentences = [rng.choices(lexicon, k=rng.randint(2, 7)) for _ in range(120)]
    tokens = [(form, lemma, "") for sentence in sentences for form, lemma in sentence]
    texts = [" ".join(form for form, _ in sentence) for sentence in sentences]
    document = ps.Document("a", texts, tokens=tokens if is_annotated else ())
    corpus = ps.Corpus.from_documents([document], language="en")
    grouped = ps.mine(corpus).inventory("expressions").by_lemma()
    queries = [grouped.query_for(row) for row in range(len(grouped))]
    shortlist = ps.Shortlist()
    assert shortlist.add_all(queries) == len(grouped) > 30
    assert list(shortlist.table(corpus).frequency) == list(grouped.columns["count"])
    assert [len(grouped.spans(row)) for row in range(len(grouped))] == list(
        grouped.columns["count"]
    )


def test_stop_list_hides_lemma_rows_by_any_listed_form(sotu_analysis):
    grouped = sotu_analysis.inventory("expressions").by_lemma()
    is_stopped = grouped.stopped("is, have")
    assert is_stopped[[grouped.find("it is"), grouped.find("we have")]].all()
    assert (
        not grouped.frame().text[~is_stopped].str.contains(r"(?i)(?:^| )(?:is|have)(?: |$)").any()
    )
    assert grouped.matching(ps.Search("taking", "words"))[grouped.find("take place")]


@pytest.fixture(scope="module")
def french_analysis():
    rng = random.Random(0)
    words = ["l'homme", "homme", "Homme", "est", "était", "à", "a", "peut-être", "être", "de"]
    sentences = [" ".join(rng.choices(words, k=rng.randint(2, 6))) for _ in range(200)]
    return ps.mine(ps.Corpus.from_sentences(sentences, language="fr"))


@pytest.mark.parametrize("pattern", ["homme", "a", "être", "peut", "{être}", "h*e", "(de a|est)"])
@pytest.mark.parametrize("options", [{}, {"match_case": True}, {"ignore_marks": True}])
def test_list_filters_agree_with_find(french_analysis, pattern, options):
    corpus = french_analysis.corpus
    hits = ps.find(corpus, pattern, **options)
    search = ps.Search(
        pattern, "words", not options.get("match_case"), True, "ignore_marks" in options
    )
    expressions, bundles = (
        french_analysis.inventory("expressions"),
        build_bundle_inventory(corpus, 3),
    )
    for inventory in (expressions, bundles):
        assert list(inventory.matching(search)) == list(
            hits.held_by(*inventory.source.get_offsets())
        )
    expected = hits.held_by(*expressions.source.get_offsets())
    assert list(expressions.stopped(f"* ? {pattern}, zz", **options)) == list(expected)
    units = ps.lexical_units(corpus).inventory()
    texts = units.frame().text
    lines = ps.find(ps.Corpus.from_sentences(texts, language="fr"), pattern, **options).lines()
    assert list(units.query(search, limit=len(units)).frame.index) == sorted(
        set(lines.sentence - 1)
    )


def test_units_containing_a_word_include_elided_forms(french_analysis):
    units = ps.lexical_units(french_analysis.corpus).inventory()
    expected = units.frame().text.str.contains("(?i)homme")
    assert units.holding("homme").total == expected.sum() > 0


def test_pattern_in_a_list_search_respects_the_match_position(french_analysis):
    bundles = build_bundle_inventory(french_analysis.corpus, 2)
    texts = bundles.frame().text
    for position, expression in {
        "contains": r"\b(?:est|de)\b", "starts": r"^(?:est|de) ", "ends": r" (?:est|de)$",
    }.items():  # fmt: skip
        assert list(bundles.matching(ps.Search("est|de", position))) == list(
            texts.str.contains(expression)
        )
    assert set(bundles.query(ps.Search("est|de a", "equals")).frame.text) == {"est a", "de a"}


def test_underscore_is_text_in_a_list_of_an_untagged_corpus():
    corpus = ps.Corpus.from_sentences(["the_DT cat_NN"] * 3, language="en")
    assert ps.mine(corpus).inventory("candidates").query(ps.Search("the_DT", "words")).total > 0


def test_pattern_in_a_comparison_matches_words_of_both_corpora():
    sides = [
        ps.Side.whole(ps.Corpus.from_sentences([text] * 20, language="en"))
        for text in ("we take it", "we took it")
    ]
    comparison = ps.Comparison(*sides, "words")
    for pattern in ("{take}", "t*"):
        assert set(comparison.query(ps.Search(pattern, "words")).frame.text) == {"take", "took"}


def test_chinese_stop_word_matches_at_each_position(shared_directory):
    sentences = corpora.read_sentences("hongloumeng-gutenberg")[:3000]
    expressions = ps.mine(ps.Corpus.from_sentences(sentences)).inventory("expressions")
    texts = expressions.frame().text
    word = "(?:道|襲人|笑)"
    regexes = {"anywhere": word, "ends": f"^{word}|{word}$", "only": f"^{word}+$"}
    for position, expression in regexes.items():
        expected = texts.str.contains(expression)
        assert expected.any()
        assert list(expressions.stopped("道、襲人，笑", position)) == list(expected)


def test_struck_word_matches_as_a_search(sotu_analysis, french_analysis):
    def is_struck(analysis, word, text):
        return bool(analysis.select(strike=[word]).findings.function_words.find_struck_words(text))

    assert is_struck(french_analysis, "homme", " de l'homme ")
    assert is_struck(sotu_analysis, "{be}", " it was ")
    assert is_struck(sotu_analysis, "wh*", " which ")
    assert not is_struck(sotu_analysis, "*", " which ")
    assert not is_struck(sotu_analysis, "he", " the ")
