"""Source directories are documented and packaged, and modules follow the dependency rules."""

import ast

from tests.support.paths import ROOT

SOURCE_PATHS = [
    path
    for directory in ("core", "pages")
    for path in (ROOT / directory).rglob("*.py")
    if not path.name.startswith("__")
]


def test_every_directory_is_documented_and_packaged():
    development_docs, pyproject = (
        (ROOT / name).read_text("utf-8") for name in ("docs/development.md", "pyproject.toml")
    )
    for directory in {path.parent.relative_to(ROOT).as_posix() for path in SOURCE_PATHS} - {"core"}:
        assert f"`{directory}/`" in development_docs
        if directory.startswith("core"):
            assert f'"phrasescope{directory[4:].replace("/", ".")}"' in pyproject


def test_pages_do_not_cache_on_engine_objects():
    pages = [path for path in SOURCE_PATHS if "pages" in path.parts]
    assert not [path.name for path in pages if "cache_on_instance" in path.read_text("utf-8")]


def iter_imported_names(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{'.' * node.level}{node.module}.{alias.name}" for alias in node.names)


def test_tests_import_neither_benchmarks_nor_each_other():
    violations = [
        (path.relative_to(ROOT).as_posix(), name)
        for path in (ROOT / "tests").rglob("*.py")
        for name in iter_imported_names(path)
        if name.startswith(("benchmarks", "tests.", ".")) and not name.startswith("tests.support.")
    ]
    assert violations == []
