"""The effect of corpus size on lexical units (Daudaravičius 2010, section 5)."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from phrasescope.errors import SettingError, require_type
from phrasescope.runtime.jit import Array
from phrasescope.units.laws import JOINED, SENTENCE_END
from phrasescope.units.lexical_units import LexicalUnits, get_token_layer, sample_units

TOP_UNIT_COUNT = 20


class SizeStudy:
    """Lexical units computed on nested random samples of sentences and on the whole corpus.

    A sentence has the same tokens in every sample: induced words are those of the whole corpus.

    Args:
        methods: Dice units, Gravity units, or one of each.
        shares: The size of each sample, as a share of the sentences.
        seed: The same seed draws the same samples.

    Attributes:
        table: A row for each measure and share: tokens, units (the size of the dictionary),
            top_kept (how many of the whole corpus's top 20 units are in the sample's) and moved
            (the share of gaps cut differently than with the whole corpus). Gaps are those of the
            smallest sample's sentences, which every sample contains, so no pair is unseen.
        top: The top 20 units for each measure and share.

    Example:
        >>> list(ps.SizeStudy(ps.lexical_units(corpus)).table.share)
        [0.01, 0.1, 1.0]
    """

    def __init__(
        self, *methods: LexicalUnits, shares: Sequence[float] = (0.01, 0.1), seed: int = 0
    ) -> None:
        for method in methods:
            require_type(method, LexicalUnits, "lexical units, as `lexical_units` returns")
        if not methods or len({method.measure for method in methods}) < len(methods):
            raise SettingError("A size study takes Dice units, Gravity units, or one of each.")
        if not all(0 < share <= 1 for share in shares):
            raise SettingError(f"The shares are {shares}, but must lie between 0 and 1.")
        corpus = methods[0].corpus
        sampling_order = np.random.default_rng(seed).permutation(len(corpus.sentences))
        sample_masks = {
            share: sampling_order < max(round(share * len(sampling_order)), 1)
            for share in sorted({*shares, 1.0})
        }
        common_mask = sample_masks[min(sample_masks)]
        self.sentences: list[int] = np.flatnonzero(common_mask).tolist()
        """The zero-based indices of the sentences that are in every sample."""
        self._units = {
            (corpus_units.measure, share): corpus_units
            if share == 1
            else sample_units(corpus_units, sentence_mask)
            for corpus_units in methods
            for share, sentence_mask in sample_masks.items()
        }

        self.top = pd.concat(
            units.inventory().query(limit=TOP_UNIT_COUNT).frame.assign(measure=measure, share=share)
            for (measure, share), units in self._units.items()
        ).reset_index(names="rank")
        self.top["rank"] += 1
        top_texts = (
            self.top["text"].str.lower().groupby([self.top["measure"], self.top["share"]]).agg(set)
        )
        boundary_masks = {
            key: _get_boundary_mask(units, common_mask[sample_masks[key[1]]])
            for key, units in self._units.items()
        }
        self.table = pd.DataFrame(
            {
                "measure": measure,
                "share": share,
                "tokens": get_token_layer(units).token_count,
                "units": len(units.inventory()),
                "top_kept": len(top_texts[measure, share] & top_texts[measure, 1.0]),
                "moved": (boundary_masks[measure, share] != boundary_masks[measure, 1.0]).sum()
                / max(len(boundary_masks[measure, share]), 1),
            }
            for (measure, share), units in self._units.items()
        )

    def segments(self, sentence: str) -> dict[tuple[str, float], list[str]]:
        """Return the units of `sentence`, keyed by (measure, share)."""
        return {key: units.segment(sentence) for key, units in self._units.items()}


def _get_boundary_mask(units: LexicalUnits, sentence_mask: Array) -> Array:
    """Return whether each gap within the sentences in `sentence_mask` is a unit boundary."""
    causes = units.causes()[sentence_mask.repeat(np.diff(get_token_layer(units).sentence_starts))]
    return causes[causes != SENTENCE_END] != JOINED
