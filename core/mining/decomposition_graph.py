"""The best decompositions of one text, for counting and for access by index.

There may be exponentially many, so they are stored as a directed acyclic graph of pieces.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from phrasescope.corpus.layer import UNKNOWN_ID
from phrasescope.corpus.model import validate_line
from phrasescope.corpus.runs import has_long_run
from phrasescope.corpus.segmentation import Segmentation
from phrasescope.errors import CorpusError
from phrasescope.index.candidates import EMPTY, Candidates
from phrasescope.mining.decomposition import Decomposer, get_tie_break_key
from phrasescope.mining.iteration import MiningResult
from phrasescope.runtime.integer_limits import WEIGHT_SCALE
from phrasescope.runtime.jit import Array


class Piece(NamedTuple):
    start: int
    stop: int
    candidate: int | None
    """None for text that no candidate covers, or that is left whole."""


class EncodedText:
    """A user-entered or corpus text, encoded as symbols with the longest candidate at each."""

    def __init__(self, mining: MiningResult, text: str) -> None:
        candidates, self.text = mining.candidates, validate_line(text)
        self.symbols, starts, _ = mining.symbols.encode(self.text)
        self.offsets: list[int] = [*starts.tolist(), len(self.text)]
        self.longest = candidates.find_longest_candidates(self.symbols)
        if mining.rules > 1 and self._has_long_run():
            self.longest[:] = EMPTY  # as for a corpus sentence that is excluded from mining

    def _has_long_run(self) -> bool:
        """Symbols that the corpus lacks share one id, so they are told apart by their spelling."""
        spellings = [self.text[start:stop] for start, stop in pairwise(self.offsets)]
        spelling_ids = np.unique(np.array(spellings, object), return_inverse=True)[1]
        ids = np.where(self.symbols == UNKNOWN_ID, UNKNOWN_ID - spelling_ids, self.symbols)
        return bool(has_long_run(ids, np.array([0, len(ids)]))[0])


class GraphBudget:
    """A work limit that aborts graph construction within a second on periodic text, which has
    millions of tied decompositions.
    """

    def __init__(self) -> None:
        self._remaining_steps = 1_000_000

    def consume_steps(self, step_count: int) -> None:
        self._remaining_steps -= step_count
        if self._remaining_steps < 0:
            raise CorpusError(
                "This text repeats one short pattern too often to be drawn. Try a part of it."
            )


class DecompositionGraph:
    """The best decompositions of a text, ordered by `get_tie_break_key`. Index 0 is the first."""

    def __init__(
        self,
        candidates: Candidates,
        decomposer: Decomposer,
        longest: Array,
        span: range,
        budget: GraphBudget,
        count_variants: Callable[[Piece], int] = lambda _: 1,
    ) -> None:
        """Decompose the positions `span` of `longest`. Each piece multiplies the number of
        decompositions that contain it by `count_variants(piece)`.
        """
        decompositions = decomposer.decompose_texts(
            longest, np.array([span.start]), np.array([span.stop]), with_remaining_scores=True
        )
        budget.consume_steps(len(span) + 10 * len(decompositions.pieces))

        def iter_pieces(records: Array) -> Iterator[Piece]:
            for start, candidate in records.tolist():
                start -= span.start
                yield Piece(start, start + int(candidates.length[candidate]), candidate)

        remaining_scores = dict(
            zip(
                iter_pieces(decompositions.pieces),
                decompositions.remaining_scores.tolist(),
                strict=True,
            )
        )
        remaining_scores |= (
            dict.fromkeys(_iter_uncovered_pieces(sorted(remaining_scores), len(span)), 0)
            if remaining_scores
            else {}
        )
        self._weights = {
            overlap[:2]: decomposer.get_weight(overlap.candidate or 0)
            for overlap in iter_pieces(decompositions.overlaps)
        }
        pieces_by_start, overlaps_by_stop = defaultdict(list), defaultdict(list)
        for (start, stop), weight in self._weights.items():
            overlaps_by_stop[stop].append((start, weight))
        for piece in remaining_scores:
            pieces_by_start[piece.start].append(piece)

        def find_successors(piece: Piece) -> list[Piece]:
            if remaining_scores[piece] == 0:  # weights are negative, so this ends a covered span
                return pieces_by_start[piece.stop]
            overlaps = [
                (start, weight)
                for start, weight in overlaps_by_stop[piece.stop]
                if start > piece.start
            ]
            budget.consume_steps(sum(len(pieces_by_start[start]) for start, _ in overlaps))
            return [
                successor
                for start, weight in overlaps
                for successor in pieces_by_start[start]
                if successor.stop > piece.stop
                and weight + remaining_scores[successor] == remaining_scores[piece]
            ]

        def sort_tied_pieces(tied_pieces: list[Piece]) -> list[Piece]:
            return (
                sorted(tied_pieces, key=lambda piece: get_tie_break_key(*piece[:2]))
                if tied_pieces[1:]
                else tied_pieces
            )

        self._first_pieces = sort_tied_pieces(pieces_by_start[0])
        self._successors = {
            piece: sort_tied_pieces(find_successors(piece)) for piece in remaining_scores
        }
        self._variant_counts = {piece: count_variants(piece) for piece in remaining_scores}
        self._path_counts: dict[Piece, int] = {}
        for piece in sorted(remaining_scores, key=lambda piece: -piece.start):
            successor_path_count = sum(
                self._path_counts[successor] for successor in self._successors[piece]
            )
            self._path_counts[piece] = self._variant_counts[piece] * (successor_path_count or 1)
        self.count = sum(self._path_counts[piece] for piece in self._first_pieces)

    def get_decomposition(self, index: int) -> list[tuple[Piece, int]]:
        """Return the pieces of the decomposition at `index`, each with its variant index."""
        path, choices = [], self._first_pieces
        while choices:
            for piece in choices:
                if index < self._path_counts[piece]:
                    break
                index -= self._path_counts[piece]
            index, variant = divmod(index, self._variant_counts[piece])
            path.append((piece, variant))
            choices = self._successors[piece]
        return path

    def get_overlaps(self, pieces: list[Piece]) -> list[tuple[int, int, float]]:
        """Return the start, stop and p_function of each overlap between adjacent `pieces`. A
        boundary next to uncovered text is not an overlap.
        """
        return [
            (right.start, left.stop, 2 ** (self._weights[right.start, left.stop] / WEIGHT_SCALE))
            for left, right in pairwise(pieces)
            if left.candidate is not None and right.candidate is not None
        ]


def _iter_uncovered_pieces(pieces: list[Piece], text_length: int) -> Iterator[Piece]:
    covered_stop = 0
    for piece in [*pieces, Piece(text_length, text_length, None)]:
        if piece.start > covered_stop:
            yield Piece(covered_stop, piece.start, None)
        covered_stop = max(covered_stop, piece.stop)


@dataclass(frozen=True)
class Decomposition:
    """One best decomposition of a sentence into phrases, as returned by `Analysis.decompose`.

    Attributes:
        text: The sentence.
        pieces: The start and stop of each piece in `text`, and its candidate id or None.
        overlaps: The start, stop and p_function of each overlap between adjacent pieces.
        alternatives: The number of best decompositions: 0 if the text has none and is left whole.

    Example:
        >>> result = analysis.decompose("We are working with our allies.")
        >>> [result.text[start:stop] for start, stop, _ in result.overlaps]
        [' ']
    """

    text: str
    pieces: list[Piece]
    overlaps: list[tuple[int, int, float]]
    alternatives: int

    @property
    def probability(self) -> float:
        """The product of the overlaps' p_function."""
        return math.prod(p for _, _, p in self.overlaps)

    def segmentation(self) -> Segmentation:
        """Return the pieces as a `Segmentation`, the type that all methods share."""
        return Segmentation("phrases", *np.array([piece[:2] for piece in self.pieces]).T)

    @property
    def phrases(self) -> list[str]:
        """The text of each piece."""
        return [self.text[piece.start : piece.stop] for piece in self.pieces]


def decompose_text(
    mining: MiningResult, decomposer: Decomposer, encoded: EncodedText, alternative: int = 0
) -> Decomposition:
    graph = DecompositionGraph(
        mining.candidates, decomposer, encoded.longest, range(len(encoded.symbols)), GraphBudget()
    )
    pieces = [piece for piece, _ in graph.get_decomposition(alternative % max(graph.count, 1))]
    offsets = encoded.offsets
    return Decomposition(
        encoded.text,
        [Piece(offsets[start], offsets[stop], candidate) for start, stop, candidate in pieces]
        or [Piece(0, len(encoded.text), None)],
        [(offsets[start], offsets[stop], p) for start, stop, p in graph.get_overlaps(pieces)],
        graph.count,
    )
