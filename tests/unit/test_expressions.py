"""Expression rows and scores against a brute-force reference, and rankings on real corpora."""

import math
import re
from collections import Counter, defaultdict

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nltk.metrics import BigramAssocMeasures

import phrasescope as ps
from tests.support import corpora, strategies
from tests.support.precision import score_expressions
from tests.support.small_corpora import get_column_by_text

SENTENCE_PARTS = [
    "of course",
    "Of course",
    "at",
    "at least",
    "the cat",
    "a",
    "dog",
    ",",
    "as soon as",
]
DOCUMENTS = st.lists(
    st.lists(strategies.sentences(SENTENCE_PARTS, max_size=6), min_size=3, max_size=12),
    min_size=2,
    max_size=4,
)


def mine_documents(texts, alphabet):
    """Mine one document per list in `texts`, and one that repeats each of `SENTENCE_PARTS`."""
    texts = [*texts, [" ".join(SENTENCE_PARTS), " ".join(reversed(SENTENCE_PARTS))]]
    documents = [ps.Document(f"d{index}", sentences) for index, sentences in enumerate(texts)]
    return ps.mine(ps.Corpus.from_documents(documents), alphabet)


def find_ngram_spans(corpus):
    """Map each lowercase word n-gram of `corpus` to its `(start, stop)` offsets."""
    spans_by_ngram = defaultdict(list)
    for clause in re.finditer(r"[^,\n]+", corpus.text):
        words = list(re.compile(r"\w+").finditer(corpus.text, *clause.span()))
        for first_index, first_word in enumerate(words):
            for last_word in words[first_index:]:
                text = corpus.text[first_word.start() : last_word.end()]
                spans_by_ngram[tuple(text.lower().split())].append(
                    (first_word.start(), last_word.end())
                )
    return spans_by_ngram


def is_boundary(text, segmentation, gap_start):
    """Return whether the gap at offset `gap_start` has punctuation, a sentence boundary or a
    boundary of `segmentation`.
    """
    context = text[max(gap_start - 1, 0) : gap_start + 2]
    boundaries = {*segmentation.starts.tolist(), *segmentation.stops.tolist()}
    return (
        gap_start < 0
        or text[gap_start] == "\n"
        or "," in context
        or bool(boundaries & {gap_start, gap_start + 1})
    )


