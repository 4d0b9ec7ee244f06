"""Evaluation against precomputed scores, gold file formats, and induced words."""

import io
from itertools import pairwise
from string import ascii_uppercase

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import phrasescope as ps
from phrasescope.corpus.word_source import resolve_word_source
from phrasescope.display.curve_figure import draw_methods
from phrasescope.display.tree_figure import draw_tree
from phrasescope.export.annotated import write_tokenized
from phrasescope.lexical.word_list import build_word_inventory

GOLD = [["the", "cat", "sat", "."], ["a", "dog", "ran", "12"], ["the", "end"]]
PREDICTED = [["thecat", "sat", "."], ["a", "d", "og", "ran", "1", "2"], ["the", "end"]]


@pytest.fixture(scope="module")
def corpus():
    return ps.Corpus.from_sentences(map("".join, GOLD), language="en")


def get_method_row(table, method):
    return table.set_index("method").loc[method]


def test_word_and_boundary_scores_match_precomputed_values(corpus):
    evaluation = ps.evaluation(corpus, GOLD, others={"mine": PREDICTED})
    scores = get_method_row(evaluation.table, "mine")
    # True positives: sat, a, ran, the, end. False positives: thecat, d, og.
    # False negatives: the, cat, dog.
    assert (scores.right, scores.found, scores.wanted) == (5, 8, 8)
    assert scores.precision == scores.recall == scores.f1 == 5 / 8
    assert scores.f1_low < scores.f1 < scores.f1_high
    assert list(evaluation.errors("mine", "misses").frame().text) == ["the", "cat", "dog"]
    assert list(evaluation.errors("mine", "false_hits").spans(0).lines().match) == ["thecat"]
    assert evaluation.classify_cuts("mine", 0) == [
        ("the", "missed"),
        ("cat", "right"),
        ("sat", "right"),
        (".", ""),
    ]
    assert get_method_row(evaluation.table, "every character").right == 1

    scores = get_method_row(
        ps.evaluation(corpus, GOLD, unit="boundaries", others={"mine": PREDICTED}).table, "mine"
    )
    assert (scores.precision, scores.recall, scores.f1) == (6 / 8, 6 / 7, 12 / 15)


# Each character, with whether the gold and the prediction have a boundary before it.
MARKED_CHARACTERS = st.tuples(st.sampled_from("ab,"), st.booleans(), st.booleans())
# Each sentence, with whether the gold file includes it.
MARKED_SENTENCES = st.tuples(st.lists(MARKED_CHARACTERS, min_size=1, max_size=12), st.booleans())


@settings(max_examples=12)
@given(st.lists(MARKED_SENTENCES, min_size=2, max_size=20))
def test_the_scorer_agrees_with_sets_of_spans(sentences):
    # A distinct first letter makes the alignment of each sentence unambiguous.
    texts = [
        ascii_uppercase[index] + "".join(character for character, *_ in marks)
        for index, (marks, _) in enumerate(sentences)
    ]

    def get_spans(marks, column):
        boundaries = [offset for offset, mark in enumerate(marks, 1) if mark[column]]
        return list(pairwise([0, *boundaries, len(marks) + 1]))

    gold, predicted = ([get_spans(marks, column) for marks, _ in sentences] for column in (1, 2))
    gold_indices = [
        index for index, (_, is_covered) in enumerate(sentences) if is_covered or not index
    ]
    gold_spans, predicted_spans = (
        {
            (n, a, b)
            for n in gold_indices
            for a, b in spans[n]
            if any(map(str.isalpha, texts[n][a:b]))
        }
        for spans in (gold, predicted)
    )
    gold, predicted = (
        [[texts[n][a:b] for a, b in spans[n]] for n in indices]
        for spans, indices in ((gold, gold_indices), (predicted, range(len(texts))))
    )
    evaluation = ps.evaluation(
        ps.Corpus.from_sentences(texts, language="en"), gold, others={"mine": predicted}
    )
    counts = get_method_row(evaluation.table, "mine")
    assert (counts.right, counts.found, counts.wanted) == (
        len(gold_spans & predicted_spans),
        len(predicted_spans),
        len(gold_spans),
    )
    assert evaluation.errors("mine", "misses").columns["count"].sum() == len(
        gold_spans - predicted_spans
    )


