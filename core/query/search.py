"""`Query` and its `Hits`. Every frequency is the hit count of a query."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from phrasescope.corpus.folding import preserve_spelling
from phrasescope.corpus.lemmas import has_tags
from phrasescope.corpus.model import Corpus, normalize_line, require_corpus
from phrasescope.corpus.words import get_layer
from phrasescope.errors import SettingError, require_int_in_range, require_type
from phrasescope.formatting import format_count
from phrasescope.options import DEFAULT_GAP, MAX_GAP, DocumentFilter
from phrasescope.query.parts import (
    compute_count_columns,
    compute_document_mask,
    describe_document_filter,
)
from phrasescope.query.patterns.compiler import PatternCompiler
from phrasescope.query.patterns.matcher import find_filler_spans, find_matches
from phrasescope.query.patterns.steps import SequenceStep
from phrasescope.query.patterns.syntax import escape_pattern, has_gap, is_literal, parse_pattern
from phrasescope.query.patterns.wildcards import split_characters
from phrasescope.query.spans import Spans
from phrasescope.query.word_index import WordIndex, get_word_index
from phrasescope.runtime.arrays import SpanGroups
from phrasescope.runtime.caching import cache_on_instance
from phrasescope.runtime.jit import Array

FRAME_SLOT = " * "
_SCHEME_TOKEN_PATTERN = re.compile(r"\\(.)|(\|)|([^\\|]+)")


@dataclass(frozen=True)
class Query:
    """A pattern and its matching options. It is an immutable value, so a shortlist entry or a link
    that stores it reproduces the same count.

    Args:
        pattern, match_case, ignore_marks, gap, where: As for `find`.
        wildcards: If False, every character is literal, as in a string taken from the corpus.

    Example:
        >>> len(ps.Query("health care").hits(corpus)) == len(ps.find(corpus, "health care"))
        True
    """

    pattern: str
    match_case: bool = False
    ignore_marks: bool = False
    wildcards: bool = True
    gap: int = DEFAULT_GAP
    where: DocumentFilter = ()

    def __post_init__(self) -> None:
        require_int_in_range("gap", self.gap, 0, MAX_GAP)
        object.__setattr__(self, "where", self.normalize_filter(self.where))

    def hits(self, corpus: Corpus) -> Hits:
        """Return the matches of this query in `corpus`."""
        require_corpus(corpus)
        document_mask = compute_document_mask(corpus, self.where)
        spans = Spans(corpus, *find_matches(compile_query(self, corpus)))
        spans = spans if document_mask is None else spans.in_documents(document_mask)
        return Hits(corpus, spans.starts, spans.stops, self, documents=document_mask)

    def describe_options(self, corpus: Corpus) -> list[str]:
        """Return a label for each option that affects the matches in `corpus`."""
        options = {
            "case matched": self.match_case,
            "accents ignored": self.ignore_marks,
            f"gaps of up to {format_count(self.gap, 'word')}": self.wildcards
            and has_gap(self.pattern),
            describe_document_filter(corpus, self.where): self.where,
        }
        return [label for label, is_active in options.items() if is_active]

    @property
    def has_scheme_slot(self) -> bool:
        """Whether the pattern has a space-delimited `|` and no opening bracket, like a scheme."""
        return "(" not in self.pattern and "|" in self.pattern.replace("␣", " ").split()

    @classmethod
    def from_scheme(cls, scheme: str) -> Self:
        """Return the query that matches `scheme` with one word in each slot."""
        tokens = _SCHEME_TOKEN_PATTERN.findall(scheme)
        pattern = "".join(
            FRAME_SLOT if slot else escape_pattern(escaped_character + literal)
            for escaped_character, slot, literal in tokens
        )
        return cls(" ".join(pattern.split()))

    @staticmethod
    def normalize_filter(where: Any) -> DocumentFilter:
        """Convert `where`, a mapping from each column to one value or an iterable of values, to
        the form of `Query.where`.
        """
        require_type(where or (), Mapping | tuple | list, 'a part such as {"year": [1961, 1962]}')
        return tuple(
            sorted(
                (str(column), _normalize_values(values))
                for column, values in dict(where or ()).items()
            )
        )


def get_query_index(query: Query, corpus: Corpus) -> WordIndex:
    """Return the word index of `corpus` under the case and accent options of `query`."""
    return get_word_index(corpus, query.match_case, query.ignore_marks)


def compile_query(query: Query, corpus: Corpus) -> SequenceStep:
    text, compiler = query.pattern, PatternCompiler(get_query_index(query, corpus), query.gap)
    return compiler.compile_sequence(
        parse_pattern(text, has_tags(corpus)) if query.wildcards else split_characters(text, False)
    )


def to_query(pattern: str | Query) -> Query:
    return pattern if isinstance(pattern, Query) else Query(pattern)


def make_literal_query(text: str) -> Query:
    return Query(text, wildcards=False)


def find_distinct_strings(query: Query, corpus: Corpus) -> list[str]:
    """Return one spelling of each string that `query` matches in `corpus`. A query without
    wildcards or operators needs no search, and returns its own text.
    """
    if not query.wildcards or is_literal(query.pattern):
        return [normalize_line(query.pattern)]
    hits, atoms = query.hits(corpus), get_query_index(query, corpus).atoms
    examples = SpanGroups.from_spans(
        atoms.ids, *atoms.find_token_ranges(hits.starts, hits.stops)
    ).example_spans
    return corpus.slices(hits.starts[examples], hits.stops[examples])


@dataclass(frozen=True, eq=False)
class Hits(Spans):
    """The matches of a query, as `find` returns them. `len(hits)` is its frequency.

    Attributes:
        query: The query that was run. All members of `Spans`, such as `lines`, are inherited.

    Example:
        >>> hits = ps.find(corpus, "wom?n")
        >>> list(hits.forms.text)
        ['women', 'woman']
    """

    query: Query

    @property
    def forms(self) -> pd.DataFrame:
        """The distinct matches, most frequent first: `text`, in its most frequent spelling, and
        `count`.
        """
        return build_form_table(self)[["text", "count"]]

    @property
    def spellings(self) -> pd.DataFrame:
        """A table like `forms`, with one row per distinct spelling."""
        groups = _group_spellings(self, self.starts, self.stops)
        texts = self.corpus.slices(
            self.starts[groups.example_spans], self.stops[groups.example_spans]
        )
        return pd.DataFrame({"text": pd.array(texts, dtype="str"), "count": groups.count})

    @property
    def slots(self) -> list[str]:
        """The pattern's variable elements, such as `*`, `...`, `{take}`, or `|` for a choice."""
        return [step.slot for step in compile_query(self.query, self.corpus).steps if step.slot]

    def fillers(self, slot: int = 0) -> pd.DataFrame:
        """Return the fillers of the zero-based `slot`, most frequent first, with the columns text,
        count, per_million, range and dp.

        Example:
            >>> ps.find(corpus, "the * of the").fillers().to_numpy()[0, :2].tolist()
            ['state', 82]
        """
        return build_form_table(self, slot)

    def all_fillers(self) -> pd.DataFrame:
        """Return the fillers of every slot, with its one-based number in a first column, `slot`."""
        tables = {slot + 1: self.fillers(slot) for slot in range(len(self.slots) or 1)}
        return pd.concat(tables, names=["slot"]).reset_index("slot").reset_index(drop=True)

    def spelt(self, text: str) -> Spans:
        """Return the hits whose spelling is exactly `text`."""
        rows = np.flatnonzero(self.spellings["text"] == text)
        return self.take(np.isin(_group_spellings(self, self.starts, self.stops).span_rows, rows))

    def select_form(self, row: int) -> Spans:
        """Return the hits that the zero-based `row` of `forms` counts."""
        return self.take(group_forms(self).groups.get_span_indices(row))


