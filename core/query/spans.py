"""Character spans of a corpus, and their concordance lines."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from phrasescope.corpus.model import Corpus
from phrasescope.errors import SettingError, require_type
from phrasescope.formatting import get_metadata_heading
from phrasescope.options import CONTEXT_POSITIONS
from phrasescope.query.ordering import SortSpec, argsort_lines, find_context_atoms, parse_sort_keys
from phrasescope.query.parts import compute_part_mask, count_words_by_part
from phrasescope.query.windows import find_windows
from phrasescope.query.word_index import get_word_index
from phrasescope.runtime.arrays import search_sorted
from phrasescope.runtime.caching import cache_on_instance
from phrasescope.runtime.integer_limits import pack_pairs
from phrasescope.runtime.jit import Array

MAX_WHOLE_SENTENCE_LENGTH = 2_000
"""In characters. Lines from a longer sentence are truncated, which bounds the size of a line."""
TRUNCATED_CONTEXT_LENGTH = 200
"""The maximum number of characters that a truncated line keeps on each side of its match."""
_ELLIPSIS = "…"


@dataclass(frozen=True, eq=False)
class Spans:
    """The character spans that a count refers to, in corpus order. `len(spans)` is that count.

    Attributes:
        corpus: The corpus that contains the spans.
        starts, stops: Their offsets in `corpus.text`.
        documents: True for each document that was searched, or None if all were.
        partners: For each span, the start and stop of the nearby word that selected it, or None.

    Example:
        >>> spans = analysis.spans(" in the face of ")
        >>> len(spans), spans.lines().match[0]
        (15, ' in the face of ')
    """

    corpus: Corpus
    starts: Array
    stops: Array
    documents: Array | None = field(default=None, kw_only=True)
    partners: Array | None = field(default=None, kw_only=True)

    @staticmethod
    def of(corpus: Corpus, starts: Array, stops: Array) -> Spans:
        """Create spans of `corpus` from the offsets `starts` and `stops`, in any order."""
        starts, stops = starts.astype(np.int64), stops.astype(np.int64)
        if (np.diff(starts) > 0).all():
            return Spans(corpus, starts, stops)
        order = np.argsort(pack_pairs(starts, stops), kind="stable")
        return Spans(corpus, starts[order], stops[order])

    def __len__(self) -> int:
        return len(self.starts)

    @property
    def per_million(self) -> float:
        """The number of spans per million words of the corpus, or of the searched documents."""
        return len(self) / max(int(count_words_by_part(self.corpus, self.documents).sum()), 1) * 1e6

    @property
    def range(self) -> int:
        """The number of documents that contain a span, or of 20 equal parts of a single one."""
        return int(np.count_nonzero(self.count_from(self.corpus.part_starts)))

    def count_from(self, first_sentences: Array) -> Array:
        """Count the spans between consecutive zero-based sentence indices in `first_sentences`."""
        return np.diff(self.starts.searchsorted(self.corpus.sentence_starts[first_sentences]))

    def sample(self, size: int, seed: int = 0) -> Spans:
        """Return a random sample of at most `size` spans. The same `seed` gives the same sample."""
        if (
            not all(isinstance(value, int | np.integer) for value in (size, seed))
            or size < 1
            or seed < 0
        ):
            raise SettingError(
                f"A sample needs a size of 1 or more and a seed of 0 or more, not {size}, {seed}."
            )
        rng = np.random.default_rng(seed)
        indices = np.sort(rng.choice(len(self), min(size, len(self)), replace=False))
        return self.take(indices)

    def take(self, wanted: Array) -> Spans:
        """Return the spans that `wanted` selects: a Boolean mask, or ascending indices."""
        partners = None if self.partners is None else self.partners[wanted]
        bounds = self.starts[wanted], self.stops[wanted]
        return Spans(self.corpus, *bounds, documents=self.documents, partners=partners)

    def in_documents(self, wanted: Array) -> Spans:
        """Return the spans in the documents that the Boolean mask `wanted` selects."""
        selected = self.take(wanted.repeat(self.count_from(self.corpus.document_starts)))
        return replace(
            selected, documents=wanted if self.documents is None else wanted & self.documents
        )

    def held_by(self, starts: Array, stops: Array) -> Array:
        """Return the mask of the character ranges `starts[i]:stops[i]` that contain a
        whole span.
        """
        earliest_stop = np.minimum.accumulate(np.append(self.stops, 1 << 62)[::-1])[::-1]
        return earliest_stop[search_sorted(self.starts, starts)] <= stops

    def near(self, others: Spans, left: int = 5, right: int = 5, absent: bool = False) -> Spans:
        """Return the spans that have one of `others` within `left` words before or `right` words
        after them, in the same sentence. If `absent` is true, return the spans that have none.

        Example:
            >>> len(ps.find(corpus, "{take}").near(ps.find(corpus, "account"), left=0))
            7
        """
        require_type(others, Spans, "spans, as `find` returns")
        words, partner_indices = get_word_index(self.corpus).words, np.full(len(self), -1)
        left_window, right_window = find_windows(words, self.starts, self.stops, left, right)
        for starts, stops in (
            (words.get_offsets(left_window.starts), self.starts),
            (self.stops, words.get_offsets(right_window.stops)),
        ):
            partner_indices = np.where(
                others.held_by(starts, stops), search_sorted(others.starts, starts), partner_indices
            )
        if absent:
            return self.take(partner_indices < 0)
        partners = np.column_stack([others.starts, others.stops])[
            partner_indices[partner_indices >= 0]
        ]
        return replace(self.take(partner_indices >= 0), partners=partners)

    def lines(self, sort: SortSpec = "corpus", rows: slice = slice(None)) -> pd.DataFrame:
        """Return a concordance with one row per span.

        Args:
            sort: In "corpus" order; alphabetically by the "left" or "right" context, by the
                "match", or by the token at "L3" to "R3"; or by a metadata column. Several, as in
                `["R1", "year"]`, apply in turn.
            rows: The slice of the sorted lines to return, as in `slice(100)`.

        Returns:
            The columns left, match and right, which concatenate to the whole sentence, followed by
            document, sentence (its one-based number in the corpus) and the document's metadata.
            In a sentence of over 2,000 characters, left and right keep up to 200 characters each,
            and "…" marks a truncation.

        Example:
            >>> list(ps.find(corpus, "freedom").lines("right", slice(10)).columns[:5])
            ['left', 'match', 'right', 'document', 'sentence']
        """
        corpus, selected = self.corpus, self.take(self._select_sorted_rows(sort, rows))
        sentences = corpus.sentence_at(selected.starts)
        metadata = corpus.documents.iloc[corpus.document_of(sentences)].reset_index(drop=True)
        context = _find_context(selected)
        columns = {
            "left": corpus.slices(context.starts, selected.starts),
            "match": corpus.slices(selected.starts, selected.stops),
            "right": corpus.slices(selected.stops, context.stops),
        }
        for row in np.flatnonzero(context.is_left_truncated).tolist():
            columns["left"][row] = _ELLIPSIS + columns["left"][row]
        for row in np.flatnonzero(context.is_right_truncated).tolist():
            columns["right"][row] += _ELLIPSIS
        lines = pd.DataFrame(columns, dtype="str")
        lines = lines.assign(document=metadata.pop("document"), sentence=sentences + 1)
        return lines.join(metadata.rename(columns=get_metadata_heading))

    def highlights(self, sort: SortSpec = "corpus", rows: slice = slice(None)) -> Array:
        """Return the ranges to highlight in `lines(sort, rows)`, shape `(lines, ranges, 2)`: the
        start and stop of each position that `sort` names and of the partner, as offsets in `left +
        match + right`.
        """
        selected, atoms = (
            self.take(self._select_sorted_rows(sort, rows)),
            get_word_index(self.corpus).atoms,
        )
        position_keys = [
            key for key in ([sort] if isinstance(sort, str) else sort) if key in CONTEXT_POSITIONS
        ]
        atom_indices = [
            find_context_atoms(self.corpus, selected.starts, selected.stops, key)
            for key in position_keys
        ]
        bounds = [
            np.column_stack([atoms.starts[indices], atoms.stops[indices]])
            for indices in atom_indices
        ]
        bounds += [] if selected.partners is None else [selected.partners]
        context = _find_context(selected)
        origins = context.starts - len(_ELLIPSIS) * context.is_left_truncated
        stacked_bounds = np.array(bounds, np.int64).reshape(len(bounds), len(selected), 2)
        return stacked_bounds.transpose(1, 0, 2) - origins[:, None, None]

    @property
    def part_count(self) -> int:
        """The number of parts that were searched, which is the maximum of `range`."""
        return int(compute_part_mask(self.corpus, self.documents).sum())

    def _select_sorted_rows(self, sort: SortSpec, rows: slice) -> Array:
        keys = parse_sort_keys(self.corpus, sort)
        return self._compute_sort_order(keys)[rows] if keys else np.arange(*rows.indices(len(self)))

    @cache_on_instance(2)
    def _compute_sort_order(self, keys: tuple[str, ...]) -> Array:
        return argsort_lines(self.corpus, self.starts, self.stops, keys)


class _Context(NamedTuple):
    """For each span: the offsets in `corpus.text` of the text that its concordance line shows."""

    starts: Array
    stops: Array
    is_left_truncated: Array
    is_right_truncated: Array


def _find_context(spans: Spans) -> _Context:
    """Return each span's sentence or, if that is too long, the whole tokens nearest to the span."""
    corpus = spans.corpus
    sentences = corpus.sentence_at(spans.starts)
    sentence_starts = corpus.sentence_starts[sentences].astype(np.int64)
    sentence_stops = corpus.sentence_starts[sentences + 1].astype(np.int64) - 1
    is_long = sentence_stops - sentence_starts > MAX_WHOLE_SENTENCE_LENGTH
    min_starts = spans.starts - TRUNCATED_CONTEXT_LENGTH
    max_stops = spans.stops + TRUNCATED_CONTEXT_LENGTH
    left_mask = is_long & (min_starts > sentence_starts)
    right_mask = is_long & (max_stops < sentence_stops)
    context = _Context(sentence_starts, sentence_stops, left_mask, right_mask)
    if is_long.any():
        atoms = get_word_index(corpus).atoms
        token_starts = atoms.starts[search_sorted(atoms.starts, min_starts[left_mask])]
        token_stops = atoms.stops[atoms.find_next_tokens(max_stops[right_mask]) - 1]
        context.starts[left_mask] = np.minimum(token_starts, spans.starts[left_mask])
        context.stops[right_mask] = np.maximum(token_stops, spans.stops[right_mask])
    return context
