"""`TableSpec` and the registry of tables. The built-in entries are in `tables.py`.

This module is below `analysis.py`, so that `Analysis.inventory`, comparisons and profiles can read
the registry, while the entries are free to use them.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Literal, Protocol

import pandas as pd

from phrasescope.corpus.model import Corpus
from phrasescope.errors import SettingError, require_choice
from phrasescope.lexical.row_counters import RowCounter
from phrasescope.query.inventory import Inventory, RowKind
from phrasescope.query.row_sources import TextTableRows


class MinedCorpus(Protocol):
    """The part of `Analysis` that this module uses."""

    @property
    def corpus(self) -> Corpus: ...


type TableSource = Corpus | MinedCorpus
type Feature = Literal["search", "comparison", "profile"]

_RESERVED_NAMES = ("corpus", "spaced", "units")
"""Arguments of `phrasescope export` that are not table names."""


@dataclass(frozen=True)
class FeatureSpec:
    """A list's settings for one feature. Lists sort by `order`, then by registration."""

    order: int = 100


@dataclass(frozen=True)
class SearchSpec(FeatureSpec):
    """Includes a list in the default tables of `search`, with its rows sorted by `sort`."""

    sort: str | None = None


@dataclass(frozen=True)
class ComparisonSpec(FeatureSpec):
    """Includes a list in comparisons and trends.

    Attributes:
        counter: Counts a row's text in any corpus.
        build_strings: Replaces the list as the source of the texts. It takes the arguments of
            `TableSpec.build`, and returns `text` and optionally `words` and `is_best`.
        is_case_folded: Whether texts that differ only in case or edge spaces are one row. The
            page offers its filter by length only for the other lists.
        min_words: The default minimum length of a displayed row.
        best_description: Describes the rows for which `is_best` is true, if not all are.
    """

    counter: RowCounter = field(default_factory=RowCounter)
    build_strings: Callable[..., pd.DataFrame] | None = None
    is_case_folded: bool = False
    min_words: int = 1
    best_description: str = ""


@dataclass(frozen=True)
class ProfileSpec(FeatureSpec):
    """Includes a list in `Profile.holders`.

    Attributes:
        description: The caption of its tab.
        select_rows: Maps the source, the list and the hits to the rows that contain a hit. By
            default, the query is matched against each row's text.
        count_label: The heading of `count`, if `select_rows` counts uses.
        method: The method whose colour the rows get.
    """

    description: str = "The rows that hold it."
    select_rows: Callable[..., Inventory] | None = None
    count_label: str = "Uses"
    method: str = "phrases"


@dataclass(frozen=True, eq=False)
class TableSpec:
    """One entry of the table catalogue. Pass it to `register_table`.

    Args:
        name, label: Its identifier, in lower case with underscores, and its title.
        build: Takes the source and any `options` as keywords. For a list it returns an
            `Inventory`, or a DataFrame with a `text` column, in rank order. It is called on every
            use, so it should cache an expensive result.
        source_type: What `build` takes: the "corpus", the "analysis", or "any" of the two.
        condition: If it returns a false value for a corpus, the table is not offered for it.
        options, required_options: The keywords that `build` accepts, and those that it needs.
        is_list: False if its rows are not strings. It then returns any DataFrame, and is only
            exported.
        search, comparison, profile: Its settings for each feature, or None to exclude it.
        has_report_section: Whether the report gets a section with its top rows.
        exports_association: Whether the Export page adds the association measures.
        short_label: Replaces `label` in tabs and menus.
        build_frame, count_rows: Replace `build`, with the same arguments, for the plain DataFrame
            and for its length.

    Example:
        >>> spec = ps.TableSpec("bigrams", "Bigrams", lambda corpus: ps.bundles(corpus, 2))
        >>> spec.build_inventory(corpus).text(0)
        'of the'
    """

    name: str
    label: str
    build: Callable[..., Inventory | pd.DataFrame]
    _: KW_ONLY
    source_type: Literal["corpus", "analysis", "any"] = "corpus"
    condition: Callable[[Corpus], object] | None = None
    options: tuple[str, ...] = ()
    required_options: tuple[str, ...] = ()
    is_list: bool = True
    search: SearchSpec | None = field(default_factory=SearchSpec)
    comparison: ComparisonSpec | None = field(default_factory=ComparisonSpec)
    profile: ProfileSpec | None = field(default_factory=ProfileSpec)
    has_report_section: bool = True
    exports_association: bool = False
    short_label: str = ""
    build_frame: Callable[..., pd.DataFrame] | None = None
    count_rows: Callable[..., int] | None = None

    def __post_init__(self) -> None:
        require_choice("source_type", self.source_type, ("corpus", "analysis", "any"))
        if not re.fullmatch("[a-z][a-z0-9_]*", self.name) or self.name in _RESERVED_NAMES:
            raise SettingError(
                f"Invalid table name {self.name!r}: expected lowercase letters, digits and"
                f" underscores, and none of: {', '.join(_RESERVED_NAMES)}."
            )

    def is_available(self, source: TableSource) -> bool:
        """Return whether the table is offered for `source`, which rules out required options."""
        if self.required_options or (self.source_type == "analysis" and isinstance(source, Corpus)):
            return False
        return self.condition is None or bool(self.condition(_get_corpus(source)))

    def build_inventory(self, source: TableSource, **options: Any) -> Inventory:
        """Build the list for `source`. Any `options` that it does not declare are ignored."""
        if not self.is_list:
            raise SettingError(f"The table {self.name!r} is not a list of strings. Use get_table.")
        rows = call_builder(self, self.build, source, options)
        if isinstance(rows, Inventory):
            return rows
        if "text" not in rows:
            raise SettingError(f"A list needs a `text` column, but has only {list(rows)}.")
        return Inventory(TextTableRows(_get_corpus(source), rows, RowKind.STRING))

    def select_options(self, options: Mapping[str, Any]) -> dict[str, Any]:
        """Return those of `options` that the table declares."""
        declared = (*self.required_options, *self.options)
        return {name: value for name, value in options.items() if name in declared}

    def get_row_count(self, source: TableSource, **options: Any) -> int:
        """Return the length of the table for `source` and `options`, without building its texts."""
        if self.count_rows:
            return call_builder(self, self.count_rows, source, options)
        return len(call_builder(self, self.build, source, options))


