"""The HTTP route that generates and sends the file of a download button.

`st.download_button` is not used because the end of any session's script run can delete its
callable, or the generated file, before the browser has fetched it.
"""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from http import HTTPStatus
from urllib.parse import quote
from weakref import WeakValueDictionary

from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from pages.shared.screen import view


@dataclass(frozen=True)
class Download:
    file_name: str
    generate: Callable[[], bytes | str]
    """Runs on a worker thread, so it cannot use `st.session_state` or `st.query_params`."""
    registered_at: float
    """The value of `time.monotonic()` when the button was last rendered."""


DOWNLOADS_BY_TOKEN: WeakValueDictionary[str, Download] = WeakValueDictionary()
"""Each session holds the strong references to its own downloads."""


def send_file(request: Request) -> Response:
    """Return the file for the path's `token`, or an error status with a message for the user."""
    download = DOWNLOADS_BY_TOKEN.get(request.path_params["token"])
    if download is None:
        message = "This button has expired. Reload the page and try again."
        return PlainTextResponse(message, HTTPStatus.NOT_FOUND)
    try:
        content = download.generate()
    except view.USER_ERRORS as error:
        return PlainTextResponse(view.describe_error(error), HTTPStatus.UNPROCESSABLE_CONTENT)
    except Exception as error:
        logging.getLogger(__name__).exception("Generating %r failed.", download.file_name)
        message = f"An internal error ({type(error).__name__}) occurred. The terminal has details."
        return PlainTextResponse(message, HTTPStatus.INTERNAL_SERVER_ERROR)
    headers = {
        "X-File-Name": quote(download.file_name),
        "Content-Encoding": "identity",  # skips Streamlit's gzip middleware
    }
    return Response(content, headers=headers, media_type="application/octet-stream")


# `base_path` matches `server.baseUrlPath`, which Streamlit does not apply to an app's own routes.
ROUTE = Route("/{base_path:path}downloads/{token}", send_file, methods=["POST"])
