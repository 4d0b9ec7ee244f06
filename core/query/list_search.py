"""`Search`: a text filter for the rows of an inventory."""

from dataclasses import dataclass

from phrasescope.corpus.folding import Folding
from phrasescope.corpus.lemmas import has_tags
from phrasescope.corpus.model import Corpus, normalize_line
from phrasescope.corpus.word_boundaries import UNSPACED_LETTER
from phrasescope.errors import require_choice
from phrasescope.formatting import format_match_position
from phrasescope.options import MATCH_POSITIONS
from phrasescope.query.patterns import wildcards
from phrasescope.query.patterns.syntax import escape_except_wildcards, escape_pattern, has_operators
from phrasescope.query.patterns.wildcards import ANY_WILDCARD, LETTER_CLASSES, split_characters
from phrasescope.query.search import Hits, Query


@dataclass(frozen=True)
class Search:
    r"""A search among the entries of a list, for `inventory.query` and `ps.search`.

    Args:
        text: `*` matches any characters within a word and `?` matches one. `\*` and `\?` are
            literal. A lemma, tag, choice or gap is as for `find`, and matches whole words.
        place: Where in an entry `text` must match: "contains", "words" (as whole words), "starts",
            "ends" or "equals". An entry's leading and trailing spaces may be omitted.
        ignore_case: Whether to fold case, by the rules of the corpus's language.
        wildcards: If False, every character of `text` is literal.
        ignore_marks: Whether to ignore accents, and Arabic and Hebrew vowel marks.

    Example:
        >>> analysis.inventory("lexicon").query(ps.Search("wom?n", "equals")).frame.text.iloc[0]
        'women'
    """

    text: str
    place: str = "contains"
    ignore_case: bool = True
    wildcards: bool = True
    ignore_marks: bool = False

    def __str__(self) -> str:
        case_label = "any case" if self.ignore_case else "this case"
        marks_label = ", any accents" if self.ignore_marks else ""
        return f"“{self.text}” ({format_match_position(self.place)}, {case_label}{marks_label})"

    def in_text(self, corpus: Corpus) -> Hits:
        """Return the matching words in the running text of `corpus`. There, "starts" and "ends"
        refer to words instead of entries.
        """
        query = self.to_word_query(corpus) if self.has_operators(corpus) else self.as_query()
        return query.hits(corpus)

    def has_operators(self, corpus: Corpus) -> bool:
        """Whether `text` has a lemma, a choice, a gap or one of the tags of `corpus`."""
        return self.wildcards and has_operators(self.text, has_tags(corpus))

    def to_word_query(self, corpus: Corpus) -> Query:
        """Return the query for `text` as whole words of `corpus`, whatever `place` is."""
        pattern = normalize_line(self.text).replace("␣", " ")
        if self.wildcards and not self.has_operators(corpus):
            pattern = escape_except_wildcards(pattern)
        return Query(pattern, not self.ignore_case, self.ignore_marks, self.wildcards)

    def as_query(self) -> Query:
        """Return the equivalent query for running text. A wildcard is added at each end of `text`
        at which `place` allows the word to continue.
        """
        require_choice("place", self.place, MATCH_POSITIONS)
        pattern = (escape_except_wildcards if self.wildcards else escape_pattern)(
            normalize_line(self.text)
        )
        if self.place in ("contains", "ends") and _is_spaced_letter(pattern[:1]):
            pattern = ANY_WILDCARD + pattern
        if self.place in ("contains", "starts") and _is_spaced_letter(pattern[-1:]):
            pattern += ANY_WILDCARD
        return Query(pattern, not self.ignore_case, self.ignore_marks)

    def expression(self, folding: Folding) -> str:
        """Return the regular expression that matches entries normalized by `folding`."""
        require_choice("place", self.place, MATCH_POSITIONS)
        body = wildcards.build_regex(
            split_characters(folding(normalize_line(self.text)), self.wildcards)
        )
        if self.place == "words":
            prefix = "" if UNSPACED_LETTER.match(self.text[:1]) else f"(?:^|[^{LETTER_CLASSES}])"
            suffix = "" if UNSPACED_LETTER.match(self.text[-1:]) else f"(?:$|[^{LETTER_CLASSES}])"
        else:
            prefix = "^ ?" if self.place in ("starts", "equals") else ""
            suffix = " ?$" if self.place in ("ends", "equals") else ""
        return prefix + body + suffix


def _is_spaced_letter(character: str) -> bool:
    return character.isalnum() and not UNSPACED_LETTER.match(character)
