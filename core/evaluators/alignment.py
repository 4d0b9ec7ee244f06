"""Align segmented lines to a corpus. Whitespace is ignored: only the other characters
must match.
"""

from bisect import bisect_left
from collections import defaultdict
from functools import partial
from itertools import chain, pairwise, takewhile
from typing import NamedTuple

import numpy as np

from phrasescope.corpus.folding import unify_all_apostrophes
from phrasescope.corpus.model import Corpus
from phrasescope.corpus.segmentation import Segmentation
from phrasescope.errors import CorpusError
from phrasescope.runtime.arrays import concatenate_ranges, is_space, to_code_points
from phrasescope.runtime.caching import cache_on_instance
from phrasescope.runtime.jit import Array
from phrasescope.segmenters import GOLD_COLOUR, Segmenter, SegmenterContext

_EXCERPT_LENGTH = 18


class WhitespaceFreeText(NamedTuple):
    """The text of a corpus with all whitespace removed."""

    text: str
    offsets: Array
    """For each character of `text`, its offset in the corpus text."""
    sentence_starts: Array
    """The offset in `text` at which each sentence starts, followed by `len(text)`."""


class AlignedSegmentation(NamedTuple):
    cuts: Array
    """bool (length + 1,): whether a unit starts or stops at each whitespace-free offset."""
    is_covered: Array
    """bool (length,): whether the aligned lines cover each whitespace-free character."""


class AlignedSegmenter(Segmenter):
    """A gold file, or another method's output, that `align_to_corpus` has aligned to the corpus."""

    def __init__(self, name: str, alignment: AlignedSegmentation) -> None:
        super().__init__(name, name.capitalize(), GOLD_COLOUR)
        self._alignment = alignment

    def segment_sentence(self, context: SegmenterContext, sentence: str) -> Segmentation:
        """The result is empty unless `sentence` is a corpus sentence that the alignment covers."""
        offset = f"\n{context.corpus.text}".find(f"\n{sentence}\n")
        offsets = get_whitespace_free_text(context.corpus).offsets
        start, stop = offsets.searchsorted([offset, offset + len(sentence)])
        if offset < 0 or not self._alignment.is_covered[start:stop].all():
            stop = start
        starts, stops = self._find_spans(offsets, start, stop)
        return Segmentation(self.name, starts - offset, stops - offset)

    def segment_corpus(self, context: SegmenterContext) -> Segmentation:
        offsets = get_whitespace_free_text(context.corpus).offsets
        return Segmentation(self.name, *self._find_spans(offsets, 0, len(offsets)))

    def _find_spans(self, offsets: Array, start: int, stop: int) -> tuple[Array, Array]:
        """Return the corpus offsets of the units in `[start, stop)` of the whitespace-free text."""
        cuts = start + np.flatnonzero(self._alignment.cuts[start : stop + 1])
        return offsets[cuts[:-1]], offsets[cuts[1:] - 1] + 1


@cache_on_instance()
def get_whitespace_free_text(corpus: Corpus) -> WhitespaceFreeText:
    offsets = np.flatnonzero(~is_space(to_code_points(corpus.text)))
    sentence_starts = offsets.searchsorted(corpus.sentence_starts)
    return WhitespaceFreeText(
        normalize_for_alignment("".join(corpus.text.split())), offsets, sentence_starts
    )


def is_segmentation_of(corpus: Corpus, lines: list[list[str]]) -> bool:
    """Guess whether `lines` are segmented sentences of `corpus`, rather than list entries."""
    texts = [normalize_for_alignment("".join(line)) for line in lines if line]
    whitespace_free, total_length = get_whitespace_free_text(corpus), sum(map(len, texts))
    are_sentences = sum(map(_index_sentence_offsets(corpus).__contains__, texts)) > len(texts) / 2
    has_similar_length = abs(total_length - len(whitespace_free.text)) <= 0.1 * len(
        whitespace_free.text
    )
    prefix_length = _count_common_prefix("".join(texts[:200]), whitespace_free.text)
    return (
        are_sentences
        or has_similar_length
        or prefix_length >= 30
        or sum(map(len, lines)) > 8 * len(texts)
    )


