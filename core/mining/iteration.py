"""Alternating scoring and decomposition until the multiset of phrases converges."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from phrasescope.corpus.folding import Folding
from phrasescope.corpus.layer import Layer
from phrasescope.corpus.model import Corpus
from phrasescope.corpus.segmentation import Segmentation
from phrasescope.corpus.words import get_layer, get_plain_tokens
from phrasescope.index.candidates import EMPTY, Candidates
from phrasescope.index.construction import find_candidates, link_suffixes
from phrasescope.index.suffix_sort import sort_suffixes
from phrasescope.index.suffixes import PartitionedSuffixes
from phrasescope.mining.counting import Scorer
from phrasescope.mining.decomposition import Decomposer
from phrasescope.mining.limits import (
    check_occurrence_limit,
    check_pair_limit,
    create_too_repetitive_error,
)
from phrasescope.mining.rules import RULES_VERSION, get_required_rules_version
from phrasescope.mining.scores import Scores
from phrasescope.runtime.arrays import count_values
from phrasescope.runtime.caching import cache_on_instance
from phrasescope.runtime.integer_limits import IMPOSSIBLE_WEIGHT
from phrasescope.runtime.jit import Array, Integer, jit
from phrasescope.runtime.progress import Progress, ProgressCallback, ignore_progress, start_stage
from phrasescope.runtime.read_only import make_attributes_read_only, make_read_only

STALL_TOLERANCE = 1e-6
RHO_PLATEAU = (2e-4, 5e-3)
"""The range in which ρ levels off in the paper."""
MAX_ITERATIONS = 50


@dataclass(frozen=True, eq=False)
class IterationResult:
    """The stored result of one iteration, limited to the strings that could be, or
    were, overlaps.
    """

    scores: Scores
    overlap_ids: Array
    overlap_counts: Array

    def get_overlap_counts(self, ids: Array) -> Array:
        """Return the number of times that each candidate in `ids` was used as an overlap."""
        rows = np.searchsorted(self.overlap_ids, ids)
        is_present = np.append(self.overlap_ids, -1)[rows] == ids
        return np.append(self.overlap_counts, 0)[rows] * is_present


@dataclass(frozen=True, eq=False)
class MiningResult:
    """Everything that mining computes. Function words and phrases are selected from it later."""

    corpus: Corpus
    candidates: Candidates
    max_iterations: int
    convergence: tuple[dict[str, float], ...]
    steps: tuple[IterationResult, ...]
    scored_uses: Array
    """The multiplicities from which the last iteration's scores were computed."""
    pieces: Array
    """Start and candidate of each phrase occurrence on a best decomposition, in the last step."""
    overlaps: Array
    """Start and candidate of each overlap on a best decomposition, in the last step."""
    undecomposed: int
    """The number of mined sentences that have no decomposition."""
    set_aside: Array
    """The indices of the sentences excluded from mining because they contain a long periodic run.
    """
    rules: int = RULES_VERSION

    def __post_init__(self) -> None:
        make_attributes_read_only(self, self.candidates, *self.candidates.suffixes, *self.steps)

    @property
    def symbols(self) -> Layer:
        return self.candidates.symbols

    @property
    def tokens(self) -> Layer:
        """The word layer used to rank results. It is language-specific only if the symbols are."""
        if self.symbols.tokenizer.language is None:
            return get_plain_tokens(self.corpus)
        tokenizer = replace(self.symbols.tokenizer, with_spaces=False)
        return get_layer(self.corpus, tokenizer, Folding(self.corpus.language))

    @property
    def is_outdated(self) -> bool:
        """Whether mining it again, under the current rules, could give another result."""
        return self.rules < get_required_rules_version(self.corpus, self.symbols.tokenizer)

    @property
    def sentence_count(self) -> int:
        """The number of mined sentences, excluding those in `set_aside`."""
        return len(self.corpus.sentences) - len(self.set_aside)

    @property
    @cache_on_instance()
    def uses(self) -> Array:
        """The final multiplicity of each candidate."""
        counts = np.zeros(len(self.candidates), np.uint32)
        return make_read_only(count_values(self.pieces["candidate"], counts))

    def create_decomposer(self, iteration: int = -1, longest: Array | None = None) -> Decomposer:
        """Return a `Decomposer` with the weights of `iteration`. If `longest` is given, it is valid
        only for the text with those longest candidates, and not for the whole corpus.
        """
        scores, candidate_ids = self.steps[iteration].scores, None
        if longest is not None:
            candidate_ids = self.candidates.get_prefix_closure(longest)
            rows = scores.ids.searchsorted(candidate_ids.astype(scores.ids.dtype))
            scores = scores.take_rows(rows[rows < len(scores.ids)])
        decomposer = Decomposer(self.candidates, IMPOSSIBLE_WEIGHT, self.rules == 1, candidate_ids)
        return decomposer.set_weights(scores.ids, scores.weights)

    @cache_on_instance()
    def get_segmentation(self) -> Segmentation:
        """Return each sentence's first best decomposition: the one that is drawn, exported and
        compared with other methods.
        """
        candidates, sentence_starts = self.candidates, self.symbols.sentence_starts
        texts = candidates.longest, sentence_starts[:-1], sentence_starts[1:] - 1
        pieces = self.create_decomposer().decompose_texts(*texts, first_only=True).pieces
        stops = pieces["start"] + candidates.length[pieces["candidate"]]
        offsets = map(self.symbols.get_offsets, (pieces["start"], stops))
        return Segmentation("phrases", *map(make_read_only, offsets))

    def score_all_candidates(self) -> Scores:
        """Return the last iteration's scores for every candidate."""
        return Scorer(self.candidates).score_candidates(self.scored_uses, include_all=True)


