"""Language-specific corrections to word boundaries: elision, and scripts without spaces."""

from collections.abc import Sequence
from functools import cache

import numpy as np
import regex
from icu4py.breakers import WordBreaker

from phrasescope.runtime.jit import Array

SYLLABIC_SCRIPTS = r"\p{Han}\p{Hiragana}\p{Katakana}ーｰ〆"
DICTIONARY_SCRIPTS = SYLLABIC_SCRIPTS + r"\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
UNSPACED_SCRIPTS = DICTIONARY_SCRIPTS + r"\p{Bopomofo}\p{Yi}\p{Tibetan}"
UNSPACED_LETTER = regex.compile(rf"[[{UNSPACED_SCRIPTS}]&&[\p{{L}}\p{{N}}]]", regex.V1)

# Each pattern matches an apostrophe that ends an elided word, or in English, begins one.
_ELISIONS = {
    "fr": r"'(?<=\p{L}')(?:(?=\p{L})|(?<=(?:\b[cdjlmnst]|qu|aujourd)'))",
    "it": r"'(?<=\p{L}')(?:(?=\p{L})|(?<![aeiouàèéìòù]'))",
    "ca": r"'(?<=\b[dlmnst]')",
    "en": r"'(?=s\b(?![-']\w)|(?<=\p{L}') s\b(?![-'.]\w))",
}
# The minimum share of adjacent letter pairs with a space between them, in space-delimited text.
# Ordinary Thai has spaces between its phrases, and Chinese verse between its lines.
_MIN_SPACE_SHARES = {SYLLABIC_SCRIPTS: 0.3, UNSPACED_SCRIPTS: 0.15}
_MIN_LETTERS_PER_CHUNK, _MIN_LETTER_COUNT = 16, 1000
"""Thresholds for induction. No language has a mean word length of 16 letters, and fewer than 1,000
letters are too little training data.
"""


def is_space_delimited(sample: str) -> bool:
    """Return whether `sample` has a space after each word, in a script that normally has none."""
    for script, min_share in _MIN_SPACE_SHARES.items():
        gaps = regex.findall(rf"[{script}](?=( ?)[{script}])", sample)
        if gaps:
            return gaps.count(" ") >= min_share * len(gaps)
    return False


def needs_induction(sample: str) -> bool:
    """Return whether `sample` is written without spaces, in a script that has no ICU dictionary."""
    letter_count = len(regex.findall(r"\p{L}", sample))
    dictionary_script_count = len(regex.findall(f"[{DICTIONARY_SCRIPTS}]", sample))
    return letter_count >= max(
        _MIN_LETTER_COUNT,
        _MIN_LETTERS_PER_CHUNK * len(sample.split()),
        2 * dictionary_script_count + 1,
    )


class TokenBoundaries:
    """Mutable masks of the offsets at which the tokens of a text start and stop."""

    def __init__(self, text: str, codes: Array, starts: Array, stops: Array) -> None:
        self._text, self._codes = text, codes
        self._is_start, self._is_stop = np.zeros((2, len(codes) + 1), np.bool_)
        self._is_start[starts] = self._is_stop[stops] = True

    def get_bounds(self) -> tuple[Array, Array]:
        starts, stops = (np.flatnonzero(mask) for mask in (self._is_start, self._is_stop))
        return starts.astype(np.uint32), stops.astype(np.uint32)

    def split_elisions(self, language: str) -> None:
        """Split elided forms: `l'homme` into `l'` and `homme`, `world's` into `world` and `'s`."""
        if language in _ELISIONS:
            matches = regex.finditer(_ELISIONS[language], self._text, regex.IGNORECASE)
            apostrophe_offsets = np.fromiter((match.start() for match in matches), np.int64)
            join_offsets, split_offsets = (
                (apostrophe_offsets + 1, apostrophe_offsets)
                if language == "en"
                else (apostrophe_offsets, apostrophe_offsets + 1)
            )
            self._remove_boundaries(join_offsets)
            self._add_boundaries(split_offsets)
            if language == "en":  # some tokenisers, Europarl's among them, write `world' s`
                space_offsets = join_offsets[self._codes[join_offsets] == ord(" ")]
                self._is_stop[space_offsets] = self._is_start[space_offsets + 1] = False

    def join_unspaced(self, distinct_codes: Sequence[int], use_dictionary: bool) -> None:
        """Merge the single-letter tokens of unspaced scripts into words: by ICU's dictionaries if
        `use_dictionary`, otherwise from one space to the next.
        """
        joinable_codes = [
            code for code in distinct_codes if _is_joinable(chr(code), use_dictionary)
        ]
        if not joinable_codes:
            return
        starts = np.flatnonzero(self._is_start)
        is_letter = np.isin(self._codes[starts], joinable_codes, kind="table")
        join_offsets = starts[1:][is_letter[1:] & is_letter[:-1]]
        if use_dictionary:
            join_offsets = join_offsets[
                ~np.isin(join_offsets, self._find_dictionary_boundaries(), kind="table")
            ]
        self._remove_boundaries(join_offsets)

    def _find_dictionary_boundaries(self) -> Array:
        """Return the start of each ICU segment, converted from UTF-16 to code point offsets."""
        segments = WordBreaker(self._text, "und").segments()
        utf16_starts = np.fromiter((start for start, _ in segments), np.int64)
        astral_offsets = np.flatnonzero(self._codes > 0xFFFF)
        utf16_astral_offsets = astral_offsets + np.arange(len(astral_offsets))
        return utf16_starts - utf16_astral_offsets.searchsorted(utf16_starts)

    def _remove_boundaries(self, offsets: Array) -> None:
        shared_offsets = offsets[self._is_start[offsets] & self._is_stop[offsets]]
        self._is_start[shared_offsets] = self._is_stop[shared_offsets] = False

    def _add_boundaries(self, offsets: Array) -> None:
        interior_offsets = offsets[~self._is_start[offsets] & ~self._is_stop[offsets]]
        self._is_start[interior_offsets] = self._is_stop[interior_offsets] = True


@cache
def _is_joinable(character: str, use_dictionary: bool) -> bool:
    scripts = DICTIONARY_SCRIPTS if use_dictionary else UNSPACED_SCRIPTS
    return bool(UNSPACED_LETTER.match(character) and regex.match(f"[{scripts}]", character))
