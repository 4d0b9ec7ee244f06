"""The paginated concordance that all pages use."""

import streamlit as st

import phrasescope as ps
from pages.shared.screen import downloads, view
from pages.shared.state import current, navigation, url_params
from pages.shared.widgets.line_options import LineOptions
from phrasescope.display import html
from phrasescope.formatting import format_count
from phrasescope.workspace import Decisions

PAGE_SIZE = 50
DEFAULT_CONTEXT_SIZE, MAX_CONTEXT_SIZE = 4, 64


def render_concordance(
    spans: ps.Spans,
    subject: str,
    name: str = "lines",
    query: ps.Query | None = None,
    height: int = 340,
    is_current_corpus: bool = True,
) -> None:
    """Render one page of the lines of `spans`, with controls to sort, filter and download them.

    Args:
        subject: The text that was searched for. It scopes the filters and names the download.
        name: The prefix of the widget keys and URL parameters.
        query: If given, a line can be added to the shortlist as an example of this query.
        is_current_corpus: Whether `spans` are in the open corpus. Only then do lines link to pages.
    """
    if not len(spans):
        view.render_notice("There are no such lines in the corpus.")
        return
    body, footer = st.container(), st.container(horizontal=True, vertical_alignment="center")
    corpus, count_placeholder = spans.corpus, footer.empty()
    options, params = LineOptions(name, corpus, subject), url_params.ConcordanceParams(name)
    with footer:
        options.render_menu()
    with body:
        filtered_spans, filter_description = options.apply_filters(spans, query)
        if filter_description:
            with st.container(horizontal=True, vertical_alignment="center"):
                view.render_html(
                    html.render_small_text(
                        f"Filtered: {filter_description}{format_count(len(spans), 'line')}"
                    ),
                    "content",
                )
                st.button(
                    "Clear filter",
                    key=f"{name}_clear",
                    type="primary",
                    on_click=options.clear_filters,
                )

    sort_keys = options.get_sort_keys()
    page_scope = (
        f"{len(filtered_spans)} {filtered_spans.starts[:1]} {filtered_spans.stops[:1]} {sort_keys}"
    )
    page_param = params.page.with_scope(
        page_scope, 1, 1, (len(filtered_spans) - 1) // PAGE_SIZE + 1
    )
    row_slice = slice((page_param.get() - 1) * PAGE_SIZE, page_param.get() * PAGE_SIZE)
    with footer:
        for icon, label, step in (("chevron_left", "Earlier", -1), ("chevron_right", "Later", 1)):
            if 0 <= row_slice.start + step * PAGE_SIZE < len(filtered_spans):
                st.button(
                    label, key=f"{name}_{icon}", type="tertiary", icon=f":material/{icon}:",
                    on_click=page_param.set, args=(page_param.get() + step,),
                )  # fmt: skip
        downloads.render_table_menu(
            name, lambda: filtered_spans.lines(sort_keys), len(filtered_spans), "Save", subject
        )
    range_label = f"{row_slice.start + 1:,}–{min(row_slice.stop, len(filtered_spans)):,} of " * (
        len(filtered_spans) > PAGE_SIZE
    )
    with count_placeholder:
        view.render_html(
            html.render_small_text(
                range_label + filter_description + format_count(len(spans), "line")
            ),
            "content",
        )

    context_param = params.context_sentence.with_range(None, 1, len(corpus.sentences))

    decisions = current.get_decisions()

    def handle_pick(pick: view.PickEvent) -> None:
        if pick["action"] == "context":
            context_param.set(pick["sentence"])
        elif pick["action"] == "example" and query is not None:
            _add_example(decisions, query, pick["sentence"] - 1)
        else:
            navigation.request_page(
                pick["action"], sentence=pick["sentence"], typed=None, view="sentence"
            )

    actions = {"context": "Wider context"}
    if is_current_corpus:
        actions |= {} if query is None else {"example": "Keep as example"}
        actions |= {"phrases": "Its phrases", "trees": "Its tree", "methods": "All methods"}
    with body:
        if len(filtered_spans):
            highlights, metadata_headings = (
                filtered_spans.highlights(sort_keys, row_slice),
                options.get_metadata_headings(),
            )
            view.render_interactive(
                html.render_concordance(
                    filtered_spans.lines(sort_keys, row_slice),
                    actions,
                    height,
                    highlights,
                    metadata_headings,
                ),
                name,
                handle_pick,
            )
        else:
            view.render_notice("No line passes the filter for a word nearby.")
    if context_param.get():
        dialog = st.dialog(
            "In its document", width="medium", on_dismiss=lambda: context_param.set(None)
        )
        dialog(_render_context)(corpus, context_param.get() - 1)


def _add_example(decisions: Decisions, query: ps.Query, sentence_index: int) -> None:
    corpus, description = decisions.project.corpus, f"Kept an example of “{query.pattern.strip()}”"
    with view.display_errors(), decisions.edit_shortlist(description) as shortlist:
        entry = shortlist.covering(query)
        shortlist.add_example(
            entry.query if entry else query,
            corpus.sentences[sentence_index],
            corpus.document_name(sentence_index),
        )
        st.toast("Kept as an example on the shortlist.", icon=":material/bookmark:")


def _render_context(corpus: ps.Corpus, sentence_index: int) -> None:
    size_param = url_params.CONTEXT_SIZE.with_scope(
        str(sentence_index), DEFAULT_CONTEXT_SIZE, 1, MAX_CONTEXT_SIZE
    )
    before, after = corpus.context(sentence_index, size_param.get())
    passage = html.render_passage(before, corpus.sentences[sentence_index], after)
    view.render_html(
        html.render_stack(html.render_small_text(corpus.place_of(sentence_index)), passage)
    )
    if size_param.get() in (len(before), len(after)) and 2 * size_param.get() <= MAX_CONTEXT_SIZE:
        st.button("Wider still", on_click=size_param.set, args=(2 * size_param.get(),))
