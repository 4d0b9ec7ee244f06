"""Characters above U+FFFF take two UTF-16 units and four UTF-8 bytes, and must shift no offset."""

import io
import random

import pandas as pd
import pypdf
import pytest
from icu4py.breakers import WordBreaker
from pypdf.generic import NameObject, StreamObject

import phrasescope as ps
from phrasescope.export.tables import table_bytes
from tests.support.file_builders import build_pdf

ASTRAL = ["😀", "𠮷", "👩‍👩‍👧", "🇸🇪", "𐐷"]
UNSPACED_SENTENCES = {
    "zh": "我们喜欢这个学校的老师",
    "ja": "私たちは東京の大学で日本語を勉強します",
    "th": "ฉันชอบกินข้าวที่โรงเรียน",
}


@pytest.mark.parametrize("language", UNSPACED_SENTENCES)
@pytest.mark.parametrize("astral", ASTRAL)
def test_dictionary_words_are_unchanged_after_an_astral_character(language, astral):
    sentence = UNSPACED_SENTENCES[language]
    expected = list(WordBreaker(sentence, "und"))
    corpus = ps.Corpus.from_sentences([f"{astral}，{sentence}", sentence], language=language)
    first, second = ps.words(corpus)
    assert first[-len(expected) :] == second == expected


def test_dictionary_words_equal_icu_strings_with_rare_han_anywhere():
    rng = random.Random(0)
    pieces = ["我们", "喜欢", "学校", "的", "𠮷", "𠮷野家", "𩸽", "😀，"]
    sentences = ["".join(rng.choices(pieces, k=8)) for _ in range(100)]
    expected = [list(WordBreaker(sentence, "und")) for sentence in sentences]
    assert ps.words(ps.Corpus.from_sentences(sentences, language="zh")) == expected


@pytest.mark.parametrize("astral", ASTRAL)
@pytest.mark.parametrize(
    ("language", "template"),
    [("en", "We saw {} on the way home. "), ("zh", "我们喜欢{}学校。")],
)
def test_sentence_boundaries_are_code_point_offsets(language, template, astral):
    sentence = template.format(astral * 3)
    upload = ps.Upload("a.txt", (sentence * 600).encode())  # longer than one splitter window
    corpus = ps.read_corpus(upload, language=language)
    assert corpus.sentences == [sentence.strip()] * 600


def test_hits_and_list_searches_count_code_points():
    corpus = ps.Corpus.from_sentences(["😀😀 the 𐐷𐐷 cat 😀 sat", "𐐷𐐷𐐷 cat"], language="en")
    hits = ps.find(corpus, "?? cat")
    assert corpus.slices(hits.starts, hits.stops) == ["𐐷𐐷 cat"]
    assert hits.lines().right.str.strip().tolist() == ["😀 sat"]
    units = ps.lexical_units(corpus, level=99).inventory()
    assert list(units.query(ps.Search("𐐷?", "equals")).frame.text) == ["𐐷𐐷"]


def test_a_pdf_keeps_astral_characters_and_the_text_after_them():
    writer = pypdf.PdfWriter(io.BytesIO(build_pdf([["We saw @@@ and # today.", "It ended."]]).data))
    to_unicode = StreamObject()
    to_unicode.set_data(
        b"begincmap 1 begincodespacerange <00> <FF> endcodespacerange"
        b" 2 beginbfchar <40> <D801DC37> <23> <D83DDE00> endbfchar endcmap"
    )
    font = writer.pages[0]["/Resources"]["/Font"]["/F"]
    font[NameObject("/ToUnicode")] = writer._add_object(to_unicode)
    writer.write(buffer := io.BytesIO())
    corpus = ps.read_corpus(ps.Upload("a.pdf", buffer.getvalue()))
    assert corpus.sentences == ["We saw 𐐷𐐷𐐷 and 😀 today.", "It ended."]


def test_the_excel_cell_limit_counts_utf16_units():
    max_length_text = "😀" * 16_383 + "a"
    workbook = table_bytes(pd.DataFrame({"text": [max_length_text]}))
    assert pd.read_excel(io.BytesIO(workbook), engine="openpyxl").text.tolist() == [max_length_text]
    with pytest.raises(ps.SettingError, match="32,767"):
        table_bytes(pd.DataFrame({"text": [max_length_text + "a"]}))
