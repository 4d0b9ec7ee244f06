"""Counting pref, suff, inf and ov for all candidates, in a few passes over their links.

Parameters named after fields of `Candidates` are those arrays. The loops rely on every link
pointing to a smaller id. `uses` is uint32 (candidates,), and 0 for EMPTY. `border_counts` is int64
(candidates, 3), with the columns _PREF, _SUFF and _INF.
"""

import numpy as np

from phrasescope.index.candidates import EMPTY, Candidates
from phrasescope.mining.scores import Scores
from phrasescope.runtime.integer_limits import MAX_COMPACT_COUNT
from phrasescope.runtime.jit import PREFETCH_DISTANCE, Array, jit, prefetch
from phrasescope.runtime.progress import FractionCallback, ignore_progress
from phrasescope.runtime.threads import get_thread_count, map_parallel

_BLOCK_SIZE = 1 << 14
_PREF, _SUFF, _INF = range(3)
_MAX_OVERLAP_THREADS = 4  # each thread has its own ov array, of 8 bytes per candidate


class Scorer:
    """Computes `Scores`. It reuses its buffers across iterations, as large allocations are slow."""

    def __init__(self, candidates: Candidates) -> None:
        self._candidates = candidates
        self._border_counts = np.zeros((len(candidates), 3), np.int64)
        self._ov = np.zeros(
            (min(get_thread_count(), _MAX_OVERLAP_THREADS), len(candidates)), np.int64
        )

    def score_candidates(
        self,
        uses: Array,
        include_all: bool = False,
        on_progress: FractionCallback = ignore_progress,
    ) -> Scores:
        """Score the candidates under the multiplicities `uses`, uint32 (candidates,).

        Unless `include_all` is set, the result has only the few strings with p_function > 0.
        """
        candidates, worker_count = self._candidates, len(self._ov)
        arrays, block_starts = (
            (candidates.length, candidates.prefix, candidates.suffix, uses),
            iter(range(0, len(candidates), _BLOCK_SIZE)),
        )

        def run_worker(worker_index: int) -> None:
            """Count ov for blocks from the shared iterator. Worker 0 first counts the borders."""
            ov = self._ov[worker_index]
            ov.fill(0)
            if worker_index == 0:
                _count_borders(candidates, uses, self._border_counts)
            for block_start in block_starts:
                _count_overlaps(
                    *arrays, ov, block_start, min(block_start + _BLOCK_SIZE, len(candidates))
                )

        map_parallel(run_worker, range(worker_count), on_progress)
        ids = (
            np.arange(len(candidates))
            if include_all
            else _find_prefix_and_suffix_ids(self._border_counts)
        )
        pref, suff, inf = (
            _downcast_counts(self._border_counts[ids, column]) for column in (_PREF, _SUFF, _INF)
        )
        return Scores(
            ids, pref, suff, inf, _downcast_counts(self._ov.take(ids, axis=1).sum(axis=0))
        )


def _downcast_counts(counts: Array) -> Array:
    """Return `counts` as uint32 if none exceeds MAX_COMPACT_COUNT. This saves memory, because the
    counts of every iteration are retained; only the largest corpora need int64.
    """
    return counts.astype(np.uint32) if counts.max(initial=0) <= MAX_COMPACT_COUNT else counts


def _count_borders(candidates: Candidates, uses: Array, border_counts: Array) -> None:
    """Fill `border_counts` with pref, suff and inf.

    Every substring of a phrase is a prefix of one of its suffixes. Counts therefore propagate along
    the suffix links, then to the suffixes that are not candidates, and then along the prefix links.
    Longer candidates are processed first, so each count is complete before it is propagated.
    """
    border_counts.fill(0)
    _propagate_suffix_counts(candidates.suffix, uses, border_counts)
    for block_start in range(1, len(candidates), _BLOCK_SIZE):
        block_stop = min(block_start + _BLOCK_SIZE, len(candidates))
        _add_infix_counts(
            candidates.length,
            candidates.suffix,
            candidates.position,
            candidates.longest,
            uses,
            border_counts,
            block_start,
            block_stop,
        )
    _propagate_prefix_counts(candidates.prefix, uses, border_counts)


@jit
def _propagate_suffix_counts(suffix: Array, uses: Array, border_counts: Array) -> None:
    """Fill the zeroed _SUFF column with the total `uses` of the candidates that have each candidate
    as a proper suffix.
    """
    for index in range(len(uses) - 1, 0, -1):
        prefetch(border_counts, suffix[np.uint32(max(index - PREFETCH_DISTANCE, 0))])
        candidate = np.uint32(index)
        border_counts[suffix[candidate], _SUFF] += uses[candidate] + border_counts[candidate, _SUFF]


