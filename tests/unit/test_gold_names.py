"""The names in a gold list are scored against the name ranking."""

import phrasescope as ps

GOLD = ["United States", "Middle East", "United Nations", "at least", "by far"]


def get_misses(evaluation, method):
    return list(evaluation.errors(method, "misses").frame().text)


def test_each_entry_is_expected_of_either_expressions_or_names(sotu_analysis):
    evaluation = ps.evaluation(sotu_analysis, GOLD)
    assert get_misses(evaluation, "expressions") == ["by far"]

    names = list(sotu_analysis.names.text)
    assert names.index("United States") < 100 <= names.index("United Nations")
    assert get_misses(evaluation, "names") == ["United Nations"]

    table = evaluation.table.set_index("method")
    assert dict(table.wanted[["expressions", "names", "dice"]]) == {
        "expressions": 2,
        "names": 3,
        "dice": 5,
    }
    for method, row in table.iterrows():
        assert row.wanted - row.right == len(get_misses(evaluation, method))


def test_names_are_scored_only_if_the_gold_has_any(sotu_analysis):
    assert "names" not in ps.evaluation(sotu_analysis, ["at least", "by far"]).methods
    table = ps.evaluate(sotu_analysis, ["united states"], "expressions").set_index("method")
    assert (table.recall["names"], table.wanted["expressions"]) == (1, 0)
