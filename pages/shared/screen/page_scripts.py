"""Adds the app's global scripts to Streamlit's HTML page.

A script sent as an element would load after Streamlit has already written to the URL.
"""

from dataclasses import dataclass
from pathlib import Path

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_SCRIPT_TAGS = b"".join(
    b'<script>"use strict"; {%s}</script>' % Path(__file__).with_name(name).read_bytes()
    for name in ("history.js", "downloads.js", "actions.js")
)


@dataclass(frozen=True)
class PageScriptsMiddleware:
    app: ASGIApp

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or "text/html" not in Headers(scope=scope).get("accept", ""):
            await self.app(scope, receive, send)
            return
        # The scripts cannot be appended to a compressed body or to a 304 response.
        request_headers = MutableHeaders(scope=scope)
        for name in ("accept-encoding", "if-none-match", "if-modified-since"):
            del request_headers[name]
        is_page = False

        async def append_scripts(message: Message) -> None:
            nonlocal is_page
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                if is_page := headers.get("content-type", "").startswith("text/html"):
                    del headers["content-length"]
            elif is_page and not message.get("more_body"):
                message["body"] = message.get("body", b"") + _SCRIPT_TAGS
            await send(message)

        await self.app(scope, receive, append_scripts)
