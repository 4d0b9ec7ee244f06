"""Running a pattern's steps over a corpus. Each start has one match: the shortest."""

import numpy as np

from phrasescope.query.patterns.steps import SequenceStep, split_array
from phrasescope.runtime.arrays import is_run_start
from phrasescope.runtime.jit import Array
from phrasescope.runtime.threads import map_parallel


def find_matches(pattern: SequenceStep) -> Array:
    """Return the starts, ascending, and the stops of all matches: int64 (2, matches)."""

    def match_block(starts: Array) -> Array:
        origins, stops = pattern.match_forward(starts)
        is_shortest = is_run_start(origins)
        return np.array([starts[origins[is_shortest]], stops[is_shortest]])

    if not pattern.steps:
        return np.empty((2, 0), np.int64)
    return np.hstack(map_parallel(match_block, split_array(pattern.find_starts())))


def find_filler_spans(pattern: SequenceStep, step_index: int, starts: Array, stops: Array) -> Array:
    """Return the span that step `step_index` consumes in each match: int64 (2, matches). Where that
    is ambiguous, earlier steps consume as little as possible.
    """
    head, slot, tail = (
        SequenceStep(pattern.steps[step_slice], pattern.budget)
        for step_slice in (
            slice(step_index),
            slice(step_index, step_index + 1),
            slice(step_index + 1, None),
        )
    )

    def find_block_fillers(match_indices: Array) -> Array:
        head_transitions = head.match_forward(starts[match_indices])
        slot_transitions = slot.match_forward(head_transitions.offsets)
        tail_transitions = tail.match_forward(slot_transitions.offsets)
        path_matches = head_transitions.origins[slot_transitions.origins[tail_transitions.origins]]
        is_full_match = tail_transitions.offsets == stops[match_indices][path_matches]
        first_paths = tail_transitions.origins[is_full_match][
            is_run_start(path_matches[is_full_match])
        ]
        return np.array(
            [
                head_transitions.offsets[slot_transitions.origins[first_paths]],
                slot_transitions.offsets[first_paths],
            ]
        )

    return np.hstack(map_parallel(find_block_fillers, split_array(np.arange(len(starts)))))
