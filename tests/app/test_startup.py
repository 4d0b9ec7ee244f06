"""Tests of startup: opening the browser, the JIT cache and the address space limit."""

import os
import socket
import subprocess
import sys
import time

import pytest

from tests.support.browser import TIMEOUT_SECONDS, run_app

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(os.name != "posix", reason="needs executable scripts and rlimits"),
]

KERNEL_SCRIPT_TEMPLATE = """
import resource, sys
from phrasescope.runtime.jit import jit

@jit
def answer():
    return {}

if sys.argv[1:]:
    resource.setrlimit(resource.RLIMIT_FSIZE, (int(sys.argv[1]),) * 2)
print(answer())
"""


@pytest.fixture
def browser_log(tmp_path, monkeypatch):
    """The path of the file to which a fake browser writes its URL and the HTTP status."""
    browser, log_path = tmp_path / "browser", tmp_path / "visit"
    browser.write_text(
        f"#!{sys.executable}\n"
        "import http.client, os, sys\n"
        "server = http.client.HTTPConnection(sys.argv[1].removeprefix('http://'))\n"
        "server.request('GET', '/')\n"
        "print(sys.argv[1], server.getresponse().status, file=open('noting', 'w'), flush=True)\n"
        "os.rename('noting', 'visit')\n"
    )
    browser.chmod(0o755)
    monkeypatch.setenv("BROWSER", str(browser))
    return log_path


def test_the_browser_opens_once_the_server_responds(tmp_path, browser_log):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "phrasescope", f"--port={port}"]
    deadline = time.monotonic() + TIMEOUT_SECONDS
    with subprocess.Popen(command, cwd=tmp_path) as app:
        while not browser_log.exists() and app.poll() is None and time.monotonic() < deadline:
            time.sleep(0.1)
        app.kill()
    assert browser_log.read_text() == f"http://localhost:{port} 200\n"


def test_the_no_browser_flag_opens_no_browser(tmp_path, browser_log):
    with run_app(tmp_path):
        time.sleep(2)
    assert not browser_log.exists()


def run_kernel(directory, return_value, *file_size_limit):
    (directory / "loop.py").write_text(KERNEL_SCRIPT_TEMPLATE.format(return_value))
    command = [sys.executable, directory / "loop.py", *file_size_limit]
    return int(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


def test_kernels_run_without_a_writable_cache_directory(tmp_path, monkeypatch):
    (regular_file := tmp_path / "__pycache__").touch()
    for name in ("HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"):
        monkeypatch.setenv(name, str(regular_file))
    assert run_kernel(tmp_path, 1) == 1


def test_a_failed_cache_write_causes_no_error_or_stale_code(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    assert run_kernel(tmp_path, 1) == 1
    [index] = tmp_path.rglob("*.nbi")
    assert run_kernel(tmp_path, 2, str(index.stat().st_size + 100)) == 2
    assert run_kernel(tmp_path, 2) == 2


@pytest.mark.skipif(sys.platform != "linux", reason="RLIMIT_AS is read on Linux only")
@pytest.mark.parametrize(
    ("ulimit_value", "expected_limit", "expected_pool"),
    [("unlimited", None, None), ("8000000", 8_000_000 * 1024, "system")],
)
def test_the_address_limit_matches_ulimit(monkeypatch, ulimit_value, expected_limit, expected_pool):
    """Python 3.15 reports an unlimited resource as 2**64 - 1, and Python 3.14 as -1."""
    monkeypatch.delenv("ARROW_DEFAULT_MEMORY_POOL", raising=False)
    script = (
        "import os; from phrasescope.runtime.memory import get_address_space_limit;"
        "print(get_address_space_limit(), os.environ.get('ARROW_DEFAULT_MEMORY_POOL'))"
    )
    command = ["bash", "-c", f'ulimit -v {ulimit_value} && "$0" -c "$1"', sys.executable, script]
    output = subprocess.check_output(command, text=True)
    assert output == f"{expected_limit} {expected_pool}\n"
