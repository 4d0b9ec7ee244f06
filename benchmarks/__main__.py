"""Run the benchmark suites, and print each one's tables for docs/performance.md as it finishes."""

import argparse
from collections.abc import Callable, Iterable, Iterator

import pandas as pd

from benchmarks import (
    clicks,
    engine,
    expressions,
    features,
    function_words,
    induction,
    reading,
    searching,
    server,
    visitors,
)
from benchmarks.timing import ResultRow
from tests.support import corpora

type Results = Iterable[ResultRow | pd.DataFrame]
OPT_IN_SUITE = "papers-scale"
"""Runs only when named in `--only`, because it takes 15 minutes and 24 GB of memory."""


def build_suites(corpus_names: list[str]) -> dict[str, Callable[[], Results]]:
    def summarize_times(
        table: pd.DataFrame, check_targets: Callable[[pd.DataFrame], Results]
    ) -> Results:
        return [*check_targets(table), table.round(3).rename_axis("work").reset_index()]

    return {
        "small": engine.measure_small_corpora,
        "large": engine.measure_large_corpus,
        "searching": searching.measure_searching,
        "features": lambda: summarize_times(
            features.build_timing_table(corpus_names), features.check_targets
        ),
        "clicks": lambda: summarize_times(
            clicks.build_latency_table(corpus_names), clicks.check_targets
        ),
        "reading": reading.measure_reading,
        "starts": clicks.measure_startup,
        "visitors": visitors.measure_concurrent_visitors,
        "uploads": server.measure_upload_memory,
        "function-words": lambda: [function_words.build_precision_table()],
        "expressions": _run_expressions_suite,
        "induction": induction.measure_induction,
        OPT_IN_SUITE: server.measure_paper_scale,
    }


def _run_expressions_suite() -> Iterator[ResultRow | pd.DataFrame]:
    yield from expressions.check_targets(precisions := expressions.build_precision_table())
    yield precisions.round(3).reset_index()


def format_table_row(cells: Iterable[object]) -> str:
    formatted_cells = (f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in cells)
    return f"| {' | '.join('' if cell == 'nan' else cell for cell in formatted_cells)} |"


def print_suite(name: str, results: Results) -> None:
    print(f"\n### {name}\n")
    for index, result in enumerate(results):
        if isinstance(result, ResultRow):
            if not index:
                print("| work | measured | target | verdict |\n| --- | --- | --- | --- |")
            status = "" if result.is_met is None else "met" if result.is_met else "**missed**"
            print(format_table_row([*result[:3], status]), flush=True)
        else:
            rows = [list(result), ["---"] * result.shape[1], *result.to_numpy().tolist()]
            print("", *map(format_table_row, rows), sep="\n", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    default_suites = [name for name in build_suites([]) if name != OPT_IN_SUITE]
    parser.add_argument("--only", nargs="+", choices=build_suites([]), default=default_suites)
    parser.add_argument(
        "--corpora", nargs="+", choices=features.CORPUS_LABELS, default=[*features.CORPUS_LABELS]
    )
    arguments = parser.parse_args()
    if not corpora.REFERENCE_DIRECTORY.is_dir():
        directory = corpora.REFERENCE_DIRECTORY
        parser.error(f"the reference corpora are not in {directory}; see docs/performance.md")
    for name in ("hongloumeng-gutenberg", "english"):  # warm up: exclude JIT compilation
        features.measure_features(name, with_commands=False)
    for name in arguments.only:
        print_suite(name, build_suites(arguments.corpora)[name]())


main()
