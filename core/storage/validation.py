"""Validation of loaded files, which are untrusted: compiled loops do not check array bounds."""

from collections.abc import Callable

import numpy as np

from phrasescope.corpus.layer import Layer
from phrasescope.corpus.model import SENTENCE_END, Corpus
from phrasescope.corpus.tokeniser import SENTENCE_END_ID
from phrasescope.mining.decomposition import OCCURRENCE_DTYPE
from phrasescope.mining.iteration import MiningResult
from phrasescope.runtime.integer_limits import MAX_SENTENCE_LENGTH
from phrasescope.runtime.jit import Array, jit
from phrasescope.runtime.threads import map_parallel


def check_corpus(corpus: Corpus) -> None:
    _run_checks(
        lambda: _is_partition(corpus.sentence_starts, len(corpus.text)),
        lambda: np.diff(corpus.sentence_starts).max() <= MAX_SENTENCE_LENGTH + 1,
        lambda: corpus.text.count(SENTENCE_END) == len(corpus.sentences),
        lambda: _is_partition(corpus.document_starts, len(corpus.sentences)),
        lambda: len(corpus.documents["document"]) == len(corpus.document_starts) - 1,
    )
    if (annotation := corpus.annotation) is not None:
        _run_checks(
            lambda: len(annotation.starts) == len(annotation.lemmas) == len(annotation.tags),
            lambda: (
                (annotation.starts < annotation.stops).all()
                and annotation.stops[-1] < len(corpus.text)
            ),
            lambda: (annotation.stops[:-1] <= annotation.starts[1:]).all(),
        )


def check_symbols(corpus: Corpus, symbols: Layer, excluded_sentences: Array) -> None:
    """Raise `ValueError` unless `symbols` and `excluded_sentences` are safe to build an
    index on.
    """
    _run_checks(
        lambda: symbols.tokenizer.unit in ("characters", "words"),
        lambda: (
            _is_index_array(symbols.ids, len(symbols.vocabulary))
            and symbols.ids[-1] == SENTENCE_END_ID
        ),
        lambda: np.diff(symbols.sentence_starts).max() <= MAX_SENTENCE_LENGTH + 1,
        lambda: np.array_equal(
            symbols.get_offsets(symbols.sentence_starts[:-1]), corpus.sentence_starts[:-1]
        ),
        lambda: all(0 <= sentence < len(corpus.sentences) for sentence in excluded_sentences),
    )


def check_mining_result(mining: MiningResult) -> None:
    """Raise `ValueError` unless every index in `mining` is in bounds, and every prefix and suffix
    link leads to a shorter candidate.
    """
    candidates, symbol_count = mining.candidates, len(mining.symbols.ids)
    candidate_count, (mined_positions, excluded_positions) = (
        len(candidates),
        (suffix_array.positions for suffix_array in candidates.suffixes),
    )
    candidate_arrays = (
        candidates.first_rank,
        candidates.occurrences,
        candidates.prefix,
        candidates.suffix,
        mining.scored_uses,
    )
    _run_checks(
        lambda: mining.steps,
        lambda: (
            _has_dtype_and_length(candidates.longest, "u4", symbol_count)
            and len(mined_positions) + len(excluded_positions) == symbol_count
        ),
        lambda: all(
            _has_dtype_and_length(array, "u4", candidate_count) for array in candidate_arrays
        ),
        lambda: (
            _has_dtype_and_length(candidates.length, "u2", candidate_count)
            and _is_index_array(candidates.length, MAX_SENTENCE_LENGTH + 1)
        ),
        lambda: all(
            map_parallel(
                lambda pair: _is_index_array(*pair),
                [
                    (mined_positions, symbol_count),
                    (excluded_positions, symbol_count),
                    (candidates.longest, candidate_count),
                ],
            )
        ),
        lambda: (
            (candidates.first_rank.astype(np.int64) + candidates.occurrences).max()
            <= len(mined_positions)
        ),
        lambda: _are_links_valid(
            candidates.length,
            candidates.prefix,
            candidates.suffix,
            candidates.position,
            candidates.longest,
        ),
        lambda: all(
            records.dtype == OCCURRENCE_DTYPE for records in (mining.pieces, mining.overlaps)
        ),
        lambda: _is_index_array(mining.pieces["candidate"], candidate_count),
        lambda: all(_is_index_array(step.scores.ids, candidate_count) for step in mining.steps),
    )


def _run_checks(*checks: Callable[[], object]) -> None:
    """Raise `ValueError` at the first of `checks` that fails. Each may assume the earlier ones."""
    for index, check in enumerate(checks):
        if not check():
            raise ValueError(f"consistency check {index} failed")


def _has_dtype_and_length(array: Array, dtype: str, length: int) -> bool:
    return array.dtype == dtype and array.shape == (length,)


def _is_partition(boundaries: Array, length: int) -> bool:
    """Return whether `boundaries` increases strictly from 0 to `length`."""
    return boundaries[0] == 0 and boundaries[-1] == length and bool((np.diff(boundaries) > 0).all())


def _is_index_array(array: Array, length: int) -> bool:
    """Return whether `array` is one-dimensional and unsigned, with all values below `length`."""
    return array.dtype.kind == "u" and array.ndim == 1 and array.max(initial=0) < length


@jit
def _are_links_valid(
    lengths: Array,
    prefix_links: Array,
    suffix_links: Array,
    positions: Array,
    longest_candidates: Array,
) -> bool:
    """Return whether the arrays of `Candidates` are sorted by length, every link leads to a shorter
    string, and no candidate extends past the text. Their dtypes and shapes, and the values of
    `longest_candidates`, must already have been checked.
    """
    is_valid = lengths[0] == 0 and prefix_links[0] == 0 and suffix_links[0] == 0
    for candidate in range(1, len(lengths)):
        if max(prefix_links[candidate], suffix_links[candidate]) >= candidate:
            return False
        is_valid &= lengths[candidate] >= lengths[candidate - 1]
        is_valid &= lengths[candidate] > max(
            lengths[prefix_links[candidate]], lengths[suffix_links[candidate]]
        )
        is_valid &= positions[candidate] + lengths[candidate] < len(longest_candidates)
    for start in range(
        max(len(longest_candidates) - MAX_SENTENCE_LENGTH - 1, 0), len(longest_candidates)
    ):
        is_valid &= start + lengths[longest_candidates[start]] < len(longest_candidates)
    return is_valid
