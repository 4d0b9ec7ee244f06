"""The strings on which groups and periods are compared, all counted as `find` counts them."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from phrasescope.analysis import DataSource, get_corpus
from phrasescope.corpus.tokeniser import SENTENCE_END_ID
from phrasescope.query.word_index import get_word_index
from phrasescope.table_spec import (
    call_builder,
    check_options,
    get_comparison_spec,
    get_spec,
)


def build_strings(
    source: DataSource, table: str, options: Mapping[str, Any] | None = None
) -> pd.DataFrame:
    """Return the strings of the list `table`, built with `options`.

    The columns are text; words, its length in atoms; key, equal for texts that have the same hits;
    and is_best, as `ComparisonSpec.best_description` defines it.
    """
    builder, spec, options = (
        get_comparison_spec(table).build_strings,
        get_spec(table),
        options or {},
    )
    check_options(spec, options)
    word_index = get_word_index(get_corpus(source))
    if builder:
        strings = call_builder(spec, builder, source, options)
    else:
        strings = spec.build_inventory(source, **options).frame()[["text"]]
    lines = "".join(f"{text}\n" for text in strings["text"].str.strip().tolist())
    atom_ids = word_index.atoms.encode_lines(lines).ids
    word_counts = np.diff(
        np.cumsum(word_index.atoms.is_word[atom_ids] | (atom_ids < 0))[atom_ids == SENTENCE_END_ID],
        prepend=0,
    )
    return strings.assign(
        words=strings.get("words", word_counts),
        key=pd.array(word_index.folding(lines).split("\n")[:-1], dtype="str"),
        is_best=strings.get("is_best", True),
    )
