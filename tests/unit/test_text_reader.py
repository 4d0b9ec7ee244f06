"""Plain text: encodings, layouts and sentence boundaries."""

import textwrap

import pytest

from phrasescope.readers.importer import import_corpus, read_corpus
from phrasescope.readers.sources import Upload

PROSE = [
    "Mr. Hale crossed the moor at dusk, and it’s a long way round by the road.",
    "“Who is there?” asked the keeper of the café beside the old stone bridge.",
    "Nobody answered, so she put out the lamp and went slowly up the stairs.",
    "By morning the snow had covered every track between the farm and the gate.",
]
ONE_LINE = " ".join(PROSE)
WRAPPED = textwrap.fill(ONE_LINE, 50)
CHINESE = [
    "我们的学校在河的东边，离车站不太远。",
    "他问：“你明天还来吗？”",
    "老师把书放在桌子上就走了．",
]


def read_sentences(text, **options):
    return list(read_corpus(Upload("a.txt", text.encode()), **options).sentences)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(encoding, line_end):
    data = WRAPPED.replace("\n", line_end).encode(encoding)
    assert read_corpus(Upload("a.txt", data)).sentences == PROSE


@pytest.mark.parametrize(
    ("text", "layout"),
    [
        ("\n".join(PROSE), "a sentence a line"),
        ("\n\n".join(PROSE), "a sentence a line"),
        (f"{PROSE[0]} {PROSE[1]}\n{PROSE[2]}  {PROSE[3]}", "a paragraph a line"),
        (ONE_LINE, "all on one line"),
        (WRAPPED, "hard-wrapped"),
        (WRAPPED.replace("\n", "\n\n"), "hard-wrapped"),
        (textwrap.indent(WRAPPED, "    "), "hard-wrapped"),
        ("\n".join(textwrap.fill(sentence, 40) for sentence in PROSE), "hard-wrapped"),
    ],
)
def test_every_layout_gives_the_same_sentences(text, layout):
    report = import_corpus(Upload("a.txt", text.encode()))
    assert report.corpus.sentences == PROSE
    assert report.files.layout[0] == layout


@pytest.mark.parametrize(
    "lines",
    [
        ["so we went down to the shop on the corner", "yeah and then what did you do after that"]
        * 3,
        ["well I mean it was all a bit of a long story", "was it?", "oh yes", "go on then", "no"],
        ["The river runs below the hill and turns", "Toward the sea. The evening lantern burns"]
        * 3,
        ["春风吹过小河边，", "两岸青山入眼前。"] * 3,
        ["a title without a stop, and quite long", *PROSE],
    ],
    ids=["transcript", "turns", "verse", "Chinese verse", "title"],
)
def test_lines_that_are_not_wrapped_are_never_joined(lines):
    assert all(
        any(sentence in line for line in lines) for sentence in read_sentences("\n".join(lines))
    )


def test_heading_in_wrapped_text_is_a_separate_sentence():
    assert read_sentences(f"Chapter One\n{WRAPPED}") == ["Chapter One", *PROSE]


def test_wrapped_chinese_gains_no_spaces():
    text = "".join(CHINESE * 3)
    assert (
        read_sentences("\n".join(text[i : i + 16] for i in range(0, len(text), 16))) == CHINESE * 3
    )


def test_line_end_hyphen_is_removed_only_if_the_unhyphenated_word_occurs():
    text = "The lighthouse was dark, so the light-\nhouse keeper was, they said, a well-\noff man."
    assert read_sentences(text) == [
        "The lighthouse was dark, so the lighthouse keeper was, they said, a well-off man."
    ]


@pytest.mark.parametrize(
    ("sentences", "space"),
    [
        (["»Geh jetzt.", "Es ist spät.", "Sie ging.«", "(Er blieb.)", "Dann schlief er."], " "),
        (["Il dit : « Viens. »", "« Non ! » dit-elle.", "Pourquoi ?"], " "),
        (["'It's John's.", "I don't mind.'", "'Why?' she said."], " "),
        (["1. Open the door.", "2. Go in."], " "),
        (["is it late?", "yes it is.", "go home!"], " "),
        (["「行く。」と彼は言った。", "雨が降っていた。"], ""),
        (["ذهب الولد إلى السوق، ثم عاد.", "هل رأيته؟", "نعم."], " "),
    ],
)
def test_sentence_boundaries(sentences, space):
    assert read_sentences(space.join(sentences)) == sentences


