"""The lists of lexical bundles and phrase frames. Neither requires mining."""

from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

import phrasescope as ps
from pages.shared.screen import downloads, view
from pages.shared.state import current, navigation, prerequisites, url_params
from pages.shared.widgets import concordance, inspector, lists
from phrasescope.display import html
from phrasescope.runtime.caching import cache_in_process

MAX_FILLERS = 300


def render_view(list_name: str, toolbar: DeltaGenerator) -> None:
    """Render the list `list_name`, "bundles" or "frames", and add its controls to `toolbar`."""
    prerequisites.render_background_mining()
    source, is_frame_list = current.get_data_source(), list_name == "frames"
    corpus, lengths = (
        ps.get_corpus(source),
        range(2 + is_frame_list, ps.options.MAX_BUNDLE_LENGTH + 1),
    )
    length_param = url_params.WORD_COUNT.with_range(4, lengths[0], ps.options.MAX_BUNDLE_LENGTH)
    with toolbar:
        st.selectbox(
            "Length",
            lengths,
            format_func="{} words".format,
            width=120,
            filter_mode=None,
            label_visibility="collapsed",
            **length_param.bind_widget(on_change=lists.reset_list_state),
        )
    ranges = _select_thresholds(corpus, toolbar)
    with view.create_row():
        search = lists.render_search_box("A word that it holds", default_position="words")
    with st.spinner("Counting every row of words…"):
        inventory = ps.list_tables()[list_name].build_inventory(corpus, words=length_param.get())
    mask = inventory.matching(search, **ranges)

    left, right = st.columns([8, 7], gap="medium")
    with left:
        extra_columns = (
            ("fillers", "entropy") if is_frame_list else ("dp",) * inventory.counts_frequency
        )
        columns = {"text": list_name[:-1].capitalize(), "count": lists.get_count_label(inventory)}
        # Rate and range derive from `count`. Unless that is the frequency, they would differ from
        # the inspector's.
        rate_columns = ("per_million", "range") if inventory.counts_frequency else ()
        columns |= dict.fromkeys((*rate_columns, *extra_columns), "")
        subject = f"of {length_param.get()} words"
        text = lists.render_inventory_table(
            list_name,
            inventory,
            mask,
            columns,
            list_name[:-1],
            default_sort="count",
            height=400,
            subject=subject,
        )
    with right:
        if text is not None:
            count_label = None if inventory.counts_frequency else "as these words"
            inspector.render_entry(
                inventory, text, count_label, partial(_build_tabs, source, inventory), height=300
            )


def _select_thresholds(
    corpus: ps.Corpus, toolbar: DeltaGenerator
) -> dict[str, ps.options.ValueRange]:
    """Render the threshold controls, and return the `(minimum, None)` range of each column."""
    part_count = len(corpus.part_starts) - 1
    presets = {
        f"{preset.per_million:g}": preset
        for preset in ps.options.get_published_thresholds(part_count)
    }
    labels = {
        key: f"{key} per million, range {preset.range:,} ({preset.source})"
        for key, preset in presets.items()
    } | {"own": "Thresholds of your own"}
    preset_param = url_params.THRESHOLDS.with_options(list(labels))
    with toolbar:
        st.selectbox(
            "Thresholds",
            list(labels),
            format_func=labels.__getitem__,
            width=400,
            filter_mode=None,
            label_visibility="collapsed",
            **preset_param.bind_widget(on_change=lists.reset_list_state),
        )
    if selected_preset := presets.get(preset_param.get()):
        return {
            "per_million": (selected_preset.per_million, None),
            "range": (selected_preset.range, None),
        }
    lower_bounds = {"per_million": 0.0, "range": 1, "count": 2}
    min_params = {
        name: url_params.RangeParams(name).minimum.with_range(
            lower_bound, lower_bound, type(lower_bound)(10**6)
        )
        for name, lower_bound in lower_bounds.items()
    }
    with view.create_row(border=True):
        for (name, param), label in zip(
            min_params.items(), ("Per million", "Range", "Count"), strict=True
        ):
            lower_bound = lower_bounds[name]
            st.number_input(
                f"{label}, at least",
                lower_bound,
                type(lower_bound)(10**6),
                step=type(lower_bound)(1),
                width=170,
                **param.bind_widget(on_change=lists.reset_list_state),
            )
    return {name: (param.get(), None) for name, param in min_params.items()}


def _build_tabs(
    source: ps.DataSource, inventory: ps.Inventory, row: int
) -> dict[str, inspector.Tab]:
    if not isinstance(inventory, ps.Frames):
        return {}
    tabs: dict[str, inspector.Tab] = {
        "fillers": ("Fillers", partial(_render_fillers, inventory, row))
    }
    if isinstance(source, ps.Analysis):
        tabs["scheme"] = "As a scheme", partial(_render_matching_schemes, source, inventory, row)
    return tabs


def _render_fillers(frames: ps.Frames, row: int) -> None:
    fillers, filler_param = _list_fillers(frames, row), url_params.FILLER
    visible_fillers = fillers.query(limit=MAX_FILLERS).frame
    filler_row = fillers.find(filler_param.get() or "") or 0
    chips = html.render_chips(
        visible_fillers["text"],
        clickable=True,
        counts=visible_fillers["count"],
        selected=fillers.text(filler_row),
    )
    view.render_interactive(
        html.render_scroll_container(chips, 100),
        "fillers",
        lambda pick: filler_param.set(pick["text"]),
    )
    concordance.render_concordance(
        inspector.get_row_spans(fillers, filler_row), fillers.text(filler_row), height=180
    )
    downloads.render_table_menu(
        "fillers",
        fillers.frame,
        len(fillers),
        f"Save all {len(fillers):,} fillers",
        frames.text(row),
    )


def _render_matching_schemes(analysis: ps.Analysis, frames: ps.Frames, row: int) -> None:
    st.markdown(
        "A frame counts **every** place where its words stand round one word. A scheme counts only"
        " the phrases that the mining chose, and its slot may hold several words. So their counts"
        " and their commonest fillers differ."
    )
    text = frames.to_scheme(row)
    with st.spinner("Splitting every phrase…"):
        schemes = analysis.scheme_list()
    matches = schemes.query(ps.Search(text, "equals", wildcards=False), limit=5).frame
    if not len(matches):
        view.render_notice("No scheme has just these words round a slot.")
        return
    top_fillers = [
        schemes.fillers(scheme_row, 0, 1)["text"].iloc[0] for scheme_row in matches.index
    ]
    table = matches[["text", "count"]].assign(led_by=top_fillers)
    view.render_interactive(
        html.render_table(
            table, {"text": "Scheme", "count": "Uses"}, is_scheme=True, clickable=True
        ),
        "as_scheme",
        lambda pick: navigation.request_page(
            "schemes", text=pick["text"], q=text, place="equals", slots="any"
        ),
    )


_list_fillers = cache_in_process(8)(ps.Frames.list_fillers)
