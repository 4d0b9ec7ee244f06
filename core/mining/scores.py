"""Scores of strings as phrase borders (Gerdjikov and Schulz 2016, section 3)."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from phrasescope.options import COUNT_FIELDS
from phrasescope.runtime.caching import cache_on_instance
from phrasescope.runtime.integer_limits import IMPOSSIBLE_WEIGHT, WEIGHT_SCALE
from phrasescope.runtime.jit import Array
from phrasescope.runtime.read_only import make_attributes_read_only, make_read_only


@dataclass(frozen=True, eq=False)
class Scores:
    """The pref, suff, inf and ov counts of the candidates `ids` under one multiset of phrases, and
    the probabilities derived from them.
    """

    ids: Array
    pref: Array
    suff: Array
    inf: Array
    ov: Array

    def __post_init__(self) -> None:
        make_attributes_read_only(self)

    def _compute_probability(self, border_counts: Array) -> Array:
        border_total = np.maximum(self.pref + self.suff, 1)
        return border_counts / np.maximum(self.inf, 1) * (1 + self.ov / border_total)

    @property
    @cache_on_instance()
    def p_prefix(self) -> Array:
        """pref / inf × (1 + ov / (pref + suff))"""
        return make_read_only(self._compute_probability(self.pref))

    @property
    @cache_on_instance()
    def p_suffix(self) -> Array:
        """suff / inf × (1 + ov / (pref + suff))"""
        return make_read_only(self._compute_probability(self.suff))

    @property
    def p_function(self) -> Array:
        return self.p_prefix * self.p_suffix

    @property
    def weights(self) -> Array:
        """log₂ p_function, scaled and rounded."""
        p = self._compute_probability(self.pref) * self._compute_probability(self.suff)
        logs = np.log2(p, out=np.full(len(p), IMPOSSIBLE_WEIGHT / WEIGHT_SCALE), where=p > 0)
        return np.rint(WEIGHT_SCALE * logs).astype(np.int64)

    def take_rows(self, rows: Array) -> Self:
        columns = (self.ids, self.pref, self.suff, self.inf, self.ov)
        return type(self)(*(column[rows] for column in columns))

    def to_frame(self) -> pd.DataFrame:
        probabilities = {
            field: getattr(self, field) for field in ("p_prefix", "p_suffix", "p_function")
        }
        return pd.DataFrame(
            probabilities | {field: getattr(self, field).astype(np.int64) for field in COUNT_FIELDS}
        )
