"""The Schemes and lexicon page: schemes and their fillers, kernels and induced words."""

from functools import partial

import streamlit as st

import phrasescope as ps
from pages.shared.screen import downloads, view
from pages.shared.state import current, navigation, prerequisites, url_params
from pages.shared.widgets import concordance, controls, inspector, lists
from pages.shared.widgets.switch import render_switch
from phrasescope.display import glossary, html

KERNEL_LISTS = {
    "lexicon": "Lexicon",
    "subphrase_kernels": "Subphrase kernels",
}
SLOT_OPTION_COUNT = 6
MAX_FILLERS = 5000

view.render_heading(
    "Schemes and lexicon",
    "Take the content out of a phrase and a scheme is left: function words around slots (search for"
    " one as `|`). What fills the slots is the lexicon.",
)
analysis = prerequisites.require_analysis()
view_labels = {"schemes": "Schemes", **KERNEL_LISTS}
if ps.WordInfo(analysis.corpus).source == "induced" or not analysis.corpus.is_spaced:
    view_labels["induced_words"] = "Induced words"
active_view = render_switch(url_params.VIEW, view_labels, on_change=lists.reset_list_and_sort)
if active_view != "induced_words":
    controls.require_function_words(analysis)


def render_fillers(row: int, scheme: str) -> None:
    schemes, filler_param = analysis.findings.schemes, url_params.FILLER
    slots = range(schemes.columns["slots"].iloc[row])
    if not slots:
        view.render_notice("This scheme has no slots: it is made of function words only.")
        return
    expanded_slot_param = url_params.EXPANDED_SLOT.with_scope(scheme, None, 0, len(slots))

    def select_filler(slot: int, pick: view.PickEvent) -> None:
        filler_param.set(f"{slot}:{pick['text']}")

    for slot in slots:
        fillers, collapsed_count = schemes.fillers(row, slot), max(36 // max(len(slots), 2), 6)
        visible_fillers = fillers.head(
            MAX_FILLERS if slot == expanded_slot_param.get() else collapsed_count
        )
        selected = (filler_param.get() or "").removeprefix(f"{slot}:")
        chips = html.render_chips(
            visible_fillers["text"],
            clickable=True,
            counts=visible_fillers["count"],
            selected=selected,
        )
        markup = html.render_labeled_rows(
            [(f"Slot {slot + 1}", html.render_scroll_container(chips, 236))]
        )
        view.render_interactive(markup, f"slot_{slot}", partial(select_filler, slot))
        if len(fillers) > collapsed_count:
            is_expanded = slot == expanded_slot_param.get()
            label_prefix = (
                f"Show {min(len(fillers), MAX_FILLERS):,} of"
                if len(fillers) > MAX_FILLERS
                else "Show all"
            )
            label = "Show fewer" if is_expanded else f"{label_prefix} {len(fillers):,} fillers"
            icon = f":material/expand_{'less' if is_expanded else 'more'}:"
            toggle_expansion = partial(expanded_slot_param.set, None if is_expanded else slot)
            st.button(
                label, key=f"all_of_{slot}", type="tertiary", icon=icon, on_click=toggle_expansion
            )
        for filler_row in fillers.index[f"{slot}:" + fillers["text"] == filler_param.get()]:
            concordance.render_concordance(
                schemes.filler_spans(row, slot, filler_row), selected, height=220
            )
    downloads.render_table_menu(
        "fillers", lambda: schemes.all_fillers(row), None, "Save all fillers", scheme
    )


def render_frame_tab(scheme: str) -> None:
    st.markdown(
        "A scheme counts only the phrases that the mining chose, and a slot may hold several words."
        " A frame counts **every** place where the same words stand round one word."
    )
    pattern = ps.Query.from_scheme(scheme).pattern
    hits = inspector.get_hits(analysis.corpus, ps.Query(pattern))
    view.render_html(html.render_title(pattern))
    inspector.render_frequency(hits)
    with view.create_row():
        navigation.render_link("search", "Its lines and fillers", "search", q=pattern)
        if len(hits) > 1 and (word_count := ps.Frames.get_length(analysis.corpus, pattern)):
            navigation.render_link(
                "expressions",
                "Among the frames",
                "list",
                list="frames",
                words=word_count,
                text=pattern,
                thresholds="own",
            )


def build_scheme_tabs(row: int) -> dict[str, inspector.Tab]:
    schemes = analysis.findings.schemes
    text = schemes.text(row)
    instances_tab = inspector.build_phrases_tab("Instances", text, lambda: schemes.instances(row))
    return {
        "fillers": ("Fillers", lambda: render_fillers(row, text)),
        "phrases": instances_tab,
        "frame": ("As a frame", lambda: render_frame_tab(text)),
    }


def render_scheme_list() -> None:
    options = ["2 or more", "any", *map(str, range(SLOT_OPTION_COUNT))]
    slot_count_param, letters_required_param = (
        url_params.SLOT_COUNT.with_options(options),
        url_params.LETTERS_REQUIRED,
    )
    with view.create_row():
        search = lists.render_search_box("Search for function words, such as: of the")
        st.selectbox(
            "Slots",
            options,
            width=160,
            filter_mode=None,
            format_func="Slots: {}".format,
            label_visibility="collapsed",
            **slot_count_param.bind_widget(on_change=lists.reset_list_state),
        )
        st.toggle(
            "With a word",
            help="Hide schemes of only slots and punctuation.",
            **letters_required_param.bind_widget(on_change=lists.reset_list_state),
        )
    slot_range = {"2 or more": (2, None), "any": (None, None)}.get(slot_count_param.get()) or (
        int(slot_count_param.get()),
    ) * 2
    with st.spinner("Splitting every phrase…"):
        schemes = analysis.findings.schemes
    left, right = st.columns([5, 6], gap="medium")
    with left:
        columns = {"text": "Scheme", "count": "", "variety": "", "slots": ""}
        mask = schemes.matching(search, slots=slot_range) & (
            schemes.has_letters() | (not letters_required_param.get())
        )
        text = lists.render_inventory_table(
            "schemes",
            schemes,
            mask,
            columns,
            "scheme",
            default_pattern=r"\| \w+ \|" if analysis.corpus.is_spaced else r"^\|\w\|$",
        )
    with right:
        if text is not None:
            inspector.render_entry(schemes, text, "uses", build_scheme_tabs)


def render_kernel_list() -> None:
    multiword_param = url_params.MULTIWORD_ONLY
    with view.create_row():
        search = lists.render_search_box("Search the kernels")
        st.toggle(
            "Several words only",
            help=glossary.get_definition("lexicon"),
            **multiword_param.bind_widget(on_change=lists.reset_list_state),
        )
    with st.spinner("Splitting every phrase…"):
        kernels = analysis.inventory(active_view)
    left, right = st.columns([5, 6], gap="medium")
    with left:
        columns = {"text": "Kernel", "count": "Uses", "phrases": "Phrases", "words": ""}
        text = lists.render_inventory_table(
            active_view,
            kernels,
            kernels.matching(search, words=(1 + multiword_param.get(), None)),
            columns,
            "kernel",
        )
    with right:
        if text is not None:
            inspector.render_kernel(analysis, kernels, text)


def render_induced_word_list() -> None:
    multicharacter_param = url_params.MULTIWORD_ONLY
    with view.create_row():
        search = lists.render_search_box("Search the words")
        st.toggle(
            "Several characters only",
            **multicharacter_param.bind_widget(on_change=lists.reset_list_state),
        )
    words = analysis.inventory("induced_words")
    left, right = st.columns([5, 6], gap="medium")
    with left:
        mask = words.matching(search, characters=(1 + multicharacter_param.get(), None))
        columns = {"text": "Word", "count": "As a word", "characters": ""}
        text = lists.render_inventory_table(
            active_view,
            words,
            mask,
            columns,
            "word",
            color=ps.get_segmenter("induced").colour,
            height=400,
        )
        st.caption(glossary.get_definition("induced_words"))
    with right:
        if text is not None:
            inspector.render_entry(words, text, "cut as a word")


if active_view == "schemes":
    render_scheme_list()
elif active_view in KERNEL_LISTS:
    render_kernel_list()
elif prerequisites.run_word_induction(current.get_project()):
    render_induced_word_list()
