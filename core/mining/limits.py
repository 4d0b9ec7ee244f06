"""Estimating the cost of mining, and rejecting corpora that exceed a limit."""

import warnings
from dataclasses import dataclass

import numpy as np

from phrasescope.corpus.model import Corpus
from phrasescope.errors import CorpusError
from phrasescope.index.candidates import Candidates, compute_link_depths
from phrasescope.options import Alphabet
from phrasescope.runtime.jit import Array, jit
from phrasescope.runtime.memory import get_available_memory
from phrasescope.runtime.threads import get_thread_count

# Measured per character in the benchmarks: bytes to mine and browse, and core-seconds to mine.
BYTES_PER_CHARACTER = {"characters": 59, "words": 58}
SECONDS_PER_CHARACTER = {"characters": 1.2e-6, "words": 4e-7}

# Natural text has about ten candidate occurrences per symbol; `aaaa…` has thousands.
MAX_OCCURRENCES_PER_SYMBOL = 64
BASE_OCCURRENCE_LIMIT = 50_000_000
MAX_OCCURRENCES_PER_SENTENCE = 500_000
MAX_PAIRS_PER_SYMBOL = 200
BASE_PAIR_LIMIT = 3_000_000_000


class LowMemoryWarning(UserWarning):
    """Mining is proceeding with less available memory than it is estimated to need."""


@dataclass(frozen=True)
class CostEstimate:
    seconds: float
    required_bytes: int
    available_bytes: int

    @property
    def fits_in_memory(self) -> bool:
        return self.required_bytes <= self.available_bytes

    @property
    def warning(self) -> str:
        """The low-memory message, or "" if the estimate fits. It is not an error, because operating
        systems free memory on demand.
        """
        if self.fits_in_memory:
            return ""
        return (
            f"Mining needs about {self.required_bytes / 1e9:.1f} GB of memory, and only "
            f"{self.available_bytes / 1e9:.1f} GB look free, so it may be slow or fail. Closing "
            "other programs helps, and so does mining a part of the corpus, or on words."
        )


def estimate_cost(corpus: Corpus, alphabet: Alphabet) -> CostEstimate:
    """Estimate the time and memory needed to mine `corpus` on `alphabet` on this computer."""
    character_count = len(corpus.text)
    return CostEstimate(
        character_count * SECONDS_PER_CHARACTER[alphabet] / min(get_thread_count(), 4),
        character_count * BYTES_PER_CHARACTER[alphabet],
        get_available_memory(),
    )


def warn_if_low_memory(corpus: Corpus, alphabet: Alphabet) -> None:
    if warning := estimate_cost(corpus, alphabet).warning:
        warnings.warn(warning, LowMemoryWarning, stacklevel=3)


def create_too_large_error(corpus: Corpus, reason: str) -> CorpusError:
    return CorpusError(
        f"Mining {corpus.character_count:,} characters {reason}. Mine a part of the corpus, or "
        "mine on words, which takes less memory. Lexical units need no mining."
    )


def check_occurrence_limit(corpus: Corpus, candidates: Candidates) -> None:
    """Raise `CorpusError` if there are too many candidate occurrences. Periodic text has
    quadratically many, so they are counted before any are enumerated.
    """
    occurrence_counts = _count_occurrences_per_sentence(candidates)
    total_limit = BASE_OCCURRENCE_LIMIT + MAX_OCCURRENCES_PER_SYMBOL * len(candidates.longest)
    if (
        occurrence_counts.max() > MAX_OCCURRENCES_PER_SENTENCE
        or occurrence_counts.sum() > total_limit
    ):
        raise create_too_repetitive_error(corpus, int(occurrence_counts.argmax()))


def check_pair_limit(corpus: Corpus, candidates: Candidates) -> None:
    """Raise `CorpusError` if there are too many (prefix, suffix) pairs. Counting ov visits each
    pair, and periodic text has cubically many.
    """
    pair_count = np.dot(
        candidates.prefix_count, compute_link_depths(candidates.suffix).astype(np.int64)
    )
    if pair_count > BASE_PAIR_LIMIT + MAX_PAIRS_PER_SYMBOL * len(candidates.longest):
        raise create_too_repetitive_error(
            corpus, int(_count_occurrences_per_sentence(candidates).argmax())
        )


def create_too_repetitive_error(
    corpus: Corpus, sentence_index: int, purpose: str = "to mine"
) -> CorpusError:
    return CorpusError(
        f"The text is too repetitive {purpose}: {corpus.place_of(sentence_index)} repeats one "
        f"short pattern over and over (it begins “{corpus.sentences[sentence_index][:30]}…”). "
        "Remove such lines and try again."
    )


def _count_occurrences_per_sentence(candidates: Candidates) -> Array:
    starts = candidates.symbols.sentence_starts
    return _sum_by_span(candidates.prefix_count, candidates.longest, starts)


@jit
def _sum_by_span(values: Array, ids: Array, starts: Array) -> Array:
    """Return the int64 sum of each `values[ids[starts[i]:starts[i + 1]]]`, without a temporary
    array.

    values: uint16 (candidates,). ids: uint32 (positions,). starts: int64, ascending.
    """
    sums = np.zeros(len(starts) - 1, np.int64)
    for span in range(len(sums)):
        for candidate in ids[starts[span] : starts[span + 1]]:
            sums[span] += values[candidate]
    return sums
