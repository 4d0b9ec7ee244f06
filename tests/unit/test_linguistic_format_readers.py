"""Readers for linguistic formats, on the reference files and a synthetic variant of each format."""

import io
import json
import tarfile
import zipfile

import docx
import openpyxl
import pypdf
import pytest
from docx.enum.text import WD_BREAK

import phrasescope as ps
from phrasescope import cli
from tests.support.corpora import REFERENCE_DIRECTORY
from tests.support.file_builders import build_pdf

EXPECTED_PATH = REFERENCE_DIRECTORY / "formats" / "expected.json"
EXPECTED_BY_FILENAME = (
    json.loads(EXPECTED_PATH.read_bytes()) if EXPECTED_PATH.exists() else {"none": {}}
)
SENTENCES = ["Der Zug fährt spät.", "Wir gehen zu Fuß."]


def import_upload(name, data, encoding="utf-8", **options):
    """Return the import report for `data`. A `str` is encoded with CRLF line endings."""
    data = data.replace("\n", "\r\n").encode(encoding) if isinstance(data, str) else data
    return ps.import_corpus(ps.Upload(name, data), **options)


def read_upload(*args, **options):
    return import_upload(*args, **options).require_corpus()


def build_zip(**members):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return buffer.getvalue()


def build_tar():
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w:bz2") as archive:
        for name, text in (
            ("./z/10.txt", SENTENCES[1]),
            ("./z/2.txt", SENTENCES[0]),
            ("./z/._2.txt", "x"),
        ):
            member = tarfile.TarInfo(name)
            member.size = len(text.encode())
            archive.addfile(member, io.BytesIO(text.encode()))
    return buffer.getvalue()


def build_tei(body, header=""):
    return f"<TEI><teiHeader>{header}</teiHeader><text><body>{body}</body></text></TEI>"


def build_textgrid(**tiers):
    """Return a TextGrid in Praat's short text format, with the labels of each of `tiers`."""
    lines = [
        'File type = "ooTextFile"',
        'Object class = "TextGrid"',
        "",
        0,
        9,
        "<exists>",
        len(tiers),
    ]
    for name, labels in tiers.items():
        lines += ['"IntervalTier"', f'"{name}"', 0, 9, len(labels)]
        lines += [
            field
            for index, label in enumerate(labels)
            for field in (index, index + 1, f'"{label}"')
        ]
    return "\n".join(map(str, [*lines, ""]))


def build_elan_tier(name, labels, attributes=""):
    annotation_xml = "".join(
        f"<ANNOTATION><A><ANNOTATION_VALUE>{label}</ANNOTATION_VALUE></A></ANNOTATION>"
        for label in labels
    )
    return f'<TIER TIER_ID="{name}" {attributes}>{annotation_xml}</TIER>'


