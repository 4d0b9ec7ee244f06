"""Counting the rows of a list in any corpus, by their text."""

import numpy as np
import pandas as pd

from phrasescope.corpus.model import Corpus
from phrasescope.corpus.words import has_context_free_tokenization
from phrasescope.errors import SettingError
from phrasescope.query.patterns.syntax import escape_pattern
from phrasescope.query.search import FRAME_SLOT, Query, make_literal_query
from phrasescope.query.sparse_counts import SparseCounts
from phrasescope.query.word_index import get_word_index
from phrasescope.runtime.jit import Array


class RowCounter:
    """Counts each text as a literal query. All counts equal the hits of `make_query`."""

    def supports_corpus(self, corpus: Corpus) -> bool:
        return True

    def make_query(self, text: str) -> Query:
        return make_literal_query(text)

    def count_totals(self, corpus: Corpus, texts: list[str]) -> Array:
        return get_word_index(corpus).count_frequencies(texts)

    def count_by_part(self, corpus: Corpus, texts: list[str]) -> SparseCounts:
        return get_word_index(corpus).count_by_part(texts)


class FrameCounter(RowCounter):
    """Counts texts such as "the * of the", in which `*` matches any one word."""

    def supports_corpus(self, corpus: Corpus) -> bool:
        """A frame's fixed words must tokenize alike in a query and in `corpus`."""
        return has_context_free_tokenization(corpus)

    def make_query(self, text: str) -> Query:
        return Query(FRAME_SLOT.join(map(escape_pattern, text.split(FRAME_SLOT, 1))))

    def count_totals(self, corpus: Corpus, texts: list[str]) -> Array:
        return self.count_by_part(corpus, texts).compute_totals()

    def count_by_part(self, corpus: Corpus, texts: list[str]) -> SparseCounts:
        """Join the frames of each shape with the corpus's windows of that shape, on word ids."""
        if not self.supports_corpus(corpus):
            raise SettingError(
                f"Frames cannot be compared in “{corpus.name}”, because its words are not"
                " tokenized at spaces and punctuation. Compare bundles instead."
            )
        word_index = get_word_index(corpus)
        layer = word_index.words
        heads, tails = (
            word_index.encode_texts([text.partition(FRAME_SLOT)[side] for text in texts])
            for side in (0, 2)
        )
        slots = np.flatnonzero(layer.is_word[layer.ids])
        matches = [np.empty((0, 2), np.int64)]
        shapes = np.column_stack([heads.lengths, tails.lengths])
        for head_length, tail_length in np.unique(shapes, axis=0).tolist():
            rows = np.flatnonzero((shapes == (head_length, tail_length)).all(axis=1))
            frames = pd.DataFrame(
                {i - head_length: heads.source[heads.starts[rows] + i] for i in range(head_length)}
                | {i + 1: tails.source[tails.starts[rows] + i] for i in range(tail_length)}
            )
            offsets = list(frames)  # of the fixed words, relative to the slot
            valid_slots = slots[(slots >= head_length) & (slots + tail_length < len(layer.ids))]
            windows = pd.DataFrame({offset: layer.ids[valid_slots + offset] for offset in offsets})
            joined = frames.assign(row=rows).merge(windows.assign(slot=valid_slots), on=offsets)
            matches.append(joined[["row", "slot"]].to_numpy())
        rows, matched_slots = np.concatenate(matches).T
        part_starts = layer.sentence_starts[corpus.part_starts]
        parts = np.searchsorted(part_starts, matched_slots, "right") - 1
        return SparseCounts.from_pairs(len(texts), rows, parts)
