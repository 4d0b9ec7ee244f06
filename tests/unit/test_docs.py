import doctest
import re

import pytest

from phrasescope.display import glossary
from tests.support.paths import ROOT


@pytest.mark.slow
@pytest.mark.parametrize("page", ["docs/api.md", "tests/data/api-0.1.0.md"])
def test_current_and_released_api_doctests_pass(tmp_path, monkeypatch, page):
    monkeypatch.chdir(tmp_path)
    failed, attempted = doctest.testfile(str(ROOT / page), False, encoding="utf-8")
    assert attempted > 30
    assert not failed


def test_the_glossary_page_matches_the_app_glossary():
    assert (ROOT / "docs" / "glossary.md").read_text("utf-8") == glossary.format_markdown()


def test_relative_links_and_images_resolve():
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        for target, anchor in re.findall(
            r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")
        ):
            target_path = page.parent / target if target else page
            assert target_path.is_file(), f"{page.name}: {target}"
            if anchor:
                assert (
                    f"# {anchor.replace('-', ' ')}\n" in target_path.read_text("utf-8").lower()
                ), anchor