ELAN = "<ANNOTATION_DOCUMENT>{}{}{}</ANNOTATION_DOCUMENT>".format(
    build_elan_tier("ref", ["t.001", "t.002"]),
    build_elan_tier("tx", SENTENCES, 'PARENT_REF="ref" PARTICIPANT="Ute"'),
    build_elan_tier("ft", ["The train is late.", "We walk."], 'PARENT_REF="ref"'),
)
TMX = '<tmx><header srclang="DE"/><body>{}</body></tmx>'.format(
    "".join(
        f'<tu><tuv xml:lang="en"><seg>Late.</seg></tuv><tuv xml:lang="de-AT"><seg><ph>b</ph>{sentence}</seg></tuv></tu>'
        for sentence in SENTENCES
    )
)
VERTICAL = """<!-- #vrt positional-attributes: word lemma pos -->
<doc id='d1' ort="A &amp; B">
<p>
<s n="1">
Der\tder\tART
<ne type="thing">
Zug\tZug\tNN
</ne>
fährt\tfahren\tVVFIN
spät\tspät\tADJD
<g/>
.\t.\t$.
</s>
<s>
Wir\twir\tPPER
gehen\tgehen\tVVFIN
zu\tzu\tAPPR
Fuß\t<unknown>\tNN
<g/>
.\t.\t$.
</s>
</p>
</doc>
"""
ODF = (
    '<d xmlns:o="urn:oasis:names:tc:opendocument:xmlns:office:1.0"'
    ' xmlns:t="urn:oasis:names:tc:opendocument:xmlns:text:1.0"><o:body>{}</o:body></d>'
)
GUTENBERG = (
    "The Project Gutenberg EBook of X\n\nProduced in May.\n\n*** START OF THIS PROJECT GUTENBERG EBOOK X ***\n{}\n"
    "End of Project Gutenberg's X\n\n*** END OF THIS PROJECT GUTENBERG EBOOK X ***\nHear about new eBooks.\n"
)
SYNTHETIC_FILES = {
    "a.srt": ("1\n0:00:01,0 --> 0:00:02,0\n{\\an8}- Der Zug\n\n2\n0:00:02,0 --> 0:00:03,0\n<b>fährt</b> spät.\n- Wir gehen zu Fuß.\n", "utf-16"),
    "a.vtt": ("WEBVTT\n\nNOTE x\n\none\n00:01.000 --> 00:02.000 align:start\n<v Ute>Der Zug fährt spät.\n\nNOTE y\n\ntwo\n00:03.000 --> 00:04.000\n<v Max>Wir gehen&nbsp;zu Fuß.</v>\n", "utf-8-sig"),
    "a.vert": (VERTICAL, "utf-16"),
    "vertical.txt": (VERTICAL,),
    "leipzig.txt": (f"17\t{SENTENCES[0]}\n204\t{SENTENCES[1]}\n", "utf-8-sig"),
    "a.eaf": (ELAN,),
    "a.TEXTGRID": (build_textgrid(laute=["d", "e"], satz=[SENTENCES[0], "", SENTENCES[1]]), "utf-16"),
    "a.tmx": (TMX, "utf-16"),
    "a.markdown": ("> Der *Zug*\n> fährt spät.\n\n```\ncode()\n```\n\n1. Wir [gehen][a] zu Fuß.\n\n[a]: a.html\n",),
    "a.odt": (build_zip(**{"content.xml": ODF.format("<t:h>Der<t:s/>Zug fä<t:span>hrt</t:span> spät.<t:note><t:p>N</t:p></t:note></t:h><t:p>Wir gehen zu Fuß.</t:p>")}),),
    "rtf.doc": (r"{\rtf1\ansi\ansicpg1252{\fonttbl{\f0 Arial;}}Der {\b Zug} f\'e4hrt sp\u228?t.\cell Wir gehen zu Fu\'df.\cell\row}",),
    "a.epub": (build_zip(**{
        "META-INF/container.xml": '<c><rootfile full-path="o/p.opf"/></c>',
        "o/p.opf": '<p><item id="a" href="a.html"/><item id="b" href="b%20b.html"/><itemref idref="b"/><itemref idref="a"/></p>',
        "o/a.html": f"<p>{SENTENCES[1]}</p>", "o/b b.html": f"<title>T</title><p>{SENTENCES[0]}</p>",
    }),),
    "a.tar.bz2": (build_tar(),),
    "join.xml": (build_tei('<s><w>Der</w><w>Zug</w><w>fährt</w><w>spät</w><pc join="left">.</pc></s><s><w>Wir</w> <w>gehen</w> <w>zu</w> <w>Fuß</w> <pc join="left">.</pc></s>'),),
    "unspaced.xml": (build_tei("<p><w>Der</w><w>Zug</w><w>fährt</w><w>spät</w><pc>.</pc><w>Wir</w><w>gehen</w><w>zu</w><w>Fuß</w><pc>.</pc></p>"),),
    "bnc.xml": ('<bncDoc><stext><u who="P1"><s><w hw="der">Der </w><w>Zug </w><pause/><w>fährt </w><w>spät</w><c>.</c></s></u><u who="P2"><s><w>Wir </w><w>gehen </w><w>zu </w><w>Fuß</w><c>.</c></s></u></stext></bncDoc>',),
    "app.xml": (build_tei("<p>Der <app><rdg>Bus</rdg><lem>Zug</lem></app> fährt spät.</p><p>Wir ge\xad<pb/>\n hen zu<vocal><desc>lacht</desc></vocal>Fuß.</p>"), "utf-16"),
    "spans.html": ("<html><body><article>D<span>er</span> Zug fährt spät.</article></body></html><aside>Wir gehen zu Fuß.</aside>",),
    "marks.txt": ("\u202aDer Zug\u200e fährt spät.\u202c\nWir gehen zu Fuß.",),
    "own_then_book.txt": (f"{SENTENCES[0]}\n\n" + GUTENBERG.format(SENTENCES[1]),),
    "book_then_own.txt": (GUTENBERG.format(SENTENCES[0]) + SENTENCES[1],),
    "posts.json": (json.dumps([{"post": {"text": t}, "bio": f"{n} Ich schreibe lange über mich selbst."} for n, t in enumerate(SENTENCES)]),),
    "cut.jsonl": ("".join(json.dumps({"text": sentence}) + "\n" for sentence in SENTENCES) + '{"text": "Wir',),
}  # fmt: skip


