"""Unsupervised extraction of function words, phrases, phrase structure and lexical units.

Start with `read_corpus`, then `find` or `mine`. `LANGUAGES` has the codes and names of the
languages whose sentences can be split, `MEASURES` the boundary measures of lexical units, and
`options` the choices and limits of options. The examples in this package assume:

    import phrasescope as ps
    corpus = ps.load_sample("sotu-since-1950")
    analysis = ps.mine(corpus)
"""

from importlib.metadata import version

import phrasescope.runtime.memory  # noqa: F401  (before anything imports Arrow)
from phrasescope import options
from phrasescope.analysis import Analysis, DataSource, get_corpus, load, mine
from phrasescope.compare.agreement import Agreement, SharedUnits
from phrasescope.compare.comparison import Comparison, Side, compare_corpora
from phrasescope.compare.timeline import Timeline
from phrasescope.compare.trend_table import Trends, trends
from phrasescope.corpus.annotation import Annotation
from phrasescope.corpus.annotation_layers import lemmatised
from phrasescope.corpus.metadata import ColumnValues
from phrasescope.corpus.model import Corpus, Document, Sentences, normalize_line
from phrasescope.corpus.repeats import Repeats, find_repeats
from phrasescope.corpus.segmentation import Segmentation
from phrasescope.corpus.word_info import WordInfo
from phrasescope.corpus.words import word_count, words
from phrasescope.display.drawing.svg import Drawing
from phrasescope.errors import Cancelled, CorpusError, PhrasescopeError, SettingError, StorageError
from phrasescope.evaluators.base import Evaluation
from phrasescope.evaluators.gold_standard import evaluate, evaluation
from phrasescope.evaluators.ranking_scores import RankingEvaluation
from phrasescope.evaluators.segmentation_scores import SegmentationEvaluation
from phrasescope.lexical.bundles import bundles
from phrasescope.lexical.collocation import Collocates, collocates
from phrasescope.lexical.expressions import Expressions
from phrasescope.lexical.frames import Frames, frames
from phrasescope.lexical.lemma_groups import LemmaGroups
from phrasescope.mining.decomposition_graph import Decomposition
from phrasescope.phrases.findings import Findings
from phrasescope.phrases.schemes import Schemes
from phrasescope.phrases.selection import Selection
from phrasescope.phrases.tree import Tree
from phrasescope.profiles import Profile
from phrasescope.query.dispersion import Dispersion, dispersion
from phrasescope.query.inventory import Inventory, Listing
from phrasescope.query.list_search import Search
from phrasescope.query.patterns.syntax import escape_pattern
from phrasescope.query.search import Hits, Query, find
from phrasescope.query.spans import Spans
from phrasescope.readers.importer import ImportReport, UnreadFileWarning, import_corpus, read_corpus
from phrasescope.readers.languages import LANGUAGES
from phrasescope.readers.sources import Upload
from phrasescope.runtime.progress import Progress
from phrasescope.samples.catalogue import load_sample
from phrasescope.segmenters import (
    Segmenter,
    SegmenterContext,
    get_segmenter,
    list_segmenters,
    register_segmenter,
    unregister_segmenter,
)
from phrasescope.storage.entries import Entry
from phrasescope.storage.format import load_corpus, save_corpus
from phrasescope.storage.shortlists import Shortlist
from phrasescope.table_spec import TableSpec, register_table, unregister_table
from phrasescope.tables import get_table, list_tables, search
from phrasescope.units.combinability import MEASURES
from phrasescope.units.lexical_units import Dictionary, LexicalUnits, lexical_units
from phrasescope.units.size_study import SizeStudy

__version__ = version("phrasescope")
__all__ = [
    "LANGUAGES",
    "MEASURES",
    "Agreement",
    "Analysis",
    "Annotation",
    "Cancelled",
    "Collocates",
    "ColumnValues",
    "Comparison",
    "Corpus",
    "CorpusError",
    "DataSource",
    "Decomposition",
    "Dictionary",
    "Dispersion",
    "Document",
    "Drawing",
    "Entry",
    "Evaluation",
    "Expressions",
    "Findings",
    "Frames",
    "Hits",
    "ImportReport",
    "Inventory",
    "LemmaGroups",
    "LexicalUnits",
    "Listing",
    "PhrasescopeError",
    "Profile",
    "Progress",
    "Query",
    "RankingEvaluation",
    "Repeats",
    "Schemes",
    "Search",
    "Segmentation",
    "SegmentationEvaluation",
    "Segmenter",
    "SegmenterContext",
    "Selection",
    "Sentences",
    "SettingError",
    "SharedUnits",
    "Shortlist",
    "Side",
    "SizeStudy",
    "Spans",
    "StorageError",
    "TableSpec",
    "Timeline",
    "Tree",
    "Trends",
    "UnreadFileWarning",
    "Upload",
    "WordInfo",
    "bundles",
    "collocates",
    "compare_corpora",
    "dispersion",
    "escape_pattern",
    "evaluate",
    "evaluation",
    "find",
    "find_repeats",
    "frames",
    "get_corpus",
    "get_segmenter",
    "get_table",
    "import_corpus",
    "lemmatised",
    "lexical_units",
    "list_segmenters",
    "list_tables",
    "load",
    "load_corpus",
    "load_sample",
    "mine",
    "normalize_line",
    "options",
    "read_corpus",
    "register_segmenter",
    "register_table",
    "save_corpus",
    "search",
    "trends",
    "unregister_segmenter",
    "unregister_table",
    "word_count",
    "words",
]
