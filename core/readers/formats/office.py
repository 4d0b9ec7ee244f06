"""Word processor formats: docx, ODT and RTF. Their slow libraries are imported lazily."""

import io
import re

from lxml import etree

from phrasescope.readers.content import DocumentText, FileContent, ReadSelection
from phrasescope.readers.sources import open_zip

_FALLBACK_TAG = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_ODT_NAMESPACE = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
_ODT_IGNORED_TAGS = (
    "{*}annotation",
    "{*}desc",
    "{*}title",
    *(_ODT_NAMESPACE + tag for tag in ("note", "tracked-changes", "ruby-text")),
)
_ODT_SPACES = {
    f"{_ODT_NAMESPACE}s": " ",
    f"{_ODT_NAMESPACE}tab": " ",
    f"{_ODT_NAMESPACE}line-break": "\n",
}


def read_docx(data: bytes, _selection: ReadSelection) -> FileContent:
    """Read the body in reading order, including tables, text boxes and tracked insertions."""
    import docx
    from docx.oxml.ns import qn

    open_zip(data)  # Only to check its unpacked size.
    body = docx.Document(io.BytesIO(data)).element.body
    hidden_runs = body.xpath(".//w:r[w:rPr/w:vanish[not(@w:val='0' or @w:val='false')]]")
    for ignored_element in [
        *body.iter(_FALLBACK_TAG, qn("w:moveFrom"), qn("w:del"), qn("w:rt")),
        *hidden_runs,
    ]:
        ignored_element.getparent().remove(ignored_element)
    for page_break in body.iter(qn("w:br")):
        page_break.attrib.clear()  # python-docx gives text only for a line break
    paragraph_tag = qn("w:p")
    paragraphs = (
        "".join(
            run.text
            for run in paragraph.iter(qn("w:r"))
            if next(run.iterancestors(paragraph_tag)) is paragraph
        )
        for paragraph in body.iter(paragraph_tag)
    )
    return FileContent([DocumentText("\n\n".join(paragraphs))])


def read_odt(data: bytes, _selection: ReadSelection) -> FileContent:
    body = etree.fromstring(open_zip(data).read("content.xml")).find("{*}body")
    etree.strip_elements(body, *_ODT_IGNORED_TAGS, with_tail=False)
    for space in body.iter(*_ODT_SPACES):
        space.text = _ODT_SPACES[space.tag]
    for paragraph in body.iter(f"{_ODT_NAMESPACE}p", f"{_ODT_NAMESPACE}h"):
        paragraph.text, paragraph.tail = f"\n{paragraph.text or ''}", f"\n{paragraph.tail or ''}"
    return FileContent([DocumentText("".join(body.itertext()))])


def read_rtf(text: str, _selection: ReadSelection) -> FileContent:
    from striprtf.striprtf import rtf_to_text

    # striprtf separates table cells with "|", and returns an emoji as a surrogate pair.
    plain_text = rtf_to_text(re.sub(r"\\cell\b", r"\\par", text), errors="replace")
    return FileContent(
        [DocumentText(plain_text.encode("utf-16", "surrogatepass").decode("utf-16", "replace"))]
    )
