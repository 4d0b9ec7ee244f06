"""Builders of input files in memory."""

import io
import zipfile

import pypdf
from pypdf.generic import DictionaryObject, NameObject, StreamObject

from phrasescope.readers.sources import Upload


def _build_pdf_dictionary(**entries):
    return DictionaryObject({NameObject(f"/{key}"): value for key, value in entries.items()})


def build_pdf(pages, password=None):
    writer = pypdf.PdfWriter()
    font = _build_pdf_dictionary(Subtype=NameObject("/Type1"), BaseFont=NameObject("/Helvetica"))
    for lines in pages:
        page = writer.add_blank_page(600, 800)
        stream = StreamObject()
        operators = "".join(f"({line}) Tj T* " for line in lines)
        stream.set_data(f"BT /F 12 Tf 14 TL 50 750 Td {operators} ET".encode())
        page[NameObject("/Resources")] = _build_pdf_dictionary(Font=_build_pdf_dictionary(F=font))
        page.replace_contents(stream)
    if password:
        writer.encrypt(password)
    buffer = io.BytesIO()
    writer.write(buffer)
    return Upload("a.pdf", buffer.getvalue())


def build_zip(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return buffer.getvalue()
