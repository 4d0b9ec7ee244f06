"""Reconstruct a document's text from the tokens of a pretokenized file."""

from collections.abc import Iterable, Mapping

from phrasescope.corpus.annotation import LEMMA_SEPARATOR, Token
from phrasescope.readers.content import DocumentText
from phrasescope.readers.normalization import normalize_characters

_LEMMA_PLACEHOLDERS = frozenset(("_", "<unknown>", "@card@", "__UNDEF__"))


class Detokenizer:
    """Accumulates tokens and the whitespace between them into a `DocumentText`."""

    def __init__(self, metadata: Mapping[str, str] | None = None, part: str = "") -> None:
        self.metadata, self._part = metadata or {}, part
        self._fragments: list[str] = []
        self._tokens: list[Token] = []

    def add_token(self, form: str, lemma: str = "", tag: str = "") -> None:
        """Append `form` and a space. Each word of a multiword `form` gets `lemma` and `tag`."""
        for word in (
            [form] if form.isascii() and form.isalnum() else normalize_characters(form).split()
        ):
            self._tokens.append((word, "" if lemma in _LEMMA_PLACEHOLDERS else lemma, tag))
            self._fragments += word, " "

    def remove_trailing_space(self) -> None:
        """Remove the space after the last token, so that the next token attaches to it."""
        if self._fragments and self._fragments[-1] == " ":
            self._fragments.pop()

    def end_line(self) -> None:
        self.remove_trailing_space()
        self._fragments.append("\n")

    def add_line(self, tokens: Iterable[Iterable[str]]) -> None:
        for token in tokens:
            self.add_token(*token)
        self.end_line()

    def build_text(self) -> DocumentText:
        return DocumentText(
            "".join(self._fragments), self._part, self.metadata, tokens=self._tokens
        )


def join_contraction_labels(parts: Iterable[str]) -> str:
    """Return a contraction's lemma or tag, given those of its words in `parts`."""
    return LEMMA_SEPARATOR.join(filter(None, parts))
