"""Versions of the mining rules, and which results each change affects.

1. The initial version.
2. Sentences with long runs are excluded, and a repeated sentence does not cover its rare words.
3. Dictionary words are cut correctly after a character outside the Basic Multilingual Plane.
"""

import regex

from phrasescope.corpus.model import Corpus
from phrasescope.corpus.tokeniser import TokenizerConfig
from phrasescope.corpus.word_boundaries import DICTIONARY_SCRIPTS
from phrasescope.runtime.caching import cache_on_instance

RULES_VERSION = 3
"""Incremented whenever the same corpus and settings could give a different result."""
BASE_RULES_VERSION = 2
"""The latest version that affected the results for all corpora and settings."""

OUTDATED_CAUSES = {
    2: "Repeated sentences and long runs of one pattern could mislead that version",
    3: "That version cut words wrongly after an emoji or a rare Han character",
}
"""A description of each defect, keyed by the version that fixed it."""


def get_required_rules_version(corpus: Corpus, tokenizer: TokenizerConfig) -> int:
    """Return the earliest version that mines `corpus` with `tokenizer` as `RULES_VERSION` does."""
    is_cut_by_dictionary = tokenizer.language is not None and tokenizer.unspaced == "dictionary"
    return (
        3
        if is_cut_by_dictionary and _has_dictionary_text_after_astral(corpus)
        else BASE_RULES_VERSION
    )


@cache_on_instance()
def _has_dictionary_text_after_astral(corpus: Corpus) -> bool:
    astral = regex.search("[\U00010000-\U0010ffff]", corpus.text)
    return bool(astral and regex.search(f"[{DICTIONARY_SCRIPTS}]", corpus.text, pos=astral.end()))
