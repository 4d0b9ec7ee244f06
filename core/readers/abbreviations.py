"""Learn from one file which periods mark abbreviations and ordinals, not sentence ends."""

import re
from collections import Counter

from phrasescope.readers.languages import ORDINAL_PERIOD_LANGUAGES
from phrasescope.runtime.caching import cache_on_instance

_WORD = re.compile(r"\w+\.?")
_WORD_BEFORE = re.compile(r"(?:(\w+) )?(?<!\w)(\w+)\.\Z")
_WORD_AFTER = re.compile(r"\s*(\w+)")
_WORD_PERIOD_AND_NEXT_CHARACTER = re.compile(r"\b(\w+)\.(?: (\w)|,)")
_BEFORE_GERMAN_ORDINAL = re.compile(
    r"(?i)|d(?:e[mnrs]|ie|as)|[ai]m|[ai]ns|vom|zu[mr]|beim|ab|bis|seit|und|oder|als"
    r"|(?:[mdsk]?ein|ihr|unser|eur|jed|dies)(?:e[mnrs]?)?"
)
_MAX_ABBREVIATION_LENGTH = 6


class AbbreviationModel:
    """Classifies periods by the word counts of `sample` and the rules of `language`."""

    def __init__(self, language: str | None = None, sample: str = "") -> None:
        self.language, self._sample = language, sample

    def is_sentence_internal(self, before: str, after: str) -> bool:
        """Return whether the sentence continues into `after` past the period that ends `before`."""
        last_word = before[:-1].rpartition(" ")[2]
        if (
            after[1:2].isupper()
            and last_word.isalpha()
            and after[0] == " "
            and last_word not in self._abbreviations
        ):
            return False  # Fast path: by far the most common case.
        before_match, after_match = _WORD_BEFORE.search(before), _WORD_AFTER.match(after)
        if not before_match or not after_match or "\n" in after_match[0]:
            return False
        previous_word, word, next_word = before_match[1] or "", before_match[2], after_match[1]
        if next_word[0].islower():
            is_attached = after_match.start(1) == 0  # As in a URL.
            return (
                is_attached
                or word.isdigit()
                or (self._capitalizes_sentences and not self._is_usually_without_period(word))
            )
        if word.isdigit():
            is_label = (
                previous_word[:1].isupper()
                and not self._is_usually_lowercase(previous_word)
                and len(previous_word) > 3
            )
            is_ordinal = (
                self.language in ORDINAL_PERIOD_LANGUAGES and len(word) < 4 and not is_label
            )
            if self.language == "de":  # German also capitalizes the noun after an ordinal.
                is_ordinal &= bool(_BEFORE_GERMAN_ORDINAL.fullmatch(previous_word))
            return is_ordinal and not self._is_usually_lowercase(next_word)
        return word in self._abbreviations and not self._is_usually_lowercase(next_word)

    def _is_usually_without_period(self, word: str) -> bool:
        return self._word_counts[word] > self._word_counts[f"{word}."]

    def _is_usually_lowercase(self, word: str) -> bool:
        """Return whether `word` is capitalized but often lowercase in the sample, which indicates a
        sentence start.
        """
        return word[0].isupper() and 2 * self._word_counts[word.lower()] > self._word_counts[word]

    @property
    @cache_on_instance()
    def _word_counts(self) -> Counter[str]:
        return Counter(_WORD.findall(self._sample))

    @property
    @cache_on_instance()
    def _capitalizes_sentences(self) -> bool:
        """Whether most lines, or most words after a period, start with an uppercase letter."""
        line_initials = [line[0] for line in self._sample.split("\n") if line[:1].isalpha()]
        initials_after_period = [
            initial
            for _, initial in _WORD_PERIOD_AND_NEXT_CHARACTER.findall(self._sample)
            if initial.isalpha()
        ]
        return any(
            2 * sum(map(str.isupper, initials)) > len(initials)
            for initials in (line_initials, initials_after_period)
        )

    @property
    @cache_on_instance()
    def _abbreviations(self) -> set[str]:
        """Short words that always have a period, and occur with it mid-sentence at least twice."""
        mid_sentence_counts = Counter(
            word
            for word, next_initial in _WORD_PERIOD_AND_NEXT_CHARACTER.findall(self._sample)
            if not next_initial.isupper()
        )
        return {
            word
            for word, count in mid_sentence_counts.items()
            if count > 1 and len(word) <= _MAX_ABBREVIATION_LENGTH and not self._word_counts[word]
        }
