"""Every URL parameter of the app. They hold the view state, so a link or reload restores it.

Users' bookmarks depend on the names, values and defaults: do not change them. A parameter whose
options or bounds depend on the page is declared here, and bound where it is used, as in
`VIEW.with_options(names)`. The parameters in which 0.2.0 stored decisions are only ever read, by
`phrasescope.workspace.released_links`.
"""

import phrasescope as ps
from pages.shared.state.query_string import (
    ChoiceParam,
    FlagParam,
    JsonParam,
    NumberParam,
    ParamDeclaration,
    ScopedNumberParam,
    TextListParam,
    TextParam,
    UrlParam,
)
from phrasescope.teaching.lesson import DEFAULT_SENTENCES

MAX_COUNT = 10**6


def _truncate_search(text: str) -> str:
    return text[: ps.options.MAX_SEARCH_LENGTH]


# Persistent across pages
PROJECT_KEY = TextParam("analysis", is_persistent=True)
"""The key of the open project."""
SENTENCE = NumberParam("sentence", is_persistent=True).with_range(None, 1, 10**9)
"""The 1-based number of the displayed sentence."""
TYPED_SENTENCE = TextParam("typed", is_persistent=True)
"""A sentence that the user typed, which takes precedence over `SENTENCE`."""
LEVELS = {
    name: NumberParam(name, is_persistent=True).with_range(
        measure.default_level, *measure.level_range
    )
    for name, measure in ps.MEASURES.items()
}
"""By measure, the score at or below which a gap is cut. Each is named after its measure."""
LAW = ChoiceParam("law", is_persistent=True).with_options(ps.options.LAWS)
"""The rule that also cuts gaps which score below their neighbors."""
FOLD_CASE = FlagParam("fold_case", True, is_persistent=True)
"""Whether lexical units are counted case-insensitively."""
KNOWN_WORDS = FlagParam("known_words", is_persistent=True)
"""Whether lexical units join dictionary words instead of characters."""
STOP_POSITION = ChoiceParam("stop_place", is_persistent=True).with_options(
    list(ps.options.STOP_WORD_POSITIONS)
)
"""Where in an expression a stop word excludes it."""
LESSON_TEXT = UrlParam("sentences", "\n".join(DEFAULT_SENTENCES), str, is_persistent=True)
"""The corpus of the tutorial, one sentence per line."""
LESSON_SYMBOLS = ChoiceParam("lesson_symbols", is_persistent=True).with_options(
    ps.options.ALPHABET_CHOICES
)
"""The alphabet of the tutorial."""

# Lists and searches, on many pages
VIEW = ChoiceParam("view")
"""The active view of the page."""
QUERY = UrlParam("q", "", _truncate_search)
"""The text of the search box."""
MATCH_POSITION = ChoiceParam("place")
"""Where in a row's text `QUERY` must match."""
MATCH_CASE = FlagParam("match_case")
"""Whether searches are case-sensitive."""
IGNORE_MARKS = FlagParam("ignore_marks")
"""Whether searches ignore diacritics."""
MULTIWORD_ONLY = FlagParam("several")
"""Whether a list omits single words. The default depends on the list."""
MIN_COUNT = NumberParam("fewest")
"""The minimum count of a listed row."""
FILTER_COLUMN = ChoiceParam("limited")
"""The column whose `RangeParams` the filter panel edits."""
SORT_COLUMN = TextParam("sort")
"""The column by which a list is sorted."""
ROW_COUNT = NumberParam("rows")
"""The number of rows that a list displays."""
SELECTED_TEXT = TextParam("text")
"""The text of the selected row."""
COUNT_KIND = ChoiceParam("kind")
"""The count of the selected row whose occurrences the inspector shows."""
TAB = ChoiceParam("tab")
"""The active tab of the inspector."""
BY_COLUMN = ChoiceParam("by")
"""The metadata column on the axis of a dispersion or trend chart."""
SELECTED_BAR = TextParam("bar")
"""The selected bar of a dispersion chart."""
FILLER = TextParam("filler")
"""The selected filler of a frame, or "slot index:filler" of a scheme."""
WORD_COUNT = NumberParam("words")
"""The length of bundles and frames, in words."""
CONTEXT_SIZE = ScopedNumberParam("around")
"""The number of sentences on each side in a concordance line's context dialog."""
ALTERNATIVE = ScopedNumberParam("alternative")
"""The 1-based number of the displayed result among those with the best score."""
GAP = NumberParam("gap")
"""In Search, the most words that `...` matches. In a boundary curve, the selected gap's index."""

