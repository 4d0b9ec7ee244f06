"""The table catalogue: the built-in entries, and the functions that read any table by name."""

from collections.abc import Iterable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from phrasescope.analysis import Analysis, DataSource, get_corpus
from phrasescope.compare.agreement import Agreement
from phrasescope.compare.comparison import Comparison, Side
from phrasescope.compare.timeline import Timeline
from phrasescope.compare.trend_table import Trends
from phrasescope.corpus.lemmas import has_lemmas
from phrasescope.corpus.model import Corpus
from phrasescope.corpus.word_source import get_induced_words, resolve_word_source
from phrasescope.errors import require_type
from phrasescope.evaluators.gold_standard import evaluation
from phrasescope.lexical.bundles import build_bundle_inventory
from phrasescope.lexical.collocation import collocates
from phrasescope.lexical.expressions import build_expression_inventories
from phrasescope.lexical.frames import build_frame_inventory
from phrasescope.lexical.row_counters import FrameCounter
from phrasescope.lexical.word_list import build_word_inventory
from phrasescope.mining.lookup import build_candidate_inventory
from phrasescope.options import DEFAULT_WINDOW_SIZE
from phrasescope.profiles import (
    select_phrase_uses,
    select_scheme_uses,
    select_unit_uses,
    select_word_rows,
)
from phrasescope.query.inventory import Inventory, Listing
from phrasescope.query.list_search import Search
from phrasescope.query.search import build_form_table, to_query
from phrasescope.query.word_index import get_word_index
from phrasescope.runtime.arrays import argsort_descending
from phrasescope.storage.shortlists import Shortlist
from phrasescope.table_spec import (
    ComparisonSpec,
    ProfileSpec,
    SearchSpec,
    TableSpec,
    call_builder,
    check_options,
    get_feature_specs,
    get_spec,
    get_specs,
    register_table,
)
from phrasescope.units.combinability import MEASURES
from phrasescope.units.lexical_units import UnitsByMeasure, resolve_units

DEFAULT_WORD_COUNT = 4
"""The length of bundles and frames."""
BEST_EXPRESSION_SHARE, MIN_BEST_EXPRESSIONS = 0.05, 1000


def list_tables(source: DataSource | None = None) -> dict[str, TableSpec]:
    """List the table catalogue.

    Args:
        source: A corpus or an analysis, to list only the tables that it has. Those that require
            an option, such as a query, are then omitted.

    Returns:
        The `TableSpec` of each table, by name.

    Example:
        >>> "bundles" in ps.list_tables(corpus), "phrases" in ps.list_tables(corpus)
        (True, False)
    """
    require_type(source, DataSource | None, "an Analysis or a Corpus")
    return get_specs(source)


def get_table(
    source: DataSource,
    name: str,
    *,
    with_frequency: bool = False,
    with_association: bool = False,
    **options: Any,
) -> pd.DataFrame:
    """Build any table of a corpus or an analysis.

    Args:
        source: A corpus or an analysis.
        name: A key of `list_tables()`.
        with_frequency: Adds each string's `frequency` to a list whose own count differs from it.
        with_association: Adds that, and `log_dice`, `mi` and `log_likelihood`, to a list of
            literal strings.
        options: Those that the table declares, such as `words=3` for bundles.

    Returns:
        The whole table.

    Example:
        >>> table = ps.get_table(corpus, "bundles", words=3, with_association=True)
        >>> table.text[0], table.columns[-1]
        ('the United States', 'log_likelihood')
    """
    require_type(source, DataSource, "an Analysis or a Corpus")
    spec = get_spec(name)
    check_options(spec, options)
    if not spec.is_list:
        return call_builder(spec, spec.build, source, options)
    if spec.build_frame and not (with_frequency or with_association):
        return call_builder(spec, spec.build_frame, source, options)
    inventory = spec.build_inventory(source, **options)
    frame = inventory.frame()
    if with_frequency or with_association:
        frame = inventory.with_frequency(frame)
    return inventory.with_association(frame) if with_association else frame


def search(
    analysis: DataSource,
    wanted: Search | str,
    tables: Iterable[str] | None = None,
    limit: int = 100,
    units: UnitsByMeasure | None = None,
) -> dict[str, Listing]:
    """Search several tables for a string. `find` searches the running text.

    Args:
        analysis: An analysis, or a corpus, which has only the lists that need no mining.
        wanted: A `Search`, or a text that entries must contain, ignoring case.
        tables: Names as for `Analysis.inventory`. By default phrases, function_words, schemes,
            lexicon, islands, dice_units, gravity_units, and any list from `register_table`.
        limit: The maximum number of rows per table.
        units: Lexical units under "dice" and "gravity", which override the paper's settings.

    Returns:
        A listing for each table's name. Phrases come most used first, the others in rank order.

    Example:
        >>> ps.search(analysis, "wom?n", ["lexicon"])["lexicon"].frame.text.iloc[0]
        'women'
    """
    require_type(analysis, DataSource, "an Analysis or a Corpus")
    names = get_feature_specs("search", analysis) if tables is None else tables
    return {
        spec.name: spec.build_inventory(analysis, units=units).query(
            wanted, spec.search.sort if spec.search else None, limit
        )
        for spec in map(get_spec, [names] if isinstance(names, str) else names)
    }


