"""The base class of evaluations, for every kind of gold standard."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from phrasescope.analysis import Analysis, DataSource, get_corpus
from phrasescope.corpus.model import Corpus
from phrasescope.errors import require_choice
from phrasescope.measures.agreement import compute_f1_interval, compute_retrieval_scores
from phrasescope.options import ERROR_TYPES
from phrasescope.query.inventory import Inventory
from phrasescope.runtime.caching import cache_on_instance
from phrasescope.runtime.jit import Array
from phrasescope.samples.catalogue import restore_sample_spaces
from phrasescope.segmenters import SegmenterContext
from phrasescope.units.combinability import MEASURES
from phrasescope.units.lexical_units import LexicalUnits, UnitsByMeasure

_LEVEL_COUNT = 13


class Evaluation(ABC):
    """The scores of every method against one gold standard, as `evaluation` returns them.

    Attributes:
        kind: The kind of gold standard: "segmentation", "expressions" or "function_words".
        methods, baselines: The names of the methods and of the baselines that are scored.
        about: A description of what is counted, for display.

    Example:
        >>> result = ps.evaluation(analysis, ["at least", "by far", "health care"])
        >>> result.kind, result.errors("expressions", "misses").frame().text.tolist()
        ('expressions', ['by far'])
    """

    kind: str
    methods: list[str]
    baselines: list[str]
    about: str

    def __init__(self, studied: DataSource, units: UnitsByMeasure | None) -> None:
        self._source, self._corpus = studied, get_corpus(studied)
        mining = studied.mining if isinstance(studied, Analysis) else None
        self._context = SegmenterContext(self._corpus, mining, units)

    @property
    def table(self) -> pd.DataFrame:
        """The scores of each method and baseline, as `evaluate` returns them."""
        return self._build_table().copy()

    def errors(self, method: str, which: str) -> Inventory:
        """Return the errors of `method` as an inventory whose rows have `spans`. `which` is
        "misses" (false negatives) or "false_hits" (false positives).
        """
        require_choice("method", method, [*self.methods, *self.baselines])
        require_choice("which", which, ERROR_TYPES)
        return self._find_errors(method, which)

    @cache_on_instance()
    def by_level(self) -> pd.DataFrame:
        """Score Dice and Gravity at a range of levels: measure, level, precision, recall, f1."""
        rows = [
            {
                "measure": units.measure,
                "level": units.level,
                **compute_retrieval_scores(**_sum_outcomes(*self._count_outcomes(units))),
            }
            for units in self._iter_level_variants(
                self._context.get_units(name) for name in MEASURES if name in self.methods
            )
        ]
        return pd.DataFrame(rows, columns=["measure", "level", "precision", "recall", "f1"])

    @staticmethod
    def find_builtin_gold(corpus: Corpus) -> Corpus | None:
        """Return `corpus` if it was imported with tokens, the original text if it is a sample
        whose spaces were removed, or else None.
        """
        return corpus if corpus.annotation is not None else restore_sample_spaces(corpus)

    @abstractmethod
    def _count_outcomes(self, method: str | LexicalUnits) -> tuple[Array, int]:
        """Return counts of shape `(3, item_count)`: true positives, predicted items and gold items.
        Also return the number of gold items that these counts omit.
        """

    @abstractmethod
    def _find_errors(self, method: str, error_type: str) -> Inventory: ...

    @cache_on_instance()
    def _build_table(self) -> pd.DataFrame:
        rows = []
        for method in (*self.methods, *self.baselines):
            counts = self._count_outcomes(method)
            totals = _sum_outcomes(*counts)
            scores = compute_retrieval_scores(**totals) | compute_f1_interval(*counts)
            rows.append(
                {"method": method, **scores, **totals, "baseline": method in self.baselines}
            )
        return pd.DataFrame(rows)

    @staticmethod
    def _iter_level_variants(measures: Iterable[LexicalUnits]) -> Iterator[LexicalUnits]:
        """Yield each of the `measures` at its own level and at `_LEVEL_COUNT` evenly
        spaced ones.
        """
        for units in measures:
            histogram = units.histogram()
            levels = np.linspace(
                histogram["low"].min(), histogram["high"].max(), _LEVEL_COUNT
            ).round(1)
            yield from (units.adjusted(level=level) for level in np.unique([*levels, units.level]))


def _sum_outcomes(counts: Array, extra_gold_count: int) -> dict[str, int]:
    """Sum the result of `_count_outcomes` into the table's columns right, found and wanted."""
    true_positive_count, predicted_count, gold_count = counts.sum(axis=1).tolist()
    return {
        "right": true_positive_count,
        "found": predicted_count,
        "wanted": gold_count + extra_gold_count,
    }
