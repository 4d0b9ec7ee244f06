"""Write the files in this directory, and their contents to expected.json.

They must come from the release that introduced format 2. From the repository root, with commit
9b00d86 installed as `phrasescope`: PYTHONPATH=. python tests/data/format-2/generate.py
"""

import json
import re
from pathlib import Path

import phrasescope as ps
from tests.support.saved_contents import describe_analysis, describe_corpus, describe_shortlist

OUTPUT_DIRECTORY = Path(__file__).parent
LEMMAS_AND_TAGS = {"is": ("be", "AUX"), "are": ("be", "AUX"), "the": ("the", "DET")}


def build_english_corpus():
    sentences = list(ps.load_sample("teaching-english").sentences)
    documents = [
        ps.Document("first", sentences[:60], {"year": "1990", "genre": "story"}),
        ps.Document("zweite Hälfte", [*sentences[60:], "The café is open 🙂."], {"year": "2000"}),
    ]
    return ps.Corpus.from_documents(documents, "Village", "en")


def build_annotated_corpus():
    lines = []
    for sentence in ps.load_sample("teaching-english").sentences[:40]:
        lines.append("<s>")
        for form in re.findall(r"\w+|\S", sentence):
            lemma, tag = LEMMAS_AND_TAGS.get(form.lower(), (form.lower(), "X"))
            lines.append(f"{form}\t{tag}\t{lemma}")
        lines.append("</s>")
    return ps.read_corpus(ps.Upload("village.vrt", "\n".join(lines).encode()))


def build_shortlist(corpus):
    shortlist = ps.Shortlist(corpus_name=corpus.name)
    shortlist.add("in the * of", "=a frame\n\nwith a second paragraph 🙂")
    shortlist.add_example("in the morning", corpus.sentences[2], "first")
    shortlist.add_example("in the morning", corpus.sentences[3], "first")
    shortlist.add(ps.Query("The", match_case=True))
    shortlist.add(ps.Query("cafe", ignore_marks=True))
    shortlist.add(ps.Query("why?", wildcards=False))
    shortlist.add(ps.Query("the ... of", gap=2, where=(("year", ("1990",)),)), "early only")
    return shortlist


def write_files():
    english, chinese = build_english_corpus(), ps.load_sample("teaching-chinese")
    shortlist = build_shortlist(english)
    analyses = {
        "characters": ps.mine(english, "characters").select(
            min_sum=0.5, max_ratio=6, add=["in"], strike=["of"]
        ),
        "words_with_index": ps.mine(english, "words", "overlap").select(min_count=3),
        "dictionary_words": ps.mine(chinese, words="dictionary"),
        "induced_words": ps.mine(chinese, words="induced"),
        "annotated": ps.mine(build_annotated_corpus(), "words"),
        "carried_shortlist": ps.mine(english, "words"),
    }
    for name, analysis in analyses.items():
        analysis.save(
            OUTPUT_DIRECTORY / f"{name}.zip",
            shortlist if name == "carried_shortlist" else None,
            with_index=name == "words_with_index",
        )
    unmined = ps.load_sample("teaching-german")
    ps.save_corpus(unmined, OUTPUT_DIRECTORY / "unmined.zip")
    (OUTPUT_DIRECTORY / "shortlist.json").write_bytes(shortlist.as_bytes())

    corpora = {name: analysis.corpus for name, analysis in analyses.items()} | {"unmined": unmined}
    expected = {
        "corpora": {name: describe_corpus(corpus) for name, corpus in corpora.items()},
        "analyses": {name: describe_analysis(analysis) for name, analysis in analyses.items()},
        "shortlist": describe_shortlist(shortlist),
        "shortlist_frequencies": shortlist.table(english)["frequency"].tolist(),
    }
    expected_json = json.dumps(expected, ensure_ascii=False)
    (OUTPUT_DIRECTORY / "expected.json").write_text(f"{expected_json}\n", "utf-8")


if __name__ == "__main__":
    write_files()
