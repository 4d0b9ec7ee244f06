"""Export the whole corpus with the boundaries of every available segmenter."""

import json
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import BinaryIO, NamedTuple

import numpy as np

from phrasescope.analysis import Analysis, get_corpus
from phrasescope.corpus.folding import preserve_spelling
from phrasescope.corpus.model import Corpus
from phrasescope.corpus.segmentation import Segmentation
from phrasescope.corpus.words import get_layer, get_word_tokenizer
from phrasescope.errors import require_choice
from phrasescope.runtime.arrays import search_sorted, to_code_points
from phrasescope.runtime.jit import Array, inline_jit, jit
from phrasescope.segmenters import SegmenterContext, select_segmenters
from phrasescope.units.lexical_units import UnitsByMeasure

FORMATS = ("txt", "jsonl")

_SENTENCES_PER_BATCH = 5000
_OPEN_BRACKET, _CLOSE_BRACKET, _BACKSLASH, _COMMA, _SPACE, _ZERO, _NEWLINE = map(ord, "[]\\, 0\n")


def write_annotated(
    source: Analysis | Corpus,
    file: BinaryIO,
    format: str = "txt",
    units: UnitsByMeasure | None = None,
) -> None:
    """Write each sentence of `source` to `file` with its segmentations, as "txt" or "jsonl".

    If `source` is mined, a sentence's phrases are those of its first best decomposition. Phrases
    overlap, so the bracketed text repeats the characters that two of them share.
    """
    require_choice("The format", format, FORMATS)
    corpus = get_corpus(source)
    mining = source.mining if isinstance(source, Analysis) else None
    context = SegmenterContext(corpus, mining, units)
    segmentations = [
        segmenter.segment_corpus(context) for segmenter in select_segmenters(context).values()
    ]
    document_names = corpus.documents["document"].to_numpy()
    for start in range(0, len(corpus.sentences), _SENTENCES_PER_BATCH):
        sentence_starts = corpus.sentence_starts[start : start + _SENTENCES_PER_BATCH + 1]
        sentence_indices = np.arange(start, start + len(sentence_starts) - 1)
        headings = zip(
            (sentence_indices + 1).tolist(),
            document_names[corpus.document_of(sentence_indices)],
            strict=True,
        )
        batch = _SentenceBatch(
            corpus.text[sentence_starts[0] : sentence_starts[-1]], sentence_starts, list(headings)
        )
        file.write(
            "".join(
                (batch.format_text if format == "txt" else batch.format_json)(segmentations)
            ).encode()
        )


class _SentenceBatch(NamedTuple):
    text: str
    sentence_starts: Array
    """The corpus offset at which each sentence starts, followed by the end offset of the batch."""
    headings: list[tuple[int, str]]
    """The 1-based number and the document name of each sentence."""

    def format_text(self, segmentations: list[Segmentation]) -> Iterator[str]:
        codes, to_single_line = (
            to_code_points(self.text),
            cache(lambda name: " ".join(name.splitlines())),
        )
        template = (
            "# sentence {}: {}\n"
            + "".join(f"{segmentation.name}\t{{}}\n" for segmentation in segmentations)
            + "\n"
        )
        columns = []
        for starts, stops, first_pieces in map(self._slice_spans, segmentations):
            buffer = np.empty(2 * (len(codes) + len(starts) + (stops - starts).sum()), np.uint32)
            length = _write_bracketed(
                codes,
                self.sentence_starts - self.sentence_starts[0],
                starts,
                stops,
                first_pieces,
                buffer,
            )
            columns.append(str(buffer[:length].data, "utf-32-le").split("\n"))
        for (sentence_number, document), *lines in zip(self.headings, *columns, strict=False):
            yield template.format(sentence_number, to_single_line(document), *lines)

    def format_json(self, segmentations: list[Segmentation]) -> Iterator[str]:
        encode_json = json.JSONEncoder(ensure_ascii=False).encode
        template = '{{"sentence": {}, "document": {}, "text": {}'
        template += (
            "".join(f', "{segmentation.name}": [{{}}]' for segmentation in segmentations) + "}}\n"
        )
        columns = []
        for starts, stops, first_pieces in map(self._slice_spans, segmentations):
            buffer = np.empty(16 * len(starts) + len(first_pieces), np.uint8)
            length = _write_offset_lists(
                self.sentence_starts - self.sentence_starts[0], starts, stops, first_pieces, buffer
            )
            columns.append(str(buffer[:length].data, "ascii").split("\n"))
        rows = zip(self.headings, self.text.split("\n"), *columns, strict=False)
        for (sentence_number, document), text, *offset_lists in rows:
            yield template.format(
                sentence_number, encode_json(document), encode_json(text), *offset_lists
            )

    def _slice_spans(self, pieces: Segmentation) -> tuple[Array, Array, Array]:
        """Return the starts and stops of this batch's `pieces`, as offsets in `text`, and the index
        of each sentence's first piece.
        """
        first_pieces = search_sorted(pieces.starts, self.sentence_starts)
        piece_range, batch_offset = (
            slice(first_pieces[0], first_pieces[-1]),
            self.sentence_starts[0],
        )
        return (
            pieces.starts[piece_range] - batch_offset,
            pieces.stops[piece_range] - batch_offset,
            first_pieces - first_pieces[0],
        )