def align_to_corpus(corpus: Corpus, lines: list[list[str]], name: str) -> AlignedSegmentation:
    """Align `lines` of units to `corpus`, or raise a `CorpusError` that calls them `name`.

    `lines` must be the corpus or a prefix of it, with any line breaks, or some of its sentences.
    """
    whitespace_free, texts = (
        get_whitespace_free_text(corpus),
        [normalize_for_alignment("".join(line)) for line in lines],
    )
    line_lengths = np.fromiter(map(len, texts), np.int64)
    line_starts = np.cumsum(line_lengths) - line_lengths
    if not whitespace_free.text.startswith("".join(texts)):
        line_starts = _locate_lines(corpus, texts, name)
    unit_lengths = np.fromiter(map(len, chain.from_iterable(lines)), np.int64)
    covered_offsets, cuts = (
        concatenate_ranges(line_starts, line_lengths),
        np.zeros(len(whitespace_free.text) + 1, np.bool_),
    )
    cuts[covered_offsets[np.cumsum(unit_lengths) - unit_lengths]] = cuts[
        (line_starts + line_lengths)[line_lengths > 0]
    ] = True
    cuts[whitespace_free.sentence_starts] = True
    is_covered = np.zeros(len(whitespace_free.text), np.bool_)
    is_covered[covered_offsets] = True
    return AlignedSegmentation(cuts, is_covered)


def _locate_lines(corpus: Corpus, texts: list[str], name: str) -> Array:
    """Return the whitespace-free start offset of each of the `texts`. Each must be a sentence of
    `corpus`, or continue where the previous one stops.
    """
    whitespace_free, starts, offset = get_whitespace_free_text(corpus), [], 0
    unused_offsets = {
        text: list(offsets) for text, offsets in _index_sentence_offsets(corpus).items()
    }
    are_sentences = all(text in unused_offsets for text in texts if text)
    for line_number, text in enumerate(texts, 1):
        if text and (are_sentences or not whitespace_free.text.startswith(text, offset)):
            if not (offsets := unused_offsets.get(text)):
                summary = f"{name} differs from the corpus in line {line_number:,}"
                raise _build_mismatch_error(corpus, summary, text, offset)
            offset = offsets.pop(bisect_left(offsets, offset) % len(offsets))
        starts.append(offset)
        offset += len(text)
    return np.array(starts, np.int64)


@cache_on_instance()
def _index_sentence_offsets(corpus: Corpus) -> dict[str, list[int]]:
    """Map the whitespace-free text of each sentence to the offsets at which it starts."""
    whitespace_free, offsets_by_text = get_whitespace_free_text(corpus), defaultdict(list)
    for start, stop in pairwise(whitespace_free.sentence_starts.tolist()):
        offsets_by_text[whitespace_free.text[start:stop]].append(start)
    return dict(offsets_by_text)


def _build_mismatch_error(corpus: Corpus, summary: str, text: str, offset: int) -> CorpusError:
    """Return an error that shows where `text` first differs from the corpus at `offset`, or from
    another sentence if that has a much longer common prefix.
    """
    whitespace_free, offsets_by_text = (
        get_whitespace_free_text(corpus),
        _index_sentence_offsets(corpus),
    )
    prefix_length = _count_common_prefix(text, whitespace_free.text[offset : offset + len(text)])
    if text in offsets_by_text:
        return CorpusError(f"{summary}: it has this sentence more often than the corpus does.")
    if (
        longest_prefix := _count_common_prefix(
            text, closest_sentence := max(offsets_by_text, key=partial(_count_common_prefix, text))
        )
    ) > prefix_length + 5:
        prefix_length, offset = longest_prefix, offsets_by_text[closest_sentence][0]
    gold_excerpt = f"it has “{text[prefix_length : prefix_length + _EXCERPT_LENGTH]}”"
    context = (
        f"after “{text[max(prefix_length - _EXCERPT_LENGTH, 0) : prefix_length]}”"
        if prefix_length
        else "at its start"
    )
    if (mismatch_offset := offset + prefix_length) == len(whitespace_free.text):
        return CorpusError(f"{summary}: {context}, {gold_excerpt}, and the corpus has ended.")
    location = corpus.place_of(int(corpus.sentence_at(whitespace_free.offsets[mismatch_offset])))
    return CorpusError(
        f"{summary}: {context}, {gold_excerpt}, where the corpus has"
        f" “{whitespace_free.text[mismatch_offset : mismatch_offset + _EXCERPT_LENGTH]}”"
        f" ({location}). Apart from spaces and case, the two must be the same."
    )


def _count_common_prefix(text: str, other: str) -> int:
    """Return the length of the longest common prefix of `text` and `other`."""
    return sum(1 for _ in takewhile(bool, map(str.__eq__, text, other, strict=False)))


def normalize_for_alignment(text: str) -> str:
    """Fold case and apostrophes, preserving length: `str.lower` alone would expand İ."""
    return unify_all_apostrophes(text).replace("İ", "i").lower().replace("ς", "σ")
