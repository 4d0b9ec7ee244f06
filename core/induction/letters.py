"""Word boundaries that Unicode properties alone make possible or mandatory."""

import unicodedata
from dataclasses import dataclass
from typing import Self

import numpy as np
import regex

from phrasescope.runtime.jit import Array

# A letter, in this package, is a grapheme cluster plus any characters inseparable from it.
_LETTER_OR_OTHER_PATTERN = regex.compile(
    r"""
    \s
    | \p{GCB=Prepend}+ (?=\s)                          # as a grapheme, it would take the space
    | (?: (?=\d) \X )+
    | (?=\p{L})
      (?: \p{Logical_Order_Exception} (?=\p{L}) )*     # a vowel written before its consonant
      \X
      (?:
          (?= [\p{InSC=Vowel_Dependent}--\p{Logical_Order_Exception}]
            | [[\p{lb=CJ}\p{lb=NS}]&&\p{L}]            # small kana, marks of length and repetition
            | \p{L} \p{M}? [\p{InSC=Consonant_Killer}\p{InSC=Pure_Killer}]  # it has no vowel
            | (?<=\p{InSC=Invisible_Stacker}) \p{L}    # it is written under the one before
          ) \X
      )*
    | \X
    """,
    regex.V1 | regex.VERBOSE,
)
_JOINERS = frozenset("-‐‑'’")
_NO_SCRIPT = 0
# Phonetic transcription mixes these within a word.
_SCRIPT_ALIASES = {"GREEK": "LATIN", "MODIFIER": "LATIN"}


@dataclass(frozen=True, eq=False)
class Letters:
    """A text as a sequence of letters and other tokens. Gap i precedes letter i."""

    ids: Array
    """uint32 (letters,): the case-insensitive id of each letter."""
    scripts: Array
    """int64 (letters,): the script id of each letter; 0 for spaces, punctuation and numbers."""
    offsets: Array
    """int64 (letters + 1,): the character offset of each gap in the text."""
    forced_cuts: Array
    """bool (letters + 1,): the gaps that no word spans."""

    @classmethod
    def from_text(cls, text: str) -> Self:
        form_ids, forms = _factorize(_LETTER_OR_OTHER_PATTERN.findall(text))
        ids, _ = _factorize([form.casefold() for form in forms])
        scripts, script_names = _factorize(["", *map(_get_script, forms)])
        scripts = scripts[1:][form_ids].astype(np.int64)
        form_lengths, is_upper, is_lower, is_joiner = np.array(
            [(len(form), form.isupper(), form.islower(), form in _JOINERS) for form in forms]
        ).T
        is_upper, is_lower, is_joiner = (
            mask.astype(np.bool_)[form_ids] for mask in (is_upper, is_lower, is_joiner)
        )

        is_cased = (is_upper | is_lower) & (scripts != _NO_SCRIPT)
        inner_joiners = np.flatnonzero(is_cased[:-2] & is_joiner[1:-1] & is_cased[2:]) + 1
        scripts[inner_joiners] = scripts[inner_joiners - 1]

        can_join = np.array(
            [[_can_join_scripts(left, right) for right in script_names] for left in script_names]
        )
        forced_cuts = np.ones(len(form_ids) + 1, np.bool_)
        forced_cuts[1:-1] = ~can_join[scripts[:-1], scripts[1:]]
        forced_cuts[1:-1] |= is_lower[:-1] & is_upper[1:]  # the|Union
        forced_cuts[1:-2] |= is_upper[:-2] & is_upper[1:-1] & is_lower[2:]  # US|Army
        return cls(
            ids[form_ids], scripts, np.append(0, np.cumsum(form_lengths[form_ids])), forced_cuts
        )

    def get_letter_spans(self, cuts: Array) -> tuple[Array, Array]:
        """Return the starts and stops of the spans between `cuts`, bool (letters + 1,), omitting
        spaces, punctuation and numbers.
        """
        gaps = np.flatnonzero(cuts)
        is_letter_span = self.scripts[gaps[:-1]] != _NO_SCRIPT
        return gaps[:-1][is_letter_span], gaps[1:][is_letter_span]


def _factorize(items: list[str]) -> tuple[Array, list[str]]:
    """Return the id of each item, and the distinct items in order of first appearance."""
    item_ids = {item: item_id for item_id, item in enumerate(dict.fromkeys(items))}
    return np.fromiter(map(item_ids.__getitem__, items), np.uint32, len(items)), list(item_ids)


def _get_script(form: str) -> str:
    """Return the first word of the Unicode name of `form` (THAI, CJK), or "" for a non-letter."""
    if not form[0].isalpha():
        return ""
    normalized = unicodedata.normalize("NFKC", form[0])[0]  # not FULLWIDTH or HALFWIDTH
    name = unicodedata.name(normalized, "UNNAMED").split()[0]
    return _SCRIPT_ALIASES.get(name, name)


def _can_join_scripts(left: str, right: str) -> bool:
    """Return whether script `right` can follow script `left` within a word. They must be equal,
    except that a hiragana suffix can follow an ideograph.
    """
    return left == right != "" or (left, right) == ("CJK", "HIRAGANA")
