"""Readers for docx, PDF, HTML, XML and CoNLL-U files."""

import io

import docx
import pytest

from phrasescope.errors import CorpusError
from phrasescope.readers.importer import import_corpus, read_corpus
from phrasescope.readers.sources import Upload
from tests.support.file_builders import build_pdf


def read_upload(name, text):
    return read_corpus(Upload(name, text.encode()))


def test_docx_is_read_in_order_with_its_tables():
    document = docx.Document()
    document.add_heading("A heading")
    document.add_paragraph("The har").add_run("bour froze. Nobody sailed.").bold = True
    table = document.add_table(1, 2)
    table.cell(0, 0).merge(table.cell(0, 1)).text = "In a cell."
    document.add_paragraph("The end.")
    buffer = io.BytesIO()
    document.save(buffer)
    expected = ["A heading", "The harbour froze.", "Nobody sailed.", "In a cell.", "The end."]
    assert read_corpus(Upload("a.docx", buffer.getvalue())).sentences == expected


def test_pdf_sentences_span_lines_and_pages():
    lines = [
        "The ferry left the harbour at seven and it",
        "did not come back until the evening. The",
        "keeper of the light waited up for it.",
    ]
    report = import_corpus(build_pdf([["Tales", line, str(n)] for n, line in enumerate(lines, 1)]))
    assert report.corpus.sentences == [
        "The ferry left the harbour at seven and it did not come back until the evening.",
        "The keeper of the light waited up for it.",
    ]
    assert "6 lines of page numbers" in report.files.note[0]


@pytest.mark.parametrize(
    ("upload", "cause"),
    [
        (build_pdf([[]]), "scans"),
        (build_pdf([["Hidden."]], password="key"), "password"),
        (Upload("a.pdf", b"%PDF-1.4 cut short"), "damaged"),
        (Upload("a.xml", b"<TEI><text>"), "well-formed"),
        (Upload("a.pages", b"PK"), "Apple Pages"),
        (Upload("a.conllu", b"Just prose."), "not CoNLL-U"),
        (Upload("a.html", b"<!-- nothing -->"), "no text"),
    ],
)
def test_an_unreadable_document_raises_corpus_error_with_the_cause(upload, cause):
    with pytest.raises(CorpusError, match=cause):
        read_corpus(upload)


def test_html_text_excludes_bullets_and_navigation():
    page = """<?xml version="1.0" encoding="utf-8"?><html><head><title>Tab</title></head><body>
        <nav>Home</nav><h1>Caf&eacute;</h1><script>x = 1</script><p>The <b>har</b>bour
        froze.</p><ol><li>An item</li></ol><table><tr><td>Left<td>Right</table></body></html>"""
    expected = ["Café", "The harbour froze.", "An item", "Left", "Right"]
    assert read_upload("a.HTM", page).sentences == expected


def test_tei_body_is_read_as_text_and_header_as_metadata():
    corpus = read_upload(
        "a.xml",
        """<?xml version="1.0" encoding="utf-8"?><TEI xmlns="http://www.tei-c.org/ns/1.0">
        <teiHeader><titleStmt><title>Tales</title><author>A. Hale</author></titleStmt></teiHeader>
        <text><body><head>One</head><p>The har-
        <lb break="no"/>bour<note>A note.</note> <!-- x --><hi>froze</hi>
        <choice><sic>teh</sic><corr>the</corr></choice>
        next day.</p><lg><l>A line</l><l>of verse</l></lg></body></text></TEI>""",
    )
    assert corpus.sentences == ["One", "The harbour froze the next day.", "A line", "of verse"]
    assert corpus.documents.iloc[0].tolist() == ["a.xml", "Tales", "A. Hale"]


def test_generic_xml_text_is_read_in_full():
    corpus = read_upload(
        "a.xml", "<posts><post>One <i>more</i> post</post><post>Two</post></posts>"
    )
    assert corpus.sentences == ["One more post", "Two"]


def test_xml_external_entities_are_not_resolved(tmp_path):
    external_path = tmp_path / "other.txt"
    external_path.write_text("private")
    doctype = f'<!DOCTYPE p [<!ENTITY other SYSTEM "{external_path.as_uri()}">]>'
    assert read_upload("a.xml", f"{doctype}<p>See &other; here.</p>").sentences == [
        "See &other; here."
    ]


def test_conllu_keeps_its_sentences_and_documents():
    tokens = [
        "1 Près _",
        "2-3 du _",
        "2 de _",
        "3 le _",
        "3.1 x _",
        "4 pont SpaceAfter=No",
        "5 . _",
    ]
    text = "# newdoc id = first\n# text = Oui. Non.\n1\tOui\n\n# newdoc id = second\n"
    corpus = read_upload("a.conllu", text + "\n".join(tokens).replace(" ", "\t") + "\n\n")
    assert corpus.sentences == ["Oui. Non.", "Près du pont."]
    assert list(corpus.documents.document) == ["a.conllu, first", "a.conllu, second"]
