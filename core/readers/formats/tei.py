"""TEI, the BNC's XML, and any other XML."""

import html
import re
from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import Any, NamedTuple

from lxml import etree

from phrasescope.corpus.word_boundaries import UNSPACED_LETTER
from phrasescope.errors import CorpusError
from phrasescope.readers.content import DocumentText, FileContent, ReadSelection, assign_part_names
from phrasescope.readers.detokenization import Detokenizer, join_contraction_labels
from phrasescope.readers.line_unwrapping import join_lines

_BLOCK_TAGS = {
    *("div", "p", "ab", "s", "u", "sp", "lg", "l", "head", "label", "item", "row", "cell"),
    *("opener", "closer", "trailer", "salute", "signed", "dateline", "byline", "titlePart"),
}
_IGNORED_TAGS = {"note", "fw", "speaker", "del", "figDesc", "desc", "linkGrp"}
_WORD_SEPARATOR_TAGS = {"pause", "vocal", "kinesic", "incident", "gap", "space", "stage"}
_TOKEN_TAGS = ("w", "pc", "c")
_METADATA_PATHS = {
    "title": "{*}teiHeader//{*}titleStmt/{*}title",
    "author": "{*}teiHeader//{*}titleStmt/{*}author",
    "date": "{*}teiHeader//{*}settingDesc//{*}date",
}
_XML_ID_ATTRIBUTE = "{http://www.w3.org/XML/1998/namespace}id"
_PARAGRAPH, _BREAK, _JOIN = "\0", "\1", "\2"
_INTRAWORD_BREAK = re.compile(
    rf"[¬\xad]\s*+[{_BREAK}{_JOIN}\n][\s{_BREAK}{_JOIN}]*|(?:-|(?<!\s))\s*+{_JOIN}\s*"
)
_UNIVERSAL_TAG = re.compile(r"UPosTag=(\w+)")
_OPENING_MARKS = tuple("([{«“‘¿¡")


class _Fragment(NamedTuple):
    speaker: str
    text: str
    token: Any = None


def parse_xml(text: str) -> Any:
    parser = etree.XMLParser(
        encoding="utf-8",
        resolve_entities=False,
        no_network=True,
        huge_tree=True,
        remove_comments=True,
        remove_pis=True,
    )
    try:
        return etree.fromstring(text.lstrip().encode(), parser)
    except etree.XMLSyntaxError as error:
        raise CorpusError(f"It is not well-formed XML: {error.msg}. Fix it.") from None


def read_xml(text: str, _selection: ReadSelection) -> FileContent:
    """Return one document per TEI element or speaker turn. Other XML is a single document."""
    root = parse_xml(text)
    tei_elements = list(root.iter("{*}TEI", "{*}TEI.2", "bncDoc"))
    if not tei_elements:
        etree.strip_elements(root, "{*}teiHeader", with_tail=False)
        plain_text = _format_paragraphs(
            "".join(fragment.text for fragment in _iter_fragments(root, "", is_tei=False))
        )
        return FileContent([DocumentText(plain_text)], ["not TEI: all its text was read"])
    metadata_by_person = {
        person.get(_XML_ID_ATTRIBUTE): _extract_person_metadata(person)
        for person in root.iter("{*}person")
    }
    texts = assign_part_names(
        (
            text
            for tei_element in tei_elements
            for text in _iter_document_texts(tei_element, metadata_by_person)
        ),
        "text",
    )
    has_sentences = all(document.tokens for document in texts) and root.find(".//{*}s") is not None
    return FileContent(texts, line_layout="sentences" if has_sentences else "unknown", format="TEI")


def _iter_document_texts(
    tei_element: Any, metadata_by_person: Mapping[str, dict[str, str]]
) -> Iterator[DocumentText]:
    bodies = (
        tei_element.findall("{*}text/{*}body")
        or tei_element.findall("{*}text")
        or tei_element.xpath("wtext|stext")
    )
    header_metadata = {
        name: _extract_metadata_value(element)
        for name, path in _METADATA_PATHS.items()
        if (element := tei_element.find(path)) is not None
    }
    fragments = [
        fragment
        for body in bodies
        for fragment in (*_iter_fragments(body, ""), _Fragment("", _PARAGRAPH))
    ]
    tokens = [fragment.token for fragment in fragments if fragment.token is not None]
    token_character_count = sum(
        len(fragment.text) for fragment in fragments if fragment.token is not None
    )
    is_tokenized = 2 * token_character_count > sum(
        len(fragment.text.strip()) for fragment in fragments if fragment.text != _PARAGRAPH
    )
    has_joins = any(token.get("join") for token in tokens)
    has_spaces = not has_joins and any(
        f"{token.text or ''}{token.tail or ''}"[-1:].isspace()
        for token in tokens
        if token.getnext() is not None
    )
    for speaker, turn in groupby(fragments, lambda fragment: fragment.speaker):
        metadata = header_metadata | (
            {"speaker": speaker} | metadata_by_person.get(speaker, {}) if speaker else {}
        )
        if is_tokenized:
            yield _detokenize_fragments(list(turn), metadata, has_spaces, has_joins)
        else:
            yield DocumentText(
                _format_paragraphs("".join(fragment.text for fragment in turn)), metadata=metadata
            )


def _extract_person_metadata(person: Any) -> dict[str, str]:
    name, sex = (
        person.find("{*}persName"),
        person.get("sex") or "".join(person.xpath("*[local-name()='sex']/@value")),
    )
    metadata = {"speaker": "" if name is None else _extract_metadata_value(name), "sex": sex}
    return {key: value for key, value in metadata.items() if value}


