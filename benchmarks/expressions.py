"""Measure the precision of the top expressions against a dictionary, with gensim and NLTK
baselines.
"""

from collections import Counter
from collections.abc import Iterator

import pandas as pd
import regex
from nltk.collocations import BigramCollocationFinder
from nltk.metrics import BigramAssocMeasures

import phrasescope as ps
from benchmarks import gensim_client
from benchmarks.timing import ResultRow
from tests.support import corpora
from tests.support.precision import score_expressions

WORD_PATTERN = regex.compile(r"\p{L}+")
TOKEN_PATTERN = regex.compile(r"\p{L}+|[^\p{L}\s'’-]")
TUNING_CORPORA, HELD_OUT_CORPORA = ("english", "german", "fr_novels"), ("french", "en_novels")
PRECISION_TARGETS = {100: 0.42, 500: 0.21}
METHOD_NAME = "expressions"


def build_baseline_rankings(corpus: ps.Corpus) -> dict[str, list[str]]:
    """Return each baseline's ranking at its best settings, with frequent words as the stop list."""
    tokens = [TOKEN_PATTERN.findall(sentence.lower()) for sentence in corpus.sentences]
    frequent_words = [
        word for word, _ in Counter(WORD_PATTERN.findall(corpus.text.lower())).most_common(100)
    ]
    finder = BigramCollocationFinder.from_documents(tokens)
    finder.apply_word_filter(lambda word: not word.isalpha())
    finder.apply_freq_filter(5)
    dice_pairs = finder.nbest(BigramAssocMeasures.dice, 500)
    finder.apply_word_filter(set(frequent_words).__contains__)
    likelihood_pairs = finder.nbest(BigramAssocMeasures.likelihood_ratio, 500)
    scores = gensim_client.score_phrases(tokens, connector_words=frequent_words[:40])
    phrases = [text for text in scores if text.replace(" ", "").isalpha()]
    return {
        "gensim": sorted(phrases, key=scores.__getitem__, reverse=True),
        "NLTK Dice": [" ".join(pair) for pair in dice_pairs],
        "NLTK log-likelihood": [" ".join(pair) for pair in likelihood_pairs],
    }


def build_precision_table() -> pd.DataFrame:
    """Return precisions with a row per ranking and cutoff, and a column per corpus."""
    columns = {}
    for corpus_name in (*TUNING_CORPORA, *HELD_OUT_CORPORA):
        analysis = ps.mine(corpora.load_corpus(corpus_name))
        baselines = build_baseline_rankings(analysis.corpus)
        columns[corpus_name] = {
            (ranker, top): precision
            for top in PRECISION_TARGETS
            for ranker, precision in score_expressions(
                analysis, corpus_name, top, baselines
            ).items()
        }
    table = pd.DataFrame(columns).rename_axis(["ranking", "at"])
    return table.assign(mean=table.mean(axis=1))


def check_targets(table: pd.DataFrame) -> Iterator[ResultRow]:
    for top, target in PRECISION_TARGETS.items():
        rows = table.xs(top, level="at")
        precision, best_baseline = rows.loc[METHOD_NAME], rows.drop(METHOD_NAME).max()
        measured = f"**{precision['mean']:.3f}** (best peer {best_baseline['mean']:.3f})"
        is_met = precision["mean"] >= target and (precision >= best_baseline).all()
        yield ResultRow(
            f"expressions, precision at {top}",
            measured,
            f"{target}, and no corpus below a peer",
            is_met,
        )
