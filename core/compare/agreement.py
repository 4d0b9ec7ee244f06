"""Agreement between the boundaries of all available segmenters."""

from itertools import permutations

import numpy as np
import pandas as pd

from phrasescope.analysis import Analysis
from phrasescope.corpus.model import validate_line
from phrasescope.errors import SettingError, require_choice, require_type
from phrasescope.measures.agreement import compute_agreement_scores
from phrasescope.mining.lookup import find_use_spans
from phrasescope.query.inventory import Inventory, RowSource
from phrasescope.query.spans import Spans
from phrasescope.runtime.arrays import SpanGroups, argsort_descending, count_true_in_spans
from phrasescope.runtime.caching import cache_on_instance
from phrasescope.runtime.jit import Array
from phrasescope.segmenters import (
    PHRASE_SEGMENTER,
    Segmenter,
    SegmenterContext,
    build_dictionary,
    select_segmenters,
)
from phrasescope.units.combinability import MEASURES
from phrasescope.units.laws import JOINED, SENTENCE_END
from phrasescope.units.lexical_units import LexicalUnits, get_token_layer, lexical_units

MIN_GAPS_TO_RANK = 8


def _order_segmenters(context: SegmenterContext) -> dict[str, Segmenter]:
    """Return the segmenters available for `context` in column order, with the phrases last."""
    segmenters = select_segmenters(context)
    segmenters[PHRASE_SEGMENTER.name] = segmenters.pop(PHRASE_SEGMENTER.name)
    return segmenters


