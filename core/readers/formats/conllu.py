"""CoNLL-U, the format of the Universal Dependencies treebanks."""

import re

from phrasescope.errors import CorpusError
from phrasescope.readers.content import FileContent, ReadSelection
from phrasescope.readers.detokenization import Detokenizer, join_contraction_labels

_BLANK_LINES = re.compile(r"\n\s*\n")
_NEW_DOCUMENT = re.compile(r"^# *newdoc\b(?: +id *= *(.*))?", re.MULTILINE)
_TEXT_COMMENT = re.compile(r"^# *text *= *(.*)", re.MULTILINE)
_TOKEN_ID = re.compile(r"(\d+)(?:-(\d+)|(\.\d+))?")


def read_conllu(text: str, _selection: ReadSelection) -> FileContent:
    documents = [Detokenizer()]
    for block in _BLANK_LINES.split(text):
        if newdoc_match := _NEW_DOCUMENT.search(block):
            documents.append(
                Detokenizer(part=(newdoc_match[1] or f"document {len(documents)}").strip())
            )
        tokens, text_match = _parse_tokens(block), _TEXT_COMMENT.search(block)
        if text_match:
            _add_aligned_tokens(documents[-1], tokens, text_match[1])
        else:
            for form, lemma, tag, misc in tokens:
                documents[-1].add_token(form, lemma, tag)
                if "SpaceAfter=No" in misc:
                    documents[-1].remove_trailing_space()
        documents[-1].end_line()
    return FileContent([document.build_text() for document in documents], line_layout="sentences")


def _add_aligned_tokens(document: Detokenizer, tokens: list[list[str]], sentence: str) -> None:
    """Add `tokens` with the spacing of `sentence`, the `# text` line, and any text that
    they omit.
    """
    for form, lemma, tag, _ in tokens:
        before, matched_form, after = sentence.partition(form)
        if matched_form:
            if before:
                document.add_token(before)
            document.add_token(form, lemma, tag)
            if not after[:1].isspace():
                document.remove_trailing_space()
            sentence = after.lstrip()
    document.add_token(sentence)


def _parse_tokens(block: str) -> list[list[str]]:
    """Return `[form, lemma, tag, misc]` for each surface token, skipping empty nodes.

    A multiword token joins the labels of its words: "du" has the lemma "de+le".
    """
    tokens: list[list[str]] = []
    last_covered_id = 0
    for line in block.split("\n"):
        if line.startswith("#") or not line.strip():
            continue
        cells = line.split("\t")
        if not (id_match := _TOKEN_ID.fullmatch(cells[0])) or len(cells) < 2:
            raise CorpusError(
                f"It is not CoNLL-U: “{line[:40]}” does not begin with a number and a tab. "
                "To read it as plain text, give it the extension .txt."
            )
        first_id, last_id, is_empty_node = id_match.groups()
        lemma, tag, xpos = ("" if cell == "_" else cell for cell in [*cells, "", "", ""][2:5])
        if is_empty_node:
            continue
        if int(first_id) > last_covered_id:
            last_covered_id = int(last_id or first_id)
            tokens.append([cells[1], lemma, tag or xpos, cells[-1]])
        elif tokens:
            tokens[-1][1:3] = map(
                join_contraction_labels, zip(tokens[-1][1:3], (lemma, tag or xpos), strict=True)
            )
    return tokens
