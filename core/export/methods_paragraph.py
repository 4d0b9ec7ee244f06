"""The methods paragraph of a report, with every setting needed to reproduce it, and citations."""

from importlib.metadata import version

from phrasescope.compare.agreement import Agreement
from phrasescope.compare.comparison import Comparison, Side
from phrasescope.corpus.word_info import WordInfo
from phrasescope.formatting import format_count, format_list
from phrasescope.lexical import ranking
from phrasescope.lexical.expression_table import get_min_frequency
from phrasescope.mining.alphabets import describe_alphabet

CITATIONS = (
    (
        "Gerdjikov, S. and Schulz, K. U. (2016). Corpus analysis without prior linguistic"
        " knowledge: unsupervised mining of phrases and subphrase structure. arXiv:1602.05772."
    ),
    "Daudaravičius, V. (2010). Automatic identification of lexical units. Informatica 34, 85-91.",
    "Gries, S. T. (2008). Dispersions and adjusted frequencies in corpora. International Journal "
    "of Corpus Linguistics 13(4), 403-437.",
    "Mann, H. B. (1945). Nonparametric tests against trend. Econometrica 13(3), 245-259.",
    "Rayson, P. and Garside, R. (2000). Comparing corpora using frequency profiling. Proceedings "
    "of the Workshop on Comparing Corpora, 1-6.",
    "Rychlý, P. (2008). A lexicographer-friendly association score. Proceedings of RASLAN, 6-9.",
)


def format_methods_paragraph(agreement: Agreement, comparison: Comparison | None = None) -> str:
    analysis, dice = agreement.analysis, agreement.units["dice"]
    labels = {name: segmenter.label for name, segmenter in agreement.segmenters.items()}
    unit_settings = format_list(
        f"{labels[measure]} at level {units.level:g} (law: {units.law})"
        for measure, units in agreement.units.items()
    )
    corpus, selection = analysis.corpus, analysis.selection
    alphabet = describe_alphabet(analysis.mining.symbols.tokenizer)
    text = (
        f"“{corpus.name}” ({len(corpus.sentences):,} sentences, {corpus.character_count:,}"
        f" characters; SHA-256 of its sentences, one a line: {corpus.checksum}) was analysed with"
        f" Phrasescope {version('phrasescope')}. Phrases were mined on {alphabet} after"
        f" Gerdjikov and Schulz (2016), in {len(analysis.convergence)} iterations of at most"
        f" {analysis.mining.max_iterations}. Function words follow the “{selection.kind}”"
        f" selection: p_prefix + p_suffix > {selection.min_sum:g}, neither {selection.max_ratio:g}"
        f" or more times the other, and {selection.count_name} ≥"
        f" {selection.count_needed(analysis.mining.sentence_count):,}. Lexical units follow"
        f" Daudaravičius (2010), with case {'folded' if dice.fold_case else 'kept'}:"
        f" {unit_settings}. The thresholds, the halting rule, the boundary selection and the"
        " tokeniser are Phrasescope's choices, not the papers'."
    )
    for change, words in (("Struck from", selection.struck), ("Added to", selection.added)):
        if words:
            text += f" {change} the function words by hand: “{'”, “'.join(words)}”."
    text += (
        f" Expressions occur at least {get_min_frequency(corpus)} times, and are ranked by"
        f" Phrasescope's score, {ranking.FORMULA}, where spread is over"
        f" {ranking.count_spread_parts(corpus):,} equal stretches."
        f" {WordInfo(corpus).describe_words()}"
    )
    if dice.words is not None:
        text += f" {format_list(labels[name] for name in agreement.units)} were run on those words."
    if other_labels := [
        labels[name] for name in labels if name not in (*agreement.units, "phrases")
    ]:
        text += f" Agreement was also measured with {format_list(other_labels)}."
    if skipped := len(analysis.mining.set_aside):
        text += f" Mining left out {format_count(skipped, 'sentence')} with a long repeating run."
    if comparison is not None:
        sides = (
            f"{describe_side(side)}, from the corpus with SHA-256 {side.corpus.checksum},"
            for side in (comparison.a, comparison.b)
        )
        text += (
            f" {' was compared with '.join(sides)} by log-likelihood (Rayson and Garside 2000) and "
            "Hardie's Log Ratio, in which a count of zero is taken as 0.5. Keyness is the "
            "log-likelihood without the one document or metadata value that adds most to it."
        )
    return text


def describe_side(side: Side) -> str:
    size_description = (
        f"{format_count(side.document_count, 'document')}, {format_count(side.words, 'word')}"
    )
    return f"“{side.name}” ({side.members}; {size_description})"
