"""Expressions: word sequences that function as units. Names form a separate inventory."""

from collections.abc import Iterable

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from phrasescope.corpus.model import Corpus, normalize_line
from phrasescope.errors import require_choice
from phrasescope.lexical import ranking
from phrasescope.lexical.boundary_index import get_boundary_index
from phrasescope.lexical.expression_table import get_min_frequency, rank_sequences
from phrasescope.lexical.lemma_groups import LemmaGroups
from phrasescope.lexical.stop_list import expand_stop_list
from phrasescope.lexical.word_sequences import WordSequenceRows
from phrasescope.mining.iteration import MiningResult
from phrasescope.options import STOP_WORD_POSITIONS
from phrasescope.query.inventory import Inventory, RowKind
from phrasescope.query.search import Hits, make_literal_query
from phrasescope.query.spans import Spans
from phrasescope.query.word_index import get_word_index
from phrasescope.runtime.caching import cache_on_instance
from phrasescope.runtime.jit import Array
from phrasescope.segmenters import Segmenter

_COLUMNS = ["count", "per_million", "range", "dp", "words", "score"]


class ExpressionRows(WordSequenceRows):
    """The rows of a `table` from `rank_sequences`. A row's spans are the hits of its query."""

    def __init__(self, corpus: Corpus, table: pd.DataFrame) -> None:
        starts = table["position"].to_numpy()
        stops = starts + table["words"].to_numpy()
        super().__init__(corpus, table[_COLUMNS], starts, stops, RowKind.STRING_WITH_FREQUENCY)

    def get_spans(self, row: int) -> Hits:
        return self.get_query(row).hits(self.corpus)


class Expressions(Inventory[ExpressionRows]):
    """The result of `analysis.inventory("expressions")` or `"names"`, highest score first.

    A row's `count` is its frequency, and its text is its most frequent spelling.

    Example:
        >>> expressions = analysis.inventory("expressions")
        >>> row = expressions.find("At Least")
        >>> expressions.text(row), len(expressions.spans(row)) == len(ps.find(corpus, "at least"))
        ('at least', True)
    """

    def __init__(self, mining: MiningResult, table: pd.DataFrame) -> None:
        super().__init__(ExpressionRows(mining.corpus, table))
        self._mining, self._table = mining, table

    def factors(self, row: int) -> dict[str, float]:
        """Return the factors of the score of `row`: spread, bond, ends, used, unbroken and words.
        Also return `score`, `lines` (the denominator of the shares) and `stretches` (the number of
        equal parts of the corpus over which spread is counted).
        """
        names = (*ranking.FACTORS, "words", "score", "lines")
        factors = {name: self._table[name].iloc[row].item() for name in names}
        return factors | {"stretches": ranking.count_spread_parts(self.corpus)}

    def get_segmenters(self) -> dict[str, Segmenter]:
        """Return the segmenters whose names `pieces` and `cuts` accept as `method`."""
        return get_boundary_index(self._mining).get_segmenters()

    def pieces(self, row: int, method: str) -> Spans:
        """Return the hits of `row` that `method` ("phrases", "dice" or "gravity") segmented as
        exactly one piece.
        """
        return get_boundary_index(self._mining).filter_piece_hits(method, self.spans(row))

    def cuts(self, row: int, method: str) -> list[tuple[str, Spans]]:
        """Return each segmentation of `row` by `method`, such as "at | least", with its hits."""
        return get_boundary_index(self._mining).group_hits_by_cuts(method, self.spans(row))

    def holding(self, text: str) -> Array:
        """Return the mask of rows that contain the words of `text` and are longer than it."""
        hits, (starts, stops) = (
            make_literal_query(text).hits(self.corpus),
            self.source.get_offsets(),
        )
        return hits.held_by(starts + 1, stops) | hits.held_by(starts, stops - 1)

    @cache_on_instance()
    def by_lemma(self) -> LemmaGroups:
        """Return the list with one row for all forms of an expression, such as *take place* and
        *took place*. The row's count is that of `{take} {place}`, and its score is the forms' sum.
        """
        return LemmaGroups(self)

    def within(self, text: str) -> Array:
        """Return the mask of rows that occur inside `text` and are shorter than it."""
        word_index = get_word_index(self.corpus)
        _, starts, stops = word_index.atoms.encode(text := normalize_line(text))
        substrings = {
            word_index.folding(text[start:stop])
            for start in starts
            for stop in stops[stops > start]
        }
        proper_substrings = pa.array(
            substrings - {word_index.folding(text.strip())}, pa.large_string()
        )
        return pc.is_in(self._matcher.fold_texts(word_index.folding), proper_substrings).to_numpy(
            zero_copy_only=False
        )

    def stopped(
        self,
        stop_words: Iterable[str],
        place: str = "anywhere",
        match_case: bool = False,
        ignore_marks: bool = False,
    ) -> Array:
        """Return the mask of rows that a stop list excludes.

        Args:
            stop_words: Words or patterns, as for `find`. A string is split at the spaces and
                commas that are outside brackets.
            place: "anywhere" excludes a row that contains a stop word, "ends" a row that begins or
                ends with one, and "only" a row that has no other words.
            match_case, ignore_marks: As for `find`.

        Example:
            >>> expressions = analysis.inventory("expressions")
            >>> remaining = expressions.listing(~expressions.stopped(["at", "of"], "ends"))
            >>> "at least" in list(remaining.frame.text)
            False
        """
        require_choice("place", place, STOP_WORD_POSITIONS)
        text = stop_words if isinstance(stop_words, str) else "\n".join(stop_words)
        strings = expand_stop_list(self.corpus, text, match_case, ignore_marks)
        text_index = self._matcher.get_text_index(match_case, ignore_marks)
        if place == "anywhere":
            return text_index.match_rows(strings)
        if place == "ends":
            return text_index.match_rows(strings, at_start=True) | text_index.match_rows(
                strings, at_end=True
            )
        return text_index.match_covered_rows(strings)

    @property
    def min_frequency(self) -> int:
        """The frequency that a word sequence of this corpus needs to be ranked."""
        return get_min_frequency(self.corpus)


@cache_on_instance()
def build_expression_inventories(mining: MiningResult) -> dict[str, Expressions]:
    """Return the "expressions" and "names" inventories. Neither depends on the selection of
    function words.
    """
    table = rank_sequences(mining)
    is_name = table["is_name"].to_numpy(bool)
    return {
        name: Expressions(mining, table[mask].reset_index(drop=True))
        for name, mask in (("expressions", ~is_name), ("names", is_name))
    }