def _build_expression_strings(analysis: Analysis) -> pd.DataFrame:
    """Return the expressions and names by descending score, with `is_best` for the top ones."""
    rows = pd.concat([analysis.expressions, analysis.names])
    texts = rows["text"].array[argsort_descending(rows["score"].to_numpy())]
    best_count = max(MIN_BEST_EXPRESSIONS, BEST_EXPRESSION_SHARE * len(texts))
    return pd.DataFrame({"text": texts, "is_best": np.arange(len(texts)) < best_count})


def _build_word_strings(corpus: Corpus) -> pd.DataFrame:
    index = get_word_index(corpus)
    return pd.DataFrame({"text": pd.array(index.spellings[index.words.is_word], dtype="str")})


def _build_frame_strings(corpus: Corpus, words: int = DEFAULT_WORD_COUNT) -> pd.DataFrame:
    return build_frame_inventory(corpus, words).frame()[["text"]].assign(words=words)


def _build_trends(
    source: DataSource,
    by: str | None = None,
    step: str = "auto",
    table: str | None = None,
    table_options: dict[str, Any] | None = None,
) -> Inventory:
    return Trends(source, Timeline(get_corpus(source), by, step), table, options=table_options)


def _build_comparison(
    source: DataSource,
    sides: tuple[Side, Side],
    table: str | None = None,
    table_options: dict[str, Any] | None = None,
) -> Inventory:
    return Comparison(*sides, table or "phrases", table_options)


# Built-in lists opt in to each feature explicitly. The report has its own layout for them.
_make_corpus_list_spec = partial(
    TableSpec, search=None, comparison=None, profile=None, has_report_section=False
)
_make_mined_list_spec = partial(_make_corpus_list_spec, source_type="analysis")
_make_plain_table_spec = partial(TableSpec, is_list=False)
_make_query_table_spec = partial(_make_plain_table_spec, required_options=("query",))


def _make_unit_spec(measure: str) -> TableSpec:
    title = MEASURES[measure].label
    return _make_corpus_list_spec(
        f"{measure}_units",
        f"{title} units",
        lambda corpus, units=None: resolve_units(measure, corpus, units).inventory(),
        build_frame=lambda corpus, units=None: resolve_units(measure, corpus, units).table,
        options=("units",),
        short_label=title,
        exports_association=True,
        search=SearchSpec(6),
        profile=ProfileSpec(
            6, f"The units that {title} cut round it.", select_unit_uses, "As a unit", measure
        ),
    )


