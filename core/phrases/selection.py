"""The criteria for function words. They can be changed without mining again."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from phrasescope.corpus.model import normalize_line
from phrasescope.errors import SettingError, require_choice
from phrasescope.index.candidates import EMPTY
from phrasescope.mining.iteration import IterationResult
from phrasescope.runtime.jit import Array

SELECTION_KINDS = ("boundary", "overlap")


class CriterionResult(NamedTuple):
    """One function-word criterion, evaluated on an array of strings. The field names are the
    columns of `Selection.tests`.
    """

    measure: str
    value: Any
    must_be: str
    threshold: float
    passes: Any
    failure: str


@dataclass(frozen=True)
class Selection:
    """The criteria that select function words. Use `Analysis.select` to change them.

    Attributes:
        kind: "boundary" counts a string by min(pref, suff); "overlap", as in the paper, by its
            overlaps.
        min_sum: p_prefix + p_suffix must be above this.
        max_ratio: The larger of the two divided by the smaller must be below this.
        min_count: The minimum count. By default it grows with the corpus: see `count_needed`.
        added: Words that are function words regardless of the criteria.
        struck: Words that no function word may contain, ignoring case.

    Example:
        >>> result = analysis.select(min_count=50, strike=["world"]).selection
        >>> result.kind, result.min_sum, result.max_ratio, result.min_count, result.struck
        ('boundary', 0.4, 4.0, 50, ('world',))
    """

    kind: str = "boundary"
    min_sum: float = 0.4
    max_ratio: float = 4.0
    min_count: int | None = None
    added: tuple[str, ...] = ()
    struck: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        require_choice("selection", self.kind, SELECTION_KINDS)
        for name, minimum, maximum in (
            ("min_sum", 0, 1),
            ("max_ratio", 1, 1e6),
            ("min_count", 1, 1e12),
        ):
            value = getattr(self, name)
            is_valid = isinstance(value, Real) and minimum <= float(value) <= maximum
            if not is_valid and (name, value) != ("min_count", None):
                raise SettingError(
                    f"{name} is {value!r}, but must be from {minimum} to {maximum:,.0f}."
                )
        for name in ("added", "struck"):
            object.__setattr__(self, name, _parse_words(name, getattr(self, name)))

    @property
    def count_name(self) -> str:
        """The name of the count that is compared with `min_count`."""
        return "overlaps" if self.kind == "overlap" else "min(pref, suff)"

    def count_needed(self, sentence_count: int) -> int:
        """Return `min_count`, or its default for `sentence_count`: one per 200 sentences, or for
        "overlap" more than one per 1,000, and at least 5.
        """
        if self.min_count is not None:
            return self.min_count
        if self.kind == "overlap":
            return max(5, sentence_count // 1000 + 1)
        return max(5, math.ceil(sentence_count / 200))

    def counts(self, step: IterationResult) -> Array:
        """Return the count named by `count_name` for each string scored in the iteration `step`."""
        scores = step.scores
        if self.kind == "overlap":
            return step.get_overlap_counts(scores.ids)
        return np.minimum(scores.pref, scores.suff)

    def failures(self, step: IterationResult, sentence_count: int) -> pd.DataFrame:
        """Return a boolean table with a column per criterion and a row per string scored in `step`.
        A cell is true if the string fails in a corpus of `sentence_count` sentences.
        """
        return pd.DataFrame(
            {
                result.failure: ~result.passes
                for result in self._evaluate_criteria(step, sentence_count)
            }
        )

    def tests(self, step: IterationResult, sentence_count: int) -> pd.DataFrame:
        """Return a row per criterion, for a `step` that scores one string, given
        `sentence_count`.
        """
        results = self._evaluate_criteria(step, sentence_count)
        rows = [
            result._replace(value=float(result.value[row]), passes=result.passes[row])
            for row, candidate in enumerate(step.scores.ids)
            for result in (results if candidate == EMPTY else results[:-1])
        ]
        return pd.DataFrame(rows, columns=CriterionResult._fields).astype({"passes": bool})

    def _evaluate_criteria(
        self, step: IterationResult, sentence_count: int
    ) -> list[CriterionResult]:
        scores, counts, min_count = (
            step.scores,
            self.counts(step),
            self.count_needed(sentence_count),
        )
        probability_sum = (scores.pref + scores.suff + scores.ov) / np.maximum(scores.inf, 1)
        # p_prefix / p_suffix == pref / suff. Comparing the counts avoids rounding errors.
        larger, smaller = np.maximum(scores.pref, scores.suff), np.minimum(scores.pref, scores.suff)
        ratio = np.divide(larger, smaller, out=np.full(len(larger), np.nan), where=smaller > 0)
        overlaps, max_overlap_count = (
            step.get_overlap_counts(scores.ids),
            int(step.overlap_counts.max(initial=1)),
        )
        return [
            CriterionResult(
                "p_prefix + p_suffix",
                probability_sum,
                "above",
                self.min_sum,
                probability_sum > self.min_sum,
                "too often inside phrases",
            ),
            CriterionResult(
                "larger ÷ smaller of the two",
                ratio,
                "below",
                self.max_ratio,
                larger < float(self.max_ratio) * smaller,
                "too one-sided",
            ),
            CriterionResult(
                self.count_name, counts, "at least", min_count, counts >= min_count, "too rare"
            ),
            CriterionResult(
                "overlaps, for the empty string",
                overlaps,
                "at least",
                max_overlap_count,
                (scores.ids != EMPTY) | (overlaps >= max_overlap_count),
                "empty, and not the most used overlap",
            ),
        ]

    def accepted(self, step: IterationResult, sentence_count: int) -> Array:
        """Return the row indices of `step.scores` that pass all criteria, given
        `sentence_count`.
        """
        return np.flatnonzero(~self.failures(step, sentence_count).to_numpy().any(axis=1))


def _parse_words(field_name: str, value: object) -> tuple[str, ...]:
    """Return `value`, a string or an iterable of strings, as distinct stripped one-line words."""
    words = list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]
    if not all(isinstance(word, str) and word.strip() for word in words):
        raise SettingError(f"The {field_name} words are {words!r}, but must be non-blank strings.")
    return tuple(dict.fromkeys(normalize_line(str(word)).strip() for word in words))
