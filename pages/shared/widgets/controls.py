"""Widgets for the settings that several pages share."""

import random

import streamlit as st

import phrasescope as ps
from pages.shared.screen import view
from pages.shared.screen.session import get_session
from pages.shared.state import current, navigation, url_params
from phrasescope.display import glossary
from phrasescope.display.text import format_number
from phrasescope.teaching.examples import select_example_sentence


def get_sentence_index(corpus: ps.Corpus, default: int | None = None) -> int:
    """Return the 0-based index of the sentence in the URL, else `default`, else an example's."""
    sentence_number = url_params.SENTENCE.get()
    if sentence_number is not None and sentence_number <= len(corpus.sentences):
        return sentence_number - 1
    return (
        select_example_sentence(corpus, current.get_project().analysis)
        if default is None
        else default
    )


def render_sentence_input(corpus: ps.Corpus) -> str:
    """Render a text box and a stepper, and return the typed or selected sentence.

    The sentence persists when the user navigates to another page.
    """
    text = (
        ps.normalize_line(url_params.TYPED_SENTENCE.get() or "").strip()
        or corpus.sentences[get_sentence_index(corpus)]
    )
    with view.create_row():
        st.text_input(
            "Type a sentence, or pick one from the corpus",
            **url_params.TYPED_SENTENCE.bind_widget(text),
        )
        render_sentence_stepper(corpus)
    return text


def set_sentence_number(sentence_number: int) -> None:
    """Select the sentence with the 1-based `sentence_number`, and clear the typed sentence."""
    url_params.SENTENCE.set(sentence_number)
    url_params.TYPED_SENTENCE.set(None)


def render_sentence_stepper(corpus: ps.Corpus, default: int | None = None) -> int:
    """Render a number input and a Random button, and return the 0-based sentence index."""
    sentence_count, sentence_index = len(corpus.sentences), get_sentence_index(corpus, default)

    st.number_input(
        "Sentence",
        1,
        sentence_count,
        width=140,
        **url_params.SENTENCE.bind_widget(
            sentence_index + 1, lambda: url_params.TYPED_SENTENCE.set(None)
        ),
    )
    st.button(
        "Random",
        icon=":material/shuffle:",
        on_click=lambda: set_sentence_number(random.randint(1, sentence_count)),
    )
    return sentence_index


def render_unit_settings() -> None:
    """Render the widgets for the levels, law and case folding. Call in a `view.create_row()`."""
    for measure, level_param in url_params.LEVELS.items():
        min_level, max_level = ps.MEASURES[measure].level_range
        help_text = f"{glossary.get_definition(measure)} {glossary.get_definition('level')}"
        st.slider(
            f"{glossary.get_label(measure)} level",
            min_level,
            max_level,
            step=0.5,
            format="%g",
            help=help_text,
            **level_param.bind_widget(),
        )
    st.selectbox(
        "Law",
        ps.options.LAWS,
        width=130,
        filter_mode=None,
        help=glossary.get_definition("law"),
        **url_params.LAW.bind_widget(),
    )
    st.checkbox(
        "Fold case", help="Count “The” and “the” as one.", **url_params.FOLD_CASE.bind_widget()
    )
    word_info = ps.WordInfo(current.get_project().corpus)
    if not word_info.uses_dictionary and word_info.source != "induced":
        help_text = glossary.get_definition("known_words")
        st.checkbox("Known words", help=help_text, **url_params.KNOWN_WORDS.bind_widget())


def render_dictionary_toggle(corpus: ps.Corpus) -> None:
    """State the word source of Dice and Gravity, with a toggle if `corpus` uses a dictionary.

    For such a corpus the setting has a large effect, so it is outside the settings panel.
    """
    word_info = ps.WordInfo(corpus)
    if word_info.source == "induced":
        st.caption("Dice and Gravity join the words that were induced from this corpus.")
    elif word_info.uses_dictionary:
        with st.container(horizontal=True, vertical_alignment="center"):
            help_text = glossary.get_definition("known_words")
            is_enabled = st.toggle(
                "Known words", help=help_text, **url_params.KNOWN_WORDS.bind_widget()
            )
            st.caption(
                "Dice and Gravity join words that ICU's dictionaries cut."
                if is_enabled
                else "Dice and Gravity join single characters, with no dictionary."
            )


def render_panel_button(label: str, icon: str, summary: str = "") -> bool:
    """Render a button that toggles a settings panel, and return whether the panel is open.

    Unlike a popover, a panel never covers the content that it changes. `summary` is Markdown that
    lists the non-default settings.
    """
    is_panel_open = get_session().is_panel_open
    is_open = is_panel_open.get(label, False)
    st.button(
        f"{label}: {summary}" if summary else label,
        key=f"toggle_{label}",
        type="primary" if summary else "secondary",
        icon=f":material/{'expand_less' if is_open else icon}:",
        on_click=is_panel_open.update,
        args=({label: not is_open},),
    )
    return is_open


def render_unit_settings_button() -> bool:
    """Render the button of the unit settings panel, and return whether the panel is open."""
    changes = [
        f"{glossary.get_label(measure)} {level_param.get():g}"
        for measure, level_param in url_params.LEVELS.items()
        if level_param.get() != level_param.default
    ]
    if url_params.LAW.get() != url_params.LAW.default:
        changes.append(f"law {url_params.LAW.get()}")
    if not url_params.FOLD_CASE.get():
        changes.append("case kept")
    if url_params.KNOWN_WORDS.get():
        changes.append("known words")
    return render_panel_button("Levels and law", "tune", ", ".join(changes))


def render_alternative_stepper(count: int, noun: str, text: str) -> int:
    """Render a stepper over `count` tied results for `text`, and return the 0-based index."""
    max_number = min(max(count, 1), 10**9)
    number_param = url_params.ALTERNATIVE.with_scope(text, 1, 1, max_number)
    if count > 1:
        label = f"Of {format_number(count)} {noun}s"
        st.number_input(
            label,
            1,
            max_number,
            width=170,
            help="They all have the same score.",
            **number_param.bind_widget(),
        )
    return number_param.get() - 1


def render_caveats(analysis: ps.Analysis) -> None:
    for caveat in analysis.caveats():
        view.render_notice(caveat)


def require_function_words(analysis: ps.Analysis) -> None:
    """If `analysis` has no function words, render its caveats and links, and stop the script."""
    if not len(analysis.findings.function_words):
        render_caveats(analysis)
        render_next_step_links()
        st.stop()


def render_next_step_links() -> None:
    with view.create_row():
        navigation.render_link("corpus", "Open a larger corpus", "library_books")
        navigation.render_link("function_words", "Lower the thresholds", "tune")
        navigation.render_link("how_it_works", "See how it works on four sentences", "school")