@jit
def _add_infix_counts(
    length: Array,
    suffix: Array,
    position: Array,
    longest: Array,
    uses: Array,
    border_counts: Array,
    block_start: int,
    block_stop: int,
) -> None:
    """For each non-candidate suffix of the candidates `block_start:block_stop`, add its count to
    _INF of its longest candidate prefix. _SUFF must be complete.

    Before the offset at which a candidate's longest candidate suffix begins, `longest` is the same
    in all its occurrences, so it can be read from any one of them.
    """
    used_suffixes = np.zeros(block_stop - block_start + PREFETCH_DISTANCE, np.uint32)
    count = 0
    for candidate in range(np.uint32(block_start), np.uint32(block_stop)):
        used_suffixes[np.uint32(count)] = candidate
        count += uses[candidate] + border_counts[candidate, _SUFF] > 0
    for index in range(count):
        prefetch(longest, position[used_suffixes[index + PREFETCH_DISTANCE]])
        prefetch(length, suffix[used_suffixes[index + PREFETCH_DISTANCE]])
        candidate = used_suffixes[index]
        use_count, start = uses[candidate] + border_counts[candidate, _SUFF], position[candidate]
        for offset in range(1, length[candidate] - length[suffix[candidate]]):
            border_counts[longest[np.uint32(start + offset)], _INF] += use_count


@jit
def _propagate_prefix_counts(prefix: Array, uses: Array, border_counts: Array) -> None:
    """Fill in _PREF, and complete _INF. The suffix and infix passes must have run."""
    for index in range(len(uses) - 1, 0, -1):
        candidate = np.uint32(index)
        border_counts[candidate, _INF] += border_counts[candidate, _SUFF]
        border_counts[prefix[candidate], _INF] += uses[candidate] + border_counts[candidate, _INF]
        border_counts[prefix[candidate], _PREF] += uses[candidate] + border_counts[candidate, _PREF]
    border_counts[EMPTY, _INF] += border_counts[EMPTY, _SUFF]


@jit
def _count_overlaps(
    length: Array,
    prefix: Array,
    suffix: Array,
    uses: Array,
    ov: Array,
    block_start: int,
    block_stop: int,
) -> None:
    """Add to `ov` the overlaps within the phrases `block_start:block_stop`.

    For each pair of a used prefix (the head) and a used suffix (the tail) that cover the phrase, of
    which at least one is stable, the phrase's `uses` is added to `ov` of their overlap.

    ov: int64 (candidates,), private to this thread.
    """
    # Filtering the phrases first is branch-free, and gives the ids to prefetch. The array is
    # padded with EMPTY, so that prefetching can read past the last phrase.
    phrases = np.zeros(block_stop - block_start + 2 * PREFETCH_DISTANCE, np.uint32)
    used_count = 0
    for phrase in range(np.uint32(block_start), np.uint32(block_stop)):
        phrases[np.uint32(used_count)] = phrase
        used_count += uses[phrase] > 0
    stable_count = 0
    for phrase in phrases[:used_count]:
        phrases[np.uint32(stable_count)] = phrase
        stable_count += (uses[prefix[phrase]] | uses[suffix[phrase]]) > 0  # else none is stable

    for index in range(stable_count):
        for upcoming in (
            phrases[index + PREFETCH_DISTANCE // 2],
            suffix[phrases[index + PREFETCH_DISTANCE // 4]],
            prefix[phrases[index + PREFETCH_DISTANCE // 4]],
        ):
            prefetch(suffix, suffix[upcoming])
            prefetch(length, suffix[upcoming])
        phrase = phrases[index]
        max_tail_length = length[suffix[phrase]]
        head, is_head_stable = prefix[phrase], True
        while head != EMPTY and length[head] + max_tail_length >= length[phrase]:
            is_head_stable &= uses[head] > 0
            uncovered_length = np.int64(length[phrase]) - length[head]
            overlap, tail, is_tail_stable = head, suffix[phrase], True
            while uses[head] and length[tail] >= uncovered_length:
                is_tail_stable &= uses[tail] > 0
                if not (is_head_stable or is_tail_stable):
                    break
                if uses[tail]:
                    while length[overlap] > length[tail] - uncovered_length:
                        overlap = suffix[overlap]
                    ov[overlap] += uses[phrase]
                tail = suffix[tail]
            head = prefix[head]


@jit
def _find_prefix_and_suffix_ids(border_counts: Array) -> Array:
    """Return the ids of the candidates with pref > 0 and suff > 0: uint32, ascending."""
    ids = np.empty(len(border_counts), np.uint32)
    count = 0
    for candidate in range(len(border_counts)):
        ids[count] = candidate
        count += (border_counts[candidate, _PREF] > 0) & (border_counts[candidate, _SUFF] > 0)
    return ids[:count].copy()
