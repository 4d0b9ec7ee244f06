"""Sorting concordance lines by context tokens, by the match, or by document metadata."""

from collections.abc import Sequence

import numpy as np

from phrasescope.corpus.collation import argsort_alphabetically, rank_alphabetically
from phrasescope.corpus.layer import Layer
from phrasescope.corpus.metadata import sort_distinct_values
from phrasescope.corpus.model import Corpus
from phrasescope.corpus.tokeniser import SENTENCE_END_ID
from phrasescope.errors import require_choice
from phrasescope.options import CONTEXT_POSITIONS, SORT_ALIASES, list_sort_choices
from phrasescope.query.word_index import get_word_index
from phrasescope.runtime.arrays import SpanGroups
from phrasescope.runtime.caching import cache_on_instance
from phrasescope.runtime.jit import Array

type SortSpec = str | Sequence[str]


def parse_sort_keys(corpus: Corpus, sort: SortSpec) -> tuple[str, ...]:
    """Validate `sort` and return its distinct keys, with aliases such as "left" expanded."""
    names = [sort] if isinstance(sort, str) or not isinstance(sort, Sequence) else sort
    for name in names:
        require_choice("sort", name, list_sort_choices(corpus.documents.columns))
    return tuple(dict.fromkeys(key for name in names for key in SORT_ALIASES.get(name, [name])))


def argsort_lines(corpus: Corpus, starts: Array, stops: Array, keys: Sequence[str]) -> Array:
    """Return the permutation that sorts the spans `starts[i]:stops[i]` stably by `keys`."""
    combined_ranks = np.zeros(len(starts), np.int64)
    for key in keys:
        ranks = _compute_sort_ranks(corpus, starts, stops, key)
        rank_count = int(ranks.max(initial=0)) + 1
        if int(combined_ranks.max(initial=0)) * rank_count >= 1 << 62:
            combined_ranks = np.unique(combined_ranks, return_inverse=True)[1]
        combined_ranks = combined_ranks * rank_count + ranks
    return np.argsort(combined_ranks, kind="stable")


def find_context_atoms(corpus: Corpus, starts: Array, stops: Array, position: str) -> Array:
    """Return the index of the atom at `position`, such as "L1" or "R2", relative to each span. If a
    sentence boundary is nearer, return the index of its END.
    """
    atoms, is_left = get_word_index(corpus).atoms, position[0] == "L"
    indices, step = (
        (atoms.find_previous_tokens(starts), -1) if is_left else (atoms.find_next_tokens(stops), 1)
    )
    for _ in range(int(position[1]) - 1):
        indices += step * (atoms.ids[indices] != SENTENCE_END_ID)
    return indices


def _compute_sort_ranks(corpus: Corpus, starts: Array, stops: Array, key: str) -> Array:
    atoms = get_word_index(corpus).atoms
    if key in CONTEXT_POSITIONS:
        type_ranks = _rank_types(atoms, corpus.language)
        return type_ranks[atoms.ids[find_context_atoms(corpus, starts, stops, key)]]
    if key == "match":
        forms = SpanGroups.from_spans(atoms.ids, *atoms.find_token_ranges(starts, stops))
        texts = corpus.slices(starts[forms.example_spans], stops[forms.example_spans])
        return rank_alphabetically(texts, corpus.language)[forms.span_rows]
    values = corpus.documents[key]
    alphabetical_order = argsort_alphabetically(values.tolist(), corpus.language)
    sorted_values = sort_distinct_values(values.iloc[alphabetical_order])
    ranks = values.map({value: rank for rank, value in enumerate(sorted_values)}).to_numpy(np.int64)
    return ranks[corpus.document_of(corpus.sentence_at(starts))]


@cache_on_instance()
def _rank_types(layer: Layer, language: str) -> Array:
    """Return the alphabetical rank of each type of `layer`. END has rank 0."""
    return np.append(0, rank_alphabetically(layer.vocabulary[1:], language) + 1)
