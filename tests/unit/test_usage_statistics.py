"""Collocates, bundles, frames, keyness and trends, against NLTK, SciPy and brute-force counts."""

import math
import random
import re
from collections import Counter, defaultdict

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nltk import ngrams
from nltk.metrics import BigramAssocMeasures
from scipy import stats

import phrasescope as ps
from phrasescope.lexical.bundles import build_bundle_inventory
from phrasescope.lexical.frames import build_frame_inventory
from phrasescope.query.search import Query
from tests.support import strategies
from tests.support.small_corpora import get_column_by_text

WORDS = ["the", "The", "of", "a", "cat", "dog", "ran", "saw", "rare", ",", "?"]


WEIGHTED_WORDS = [*WORDS, "the", "the", "of", "a", "cat", ","]


def document_lists(min_size=9, max_size=9):
    """Lists of documents, each a list of sentences. Every document has every word."""
    sentences = st.lists(strategies.sentences(WEIGHTED_WORDS, max_size=12), max_size=6)
    documents = sentences.map(lambda drawn: [" ".join(WORDS), *drawn])
    return st.lists(documents, min_size=min_size, max_size=max_size)


def generate_documents(seed, document_count=9):
    """Return a fixed sample in which the frequency of "ran" rises from document to document."""
    rng = random.Random(seed)
    return [
        [
            " ".join(
                rng.choices(
                    WORDS, [9, 2, 6, 5, 3, 3, 2 + index, 2, 0.3, 3, 1], k=rng.randint(1, 12)
                )
            )
            for _ in range(25)
        ]
        for index in range(document_count)
    ]


