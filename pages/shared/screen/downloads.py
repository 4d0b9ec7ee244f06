"""Download buttons. A file is generated on request, and named after its corpus and subject."""

import secrets
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

import phrasescope as ps
from pages.shared.screen.download_route import DOWNLOADS_BY_TOKEN, Download
from pages.shared.screen.session import get_session
from phrasescope.display.drawing.svg import Drawing
from phrasescope.display.mining_charts import Chart
from phrasescope.display.text import format_visible, make_file_stem
from phrasescope.export import pictures, tables
from phrasescope.formatting import format_count

type ContentFactory = Callable[[], bytes | str]
type DownloadFiles = Mapping[str, tuple[str, ContentFactory]]
"""By button label, the file name and the function that generates the file's content."""


def set_corpus_name(name: str) -> None:
    """Set the corpus name that this session's file names and picture titles include."""
    get_session().corpus_name = name


def build_file_name(extension: str, *subjects: str) -> str:
    """Return a file name that joins the corpus name and the non-blank `subjects`."""
    parts = filter(str.strip, (get_session().corpus_name, *subjects))
    return f"{'-'.join(make_file_stem(part[:40]) for part in parts)}.{extension}"


def render_button(
    label: str, file_name: str, generate: ContentFactory, key: str = "", **options: Any
) -> None:
    """Render a button that downloads the result of `generate` as `file_name`.

    downloads.js handles the click, and reads the token from the widget's key. The token is constant
    within a session, so a button from an earlier script run still works.
    """
    tokens = get_session().download_tokens
    token = tokens.setdefault(key or label, secrets.token_hex(16))
    download = Download(file_name, generate, time.monotonic())
    DOWNLOADS_BY_TOKEN[token] = get_session().downloads[token] = download
    st.button(label, key=f"download_{token}", **options)


@contextmanager
def release_unused_downloads() -> Iterator[None]:
    """Wrap a full script run, and release the downloads whose buttons it did not render.

    A download references its corpus. Nothing is released unless the run completes.
    """
    start_time, downloads = time.monotonic(), get_session().downloads
    yield
    for token, download in list(downloads.items()):
        if download.registered_at < start_time:
            downloads.pop(token, None)


def render_menu(label: str, key: str, files: DownloadFiles, note: str = "") -> None:
    with st.popover(label, icon=":material/download:", type="tertiary", key=f"save_{key}"):
        if note:
            st.caption(note)
        for title, (file_name, generate) in files.items():
            render_button(title, file_name, generate, f"{key}_{title}", width="stretch")


def render_table_menu(
    name: str,
    build_table: Callable[[], pd.DataFrame],
    row_count: int | None,
    label: str = "Save table",
    subject: str = "",
) -> None:
    """Render a download menu with each table format that can hold `row_count` rows."""
    files, note = {}, "" if row_count is None else f"All {format_count(row_count, 'row')}."
    for file_format in tables.FORMATS:
        try:
            tables.check_row_limit(row_count or 0, file_format)
        except ps.SettingError as error:
            note = str(error)
            continue
        title = {"xlsx": "Excel", "parquet": "Parquet"}.get(file_format, file_format.upper())
        files[title] = (
            build_file_name(file_format, name, subject),
            partial(
                lambda table_format: tables.table_bytes(build_table(), table_format), file_format
            ),
        )
    render_menu(label, name, files, note)


def render_picture_menu(
    name: str,
    build_figure: Callable[[], Chart | Drawing],
    label: str = "Save picture",
    subject: str = "",
) -> None:
    render_menu(label, name, build_picture_files(name, build_figure, subject))


def build_picture_files(
    name: str, build_figure: Callable[[], Chart | Drawing], subject: str = ""
) -> DownloadFiles:
    title_parts = [format_visible(subject, 90)] if subject else []
    title_parts.append(get_session().corpus_name)

    def encode_picture(file_format: str) -> bytes:
        return pictures.render_image_bytes(
            pictures.add_title(build_figure(), *title_parts), file_format
        )

    return {
        file_format.upper(): (
            build_file_name(file_format, name, subject),
            partial(encode_picture, file_format),
        )
        for file_format in pictures.FORMATS
    }
