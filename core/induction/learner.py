"""Learning the word boundaries of a text from that text alone.

Branching entropy gives the initial segmentation. A lexicon is then fitted to the text, which
corrects rare words but merges frequent pairs, such as `ofthe`. The next lexicon is therefore fitted
to that lexicon's entries, in which `ofthe` occurs once, and `of` and `the` many times. The two
stages alternate.
"""

from collections.abc import Callable
from functools import partial
from itertools import pairwise

import numpy as np

from phrasescope.induction.branching_entropy import compute_cut_log_odds
from phrasescope.induction.lattice import compute_cut_probabilities
from phrasescope.induction.letters import Letters
from phrasescope.induction.spelling_model import train_spelling_model
from phrasescope.induction.substrings import Substrings
from phrasescope.runtime.arrays import concatenate_ranges, group_spans
from phrasescope.runtime.jit import Array
from phrasescope.runtime.progress import FractionCallback, ignore_progress
from phrasescope.runtime.threads import map_parallel

MAX_PART_LENGTH = 1_000_000
"""A longer text is split into equal, independent parts of at most about this many characters."""
MAX_CONCURRENT_PARTS = 4
"""Training on one part takes about 300 MB of memory."""
SCHEDULE = (("text", 6), ("entries", 2), ("text", 6), ("entries", 2), ("text", 3))
"""The input and pass count of each stage. More passes would merge frequent pairs again."""
MAX_NEW_WORD_PROBABILITY = 0.5
"""The probability of a new word is the type-token ratio, capped at this value."""


def induce_cuts(text: str, on_progress: FractionCallback = ignore_progress) -> Array:
    """Return a mask, bool (len(text) + 1,), of the offsets at which a token starts or stops."""
    cuts = np.ones(len(text) + 1, np.bool_)
    parts = list(pairwise(_find_part_offsets(text)))
    total_pass_count = len(parts) * sum(count for _, count in SCHEDULE)
    completed_passes: list[tuple[int, int]] = []

    def segment_part(part: tuple[int, int]) -> None:
        start, stop = part
        letters = Letters.from_text(text[start:stop])
        part_cuts = _learn_cuts(letters, partial(completed_passes.append, part))
        cuts[start + 1 : stop] = False
        cuts[start + letters.offsets[part_cuts]] = True

    def report_progress(_: float) -> None:
        on_progress(len(completed_passes) / total_pass_count)

    for batch_start in range(0, len(parts), MAX_CONCURRENT_PARTS):
        map_parallel(
            segment_part, parts[batch_start : batch_start + MAX_CONCURRENT_PARTS], report_progress
        )
    on_progress(1.0)
    return cuts


def _find_part_offsets(text: str) -> list[int]:
    """Return the offsets that split `text` into parts. They are at sentence boundaries, and do not
    depend on the thread count.
    """
    part_count = -(-len(text) // MAX_PART_LENGTH)
    inner_offsets = (
        text.find("\n", len(text) * index // part_count) + 1 for index in range(1, part_count)
    )
    return sorted({0, *inner_offsets, len(text)})


def _learn_cuts(letters: Letters, on_pass_done: Callable[[], None]) -> Array:
    """Return a mask, bool (letters + 1,), of the gaps with cut probability > 0.5 in the
    last pass.
    """
    if letters.forced_cuts.all():
        return letters.forced_cuts
    substrings = Substrings.from_letters(letters)
    odds = np.exp(compute_cut_log_odds(substrings, letters.forced_cuts))
    cuts = letters.forced_cuts | (odds > 1)
    for level, pass_count in SCHEDULE:
        fixed_cuts = letters.forced_cuts if level == "text" else cuts
        starts, stops, representative_gaps = _find_distinct_chunks(letters, fixed_cuts)
        counts, edge_probabilities = _compute_initial_counts(
            letters, substrings, cuts, representative_gaps
        )
        for _ in range(pass_count):
            word_spans = _find_distinct_words(letters, cuts)
            new_word_probability = min(
                len(word_spans[0]) / (counts.sum() + 1), MAX_NEW_WORD_PROBABILITY
            )
            cut_probabilities, counts = compute_cut_probabilities(
                starts,
                stops,
                substrings.first_edge,
                substrings.ids,
                counts,
                edge_probabilities,
                new_word_probability,
                train_spelling_model(letters, substrings, *word_spans),
                letters.scripts,
                odds,
            )
            cuts = fixed_cuts | (cut_probabilities > 0.5)[representative_gaps]
            on_pass_done()
    return cuts


def _find_distinct_words(letters: Letters, cuts: Array) -> tuple[Array, Array]:
    """Return the start and stop of each distinct word's first occurrence."""
    starts, stops = letters.get_letter_spans(cuts)
    _, first_spans = group_spans(letters.ids, starts, stops)
    return starts[first_spans], stops[first_spans]


def _find_distinct_chunks(letters: Letters, cuts: Array) -> tuple[Array, Array, Array]:
    """Deduplicate the chunks between `cuts`, so that each is counted and segmented once.

    Returns the start and stop of each distinct chunk's first occurrence and, for every gap, the
    corresponding gap in that occurrence.
    """
    starts, stops = letters.get_letter_spans(cuts)
    groups, first_spans = group_spans(letters.ids, starts, stops)
    representative_gaps = np.arange(len(cuts))
    representative_gaps[concatenate_ranges(starts, stops - starts)] = concatenate_ranges(
        starts[first_spans][groups], stops - starts
    )
    return starts[first_spans], stops[first_spans], representative_gaps


def _compute_initial_counts(
    letters: Letters, substrings: Substrings, cuts: Array, representative_gaps: Array
) -> tuple[Array, Array]:
    """Return the initial `counts` and `edge_probabilities` for `compute_cut_probabilities`,
    treating `cuts` as certain.
    """
    starts, stops = letters.get_letter_spans(cuts)
    is_representative = representative_gaps[starts] == starts
    edges = substrings.find_edges(starts[is_representative], stops[is_representative])
    edge_probabilities = np.zeros(len(substrings.ids), np.float32)
    edge_probabilities[edges] = 1
    counts = np.bincount(substrings.ids[edges], minlength=len(substrings.counts))
    return counts.astype(np.float64), edge_probabilities
