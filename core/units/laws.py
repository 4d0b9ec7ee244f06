"""The rules that turn gap scores into unit boundaries (Daudaravičius 2010, section 4)."""

import numpy as np

from phrasescope.runtime.jit import Array, jit

CAUSES = ("", "level", "law", "unseen", "sentence end")
JOINED, LEVEL, LAW, UNSEEN, SENTENCE_END = range(len(CAUSES))

TIE_TOLERANCE = 1e-9
"""Scores within this distance are tied. A tie is a boundary at the level, but not under a law."""


def classify_gaps(scores: Array, pair_ids: Array, level: float, law: str) -> Array:
    """Return the index into CAUSES for each gap: the reason for its boundary, or JOINED.

    The gap scores are `scores[pair_ids]`, with NaN at sentence boundaries and minus infinity for
    unseen pairs. `law` does not apply to a gap adjacent to either.
    """
    return _classify_gaps(scores, pair_ids, float(level), law == "average", law == "absolute")


@jit
def _classify_gaps(
    scores: Array, pair_ids: Array, level: float, use_average_law: bool, use_absolute_law: bool
) -> Array:
    """Return uint8 (gaps,) causes. scores: float64 (pairs,). pair_ids: uint32 (gaps,)."""
    causes = np.empty(len(pair_ids), np.uint8)
    previous_score, score = np.nan, scores[pair_ids[0]] if len(pair_ids) else np.nan
    for gap in range(len(pair_ids)):
        next_score = scores[pair_ids[gap + 1]] if gap + 1 < len(pair_ids) else np.nan
        # Both `x < nan` and `x < -inf` are false, so no law applies next to those scores.
        adjusted_score = score + TIE_TOLERANCE
        is_cut_by_law = (use_average_law & (adjusted_score < (previous_score + next_score) / 2)) | (
            use_absolute_law & (adjusted_score < previous_score) & (adjusted_score < next_score)
        )
        cause = LEVEL if score <= level + TIE_TOLERANCE else LAW * is_cut_by_law
        causes[gap] = SENTENCE_END if np.isnan(score) else UNSEEN if score == -np.inf else cause
        previous_score, score = score, next_score
    return causes
