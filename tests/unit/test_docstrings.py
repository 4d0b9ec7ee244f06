"""Each public name has a complete docstring whose doctests pass."""

import doctest
import inspect
import re
import typing

import networkx as nx
import pytest

import phrasescope as ps
from phrasescope.display.mining_charts import convergence
from phrasescope.display.tree_figure import draw_tree
from phrasescope.export.report import report
from phrasescope.export.tables import table_bytes

EXPORTED = {name: getattr(ps, name) for name in ps.__all__}
IMPORTED_IN_DOCS = (convergence, draw_tree, report, table_bytes)
TOP_LEVEL_CALLABLES = {name: obj for name, obj in EXPORTED.items() if callable(obj)}
TOP_LEVEL_CALLABLES |= {obj.__name__: obj for obj in IMPORTED_IN_DOCS}
MEMBERS = {
    f"{name}.{member}": getattr(owner, member)
    for name, owner in TOP_LEVEL_CALLABLES.items()
    if inspect.isclass(owner)
    for member, value in vars(owner).items()
    if not member.startswith("_") and (inspect.isroutine(value) or isinstance(value, property))
}
PUBLIC_OBJECTS = TOP_LEVEL_CALLABLES | MEMBERS
RETURN_ONLY_CLASSES = (
    ps.Collocates, ps.Dictionary, ps.Expressions, ps.Hits, ps.Inventory, ps.LemmaGroups,
    ps.Evaluation, ps.Schemes, ps.Sentences, ps.SharedUnits, ps.ColumnValues, ps.Frames,
    ps.RankingEvaluation, ps.SegmentationEvaluation,
)  # fmt: skip
"""Classes that users never instantiate, so their constructor parameters need no docs."""


def get_underlying_function(obj):
    if isinstance(obj, property):
        return obj.fget
    return obj.__init__ if inspect.isclass(obj) else obj


def iter_hint_types(hint):
    if isinstance(hint, type):
        yield hint
    for argument in hint if isinstance(hint, list) else typing.get_args(hint):
        yield from iter_hint_types(argument)


@pytest.mark.parametrize("name", PUBLIC_OBJECTS)
def test_a_docstring_mentions_every_parameter(name):
    obj = PUBLIC_OBJECTS[name]
    docstring = inspect.getdoc(obj)
    assert docstring
    if obj not in RETURN_ONLY_CLASSES and not (inspect.isclass(obj) and issubclass(obj, Exception)):
        parameters = inspect.signature(get_underlying_function(obj)).parameters
        is_property = isinstance(obj, property)
        expected_names = {
            parameter for parameter in parameters if parameter != "self" and parameter[0] != "_"
        }
        assert is_property or expected_names <= set(re.findall(r"\w+", docstring))


@pytest.mark.parametrize("name", TOP_LEVEL_CALLABLES)
def test_docstrings_have_the_required_sections(name):
    obj = TOP_LEVEL_CALLABLES[name]
    assert re.search(r"Example:\s+>>> ", obj.__doc__)
    if inspect.isfunction(obj):
        assert "Args:" in obj.__doc__ or not inspect.signature(obj).parameters
        assert "Returns:" in obj.__doc__ or obj.__annotations__["return"] is None


def test_the_types_that_calls_return_are_exported():
    missing = {
        (name, return_type.__name__)
        for name, obj in PUBLIC_OBJECTS.items()
        if not inspect.isclass(obj)
        and not name.startswith("Findings.")  # its members return engine-internal types
        for return_type in iter_hint_types(
            typing.get_type_hints(get_underlying_function(obj), localns={"nx": nx}).get("return")
        )
        if return_type.__module__.startswith("phrasescope")
        and EXPORTED.get(return_type.__name__) is not return_type
    }
    assert not missing


@pytest.mark.parametrize(
    "name", [n for n, obj in PUBLIC_OBJECTS.items() if ">>>" in (obj.__doc__ or "")]
)
def test_docstring_examples_pass(name, sotu_analysis, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    obj = PUBLIC_OBJECTS[name]
    doctest_globals = {"ps": ps, "corpus": sotu_analysis.corpus, "analysis": sotu_analysis}
    if obj in IMPORTED_IN_DOCS:
        doctest_globals[name] = obj
    example = doctest.DocTestParser().get_doctest(obj.__doc__, doctest_globals, name, None, 0)
    failed, attempted = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(example)
    assert attempted and not failed