@pytest.mark.parametrize("name", EXPECTED_BY_FILENAME)
def test_a_reference_file_gives_the_expected_sentences_and_metadata(shared_directory, name):
    expected, import_report = (
        EXPECTED_BY_FILENAME[name],
        ps.import_corpus(shared_directory / "formats" / name),
    )
    if "refused_because" in expected:
        assert "für" in import_report.corpus.text.lower()
        assert "not in utf-8" in import_report.files.note[0]
        return
    assert list(import_report.require_corpus().sentences) == expected["sentences"]
    if "documents" in expected:
        assert (
            import_report.corpus.documents.iloc[:, 1:].to_dict("records") == expected["documents"]
        )


@pytest.mark.parametrize("name", SYNTHETIC_FILES)
def test_a_synthetic_file_gives_the_expected_sentences(name):
    assert list(read_upload(name, *SYNTHETIC_FILES[name]).sentences) == SENTENCES


@pytest.mark.parametrize(
    "sentences",
    [
        ["Im 19. Jahrhundert war die Stadt klein.", "Das steht auf Seite 12.", "Niemand liest es."],
        ["Hän syntyi 5. toukokuuta Turussa ja muutti pois.", "Kukaan ei muista häntä enää."],
        ["The crew numbered 12.", "Peter was not among them.", "See www.example.org for more."],
        ["The tide was out.1", "We walked over the sand.[2]", "Nobody followed.³", "It cost 3.50 each."],
        ["Ask the sergt. on duty.", "The sergt. will know.", "We met sergt. Miller at the gate."],
        ["i went home.", "then i slept.", "I was tired."],
    ],
)  # fmt: skip
def test_sentence_splitting_disambiguates_periods(sentences):
    assert list(read_upload("a.txt", " ".join(sentences)).sentences) == sentences


def test_language_is_detected_per_file():
    files = [
        ps.Upload("a.txt", " ".join(SENTENCES).encode()),
        ps.Upload("b.txt", b"The train is late again."),
    ]
    assert list(ps.import_corpus(files).files.language) == ["de", "en"]


def test_invalid_bytes_are_reported_and_mixed_encodings_rejected():
    valid_bytes = "\n".join(SENTENCES * 5).encode()
    import_report = import_upload("a.txt", valid_bytes + b"\nGeht\x92s?")
    assert (import_report.corpus.sentences[0], "line 11" in import_report.files.note[0]) == (
        SENTENCES[0],
        True,
    )
    line = "Die Fähre fährt heute nicht über den Fluss.\n"
    assert (
        "mixes" in import_upload("a.txt", line.encode() * 3 + line.encode("cp1252") * 9).problems[0]
    )
    page = '<meta http-equiv="Content-Type" content="text/html; charset=ISO-8859-1"><p>„Grüß Gott“ – sagte er.'
    assert read_upload("a.html", page, "cp1252").sentences == ["„Grüß Gott“ – sagte er."]


