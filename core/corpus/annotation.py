"""The tokens of a pre-tokenised file, with their lemmas and tags."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from phrasescope.errors import CorpusError
from phrasescope.runtime.arrays import is_space, to_code_points
from phrasescope.runtime.jit import Array
from phrasescope.runtime.read_only import make_attributes_read_only

type Token = tuple[str, str, str]
"""A (form, lemma, tag) triple. The lemma and the tag may be empty."""

LEMMA_SEPARATOR = "+"
"""Separates the lemmas of a contraction, such as French *du*."""


@dataclass(frozen=True, eq=False)
class Annotation:
    """The tokens that a corpus's files supplied, as stored in `Corpus.annotation`.

    Attributes:
        starts, stops: The character offsets of each token.
        lemmas, tags: The lemma and tag of each token, or "" where the file has none.

    Example:
        >>> tagged = ps.read_corpus(ps.Upload("a.vrt", b"Cats\\tNNS\\tcat\\nsat\\tVBD\\tsit\\n"))
        >>> list(tagged.annotation.lemmas), list(tagged.annotation.tags)
        (['cat', 'sit'], ['NNS', 'VBD'])
    """

    starts: Array
    stops: Array
    lemmas: pd.Categorical
    tags: pd.Categorical

    def __post_init__(self) -> None:
        make_attributes_read_only(self)
        object.__setattr__(self, "lemmas", _to_read_only_categorical(self.lemmas))
        object.__setattr__(self, "tags", _to_read_only_categorical(self.tags))

    @property
    def has_lemmas(self) -> bool:
        """Whether any token has a lemma."""
        return any(self.lemmas.categories)

    @property
    def has_tags(self) -> bool:
        """Whether any token has a tag."""
        return any(self.tags.categories)


def align_tokens(text: str, is_annotated: Array, tokens: Sequence[Token]) -> Annotation:
    """Locate `tokens` in `text` and return their offsets, lemmas and tags.

    Raises `CorpusError` unless their forms, concatenated, equal the characters of `text` that
    `is_annotated` selects. Whitespace is ignored on both sides.
    """
    forms = unicodedata.normalize("NFC", "\n".join([*(token[0] for token in tokens), ""]))
    text_codes, form_codes = to_code_points(text), to_code_points(forms)
    offsets = np.flatnonzero(is_annotated & ~is_space(text_codes))
    is_non_space = ~is_space(form_codes)
    stops = np.cumsum(is_non_space)[form_codes == ord("\n")]
    starts = np.append(0, stops[:-1])
    if (
        len(stops) != len(tokens)
        or (starts == stops).any()
        or not np.array_equal(text_codes[offsets], form_codes[is_non_space])
    ):
        raise CorpusError(
            "The tokens of a document must match the text of its sentences, ignoring whitespace. "
            "Check for missing, extra or empty tokens."
        )
    lemmas, tags = (
        pd.factorize(np.array([token[column] for token in tokens], object)) for column in (1, 2)
    )
    return Annotation(
        offsets[starts],
        offsets[stops - 1] + 1,
        build_categorical(*lemmas),
        build_categorical(*tags),
    )


def build_categorical(codes: Array, categories: Sequence[str]) -> pd.Categorical:
    return pd.Categorical.from_codes(codes, pd.Index(categories, dtype="str"))


def _to_read_only_categorical(values: pd.Categorical) -> pd.Categorical:
    """Rebuild `values` on its `codes`, which pandas returns as a read-only view."""
    return pd.Categorical.from_codes(values.codes, dtype=values.dtype, validate=False)


def filter_annotation(
    annotation: Annotation, sentence_starts: Array, sentence_mask: Array
) -> Annotation | None:
    """Return the tokens of the sentences that `sentence_mask` selects, with their offsets in that
    subcorpus, or None if there are no such tokens.
    """
    sentence_indices = sentence_starts.searchsorted(annotation.starts, "right") - 1
    token_mask = sentence_mask[sentence_indices]
    shifts = np.cumsum(np.diff(sentence_starts) * ~sentence_mask)[sentence_indices[token_mask]]
    starts, stops = annotation.starts[token_mask] - shifts, annotation.stops[token_mask] - shifts
    lemmas, tags = (
        column[token_mask].remove_unused_categories()
        for column in (annotation.lemmas, annotation.tags)
    )
    return Annotation(starts, stops, lemmas, tags) if token_mask.any() else None
