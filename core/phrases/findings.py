"""The lists derived from a mining result and a function-word selection, built lazily."""

from dataclasses import dataclass

import numpy as np

from phrasescope.mining.iteration import MiningResult
from phrasescope.mining.limits import warn_if_low_memory
from phrasescope.mining.lookup import count_text_spans, encode_symbols
from phrasescope.phrases.function_words import FunctionWords
from phrasescope.phrases.island_schemes import IslandSchemeRows, IslandSchemes
from phrasescope.phrases.islands import IslandRows, Islands
from phrasescope.phrases.kernels import Kernels
from phrasescope.phrases.phrase_list import PhraseRows, Phrases
from phrasescope.phrases.schemes import Schemes
from phrasescope.phrases.selection import Selection
from phrasescope.phrases.subphrases import Subphrases
from phrasescope.phrases.typed_text import restore_edge_spaces
from phrasescope.query.inventory import Inventory, Listing
from phrasescope.runtime.arrays import contains_hit
from phrasescope.runtime.caching import cache_on_instance
from phrasescope.runtime.progress import ProgressCallback, ignore_progress, start_stage


@dataclass(frozen=True, eq=False)
class Findings:
    """The engine objects from which the tables are built, as `Analysis.findings` returns them.

    Each list is an `Inventory`. Its `source` attribute is internal to the app and may change.

    Attributes:
        mining, selection: The mining result and function-word selection of the analysis.

    Example:
        >>> analysis.findings.function_words.why_not(" the ")
        []
    """

    mining: MiningResult
    selection: Selection

    @property
    @cache_on_instance()
    def function_words(self) -> FunctionWords:
        """The function words, and the tests that other strings fail."""
        return FunctionWords(self.mining, self.selection)

    @property
    @cache_on_instance()
    def phrases(self) -> Phrases:
        """The phrases. Their kernels are in `source.kernels`."""
        return Inventory(PhraseRows(self.function_words))

    @property
    @cache_on_instance()
    def lexicon(self) -> Kernels:
        """The atomic kernels, which fill the slots of schemes."""
        return self._get_subphrases().build_lexicon()

    @property
    @cache_on_instance()
    def subphrase_kernels(self) -> Kernels:
        """The kernels at every level of the trees."""
        return self._get_subphrases().build_kernels()

    @property
    @cache_on_instance()
    def schemes(self) -> Schemes:
        """The schemes, with their fillers."""
        return Schemes(self._get_subphrases(), self.lexicon)

    @property
    @cache_on_instance()
    def islands(self) -> Islands:
        """The spans of text that no phrase from an earlier sentence covers."""
        return Inventory(IslandRows(self.function_words))

    @property
    def island_schemes(self) -> IslandSchemes:
        """The phrases that contain UNK. The first access runs a second mining pass."""
        return self.mine_island_schemes()

    @cache_on_instance(ignore=("watch",))
    def mine_island_schemes(self, watch: ProgressCallback | None = None) -> IslandSchemes:
        """Compute and cache `island_schemes`. `watch` is a progress callback, as for `mine`."""
        warn_if_low_memory(self.mining.corpus, self.mining.symbols.tokenizer.unit)
        start_stage(watch, "Finding the islands")
        return Inventory(IslandSchemeRows(self.islands.source, watch or ignore_progress))

    def as_phrase(self, text: str) -> str:
        """Return `text` with the leading and trailing spaces that it has as a phrase."""
        return restore_edge_spaces(self.mining, text)

    def uses(self, text: str) -> int:
        """Return the use count of `text`, or the total for its phrases if it is a kernel."""
        kernels = self.phrases.source.kernels
        if (row := kernels.find(text)) is not None:
            return int(kernels.source.groups.count[row])
        return count_text_spans(self.mining, self.as_phrase(text))["uses"]

    def list_superphrases(self, text: str, limit: int = 100) -> Listing:
        """Return up to `limit` longer phrases that contain `text`, the most used first."""
        mining, phrases = self.mining, self.phrases
        pattern, (starts, stops) = encode_symbols(mining, text), phrases.source.get_positions()
        mask = contains_hit(mining.candidates.find_positions(pattern), len(pattern), starts, stops)
        return phrases.listing(mask & (stops - starts > len(pattern)), "uses", limit)

    def list_subphrases(self, text: str, limit: int = 100) -> Listing:
        """Return up to `limit` shorter phrases that `text` contains, the most used first."""
        mining, phrases = self.mining, self.phrases
        candidates, pattern = mining.candidates, encode_symbols(mining, text)
        mask = np.zeros(len(candidates), np.bool_)
        ids = candidates.find_longest_candidates(pattern)
        while ids.any():
            mask[ids] = candidates.length[ids] < len(pattern)
            ids = np.unique(candidates.prefix[ids])
        return phrases.listing(mask[phrases.source.ids], "uses", limit)

    @cache_on_instance()
    def _get_subphrases(self) -> Subphrases:
        return Subphrases(self.function_words, np.sort(self.phrases.source.ids))
