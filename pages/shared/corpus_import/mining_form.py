"""The form between import and mining: subcorpus, duplicates, lemmas, preview and cost estimate."""

from collections.abc import Callable, Hashable
from typing import Any

import streamlit as st

import phrasescope as ps
from pages.shared.screen import view
from pages.shared.screen.session import get_session, get_widget_value, sync_widget
from pages.shared.state import navigation, project_switching
from pages.shared.state.workspaces import get_local_workspace
from pages.shared.widgets import documents
from phrasescope.display import glossary, html
from phrasescope.formatting import format_count
from phrasescope.runtime.caching import ResultCache, cache_in_process
from phrasescope.workspace import ImportForm


def run_cached_step[Result](
    step: str, inputs: Hashable, compute: Callable[[Callable[[ps.Progress], object]], Result]
) -> Result:
    """Return the result of `compute`, and show its progress while it runs.

    The session caches the last result of each `step`, and reuses it while `inputs` are equal.
    """
    cache, placeholder = get_session().import_caches.setdefault(step, ResultCache(1)), st.empty()

    def render_progress(progress: ps.Progress) -> None:
        placeholder.progress(min(progress.fraction, 1.0), progress.stage)

    try:
        return cache.get_or_compute(inputs, lambda: compute(render_progress))
    finally:
        placeholder.empty()


def bind_field(form: ImportForm, name: str, display_value: Any = None) -> dict[str, Any]:
    """Return the keyword arguments of a widget that edits the field `name` of `form`.

    The widget displays `display_value`, by default the field's value.
    """
    value = getattr(form, name) if display_value is None else display_value
    key = sync_widget(f"{name}_{form.id}", value)
    return {"key": key, "on_change": lambda: setattr(form, name, get_widget_value(key))}


def render_mining_form(
    corpus: ps.Corpus, form: ImportForm, on_opened: Callable[[], None] | None = None
) -> None:
    """Render the options for mining `corpus`. `on_opened` runs once its project is open."""
    corpus = _render_lemma_option(
        _render_repeats_option(_render_subcorpus_filter(corpus, form), form), form
    )
    view.render_interactive(html.render_counts(corpus.sizes()), "size")
    with view.display_errors():
        _render_start_controls(corpus, form, on_opened)
    view.render_interactive(
        html.render_table(corpus.preview(), {"text": "Preview"}, height=230), "preview"
    )


def _render_subcorpus_filter(corpus: ps.Corpus, form: ImportForm) -> ps.Corpus:
    """Render the document filter, and return `corpus` restricted to the selected documents."""
    if len(corpus.documents) < 2:
        return corpus
    columns = [*corpus.metadata_columns, "document"]
    column = form.subcorpus_column if form.subcorpus_column in columns else columns[0]
    all_values = corpus.list_values(column)
    selected_values = form.get_selected_values(column, all_values)

    def store_selection(values: list[str]) -> None:
        is_whole_range = documents.is_range(all_values) and values == all_values
        form.subcorpus_column, form.subcorpus[column] = column, [] if is_whole_range else values

    with st.expander("Use only some of the documents", key="subcorpus"):
        st.selectbox("Choose by", columns, **bind_field(form, "subcorpus_column", column))
        documents.render_value_selector(
            "Keep", all_values, selected_values, f"keep_{form.id}_{column}", store_selection
        )
    if not selected_values and form.subcorpus.get(form.subcorpus_column or ""):
        view.render_notice("None of the documents that you chose is here now, so all are used.")
    if len(selected_values) in (0, len(all_values)):
        return corpus
    name = f"{corpus.name}: {all_values.format_group_name(column, selected_values)}"
    subcorpus = _build_subcorpus(corpus, column, tuple(selected_values), name)
    st.caption(f"You chose {len(subcorpus.documents):,} of {len(corpus.documents):,} documents.")
    return subcorpus


def _render_repeats_option(corpus: ps.Corpus, form: ImportForm) -> ps.Corpus:
    """Render the option to drop duplicates, if there are any, and return the resulting corpus."""
    if not (repeats := _get_repeats(corpus)):
        return corpus
    tables_by_kind = {
        "duplicate document": repeats.documents,
        "much-repeated sentence": repeats.sentences,
    }
    tables_by_kind = {kind: table for kind, table in tables_by_kind.items() if len(table)}
    summary = " and ".join(format_count(len(table), kind) for kind, table in tables_by_kind.items())
    with st.container(horizontal=True, vertical_alignment="center"):
        label = f"Drop the copies of {summary}"
        should_drop = st.checkbox(
            label, help="They could crowd out other phrases.", **bind_field(form, "drop_repeats")
        )
        with st.popover("See them", type="tertiary"):
            view.render_html(
                html.render_stack(
                    *(
                        html.render_table(table.head(200), height=200)
                        for table in tables_by_kind.values()
                    )
                )
            )
    return _drop_repeats(corpus) if should_drop else corpus