class FormGroups(NamedTuple):
    """The character span of each hit, or of one slot of each hit, grouped by folded form. `columns`
    holds the count, per_million, range and dp of each group.
    """

    starts: Array
    stops: Array
    groups: SpanGroups
    columns: dict[str, Array]

    def get_texts(self, corpus: Corpus, rows: Array) -> list[str]:
        examples = self.groups.example_spans[rows]
        return corpus.slices(self.starts[examples], self.stops[examples])


@cache_on_instance(4)
def group_forms(hits: Hits, slot: int | None = None) -> FormGroups:
    """Group `hits` by their folded text or, if `slot` is given, by the filler of that slot."""
    corpus, starts, stops = hits.corpus, hits.starts, hits.stops
    atoms = get_query_index(hits.query, corpus).atoms
    if slot is not None:
        pattern = compile_query(hits.query, corpus)
        slot_steps = [index for index, step in enumerate(pattern.steps) if step.slot]
        if not isinstance(slot, int | np.integer) or not 0 <= slot < len(slot_steps):
            raise SettingError(
                f"The pattern has {format_count(len(slot_steps), 'open slot')}, such as * or ..., "
                f"so slot cannot be {slot!r}. Slots are numbered from 0."
            )
        starts, stops = find_filler_spans(pattern, slot_steps[slot], starts, stops)
        starts = np.minimum(
            atoms.get_offsets(atoms.find_next_tokens(starts)), stops
        )  # skip the leading space
    groups = SpanGroups.from_spans(atoms.ids, *atoms.find_token_ranges(starts, stops))
    columns = compute_count_columns(
        corpus, len(groups.count), groups.span_rows, hits.starts, hits.documents
    )
    return FormGroups(
        starts,
        stops,
        groups.use_most_frequent_variants(_group_spellings(hits, starts, stops)),
        columns,
    )


