"""Evaluation of rankings against a gold list of expressions or of function words."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import NamedTuple

import numpy as np
import pandas as pd
import regex

from phrasescope.analysis import DataSource, require_analysis
from phrasescope.corpus.folding import fold_to_lower_case
from phrasescope.errors import CorpusError
from phrasescope.evaluators.base import Evaluation
from phrasescope.lexical.bundles import build_bundle_inventory
from phrasescope.lexical.word_list import build_word_inventory
from phrasescope.options import RANKING_DEPTH
from phrasescope.query.inventory import Inventory, RowKind
from phrasescope.query.row_sources import TextTableRows
from phrasescope.query.word_index import get_word_index
from phrasescope.runtime.caching import cache_on_instance
from phrasescope.runtime.jit import Array
from phrasescope.segmenters import PHRASE_SEGMENTER, build_dictionary, select_segmenters
from phrasescope.units.lexical_units import LexicalUnits, UnitsByMeasure

_LETTER_RUN_PATTERN = regex.compile(r"[\p{L}\p{M}]+")
_TOKEN_PATTERN = regex.compile(r"[\p{L}\p{M}]+|[^\p{L}\p{M}\s'’-]")


class _MatchedRow(NamedTuple):
    text: str
    gold_entry: str | None
    """The gold entry that the row matches, or None if there is none or a higher row matched it."""


class RankingEvaluation(Evaluation):
    """The `Evaluation` of rankings against a gold list of expressions or function words.

    Example:
        >>> result = ps.evaluation(analysis, ["at least", "by far", "health care"])
        >>> list(result.by_rank().columns)
        ['method', 'rank', 'precision']
    """

    def __init__(
        self,
        source: DataSource,
        lines: Iterable[str],
        kind: str,
        top: int,
        units: UnitsByMeasure | None,
        extra_rankings: Mapping[str, Iterable[str]],
    ) -> None:
        """Each of the `lines` is a gold form, optionally followed by a tab and its expression."""
        super().__init__(source, units)
        self.kind, self.top, self._is_spaced = kind, top, self._corpus.is_spaced
        self._segmenters = select_segmenters(self._context)
        self._extra_rankings = {name: list(ranking) for name, ranking in extra_rankings.items()}
        rows = [[cell.strip() for cell in line.split("\t")] for line in lines if line.strip()]
        forms = pd.DataFrame({"text": [row[0] for row in rows]}, dtype="str")
        forms["key"] = forms["text"].map(self._compute_key)
        forms["entry"] = [
            fold_to_lower_case(row[1]) if row[1:] and " " in row[1] else key
            for row, key in zip(rows, forms["key"], strict=True)
        ]
        forms["count"] = get_word_index(self._corpus).count_frequencies(forms["text"].tolist())
        self._entry_by_key = dict(zip(forms["key"], forms["entry"], strict=True))
        occurring_forms = forms[forms["count"] > 0].sort_values(
            "count", ascending=False, kind="stable"
        )
        self._expected = occurring_forms.drop_duplicates("entry")
        if not len(self._expected):
            raise CorpusError(f"None of the gold's {len(forms):,} entries occurs in this corpus.")
        self._is_name = self._expected["key"].isin(self._get_name_keys())
        name_count = int(self._is_name.sum())
        builtin_methods = (
            ["expressions", *(["names"] if name_count else []), *self._segmenters]
            if kind == "expressions"
            else ["strength", "overlaps"]
        )
        self.methods, self.baselines = [*builtin_methods, *extra_rankings], ["frequency"]
        self.about = (
            f"The top {top:,} of each ranking, against the {len(self._expected):,} of your"
            f" {forms['entry'].nunique():,} entries that occur. Each counts once, so a second"
            " spelling is a false hit."
        )
        if name_count:
            self.about += (
                " Names are ranked in a list of their own, so Names is scored against"
                f" {name_count:,} of these entries and Expressions against the rest."
            )

    @cache_on_instance()
    def by_rank(self) -> pd.DataFrame:
        """Return the precision at each rank, in the columns method, rank (1-based), precision."""
        tables = []
        for method in (*self.methods, *self.baselines):
            correct_counts = np.cumsum(
                [row.gold_entry is not None for row in self._match_ranking(method)]
            )
            ranks = np.arange(1, len(correct_counts) + 1)
            tables.append(
                pd.DataFrame({"method": method, "rank": ranks, "precision": correct_counts / ranks})
            )
        return pd.concat(tables, ignore_index=True)

    def _count_outcomes(self, method: str | LexicalUnits) -> tuple[Array, int]:
        """Return counts with one column per row of the `top`, and the gold total separately."""
        is_correct = np.array(
            [row.gold_entry is not None for row in self._match_ranking(method)[: self.top]], int
        )
        expected_count = is_correct.sum() + len(self._find_misses(method))
        return np.array([is_correct, np.ones_like(is_correct), 0 * is_correct]), expected_count

    @cache_on_instance(4)
    def _find_errors(self, method: str, error_type: str) -> Inventory:
        if error_type == "misses":
            texts = self._find_misses(method)
        else:
            texts = [
                row.text
                for row in self._match_ranking(method)[: self.top]
                if row.gold_entry is None
            ]
        counts = get_word_index(self._corpus).count_frequencies(texts).clip(min=0)
        table = pd.DataFrame({"text": pd.array(texts, dtype="str"), "count": counts})
        return Inventory(TextTableRows(self._corpus, table, RowKind.QUERY_WITH_FREQUENCY))

    def _find_misses(self, method: str | LexicalUnits) -> list[str]:
        """Return the gold entries that are expected of `method` and absent from its `top` rows.

        "expressions" and "names" partition one ranking, so each entry is expected of one of them.
        """
        expected = self._expected
        if method in ("expressions", "names") and method not in self._extra_rankings:
            expected = expected[self._is_name == (method == "names")]
        matched_entries = [row.gold_entry for row in self._match_ranking(method)[: self.top]]
        return expected["text"][~expected["entry"].isin(matched_entries)].tolist()

    def _get_name_keys(self) -> set[str]:
        """Return the keys of the analysis's names, or none if no "names" method applies."""
        if self.kind != "expressions" or "names" in self._extra_rankings:
            return set()
        return set(map(self._compute_key, self._get_ranking("names")))

    @cache_on_instance(8)
    def _match_ranking(self, method: str | LexicalUnits) -> list[_MatchedRow]:
        """Match the leading eligible rows of the ranking of `method` against the gold entries."""
        rows, matched_entries = [], set()
        for text, key in islice(
            self._iter_eligible_rows(self._get_ranking(method)), max(self.top, RANKING_DEPTH)
        ):
            entry = self._entry_by_key.get(key)
            rows.append(_MatchedRow(text, None if entry in matched_entries else entry))
            matched_entries.add(entry)
        return rows

    def _iter_eligible_rows(self, ranking: Iterable[str]) -> Iterator[tuple[str, str]]:
        """Yield `(text, key)` for the multiword rows of `ranking`, or for function words, its
        single-word rows. The key of a word fragment is "".
        """
        seen_words = set()
        for text in ranking:
            letter_runs = list(_LETTER_RUN_PATTERN.finditer(text))
            if (letter_runs and not self._is_spaced) or (
                self.kind == "expressions" and len(letter_runs) > 1
            ):
                yield text, self._compute_key(text)
            elif (
                self.kind != "expressions"
                and len(letter_runs) == 1
                and (word := letter_runs[0][0].lower()) not in seen_words
            ):
                seen_words.add(word)
                is_whole_word = letter_runs[0].end() < len(text) and (
                    letter_runs[0].start() > 0 or text[0].isupper()
                )
                yield text, word if is_whole_word else ""

    def _get_ranking(self, method: str | LexicalUnits) -> Iterable[str]:
        if isinstance(method, str) and method in self._extra_rankings:
            return self._extra_rankings[method]
        limit = 2 * max(self.top, RANKING_DEPTH)
        if isinstance(method, LexicalUnits):
            return method.inventory().strongest(limit)["text"]
        if method in self._segmenters and method != PHRASE_SEGMENTER.name:
            return build_dictionary(self._segmenters[method], self._context).strongest(limit)[
                "text"
            ]
        if method == "frequency" and self.kind == "expressions":
            return _iter_texts(build_bundle_inventory(self._corpus, 2))
        if method == "frequency":
            return (f" {word} " for word in _iter_texts(build_word_inventory(self._corpus)))
        analysis = require_analysis(self._source)
        if method in ("strength", "overlaps"):
            return analysis.select(
                "overlap" if method == "overlaps" else "boundary"
            ).function_words["text"]
        return _iter_texts(
            analysis.inventory("phrase_kernels" if method == "phrases" else str(method))
        )

    def _compute_key(self, text: str) -> str:
        """Normalize `text` for matching: lowercase tokens, without apostrophes or hyphens."""
        return (" " * self._is_spaced).join(_TOKEN_PATTERN.findall(text.lower()))


def _iter_texts(inventory: Inventory) -> Iterator[str]:
    for start in range(0, len(inventory), RANKING_DEPTH):
        yield from inventory.texts(np.arange(start, min(start + RANKING_DEPTH, len(inventory))))