_BUILT_IN_SPECS = (
    _make_mined_list_spec(
        "expressions",
        "Expressions",
        lambda analysis: build_expression_inventories(analysis.mining)["expressions"],
        exports_association=True,
        comparison=ComparisonSpec(
            1,
            build_strings=_build_expression_strings,
            is_case_folded=True,
            best_description="The best-scoring twentieth of the expressions and names, or a"
            " thousand if that is more.",
        ),
        profile=ProfileSpec(1, "The expressions that hold it, the best first.", select_word_rows),
    ),
    _make_mined_list_spec(
        "names",
        "Names",
        lambda analysis: build_expression_inventories(analysis.mining)["names"],
        exports_association=True,
        profile=ProfileSpec(2, "The names and forms of address that hold it.", select_word_rows),
    ),
    _make_mined_list_spec(
        "function_words",
        "Function words",
        lambda analysis: analysis.findings.function_words.get_inventory(),
        search=SearchSpec(2),
        comparison=ComparisonSpec(4),
    ),
    _make_mined_list_spec(
        "phrases",
        "Phrases",
        lambda analysis: analysis.findings.phrases,
        search=SearchSpec(1, sort="uses"),
        comparison=ComparisonSpec(3, min_words=2),
        profile=ProfileSpec(4, "The mined phrases that hold it.", select_phrase_uses),
    ),
    _make_mined_list_spec(
        "phrase_kernels",
        "Phrase kernels",
        lambda analysis: analysis.findings.phrases.source.kernels,
        short_label="Kernels",
        comparison=ComparisonSpec(5),
    ),
    _make_mined_list_spec(
        "subphrase_kernels",
        "Subphrase kernels",
        lambda analysis: analysis.findings.subphrase_kernels,
        comparison=ComparisonSpec(9),
    ),
    _make_mined_list_spec(
        "lexicon",
        "Lexicon",
        lambda analysis: analysis.findings.lexicon,
        search=SearchSpec(4),
        comparison=ComparisonSpec(6),
    ),
    _make_mined_list_spec(
        "schemes",
        "Schemes",
        lambda analysis: analysis.findings.schemes,
        search=SearchSpec(3),
        profile=ProfileSpec(
            5, "The schemes of those phrases, with it in a slot or fixed.", select_scheme_uses
        ),
    ),
    _make_mined_list_spec(
        "islands",
        "Islands",
        lambda analysis: analysis.findings.islands,
        search=SearchSpec(5),
        comparison=ComparisonSpec(10),
    ),
    _make_mined_list_spec(
        "island_schemes", "Island schemes", lambda analysis: analysis.findings.island_schemes
    ),
    _make_mined_list_spec(
        "candidates",
        "Candidates",
        lambda analysis: build_candidate_inventory(analysis.mining),
        count_rows=lambda analysis: len(analysis.mining.candidates) - 1,
    ),
    _make_mined_list_spec(
        "expressions_by_lemma",
        "Expressions by lemma",
        lambda analysis: build_expression_inventories(analysis.mining)["expressions"].by_lemma(),
        condition=has_lemmas,
    ),
    _make_plain_table_spec(
        "convergence", "Convergence", lambda analysis: analysis.convergence, source_type="analysis"
    ),
    _make_plain_table_spec(
        "agreement",
        "Agreement",
        lambda analysis, units=None: Agreement(analysis, **units or {}).matrix(),
        source_type="analysis",
        options=("units",),
    ),
    *map(_make_unit_spec, MEASURES),
    _make_corpus_list_spec(
        "words",
        "Words",
        build_word_inventory,
        comparison=ComparisonSpec(2, build_strings=_build_word_strings, is_case_folded=True),
    ),
    _make_corpus_list_spec(
        "induced_words",
        "Induced words",
        lambda corpus: build_word_inventory(corpus, "induced"),
        condition=lambda corpus: (
            get_induced_words(corpus) and resolve_word_source(corpus) != "induced"
        ),
    ),
    _make_corpus_list_spec(
        "bundles",
        "Bundles",
        lambda corpus, words=DEFAULT_WORD_COUNT: build_bundle_inventory(corpus, words),
        options=("words",),
        comparison=ComparisonSpec(7, is_case_folded=True),
    ),
    _make_corpus_list_spec(
        "frames",
        "Frames",
        lambda corpus, words=DEFAULT_WORD_COUNT: build_frame_inventory(corpus, words),
        options=("words",),
        comparison=ComparisonSpec(8, FrameCounter(), _build_frame_strings, is_case_folded=True),
        profile=ProfileSpec(3, "The frames that have it as a fixed word.", select_word_rows),
    ),
    _make_corpus_list_spec(
        "trends",
        "Trends",
        _build_trends,
        source_type="any",
        condition=Timeline.find_columns,
        options=("by", "step", "table", "table_options"),
    ),
    _make_plain_table_spec("documents", "Documents", lambda corpus: corpus.documents.copy()),
    _make_plain_table_spec(
        "shortlist",
        "Shortlist",
        lambda source, shortlist=None: (shortlist or Shortlist()).table(source),
        source_type="any",
        options=("shortlist",),
    ),
    _make_query_table_spec(
        "lines",
        "Lines",
        lambda corpus, query, sort="corpus": to_query(query).hits(corpus).lines(sort),
        options=("sort",),
    ),
    _make_query_table_spec(
        "forms", "Forms", lambda corpus, query: build_form_table(to_query(query).hits(corpus))
    ),
    _make_query_table_spec(
        "fillers", "Fillers", lambda corpus, query: to_query(query).hits(corpus).all_fillers()
    ),
    _make_query_table_spec(
        "collocates",
        "Collocates",
        lambda corpus, query, window=(DEFAULT_WINDOW_SIZE, DEFAULT_WINDOW_SIZE): collocates(
            corpus, query, *window
        ),
        options=("window",),
    ),
    _make_corpus_list_spec(
        "comparison",
        "Comparison",
        _build_comparison,
        source_type="any",
        required_options=("sides",),
        options=("table", "table_options"),
    ),
    _make_plain_table_spec(
        "evaluation",
        "Evaluation",
        lambda source, gold, units=None: evaluation(source, gold, units=units).table,
        source_type="any",
        required_options=("gold",),
        options=("units",),
    ),
)
for _spec in _BUILT_IN_SPECS:
    register_table(_spec)
