"""Every view of every page, with the text that it must show for the corpus of `build_corpus`.

`VIEWS[page][query]` takes that corpus's analysis and returns fragments of the page's text. A table
row is its cells in order, and a chart column is its name followed by its values.
"""

from itertools import batched

import phrasescope as ps
from phrasescope.display.text import format_number as format_number

GOLD_ENTRIES = ["in the morning", "the teacher", "by and large"]
CORPUS_NAME = "Five years"


def build_corpus():
    """Return the English teaching text as five documents, each with a year and a party."""
    batches = batched(ps.load_sample("teaching-english").sentences, 20, strict=True)
    documents = [
        ps.Document(f"d{n}", list(batch), {"year": str(2001 + n), "party": "AB"[n % 2]})
        for n, batch in enumerate(batches)
    ]
    return ps.Corpus.from_documents(documents, CORPUS_NAME, language="en")


def _format_cells(*cells):
    return " ".join(cell if isinstance(cell, str) else format_number(cell) for cell in cells)


def _count_hits(analysis, pattern):
    return len(ps.find(analysis.corpus, pattern))


def _format_frequency(analysis, pattern):
    hits = ps.find(analysis.corpus, pattern)
    return _format_cells("Frequency", len(hits), "·", hits.per_million, "per million")


def _format_row(table, *columns):
    """Return `columns` of the first row of `table`."""
    return _format_cells(*(table[column].iloc[0] for column in columns))


def _format_row_with_frequency(analysis, table, *columns):
    """Return the text of the first row of `table`, its frequency, and its `columns`."""
    text = table.text.iloc[0]
    return _format_cells(text, _count_hits(analysis, text.strip()), _format_row(table, *columns))


def _select_row(table, text):
    return table[table.text.str.casefold() == text.casefold()]


def _expect_text(*fragments):
    return lambda _: fragments


def _expect_summary(*fragments):
    return lambda analysis: [
        CORPUS_NAME,
        _format_cells(len(analysis.candidates), "candidates"),
        _format_cells(len(analysis.function_words), "function words"),
        _format_cells(len(analysis.phrases), "phrases"),
        *fragments,
    ]


def _expect_expressions(*fragments):
    return lambda analysis: [
        _format_row(analysis.expressions, "text", "count", "per_million", "range", "dp"),
        _format_frequency(analysis, analysis.expressions.text.iloc[0]),
        *fragments,
    ]


def _expect_iteration(analysis, index):
    return [
        _format_cells(analysis.convergence.rho.iloc[index], "ρ"),
        f"As iteration {index} cut it",
    ]


def _expect_function_word(text, *fragments):
    return lambda analysis: [
        _format_row_with_frequency(
            analysis, _select_row(analysis.function_words, text), "strength", "overlaps"
        ),
        *fragments,
    ]


def _expect_kernel(analysis, name, text):
    table = getattr(analysis, name)
    return [
        _format_row_with_frequency(analysis, table[table.text == text], "count", "phrases"),
        _format_cells(len(table), "kernels"),
    ]


def _expect_scheme(scheme, *fragments):
    return lambda analysis: [
        _format_row(_select_row(analysis.schemes, scheme), "text", "count", "variety", "slots"),
        *fragments,
    ]


def _get_dice_unit(analysis, text):
    return _select_row(ps.lexical_units(analysis.corpus, "dice").table, text)


def _expect_dice_unit(text, *fragments):
    return lambda analysis: [
        _format_cells(
            text, _count_hits(analysis, text), _format_row(_get_dice_unit(analysis, text), "count")
        ),
        *fragments,
    ]


def _get_dice_gravity_agreement(analysis):
    return ps.Agreement(analysis).matrix().query("method == 'dice' and against == 'gravity'")


def _expect_scores(*fragments):
    def get_fragments(analysis):
        scores = ps.evaluation(analysis, GOLD_ENTRIES, "expressions").table.set_index("method")
        row = scores.loc["expressions"]
        return [_format_cells("Expressions", row.precision, row.recall, row.f1), *fragments]

    return get_fragments


def _expect_comparison(table_name, column="party", groups=("A", "B")):
    def get_fragments(analysis):
        sides = [ps.Side.group(analysis, column, group) for group in groups]
        table = ps.compare_corpora(*sides, table_name)
        columns = "keyness", "log_likelihood", "log_ratio", "occurrences_a", "occurrences_b"
        return [_format_row(table, "text", *columns)]

    return get_fragments


def _expect_hits(pattern, *fragments):
    return lambda analysis: [pattern, _format_frequency(analysis, pattern), *fragments]


def _expect_collocates(analysis, pattern):
    return [_format_row(ps.collocates(analysis.corpus, pattern), "text", "count", "left", "right")]


def _expect_lengths(analysis):
    counts = analysis.phrases.length.value_counts().sort_index()
    return [_format_cells("length", *counts.index), _format_cells("phrases", *counts)]