@settings(max_examples=10)
@given(DOCUMENTS, strategies.ALPHABETS)
def test_rows_and_scores_follow_the_definitions(documents, alphabet):
    analysis = mine_documents(documents, alphabet)
    corpus, text = analysis.corpus, analysis.corpus.text
    spans_by_ngram = find_ngram_spans(corpus)
    phrase_segmentation, dice_segmentation = (
        analysis.mining.get_segmentation(),
        ps.lexical_units(corpus).segmentation(),
    )
    token_starts = [match.start() for match in re.finditer(r"\w+|,|\n", text)]
    used_spans = set()
    for phrase in analysis.candidates.query("uses > 0").text:
        spans = analysis.spans(phrase, "uses")
        prefix_length = len(phrase) - len(phrase.lstrip(" ,"))
        used_spans |= {
            (start + prefix_length, start + prefix_length + len(phrase.strip(" ,")))
            for start in spans.starts
        }

    def compute_score(words):
        hits, count = spans_by_ngram[words], len(spans_by_ngram[words])
        split_counts = [
            (len(spans_by_ngram[words[:n]]), len(spans_by_ngram[words[n:]]))
            for n in range(1, len(words))
        ]
        cohesion = min(count / min(pair) for pair in split_counts)
        cohesion *= math.sqrt(min(2 * count / sum(pair) for pair in split_counts))
        part_count = len(
            {token_starts.index(start) * 100 // len(token_starts) for start, _ in hits}
        )
        boundary_count = sum(
            is_boundary(text, segmentation, offset)
            for a, b in hits
            for offset in (a - 1, b)
            for segmentation in (phrase_segmentation, dice_segmentation)
        )
        use_ratio = sum(hit in used_spans for hit in hits) / count
        unsplit_count = sum(
            not any(
                is_boundary(text, phrase_segmentation, offset)
                for offset in range(a, b)
                if text[offset] == " "
            )
            for a, b in hits
        )
        boundary_factor = (
            (boundary_count / 4 / count) ** 8 * (0.1 + use_ratio) * (0.1 + unsplit_count / count)
        )
        return (part_count - 1) * cohesion * boundary_factor / len(words)

    scores = {
        words: compute_score(words)
        for words in list(spans_by_ngram)
        if len(words) > 1 and len(spans_by_ngram[words]) > 1
    }

    def is_fragment(words):
        count_ratios = {
            extension: len(spans_by_ngram[extension]) / len(spans_by_ngram[words])
            for extension in scores
            if words in (extension[1:], extension[:-1])
        }
        return any(
            ratio >= 0.95 or (ratio >= 0.8 and scores[extension] > scores[words])
            for extension, ratio in count_ratios.items()
        )

    table = pd.concat([analysis.expressions, analysis.names])
    rows_by_ngram = {tuple(row.text.lower().split()): row for row in table.itertuples()}
    assert len(rows_by_ngram) == len(table) > 0
    assert set(rows_by_ngram) == {words for words in scores if not is_fragment(words)}
    for words, row in rows_by_ngram.items():
        spellings = Counter(text[a:b] for a, b in spans_by_ngram[words])
        assert (row.count, row.words) == (len(spans_by_ngram[words]), len(words))
        assert spellings[row.text] == max(spellings.values())
        assert row.score == pytest.approx(scores[words])
    assert analysis.expressions.score.is_monotonic_decreasing


def assert_counts_match_find(analysis, row_count=60):
    table = pd.concat([analysis.expressions, analysis.names])
    for row in pd.concat(
        [table.head(row_count), table.sample(row_count, random_state=0)]
    ).itertuples():
        hits = ps.find(analysis.corpus, row.text)
        counts = len(hits), hits.per_million, hits.range, ps.dispersion(hits).dp
        assert (row.count, row.per_million, row.range, row.dp) == pytest.approx(counts), row.text


def test_counts_in_the_default_sample(sotu_analysis):
    assert_counts_match_find(sotu_analysis)
    assert list(sotu_analysis.expressions.text.str.lower()).count("at the same time") == 1


@pytest.mark.parametrize("name", ["french", "lt_novels", "ar_zaydan", "hongloumeng-gutenberg"])
def test_counts_in_other_languages(shared_directory, name):
    analysis = ps.mine(ps.Corpus.from_sentences(corpora.read_sentences(name)[:6000]))
    assert_counts_match_find(analysis)
    assert analysis.expressions.text.is_unique
    assert analysis.names.empty == (name in ("ar_zaydan", "hongloumeng-gutenberg"))


def test_english_europarl_ranks_known_expressions_in_the_top_100(shared_directory):
    analysis = ps.mine(corpora.load_corpus("english"))
    assert " , of course , " in list(analysis.phrases.text[:100])
    table = analysis.expressions
    texts = list(table.text.str.lower())
    assert {"of course", "human rights", "on the other hand", "as soon as possible"} <= {
        *texts[:100]
    }
    assert "as soon as" in texts
    assert not {"soon as", "soon as possible", "mr president"} & set(texts)
    assert get_column_by_text(table, "count")["of course"] == 316
    assert score_expressions(analysis, "english", 100, {})["expressions"] > 0.6


def test_capitalized_german_nouns_are_not_classified_as_names(shared_directory):
    analysis = ps.mine(corpora.load_corpus("german"))
    assert {"zum Beispiel", "meiner Meinung nach", "vor Ort"} <= set(
        analysis.expressions.text[:100]
    )
    assert {"Herr Präsident", "Jacques Delors"} <= set(analysis.names.text[:100])


@pytest.mark.parametrize(
    "sentences", [["a"], ["a b", "c d"], ["!!!", "?"], ["ha " * 50] * 2 + ["b"]]
)
def test_degenerate_corpora_give_a_valid_expression_table(sentences):
    analysis = ps.mine(ps.Corpus.from_sentences(sentences))
    inventory = analysis.inventory("expressions")
    assert list(analysis.expressions) == [
        "text",
        "count",
        "per_million",
        "range",
        "dp",
        "words",
        "score",
    ]
    assert (
        len(inventory.query("ha", "mi").frame) == len(inventory) == inventory.stopped(["ha"]).sum()
    )


def test_bigram_association_scores_match_nltk(sotu_analysis):
    corpus, inventory = sotu_analysis.corpus, sotu_analysis.inventory("expressions")
    (row,) = inventory.with_association(
        inventory.frame([inventory.find("health care")])
    ).itertuples()
    counts = row.count, [len(ps.find(corpus, w)) for w in ("health", "care")], ps.word_count(corpus)
    assert row.mi == pytest.approx(BigramAssocMeasures.pmi(*counts))
    assert row.log_likelihood == pytest.approx(BigramAssocMeasures.likelihood_ratio(*counts))
    assert row.log_dice == pytest.approx(14 + math.log2(BigramAssocMeasures.dice(*counts)))
    filtered_frame = inventory.with_association(
        inventory.query(sort="mi", log_dice=(12, None), words=(3, 3)).frame
    )
    assert filtered_frame.mi.is_monotonic_decreasing
    assert filtered_frame.log_dice.min() >= 12


@settings(max_examples=5)
@given(DOCUMENTS, strategies.ALPHABETS)
def test_stop_list_and_containment_masks_match_the_definitions(documents, alphabet):
    inventory = mine_documents(documents, alphabet).inventory("expressions")
    texts, stop_words = list(inventory.frame().text.str.lower()), {"at", "of", "a"}
    predicates = {
        "anywhere": lambda words: bool(stop_words & set(words)),
        "ends": lambda words: bool(stop_words & {words[0], words[-1]}),
        "only": lambda words: stop_words >= set(words),
    }
    for match_mode, predicate in predicates.items():
        assert list(inventory.stopped(["AT", "of", "a", "zz"], match_mode)) == [
            predicate(t.split()) for t in texts
        ]
    for text in texts:
        assert list(inventory.holding(text)) == [
            f" {text} " in f" {t} " and t != text for t in texts
        ]
        assert list(inventory.within(text)) == [
            f" {t} " in f" {text} " and t != text for t in texts
        ]


def test_expression_counts_match_their_spans(sotu_analysis):
    inventory = sotu_analysis.inventory("expressions")
    row = inventory.find("AT THE SAME TIME")
    hits = inventory.spans(row)
    for method in ("phrases", "dice", "gravity"):
        assert sum(len(spans) for _, spans in inventory.cuts(row, method)) == len(hits) == 80
    for text, count in get_column_by_text(hits.spellings, "count").items():
        assert list(hits.spelt(text).lines().match) == [text] * count
    unit_spans = ps.lexical_units(sotu_analysis.corpus).spans("human rights")
    assert set(unit_spans.starts) <= set(
        inventory.pieces(inventory.find("human rights"), "dice").starts
    )
    assert len(unit_spans)


def test_strongest_units_exclude_of_the_and_rare_units(sotu_analysis):
    for measure in ("dice", "gravity"):
        strongest = ps.lexical_units(sotu_analysis.corpus, measure).inventory().strongest()
        assert "of the" not in list(strongest.text)
        assert strongest["count"].min() == 5


def test_stop_lists_and_lookup_match_whole_chinese_names(shared_directory):
    sentences = corpora.read_sentences("hongloumeng-gutenberg")[:6000]
    inventory = ps.mine(ps.Corpus.from_sentences(sentences)).inventory("expressions")
    texts = inventory.frame().text
    assert list(inventory.stopped("襲人，寶釵")) == list(texts.str.contains("襲人|寶釵"))
    assert "笑道" in list(texts[inventory.within("冷笑道")])
    assert inventory.find("劉姥") is None