def index_candidates(
    corpus: Corpus,
    symbols: Layer,
    set_aside: Array,
    on_progress: ProgressCallback = ignore_progress,
) -> Candidates:
    """Build the linked candidates of `symbols`, excluding the sentences in `set_aside`. The ids are
    deterministic, so a saved analysis can omit the index and rebuild it.
    """
    suffix_array = sort_suffixes(symbols.ids, len(symbols.vocabulary), on_progress)
    suffixes = PartitionedSuffixes.from_sorted_positions(symbols, suffix_array, set_aside)
    del suffix_array  # it has been copied if any sentences are excluded
    candidates = find_candidates(symbols, suffixes, on_progress)
    check_occurrence_limit(corpus, candidates)
    link_suffixes(candidates, on_progress)
    check_pair_limit(corpus, candidates)
    return candidates


def run_mining(
    corpus: Corpus,
    symbols: Layer,
    max_iterations: int,
    set_aside: Array,
    on_progress: ProgressCallback = ignore_progress,
    rules: int = RULES_VERSION,
) -> MiningResult:
    if len(set_aside) == len(corpus.sentences):
        raise create_too_repetitive_error(corpus, 0)
    candidates = index_candidates(corpus, symbols, set_aside, on_progress)
    starts, stops = symbols.sentence_starts[:-1], symbols.sentence_starts[1:] - 1
    scorer = Scorer(candidates)
    decomposer = Decomposer(candidates, IMPOSSIBLE_WEIGHT, allow_whole_cover=rules == 1)
    uses = candidates.occurrences.copy()
    uses[EMPTY] = 0
    convergence: tuple[dict[str, float], ...] = ()
    steps: list[IterationResult] = []
    while True:
        stage_prefix = f"Iteration {len(steps)}"
        scores = scorer.score_candidates(
            uses, on_progress=start_stage(on_progress, f"{stage_prefix}: scoring", convergence)
        )
        result = decomposer.set_weights(scores.ids, scores.weights).decompose_texts(
            candidates.longest,
            starts,
            stops,
            on_progress=start_stage(on_progress, f"{stage_prefix}: decomposing", convergence),
        )
        overlap_ids, overlap_counts = np.unique(result.overlaps["candidate"], return_counts=True)
        steps.append(IterationResult(scores, overlap_ids, overlap_counts))
        next_uses = count_values(result.pieces["candidate"], np.zeros_like(uses))
        convergence += (
            {"iteration": len(convergence), **_compute_convergence_metrics(uses, next_uses)},
        )
        on_progress(Progress(f"{stage_prefix}: done", 1.0, convergence))

        has_no_repeats = not (uses.any() or next_uses.any())
        if (
            has_no_repeats
            or len(convergence) == max_iterations
            or has_converged([row["rho"] for row in convergence])
        ):
            undecomposed_count = int((result.piece_counts == 0).sum()) - len(set_aside)
            return MiningResult(
                corpus, candidates, max_iterations, convergence, tuple(steps), uses,
                result.pieces, result.overlaps, undecomposed_count, set_aside, rules,
            )  # fmt: skip
        uses = next_uses
        del result


def find_stalled_iterations(rhos: Sequence[float]) -> list[int]:
    """Return the iterations at which ρ did not decrease. The paper stops at the first."""
    return [
        i
        for i, (previous, current) in enumerate(pairwise(rhos), 1)
        if previous <= current + STALL_TOLERANCE
    ]


def has_converged(rhos: Sequence[float]) -> bool:
    """Return whether the last iteration stalled, either with ρ at or below the top of RHO_PLATEAU
    or for at least the third time. The paper's rule, the first stall, can stop far too early.
    """
    stalled_iterations = find_stalled_iterations(rhos)
    return len(rhos) - 1 in stalled_iterations and (
        rhos[-1] <= RHO_PLATEAU[1] or len(stalled_iterations) >= 3
    )


def _compute_convergence_metrics(before: Array, after: Array) -> dict[str, float]:
    lost, gained, off_by_one_count, union_size, used_count = _compare_multisets(before, after)
    return {
        "rho": (lost + gained) / max(union_size, 1),
        "delta": (lost - gained) / max(union_size, 1),
        "share_of_ones": off_by_one_count / max(lost + gained, 1),
        "strings_used": used_count,
    }


@jit
def _compare_multisets(before: Array, after: Array) -> tuple[int, int, int, int, int]:
    """Compare the multisets `before` and `after`, both uint32 (candidates,).

    Returns the uses lost, the uses gained, the number of strings whose count changed by one, the
    size of the union, and the number of distinct strings in `after`.
    """
    lost = gained = off_by_one_count = union_size = used_count = 0
    for candidate in range(len(before)):
        old_count: Integer = np.int64(before[candidate])
        new_count: Integer = np.int64(after[candidate])
        lost += max(old_count - new_count, 0)
        gained += max(new_count - old_count, 0)
        off_by_one_count += abs(old_count - new_count) == 1
        union_size += max(old_count, new_count)
        used_count += new_count > 0
    return lost, gained, off_by_one_count, union_size, used_count
