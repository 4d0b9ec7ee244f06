"""HTML, and the formats that are read as HTML: Markdown and EPUB."""

import posixpath
import re
from urllib.parse import unquote

import lxml.html
from inscriptis.css_profiles import CSS_PROFILES
from inscriptis.html_engine import Inscriptis
from inscriptis.model.config import ParserConfig
from lxml import etree

from phrasescope.errors import CorpusError
from phrasescope.readers.content import DocumentText, FileContent, ReadSelection
from phrasescope.readers.decoding import decode_text
from phrasescope.readers.normalization import remove_gutenberg_boilerplate
from phrasescope.readers.sources import open_zip

_IGNORED_TAGS = (
    "script",
    "style",
    "nav",
    "noscript",
    "template",
    "svg",
    "select",
    "rt",
    "rp",
    "title",
)
_BLOCK_TAGS = (
    "table", "tr", "td", "th", "caption", "ul", "ol", "li", "dl", "dt", "dd", "section", "article",
    "aside", "header", "footer", "main", "figure", "figcaption", "details", "summary", "address",
    "blockquote", "center", "form", "fieldset", "legend", "hr",
)  # fmt: skip


def read_html(text: str, _selection: ReadSelection) -> FileContent:
    return FileContent([DocumentText(_extract_visible_text(text))])


def read_markdown(text: str, _selection: ReadSelection) -> FileContent:
    """Read the rendered text, without front matter and fenced code blocks."""
    from markdown_it import MarkdownIt
    from mdit_py_plugins.front_matter import front_matter_plugin

    parser = MarkdownIt().enable(["table", "strikethrough"]).use(front_matter_plugin)
    tokens = [token for token in parser.parse(text) if token.type != "fence"]
    return FileContent(
        [DocumentText(_extract_visible_text(parser.renderer.render(tokens, parser.options, {})))],
        line_layout="paragraphs",
    )


def read_epub(data: bytes, _selection: ReadSelection) -> FileContent:
    """Read the chapters in reading order, as one document."""
    archive = open_zip(data)
    if "META-INF/rights.xml" in archive.namelist():
        raise CorpusError("It is an EPUB under copy protection. Use a copy without it.")
    package_path = (
        etree.fromstring(archive.read("META-INF/container.xml"))
        .find(".//{*}rootfile")
        .get("full-path")
    )
    package = etree.fromstring(archive.read(package_path))
    hrefs_by_id = {item.get("id"): unquote(item.get("href")) for item in package.iter("{*}item")}
    chapter_paths = (
        posixpath.join(posixpath.dirname(package_path), hrefs_by_id[itemref.get("idref")])
        for itemref in package.iter("{*}itemref")
    )
    chapters = (
        decode_text(archive.read(posixpath.normpath(name)), None)[0] for name in chapter_paths
    )
    tags_by_field = {"title": "title", "author": "creator"}
    metadata = {
        name: value
        for name, tag in tags_by_field.items()
        if (value := package.findtext(f".//{{*}}{tag}"))
    }
    return FileContent(
        [
            DocumentText(
                remove_gutenberg_boilerplate("\n\n".join(map(_extract_visible_text, chapters))),
                metadata=metadata,
            )
        ]
    )


def _extract_visible_text(text: str) -> str:
    # lxml stops at the first </html> or </body>, whereas browsers continue parsing.
    text = re.sub(r"(?i)</(?:html|body)\s*>", "", text)
    parser = lxml.html.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True)
    if (page := etree.fromstring(text.encode() or b" ", parser)) is None:
        return ""
    etree.strip_elements(page, *_IGNORED_TAGS, with_tail=False)
    etree.strip_tags(page, "head", "font")  # the parser leaves HTML5's elements in the head
    for element in page.iter(*_BLOCK_TAGS):
        element.tag = "p"  # Otherwise inscriptis renders bullets and side-by-side cells.
    return Inscriptis(page, ParserConfig(css=CSS_PROFILES["strict"])).get_text()
