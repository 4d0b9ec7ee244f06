"""The answers in docs/lab.md equal the computed results."""

import re

import phrasescope as ps
from phrasescope.teaching.lesson import DEFAULT_SENTENCES
from tests.support.paths import ROOT


def test_documented_answers_match_computed_results(sotu_analysis):
    corpus, sentence = sotu_analysis.corpus, "We are working with our allies in the Middle East."
    collocates, schemes = (
        ps.collocates(corpus, "{take}", 0, 4, min_count=3),
        sotu_analysis.scheme_list(),
    )
    parties = [
        ps.Side.group(sotu_analysis, "party", party) for party in ("Democratic", "Republican")
    ]
    comparison = ps.compare_corpora(*parties, "expressions")
    (key_row,) = comparison[comparison.text.str.lower() == "my administration"].itertuples()
    scores = ps.evaluate(ps.load_sample("sotu-no-spaces")).set_index("method")
    answers = {
        1: [len(ps.find(corpus, "take")), len(ps.find(corpus, "{take}"))],
        2: [collocates.text[0], collocates.text[collocates.mi.idxmax()]],
        3: [ps.find(corpus, "in the * of").fillers().text[0]],
        4: [
            ps.mine(ps.Corpus.from_sentences(DEFAULT_SENTENCES), "characters").summary()[
                "candidates"
            ]
        ],
        5: [
            next(
                text.strip() for text in sotu_analysis.function_words.text if text.strip().isalpha()
            )
        ],
        6: sotu_analysis.tree(sotu_analysis.findings.as_phrase("the state of the Union")).kernels,
        7: [
            f"{ps.frames(corpus)['count'][0]:,}",
            schemes.columns["count"][schemes.find(" the | of the ")],
        ],
        8: [
            measure.title()
            for measure in ("dice", "gravity")
            if "Middle East" in ps.lexical_units(corpus, measure).segment(sentence)
        ],
        9: [
            parties[key_row.log_ratio < 0].name,
            key_row.left_out.split(": ")[1],
            f"{key_row.keyness:g}",
        ],
        10: [f"{scores.f1.induced:.1f}", f"{scores.f1[scores.baseline].max():.1f}"],
    }
    markdown = (ROOT / "docs" / "lab.md").read_text("utf-8")
    documented_answers = {
        int(question_number): re.findall(r"\*\*(.+?)\*\*", answer)
        for question_number, answer in re.findall(r"^\| (\d+) \| (\*\*.*)", markdown, re.MULTILINE)
    }
    assert documented_answers == {
        question_number: list(map(str, values)) for question_number, values in answers.items()
    }
