"""User overrides of the function-word selection: added words and struck (excluded) words."""

from contextlib import suppress

import numpy as np

from phrasescope.corpus.folding import Folding
from phrasescope.corpus.word_source import resolve_word_source
from phrasescope.errors import SettingError
from phrasescope.index.candidates import EMPTY
from phrasescope.mining.iteration import MiningResult
from phrasescope.mining.lookup import find_candidate_id
from phrasescope.phrases.selection import Selection
from phrasescope.query.list_search import Search
from phrasescope.query.patterns.syntax import looks_like_pattern
from phrasescope.query.search import find_distinct_strings
from phrasescope.query.word_index import get_word_index
from phrasescope.runtime.caching import cache_on_instance
from phrasescope.runtime.jit import Array

_SPACING_TEMPLATES = (" {} ", "{} ", " {}", "{}")


def find_spacing_variants(mining: MiningResult, word: str) -> dict[str, int]:
    """Map the forms of `word` with and without edge spaces to their candidate ids, omitting
    non-candidates. The forms with the most spaces come first.
    """
    forms = (
        [template.format(word) for template in _SPACING_TEMPLATES]
        if mining.corpus.is_spaced
        else [word]
    )
    return {
        form: candidate for form in forms if (candidate := find_candidate_id(mining, form)) > EMPTY
    }


def get_added_ids(mining: MiningResult, selection: Selection) -> Array:
    """Return the candidate id of the first spacing variant of each word in `selection.added`."""
    variant_ids = (
        list(find_spacing_variants(mining, word).values())[:1] for word in selection.added
    )
    return np.array([candidate for ids in variant_ids for candidate in ids], np.int64)


def find_struck_words(mining: MiningResult, selection: Selection, text: str) -> list[str]:
    """Return the words in `selection.struck` that `text` contains as whole words."""
    return [
        word
        for word in selection.struck
        if any(
            string in _normalize_words(mining, text) for string in _expand_struck_word(mining, word)
        )
    ]


def validate_overrides(mining: MiningResult, selection: Selection) -> None:
    """Raise `SettingError` if a word in `selection.added` is not a candidate, or is struck."""
    for word in selection.added:
        if not find_spacing_variants(mining, word):
            raise SettingError(
                f"“{word}” cannot be added to the function words. It must occur at least twice,"
                " with different symbols before it and after it."
            )
        if struck_words := find_struck_words(mining, selection, word):
            raise SettingError(f"“{word}” cannot be added while “{struck_words[0]}” is struck.")


@cache_on_instance(1 << 10)
def _expand_struck_word(mining: MiningResult, word: str) -> list[str]:
    """Return `word` and its matches as a pattern, each normalized by `_normalize_words`.

    Function words include punctuation, so `*` and `?` are wildcards only in a word with letters.
    """
    strings, corpus = [word], mining.corpus
    if looks_like_pattern(word) and any(map(str.isalnum, word)):
        with suppress(SettingError):  # as for a function word in braces, in a corpus without lemmas
            strings += find_distinct_strings(Search(word).to_word_query(corpus), corpus)
    return [_normalize_words(mining, string) for string in strings]


@cache_on_instance(1 << 14)
def _normalize_words(mining: MiningResult, text: str) -> str:
    """Return the case-folded words of `text`, each enclosed in newlines, so that a substring test
    matches only whole words.
    """
    # With induced words, a search's atoms are single letters, and "a" would strike "and".
    layer = (
        mining.tokens
        if resolve_word_source(mining.corpus) == "induced"
        else get_word_index(mining.corpus).atoms
    )
    _, starts, stops = layer.encode(text)
    words = (text[start:stop] for start, stop in zip(starts, stops, strict=True))
    return Folding(mining.corpus.language)("\n".join(["", *words, ""]))