class Agreement:
    """Boundary agreement between Dice, Gravity, the mined phrases and registered segmenters.

    A gap between tokens is a phrase boundary if a piece of the sentence's first best
    decomposition, the one that is drawn, starts or ends in it.

    Args:
        analysis: The analysis that supplies the mined phrases.
        dice, gravity: Lexical units of the same corpus. By default, with the paper's settings.
        units: Lexical units for any further boundary measure, keyed by its name.

    Attributes:
        segmenters: The compared segmenters by name, as registered at construction.
        context: The `SegmenterContext` that is passed to the segmenters.

    Example:
        >>> list(ps.Agreement(analysis).matrix().columns)
        ['method', 'against', 'precision', 'recall', 'f1', 'kappa']
    """

    def __init__(
        self,
        analysis: Analysis,
        dice: LexicalUnits | None = None,
        gravity: LexicalUnits | None = None,
        **units: LexicalUnits,
    ) -> None:
        require_type(analysis, Analysis, "an Analysis, as `mine` returns")
        self.analysis = analysis
        for measure in units:
            require_choice("measure", measure, MEASURES)
        overrides = {"dice": dice, "gravity": gravity, **units}
        self.units = {
            measure: overrides.get(measure) or lexical_units(analysis.corpus, measure)
            for measure in MEASURES
        }
        if any(getattr(units, "measure", None) != name for name, units in self.units.items()):
            raise SettingError("Give Dice units first and Gravity units second.")
        self._tokens = get_token_layer(self.units["dice"])
        if any(units.corpus.text != analysis.corpus.text for units in self.units.values()):
            raise SettingError("The lexical units must come from the corpus that was mined.")
        if len({(units.fold_case, units.words) for units in self.units.values()}) > 1:
            raise SettingError("Dice and Gravity must have the same `words` and `fold_case`.")
        self.context = SegmenterContext(analysis.corpus, analysis.mining, self.units)
        self.segmenters = _order_segmenters(self.context)

    @property
    def cuts_inside_words(self) -> int:
        """The number of phrase boundaries inside a token, which correspond to no gap."""
        return self._find_phrase_cuts()[1]

    def matrix(self) -> pd.DataFrame:
        """Return precision, recall, f1 and kappa for each ordered pair of methods."""
        cuts = self._get_cuts_by_segmenter()
        return pd.DataFrame(
            {
                "method": method,
                "against": reference,
                **compute_agreement_scores(cuts[method], cuts[reference]),
            }
            for method, reference in permutations(self.segmenters, 2)
        )

    @cache_on_instance()
    def by_level(self) -> pd.DataFrame:
        """Score each measure against the phrases, at 21 levels that span its range of scores."""
        rows, phrase_cuts = [], self._get_cuts_by_segmenter()["phrases"]
        for measure, units in self.units.items():
            histogram = units.histogram()
            for level in np.linspace(histogram["low"].min(), histogram["high"].max(), 21):
                cuts = units.adjusted(level=level).causes()[self._get_gap_mask()] != JOINED
                rows.append(
                    {
                        "measure": measure,
                        "level": level,
                        **compute_agreement_scores(cuts, phrase_cuts),
                    }
                )
        return pd.DataFrame(rows)

    def gaps(self, sentence: str) -> pd.DataFrame:
        """Return a row per gap of `sentence`: left, right, each measure's score, each segmenter's
        NAME_boundary, the depth at which the sentence's tree splits it (NaN if it does not), and
        whether it is `disputed`, that is, cut by some segmenters but not all.
        """
        curves = {measure: units.curve(sentence) for measure, units in self.units.items()}
        gaps = curves["dice"][["left", "right"]]
        for measure, curve in curves.items():
            gaps[measure], gaps[f"{measure}_boundary"] = curve["score"], curve["boundary"]

        tokens = self._tokens.encode(validate_line(sentence))[1:]
        for name, segmenter in self.segmenters.items():
            if name not in curves:
                segmentation = segmenter.segment_sentence(self.context, sentence)
                gaps[f"{name}_boundary"] = segmentation.cut_gaps(*tokens)[0][:-1]
        depths = np.full(len(gaps), np.nan)
        if len(gaps) and len(self.analysis.findings.function_words):
            levels = self.analysis.tree(sentence, sentence=True).levels()
            for depth, level in reversed(list(enumerate(levels, 1))):
                depths[level.cut_gaps(*tokens)[0][:-1]] = depth
        votes = gaps[[f"{name}_boundary" for name in self.segmenters]].sum(axis=1)
        return gaps.assign(depth=depths, disputed=self._is_disputed(votes))

    def differing(self, limit: int = 20) -> pd.DataFrame:
        """Return the `limit` sentences with the largest fraction of gaps on which the segmenters
        disagree. The columns are sentence (1-based), gaps, disputed and text.
        """
        return self._rank_disputed_sentences().head(limit).pipe(self._add_text_column)

    @cache_on_instance()
    def inventory(self) -> SharedUnits:
        """Return the units of all segmenters in one inventory, with a count column per method."""
        return SharedUnits(self.analysis, self.units, self.segmenters)

    def _is_disputed(self, votes: Array) -> Array:
        return (votes > 0) & (votes < len(self.segmenters))

    def _add_text_column(self, table: pd.DataFrame) -> pd.DataFrame:
        texts = [
            self.analysis.corpus.sentences[sentence_number - 1]
            for sentence_number in table["sentence"]
        ]
        return table.assign(text=pd.array(texts, dtype="str"))

    @cache_on_instance()
    def _rank_disputed_sentences(self) -> pd.DataFrame:
        votes = np.stack(list(self._get_cuts_by_segmenter().values())).sum(axis=0, dtype=np.uint8)
        gap_counts = np.diff(self._tokens.sentence_starts) - 2
        gap_counts[self.analysis.mining.set_aside] = 0
        disputed_counts = count_true_in_spans(
            self._is_disputed(votes), np.cumsum(gap_counts) - gap_counts, np.cumsum(gap_counts)
        )
        # One is added to the gaps so that a longer sentence wins a tie.
        order = argsort_descending(
            disputed_counts
            / (gap_counts + 1)
            * (gap_counts >= min(MIN_GAPS_TO_RANK, gap_counts.max()))
        )
        return pd.DataFrame(
            {"sentence": order + 1, "gaps": gap_counts[order], "disputed": disputed_counts[order]}
        )

    @cache_on_instance()
    def _get_gap_mask(self) -> Array:
        """Return, for each token, whether a gap follows it in a sentence that was mined."""
        is_excluded = self._tokens.mask_sentences(self.analysis.mining.set_aside)
        return (self.units["dice"].causes() != SENTENCE_END) & ~is_excluded

    @cache_on_instance()
    def _get_cuts_by_segmenter(self) -> dict[str, Array]:
        mask = self._get_gap_mask()
        return {name: self._find_cuts(name)[mask] for name in self.segmenters}

    def _find_cuts(self, name: str) -> Array:
        """Return, for each token, whether the segmenter `name` cuts the gap after it."""
        if name in self.units:  # fast path: a measure's cuts are already indexed by token
            return self.units[name].causes() != JOINED
        if name == PHRASE_SEGMENTER.name:  # cached for `cuts_inside_words`
            return self._find_phrase_cuts()[0]
        segmentation = self.segmenters[name].segment_corpus(self.context)
        return segmentation.cut_gaps(self._tokens.starts, self._tokens.stops)[0]

    @cache_on_instance()
    def _find_phrase_cuts(self) -> tuple[Array, int]:
        return PHRASE_SEGMENTER.segment_corpus(self.context).cut_gaps(
            self._tokens.starts, self._tokens.stops
        )


