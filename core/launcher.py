"""Starting the app server: on localhost only, or read-only for the local network."""

import os
import socket
import threading
import time
import webbrowser
from collections.abc import Sequence
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException
from importlib.util import find_spec
from pathlib import Path

import psutil

from phrasescope.analysis import load
from phrasescope.errors import SettingError
from phrasescope.workspace import SHARE_ENV_VAR

DEFAULT_PORT = 8501


def serve_app(
    share: Sequence[Path] = (), port: int | None = None, open_browser: bool = True
) -> None:
    from streamlit.web import cli as streamlit

    address, hosts = "127.0.0.1", ["localhost", "127.0.0.1"]
    options = [
        "--logger.hideWelcomeMessage=true",
        "--server.fileWatcherType=none",
        "--server.headless=true",
    ]
    os.environ.pop(SHARE_ENV_VAR, None)
    if share:
        for path in share:
            load(path)  # reject an invalid file before the server starts
        os.environ[SHARE_ENV_VAR] = os.pathsep.join(str(path.resolve()) for path in share)
        address, hostname = "0.0.0.0", socket.gethostname()
        hosts += [*_list_network_addresses(), hostname, f"{hostname}.local"]
        options += ["--server.maxUploadSize=1", "--client.showErrorDetails=none"]
        options += ["--server.disconnectedSessionTTL=120"]  # tolerates brief network outages
    port = _find_free_port(address, port)
    options += [f"--server.address={address}", f"--server.port={port}"]
    options += [f"--server.allowedHosts={host}" for host in hosts]

    print(f"Phrasescope is at http://localhost:{port}. Press Ctrl+C to stop it.", flush=True)
    for host in _list_network_addresses() if share else ():
        print(
            f"Anyone on this network can read the shared analyses at http://{host}:{port}",
            flush=True,
        )
    if open_browser:  # Streamlit does not open a browser for an `st.App`
        threading.Thread(target=_open_browser_when_ready, args=(port,), daemon=True).start()
    app_spec = find_spec("phrasescope_app.app")
    streamlit.main(["run", str(app_spec and app_spec.origin), *options], standalone_mode=False)


def _open_browser_when_ready(port: int) -> None:
    while not _is_server_ready(port):
        time.sleep(0.1)
    webbrowser.open(f"http://localhost:{port}")


def _is_server_ready(port: int) -> bool:
    with (
        suppress(OSError, HTTPException),
        closing(HTTPConnection("127.0.0.1", port, 5)) as connection,
    ):
        connection.request("GET", "/_stcore/health")
        return connection.getresponse().status == 200
    return False


def _list_network_addresses() -> list[str]:
    entries = (entry for interface in psutil.net_if_addrs().values() for entry in interface)
    return [
        entry.address
        for entry in entries
        if entry.family == socket.AF_INET and not entry.address.startswith("127.")
    ]


def _find_free_port(address: str, requested_port: int | None) -> int:
    for port in (
        range(DEFAULT_PORT, DEFAULT_PORT + 100) if requested_port is None else [requested_port]
    ):
        try:
            socket.create_server((address, port)).close()
        except OSError, OverflowError:
            continue
        return port
    raise SettingError(f"Port {port} is in use, or is not allowed. Choose another with --port.")