def _render_lemma_option(corpus: ps.Corpus, form: ImportForm) -> ps.Corpus:
    """Render the option to mine lemmas, if there are any, and return the resulting corpus."""
    if corpus.lemma_annotation is None:
        return corpus
    label = "Mine the lemmas in place of the words"
    help_text = (
        "All forms of a phrase then count as one, and lines show lemmas. Without this,"
        " you can still search for `{lemma}`."
    )
    return (
        _lemmatize_corpus(corpus)
        if st.checkbox(label, help=help_text, **bind_field(form, "use_lemmas"))
        else corpus
    )


_lemmatize_corpus = cache_in_process(2)(ps.lemmatised)
_apply_word_source = cache_in_process(2)(ps.Corpus.with_words)


def _render_start_controls(
    corpus: ps.Corpus, form: ImportForm, on_opened: Callable[[], None] | None
) -> None:
    """Render the settings, cost estimate and buttons. On a click, open the project and
    switch page.
    """
    corpus = _apply_word_source(corpus, form.word_source)
    workspace, alphabet = get_local_workspace(), form.resolve_alphabet(corpus)
    cost = form.estimate_cost(corpus)
    default_name = workspace.find_name(corpus, alphabet, form.max_iterations) or corpus.name
    name = form.name.strip() or default_name
    with st.container():
        if not cost.fits_in_memory:
            view.render_notice(cost.warning, "problem")
    with st.container(horizontal=True, vertical_alignment="center"):
        is_mine_clicked = st.button("Mine this corpus", type="primary")
        with st.popover("Name and settings", icon=":material/tune:"):
            st.text_input(
                "Name", max_chars=200, placeholder=default_name, **bind_field(form, "name")
            )
            st.radio(
                "Symbols",
                (*ps.options.ALPHABET_CHOICES, ps.options.KNOWN_WORDS),
                horizontal=True,
                help=" **Known words:** ".join(
                    map(glossary.get_definition, ("symbols", "known_words"))
                ),
                **bind_field(form, "symbols"),
            )
            st.radio(
                "Words",
                ps.options.WORD_SOURCES,
                horizontal=True,
                help=f"What lists count. **Induced:** {glossary.get_definition('induced_words')}"
                " To mine on them, choose the symbols “words”.",
                **bind_field(form, "word_source"),
            )
            st.number_input("Iterations at most", 1, 200, **bind_field(form, "max_iterations"))
        help_text = (
            "Search, shortlist, lexical units and export need no mining. You can mine it later."
        )
        is_open_clicked = st.button("Open without mining", help=help_text)
        unit, unit_seconds = ("second", 1) if cost.seconds < 120 else ("minute", 60)
        duration_label, memory_gb = (
            format_count(max(round(cost.seconds / unit_seconds), 1), unit),
            max(cost.required_bytes / 1e9, 0.1),
        )
        view.render_html(
            html.render_name_and_description(
                name, f"On {alphabet}: about {duration_label}, and {memory_gb:.1f} GB of memory."
            )
        )
    if is_mine_clicked or is_open_clicked:
        project = workspace.open_corpus(
            corpus.renamed(name), alphabet, form.max_iterations, is_mine_clicked
        )
        with st.spinner("Keeping the new name…"):
            project.rename(name)
        project_switching.switch_project(project.key)
        form.name = ""  # so that the next import does not reuse this name
        get_session().import_caches.clear()
        if on_opened:
            on_opened()
        page = "convergence" if is_mine_clicked else "search"
        st.switch_page(f"pages/{page}.py", query_params=navigation.get_persistent_params())


@cache_in_process(2)
def _build_subcorpus(
    corpus: ps.Corpus, column: str, values: tuple[str, ...], name: str
) -> ps.Corpus:
    return corpus.keep_documents(corpus.documents[column].isin(values), name)


@cache_in_process(2)
def _get_repeats(corpus: ps.Corpus) -> ps.Repeats:
    return ps.find_repeats(corpus)


@cache_in_process(2)
def _drop_repeats(corpus: ps.Corpus) -> ps.Corpus:
    return _get_repeats(corpus).dropped()
