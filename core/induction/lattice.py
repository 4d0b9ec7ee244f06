"""The forward-backward algorithm over all segmentations of a chunk of letters into words."""

import numpy as np

from phrasescope.induction.spelling_model import CONTEXT_LENGTH, SpellingModel
from phrasescope.induction.substrings import MAX_WORD_LENGTH
from phrasescope.runtime.jit import Array, jit


@jit
def compute_cut_probabilities(
    starts: Array,
    stops: Array,
    first_edge: Array,
    ids: Array,
    counts: Array,
    edge_probabilities: Array,
    new_word_probability: float,
    spelling_model: SpellingModel,
    scripts: Array,
    odds: Array,
) -> tuple[Array, Array]:
    """Run one expectation-maximization pass over the chunks `starts[i]:stops[i]`.

    The weight of a segmentation is the product, over its words, of

        ((count - own count) / total count + new_word_probability × P(spelling)) × odds of its end

    The own count is this occurrence's entry in `edge_probabilities`. Subtracting it (leave-one-out)
    prevents the model from memorizing a chunk.

    starts, stops: int64 (chunks,). first_edge, ids: as in `Substrings`.
    counts: float64 (strings,), the expected counts from the previous pass.
    edge_probabilities: float32 (edges,), from the previous pass. Updated in place.
    scripts: as in `Letters`. odds: float64 (letters + 1,).
    Returns the probability of a cut at each gap within a chunk, and the new counts.
    """
    p_start, p_continue, p_end, length_factors = spelling_model
    cut_probabilities, new_counts = np.zeros(len(odds)), np.zeros(len(counts))
    count_scale = 1 / (counts.sum() + 1)
    # With B(i) the total weight of all segmentations from gap i, backward_ratios[i] is
    # B(i + 1) / B(i). Unlike B, it cannot underflow, however long the chunk.
    backward_ratios = np.ones(len(odds))
    weights = np.empty(((stops - starts).max(), MAX_WORD_LENGTH))

    for chunk in range(len(starts)):
        start, stop = starts[chunk], stops[chunk]
        for gap in range(stop - 1, start - 1, -1):
            edge, edge_count = first_edge[gap], first_edge[gap + 1] - first_edge[gap]
            prefix_probability, remainder_ratio, total = (
                new_word_probability * p_start[gap],
                1.0,
                0.0,
            )
            for offset in range(min(MAX_WORD_LENGTH, stop - gap)):
                last_letter, column = gap + offset, min(offset, CONTEXT_LENGTH - 1)
                word_probability = (
                    prefix_probability
                    * p_end[last_letter, column]
                    * length_factors[scripts[gap], offset]
                )
                if offset < edge_count:
                    word_probability += (
                        max(counts[ids[edge + offset]] - edge_probabilities[edge + offset], 0.0)
                        * count_scale
                    )
                weights[gap - start, offset] = weight = (
                    word_probability * odds[last_letter + 1] * remainder_ratio
                )
                total += weight
                prefix_probability *= p_continue[last_letter, column]
                remainder_ratio *= backward_ratios[last_letter + 1]
            backward_ratios[gap] = 1 / total

        cut_probabilities[start] = 1.0
        for gap in range(start, stop):
            edge, edge_count = first_edge[gap], first_edge[gap + 1] - first_edge[gap]
            scale = cut_probabilities[gap] * backward_ratios[gap]
            for offset in range(min(MAX_WORD_LENGTH, stop - gap)):
                posterior = scale * weights[gap - start, offset]
                cut_probabilities[gap + offset + 1] += posterior
                if offset < edge_count:
                    edge_probabilities[edge + offset] = posterior
                    new_counts[ids[edge + offset]] += edge_probabilities[edge + offset]
    return cut_probabilities, new_counts
