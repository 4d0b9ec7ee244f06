"""Lexical bundles: recurring word sequences of a fixed length, with no punctuation inside."""

from itertools import islice

import numpy as np
import pandas as pd

from phrasescope.corpus.model import Corpus, require_corpus
from phrasescope.corpus.words import (
    get_folded_words,
    get_written_words,
    has_context_free_tokenization,
)
from phrasescope.errors import require_int_in_range
from phrasescope.lexical.sequences import iter_frequent_sequences
from phrasescope.lexical.word_sequences import WordSequenceRows
from phrasescope.options import MAX_BUNDLE_LENGTH
from phrasescope.query.inventory import Inventory, RowKind
from phrasescope.query.parts import compute_count_columns
from phrasescope.runtime.arrays import argsort_descending
from phrasescope.runtime.caching import cache_on_instance


@cache_on_instance(2)
def build_bundle_inventory(
    corpus: Corpus, words: int, min_count: int = 2
) -> Inventory[WordSequenceRows]:
    require_int_in_range("words", words, 2, MAX_BUNDLE_LENGTH)
    require_int_in_range("min_count", min_count, 1, 10**9)
    layer = get_folded_words(corpus)
    sequences = next(islice(iter_frequent_sequences(layer, min_count), words - 1, None))
    columns = compute_count_columns(
        corpus, len(sequences), sequences.occurrence_rows, layer.starts[sequences.starts]
    )
    order = argsort_descending(sequences.counts)
    starts = sequences.find_most_frequent_spellings(get_written_words(corpus))[order].astype(
        np.int64
    )
    table = pd.DataFrame({name: values[order] for name, values in columns.items()})
    # A dictionary or an annotated file can tokenize some occurrences of a string differently.
    kind = (
        RowKind.STRING_WITH_FREQUENCY if has_context_free_tokenization(corpus) else RowKind.STRING
    )
    return Inventory(WordSequenceRows(corpus, table, starts, starts + words, kind))


def filter_by_thresholds(inventory: Inventory, per_million: float, min_range: int) -> pd.DataFrame:
    """Return the rows of `inventory` with at least the rate `per_million` and `min_range`."""
    require_int_in_range("min_range", min_range, 0, 10**9)
    mask = inventory.matching(per_million=(per_million, None), range=(min_range, None))
    return inventory.frame(np.flatnonzero(mask)).reset_index(drop=True)


def bundles(
    corpus: Corpus, words: int = 4, min_count: int = 2, per_million: float = 0, min_range: int = 1
) -> pd.DataFrame:
    """List the lexical bundles of a corpus, which need not be mined.

    Args:
        corpus: The corpus to count in. Case is folded, and overlapping occurrences count.
        words: The bundle length in words, from 2 to 8.
        min_count, per_million, min_range: The minimum count, rate and range. For four words, the
            literature asks for 10 to 40 per million, in five texts or a tenth of them.

    Returns:
        One row per bundle, most frequent first: text, count, per_million, range and dp.

    Example:
        >>> ps.bundles(corpus, words=4, per_million=40, min_range=5).text[0]
        'of the United States'
    """
    require_corpus(corpus)
    return filter_by_thresholds(
        build_bundle_inventory(corpus, words, min_count), per_million, min_range
    )
