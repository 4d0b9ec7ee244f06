"""The format-independent content of a file, before sentence splitting."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from phrasescope.corpus.annotation import Token
from phrasescope.errors import CorpusError

type LineLayout = Literal["unknown", "sentences", "paragraphs", "printed"]


@dataclass(frozen=True)
class DocumentText:
    """One document's text. `part` identifies it within its file, as in "row 7"."""

    text: str
    part: str = ""
    metadata: Mapping[str, str] = field(default_factory=dict)
    first_line: int | None = None
    """The one-based line of the file at which `text` starts, or None if their lines differ."""
    tokens: Sequence[Token] = ()
    """The tokens of a pretokenized file. Their concatenation equals `text` without whitespace."""


@dataclass(frozen=True)
class FileContent:
    texts: Sequence[DocumentText]
    notes: Sequence[str] = ()
    line_layout: LineLayout = "unknown"
    """What one line of each text represents, if the format specifies it."""
    format: str = ""
    """The detected format's name, if it differs from the one that the extension implies."""
    columns: Sequence[str] = ()
    text_column: str = ""
    tiers: Sequence[str] = ()
    """The names of all available tiers, selected or not."""


@dataclass(frozen=True)
class ReadSelection:
    """The column, tiers or language that the user requested from a file."""

    column: str | None = None
    tiers: Sequence[str] = ()
    language: str | None = None

    def select_tiers(
        self, tiers: Sequence[str], default_tiers: Sequence[str]
    ) -> tuple[list[str], list[str]]:
        """Return the requested `tiers`, or else `default_tiers`, and a note on those omitted."""
        requested = {name.strip().casefold() for name in self.tiers}
        selected = (
            [name for name in tiers if name.casefold() in requested]
            if requested
            else list(default_tiers)
        )
        if tiers and not selected:
            raise ChoiceError(f"tier “{'” or “'.join(self.tiers)}”", tiers=tiers)
        omitted = [name for name in tiers if name not in selected]
        return selected, [f"tiers left out: {', '.join(omitted)}"] if omitted else []


class ChoiceError(CorpusError):
    """The requested column or tier is not among the file's `columns` or `tiers`."""

    def __init__(
        self, requested: str, columns: Sequence[str] = (), tiers: Sequence[str] = ()
    ) -> None:
        super().__init__(f"It has no {requested}. Choose one of: {', '.join([*columns, *tiers])}.")
        self.columns, self.tiers = columns, tiers


def assign_part_names(texts: Iterable[DocumentText], prefix: str) -> list[DocumentText]:
    """Return the nonempty `texts`. If there are several, set each empty `part` to `prefix` and a
    one-based number.
    """
    nonempty_texts = [text for text in texts if text.text.strip()]
    if len(nonempty_texts) == 1:
        return nonempty_texts
    return [
        replace(text, part=text.part or f"{prefix} {part_number}")
        for part_number, text in enumerate(nonempty_texts, 1)
    ]
