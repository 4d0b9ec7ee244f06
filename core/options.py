"""The choices, defaults and limits of options. The engine validates its arguments against them."""

from collections.abc import Iterable
from typing import Literal, NamedTuple, get_args

# Reading and saving

SPLITS = ("auto", "lines", "paragraphs")
"""The values of `split` in `read_corpus`."""
WORD_SOURCES = ("auto", "dictionary", "induced")
"""The values of `source` in `words` and `Corpus.with_words`."""
ANALYSIS_EXTENSION = ".phrasescope"
"""The file extension of a saved analysis or corpus."""

# Mining

Alphabet = Literal["characters", "words"]
ALPHABET_CHOICES = ("auto", *get_args(Alphabet))
"""The values of `symbols` in `mine`."""
KNOWN_WORDS = "known words"
"""The name of the words alphabet when a word source, such as a dictionary, tokenizes the text."""
COUNT_FIELDS = ("pref", "suff", "inf", "ov")
"""The columns with the paper's counts of a candidate: as prefix, suffix, infix and overlap."""
MAX_TREE_DEPTH = 100

# Searching

DEFAULT_GAP, MAX_GAP = 4, 20
"""The number of words that `...` may match."""
MAX_SEARCH_LENGTH = 500
"""In characters."""
DEFAULT_WINDOW_SIZE, MAX_WINDOW_SIZE = 5, 50
"""The number of words on each side, in `collocates` and `Spans.near`."""
MATCH_POSITIONS = ("contains", "words", "starts", "ends", "equals")
"""The values of `Search.place`."""
CONTEXT_POSITIONS = ("L3", "L2", "L1", "R1", "R2", "R3")
"""The tokens to the left and right of a match by which `Spans.lines` sorts."""
SORT_ALIASES = {"corpus": (), "left": ("L1", "L2", "L3"), "right": ("R1", "R2", "R3")}

type DocumentFilter = tuple[tuple[str, tuple[str, ...]], ...]
"""`(column, allowed values)` pairs. A document must match every pair."""


def list_sort_choices(document_columns: Iterable[str]) -> list[str]:
    """Return the values of `sort` in `Spans.lines`, for a corpus with `document_columns`."""
    return list(dict.fromkeys([*SORT_ALIASES, *CONTEXT_POSITIONS, "match", *document_columns]))


# Lists

ASSOCIATION_COLUMNS = ("log_dice", "mi", "log_likelihood")
"""The measures that `Inventory.with_association` adds."""
COLLOCATION_MEASURES = ("log_dice", "mi", "t_score", "log_likelihood")
STOP_WORD_POSITIONS = ("anywhere", "ends", "only")
"""Where a stop word must occur for `Expressions.stopped` to select a row."""
MAX_BUNDLE_LENGTH = 8
"""In words, for `bundles` and `frames`."""
LAWS = ("average", "absolute", "none")
"""The values of `law` in `lexical_units`."""
PERIOD_STEPS = ("auto", "day", "month", "year", "decade")
"""The values of `step` in `Timeline`."""

type ValueRange = tuple[float | None, float | None]
"""An inclusive `(minimum, maximum)`. None leaves that side unbounded."""


class BundleThresholds(NamedTuple):
    """The minimum rate and range of a bundle, and the publication that uses them."""

    per_million: float
    range: int
    source: str


def get_published_thresholds(part_count: int) -> list[BundleThresholds]:
    """Return the published thresholds for four-word bundles in a corpus of `part_count` parts,
    at which the minimum range of five texts is capped.
    """
    return [
        BundleThresholds(10, min(5, part_count), "Biber et al. 1999"),
        BundleThresholds(20, -(-part_count // 10), "Hyland 2008"),
        BundleThresholds(40, min(5, part_count), "Biber, Conrad and Cortes 2004"),
    ]


# Evaluation

DEFAULT_CUTOFFS = {"expressions": 100, "function_words": 50}
"""The default `top` of `evaluate`, by kind of gold list."""
GOLD_KINDS = ("auto", "segmentation", *DEFAULT_CUTOFFS)
SCORING_UNITS = ("words", "boundaries")
ERROR_TYPES = ("misses", "false_hits")
RANKING_DEPTH = 1000
"""The minimum number of rows of each ranking that are matched against the gold list."""
