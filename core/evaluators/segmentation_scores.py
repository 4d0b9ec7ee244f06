"""Evaluation of each method's boundaries against a gold segmentation.

A unit is correct if both its ends are. Only units that contain a letter are scored.
"""

from collections import Counter
from collections.abc import Mapping
from itertools import pairwise

import numpy as np
import regex

from phrasescope.analysis import DataSource
from phrasescope.corpus.folding import preserve_spelling
from phrasescope.corpus.layer import Layer
from phrasescope.corpus.segmentation import Segmentation
from phrasescope.corpus.tokeniser import LETTERS
from phrasescope.corpus.words import get_layer
from phrasescope.errors import require_choice
from phrasescope.evaluators.alignment import (
    AlignedSegmentation,
    AlignedSegmenter,
    get_whitespace_free_text,
)
from phrasescope.evaluators.base import Evaluation
from phrasescope.formatting import format_count
from phrasescope.query.inventory import Inventory, RowKind
from phrasescope.query.row_sources import GroupedSpanRows
from phrasescope.query.spans import Spans
from phrasescope.runtime.arrays import (
    SpanGroups,
    count_true_in_spans,
    search_sorted,
    to_code_points,
)
from phrasescope.runtime.caching import cache_on_instance
from phrasescope.runtime.jit import Array
from phrasescope.segmenters import select_segmenters
from phrasescope.units.lexical_units import LexicalUnits, UnitsByMeasure

_MAX_INSPECTED_SPANS = 500


