"""The segments that one method found in a text: the input to figures, agreement and export."""

from dataclasses import dataclass

import numpy as np

from phrasescope.runtime.jit import Array, jit


@dataclass(frozen=True, eq=False)
class Segmentation:
    """The segments that one method found in a sentence or a whole corpus, in order.

    They may overlap, as phrases do, or leave gaps. Each start or stop of a segment is a cut.

    Attributes:
        name: The method, or the level of a tree.
        starts, stops: The character offsets of the segments.

    Example:
        >>> pieces = analysis.decompose("We are working with our allies.").segmentation()
        >>> pieces.starts.tolist(), pieces.stops.tolist()
        ([0, 19], [20, 31])
    """

    name: str
    starts: Array
    stops: Array

    def cut_gaps(self, token_starts: Array, token_stops: Array) -> tuple[Array, int]:
        """Return a mask of the tokens that have a cut in the gap after them, and the number of cuts
        inside tokens. `token_starts` and `token_stops` are character offsets.
        """
        is_cut = np.zeros(int(self.stops.max(initial=0)) + 1, np.bool_)
        is_cut[self.starts] = is_cut[self.stops] = True
        gap_mask = np.zeros(len(token_starts), np.bool_)
        return gap_mask, _assign_cuts_to_gaps(
            np.flatnonzero(is_cut), token_starts, token_stops, gap_mask
        )


@jit
def _assign_cuts_to_gaps(cuts: Array, starts: Array, stops: Array, gap_mask: Array) -> int:
    """Flag in `gap_mask` each token that a cut follows, and return the number of cuts inside
    tokens.

    cuts: int64, ascending. starts, stops: integers (tokens,), ascending. gap_mask: bool (tokens,).
    """
    started_count = inside_count = 0
    for cut in cuts:
        while started_count < len(starts) and starts[started_count] < cut:
            started_count += 1
        if started_count:
            inside_count += stops[started_count - 1] > cut
            gap_mask[started_count - 1] |= stops[started_count - 1] <= cut
    return inside_count
