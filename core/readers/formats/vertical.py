"""Vertical files of CWB, Sketch Engine and TreeTagger, with one token or XML tag per line."""

import html
import re
from collections.abc import Sequence
from itertools import filterfalse, islice, zip_longest
from typing import NamedTuple

from phrasescope.readers.content import FileContent, ReadSelection, assign_part_names
from phrasescope.readers.detokenization import Detokenizer

ELEMENT_TAG = re.compile(r"\s*<(/?)([\w:.?!-]+)([^\t]*?)(/?)>\s*")
_ATTRIBUTE = re.compile(r"""([\w:.-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"']+))""")
_COLUMN_DECLARATION = re.compile(r"#vrt positional-attributes:(.*?)-->")
_TOKEN_LINE = re.compile(r"\S+(\t[^\t ]*)+")
_SAMPLE_TOKENS = 500


def is_vertical(lines: Sequence[str]) -> bool:
    """Return whether `lines` are single tokens, with XML elements or a column of tags.

    This detects vertical files whose extension does not identify the format.
    """
    tokens = [line for line in lines if not ELEMENT_TAG.fullmatch(line)]
    rows = [line.split("\t") for line in tokens if _TOKEN_LINE.fullmatch(line)]
    has_tags = any(
        "".join(cells).isupper() and "".join(cells).isascii()
        for cells in [*zip(*rows, strict=False)][1:]
    )
    return len(rows) > max(2, 0.8 * len(tokens)) and (has_tags or len(tokens) < len(lines))


def read_vertical(text: str, _selection: ReadSelection) -> FileContent:
    """Read `text`, starting a new document whenever the enclosing elements or the
    speaker change.
    """
    lines = text.split("\n")
    columns, structure, documents = (
        _detect_column_layout(text, lines),
        _StructureState(),
        [Detokenizer()],
    )
    for line in lines:
        if "<" in line and (element := ELEMENT_TAG.fullmatch(line)):
            if element[2] == "g":
                documents[-1].remove_trailing_space()
            elif structure.handle_tag(*element.groups()):
                documents[-1].end_line()
        elif line.strip():
            if structure.has_changed:
                documents.append(Detokenizer(_merge_attributes(structure.enclosing_elements)))
            structure.has_changed, structure.is_in_text = False, True
            documents[-1].add_token(*columns.parse_token(line))
        elif not structure.open_blocks:
            documents[-1].end_line()
    texts = assign_part_names((document.build_text() for document in documents), "text")
    return FileContent(texts, line_layout="sentences" if structure.has_sentences else "paragraphs")


class _StructureState:
    """Tracks the open elements, except those that open within the text, such as a name."""

    def __init__(self) -> None:
        self.enclosing_elements: dict[str, dict[str, str]] = {}
        self.open_blocks: set[str] = set()
        self.has_changed = self.has_sentences = self.is_in_text = False

    def handle_tag(
        self, closing_slash: str, name: str, attribute_text: str, self_closing_slash: str
    ) -> bool:
        """Update the state for one XML tag, and return whether the tag ends a line of text."""
        attributes = {
            key: html.unescape("".join(value)) for key, *value in _ATTRIBUTE.findall(attribute_text)
        }
        if name in ("s", "sentence", "p", "paragraph"):
            self.has_sentences |= name[0] == "s"
            (
                self.open_blocks.discard
                if closing_slash or self_closing_slash
                else self.open_blocks.add
            )(name)
            speaker = {key: attributes[key] for key in ("speaker", "who") if key in attributes}
            if not closing_slash and speaker != self.enclosing_elements.get(name, {}):
                self.enclosing_elements[name], self.has_changed = speaker, True
        elif closing_slash and name in self.enclosing_elements:
            del self.enclosing_elements[name]
            self.open_blocks.clear()
            self.has_changed = True
        elif closing_slash or self_closing_slash or name[0] in "?!":
            return False
        elif name in ("text", "doc", *self.enclosing_elements) or not (
            self.open_blocks or self.is_in_text
        ):
            self.enclosing_elements[name], self.has_changed = attributes, True
        else:
            return False
        self.is_in_text = False
        return True


class _ColumnLayout(NamedTuple):
    """The column index of each token attribute, or -1 if it is absent."""

    form_index: int
    lemma_index: int
    tag_index: int
    has_lemma_suffix: bool = False
    """Whether lemmas have a part-of-speech suffix, as in Sketch Engine's `cat-n`."""

    def parse_token(self, line: str) -> tuple[str, str, str]:
        cells = line.split("\t")
        cells = [*(map(html.unescape, cells) if "&" in line else cells), *[""] * max(*self, 1)]
        lemma = cells[self.lemma_index].strip("|").partition("|")[0]  # The first alternative.
        return (
            cells[self.form_index],
            lemma[:-2] if self.has_lemma_suffix else lemma,
            cells[self.tag_index],
        )


def _merge_attributes(enclosing_elements: dict[str, dict[str, str]]) -> dict[str, str]:
    metadata: dict[str, str] = {}
    for name, attributes in enclosing_elements.items():
        for key, value in attributes.items():
            metadata[key if metadata.get(key, value) == value else f"{name} {key}"] = value
    return metadata


def _detect_column_layout(text: str, lines: list[str]) -> _ColumnLayout:
    """Return the layout that `text` declares, or else infer it from `lines`.

    Numeric columns are skipped, and the lemma column is the first that resembles the word forms.
    """
    if declaration := _COLUMN_DECLARATION.search(text, 0, 2000):
        indices = {name.strip("/"): index for index, name in enumerate(declaration[1].split())}
        tag_index = next((indices[name] for name in ("pos", "upos", "tag") if name in indices), -1)
        return _ColumnLayout(indices.get("word", 0), indices.get("lemma", -1), tag_index)
    rows = islice((line.lower().split("\t") for line in lines if "\t" in line), _SAMPLE_TOKENS)
    cells_by_column = dict(enumerate(zip_longest(*rows, fillvalue="")))
    form_index, *other_indices = [
        index for index in cells_by_column if not all(map(str.isdigit, cells_by_column[index]))
    ] or [0]

    def is_similar_to_form(index: int) -> bool:
        pairs = zip(cells_by_column[form_index], cells_by_column[index], strict=True)
        return 3 * sum(word[:2] == cell.strip("|")[:2] for word, cell in pairs) > len(
            cells_by_column[form_index]
        )

    lemma_index, tag_index = (
        next(filter(is_similar_to_form, other_indices), -1),
        next(filterfalse(is_similar_to_form, other_indices), -1),
    )
    return _ColumnLayout(
        form_index,
        lemma_index,
        tag_index,
        all(cell[-2:-1] == "-" for cell in cells_by_column.get(lemma_index, [""])),
    )
