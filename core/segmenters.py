"""The registry of segmentation methods, which agreement, evaluation, figures and export read."""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

import numpy as np
import regex

from phrasescope.corpus.folding import preserve_spelling
from phrasescope.corpus.layer import Layer
from phrasescope.corpus.model import Corpus, validate_line
from phrasescope.corpus.segmentation import Segmentation
from phrasescope.corpus.word_boundaries import DICTIONARY_SCRIPTS
from phrasescope.corpus.word_source import resolve_word_source
from phrasescope.corpus.words import get_layer, get_word_tokenizer
from phrasescope.errors import SettingError, require_choice, require_type
from phrasescope.mining.decomposition_graph import EncodedText, decompose_text
from phrasescope.mining.iteration import MiningResult
from phrasescope.runtime.arrays import to_code_points
from phrasescope.runtime.caching import cache_on_instance
from phrasescope.runtime.jit import Array
from phrasescope.units.combinability import MEASURES, Measure
from phrasescope.units.laws import JOINED, LEVEL, SENTENCE_END
from phrasescope.units.lexical_units import Dictionary, LexicalUnits, get_token_layer, lexical_units

GOLD_COLOUR = "#A68A00"

_RESERVED_NAMES = {
    *("text", "sentence", "document", "count", "tokens", "words", "units"),
    *("gold", "expressions", "names", "strength", "overlaps", "frequency"),
}
"""Columns, export keys and evaluated methods that share a namespace with segmenter names."""


@dataclass(frozen=True, eq=False)
class SegmenterContext:
    """The input of a `Segmenter`.

    Attributes:
        corpus: The corpus to segment, or whose statistics apply to a single sentence.
        mining: The corpus's mining result, or None if it has not been mined.
        units: Lexical units by measure name, which override the paper's settings.

    Example:
        >>> ps.SegmenterContext(corpus).get_units("dice").level
        -8.0
    """

    corpus: Corpus
    mining: MiningResult | None = None
    units: Mapping[str, LexicalUnits] | None = None

    def get_units(self, measure: str) -> LexicalUnits:
        """Return the lexical units of `measure`: those in `units`, or the default ones."""
        return (self.units or {}).get(measure) or lexical_units(self.corpus, measure)


class Segmenter(ABC):
    """A segmentation method. A subclass implements `segment_sentence`.

    Args:
        name: Its identifier in tables and exports: lowercase letters, digits and underscores.
        label: Its display name.
        colour: Its colour in every figure, as "#RRGGBB".

    Attributes:
        is_evaluation_only: Whether it is only scored against a gold segmentation.

    Example:
        >>> dice = ps.get_segmenter("dice")
        >>> dice.segment_sentence(ps.SegmenterContext(corpus), "Middle East.").stops.tolist()
        [11, 12]
    """

    is_evaluation_only = False

    def __init__(self, name: str, label: str, colour: str) -> None:
        self.name, self.label, self.colour = name, label, colour

    def is_available(self, context: SegmenterContext) -> bool:
        """Return whether the method applies to `context`. If not, it is omitted from results."""
        return True

    @abstractmethod
    def segment_sentence(self, context: SegmenterContext, sentence: str) -> Segmentation:
        """Return ascending offsets into `sentence`, which need not be in the `context` corpus."""

    def segment_corpus(self, context: SegmenterContext) -> Segmentation:
        """Return ascending offsets into `context.corpus.text`.

        The default calls `segment_sentence` on each sentence. Override it for speed.
        """
        corpus = context.corpus
        results = [self.segment_sentence(context, sentence) for sentence in corpus.sentences]

        def concatenate_offsets(arrays: list[Array]) -> Array:
            sentence_offsets = corpus.sentence_starts[:-1].repeat(list(map(len, arrays)))
            return sentence_offsets + np.concatenate(arrays)

        starts = concatenate_offsets([result.starts for result in results])
        stops = concatenate_offsets([result.stops for result in results])
        return Segmentation(self.name, starts, stops)


class _PhraseSegmenter(Segmenter):
    """The pieces of each sentence's first best decomposition."""

    def is_available(self, context: SegmenterContext) -> bool:
        return context.mining is not None

    def segment_sentence(self, context: SegmenterContext, sentence: str) -> Segmentation:
        mining = self._require_mining(context)
        encoded = EncodedText(mining, sentence)
        decomposer = mining.create_decomposer(-1, encoded.longest)
        return decompose_text(mining, decomposer, encoded, 0).segmentation()

    def segment_corpus(self, context: SegmenterContext) -> Segmentation:
        return self._require_mining(context).get_segmentation()

    @staticmethod
    def _require_mining(context: SegmenterContext) -> MiningResult:
        if context.mining is None:
            raise SettingError(f"“{context.corpus.name}” has no phrases. Mine it first.")
        return context.mining


