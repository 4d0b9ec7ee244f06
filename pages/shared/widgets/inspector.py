"""The detail panel for a string or pattern: frequency, concordance, dispersion and phrases."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NamedTuple

import streamlit as st

import phrasescope as ps
from pages.shared.screen import actions, charts, downloads, view
from pages.shared.state import current, navigation, url_params
from pages.shared.widgets import concordance, query_box
from pages.shared.widgets.switch import render_switch
from phrasescope.display import corpus_charts, glossary, html
from phrasescope.display.text import detect_direction
from phrasescope.formatting import format_count, format_value
from phrasescope.runtime.caching import cache_in_process

type Tab = tuple[str, Callable[[], None]]
"""A tab's label, and the function that renders its content."""


class CountOption(NamedTuple):
    """One way to count an item: the count, its label, and a getter for the counted spans."""

    span_count: int
    label: str
    get_spans: Callable[[], ps.Spans]


type CountOptions = Mapping[str, CountOption]
"""The count options, by the name of the list column that displays each count."""


def render_inspector(
    query: ps.Query | None,
    text: str,
    counts: CountOptions,
    tree_phrase: str = "",
    has_slots: bool = False,
    height: int = 340,
    /,
    **extra_tabs: Tab,
) -> None:
    """Render the title, frequency and tabs for `text`.

    Args:
        query: The query for `text`, or None if it has none, as for a scheme.
        counts: The method-specific counts, which are offered after the frequency.
        tree_phrase: The phrase that the Tree link opens, or "" for no link.
        extra_tabs: Additional tabs, by their value in the URL.
    """
    if query is not None and not query.pattern.strip():
        query = None  # a whitespace-only pattern matches no word
    corpus, hits = current.get_project().corpus, None
    with view.display_errors():
        hits = None if query is None else get_hits(corpus, query)
    if hits is None and not counts and query is not None:
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        view.render_html(html.render_title(text, has_slots, detect_direction(corpus.text)))
        if tree_phrase:
            navigation.render_link("trees", "Tree", "account_tree", phrase=tree_phrase)
        if query is not None:
            navigation.render_link(
                "search", "Profile", "search", **query_box.build_query_params(query, corpus)
            )
            render_shortlist_button(query)
    if hits is not None:
        render_frequency(hits)
        counts = {
            "frequency": CountOption(len(hits), f"Frequency {len(hits):,}", lambda: hits),
            **counts,
        }

    def select_spans() -> ps.Spans:
        options = {
            kind: option
            for kind, option in counts.items()
            if option.span_count or kind in ("frequency", url_params.COUNT_KIND.get())
        } or counts
        default_kind = next(
            (kind for kind, option in options.items() if option.span_count), next(iter(options))
        )
        labels = {kind: option.label for kind, option in options.items()}
        if len(options) == 1:
            return options[default_kind].get_spans()
        return options[
            render_switch(
                url_params.COUNT_KIND, labels, "Count", default=default_kind, size="small"
            )
        ].get_spans()

    standard_tabs: dict[str, Tab] = {
        "lines": (
            "Concordance",
            lambda: concordance.render_concordance(select_spans(), text, "lines", query, height),
        ),
        "spread": ("Spread", lambda: render_dispersion(select_spans(), text)),
    }
    tabs = (
        standard_tabs | extra_tabs
        if hits is not None or not text.strip()
        else extra_tabs | standard_tabs
    )
    labels = {name: label for name, (label, _) in tabs.items()}
    switch_options: dict[str, Any] = {"size": "small"} if len(labels) > 4 else {}
    tabs[render_switch(url_params.TAB, labels, "About it", **switch_options)][1]()


def render_string(
    analysis: ps.Analysis, text: str, with_tree: bool = True, **extra_tabs: Tab
) -> None:
    """Render the inspector for any string, with its uses, overlaps and exact occurrences."""
    span_counts = analysis.counts(text)
    counts = {
        kind: CountOption(
            span_counts[kind],
            format_count(span_counts[kind], noun),
            partial(_get_text_spans, analysis, text, kind),
        )
        for kind, noun in (
            ("uses", "use"),
            ("overlaps", "overlap"),
            ("occurrences", "exact occurrence"),
        )
    }
    tab = build_related_tab(analysis, text)
    render_inspector(
        ps.Query(text, wildcards=False),
        text,
        counts,
        text if with_tree else "",
        **extra_tabs,
        related=tab,
    )


def render_entry(
    inventory: ps.Inventory,
    text: str,
    count_label: str | None,
    build_tabs: Callable[[int], dict[str, Tab]] = lambda _: {},
    get_tree_phrase: Callable[[int], str] = lambda _: "",
    height: int = 340,
) -> None:
    """Render the inspector for the row of `inventory` that has `text`.

    `count_label` describes the `count` column, as in "cut as a unit"; None hides that count.
    `build_tabs` and `get_tree_phrase` receive the row index.
    """
    if (row := inventory.find(text)) is None:
        view.render_notice(
            "That entry is not in this list under the present settings. Pick another."
        )
        return
    span_count = int(inventory.columns["count"].iloc[row])
    count_option = CountOption(
        span_count, f"{span_count:,} {count_label}", partial(get_row_spans, inventory, row)
    )
    query = inventory.query_for(row) if inventory.has_query else None
    render_inspector(
        query,
        text,
        {"count": count_option} if count_label else {},
        get_tree_phrase(row),
        inventory.has_slots,
        height,
        **build_tabs(row),
    )