CONLLU = "\n".join(
    "".join(f"{n}\t{word}\t_\t_\t_\t_\t_\t_\t_\t_\n" for n, word in enumerate(line, 1))
    for line in GOLD
)


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("gold.txt", b"the cat sat .\na dog ran 12\nthe end\n"),
        ("gold.txt", "The  cat sat.\r\n\r\nA dog\tran 12 the end".encode("utf-16")),
        ("gold.seg", b"the|cat|sat|.\na | dog | ran | 12\nthe|end"),
        ("gold.conllu", CONLLU.encode()),
    ],
)
def test_gold_file_formats_give_identical_scores(corpus, name, data):
    assert ps.evaluate(corpus, ps.Upload(name, data)).equals(ps.evaluate(corpus, GOLD))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "the cat sat .\n\na dig ran 12\nthe end",
            "line 3: after “ad”, it has “igran12”, where the corpus has “ogran12",
        ),
        (
            "the cat sat .\na dog ran 12\nthe end\nmore",
            "line 4: at its start, it has “more”, and the corpus has ended",
        ),
        (" \n", "no text"),
    ],
)
def test_a_gold_mismatch_error_reports_the_location(corpus, text, message):
    with pytest.raises(ps.CorpusError, match=message):
        ps.evaluate(corpus, ps.Upload("gold.txt", text.encode()))


@pytest.mark.parametrize(
    "gold", [["Of_course, we left.", "He came, too."], ["Of course|,|we|left|.", "He|came|,|too|."]]
)
def test_gold_files_can_mark_multiword_units(gold):
    corpus = ps.Corpus.from_sentences(
        ["Of course, we left.", "He came, too.", "a_b|c"], language="en"
    )
    baseline = get_method_row(ps.evaluate(corpus, gold), "spaces and punctuation")
    assert (baseline.right, baseline.found, baseline.wanted) == (5, 7, 6)


def test_a_gold_file_with_abbreviations_is_not_classified_as_prose():
    lines = ["in A.D. 7.2", *["so it is"] * 9]
    corpus = ps.Corpus.from_sentences(lines, language="en")
    evaluation = ps.evaluation(corpus, lines, others={"same": [line.split() for line in lines]})
    assert get_method_row(evaluation.table, "same").f1 == 1


def test_gold_sentences_are_aligned_in_any_order():
    lines = ["thank you", "thank you very much", "good bye for now", "thank you"]
    corpus = ps.Corpus.from_sentences(lines, language="en")
    assert len(ps.evaluation(corpus, [lines[n] for n in (0, 0, 2, 1)]).covered_sentences) == 4
    with pytest.raises(ps.CorpusError, match=r"“how”, where the corpus has “now.*sentence 3"):
        ps.evaluate(corpus, ["thank you", "good bye for how", "thank you"])


@pytest.mark.parametrize(
    ("sample", "gold", "kind", "gold_count"),
    [
        ("teaching-english", ["the\tDET", "a\tDET", "in\tADP"], "function_words", 3),
        ("teaching-english", ["in_the", "of_the"], "expressions", 2),
        ("teaching-chinese", ["的", "了", "我们"], "function_words", 3),
    ],
)
def test_the_kind_of_a_gold_list_is_inferred(sample, gold, kind, gold_count):
    evaluation = ps.evaluation(ps.mine(ps.load_sample(sample)), gold)
    assert (evaluation.kind, set(evaluation.table.wanted)) == (kind, {gold_count})
    assert evaluation.table.f1_high.max() <= 1


def test_an_annotated_corpus_needs_no_gold_file(corpus):
    tokens = [(word, "", "") for line in GOLD for word in line]
    annotated = ps.Corpus.from_documents(
        [ps.Document("a", corpus.sentences, tokens=tokens)], language="en"
    )
    assert ps.evaluate(annotated).equals(ps.evaluate(corpus, GOLD))
    with pytest.raises(ps.CorpusError, match="give a gold file"):
        ps.evaluate(corpus)