class _MeasureSegmenter(Segmenter):
    """The lexical units of the boundary measure `name`."""

    def segment_sentence(self, context: SegmenterContext, sentence: str) -> Segmentation:
        return context.get_units(self.name).segmentation(sentence)

    def segment_corpus(self, context: SegmenterContext) -> Segmentation:
        return context.get_units(self.name).segmentation()


class _WordSegmenter(Segmenter):
    """The tokens of the word source `name`."""

    is_evaluation_only = True

    def segment_sentence(self, context: SegmenterContext, sentence: str) -> Segmentation:
        return Segmentation(self.name, *self._get_layer(context).encode(sentence)[1:])

    def segment_corpus(self, context: SegmenterContext) -> Segmentation:
        layer = self._get_layer(context)
        mask = np.ones(len(layer.ids), np.bool_)
        mask[layer.sentence_starts[1:] - 1] = False  # the END token of each sentence
        return Segmentation(self.name, layer.starts[mask], layer.stops[mask])

    def _get_layer(self, context: SegmenterContext) -> Layer:
        return get_layer(
            context.corpus, get_word_tokenizer(context.corpus, self.name), preserve_spelling
        )


class _InducedWordSegmenter(_WordSegmenter):
    def is_available(self, context: SegmenterContext) -> bool:
        return not context.corpus.is_spaced or resolve_word_source(context.corpus) == "induced"


class _DictionaryWordSegmenter(_WordSegmenter):
    def is_available(self, context: SegmenterContext) -> bool:
        alphabet = np.flatnonzero(np.bincount(to_code_points(context.corpus.text))).tolist()
        return bool(regex.search(f"[{DICTIONARY_SCRIPTS}]", "".join(map(chr, alphabet))))


class _ValidatedSegmenter(Segmenter):
    """Validates a registered segmenter's offsets, because compiled code has no bounds checks."""

    def __init__(self, delegate: Segmenter) -> None:
        super().__init__(delegate.name, delegate.label, delegate.colour)
        self._delegate, self.is_evaluation_only = delegate, delegate.is_evaluation_only

    def is_available(self, context: SegmenterContext) -> bool:
        return self._delegate.is_available(context)

    def segment_sentence(self, context: SegmenterContext, sentence: str) -> Segmentation:
        sentence = validate_line(sentence)
        result = self._delegate.segment_sentence(context, sentence)
        return self._validate(result, np.array([0, len(sentence) + 1]))

    def segment_corpus(self, context: SegmenterContext) -> Segmentation:
        result = _segment_corpus_cached(context, self._delegate)
        return self._validate(result, context.corpus.sentence_starts)

    def _validate(self, result: Segmentation, sentence_starts: Array) -> Segmentation:
        """Return `result` with this `name` and int64 offsets, or raise `SettingError`."""
        require_type(result, Segmentation, f"a Segmentation from segmenter {self.name!r}")
        starts, stops = np.asarray(result.starts, np.int64), np.asarray(result.stops, np.int64)
        if starts.shape != stops.shape or starts.ndim != 1:
            raise SettingError(
                f"Segmenter {self.name!r} returned starts of shape {starts.shape} and stops of"
                f" shape {stops.shape}: expected two one-dimensional arrays of equal length."
            )
        next_sentence = sentence_starts.searchsorted(starts, "right")
        is_valid = (starts < stops) & (stops < sentence_starts.take(next_sentence, mode="clip"))
        is_valid &= (np.diff(starts, prepend=0) >= 0) & (np.diff(stops, prepend=0) >= 0)
        if not is_valid.all():
            index = is_valid.argmin()
            raise SettingError(
                f"Segmenter {self.name!r} returned the span [{starts[index]}, {stops[index]}):"
                " spans must be non-empty, in ascending order and within one sentence."
            )
        return Segmentation(self.name, starts, stops)


@cache_on_instance(8)
def _segment_corpus_cached(context: SegmenterContext, segmenter: Segmenter) -> Segmentation:
    return segmenter.segment_corpus(context)


