"""Labels and definitions of all terms, for tooltips, table headers and docs/glossary.md."""

from typing import NamedTuple


class Term(NamedTuple):
    label: str
    definition: str


GLOSSARY = {
    "symbols": Term("Symbols", "The smallest pieces that mining sees: characters, as in the paper, or whole words, which suit a small corpus better."),
    "candidate": Term("Candidate", "A string that occurs at least twice, with different symbols before it and different symbols after it. A sentence border counts as different from everything."),
    "decomposition": Term("Decomposition", "A way to cover a sentence with candidates, each meeting or overlapping the next. The best one has the likeliest overlaps."),
    "word": Term("Word", "A token of a tokenised file, or else what stands between spaces and punctuation; French l' and English 's are words of their own. In Chinese, Japanese, Thai, Lao, Khmer and Burmese, what a dictionary or the text's own spaces mark. In other text without spaces, an induced word."),
    "known_words": Term("Known words", "Use the words that searches count, which for Chinese, Japanese or Thai come from a dictionary. Without this, the method knows nothing of the language, and each such character stands alone."),
    "induced_words": Term("Induced words", "Words found from the corpus alone, with no dictionary, in text that has no spaces. About two in three are right."),
    "frequency": Term("Frequency", "How often the string occurs as whole words, whatever its case. This is the number to quote."),
    "per_million": Term("Per million", "The frequency for each million words of the corpus."),
    "expression": Term("Expression", "Two or more words that recur in a row, with no punctuation between them, and are not just a fragment of a longer row."),
    "score": Term("Score", "An expression scores high if it recurs all through the corpus and its parts seldom stand apart. It scores higher still the more often the mining and Dice cut just at its ends, and the mining used it whole."),
    "log_dice": Term("logDice", "How much of their time two things spend together: a search and its collocate, or an expression's two halves, where they are least attracted. 14 means always, and each 1 less is half as much."),
    "mi": Term("MI", "Mutual information: log₂ of how many times more often two things stand together than chance would have it. It favours rare words."),
    "t_score": Term("t", "How many standard deviations more often two words meet than chance would have it. It favours common words."),
    "collocate": Term("Collocate", "A word that stands within a few words of a search's hits, in the same sentence. Punctuation takes no place in the window."),
    "left": Term("Before", "How often the collocate stands before the hit."),
    "right": Term("After", "How often the collocate stands after the hit."),
    "lemma": Term("Lemma", "The dictionary form of a word: take, for took and taken. It comes from the corpus's files, or else from simplemma."),
    "bundle": Term("Bundle", "So many words in a row, with no punctuation between them. Every occurrence counts, whether or not the words belong together."),
    "frame": Term("Frame", "A bundle with one inner word left open, as in “the * of the”. It counts every occurrence, where a scheme counts only the phrases that the mining chose."),
    "fillers": Term("Fillers", "How many different words stand in a frame's open place: its variety."),
    "entropy": Term("Entropy", "How unpredictable a frame's filler is, in bits. 0 means always the same word, and each 1 more is as if twice as many were equally likely."),
    "occurrences": Term("Occurrences", "How often exactly this string stands anywhere in the corpus, with its capitals and edge spaces, and inside longer words too."),
    "uses": Term("Uses", "How often the string is a piece of a best decomposition. The paper calls this its multiplicity."),
    "overlaps": Term("Overlaps", "How often the string is what two neighbouring phrases share, in a best decomposition."),
    "function_word": Term("Function word", "A string that tends to begin and end phrases rather than sit inside them. It need not be one word: a space, a comma or “of the” can be one."),
    "pref": Term("pref", "How many uses of phrases begin with the string."),
    "suff": Term("suff", "How many uses of phrases end with the string."),
    "inf": Term("inf", "How often the string stands anywhere in a used phrase, its ends included."),
    "ov": Term("ov", "How often the string joins two shorter phrases inside a longer one."),
    "p_prefix": Term("p_prefix", "How likely the string is to begin the phrase that it is in."),
    "p_suffix": Term("p_suffix", "How likely the string is to end the phrase that it is in."),
    "p_function": Term("p_function", "p_prefix times p_suffix: how good an overlap the string makes. It is at most 0.25."),
    "strength": Term("Strength", "How good a joint the string makes (p_function) × how often it stands as whole words × how choosy it is about its neighbours on each side ÷ its length."),
    "selection": Term("Selection", "By strength (“boundary”) takes strings that often begin and end phrases. By overlaps (“overlap”), as in the paper, takes those most often shared by two phrases."),
    "rho": Term("ρ (rho)", "The share of phrase uses that changed in one iteration. Mining stops when it no longer falls."),
    "delta": Term("δ (delta)", "Uses lost minus uses gained in one iteration, as a share of all. Near zero, the changes cancel out."),
    "share_of_ones": Term("Changes of one", "The share of ρ that comes from phrases gaining or losing a single use."),
    "phrase": Term("Phrase", "A used string with a function word or a sentence border at each end."),
    "length": Term("Length", "In words, or in symbols where the empty string is a function word, as in Chinese."),
    "kernel": Term("Kernel", "What is left of a phrase without the function words at its two ends."),
    "variants": Term("Variants", "The phrases that share a kernel, and differ only in the function words around it."),
    "interest": Term("Interest", "The uses of a phrase or kernel, times log₂ of its words, or 0 if they are all function words."),
    "scheme": Term("Scheme", "A phrase with a slot, |, in place of each smallest kernel: a pattern made of function words."),
    "slots": Term("Slots", "The places in a scheme that kernels, or islands, fill."),
    "variety": Term("Variety", "In how many different ways a scheme's slots are filled."),
    "lexicon": Term("Lexicon", "The kernels that cannot be split further. Most are content words; those of several words are mostly terms and names."),
    "island": Term("Island", "Text that no phrase known from the earlier sentences covers: what is new at that point of the corpus."),
    "island_scheme": Term("Island scheme", "A phrase around UNK, found by mining again after every island has been replaced by UNK."),
    "token": Term("Token", "A word, a punctuation mark, or one character of a script written without spaces."),
    "dice": Term("Dice", "How much of their time two neighbouring tokens spend together, in bits. 0 means always."),
    "gravity": Term("Gravity", "How often two tokens stand together, weighed by how many other neighbours each has, in bits."),
    "level": Term("Level", "A gap between tokens is cut if its score is at or below the level."),
    "law": Term("Law", "A further reason to cut. “Average” cuts a gap that scores below the mean of its two neighbours; “absolute”, one below both."),
    "lexical_unit": Term("Lexical unit", "The text between two cuts made by Dice or Gravity."),
    "precision": Term("Precision", "The share of what a method finds that the other method, or the gold standard, has too."),
    "recall": Term("Recall", "The share of what the other method or the gold standard has, that this one finds."),
    "f1": Term("F1", "The harmonic mean of precision and recall."),
    "gold": Term("Gold standard", "Your own answer, to score the methods against: a text cut into words or units, or a list of expressions or function words."),
    "misses": Term("Misses", "What the gold standard has, and the method did not find."),
    "false_hits": Term("False hits", "What the method found, and the gold standard lacks."),
    "kappa": Term("κ (kappa)", "Cohen's agreement beyond chance: 1 is perfect, and 0 is what guessing would give."),
    "range": Term("Range", "In how many documents the counted lines lie, or in how many twentieths of a single one."),
    "dp": Term("DP", "Gries's deviation of proportions: 0 if the string is spread as evenly as the text, near 1 if it is all in one place."),
    "occurrences_a": Term("In A", "The string's frequency on the first side of a comparison."),
    "occurrences_b": Term("In B", "Its frequency on the second side."),
    "per_million_a": Term("A per million", "Its frequency for each million words of the first side."),
    "per_million_b": Term("B per million", "The same for the second side."),
    "log_likelihood": Term("Log-likelihood", "How sure it is that two things attract each other, or that two corpora differ. Above 15.13, chance would give it less than once in 10,000 times."),
    "log_ratio": Term("Log Ratio", "How large the difference is: each 1 doubles the rate in the first corpus against the second. A count of zero is taken as 0.5."),
    "range_a": Term("Range A", "In how many documents of the first side it occurs."),
    "range_b": Term("Range B", "The same for the second side."),
    "keyness": Term("Keyness", "The log-likelihood that remains without the one document, speaker, year or other source that adds most to it. So one voice cannot pose as a group."),
    "left_out": Term("Heaviest source", "The source that adds most to a string's log-likelihood, and that its keyness leaves out."),
    "slope": Term("Slope", "By how much the rate per million grows in a year, or in one unit of another column. It is the weighted least-squares slope: each period weighs as much as it has words, so a chance hit in a short one counts little."),
    "change": Term("Change", "The slope over the whole span, in multiples of the string's overall rate. A steady rise from nothing gives 2, and a late one more."),
    "tau": Term("τ (tau)", "Kendall's measure of how steady a trend is: 1 if every period is above all earlier ones, −1 if below."),
    "p": Term("p", "How often so steady a rise or fall would appear if the periods were put in random order (the two-sided Mann-Kendall test). With four periods it is never under 0.083."),
    "q": Term("q", "That p, adjusted for testing many strings. A row with q up to 0.05 is called significant. Up to one in twenty of those is expected to be chance, and more if neighbouring periods share a speaker or a topic."),
}  # fmt: skip


def get_label(name: str) -> str:
    return GLOSSARY[name].label if name in GLOSSARY else name.replace("_", " ").capitalize()


def get_definition(name: str) -> str:
    return GLOSSARY[name].definition if name in GLOSSARY else ""


def format_markdown() -> str:
    rows = [
        f"| {term.label} | {term.definition.replace('|', '&#124;')} |" for term in GLOSSARY.values()
    ]
    return "\n".join(["# Glossary", "", "| term | meaning |", "|---|---|", *rows, ""])
