"""`Analysis`, the mining result used by the app, the command line and notebooks."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from phrasescope.corpus.folding import unify_apostrophes
from phrasescope.corpus.layer import Layer
from phrasescope.corpus.model import Corpus, require_corpus, validate_line
from phrasescope.corpus.runs import find_sentences_with_runs
from phrasescope.corpus.segmentation import Segmentation
from phrasescope.corpus.word_source import induce_words
from phrasescope.corpus.words import segment_into_words
from phrasescope.errors import CorpusError, SettingError, require_choice, require_type
from phrasescope.mining import limits, lookup
from phrasescope.mining.alphabets import choose_tokenizer
from phrasescope.mining.decomposition_graph import Decomposition, EncodedText, decompose_text
from phrasescope.mining.iteration import (
    MAX_ITERATIONS,
    MiningResult,
    find_stalled_iterations,
    run_mining,
)
from phrasescope.options import Alphabet
from phrasescope.phrases import history, overrides
from phrasescope.phrases.caveats import (
    NO_FUNCTION_WORDS_MESSAGE,
    format_convergence_warning,
    iter_caveats,
)
from phrasescope.phrases.findings import Findings
from phrasescope.phrases.schemes import Schemes
from phrasescope.phrases.selection import Selection
from phrasescope.phrases.tree import Tree, build_tree
from phrasescope.phrases.typed_text import has_sentence_form, is_corpus_sentence
from phrasescope.query.inventory import Inventory
from phrasescope.query.spans import Spans
from phrasescope.runtime.caching import cache_on_instance
from phrasescope.runtime.progress import ProgressCallback, ignore_progress, start_stage
from phrasescope.storage import format as file_format
from phrasescope.storage.shortlists import Shortlist
from phrasescope.table_spec import check_options, get_spec


def mine(
    corpus: Corpus,
    symbols: str = "auto",
    selection: str = "boundary",
    max_iterations: int = MAX_ITERATIONS,
    watch: ProgressCallback | None = None,
    words: str | None = None,
) -> Analysis:
    """Find the function words and phrases of a corpus.

    Args:
        corpus: As `read_corpus` or `load_sample` returns it.
        symbols: What phrases are built of. "characters" can find parts of words too; "words" keeps
            words whole. "auto" takes words for a corpus that has spaces between them and under a
            million characters, and otherwise characters.
        selection: How function words are chosen: "boundary" takes strings that often begin and end
            phrases; "overlap", as in the paper, those that two phrases often share.
            `Analysis.select` changes this without mining again.
        max_iterations: The iteration limit. Mining stops there even if it has not converged.
        watch: A callback that receives a `Progress` several times a second. It may raise
            `Cancelled` to stop.
        words: "auto", "dictionary" or "induced" mines on the words that `ps.words` gives for that
            source, as suits Chinese. By default, no knowledge of the language is used. After
            "induced", the analysis's corpus is searched and counted in those words too.

    Returns:
        An analysis, with `function_words`, `phrases`, `schemes` and other tables.

    Example:
        >>> ps.mine(corpus.keep_documents(corpus.documents.year == "1961")).alphabet
        'words'
    """
    require_corpus(corpus)
    if not isinstance(max_iterations, int | np.integer) or max_iterations < 1:
        raise SettingError(f"max_iterations is {max_iterations!r}, but must be 1 or more.")
    corpus = corpus.with_words(words) if words == "induced" else corpus
    criteria, tokenizer = Selection(selection), choose_tokenizer(corpus, symbols, words)
    limits.warn_if_low_memory(corpus, tokenizer.unit)
    watch = watch or ignore_progress
    try:
        if tokenizer.unspaced == "induced":
            induce_words(corpus, watch)
        symbol_layer = Layer.from_corpus(
            corpus, tokenizer, unify_apostrophes, start_stage(watch, "Numbering the symbols")
        )
        excluded_sentences = find_sentences_with_runs(
            symbol_layer.ids, symbol_layer.sentence_starts
        )
        return Analysis(
            run_mining(corpus, symbol_layer, int(max_iterations), excluded_sentences, watch),
            criteria,
        )
    except MemoryError:
        raise limits.create_too_large_error(
            corpus, "needs more memory than this computer gave"
        ) from None


def load(source: file_format.Source, watch: ProgressCallback | None = None) -> Analysis:
    """Open a saved analysis.

    Args:
        source: A path or a binary file, from `Analysis.save` or the app.
        watch: As for `mine`. It reports the progress of rebuilding the index, if the file has none.

    Returns:
        The analysis, with the thresholds that it was saved with.

    Example:
        >>> analysis.save("speeches.phrasescope", with_index=True)
        >>> ps.load("speeches.phrasescope").selection == analysis.selection
        True
    """
    return Analysis(*file_format.read_mining(source, watch or ignore_progress))


def _make_table_property(name: str, description: str) -> Any:
    return property(lambda analysis: analysis.inventory(name).frame(), doc=description)


@dataclass(frozen=True, eq=False, repr=False)
class Analysis:
    """A mined corpus, as `mine` and `load` return it. It is immutable, so threads can share it.

    Its tables are DataFrames, computed on first use. `inventory` queries one without building all
    its strings.

    Attributes:
        selection: Which strings count as function words.
        mining: The engine's mining result, which all selections share.

    Example:
        >>> list(analysis.function_words.text[:4])
        [' ', ', ', ' to ', ' the ']
    """

    mining: MiningResult
    selection: Selection

    expressions = _make_table_property(
        "expressions", "Set phrases with frequencies, by descending score."
    )
    names = _make_table_property(
        "names", "Names and forms of address, with the columns of `expressions`."
    )
    function_words = _make_table_property(
        "function_words", "Ranked function words, with counts and scores."
    )
    phrases = _make_table_property(
        "phrases", "Phrases ranked by uses × log₂ words: uses, occurrences, length."
    )
    phrase_kernels = _make_table_property(
        "phrase_kernels", "Phrases without their function-word borders."
    )
    subphrase_kernels = _make_table_property(
        "subphrase_kernels", "The kernels at every level of the trees."
    )
    lexicon = _make_table_property(
        "lexicon", "The atomic kernels, which fill the slots of schemes."
    )
    schemes = _make_table_property("schemes", "Phrases with a slot `|` for each leaf kernel.")
    islands = _make_table_property(
        "islands", "Text that no earlier phrase covers, plus adjacent function words."
    )
    island_schemes = _make_table_property(
        "island_schemes", "Phrases containing UNK. Runs a second mining pass."
    )
    candidates = _make_table_property(
        "candidates", "Every non-empty candidate, with its counts and scores."
    )

    @property
    @cache_on_instance()
    def findings(self) -> Findings:
        """The engine objects from which the tables are built, for operations not exposed here."""
        return Findings(self.mining, self.selection)

    @property
    def corpus(self) -> Corpus:
        """The corpus that was mined."""
        return self.mining.corpus

    @property
    def alphabet(self) -> Alphabet:
        """The symbol type used for mining: "characters" or "words"."""
        return self.mining.symbols.tokenizer.unit

    @property
    def convergence(self) -> pd.DataFrame:
        """One row per iteration. `paper_stop` marks where the paper's stopping rule
        first applies.
        """
        return build_convergence_table(self.mining.convergence)

    def select(
        self,
        selection: str | None = None,
        *,
        add: Iterable[str] | None = None,
        strike: Iterable[str] | None = None,
        **thresholds: Any,
    ) -> Analysis:
        """Return an analysis with the same mining result and different function-word criteria.

        Args:
            selection: "boundary" or "overlap". By default it is unchanged.
            add: Words to count as function words. Replaces the previously added words.
            strike: Words that no function word may contain. Replaces the previously struck words.
            thresholds: Any of `min_sum`, `max_ratio` and `min_count`: see `Selection`.

        Example:
            >>> len(analysis.select(min_sum=0.6).function_words) < len(analysis.function_words)
            True
        """
        for name in thresholds:
            require_choice("A threshold", name, ("min_sum", "max_ratio", "min_count"))
        changes: dict[str, Any] = {"kind": selection or None, "added": add, "struck": strike}
        specified_changes = {name: value for name, value in changes.items() if value is not None}
        new_selection = replace(self.selection, **specified_changes | thresholds)
        return self if new_selection == self.selection else self._apply_selection(new_selection)

    def save(
        self, path: file_format.Source, shortlist: Shortlist | None = None, with_index: bool = False
    ) -> None:
        """Save the corpus, its mining and the thresholds, for the app or `load` to open.

        Args:
            path: A path or a binary file. An existing file is replaced only after a complete write.
            shortlist: A shortlist to include in the file.
            with_index: Whether to store the index. The file is then much larger, but loads faster.
        """
        attachments = (
            {} if shortlist is None else {file_format.SHORTLIST_MEMBER: shortlist.as_bytes()}
        )
        file_format.write_archive(
            path, self.corpus, (self.mining, self.selection), attachments, with_index
        )

    # Strings in the corpus

    def spans(self, text: str, kind: str = "occurrences") -> Spans:
        """Return the spans that match `text` exactly. `find` folds case and accepts patterns.

        Args:
            text: The string to match. Case and leading or trailing spaces are significant.
            kind: All its "occurrences", those that are "whole_words", its "uses" as a piece of a
                best decomposition, or its "overlaps" between two pieces.

        Example:
            >>> len(analysis.spans(" in the face of ", "uses"))
            9
        """
        return lookup.find_text_spans(self.mining, text, kind)

    def concordance(
        self,
        text: str,
        kind: str = "occurrences",
        sort: str = "corpus",
        sample: int | None = None,
        seed: int = 0,
    ) -> pd.DataFrame:
        """Return one concordance row per span of `text`, with the columns of `Spans.lines`.

        Args:
            text, kind: As for `spans`.
            sort: In "corpus" order, or alphabetically by the "left" or "right" context.
            sample, seed: The maximum number of lines, sampled at random, and the random seed.

        Example:
            >>> len(analysis.concordance(" in the face of ", sort="right", sample=5))
            5
        """
        spans = self.spans(text, kind)
        return (spans if sample is None else spans.sample(sample, seed)).lines(sort)

    def counts(self, text: str) -> dict[str, int]:
        """Return the number of `spans` of `text`, for each kind.

        Example:
            >>> analysis.counts(" in the face of ")
            {'occurrences': 15, 'whole_words': 15, 'uses': 9, 'overlaps': 0}
        """
        return lookup.count_text_spans(self.mining, text)

    def history(self, text: str) -> pd.DataFrame:
        """Return the counts and probabilities of `text`, with one row for each iteration in which
        it could be an overlap (p_function > 0).
        """
        return history.build_score_history(self.mining, text)

    def rank_history(self, top: int = 12) -> pd.DataFrame:
        """Return the `top` function words after each iteration: iteration, rank (from 1), text."""
        return self._get_rank_history(top).copy()

    # One sentence or phrase

    def decompose(self, sentence: str, alternative: int = 0, iteration: int = -1) -> Decomposition:
        """Decompose `sentence` into overlapping phrases.

        Args:
            sentence: Any text. It need not be in the corpus.
            alternative: The zero-based index among the decompositions that tie for best.
            iteration: The zero-based iteration whose weights are used. By default, the last.

        Example:
            >>> analysis.decompose("We are working with our allies.").phrases
            ['We are working with ', ' our allies.']
        """
        last_iteration = len(self.mining.steps) - 1
        if not -last_iteration - 1 <= iteration <= last_iteration:
            raise SettingError(
                f"There is no iteration {iteration}: they run from 0 to {last_iteration}."
            )
        encoded = EncodedText(self.mining, sentence)
        decomposer = self.mining.create_decomposer(iteration, encoded.longest)
        return decompose_text(self.mining, decomposer, encoded, alternative)

    def tree(self, text: str, alternative: int = 0, sentence: bool | None = None) -> Tree:
        """Build the tree of a phrase or sentence by splitting it recursively at function words.

        Args:
            text: Any phrase or sentence. A phrase typed without edge spaces is given those that it
                has in running text, so offsets refer to the tree's `text`.
            alternative: The zero-based index among the trees that tie for best.
            sentence: Whether the first level is the text's phrases. By default it is for a whole
                sentence of the corpus that is never used as a piece, and for a text that is no
                candidate and either is written as a sentence or does not split at function words.

        Example:
            >>> analysis.tree(" the state of the Union ").scheme
            ' the | of the | '
        """
        if not len(self.findings.function_words):
            raise CorpusError(NO_FUNCTION_WORDS_MESSAGE)
        mining, function_words = self.mining, self.findings.function_words
        text = validate_line(text)
        is_whole_sentence = sentence is None and is_corpus_sentence(mining, text)
        if not (sentence or is_whole_sentence):
            text = self.findings.as_phrase(text)
        encoded = EncodedText(mining, text)
        if sentence is not None:
            return build_tree(function_words, encoded, sentence, alternative)
        if (candidate := mining.candidates.find_id(encoded.symbols)) is not None:
            is_sentence = is_whole_sentence and not mining.uses[candidate]
            return build_tree(function_words, encoded, is_sentence, alternative)
        if not (is_whole_sentence or has_sentence_form(text)):
            phrase_tree = build_tree(function_words, encoded, False, alternative)
            if phrase_tree.height:
                return phrase_tree
        return build_tree(function_words, encoded, True, alternative)

    def words_in(self, text: str) -> Segmentation:
        """Return the words of the one-line `text`, tokenized like the corpus, without
        punctuation.
        """
        return segment_into_words(self.corpus, text)

    # Queryable lists

    def inventory(self, name: str, **options: Any) -> Inventory:
        """Return a table as a searchable, sortable list that scales to millions of rows.

        Args:
            name: Any list in `list_tables`, such as "expressions", "phrases" or "bundles".
            options: As for `get_table`.

        Example:
            >>> len(analysis.inventory("phrases").query("peace", limit=3).frame)
            3
        """
        spec = get_spec(name)
        check_options(spec, options)
        return spec.build_inventory(self, **options)

    def scheme_list(self) -> Schemes:
        """Return `inventory("schemes")`, which also has each scheme's `fillers` and `instances`."""
        return self.findings.schemes

    # Summaries

    def summary(self) -> dict[str, int]:
        """Return the corpus's `sizes`, and the counts of candidates, iterations, function words,
        phrases, undecomposed sentences ("left whole") and excluded sentences ("set aside").
        """
        return {
            **self.corpus.sizes(),
            "candidates": len(self.mining.candidates) - 1,
            "iterations": len(self.mining.steps),
            "function words": len(self.findings.function_words),
            "phrases": len(self.findings.phrases),
            "sentences left whole": self.mining.undecomposed,
            "sentences set aside": len(self.mining.set_aside),
        }

    def caveats(self) -> list[str]:
        """Return user-facing warnings about excluded sentences and unreliable or
        outdated results.
        """
        return list(iter_caveats(self.findings.function_words))

    @property
    def convergence_warning(self) -> str:
        """The caveat for mining that did not converge or whose final ρ is too high, or ""."""
        return format_convergence_warning(self.mining)

    def __repr__(self) -> str:
        return (
            f"<Analysis of {self.corpus.name!r} on {self.alphabet}: {len(self.mining.steps)} "
            f"iterations, {len(self.findings.function_words):,} function words>"
        )

    @cache_on_instance(3)
    def _apply_selection(self, selection: Selection) -> Analysis:
        overrides.validate_overrides(self.mining, selection)
        return Analysis(self.mining, selection)

    @cache_on_instance(2)
    def _get_rank_history(self, limit: int) -> pd.DataFrame:
        return history.build_rank_history(self.mining, self.selection, limit)


DataSource = Analysis | Corpus
"""A mined or an unmined corpus."""


def get_corpus(source: DataSource) -> Corpus:
    """Return the corpus of a `DataSource`.

    Args:
        source: An analysis or a corpus.

    Returns:
        The corpus that was mined, or `source` itself.

    Example:
        >>> ps.get_corpus(analysis) is analysis.corpus, ps.get_corpus(corpus) is corpus
        (True, True)
    """
    require_type(source, DataSource, "an Analysis or a Corpus")
    return source.corpus if isinstance(source, Analysis) else source


def require_analysis(source: DataSource) -> Analysis:
    if not isinstance(source, Analysis):
        raise SettingError(
            f"This requires an analysis, but “{get_corpus(source).name}” has not been mined."
            " Mine it first."
        )
    return source


def build_convergence_table(rows: Any) -> pd.DataFrame:
    """Convert the `rows` of `Progress.convergence` to the format of `Analysis.convergence`."""
    columns = ["iteration", "rho", "delta", "share_of_ones", "strings_used"]
    table = pd.DataFrame(list(rows), columns=columns)
    return table.assign(
        paper_stop=table["iteration"].isin(find_stalled_iterations(list(table["rho"]))[:1])
    )