@cache
def _get_measure_segmenter(measure: Measure) -> Segmenter:
    return _MeasureSegmenter(measure.name, measure.label, measure.colour)


PHRASE_SEGMENTER = _PhraseSegmenter("phrases", "Phrases", "#2B7FD4")
_BUILT_IN_SEGMENTERS = (
    _InducedWordSegmenter("induced", "Induced words", "#009E73"),
    _DictionaryWordSegmenter("dictionary", "ICU's dictionary", GOLD_COLOUR),
    PHRASE_SEGMENTER,
)
_registered_segmenters: dict[str, Segmenter] = {}


def list_segmenters() -> dict[str, Segmenter]:
    """List the built-in and registered segmenters.

    Returns:
        The segmenters by name: word sources, phrases, measures, then registered ones.

    Example:
        >>> ps.list_segmenters()["dice"].label
        'Dice'
    """
    built_in = (*_BUILT_IN_SEGMENTERS, *map(_get_measure_segmenter, MEASURES.values()))
    return {segmenter.name: segmenter for segmenter in built_in} | _registered_segmenters


def select_segmenters(
    context: SegmenterContext, for_evaluation: bool = False
) -> dict[str, Segmenter]:
    """Return those available for `context`; evaluation-only ones only if `for_evaluation`."""
    return {
        name: segmenter
        for name, segmenter in list_segmenters().items()
        if (for_evaluation or not segmenter.is_evaluation_only) and segmenter.is_available(context)
    }


def get_segmenter(name: str) -> Segmenter:
    """Look up a built-in or registered segmenter.

    Args:
        name: "phrases", "dice", "gravity", "induced", "dictionary", or a registered name.

    Returns:
        The segmenter.

    Example:
        >>> ps.get_segmenter("induced").label
        'Induced words'
    """
    segmenters = list_segmenters()
    require_choice("The segmenter", name, segmenters)
    return segmenters[name]


def register_segmenter(segmenter: Segmenter) -> None:
    """Add a method to every later agreement, evaluation, figure and export of this process.

    Args:
        segmenter: An instance of a `Segmenter` subclass, with a name that is not in use.

    Example:
        >>> class WholeSentences(ps.Segmenter):
        ...     def segment_sentence(self, context, sentence):
        ...         return ps.Segmentation(self.name, [0], [len(sentence)])
        >>> ps.register_segmenter(WholeSentences("whole", "Whole sentences", "#56B4E9"))
        >>> list(ps.Agreement(analysis).segmenters)
        ['dice', 'gravity', 'whole', 'phrases']
        >>> ps.unregister_segmenter("whole")
    """
    require_type(segmenter, Segmenter, "a Segmenter")
    name, colour = segmenter.name, segmenter.colour
    if not re.fullmatch("[a-z][a-z0-9_]*", name):
        raise SettingError(
            f"Invalid segmenter name {name!r}: expected a lowercase letter, followed by lowercase"
            " letters, digits or underscores."
        )
    if name in _RESERVED_NAMES or name in list_segmenters():
        raise SettingError(f"The name {name!r} is already in use. Choose another segmenter name.")
    if not re.fullmatch("#[0-9A-Fa-f]{6}", colour):
        raise SettingError(f"Invalid colour {colour!r}: expected the form #RRGGBB.")
    _registered_segmenters[name] = _ValidatedSegmenter(segmenter)


def unregister_segmenter(name: str) -> None:
    """Remove a segmenter that `register_segmenter` added.

    Args:
        name: The segmenter's name.

    Example:
        >>> ps.unregister_segmenter("dice")
        Traceback (most recent call last):
        phrasescope.errors.SettingError: No segmenter named 'dice' was added by register_segmenter.
    """
    if _registered_segmenters.pop(name, None) is None:
        raise SettingError(f"No segmenter named {name!r} was added by register_segmenter.")


def build_dictionary(segmenter: Segmenter, context: SegmenterContext) -> Dictionary:
    """Return the distinct runs of Dice tokens between consecutive cuts of `segmenter`."""
    if segmenter.name in MEASURES:
        return context.get_units(segmenter.name).inventory()
    reference = context.get_units("dice")
    tokens = get_token_layer(reference)
    is_cut, _ = segmenter.segment_corpus(context).cut_gaps(tokens.starts, tokens.stops)
    causes = np.where(is_cut, np.uint8(LEVEL), np.uint8(JOINED))
    causes[reference.causes() == SENTENCE_END] = SENTENCE_END
    return Dictionary(context.corpus, tokens, causes)
