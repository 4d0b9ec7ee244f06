"""Tests of the download route and of the lifetime of download tokens."""

from urllib.parse import unquote

import pytest
from starlette.requests import Request
from streamlit.testing.v1 import AppTest

import phrasescope as ps
from pages.shared.screen.download_route import DOWNLOADS_BY_TOKEN, Download, send_file


def request_file(token):
    return send_file(Request({"type": "http", "path_params": {"token": token}}))


def request_generated_file(generate, file_name="table.csv"):
    download = DOWNLOADS_BY_TOKEN["token"] = Download(file_name, generate, 0)
    assert DOWNLOADS_BY_TOKEN["token"] is download
    return request_file("token")


def test_file_name_and_content_preserve_unicode():
    response = request_generated_file(lambda: "襲人道 🙂", "紅樓夢-100%.txt")
    assert response.body.decode() == "襲人道 🙂"
    assert unquote(response.headers["X-File-Name"]) == "紅樓夢-100%.txt"


@pytest.mark.parametrize(
    ("error", "expected"),
    [
        (ps.SettingError("Too many rows."), "Too many rows."),
        (MemoryError(), "ran out of memory"),
        (KeyError("column"), "internal error (KeyError)"),
    ],
)
def test_an_error_response_names_the_cause(error, expected):
    def generate():
        raise error

    response = request_generated_file(generate)
    assert response.status_code >= 400
    assert expected in response.body.decode()


def render_optional_button():
    import streamlit as st

    from pages.shared.screen import downloads

    with downloads.release_unused_downloads():
        content = st.text_input("Content", "first")
        if content:
            downloads.render_button("Save", "file.txt", lambda: content)


def test_a_token_persists_across_reruns_and_expires_with_its_button():
    app = AppTest.from_function(render_optional_button, default_timeout=120).run()
    token = app.button[0].key.removeprefix("download_")
    app.text_input[0].set_value("second").run()
    assert request_file(token).body == b"second"
    app.text_input[0].set_value("").run()
    assert b"expired" in request_file(token).body
