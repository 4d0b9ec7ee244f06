"""Measures of agreement between two binary labellings of the same items."""

from typing import Any

import numpy as np

from phrasescope.runtime.jit import Array

RESAMPLE_COUNT = 1000
_MAX_BOOTSTRAP_ITEMS = 5000


def compute_agreement_scores(predicted: Array, reference: Array) -> dict[str, float]:
    """Return precision, recall, F1 and Cohen's κ of the Boolean array `predicted` against
    `reference`. An undefined score is NaN.
    """
    counts = (len(predicted), *map(np.count_nonzero, (predicted, reference, predicted & reference)))
    item_count, predicted_count, reference_count, shared_count = np.array(counts, np.float64)
    with np.errstate(divide="ignore", invalid="ignore"):
        observed = (item_count - predicted_count - reference_count + 2 * shared_count) / item_count
        expected = (
            predicted_count * reference_count
            + (item_count - predicted_count) * (item_count - reference_count)
        ) / item_count**2
        return {
            "precision": shared_count / predicted_count,
            "recall": shared_count / reference_count,
            "f1": 2 * shared_count / (predicted_count + reference_count),
            "kappa": (observed - expected) / (1 - expected),
        }


def compute_retrieval_scores(right: Any, found: Any, wanted: Any) -> dict[str, Any]:
    """Return precision, recall and F1, each of which is 0 if its denominator is 0.

    The parameters are counts or arrays of counts, named after the columns of an evaluation table:
    true positives (`right`), predicted items (`found`) and gold items (`wanted`).
    """
    return {
        "precision": right / np.maximum(found, 1),
        "recall": right / np.maximum(wanted, 1),
        "f1": 2 * right / np.maximum(found + wanted, 1),
    }


def compute_f1_interval(counts: Array, extra_gold_count: int = 0) -> dict[str, float]:
    """Return the 95% percentile bootstrap interval of F1, resampling items (Efron 1979).

    Args:
        counts: Shape (3, items): the true positive, predicted and gold counts of each item.
        extra_gold_count: The number of gold instances that belong to no item.
    """
    if (item_count := counts.shape[1]) > _MAX_BOOTSTRAP_ITEMS:  # resample adjacent items as blocks
        counts = np.add.reduceat(
            counts, np.arange(_MAX_BOOTSTRAP_ITEMS) * item_count // _MAX_BOOTSTRAP_ITEMS, axis=1
        )
    item_count = counts.shape[1]
    sample_indices = np.random.default_rng(0).integers(
        max(item_count, 1), size=(RESAMPLE_COUNT, item_count)
    )
    true_positives, predicted, gold = (row[sample_indices].sum(axis=1) for row in counts)
    gold = np.maximum(gold + extra_gold_count, true_positives)
    low, high = np.percentile(
        compute_retrieval_scores(true_positives, predicted, gold)["f1"], [2.5, 97.5]
    )
    return {"f1_low": low, "f1_high": high}
