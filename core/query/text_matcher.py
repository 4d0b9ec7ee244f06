"""Text search over the rows of an inventory, using buffers that are built on first use."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from phrasescope.corpus.folding import Folding, unify_apostrophes
from phrasescope.corpus.model import Corpus, normalize_line
from phrasescope.errors import require_choice
from phrasescope.options import MATCH_POSITIONS
from phrasescope.query.list_search import Search
from phrasescope.query.patterns import wildcards
from phrasescope.query.search import find_distinct_strings
from phrasescope.query.text_index import TextIndex
from phrasescope.query.word_index import get_word_index
from phrasescope.runtime.caching import cache_on_instance
from phrasescope.runtime.jit import Array

_BATCH_SIZE = 1 << 17


def split_into_batches(rows: Array) -> list[Array]:
    """Split `rows` into at least one batch, to bound the number of Python strings in memory."""
    return np.array_split(rows, len(rows) // _BATCH_SIZE + 1)


@dataclass(frozen=True, eq=False)
class TextMatcher:
    """Matches searches against `row_count` texts.

    Attributes:
        get_texts: Returns the texts for an array of row indices.
        corpora: The corpora in which a search pattern is expanded. The first defines the language
            and the tokenization.
        has_slots: Whether `|` in a search is a scheme's slot instead of an alternation.
    """

    get_texts: Callable[[Array], list[str]]
    row_count: int
    corpora: Sequence[Corpus]
    has_slots: bool

    def find_exact(self, text: str) -> int | None:
        """Return the first row whose text equals `text`, with either kind of apostrophe."""
        text = normalize_line(text)
        spellings = pa.array([text, text.replace("'", "’"), unify_apostrophes(text)])
        mask = pc.is_in(self.pack_texts(), spellings.cast(pa.large_string()))
        rows = pc.indices_nonzero(mask)
        return rows[0].as_py() if len(rows) else None

    @cache_on_instance(8)
    def match_search(self, search: Search) -> Array:
        """Return the row mask for `search`. Whole words and patterns match as in `find`, and any
        other search matches substrings.
        """
        require_choice("place", search.place, MATCH_POSITIONS)
        match_case, ignore_marks = not search.ignore_case, search.ignore_marks
        is_word_search = search.place == "words" or search.has_operators(self.corpora[0])
        if not is_word_search or search.text.isspace() or (self.has_slots and "|" in search.text):
            folding = Folding(self.corpora[0].language, match_case, ignore_marks)
            return self.match_regex(search.expression(folding), folding)
        strings = [
            string
            for corpus in self.corpora
            for string in find_distinct_strings(search.to_word_query(corpus), corpus)
        ]
        return self.get_text_index(match_case, ignore_marks).match_rows(
            strings, search.place in ("starts", "equals"), search.place in ("ends", "equals")
        )

    @cache_on_instance(8)
    def match_regex(self, expression: str, folding: Folding | None = None) -> Array:
        """Return the mask of rows whose text, after `folding` if given, matches `expression`."""
        texts = self.fold_texts(folding) if folding else self.pack_texts()
        return wildcards.match_regex(texts, expression)

    @cache_on_instance()
    def get_text_index(self, match_case: bool, ignore_marks: bool) -> TextIndex:
        word_index = get_word_index(self.corpora[0], match_case, ignore_marks)
        return TextIndex(word_index, self._iter_text_batches())

    @cache_on_instance()
    def pack_texts(self) -> pa.Array:
        """Return all texts as one Arrow array."""
        return _pack_batches(self._iter_text_batches())

    @cache_on_instance()
    def fold_texts(self, folding: Folding) -> pa.Array:
        """Return all texts, normalized by `folding`, as one Arrow array."""
        return _pack_batches(
            folding("\n".join(texts)).split("\n")[: len(texts)]
            for texts in self._iter_text_batches()
        )

    def _iter_text_batches(self) -> Iterator[list[str]]:
        return map(self.get_texts, split_into_batches(np.arange(self.row_count)))


def _pack_batches(batches: Iterable[list[str]]) -> pa.Array:
    return pa.concat_arrays([pa.array(texts, pa.large_string()) for texts in batches])
