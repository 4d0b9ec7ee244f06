"""Select an illustrative sentence, word and phrase as the default input of each page."""

import numpy as np

from phrasescope.analysis import Analysis
from phrasescope.corpus.model import Corpus
from phrasescope.corpus.words import get_plain_tokens
from phrasescope.errors import CorpusError
from phrasescope.mining.lookup import get_candidate_texts
from phrasescope.query.word_index import get_word_index
from phrasescope.runtime.arrays import argsort_descending
from phrasescope.runtime.caching import cache_on_instance

_MAX_CANDIDATE_SENTENCES = 1000


def select_example_sentence(corpus: Corpus, analysis: Analysis | None = None) -> int:
    """Return the 0-based index of an example sentence of `corpus`.

    With `analysis`, prefer a sentence whose phrases overlap at non-blank function words.
    """
    return (
        _find_typical_sentences(corpus)[0]
        if analysis is None
        else _find_best_decomposed_sentence(analysis)
    )


@cache_on_instance()
def select_example_word(corpus: Corpus) -> str:
    """Return a frequent word that is unlikely to be a function word.

    It is the longest of the 10 words ranked just after the most frequent ones (at most 70).
    """
    index = get_word_index(corpus)
    ranked_ids = argsort_descending(index.words.frequencies * index.words.is_word)[
        : index.words.is_word.sum()
    ]
    skip_count = min(len(ranked_ids) // 10, 70)
    words = index.spellings[ranked_ids[skip_count : skip_count + 10]].tolist()
    return max(words, key=len, default="")


@cache_on_instance()
def _find_best_decomposed_sentence(analysis: Analysis) -> int:
    function_words = set(get_candidate_texts(analysis.mining, analysis.findings.function_words.ids))

    def score_overlaps(sentence_index: int) -> int:
        decomposition = analysis.decompose(analysis.corpus.sentences[sentence_index])
        overlaps = [decomposition.text[start:stop] for start, stop, _ in decomposition.overlaps]
        return sum(
            -3 if text not in function_words else 2 if text.strip() else -1 for text in overlaps
        )

    return max(_find_typical_sentences(analysis.corpus), key=score_overlaps)


@cache_on_instance()
def _find_typical_sentences(corpus: Corpus) -> list[int]:
    """Return the indices of up to 40 sentences of about one line, best first.

    A sentence scores higher if it has no rare word, few repeated words and little punctuation.
    """
    words, target_length = get_plain_tokens(corpus), 72 if corpus.is_spaced else 22
    lengths = np.diff(corpus.sentence_starts)
    candidate_indices = np.argsort(np.abs(lengths - target_length), kind="stable")[
        : min(_MAX_CANDIDATE_SENTENCES, len(lengths) // 8 + 1)
    ]

    def score_vocabulary(sentence_index: int) -> float:
        ids = words.ids[
            words.sentence_starts[sentence_index] : words.sentence_starts[sentence_index + 1] - 1
        ]
        distinct_word_ratio = words.is_word[ids].mean() * len(set(ids.tolist())) / len(ids)
        return float(np.log1p(words.frequencies[ids].min()) * distinct_word_ratio**2)

    return sorted(candidate_indices.tolist(), key=score_vocabulary, reverse=True)[:40]


@cache_on_instance()
def select_example_phrase(analysis: Analysis) -> str:
    """Return a frequently used phrase whose tree has several kernels and about 7 leaves."""
    phrases = analysis.findings.phrases
    if not len(phrases) or not len(analysis.findings.function_words):
        return analysis.corpus.sentences[0]
    length_range = (5, 6) if phrases.source.length_unit == "words" else (5, 7)
    texts = phrases.query(sort="uses", limit=500, length=length_range).frame["text"]
    texts = sorted(texts, key=lambda text: not text.replace(" ", "").isalpha())[:25]

    def score_tree(text: str) -> tuple[int, int]:
        try:
            tree = analysis.tree(text)
        except CorpusError:
            return 0, 0
        inner_scheme = tree.scheme.strip(" |")
        feature_score = (
            min(len(tree.kernels), 2) + (text[0] == text[-1] == " ") + inner_scheme[:1].isalpha()
        )
        return feature_score + ("|" in inner_scheme), -abs(len(tree.leaves) - 7)

    return max(
        texts, key=score_tree, default=phrases.text(int(np.argmax(phrases.columns["length"])))
    )