def render_kernel(analysis: ps.Analysis, kernels: ps.Inventory[Any], text: str) -> None:
    """Render the inspector for a kernel, whose uses are those of the phrases that have it."""

    def build_tabs(row: int) -> dict[str, Tab]:
        label = f"Variants: {len(kernels.source.list_phrases(row)):,}"
        variants_tab = build_phrases_tab(label, text, lambda: kernels.source.list_phrases(row))
        return {"phrases": variants_tab, "related": build_related_tab(analysis, text)}

    render_entry(
        kernels, text, "uses", build_tabs, lambda row: kernels.source.list_phrases(row).text(0)
    )


def build_phrases_tab(label: str, subject: str, list_phrases: Callable[[], ps.Inventory]) -> Tab:
    """Return a tab with a table of phrases, each of which links to the Phrases page."""

    def render_tab() -> None:
        phrases = list_phrases()
        table = phrases.with_frequency(phrases.query(limit=200).frame)[
            ["text", "frequency", "uses"]
        ]
        markup = html.render_table(
            table, {"text": "Phrase"}, bar_column="uses", clickable=True, height=340
        )
        view.render_interactive(markup, "instances", open_phrase_page)
        downloads.render_table_menu(
            "instances",
            lambda: phrases.with_frequency(phrases.frame()),
            len(phrases),
            subject=subject,
        )

    return label, render_tab


def open_phrase_page(pick: view.PickEvent) -> None:
    navigation.request_page("phrases", text=pick["text"], kind=pick.get("column"), exact=True)


def build_related_tab(analysis: ps.Analysis, text: str) -> Tab:
    return "Related", lambda: _render_related(analysis, text)


@cache_in_process(64)
def get_hits(corpus: ps.Corpus, query: ps.Query) -> ps.Hits:
    return query.hits(corpus)


def render_shortlist_button(query: ps.Query) -> None:
    decisions = current.get_decisions()

    def add_query() -> None:
        with decisions.edit_shortlist(
            f"Added the phrase “{query.pattern.strip()}”"
        ) as edited_shortlist:
            edited_shortlist.add(query)

    with view.display_errors():
        shortlist = decisions.shortlist
        if shortlist_entry := shortlist.covering(query):
            entry_index = shortlist.entries().index(shortlist_entry)
            navigation.render_link(
                "shortlist",
                "On the shortlist",
                "bookmark_added",
                text=shortlist_entry.text,
                entry=entry_index,
            )
        else:
            icon = ":material/bookmark_add:"
            actions.render_button("Shortlist", query, add_query, icon=icon, type="tertiary")


def render_frequency(hits: ps.Hits, key: str = "frequency") -> None:
    corpus = hits.corpus
    part_noun = "document" if len(corpus.documents) > 1 else "part"
    part_count_label = format_count(hits.part_count, part_noun)
    word_info, notes = ps.WordInfo(corpus), hits.query.describe_options(corpus)
    notes += ["words by dictionary"] * word_info.uses_dictionary
    notes += ["induced words"] * (word_info.source == "induced")
    with st.container(key=key):
        view.render_html(
            html.render_frequency(hits, part_count_label, notes, word_info.describe_words())
        )


def render_dispersion(spans: ps.Spans, text: str) -> None:
    if not len(spans):
        view.render_notice("There are no such lines in the corpus.")
        return
    dispersion = ps.dispersion(spans)
    columns = sorted(dispersion.labels, key=lambda name: name.lower() != "year")
    column_param, bar_param = url_params.BY_COLUMN.with_options(columns), url_params.SELECTED_BAR
    with view.create_row():
        metrics = {
            f"range, of {len(dispersion.parts):,} {dispersion.unit}": dispersion.range,
            "DP: 0 is even, 1 is clumped": dispersion.dp,
        }
        view.render_html(html.render_statistics(metrics))
        st.selectbox(
            "Plot by",
            columns,
            width=150,
            help=glossary.get_definition("dp"),
            **column_param.bind_widget(on_change=lambda: bar_param.set(None)),
        )

    def select_bar(pick: view.PickEvent) -> None:
        bar_param.set(pick.get("key"))
        view.scroll_into_view("bar_lines")

    column = column_param.get()
    charts.render_chart(
        "spread",
        spans,
        lambda: corpus_charts.plot_dispersion(dispersion.by(column), column),
        column,
        on_pick=select_bar,
        subject=text,
    )
    if (value := bar_param.get()) is not None and value in set(dispersion.labels[column]):
        view.render_html(html.render_name_and_description(format_value(value), column))
        concordance.render_concordance(
            dispersion.select_spans(spans, column, [value]),
            f"{text} {value}",
            "bar_lines",
            height=240,
        )


def _render_related(analysis: ps.Analysis, text: str) -> None:
    phrases = analysis.findings.phrases
    listings = {
        "Longer phrases that hold it": analysis.findings.list_superphrases(text),
        "Shorter phrases inside it": analysis.findings.list_subphrases(text),
    }
    for index, (heading, listing) in enumerate(listings.items()):
        st.caption(f"{heading}: {listing.total:,}")
        if listing.total:
            table = phrases.with_frequency(listing.frame)[["text", "frequency", "uses"]]
            markup = html.render_table(
                table, {"text": "Phrase"}, bar_column="uses", clickable=True, height=190
            )
            view.render_interactive(markup, f"related_{index}", open_phrase_page)


@cache_in_process(64)
def _get_text_spans(analysis: ps.Analysis, text: str, kind: str) -> ps.Spans:
    return analysis.spans(text, kind)


@cache_in_process(64)
def get_row_spans(inventory: ps.Inventory, row: int) -> ps.Spans:
    return inventory.spans(row)
