"""Time the first use of each view and export, through the API and the command line."""

import io
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import pandas as pd

import phrasescope as ps
from benchmarks.timing import ResultRow, check_upper_bound, time_call
from phrasescope.corpus.lemmas import has_lemmas
from phrasescope.export import annotated, pictures, tables
from phrasescope.export.report import report
from tests.support import corpora

PERIOD_COUNT = 50
CORPUS_LABELS = {
    "english": "English",
    "hongloumeng-gutenberg": "Chinese",
    "ar_zaydan": "Arabic",
    corpora.LARGE_CORPUS: "63 MB",
}


def build_periodized_corpus(corpus_name: str) -> ps.Corpus:
    """Split a corpus into `PERIOD_COUNT` consecutive documents, to enable groups and trends."""
    sentences = corpora.read_sentences(corpus_name)
    period_length = -(-len(sentences) // PERIOD_COUNT)
    documents = (
        ps.Document(
            f"part {period}",
            sentences[period * period_length : (period + 1) * period_length],
            {"period": str(period)},
        )
        for period in range(PERIOD_COUNT)
    )
    return ps.Corpus.from_documents(documents, corpus_name)


def measure_features(name: str, with_commands: bool = True) -> dict[str, float]:
    corpus, analyses = build_periodized_corpus(name), []
    times = {"mine": time_call(lambda: analyses.append(ps.mine(corpus, "characters")))}
    (analysis,) = analyses
    early, late = (
        ps.Side.group(analysis, "period", range(first_period, first_period + PERIOD_COUNT // 2))
        for first_period in (0, PERIOD_COUNT // 2)
    )
    gold = ps.words(ps.Corpus.from_sentences(corpus.sentences[:10_000]))

    def query_first_page() -> object:
        phrases = analysis.inventory("phrases")
        return phrases.with_frequency(phrases.query().frame)

    def export_phrases(format: str) -> object:
        return tables.table_bytes(analysis.phrases.head(100_000), format)

    with tempfile.TemporaryDirectory() as directory:
        indexed_path, compact_path, text_path = (
            Path(directory, name) for name in ("saved", "small", "text.txt")
        )
        text_path.write_text(corpus.text, "utf-8")

        def make_command_runner(*arguments: str) -> Callable[[], object]:
            argv = [sys.executable, "-m", "phrasescope", *arguments]
            return partial(subprocess.run, argv, cwd=directory, check=True, capture_output=True)

        operations: dict[str, Callable[[], object]] = {
            "function words": lambda: analysis.function_words,
            "their ranks at each iteration": analysis.rank_history,
            "phrases": lambda: analysis.inventory("phrases"),
            "schemes and lexicon": analysis.scheme_list,
            "islands": lambda: analysis.inventory("islands"),
            "island schemes": lambda: analysis.inventory("island_schemes"),
            "words, and the first search": lambda: ps.find(
                corpus, analysis.function_words["text"][2]
            ),
            "frequencies of the first 100 phrases, with their index": query_first_page,
            "expressions": lambda: analysis.inventory("expressions").query(),
            "all their association measures": lambda: analysis.inventory("expressions").query(
                sort="mi"
            ),
            "concordance of the third function word, sorted, first page": lambda: analysis.spans(
                analysis.function_words["text"][2]
            ).lines("left", slice(50)),
            "expressions by lemma": lambda: (
                has_lemmas(corpus) and analysis.inventory("expressions_by_lemma")
            ),
            "bundles of four words": lambda: ps.bundles(corpus),
            "frames of four words": lambda: ps.frames(corpus),
            "trends of expressions over 50 periods": lambda: ps.trends(analysis),
            "keyness of expressions, half against half": lambda: ps.compare_corpora(
                early, late, "expressions"
            ),
            "every method against a gold of 10,000 sentences": lambda: ps.evaluate(analysis, gold),
            "agreement matrix": lambda: ps.Agreement(analysis).matrix(),
            "keep, with the index": lambda: analysis.save(indexed_path, with_index=True),
            "load": lambda: ps.load(indexed_path),
            "save for download": lambda: analysis.save(compact_path),
            "load that, and rebuild the index": lambda: ps.load(compact_path),
            **{
                f"up to 100,000 phrases as {file_format}": partial(export_phrases, file_format)
                for file_format in tables.FORMATS
            },
            **{
                f"corpus with boundaries as {file_format}": partial(
                    annotated.write_annotated, analysis, io.BytesIO(), file_format
                )
                for file_format in annotated.FORMATS
            },
            "a chart as PNG": lambda: pictures.render_image_bytes(
                pictures.CHART_BUILDERS["convergence"](analysis), "png"
            ),
            "report": lambda: report(analysis),
            "`phrasescope mine`": make_command_runner(
                "mine", "text.txt", "--symbols=characters", "-o", "again"
            ),
            "`phrasescope export` of a word's collocates": make_command_runner(
                "export", "saved", "collocates", "--find", gold[0][0], "-o", "c.csv"
            ),
            "`phrasescope export` of phrases as CSV": make_command_runner(
                "export", "saved", "phrases", "-o", "p.csv"
            ),
            "`phrasescope report`": make_command_runner("report", "saved", "-o", "report.html"),
        }
        times |= {
            label: time_call(operation)
            for label, operation in operations.items()
            if with_commands or "`" not in label
        }
    sentences = corpus.sentences[:: len(corpus.sentences) // 25]
    times["a sentence's tree (median)"] = statistics.median(
        time_call(partial(analysis.tree, sentence)) for sentence in sentences
    )
    return times


def build_timing_table(corpus_names: list[str]) -> pd.DataFrame:
    """Return durations in seconds, with a row per operation and a column per corpus."""
    return pd.DataFrame({CORPUS_LABELS[name]: measure_features(name) for name in corpus_names})


def check_targets(times: pd.DataFrame) -> Iterator[ResultRow]:
    """Compare the maximum of `times` over the corpora with each target."""
    yield check_upper_bound(
        "a sentence's tree", 1000 * times.loc["a sentence's tree (median)"].max(), 50, " ms"
    )
    for label, limit in (("load", 1), ("corpus with boundaries as txt", 3)):
        yield check_upper_bound(
            f"{label}, on the largest corpus", times.loc[label].max(), limit, " s"
        )
