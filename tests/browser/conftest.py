import pytest

from tests.support.browser import open_url, run_app


@pytest.fixture(scope="session")
def running_app(browser, tmp_path_factory):
    """The `RunningApp` after its first page load, and the URL of the default sample."""
    with run_app(tmp_path_factory.mktemp("data")) as server:
        with browser.new_page() as page:
            open_url(page, server.url)
            home_url = page.url
        yield server, home_url


@pytest.fixture
def home_page(running_app, page, tmp_path_factory):
    for directory in ("thresholds", "stop-lists", "history"):  # the decisions of earlier tests
        for path in tmp_path_factory.getbasetemp().glob(f"data*/{directory}/*"):
            path.unlink()
    open_url(page, running_app[1])
    return page