_REGISTRY: dict[str, TableSpec] = {}


def register_table(spec: TableSpec) -> None:
    """Add a table to the API, the command line, the pages and the report of this process.

    Args:
        spec: The entry. Its name must not be registered yet.

    Example:
        >>> ps.register_table(ps.TableSpec("bigrams", "Bigrams", lambda c: ps.bundles(c, 2)))
        >>> analysis.inventory("bigrams").text(0)
        'of the'
        >>> ps.unregister_table("bigrams")
    """
    if _REGISTRY.setdefault(spec.name, spec) is not spec:
        raise SettingError(f"The table {spec.name!r} is already registered. Unregister it first.")


def unregister_table(name: str) -> None:
    """Reverse `register_table`.

    Args:
        name: The name of a registered table.

    Example:
        >>> ps.register_table(ps.TableSpec("bigrams", "Bigrams", lambda c: ps.bundles(c, 2)))
        >>> ps.unregister_table("bigrams")
        >>> "bigrams" in ps.list_tables()
        False
    """
    del _REGISTRY[get_spec(name).name]


def get_specs(source: TableSource | None = None) -> dict[str, TableSpec]:
    """Return the entries by name, in registration order: all, or those available for `source`."""
    return {
        name: spec
        for name, spec in _REGISTRY.items()
        if source is None or spec.is_available(source)
    }


def get_spec(name: str) -> TableSpec:
    require_choice("The table", name, _REGISTRY)
    return _REGISTRY[name]


def get_feature_specs(feature: Feature, source: TableSource | None = None) -> dict[str, TableSpec]:
    """Return the lists among `get_specs(source)` that take part in `feature`, in its order."""
    specs = [
        spec
        for spec in _REGISTRY.values()
        if spec.is_list and getattr(spec, feature) and (source is None or spec.is_available(source))
    ]
    return {
        spec.name: spec for spec in sorted(specs, key=lambda spec: getattr(spec, feature).order)
    }


def get_comparison_spec(name: str) -> ComparisonSpec:
    require_choice("table", name, get_feature_specs("comparison"))
    return _REGISTRY[name].comparison or ComparisonSpec()


def get_profile_spec(name: str) -> ProfileSpec:
    require_choice("name", name, get_feature_specs("profile"))
    return _REGISTRY[name].profile or ProfileSpec()


def check_options(spec: TableSpec, options: Mapping[str, Any]) -> None:
    """Raise `SettingError` if a user's `options` include one that `spec` does not declare."""
    if unknown := sorted(options.keys() - spec.select_options(options).keys()):
        declared = ", ".join((*spec.required_options, *spec.options)) or "none"
        raise SettingError(
            f"The table {spec.name!r} has no option {unknown[0]!r}. Its options: {declared}."
        )


def call_builder[Result](
    spec: TableSpec, builder: Callable[..., Result], source: TableSource, options: Mapping[str, Any]
) -> Result:
    """Check the requirements of `spec`, and call `builder` with the arguments that it declares."""
    if spec.source_type == "analysis" and isinstance(source, Corpus):
        raise SettingError(
            f"The table {spec.name!r} requires an analysis, but “{source.name}” has not been mined."
            " Mine it first."
        )
    if missing := [name for name in spec.required_options if name not in options]:
        raise SettingError(f"The table {spec.name!r} requires the option {missing[0]!r}.")
    argument = _get_corpus(source) if spec.source_type == "corpus" else source
    return builder(argument, **spec.select_options(options))


def _get_corpus(source: TableSource) -> Corpus:
    return source if isinstance(source, Corpus) else source.corpus
