"""The Export page: downloads of the report, tables, annotated corpus and analysis."""

import io
from collections.abc import Callable
from functools import partial
from typing import BinaryIO

import streamlit as st

import phrasescope as ps
from pages.shared.screen import downloads, view
from pages.shared.state import current, navigation, prerequisites, workspaces
from pages.shared.widgets import analysis_download
from phrasescope.export import annotated
from phrasescope.export.report import report

view.render_heading(
    "Export",
    "Everything here follows your present thresholds and levels. Each chart, tree and concordance "
    "also has its own **Save** button on its page.",
)
prerequisites.render_background_mining()
data_source = current.get_data_source()
corpus = ps.get_corpus(data_source)
units, shortlist = current.get_units(corpus), current.get_decisions().shortlist


def render_download_button(label: str, file_name: str, write: Callable[[BinaryIO], object]) -> None:
    def generate_content() -> bytes:
        write(buffer := io.BytesIO())
        return buffer.getvalue()

    downloads.render_button(label, file_name, generate_content, icon=":material/download:")


def render_card(
    column: st.delta_generator.DeltaGenerator, title: str, description: str
) -> st.delta_generator.DeltaGenerator:
    column.subheader(title, anchor=False)
    column.caption(description)
    return column


left_column, right_column = st.columns(2, border=True)
with render_card(
    left_column,
    "A report",
    "One HTML file that works offline: the main charts and tables, your shortlist, and a methods"
    " paragraph to cite.",
):
    if isinstance(data_source, ps.Analysis):
        name = downloads.build_file_name("html", "report")
        render_report = partial(report, data_source, shortlist, units=units)
        render_download_button("Report", name, lambda file: file.write(render_report().encode()))
    else:
        navigation.render_link(
            "corpus", "It reports on a mining: mine this corpus first", "library_books"
        )
with (
    render_card(
        right_column,
        "A whole table",
        "Excel, JSON and Parquet keep every string exactly. In CSV, an apostrophe guards text such"
        " as `-ing`, which a spreadsheet would run as a formula.",
    ),
    view.create_row(),
):
    specs = ps.list_tables(data_source)
    labels = {name: spec.label for name, spec in specs.items()}
    name = st.selectbox("Table", list(specs), 0, labels.__getitem__, label_visibility="collapsed")
    if name == "island_schemes":  # built by a cancellable job
        if (schemes := prerequisites.run_island_scheme_mining()) is not None:
            downloads.render_table_menu(name, schemes.frame, len(schemes))
    else:
        options = specs[name].select_options({"units": units, "shortlist": shortlist})
        build_table = partial(
            ps.get_table,
            data_source,
            name,
            with_frequency=True,
            with_association=specs[name].exports_association,
            **options,
        )
        with st.spinner("Building it…"):
            downloads.render_table_menu(
                name, build_table, specs[name].get_row_count(data_source, **options)
            )

left_column, right_column = st.columns(2, border=True)
with (
    render_card(
        left_column,
        "The corpus with its boundaries",
        "Every sentence with its Dice and Gravity units, and once mined, its phrases.",
    ),
    view.create_row(),
):
    render_download_button(
        "Bracketed text",
        downloads.build_file_name("txt", "boundaries"),
        lambda file: annotated.write_annotated(data_source, file, "txt", units),
    )
    render_download_button(
        "JSON Lines with offsets",
        downloads.build_file_name("jsonl", "boundaries"),
        lambda file: annotated.write_annotated(data_source, file, "jsonl", units),
    )
    word_info = ps.WordInfo(corpus)
    if word_info.has_unspaced_words:
        for word_source in ["auto"] + ["induced"] * (
            word_info.has_induced_words and word_info.uses_dictionary
        ):
            is_induced = word_source == "induced" or word_info.source == "induced"
            render_download_button(
                f"With spaces between {'induced ' * is_induced}words",
                downloads.build_file_name("txt", "induced words" if is_induced else "words"),
                partial(annotated.write_tokenized, corpus, source=word_source),
            )
if not workspaces.is_shared():
    with render_card(
        right_column,
        "The analysis itself",
        "The corpus, and any mining with your thresholds, to open on another computer, in Python,"
        " or with `phrasescope --share` for a class.",
    ):
        analysis_download.render_button("Analysis", corpus.name, current.get_project().key)
