"""Concordances and inventory queries: each count equals the row count of its concordance."""

import re

import pytest

import phrasescope as ps

MINED_INVENTORY_NAMES = (
    "expressions", "names", "function_words", "phrases", "phrase_kernels", "subphrase_kernels",
    "lexicon", "schemes", "islands", "island_schemes",
)  # fmt: skip


@pytest.mark.parametrize("name", MINED_INVENTORY_NAMES)
def test_a_concordance_has_as_many_rows_as_its_count(sotu_analysis, name):
    inventory = sotu_analysis.inventory(name)
    count_column = {"function_words": "occurrences", "phrases": "uses"}.get(name, "count")
    for row in [1, 7, len(inventory) // 2, len(inventory) - 1]:
        assert len(inventory.spans(row).lines()) == inventory.columns[count_column][row] > 0
        assert inventory.find(inventory.text(row)) == row


@pytest.mark.parametrize("text", [" of the ", "America", "he United St", "no such words", "we've"])
def test_occurrences_match_a_regex_search(sotu_analysis, text):
    lines, normalized_text = (
        sotu_analysis.concordance(text),
        sotu_analysis.corpus.text.replace("’", "'"),
    )
    assert len(lines) == len(re.findall(f"(?={text})", normalized_text))
    sentences = [
        sotu_analysis.corpus.sentences[sentence_number - 1] for sentence_number in lines.sentence
    ]
    assert list(lines.left + lines.match + lines.right) == sentences
    for kind, count in sotu_analysis.counts(text).items():
        assert len(sotu_analysis.concordance(text, kind)) == count


def test_lines_include_the_document_name_and_metadata():
    documents = [ps.Document("a", ["x y", "z"], {"year": "1"}), ps.Document("b", ["y x"])]
    lines = ps.mine(ps.Corpus.from_documents(documents)).concordance("y")
    assert lines[["document", "sentence", "year"]].to_numpy().tolist() == [
        ["a", 1, "1"],
        ["b", 3, ""],
    ]


def test_context_sort_compares_the_nearest_word_first():
    sentences = ["b zoo X ant z", "z Ant X Zoo", "X ant b", "a zoo X"]
    analysis = ps.mine(ps.Corpus.from_sentences(sentences))
    assert list(analysis.concordance("X", sort="left").left) == [
        "",
        "z Ant ",
        "a zoo ",
        "b zoo ",
    ]
    assert list(analysis.concordance("X", sort="right").right) == [
        "",
        " ant b",
        " ant z",
        " Zoo",
    ]


def test_a_sample_is_seeded(sotu_analysis):
    first, same_seed, other_seed = (
        sotu_analysis.concordance(" the ", sample=20, seed=s) for s in (1, 1, 2)
    )
    assert len(first) == 20
    assert first.equals(same_seed)
    assert not first.equals(other_seed)


@pytest.mark.parametrize(
    ("search", "pattern"),
    [
        (ps.Search("FREE"), "(?i)free"),
        (ps.Search("Free", ignore_case=False), "Free"),
        (ps.Search("of the", "starts"), "(?i)^ ?of the"),
        (ps.Search("ing␣", "ends"), "(?i)ing  ?$"),
        (ps.Search("the * of", "equals"), r"(?i)^ ?the [\w'’-]* of ?$"),
        (ps.Search("war", "words"), r"(?i)(?<!\w-)\bwar\b(?!-\w)"),
        (ps.Search("wom?n"), r"(?i)wom\wn"),
        (ps.Search(r"\?"), r"\?"),
        (ps.Search("?", wildcards=False), r"\?"),
        (ps.Search("U.S."), r"(?i)u\.s\."),
        (ps.Search("it’s"), "(?i)it['’]s"),
    ],
)
def test_search_matches_the_equivalent_regex(sotu_analysis, search, pattern):
    table = sotu_analysis.phrases
    expected = [text for text in table.text if re.search(pattern, text)]
    listing = sotu_analysis.findings.phrases.query(search, limit=5)
    assert listing.total == len(expected) > 0
    assert list(listing.frame.text) == expected[:5]


def test_query_filters_sorts_and_groups_phrases_by_kernel(sotu_analysis):
    table, phrases = sotu_analysis.phrases, sotu_analysis.findings.phrases
    expected = table[table.length.between(2, 3) & (table.uses >= 5)]
    listing = phrases.query(sort="uses", limit=10, length=(2, 3), uses=(5, None))
    assert listing.total == len(expected)
    assert list(listing.frame.uses) == sorted(expected.uses, reverse=True)[:10]

    kernel_frame = phrases.source.kernels.query(limit=3).frame
    assert kernel_frame.text.iloc[0] == "United States"
    variants = phrases.source.kernels.source.list_phrases(kernel_frame.index[0]).frame()
    assert (variants.uses.sum(), len(variants)) == tuple(kernel_frame[["count", "phrases"]].iloc[0])
    assert {sotu_analysis.tree(text).graph.nodes[0]["kernel"] for text in variants.text} == {
        "United States"
    }


def test_superphrases_and_subphrases_match_substring_containment(sotu_analysis):
    text, findings = " the United States ", sotu_analysis.findings
    other_phrases = [phrase for phrase in sotu_analysis.phrases.text if phrase != text]
    assert set(findings.list_superphrases(text, 10_000).frame.text) == {
        p for p in other_phrases if text in p
    }
    assert set(findings.list_subphrases(text).frame.text) == {p for p in other_phrases if p in text}


def test_select_shares_the_mining_result_and_does_not_mutate_the_analysis(sotu_analysis):
    original_table = sotu_analysis.function_words
    stricter_analysis = sotu_analysis.select(min_sum=0.6)
    assert stricter_analysis.mining is sotu_analysis.mining
    assert set(stricter_analysis.function_words.text) < set(original_table.text)
    original_table["overlaps"] = 0
    assert sotu_analysis.function_words.overlaps.sum() > 0
    excluded_word = (set(original_table.text) - set(stricter_analysis.function_words.text)).pop()
    assert stricter_analysis.findings.function_words.why_not(excluded_word) == [
        "too often inside phrases"
    ]


def test_search_queries_every_inventory(sotu_analysis):
    results = ps.search(sotu_analysis, "th?")
    assert len(results) == 7
    assert all(
        listing.frame.text.str.contains("(?i)th").all() and listing.total
        for listing in results.values()
    )


@pytest.mark.parametrize("alphabet", ["characters", "words"])
def test_a_kernel_is_counted_as_whole_words_and_is_the_match_of_its_lines(alphabet):
    sentences = [
        "the war is over",
        "toward the war",
        "a war of q̃ words",
        "the reward is a war",
        "warm",
    ]
    analysis = ps.mine(
        ps.Corpus.from_sentences([*sentences * 3, *ps.load_sample("teaching-english").sentences]),
        alphabet,
    )
    assert (
        analysis.counts("war")["whole_words"]
        == len(analysis.concordance("war", "whole_words"))
        == 12
    )
    kernels = analysis.inventory("phrase_kernels")
    frame = kernels.query(words=(1, None)).frame
    assert len(frame)
    for row, text, count in zip(frame.index, frame.text, frame["count"], strict=True):
        assert list(kernels.spans(row).lines().match) == [text] * count


def test_in_text_searches_the_corpus_text():
    corpus = ps.Corpus.from_sentences(["An axis of evil", "toward WAR", "warm"])
    assert list(ps.Search("Axis of *").in_text(corpus).lines().match) == ["axis of evil"]
    assert [
        len(ps.Search("war", match_mode).in_text(corpus))
        for match_mode in ("contains", "starts", "words")
    ] == [3, 2, 1]
    assert not len(ps.Search("evil?toward").in_text(corpus))


@pytest.mark.parametrize(
    "invalid_call",
    [
        lambda a: ps.Corpus.from_documents([ps.Document("d", "one string")]),
        lambda a: ps.Corpus.from_sentences(a.phrases),
        lambda a: a.corpus.keep_sentences([0, 1, 2]),
        lambda a: a.select(min_count=float("nan")),
        lambda a: a.select(min_sum="0.5"),
        lambda a: a.concordance("a", sample=5, seed=None),
        lambda a: ps.Agreement(a, ps.lexical_units(a.corpus, "gravity")),
        lambda a: ps.Agreement(a.corpus),
        lambda a: ps.SizeStudy(ps.lexical_units(a.corpus), ps.lexical_units(a.corpus, level=-3)),
        lambda a: ps.compare_corpora(a.corpus, a.corpus),
        lambda a: ps.compare_corpora(*(ps.Side.group(a, "year", y) for y in (1990, [1990, 1991]))),
        lambda a: ps.Shortlist.of(a),
        lambda a: ps.dispersion(a.concordance("of the people")),
    ],
)
def test_invalid_arguments_raise_phrasescope_error(sotu_analysis, invalid_call):
    with pytest.raises(ps.PhrasescopeError):
        invalid_call(sotu_analysis)
