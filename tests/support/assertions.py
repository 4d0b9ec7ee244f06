"""Assertions that the engine's results equal those of the reference implementation."""

from collections import Counter

import numpy as np
import pytest

import phrasescope as ps
from tests.support import reference
from tests.support.small_corpora import fill_scheme, get_column_by_text, join_keys, split_symbols


def assert_mining_matches_reference(analysis, expected):
    table = analysis.candidates

    assert get_column_by_text(table, "occurrences") == join_keys(expected.known)
    counts = dict(
        zip(table.text, table[["pref", "suff", "inf", "ov"]].itertuples(False), strict=True)
    )
    counts[""] = tuple(
        analysis.mining.score_all_candidates().to_frame().loc[0, ["pref", "suff", "inf", "ov"]]
    )
    assert counts == join_keys(expected.counts)
    assert get_column_by_text(table[table.uses > 0], "uses") == join_keys(expected.uses)
    overlaps = get_column_by_text(table, "overlaps") | {"": analysis.counts("")["overlaps"]}
    assert {text: n for text, n in overlaps.items() if n} == join_keys(expected.overlaps)
    assert list(analysis.convergence.rho) == expected.rhos
    assert list(analysis.convergence.delta) == expected.deltas
    assert analysis.mining.undecomposed == expected.undecomposed

    for kind in ("boundary", "overlap"):
        selected, words = (
            analysis.select(kind, min_count=2),
            expected.select_function_words(kind, 2),
        )
        assert set(selected.function_words.text) == {"".join(word) for word in words}
        assert set(selected.phrases.text) == {"".join(p) for p in expected.select_phrases(words)}


def assert_decompositions_match_reference(analysis, expected, texts):
    for text in texts:
        symbols = split_symbols(text, analysis.alphabet)
        if reference.has_long_run(symbols):
            continue
        spans, _ = reference.find_best_pieces_and_overlaps(
            symbols, expected.known, expected.weights
        )
        alternative_count = analysis.decompose(text).alternatives
        decompositions = [
            analysis.decompose(text, index).pieces for index in range(alternative_count)
        ]
        actual = {piece[:2] for pieces in decompositions for piece in pieces if piece.candidate}
        assert actual == {(len("".join(symbols[:a])), len("".join(symbols[:b]))) for a, b in spans}
        assert len(set(map(tuple, decompositions))) == alternative_count


def assert_trees_match_reference(analysis, expected):
    analysis, words = analysis.select(min_count=2), expected.select_function_words("boundary", 2)
    if not words:
        with pytest.raises(ps.CorpusError, match="No function words"):
            analysis.tree("a")
        return
    schemes, lexicon, kernels = Counter(), Counter(), Counter()
    for phrase, uses in get_column_by_text(analysis.phrases, "uses").items():
        tree = analysis.tree(phrase)
        assert tree.alternatives == expected.count_trees(
            split_symbols(phrase, analysis.alphabet), words
        )
        for node_id, node in tree.graph.nodes(data=True):
            string = split_symbols(node["text"], analysis.alphabet)
            splits = [
                ["".join(string[a:b]) for a, b in split]
                for split in expected.find_splits(string, words)
            ]
            children = [tree.graph.nodes[child]["text"] for child in tree.graph[node_id]]
            assert children in (splits or [[]])
            assert node["kernel"] == "".join(
                string[slice(*expected.find_kernel(string, words) or (0, 0))]
            )
        assert fill_scheme(tree.scheme, tree.kernels) == phrase
        schemes[tree.scheme] += uses
        lexicon.update(tree.kernels * uses)
        occurrences = {
            (n["start"], n["text"]) for _, n in tree.kernel_graph.nodes(data=True) if n["text"]
        }
        kernels.update([text for _, text in occurrences] * uses)
    assert get_column_by_text(analysis.schemes, "count") == schemes
    assert get_column_by_text(analysis.lexicon, "count") == lexicon
    assert get_column_by_text(analysis.subphrase_kernels, "count") == kernels


def assert_islands_match_reference(analysis, expected):
    analysis, words = analysis.select(min_count=2), expected.select_function_words("boundary", 2)
    islands, extended_island_counts, unk_corpus = analysis.findings.islands, Counter(), []
    for index, expected_islands in enumerate(reference.find_islands(expected.sentences, words)):
        sentence = expected.sentences[index]
        offsets = [
            [len("".join(sentence[:edge])) for edge in island] for island in expected_islands
        ]
        assert islands.source.get_sentence_islands(index).to_numpy().tolist() == offsets
        extended_island_counts.update("".join(sentence[a:b]) for _, _, a, b in expected_islands)
        for start, stop, _, _ in reversed(expected_islands):
            sentence = (*sentence[:start], "UNK", *sentence[stop:])
        assert islands.source.format_with_unk(index) == "".join(sentence)
        unk_corpus.append(sentence)
    assert get_column_by_text(analysis.islands, "count") == extended_island_counts

    unk_mining = reference.Mining(unk_corpus)
    phrases = unk_mining.select_phrases(unk_mining.select_function_words("boundary", 2))
    schemes = {"".join(phrase): unk_mining.uses[phrase] for phrase in phrases if "UNK" in phrase}
    assert get_column_by_text(analysis.island_schemes, "count") == schemes


def assert_units_match_reference(case, measure, law):
    sentences, unseen_sentences, level_index = case
    expected = reference.Units(sentences)
    # A level equal to the score of a gap tests the handling of ties.
    levels = [-3, *(expected.score_pair(measure, *pair) for pair in expected.pairs)]
    level = levels[level_index % len(levels)]
    corpus = ps.Corpus.from_sentences(" ".join(tokens) for tokens in sentences)
    units = ps.lexical_units(corpus, measure, level, law)

    assert get_column_by_text(units.table, "count") == Counter(
        unit for tokens in sentences for unit in expected.segment(tokens, measure, level, law)
    )
    for tokens in [sentences[0], *unseen_sentences]:
        curve = units.curve(" ".join(tokens))
        scores = [
            expected.score_pair(measure, *pair)
            for pair in zip(curve.left, curve.right, strict=True)
        ]
        np.testing.assert_allclose(curve.score, np.array(scores, float), atol=1e-12)
        assert list(curve.boundary) == expected.find_boundaries(tokens, measure, level, law)
        assert list(curve.cause == "unseen") == [score is None for score in scores]
        assert " ".join(units.segment(" ".join(tokens))).split() == tokens