# Corpus
IMPORT_SOURCE = ChoiceParam("source")
"""The source from which another corpus is opened."""

# Search
DOCUMENT_FILTER = JsonParam("where")
"""By metadata column, the values of the documents to search."""
PART = ChoiceParam("part")
"""In Search, the column of `DOCUMENT_FILTER` being edited. In Methods, the active view."""
SLOT = ChoiceParam("slot")
"""The slot of the pattern whose fillers are listed."""
COLLOCATE_WINDOW = (NumberParam("left"), NumberParam("right"))
"""The number of words before and after a match in which collocates are counted."""

# Expressions
LIST = ChoiceParam("list")
"""The displayed list: expressions, names, bundles or frames."""
BY_LEMMA = FlagParam("by_lemma")
"""Whether expressions are grouped by lemma."""
ASSOCIATION = FlagParam("association")
"""Whether the list shows association measures."""
THRESHOLDS = ChoiceParam("thresholds")
"""The published thresholds for bundles, or "own" for those in `RangeParams`."""
SPELLING = TextParam("spelling")
"""The selected spelling of an expression."""
SEGMENTATION_OR_DIRECTION = ChoiceParam("way")
"""In Expressions, the selected "method:segmentation". In Trends, "rising" or "falling"."""

# Phrase mining
ITERATION = NumberParam("iteration")
"""The iteration that Convergence displays."""
EXACT = FlagParam("exact")
"""Whether Phrases lists exact strings instead of kernels."""
MIN_LENGTH = NumberParam("shortest")
"""The minimum length of a listed phrase."""
MAX_LENGTH = NumberParam("longest")
"""The maximum length of a listed phrase."""
TREE_PHRASE = TextParam("phrase")
"""The phrase whose tree is displayed."""
TREE_NODE = ScopedNumberParam("node")
"""The index of the selected node of the tree."""
TREE_DEPTH = ScopedNumberParam("levels")
"""The number of tree levels that are displayed."""
SLOT_COUNT = ChoiceParam("slots")
"""The number of slots of a listed scheme."""
LETTERS_REQUIRED = FlagParam("lettered", True)
"""Whether schemes without a letter are omitted."""
EXPANDED_SLOT = ScopedNumberParam("all_of")
"""The index of the slot whose full list of fillers is displayed."""
INSTANCE = TextParam("instance")
"""The selected instance of an island scheme."""

# Lexical units
MEASURE = ChoiceParam("measure")
"""The measure whose units are displayed."""
WORD = TextParam("word")
"""The word around which units are displayed."""
SEED = NumberParam("seed").with_range(0, 0, MAX_COUNT)
"""The random seed of the corpus size study."""

# Methods side by side
AGAINST = ChoiceParam("against")
"""In Methods, "methods" or "gold". In Groups, the other project's key, or "sample:" and a key."""
METHOD_COMBINATION = ChoiceParam("found_by")
"""The combination of methods whose units are listed."""
METHOD = ChoiceParam("method")
"""The method whose errors are listed."""
ERRORS = ChoiceParam("errors")
"""The view under the evaluation scores, such as a kind of error."""
EVALUATION_UNIT = ChoiceParam("unit")
"""What the evaluation counts."""
EVALUATION_CUTOFF = NumberParam("top")
"""The number of top rows of each list that are evaluated."""

