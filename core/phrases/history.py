"""Scores and function-word ranks by mining iteration."""

import numpy as np
import pandas as pd

from phrasescope.mining.iteration import MiningResult
from phrasescope.mining.lookup import find_candidate_id, get_candidate_texts
from phrasescope.phrases.function_words import FunctionWords
from phrasescope.phrases.selection import Selection


def build_score_history(mining: MiningResult, text: str) -> pd.DataFrame:
    """Return the counts and probabilities of `text` in each iteration with p_function > 0."""
    candidate = find_candidate_id(mining, text)
    frames = []
    for iteration, step in enumerate(mining.steps):
        scores = step.scores.take_rows(np.flatnonzero(step.scores.ids == candidate))
        frame = scores.to_frame().assign(overlaps=step.get_overlap_counts(scores.ids))
        frame.insert(0, "iteration", iteration)
        frames.append(frame)
    return pd.concat(frames, ignore_index=True)


def build_rank_history(mining: MiningResult, selection: Selection, limit: int) -> pd.DataFrame:
    """Return the top `limit` function words of each iteration: iteration, rank (from 1), text."""
    rows = []
    for iteration in range(len(mining.steps)):
        texts = get_candidate_texts(
            mining, FunctionWords(mining, selection, iteration).get_top_ids(limit)
        )
        rows += [(iteration, rank, text) for rank, text in enumerate(texts, 1)]
    return pd.DataFrame(rows, columns=["iteration", "rank", "text"])