def build_corpus(documents):
    """Return the lowercase tokens of each sentence of each document, and the `Corpus`."""
    corpus = ps.Corpus.from_documents(
        (
            ps.Document(
                f"d{n}",
                sentences,
                {"year": str(1990 + n * n // 2), "side": "ab"[n % 2], "who": f"w{n % 4}"},
            )
            for n, sentences in enumerate(documents)
        ),
        language="en",
    )
    return [[text.lower().split() for text in sentences] for sentences in documents], corpus


@settings(max_examples=10)
@given(
    document_lists(2, 9), st.tuples(st.integers(0, 5), st.integers(0, 5)).filter(any), st.booleans()
)
def test_collocates_agree_with_nltk(documents, window, is_subcorpus):
    (texts, corpus), (left, right) = build_corpus(documents), window
    metadata_filter = {"side": "a"} if is_subcorpus else ()
    sentences = [
        [w for w in tokens if w.isalpha()] for text in texts[:: 1 + is_subcorpus] for tokens in text
    ]
    window_counts, hit_count = Counter(), 0
    for words in sentences:
        nodes = [index for index, word in enumerate(words) if word == "cat"]
        window_counts.update(
            word
            for index, word in enumerate(words)
            if any(index != node and -left <= index - node <= right for node in nodes)
        )
        hit_count += len(nodes)
    word_counts, node = (
        Counter(w for words in sentences for w in words),
        ps.Query("cat", where=metadata_filter),
    )
    table = ps.collocates(corpus, node, left, right)
    table["text"] = table.text.str.lower()
    assert get_column_by_text(table, "count") == window_counts
    assert table.log_dice.is_monotonic_decreasing
    inventory = ps.Profile(corpus, node).collocates(left, right)
    for row in table.itertuples():
        counts = row.count, (window_counts.total(), word_counts[row.text]), word_counts.total()
        assert row.mi == pytest.approx(BigramAssocMeasures.pmi(*counts), abs=1e-9)
        assert row.t_score == pytest.approx(BigramAssocMeasures.student_t(*counts), abs=1e-9)
        assert row.log_likelihood == pytest.approx(
            BigramAssocMeasures.likelihood_ratio(*counts), abs=1e-9
        )
        dice = BigramAssocMeasures.dice(
            row.count, (hit_count, word_counts[row.text]), word_counts.total()
        )
        assert row.log_dice == pytest.approx(14 + math.log2(dice))
        for side in ("count", "left", "right"):
            partners = inventory.spans(row.Index, side).partners
            assert [form.lower() for form in corpus.slices(*partners.T)] == [row.text] * getattr(
                row, side
            )


@pytest.mark.parametrize("pattern", ["the", "the *", "the ... of", "(the * * *|of)"])
@pytest.mark.parametrize(("left", "right"), [(5, 5), (1, 4), (3, 0)])
def test_collocate_lines_pair_each_token_with_its_nearest_hit(pattern, left, right):
    _, corpus = build_corpus(generate_documents(1, document_count=2))
    profile = ps.Profile(corpus, pattern)
    tokens = list(re.finditer(r"\S+", corpus.text))
    hits = list(zip(profile.hits.starts.tolist(), profile.hits.stops.tolist(), strict=True))
    expected = defaultdict(list)
    for token in (token for token in tokens if token[0].isalpha()):
        candidates = []
        for start, stop in hits:
            side, window_size = ("right", right) if stop <= token.start() else ("left", left)
            gap = corpus.text[min(stop, token.end()) : max(start, token.start())]
            is_outside = stop <= token.start() or token.end() <= start
            if is_outside and "\n" not in gap and sum(map(str.isalpha, gap.split())) < window_size:
                candidates.append((len(gap.split()), side == "left", side))
        if candidates:
            distance, _, side = min(candidates)
            expected[token[0].lower(), side].append((token.start(), distance))
    collocates = profile.collocates(left, right)
    assert collocates.columns["count"].sum() == sum(map(len, expected.values())) > 0
    for row in collocates.frame().itertuples():
        assert row.count == row.left + row.right == len(collocates.spans(row.Index))
        for side in ("left", "right"):
            spans = collocates.spans(row.Index, side)
            starts, stops = spans.partners.T
            gaps = corpus.slices(np.minimum(spans.stops, stops), np.maximum(spans.starts, starts))
            actual = sorted(zip(starts, (len(gap.split()) for gap in gaps), strict=True))
            assert actual == expected[row.text.lower(), side]
            assert len(spans) == getattr(row, side)


@pytest.mark.parametrize("words", range(2, 9))
def test_bundles_and_frames_match_brute_force_counts(words):
    texts, corpus = build_corpus(generate_documents(words))
    occurrences, fillers = defaultdict(list), defaultdict(Counter)
    for document_index, text in enumerate(texts):
        for gram in (
            gram for tokens in text for gram in ngrams(tokens, words) if all(map(str.isalpha, gram))
        ):
            occurrences[" ".join(gram)].append(document_index)
            for slot in range(1, words - 1):
                frame = " ".join([*gram[:slot], "*", *gram[slot + 1 :]])
                occurrences[frame].append(document_index)
                fillers[frame][gram[slot]] += 1
    min_count = 2 if words < 6 else 1
    tables = [
        build_table(corpus, words, min_count)
        for build_table in (ps.bundles, ps.frames)[: words - 1]
    ]
    rows = [row for table in tables for row in table.itertuples()]
    assert sorted((row.text.lower(), row.count, row.range) for row in rows) == sorted(
        (text, len(document_indices), len(set(document_indices)))
        for text, document_indices in occurrences.items()
        if len(document_indices) >= min_count
    )
    assert all(table["count"].is_monotonic_decreasing for table in tables)
    for row in rows[len(tables[0]) :]:
        counts = list(fillers[row.text.lower()].values())
        assert (row.fillers, row.entropy) == (
            len(counts),
            pytest.approx(stats.entropy(counts, base=2)),
        )


@pytest.mark.slow
@pytest.mark.parametrize("name", ["teaching-chinese", "teaching-german", "sotu-after-1980"])
def test_bundle_and_frame_counts_match_their_spans(name):
    corpus = ps.load_sample(name)
    for inventory in (build_bundle_inventory(corpus, 2), build_frame_inventory(corpus, 3)):
        assert len(inventory)
        for row in range(0, len(inventory), len(inventory) // 150 + 1):
            count, hits = inventory.columns["count"][row], inventory.query_for(row).hits(corpus)
            assert count == len(inventory.spans(row)) <= len(hits)
            assert count == len(hits) or not inventory.counts_frequency


def test_a_frame_is_not_its_scheme(sotu_analysis):
    frames, schemes = build_frame_inventory(sotu_analysis.corpus, 4), sotu_analysis.scheme_list()
    assert (frames.text(0), frames.columns["count"][0]) == ("the * of the", 1291)
    assert frames.source.list_fillers(0).text(0) == "state"
    row = schemes.find(f" {frames.to_scheme(0)} ")
    assert schemes.fillers(row, 0).text.iloc[0] == "decade"
    assert Query.from_scheme(schemes.text(row)).pattern == "the * of the"
    assert Query.from_scheme(r"|(a\|b) ").pattern == r"* \(a\|b\)"
    assert len(ps.bundles(sotu_analysis.corpus, 4, per_million=40, min_range=5)) < 200


def test_expressions_by_lemma_sum_their_forms(sotu_analysis):
    grouped = sotu_analysis.inventory("expressions").by_lemma()
    forms = ps.find(sotu_analysis.corpus, "take|takes|took|taken|taking place")
    assert grouped.columns["count"][grouped.find("takes place")] == len(forms)
    for row in range(0, len(grouped), 400):
        hits = grouped.query_for(row).hits(sotu_analysis.corpus)
        assert grouped.columns["count"][row] == len(hits) == len(grouped.spans(row))
    assert ps.Profile(sotu_analysis, "taking place").lemma_query().pattern == "{take} {place}"


def test_profile_lists_the_units_that_contain_a_pattern(sotu_analysis):
    profile, forms = ps.Profile(sotu_analysis, "take|took"), {"take", "took"}
    for name in profile.holder_names:
        inventory = profile.holders(name)
        for row in inventory.query(limit=20).frame.itertuples():
            lines = inventory.spans(inventory.find(row.text)).lines()
            assert len(lines) == row.count
            assert all(forms & set(re.findall(r"\w+", match.lower())) for match in lines.match)
    units = ps.lexical_units(sotu_analysis.corpus).table
    containing_units = units[
        units.text.map(lambda text: bool(forms & set(re.findall(r"[\w-]+", text))))
    ]
    assert profile.holders("dice_units").columns["count"].sum() == containing_units["count"].sum()


def compute_g_squared(a, b, size_a, size_b):
    expected = np.array([size_a, size_b]) * (a + b) / (size_a + size_b)
    return (
        stats.power_divergence([a, b], expected, lambda_="log-likelihood").statistic if a + b else 0
    )


@settings(max_examples=5)
@given(document_lists())
def test_keyness_is_the_minimum_leave_one_out_log_likelihood(documents):
    texts, corpus = build_corpus(documents)
    counts = [Counter(w for tokens in text for w in tokens if w.isalpha()) for text in texts]
    table = ps.compare_corpora(*(ps.Side.group(corpus, "side", side) for side in "ab"), "words")
    table["text"] = table.text.str.lower()
    assert table.keyness.is_monotonic_decreasing

    def compute_log_likelihood(word, target, reference):
        a, b = (sum((counts[n] for n in side), Counter()) for side in (target, reference))
        is_more_frequent = a[word] * b.total() > b[word] * a.total()
        return compute_g_squared(a[word], b[word], a.total(), b.total()) * is_more_frequent

    for row in table.itertuples():
        a, b = [0, 2, 4, 6, 8], [1, 3, 5, 7]
        assert (row.range_a, row.range_b) == tuple(
            sum(row.text in counts[n] for n in s) for s in (a, b)
        )
        target, reference = (a, b) if row.log_ratio > 0 else (b, a)
        assert row.log_likelihood == pytest.approx(
            compute_log_likelihood(row.text, target, reference), abs=1e-9
        )
        subsets = [[n for n in target if n != excluded] for excluded in target]
        # A speaker with more than two thirds of the side's words is not left out.
        side_word_count = sum(counts[n].total() for n in target)
        for speaker in range(4):
            if (
                sum(counts[n].total() for n in target if n % 4 == speaker) / side_word_count
                <= 2 / 3
            ):
                subsets.append([n for n in target if n % 4 != speaker])
        assert row.keyness == pytest.approx(
            min(compute_log_likelihood(row.text, subset, reference) for subset in subsets), abs=1e-9
        )


def test_expression_specific_to_one_president_has_zero_party_keyness(sotu_analysis):
    sides = [ps.Side.group(sotu_analysis, "party", party) for party in ("Democratic", "Republican")]
    table = ps.compare_corpora(*sides, "expressions")
    (row,) = table[table.text.str.lower() == "my administration"].itertuples()
    assert (row.left_out, row.keyness) == ("president: Jimmy Carter", 0)
    phrases = ps.compare_corpora(*sides).set_index("text")
    counts = phrases.loc[" to do ", ["occurrences_a", "occurrences_b"]]
    assert counts.sum() == len(ps.find(sotu_analysis.corpus, "to do"))


@settings(max_examples=5)
@given(document_lists(12, 13))
def test_trends_agree_with_scipy(documents):
    texts, corpus = build_corpus(documents)
    by_year = defaultdict(Counter)
    for year, text in zip(corpus.documents.year, texts, strict=True):
        by_year[int(year)].update(w for tokens in text for w in tokens if w.isalpha())
    table, years = ps.trends(corpus, "year", min_count=1), list(by_year)
    assert len(table) == 8
    for row in table.itertuples():
        rates = [counts[row.text.lower()] / counts.total() * 1e6 for counts in by_year.values()]
        expected_tau = stats.kendalltau(years, rates).statistic if len(set(rates)) > 1 else 0
        assert row.tau == pytest.approx(expected_tau)
        assert list(ps.Timeline(corpus).rates([row.text]).per_million) == pytest.approx(rates)
    assert list(table.q) == pytest.approx(list(stats.false_discovery_control(table.p)))


def test_the_word_with_a_rising_frequency_ranks_first():
    _, corpus = build_corpus(generate_documents(0, document_count=12))
    assert ps.trends(corpus, "year", min_count=1).text[0] == "ran"


def test_word_that_appears_late_has_a_positive_trend(sotu_analysis):
    words = ps.trends(sotu_analysis, table="words")
    assert words[words.text.isin(["Internet", "terrorists"])].change.min() > 2


def test_token_in_two_windows_counts_once():
    corpus = ps.Corpus.from_sentences(["a b a c", "d c d c d"], language="en")
    (row,) = ps.collocates(corpus, "a").query("text == 'b'").itertuples()
    table = stats.chi2_contingency([[1, 3], [0, 5]], correction=False, lambda_="log-likelihood")
    assert (row.count, row.log_likelihood) == (1, pytest.approx(table.statistic))


def test_elisions_and_missing_lemmas_in_a_tagged_file():
    tokens = [
        ("d'", "de", "P"),
        ("una", "un", "D"),
        ("Xa", "", "N"),
        ("d'", "de", "P"),
        ("Yb", "", "N"),
    ]
    document = ps.Document("a", ["d'una Xa d' Yb"], tokens=tokens)
    corpus = ps.Corpus.from_documents([document], language="ca")
    assert [len(ps.find(corpus, pattern)) for pattern in ("d'una", "{un} {xa}", "{de} {xa}")] == [
        1,
        1,
        0,
    ]


def test_timeline_groups_dates_by_step_and_counts_undated_documents():
    dates = [
        "2020-01-05",
        "2020-01-30",
        "2020-02-01",
        "",
        "2020-04-09 12:30",
        "unknown",
        "2031-04-09",
    ]
    corpus = ps.Corpus.from_documents(
        ps.Document(f"d{n}", ["a " * n + "b"], {"when": date, "who": "x"})
        for n, date in enumerate(dates)
    )
    timeline = ps.Timeline(corpus, step="month")
    rates = timeline.rates(["a"])
    assert dict(zip(rates.period, rates["count"], strict=True)) == {
        "2020-01": 1, "2020-02": 2, "2020-04": 4, "2031-04": 6,
    }  # fmt: skip
    assert (timeline.undated, len(timeline.spans("a", "2020-04")), len(timeline.spans("a"))) == (
        2,
        4,
        13,
    )
    assert ps.Timeline(corpus).step == "day"
    for by, step in (("when", "decade"), ("who", "auto")):
        with pytest.raises(ps.SettingError, match="a trend needs"):
            ps.Timeline(corpus, by, step)
