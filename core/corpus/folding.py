"""Normalisers, which map equivalent spellings to one. Each accepts one word or many lines."""

import unicodedata
from collections.abc import Callable
from dataclasses import dataclass

import regex

type Normaliser = Callable[[str], str]

_DOTLESS_LANGUAGES = ("tr", "az")
# Accents, and the vowel points that Hebrew and Arabic usually omit. The vowel signs of Indian
# scripts and Thai, the voicing marks of kana, and the breve of й distinguish words, so are kept.
_OPTIONAL_MARKS = regex.compile(
    r"[[\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff\u0591-\u05c7\u0610-\u06ed]&&\p{Mn}](?<![иИ]\u0306)"
    r"|\N{ARABIC TATWEEL}",
    regex.V1,
)
_DETACHED_CLITIC = regex.compile(r"' (?=[sS]\b)")


def preserve_spelling(text: str) -> str:
    """Return `text` unchanged: the identity normaliser."""
    return text


def unify_apostrophes(text: str) -> str:
    """Replace ’ with the ASCII apostrophe. Phrase mining applies no other normalisation."""
    return text.replace("’", "'")


def fold_to_lower_case(text: str) -> str:
    """Unify apostrophes and lower-case `text`: the only normalisation for Dice and Gravity. ς is
    mapped to σ, because `str.lower` chooses between them by the next character.
    """
    return unify_apostrophes(text).lower().replace("ς", "σ")


def unify_all_apostrophes(text: str) -> str:
    """Replace ’ and ʼ with the ASCII apostrophe. Unicode classifies ʼ as a letter, but people type
    it as an apostrophe, so only language-aware code applies this.
    """
    return unify_apostrophes(text).replace("ʼ", "'")


def to_lower_case(text: str, language: str) -> str:
    """Return `text` as `language` spells it in lower case. Unlike `Folding`, this keeps ß and ς."""
    return _lower_capital_i(text, language).lower()


def _lower_capital_i(text: str, language: str) -> str:
    if language in _DOTLESS_LANGUAGES:
        text = text.replace("I", "ı")
    return text.replace("İ", "i")


@dataclass(frozen=True)
class Folding:
    """The normaliser for searches and frequencies. It folds case by Unicode's rules for `language`,
    and unifies the three apostrophes.
    """

    language: str
    match_case: bool = False
    ignore_marks: bool = False

    def __call__(self, text: str) -> str:
        text = unify_all_apostrophes(text)
        if self.language == "en":
            text = _DETACHED_CLITIC.sub("'", text)
        if not self.match_case:
            text = _lower_capital_i(text, self.language).casefold()
        if self.ignore_marks:
            unmarked = _OPTIONAL_MARKS.sub("", unicodedata.normalize("NFD", text))
            text = unicodedata.normalize("NFC", unmarked).replace("ı", "i")
        return text
