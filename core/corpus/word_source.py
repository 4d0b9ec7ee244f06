"""Resolving where the words of a corpus come from, and inducing them where that is the source."""

import threading
from typing import Literal
from weakref import WeakKeyDictionary

import numpy as np

from phrasescope.corpus.induced_words import InducedWords
from phrasescope.corpus.model import Corpus, TextKey
from phrasescope.corpus.word_boundaries import is_space_delimited, needs_induction
from phrasescope.errors import require_choice
from phrasescope.induction.learner import induce_cuts
from phrasescope.options import WORD_SOURCES
from phrasescope.runtime.caching import cache_on_instance
from phrasescope.runtime.progress import ProgressCallback, start_stage

type WordSource = Literal["file", "spaces", "dictionary", "induced"]
"""What delimits words.

file: The tokens of the corpus's annotation.
spaces: Spaces and punctuation, also in a script that is normally written without spaces.
dictionary: Spaces and punctuation, and ICU's dictionaries in scripts written without spaces.
induced: The boundaries that `induce_words` learns from the text.
"""

_induction_results = WeakKeyDictionary[TextKey, InducedWords]()
"""An entry lives as long as any corpus with its key, and is never evicted."""
_induction_lock = threading.Lock()
"""Serializes all inductions, since each uses every core and up to a gigabyte of memory."""


def resolve_word_source(corpus: Corpus, requested: str = "auto") -> WordSource:
    """Return the source that `requested`, one of `WORD_SOURCES`, stands for in `corpus`.

    "auto" defers to `corpus.word_source`, and then to the text. This never starts an induction.
    """
    require_choice("The source of words", requested, WORD_SOURCES)
    match corpus.word_source if requested == "auto" else requested:
        case "induced":
            return "induced"
        case "dictionary":
            return "dictionary"
        case _:
            return _detect_word_source(corpus)


@cache_on_instance()
def detect_spacing(corpus: Corpus) -> Literal["spaces", "dictionary"]:
    """Return the source for text of `corpus` that is neither annotated nor induced."""
    return "spaces" if is_space_delimited(corpus.sample()) else "dictionary"


@cache_on_instance()
def _detect_word_source(corpus: Corpus) -> WordSource:
    if corpus.annotation is not None:
        token_counts = np.diff(corpus.annotation.starts.searchsorted(corpus.sentence_starts))
        if token_counts.all():
            return "file"
    return "induced" if needs_induction(corpus.sample()) else detect_spacing(corpus)


def get_induced_words(corpus: Corpus) -> InducedWords | None:
    """Return the induced words of `corpus`, or None if `induce_words` has yet to compute them."""
    return corpus.induction or _induction_results.get(corpus.text_key)


def induce_words(corpus: Corpus, on_progress: ProgressCallback | None = None) -> InducedWords:
    """Return the induced words of `corpus`, computing them at most once for its `text_key`.

    Every induction starts here. `on_progress` receives its progress, and may raise to cancel it.
    """
    if (words := get_induced_words(corpus)) is None:
        with _induction_lock:
            if (words := get_induced_words(corpus)) is None:
                cuts = induce_cuts(corpus.text, start_stage(on_progress, "Inducing the words"))
                words = _induction_results[corpus.text_key] = InducedWords(corpus.text, cuts)
    return words


def prepare_words(
    corpus: Corpus, on_progress: ProgressCallback | None = None, requested: str = "auto"
) -> None:
    """Induce the words, reporting to `on_progress`, if `requested` resolves to "induced"."""
    if resolve_word_source(corpus, requested) == "induced":
        induce_words(corpus, on_progress)


def are_words_ready(corpus: Corpus) -> bool:
    """Return whether the words of `corpus` can be counted without starting an induction."""
    return resolve_word_source(corpus) != "induced" or get_induced_words(corpus) is not None
