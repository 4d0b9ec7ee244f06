"""Precision of rankings against the reference gold lists, for tests and benchmarks."""

from collections import Counter
from collections.abc import Mapping

import pandas as pd
import regex

import phrasescope as ps
from phrasescope.options import RANKING_DEPTH
from tests.support import corpora

WORD_PATTERN = regex.compile(r"\p{L}+")
RANK_CUTOFF = 50


def score_function_words(analysis: ps.Analysis, language: str) -> dict[str, float]:
    gold = (
        (corpora.REFERENCE_DIRECTORY / "gold" / f"closed_class_{language}.txt")
        .read_text("utf-8")
        .split()
    )
    correct_counts = ps.evaluate(analysis, gold, "function_words", top=RANK_CUTOFF).set_index(
        "method"
    )["right"]
    word_counts = Counter(WORD_PATTERN.findall(analysis.corpus.text.lower())).most_common()
    most_frequent_gold = [word for word, _ in word_counts if word in gold][:30]
    full_scores = ps.evaluate(
        analysis, most_frequent_gold, "function_words", top=RANKING_DEPTH
    ).set_index("method")
    return {
        "word frequency": correct_counts["frequency"] / RANK_CUTOFF,
        "paper": correct_counts["overlaps"] / RANK_CUTOFF,
        "default": correct_counts["strength"] / RANK_CUTOFF,
        "of the 30 commonest": full_scores["right"]["strength"],
    }


def score_expressions(
    analysis: ps.Analysis, name: str, cutoff: int, baselines: Mapping[str, list[str]]
) -> pd.Series:
    """Return the precision at `cutoff` of the expression ranking and of each of `baselines`."""
    gold = corpora.REFERENCE_DIRECTORY / "gold" / "expressions" / f"{name}.tsv"
    table = ps.evaluation(analysis, gold, "expressions", top=cutoff, others=baselines).table
    return table.set_index("method")["right"][["expressions", *baselines]] / cutoff
