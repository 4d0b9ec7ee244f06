"""The import forms for a sample, uploaded files, a path and pasted text, and the import report."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from io import BytesIO
from pathlib import Path

import streamlit as st

import phrasescope as ps
from pages.shared.corpus_import import saved_analyses
from pages.shared.corpus_import.mining_form import bind_field, render_mining_form, run_cached_step
from pages.shared.screen import actions, view
from pages.shared.screen.session import get_session, get_widget_value, sync_widget
from pages.shared.state.workspaces import get_local_workspace, get_workspace
from phrasescope.display import html
from phrasescope.formatting import format_count
from phrasescope.workspace import ALL_FILES, UPLOAD_SOURCE, ImportForm, is_analysis_file

ENCODINGS = (
    "utf-8", "utf-16", "cp1250", "cp1251", "cp1252", "cp1256", "cp1257", "gb18030", "big5",
    "shift_jis", "euc-kr",
)  # fmt: skip
SPLIT_LABELS = {
    "auto": "Find the sentences",
    "lines": "One a line",
    "paragraphs": "One a paragraph",
}
MAX_DISPLAYED_FILES = 2000


def render_sample_form() -> None:
    samples = get_workspace().list_samples()
    key = st.selectbox(
        "Sample",
        list(samples),
        format_func=lambda key: samples[key].title,
        key="sample",
        persist_state="session",
    )
    st.caption(f"{samples[key].description} {samples[key].credit}")
    if not samples[key].needs_download or st.button(
        "Download it", icon=":material/cloud_download:"
    ):
        corpus = run_cached_step(
            "sample", key, lambda on_progress: ps.load_sample(key, on_progress)
        )
        render_mining_form(corpus, get_local_workspace().drafts.get(key))


def render_upload_form() -> None:
    forms = get_local_workspace().drafts
    form = forms.get(UPLOAD_SOURCE)
    _render_uploader()
    if not form.files:
        if previous_form := forms.previous_upload:
            label, restore = "Bring back the last files, with their settings", forms.restore_upload
            actions.render_button(
                label, previous_form.id, partial(restore, previous_form), icon=":material/undo:"
            )
        return

    finish_upload = partial(forms.finish_upload, form)
    with st.container(horizontal=True):
        file_chips = html.render_removable_chips(list(form.files)[:MAX_DISPLAYED_FILES])
        view.render_interactive(
            file_chips, "held_files", lambda pick: form.remove_file(pick["name"])
        )
        actions.render_button(
            "Start afresh", form.id, finish_upload, type="tertiary", icon=":material/close:"
        )
    session = get_session()
    is_single_upload, session.is_single_upload = session.is_single_upload, False
    for name in filter(is_analysis_file, list(form.files)):
        with view.display_errors():
            if is_single_upload or _render_open_prompt(name):
                file = BytesIO(form.files.pop(name).data)
                file.name = name
                saved_analyses.open_analysis_file(file)
    if corpus_files := [
        file for name, file in list(form.files.items()) if not is_analysis_file(name)
    ]:
        _render_import(corpus_files, form, finish_upload)


def _render_uploader() -> None:
    """Render a file uploader that moves its files to the import form and then resets.

    The form therefore holds the only list of files.
    """
    is_directory, upload_count = (
        st.toggle("Upload a whole folder"),
        get_session().corpus_upload_count,
    )
    key = f"files_{is_directory}_{upload_count}"

    def store_uploads() -> None:
        uploaded_files = get_widget_value(key)
        form = get_local_workspace().drafts.get(UPLOAD_SOURCE)
        form.add_files(ps.Upload(file.name, file.getvalue()) for file in uploaded_files)
        session = get_session()
        session.corpus_upload_count, session.is_single_upload = (
            upload_count + 1,
            len(form.files) == 1,
        )

    st.file_uploader(
        "Texts, tables, documents, annotated corpora, transcripts or subtitles, or archives."
        " Add a table of file names to give them metadata.",
        accept_multiple_files="directory" if is_directory else True,
        key=key,
        on_change=store_uploads,
    )


def _render_open_prompt(name: str) -> bool:
    """Render a button for the uploaded analysis file `name`, and return whether it was clicked."""
    with st.container(horizontal=True, vertical_alignment="center"):
        view.render_notice(f"“{name}” is a saved analysis, so it is not read as text.")
        return st.button("Open it", key=f"open_{name}")


def render_path_form() -> None:
    """Render the form that imports from a local path. A shared app never renders it.

    Unlike an upload, a path does not keep a second copy of a large corpus in memory.
    """
    forms = get_local_workspace().drafts
    raw_path = st.text_input(
        "The path of a file, a folder, an archive or a saved analysis",
        placeholder=str(Path("~", "corpora", "novels.txt")),
        **bind_field(forms.get("path"), "text"),
    )
    if not (path := os.path.expanduser(raw_path.strip().strip("\"'"))):  # noqa: PTH111
        return
    if not is_analysis_file(path):
        if st.button("Read it again", type="tertiary", icon=":material/refresh:"):
            get_session().import_caches.clear()
        _render_import([path], forms.get(f"path {path}"))
    elif st.button("Open this analysis", type="primary"):
        saved_analyses.open_analysis_file(path)


def render_paste_form() -> None:
    form = get_local_workspace().drafts.get("paste")
    label = "Paste some text, then press Ctrl+Enter"
    if (text := st.text_area(label, height=160, **bind_field(form, "text"))).strip():
        _render_import([ps.Upload("Pasted text", text.encode("utf-8-sig", "replace"))], form)


def _render_import(
    uploads: Sequence[ps.Upload | str],
    form: ImportForm,
    on_opened: Callable[[], None] | None = None,
) -> None:
    """Import `uploads`, and render the import report, the corrections and the mining form."""
    report = run_cached_step(
        "report",
        (tuple(uploads), repr(form.build_read_options())),
        lambda on_progress: ps.import_corpus(
            uploads, **form.build_read_options(), watch=on_progress
        ),
    )

    st.subheader("How it was read", anchor=False)
    readable_files = report.files[report.files["problem"] == ""]
    readable_files.insert(3, "language", readable_files.pop("language").replace(ps.LANGUAGES))
    failure_summary = f"{format_count(len(report.problems), 'file')} could not be read."
    blocks = [
        html.render_notice(
            "\n".join([failure_summary, *report.problems[:MAX_DISPLAYED_FILES]]), "problem"
        )
    ] * bool(report.problems)
    blocks += [
        html.render_table(
            readable_files.loc[:, (readable_files != "").any()].head(MAX_DISPLAYED_FILES),
            height=260,
        )
    ] * bool(len(readable_files))
    view.render_interactive(html.render_stack(*blocks), "import_report")
    label = "Not read properly? Set the encoding, splitting, language, text column or tiers"
    correction_count = sum(
        len(form.corrections.get(file, ())) for file in [ALL_FILES, *report.files.file]
    )
    with st.expander(label, key="corrections"):
        _render_corrections(report, form)
    if correction_count:
        st.caption(f"Read with your {format_count(correction_count, 'correction')}.")
    if report.corpus is not None:
        render_mining_form(report.corpus, form, on_opened)


def _render_corrections(report: ps.ImportReport, form: ImportForm) -> None:
    languages = sorted(ps.LANGUAGES, key=ps.LANGUAGES.__getitem__)
    select_boxes: dict[str, tuple[str, list[str], Callable[[str], str]]] = {
        "encoding": ("Encoding", list(ENCODINGS), str),
        "split": ("Sentences", list(ps.options.SPLITS), SPLIT_LABELS.__getitem__),
        "language": ("Language", languages, ps.LANGUAGES.__getitem__),
        "column": ("Text column", list(report.columns), str),
    }
    targets = [ALL_FILES, *report.files["file"][:MAX_DISPLAYED_FILES]]
    file = form.correction_target if form.correction_target in targets else ALL_FILES
    options = form.corrections.get(file, {})

    def store_correction(name: str, key: str) -> None:
        merged = {**form.corrections.get(file, {}), name: get_widget_value(key)}
        form.corrections[file] = {option: value for option, value in merged.items() if value}

    with view.create_row():
        st.selectbox("For", targets, **bind_field(form, "correction_target", file))
        for name, (label, values, format_option) in select_boxes.items():
            selected = options.get(name)
            key = sync_widget(f"correction_{form.id}_{file}_{name}", selected)
            if selected and selected not in values:  # the table that had this column was removed
                values.append(selected)
            st.selectbox(
                label,
                values,
                None,
                format_option,
                key,
                on_change=store_correction,
                args=(name, key),
                placeholder="automatic",
                disabled=not values,
            )
    with view.create_row():
        if tiers := list(dict.fromkeys([*report.tiers, *options.get("tiers", [])])):
            key = sync_widget(f"correction_{form.id}_{file}_tiers", options.get("tiers", []))
            st.multiselect(
                "Tiers, speakers or languages to read", tiers, key=key, on_change=store_correction,
                args=("tiers", key), placeholder="automatic",
            )  # fmt: skip
        if report.files["file"].str.contains("_").any():
            st.text_input(
                "What the parts of the file names stand for",
                placeholder="For 1961_kennedy.txt: year, speaker",
                **bind_field(form, "name_parts"),
            )