@jit
def _write_bracketed(
    codes: Array,
    sentence_starts: Array,
    starts: Array,
    stops: Array,
    first_pieces: Array,
    out: Array,
) -> int:
    """Write the text to `out` with brackets around each piece, and return the length written.

    codes, out: uint32. sentence_starts, first_pieces: int64 (sentences + 1,).
    starts, stops: int64 (pieces,).
    """
    length = 0
    for sentence in range(len(sentence_starts) - 1):
        copied_offset = sentence_starts[sentence]
        for piece in range(first_pieces[sentence], first_pieces[sentence + 1]):
            length = _copy_escaped(codes, copied_offset, starts[piece], out, length)
            out[length] = _OPEN_BRACKET
            length, copied_offset = (
                _copy_escaped(codes, starts[piece], stops[piece], out, length + 1),
                stops[piece],
            )
            out[length] = _CLOSE_BRACKET
            length += 1
        length = _copy_escaped(codes, copied_offset, sentence_starts[sentence + 1], out, length)
    return length


@inline_jit
def _copy_escaped(codes: Array, start: int, stop: int, out: Array, length: int) -> int:
    """Append `codes[start:stop]` to `out[:length]`, and return the new length.

    Brackets and backslashes, whose code points are consecutive, are escaped with a backslash.
    """
    for position in range(start, stop):
        out[length] = _BACKSLASH
        length += _OPEN_BRACKET <= codes[position] <= _CLOSE_BRACKET
        out[length] = codes[position]
        length += 1
    return length


@jit
def _write_offset_lists(
    sentence_starts: Array, starts: Array, stops: Array, first_pieces: Array, out: Array
) -> int:
    """As `_write_bracketed`, but write each sentence as a line of offset pairs such as `[0, 7], [6,
    12]`, relative to the sentence's start. out: uint8.
    """
    length = 0
    for sentence in range(len(sentence_starts) - 1):
        for piece in range(first_pieces[sentence], first_pieces[sentence + 1]):
            out[length] = _OPEN_BRACKET
            length = _write_decimal(starts[piece] - sentence_starts[sentence], out, length + 1)
            out[length], out[length + 1] = _COMMA, _SPACE
            length = _write_decimal(stops[piece] - sentence_starts[sentence], out, length + 2)
            out[length], out[length + 1], out[length + 2] = _CLOSE_BRACKET, _COMMA, _SPACE
            length += 3
        length -= 2 * (first_pieces[sentence + 1] > first_pieces[sentence])
        out[length] = _NEWLINE
        length += 1
    return length


@inline_jit
def _write_decimal(number: int, out: Array, length: int) -> int:
    """Append the decimal digits of `number` to `out[:length]`, and return the new length.

    `number` must be below 100,000. No sentence is longer.
    """
    for power_of_ten in (10_000, 1000, 100, 10, 1):
        out[length] = _ZERO + number // power_of_ten % 10
        length += number >= power_of_ten or power_of_ten == 1
    return length


def write_tokenized(corpus: Corpus, file: BinaryIO, source: str = "auto") -> None:
    """Write one sentence per line, with a space between its words and punctuation marks."""
    layer = get_layer(corpus, get_word_tokenizer(corpus, source), preserve_spelling)
    token_texts = np.array(
        [text if text == "\n" else f"{text} " for text in layer.vocabulary], object
    )
    for start, stop in pairwise([*layer.sentence_starts[:-1:_SENTENCES_PER_BATCH], len(layer.ids)]):
        file.write("".join(token_texts[layer.ids[start:stop]]).replace(" \n", "\n").encode())