class SegmentationEvaluation(Evaluation):
    """The `Evaluation` of segmenters against a gold segmentation.

    Example:
        >>> text = ps.Corpus.from_sentences(["It rains.", "It pours."])
        >>> result = ps.evaluation(text, ["It rains .", "It pours ."], kind="segmentation")
        >>> len(result.get_gold_segmentation("It rains.").starts)
        3
    """

    kind = "segmentation"

    def __init__(
        self,
        source: DataSource,
        gold: AlignedSegmentation,
        unit: str,
        units: UnitsByMeasure | None,
        extra_alignments: Mapping[str, AlignedSegmentation],
    ) -> None:
        super().__init__(source, units)
        corpus, self._gold, self.unit = self._corpus, gold, unit
        self._whitespace_free, self._code_points = (
            get_whitespace_free_text(corpus),
            to_code_points(get_whitespace_free_text(corpus).text),
        )
        self._is_letter = _match_code_points(self._code_points, r"\p{L}")
        segmenters = select_segmenters(self._context, for_evaluation=True)
        self.methods = [*segmenters, *extra_alignments]
        self._segmenters = segmenters | {
            name: AlignedSegmenter(name, alignment) for name, alignment in extra_alignments.items()
        }
        self.baselines = ["every character", "spaces and punctuation", "random cuts"]
        self.covered_sentences = np.flatnonzero(
            gold.is_covered[self._whitespace_free.sentence_starts[:-1]]
        )
        """The 0-based indices of the sentences that the gold standard covers."""
        rule_by_unit = {
            "words": "A word is right if both its ends are. Only those that hold a letter count.",
            "boundaries": "Every cut within a sentence counts.",
        }
        coverage = (
            f"{len(self.covered_sentences):,} of {format_count(len(corpus.sentences), 'sentence')}"
        )
        self.about = f"The gold covers {coverage}. {rule_by_unit[unit]}"

    def get_gold_segmentation(self, sentence: str) -> Segmentation | None:
        """Return the gold units of `sentence`, or None unless it is a covered corpus sentence."""
        result = AlignedSegmenter("gold", self._gold).segment_sentence(self._context, sentence)
        return result if len(result.starts) else None

    def classify_cuts(self, method: str, sentence_index: int) -> list[tuple[str, str]]:
        """Split the sentence at `sentence_index` at the cuts of both `method` and the gold, into
        `(text, label)` pairs.

        The label classifies the cut after the text: "right", "false" or "missed", or "" at the end.
        """
        start, stop = self._whitespace_free.sentence_starts[sentence_index : sentence_index + 2]
        predicted_cuts, gold_cuts = (
            cuts[start : stop + 1] for cuts in (self._get_cuts(method), self._gold.cuts)
        )
        cut_offsets = np.flatnonzero(predicted_cuts | gold_cuts)
        texts = self._corpus.slices(
            *self._to_corpus_offsets(start + cut_offsets[:-1], start + cut_offsets[1:])
        )
        labels = np.array(["", "false", "missed", "right"])[
            predicted_cuts[cut_offsets] + 2 * gold_cuts[cut_offsets]
        ]
        return list(zip(texts, [*labels[1:-1].tolist(), ""], strict=True))

    def count_alternative_splits(self, method: str, error_type: str, spans: Spans) -> Counter[str]:
        """Count the ways in which the first `_MAX_INSPECTED_SPANS` of `spans` are split: by
        `method` if `error_type` is "misses", otherwise by the gold standard.
        """
        cut_offsets = np.flatnonzero(
            self._get_cuts(method) if error_type == "misses" else self._gold.cuts
        )
        starts, stops = (
            self._whitespace_free.offsets.searchsorted(offsets[:_MAX_INSPECTED_SPANS])
            for offsets in (spans.starts, spans.stops)
        )
        enclosing_cuts = (
            cut_offsets[start : stop + 1]
            for start, stop in zip(
                cut_offsets.searchsorted(starts, "right") - 1,
                cut_offsets.searchsorted(stops),
                strict=True,
            )
        )
        return Counter(
            " | ".join(self._whitespace_free.text[start:stop] for start, stop in pairwise(offsets))
            for offsets in enclosing_cuts
        )

    def _count_outcomes(self, method: str | LexicalUnits) -> tuple[Array, int]:
        """Return counts of shape `(3, sentence_count)`: true positives, predicted items and gold
        items. The second value is 0, since every gold item belongs to a sentence.
        """
        cuts, gold, sentence_starts = (
            self._get_cuts(method),
            self._gold,
            self._whitespace_free.sentence_starts,
        )
        if self.unit == "words":
            (predicted_starts, _, is_correct), gold_starts = (
                self._match_words(cuts, gold.cuts),
                self._find_gold_word_starts(),
            )
            outcome_offsets = [predicted_starts[is_correct], predicted_starts, gold_starts]
        else:
            is_inner = np.append(gold.is_covered, False) & np.append(False, gold.is_covered)
            is_inner[sentence_starts] = False
            outcome_offsets = [
                np.flatnonzero(mask & is_inner) for mask in (cuts & gold.cuts, cuts, gold.cuts)
            ]
        return np.array(
            [
                np.diff(offsets.searchsorted(sentence_starts))[self.covered_sentences]
                for offsets in outcome_offsets
            ]
        ), 0

    @cache_on_instance(4)
    def _find_errors(self, method: str, error_type: str) -> Inventory:
        cut_masks = self._gold.cuts, self._get_cuts(method)
        word_starts, word_stops, is_correct = self._match_words(
            *cut_masks[:: 1 if error_type == "misses" else -1]
        )
        word_starts, word_stops = word_starts[~is_correct], word_stops[~is_correct]
        groups = SpanGroups.from_spans(self._code_points, word_starts, word_stops)
        starts, stops = self._to_corpus_offsets(word_starts, word_stops)
        return Inventory(GroupedSpanRows(self._corpus, starts, stops, groups, kind=RowKind.QUERY))

    @cache_on_instance()
    def _find_gold_word_starts(self) -> Array:
        return self._match_words(self._gold.cuts, self._gold.cuts)[0]

    def _match_words(self, cuts: Array, reference_cuts: Array) -> tuple[Array, Array, Array]:
        """Return the start and stop offsets of the scored words that `cuts` delimits, and whether
        `reference_cuts` delimits each of them too.
        """
        cut_offsets = np.flatnonzero(cuts)
        starts, stops = cut_offsets[:-1], cut_offsets[1:]
        is_scored = self._gold.is_covered[starts] & (
            count_true_in_spans(self._is_letter, starts, stops) > 0
        )
        starts, stops = starts[is_scored], stops[is_scored]
        return (
            starts,
            stops,
            reference_cuts[starts]
            & reference_cuts[stops]
            & (count_true_in_spans(reference_cuts, starts + 1, stops) == 0),
        )

    @cache_on_instance(3)
    def _get_cuts(self, method: str | LexicalUnits) -> Array:
        """Return the cuts of `method` as a Boolean mask over whitespace-free offsets."""
        whitespace_free = self._whitespace_free
        cuts = np.zeros(len(whitespace_free.text) + 1, np.bool_)
        cuts[whitespace_free.sentence_starts] = True
        if isinstance(method, LexicalUnits):
            self._mark_cuts(cuts, method.segmentation())
        elif method in self._segmenters:
            self._mark_cuts(cuts, self._segmenters[method].segment_corpus(self._context))
        elif method == "every character":
            self._mark_cuts(cuts, get_layer(self._corpus, LETTERS, preserve_spelling))
        elif method == "spaces and punctuation":
            is_wordlike = _match_code_points(self._code_points, r"[\p{L}\p{M}\p{N}]")
            cuts[1:-1] |= (np.diff(whitespace_free.offsets) > 1) | ~(
                is_wordlike[:-1] & is_wordlike[1:]
            )
        else:
            require_choice("method", method, [*self.methods, *self.baselines])
            rate = self._gold.cuts[:-1][self._gold.is_covered].mean()
            cuts |= np.random.default_rng(0).random(len(cuts), np.float32) < rate
        return cuts

    def _mark_cuts(self, cuts: Array, pieces: Segmentation | Layer) -> None:
        """Set `cuts`, indexed by whitespace-free offset, at both ends of each of the `pieces`."""
        for offsets in (pieces.starts, pieces.stops):
            cuts[search_sorted(self._whitespace_free.offsets, offsets)] = True

    def _to_corpus_offsets(self, starts: Array, stops: Array) -> tuple[Array, Array]:
        """Convert spans in the whitespace-free text to spans in the corpus text."""
        return self._whitespace_free.offsets[starts], self._whitespace_free.offsets[stops - 1] + 1


def _match_code_points(codes: Array, pattern: str) -> Array:
    """Return a mask of the `codes` whose character matches the regex `pattern`."""
    distinct_codes = np.flatnonzero(np.bincount(codes)).tolist()
    matching_codes = np.array(
        [code for code in distinct_codes if regex.match(pattern, chr(code))], np.uint32
    )
    return np.isin(codes, matching_codes, kind="table")
