"""Finding duplicate documents and boilerplate, which would otherwise become the top phrases."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import compress

import numpy as np
import pandas as pd

from phrasescope.corpus.model import Corpus
from phrasescope.runtime.jit import Array

MIN_BYTES = 30
"""Shorter texts, such as "Yes.", recur by chance. In UTF-8 this is 30 Latin letters or 10 Chinese
characters, which carry about the same information.
"""
MIN_COUNT = 5


@dataclass(frozen=True, eq=False)
class Repeats:
    """The result of `find_repeats`. It is truthy if there are any repeats.

    Attributes:
        documents: One row per duplicate document, with its original: document, same_as.
        sentences: Most frequent first: sentence, count. Copies of documents are not counted.

    Example:
        >>> bool(ps.find_repeats(ps.Corpus.from_sentences(["Yes."] * 9)))
        False
    """

    documents: pd.DataFrame
    sentences: pd.DataFrame
    _corpus: Corpus = field(repr=False)
    _kept: Array = field(repr=False)

    def __bool__(self) -> bool:
        return not (self.documents.empty and self.sentences.empty)

    def dropped(self) -> Corpus:
        """Return the corpus with only the first copy of each repeated document and sentence."""
        return self._corpus.keep_sentences(self._kept) if self else self._corpus


def find_repeats(corpus: Corpus) -> Repeats:
    """Find documents that equal an earlier one, and sentences that occur five times or more.

    Args:
        corpus: Its texts of under 30 bytes, such as "Yes.", recur by chance and are ignored.

    Returns:
        The repeated `documents` and `sentences`. `dropped()` gives the corpus without the copies.

    Example:
        >>> footers = ps.Corpus.from_sentences(["Click here to leave this mailing list."] * 5)
        >>> len(ps.find_repeats(footers).dropped().sentences)
        1
    """
    original_indices = _find_original_documents(corpus)
    is_copy = original_indices != np.arange(len(original_indices))
    names = corpus.documents["document"].to_numpy()
    documents = pd.DataFrame(
        {"document": names[is_copy], "same_as": names[original_indices[is_copy]]}, dtype="str"
    )

    sentence_mask = np.repeat(~is_copy, np.diff(corpus.document_starts))
    sentences = list(corpus.sentences)
    counts = Counter(compress(sentences, sentence_mask.tolist()))
    repeat_counts = {
        text: count
        for text, count in counts.items()
        if count >= MIN_COUNT and _has_min_length(text)
    }
    seen = set()
    for index, sentence in enumerate(sentences):
        if sentence in repeat_counts:
            sentence_mask[index] &= sentence not in seen
            seen.add(sentence)
    table = pd.DataFrame(Counter(repeat_counts).most_common(), columns=["sentence", "count"])
    return Repeats(
        documents, table.astype({"sentence": "str", "count": "int64"}), corpus, sentence_mask
    )


def _find_original_documents(corpus: Corpus) -> Array:
    """Return, for each document, the index of the first document with the same text."""
    document_offsets = corpus.sentence_starts[corpus.document_starts]
    first_index_by_text: dict[str, int] = {}
    return np.array(
        [
            first_index_by_text.setdefault(text, index) if _has_min_length(text[:-1]) else index
            for index, text in enumerate(corpus.slices(document_offsets[:-1], document_offsets[1:]))
        ]
    )


def _has_min_length(text: str) -> bool:
    return len(text[:MIN_BYTES].encode()) >= MIN_BYTES
