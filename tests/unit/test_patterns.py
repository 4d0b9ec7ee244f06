"""Pattern matching against a reference matcher, and sorting and filtering of concordance lines."""

import fnmatch
from collections import Counter

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import phrasescope as ps
from phrasescope.export.tables import table_bytes
from phrasescope.query.patterns import steps
from tests.support import strategies

# form: lemma, tags
LEXICON = {
    "take": ("take", "VERB NOUN"), "Took": ("take", "VERB"), "takes": ("take", "VERB"),
    "light": ("light", "ADJ NOUN"), "lights": ("light", "NOUN VERB"), "the": ("the", "DET"),
    "of": ("of", "ADP"), ",": (",", "PUNCT"), "(": ("(", "PUNCT"),
}  # fmt: skip


TOKENS = [(form, lemma, tag) for form, (lemma, tags) in LEXICON.items() for tag in tags.split()]
# The last sentence has every token, so that no pattern names a tag that the corpus lacks.
TAGGED_SENTENCES = st.lists(
    strategies.token_lists(TOKENS, max_size=12), min_size=4, max_size=24
).map(lambda sentences: [*sentences, TOKENS])
TERMS = "take took the of , * t* ?ight* {take} {light} _NOUN light_ADJ {take}_VERB _*T"


def build_tagged_corpus(sentences):
    """Return one document per sentence, with the years 2000, 2001 and 2002 in rotation."""
    documents = [
        ps.Document(
            f"d{index}",
            [" ".join(form for form, *_ in tokens)],
            {"year": str(2000 + index % 3)},
            tokens,
        )
        for index, tokens in enumerate(sentences)
    ]
    return ps.Corpus.from_documents(documents, language="en")


@st.composite
def pattern_items(draw, depth=0):
    """Lists of terms, gaps ("...") and alternations, which are lists of such lists."""
    items = []
    for _ in range(draw(st.integers(1, 3))):
        if items and draw(st.sampled_from([False, False, True])):
            items.append("...")
        if depth < 2 and draw(st.sampled_from([False] * 4 + [True])):
            items.append(draw(st.lists(pattern_items(depth + 1), min_size=2, max_size=3)))
        else:
            terms = strategies.token_lists(TERMS.split(), max_size=1 if depth else 2)
            items.append("|".join(draw(terms)))
    return items


QUERIES = st.tuples(pattern_items(), st.integers(0, 4), st.sampled_from([None, 2001]))


def format_pattern(items):
    return " ".join(
        item if isinstance(item, str) else f"({'|'.join(map(format_pattern, item))})"
        for item in items
    )


def is_term_match(term, form, lemma, tag):
    word, _, tag_pattern = term.partition("_")
    if tag_pattern and not fnmatch.fnmatch(tag, tag_pattern):
        return False
    if word.startswith("{"):
        return word == f"{{{lemma}}}"
    return not word or (fnmatch.fnmatch(form.lower(), word) and (form.isalpha() or word == form))


def find_match_stops(items, tokens, start, gap):
    """Return every token index at which a match of `items` from `start` can stop."""
    if not items:
        return {start}
    item, rest = items[0], items[1:]
    if item == "...":
        stops = range(start, len(tokens) + 1)
        next_starts = {
            stop for stop in stops if sum(t[0].isalpha() for t in tokens[start:stop]) <= gap
        }
    elif isinstance(item, list):
        next_starts = {
            stop for option in item for stop in find_match_stops(option, tokens, start, gap)
        }
    else:
        is_match = start < len(tokens) and any(
            is_term_match(term, *tokens[start]) for term in item.split("|")
        )
        next_starts = {start + 1} if is_match else set()
    return {
        stop
        for next_start in next_starts
        for stop in find_match_stops(rest, tokens, next_start, gap)
    }