def _expect_export(analysis):
    return ["Report", "Function words Phrases", _format_cells(len(analysis.expressions), "rows.")]


_EXAMPLE_SENTENCE = "From the window of the train you can see the church."
_SORTED_LINES = "lines_order=R1&lines_then=document&lines_beside=document"
_SHARED_UNITS = _expect_dice_unit("in the", "Unit Frequency Dice Gravity Phrases")

VIEWS = {
    "corpus": {
        "": _expect_summary("State of the Union since 1950"),
        "source=files": _expect_summary("[file_uploader]"),
        "source=paste": _expect_summary("[text_area]"),
        "source=path": _expect_summary("[text_input]"),
        "source=kept": _expect_summary(f"{CORPUS_NAME} 100 sentences · on words"),
    },
    "expressions": {
        "": _expect_expressions(),
        "tab=why&association=True&sort=mi&mi_from=2": lambda analysis: [
            "Frequency logDice MI Log-likelihood",
            _format_frequency(analysis, "we can"),
            "Its parts are bound by",
        ],
        "list=names&tab=spellings": _expect_text(
            "Names are told by their capitals, and none were found."
        ),
        "tab=related&stop_place=ends&count_to=9": _expect_expressions(
            "No longer expression holds it,"
        ),
        "tab=methods&way=dice:uncut": _expect_expressions("Dice uncut 6 as one unit 6"),
        "q=zz&text=zz": _expect_text("There is no expression to show."),
        "by_lemma=True&tab=forms&mi_from=2": _expect_expressions("Lemmas come from"),
        "list=bundles&words=2&thresholds=own": lambda analysis: [
            _format_row(
                ps.bundles(analysis.corpus, 2), "text", "count", "per_million", "range", "dp"
            )
        ],
        "list=frames&words=3&tab=fillers": lambda analysis: [
            _format_row(
                ps.frames(analysis.corpus, 3), "text", "count", "per_million", "range", "fillers"
            ),
            _format_row(ps.find(analysis.corpus, "the * of").fillers(0), "text", "count"),
        ],
        "list=frames&tab=scheme": _expect_hits("the * of the", "No scheme has just these words"),
    },
    "convergence": {
        "": lambda analysis: _expect_iteration(analysis, len(analysis.convergence) - 1),
        "iteration=0": lambda analysis: _expect_iteration(analysis, 0),
        "typed=Zz 吃": lambda analysis: [
            *_expect_iteration(analysis, len(analysis.convergence) - 1),
            "Zz 吃",
        ],
    },
    "function_words": {
        "": _expect_function_word(" a "),
        "tab=why": _expect_function_word(" a ", "A function word: it passes every test."),
        "tab=spread": lambda analysis: [
            _format_cells(ps.dispersion(ps.find(analysis.corpus, "a")).dp, "DP:")
        ],
        "text=zz&tab=why": _expect_hits("zz", "because it is no candidate."),
        "q=cat&tab=why": _expect_hits("cat", "Not a function word: too one-sided and too rare."),
        "q=the&tab=why": _expect_function_word(" to the ", "2 function words"),
        "text=&tab=related": lambda analysis: [
            f"Longer phrases that hold it: {len(analysis.phrases)}"
        ],
    },
    "phrases": {
        "": lambda analysis: [
            _format_row_with_frequency(
                analysis,
                _select_row(analysis.phrase_kernels, "The old man"),
                "count",
                "phrases",
                "words",
            )
        ],
        "exact=True&sort=uses": lambda analysis: [
            _format_row_with_frequency(
                analysis, analysis.phrases.nlargest(1, "uses"), "uses", "length"
            ),
            _format_cells(len(analysis.phrases), "phrases"),
        ],
        "tab=phrases&sort=frequency": lambda analysis: [
            _format_cells("Variants Words The", _count_hits(analysis, "the")),
            "Phrase Frequency Uses",
        ],
        "q=zzz": _expect_text("There is no kernel to show."),
        "text=zz": _expect_text("That entry is not in this list"),
        "view=sentence": lambda analysis: [
            "In a sentence",
            *analysis.decompose(_EXAMPLE_SENTENCE).phrases,
        ],
        "view=lengths": _expect_lengths,
    },
    "trees": {
        "": lambda analysis: [
            f"Scheme {analysis.tree(' on the other side of the ').scheme}",
            _format_frequency(analysis, "on the other side of the"),
        ],
        "view=sentence&node=1": lambda analysis: [
            f"Scheme {analysis.tree(_EXAMPLE_SENTENCE).scheme}",
            _EXAMPLE_SENTENCE,
        ],
        "phrase=zz yy": lambda analysis: [
            f"Scheme {analysis.tree('zz yy').scheme}",
            _format_frequency(analysis, "zz yy"),
        ],
    },
    "schemes": {
        "": _expect_scheme(" | the |", "Slot 2"),
        "slots=any&lettered=False&tab=phrases": _expect_scheme(" | ", "Phrase Frequency Uses"),
        "slots=0": _expect_scheme(" the ", "This scheme has no slots:"),
        "tab=frame": _expect_hits("* the *"),
        # A corpus with spaces has no such view, so the page shows its default one.
        "view=induced_words": _expect_scheme(" | the |"),
        "view=lexicon": lambda analysis: _expect_kernel(analysis, "lexicon", "The"),
        "view=subphrase_kernels&tab=lines": lambda analysis: _expect_kernel(
            analysis, "subphrase_kernels", "The"
        ),
    },
    "islands": {
        "": _expect_text("When the UNK the boats UNK to the UNK"),
        "view=islands": lambda analysis: [
            _format_row_with_frequency(
                analysis, _select_row(analysis.islands, " the other side "), "count"
            ),
            _format_cells(len(analysis.islands), "islands"),
        ],
        "view=schemes": lambda analysis: [
            _format_row(analysis.island_schemes, "text", "count", "slots")
        ],
    },
    "curves": {
        "": lambda analysis: [
            _format_cells(
                _count_hits(analysis, "you can"),
                "times together",
                _count_hits(analysis, "you"),
                "“you”,",
            )
        ],
        "typed=one": _expect_text("One word has no gaps."),
        "typed=zz yy xx&law=none": _expect_text("zz + yy Dice –: pair never seen"),
    },
    "units": {
        "": _expect_dice_unit("would like", "As a unit logDice"),
        "known_words=True&sort=text": _expect_dice_unit("a cup", "Log-likelihood A bird"),
        "view=word": _expect_dice_unit("white house near", "Gravity: 1 unit"),
        "view=size": _expect_text("it needs 500 sentences or more."),
    },
    "methods": {
        "": lambda analysis: [
            _format_cells(
                "Dice Gravity",
                _format_row(_get_dice_gravity_agreement(analysis), "precision", "recall", "f1"),
            )
        ],
        "known_words=True&part=units": _SHARED_UNITS,
        "part=units": _SHARED_UNITS,
        "part=differences&typed=zz": lambda analysis: [
            "Disputed: 0 of 0 gaps",
            _format_row(ps.Agreement(analysis).differing(), "text", "disputed", "gaps"),
        ],
        "against=gold": _expect_scores("This method has no misses."),
        "against=gold&errors=false_hits&method=dice&unit=boundaries": _expect_scores(
            "False hits Frequency would like 3"
        ),
        "against=gold&errors=levels": _expect_scores("[vega_lite_chart] measure Dice"),
    },
    "corpora": {
        "": _expect_comparison("expressions"),
        "mode=corpora": _expect_text("Choose something for both sides."),
        "table=lexicon": _expect_comparison("lexicon"),
        "group=year&a=[1]&b=x&table=words": _expect_comparison(
            "words", "year", (range(2001, 2003), range(2003, 2006))
        ),
        "mode=trends&follow=th*&way=falling": lambda analysis: [
            _format_cells("per_million", *ps.Timeline(analysis.corpus).rates(["th*"]).per_million)
        ],
    },
    "search": {
        "": _expect_hits("garden", "The children are playing in the garden"),
        f"q=the ... *&slot=1&text=&{_SORTED_LINES}": _expect_hits(
            "the ... *", "Filler Hits Range DP"
        ),
        "q=th*&view=collocates&sort=mi": lambda analysis: _expect_collocates(analysis, "th*"),
        "q=the&view=collocates&text=of&kind=left&lines_near=a&lines_context=1": lambda analysis: [
            *_expect_collocates(analysis, "the"),
            "3 with “a” nearby, of 37 lines",
        ],
        "q=t*&text=the&kind=range&bar=part 1&where=[1]": lambda analysis: [
            _format_frequency(analysis, "t*"),
            _format_cells(ps.dispersion(ps.find(analysis.corpus, "the")).dp, "DP:"),
        ],
        "q=the | of": _expect_text("A lone | is the slot of a scheme."),
        "q=*&view=expressions": lambda analysis: [
            _format_row(analysis.expressions, "text", "count", "range")
        ],
        "q=*&view=frames": lambda analysis: [
            _format_row(ps.frames(analysis.corpus, 4), "text", "count", "range")
        ],
        "q=*&view=schemes": lambda analysis: [
            _format_row(_select_row(analysis.schemes, " | the "), "text", "count")
        ],
        "q=*&view=dice_units": _expect_dice_unit("in the", "The units that Dice cut round it."),
    },
    "shortlist": {
        "": lambda analysis: [
            _format_cells("Uses the", _count_hits(analysis, "the")),
            "An example. a document",
        ]
    },
    "export": {
        "": _expect_export,
        "sentence=x&min_sum=nan&dice=99&law=?&selection=?&rows=-1": _expect_export,
    },
}
