"""A concordance's sorting, filtering, sampling and metadata options, stored in the URL."""

from dataclasses import dataclass

import streamlit as st

import phrasescope as ps
from pages.shared.screen import view
from pages.shared.screen.session import get_session
from pages.shared.state import query_string, url_params
from pages.shared.state.query_string import UrlParam
from pages.shared.widgets import query_box
from phrasescope.formatting import get_metadata_heading
from phrasescope.runtime.caching import cache_in_process

_SORT_LABELS = {
    "corpus": "corpus order",
    "left": "left context",
    "right": "right context",
    "match": "the match",
}


@dataclass(frozen=True)
class _SearchScopedParam[Value](UrlParam[Value]):
    """A parameter that has its default value except for the search that it was set for."""

    scope: str = ""
    """The hash of the current search. A second URL parameter stores the value's scope."""

    def get(self) -> Value:
        value = super().get()
        implicit_scope = get_session().implicit_scopes.get((self.name, value), self.scope)
        scope = url_params.get_scope_param(self).get() or implicit_scope
        return value if scope == self.scope else self.default

    def set(self, value: Value | None) -> None:
        super().set(value)
        url_params.get_scope_param(self).set(None if value in (None, self.default) else self.scope)


def _limit_to_search[Value](param: UrlParam[Value], subject: str) -> UrlParam[Value]:
    scope = query_string.compute_scope(subject)
    if (value := param.get()) != param.default and not url_params.get_scope_param(param).get():
        # In a URL without the second parameter, the value belongs to the first search shown.
        get_session().implicit_scopes.setdefault((param.name, value), scope)
    return _SearchScopedParam(param.name, param.default, param.parse, scope=scope)


class LineOptions:
    """Sorting and metadata persist across searches. The filters apply only to `subject`."""

    def __init__(self, name: str, corpus: ps.Corpus, subject: str) -> None:
        self._name, self._corpus = name, corpus
        params = url_params.ConcordanceParams(name)
        self._sort_params = [
            param.with_options(ps.options.list_sort_choices(corpus.documents.columns))
            for param in params.sort_keys
        ]
        self._nearby_param = _limit_to_search(params.nearby_pattern, subject)
        self._window_params = params.window
        self._negation_param = _limit_to_search(params.is_negated, subject)
        self._sample_size_param = _limit_to_search(params.sample_size, subject)
        self._seed_param = params.seed
        self._metadata_param = params.metadata_columns

    def get_sort_keys(self) -> list[str]:
        return [param.get() for param in self._sort_params if param.get() != "corpus"]

    def get_metadata_headings(self) -> list[str]:
        columns = [name for name in self._metadata_param.get() if name in self._corpus.documents]
        return [get_metadata_heading(name) for name in columns]

    def apply_filters(self, spans: ps.Spans, base_query: ps.Query | None) -> tuple[ps.Spans, str]:
        """Return the filtered and sampled `spans`, and the text that precedes the total line count.

        The nearby filter uses the search options of the page and of `base_query`.
        """
        sample_size, seed, description = self._sample_size_param.get(), self._seed_param.get(), ""
        if pattern := self._nearby_param.get().strip():
            with view.display_errors():
                query = query_box.build_query(pattern, base_query)
                left, right = (window_param.get() for window_param in self._window_params)
                spans = _filter_by_nearby(spans, query, left, right, self._negation_param.get())
                preposition = "without" if self._negation_param.get() else "with"
                options = "".join(f", {name}" for name in query.describe_options(self._corpus))
                description = f"{len(spans):,} {preposition} “{pattern}” nearby{options}, of "
        if 0 < sample_size < len(spans):
            return _sample_spans(
                spans, sample_size, seed
            ), f"{sample_size:,} drawn from {description}"
        return spans, description

    def clear_filters(self) -> None:
        for param in (self._nearby_param, self._negation_param, self._sample_size_param):
            param.set(None)

    def render_menu(self) -> None:
        sort_labels = [
            key if key in ps.options.CONTEXT_POSITIONS else _SORT_LABELS.get(key, "metadata")
            for key in self.get_sort_keys()
        ]
        label = f"By {', '.join(sort_labels)}" if sort_labels else "Sort and filter"
        with st.popover(label, type="tertiary", icon=":material/sort:", key=f"{self._name}_menu"):
            self._render_sort_controls()
            self._render_filter_controls()
            with view.create_row():
                columns = list(self._corpus.documents)
                selected_columns = [name for name in self._metadata_param.get() if name in columns]
                st.multiselect(
                    "Beside each line",
                    columns,
                    max_selections=3,
                    select_all=False,
                    width=250,
                    placeholder="Choose metadata",
                    **self._metadata_param.bind_widget(selected_columns),
                )
                size_binding, seed_binding = (
                    self._sample_size_param.bind_widget(),
                    self._seed_param.bind_widget(),
                )
                st.number_input(
                    "Random sample of",
                    0,
                    url_params.MAX_COUNT,
                    step=25,
                    width=140,
                    help="0 shows all lines.",
                    **size_binding,
                )
                st.number_input(
                    "Seed",
                    0,
                    url_params.MAX_COUNT,
                    width=90,
                    help="The same seed draws the same lines.",
                    **seed_binding,
                )

    def _render_sort_controls(self) -> None:
        help_text = "L1 is the word or mark just before the match, and R1 the one just after it."
        with view.create_row():
            for label, sort_param in zip(
                ("Sort by", "Then by", "And then by"), self._sort_params, strict=True
            ):
                st.selectbox(
                    label,
                    ps.options.list_sort_choices(self._corpus.documents.columns),
                    width=160,
                    help=help_text if sort_param is self._sort_params[0] else None,
                    format_func=lambda name: _SORT_LABELS.get(name, name),
                    **sort_param.bind_widget(),
                )

    def _render_filter_controls(self) -> None:
        with view.create_row():
            st.text_input(
                "With this nearby",
                placeholder="A word or pattern",
                width=180,
                **self._nearby_param.bind_widget(),
            )
            for label, window_param in zip(
                ("Words before", "Words after"), self._window_params, strict=True
            ):
                st.number_input(
                    label, 0, ps.options.MAX_WINDOW_SIZE, width=100, **window_param.bind_widget()
                )
            st.checkbox("Without it", **self._negation_param.bind_widget())


@cache_in_process(16)
def _sample_spans(spans: ps.Spans, sample_size: int, seed: int) -> ps.Spans:
    return spans.sample(sample_size, seed)


@cache_in_process(8)
def _filter_by_nearby(
    spans: ps.Spans, query: ps.Query, left: int, right: int, is_negated: bool
) -> ps.Spans:
    return spans.near(query.hits(spans.corpus), left, right, is_negated)