def build_form_table(hits: Hits, slot: int | None = None) -> pd.DataFrame:
    forms = group_forms(hits, slot)
    texts = forms.get_texts(hits.corpus, np.arange(len(forms.groups.count)))
    return pd.DataFrame({"text": pd.array(texts, dtype="str"), **forms.columns})


def _group_spellings(hits: Hits, starts: Array, stops: Array) -> SpanGroups:
    unfolded_layer = get_layer(
        hits.corpus, get_query_index(hits.query, hits.corpus).atoms.tokenizer, preserve_spelling
    )
    return SpanGroups.from_spans(
        unfolded_layer.ids, *unfolded_layer.find_token_ranges(starts, stops)
    )


def find(
    corpus: Corpus,
    pattern: str,
    *,
    match_case: bool = False,
    ignore_marks: bool = False,
    gap: int = DEFAULT_GAP,
    where: Mapping[str, object] | None = None,
) -> Hits:
    r"""Find a word, phrase or pattern as whole words. The corpus need not be mined.

    Args:
        corpus: The corpus to search.
        pattern: `*` matches any characters within a word, so a lone `*` matches one word, and `?`
            matches one character. `take|took` and `(in spite of|despite)` match either choice,
            `...` is a gap, `{take}` matches any form of a lemma, and `light_ADJ` or `_NOUN`
            requires a tag from an annotated file. `\` escapes the next character. In a script
            without spaces, characters match at any position.
        match_case: By default, case is folded by the rules of `corpus.language`.
        ignore_marks: Whether to ignore accents, and Arabic and Hebrew vowel marks.
        gap: The maximum number of words that `...` matches. It also skips punctuation.
        where: Only the documents with this metadata, as in `{"year": range(1950, 1960)}`. Rates
            and dispersion are then computed within those documents.

    Returns:
        The shortest match at each start position, as `Hits`: see its length, `per_million`,
        `range`, `forms`, `fillers` and `lines`.

    Example:
        >>> hits = ps.find(corpus, "at the * of")
        >>> len(hits), hits.forms.text[0]
        (122, 'at the end of')
    """
    document_filter = Query.normalize_filter(where)
    return Query(pattern, match_case, ignore_marks, True, gap, document_filter).hits(corpus)


def _normalize_values(values: Any) -> tuple[str, ...]:
    is_scalar = isinstance(values, str) or not isinstance(values, Iterable)
    return tuple(sorted(set(map(str, [values] if is_scalar else values))))
