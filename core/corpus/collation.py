"""Language-specific alphabetical order, by the CLDR collations that DuckDB bundles."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
import pyarrow as pa

from phrasescope.runtime.jit import Array

_SORT_QUERY = "SELECT index FROM texts ORDER BY icu_sort_key(text, $locale), text, index"
_CLDR_ALIASES = {"tl": "fil"}
_DUCKDB_CONFIG: dict[str, Any] = {
    "threads": 1,
    "async_threads": 0,  # each idle thread would reserve about 70 MB of address space
    "temp_directory": "",  # never spill to the working directory
    "autoinstall_known_extensions": False,
}


def argsort_alphabetically(texts: Sequence[str], language: str) -> Array:
    """Return the int64 indices that sort `texts` by letters, then accents, then case.

    `language` is an ISO 639 code. One that CLDR does not tailor gets the root collation.
    """
    locale = _CLDR_ALIASES.get(language, language)
    table = pa.table({"text": pa.array(texts, pa.large_string()), "index": np.arange(len(texts))})
    with _get_connection().cursor() as cursor:  # a connection cannot be shared between threads
        cursor.register("texts", table)
        return cursor.execute(_SORT_QUERY, {"locale": locale}).fetchnumpy()["index"]


def rank_alphabetically(texts: Sequence[str], language: str) -> Array:
    """Return the index of each of `texts` in the alphabetical order of `language`."""
    return np.argsort(argsort_alphabetically(texts, language))


@cache
def _get_connection() -> Any:
    import duckdb  # deferred: only sorting needs it

    return duckdb.connect(config=_DUCKDB_CONFIG)