@settings(max_examples=30)
@given(TAGGED_SENTENCES, st.lists(QUERIES, min_size=1, max_size=15))
def test_patterns_match_the_reference_matcher(sentences, queries):
    corpus = build_tagged_corpus(sentences)
    for items, gap, year in queries:
        expected = [
            (
                sentence_index + 1,
                " ".join(t[0] for t in tokens[:start]),
                " ".join(t[0] for t in tokens[start : min(stops)]),
            )
            for sentence_index, tokens in enumerate(sentences)
            for start in range(len(tokens))
            if (stops := find_match_stops(items, tokens, start, gap))
            and (not year or sentence_index % 3 == 1)
        ]
        hits = ps.find(corpus, format_pattern(items), gap=gap, where=year and {"year": year})
        lines = hits.lines()
        assert (
            list(zip(lines.sentence, lines.left.str.strip(), lines.match, strict=True)) == expected
        ), format_pattern(items)
        forms = Counter(match.lower() for *_, match in expected)
        assert dict(zip(hits.forms.text.str.lower(), hits.forms["count"], strict=True)) == forms
        for slot in range(len(hits.slots)):
            assert hits.fillers(slot)["count"].sum() == len(expected)


def find_matches(text, pattern, language="en", **options):
    corpus = ps.Corpus.from_sentences(text.split("\n"), language=language)
    return list(ps.find(corpus, pattern, **options).lines().match)


@pytest.mark.parametrize(
    ("language", "text", "pattern", "matches"),
    [
        ("en", "a mistake: take it, Took it", "take|took it", ["take it", "Took it"]),
        (
            "en",
            "he took it, too, into account",
            "{take} … into account",
            ["took it, too, into account"],
        ),
        ("en", "take a b c d e in\ntake\nin", "take ... in", []),
        ("en", "take it in or in", "take...in", ["take it in"]),
        ("en", "so (Applause) a | b", "(applause)", ["(Applause)"]),
        ("en", "so (Applause) a | b", "a | b", ["a | b"]),
        ("en", "well... snake_case {x}", r"well\... snake_case \{x\}", ["well... snake_case {x}"]),
        (
            "de",
            "Er nahm teil und nimmt daran teil.",
            "{nehmen} ... teil",
            ["nahm teil", "nimmt daran teil"],
        ),
        ("fr", "l'homme et l'autre", "l'(homme|autre)", ["l'homme", "l'autre"]),
        ("ar", "قال له ثم قالت لها", "قال|قالت *", ["قال له", "قالت لها"]),
        ("zh", "他把那本书放下了，我将门关了。", "(把|将)...了", ["把那本书放下了", "将门关了"]),
        ("zh", "我们是学生，他们是朋友。", "我们|他们 是 *", ["我们是学生", "他们是朋友"]),
    ],
)
def test_patterns_match_in_several_languages(language, text, pattern, matches):
    assert find_matches(text, pattern, language) == matches


@pytest.mark.parametrize(
    "pattern",
    ["(take|took", "take)", "{take", "{}", "take|", "(|a)", "... of", "take ...", "(a ...|b) c",
     "take(s|n)", "{take}n"],
)  # fmt: skip
def test_malformed_pattern_error_includes_an_example(pattern):
    with pytest.raises(ps.SettingError, match="as in "):
        find_matches("take", pattern)


def test_errors_name_missing_tags_lemmas_and_metadata():
    with pytest.raises(ps.SettingError, match="no tags"):
        find_matches("light", "light_ADJ")
    with pytest.raises(ps.SettingError, match="no lemmas"):
        find_matches("我们", "{我}", "zh")
    corpus = build_tagged_corpus([TOKENS])
    with pytest.raises(ps.SettingError, match=r"commonest tags are: .*NOUN"):
        ps.find(corpus, "_NN")
    with pytest.raises(ps.SettingError, match="No document has year"):
        ps.find(corpus, "the", where={"year": 1066})


@pytest.mark.slow
def test_pattern_complexity_is_limited(monkeypatch):
    corpus = ps.Corpus.from_sentences([" ".join(["a"] * 2000)] * 5, language="en")
    assert len(ps.find(corpus, "a ... a ... a", gap=20)) == 5 * 1998
    monkeypatch.setattr(steps, "BASE_TRANSITION_LIMIT", 10**6)
    for pattern, message in (
        (" ... ".join("*" * 60), "too many ways"),
        ("(" * 200 + "a|b" + ")" * 200, "nest"),
        ("a " * 300, "at most"),
    ):
        with pytest.raises(ps.SettingError, match=message):
            ps.find(corpus, pattern, gap=20)


SYNTAX_FRAGMENTS = [*"()|{}*?_ \\.", "...", "take", "NOUN", "我", "'", "…", "␣"]


