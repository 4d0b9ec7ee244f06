"""Detect the kind of a gold standard and create the matching evaluation."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from phrasescope.analysis import DataSource, get_corpus
from phrasescope.corpus.model import Corpus
from phrasescope.errors import CorpusError, require_choice, require_int_in_range
from phrasescope.evaluators.alignment import align_to_corpus, is_segmentation_of
from phrasescope.evaluators.base import Evaluation
from phrasescope.evaluators.gold_files import (
    GoldLines,
    GoldSource,
    is_notation,
    read_gold_lines,
    split_gold_units,
)
from phrasescope.evaluators.ranking_scores import RankingEvaluation
from phrasescope.evaluators.segmentation_scores import SegmentationEvaluation
from phrasescope.options import DEFAULT_CUTOFFS, GOLD_KINDS, SCORING_UNITS
from phrasescope.units.lexical_units import UnitsByMeasure

_MIN_SINGLE_WORD_FRACTION = 0.8
_MAX_FUNCTION_WORD_BYTES = 8
"""In UTF-8: two Chinese characters, or eight Latin letters."""


def evaluation(
    analysis: DataSource,
    gold: GoldSource | None = None,
    kind: str = "auto",
    unit: str = "words",
    top: int | None = None,
    units: UnitsByMeasure | None = None,
    others: Mapping[str, Any] | None = None,
) -> Evaluation:
    """Score every method against a gold standard, and give access to its errors.

    Args:
        analysis, gold, kind, unit, top: As for `evaluate`.
        units: Lexical units under "dice" and "gravity", in place of those of the paper's settings.
        others: More methods by name: each a list of words for each sentence, or a ranking of texts.

    Returns:
        An `Evaluation`, with the `table` of scores, each method's `errors`, and Dice and Gravity
        `by_level`. For a gold list, it also has precision `by_rank`.

    Example:
        >>> result = ps.evaluation(analysis, ["the", "of", "and"], top=10)
        >>> result.kind, list(result.by_rank().columns)
        ('function_words', ['method', 'rank', 'precision'])
    """
    corpus = get_corpus(analysis)
    require_choice("kind", kind, GOLD_KINDS)
    require_choice("unit", unit, SCORING_UNITS)
    if (gold := Evaluation.find_builtin_gold(corpus) if gold is None else gold) is None:
        raise CorpusError(f"“{corpus.name}” came with no annotation, so give a gold file.")
    gold_text = read_gold_lines(gold)
    if not any(lines := split_gold_units(gold_text, corpus)):
        raise CorpusError(f"{gold_text.name} holds no text.")
    kind = _detect_kind(gold_text, corpus, lines) if kind == "auto" else kind
    if kind == "segmentation":
        alignments = {
            name: align_to_corpus(corpus, split_gold_units(read_gold_lines(words), corpus), name)
            for name, words in (others or {}).items()
        }
        return SegmentationEvaluation(
            analysis, align_to_corpus(corpus, lines, gold_text.name), unit, units, alignments
        )
    require_int_in_range("top", top := DEFAULT_CUTOFFS[kind] if top is None else top, 1, 10**6)
    entries = (
        [line.replace("\t", " ") for line in gold_text.lines]
        if gold_text.is_tokenized
        else gold_text.lines
    )
    if is_notation("_", gold_text, corpus):
        entries = [entry.replace("_", " ") for entry in entries]
    return RankingEvaluation(analysis, entries, kind, top, units, others or {})


def _detect_kind(gold_text: GoldLines, corpus: Corpus, lines: list[list[str]]) -> str:
    if gold_text.is_tokenized or is_segmentation_of(corpus, lines):
        return "segmentation"
    entries = [line.split("\t")[0].strip() for line in gold_text.lines if line.strip()]
    if corpus.is_spaced:
        is_single_word = [len(entry.replace("_", " ").split()) == 1 for entry in entries]
    else:
        is_single_word = [len(entry.encode()) <= _MAX_FUNCTION_WORD_BYTES for entry in entries]
    return (
        "function_words"
        if sum(is_single_word) >= _MIN_SINGLE_WORD_FRACTION * len(entries)
        else "expressions"
    )


def evaluate(
    analysis: DataSource,
    gold: GoldSource | None = None,
    kind: str = "auto",
    unit: str = "words",
    top: int | None = None,
) -> pd.DataFrame:
    """Score every method against a gold standard, beside trivial baselines.

    Args:
        analysis: An analysis, or for a segmentation, a corpus.
        gold: A file, or a list of lines or of lists of words. It is the corpus, or some of its
            sentences, with spaces or `|` between the units; a CoNLL-U or other tokenised file; or
            a list of expressions or function words. By default, the corpus's own tokens.
        kind: "segmentation", "expressions" or "function_words". "auto" detects it from `gold`.
        unit: For a segmentation: whole "words", both of whose ends must be right, or "boundaries".
        top: For a list: how many rows of each ranking are scored. By default 100 expressions, or
            50 function words.

    Returns:
        One row per method: precision, recall, f1, its 95% bootstrap interval from f1_low to
            f1_high,
        the counts right, found and wanted, and whether it is a baseline.

    Example:
        >>> corpus = ps.Corpus.from_sentences(["a cat sat"], language="en")
        >>> ps.evaluate(corpus, [["a cat", "sat"]]).set_index("method").f1["spaces and punctuation"]
        np.float64(0.4)
    """
    return evaluation(analysis, gold, kind, unit, top).table