def _extract_metadata_value(element: Any) -> str:
    """Return the `when` attribute of `element` (a date), or its text without `idno` and `note`."""
    etree.strip_elements(element, "{*}idno", "{*}note", with_tail=False)
    text = (
        "".join(element.itertext())
        if (element.text or "").strip()
        else " ".join(element.itertext())
    )
    return element.get("when") or " ".join(text.split())


def _format_paragraphs(text: str) -> str:
    text = _INTRAWORD_BREAK.sub("", text).replace(_BREAK, "\n")
    return "\n\n".join(join_lines(block.split("\n")) for block in text.split(_PARAGRAPH))


def _detokenize_fragments(
    fragments: list[_Fragment], metadata: dict[str, str], has_spaces: bool, has_joins: bool
) -> DocumentText:
    """Join `fragments` into a text, with the file's whitespace if `has_spaces`, according to the
    `join` attributes if `has_joins`, or else by the usual punctuation rules.
    """
    detokenizer, previous_text = Detokenizer(metadata), ""
    for _, text, token in fragments:
        if text == _PARAGRAPH:
            detokenizer.end_line()
            continue
        if text.isspace():
            previous_text = text
            continue
        form = text if text.isprintable() else _format_paragraphs(text)
        join = "" if token is None else token.get("join", "")
        if has_spaces:
            is_attached = not previous_text[-1:].isspace() and not text[0].isspace()
        elif has_joins:
            is_attached = join in ("left", "both")
        else:
            is_closing = not form.lstrip()[:1].isalnum() and not form.startswith(_OPENING_MARKS)
            is_attached = (
                is_closing or previous_text in _OPENING_MARKS or bool(UNSPACED_LETTER.match(form))
            )
        if is_attached and form.strip():
            detokenizer.remove_trailing_space()
        detokenizer.add_token(form, *_extract_lemma_and_tag(token))
        if join in ("right", "both"):
            detokenizer.remove_trailing_space()
        previous_text = text
    return detokenizer.build_text()


def _extract_lemma_and_tag(token: Any) -> tuple[str, str]:
    """Return the lemma and tag of `token`. A contraction stores them in empty `w` children."""
    if token is None:
        return "", ""
    if len(token) and (parts := [_extract_lemma_and_tag(part) for part in token.findall("{*}w")]):
        return join_contraction_labels(lemma for lemma, _ in parts), join_contraction_labels(
            tag for _, tag in parts
        )
    universal_tag_match = _UNIVERSAL_TAG.match(token.get("msd", ""))
    tag = (
        token.get("c5")
        or token.get("pos")
        or (universal_tag_match[1] if universal_tag_match else token.get("type", ""))
    )
    return token.get("lemma") or token.get("hw", ""), tag


def _iter_fragments(element: Any, speaker: str, is_tei: bool = True) -> Iterator[_Fragment]:
    """Yield the text of `element`, with `_PARAGRAPH` around blocks and `_JOIN` in split words."""
    if element.text:
        yield _Fragment(speaker, element.text)
    has_inline_children = is_tei or any(
        (text or "").strip() for text in [element.text, *(child.tail for child in element)]
    )
    for child in element:
        if child.tag is etree.Entity:  # Known names such as &eacute; only: nothing is fetched.
            yield _Fragment(speaker, html.unescape(child.text))
        elif not (is_tei and _is_ignored(child)):
            yield from _iter_child_fragments(child, speaker, is_tei, has_inline_children)
        if child.tail:
            yield _Fragment(speaker, child.tail)


def _iter_child_fragments(
    child: Any, speaker: str, is_tei: bool, is_inline: bool
) -> Iterator[_Fragment]:
    tag = _get_local_name(child)
    if tag in _TOKEN_TAGS:
        token_text = (
            "".join(fragment.text for fragment in _iter_fragments(child, ""))
            if len(child)
            else child.text
        )
        if token_text:
            yield _Fragment(speaker, token_text, child)
        return
    if tag in ("lb", "pb", "cb", "br"):
        yield _Fragment(speaker, _JOIN if child.get("break") == "no" else _BREAK)
    elif tag in _WORD_SEPARATOR_TAGS:
        yield _Fragment(speaker, " ")
    elif tag in ("u", "sp"):
        speaker = child.get("who", "").replace("#", "") or " ".join(
            child.findtext("{*}speaker", "").split()
        ).strip(".:")
    paragraph_breaks = [_Fragment(speaker, _PARAGRAPH)] * (tag in _BLOCK_TAGS or not is_inline)
    yield from (*paragraph_breaks, *_iter_fragments(child, speaker, is_tei), *paragraph_breaks)


def _is_ignored(element: Any) -> bool:
    """Return whether `element` is in `_IGNORED_TAGS`, or is a variant reading.

    Only the editor's reading of a `choice` is read, and only one reading of an `app`.
    """
    tag = _get_local_name(element)
    if tag == "rdg":
        apparatus = next(element.iterancestors("{*}app"), element.getparent())
        return apparatus.find(".//{*}lem") is not None or apparatus.find(".//{*}rdg") is not element
    is_variant = tag in ("sic", "orig", "abbr") and _get_local_name(element.getparent()) == "choice"
    return is_variant or tag in _IGNORED_TAGS


def _get_local_name(element: Any) -> str:
    return element.tag.rpartition("}")[2]
