"""The table of a mined corpus's recurring word sequences, ranked by score."""

from itertools import compress, islice, takewhile

import numpy as np
import pandas as pd

from phrasescope.corpus.layer import Layer
from phrasescope.corpus.model import Corpus
from phrasescope.corpus.words import (
    get_folded_words,
    get_written_words,
    has_context_free_tokenization,
    word_count,
)
from phrasescope.lexical import ranking
from phrasescope.lexical.boundary_index import get_boundary_index
from phrasescope.lexical.capitalization import NameClassifier
from phrasescope.lexical.sequences import FrequentSequences, iter_frequent_sequences
from phrasescope.mining.iteration import MiningResult
from phrasescope.query.parts import compute_count_columns, count_words_by_part
from phrasescope.query.word_index import get_word_index
from phrasescope.runtime.caching import cache_on_instance
from phrasescope.runtime.jit import Array

SMALL_CORPUS_WORDS = 20_000


def get_min_frequency(corpus: Corpus) -> int:
    return 2 if word_count(corpus) < SMALL_CORPUS_WORDS else 3


def decode_token_ranges(corpus: Corpus, starts: Array, stops: Array) -> list[str]:
    words = get_folded_words(corpus)
    return corpus.slices(words.starts[starts], words.stops[stops - 1])


def rank_sequences(mining: MiningResult) -> pd.DataFrame:
    """Return one row per sequence, highest score first: its counts, score and factors, `is_name`,
    and `position`, the token index of an occurrence in its most frequent spelling.
    """
    corpus, boundary_index = mining.corpus, get_boundary_index(mining)
    words = get_folded_words(corpus)
    sequence_iterator, name_classifier = (
        iter_frequent_sequences(words, get_min_frequency(corpus)),
        NameClassifier(corpus),
    )
    sequences_by_length = [*islice(sequence_iterator, 2), *takewhile(len, sequence_iterator)]
    factor_tables = list(
        ranking.iter_factor_tables(
            sequences_by_length, boundary_index, ranking.count_spread_parts(corpus)
        )
    )
    filtered_tables = []
    for index, (sequences, table) in enumerate(
        zip(sequences_by_length[1:], factor_tables, strict=True)
    ):
        mask = ~_find_truncated_sequences(sequences, words)
        if sequences is not sequences_by_length[-1]:
            longer_sequences, longer_scores = (
                sequences_by_length[sequences.word_count],
                factor_tables[index + 1]["score"].to_numpy(),
            )
            mask &= ~ranking.compute_fragment_mask(
                sequences, table["score"].to_numpy(), longer_sequences, longer_scores
            )
        table = table.assign(
            words=sequences.word_count,
            lines=sequences.counts,
            is_name=name_classifier.compute_name_mask(sequences),
            position=sequences.find_most_frequent_spellings(get_written_words(corpus)).astype(
                np.int64
            ),
            **compute_count_columns(
                corpus, len(sequences), sequences.occurrence_rows, words.starts[sequences.starts]
            ),
        )
        filtered_tables.append(table[mask])
    table = pd.concat(filtered_tables, ignore_index=True)
    table = table.iloc[np.lexsort((-table["count"], -table["score"]))]
    return table if has_context_free_tokenization(corpus) else _recount_as_queries(corpus, table)


@cache_on_instance()
def _find_apostrophe_types(words: Layer) -> tuple[Array, Array]:
    """Return the masks of the word types that start with an apostrophe and that end with one."""
    has_leading_apostrophe, has_trailing_apostrophe = (
        np.array([text[index] == "'" for text in words.vocabulary]) for index in (0, -1)
    )
    return has_leading_apostrophe, has_trailing_apostrophe


def _find_truncated_sequences(sequences: FrequentSequences, words: Layer) -> Array:
    """Return the mask of `sequences` that end in a clitic like *l'* or *'s*, or start with *'s*."""
    has_leading_apostrophe, has_trailing_apostrophe = _find_apostrophe_types(words)
    first_ids, last_ids = (
        words.ids[sequences.first_starts],
        words.ids[sequences.first_starts + sequences.word_count - 1],
    )
    return (
        has_leading_apostrophe[first_ids]
        | has_leading_apostrophe[last_ids]
        | has_trailing_apostrophe[last_ids]
    )


def _recount_as_queries(corpus: Corpus, table: pd.DataFrame) -> pd.DataFrame:
    """Recount the rows of `table` as `find` does, regardless of how a dictionary or an annotated
    file tokenized each occurrence. Drop a row as a tokenization artifact if at least half of its
    occurrences were tokenized differently.
    """
    starts = table["position"].to_numpy()
    texts = decode_token_ranges(corpus, starts, starts + table["words"].to_numpy())
    word_index = get_word_index(corpus)
    is_first_occurrence = (
        ~pd.Series([word_index.folding(text) for text in texts], dtype="str")
        .duplicated()
        .to_numpy()
    )
    counts = word_index.count_by_part(list(compress(texts, is_first_occurrence)))
    table = table[is_first_occurrence].assign(**counts.compute_columns(count_words_by_part(corpus)))
    return table[(table["count"] >= table["lines"]) & (2 * table["lines"] > table["count"])]