def test_lemmas_are_kept_searched_and_mined(tmp_path):
    ps.save_corpus(read_upload("a.vrt", VERTICAL), tmp_path / "a.phrasescope")
    corpus = ps.load_corpus(tmp_path / "a.phrasescope")
    assert corpus.documents.iloc[0].tolist() == ["a.vrt", "d1", "A & B"]
    assert list(corpus.annotation.tags[:3]) == ["ART", "NN", "VVFIN"]
    assert list(ps.find(corpus, "* {Fahren} spät").lines().match) == ["Zug fährt spät"]
    assert list(ps.find(corpus.keep_sentences([False, True]), "{gehen}").lines().match) == ["gehen"]
    assert ps.lemmatised(corpus).sentences == ["der Zug fahren spät.", "wir gehen zu Fuß."]
    assert len(ps.mine(ps.lemmatised(corpus)).convergence)


def test_conllu_tokens_are_used_as_words():
    rows = [
        "1 The the",
        "2 U.S. U.S.",
        "3-4 al _",
        "3 a a",
        "4 el el",
        "5 did do",
        "6 n't not",
        "7 cat cat",
        "8 sup sup",
    ]
    text = "# text = The U.S. al didn't cat sup\n" + "\n".join(rows).replace(" ", "\t")
    corpus = read_upload("a.conllu", text)
    assert ps.words(corpus) == [["The", "U.S.", "al", "did", "n't", "cat", "sup"]]
    hit_counts = {
        pattern: len(ps.find(corpus, pattern))
        for pattern in ("u.s.", "didn't", "n't", "{el}", "catsup", "d*")
    }
    assert hit_counts == {"u.s.": 1, "didn't": 1, "n't": 1, "{el}": 1, "catsup": 0, "d*": 1}
    assert ps.lemmatised(corpus).sentences == ["the U.S. a el do not cat sup"]


@pytest.mark.parametrize(
    ("text", "lemma"),
    [("Der/art Zug/nn und/kon der/art Bus/nn und/kon 1/2/nn", ""), ("Der_ART_der Zug_NN_Zug und_KON_und der_ART_der Bus_NN_Bus und_KON_und 1/2_NN_1/2", "der")],
)  # fmt: skip
def test_inline_tags_and_lemmas_are_parsed(text, lemma):
    corpus = read_upload("a.txt", text)
    assert corpus.sentences == ["Der Zug und der Bus und 1/2"]
    assert (corpus.annotation.tags[0].upper(), corpus.annotation.lemmas[0]) == ("ART", lemma)


def test_tiers_and_speakers_can_be_selected():
    assert read_upload("a.eaf", ELAN).documents.iloc[0].tolist() == ["a.eaf", "tx", "Ute"]
    assert read_upload("a.eaf", ELAN, tiers="FT").sentences[1] == "We walk."
    assert "Choose one of: ref, tx, ft" in import_upload("a.eaf", ELAN, tiers=["x"]).problems[0]
    assert read_upload("a.tmx", TMX, language="en").sentences == ["Late.", "Late."]
    assert read_upload(
        "a.TextGrid", build_textgrid(w=["wir", "gehen", "", "ja"], p=["v"])
    ).sentences == [
        "wir gehen",
        "ja",
    ]
    chat = "@Begin\n*MUT:\t&-äh <wir ge> [//] wir gehen . \x1510_20\x15\n*KIN:\tja [= nickt] !\n*MUT:\tgut .\n@End\n"
    assert list(read_upload("a.cha", chat).documents.speaker) == ["MUT", "KIN", "MUT"]
    assert read_upload("a.cha", chat, tiers="KIN").sentences == ["ja !"]


def test_metadata_from_a_table_and_from_file_names(tmp_path, capsys):
    for name, text in zip(("1961_ute.txt", "1962_max.txt"), SENTENCES, strict=True):
        (tmp_path / name).write_text(text, "utf-8")
    assert list(ps.read_corpus(tmp_path).documents.year) == ["1961", "1962"]
    assert list(ps.read_corpus(tmp_path, name_parts="jahr, wer").documents.wer) == ["ute", "max"]
    (tmp_path / "liste.csv").write_text(
        "Meine Texte\nOrt;Datei\nKöln;1962_MAX\nBonn;1961_ute.txt\n", "cp1252"
    )
    corpus = ps.read_corpus(tmp_path)
    assert (corpus.sentences, list(corpus.documents.Ort)) == (SENTENCES, ["Bonn", "Köln"])
    assert cli.main(["mine", str(tmp_path)]) == 0
    stdout = capsys.readouterr().out
    assert "Note on “liste.csv”: metadata for 2 files" in stdout
    assert "Read “1961_ute.txt” and 1 more: text, utf-8, German" in stdout


