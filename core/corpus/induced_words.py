"""The word boundaries induced from one text, and their use to segment new text."""

import math
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from phrasescope.runtime.caching import cache_on_instance
from phrasescope.runtime.jit import Array
from phrasescope.runtime.read_only import make_read_only

_MAX_OCCURRENCES = 50
_MAX_WORD_LENGTH = 30


@dataclass(frozen=True, eq=False, repr=False)
class InducedWords:
    """The word boundaries of `text`, as `induce_words` returns them."""

    text: str
    cuts: Array
    """bool (len(text) + 1,): True at each offset where a word or mark starts or stops."""

    def __post_init__(self) -> None:
        make_read_only(self.cuts)

    def restrict(self, text: str, character_mask: Array) -> InducedWords:
        """Return these boundaries for `text`, the sentences that `character_mask` selects."""
        return InducedWords(text, self.cuts[np.append(character_mask, True)])

    def segment_line(self, line: str) -> Array:
        """Return the boundary mask of `line`, bool (len(line) + 1,): its most frequent segmentation
        in `text` or, if it never occurs there as whole words, its most probable one.
        """
        cuts, segmentation_counts = self.cuts, Counter[bytes]()
        offset = self.text.find(f"\n{line}\n") + 1  # prefer an occurrence as a whole sentence
        offset = offset or self.text.find(line)
        for _ in range(_MAX_OCCURRENCES):
            if offset < 0 or not line:
                break
            if cuts[offset] and cuts[offset + len(line)]:
                segmentation_counts[cuts[offset : offset + len(line) + 1].tobytes()] += 1
            offset = self.text.find(line, offset + 1)
        return (
            np.frombuffer(segmentation_counts.most_common(1)[0][0], np.bool_)
            if segmentation_counts
            else self._segment_by_unigrams(line)
        )

    def _segment_by_unigrams(self, line: str) -> Array:
        """Return the boundary mask of the Viterbi segmentation of `line` under a unigram model.
        Unknown strings are split into single characters.
        """
        costs, unknown_cost = self._word_costs, 2 * math.log(len(self.text))
        best_paths = [(0.0, 0)]
        for stop in range(1, len(line) + 1):
            best_paths.append(
                min(
                    (
                        best_paths[start][0]
                        + costs.get(line[start:stop].lower(), unknown_cost * (stop - start) ** 2),
                        start,
                    )
                    for start in range(max(stop - _MAX_WORD_LENGTH, 0), stop)
                )
            )
        cuts, stop = np.zeros(len(line) + 1, np.bool_), len(line)
        while not cuts[0]:
            cuts[stop], stop = True, best_paths[stop][1]
        return cuts

    @property
    @cache_on_instance()
    def _word_costs(self) -> dict[str, float]:
        """The negative log probability of each lower-cased word."""
        boundaries = np.flatnonzero(self.cuts).tolist()
        counts = Counter(self.text[start:stop].lower() for start, stop in pairwise(boundaries))
        return {word: math.log(len(boundaries) / count) for word, count in counts.items()}
