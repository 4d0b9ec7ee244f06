"""Alphabetical order follows the corpus's language."""

from concurrent.futures import ThreadPoolExecutor

import pytest

import phrasescope as ps

ORDERED_WORDS = {
    "sv": "apa zon åka äta öga",
    "fi": "aamu yö åbo äiti öljy",
    "da": "abe zone æble øl ål aarhus",
    "no": "ape zulu ære øl år",
    "nb": "ape zulu ære øl år",
    "de": "äpfel apfelbaum öl ort zahl",
    "tr": "cuma çay ılık Irmak iğne İpek ot ön su şal",
    "es": "nube ñame oso",
    "cs": "cukr čaj hora chata idea ruka řada",
    "pl": "lody łata zupa źle żaba",
    "lt": "cukrus čia yla ir jau sūnus šaka",
    "et": "suvi šokk zoo tuba vesi õde äri öö üks",
    "hu": "cukor csak dél ozon öt sün száj",
    "uk": "гуска ґанок едем єнот ирій іграшка їжак",
    "tl": "nuno ngayon oo",
    "xx": "äpfel apfelbaum 𐐷",
}


@pytest.mark.parametrize("language", ORDERED_WORDS)
def test_lines_lists_and_metadata_sort_by_the_language(language):
    expected = ORDERED_WORDS[language].split()
    documents = [ps.Document(word, [f"0 {word} 1"], {"author": word}) for word in expected[::-1]]
    corpus = ps.Corpus.from_documents(documents, language=language)
    for pattern, sort in [("0", "right"), ("1", "left"), ("0 *", "match"), ("0", "author")]:
        assert list(ps.find(corpus, pattern).lines(sort).document) == expected, sort
    units = ps.lexical_units(corpus, level=99).inventory()
    assert list(units.query(sort="text").frame.text) == ["0", "1", *expected]


def test_chinese_sorts_by_pinyin():
    corpus = ps.Corpus.from_sentences(["在中国", "在北京", "在上海", "在"], language="zh")
    assert list(ps.find(corpus, "在").lines("right").right) == ["", "北京", "上海", "中国"]


def test_an_empty_result_sorts():
    assert ps.find(ps.Corpus.from_sentences(["a b"], language="sv"), "c").lines("match").empty


def test_threads_sort_in_different_languages_at_once():
    def sort_lines(language):
        corpus = ps.Corpus.from_sentences(["0 z", "0 ä"], language=language)
        return "".join(ps.find(corpus, "0").lines("right").right.str.strip())

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(sort_lines, ["sv", "de"] * 10)) == ["zä", "äz"] * 10
