"""The steps of a compiled pattern. Each advances many partial matches at once.

A partial match is represented by the character offset that it has reached in the text.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from phrasescope.corpus.layer import Layer
from phrasescope.errors import SettingError
from phrasescope.query.windows import find_window_limits
from phrasescope.query.word_index import WordIndex
from phrasescope.runtime.arrays import concatenate_ranges, search_sorted, sort_unique
from phrasescope.runtime.integer_limits import pack_pairs, unpack_pairs
from phrasescope.runtime.jit import Array

MAX_TRANSITIONS_PER_CALL = 20_000_000
BASE_TRANSITION_LIMIT = 50_000_000
TRANSITIONS_PER_WORD = 8
"""A search may make BASE_TRANSITION_LIMIT transitions, plus this many per word of the corpus."""


class Transitions(NamedTuple):
    origins: Array
    """For each of `offsets`, the index of the input offset that it was reached from."""
    offsets: Array


class StepBudget:
    """The number of transitions that a search may still make."""

    def __init__(self, word_count: int) -> None:
        self._remaining = BASE_TRANSITION_LIMIT + TRANSITIONS_PER_WORD * word_count

    def consume_transitions(self, transition_count: int) -> None:
        self._remaining -= transition_count
        if self._remaining < 0 or transition_count > MAX_TRANSITIONS_PER_CALL:
            raise SettingError(
                "That pattern can match in too many ways. Add a word, or use fewer or "
                "shorter gaps, as in take ... into account."
            )

    def expand_ranges(self, offsets: Array, range_starts: Array, range_stops: Array) -> Transitions:
        """Return a transition from origin `i` to each of
        `offsets[range_starts[i]:range_stops[i]]`.
        """
        range_lengths = np.maximum(range_stops - range_starts, 0)
        self.consume_transitions(int(range_lengths.sum()))
        return Transitions(
            np.arange(len(range_lengths)).repeat(range_lengths),
            offsets[concatenate_ranges(range_starts, range_lengths)].astype(np.int64),
        )


class Step:
    slot: str = ""
    """The pattern text of this step if it can match different strings, or else ""."""

    def match_forward(self, offsets: Array) -> Transitions:
        """Return a transition to every offset that this step can reach from `offsets`."""
        raise NotImplementedError

    def match_backward(self, offsets: Array) -> Array:
        """Return a superset of the offsets at which this step can start, to end at `offsets`."""
        return offsets

    def estimate_frequency(self) -> float:
        """Estimate the number of offsets that `find_starts` returns."""
        return math.inf

    def find_starts(self) -> Array:
        """Return a superset of the offsets in the corpus at which this step matches."""
        raise NotImplementedError


@dataclass(eq=False)
class TokenStep(Step):
    """Matches one token of `layer` whose type is set in `type_mask`."""

    layer: Layer
    type_mask: Array
    slot: str = ""

    def match_forward(self, offsets: Array) -> Transitions:
        positions = self.layer.find_next_tokens(offsets)
        rows = np.flatnonzero(
            self.matches_at(positions) & (self.layer.starts[positions] >= offsets)
        )
        return Transitions(rows, self.layer.stops[positions[rows]].astype(np.int64))

    def match_backward(self, offsets: Array) -> Array:
        positions = self.layer.find_previous_tokens(offsets)
        return self.layer.get_offsets(positions[self.matches_at(positions)])

    def estimate_frequency(self) -> float:
        return float(self.layer.frequencies @ self.type_mask)

    def find_starts(self) -> Array:
        return self.layer.get_offsets(self.layer.find_positions(self.type_mask))

    def matches_at(self, positions: Array) -> Array:
        return self.type_mask.take(self.layer.ids[positions])


@dataclass(eq=False)
class LookbehindStep(Step):
    """A zero-width assertion that the preceding token matches `token_step`."""

    token_step: TokenStep

    def match_forward(self, offsets: Array) -> Transitions:
        return _filter_offsets(
            offsets, self.token_step.matches_at(self.token_step.layer.find_previous_tokens(offsets))
        )


@dataclass(eq=False)
class AdjacencyStep(Step):
    """A zero-width assertion that the next letter of an unspaced script is directly adjacent to the
    previous one or, if `must_touch` is False, that it is not.
    """

    atoms: Layer
    must_touch: bool

    def match_forward(self, offsets: Array) -> Transitions:
        is_touching = self.atoms.starts[self.atoms.find_next_tokens(offsets)] == offsets
        return _filter_offsets(offsets, is_touching == self.must_touch)


@dataclass(eq=False)
class GapStep(Step):
    """Matches up to `max_words` words, and any punctuation."""

    index: WordIndex
    budget: StepBudget
    max_words: int
    slot: str = "..."

    def match_forward(self, offsets: Array) -> Transitions:
        words, atoms = self.index.words, self.index.atoms
        limits = words.get_offsets(
            find_window_limits(words, words.find_next_tokens(offsets), self.max_words, 1)
        )
        return self.budget.expand_ranges(
            atoms.stops, atoms.find_previous_tokens(offsets), atoms.find_next_tokens(limits)
        )

    def match_backward(self, offsets: Array) -> Array:
        words, atoms = self.index.words, self.index.atoms
        limits = words.get_offsets(
            find_window_limits(words, words.find_previous_tokens(offsets), self.max_words, -1) + 1
        )
        range_starts, range_lasts = atoms.find_next_tokens(limits), atoms.find_next_tokens(offsets)
        return self.budget.expand_ranges(atoms.starts, range_starts, range_lasts + 1).offsets


@dataclass(eq=False)
class InWordWildcardStep(GapStep):
    """A `*` in an unspaced script: matches letters of the word that contains the
    adjacent letter.
    """

    max_words: int = 1
    slot: str = "*"
    follows_letter: bool = True
    precedes_letter: bool = True

    def match_forward(self, offsets: Array) -> Transitions:
        words, atoms = self.index.words, self.index.atoms
        if not self.follows_letter:
            word_positions = words.find_next_tokens(offsets)
            range_starts, range_stops = (
                search_sorted(atoms.starts, word_bounds[word_positions])
                for word_bounds in (words.starts, words.stops)
            )
            is_whole = words.starts[word_positions] >= offsets
            return self.budget.expand_ranges(atoms.starts, range_starts, range_stops * is_whole)
        range_stops = atoms.find_next_tokens(words.stops[words.find_previous_tokens(offsets)])
        range_starts = (
            atoms.find_previous_tokens(offsets) if self.precedes_letter else range_stops - 1
        )
        return self.budget.expand_ranges(atoms.stops, range_starts, range_stops)


@dataclass(eq=False)
class SequenceStep(Step):
    """Matches `steps` in sequence. The search is anchored at the least frequent step."""

    steps: Sequence[Step]
    budget: StepBudget

    def match_forward(self, offsets: Array) -> Transitions:
        origins = np.arange(len(offsets))
        for step in self.steps:
            self.budget.consume_transitions(len(offsets))
            step_origins, offsets = step.match_forward(offsets)
            origins, offsets = unpack_pairs(sort_unique(pack_pairs(origins[step_origins], offsets)))
        return Transitions(origins, offsets)

    def match_backward(self, offsets: Array) -> Array:
        for step in reversed(self.steps):
            self.budget.consume_transitions(len(offsets))
            offsets = sort_unique(step.match_backward(offsets))
        return offsets

    def estimate_frequency(self) -> float:
        return min(step.estimate_frequency() for step in self.steps)

    def find_starts(self) -> Array:
        rarest_index = int(np.argmin([step.estimate_frequency() for step in self.steps]))
        preceding_steps, anchor_starts = (
            SequenceStep(self.steps[:rarest_index], self.budget),
            self.steps[rarest_index].find_starts(),
        )
        for block in (anchor_blocks := split_array(anchor_starts)):
            self.budget.consume_transitions(len(block))
        return (
            _compute_union([preceding_steps.match_backward(block) for block in anchor_blocks])
            if rarest_index
            else anchor_starts
        )


@dataclass(eq=False)
class AlternationStep(Step):
    """Matches any of `options`."""

    options: Sequence[Step]
    slot: str = ""

    def match_forward(self, offsets: Array) -> Transitions:
        transitions = [option.match_forward(offsets) for option in self.options]
        return Transitions(*map(np.concatenate, zip(*transitions, strict=True)))

    def match_backward(self, offsets: Array) -> Array:
        return _compute_union([option.match_backward(offsets) for option in self.options])

    def estimate_frequency(self) -> float:
        return sum(option.estimate_frequency() for option in self.options)

    def find_starts(self) -> Array:
        return _compute_union([option.find_starts() for option in self.options])


def split_array(values: Array) -> list[Array]:
    """Split `values` into blocks small enough that the transitions of a `GapStep` fit in memory,
    and those of a `TokenStep` in the CPU cache.
    """
    return np.array_split(values, len(values) // (1 << 16) + 1)


def _filter_offsets(offsets: Array, mask: Array) -> Transitions:
    return Transitions(np.flatnonzero(mask), offsets[mask])


def _compute_union(parts: list[Array]) -> Array:
    return sort_unique(np.concatenate(parts))