@pytest.fixture(scope="module")
def tagged_corpus():
    return build_tagged_corpus([TOKENS, TOKENS[::-1]])


@settings(max_examples=500)
@given(pattern=strategies.token_lists(SYNTAX_FRAGMENTS, 0, 6).map("".join))
def test_any_pattern_returns_hits_or_raises_setting_error(tagged_corpus, pattern):
    try:
        hits = ps.find(tagged_corpus, pattern)
    except ps.SettingError:
        return
    assert len(hits) == hits.forms["count"].sum()


def test_list_search_treats_metacharacters_as_literals():
    corpus = ps.Corpus.from_sentences(["a (b|c) d_EF..."], language="en")
    assert len(ps.Search("(b|?) d_EF...", "words").in_text(corpus)) == 1


def test_filler_counts_and_dispersion_match_their_spans(sotu_analysis):
    profile = ps.Profile(
        sotu_analysis, ps.Query("the * of ... world", where={"party": "Democratic"})
    )
    subcorpus = sotu_analysis.corpus.keep_documents(
        sotu_analysis.corpus.documents.party == "Democratic"
    )
    expected = ps.find(subcorpus, "the * of ... world")
    assert profile.hits.per_million == expected.per_million
    pd.testing.assert_frame_equal(profile.hits.all_fillers(), expected.all_fillers())
    for inventory in (profile.forms(), profile.forms(0), profile.forms(1)):
        for row in inventory.query(limit=5).frame.itertuples():
            dispersion = ps.dispersion(spans := inventory.spans(row.Index))
            assert (len(spans), dispersion.range, dispersion.dp) == (
                row.count,
                row.range,
                pytest.approx(row.dp),
            )


@settings(max_examples=10)
@given(TAGGED_SENTENCES, st.permutations(["L3", "L2", "L1", "R1", "R2", "R3", "match", "year"]))
def test_sorting_by_positions_and_metadata(sentences, key_order):
    hits, keys = ps.find(build_tagged_corpus(sentences), "{take}"), key_order[:3]

    def get_sort_key(line, key):
        if key[0] not in "LR":
            return getattr(line, key).lower()
        words = line.left.split()[::-1] if key[0] == "L" else line.right.split()
        return [*words, "", "", ""][int(key[1]) - 1].lower().replace(",", "!")

    expected = sorted(
        hits.lines().itertuples(index=False), key=lambda line: [get_sort_key(line, k) for k in keys]
    )
    assert list(hits.lines(keys).itertuples(index=False)) == expected


def test_near_filters_hits_by_context_window():
    corpus = ps.Corpus.from_sentences(
        ["not, I say, take", "take one two not", "not", "take"], language="en"
    )
    hits, context_hits = ps.find(corpus, "take"), ps.find(corpus, "not")
    assert list(hits.near(context_hits, 3, 2).lines().sentence) == [1]
    assert list(hits.near(context_hits, 2, 3).lines().sentence) == [2]
    assert list(hits.near(context_hits, absent=True).lines().sentence) == [4]
    assert hits.near(context_hits).highlights().tolist() == [[[0, 3]], [[13, 16]]]


def test_context_stops_at_document_boundaries():
    corpus = ps.Corpus.from_documents([ps.Document("a", ["1", "2", "3"]), ps.Document("b", ["4"])])
    assert (corpus.context(1), corpus.context(2, 1)) == ((["1"], ["3"]), (["2"], []))


@pytest.mark.parametrize("format", ["xlsx", "csv", "json"])
def test_shortlist_round_trip_preserves_query_options(sotu_analysis, format):
    queries = [
        ps.Query("{take} ... into account", gap=1),
        ps.Query("take|took", where={"party": "Republican", "year": range(1950, 1990)}),
        ps.Query("(", wildcards=False),
    ]
    shortlist, merged = ps.Shortlist(), ps.Shortlist()
    shortlist.add_all(queries)
    table = shortlist.table(sotu_analysis)
    assert list(table.frequency) == [len(query.hits(sotu_analysis.corpus)) for query in queries]
    merged.merge(ps.Upload(f"list.{format}", table_bytes(table, format)))
    assert [entry.query for entry in merged.entries()] == queries
    other_corpus_table = merged.table(ps.load_sample("teaching-chinese"))
    assert list(other_corpus_table.frequency.isna()) == [True, True, False]