def test_a_long_paragraph_is_split_as_a_short_one_is():
    assert read_sentences(" ".join(PROSE * 300)) == PROSE * 300


def test_a_paragraph_among_many_sentences_is_still_split():
    lines = PROSE * 1_000
    assert read_sentences("\n".join([lines[0], " ".join(PROSE * 10), *lines[1:]])) == [
        lines[0],
        *PROSE * 10,
        *lines[1:],
    ]


def test_language_selects_the_sentence_splitting_rules():
    sentences = ["Sie kam am 3. Oktober nach Hause.", "Er blieb."]
    assert read_sentences(" ".join(sentences), language="de") == sentences


def test_split_by_lines_preserves_line_content():
    assert read_sentences(" One.  Two.\n\n-----\nthree \n", split="lines") == [
        "One.  Two.",
        "-----",
        "three",
    ]


@pytest.mark.parametrize(
    "text",
    [
        f"{ONE_LINE}\n{ONE_LINE}",
        f"{WRAPPED}\n\n{WRAPPED}",
        "\n".join([*PROSE, "", *PROSE]),
        "\n".join([textwrap.fill(ONE_LINE, 50, initial_indent="  ")] * 2),
    ],
)
def test_split_by_paragraphs_gives_one_sentence_per_paragraph(text):
    assert read_sentences(text, split="paragraphs") == [ONE_LINE, ONE_LINE]


def test_whitespace_and_control_characters_are_normalized_and_letters_preserved():
    text = "A\xa0tʰin\t light\xadhouse \x1b[32mcafe\u0301\x1b[0m."
    assert read_sentences(text) == ["A tʰin lighthouse café."]


def test_gutenberg_boilerplate_and_separator_lines_are_dropped_with_a_note():
    text = (
        "Title: Moor\n*** START OF THE PROJECT GUTENBERG EBOOK MOOR ***\n"
        f"{WRAPPED}\n  * * * *\n*** END OF THE PROJECT GUTENBERG EBOOK MOOR ***\nThe licence."
    )
    report = import_corpus(Upload("a.txt", text.encode()))
    assert report.corpus.sentences == PROSE
    assert (
        report.files.note[0] == "Project Gutenberg header and licence dropped; 1 ruler line dropped"
    )


def test_file_of_only_separator_lines_is_read():
    assert read_sentences(("=" * 80 + "\n") * 50) == ["=" * 80] * 50


@pytest.mark.parametrize(
    ("language", "count"),
    {
        "english": 19_899,
        "german": 21_688,
        "french": 21_113,
        "spanish": 20_996,
        "dutch": 24_116,
    }.items(),
)
def test_europarl_sentence_count_matches_its_line_count(shared_directory, language, count):
    directory = shared_directory / "corpora/europarl_raw" / language
    assert len(read_corpus(directory, split="lines").sentences) == count
    assert len(read_corpus(directory).sentences) == pytest.approx(count, rel=0.001)


def test_joined_or_wrapped_novel_has_approximately_the_original_sentence_count(shared_directory):
    lines = (shared_directory / "corpora/de_novels.txt").read_text("utf-8").splitlines()
    joined = " ".join(lines)
    for text in (joined, textwrap.fill(joined, 72)):
        assert len(read_sentences(text)) == pytest.approx(len(lines), rel=0.05)


def test_chinese_novel_is_split_at_terminal_punctuation(shared_directory):
    path = shared_directory / "corpora/hongloumeng-gutenberg.txt"
    corpus = read_corpus(path)
    assert "-----" not in corpus.text
    assert corpus.text.count(" ") < path.read_text("utf-8").count(" ")
    terminated_count = sum(
        sentence.rstrip("”\"'")[-1:] in "．。？！" for sentence in corpus.sentences
    )
    assert terminated_count > 0.98 * len(corpus.sentences)
    assert corpus.text.count("．\n") > 0.95 * corpus.text.count("．")
