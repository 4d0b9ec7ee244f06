import os
from collections import Counter
from urllib.parse import urlparse

import pytest
from hypothesis import HealthCheck, settings

import phrasescope as ps
from tests.support.browser import VIEWPORT, find_chromium, launch_chromium
from tests.support.corpora import REFERENCE_DIRECTORY
from tests.support.requirements import require_resource

pytest.register_assert_rewrite("tests.support.assertions", "tests.support.page_runner")

# An example's run time depends on numba's compilation and on the machine's load: no deadline.
settings.register_profile("local", deadline=None, suppress_health_check=[HealthCheck.too_slow])
settings.register_profile("ci", settings.get_profile("local"), derandomize=True, database=None)
settings.load_profile("ci" if os.environ.get("CI") else "local")

SLOW_FIXTURES = {"sotu_analysis", "shared_directory", "route_pages"}


@pytest.fixture(scope="session")
def shared_directory():
    require_resource(REFERENCE_DIRECTORY.is_dir(), "the reference corpora in ../shared")
    return REFERENCE_DIRECTORY


@pytest.fixture(scope="session")
def sotu_analysis():
    return ps.mine(ps.load_sample("sotu-since-1950"))


@pytest.fixture(autouse=True)
def isolate_data_directory(tmp_path, monkeypatch):
    monkeypatch.setenv("PHRASESCOPE_DATA", str(tmp_path / "phrasescope-data"))


@pytest.fixture(scope="session")
def browser():
    require_resource(find_chromium(), "Chromium on PATH")
    with launch_chromium() as instance:
        yield instance


@pytest.fixture
def page(browser):
    with browser.new_context(viewport=VIEWPORT) as context:
        page, hostnames = context.new_page(), []
        page.on("request", lambda request: hostnames.append(urlparse(request.url).hostname))
        yield page
    assert set(hostnames) <= {"localhost", None}


def pytest_itemcollected(item):
    """Mark each test by the fixtures that it uses, directly or through another fixture."""
    fixture_names = getattr(item, "fixturenames", ())
    if "browser" in fixture_names:
        item.add_marker(pytest.mark.browser)
    if SLOW_FIXTURES.intersection(fixture_names):
        item.add_marker(pytest.mark.slow)


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    """Sort `items` by descending file run time, which balances the load of the xdist workers."""
    file_seconds = Counter()
    for item in items:
        file_seconds[item.path] += estimate_seconds(item)
    items.sort(key=lambda item: (-file_seconds[item.path], item.path))


def estimate_seconds(item):
    """Return the order of magnitude of the run time of the test `item`."""
    if item.get_closest_marker("browser") or "route_pages" in getattr(item, "fixturenames", ()):
        return 10
    return 1 if item.get_closest_marker("slow") else 0.05