# Groups and trends
COMPARISON_MODE = ChoiceParam("mode")
"""Whether groups, corpora or periods are compared."""
GROUP_COLUMN = ChoiceParam("group")
"""The metadata column that defines the two groups."""
GROUP_VALUES = (JsonParam("a"), JsonParam("b"))
"""For each group, the column's name followed by its values or by the ends of their range."""
TABLE = ChoiceParam("table")
"""The list that is compared."""
BEST_ONLY = FlagParam("best", True)
"""Whether only the best-scoring expressions are compared."""
TREND_STEP = ChoiceParam("step")
"""The length of a period in a trend chart."""
FOLLOWED_PATTERNS = TextListParam("follow")
"""The patterns that a trend chart plots."""
TREND_POINT = TextListParam("point")
"""A row's text, and the pattern and period of the point that is selected while that row is."""

# Shortlist
SHORTLIST_ENTRY = NumberParam("entry")
"""The index of the selected entry."""

# How it works
LESSON_STEP = NumberParam(TREND_STEP.name)
"""The 1-based number of the tutorial's step."""
LESSON_EXAMPLE = ChoiceParam("example")
"""The sentence that the tutorial decomposes."""
LESSON_TREE = ChoiceParam("tree")
"""The kind of tree that the tutorial displays."""


class RangeParams:
    """The bounds of a list's numeric `column`."""

    def __init__(self, column: str) -> None:
        self.minimum = NumberParam(f"{column}_from")
        """The inclusive lower bound."""
        self.maximum = NumberParam(f"{column}_to")
        """The inclusive upper bound."""


class ConcordanceParams:
    """The parameters of one concordance. Each concordance on a page has its own `prefix`."""

    def __init__(self, prefix: str) -> None:
        self.page = ScopedNumberParam(f"{prefix}_page")
        """The 1-based number of the page of lines."""
        self.context_sentence = NumberParam(f"{prefix}_context")
        """The 1-based number of the sentence in the context dialog."""
        self.sort_keys = [ChoiceParam(f"{prefix}_{key}") for key in ("order", "then", "last")]
        """The primary, secondary and tertiary sort keys."""
        self.nearby_pattern = UrlParam(f"{prefix}_near", "", _truncate_search)
        """A pattern that must occur within `window` of the match."""
        self.window = [
            NumberParam(f"{prefix}_{side}").with_range(5, 0, ps.options.MAX_WINDOW_SIZE)
            for side in ("left", "right")
        ]
        """The number of words before and after the match that count as nearby."""
        self.is_negated = FlagParam(f"{prefix}_absent")
        """Whether `nearby_pattern` must be absent instead."""
        self.sample_size = NumberParam(f"{prefix}_sample").with_range(0, 0, MAX_COUNT)
        """The size of a random sample of lines, or 0 for all lines."""
        self.seed = NumberParam(f"{prefix}_seed").with_range(0, 0, MAX_COUNT)
        """The random seed of that sample."""
        self.metadata_columns = TextListParam(f"{prefix}_beside")
        """The metadata columns that are displayed beside each line."""


def get_scope_param(param: ParamDeclaration) -> TextParam:
    """Return the parameter that identifies the search to which the filter `param` applies."""
    return TextParam(f"{param.name}_for")


CORPUS_PARAMS = (SENTENCE, TYPED_SENTENCE)
"""The persistent parameters that refer to the text of the open corpus."""

_DECLARATIONS: list[ParamDeclaration] = [
    *(value for value in list(globals().values()) if isinstance(value, ParamDeclaration)),
    *LEVELS.values(),
    *COLLOCATE_WINDOW,
    *GROUP_VALUES,
]
NAMES = frozenset(param.name for param in _DECLARATIONS)
"""The names that a link may set: all except those with a column's or a concordance's prefix."""
PERSISTENT_NAMES = tuple(
    param.name for param in _DECLARATIONS if isinstance(param, UrlParam) and param.is_persistent
)
"""The names of the parameters that persist across pages."""