class SharedUnitRows(RowSource):
    """The distinct token sequences that any method produces, with one count column per method."""

    def __init__(
        self,
        analysis: Analysis,
        units: dict[str, LexicalUnits],
        segmenters: dict[str, Segmenter] | None = None,
    ) -> None:
        self._mining, self._tokens = analysis.mining, get_token_layer(units["dice"])
        context = SegmenterContext(analysis.corpus, analysis.mining, units)
        self._dictionaries = {
            name: build_dictionary(segmenter, context)
            for name, segmenter in (segmenters or select_segmenters(context)).items()
            if segmenter is not PHRASE_SEGMENTER
        }
        self.methods = [*self._dictionaries, PHRASE_SEGMENTER.name]
        method_units = [
            (*dictionary.token_bounds(), dictionary.source.groups.count)
            for dictionary in self._dictionaries.values()
        ]
        phrases = analysis.findings.phrases.source
        starts, stops = map(self._mining.symbols.get_offsets, phrases.get_positions())
        token_starts, token_stops = self._tokens.find_token_ranges(starts, stops)
        is_token_aligned = (token_stops > token_starts) & self._tokens.are_token_aligned(
            token_starts, token_stops, starts, stops
        )
        self._phrase_ids = phrases.ids[is_token_aligned]
        method_units.append(
            (
                token_starts[is_token_aligned],
                token_stops[is_token_aligned],
                self._mining.uses[self._phrase_ids],
            )
        )

        self._token_starts, self._token_stops, counts = map(
            np.concatenate, zip(*method_units, strict=True)
        )
        self._method_offsets = np.cumsum([0, *(len(arrays[0]) for arrays in method_units)])
        self._groups = groups = SpanGroups.from_spans(
            self._tokens.ids, self._token_starts, self._token_stops, counts
        )
        columns = {
            method: np.bincount(
                groups.span_rows[start:stop], counts[start:stop], len(groups.count)
            ).astype(np.int64)
            for method, start, stop in zip(
                self.methods, self._method_offsets, self._method_offsets[1:], strict=False
            )
        }
        token_starts, token_stops = (
            self._token_starts[groups.example_spans],
            self._token_stops[groups.example_spans],
        )
        columns |= {
            "tokens": token_stops - token_starts,
            "words": self._tokens.count_words_in_ranges(token_starts, token_stops),
        }
        super().__init__(analysis.corpus, pd.DataFrame(columns))

    def get_texts(self, rows: Array) -> list[str]:
        examples, tokens = self._groups.example_spans[rows], self._tokens
        starts, stops = (
            tokens.starts[self._token_starts[examples]],
            tokens.stops[self._token_stops[examples] - 1],
        )
        return self.corpus.slices(starts, stops)

    def get_spans(self, row: int, method: str | None = None) -> Spans:
        method = method or next(name for name in self.methods if self.columns[name].to_numpy()[row])
        start, stop = self._method_offsets[self.methods.index(method) :][:2]
        unit_indices = np.flatnonzero(self._groups.span_rows[start:stop] == row)
        if method == "phrases" or not len(unit_indices):
            return find_use_spans(self._mining, self._phrase_ids[unit_indices])
        return self._dictionaries[method].spans(int(unit_indices[0]))


class SharedUnits(Inventory[SharedUnitRows]):
    """All segmenters' units as sequences of tokens, as `Agreement.inventory` returns them.

    The columns dice, gravity and phrases say how often each method cut the sequence as a unit, or
    used it as a phrase. Phrases that split a word are left out. Each registered segmenter adds a
    column, whose units are the runs of tokens between its cuts.

    Example:
        >>> list(ps.Agreement(analysis).inventory().columns)
        ['dice', 'gravity', 'phrases', 'tokens', 'words']
    """

    def __init__(
        self,
        analysis: Analysis,
        units: dict[str, LexicalUnits],
        segmenters: dict[str, Segmenter] | None = None,
    ) -> None:
        super().__init__(SharedUnitRows(analysis, units, segmenters))

    def overlap(self, min_words: int = 0) -> pd.DataFrame:
        """Count the entries of at least `min_words` words that each combination of methods finds.

        The result has one Boolean column per method, and the count in the column `units`.
        """
        is_long_enough = self.columns["words"].to_numpy() >= min_words
        method_bitmasks = sum(
            (self.columns[method].to_numpy() > 0) << bit
            for bit, method in enumerate(self.source.methods)
        )
        combinations = np.arange(1 << len(self.source.methods))
        counts = np.bincount(
            np.asarray(method_bitmasks)[is_long_enough], minlength=len(combinations)
        )
        membership = {
            method: combinations >> bit & 1 > 0 for bit, method in enumerate(self.source.methods)
        }
        return pd.DataFrame(membership).assign(units=counts).iloc[1:].reset_index(drop=True)

    def spans(self, row: int, method: str | None = None) -> Spans:
        """Return the occurrences that `method` counts in `row`. The default `method` is the first
        with a nonzero count.
        """
        return self.source.get_spans(row, method)