def test_merged_cells_keep_their_metadata():
    workbook = openpyxl.Workbook()
    for row in (["ort", "text"], ["Bonn", SENTENCES[0]], [None, SENTENCES[1]]):
        workbook.active.append(row)
    workbook.active.merge_cells("A2:A3")
    workbook.save(buffer := io.BytesIO())
    assert list(read_upload("a.xlsx", buffer.getvalue()).documents.ort) == ["Bonn", "Bonn"]


def test_ods_rows_are_read_as_sentences():
    rows = "".join(
        f'<table:table-row><table:table-cell office:value-type="string"><text:p>{cell}</text:p></table:table-cell></table:table-row>'
        for cell in ["text", *SENTENCES]
    )
    content = f'<office:document-content><table:table table:name="S">{rows}</table:table></office:document-content>'
    members = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "content.xml": content,
        "META-INF/manifest.xml": "<m/>",
    }
    assert read_upload("a.ods", build_zip(**members)).sentences == SENTENCES


def test_docx_without_hidden_text_and_with_page_breaks():
    document = docx.Document()
    paragraph = document.add_paragraph("Der Zug fährt spät.")
    paragraph.add_run("Geheim.").font.hidden = True
    paragraph.add_run().add_break(WD_BREAK.PAGE)
    paragraph.add_run(SENTENCES[1])
    document.save(buffer := io.BytesIO())
    assert read_upload("a.docx", buffer.getvalue()).sentences == SENTENCES


def test_records_with_varying_keys_get_few_columns():
    lines = (json.dumps({"text": SENTENCES[0], f"user{n}": n}) for n in range(2000))
    import_report = import_upload("a.jsonl", "\n".join(lines))
    assert import_report.corpus.documents.shape == (2000, 100)


def test_pdf_hyphens_and_encryption_without_a_password():
    lines = [
        "Wir kennen alle die Vor-",
        "und Nachteile der E-Mail-",
        "Adressen und der Land-",
        "karten.",
    ]
    writer = pypdf.PdfWriter(io.BytesIO(build_pdf([lines]).data))
    writer.encrypt("", "owner", algorithm="AES-256")
    writer.write(buffer := io.BytesIO())
    expected = "Wir kennen alle die Vor- und Nachteile der E-Mail-Adressen und der Landkarten."
    assert read_upload("a.pdf", buffer.getvalue()).sentences == [expected]


def test_rtl_pdf_is_read_in_logical_order_or_rejected(page):
    def import_as_pdf(sentence):
        page.set_content(f'<p dir="rtl" style="font-family:DejaVu Sans">{sentence}</p>')
        return import_upload("a.pdf", page.pdf())

    hebrew, arabic = "הרכבת יצאה מהתחנה בשעה 10 בבוקר.", "وصل القطار إلى المحطة في الصباح."
    assert import_as_pdf(hebrew).corpus.sentences == [hebrew]
    import_report = import_as_pdf(arabic)
    assert (
        import_report.corpus.sentences == [arabic]
        if import_report.corpus
        else "in reverse" in import_report.problems[0]
    )


def test_unsupported_formats_are_identified_in_the_report():
    assert (
        "old Word document" in import_upload("a.doc", b"\xd0\xcf\x11\xe0" + bytes(99)).problems[0]
    )
    assert "time codes" in import_upload("a.dat", "00:01:02 00:01:04 Hello\n" * 9).files.note[0]


