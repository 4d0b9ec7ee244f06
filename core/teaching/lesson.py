"""The intermediate results of each mining step on a few short sentences, from the real engine."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from phrasescope.analysis import mine
from phrasescope.corpus.model import Corpus
from phrasescope.corpus.tokeniser import SENTENCE_END_ID
from phrasescope.errors import CorpusError
from phrasescope.index.candidates import EMPTY
from phrasescope.mining.counting import Scorer
from phrasescope.mining.decomposition import Decomposer
from phrasescope.mining.decomposition_graph import Decomposition, EncodedText, Piece, decompose_text
from phrasescope.mining.lookup import (
    NO_CANDIDATE,
    encode_symbols,
    find_candidate_id,
    get_candidate_texts,
)
from phrasescope.runtime.integer_limits import IMPOSSIBLE_WEIGHT
from phrasescope.runtime.jit import Array

DEFAULT_SENTENCES = (
    "the cat sat on the mat",
    "the dog sat on the rug",
    "a cat ran to the dog",
    "a dog ran to a mat",
)
MAX_CHARACTERS = 600
BORDER_LABEL = "sentence border"


class Lesson:
    def __init__(self, sentences: Sequence[str] = DEFAULT_SENTENCES, symbols: str = "auto") -> None:
        """Mine `sentences`.

        `symbols="auto"` resolves as in `mine`, except that `DEFAULT_SENTENCES` are mined on
        characters, as in the paper.
        """
        if sum(map(len, sentences)) > MAX_CHARACTERS:
            raise CorpusError(f"Keep the sentences within {MAX_CHARACTERS} characters in all.")
        if not any(sentence.strip() for sentence in sentences):
            raise CorpusError("Type a few short sentences, one a line.")
        corpus = Corpus.from_sentences(sentences, "The lesson")
        if symbols == "auto" and tuple(corpus.sentences) == DEFAULT_SENTENCES:
            symbols = "characters"
        # With the default min_count, a corpus this small would have no function words.
        self.analysis = mine(corpus, symbols).select(min_count=2)

    def find_context_symbols(self, text: str) -> tuple[list[str], list[str]]:
        """Return the distinct symbols that precede, and those that follow, occurrences
        of `text`.
        """
        mining = self.analysis.mining
        symbols, pattern = mining.symbols, encode_symbols(mining, text)
        starts = mining.candidates.find_positions(pattern).astype(np.int64)

        def get_symbols_at(positions: Array) -> list[str]:
            symbol_ids = set(symbols.ids[positions].tolist())
            return sorted(
                BORDER_LABEL if symbol_id == SENTENCE_END_ID else symbols.vocabulary[symbol_id]
                for symbol_id in symbol_ids
            )

        # Index -1 wraps to the last sentence's END, which acts as the border before the first.
        return get_symbols_at(starts - 1), get_symbols_at(starts + len(pattern))

    def is_candidate(self, text: str) -> bool:
        return find_candidate_id(self.analysis.mining, text) > EMPTY

    def get_initial_scores(self, text: str) -> pd.Series | None:
        """Return the counts and probabilities of `text` at iteration 0, or None if it scores 0.

        `find_top_decompositions` weights overlaps by these scores.
        """
        scores = self.analysis.history(text).query("iteration == 0")
        return scores.iloc[0] if len(scores) else None

    def compute_count_contributions(self, text: str) -> pd.DataFrame:
        """Return each candidate's contribution to the pref, suff, inf and ov counts of `text`.

        Every occurrence counts as a use, as in the first iteration.
        """
        mining = self.analysis.mining
        target_id, uses = find_candidate_id(mining, text), mining.candidates.occurrences.copy()
        uses[EMPTY] = 0

        def compute_counts(incremented_id: int | None = None) -> pd.Series:
            incremented_uses = uses + (np.arange(len(uses)) == incremented_id)
            table = (
                Scorer(mining.candidates)
                .score_candidates(incremented_uses, include_all=True)
                .to_frame()
            )
            return table[["pref", "suff", "inf", "ov"]].iloc[target_id]

        # Each count is linear in `uses`, so adding 1 to a candidate gives its contribution per use.
        candidate_ids, base_counts = np.arange(1, len(uses)), compute_counts()
        table = pd.DataFrame(
            [
                (compute_counts(candidate_id) - base_counts) * int(uses[candidate_id])
                for candidate_id in candidate_ids.tolist()
            ],
            columns=base_counts.index,
        )
        table.insert(0, "occurrences", uses[candidate_ids])
        table.insert(0, "text", get_candidate_texts(mining, candidate_ids))
        return table[(table["inf"] > 0) & (target_id != NO_CANDIDATE)].reset_index(drop=True)

    def find_top_decompositions(self, sentence: str, limit: int = 3) -> list[Decomposition]:
        """Return up to `limit` decompositions of `sentence` in the first iteration, best first.

        The alternatives to the best are found by making each candidate in turn a zero-cost overlap.
        """
        mining = self.analysis.mining
        scores, candidates = mining.steps[0].scores, mining.candidates
        p_function = dict(
            zip(get_candidate_texts(mining, scores.ids), scores.p_function, strict=True)
        )
        decompositions: dict[tuple[Piece, ...], Decomposition] = {}
        for zero_cost_ids in [[], *([candidate_id] for candidate_id in range(len(candidates)))]:
            ids, weights = (
                np.array([*scores.ids, *zero_cost_ids], np.int64),
                [*scores.weights, *[-1] * len(zero_cost_ids)],
            )
            decomposer = Decomposer(candidates, IMPOSSIBLE_WEIGHT).set_weights(
                ids, np.array(weights)
            )
            decomposition = decompose_text(mining, decomposer, EncodedText(mining, sentence))
            rescored_overlaps = [
                (start, stop, float(p_function.get(sentence[start:stop], 0)))
                for start, stop, _ in decomposition.overlaps
            ]
            decompositions.setdefault(
                tuple(decomposition.pieces), replace(decomposition, overlaps=rescored_overlaps)
            )
        best, *others = decompositions.values()
        return [best, *sorted(others, key=lambda decomposition: -decomposition.probability)][:limit]
