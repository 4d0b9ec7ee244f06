"""`Inventory` over a minimal custom row source."""

import numpy as np
import pandas as pd
import pytest

import phrasescope as ps
from phrasescope.query.inventory import Inventory, RowKind, RowSource
from phrasescope.query.row_sources import SubsetRows

TEXTS = ["red fox", "blue whale", "red deer"]


class AnimalRows(RowSource):
    def __init__(self, kind=RowKind.STRING):
        corpus = ps.Corpus.from_sentences(["A red fox saw a red deer.", "The red deer ran."])
        super().__init__(corpus, pd.DataFrame({"weight": [6, 90_000, 200]}), kind)
        self.requested_rows = []

    def get_texts(self, rows):
        self.requested_rows += rows.tolist()
        return [TEXTS[row] for row in rows]

    def get_spans(self, row):
        return self.get_query(row).hits(self.corpus)


def test_custom_source_is_searched_sorted_and_counted():
    inventory = Inventory(AnimalRows())
    listing = inventory.query("RED", sort="weight", limit=1)
    assert (list(listing.frame.text), listing.total) == (["red deer"], 2)
    assert list(inventory.query(sort="text").frame.index) == [1, 2, 0]
    assert list(inventory.with_frequency(inventory.frame()).frequency) == [1, 0, 2]
    assert len(inventory.spans(inventory.find("red deer"))) == 2
    assert inventory.find("red") is None


def test_only_returned_rows_are_converted_to_text():
    source = AnimalRows()
    Inventory(source).query(sort="weight", limit=1, weight=(None, 1000))
    assert source.requested_rows == [2]


def test_subset_renumbers_rows_and_inherits_the_kind():
    parent = Inventory(AnimalRows(RowKind.QUERY))
    subset = Inventory(SubsetRows(parent, np.array([2, 1])))
    assert [subset.find(text) for text in [*TEXTS, "absent"]] == [None, 1, 0, None]
    assert subset.query_for(0).pattern == "red deer"
    assert list(subset.with_frequency(subset.frame())) == ["text", "weight"]


@pytest.mark.parametrize(
    "name", ["columns", "has_frequency", "has_query", "has_slots", "counts_frequency"]
)
def test_attributes_are_read_only(name):
    with pytest.raises(AttributeError):
        setattr(Inventory(AnimalRows()), name, None)