def test_public_sample_files_are_read_correctly(shared_directory):
    def read_public_file(name):
        return ps.read_corpus(shared_directory / "formats" / "public" / name)

    english = read_public_file("UDHR_english.pdf")
    assert len(ps.find(english, "inalienable rights")) == 1
    assert {"Preamble", "Article 2"} <= set(english.sentences)
    assert "平等的和不移的权利的承认" in read_public_file("UDHR_chinese.pdf").text
    with pytest.raises(ps.CorpusError, match="non-text symbols"):
        read_public_file("UDHR_vietnamese.pdf")
    multicolumn_text = read_public_file("multicolumn.pdf").text
    assert "consectetuer adipiscing elit." in multicolumn_text
    assert "Nam feugiat lacus vel est." in multicolumn_text
    catalan = read_public_file("ParlaMint-ES-CT_2015-10-26-0101.ana.xml.xz")
    assert "l'article" in catalan.text
    assert {"BayonaAntoni", "2015-10-26"} <= set(catalan.documents.iloc[:3].to_numpy().ravel())
    assert "senyores" in list(ps.find(catalan, "{senyora}").forms.text)
    play = read_public_file("strindberg-hostslask.xml")
    assert all(word in play.text for word in ("grundvalar", "champagne"))
    assert set(play.documents.author) == {"August Strindberg"}
    assert {"Mogol", "Lama"} <= set(play.documents.speaker)
    debate = read_public_file("BT_18_001.vrt")
    assert debate.documents.party.iloc[0] == "CDU"
    assert "schlage" in list(ps.find(debate, "{schlagen}").forms.text)
    assert debate.sentences[0].endswith(" .")
    talk = read_public_file("FC-R009_v.cha")
    assert ps.words(talk)[0][:3] == ["今日", "娛樂版", "呢"]
    assert set(talk.documents.speaker) == {"XXA", "XXB", "XXC"}


@pytest.mark.parametrize(
    ("name", "text", "sentences"),
    [
        ("a.txt", "A:\tYes\nB:\tReally?\nA:\tMhm\nB:\tOkay", ["A: Yes", "B: Really?", "A: Mhm", "B: Okay"]),
        ("a.txt", "1\tThe river rose. Nobody slept.\n2\tWe left.", ["The river rose.", "Nobody slept.", "We left."]),
        ("a.txt", "Sie wurde 80. Ihre Kinder kamen zu Besuch.", ["Sie wurde 80.", "Ihre Kinder kamen zu Besuch."]),
        ("a.txt", '<text id="a">\nCats_cat_NNS sat_sit_VBD down_down_RP\n</text>', ["Cats sat down"]),
        ("a.vrt", '1\tI\tI\tPRON\n<ne t="p">\n2\tmet\tmeet\tVERB\n</ne>\n3\tAnn\tAnn\tPROPN', ["I met Ann"]),
        ("a.cha", "*CHI:\tmore cookies now .\n%mor:\tqn|more .\n", ["more cookies now ."]),
        ("a.xml", build_tei("<p><c>T</c>he word <w>cat</w> is short.</p><stage>Exit</stage><stage>Ann</stage>"), ["The word cat is short.", "Exit Ann"]),
        ("a.html", 'A <span style="display:none">x</span>word.', ["A word."]),
        ("a.vtt", "WEBVTT\n\n" + "".join(f"00:0{n}.000 --> 00:0{n}.500\n{cue}\n\n" for n, cue in enumerate(["hi all", "hi all", "hi all\nto the show"])), ["hi all", "to the show"]),
    ],
)  # fmt: skip
def test_ambiguous_input_is_parsed_correctly(name, text, sentences):
    assert list(read_upload(name, text).sentences) == sentences


def test_chat_and_vertical_lemma_notations_are_parsed():
    chat = "*CHI:\tit's , untie icecream .\n%mor:\tpro|it~cop|be&3S cm|cm un#v|tie n|+n|ice+n|cream .\n"
    assert ps.lemmatised(read_upload("a.cha", chat)).sentences == ["it be , untie icecream ."]
    vertical = read_upload("a.vrt", '<s who="A">\nCats\tNNS\tcat-n\nran\tVBD\trun-v\n</s>')
    assert (list(vertical.annotation.lemmas), vertical.documents.who[0]) == (["cat", "run"], "A")


def test_a_table_of_texts_is_not_read_as_metadata():
    files = {
        "1.txt": "One.",
        "2.txt": "Two.",
        "answers.csv": "id,text\n1,I liked it.\n2,It was long.",
    }
    corpus = ps.read_corpus([ps.Upload(name, text.encode()) for name, text in files.items()])
    assert corpus.sentences == ["One.", "Two.", "I liked it.", "It was long."]