def test_gold_list_scores_match_precomputed_values(sotu_analysis):
    gold = [
        "at least",
        "took place\ttake place",
        "takes place\ttake place",
        "no such thing at all",
        "by far",
    ]
    ranking = ["At least", "freedom", "takes place", "took place", "by, far", "of the"]
    evaluation = ps.evaluation(sotu_analysis, gold, top=4, others={"mine": ranking})
    scores = get_method_row(evaluation.table, "mine")
    assert (evaluation.kind, scores.precision, scores.recall) == ("expressions", 2 / 4, 2 / 3)
    assert list(evaluation.by_rank().query("method == 'mine'").precision) == [
        1,
        1,
        2 / 3,
        2 / 4,
        2 / 5,
    ]
    misses = evaluation.errors("mine", "misses")
    assert (misses.text(0), len(misses.spans(0))) == ("by far", misses.columns["count"][0])
    level_row = evaluation.by_level().query("measure == 'dice' and level == -8")
    assert level_row.f1.item() == get_method_row(evaluation.table, "dice").f1


@pytest.fixture(scope="module")
def unspaced():
    sample = ps.load_sample("sotu-no-spaces")
    return ps.mine(sample.keep_documents(sample.documents.year.between("1990", "1993")), "words")


@pytest.mark.slow
def test_induced_words_are_the_default_only_without_spaces_or_a_dictionary(unspaced):
    assert ps.words(unspaced.corpus) == ps.words(unspaced.corpus, "induced")
    one_word_per_line = ps.Corpus.from_sentences(ps.load_sample("teaching-german").text.split())
    for corpus in (
        one_word_per_line,
        *map(ps.load_sample, ("teaching-chinese", "teaching-english")),
    ):
        assert resolve_word_source(corpus) != "induced"


@pytest.mark.slow
def test_induction_segments_unspaced_english_above_the_baseline(unspaced):
    table = ps.evaluate(unspaced).set_index("method")
    assert table.f1.induced > 0.55 > 5 * table.f1[table.baseline].max()
    write_tokenized(unspaced.corpus, file := io.BytesIO())
    assert [line.split() for line in file.getvalue().decode().splitlines()] == ps.words(
        unspaced.corpus
    )


@pytest.mark.slow
def test_induced_words_support_search_segmentation_figures_and_saving(
    unspaced, tmp_path, monkeypatch
):
    corpus, words = unspaced.corpus, build_word_inventory(unspaced.corpus)
    count = corpus.text.lower().count("unitedstates")
    assert (
        len(ps.find(corpus, "united states")) == len(ps.find(corpus, "Unite?States")) == count > 0
    )
    assert len(ps.find(corpus, "America's")) == corpus.text.lower().count("america's") > 0
    assert "the" in list(words.query(limit=3).frame.text)
    for line in ps.words(corpus)[:20]:
        assert set(ps.lexical_units(corpus, level=0).segment("".join(line))) <= set(line)
    for expression in unspaced.expressions.head(20).itertuples():
        assert expression.count == len(ps.find(corpus, expression.text.replace("?", "")))
    assert unspaced.lexicon.text.str.len().gt(1).mean() > 0.9

    sentence = corpus.sentences[30]
    tree = unspaced.tree(sentence, sentence=True)
    assert "exactly one word" in draw_tree(tree, words=unspaced.words_in(sentence)).legend
    gold = ps.evaluation(unspaced).get_gold_segmentation(sentence)
    assert ">Gold<" in draw_methods(ps.Agreement(unspaced), sentence, gold=gold).svg

    unspaced.save(tmp_path / "kept")
    monkeypatch.setattr("phrasescope.corpus.word_source.induce_cuts", None)
    loaded = ps.load(tmp_path / "kept")
    assert ps.words(loaded.corpus.renamed("again")) == ps.words(corpus)
    assert loaded.decompose(sentence).phrases == unspaced.decompose(sentence).phrases


def test_chinese_can_be_counted_in_induced_words():
    analysis = ps.mine(corpus := ps.load_sample("teaching-chinese"), words="induced")
    assert ps.words(analysis.corpus) == ps.words(corpus, "induced") != ps.words(corpus)
    assert len(ps.find(analysis.corpus, "*")) == ps.word_count(analysis.corpus)
